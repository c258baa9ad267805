"""Cases as one table of real parts, which shrinking, maps and advice work on."""

from collections.abc import Sequence

import numpy as np

from cplxdiag.formats.arrays import Array, joined, parts
from cplxdiag.sweep.domain import Domain


def table_of(operands: Sequence[Array]) -> Array:
    """A row for each real and imaginary part, and a column for each case."""
    return np.concatenate([parts(np.ascontiguousarray(z)).T for z in operands])


def operands_in(table: Array) -> list[Array]:
    return [joined(re, im) for re, im in zip(table[::2], table[1::2], strict=True)]


def free_rows(domain: Domain) -> list[int]:
    return [2 * place + part for place, operand in enumerate(domain) for part in operand.free_parts]


def constrained(magnitudes: Array, domain: Domain, random: np.random.Generator) -> list[Array]:
    """Operands from a table of magnitudes: signed, rounded, within their spans, or fixed."""
    operands = []
    for operand, pair in zip(domain, magnitudes.reshape(len(domain), 2, -1), strict=True):
        inside = np.where(pair == 0, 0, np.clip(pair, *operand.span.finite(operand.fmt)))
        values = joined(
            *(inside * random.choice((-1, 1), inside.shape)).astype(operand.fmt.part_dtype)
        )
        if operand.real:
            values.imag = 0
        if operand.fixed is not None:
            values[:] = operand.fixed
        operands.append(values)
    return operands
