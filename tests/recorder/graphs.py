"""Evaluates code that was read into a formula, for the systems that cannot run here."""

import numpy as np

from cplxdiag.backends.backend import GIVEN
from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.floats import format_of
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting


def results(formula, recording):
    setting = Setting(op_named(recording.op), format_of(recording.dtype))
    model = Model(GIVEN, formula(*setting.operands).nodes)
    return emulated(setting, [model], [*np.ascontiguousarray(recording.operands.T)], "numpy")[0]
