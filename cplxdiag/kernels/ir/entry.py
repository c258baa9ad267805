"""A function of a module as a formula: operands go in and the result comes out, in any ABI."""

from collections.abc import Sequence

from cplxdiag.graph.functions import step
from cplxdiag.graph.values import Complex
from cplxdiag.kernels.ir.bits import (
    Bits,
    Const,
    Float,
    Pointer,
    Undefined,
    Unreadable,
    WrongSignature,
)
from cplxdiag.kernels.ir.layout import Sort, Type
from cplxdiag.kernels.ir.module import Function, plain_name
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.ir.slices import pieces_of
from cplxdiag.kernels.ir.views import WIDTHS, as_real

_CONSTRUCTORS = "@llvm.global_ctors"


def read_function(reader: Reader, name: str, operands: Sequence[Complex]) -> Complex:
    _construct_globals(reader)
    before = _globals(reader)
    result = _apply(reader, name, operands)
    after = _globals(reader)
    if after != before:
        # A static constant is written by the first call. Anything else makes calls differ.
        is_settled = all(map(_is_constant, after.values()))
        again = _apply(reader, name, operands) if is_settled else None
        if again is None or again.nodes != result.nodes or _globals(reader) != after:
            changed = (plain_name(base) for base in after if after[base] != before.get(base))
            raise Unreadable(f"it keeps state between calls, in {next(changed)}")
    return result


def _globals(reader: Reader) -> dict[str, Bits]:
    return {base: value for base, value in reader.objects.items() if base.startswith("@")}


def _is_constant(content: Bits) -> bool:
    return all(isinstance(piece, Const | Undefined | Pointer) for _, piece in pieces_of(content))


def _construct_globals(reader: Reader) -> None:
    """Run what C++ runs before main. If that fails, no global variable has a known value."""
    module = reader.module
    if _CONSTRUCTORS not in module.entries:
        return
    pieces = [piece for _, piece in pieces_of(module.initial_value(_CONSTRUCTORS))]
    try:
        for piece in pieces[::-1] if module.layout.big_endian else pieces:
            if isinstance(piece, Pointer) and module.defines(piece.base):
                reader.call(piece.base, [])
    except Unreadable as error:
        module.forget_variables(str(error))
        reader.objects.clear()


def _apply(reader: Reader, name: str, operands: Sequence[Complex]) -> Complex:
    function, layout = reader.module.function(name), reader.module.layout
    width = WIDTHS[operands[0].format]
    parts: list[Bits] = [Float(width, part, is_operand=True) for z in operands for part in z]
    arguments: list[Bits] = []
    output: Pointer | None = None
    for parameter in function.parameters:
        pointee = parameter.attributes.get("sret")
        is_pointer = parameter.type.sort is Sort.POINTER
        if is_pointer and not output and (pointee or not (parts or function.result.width)):
            output = reader.add_buffer(Undefined(pointee.width if pointee else 2 * width))
            arguments.append(output)
            continue
        type = parameter.attributes.get("byval") or parameter.type
        count = 2 if type.sort is Sort.POINTER else _count_of_parts(type, width)
        if count > len(parts) or (len(parts) % 2 and count > 1):
            raise WrongSignature
        value, parts = layout.from_lanes(parts[:count]), parts[count:]
        arguments.append(reader.add_buffer(value) if is_pointer else value)
    if parts:
        raise WrongSignature
    _check_result(function, width, output is not None)
    returned = reader.call(name, arguments)
    return _complex(layout.lanes(reader.objects[output.base] if output else returned, width))


def _count_of_parts(type: Type, width: int) -> int:
    """One or two floats of this width, or an integer that packs two."""
    floats = {scalar.width for scalar in type.scalars() if scalar.sort is not Sort.INTEGER}
    if floats - {width} or type.width not in ((width, 2 * width) if floats else (2 * width,)):
        raise WrongSignature
    return type.width // width


def _check_result(function: Function, width: int, is_in_memory: bool) -> None:
    for parameter in function.parameters:
        if pointee := parameter.attributes.get("sret"):
            _count_of_parts(pointee, width)
    if not is_in_memory:
        _count_of_parts(function.result, width)


def _complex(parts: Sequence[Bits]) -> Complex:
    if any(isinstance(part, Undefined) for part in parts):
        raise Unreadable("a part of its result is never set, or comes from a variable that is not")
    reals = [
        step(name, part.real, part.place)
        if isinstance(part, Float) and part.place
        else as_real(part)
        for name, part in zip(("returned.re", "returned.im"), parts, strict=False)
    ]
    return Complex(reals[0], reals[1] if len(reals) == 2 else 0)
