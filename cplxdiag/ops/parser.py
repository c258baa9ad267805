"""From the text of an expression to its tree. Precedence is Python's."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

from cplxdiag.errors import InputError, quoted
from cplxdiag.ops.expression import Expression, Operator

MAX_OPERANDS = 8
MAX_OPERATORS = 200
MAX_POWER = 1024
_MAX_NESTING = 100
_MAX_NUMBER_LENGTH = 1000

_FUNCTIONS = {"conj": Operator.CONJ, "real": Operator.REAL, "imag": Operator.IMAG}
# Files and CSV reports have columns of these names beside the operands' own.
_COLUMNS = ("observed", "reference", "value", "ulp")

_TOKEN = re.compile(
    r"""(?P<number> (?: 0x (?P<hex>[0-9a-f]++\.?[0-9a-f]*+) p (?P<shift>[+-]?[0-9]++)
                      | (?P<decimal>[0-9]++\.?[0-9]*+|\.[0-9]++) (?:e(?P<scale>[+-]?[0-9]++))?
                    ) (?P<imaginary>im|[ij])? )
      | (?P<name>[a-z_][a-z0-9_]*+) | \*\* | \S""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def parse(text: str) -> Expression:
    return _Parser(text).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._tokens = text, _TOKEN.finditer(text)
        self._token = next(self._tokens, None)
        self._end = 0  # of the last token taken
        self._operators = self._nesting = 0

    def whole(self) -> Expression:
        tree = self._sum()
        if self._token:
            self._expected("an operator")
        if not 1 <= (count := len(tree.operands)) <= MAX_OPERANDS:
            self._refuse(f"it must name from 1 to {MAX_OPERANDS} operands, and names {count}")
        return tree

    def _sum(self) -> Expression:
        start, left = self._start, self._product()
        while symbol := self._accept("+", "-"):
            left = self._node(Operator(symbol), start, left, self._product())
        return left

    def _product(self) -> Expression:
        start, left = self._start, self._signed()
        while symbol := self._accept("*", "/"):
            left = self._node(Operator(symbol), start, left, self._signed())
        return left

    def _signed(self) -> Expression:
        start = self._start
        if not (sign := self._accept("+", "-")):
            return self._power()
        value = self._nested(self._signed)
        return self._node(Operator.NEGATE, start, value) if sign == "-" else value

    def _power(self) -> Expression:
        start, base = self._start, self._atom()
        if not self._accept("**"):
            return base
        written = self._nested(self._signed)
        negative = written.operator is Operator.NEGATE
        number = written.args[0] if negative else written
        if number.operator is not Operator.NUMBER or number.imaginary or number.magnitude % 1:
            self._refuse(
                f"** takes a whole number, not {quoted(written.text)}. Other powers are the op pow"
            )
        if number.magnitude > MAX_POWER:
            self._refuse(f"a power must be between -{MAX_POWER} and {MAX_POWER}")
        exponent = int(-number.magnitude if negative else number.magnitude)
        return self._node(Operator.POWER, start, base, exponent=exponent)

    def _atom(self) -> Expression:
        token = self._token
        if self._accept("("):
            return self._in_parentheses()
        if not (token and token.lastgroup):
            self._expected("a name, a number or '('")
        word = self._accept(token[0])
        if token["number"]:
            imaginary = bool(token["imaginary"])
            return Expression(Operator.NUMBER, word, (), self._magnitude(token), imaginary)
        if self._accept("("):
            if word not in _FUNCTIONS:
                self._refuse(f"unknown function {quoted(word)}. There are conj, real and imag")
            return self._node(_FUNCTIONS[word], token.start(), self._in_parentheses())
        if word in _FUNCTIONS:
            self._expected(f"'(' after {word}")
        if word.lower() in ("inf", "infinity", "nan", "infj", "nanj"):
            self._refuse(f"its numbers must be finite. Give {word} as the value of an operand")
        if word.lower() in _COLUMNS:
            self._refuse(f"{quoted(word)} names a column of results. Give the operand another name")
        return Expression(Operator.OPERAND, word)

    def _in_parentheses(self) -> Expression:
        inner = self._nested(self._sum)
        if not self._accept(")"):
            self._expected("an operator or ')'")
        return inner

    def _magnitude(self, token: re.Match[str]) -> Fraction:
        exponent = token["shift"] or token["scale"] or "0"
        if len(token[0]) > _MAX_NUMBER_LENGTH or abs(int(exponent)) > 9999:
            self._refuse(f"{quoted(token[0])} is too long, or beyond the range of every dtype")
        if token["decimal"]:
            return Fraction(token["decimal"]) * Fraction(10) ** int(exponent)
        whole, _, fraction = token["hex"].partition(".")
        return int(whole + fraction, 16) * Fraction(2) ** (int(exponent) - 4 * len(fraction))

    def _nested(self, rule: Callable[[], Expression]) -> Expression:
        self._nesting += 1
        if self._nesting > _MAX_NESTING:
            self._refuse(f"it is nested more than {_MAX_NESTING} deep")
        value = rule()
        self._nesting -= 1
        return value

    def _node(self, operator: Operator, start: int, *args: Expression, **fields: Any) -> Expression:
        self._operators += 1
        if self._operators > MAX_OPERATORS:
            self._refuse(f"it has more than {MAX_OPERATORS} operators")
        return Expression(operator, self._text[start : self._end], args, **fields)

    @property
    def _start(self) -> int:
        return self._token.start() if self._token else len(self._text)

    def _accept(self, *words: str) -> str:
        """Take the next token if it is one of these."""
        if not self._token or (word := self._token[0]) not in words:
            return ""
        self._end, self._token = self._token.end(), next(self._tokens, None)
        return word

    def _expected(self, what: str) -> NoReturn:
        if not self._token:
            self._refuse(f"expected {what} at its end")
        found = self._token[0]
        hint = ". A power is written **" if found == "^" else ""
        self._refuse(f"expected {what} at character {self._start + 1}, not {quoted(found)}{hint}")

    def _refuse(self, reason: str) -> NoReturn:
        raise InputError(f"in the expression {quoted(self._text)}: {reason}.")
