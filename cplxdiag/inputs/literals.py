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
    type_of,
)
from cplxdiag.inputs.type_names import known_types
from cplxdiag.inputs.wrappers import unwrapped, with_constants_spelt_out

__all__ = [
    "MAX_LENGTH",
    "Literal",
    "Numeral",
    "looks_like_number",
    "parse_complex",
    "parse_real",
    "read_literal",
    "types_in",
]

MAX_LENGTH = 4000  # the exact decimal expansion of a double takes at most 1,385 characters

_plain_real = re.compile(rf"[+-]?{PLAIN}").fullmatch
_plain_sum = re.compile(rf"([+-]?{PLAIN}) ?([+-]) ?({PLAIN})(?:j|im?)").fullmatch

_TERM = rf"""(?x)
    \ ? (?P<signs>[+-] (?:\ ?[+-])?)? \ ?
    (?: (?P<unit_before>im|i(?!nf)|j) (?:\ ?\*\ ?)? (?=[\w.∞]) )?
    (?: (?P<cast>(?:[a-z]++\.)? (?:(?P<cast_type>b?float(?:16|32|64)) | float)
                 \( ['"]? (?P<cast_sign>[+-])?)?
        (?P<numeral>{NUMERAL})
        (?(cast) ['"]? \)) )?
    (?: \ ? (?P<times>\*\ ?1?)? (?P<unit_after>im|[ij][fl]?) )?
"""
_PAIR = r"(?:re(?:al)? ?[:=])?([^,]*), ?(?:im(?:ag)? ?[:=])?([^,]*)"
# What stands between the items of a list; and what shows two complex numbers even with no list.
_LIST_SEPARATOR = r"[,;]|[\w.] (?:[0-9.]|inf|nan)|j "
_SEQUENCE = r"[)\]}] ?[,;]? ?[(\[{]|[0-9.](?:j|im?)(?:[,;] ?| )[+-]?[0-9.].*[0-9.](?:j|im?)\b"

_SPELLINGS = "write it like 1.5-2j, (1.5,-2) or 0x1.8p0-0x1p1j"
_SEVERAL = "it is several numbers, and must be exactly one number. For many, use compare --input"
_IMPLIED = Numeral(0.0)


class Literal(NamedTuple):
    """A complex number as it was written, before any rounding."""

    re: Numeral
    im: Numeral
    pair: bool = False  # written as "(re,im)", as C++ prints
    types: tuple[str, ...] = ()  # the floating-point types that it names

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
        tidy = " ".join(ungrouped.lower().replace("−", "-").split())
        return _literal(with_constants_spelt_out(tidy))
    except InputError as reason:
        raise InputError(f"cannot read {quoted(text)} as a number: {reason}") from None


def types_in(text: str) -> tuple[str, ...]:
    """The floating-point types that the text names."""
    return () if len(text) <= MAX_LENGTH and _plain_parts(text) else read_literal(text).types


def looks_like_number(token: str) -> bool:
    """Whether a token that starts with "-" is meant as a number, even a malformed one."""
    numeral = r"[0-9.∞]|(?:\w+\.)?(?:inf|nan)|(?:im|[ij])(?![a-z])"
    call_or_constant = r"[\w.:<>]*\(|(?:flt|flt16|dbl|half)_"
    return re.match(rf"-\s*(?:{numeral}|{call_or_constant})", token.lower()) is not None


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
    """Read the pair or the sum inside the brackets and constructors."""
    if re.fullmatch(r"\( ?[0-9.]+(?:e[+-]?[0-9]+)? ?\)", text):
        raise InputError("in a spreadsheet, brackets mean a negative number. Leave them out")
    inside = unwrapped(text)
    body, julia = inside.body, text.startswith("complexf")
    if not body:
        raise InputError("it is empty")
    if re.search(_SEQUENCE, body) or (inside.listed and re.search(_LIST_SEPARATOR, body)):
        raise InputError(_SEVERAL)
    if "," not in body:
        literal = _sum(body, julia=julia or body.endswith("im"))
    elif inside.bracketed:
        literal = _pair(body, julia)._replace(pair=text.startswith("("))
    else:
        raise InputError(
            "the comma is ambiguous. Write a decimal point, or brackets around a pair, as in (1,5)"
        )
    # A constructor converts its arguments, so its type overrides theirs.
    return literal._replace(types=inside.types or literal.types)


def _pair(text: str, julia: bool) -> Literal:
    parts = re.fullmatch(_PAIR, text)
    if not parts:
        raise InputError(_SEVERAL)
    real, imag = (_sum(part.strip(), julia) for part in parts.groups())
    if not real.is_real and not imag.is_real:
        raise InputError(_SEVERAL)
    if not (real.is_real and imag.is_real):
        raise InputError("both parts of a pair must be real")
    return Literal(real.re, imag.re, types=real.types + imag.types)


def _sum(text: str, julia: bool) -> Literal:
    """A real term, an imaginary term, or one of each in either order."""
    parts: dict[str, Numeral] = {}
    types = []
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
        suffixed = "float" if term["unit_after"] in ("if", "jf") else type_of(term)
        types.append(term["cast_type"] or suffixed)
        if term.end() == len(text):
            break
    real, imag = parts.get("real", _IMPLIED), parts.get("imaginary", _IMPLIED)
    return Literal(real, imag, types=known_types(types))


def _check_term(term: re.Match[str], first: bool) -> None:
    signs = term["signs"] or ""
    # MLX prints no sign before an imaginary part that is NaN.
    signed_well = len(signs) <= 1 if first else bool(signs) or term[0] == "nanj"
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
