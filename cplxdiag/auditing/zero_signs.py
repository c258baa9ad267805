"""Zeros with the wrong sign, where C's Annex G, the array API or IEEE 754 fixes it."""

from collections.abc import Sequence

import numpy as np

from cplxdiag.auditing.subject import Measured
from cplxdiag.formats.arrays import Array, parts
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.reference.status import Status

_RE, _IM = 0, 1
# Their signs are fixed all along the axes, where their cuts are.
_WITH_CUTS = {
    **dict.fromkeys(("sqrt", "log", "asin", "acos", "atan", "asinh", "acosh", "atanh"), (_RE, _IM)),
    # Only f(conj z) = conj f(z) is promised of these.
    **dict.fromkeys(("log2", "log10", "log1p"), (_IM,)),
    **dict.fromkeys(("add", "sub"), (_RE, _IM)),
    "angle": (_RE,),
}
# Their signs are fixed only at the listed special values: the origin, infinities and NaN.
_PERIODIC = {
    **dict.fromkeys(("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh"), (_RE, _IM)),
    "expm1": (_IM,),
}


def wrong_zero_signs(setting: Setting, operands: Sequence[Array], measured: Measured) -> Array:
    """Only a part that is exactly zero counts, and not one that underflows."""
    name, z, scores = setting.op.name, operands[0], measured.scores
    places = list(_WITH_CUTS.get(name) or _PERIODIC.get(name, ()))
    got, wanted = (parts(values)[:, places] for values in (scores.value, measured.references))
    suspects = ((got == 0) & (wanted == 0) & (np.signbit(got) != np.signbit(wanted))).any(axis=1)
    on_axis = (z.real == 0) | (z.imag == 0)
    suspects &= (on_axis if name in _WITH_CUTS else z == 0) | ~np.isfinite(z)
    suspects &= scores.status != Status.UNSPECIFIED

    # The oracle knows which zeros are exact, and which signs are left open.
    for row in np.flatnonzero(suspects):
        exact = exact_result(name, [column[row] for column in operands], setting.fmt)
        assert exact
        suspects[row] = any(
            part == 0 == truth and np.signbit(part) != np.signbit(float(truth))
            for part, place in zip(got[row], places, strict=True)
            for truth in [(exact.re, exact.im)[place]]
            if not exact.open_sign[place]
        )
    return np.asarray(suspects)
