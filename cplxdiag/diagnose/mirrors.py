"""Wrong values that are right for something else: the other side of a cut, or a flushed operand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cplxdiag.formats.floats import Format
from cplxdiag.inputs.printed import PrintedValue
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.oracle.exact import reference_of
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.reference.oracle.scoring import score
from cplxdiag.reference.status import Status

# A value counts as right if no part is further off than this.
_RIGHT_ULPS = 16

# The factors of the two parts.
_REFLECTIONS = {"conjugate": (1, -1), "negation": (-1, -1), "negated conjugate": (-1, 1)}


class Mirror(NamedTuple):
    reflection: str
    # The backends of whose value it is that. None are named if it is that of the reference.
    backends: list[str]
    # Whether the operand lies on a branch cut, on the other side of which this is the result.
    across_cut: bool


def is_right_for(
    seen: PrintedValue,
    setting: Setting,
    operands: Sequence[complex],
    signs: tuple[int, int] = (1, 1),
) -> bool:
    """Whether some float that prints so is, with these signs, a good result for these operands."""
    exact = exact_result(setting.op.name, operands, setting.fmt)
    wanted = _reflected(reference_of(exact, setting.fmt), signs)
    nearest = complex(seen.re.nearest(wanted.real), seen.im.nearest(wanted.imag))
    verdict = score(_reflected(nearest, signs), exact, setting.fmt)
    return verdict.status in (Status.CORRECT, Status.INEXACT) and verdict.ulp <= _RIGHT_ULPS


def mirror_of(
    seen: PrintedValue,
    setting: Setting,
    operands: Sequence[complex],
    results: Sequence[tuple[str, complex]],
) -> Mirror | None:
    """For a wrong value. `results` are the backends' names and values."""
    reference = _reference(setting, operands)
    # A reflection that changes a zero alone is none.
    telling = {
        name: signs
        for name, signs in _REFLECTIONS.items()
        if not seen.covers(_reflected(seen.value, signs))
    }
    for name, signs in telling.items():
        if is_right_for(seen, setting, operands, signs):
            return Mirror(
                name, [], _lies_across_cut(_reflected(reference, signs), setting, operands)
            )
    for name, signs in telling.items():
        if backends := [
            backend for backend, value in results if seen.covers(_reflected(value, signs))
        ]:
            return Mirror(
                name, backends, _lies_across_cut(_reflected(reference, signs), setting, operands)
            )
    return None


def flushed_operands(
    seen: PrintedValue, setting: Setting, operands: Sequence[complex]
) -> tuple[complex, ...] | None:
    """For a wrong value: operands with zeros for their subnormal parts, for which it is right."""
    formats = setting.operand_formats.values()
    # Where subnormals count as zero, a test such as x < 0 misses their sign too.
    for keeps_sign in (True, False):
        flushed = tuple(
            _flushed(z, fmt, keeps_sign) for z, fmt in zip(operands, formats, strict=True)
        )
        if flushed != tuple(operands) and is_right_for(seen, setting, flushed):
            return flushed
    return None


def _flushed(z: complex, fmt: Format, keeps_sign: bool) -> complex:
    re, im = (
        (part * 0 if keeps_sign else 0.0) if 0 < abs(part) < fmt.smallest_normal else part
        for part in (z.real, z.imag)
    )
    return complex(re, im)


def _reflected(z: complex, signs: tuple[int, int]) -> complex:
    re, im = signs
    return complex(re * z.real, im * z.imag)


def _reference(setting: Setting, operands: Sequence[complex]) -> complex:
    return reference_of(exact_result(setting.op.name, operands, setting.fmt), setting.fmt)


def _lies_across_cut(value: complex, setting: Setting, operands: Sequence[complex]) -> bool:
    """Cuts lie on the axes, and there the sign of a zero chooses the side."""
    return not setting.op.arithmetic and any(
        _reference(setting, other) == value for other in _other_sides(operands, setting.fmt)
    )


def _other_sides(operands: Sequence[complex], fmt: Format) -> Iterator[tuple[complex, ...]]:
    z, *others = operands
    if abs(z.imag) <= fmt.u * abs(z.real):
        yield z.conjugate(), *others
    if abs(z.real) <= fmt.u * abs(z.imag):
        yield -z.conjugate(), *others
