"""Steps take the names of the source's variables."""

import re

from cplxdiag.graph.functions import step, where
from cplxdiag.kernels.ir.bits import Bits, Choice, Float, Joined, Pointer, Undefined, Word
from cplxdiag.kernels.ir.layout import Layout, Sort, Type
from cplxdiag.kernels.ir.logic import select
from cplxdiag.kernels.ir.memory import start_of
from cplxdiag.kernels.ir.module import Module
from cplxdiag.kernels.ir.paths import State
from cplxdiag.kernels.ir.slices import join, pieces_of
from cplxdiag.kernels.ir.syntax import NAME
from cplxdiag.kernels.ir.views import as_real, is_float

_DEBUG_RECORD = re.compile(rf"#dbg_(declare|value)\((.*) (%{NAME}), (!\d+), !DIExpression\(\)")


class Variables:
    """Which objects are variables of the source."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._names: dict[str, str] = {}
        self.types: dict[str, Type] = {}

    def declare(self, line: str, state: State) -> None:
        """A debug record ties a variable to an object or, in optimised code, to a register."""
        record = _DEBUG_RECORD.match(line)
        if not (record and record[3] in state.registers):
            return
        name, value = self._module.variable_name(record[4]), state.registers[record[3]]
        if name and record[1] == "value":
            type = self._module.parser(record[2]).type()
            state.registers[record[3]] = _named(value, name, type, self._module.layout)
        elif name and isinstance(value, Pointer) and value == start_of(value.base):
            self._names[value.base] = name

    def name_content(self, address: Bits, state: State, place: str) -> None:
        """After a store, at this source line."""
        base = address.base if isinstance(address, Pointer) else ""
        if base in self._names and base in self.types and base in state.memory:
            name, type = self._names[base], self.types[base]
            content = state.memory[base]
            if type.sort is Sort.FLOAT and _is_made_of_integers(content):
                content = Float(content.width, as_real(content), place)
            state.memory[base] = _named(content, name, type, self._module.layout)


def _is_made_of_integers(content: Bits) -> bool:
    is_whole = not any(isinstance(piece, Undefined) for _, piece in pieces_of(content))
    return is_whole and isinstance(content, Word | Joined)


def _named(content: Bits, name: str, type: Type, layout: Layout) -> Bits:
    """A variable's content, with a step for each float in it that was just computed."""
    if isinstance(content, Joined):
        return join(
            _stepped(piece, name + _suffix(low, piece.width, type, layout))
            for low, piece in pieces_of(content)
        )
    return _stepped(content, name)


def _stepped(value: Bits, name: str) -> Bits:
    if isinstance(value, Float) and value.place:
        return Float(value.width, step(name, value.real, value.place))
    if not isinstance(value, Choice):
        return value
    arms = value.then, value.otherwise
    places = {arm.place for arm in arms if isinstance(arm, Float) and arm.place}
    if len(places) == 1 and all(map(is_float, arms)):  # as from `c < 0 ? -c : c`
        (place,) = places
        chosen = where(value.flag.condition, as_real(arms[0], place), as_real(arms[1], place))
        return Float(value.width, step(name, chosen, place))
    if not places:
        return value
    return select(value.flag, *(_stepped(a, name) if isinstance(a, Float) else a for a in arms))


def _suffix(low: int, width: int, type: Type, layout: Layout) -> str:
    index = (type.width - low - width if layout.big_endian else low) // width
    is_pair = type.width == 2 * width and type.sort is not Sort.ARRAY
    return (".re", ".im")[index] if is_pair else f"[{index}]"
