"""Every reader of graphs knows every primitive, and gives it the table's exact meaning."""

import math
import re

import gmpy2
import numpy as np
import pytest

from cplxdiag.diagnose.exact_steps import AS_COMPUTED, IRRATIONAL
from cplxdiag.emit.languages import LANGUAGES, language_named
from cplxdiag.emit.plain import PLAIN
from cplxdiag.engines.numpy import interpreter, operations
from cplxdiag.engines.selection import build
from cplxdiag.formats.arrays import joined, same_bits
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.graph.exact import exact_value
from cplxdiag.graph.functions import copysign, fma, ldexp, libm, logb, step, where
from cplxdiag.graph.library import LIBRARY
from cplxdiag.graph.lowering import LOWERED
from cplxdiag.graph.machine import BITS, bits, from_bits, gather, rint, truncate
from cplxdiag.graph.nodes import walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Complex, operand
from tests.emit.compiled import COMPILED, run_compiled
from tests.support import ENGINES, ROOT, needs_compiler

IN_FORMULAS = {primitive for primitive in Primitive if primitive.definition.in_formulas}
RARE_ARMS = {Primitive.BRANCH, Primitive.ONLY}


def test_the_numpy_engine_knows_every_primitive():
    known = {*LOWERED, *operations.ELEMENTWISE, *operations.FROM_NODE, *interpreter.ON_ROWS}
    assert set(Primitive) - known == RARE_ARMS | {Primitive.PRODUCT_ERROR}


@needs_compiler
def test_the_compiled_engine_knows_every_primitive():
    from cplxdiag.engines.llvm.sinks import SINK_WRITERS
    from cplxdiag.engines.llvm.values import VALUES

    between_loops = {Primitive.LIVE_CALL, Primitive.RESULT}
    assert set(Primitive) - {*LOWERED, *VALUES, *SINK_WRITERS} == RARE_ARMS | between_loops


@pytest.mark.parametrize("name", ["plain", *LANGUAGES])
def test_each_notation_spells_what_a_formula_can_hold(name):
    notation = PLAIN if name == "plain" else language_named(name).notation
    assert set(notation.spellings) == IN_FORMULAS


def test_the_explainer_has_a_meaning_for_what_a_formula_can_hold():
    lacking = {primitive for primitive in IN_FORMULAS if not primitive.definition.exact}
    assert lacking <= {*AS_COMPUTED, *IRRATIONAL}


def test_only_the_graph_takes_nodes_apart_by_position():
    pattern = re.compile(
        r"\.(args|literal)\[|, \*?\w+ = \w+\.(args|literal)$|\bNode\(", re.MULTILINE
    )
    sources = [p for p in (ROOT / "cplxdiag").rglob("*.py") if p.parent.name != "graph"]
    # An expression's tree is no graph of primitives.
    sources = [path for path in sources if "graph.nodes" in path.read_text("utf-8")]
    assert [path.name for path in sources if pattern.search(path.read_text("utf-8"))] == []


def one_of_each(x, y):
    """Reals that between them need every primitive with a rational meaning."""
    (a, b), (c, d), fmt = x, y, x.format
    i, j = bits(a), bits(c)
    count = j & 15

    def shown(whole):
        return (whole & 1023).to_real(fmt) + ((whole >> 5) & 1023).to_real(fmt)

    tests = (a < c, a <= c, a > c, a >= c, a == c, a != c, a != a, i < j, i >= j, i != j)
    tests += (~(a < c), (a < c) & (b < d), (a < c) | (b < d), (a < c) ^ (b < d), (a < c) & True)
    return [
        *(a + c, a - c, a * c, a / c, fma(a, b, c), -a, abs(a), copysign(a, c), rint(a)),
        *(logb(a), ldexp(a, c), ldexp(a, logb(c)), step("named", a + b) * d),
        *(where(test, b, d) for test in tests),
        *map(shown, (i + j, i - j, i * j, i & j, i | j, i ^ j, i << count, i >> count)),
        shown(i.shifted_with_sign(count)),
        shown(gather([3, -7, 2**31 - 1], j, BITS[fmt])),
        gather([0.1, -0.0, math.inf, 3, math.nan], j, fmt),
        from_bits(i ^ j & 0x1FF, fmt),
        i.to_real(fmt),
        truncate(where(abs(a) < 2000, a, 0)).to_real(fmt),
        a.to(BINARY16).to(fmt) + a.to(BINARY32).to(fmt) + a.to(BINARY64).to(fmt),
    ]


def hard_operands(fmt, rows=120):
    random = np.random.default_rng(5)
    ends = [0, fmt.smallest, fmt.smallest_normal, fmt.largest, math.inf, 0.5, 1, 1.5, 2.5, 3]
    special = random.choice(ends, (4, rows)) * random.choice((-1, 1), (4, rows))
    special[:, ::17] = math.nan
    spread = random.normal(size=(4, rows)) * 2.0 ** random.integers(-9, 12, (4, rows))
    parts = np.where(random.random((4, rows)) < 0.5, special, spread)
    a, b, c, d = parts.astype(fmt.part_dtype).astype(fmt.carrier.part_dtype)
    return {"x": joined(a, b), "y": joined(c, d)}


def by_definition(roots, inputs, row):
    """Each operation's exact meaning, rounded once."""
    values = {}
    for node in walk(roots):
        if node.primitive is Primitive.INPUT:
            z = complex(inputs[node.literal.name][row])
            values[node] = z.imag if node.literal.part else z.real
        else:
            exact = node.exactly(*(exact_value(values[arg]) for arg in node.args))
            values[node] = node.type.round(exact) if isinstance(node.type, Format) else exact
    return [values[root] for root in roots]


def run(reals, inputs, reader, fmt=None):
    if reader in LANGUAGES:
        return run_compiled(reader, [Complex(real, 0).nodes for real in reals], inputs, fmt).real
    sinks = tuple(store(place, real) for place, real in enumerate(reals))
    return np.array(list(build(sinks, reader)(len(inputs["x"]), inputs).values()))


READERS = [*ENGINES, *COMPILED]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("fmt", Format, ids=lambda fmt: fmt.dtype)
def test_results_are_the_exact_meaning_rounded_once(fmt, reader):
    reals, inputs = one_of_each(operand("x", fmt), operand("y", fmt)), hard_operands(fmt)
    roots = [real.node for real in reals]
    untried = IN_FORMULAS - {node.primitive for node in walk(roots)}
    assert untried == {*IRRATIONAL, Primitive.FLUSH, Primitive.ROUND_HALF}

    wanted = np.array([by_definition(roots, inputs, row) for row in range(len(inputs["x"]))]).T
    got = run(reals, inputs, reader, fmt)
    assert np.argwhere(~same_bits(got, wanted)).tolist() == []


@pytest.mark.parametrize("engine", ENGINES)
def test_binary16_bits_and_roots_are_numpys(engine):
    halves = np.arange(2**16).astype(np.uint16).view(np.float16)
    halves = halves[~np.isnan(halves)]
    a = operand("x", BINARY16).re
    reals = [bits(a).to_real(BINARY32), from_bits(bits(a), BINARY16), a.apply(Primitive.SQRT)]
    got = run(reals, {"x": halves.astype(np.complex64)}, engine)
    with np.errstate(invalid="ignore"):
        assert same_bits(got, np.array([halves.view(np.uint16), halves, np.sqrt(halves)])).all()


@pytest.mark.parametrize("fmt", Format, ids=lambda fmt: fmt.dtype)
@pytest.mark.parametrize("reader", READERS)
def test_library_calls_keep_their_assumed_error_and_their_format(fmt, reader):
    parts = np.random.default_rng(6).uniform(0.05, 0.95, (2, 20)).astype(fmt.part_dtype)
    z = joined(*parts).astype(fmt.carrier.dtype)
    x, inputs, reals, wanted, allowed = operand("x", fmt), {"x": z, "y": z}, [], [], []
    for function in LIBRARY.values():
        name = function.name[function.is_complex :]
        truth, shift = pow if name == "pow" else getattr(gmpy2, name), int(function.name == "acosh")
        with gmpy2.context(precision=100):
            if function.is_complex:
                exact = [truth(gmpy2.mpc(value)) for value in z.tolist()]
                reals += libm(name, x)
                wanted += [[value.real for value in exact], [value.imag for value in exact]]
            else:
                reals.append(libm(name, *(x.re + shift, x.im)[: function.arity]))
                rows = np.stack([parts[0] + shift, parts[1]], axis=1).tolist()
                wanted.append([truth(*map(gmpy2.mpfr, row[: function.arity])) for row in rows])
        allowed += [[0.501 if fmt is BINARY16 else function.ulps]] * function.results

    got = run(reals, inputs, reader, fmt)
    assert same_bits(got, run(reals, inputs, "numpy")).all()
    assert np.array_equal(got, got.astype(fmt.part_dtype))
    with gmpy2.context(precision=100):
        errors = abs(np.array(wanted) - got.astype(float)).astype(float)
    assert (errors <= np.spacing(abs(got).astype(fmt.part_dtype)) * np.array(allowed)).all()
