"""Operands near a zero of an arithmetic op, or of one of its parts. All is computed in binary64."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import where
from cplxdiag.graph.machine import Int
from cplxdiag.graph.values import Complex, Real
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.rational import Pair, Quotient, degrees
from cplxdiag.sweep.sampling.draws import Draws

# From a random start, this many of Newton's steps bring most rows to a root.
_NEWTON_STEPS = 10
# Each step is a copy of the expression in the graph, so a long one gets fewer.
_NEWTON_BUDGET = 120


@dataclass(frozen=True)
class _Tangent:
    """A value, and its slopes along the unknown p + qi. None is zero in every row."""

    value: Real | None
    by_p: Real | None = None
    by_q: Real | None = None

    def __add__(self, other: "_Tangent") -> "_Tangent":
        return _Tangent(*map(_plus, self.fields, other.fields))

    def __neg__(self) -> "_Tangent":
        return _Tangent(*(None if field is None else -field for field in self.fields))

    def __mul__(self, other: "_Tangent") -> "_Tangent":
        return _Tangent(
            _times(self.value, other.value),
            _plus(_times(self.by_p, other.value), _times(self.value, other.by_p)),
            _plus(_times(self.by_q, other.value), _times(self.value, other.by_q)),
        )

    @property
    def fields(self) -> tuple[Real | None, ...]:
        return self.value, self.by_p, self.by_q

    def filled(self, zero: Real) -> list[Real]:
        return [zero if field is None else field for field in self.fields]


def _plus(x: Real | None, y: Real | None) -> Real | None:
    return y if x is None else x if y is None else x + y


def _times(x: Real | None, y: Real | None) -> Real | None:
    return None if x is None or y is None else x * y


def near_root(
    op: Arithmetic, operands: Sequence[Complex], free: Sequence[int], draws: Draws, fmt: Format
) -> list[Complex]:
    """Move one of the `free` operands to where one part of the result cancels, or both do."""
    nudge = Complex(1 + draws.slight(fmt), 1 + draws.slight(fmt))
    choice = draws.below(3 if op.scale or op.is_expression else 2)
    linear = [place for place in free if _is_linear(op, place)]
    # In a user's expression, different operands may reach different sums.
    unknowns = (linear or free[:1]) if op.is_expression else free[:1]
    first, last = unknowns[0], unknowns[-1]
    moved = list(operands)
    moved[first] = _root(op, operands, first, choice, nudge, fmt)
    if last != first:
        instead = draws.below(2) == 0
        other = _root(op, operands, last, choice, nudge, fmt)
        moved[first] = where(instead, operands[first], moved[first])
        moved[last] = where(instead, other, operands[last])
    return moved


def _is_linear(op: Arithmetic, place: int) -> bool:
    numerator = degrees(op.expression, op.operands[place]).numerator
    return max(part.degree for part in numerator.parts) == 1


def _root(
    op: Arithmetic,
    operands: Sequence[Complex],
    unknown: int,
    choice: Int,
    nudge: Complex,
    fmt: Format,
) -> Complex:
    z = operands[unknown]
    one = z.re.like(1)

    def tangents(p: Real | None, q: Real | None) -> list[_Tangent]:
        """Of the numerator's parts, where the unknown is p + qi."""
        pairs = [Pair(_Tangent(given.re), _Tangent(given.im)) for given in operands]
        pairs[unknown] = Pair(_Tangent(p, by_p=one), _Tangent(q, by_q=one))
        named = dict(zip(op.operands, pairs, strict=True))
        return Quotient(op.expression, named, number).numerator.parts

    def number(value: Fraction) -> _Tangent:
        return _Tangent(one.like(fmt.round(value)) if value else None)

    if _is_linear(op, unknown):
        return _on_tangents(tangents(None, None), z.like(0), z, choice, nudge)
    for _ in range(min(_NEWTON_STEPS - 1, _NEWTON_BUDGET // (op.expression.steps + 1))):
        z = _on_tangents(tangents(*z), z, z, choice, z.like(1 + 1j))
    return _on_tangents(tangents(*z), z, z, choice, nudge)


def _on_tangents(
    parts: Sequence[_Tangent], origin: Complex, z: Complex, choice: Int, nudge: Complex
) -> Complex:
    """Where the tangents at `origin` vanish: the real part's, the imaginary part's, or both.

    For one part, just one of z's parts is moved. What is moved is multiplied by its nudge.
    """
    zero, away = z.re.like(0), z - origin

    def by_moving(part: _Tangent, real: bool) -> Complex:
        value, by_p, by_q = part.filled(zero)
        if part.by_q is None or (real and part.by_p is not None):
            return Complex((origin.re - (by_q * away.im + value) / by_p) * nudge.re, z.im)
        return Complex(z.re, (origin.im - (by_p * away.re + value) / by_q) * nudge.im)

    re, im = parts[0], parts[-1]
    one_part = where(choice == 0, by_moving(re, real=True), by_moving(im, real=False))
    if re is im or (re.value is None and im.value is None):  # the only common zero is z = 0
        return one_part
    # Cramer's rule for a·p + b·q + c = 0 and d·p + e·q + f = 0.
    (c, a, b), (f, d, e) = re.filled(zero), im.filled(zero)
    determinant = a * e - b * d
    p, q = origin.times(determinant) + Complex(b * f - c * e, c * d - a * f)
    both = Complex(p * nudge.re, q * nudge.im).over(determinant)
    return where(choice == 2, both, one_part)
