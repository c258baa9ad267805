"""Figures, names and footers that several reports share."""

import math
from collections.abc import Sequence

from cplxdiag.backends.backend import Backend, Role
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.status import Score

_MODES = {
    "ftz": "subnormals flushed",
    "opmath": "computed in the next wider format",
    "scalar": "host scalar",
}


def figure(error: float) -> str:
    """An error to three digits, or a dash where there is none."""
    if math.isnan(error):
        return "-"
    if 999.5 <= error < 99_999.5:
        return f"{error:.0f}"
    digits = 3 if 0.01 <= error < 1e10 else 2
    return f"{error:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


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
