"""The emulated fma against the C library's."""

import ctypes
import itertools
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest

from cplxdiag.engines.selection import build
from cplxdiag.formats.arrays import same_bits
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64
from cplxdiag.graph.functions import fma, ldexp, logb
from cplxdiag.graph.machine import column
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Real
from tests.support import ENGINES

LOOPS = """
#include <math.h>
void float32(long n, float *a, float *b, float *c) { while (n--) c[n] = fmaf(a[n], b[n], c[n]); }
void float64(long n, double *a, double *b, double *c) { while (n--) c[n] = fma(a[n], b[n], c[n]); }
"""


@pytest.fixture(scope="module")
def library_fma(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    path = tmp_path_factory.mktemp("fma") / "loops.so"
    command = ["cc", "-shared", "-fPIC", "-fno-builtin", "-x", "c", "-", "-o", path, "-lm"]
    subprocess.run(command, input=LOOPS, text=True, check=True)

    def call(a, b, c):
        arrays = [np.array(values) for values in (a, b, c)]
        loop = getattr(ctypes.CDLL(str(path)), a.dtype.name)
        loop(ctypes.c_long(len(a)), *(ctypes.c_void_p(values.ctypes.data) for values in arrays))
        return arrays[2]

    return call


def run(primitive, fmt, engine, *arrays):
    inputs = {
        str(place): np.asarray(values, fmt.carrier.part_dtype)
        for place, values in enumerate(arrays)
    }
    result = primitive(*(Real(column(name, fmt)) for name in inputs))
    return build((store("result", result),), engine)(len(arrays[0]), inputs)["result"]


def random_floats(random, fmt, shape):
    size = np.dtype(fmt.part_dtype).itemsize
    return random.integers(0, 256**size, shape, dtype=f"u{size}").view(fmt.part_dtype)


def assert_fused(library_fma, fmt, a, b, c, engine="numpy"):
    wrong = ~same_bits(run(fma, fmt, engine, a, b, c), library_fma(a, b, c))
    assert not wrong.any(), [float(values[wrong][0]).hex() for values in (a, b, c)]


@pytest.mark.parametrize("engine", ENGINES)
def test_binary32_is_not_rounded_twice(engine):
    a = [1 + 2**-12]
    assert run(fma, BINARY32, engine, a, a, [2**-60])[0] == float.fromhex("0x1.002002p0")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("fmt", [BINARY32, BINARY64], ids=["binary32", "binary64"])
def test_directed_cases(library_fma, fmt, engine):
    tiny, normal, largest, u = fmt.smallest, fmt.smallest_normal, fmt.largest, fmt.u
    ends = [
        0,
        tiny,
        3 * tiny,
        normal - tiny,
        normal,
        normal**0.5,
        tiny**0.5,
        largest**0.5,
        largest / 2,
        largest,
    ]
    middle = [u * u, u, 0.5, 0.75, 1 - u, 1, 1 + 2 * u, 1 + u**0.5, 1 - u**0.5, 1.5, 2, 3]
    values = [sign * value for value in (*ends, *middle, np.inf, np.nan) for sign in (1, -1)]
    cases = np.array(list(itertools.product(values, repeat=3)), fmt.part_dtype)
    assert_fused(library_fma, fmt, *cases.T, engine)


@pytest.mark.parametrize("fmt", [BINARY32, BINARY64], ids=["binary32", "binary64"])
def test_ten_million_random_cases(library_fma, fmt):
    random, rows = np.random.default_rng(1), 1_000_000
    for batch in range(10):
        a, b, c = random_floats(random, fmt, (3, rows))
        with np.errstate(all="ignore"):
            if batch % 4 == 1:  # results about the subnormal range
                b = np.ldexp(
                    np.frexp(b)[0],
                    random.integers(fmt.etiny - 3, fmt.emin + 5, rows) - np.frexp(a)[1],
                )
            if batch % 3 == 1:  # short significands, which make ties
                a, b = (
                    np.ldexp(np.rint(np.ldexp(m, fmt.precision // 2 + 1)), e - fmt.precision // 2)
                    for m, e in map(np.frexp, (a, b))
                )
            if batch % 5 in (1, 2):  # an addend near enough to matter
                c = np.ldexp(
                    np.frexp(c)[0],
                    np.frexp(a * b)[1]
                    + random.integers(-3, 2, rows) * random.integers(0, fmt.precision, rows),
                )
            if batch % 5 == 3:  # all but the last bits cancel
                c = np.where(random.random(rows) < 0.5, -(a * b), np.nextafter(-(a * b), c))
        assert_fused(library_fma, fmt, a, b, c)


@pytest.mark.parametrize("engine", ENGINES)
def test_binary16_against_exact_rationals(engine):
    cases = random_floats(np.random.default_rng(2), BINARY16, (20_000, 3))
    cases = cases[np.isfinite(cases).all(axis=1)]
    wanted = [BINARY16.round(Fraction(a) * Fraction(b) + Fraction(c)) for a, b, c in cases.tolist()]
    assert np.array_equal(run(fma, BINARY16, engine, *cases.T), wanted)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("fmt", [BINARY16, BINARY32, BINARY64], ids=lambda fmt: fmt.dtype)
def test_ldexp_and_logb_against_numpy(fmt, engine):
    random = np.random.default_rng(3)
    with np.errstate(all="ignore"):
        values = np.ldexp(
            random_floats(random, fmt, 200_000), -random.integers(0, fmt.precision, 200_000)
        )
        powers = random.integers(4 * fmt.etiny, -4 * fmt.etiny, len(values)) // random.integers(
            1, 5, len(values)
        )
        assert same_bits(run(ldexp, fmt, engine, values, powers), np.ldexp(values, powers)).all()
        wanted = np.where(np.isfinite(values) & (values != 0), np.frexp(values)[1] - 1, 0)
    assert np.array_equal(run(logb, fmt, engine, values), wanted)
