import numpy as np
import pytest

import cplxdiag
from tests.support import sampled_operands, setting_of

ROWS = 20_000


def drawn(op, dtype):
    """By operand, then distribution."""
    return [z.reshape(4, ROWS) for z in sampled_operands(setting_of(op, dtype), ROWS)]


def test_samples_lie_at_every_distance_from_a_branch_point_and_on_both_sides_of_a_cut():
    ((_, _, cancel, edge),) = drawn("acos", "complex128")
    for z in (cancel, edge):
        exponents = np.frexp(z.real[z.imag == 0] - 1)[1]
        assert len(set(exponents) & set(range(-51, -4))) > 40
        on_cut = z[(z.imag == 0) & (z.real > 1)]
        assert set(np.signbit(on_cut.imag)) == {False, True}
    assert ((edge.real == 1) & (edge.imag != 0) & (abs(edge.imag) < 1e-100)).sum() > 10


def test_edge_follows_periodic_landmarks_far_out():
    ((*_, edge),) = drawn("tan", "complex128")
    far = edge.real[(abs(edge.real) > 1e3) & (abs(edge.real) < 1e7)]
    assert (abs(np.cos(far)) < 1e-7).sum() > 20


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize("op", ["pow", "exp2"])
def test_most_powers_are_in_range(op, dtype):
    exact = cplxdiag.correctly_rounded(op, *(z[:, :500] for z in drawn(op, dtype)))
    shares = (np.isfinite(exact) & (exact != 0)).mean(axis=1)
    assert shares.min() > 0.6
    assert shares[1] < 1
