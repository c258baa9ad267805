import csv
import math
import random
import struct
import subprocess
import sys
import time
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.inputs.literals import (
    MAX_LENGTH,
    Numeral,
    looks_like_number,
    parse_complex,
    parse_real,
    read_literal,
)

inf, nan = math.inf, math.nan

with (Path(__file__).parents[1] / "data/cases/spellings.tsv").open(encoding="utf-8") as file:
    SPELLINGS = [
        (row["text"], float(row["re"]), float(row["im"]))
        for row in csv.DictReader(file, delimiter="\t")
    ]

KIN = [
    ("  2j + 1\n", 1, 2),
    ("-j", 0, -1),
    ("i-0", -0.0, 1),
    ("1 - -0j", 1, 0),
    ("-.5", -0.5, 0),
    ("1+inf*1j", 1, inf),
    ("complex(float('-inf'), np.nan)", -inf, nan),
    ("np.float32(-1.5)", -1.5, 0),
    ("[1. -2.j]", 1, -2),
    ("array([[1.+2.j]], dtype='>c8')", 1, 2),
    ("tensor([1.+2.j], device='mps:0',\n dtype=torch.complex64, grad_fn=<DivBackward0>)", 1, 2),
    ("tensor(nan+infj, requires_grad=True)", nan, inf),
    ("Array(1.+2.j, dtype=complex64, weak_type=True)", 1, 2),
    ("ComplexF32(1,2)", 1, 2),
    ("Complex{Float64}(1.0, -2.0)", 1, -2),
    ("ComplexF32[1.0f32 - 2.0f-3im]", 1e32, -2e-3),
    ("Float16(-1.5) - Float16(2.0)im", -1.5, -2),
    ("-Inf16 - Inf16*im", -inf, -inf),
    ("2.5f-1", 0.25, 0),
    ("0.5f-2.0f*I", 0.5, -2),
    ("1.0 + I*2.0", 1, 2),
    ("1.0f + 2.0if", 1, 2),
    ("CMPLXF(INFINITY, 0x1.8p1f)", inf, 3),
    ("(-nan(ind),1e+20)", nan, 1e20),
    ("std::complex<float>(1.f, -0.f)", 1, -0.0),
    ("c10::complex<double>{1, 2}", 1, 2),
    ("Complex { re: 1.0, im: -2e-7 }", 1, -2e-7),
    ("Complex::new(1.0_f32, 2.0)", 1, 2),
    ("cmplx(1.0_dp, 2.0_dp, kind=dp)", 1, 2),
    ("(  1.00000000    ,    -Infinity)", 1, -inf),
    ("   NaN +    Infi", nan, inf),
    ("2^1023 + 2^(-1074)*i", 2.0**1023, 5e-324),
    ("-10**2", -100, 0),
    ("0x1.7e43c8800759cp+996-infj", 1e300, -inf),
    ("0X1.FP0", 1.9375, 0),
    ("nan+nanj", nan, nan),
    ("float2(1.0f, 2.0f)", 1, 2),
    ("half2(1.0h, -2.0h)", 1, -2),
    ("complex<float>(FLT_MAX, -FLT_MIN)", (2 - 2**-23) * 2**127, -(2**-126)),
    ("(DBL_EPSILON, std::numeric_limits<double>::denorm_min())", 2**-52, 5e-324),
    ("mx.array(0j)", 0, 0),
    ("(float2){1,2}", 1, 2),
    ("np.array(1j, np.complex64)", 0, 1),
    ("array(nannanj, dtype=complex64)", nan, nan),
    ("array([-1nanj], dtype=complex64)", -1, nan),
    ("tf.Tensor((1+2j), shape=(), dtype=complex64)", 1, 2),
    ("vec[(1,2)]", 1, 2),
]


def bits(value):
    return struct.pack("dd", value.real, value.imag)


@pytest.mark.parametrize(("text", "re", "im"), SPELLINGS + KIN)
def test_spelling(text, re, im):
    assert bits(parse_complex(text, BINARY64)) == bits(complex(re, im))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("tensor([])", "empty"),
        ("1,5", "comma is ambiguous"),
        ("(2.25)", "negative number"),
        ("1+2", "two real parts"),
        ("1j+2j", "two imaginary parts"),
        ("[1, 2]", "exactly one number"),
        ("[1. 2.]", "exactly one number"),
        ("[1.+2.j -3.+4.j]", "exactly one number"),
        ("tensor([1.+2.j, 3.+4.j])", "exactly one number"),
        ("array((1, 2))", "exactly one number"),
        ("(1,2,3)", "exactly one number"),
        ("vec[(1,2), (3,4)]", "several numbers"),
        ("{(1,2),(3,4)}", "several numbers"),
        ("(1,2) (3,4)", "several numbers"),
        ("1+2j, 3+4j", "several numbers"),
        ("1+2j 3+4j", "several numbers"),
        ("(1j, 2j)", "several numbers"),
        ("array([(1, 2)])", "several numbers"),
        ("(1j,2)", "must be real"),
        ("0x1.8f", "needs an exponent"),
        ("0x3f800000", "bit pattern"),
        ("2**-3j", "may be imaginary"),
        ("1.0f32", "name a type"),
        ("1.5f-2i", "name a type"),
        ("I*1.5f+2", "name a type"),
        ("1e999999999", "exponent must be"),
        ("2**999999999", "exponent must be"),
        ("0x1p-999999999", "exponent must be"),
        pytest.param("1" * 10**6, "longer than", id="megabyte"),
        ("1e309", "too large for complex128"),
        ("0x1p1024", "too large for complex128"),
        ("1+1e-400j", "imaginary part .* too small"),
        ("0x0.ep-1080", "too small"),
    ],
)
def test_refusal_gives_the_reason(text, reason):
    with pytest.raises(InputError, match=reason):
        parse_complex(text, BINARY64)


@pytest.mark.parametrize(
    "text",
    [
        *["1+2k", "1 2j", "1+", "--1", ".", "e5", "1e", "*j", "j2j", "1_00", "1.0_8", "١", "1/2"],
        *["(1+2j", "(1+2j]", "(1,)", "-(1+2j)", "exp(1)", "1+2j+", "1.2.3", "3**2", "j*", "1 j2"],
        "Complex { im: 1, re: 2 }",
        "tensor(1., dtype=a) + tensor(2.j, dtype=a)",
    ],
)
def test_malformed_text_is_refused(text):
    with pytest.raises(InputError, match="cannot read"):
        parse_complex(text, BINARY64)


@pytest.mark.parametrize(
    ("text", "fmt", "expected"),
    [
        ("1.00000005960464477539062500001", BINARY32, "0x1.000002p0"),
        ("1.000000059604644775390625", BINARY32, "0x1p0"),
        ("-1.00000017881393432617187499999", BINARY32, "-0x1.000002p0"),
        ("0x1.00000100000000000001p0", BINARY32, "0x1.000002p0"),
        ("3.4028235e38", BINARY32, "0x1.fffffep127"),
        ("1e-45", BINARY32, "0x1p-149"),
        ("65519.99999999999999999", BINARY16, "0x1.ffcp15"),
    ],
)
def test_rounds_once(text, fmt, expected):
    assert parse_real(text, fmt) == parse_complex(text, fmt) == float.fromhex(expected)


@pytest.mark.parametrize(
    ("text", "fmt", "message"),
    [
        ("65520", BINARY16, "too large for complex32.* 65504"),
        ("2**-150", BINARY32, "too small for complex64.* 1.4013e-45"),
        ("1+0j", BINARY64, "must be a real number"),
    ],
)
def test_parse_real_refuses(text, fmt, message):
    with pytest.raises(InputError, match=message):
        parse_real(text, fmt)


def test_the_longest_exact_expansions_fit():
    value = complex(-BINARY64.largest, -BINARY64.smallest)
    assert parse_complex(f"({value.real:.1074f} + {value.imag:.1074f}j)", BINARY64) == value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-1.2500e+03", Numeral(Fraction(-1250), -1, 5, 4, True)),
        ("0.0012", Numeral(Fraction(12, 10000), -4, 2, 4, False)),
        ("1.0", Numeral(Fraction(1), -1, 2, 1, False)),
        ("100", Numeral(Fraction(100), 0, 3, 0, False)),
        ("0.0000", Numeral(0.0, -4, 0, 4, True)),
        ("0x1.8p0", Numeral(Fraction(3, 2), None, 0, 0, False)),
        ("2j", Numeral(0.0, None, 0, 0, False)),
    ],
)
def test_precision_as_written(text, expected):
    assert read_literal(text).re == expected


def test_grouped_digits_and_hex_without_an_exponent():
    assert parse_complex("1_000.5-0x1.8j", BINARY64) == 1000.5 - 1.5j
    assert parse_complex("1.0_dp", BINARY64) == 1


def test_only_round_brackets_make_a_pair():
    texts = ["(1,2)", "(1+2j)", "complex(1,2)", "{1,2}"]
    assert [read_literal(text).pair for text in texts] == [True, False, False, False]


def test_numbers_are_told_from_options():
    numbers = ["-1+2j", "-.5", "-inf", "-Inf", "-nanj", "-j", "-i", "-im", "-0x1p3", "-1+2k"]
    numbers += ["-FLT_MAX", "-std::numeric_limits<float>::max()"]
    options = ["-b", "-n", "-n1e6", "-bvsx", "-h", "--json", "--jsno", "-json", "-input", "-", "--"]
    assert [token for token in numbers + options if looks_like_number(token)] == numbers


@pytest.mark.parametrize(("fmt", "code"), [(BINARY16, "e"), (BINARY32, "f"), (BINARY64, "d")])
def test_random_floats_round_trip(fmt, code):
    rng = random.Random(1)
    for _ in range(500):
        parts = struct.unpack(2 * code, rng.randbytes(2 * struct.calcsize(code)))
        re, im = (nan if math.isnan(part) else part for part in parts)
        for text in [f"{re!r}{im:+}j", f"({re.hex()}, {im.hex()})", f"{Decimal(im)}*I + {re!r}"]:
            assert bits(parse_complex(text, fmt)) == bits(complex(re, im)), text


@pytest.mark.parametrize("fmt", Format)
def test_decimals_beside_a_tie_round_to_their_own_side(fmt):
    rng = random.Random(2)
    for _ in range(300):
        last_bit = rng.choice([fmt.etiny, rng.randint(fmt.etiny, fmt.emax - fmt.precision)])
        ulps = rng.randrange(2 ** (fmt.precision - 1), 2**fmt.precision)
        tie = int((ulps + Fraction(1, 2)) * Fraction(2) ** last_bit * 10**1100)
        for nudge, expected in [(-1, ulps), (0, ulps + ulps % 2), (1, ulps + 1)]:
            whole, fraction = divmod(tie + nudge, 10**1100)
            assert parse_real(f"{whole}.{fraction:01100}", fmt) == math.ldexp(expected, last_bit)


def outcome(text, fmt):
    try:
        return bits(parse_complex(text, fmt))
    except InputError:
        return None


def test_mutated_text_is_read_alike_by_the_short_cut_and_the_grammar():
    rng = random.Random(3)
    pieces = [*"0123456789+-.,ejifxp*^()[]{} _\0é", "inf", "nan", "im", "0x", "e-320", "999"]
    read = 0
    for _ in range(10_000):
        text = rng.choice(SPELLINGS + KIN)[0]
        for _ in range(rng.randint(1, 2)):
            at = rng.randint(0, len(text))
            text = text[:at] + rng.choice(["", rng.choice(pieces)]) + text[at + rng.randint(0, 2) :]
        fmt = rng.choice(list(Format))
        value = outcome(text, fmt)
        assert value == outcome(f" {text}", fmt), text  # a leading space is never plain
        read += value is not None
    assert read > 1000


@pytest.mark.parametrize(
    "piece", ["1", "(", "a.", "a::", "1e", "+", " ", ",dtype=", "0x1", "nan(", "1j "]
)
def test_repetitive_text_is_refused_at_once(piece):
    filler = piece * ((MAX_LENGTH - 20) // 2 // len(piece))
    start = time.process_time()
    for text in [f"{filler * 2}?", f"tensor({filler * 2}?)", f"{filler}?{')' * len(filler)}"]:
        assert outcome(text, BINARY64) is None
    assert time.process_time() - start < 1


def test_numpy_is_not_imported():
    script = "import sys, cplxdiag.inputs.literals; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])
