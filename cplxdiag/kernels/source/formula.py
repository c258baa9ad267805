"""--formula FILE:NAME, for source code and for LLVM IR."""

from collections.abc import Callable, Sequence

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.engines.selection import can_compile
from cplxdiag.errors import InputError, unknown
from cplxdiag.formats.environment import default_environment
from cplxdiag.formats.floats import Format
from cplxdiag.graph.values import Complex
from cplxdiag.kernels.ir.bits import Pointer, Unreadable
from cplxdiag.kernels.ir.entry import WrongSignature, read_function
from cplxdiag.kernels.ir.module import Module, canonical_text, plain_name
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.source.compilers import INSTALL, NoCallFits
from cplxdiag.kernels.source.files import Kernel, Language, kernel_named, words_of
from cplxdiag.kernels.source.to_ir import compiled_ir, is_library
from cplxdiag.kernels.source.wrappers import ENTRY, wrong_signature
from cplxdiag.kernels.targets import Runtime, Target, host_target, target_named, target_of_triple
from cplxdiag.ops.definition import Op

_Loaded = tuple[Reader, str]


def kernel_formula(spec: str, op: Op, target_name: str | None, cflags: str | None) -> Backend:
    kernel = kernel_named(spec)
    if kernel.language is Language.BUILT:
        raise InputError(f"a built library has no steps to read. To run it, give --live {spec}")
    if not can_compile():
        raise InputError(f"reading {kernel.path} needs llvmlite. Run {INSTALL}")
    load: Callable[[Format], _Loaded]
    if kernel.language is Language.IR:
        about, options = "your LLVM IR", {"--target": target_name}

        def load(fmt: Format) -> _Loaded:
            return _load_ir(kernel, target_name)
    else:
        target, flags = target_named(target_name), words_of(cflags, "--cflags")
        about = f"your source, as Clang compiles it for {target.name}"
        options = {"--target": target.name, "--cflags": cflags}

        def load(fmt: Format) -> _Loaded:
            return _load_source(kernel, fmt, op, target, flags)

    @default_environment()
    def formula(*operands: Complex) -> Complex:
        fmt = operands[0].format
        try:
            return read_function(*load(fmt), operands)
        except (WrongSignature, NoCallFits):
            raise wrong_signature(kernel, fmt, op) from None
        except Unreadable as error:
            raise _refusal(kernel, error) from None

    words = [word for option, value in options.items() if value for word in (option, value)]
    return Backend(
        kernel.row_name,
        about,
        spec,
        {op.name: formula},
        Role.YOURS,
        Evidence.DEFINED,
        arguments=("--formula", spec, *words),
    )


def _load_source(
    kernel: Kernel, fmt: Format, op: Op, target: Target, cflags: Sequence[str]
) -> _Loaded:
    module = Module(compiled_ir(kernel, fmt, len(op.operands), target, cflags), is_library)
    for runtime in Runtime:
        if any(flag.lstrip("-") == f"rtlib={runtime}" for flag in cflags):
            target = target._replace(runtime=runtime)
    name = f"@{ENTRY}"
    if not module.defines(name):  # in C, the entry is a pointer to the function
        pointer = module.initial_value(name)
        if not (isinstance(pointer, Pointer) and module.defines(pointer.base)):
            raise InputError(f"{kernel.path} does not define a function {kernel.function}.")
        name = pointer.base
    return Reader(module, target), name


def _load_ir(kernel: Kernel, target_name: str | None) -> _Loaded:
    try:
        code = kernel.path.read_bytes()
        is_bitcode = kernel.path.suffix == ".bc"
        text = canonical_text(code if is_bitcode else code.decode("utf-8-sig", "replace"))
    except (OSError, Unreadable) as error:
        raise InputError(f"{kernel.path}: {getattr(error, 'strerror', error)}") from None
    module = Module(text, is_library)
    symbols = module.function_names
    exact = [s for s in symbols if s[1:].strip('"') == kernel.function]
    found = exact or [s for s in symbols if kernel.function in (plain_name(s), _last_part(s))]
    if not found:
        raise unknown(f"function in {kernel.path}:", kernel.function, map(plain_name, symbols))
    if len(found) > 1:
        names = ", ".join(symbol[1:] for symbol in found)
        raise InputError(f"{kernel.path} has several {kernel.function}. Name one of: {names}.")
    target = _target_of_module(module, target_name)
    return Reader(module, target, imposes_target=bool(target_name)), found[0]


def _last_part(symbol: str) -> str:
    return plain_name(symbol).rpartition("::")[2]


def _target_of_module(module: Module, name: str | None) -> Target:
    """The one that is named; else this host, if the IR may be for it; else the IR's own."""
    if name or not module.triple:
        return target_named(name)
    own = target_of_triple(module.triple)
    if own is None:
        raise InputError(f"the IR is for {module.triple}. Give --target, to say what is fused.")
    return host if (host := host_target()) and host.triple == own.triple else own


def _refusal(kernel: Kernel, error: Unreadable) -> InputError:
    live = f"--live {kernel.path}:{kernel.function}"
    if kernel.language is Language.IR:
        live = f"--live FILE.so:{kernel.function}, once it is built"
    if kernel.language is Language.METAL:
        live += ", with a Clang in $CXX"
    return InputError(
        f"{error.place or kernel.path}: {kernel.function} cannot be read as a formula: {error}. "
        f"To run it on this machine instead, give {live}"
    )
