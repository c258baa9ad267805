"""Every backend against what the real implementation returned."""

import platform

import numpy as np
import pytest

from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.registry import BACKENDS, choose
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import same_bits
from tests.support import DATA, ENGINES, columns, setting_of

FILES = sorted((DATA / "recordings").rglob("*.npz"))


def recorded(path):
    op, dtype, *scalar = path.stem.split("-")
    with np.load(path) as file:
        arrays = dict(file)
    operands = columns(arrays.pop("operands"))
    arrays = {name: values for name, values in arrays.items() if not name.endswith("-packed")}
    return setting_of(op, dtype, scalar=bool(scalar)), operands, arrays


def files(arithmetic):
    chosen = [path for path in FILES if recorded(path)[0].op.arithmetic == arithmetic]
    return pytest.mark.parametrize(
        "path", chosen, ids=lambda path: f"{path.parent.name}/{path.stem}"
    )


@pytest.mark.parametrize("engine", ENGINES)
@files(arithmetic=True)
def test_arithmetic_matches_bit_for_bit(path, engine):
    setting, operands, arrays = recorded(path)
    results = emulated(setting, choose(setting, list(arrays)), operands, engine)
    differing = {
        name: int((~same_bits(got, arrays[name])).sum())
        for name, got in zip(arrays, results, strict=True)
    }
    assert differing == dict.fromkeys(arrays, 0)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="recorded with glibc")
@pytest.mark.parametrize("engine", ENGINES)
@files(arithmetic=False)
def test_library_calls_match_on_most_rows(path, engine):
    setting, operands, arrays = recorded(path)
    results = emulated(setting, choose(setting, list(arrays)), operands, engine)
    for (name, wanted), got in zip(arrays.items(), results, strict=True):
        same = same_bits(got, wanted)
        if (setting.op.name, name) == ("angle", "torch-avx2"):  # SLEEF's, not the C library's
            assert np.all(abs(got - wanted)[~same] <= np.spacing(abs(wanted.real))[~same])
        else:
            assert same.mean() >= 0.9, name


def test_evidence_claims_a_recording_only_where_there_is_one():
    have = {
        (name, setting.op.name) for setting, _, arrays in map(recorded, FILES) for name in arrays
    }
    for backend in BACKENDS.values():
        for op in backend.formulas:
            twins = [
                other.name
                for other in BACKENDS.values()
                if op in other.formulas and is_twin(backend, other, op)
            ]
            claimed = backend.evidence_of(op) in (Evidence.NATIVE, Evidence.EMULATED)
            assert claimed == any((name, op) in have for name in twins), (backend.name, op)


def is_twin(backend, other, op):
    """The same code under two names, of which one was recorded."""
    pairs = {
        ("zarch", "torch-zarch"),
        ("numpy-nofma", "numpy"),
        ("torch-vsx-fused", "torch-vsx"),
        ("torch-avx2-tail", "torch-avx2"),
    }
    if backend is other or (backend.name, other.name) not in pairs:
        return backend is other
    first, second = choose(setting_of(op), [backend.name, other.name])
    return first.formula == second.formula
