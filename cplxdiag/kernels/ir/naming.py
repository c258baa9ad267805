"""Steps take the names of the source's variables."""

from cplxdiag.graph.functions import step
from cplxdiag.kernels.ir.bits import Bits, Choice, Float, Joined, join, pieces_of, select
from cplxdiag.kernels.ir.layout import Layout, Sort, Type


def named(content: Bits, name: str, type: Type, layout: Layout) -> Bits:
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
    if isinstance(value, Choice) and any(map(_is_fresh, (value.then, value.otherwise))):
        arms = (
            _stepped(arm, name) if _is_fresh(arm) else arm for arm in (value.then, value.otherwise)
        )
        return select(value.flag, *arms)
    return value


def _is_fresh(value: Bits) -> bool:
    return isinstance(value, Float) and bool(value.place)


def _suffix(low: int, width: int, type: Type, layout: Layout) -> str:
    index = (type.width - low - width if layout.big_endian else low) // width
    is_pair = type.width == 2 * width and type.sort is not Sort.ARRAY
    return (".re", ".im")[index] if is_pair else f"[{index}]"
