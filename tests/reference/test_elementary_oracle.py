"""The oracle for the functions, against GNU MPC, Arb, CPython's cmath and series."""

import cmath
import itertools
import math
import os
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from math import inf, nan

import flint
import gmpy2
import pytest

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format, floor_log2
from cplxdiag.ops.functions import FUNCTIONS
from cplxdiag.reference.oracle.ball import Ball, Undecided
from cplxdiag.reference.oracle.elementary import approximate, elementary
from cplxdiag.reference.oracle.exact import EXPONENT_LIMIT
from cplxdiag.reference.oracle.scoring import score
from tests.reference.hard_operands import hard_operands
from tests.support import setting_of

OPS = {function.name for function in FUNCTIONS}
UNARY = sorted(OPS - {"pow"})
TINY = 2.0**-1000
TWO = Fraction(2)


def mpc_log_to(base, z):
    logarithm, ln_base = gmpy2.log(z), gmpy2.log(base)
    to_base = {2: gmpy2.log2, 10: gmpy2.log10}[base]
    re = to_base(gmpy2.norm(z)) / 2 if gmpy2.is_finite(z) else logarithm.real
    return gmpy2.mpc(re, logarithm.imag / ln_base)


def mpc_exp2(z):
    phase = z.imag * gmpy2.log(2)
    if not gmpy2.is_finite(z):
        return gmpy2.exp(gmpy2.mpc(z.real, phase))
    length = gmpy2.exp2(z.real)
    return gmpy2.mpc(length * gmpy2.cos(phase), length * gmpy2.sin(phase))


def mpc_sigmoid(z):
    value = 1 / plus(gmpy2.exp(-z), 1)
    im = value.imag if z.imag else z.imag
    return gmpy2.mpc(value.real if z.real else 0.5, im)


def plus(z, number):
    return gmpy2.mpc(z.real + number, z.imag)


def over(z, length):
    return gmpy2.mpc(z.real / length, z.imag / length)


COMPOSED = {
    "abs": lambda z: gmpy2.mpc(abs(z), 0),
    "angle": lambda z: gmpy2.mpc(gmpy2.phase(z), 0),
    "sgn": lambda z: over(z, abs(z)) if z != 0 else gmpy2.mpc(0),
    "rsqrt": lambda z: over(gmpy2.sqrt(z).conjugate(), abs(z)),
    "log2": lambda z: mpc_log_to(2, z),
    "log10": lambda z: mpc_log_to(10, z),
    "log1p": lambda z: gmpy2.log(plus(z, 1)),
    "exp2": mpc_exp2,
    "expm1": lambda z: plus(gmpy2.exp(z), -1),
    "sigmoid": mpc_sigmoid,
    "pow": lambda x, y: x**y,
}


def from_mpc(op, operands, bits):
    """Both parts as `Exact` holds them. Each operand is a pair of parts."""
    with gmpy2.context(precision=bits):
        arguments = [gmpy2.mpc(gmpy2.mpfr(re), gmpy2.mpfr(im)) for re, im in operands]
        value = (COMPOSED.get(op) or getattr(gmpy2, op))(*arguments)
    return [
        Fraction(*map(int, part.as_integer_ratio())) if gmpy2.is_regular(part) else float(part)
        for part in (value.real, value.imag)
    ]


def unscaled(result):
    return [
        part * TWO**excess if excess else part
        for part, excess in zip(result[:2], result.excess, strict=True)
    ]


def is_close(got, want, bits):
    if isinstance(got, float) or isinstance(want, float):
        return repr(got) == repr(want)
    return abs(got - want) * 2**bits < abs(want)


def stands_for(got, want, fmt, open_sign=False):
    if isinstance(got, float) or isinstance(want, float):
        return repr(abs(got)) == repr(abs(want)) if open_sign else repr(got) == repr(want)
    return (
        is_close(got, want, fmt.precision + 40)
        and fmt.round(got) == fmt.round(want)
        and floor_log2(got) == floor_log2(want)
    )


def agrees_with_mpc(op, operands, fmt):
    result = elementary(op, operands, fmt)
    pairs = [(z.real, z.imag) for z in operands]
    exponents = [abs(math.frexp(part)[1]) for pair in pairs for part in pair]
    # Enough to see the fourth order of a series in the smallest part.
    want = from_mpc(op, pairs, 300 + 4 * max(exponents))
    return all(map(stands_for, unscaled(result), want, [fmt] * 2, result.open_sign))


def draw_unit(rng, fmt):
    return rng.uniform(-1, 1), rng.uniform(-1, 1)


def draw_wide(rng, fmt):
    return [math.ldexp(rng.uniform(-1, 1), rng.randint(fmt.etiny + 2, fmt.emax)) for _ in "ab"]


def draw_cancelling(rng, fmt):
    t = math.ldexp(rng.uniform(-1.5, 1.5), -rng.choice([0, rng.randrange(fmt.precision)]))
    return rng.choice(
        [
            (math.cos(t), math.sin(t)),  # log, atanh
            (-2 * math.sin(t / 2) ** 2, math.sin(t)),  # log1p
            (-math.log1p(-2 * math.sin(t / 2) ** 2), t),  # expm1
            (rng.choice([-1, 1]) + t * t, t),  # branch points
            (t, rng.randint(-99, 99) * math.pi / 4),  # zeros of cos and sin
            (t, t),
        ]
    )[:: rng.choice([1, 1, -1])]


def draw_edge(rng, fmt):
    limits = [fmt.smallest, fmt.smallest_normal, fmt.largest]
    near_one = [1 - fmt.u, 1.0, 1 + 2 * fmt.u]
    values = [0.0, 0.0, 0.5, 2.0, 3.0, 4.0, fmt.u, *near_one, *limits, *map(math.sqrt, limits)]
    return [rng.choice(values) * rng.choice([-1, 1]) for _ in "ab"]


DRAWS = [draw_unit, draw_wide, draw_cancelling, draw_edge]


def is_within_reach_of_mpc(op, operands):
    """MPC has no excess exponent, and slows to a halt long before it would need one."""
    z = operands[-1]
    if op == "pow":
        return operands[0] != 0 and max(abs(z.real), abs(z.imag)) < 50
    if op in ("exp", "exp2", "sinh", "cosh"):
        return abs(z.real) < 20_000
    if op in ("sin", "cos"):
        return abs(z.imag) < 20_000
    if op in ("expm1", "tanh", "tan", "sigmoid"):
        return abs(z.imag if op == "tan" else z.real) < 80
    return op != "rsqrt" or z != 0


def cases(op, fmt, draw):
    rng = random.Random(f"{op} {fmt.name} {draw.__name__}")
    while True:
        operands = [complex(*map(fmt.round, draw(rng, fmt))) for _ in range(1 + (op == "pow"))]
        if is_within_reach_of_mpc(op, operands):
            yield operands


@pytest.mark.parametrize("fmt", Format)
@pytest.mark.parametrize("op", sorted(OPS))
def test_each_part_agrees_with_mpc(op, fmt):
    for draw in DRAWS:
        is_slow_in_mpc = fmt is BINARY64 and draw in (draw_wide, draw_edge)
        for operands in itertools.islice(cases(op, fmt, draw), 40 if is_slow_in_mpc else 100):
            assert agrees_with_mpc(op, operands, fmt), operands


IN_ARB = {
    "abs": lambda z: flint.acb(abs(z)),
    "angle": lambda z: flint.acb(z.arg()),
    "log2": lambda z: z.log() / flint.arb(2).log(),
    "log10": lambda z: z.log() / flint.arb(10).log(),
    "exp2": lambda z: (z * flint.arb(2).log()).exp(),
    "sigmoid": lambda z: 1 / (1 + (-z).exp()),
    "pow": lambda x, y: x**y,
}


def agrees_with_arb(op, operands, result, fmt):
    """Arb's precision rises until it knows each part far better than the oracle promises to."""
    for bits in (300, 3000, 12000):
        with flint.ctx.workprec(bits):
            value = (IN_ARB.get(op) or getattr(flint.acb, op))(*map(flint.acb, operands))
            parts = zip((value.real, value.imag), result[:2], result.excess, strict=True)
            verdicts = []
            for want, part, excess in parts:
                got = flint.arb(flint.fmpq(*part.as_integer_ratio())) * flint.arb((1, excess))
                slack = abs(got) * 2.0 ** -(fmt.precision + 40) if part else flint.arb((1, -2500))
                verdicts.append(abs(want - got) < slack)
        if all(verdicts):
            return True
    return False


@pytest.mark.parametrize("op", sorted(OPS))
def test_hard_operands_agree_with_arb(op):
    rows = int(os.environ.get("CPLXDIAG_TEST_ROWS", 400)) // 40
    for dtype in ("complex64", "complex128"):
        setting = setting_of(op, dtype)
        for operands in zip(*(z.tolist() for z in hard_operands(setting, rows)), strict=True):
            # Arb has no signed zeros to choose the side of a cut, and no special values.
            z = operands[0]
            if z.real and z.imag and cmath.isfinite(z):
                result = elementary(op, operands, setting.fmt)
                assert agrees_with_arb(op, operands, result, setting.fmt), operands


@pytest.mark.parametrize(
    ("op", "x"),
    [
        ("tanh", 30),
        ("tanh", 1000),
        ("sin", 1e-20),
        ("asin", 1e-100),
        ("atan", 1e-9),
        ("log1p", 1e-70),
        ("sinh", 1e-30),
        ("asinh", 1e-15),
        ("cos", 1e-100),
        ("exp", -1e-250),
        ("tan", 1e-300),
    ],
)
def test_error_of_a_result_beside_a_float_has_only_true_digits(op, x):
    result = elementary(op, [x], BINARY64)
    nearest, (truth, _) = result.rounded(BINARY64), from_mpc(op, [(x, 0)], 5000)
    want = abs(Fraction(nearest.real) - truth) / TWO ** BINARY64.ulp_exponent(truth)
    assert score(nearest, result, BINARY64).ulp == pytest.approx(float(want), rel=1e-15, abs=0)


def test_values_that_changed_after_c11_are_known():
    tan, acosh = (setting_of(op).op for op in ("tan", "acosh"))
    assert repr(tan.older_value(complex(-inf, 0)).value) == "(nan+nanj)"
    assert "C11" in acosh.older_value(complex(-0.0, nan)).kept_by
    assert tan.older_value(complex(0, inf)) is acosh.older_value(0j) is None


@pytest.mark.parametrize(("a", "value"), [(inf, 1), (-inf, 0)])
def test_sigmoid_has_limits_along_the_real_axis(a, value):
    assert elementary("sigmoid", [complex(a, 2)], BINARY64).rounded(BINARY64) == value
    assert elementary("sigmoid", [complex(2, a)], BINARY64) is None


SPECIAL_PARTS = [sign * part for part in (0.0, 0.5, 1.0, 2.0, 4.0, 5.0, inf) for sign in (1, -1)]
SPECIAL_GRID = [complex(re, im) for re, im in itertools.product([*SPECIAL_PARTS, nan], repeat=2)]


def was_corrected_in_c17(op, z):
    """MPC and CPython may still give C99's value."""
    if op == "acosh":
        return z.real == 0 and math.isnan(z.imag)
    return not cmath.isfinite(z) and {"tanh": z.real, "tan": z.imag}.get(op) == 0


@pytest.mark.parametrize("op", sorted(set(UNARY) - {"sgn", "rsqrt", "sigmoid"}))
def test_special_values_and_cuts_agree_with_mpc(op):
    grid = [z for z in SPECIAL_GRID if not was_corrected_in_c17(op, z)]
    assert [z for z in grid if not agrees_with_mpc(op, [z], BINARY64)] == []


@pytest.mark.parametrize("part", [inf, -inf, nan])
@pytest.mark.parametrize("zero", [0.0, -0.0])
def test_tanh_keeps_a_zero_real_part_as_in_c17(zero, part):
    assert repr(elementary("tanh", [complex(zero, part)], BINARY64)[:2]) == repr((zero, nan))
    assert repr(elementary("tan", [complex(part, zero)], BINARY64)[:2]) == repr((nan, zero))


@pytest.mark.parametrize("op", ["sqrt", "log", "exp", "sin", "cos", "tan", "asin", "acos", "atan"])
def test_special_values_agree_with_cmath(op):
    for z in SPECIAL_GRID:
        try:
            want = getattr(cmath, op)(z)
        except ValueError:
            continue
        if cmath.isfinite(z) or was_corrected_in_c17(op, z):
            continue
        result = elementary(op, [z], BINARY64)
        got = result.rounded(BINARY64)
        parts = (got.real, got.imag), (want.real, want.imag)
        assert all(map(stands_for, *parts, [BINARY64] * 2, result.open_sign)), z


@pytest.mark.parametrize(
    ("op", "open_re", "open_im"),
    [
        ("sqrt", [], ["-inf+nanj"]),
        ("log", [], []),
        ("exp", ["inf+infj", "inf+nanj", "-inf+infj", "-inf+nanj"], ["-inf+infj", "-inf+nanj"]),
        ("expm1", ["inf+infj", "inf+nanj"], ["-inf+infj", "-inf+nanj"]),
        ("acos", [], ["inf+nanj", "-inf+nanj"]),
        ("asin", [], ["inf+nanj", "-inf+nanj"]),
        ("atanh", ["nan+infj"], []),
        ("tanh", [], ["inf+infj", "inf+nanj", "-inf+infj", "-inf+nanj"]),
        ("cosh", ["inf+infj", "-inf+infj"], ["infj", "nanj", "nan"]),
        ("sinh", ["infj", "nanj", "inf+infj", "inf+nanj", "-inf+infj", "-inf+nanj"], []),
    ],
)
def test_only_the_signs_that_annex_g_leaves_open_are_open(op, open_re, open_im):
    grid = [complex(re, im) for re in (0, 2, inf, -inf, nan) for im in (0, 2, inf, nan)]
    for index, listed in enumerate([open_re, open_im]):
        found = {repr(z) for z in grid if elementary(op, [z], BINARY32).open_sign[index]}
        assert found == {repr(complex(text)) for text in listed}


@pytest.mark.parametrize(
    ("op", "operands"),
    [
        ("sgn", [complex(inf, 1)]),
        ("sgn", [complex(0, nan)]),
        ("rsqrt", [complex(-0.0, 0)]),
        ("rsqrt", [complex(inf, 0)]),
        ("pow", [complex(inf, 0), 0j]),
        ("pow", [1 + 0j, complex(0, nan)]),
        ("pow", [0j, 0j]),
        ("pow", [0j, 1j]),
        ("pow", [0j, -1 + 0j]),
    ],
)
def test_unspecified(op, operands):
    assert elementary(op, operands, BINARY64) is None


@pytest.mark.parametrize(
    ("op", "operands", "re", "im"),
    [
        ("abs", [3 + 4j], 5, 0.0),
        ("abs", [complex(2**54 - 2**28, 2**28 - 2)], 2**54 - 2**28 + 2, 0.0),
        ("sgn", [-3 + 4j], Fraction(-3, 5), Fraction(4, 5)),
        ("sgn", [complex(-0.0, -0.0)], 0.0, 0.0),
        ("sgn", [complex(-3e307, -0.0)], -1, -0.0),
        ("sqrt", [complex(-4, -0.0)], 0.0, -2),
        ("sqrt", [-3 + 4j], 1, 2),
        ("rsqrt", [3 + 4j], Fraction(2, 5), Fraction(-1, 5)),
        ("rsqrt", [-9 + 0j], 0.0, Fraction(-1, 3)),
        ("log2", [0.125 + 0j], -3, 0.0),
        ("log10", [1e22 + 0j], 22, 0.0),
        ("exp2", [-1075 + 0j], TWO**-1075, 0.0),
        ("pow", [0j, 1 + 1j], 0.0, 0.0),
        ("pow", [1 + 1j, 2], 0.0, 2),
        ("pow", [-4, 0.5], 0.0, 2),
        ("pow", [-4, 0.25], 1, 1),
        ("pow", [2, -1075], TWO**-1075, -0.0),
        ("pow", [9, 17], 3**34, 0.0),  # a tie
        ("pow", [3 + 4j, -1.5], Fraction(2, 125), Fraction(-11, 125)),
        ("pow", [1j, 1e300], 1, 0.0),
        ("pow", [complex(1, TINY), 2], 1 - Fraction(TINY) ** 2, 2 * Fraction(TINY)),
    ],
)
def test_rational_results_are_exact(op, operands, re, im):
    want = [part if isinstance(part, float) else Fraction(part) for part in (re, im)]
    assert repr(list(elementary(op, operands, BINARY64)[:2])) == repr(want)


def test_powers_of_points_on_the_axes_and_diagonals_agree_with_mpc():
    parts = [0.0, -0.0, 1.0, -1.0, 0.5, -2.0]
    exponents = itertools.product([0.0, -0.0, 0.25, -0.5, 1.0, 1.5, 2.0, -3.0], [0.0, -0.0, 1.0])
    for x, y in itertools.product(itertools.product(parts, repeat=2), exponents):
        operands = [complex(*x), complex(*y)]
        assert x == (0, 0) or agrees_with_mpc("pow", operands, BINARY32), operands


@pytest.mark.parametrize(
    ("op", "operands", "limit", "is_beyond"),
    [
        ("cos", [1e-300], 1, False),
        ("cosh", [1e-300], 1, True),
        ("cosh", [complex(TINY, TINY)], 1, False),
        ("exp", [complex(TINY**0.5, TINY**0.25 * 2)], 1, False),
        ("sin", [TINY], TINY, False),
        ("tan", [TINY], TINY, True),
        ("tanh", [1e300], 1, False),
        ("tanh", [1e300 + 1j], 1, True),  # as cos 2 < 0
        ("expm1", [-1e300], -1, False),
        ("expm1", [-1e300 + 2j], -1, True),
        ("log1p", [TINY], TINY, False),
        ("sgn", [1e300 + 1e-300j], 1, False),
        ("abs", [complex(1 / TINY, TINY)], 1 / TINY, True),
        ("log2", [complex(2.0**512, TINY)], 512, True),
        ("pow", [0.5, 1e-300], 1, False),
        ("pow", [2, 3 + 1e-300j], 8, False),
        ("pow", [complex(2.0**64, TINY), 0.25], 2**16, True),
    ],
)
def test_real_part_is_on_the_right_side_of_a_power_of_two(op, operands, limit, is_beyond):
    ratio = elementary(op, operands, BINARY64).re / Fraction(limit)
    assert 0 < (ratio - 1 if is_beyond else 1 - ratio) < TWO**-93


@pytest.mark.parametrize("fmt", Format)
@pytest.mark.parametrize("count", [1, 3, 5, 7])
def test_part_is_on_the_right_side_of_a_subnormal_midpoint(fmt, count):
    # Im sqrt(1 + bi) is just below b/2.
    result = elementary("sqrt", [complex(1, count * fmt.smallest)], fmt)
    assert result.rounded(fmt).imag == count // 2 * fmt.smallest


def test_parts_out_of_range_keep_their_digits_and_exponent():
    a = 1e308
    result = elementary("exp", [complex(-a, a)], BINARY64)
    with gmpy2.context(precision=1300):
        turns = gmpy2.cos(a), gmpy2.sin(a)
        for part, excess, turn in zip(result[:2], result.excess, turns, strict=True):
            want = gmpy2.exp(-a - excess * gmpy2.log(2)) * turn
            assert floor_log2(part) == -EXPONENT_LIMIT
            assert abs(gmpy2.mpfr(part) / want - 1) < 2.0**-93


def test_huge_power_agrees_with_mpc_logarithm():
    x, y = 1e300 - 3e299j, 1e308 + 1e307j
    result = elementary("pow", [x, y], BINARY64)
    with gmpy2.context(precision=1400):
        logarithm = gmpy2.mpc(y) * gmpy2.log(gmpy2.mpc(x))
        for index, name in enumerate(["real", "imag"]):
            want = getattr(gmpy2.exp(logarithm - result.excess[index] * gmpy2.log(2)), name)
            assert abs(gmpy2.mpfr(result[index]) / want - 1) < 2.0**-93


def test_huge_exact_power_of_two():
    result = elementary("pow", [1 + 1j, 2.0**70], BINARY64)
    assert (result.re, result.im) == (2**EXPONENT_LIMIT, 0)
    assert result.excess == (2**69 - EXPONENT_LIMIT, 0)


def test_double_nearest_a_right_angle():
    assert agrees_with_mpc("tan", [complex(math.ldexp(6381956970095103, 797), TINY)], BINARY64)


@pytest.mark.parametrize("op", UNARY)
def test_approximate_takes_any_rational(op):
    third = Fraction(1, 3)
    operands = [(third, Fraction(-22, 7)), (third**200 - 1, third**90), (-0.0, third)]
    for operand, bits in zip(operands, [3000, 200, 20], strict=True):
        want = from_mpc(op, [operand], bits + 1000)
        assert all(map(is_close, approximate(op, [operand], bits), want, [bits] * 2)), operand


def test_approximate_at_the_limits():
    huge = TWO**EXPONENT_LIMIT
    assert floor_log2(approximate("exp", [(huge, 0.0)], 100)[0]) == EXPONENT_LIMIT
    assert approximate("log", [(Fraction(3, 5), Fraction(4, 5))], 100)[0] == 0
    assert approximate("log1p", [(Fraction(-2, 5), Fraction(4, 5))], 100)[0] == 0
    assert repr(approximate("sqrt", [(-inf, -huge)], 100)[:2]) == "(0.0, -inf)"
    assert approximate("rsqrt", [(0.0, 0.0)], 100) is None


def test_unknown_op_is_an_input_error():
    with pytest.raises(InputError, match="Did you mean 'sqrt'"):
        elementary("sqr", [1j], BINARY16)
    with pytest.raises(InputError):
        approximate("pow", [(0.0, 0.0), (0.0, 0.0)], 100)


def test_threads_agree_with_one_thread():
    def sine(bits):
        return approximate("sin", [(TWO**bits, Fraction(1))], bits)

    precisions = range(100, 2000, 100)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sine, precisions)) == list(map(sine, precisions))


def test_ball_arithmetic_encloses_the_ends_of_its_operands():
    rng = random.Random(0)

    def ends(ball):
        return [(ball.mid + side * ball.rad) * TWO**ball.exp for side in (-1, 1)]

    def draw():
        mid = rng.choice([-1, 1]) * rng.getrandbits(rng.randrange(40))
        return Ball(mid, rng.choice([0, 1, 9, 4000]), rng.choice([-600, -9, 0, 3]), 8)

    for _ in range(2000):
        x, y = draw(), draw()
        for name in ["__add__", "__sub__", "__mul__", "__truediv__"]:
            try:
                low, high = ends(getattr(x, name)(y))
            except Undecided:
                assert abs(y.mid) <= y.rad
                continue
            assert all(low <= getattr(p, name)(q) <= high for p in ends(x) for q in ends(y))
        if x.mid > 2 * x.rad:
            low, high = ends(x.sqrt())
            assert all(max(low, 0) ** 2 <= end <= high**2 for end in ends(x))
