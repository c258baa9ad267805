"""A formula's steps on one case, and in plain words what went wrong."""

import math
from typing import NamedTuple

from cplxdiag.diagnose.blame import Blame, Fault, Run
from cplxdiag.diagnose.exact_steps import step_text
from cplxdiag.emit.listing import Line, Listing
from cplxdiag.engines.trace import Values
from cplxdiag.formats.digits import join_parts
from cplxdiag.formats.floats import Format
from cplxdiag.graph.nodes import Node
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.oracle.exact import Exact, Part
from cplxdiag.reference.status import Score


class Step(NamedTuple):
    name: str
    expression: str
    fmt: Format
    value: float
    exact: Part
    # A fault made here, or "exact", "rounded" or "inherited".
    event: str
    blamed: bool


class Cause(NamedTuple):
    kind: Fault
    step: str
    sentence: str

    @property
    def short(self) -> str:
        return (
            "wrong even in exact arithmetic"
            if self.kind is Fault.FORMULA
            else f"{self.kind} in {self.step}"
        )


class Explanation(NamedTuple):
    steps: list[Step]
    cause: Cause | None


def explain(
    graph: Graph, values: Values, fmt: Format, verdict: Score, truth: Exact | None
) -> Explanation:
    run, listing = Run(graph, values, fmt), Listing(graph, values)
    blame = run.blame(verdict, truth)
    blamed = _line_of(blame.node, listing, run) if blame else None
    steps = []
    for line in listing.lines:
        assert isinstance(line.node.type, Format)
        event = blame.fault if blame and line is blamed else _event(line, run)
        value, exact = values[line.node], run.exact[line.node]
        steps.append(
            Step(
                line.name, line.expression, line.node.type, value, exact, str(event), line is blamed
            )
        )
    if not (blame and blamed):
        return Explanation(steps, None)
    return Explanation(
        steps, Cause(blame.fault, blamed.name, _sentence(blame, blamed, listing, run))
    )


def _line_of(node: Node, listing: Listing, run: Run) -> Line:
    node = listing.resolved(node)
    for line in listing.lines:
        if node in line.inner or node is line.node:
            return line
    return listing.lines[-2]  # the damage was in a test, which sent the result down this branch


def _event(line: Line, run: Run) -> str:
    operations = [node for node in line.inner if node.op != "call"]
    if fault := next(filter(None, map(run.event, operations)), None):
        return fault
    if not run.damage(line.node):
        return "exact"
    rounded_here = any(run.computed(node) != run.unrounded(node) for node in operations)
    return "rounded" if rounded_here and math.isfinite(run.values[line.node]) else "inherited"


def _sentence(blame: Blame, line: Line, listing: Listing, run: Run) -> str:
    def brief(value: Part) -> str:
        return step_text(value, 4)

    node = listing.resolved(blame.node)
    assert isinstance(node.type, Format)
    what = f"In {line.name}, {listing.text(node)}"
    value, unrounded = brief(run.values[node]), brief(run.unrounded(node))
    kind = node.type.name.lower()
    match blame.fault:
        case Fault.OVERFLOW:
            largest = brief(node.type.largest)
            return f"{what} overflows: {unrounded} is beyond the largest {kind} number, {largest}."
        case Fault.UNDERFLOW if node.op == "flush":
            return f"{what} flushes the subnormal {unrounded} to zero."
        case Fault.UNDERFLOW:
            normal = brief(node.type.smallest_normal)
            return (
                f"{what} underflows: {unrounded} is below the smallest normal {kind} number, "
                f"{normal}, and becomes {value}."
            )
        case Fault.INVALID:
            operands = " and ".join(brief(run.values[arg]) for arg in run.args(node))
            return f"{what} is invalid for {operands}, and makes a NaN."
        case Fault.ROUNDING:
            return (
                f"{what} is {value} where the exact value is {brief(run.exact[node])}: "
                "an error in the last bits crossed the overflow threshold."
            )
        case Fault.CANCELLATION:
            verb = "cancels, which magnifies" if node.op in ("add", "sub", "fma") else "magnifies"
            outcome = _apart(run.values[node], run.exact[node])
            return f"{what} {verb} earlier rounding errors: it gives {outcome}."
    result = join_parts(*(brief(run.exact[root]) for root in run.roots))
    return f"The formula itself is wrong here: even in exact arithmetic it gives {result}."


def _apart(computed: float, exact: Part) -> str:
    """Both, with enough digits to differ."""
    digits = next((n for n in range(4, 18) if step_text(computed, n) != step_text(exact, n)), 18)
    return f"{step_text(computed, digits)} for {step_text(exact, digits)}"
