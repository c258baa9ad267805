"""Advice in words, and as a command that tries it again."""

from collections.abc import Sequence

import numpy as np

from cplxdiag.backends.backend import Backend
from cplxdiag.formats.digits import operand_text, real_text
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.ranges import Span
from cplxdiag.report.wording.commands import backend_words, setting_words, shell_line
from cplxdiag.sweep.advice.results import Advice, Obstacle, Tolerance, Yardstick
from cplxdiag.sweep.plan import Plan

OBSTACLES = {
    Obstacle.FAILURE: "no tolerance helps",
    Obstacle.AXES: "no tolerance helps on the axes",
    Obstacle.OVERFLOW: "the exact results overflow here",
    Obstacle.UNDEFINED: "no finite result is defined here",
    Obstacle.UNDERFLOW: "the op's terms underflow here",
}


def loosest(tolerances: Sequence[Tolerance]) -> Tolerance:
    """One that holds wherever any of them does."""
    by_atol = max(tolerances, key=lambda tolerance: tolerance.atol)
    return by_atol._replace(
        rtol=max(tolerance.rtol for tolerance in tolerances),
        skips_poles=any(tolerance.skips_poles for tolerance in tolerances),
    )


def caveats(tolerance: Tolerance) -> list[str]:
    """What an assertion with this tolerance does not check."""
    sentences = []
    if tolerance.yardstick is Yardstick.SCALED:
        sentences.append(
            "The whole result can cancel, so no rtol holds: "
            "each error is judged against the scale of its own operands."
        )
    if tolerance.yardstick is Yardstick.ABSOLUTE:
        sentences.append(
            "Where the result vanishes only its absolute error stays small, which takes an atol: "
            "a result below that is not checked at all."
        )
    if tolerance.skips_poles:
        sentences.append("Exact poles are left out, since the result there is not the reference.")
    return sentences


def span_text(span: Span, fmt: Format) -> str:
    """`--range` rounds its ends inwards, so an end may be one float from a much shorter number."""
    real, texts = np.dtype(fmt.part_dtype).type, []
    for end, outwards in zip(span, (0, fmt.largest), strict=True):
        options = (
            real_text(end, fmt),
            real_text(float(np.nextafter(real(end), real(outwards))), fmt),
        )
        texts.append(options[len(options[1]) + 3 < len(options[0]) and end > fmt.smallest])
    return ":".join(texts)


def range_texts(plan: Plan, advice: Advice) -> list[str]:
    """As `--range` takes them: one for all operands, or one for each."""
    formats = plan.setting.operand_formats
    texts = {name: span_text(span, formats[name]) for name, span in advice.ranges.items()}
    distinct = set(texts.values())
    return (
        list(distinct) if len(distinct) == 1 else [f"{name}={text}" for name, text in texts.items()]
    )


def recheck(plan: Plan, backend: Backend, advice: Advice) -> str:
    """A sweep of the advised range, gated on the tolerance where that is relative."""
    setting = plan.setting
    words = ["--op", setting.op.name, *setting_words(setting), *backend_words([backend])]
    words += [word for text in range_texts(plan, advice) for word in ("--range", text)]
    for operand in plan.domain:
        if operand.fixed is not None:
            words += ["--fix", f"{operand.name}={operand_text(operand.fixed, operand.fmt)}"]
    tolerance = advice.tolerance
    if tolerance and tolerance.yardstick is Yardstick.RELATIVE:
        words += ["--max-rel-u", f"{tolerance.rtol / setting.fmt.u:.3g}"]
    return shell_line(["cplxdiag", "sweep", *words, "--seed", str(plan.seed + 1)])
