"""Advice as code to paste."""

import shlex
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.backend import Backend
from cplxdiag.emit.listing import ATOM, Listing
from cplxdiag.formats.digits import operand_text, real_text
from cplxdiag.formats.floats import Format
from cplxdiag.graph.machine import column
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.values import Real
from cplxdiag.inputs.ranges import Span
from cplxdiag.ops.setting import Setting
from cplxdiag.report.wording.commands import backend_words, setting_words
from cplxdiag.sweep.advice.ranges import Advice
from cplxdiag.sweep.plan import Plan


class Tolerance(NamedTuple):
    """|actual − expected| ≤ rtol·|expected| + atol·scale, where the scale is 1 if there is none."""

    rtol: float
    atol: float
    scale: str | None

    @property
    def arguments(self) -> str:
        factor = " * scale" if self.scale else ""
        return f"rtol={real_text(self.rtol)}, atol={real_text(self.atol)}{factor}"

    def calls(self) -> dict[str, str]:
        python = f"scale = float(({self.scale}).max()); " if self.scale else ""
        julia = f"scale = maximum(@. {self.scale.replace('end', 'stop')}); " if self.scale else ""
        return {
            "torch": f"{python}torch.testing.assert_close(actual, expected, {self.arguments})",
            "numpy": f"{python}numpy.testing.assert_allclose(actual, expected, {self.arguments})",
            "julia": f"{julia}all(isapprox.(actual, expected; {self.arguments}))",
        }


def tolerance_of(setting: Setting, factor: float) -> Tolerance:
    op, fmt = setting.op, setting.fmt
    if not op.scale:
        # Below the normal range, errors are relative to its smallest number.
        floor = max(factor * fmt.smallest_normal, 2 * fmt.smallest)
        return Tolerance(factor, float(f"{1.1 * floor:.2g}"), None)
    scale = op.scale(*(Real(column(name, fmt)) for name in op.operands))
    return Tolerance(0, factor, _Moduli([scale.node] * 2).lines[-1].expression)


class _Moduli(Listing):
    def needs_line(self, node: Node, uses: int, size: int) -> bool:
        return False

    def spelled(self, node: Node, args: list[Node]) -> tuple[str, int]:
        if node.op == "input":
            return f"abs({node.literal[0]})", ATOM
        return super().spelled(node, args)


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
    if advice.tolerance and not setting.op.scale:
        words += ["--max-rel-u", f"{advice.tolerance / setting.fmt.u:.3g}"]
    return shlex.join(["cplxdiag", "sweep", *words, "--seed", str(plan.seed + 1)])
