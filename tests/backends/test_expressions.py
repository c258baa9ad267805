"""Each backend's rules for an expression, against the real system and on known cases."""

from pathlib import Path

import numpy as np
import pytest

import cplxdiag
from cplxdiag import InputError, emulate
from cplxdiag.backends.backend import EXPRESSIONS as ANY_EXPRESSION
from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.expressions import exception_conditions
from cplxdiag.backends.models import trace
from cplxdiag.backends.registry import BACKENDS, usable
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import same_bits
from cplxdiag.formats.floats import format_of
from cplxdiag.graph.functions import where
from cplxdiag.graph.nodes import uses
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Complex, Real
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting
from tests.backends.test_recordings import RECORDED_LIBRARY
from tests.recorder import store
from tests.recorder.expressions import EXPRESSIONS
from tests.support import by_backend, cli, columns, number


def recorded(dtype):
    recordings = store.in_file(Path(f"expressions-{dtype}.npz"))
    operands = dict(zip("xy", columns(recordings["numpy"].operands), strict=True))
    return operands, {name: recording.results for name, recording in recordings.items()}


def calls_another_library(model):
    is_this_one = RECORDED_LIBRARY and model.backend.evidence is not Evidence.EMULATED
    return uses(model.graph, Primitive.CALL) and not is_this_one


def nan_where_it_raises(model, setting):
    """As the recordings have it."""
    result = Complex(*map(Real, model.graph))
    for _, condition in exception_conditions(model.backend.operators, setting.op, setting.fmt):
        result = where(condition, result.like(complex(np.nan, np.nan)), result)
    return model._replace(graph=result.nodes)


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_rules_match_bit_for_bit(dtype):
    operands, arrays = recorded(dtype)
    differing, checked = [], set()
    for column, text in enumerate(EXPRESSIONS):
        setting = Setting(op_named(text), format_of(dtype))
        backends = usable(map(BACKENDS.get, arrays), setting, False)
        models = [nan_where_it_raises(trace(backend, setting), setting) for backend in backends]
        models = [model for model in models if not calls_another_library(model)]
        results = emulated(setting, models, [operands[name] for name in setting.op.operands])
        for model, got in zip(models, results, strict=True):
            checked.add(model.name)
            if not same_bits(got, arrays[model.name][:, column]).all():
                differing.append((model.name, text))
    assert differing == []
    assert checked == set(arrays)


def test_evidence_claims_a_recording_only_where_there_is_one():
    claimed = {
        name
        for name, backend in BACKENDS.items()
        if backend.operators
        and backend.evidence_of(ANY_EXPRESSION) in (Evidence.NATIVE, Evidence.EMULATED)
    }
    assert claimed == set(recorded("complex128")[1])


@pytest.mark.parametrize("dtype", ["complex32", "complex64"])
@pytest.mark.parametrize(("text", "op"), [("x/y", "div"), ("x*y", "mul")])
def test_one_operator_is_the_backends_own_op(text, op, dtype):
    x, y = (z[:14] for z in recorded("complex64")[0].values())
    setting = Setting(op_named(text), format_of(dtype))
    for backend in usable(BACKENDS.values(), setting, False):
        results = [emulate(each, x, y, backend=backend.name, dtype=dtype) for each in (text, op)]
        assert same_bits(*results).all(), backend.name


def test_a_product_with_the_reciprocal_loses_the_last_bit():
    (result,) = cli("compare --op 'x*(1/y)' 49 49 -b gcc --json").json["results"]
    assert number(result["value"]) == 1 - 2.0**-53


def test_promoting_a_real_makes_a_nan_of_infinity():
    results = by_backend(cli("compare --op 'real(x)*y' 2 inf+1j --json").json)
    makes_nan = {name for name, result in results.items() if np.isnan(number(result["value"]))}
    assert {"numpy", "cpython311", "torch-avx2", "go"} <= makes_nan
    assert makes_nan.isdisjoint({"cpython", "gcc", "clang", "julia", "rust"})


def test_a_negative_power_in_cpython_overflows_in_its_reciprocal():
    z = "3.0970525512789054e+24+4.725189085613696e+25j"
    (result,) = cli(f"compare --op 'z**-12' {z} -b cpython --explain --json").json["results"]
    assert number(result["value"]) == 0
    assert (result["cause"]["kind"], result["cause"]["step"]) == ("overflow", "denominator[z**-12]")


def test_a_backend_with_no_rule_is_left_out_or_refused():
    names = {outcome.model.name for outcome in cplxdiag.compare("2*z**3", 1j).outcomes}
    assert "gcc" in names
    assert names.isdisjoint({"clang", "go", "thrust", "lapack"})
    for backend, reason in [
        ("clang", r"no rule for complex \*\* 3, as in z\*\*3"),
        ("lapack", "no rules for expressions"),
    ]:
        with pytest.raises(InputError, match=reason):
            emulate("2*z**3", 1j, backend=backend)


def test_a_constant_needs_no_rule():
    assert emulate("(1+2j)*z*(10**-1-1j)", 10, backend="thrust") == 21 - 8j


def test_a_constant_is_worked_out_in_binary64():
    tenth = float(np.float32(0.1))
    assert emulate("0.1**6*z", 1, backend="numpy", dtype="complex64") == np.float32(tenth**6)
    assert emulate("z*(300*300/300)", 1, backend="numpy", dtype="complex32") == 300


def test_opmath_rounds_numbers_to_the_dtype_first():
    assert emulate("z-0.1", 0.1, backend="gcc", dtype="complex64", opmath=True) == 0


@pytest.mark.parametrize(
    ("op", "operands", "exception"),
    [
        ("div", (1, 0), "ZeroDivisionError"),
        ("reciprocal", (0,), "ZeroDivisionError"),
        ("x/(y-1)", (1, 1), "ZeroDivisionError"),
        ("1/z**3", (1e150,), "OverflowError"),
        ("x/(y-1)", (1, 0), None),
    ],
)
def test_cpython_notes_its_exceptions(op, operands, exception):
    (outcome,) = cplxdiag.compare(op, *operands, backends="cpython").outcomes
    assert [note.split()[2] for note in outcome.notes] == [exception] * bool(exception)


def test_a_sweep_takes_widely_used_backends_by_default():
    sweep = cplxdiag.run_sweep("x*(1/y)", samples=10, dist="unit", advice=False, engine="numpy")
    assert [r.model.name for r in sweep.results] == ["numpy", "torch-avx2", "cpython", "gcc"]
