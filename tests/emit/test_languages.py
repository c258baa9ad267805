"""Emitted code, with its branches and names, gives the graph's bits."""

import random
import shutil
import subprocess

import numpy as np
import pytest

import cplxdiag
from cplxdiag import Complex, InputError, fma, step, where
from cplxdiag.backends.registry import choose
from cplxdiag.engines.selection import build
from cplxdiag.formats.arrays import same_bits
from cplxdiag.formats.floats import BINARY32
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Real, operand
from cplxdiag.ops.registry import OPS
from cplxdiag.report.source_code import backend_functions, case_program
from tests.emit.compiled import COMPILED, WARNINGS, run_compiled
from tests.support import sampled_operands, setting_of, share

NAMES = ["sum", "sum", "int", "t1", "x", "I", "3rd", "fmaf", "result", "end", "a b", "é", "_"]


def random_formula(seed, x, y):
    """Nested selections that share conditions and values, with names that clash."""
    draw, values = random.Random(seed), [*x, *y]
    conditions = [x.re < y.re]
    for _ in range(40):
        a, b, c = (draw.choice(values[-draw.choice((3, 50)) :]) for _ in range(3))
        test, roll = draw.choice(conditions), draw.random()
        if roll < 0.15:
            conditions.append(
                draw.choice([a < b, ~test, test & (b < c), step("far", test | (a > 1))])
            )
        elif roll < 0.45:
            values += where(test, Complex(a / b + c, a * b / c - 1), Complex(c, b * a))
        else:
            value = draw.choice([a + b, a * c, fma(a, b, c), -a, where(test, a, 0.1)])
            values.append(step(draw.choice(NAMES), value) if roll < 0.7 else value)
    return Complex(values[-1], values[-2]).nodes


def on_numpy(graphs, inputs):
    sinks = tuple(store(place, Complex(*map(Real, graph))) for place, graph in enumerate(graphs))
    return np.array(list(build(sinks)(len(next(iter(inputs.values()))), inputs).values()))


@pytest.mark.parametrize("form", COMPILED)
def test_random_formulas(form):
    operands = operand("x", BINARY32), operand("y", BINARY32)
    graphs = [random_formula(seed, *operands) for seed in range(25)]
    inputs = dict(zip("xy", sampled_operands(setting_of("div", "complex64"), 100), strict=True))
    assert same_bits(run_compiled(form, graphs, inputs, BINARY32), on_numpy(graphs, inputs)).all()


@pytest.mark.parametrize("form", COMPILED)
@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_the_formulas_of_unary_ops(form, dtype):
    settings = [setting_of(op.name, dtype) for op in OPS.values() if op.operands == ("z",)]
    distinct = {m.formula: m.graph for each in settings for m in choose(each, ["all"])}
    graphs = share(distinct.values(), 7)
    inputs = {"z": sampled_operands(setting_of("asin", dtype), 200)[0]}
    same = same_bits(run_compiled(form, graphs, inputs, settings[0].fmt), on_numpy(graphs, inputs))
    # No language says which sign a NaN has, and a few formulas copy it.
    assert np.argwhere(~same & ~np.isnan(inputs["z"])).tolist() == []


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_a_case_is_a_cpp_program(tmp_path):
    case = cplxdiag.compare("lerp", "0.1+0.3j", "-0.7-1e-3j", "0.6", dtype="complex32", ftz=True)
    command = ["g++", "-O2", "-ffp-contract=off", *WARNINGS, "-x", "c++", "-", "-o", tmp_path / "p"]
    subprocess.run(command, input=case_program(case, "cpp"), text=True, check=True)
    lines = subprocess.check_output([tmp_path / "p"], text=True).splitlines()
    printed = {name: complex(*map(float.fromhex, parts)) for name, *parts in map(str.split, lines)}
    assert printed == {outcome.model.name: outcome.value for outcome in case.outcomes}


def test_a_costly_arm_is_a_real_branch():
    source = backend_functions(cplxdiag.describe_backend("torch-scalar", "log1p"), "cpp")
    assert source.index("return {z.real(), z.imag()};") < source.index("std::log(")


@pytest.mark.parametrize(
    ("form", "name", "op", "dtype", "reason"),
    [
        ("metal", "default", "div", "complex128", "binary64, which Metal does not have"),
        ("metal", "gcc", "div", "complex64", "binary64, which Metal does not have"),
        ("metal", "torch-scalar", "log", "complex64", "clog, which Metal does not have"),
        ("cuda", "torch-scalar", "sqrt", "complex64", "csqrt, which CUDA does not have"),
    ],
)
def test_what_a_language_cannot_express_is_refused(form, name, op, dtype, reason):
    with pytest.raises(InputError, match=reason):
        backend_functions(cplxdiag.describe_backend(name, op, dtype=dtype), form)
