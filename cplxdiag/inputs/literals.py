"""Complex numbers as programs print them and people type them, read by one small grammar.

Patterns other than the plain ones are compiled on first use, which keeps start-up short.
"""

import re
from fractions import Fraction
from typing import NamedTuple

from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.numerals import (
    NUMERAL,
    PLAIN,
    Numeral,
    numeral_of,
    rounded,
    rounded_through_double,
)

__all__ = [
    "MAX_LENGTH",
    "Literal",
    "Numeral",
    "looks_like_number",
    "parse_complex",
    "parse_real",
    "read_literal",
]

MAX_LENGTH = 4000  # the exact decimal expansion of a double takes at most 1,385 characters

_plain_real = re.compile(rf"[+-]?{PLAIN}").fullmatch
_plain_sum = re.compile(rf"([+-]?{PLAIN}) ?([+-]) ?({PLAIN})(?:j|im?)").fullmatch

_TERM = rf"""(?x)
    \ ? (?P<signs>[+-] (?:\ ?[+-])?)? \ ?
    (?: (?P<unit_before>im|i(?!nf)|j) (?:\ ?\*\ ?)? (?=[\w.∞]) )?
    (?: (?P<cast>(?:[a-z]++\.)? float (?:16|32|64)? \( ['"]? (?P<cast_sign>[+-])?)?
        (?P<numeral>{NUMERAL})
        (?(cast) ['"]? \)) )?
    (?: \ ? (?P<times>\*\ ?1?)? (?P<unit_after>im|[ij][fl]?) )?
"""
_CONTAINER = r"(?:[a-z]++\.)*(?:tensor|(?:device)?array)"
_CONSTRUCTOR = (
    r"(?:\w++(?:\.|::))*(?:complex(?:f?(?:16|32|64|128))?(?:(?:::)?<[\w:]+>|\{\w+\})?(?:::new)?"
    r"|d?cmplxf?|cdouble|csingle|make_cu(?:float|double)?complex)"
)
_WRAPPED = rf"(?:({_CONTAINER})|({_CONSTRUCTOR}))? ?(\(.*\)|\[.*\]|\{{.*\}})"
_KEYWORD = r", ?(?:dtype|device|grad_fn|requires_grad|weak_type|kind) ?=[^,()]*+(?=,|$)"
_PAIR = r"(?:re(?:al)? ?[:=])?([^,]*), ?(?:im(?:ag)? ?[:=])?([^,]*)"

_SPELLINGS = "write it like 1.5-2j, (1.5,-2) or 0x1.8p0-0x1p1j"
_SEVERAL = "it must hold exactly one number"
_IMPLIED = Numeral(0.0)


class Literal(NamedTuple):
    """A complex number as it was written, before any rounding."""

    re: Numeral
    im: Numeral
    pair: bool  # written as "(re,im)", as C++ prints

    @property
    def is_real(self) -> bool:
        """Whether no imaginary part was written, not even a zero."""
        return self.im is _IMPLIED


def parse_complex(text: str, fmt: Format) -> complex:
    """The number that the text spells, with each part rounded once."""
    if len(text) <= MAX_LENGTH and (parts := _plain_parts(text)):
        real, imag = rounded_through_double(parts[0], fmt), rounded_through_double(parts[1], fmt)
        if real is not None and imag is not None:
            return complex(real, imag)
    literal = read_literal(text)
    return complex(
        rounded(literal.re.value, fmt, f"the real part of {quoted(text)}"),
        rounded(literal.im.value, fmt, f"the imaginary part of {quoted(text)}"),
    )


def parse_real(text: str, fmt: Format) -> float:
    """The real number that the text spells, rounded once."""
    if len(text) <= MAX_LENGTH and _plain_real(text):
        value = rounded_through_double(text, fmt)
        if value is not None:
            return value
    literal = read_literal(text)
    if not literal.is_real:
        raise InputError(f"{quoted(text)} has an imaginary part, but must be a real number")
    return rounded(literal.re.value, fmt, quoted(text))


def read_literal(text: str) -> Literal:
    """The exact value of each part, and the precision at which it was written."""
    try:
        if len(text) > MAX_LENGTH:
            raise InputError(f"it is longer than {MAX_LENGTH} characters")
        # Python groups digits in threes. A shorter 1.0_8 is a Fortran kind.
        ungrouped = re.sub(r"(?<=\d)_(?=\d{3})", "", text)
        return _literal(" ".join(ungrouped.lower().replace("−", "-").split()))
    except InputError as reason:
        raise InputError(f"cannot read {quoted(text)} as a number: {reason}") from None


def looks_like_number(token: str) -> bool:
    """Whether a token that starts with "-" is meant as a number, even a malformed one."""
    start = r"-\s*(?:[0-9.∞]|(?:\w+\.)?(?:inf|nan)|(?:im|[ij])(?![a-z])|[\w.]*\()"
    return re.match(start, token.lower()) is not None


def _plain_parts(text: str) -> tuple[str, str] | None:
    """A short cut for the forms that fill large files: 1+2j, (1+2j), (1,2), 1 and 2j."""
    bracketed = text.startswith("(") and text.endswith(")")
    if plain := _plain_sum(text[1:-1] if bracketed else text):
        return plain[1], plain[2] + plain[3]
    if bracketed:
        real, _, imag = text[1:-1].replace(", ", ",").partition(",")
    else:
        real, imag = ("0", text[:-1]) if text.endswith(("j", "i")) else (text, "0")
    return (real, imag) if _plain_real(real) and _plain_real(imag) else None


def _literal(text: str) -> Literal:
    """Take off brackets and constructors, and read the pair or the sum inside."""
    if re.fullmatch(r"\( ?[0-9.]+(?:e[+-]?[0-9]+)? ?\)", text):
        raise InputError("in a spreadsheet, brackets mean a negative number. Leave them out")
    body, bracketed, listed = text, False, False
    while body.endswith((")", "]", "}")) and (wrapped := re.fullmatch(_WRAPPED, body)):
        container, constructor, brackets = wrapped.groups()
        body = brackets[1:-1].strip()
        if container or constructor:
            body = re.sub(_KEYWORD, "", body)
        bracketed = True
        listed |= bool(container) or brackets.startswith("[")
    if not body:
        raise InputError("it is empty")
    if listed and re.search(r"[,;]|[\w.] (?:[0-9.]|inf|nan)|j ", body):
        raise InputError(_SEVERAL)
    if "," not in body:
        return _sum(body, julia=text.startswith("complexf") or body.endswith("im"))
    if not bracketed:
        raise InputError(
            "the comma is ambiguous. Write a decimal point, or brackets around a pair, as in (1,5)"
        )
    parts = re.fullmatch(_PAIR, body)
    if not parts:
        raise InputError(_SEVERAL)
    real, imag = (_sum(part.strip(), julia=text.startswith("complexf")) for part in parts.groups())
    if not (real.is_real and imag.is_real):
        raise InputError("both parts of a pair must be real")
    return Literal(real.re, imag.re, pair=text.startswith("("))


def _sum(text: str, julia: bool) -> Literal:
    """A real term, an imaginary term, or one of each in either order."""
    parts: dict[str, Numeral] = {}
    for term in re.finditer(_TERM, text):
        _check_term(term, first=not parts)
        if not julia:
            _check_julia_exponent(term)
        part = "imaginary" if term["unit_before"] or term["unit_after"] else "real"
        if part in parts:
            raise InputError(f"it has two {part} parts, and sums are not evaluated: {_SPELLINGS}")
        negative = f"{term['signs']}{term['cast_sign']}".count("-") % 2 == 1
        one = Numeral(Fraction(-1 if negative else 1))
        parts[part] = numeral_of(term, negative) if term["numeral"] else one
        if term.end() == len(text):
            break
    return Literal(parts.get("real", _IMPLIED), parts.get("imaginary", _IMPLIED), pair=False)


def _check_term(term: re.Match[str], first: bool) -> None:
    signs = term["signs"] or ""
    signed_well = len(signs) <= 1 if first else bool(signs)
    bare_unit = term["unit_after"] and not term["times"]
    two_units = term["unit_before"] and term["unit_after"]
    if not signed_well or not (term["numeral"] or bare_unit) or two_units:
        raise InputError(_SPELLINGS)
    if term["base"] and bare_unit:
        raise InputError("the exponent may be imaginary. For an imaginary part, write 2**-3*j")


def _check_julia_exponent(term: re.Match[str]) -> None:
    """Refuse 1.5f32 and 1.5f-2i, whose f starts an exponent in Julia and a type elsewhere."""
    if term["marker"] != "f":
        return
    exponent, imaginary = term["exponent"], term["unit_before"] or term["unit_after"]
    if exponent in ("16", "32", "64") or (exponent[0] in "+-" and imaginary):
        raise InputError("the f may start an exponent or name a type. Write e, or leave it out")
