"""--formula FILE:NAME, for source code and for LLVM IR."""

from collections.abc import Set

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.engines.selection import can_compile
from cplxdiag.errors import InputError
from cplxdiag.formats.environment import default_environment
from cplxdiag.formats.floats import BINARY16
from cplxdiag.graph.nodes import substitute
from cplxdiag.graph.values import Complex, Real, operand
from cplxdiag.kernels.ir.bits import Unreadable, WrongSignature
from cplxdiag.kernels.ir.complex_library import RUNTIME_FUNCTIONS
from cplxdiag.kernels.ir.entry import read_function
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.source.compilers import INSTALL
from cplxdiag.kernels.source.files import UNFUSED, Kernel, Language, kernel_named, words_of
from cplxdiag.kernels.source.loading import load_ir, load_source
from cplxdiag.kernels.source.wrappers import wrong_signature
from cplxdiag.kernels.targets import Runtime, Target
from cplxdiag.ops.setting import Setting

_RUNTIMES = {Runtime.LIBGCC: "GCC 12's libgcc", Runtime.COMPILER_RT: "Clang's compiler-rt"}
_GPU_COMPILERS = {Language.CUDA: "nvcc", Language.METAL: "Metal's compiler"}


@default_environment()
def kernel_formula(spec: str, setting: Setting, target: str | None, cflags: str | None) -> Backend:
    kernel, fmt = kernel_named(spec), setting.fmt.wider if setting.opmath else setting.fmt
    assert fmt
    if kernel.language is Language.BUILT:
        raise InputError(f"a built library has no steps to read. To run it, give --live {spec}")
    if not can_compile():
        raise InputError(f"reading {kernel.path} needs llvmlite. Run {INSTALL}")
    operands = [operand(name, fmt) for name in setting.op.operands]
    held = fmt.carrier if fmt is BINARY16 and kernel.holds_halves_in_floats() else fmt
    flags = words_of(cflags, "--cflags")
    try:
        if kernel.language is Language.IR:
            loaded = load_ir(kernel, target, flags)
        else:
            loaded = load_source(kernel, held, len(operands), target, flags)
        reader = Reader(loaded.module, loaded.target, imposes_target=loaded.imposes_target)
        result = read_function(reader, loaded.symbol, [z.to(held) for z in operands]).to(fmt)
    except WrongSignature:
        raise wrong_signature(kernel, fmt, setting) from None
    except Unreadable as error:
        raise _refusal(kernel, error) from None
    inputs = [node for z in operands for node in z.nodes]

    def formula(*given: Complex) -> Complex:
        nodes = [node for z in given for node in z.nodes]
        return Complex(*map(Real, substitute(result.nodes, dict(zip(inputs, nodes, strict=True)))))

    if kernel.language is Language.IR:
        about = f"your LLVM IR, for {loaded.target.name}"
        options = {"--target": target, "--cflags": cflags if UNFUSED in flags else None}
    else:
        about = f"your source, as Clang compiles it for {loaded.target.name}"
        options = {"--target": loaded.target.name, "--cflags": cflags}
    words = [word for option, value in options.items() if value for word in (option, value)]
    return Backend(
        kernel.row_name,
        about,
        spec,
        {setting.op.name: formula},
        Role.YOURS,
        Evidence.DEFINED,
        assumption=_assumption(kernel, loaded.target, reader.declared_calls),
        formats=(fmt,),
        arguments=("--formula", spec, *words),
    )


def _assumption(kernel: Kernel, target: Target, calls: Set[str]) -> str | None:
    sentences = []
    if called := sorted(calls & RUNTIME_FUNCTIONS.keys()):
        sentences.append(f"For {' and '.join(called)}, {_RUNTIMES[target.runtime]} is assumed.")
    if compiler := _GPU_COMPILERS.get(kernel.language):
        sentences.append(f"On a GPU, {compiler} may fuse other products: see --fusions.")
    return " ".join(sentences) or None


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
