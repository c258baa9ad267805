"""A tolerance as code to paste. Every assertion holds each element to its own bound."""

from collections.abc import Mapping
from decimal import ROUND_CEILING

import numpy as np

from cplxdiag.emit.plain import PLAIN
from cplxdiag.emit.text import Text
from cplxdiag.engines.trace import node_values
from cplxdiag.formats.digits import real_text
from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.machine import column
from cplxdiag.graph.nodes import Node, uses, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Real
from cplxdiag.ops.definition import Op
from cplxdiag.sweep.advice.ranges import with_digits
from cplxdiag.sweep.advice.results import Advice, Tolerance, Yardstick
from cplxdiag.sweep.plan import Plan

EXPECTED = "# expected: the correctly rounded result, in the dtype of actual"

# PyTorch's tests draw parts from -9 to 9.
_TEST_PARTS = 9.0
_ASSERT_CLOSE = {"torch": "torch.testing.assert_close", "numpy": "numpy.testing.assert_allclose"}
# What stands for an operand whose own name the code cannot use.
_PYTHON_NAMES = {name: f"{name}_" for name in ("actual", "expected", "abs")}
_JULIA_NAMES = _PYTHON_NAMES | {"end": "stop"}


def tolerance_text(tolerance: Tolerance) -> str:
    factor = " * scale" if tolerance.yardstick is Yardstick.SCALED else ""
    return f"rtol={real_text(tolerance.rtol)}, atol={real_text(tolerance.atol)}{factor}"


def _scale_of(op: Op) -> Node | None:
    """Its inputs are the operands' moduli."""
    moduli = (Real(column(name, BINARY64)) for name in op.operands)
    return op.scale(*moduli).node if op.scale else None


def scale_text(op: Op, renamed: Mapping[str, str] = _PYTHON_NAMES) -> str | None:
    """One expression in the operands, for Python and, under `@.`, for Julia."""
    if not (scale := _scale_of(op)):
        return None
    texts: dict[Node, Text] = {}
    for node in walk([scale]):
        if node.primitive is Primitive.INPUT:
            texts[node] = Text(f"abs({renamed.get(node.literal.name, node.literal.name)})")
        else:
            texts[node] = PLAIN.spellings[node.primitive](node, *map(texts.get, node.args))
    return texts[scale].text


def assertions(op: Op, tolerance: Tolerance, note: bool = True) -> dict[str, str]:
    """By library. Each fails on a NaN, and passes on an infinity only where that is expected.

    The note says that expected is the correctly rounded result.
    """
    lines = {library: _python(library, op, tolerance) for library in _ASSERT_CLOSE}
    lines["julia"] = _julia(op, tolerance)
    return {library: "\n".join([EXPECTED] * note + code) for library, code in lines.items()}


def tolerance_override(plan: Plan, advice: Advice) -> str | None:
    """The decorator for PyTorch's own tests. It has one atol for all elements, and skips none."""
    tolerance, op = advice.tolerance, plan.setting.op
    if not tolerance or tolerance.skips_poles:
        return None
    atol, remark = tolerance.atol, ""
    if scale := _scale_of(op):
        if uses([scale], Primitive.DIV):
            return None  # it is not largest where the operands are
        spans = advice.ranges.values()
        top = max(min(_TEST_PARTS, *(span.high for span in spans)), *(span.low for span in spans))
        moduli = {
            operand.name: np.float64(
                abs(top + top * 1j if operand.fixed is None else operand.fixed)
            )
            for operand in plan.domain
        }
        atol = with_digits(atol * node_values([scale], moduli)[scale], 2, ROUND_CEILING)
        remark = f"  # parts up to {real_text(top, plan.setting.fmt)}"
    arguments = f"atol={real_text(atol)}, rtol={real_text(tolerance.rtol)}"
    return f"@toleranceOverride({{torch.{plan.setting.fmt.dtype}: tol({arguments})}}){remark}"


def _python(library: str, op: Op, tolerance: Tolerance) -> list[str]:
    chosen = f"[{library}.isfinite(expected)]" if tolerance.skips_poles else ""
    if scale := scale_text(op):
        # The libraries' own assertions take only one atol for all elements.
        within = f"abs(actual - expected) <= {real_text(tolerance.atol)} * scale"
        return [f"scale = {scale}{_renames(op, _PYTHON_NAMES)}", f"assert ({within}){chosen}.all()"]
    if not chosen:
        return [f"{_ASSERT_CLOSE[library]}(actual, expected, {tolerance_text(tolerance)})"]
    arguments = f"actual[finite], expected[finite], {tolerance_text(tolerance)}"
    return [f"finite = {library}.isfinite(expected)", f"{_ASSERT_CLOSE[library]}({arguments})"]


def _julia(op: Op, tolerance: Tolerance) -> list[str]:
    lines, holds = [], f"isapprox.(actual, expected; {tolerance_text(tolerance)})"
    if scale := scale_text(op, _JULIA_NAMES):
        lines = [f"scale = @. {scale}{_renames(op, _JULIA_NAMES)}"]
        holds = f"abs.(actual .- expected) .<= {real_text(tolerance.atol)} .* scale"
    if tolerance.skips_poles:
        holds = f"({holds})[isfinite.(expected)]"
    return [*lines, f"@assert all({holds})"]


def _renames(op: Op, renamed: Mapping[str, str]) -> str:
    return "".join(f"  # {renamed[name]} is {name}" for name in op.operands if name in renamed)
