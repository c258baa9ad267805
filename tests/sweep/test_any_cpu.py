"""Advice and maps do not depend on the SIMD loops that NumPy chooses."""

import itertools
import math
import os
import subprocess

import gmpy2
import numpy as np
import pytest

from cplxdiag.formats import portable
from cplxdiag.formats.arrays import joined
from tests.support import ROOT, process

OPTIONAL_FEATURES = np.show_config("dicts")["SIMD Extensions"].get("found", [])


@pytest.mark.skipif(not OPTIONAL_FEATURES, reason="NumPy has no other loops for this CPU")
@pytest.mark.parametrize("options", ["--op lerp -b default", "--op log1p -b numpy"])
def test_a_sweep_is_the_same_on_baseline_loops(options):
    command = process(f"sweep {options} -n 5000 --map --json")
    baseline = {**os.environ, "NPY_DISABLE_CPU_FEATURES": " ".join(OPTIONAL_FEATURES)}
    usual, on_baseline = (
        subprocess.check_output(command, cwd=ROOT, env=env) for env in (None, baseline)
    )
    assert b'"advice"' in usual
    assert usual == on_baseline


def worst_ulps(values, exact):
    spacings = np.spacing(values).tolist()
    return max(abs(v - e) / ulp for v, e, ulp in zip(values.tolist(), exact, spacings, strict=True))


def test_exp2_is_within_2_ulp_and_exact_for_whole_numbers():
    x = np.random.default_rng(1).uniform(-1074, 1023.9, 5000)
    with gmpy2.context(precision=120):
        assert worst_ulps(portable.exp2(x), map(gmpy2.exp2, x.tolist())) < 2
    whole = np.arange(-1074, 1024)
    assert portable.exp2(whole.astype(float)).tolist() == [2.0**k for k in whole.tolist()]


@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_modulus_is_within_3_ulp_over_the_whole_range(real):
    random, limits = np.random.default_rng(2), np.finfo(real)
    exponents = random.integers(limits.minexp - limits.nmant, limits.maxexp - 1, 5000)
    re, im = np.ldexp(random.uniform(-1, 1, (2, 5000)), exponents).astype(real)
    with gmpy2.context(precision=120):
        exact = map(gmpy2.hypot, re.tolist(), im.tolist())
        assert worst_ulps(portable.modulus(joined(re, im)), exact) < 3


def test_modulus_has_the_special_values_of_hypot():
    pairs = list(itertools.product([0.0, -0.0, -2.0, math.inf, -math.inf, math.nan], repeat=2))
    moduli = portable.modulus(joined(*np.array(pairs).T))
    np.testing.assert_array_equal(moduli, [math.hypot(*pair) for pair in pairs])
