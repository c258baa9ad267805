"""What a function's definition holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any, NamedTuple, Self, TypeVar

from cplxdiag.ops.definition import Op
from cplxdiag.ops.functions.reals import Condition, Number, Reals

T = TypeVar("T")

# Where a special value takes its sign from the formula, this stands there for an infinite part.
LARGE = 8192.0


class Symmetry(NamedTuple):
    """Which parts of the result change sign when the operands are reflected; None if no law holds.

    A formula and its special values see only the side on which the first operand's part is ≥ +0.
    """

    in_imaginary_axis: tuple[bool, bool] | None
    in_real_axis: tuple[bool, bool] | None

    def reduced(
        self,
        parts: Sequence[T],
        is_negative: Callable[[T], Condition],
        negated_if: Callable[[Condition, T], T],
    ) -> tuple[list[T], tuple[list[Condition], list[Condition]]]:
        """The reflected parts, and for each part of the result the conditions that negate it."""
        reflected = list(parts)
        negations: tuple[list[Condition], list[Condition]] = [], []
        for place, changes_sign in enumerate(self):
            if changes_sign is not None:
                crossed = is_negative(parts[place])
                reflected[place::2] = [negated_if(crossed, part) for part in parts[place::2]]
                for conditions, changes in zip(negations, changes_sign, strict=True):
                    conditions += [crossed] * changes
        return reflected, negations


CONJUGATE = Symmetry(None, (False, True))  # f(conj z) = conj f(z)
ODD = Symmetry((True, False), (False, True))  # that, and f(−z) = −f(z)
EVEN = Symmetry((False, True), (False, True))  # that, and f(−z) = f(z)


class SignedByFormula(NamedTuple):
    """A zero or an infinity with the sign that the formula's part tends to, as in ∞·cos b."""

    size: float

    def __neg__(self) -> Self:
        return self


SpecialPart = float | Number | SignedByFormula


class Special(NamedTuple):
    """A special value."""

    re: SpecialPart
    im: SpecialPart
    # For each part, whether either sign is right.
    open_sign: tuple[bool, bool] = (False, False)


OPEN_RE, OPEN_IM, OPEN_BOTH = (True, False), (False, True), (True, True)


class OlderValue(NamedTuple):
    """A special value that C has changed since C11. It holds for any signs of the operand."""

    operand: complex
    value: complex
    kept_by: tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Function(Op):
    """`formula` and `special` take a `Reals` and then the operands' parts: a + bi, and c + di."""

    # The exact result of finite operands.
    formula: Callable[..., tuple[Any, Any]]
    symmetry: Symmetry
    # The result where a part is not finite, as in C23's Annex G, and at the singularities; None
    # where it is unspecified. A finite part comes as ±0.0 or, standing for all others, ±1.0.
    special: Callable[..., Special | None]
    # Values of the first operand, after reflection, at which the formula does not hold.
    singularities: tuple[complex, ...] = ()
    # A part can cancel however the formula is written, so its real functions need more digits.
    cancels: bool = False
    # No standard gives a sign to a part that is exactly zero.
    zero_signs_are_open: bool = False
    older_values: tuple[OlderValue, ...] = ()

    def older_value(self, z: complex) -> OlderValue | None:
        def matches(part: float, listed: float) -> bool:
            return abs(part) == listed or (isnan(part) and isnan(listed))

        for older in self.older_values:
            if matches(z.real, older.operand.real) and matches(z.imag, older.operand.imag):
                return older
        return None


def quarter_turned(function: Function, name: str, *aliases: str) -> Function:
    """An odd f's twin −i·f(iz), or an even f's twin f(iz): sin from sinh, or cos from cosh.

    By the symmetries, that swaps the operand's parts, and then swaps or conjugates the result's.
    """
    is_odd = function.symmetry == ODD

    def turned(re: Any, im: Any) -> tuple[Any, Any]:
        return (im, re) if is_odd else (re, -im)

    def formula(n: Reals[Any], a: Number, b: Number) -> tuple[Any, Any]:
        return turned(*function.formula(n, b, a))

    def special(n: Reals[Any], a: float, b: float) -> Special | None:
        if (value := function.special(n, b, a)) is None:
            return None
        open_re, open_im = value.open_sign
        return Special(
            *turned(value.re, value.im), (open_im, open_re) if is_odd else value.open_sign
        )

    landmarks = function.landmarks["z"]
    return Function(
        name,
        f"{name}(z)",
        landmarks={
            "z": landmarks._replace(
                points=tuple(map(_swapped, landmarks.points)), period=_swapped(landmarks.period)
            )
        },
        aliases=aliases,
        formula=formula,
        symmetry=function.symmetry,
        special=special,
        cancels=function.cancels,
        singularities=tuple(map(_swapped, function.singularities)),
        older_values=tuple(
            older._replace(operand=_swapped(older.operand)) for older in function.older_values
        ),
    )


def _swapped(z: complex) -> complex:
    return complex(z.imag, z.real)
