"""The arithmetic ops as mathematics: each part is a sum of products, perhaps over another."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Polynomials(NamedTuple):
    """The letters a, b, c, ... are the operands' parts in order, real before imaginary."""

    re: str
    im: str
    denominator: str = ""


RATIONAL = {
    "div": Polynomials("ac + bd", "bc - ad", "cc + dd"),
    "mul": Polynomials("ac - bd", "ad + bc"),
    "lerp": Polynomials("a + ec - ea - fd + fb", "b + ed - eb + fc - fa"),
    "add": Polynomials("a + ec - fd", "b + ed + fc"),
    "sub": Polynomials("a - ec + fd", "b - ed - fc"),
    "reciprocal": Polynomials("a", "- b", "aa + bb"),
    "square": Polynomials("aa - bb", "ab + ba"),
    "abs2": Polynomials("aa + bb", ""),
}

# The sign of α·y in the ops that go part by part when α is real.
ALPHA_SIGN = {"add": 1, "sub": -1}


def monomials(polynomial: str, parts: Sequence[T]) -> list[tuple[bool, list[T]]]:
    """Whether each product is subtracted, and its factors."""
    return [
        (sign == "-", [parts[ord(letter) - ord("a")] for letter in letters])
        for sign, letters in re.findall(r"(-?) ?([a-f]+)", polynomial)
    ]
