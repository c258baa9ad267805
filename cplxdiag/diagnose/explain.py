"""A formula's steps on one case, and in plain words what went wrong."""

import math
from typing import NamedTuple

from cplxdiag.diagnose.blame import Blame, Fault, Run, relative
from cplxdiag.diagnose.exact_steps import step_text
from cplxdiag.emit.plain import PLAIN
from cplxdiag.emit.printer import Line, Printout
from cplxdiag.formats.digits import join_parts
from cplxdiag.formats.floats import Format
from cplxdiag.graph.branches import Values, taken_args
from cplxdiag.graph.nodes import Node, Type
from cplxdiag.graph.primitives import Primitive
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.oracle.exact import Exact, Part
from cplxdiag.reference.status import Score

_LONGEST_CONDITION = 60
_SUMS = (Primitive.ADD, Primitive.SUB, Primitive.FMA)
_VERBS = {
    Fault.OVERFLOW: "overflows",
    Fault.UNDERFLOW: "underflows",
    Fault.CANCELLATION: "cancels",
    Fault.INVALID: "makes a NaN",
    Fault.ROUNDING: "rounds across the overflow threshold",
}


class Step(NamedTuple):
    name: str
    expression: str
    type: Type
    value: float
    exact: Part
    # A fault made here, or "exact", "rounded" or "inherited".
    event: str
    blamed: bool
    # Where a compiled kernel's step was written, such as "kernel.cpp:12".
    source: str = ""


class Cause(NamedTuple):
    kind: Fault
    step: str
    sentence: str
    source: str = ""
    # For a formula that is wrong in itself: how, in a few words.
    reason: str = ""

    @property
    def short(self) -> str:
        if self.reason:
            return self.reason
        if self.source:
            return f"{self.source}, {self.step} {_VERBS[self.kind]}"
        return f"{self.kind} in {self.step}"


class Explanation(NamedTuple):
    steps: list[Step]
    cause: Cause | None


def explain(
    graph: Graph, values: Values, fmt: Format, verdict: Score, truth: Exact | None
) -> Explanation:
    run, listing = Run(graph, values, fmt), Printout(graph, PLAIN, values)
    blame = run.blame(verdict, truth)
    blamed = _line_of(blame.node, listing, run) if blame else None
    steps = []
    for line in listing.lines:
        event = blame.fault if blame and line is blamed else _event(line, run)
        value, exact = values[line.node], run.exact[line.node]
        steps.append(
            Step(
                line.name,
                line.expression,
                line.node.type,
                value,
                exact,
                str(event),
                line is blamed,
                line.source,
            )
        )
    if not (blame and blamed):
        return Explanation(steps, None)
    if blame.fault is Fault.FORMULA:
        return Explanation(steps, _wrong_formula(blame.node, blamed, listing, run, verdict, truth))
    sentence = _sentence(blame, blamed, listing, run)
    return Explanation(steps, Cause(blame.fault, blamed.name, sentence, blamed.source))


def _wrong_formula(
    part: Node, line: Line, listing: Printout, run: Run, verdict: Score, truth: Exact | None
) -> Cause:
    if part.primitive is Primitive.INPUT and math.isnan(run.values[part]):
        operand = listing.expression(part)
        sentence = (
            f"In {line.name}, the NaN in {operand} passes on to the result. The formula lacks the "
            "special case that C's Annex G has for this operand."
        )
        return Cause(Fault.FORMULA, line.name, sentence, line.source, f"passes on {operand}'s NaN")
    result = join_parts(*(step_text(run.exact[root], 4) for root in run.roots))
    condition, reason = _condition_met(part, run), "wrong even in exact arithmetic"
    if condition:
        reason = f"its branch for {condition} is wrong"
    if condition and listing.shown[part].primitive is Primitive.CONSTANT:
        why = f"where {condition}, it sets {line.name} to the constant {line.expression}"
    else:
        subject = f", its branch for {condition}" if condition else " it"
        why = f"even in exact arithmetic{subject} gives {result}"
        if truth and part in run.roots and _is_negation(part, truth, run):
            why, reason = (
                f"{why}, whose {line.name} has the wrong sign",
                f"wrong sign of {line.name}",
            )
    sentence = f"The formula itself is wrong here: {why}."
    if part in run.roots and (other := run.own_damage(part, verdict)):
        also = _sentence(other, _line_of(other.node, listing, run), listing, run)
        sentence += f" Besides, {also[0].lower()}{also[1:]}"
    return Cause(Fault.FORMULA, line.name, sentence, line.source, reason)


def _is_negation(root: Node, truth: Exact, run: Run) -> bool:
    right = truth.re if root is run.roots[0] else truth.im
    return bool(right) and relative(-run.exact[root], right) <= run.fmt.u


def _condition_met(part: Node, run: Run) -> str:
    """The last test that held on the way to a part of the result, if it is short to quote."""
    met = None
    while part.primitive in (Primitive.WHERE, Primitive.STEP, Primitive.FLUSH):
        if part.primitive is Primitive.WHERE and run.values[part.operand("condition")]:
            met = part.operand("condition")
        (part,) = taken_args(part, run.values)
    if met is None:
        return ""
    printout = Printout([met], PLAIN._replace(results=()), run.values)
    text = printout.text(met).text
    return text if len(text) <= _LONGEST_CONDITION and not printout.temporaries else ""


def _line_of(node: Node, listing: Printout, run: Run) -> Line:
    node = listing.shown[node]
    for line in listing.lines:
        if node in line.inner or node is line.node:
            return line
    return listing.lines[-2]  # the damage was in a test, which sent the result down this branch


def _event(line: Line, run: Run) -> str:
    operations = [node for node in line.inner if node.primitive is not Primitive.CALL]
    if fault := next(filter(None, map(run.event, operations)), None):
        return fault
    if not run.damage(line.node):
        return "exact"
    rounded_here = any(run.computed(node) != run.unrounded(node) for node in operations)
    return "rounded" if rounded_here and math.isfinite(run.values[line.node]) else "inherited"


def _sentence(blame: Blame, line: Line, listing: Printout, run: Run) -> str:
    def brief(value: Part) -> str:
        return step_text(value, 4)

    node = listing.shown[blame.node]
    fmt = node.type if isinstance(node.type, Format) else run.fmt
    what = _subject(node, line, listing)
    value, unrounded = brief(run.values[node]), brief(run.unrounded(node))
    kind = fmt.name.lower()
    match blame.fault:
        case Fault.OVERFLOW:
            unrounded, largest = _apart(run.unrounded(node), fmt.largest)
            return f"{what} overflows: {unrounded} is beyond the largest {kind} number, {largest}."
        case Fault.UNDERFLOW if node.primitive is Primitive.FLUSH:
            return f"{what} flushes the subnormal {unrounded} to zero."
        case Fault.UNDERFLOW:
            normal = brief(fmt.smallest_normal)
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
    verb = "cancels, which magnifies" if node.primitive in _SUMS else "magnifies"
    computed, exact = _apart(run.values[node], run.exact[node])
    return f"{what} {verb} earlier rounding errors: it gives {computed} for {exact}."


def _subject(node: Node, line: Line, listing: Printout) -> str:
    if not line.source:
        return f"In {line.name}, {listing.expression(node)}"
    is_whole_line = listing.expression(node) == line.expression
    inside = line.name if is_whole_line else f"in {line.name}, {listing.expression(node)}"
    return f"At {line.source}, {inside}"


def _apart(first: Part, second: Part) -> tuple[str, str]:
    """Both, with enough digits to differ."""
    digits = next((n for n in range(4, 18) if step_text(first, n) != step_text(second, n)), 18)
    return step_text(first, digits), step_text(second, digits)
