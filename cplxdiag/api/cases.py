"""One case."""

from typing import Any, Unpack

from cplxdiag.api.options import Options, models_from, number, setting_from, with_defaults
from cplxdiag.diagnose.case import Case, evaluate_case
from cplxdiag.formats.floats import BINARY64, Format

__all__ = ["compare"]


def compare(
    op: str, *operands: Any, observed: Any = None, explain: bool = False, **options: Unpack[Options]
) -> Case:
    """One case under every backend, or under `backends`. Numbers may be given as text."""
    setting = setting_from(op, options, _format_of(operands))
    given = zip(with_defaults(setting.op, operands), setting.operand_formats.items(), strict=True)
    case = [number(z, fmt, name) for z, (name, fmt) in given]
    models = models_from(setting, options, ["all"], setting.has_complex_alpha(case))
    result = evaluate_case(setting, models, case, explain)
    if observed is None:
        return result

    from cplxdiag.diagnose.observed import observe
    from cplxdiag.inputs.printed import printed_in_full, read_printed

    if isinstance(observed, str):
        printed = read_printed(observed.strip(), setting.fmt)
    else:
        printed = printed_in_full(number(observed, setting.fmt, "observed"))
    return result._replace(observation=observe(setting, models, case, result.exact, printed))


def _format_of(operands: tuple[Any, ...]) -> Format:
    numbers = [z for z in operands if not isinstance(z, str)]
    if not numbers:
        return BINARY64
    from cplxdiag.inputs.arrays import format_of_arrays

    return format_of_arrays(*numbers)
