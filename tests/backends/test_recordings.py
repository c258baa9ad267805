"""Every backend against what the real implementation returned."""

import platform

import pytest

from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.registry import BACKENDS, backend_named, choose
from cplxdiag.diagnose.near import is_near
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import same_bits
from cplxdiag.formulas.functions.pieces import UNDEFINED
from cplxdiag.graph.functions import where
from cplxdiag.graph.values import Complex, Real
from tests.recorder import store
from tests.support import ENGINES, columns, setting_of

FILES = [path for path in store.shared_files() if "expressions" not in path.name]

RECORDED_LIBRARY = (platform.libc_ver(), platform.machine()) == (("glibc", "2.36"), "x86_64")
HAS_RECORDING = (
    Evidence.NATIVE,
    Evidence.EMULATED,
    Evidence.BITCODE,
    Evidence.MACHINE_CODE,
    Evidence.HEADERS,
)

# With that C library every row must be equal, unless the real code called another: then this share.
EQUAL_UNDER_EMULATION = 0.91
EQUAL_WITH_SLEEF = 0.8
EQUAL_IN_JULIA = 0.6
EXACT_IN_JULIA = ("abs", "sgn", "sqrt")
BY_SLEEF = {
    "torch-avx2": ["angle"],
    **{f"torch-avx2@{old}": ["exp", "exp2", "sigmoid"] for old in ("1.13", "2.1", "2.6")},
    **{f"torch-avx2-tail@{old}": ["exp"] for old in ("1.13", "2.1", "2.6")},
}


def setting_in(path):
    op, dtype, *scalar = path.stem.split("-")
    return setting_of(op, dtype, scalar=bool(scalar))


def recorded(path):
    return {name: each for name, each in store.in_file(path).items() if "-packed" not in name}


def nan_where_it_raises(model, setting):
    """An exception is recorded as NaN."""
    if setting.op.name not in model.backend.exceptions:
        return model
    result = Complex(*map(Real, model.graph))
    for raised in model.backend.exceptions[setting.op.name](result, *setting.operands).values():
        result = where(raised, result.like(UNDEFINED), result)
    return model._replace(graph=result.nodes)


def emulations(path, engine):
    """Each backend's name, its recording, and what its formula gives on those operands."""
    setting, recordings = setting_in(path), recorded(path)
    for rows in {len(recording.operands) for recording in recordings.values()}:
        names = [name for name in recordings if len(recordings[name].operands) == rows]
        operands = columns(recordings[names[0]].operands)
        models = [nan_where_it_raises(model, setting) for model in choose(setting, names)]
        results = emulated(setting, models, operands, engine)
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
        unequal = ~same_bits(got, recording.results)
        if unequal.any():
            (model,), operands = choose(setting, [name]), columns(recording.operands[unequal])
            assert is_near(setting, model, operands, recording.results[unequal]).all(), name
        if RECORDED_LIBRARY:
            assert 1 - unequal.mean() >= share_equal(setting.op.name, name), name


def share_equal(op, name):
    if backend_named(name).evidence_of(op) is Evidence.EMULATED:
        return EQUAL_UNDER_EMULATION
    if name == "julia" and op not in EXACT_IN_JULIA:
        return EQUAL_IN_JULIA
    return EQUAL_WITH_SLEEF if op in BY_SLEEF.get(name, ()) else 1


def test_evidence_claims_a_recording_only_where_there_is_one():
    have = {(name, setting_in(path).op.name) for path in FILES for name in recorded(path)}
    for backend in BACKENDS.values():
        for op in backend.formulas:
            twins = [
                other.name
                for other in BACKENDS.values()
                if op in other.formulas and is_twin(backend, other, op)
            ]
            claimed = backend.evidence_of(op) in HAS_RECORDING
            assert claimed == any((name, op) in have for name in twins), (backend.name, op)


def is_twin(backend, other, op):
    """The same code under two names, of which one was recorded."""
    pairs = {("zarch", "torch-zarch"), ("numpy-nofma", "numpy")}
    if backend is other or (backend.name, other.name) not in pairs:
        return backend is other
    first, second = choose(setting_of(op), [backend.name, other.name])
    return first.formula == second.formula
