"""The oracle for the ops whose results need not be rational.

Each part is enclosed in a ball by real formulas, and precision rises until the ball settles
what was asked. The formulas avoid cancellation to be quick; the radii make them right.
"""

from cplxdiag.reference.oracle.elementary.evaluate import OPS, approximate, elementary

__all__ = ["OPS", "approximate", "elementary"]
