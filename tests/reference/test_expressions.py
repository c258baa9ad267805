"""Users' expressions: the oracle against GMP's rationals, and the fast reference against it."""

import cmath
import math
import os
import random

import gmpy2
import numpy as np
import pytest

from cplxdiag.engines.selection import build
from cplxdiag.formats.arrays import same_bits
from cplxdiag.formats.floats import BINARY64, format_of
from cplxdiag.graph.sinks import store
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.batch import references
from cplxdiag.reference.fast.measure import fast_reference
from cplxdiag.reference.oracle.reference import exact_result
from tests.reference.hard_operands import short_operands
from tests.reference.test_fast_reference import check_promise, rows_left_open
from tests.reference.test_oracle import over, plus, times
from tests.support import needs_compiler, sampled_operands

ROWS = int(os.environ.get("CPLXDIAG_TEST_ROWS", 30))
DTYPES = ["complex32", "complex64", "complex128"]
INF, NAN = math.inf, math.nan
ONE, ZERO = gmpy2.mpq(1), gmpy2.mpq(0)


def power(z, exponent):
    product = (ONE, ZERO)
    for digit in f"{abs(exponent):b}":
        product = times(times(product, product), z if digit == "1" else (ONE, ZERO))
    return over((ONE, ZERO), product) if exponent < 0 else product


BINARY = {"+": plus, "-": lambda x, y: plus(x, y, -1), "*": times, "/": over}
UNARY = {
    "-({})": lambda z: (-z[0], -z[1]),
    "conj({})": lambda z: (z[0], -z[1]),
    "real({})": lambda z: (z[0], ZERO),
    "imag({})": lambda z: (z[1], ZERO),
    **{f"({{}})**{n}": lambda z, n=n: power(z, n) for n in (-3, -1, 0, 2, 3)},
}


def random_expression(rng, operators):
    """Its text, and its meaning as a function of rationals by name. Neither uses the parser."""
    if not operators:
        leaf = rng.choice([*"aaabbbccd", "1", "2", "0.1", "3j"])
        return leaf, lambda values: values[leaf]
    if rng.random() < 0.3:
        form, (text, inner) = rng.choice(list(UNARY)), random_expression(rng, operators - 1)
        return form.format(text), lambda values: UNARY[form](inner(values))
    symbol, share = rng.choice(list(BINARY)), rng.randrange(operators)
    (left, f), (right, g) = (random_expression(rng, n) for n in (share, operators - 1 - share))
    return f"({left}){symbol}({right})", lambda values: BINARY[symbol](f(values), g(values))


def random_setting(seed):
    rng = random.Random(seed)
    while True:
        text, meaning = random_expression(rng, rng.randint(2, 6))
        if any(f"({name})" in text for name in "abcd"):
            return Setting(op_named(text), format_of(DTYPES[seed % 3])), meaning


def rationals(z):
    return gmpy2.mpq(z.real), gmpy2.mpq(z.imag)


def assert_stands_for(exact, truth, fmt):
    with gmpy2.context(gmpy2.ieee(int(fmt.part_dtype[5:]))):
        assert exact.rounded(fmt) == complex(*map(gmpy2.mpfr, truth))
    for part, excess, right in zip(exact[:2], exact.excess, truth, strict=True):
        assert abs(gmpy2.mpq(part) * (2 * ONE) ** excess - right) <= abs(right) / 2**93


@pytest.mark.parametrize("seed", range(30))
def test_oracle_against_gmp(seed):
    setting, meaning = random_setting(seed)
    op, fmt = setting.op, setting.fmt
    numbers = {"1": 1 + 0j, "2": 2 + 0j, "3j": 3j, "0.1": np.dtype(fmt.part_dtype).type("0.1")}
    for case in np.stack(sampled_operands(setting, ROWS // 3), axis=1).tolist():
        if all(map(cmath.isfinite, case)):
            named = numbers | dict(zip(op.operands, case, strict=True))
            exact = exact_result(op.name, case, fmt)
            try:
                truth = meaning({name: rationals(complex(z)) for name, z in named.items()})
            except ZeroDivisionError:
                assert exact is None or exact.class_only
            else:
                assert_stands_for(exact, truth, fmt)


@pytest.mark.parametrize("exponent", [1024, -1024, 777])
@pytest.mark.parametrize("z", [1e300 + 3e290j, 1 + 1e-30j, 0.6 + 0.8j, 5e-324 + 5e-324j])
def test_high_powers(z, exponent):
    exact = exact_result(f"z**{exponent}", [z], BINARY64)
    assert_stands_for(exact, power(rationals(z), exponent), BINARY64)


@pytest.mark.parametrize("seed", range(1, 1 + min(ROWS // 5, 300)))
def test_fast_reference_of_random_expressions(seed):
    setting, _ = random_setting(seed)
    check_promise(setting, sampled_operands(setting, ROWS), "numpy")
    check_promise(setting, short_operands(setting, 4 * ROWS, seed), "numpy", every_rival=False)


@pytest.mark.parametrize(
    ("text", "dtype"),
    [
        ("a*a*a - b", "complex32"),
        ("a*a*a - b", "complex64"),
        ("z**-12", "complex64"),
        ("(a+b)/2", "complex128"),
        ("x/(real(x) - 1)", "complex128"),
        ("x*y*(1/y) - x", "complex128"),
        ("a-b+conj(c)", "complex128"),
        ("(x*y+z)/x", "complex128"),
        ("(z-1)/(z+1)", "complex128"),
        ("(a-b)/(2*a+2*b)", "complex64"),
        ("a/b + c/2", "complex128"),
        ("(a/b + c)/imag(d)", "complex64"),
    ],
)
def test_fast_reference_of_common_expressions(text, dtype):
    setting = Setting(op_named(text), format_of(dtype))
    check_promise(setting, sampled_operands(setting, ROWS), "numpy")


@pytest.mark.parametrize("text", ["a*a*a - b", "(a*b + c)/(d - e)*a", "(x*y + z)/x", "x*y/y"])
def test_few_rows_are_left_to_the_oracle(text):
    setting = Setting(op_named(text), BINARY64)
    reference = fast_reference(text, setting.operands, BINARY64)
    undecided = reference.undecided | reference.near_tie
    inputs = dict(zip(setting.op.operands, sampled_operands(setting, 400), strict=True))
    left = build((store("left", undecided),))(1600, inputs)["left"]
    unit, wide, cancel, edge = left.reshape(4, -1).mean(axis=1)
    assert max(unit, wide, cancel) < 0.02
    assert edge < 0.1


@pytest.mark.parametrize(
    "text",
    [
        # Each lies minutely beside a power of two wherever one term leads.
        "(z-1)/(z+1)",
        "(a-b)/(a+b)",
        "(1+1j*z)/(1-1j*z)",
        "z**6/(1+z**6)",
        # Sums of quotients, whose terms cancel; or which are too long to multiply out.
        "1/(z-1) - 1/(z+1)",
        "a + b/(c + d/(e + f))",
        "(a*z**4 + b)/((z*z + c)*z + d) - conj(z)**3",
    ],
)
def test_vastly_different_operands_need_no_oracle(text):
    setting = Setting(op_named(text), BINARY64)
    wide = [z[500:1000] for z in sampled_operands(setting, 500)]
    assert rows_left_open(setting, wide).mean() < 0.02
    check_promise(setting, [z[:ROWS] for z in wide], "numpy")


@pytest.mark.parametrize(
    ("text", "dtype", "case"),
    [
        # Just under a power of two, by a term that is or is not lost to underflow.
        ("a*b*c - d*e", "complex128", (2.0**300, 2.0**300, 1, 2.0**-600, 2.0**-600)),
        ("a*b*c - d*e", "complex128", (2.0**300, 2.0**300, 1, 2.0**-300, 2.0**-300)),
        # Just above a tie that would round down.
        ("a*b*c + d", "complex128", (3, 3002399751580331 * 2.0**700, 1, 2.0**-700)),
        ("(real(a)**6 - real(b)**6)/real(c)**5", "complex64", (2.0**120, 2.0**-140, 2.0**120)),
    ],
)
def test_a_term_beyond_the_range_of_a_double_still_counts(text, dtype, case):
    setting = Setting(op_named(text), format_of(dtype))
    check_promise(setting, [np.array([z], dtype) for z in case], "numpy")


@needs_compiler
def test_fast_reference_compiled():
    setting = Setting(op_named("a*a*a - b"), BINARY64)
    check_promise(setting, sampled_operands(setting, ROWS), "compiled")


@pytest.mark.parametrize(
    ("text", "name"), [("x/y", "div"), ("p * q", "mul"), ("1/w", "reciprocal")]
)
def test_one_operator_is_the_named_op(text, name):
    operands = sampled_operands(Setting(op_named(name), BINARY64), ROWS)
    for case in zip(*operands, strict=True):
        assert repr(exact_result(text, case, BINARY64)) == repr(exact_result(name, case, BINARY64))


@pytest.mark.parametrize(
    ("op", "operands", "reference"),
    [
        ("add", (complex(1, -0.0), complex(1, -0.0), 1), complex(2, -0.0)),
        ("sub", (complex(-0.0, -0.0), complex(0, 0), 1), complex(-0.0, -0.0)),
        ("sub", (complex(3, -0.0), complex(1, -0.0), -1), complex(4, -0.0)),
        ("add", (complex(1, -0.0), complex(-1, 0), 1), complex(0, 0)),
        ("x+y", (complex(1, -0.0), complex(1, -0.0)), complex(2, -0.0)),
        ("x/-2", (complex(1, 0),), complex(-0.5, -0.0)),
        ("(x+y)/imag(x)", (1 - 2j, 1 + 2j), complex(-1, -0.0)),
        ("(x-y)/real(y)", (-4 + 1j, -4 + 1j), complex(-0.0, -0.0)),
        ("imag(x)/real(x)", (-4,), complex(-0.0, 0)),
        ("x-y", (complex(INF, 1), 3j), complex(INF, -2)),
        ("real(x)*y*y", (complex(2, NAN), 3), complex(18, 0)),
        ("x*(1/y)", (1, 0), None),
        ("1/(1/z)", (0,), None),
        ("x*y*y", (INF, 1), None),
    ],
)
def test_zero_signs_and_special_values(op, operands, reference):
    exact = exact_result(op, operands, BINARY64)
    if reference is None:
        assert exact is None
    else:
        assert same_bits(np.array(exact.rounded(BINARY64)), np.array(reference))
    arrays = [np.array([z], np.complex128) for z in operands]
    fast = references(Setting(op_named(op), BINARY64), arrays)
    assert same_bits(fast, np.array([complex(NAN, NAN) if reference is None else reference]))
