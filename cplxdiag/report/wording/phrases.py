"""Figures, names and footers that several reports share."""

import math
from collections.abc import Iterable, Sequence

from cplxdiag.backends.backend import Backend, Role
from cplxdiag.formats.floats import Format
from cplxdiag.ops.definition import Op
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.status import Score, Status

_MODES = {
    "ftz": "subnormals flushed",
    "opmath": "computed in the next wider format",
    "scalar": "host scalar",
}
# What a backend does, in a sentence.
FAILURE_PHRASES = {
    Status.INACCURATE: "loses over half the digits",
    Status.FALSE_ZERO: "gives a false zero",
    Status.FALSE_FINITE: "gives a false finite value",
    Status.FALSE_INF: "gives a false infinity",
    Status.FALSE_NAN: "gives a false NaN",
}
_LONGEST_LABEL = 16


def figure(error: float) -> str:
    """An error to three digits, or a dash where there is none."""
    if math.isnan(error):
        return "-"
    if 999.5 <= error < 99_999.5:
        return f"{error:.0f}"
    digits = 3 if 0.01 <= error < 1e10 else 2
    return short_number(error, digits)


def brief_figure(error: float, fmt: Format) -> str:
    """An error in a few characters. Once all digits are lost, its size no longer matters."""
    all_lost = 10 ** math.floor(-math.log10(fmt.u))
    if all_lost < error < math.inf:
        return f">{short_number(all_lost, 1)}"
    if 0 < error < 0.01:
        return "<0.01"
    return figure(error) if 1 <= error < 9999.5 or math.isnan(error) else short_number(error, 2)


def short_number(value: float, digits: int) -> str:
    return f"{value:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def error_figures(score: Score) -> list[str]:
    return [figure(error) for error in (score.ulp_re, score.ulp_im, score.rel_u)]


def percent(part: int, whole: int) -> str:
    """Never 0% of some, nor 100% of not quite all."""
    share = 100 * part / whole
    if 0 < share < 0.01:
        return "<0.01%"
    return f"{min(share, 99.9) if part < whole else 100:.{3 if share >= 1 else 2}g}%"


def title(setting: Setting) -> str:
    modes = "".join(f", {_MODES[mode]}" for mode in setting.modes)
    return f"{setting.op.meaning} in {setting.fmt.dtype}{modes}"


def marked(backend: Backend, op: str) -> str:
    """A backend's name, starred if its formula rests on source alone."""
    return backend.name + "*" * (backend.evidence_of(op).is_unchecked)


def about(backend: Backend, op: str) -> str:
    if backend.role is not Role.SHIPPED and backend.role_of(op) is Role.SHIPPED:
        return f"the kernel that ships as {backend.shipped_instead[0]}"
    return backend.about


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def some_of(names: Sequence[str], longest: int = 36) -> str:
    """A list that stays short: the first names, and how many others there are."""
    if len(names) <= 2 or len(listed(names)) <= longest:
        return listed(names)
    texts = [listed([*names[:n], f"{len(names) - n} others"]) for n in range(1, len(names) - 1)]
    return max((text for text in texts if len(text) <= longest), key=len, default=texts[0])


def formula_label(names: Sequence[str]) -> str:
    """All of a formula's backends if they fit, and else the first and how many more."""
    every = ", ".join(names)
    return (
        every if len(every) <= _LONGEST_LABEL or not names[1:] else f"{names[0]} +{len(names) - 1}"
    )


def ill_conditioning(op: Op) -> str:
    """Why a large error may be no formula's fault."""
    if op.scale:
        return "the result cancels but the error is small against its terms"
    if op.arithmetic:
        return "a sum cancels so far that rounding an operand would err as much"
    return "the exponent is so large that rounding it would err as much"


def systems_of(backends: Iterable[Backend]) -> dict[str, list[Backend]]:
    systems: dict[str, list[Backend]] = {}
    for backend in backends:
        systems.setdefault(backend.system or backend.role.value, []).append(backend)
    return systems


def by_system(backends: Iterable[Backend], op: str) -> str:
    """Names, with a bar between one system's and the next."""
    systems = systems_of(backends).values()
    return " | ".join(", ".join(marked(backend, op) for backend in each) for each in systems)
