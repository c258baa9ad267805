"""Names and numbers, as programming languages write them."""

import math
import re
import zlib
from collections.abc import Callable

from cplxdiag.formats.digits import real_hex, real_text
from cplxdiag.formats.floats import Format
from cplxdiag.graph.library import LIBRARY
from cplxdiag.graph.nodes import Node

# Macros and Julia's types start with a capital, and C's types end in _t. The rest are our helpers.
_RESERVED_FORMS = re.compile(r"[A-Z].*|.*_t|table_[0-9a-f]{8}|(c_|exponent_of|flushed_).*")
_FUNCTIONS = "abs copysign fma imag isfinite isinf isnan ldexp real sqrt"


def word(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name, flags=re.ASCII).strip("_")


def avoiding(reserved_words: str) -> Callable[[str], str]:
    """Gives a step's or operand's own name, with a final _ if that means something else."""
    reserved = {*reserved_words.split(), *LIBRARY, *_FUNCTIONS.split()}

    def identifier(name: str) -> str:
        name = re.sub(r"^(?![A-Za-z])", "v", word(name))
        taken = {name, name.removesuffix("f")} & reserved or _RESERVED_FORMS.fullmatch(name)
        return f"{name}_" if taken else name

    return identifier


def finite_literal(value: float, fmt: Format) -> str:
    """The shortest decimal that reads back as the value, or hex for a long power of two."""
    decimal = real_text(value, fmt.carrier)
    if abs(math.frexp(value)[0]) == 0.5 and len(decimal) > 6:
        return (
            real_hex(value)
            if abs(value) >= 2.0**-1022
            else f"{'-' * (value < 0)}0x1p{math.frexp(value)[1] - 1}"
        )
    return decimal if re.search("[.e]", decimal) else f"{decimal}.0"


def table_name(node: Node) -> str:
    return f"table_{zlib.crc32(node.literal.packed + node.type.name.encode()):08x}"
