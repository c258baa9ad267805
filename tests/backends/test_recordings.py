"""Every backend against what the real implementation returned."""

import platform

import numpy as np
import pytest

from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.registry import BACKENDS, choose
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import same_bits
from cplxdiag.formats.floats import BINARY64
from tests.support import DATA, ENGINES, columns, setting_of

FILES = sorted(
    path for path in (DATA / "recordings").rglob("*.npz") if "expressions" not in path.name
)

# Another build of the C library may differ by this many u, normwise. The most recorded is 5.7.
LIBRARY_SLACK = 8
RECORDED_LIBRARY = (platform.libc_ver(), platform.machine()) == (("glibc", "2.36"), "x86_64")

# The most rows that differ from that library's, in complex64 and in complex128. None does for an
# op that is not here, or for another backend that was recorded natively.
UNEQUAL_BY_SLEEF = {"angle": (228, 18)}
UNEQUAL_ON_IBM = {
    "abs": (0, 88),
    "acos": (7, 62),
    "acosh": (15, 28),
    "angle": (1, 0),
    "asin": (8, 62),
    "asinh": (14, 17),
    "atan": (5, 43),
    "atanh": (29, 35),
    "log": (15, 32),
    "log10": (13, 31),
    "log1p": (2, 16),
    "log2": (11, 28),
    "pow": (2, 5),
    "rsqrt": (0, 28),
    "sgn": (0, 67),
    "sqrt": (0, 29),
    "tan": (22, 20),
    "tanh": (32, 18),
}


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
def test_library_calls_match_or_differ_in_their_last_bits(path, engine):
    setting, operands, arrays = recorded(path)
    results = emulated(setting, choose(setting, list(arrays)), operands, engine)
    for (name, wanted), got in zip(arrays.items(), results, strict=True):
        unequal = ~same_bits(got, wanted)
        slack = allowed_gap(setting, name, operands[0][unequal], wanted[unequal])
        with np.errstate(all="ignore"):
            assert np.all(abs(got - wanted)[unequal] <= slack), name
        if RECORDED_LIBRARY:
            assert unequal.sum() <= most_unequal(setting, name), name


def is_emulated(setting, name):
    return BACKENDS[name].evidence_of(setting.op.name) is Evidence.EMULATED


def most_unequal(setting, name):
    counts = UNEQUAL_BY_SLEEF if name == "torch-avx2" else {}
    counts = UNEQUAL_ON_IBM if is_emulated(setting, name) else counts
    return counts.get(setting.op.name, (0, 0))[setting.fmt is BINARY64]


def allowed_gap(setting, name, z, wanted):
    size = np.maximum(abs(wanted.astype(complex)), setting.fmt.smallest_normal)
    if setting.op.name in ("asin", "acos") and is_emulated(setting, name):
        # In log(iz + √(1 − z²)) a root of size |z| cancels down to 1/2|z|, last bits and all.
        with np.errstate(over="ignore"):
            size += 1 + 2 * abs(z.astype(complex)) ** 2
        size[size * setting.fmt.u > 1] = np.inf  # no bit of the sum is left
    return LIBRARY_SLACK * setting.fmt.u * size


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
