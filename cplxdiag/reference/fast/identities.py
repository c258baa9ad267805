"""Parts of an expression that reduce to one float, as those of x*y/y do.

No error bound can show that. But a polynomial that is not zero vanishes at a random point with a
chance of at most its degree over 2**53 (Schwartz, 1980), so exact values at three points settle it.
"""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from cplxdiag.formats.floats import Format
from cplxdiag.ops.expression import Expression
from cplxdiag.ops.rational import Pair
from cplxdiag.reference.oracle.rational import finite_result

# So many that the oracle cuts no product short.
_ALL_BITS = 1 << 40


class Identity(NamedTuple):
    """`factor` alone, or 1 or −1 times part 0 or 1 of an operand."""

    factor: float
    operand: str | None = None
    place: int = 0


@lru_cache
def identities(tree: Expression, fmt: Format) -> tuple[Identity | None, Identity | None]:
    """For the real and the imaginary part."""
    draw = Random(0).random
    candidates: list[list[set[Identity]]] = [[], []]
    for _ in range(3):
        point = {name: Pair(draw(), draw()) for name in tree.operands}
        if not (exact := finite_result(tree, point, fmt, _ALL_BITS)):
            return None, None
        for found, value in zip(candidates, (exact.re, exact.im), strict=True):
            options = {
                Identity(sign, name, place): sign * part
                for name, z in point.items()
                for place, part in enumerate(z.parts)
                for sign in (1, -1)
            }
            options[Identity(fmt.round(value))] = fmt.round(value)
            found.append({identity for identity, gives in options.items() if gives == value})
    re, im = (next(iter(set.intersection(*found)), None) for found in candidates)
    return re, im
