"""Long formulas, threads and worker processes."""

import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import cplxdiag
from cplxdiag import Complex, libm, step, where
from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.nodes import walk
from cplxdiag.graph.values import operand
from cplxdiag.report.source_code import case_program


def chain(length, name=None):
    def formula(x, y):
        value = x.re
        for index in range(length):
            value = where(y.im < 2, value * 0.5 + y.re, value)
            value = step(name.format(index), value) if name else value
        return Complex(value, x.im)

    return formula


def newton(length):
    """Each iteration uses the last one twice, so written out in full it doubles in size."""

    def formula(x, y):
        squared = y.re * y.re + y.im * y.im
        inverse = 1 / (squared + 0.1)
        for _ in range(length // 3):
            inverse = inverse * (2 - squared * inverse)
        return Complex(x.re * y.re + x.im * y.im, x.im * y.re - x.re * y.im).times(inverse)

    return formula


def explained(formula, *operands):
    return cplxdiag.compare("div", *operands, formulas=[formula], backends="formula", explain=True)


@pytest.mark.parametrize(
    "make",
    [chain, lambda n: chain(n, "link{}"), lambda n: chain(n, "link"), newton],
    ids=["unnamed", "named", "one name", "newton"],
)
def test_text_grows_as_the_formula_does(make):
    def sizes(length):
        case = explained(make(length), 1e200, 3 + 1j)
        return len(json.dumps(cplxdiag.as_json(case))), len(case_program(case, "c"))

    for short, long in zip(sizes(100), sizes(1000), strict=True):
        assert long < 12 * short


def test_the_overflow_in_an_iteration_is_blamed():
    (outcome,) = explained(newton(75), 1e100, 1e200 + 1j).outcomes
    assert outcome.cause.kind == "overflow"
    assert "y.re * y.re overflows" in outcome.cause.sentence


def test_exact_values_come_back_from_beyond_any_range():
    def formula(x, y):
        top, bottom = x.re, y.re
        for _ in range(60):
            top, bottom = top * top, bottom * bottom
        return Complex(3 * top / bottom / 3, 0)

    (outcome,) = explained(formula, 2, 2).outcomes
    assert (outcome.cause.kind, outcome.steps[-2].exact) == ("overflow", 1)


def test_three_thousand_steps_go_to_worker_processes():
    nodes = chain(3000, "link{}")(operand("x", BINARY64), operand("y", BINARY64)).nodes
    assert pickle.loads(pickle.dumps(nodes)) == nodes
    options = {"formulas": [chain(3000)], "backends": "formula", "dist": "unit,wide"}
    alone, shared = (
        cplxdiag.run_sweep(samples=500, engine="numpy", jobs=jobs, advice=False, **options)
        for jobs in (1, 2)
    )
    assert cplxdiag.as_json(alone) == cplxdiag.as_json(shared)


def test_threads_that_trace_at_once_get_the_same_nodes():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            operands = [operand(name, BINARY64) for name in ("threaded x", "threaded y")]
            graphs = list(pool.map(lambda _: walk(chain(1500)(*operands).nodes), range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert all(graph == graphs[0] for graph in graphs)


def test_a_python_condition_and_escape_codes_are_listed_as_text():
    def formula(x, y):
        chosen = where((abs(y.re) < abs(y.im)) & (x.format.dtype == "complex128"), x, y)
        return step("\x1b[2Jred\n", chosen + x)

    assert explained(formula, 1, 2j).outcomes[0].steps[0].name == r"\x1b[2Jred\n.re"
    (recipe,) = cplxdiag.describe_backend("formula", formulas=[formula]).recipes
    assert any("and true" in expression for _, expression in recipe.steps)


def test_a_library_call_with_too_few_operands_is_refused():
    with pytest.raises(cplxdiag.InputError, match=r'libm\("hypot"\) takes 2 values, not 1'):
        cplxdiag.emulate("div", 1, 2, backend=lambda x, y: Complex(libm("hypot", x.re), 0))
