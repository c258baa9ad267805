"""The ops whose results need not be rational, a file to a family."""

from cplxdiag.ops.functions.exponentials import EXPONENTIALS
from cplxdiag.ops.functions.inverse_trigonometric import INVERSE_TRIGONOMETRIC
from cplxdiag.ops.functions.logarithms import LOGARITHMS
from cplxdiag.ops.functions.polar import POLAR
from cplxdiag.ops.functions.powers import POWERS
from cplxdiag.ops.functions.trigonometric import TRIGONOMETRIC

FUNCTIONS = (*POLAR, *POWERS, *LOGARITHMS, *EXPONENTIALS, *TRIGONOMETRIC, *INVERSE_TRIGONOMETRIC)
