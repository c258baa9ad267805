"""Every backend against what the real implementation returned."""

import platform

import numpy as np
import pytest

from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.registry import BACKENDS, backend_named, choose
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import same_bits
from cplxdiag.formats.floats import BINARY64
from tests.recorder import store
from tests.support import ENGINES, columns, setting_of

FILES = [path for path in store.shared_files() if "expressions" not in path.name]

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


def setting_in(path):
    op, dtype, *scalar = path.stem.split("-")
    return setting_of(op, dtype, scalar=bool(scalar))


def recorded(path):
    return {name: each for name, each in store.in_file(path).items() if "-packed" not in name}


def emulations(path, engine):
    """Each backend's name, its recording, and what its formula gives on those operands."""
    setting, recordings = setting_in(path), recorded(path)
    for rows in {len(recording.operands) for recording in recordings.values()}:
        names = [name for name in recordings if len(recordings[name].operands) == rows]
        operands = columns(recordings[names[0]].operands)
        results = emulated(setting, choose(setting, names), operands, engine)
        yield from zip(names, map(recordings.get, names), results, strict=True)


def files(arithmetic):
    chosen = [path for path in FILES if setting_in(path).op.arithmetic == arithmetic]
    return pytest.mark.parametrize("path", chosen, ids=str)


@pytest.mark.parametrize("engine", ENGINES)
@files(arithmetic=True)
def test_arithmetic_matches_bit_for_bit(path, engine):
    differing = {
        name: int((~same_bits(got, recording.results)).sum())
        for name, recording, got in emulations(path, engine)
    }
    assert differing == dict.fromkeys(recorded(path), 0)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="recorded with glibc")
@pytest.mark.parametrize("engine", ENGINES)
@files(arithmetic=False)
def test_library_calls_match_or_differ_in_their_last_bits(path, engine):
    setting = setting_in(path)
    for name, recording, got in emulations(path, engine):
        wanted = recording.results
        unequal = ~same_bits(got, wanted)
        slack = allowed_gap(setting, name, recording.operands[unequal, 0], wanted[unequal])
        with np.errstate(all="ignore"):
            assert np.all(abs(got - wanted)[unequal] <= slack), name
        if RECORDED_LIBRARY:
            assert unequal.sum() <= most_unequal(setting, name), name


def is_emulated(setting, name):
    return backend_named(name).evidence_of(setting.op.name) is Evidence.EMULATED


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
    have = {(name, setting_in(path).op.name) for path in FILES for name in recorded(path)}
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
