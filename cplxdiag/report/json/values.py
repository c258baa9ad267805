"""Numbers, scores and settings as strict JSON."""

import math
from typing import Any

from cplxdiag.formats.digits import join_parts
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.status import Score

SCHEMA = 1

Json = dict[str, Any]


def real_json(value: float) -> float | str:
    return value if math.isfinite(value) else str(value)


def error_json(error: float) -> float | str | None:
    return None if math.isnan(error) else real_json(error)


def complex_json(value: complex) -> Json:
    re, im = value.real, value.imag
    return {"re": real_json(re), "im": real_json(im), "hex": join_parts(re.hex(), im.hex())}


def score_json(score: Score) -> Json:
    ulp = {
        "re": error_json(score.ulp_re),
        "im": error_json(score.ulp_im),
        "max": error_json(score.ulp),
    }
    return {
        "status": score.status.label,
        "ulp": ulp,
        "rel_u": error_json(score.rel_u),
    }


def setting_json(setting: Setting) -> Json:
    return {
        "schema": SCHEMA,
        "op": setting.op.name,
        "dtype": setting.fmt.dtype,
        "modes": setting.modes,
    }
