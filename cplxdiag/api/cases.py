"""One case."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

from cplxdiag.api.options import (
    Options,
    check_keywords,
    dtype_choosers,
    models_from,
    named_format,
    number,
    setting_from,
    unused_mode_notes,
    with_defaults,
)
from cplxdiag.diagnose.case import Case, evaluate_case
from cplxdiag.errors import InputError
from cplxdiag.formats.environment import default_environment
from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.inputs.pasted_types import pasted_format
from cplxdiag.ops.registry import op_named

if TYPE_CHECKING:
    from cplxdiag.diagnose.fusions.search import FusionSearch
    from cplxdiag.inputs.printed import PrintedValue

__all__ = ["compare"]


@default_environment()
def compare(
    op: str,
    *operands: Any,
    observed: Any = None,
    explain: bool = False,
    fusions: bool = False,
    **options: Unpack[Options],
) -> Case:
    """One case under every backend, or under `backends`. Numbers may be given as text."""
    check_keywords(options, Options)
    given = with_defaults(op_named(op), operands)
    choosers = dtype_choosers(op_named(op), operands, options)
    own_format, notes = _format_of(choosers, observed, named_format(options.get("dtype")))
    setting = setting_from(op, options, own_format)
    formats = setting.operand_formats.items()
    case = [number(z, fmt, name) for z, (name, fmt) in zip(given, formats, strict=True)]
    printed = None if observed is None else _printed(observed, setting.fmt)
    searches: Sequence[FusionSearch] = ()
    if fusions:
        from cplxdiag.api.fusions import case_rows

        models, searches = case_rows(setting, options, case, printed)
    else:
        models = models_from(setting, options, ["all"], setting.has_complex_alpha(case))
    notes += unused_mode_notes(setting)
    result = evaluate_case(setting, models, case, explain)._replace(notes=notes, fusions=searches)
    if printed is None:
        return result

    from cplxdiag.diagnose.observed import observe

    return result._replace(observation=observe(setting, models, case, result.exact, printed))


def _printed(observed: Any, fmt: Format) -> "PrintedValue":
    from cplxdiag.inputs.printed import printed_in_full, read_printed

    if isinstance(observed, str):
        return read_printed(observed.strip(), fmt)
    return printed_in_full(number(observed, fmt, "observed"))


def _format_of(
    operands: Sequence[Any], observed: Any, dtype: Format | None
) -> tuple[Format, list[str]]:
    """The format that the types of the values choose, in text or not, and notes on that choice."""
    values = [*operands] if observed is None else [*operands, observed]
    texts = [value for value in values if isinstance(value, str)]
    pasted = pasted_format(texts, dtype)
    if dtype or len(texts) == len(values):
        return pasted.fmt or BINARY64, pasted.notes

    from cplxdiag.inputs.arrays import typed_format

    numbers = [z for z in operands if not isinstance(z, str)]
    typed = typed_format(numbers, None if isinstance(observed, str) else observed)
    if typed and pasted.fmt and typed is not pasted.fmt:
        raise InputError(
            f"the types conflict: the text is {pasted.fmt.dtype}, and the numbers are "
            f"{typed.dtype}. Give dtype to say which to compute in."
        )
    return typed or pasted.fmt or BINARY64, pasted.notes
