"""The few lines that call a user's function in one known way, whatever types it takes.

C++ works the types out (include/cplxdiag/entry.h). C cannot, so its IR is read by its signature.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.kernels.source.files import Kernel, Language
from cplxdiag.ops.setting import Setting

INCLUDE = Path(__file__).parent / "include"
ENTRY, LOOP = "cplxdiag_entry", "cplxdiag_loop"
# The text of the assertion that fails when no call fits the function.
NO_MATCH = "cplxdiag: no call fits"

_REALS = {BINARY16: "_Float16", BINARY32: "float", BINARY64: "double"}
_LANGUAGE_FLAGS = {
    Language.CUDA: ["-include", str(INCLUDE / "cuda_runtime.h")],
    Language.METAL: [
        *("-fdeclspec", "-Xclang", "-cl-single-precision-constant"),
        *("-Xclang", "-ffloat16-excess-precision=none"),
        *("-include", str(INCLUDE / "cplxdiag" / "metal_language.h")),
    ],
}


class Wrapper(NamedTuple):
    text: str
    is_c: bool
    # They go before the user's flags, which may override them.
    flags: list[str]

    @property
    def file_name(self) -> str:
        return "cplxdiag_wrapper.c" if self.is_c else "cplxdiag_wrapper.cpp"


def wrappers(kernel: Kernel, fmt: Format, operands: int, to_run: bool = False) -> list[Wrapper]:
    """Those to try, in order. One that is to be run has a loop over rows, too."""
    in_c = _c_call(kernel, fmt, operands) if to_run else _c_reference(kernel)
    in_cpp = list(_cpp_calls(kernel, fmt, operands))
    if kernel.language is Language.C:
        # To call a function of the user's own structs, their types are needed: C++ finds them.
        chosen = [in_c, *in_cpp[:to_run]]
    else:
        chosen = in_cpp + [in_c] * (kernel.path.suffix == ".h")
    return [_with_loop(wrapper, fmt, operands) for wrapper in chosen] if to_run else chosen


def wrong_signature(kernel: Kernel, fmt: Format, setting: Setting) -> InputError:
    op, chooser = setting.op, "The dtype is" if fmt is setting.fmt else "--opmath computes in"
    return InputError(
        f"{kernel.function} in {kernel.path} must take the operands of {op.name} "
        f"({', '.join(op.operands)}), each as two {fmt.name.lower()} parts, and return such a pair "
        f"or one real. {chooser} {fmt.dtype}: for another, give --dtype. For another op, give --op."
    )


def _signature(fmt: Format, operands: int) -> str:
    parameters = "".join(f"const {_REALS[fmt]} *{name}, " for name in _names(operands))
    return f"__attribute__((noinline)) void {ENTRY}({parameters}{_REALS[fmt]} *cplxdiag_result)"


def _names(operands: int) -> list[str]:
    return [f"cplxdiag_{number}" for number in range(operands)]


def _cpp_calls(kernel: Kernel, fmt: Format, operands: int) -> Iterator[Wrapper]:
    real, name = _REALS[fmt], kernel.function
    flags = ["-std=gnu++20", "-isystem", str(INCLUDE), *_LANGUAGE_FLAGS.get(kernel.language, [])]
    flags += ["-include", str(INCLUDE / "cplxdiag" / "entry.h")]

    def calling(function: str, before: str = "") -> Wrapper:
        text = (
            f"{before}#define CPLXDIAG_KERNEL ::{function}\n#include <cplxdiag/kernel.h>\n"
            f'extern "C" {_signature(fmt, operands)} {{\n'
            f"  cplxdiag::call<cplxdiag::Kernel>"
            f"(cplxdiag::Rank<1>(), cplxdiag_result, {', '.join(_names(operands))});\n}}\n"
        )
        return Wrapper(text, False, flags)

    yield calling(name)
    if "<" not in name:
        # A template over the real type, of the user's own pair; then one over the pair itself.
        is_cuda_half = fmt is BINARY16 and kernel.language is Language.CUDA
        yield calling(f"{name}<{'__half' if is_cuda_half else real}>")
        if kernel.language is not Language.METAL:
            yield calling(name, "#include <complex>\n")


def _c_reference(kernel: Kernel) -> Wrapper:
    """Taking its address makes the compiler emit a static or an inline function."""
    return Wrapper(f"void *const {ENTRY} = (void *){kernel.function};\n", True, [])


def _c_call(kernel: Kernel, fmt: Format, operands: int) -> Wrapper:
    real, names, function = _REALS[fmt], _names(operands), kernel.function
    pair = f"{real} _Complex"
    # Each way of passing an operand: its type, and the argument.
    ways = [(pair, f"*(const {pair} *){{}}"), (f"const {pair} *", f"(const {pair} *){{}}")]
    calls = {
        f"{result} (*)({', '.join([type] * operands)})": (
            f"*({pair} *)cplxdiag_result = ",
            ", ".join(map(argument.format, names)),
        )
        for result in (pair, real)
        for type, argument in ways
    }
    arrays = f"void (*)({f'const {real} *, ' * operands}{real} *)"
    calls[arrays] = "", ", ".join([*names, "cplxdiag_result"])
    fits = {
        type: f"__builtin_types_compatible_p(__typeof__(&{function}), {type})" for type in calls
    }
    lines = [
        f'_Static_assert({" || ".join(fits.values())}, "{NO_MATCH}");',
        f"{_signature(fmt, operands)} {{",
        *(
            f"  if ({fits[type]}) {target}(({type})(void *){function})({arguments});"
            for type, (target, arguments) in calls.items()
        ),
        "}\n",
    ]
    return Wrapper("\n".join(lines), True, ["-x", "c", "-fno-strict-aliasing"])


def _with_loop(wrapper: Wrapper, fmt: Format, operands: int) -> Wrapper:
    """The rows of a table hold the parts of each operand, and then those of the result."""
    places = ", ".join(f"cplxdiag_row + {2 * place}" for place in range(operands + 1))
    linkage = "" if wrapper.is_c else 'extern "C" '
    loop = (
        f'{linkage}__attribute__((visibility("default")))\n'
        f"void {LOOP}({_REALS[fmt]} *cplxdiag_row, {_REALS[fmt]} *cplxdiag_end) {{\n"
        f"  for (; cplxdiag_row < cplxdiag_end; cplxdiag_row += {2 * operands + 2})\n"
        f"    {ENTRY}({places});\n}}\n"
    )
    return wrapper._replace(text=wrapper.text + loop)
