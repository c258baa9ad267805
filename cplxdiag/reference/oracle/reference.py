"""The exact result of one case."""

import cmath
import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache

import numpy as np

from cplxdiag.engines.protocol import Program
from cplxdiag.engines.selection import build
from cplxdiag.formats.floats import Format
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import operand
from cplxdiag.reference.annex_g import CLASS_OPS, result_class
from cplxdiag.reference.oracle.exact import Exact, Part
from cplxdiag.reference.rational import ALPHA_SIGN, RATIONAL, monomials


def exact_result(op: str, operands: Sequence[complex], fmt: Format) -> Exact | None:
    """None where no standard defines the result."""
    return _exact_result(op, np.array(operands, np.complex128).tobytes(), fmt)


@lru_cache(maxsize=4096)  # keyed by bits, as 0.0 == -0.0; edge cases come up again and again
def _exact_result(op: str, packed: bytes, fmt: Format) -> Exact | None:
    operands: list[complex] = np.frombuffer(packed, np.complex128).tolist()
    if op not in RATIONAL:
        from cplxdiag.reference.oracle.elementary import elementary

        return elementary(op, operands, fmt)
    polynomials = RATIONAL[op]
    parts = [part for z in operands for part in (z.real, z.imag)]
    if all(map(math.isfinite, parts)):
        denominator = _sum(polynomials.denominator, parts) if polynomials.denominator else 1
        if denominator:
            re, im = _sum(polynomials.re, parts), _sum(polynomials.im, parts)
            return Exact(re and re / denominator, im and im / denominator)
    if op in CLASS_OPS:
        return _by_class(op, operands, fmt)
    if op in ALPHA_SIGN and operands[2].imag == 0:
        x, y, alpha = operands[0], operands[1], ALPHA_SIGN[op] * operands[2].real
        return Exact(_plus_product(x.real, alpha, y.real), _plus_product(x.imag, alpha, y.imag))
    return None


def _sum(polynomial: str, parts: Sequence[float]) -> Part:
    """A zero sum is negative if all its terms are negative zeros, as in IEEE 754."""
    ratios, all_negative = [], bool(polynomial)
    for subtracted, factors in monomials(polynomial, parts):
        numerators, denominators = zip(
            *(factor.as_integer_ratio() for factor in factors), strict=True
        )
        sign = -1 if subtracted else 1
        ratios.append((sign * math.prod(numerators), math.prod(denominators)))
        all_negative &= sign * math.prod(math.copysign(1, factor) for factor in factors) < 0
    common = max((denominator for _, denominator in ratios), default=1)  # all are powers of two
    total = sum(numerator * (common // denominator) for numerator, denominator in ratios)
    return Fraction(total, common) if total else -0.0 if all_negative else 0.0


def _plus_product(x: float, alpha: float, y: float) -> Part:
    if not (math.isfinite(alpha) and math.isfinite(y)):
        return x + alpha * y
    return _sum("a + bc", (x, alpha, y)) if math.isfinite(x) else x


def _by_class(op: str, operands: Sequence[complex], fmt: Format) -> Exact | None:
    if any(cmath.isnan(z) and not cmath.isinf(z) for z in operands):
        return None
    inputs = {str(place): np.array([z], fmt.carrier.dtype) for place, z in enumerate(operands)}
    value = complex(_sample_algorithm(op, len(operands), fmt)(1, inputs)["value"][0])
    return Exact(value.real, value.imag, class_only=True)


@cache
def _sample_algorithm(op: str, arity: int, fmt: Format) -> Program:
    operands = [operand(str(place), fmt) for place in range(arity)]
    return build((store("value", result_class(op, operands).value),))
