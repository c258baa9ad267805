"""Reads LLVM IR into a formula and evaluates it, for the systems that cannot run here."""

import numpy as np

from cplxdiag.backends.backend import GIVEN
from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.floats import format_of
from cplxdiag.graph.values import Complex
from cplxdiag.kernels.ir.bits import Float, Undefined
from cplxdiag.kernels.ir.views import WIDTHS, as_real
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting


def read(reader, name, operands, last_arguments=()):
    """The steps of a function that takes pointers to its result, and then to each operand."""
    width, layout = WIDTHS[operands[0].format], reader.module.layout
    inputs = [layout.from_lanes([Float(width, part) for part in z]) for z in operands]
    output = reader.add_buffer(Undefined(2 * width))
    reader.call(name, [output, *map(reader.add_buffer, inputs), *last_arguments])
    return Complex(*map(as_real, layout.lanes(reader.objects[output.base], width)))


def results(formula, recording):
    if recording.op == "expressions":
        raise NotImplementedError("an operator reaches its kernel through code that is not read")
    setting = Setting(op_named(recording.op), format_of(recording.dtype))
    model = Model(GIVEN, formula(*setting.operands).nodes)
    return emulated(setting, [model], [*np.ascontiguousarray(recording.operands.T)], "numpy")[0]
