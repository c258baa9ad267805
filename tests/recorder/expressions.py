"""The expressions whose results show a system's rules, and their spelling in each language."""

import re

import numpy as np

_OPERAND_PAIRS = [("real(x)", "y"), ("x", "real(y)"), ("3", "y"), ("x", "3")]

# The columns of the `expressions` recordings.
EXPRESSIONS = [
    *("-x", "x+y", "x-y"),
    *(f"{left}{symbol}{right}" for left, right in _OPERAND_PAIRS for symbol in "+-*/"),
    *("real(x)-imag(y)", "real(x)*imag(y)", "real(x)/imag(y)", "3/real(y)", "real(x)/3"),
    *("3j+y", "3j*y", "3j/y", "x/3j", "3j+real(y)", "3j*real(y)", "3j/real(y)"),
    *(f"x**{n}" for n in (-101, -100, -12, -3, -2, -1, 0, 1, 2, 3, 7, 99, 100)),
    *(f"real(x)**{n}" for n in (-2, -1, 2, 3, 7)),
    *("x*(1/y)", "x*x*x-conj(y)"),
]

# The recordings that `texts` spells out.
ARITHMETIC = ("div", "mul", "reciprocal", "expressions")


def texts(recording, reciprocal=None):
    """What a recording holds, in terms of x and y."""
    ops = {"div": ["x/y"], "mul": ["x*y"], "reciprocal": [reciprocal], "expressions": EXPRESSIONS}
    return ops[recording.op]


def pairs(recording):
    """Rows of x and y. An op of one operand gets it twice."""
    return np.broadcast_to(recording.operands, (len(recording.operands), 2))


def spelled(text, power, real, imaginary):
    """The text in another language. The patterns get the base and exponent, or the digits."""

    def spelling(match):
        base, exponent, digits, j = match.groups()
        if base:
            return power.format(base, exponent)
        return (imaginary if j else real).format(digits)

    return re.sub(r"(x|real\(x\))\*\*(-?\d+)|(\d+)(j?)", spelling, text)


def in_python(text, library, x, y):
    functions = {name: getattr(library, name) for name in ("real", "imag", "conj")}
    return eval(text, {"x": x, "y": y, **functions})


def on_arrays(library, x, y):
    return [in_python(text, library, x, y) for text in EXPRESSIONS]
