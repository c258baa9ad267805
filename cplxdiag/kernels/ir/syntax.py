"""Types, constants and operands, from the text that LLVM prints.

llvmlite parses and checks a module, but its objects do not show predicates, masks, indices or
source lines. So these are taken from its printed form, which has one spelling for each thing.
"""

import re
import struct
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from cplxdiag.kernels.ir.bits import Bits, Const, Pointer, Undefined, Unreadable, const
from cplxdiag.kernels.ir.layout import POINTER_WIDTH, Layout, Sort, Type, element_address
from cplxdiag.kernels.ir.views import float_const

T = TypeVar("T")

NAME = r'(?:"[^"]*"|[-\w.$]+)'
_TOKEN = re.compile(r'c"[^"]*"|[%@!#]?(?:"[^"]*"|[-+\w.$]+)|<\{|\}>|\S')
_CLOSING = {"(": ")", "[": "]", "<": ">", "{": "}", "<{": "}>"}

_SCALARS = {
    "half": (Sort.FLOAT, 16),
    "float": (Sort.FLOAT, 32),
    "double": (Sort.FLOAT, 64),
    "ptr": (Sort.POINTER, POINTER_WIDTH),
    "bfloat": (Sort.OTHER, 16),
    "x86_fp80": (Sort.OTHER, 80),
    "fp128": (Sort.OTHER, 128),
    "ppc_fp128": (Sort.OTHER, 128),
    **dict.fromkeys(("void", "label", "metadata", "opaque"), (Sort.OTHER, 0)),
}
STARTS_TYPE = re.compile(rf"[%\[<{{].*|i\d+|{'|'.join(_SCALARS)}")
_CASTS = ("bitcast", "addrspacecast", "ptrtoint", "inttoptr")
_WORDS = ("true", "false", "null", "undef", "poison", "zeroinitializer", "splat", "getelementptr")
_STARTS_VALUE = re.compile(rf'[-\d%@!\[<{{].*|c".*|{"|".join(_WORDS + _CASTS)}')


class Operand(NamedTuple):
    type: Type
    # A constant, or the name of a register or a block.
    value: Bits | str
    # sret or byval, with the type that it points to.
    attributes: Mapping[str, Type] = {}
    alignment: int = 1


class Parser:
    """A cursor over the tokens of one line."""

    def __init__(self, line: str, layout: Layout, named_type: Callable[[str], Type]) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(line))]
        self._layout, self._named_type = layout, named_type

    @property
    def ahead(self) -> str:
        return self._tokens[-1]

    def take(self) -> str:
        if not self.ahead:
            raise Unreadable("it has an instruction of an unknown form")
        return self._tokens.pop()

    def accept(self, token: str) -> bool:
        return self.ahead == token and bool(self.take())

    def listed(self, item: Callable[[], T]) -> list[T]:
        """Items between brackets."""
        closing, items = _CLOSING[self.take()], []
        while not self.accept(closing):
            items.append(item())
            self.accept(",")
        return items

    def _skip(self) -> object:
        return self.listed(self._skip) if self.ahead in _CLOSING else self.take()

    def words(self) -> list[str]:
        """The keywords before a type, without their arguments."""
        words = []
        while self.ahead and not STARTS_TYPE.fullmatch(self.ahead):
            words.append(str(self._skip()))
        return words

    def type(self) -> Type:
        if self.ahead in ("{", "<{"):
            packed = self.ahead == "<{"
            return self._layout.struct(self.listed(self.type), packed)
        token = self.take()
        if token in ("[", "<"):
            if not self.ahead.isdigit():
                raise Unreadable("it has vectors of no fixed length")
            count, _, element, _ = int(self.take()), self.take(), self.type(), self.take()
            return (self._layout.array if token == "[" else self._layout.vector)(count, element)
        if token.startswith("%"):
            return self._named_type(token)
        if self.accept("addrspace"):
            self._skip()
        sort, width = _SCALARS.get(token) or (Sort.INTEGER, int(token[1:]))
        return self._layout.scalar(sort, width, token)

    def operand(self) -> Operand:
        type, attributes, alignment = self.type(), {}, 1
        while not _STARTS_VALUE.fullmatch(self.ahead):
            word = self.take()
            if word in ("sret", "byval"):
                (attributes[word],) = self.listed(self.type)
            elif word == "align":
                alignment = int(self.take())
            elif self.ahead == "(":
                self._skip()
        return Operand(type, self.value(type), attributes, alignment)

    def value(self, type: Type) -> Bits | str:
        return self.take() if self.ahead.startswith(("%", "!")) else self.constant(type)

    def _typed_constant(self) -> Bits:
        return self.constant(self.type())

    def constant(self, type: Type) -> Bits:
        if self.ahead in _CLOSING:
            return self._aggregate(type, self.listed(self._typed_constant))
        match token := self.take():
            case "undef" | "poison":
                return Undefined(type.width)
            case "zeroinitializer" | "null" | "false" | "true":
                return Const(type.width, token == "true")
            case "splat":
                lane = self.listed(self._typed_constant)
                return self._aggregate(type, lane * (type.width // type.lane.width))
            case "getelementptr":
                return self._constant_address()
            case _ if token in _CASTS and type.width == POINTER_WIDTH:
                _, value, *_ = self.take(), self._typed_constant(), self.take(), self.type()
                self.take()
                return value
            case _ if token.startswith("@"):
                return Pointer(POINTER_WIDTH, token, Const(POINTER_WIDTH, 0))
            case _ if token.startswith('c"'):
                return self._aggregate(type, [Const(8, byte) for byte in unescaped(token[1:])])
            case _ if type.sort is Sort.FLOAT:
                return _float_literal(token, type.width)
            case _ if type.sort is Sort.INTEGER and token.lstrip("-").isdigit():
                return const(type.width, int(token))
        raise Unreadable(f"it has a constant of type {type.name} ({token})")

    def _aggregate(self, type: Type, members: list[Bits]) -> Bits:
        if type.sort is Sort.VECTOR:
            return self._layout.from_lanes(members)
        whole: Bits = Undefined(type.width)
        for index, member in enumerate(members):
            whole = self._layout.write(whole, type.member(index)[1], member)
        return whole

    def _constant_address(self) -> Bits:
        while (word := self.take()) != "(":
            if word == "inrange":
                self._skip()
        pointee, operands = self.type(), []
        while self.accept(","):
            operands.append(self._typed_constant())
        self.take()
        return element_address(operands[0], pointee, operands[1:])


def unescaped(quoted: str) -> bytes:
    def byte(escape: re.Match[bytes]) -> bytes:
        return b"\\" if escape[1] == b"\\" else bytes.fromhex(escape[1].decode())

    return re.sub(rb"\\(\\|\w\w)", byte, quoted.strip('"').encode())


def _float_literal(token: str, width: int) -> Const:
    if token.startswith("0xH"):
        return Const(width, int(token[3:], 16))
    if not token.startswith("0x"):
        return float_const(float(token), width)
    # Hexadecimal digits are those of a binary64 number, for a float too.
    pattern = int(token, 16)
    (number,) = struct.unpack(">d", pattern.to_bytes(8))
    if width == 32 and number != number:  # converting would change a signalling NaN
        return Const(32, pattern >> 63 << 31 | 0xFF << 23 | pattern >> 29 & (1 << 23) - 1)
    return Const(64, pattern) if width == 64 else float_const(number, width)
