"""The text of an op: names, aliases and expressions."""

import pickle

import numpy as np
import pytest

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.ops.evaluation import evaluated
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting

X, Y = 1.5 - 2j, 0.25 + 4j


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x - y - 1", (X - Y) - 1),
        ("x / y * 2", (X / Y) * 2),
        ("x + y * 2j", X + (Y * 2j)),
        ("-x**2 + y", -(X * X) + Y),
        ("x**-1 * y**(+2)", (1 / X) * (Y * Y)),
        ("x*-y", X * (-Y)),
        ("real(x)*conj(y) - imag(real(y))", 1.5 * (0.25 - 4j)),
        ("x*0x1.8p1 + y*.5e1 + 2i", X * 3 + Y * 5 + 2j),
    ],
)
def test_precedence_is_pythons(text, value):
    got = evaluated(op_named(text).expression, BINARY64, np, [np.array([X]), np.array([Y])])
    assert got[0] == pytest.approx(value, rel=1e-14)


def test_operands_are_in_order_of_appearance_and_none_is_special():
    op = op_named("weight*b + alpha/b")
    assert op.operands == ("weight", "b", "alpha")
    assert (op.defaults, op.scalar_operand, op.multiplier) == ({}, None, None)
    assert pickle.loads(pickle.dumps(op)) is op


def test_aliases():
    assert [op_named(name).name for name in ("divide", "arcsinh")] == ["div", "asinh"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("sinc", "unknown op 'sinc'. Write an expression"),
        ("", "unknown op"),
        ("2x", "expected an operator at character 2"),
        ("x^2", r"A power is written \*\*"),
        ("(x+1", "at its end"),
        ("sqrt(x)", "unknown function 'sqrt'"),
        ("__import__('os')", "unknown function"),
        ("x**y", "whole number"),
        ("x**0.5", "whole number"),
        ("x**-1025", "between -1024 and 1024"),
        ("(x**1024)**1024", "degree is above 4096"),
        ("x" + "+x" * 201, "more than 200 operators"),
        ("(" * 5000, "nested"),
        ("+".join("abcdefghk"), "names 9"),
        ("1/3", "names 0"),
        ("x*inf", "must be finite"),
        ("x*1e99999999", "beyond the range"),
        ("x-observed", "names a column"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(text, reason):
    with pytest.raises(InputError, match=reason):
        op_named(text)


def test_a_number_must_be_in_the_dtypes_range():
    with pytest.raises(InputError, match="'1e50' is beyond the range of complex64"):
        Setting(op_named("x*1e50"), BINARY32).checked()


@pytest.mark.parametrize(
    ("text", "scale"),
    [("x*x*x - y", 11), ("(x*y + 1)/y**2", 7 / 9), ("x + y", None), ("x*y/(x*x - y)", None)],
)
def test_scale_is_the_size_of_the_terms(text, scale):
    op = op_named(text)
    assert (op.scale and op.scale(2, 3)) == scale
