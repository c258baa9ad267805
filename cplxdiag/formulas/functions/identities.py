"""Functions written in terms of other complex functions, as a table of identities has them."""

from typing import NamedTuple

from cplxdiag.formulas.functions import pieces
from cplxdiag.formulas.functions.pieces import HALF_PI, cos, plus, sin
from cplxdiag.graph.functions import atan2, step, where
from cplxdiag.graph.rewrites import Formula, labelled
from cplxdiag.graph.values import Complex, Real


class Identities(NamedTuple):
    """The inverse functions by logarithms, on one library's operations.

    Constants are complex too, so a product with i can turn an infinite part into NaN.
    """

    sqrt: Formula
    log: Formula
    multiply: Formula
    divide: Formula

    def _times(self, factor: complex, z: Complex) -> Complex:
        return labelled(self.multiply, f"*{factor:g}")(z.like(factor), z)

    def _square(self, z: Complex) -> Complex:
        return step("square", self.multiply(z, z))

    def _root(self, radicand: Complex, label: str = "root") -> Complex:
        return step(label, labelled(self.sqrt, label)(step(f"radicand[{label}]", radicand)))

    def _log(self, argument: Complex, label: str = "logarithm") -> Complex:
        return step(label, labelled(self.log, label)(step(f"argument[{label}]", argument)))

    def _cosine(self, z: Complex) -> Complex:
        """√(1 − z²)."""
        return self._root(z.like(1) - self._square(z))

    def asin(self, z: Complex) -> Complex:
        """−i·log(√(1 − z²) + iz)."""
        return self._times(-1j, self._log(self._cosine(z) + self._times(1j, z)))

    def acos(self, z: Complex) -> Complex:
        """−i·log(z + i√(1 − z²))."""
        return self._times(-1j, self._log(z + self._times(1j, self._cosine(z))))

    def atan(self, z: Complex) -> Complex:
        """(i/2)·log((i + z)/(i − z))."""
        return self._times(0.5j, self._log(self.divide(z.like(1j) + z, z.like(1j) - z)))

    def asinh(self, z: Complex) -> Complex:
        """log(z + √(1 + z²))."""
        return self._log(z + self._root(z.like(1) + self._square(z)))

    def acosh(self, z: Complex) -> Complex:
        """log(z + √(z + 1)·√(z − 1))."""
        above, below = self._root(plus(z, 1), "upper_root"), self._root(plus(z, -1), "lower_root")
        return self._log(z + self.multiply(above, below))

    def atanh(self, z: Complex) -> Complex:
        """log((1 + z)/(1 − z))/2."""
        return self._log(self.divide(z.like(1) + z, z.like(1) - z)).over(2)

    def inverses(self) -> dict[str, Formula]:
        ops = ("asin", "acos", "atan", "asinh", "acosh", "atanh")
        return {op: getattr(self, op) for op in ops}

    def asin_by_difference(self, z: Complex) -> Complex:
        """i·log(√(1 − z²) − iz), which cancels in the other half-plane."""
        return self._times(1j, self._log(self._cosine(z) - self._times(1j, z)))

    def acos_by_difference(self, z: Complex) -> Complex:
        """i·log(z − i√(1 − z²))."""
        return self._times(1j, self._log(z - self._times(1j, self._cosine(z))))

    def asinh_by_difference(self, z: Complex) -> Complex:
        """−log(√(1 + z²) − z)."""
        return -self._log(self._root(z.like(1) + self._square(z)) - z)

    def acosh_by_one_root(self, z: Complex) -> Complex:
        """log(z + √(z² − 1)), which has the wrong sign in the left half-plane."""
        return self._log(z + self._root(plus(self._square(z), -1)))

    def acos_by_one_root(self, z: Complex) -> Complex:
        """−i·log(z + √(z² − 1)), which has the wrong sign in two quadrants."""
        return self._times(-1j, self.acosh_by_one_root(z))

    def acosh_by_half_angle(self, z: Complex) -> Complex:
        """2·log(√((z + 1)/2) + √((z − 1)/2))."""
        one, two = z.like(1), z.like(2)
        above = self._root(labelled(self.divide, "z+1")(z + one, two), "upper_root")
        below = self._root(labelled(self.divide, "z-1")(z - one, two), "lower_root")
        return self._times(2, self._log(above + below))

    def _difference_of_logs(self, z: Complex) -> Complex:
        above, below = self._log(z.like(1) + z, "upper_log"), self._log(z.like(1) - z, "lower_log")
        return step("difference_of_logs", above - below)

    def atanh_by_two_logs(self, z: Complex) -> Complex:
        """(log(1 + z) − log(1 − z))/2."""
        return self.divide(self._difference_of_logs(z), z.like(2))

    def atan_by_two_logs(self, z: Complex) -> Complex:
        """(log(1 + iz) − log(1 − iz))/2i."""
        return self.divide(self._difference_of_logs(self._times(1j, z)), z.like(2j))

    def _twice_atan2(self, y: Complex, x: Complex) -> Complex:
        """−2i·log((x + iy)/√(x² + y²)). The sum of squares cancels for large operands."""
        length = self._root(self.multiply(x, x) + self.multiply(y, y), "length")
        return pieces.over_i(self._log(self.divide(x + pieces.times_i(y), length))).times(2)

    def asin_by_atan2(self, z: Complex) -> Complex:
        return self._twice_atan2(z, z.like(1) + self._cosine(z))

    def acos_by_atan2(self, z: Complex) -> Complex:
        return self._twice_atan2(self._cosine(z), z.like(1) + z)


def complement(formula: Formula, z: Complex) -> Complex:
    """π/2 − f(z), which turns asin into acos and back, and cancels where the result is small."""
    return z.like(HALF_PI) - step("complement", formula(z))


def acosh_by_rotation(acos: Formula, z: Complex) -> Complex:
    """±i·acos z, with the sign that makes the real part positive."""
    angle = step("arccosine", acos(z))
    return where(angle.im <= 0, pieces.times_i(angle), pieces.over_i(angle))


def atanh_by_squares(z: Complex) -> Complex:
    """The real part is log(|1 + z|²/|1 − z|²)/4, in which a small z is lost against the 1."""
    a, b = z
    far, near = (a + 1) * (a + 1) + b * b, (a - 1) * (a - 1) + b * b
    ratio = step("ratio", step("far_square", far) / step("near_square", near))
    angle = atan2(2 * b, step("one_minus_square", 1 - b * b - a * a))
    return Complex(pieces.log(ratio) / 4, angle / 2)


def quotient_of(divide: Formula, sine: Formula, cosine: Formula, z: Complex) -> Complex:
    """Both overflow, or their squares do, where the quotient is close to ±1 or ±i."""
    return divide(step("sine", sine(z)), step("cosine", cosine(z)))


def _half_exponentials(a: Real) -> tuple[Real, Real]:
    """e^a/2 and e^−a/2, from one exponential."""
    exponential = step("exponential", pieces.exp(a))
    return step("half_exp", exponential * 0.5), step("half_inverse_exp", 0.5 / exponential)


def sinh_by_exponentials(z: Complex) -> Complex:
    rising, falling = _half_exponentials(z.re)
    return Complex((rising - falling) * cos(z.im), (rising + falling) * sin(z.im))


def cosh_by_exponentials(z: Complex) -> Complex:
    rising, falling = _half_exponentials(z.re)
    return Complex((rising + falling) * cos(z.im), (rising - falling) * sin(z.im))


def tanh_by_exponential(exponential: Formula, divide: Formula, z: Complex) -> Complex:
    """(e^2z − 1)/(e^2z + 1)."""
    square = step("exponential", exponential(z.times(2)))
    return divide(step("exponential_minus_one", plus(square, -1)), plus(square, 1))


def sigmoid_by_quotient(exponential: Formula, divide: Formula, z: Complex) -> Complex:
    """e^z/(1 + e^z), which overflows in the other half-plane than 1/(1 + e^−z)."""
    growth = step("exponential", exponential(z))
    return divide(growth, step("one_plus_exponential", plus(growth, 1)))
