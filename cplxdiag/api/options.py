"""The keywords that the calls share."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.models import Model
from cplxdiag.backends.registry import BACKENDS, choose
from cplxdiag.errors import InputError
from cplxdiag.formats.floats import Format, format_of
from cplxdiag.ops.definition import Op
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting

# A function, or FILE:NAME.
Code = str | Callable[..., Any]


_RESERVED = ("all", "live", "observed", "reference")


class Modes(TypedDict, total=False):
    dtype: Any
    ftz: bool
    opmath: bool
    scalar: bool


class FormulaModes(Modes, total=False):
    # For formulas that are source code.
    target: str | None
    cflags: str | None


class Options(FormulaModes, total=False):
    backends: str | Sequence[str]
    formulas: Code | Sequence[Code]
    live: Code | Sequence[Code] | None


def check_keywords(given: Modes, known: type[Modes]) -> None:
    for name in given.keys() - known.__annotations__.keys():
        from difflib import get_close_matches

        nearest = get_close_matches(name, known.__annotations__, n=1)
        hint = f". Did you mean '{nearest[0]}'?" if nearest else ""
        raise TypeError(f"unexpected keyword argument '{name}'{hint}")


def named_format(dtype: Any) -> Format | None:
    """From a name, or from a dtype of NumPy or PyTorch."""
    if dtype is None:
        return None
    name = "complex128" if dtype is complex else getattr(dtype, "__name__", str(dtype))
    return format_of(name.removeprefix("torch."))


def setting_from(op: str, modes: Modes, own_format: Format) -> Setting:
    """`own_format` is that of the operands, which holds unless a dtype is given."""
    fmt = named_format(modes.get("dtype")) or own_format
    flags = (bool(modes.get(name)) for name in ("ftz", "opmath", "scalar"))
    return Setting(op_named(op), fmt, *flags).checked()


def dtype_choosers(op: Op, operands: Sequence[Any], modes: Modes) -> list[Any]:
    """The operands whose types choose the dtype: all but a host scalar, which keeps its own."""
    scalar = op.scalar_operand if modes.get("scalar") else None
    return [z for name, z in zip(op.operands, operands, strict=False) if name != scalar]


def unused_mode_notes(setting: Setting) -> list[str]:
    if not setting.scalar or setting.fmt is not setting.fmt.carrier:
        return []
    return [
        f"The scalar mode changes nothing in {setting.fmt.dtype}: "
        f"it keeps {setting.op.scalar_operand} from being rounded to complex32."
    ]


def own_backends(setting: Setting, options: Options, unfused: bool = False) -> list[Backend]:
    formulas, libraries = (_distinct(options.get(key)) for key in ("formulas", "live"))
    target, cflags = options.get("target"), options.get("cflags")
    if not (formulas or libraries or target or cflags):
        return []
    from cplxdiag.kernels.rows import own_rows

    taken = {*BACKENDS, *setting.op.operands, *_RESERVED}
    return own_rows(setting, formulas, libraries, target, cflags, taken, unfused)


def _distinct(given: Any) -> list[Code]:
    several = [given] if isinstance(given, str) or callable(given) else given or ()
    return list(dict.fromkeys(several))


def backend_choices(options: Options, default: Sequence[str] = ()) -> Sequence[str]:
    choices = options.get("backends") or default
    return [choices] if isinstance(choices, str) else choices


def models_from(
    setting: Setting,
    options: Options,
    default: Sequence[str],
    complex_alpha: bool,
    unfused: bool = False,
) -> list[Model]:
    check_keywords(options, Options)
    own = own_backends(setting, options, unfused)
    return choose(setting, backend_choices(options, default), own, complex_alpha)


def with_defaults(op: Op, operands: Sequence[Any]) -> list[Any]:
    fewest = len(op.operands) - len(op.defaults)
    if not fewest <= len(operands) <= len(op.operands):
        names = " ".join(f"[{name}]" if name in op.defaults else name for name in op.operands)
        count = " or ".join(map(str, range(fewest, len(op.operands) + 1)))
        noun = "operand" if count == "1" else "operands"
        raise InputError(f"{op.name} takes {count} {noun} ({names}), but got {len(operands)}.")
    return [*operands, *(op.defaults[name] for name in op.operands[len(operands) :])]


def number(given: Any, fmt: Format, name: str) -> complex:
    """One operand, as text or as a number, rounded once."""
    if isinstance(given, str):
        from cplxdiag.inputs.literals import parse_complex

        return parse_complex(given.strip(), fmt)
    from cplxdiag.inputs.arrays import rounded_array

    if hasattr(given, "filled") and given.mask.any():
        raise InputError(f"{name} is masked, so it has no value.")
    array = rounded_array(given, fmt, name)
    if array.size != 1:
        raise InputError(f"{name} must be one number, but it has shape {array.shape}.")
    return complex(array.item())
