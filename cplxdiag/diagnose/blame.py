"""Which operation did the damage.

The search walks back from the wrong part of the result. At each node it asks whether the error
was made there or handed in, and by which operand. So an overflow that never reaches the result
is not blamed, and nor is the first rounding of many.
"""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from cplxdiag.diagnose.exact_steps import AS_COMPUTED, UNKNOWN, exact_values, exactly, working_bits
from cplxdiag.formats.floats import Format
from cplxdiag.graph.branches import Values, taken_args
from cplxdiag.graph.exact import exact_value, is_finite
from cplxdiag.graph.nodes import Kind, Node, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.reference.oracle.exact import Exact, Part
from cplxdiag.reference.oracle.scoring import score
from cplxdiag.reference.status import Score, Status, accuracy_limit

# An error of up to this many ulps in each part is put down to ordinary rounding.
ORDINARY_ULPS = 16

Size = Fraction | float


class Fault(StrEnum):
    OVERFLOW = "overflow"
    UNDERFLOW = "underflow"
    CANCELLATION = "cancellation"
    INVALID = "invalid"
    FORMULA = "formula"
    ROUNDING = "rounding"


class Blame(NamedTuple):
    fault: Fault
    node: Node


def distance(a: Part, b: Part) -> Size:
    if is_finite(a) and is_finite(b):
        return abs(Fraction(a) - Fraction(b))
    return 0 if a == b or (a != a and b != b) else math.inf


def relative(got: Part, truth: Part) -> Size:
    gap = distance(got, truth)
    return gap if gap in (0, math.inf) else gap / abs(Fraction(truth)) if truth else math.inf


class Run:
    """One formula on one case: each node as computed, and in exact arithmetic."""

    def __init__(self, roots: Sequence[Node], values: Values, fmt: Format) -> None:
        self.roots, self.values, self.fmt = roots, values, fmt
        self._bits = working_bits(roots, values, fmt)
        self.exact: Mapping[Node, Any] = exact_values(roots, values, self._bits)
        # A node's relative error.
        self.damage = cache(self._damage)

    def computed(self, node: Node) -> Part:
        value: Part = exact_value(self.values[node])
        return value

    def args(self, node: Node) -> tuple[Node, ...]:
        return () if node.primitive in AS_COMPUTED else taken_args(node, self.values)

    def unrounded(self, node: Node) -> Part:
        """The operation done exactly, on the operands that it really got."""
        args = self.args(node)
        result: Part = (
            exactly(node, [*map(self.computed, args)], self._bits) if args else self.exact[node]
        )
        return result

    def _damage(self, node: Node) -> Size:
        return relative(self.computed(node), self.exact[node])

    def event(self, node: Node) -> Fault | None:
        """What went wrong in this operation itself, whether or not it matters."""
        if not isinstance(node.type, Format) or not self.args(node):
            return None
        value, unrounded = self.values[node], self.unrounded(node)
        if math.isnan(value):
            inherited = any(math.isnan(self.values[arg]) for arg in self.args(node))
            return (
                None
                if inherited or node.primitive in (Primitive.WHERE, Primitive.STEP)
                else Fault.INVALID
            )
        if isinstance(unrounded, Fraction) and math.isinf(value):
            return Fault.OVERFLOW
        if (
            abs(value) < node.type.smallest_normal
            and relative(exact_value(value), unrounded) > node.type.u
        ):
            return Fault.UNDERFLOW
        magnified = self._magnification(node, self.args(node)) > ORDINARY_ULPS
        return Fault.CANCELLATION if magnified else None

    def _magnification(self, node: Node, operands: Sequence[Node]) -> Size:
        """By how much the relative error grew. Once all digits are lost, it grows no more."""
        handed_in = max((Fraction(self.fmt.u), *map(self.damage, operands)))
        return min(self.damage(node), 1) / min(handed_in, 1)

    def blame(self, verdict: Score, truth: Exact | None) -> Blame | None:
        if truth is None or not (verdict.status.is_failure or verdict.ulp > ORDINARY_ULPS):
            # Where no standard forbids a NaN part, it still needs explaining.
            return self._nan_made() if truth is None or truth.class_only else None
        root = self.roots[self._worse_part(verdict, truth)]
        if self._is_right(self.exact, truth, verdict):
            return self._trace_back(root, verdict)
        if self._is_right(
            exact_values(self.roots, self.values, self._bits, own_branches=True), truth, verdict
        ):
            misled = self._trace_back(self._misleading_operand() or root, verdict)
            # An ordinary rounding may choose a branch, but it is the branch that must cope.
            left_range = misled.fault in (Fault.OVERFLOW, Fault.UNDERFLOW, Fault.INVALID)
            return misled if left_range else self._source_of_nan(root) or misled
        return self._source_of_nan(root) or Blame(Fault.FORMULA, root)

    def own_damage(self, root: Node, verdict: Score) -> Blame | None:
        """What else parts a wrong formula's result from its own exact value."""
        is_harmless = self.damage(root) <= ORDINARY_ULPS * self.fmt.u
        return None if is_harmless else self._trace_back(root, verdict)

    def _nan_made(self) -> Blame | None:
        sources = filter(None, map(self._source_of_nan, self.roots))
        return next((blame for blame in sources if blame.fault is Fault.INVALID), None)

    def _source_of_nan(self, node: Node) -> Blame | None:
        while math.isnan(self.values[node]):
            source = next((arg for arg in self.args(node) if math.isnan(self.values[arg])), None)
            if source is None:
                return Blame(Fault.INVALID if self.args(node) else Fault.FORMULA, node)
            node = source
        return None

    def _worse_part(self, verdict: Score, truth: Exact) -> int:
        if verdict.status is Status.FALSE_NAN and math.isnan(self.values[self.roots[0]]):
            return int(not truth.class_only and truth.re != truth.re)
        if verdict.status is Status.FALSE_NAN:
            return 1
        if verdict.status is Status.INACCURATE:
            re, im = map(distance, map(self.computed, self.roots), (truth.re, truth.im))
            return int(im > re and verdict.ulp_im > 0)
        if truth.class_only:
            return int(self.damage(self.roots[1]) > self.damage(self.roots[0]))
        return int(verdict.ulp_im > verdict.ulp_re)

    def _is_right(self, exact: Mapping[Node, Any], truth: Exact, verdict: Score) -> bool:
        re, im = (exact[root] for root in self.roots)
        if re is UNKNOWN or im is UNKNOWN:  # then the formula cannot be shown to be wrong
            return True
        ideal = score(Exact(re, im).rounded(self.fmt), truth, self.fmt)
        return not ideal.status.is_failure and (
            verdict.status.is_failure or ideal.ulp <= ORDINARY_ULPS
        )

    def _misleading_operand(self) -> Node | None:
        """The most damaged operand of a test that came out otherwise than in exact arithmetic."""
        taken = walk(self.roots, self.args)
        conditions = [n.operand("condition") for n in taken if n.primitive is Primitive.WHERE]
        swayed = [test for test in conditions if self.exact[test] != self.values[test]]
        tests = walk(swayed, lambda node: node.args if node.type is Kind.BOOL else ())
        operands = [node for node in tests if node.type is not Kind.BOOL]
        return max(operands, key=self.damage, default=None)

    def _trace_back(self, node: Node, verdict: Score) -> Blame:
        path = [node]
        while culprit := self._culprit(path[-1]):
            path.append(culprit)
        origin, event = path[-1], self.event(path[-1])
        tolerable = accuracy_limit(self.fmt) * self.fmt.u
        if event is Fault.OVERFLOW:
            assert isinstance(origin.type, Format)
            would_fit = math.isfinite(origin.type.round(self.exact[origin]))
            # A step that sits at the threshold when the result does not is the formula's fault.
            at_threshold = would_fit and abs(self.exact[node]) > self.fmt.largest / 2
            return Blame(Fault.ROUNDING if at_threshold else Fault.OVERFLOW, origin)
        if event is Fault.INVALID or (event is Fault.UNDERFLOW and self.damage(origin) > tolerable):
            return Blame(event, origin)
        if verdict.status is Status.FALSE_FINITE and self.damage(node) <= tolerable:
            return Blame(Fault.ROUNDING, node)

        def magnification(place: int) -> Size:
            handed_in = [path[place + 1]] if path[place] is not origin else []
            return self._magnification(path[place], handed_in)

        worst = path[max(range(len(path)), key=magnification)]
        if worst is origin and event is Fault.UNDERFLOW:
            return Blame(event, origin)
        return Blame(Fault.CANCELLATION, worst)

    def _culprit(self, node: Node) -> Node | None:
        """The operand that handed in most of the node's error, or None if it was made here."""
        args, exact, unrounded = self.args(node), self.exact[node], self.unrounded(node)
        made_here, handed_in = distance(self.computed(node), unrounded), distance(unrounded, exact)
        if made_here == math.inf and relative(unrounded, exact) > Fraction(1, 2):
            made_here = 0  # it overflowed only because its operands were far off
        damaged = [arg for arg in args if self.damage(arg)]
        if not damaged or (made_here and made_here >= handed_in):
            return None

        def harm(suspect: Node) -> tuple[Size, Size]:
            alone = [self.computed(arg) if arg is suspect else self.exact[arg] for arg in args]
            return distance(exactly(node, alone, self._bits), exact), self.damage(suspect)

        return max(damaged, key=harm)
