"""The module that holds a kernel, the kernel's symbol in it, and the target that it is read for."""

from collections.abc import Sequence
from typing import NamedTuple

from cplxdiag.errors import InputError, unknown
from cplxdiag.formats.floats import Format
from cplxdiag.kernels.ir.bits import Pointer, Unreadable
from cplxdiag.kernels.ir.module import Module, canonical_text, plain_name
from cplxdiag.kernels.source.files import UNFUSED, Kernel
from cplxdiag.kernels.source.to_ir import compiled_ir, is_library
from cplxdiag.kernels.source.wrappers import ENTRY
from cplxdiag.kernels.targets import Runtime, Target, host_target, target_named, target_of_triple


class Loaded(NamedTuple):
    module: Module
    symbol: str
    target: Target
    imposes_target: bool = False


def load_source(
    kernel: Kernel, fmt: Format, operands: int, target_name: str | None, cflags: Sequence[str]
) -> Loaded:
    target = target_named(target_name)
    module = Module(compiled_ir(kernel, fmt, operands, target, cflags), is_library)
    for runtime in Runtime:
        if any(flag.lstrip("-") == f"rtlib={runtime}" for flag in cflags):
            target = target._replace(runtime=runtime)
    symbol = f"@{ENTRY}"
    if not module.defines(symbol):  # in C, the entry is a pointer to the function
        pointer = module.initial_value(symbol)
        if not (isinstance(pointer, Pointer) and module.defines(pointer.base)):
            raise InputError(f"{kernel.path} does not define a function {kernel.function}.")
        symbol = pointer.base
    return Loaded(module, symbol, target)


def load_ir(kernel: Kernel, target_name: str | None, cflags: Sequence[str]) -> Loaded:
    try:
        code = kernel.path.read_bytes()
        is_bitcode = kernel.path.suffix == ".bc"
        text = canonical_text(code if is_bitcode else code.decode("utf-8-sig", "replace"))
    except (OSError, Unreadable) as error:
        raise InputError(f"{kernel.path}: {getattr(error, 'strerror', error)}") from None
    module = Module(text, is_library)
    symbol, target = _symbol(kernel, module), _target(module, target_name)
    if not target_name and target.name == "x86-64-v3":
        fuses = module.function(symbol).refined(target).fuses
        target = target if fuses else target_named("x86-64")
    if UNFUSED in cflags:
        return Loaded(module, symbol, target._replace(fuses=False, fuses_half=False), True)
    return Loaded(module, symbol, target, imposes_target=bool(target_name))


def _symbol(kernel: Kernel, module: Module) -> str:
    """By its exact name, or by the name that C++ or Rust encoded in it."""
    names = {symbol: plain_name(symbol) for symbol in module.function_names}
    found = [symbol for symbol in names if symbol[1:].strip('"') == kernel.function] or [
        symbol for symbol, name in names.items() if f"::{name}".endswith(f"::{kernel.function}")
    ]
    if not found:
        raise unknown(f"function in {kernel.path}:", kernel.function, names.values())
    if len(found) > 1:
        listed = ", ".join(symbol[1:] for symbol in found)
        raise InputError(f"{kernel.path} has several {kernel.function}. Name one of: {listed}.")
    return found[0]


def _target(module: Module, name: str | None) -> Target:
    """The one that is named; else this host, if the IR may be for it; else the IR's own."""
    if name or not module.triple:
        return target_named(name)
    own = target_of_triple(module.triple)
    if own is None:
        raise InputError(f"the IR is for {module.triple}. Give --target, to say what is fused.")
    return host if (host := host_target()) and host.triple == own.triple else own
