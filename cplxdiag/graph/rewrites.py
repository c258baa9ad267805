"""Changes that apply to any formula."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import narrow, step, widen
from cplxdiag.graph.literals import split_part
from cplxdiag.graph.nodes import Kind, Node, rewrite, substitute, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Complex, Real, constant, operand

Formula = Callable[..., Complex]


def wide(formula: Formula) -> Formula:
    """Compute in the next wider format, and round each part once at the end."""

    def widened(first: Complex, *others: Complex) -> Complex:
        start = widen(first)
        result = formula(start, *(other.to(start.format) for other in others))
        return narrow(step("wide_result", result), first)

    return widened


def flushing(formula: Formula) -> Formula:
    """Replace every subnormal operand and result by a zero of its sign."""

    def flush(node: Node, args: list[Node]) -> Node:
        if node.primitive is Primitive.FLUSH:  # its operand has just been given a flush of its own
            return args[0]
        if _may_be_subnormal(node):
            return Node(Primitive.FLUSH, node.type, (node.on(args),), node.type)
        return node.on(args)

    return lambda *operands: Complex(*map(Real, rewrite(formula(*operands).nodes, flush)))


def _may_be_subnormal(node: Node) -> bool:
    """Other nodes pass on what was flushed before. No square root is that small."""
    rounds = node.primitive.definition.rounds and node.primitive is not Primitive.SQRT
    from_outside = node.primitive in (Primitive.INPUT, Primitive.RESULT)
    return isinstance(node.type, Format) and (rounds or from_outside)


def labelled(formula: Formula, label: str) -> Formula:
    """The formula as one operator among many: its own steps get names such as ratio[1/y].

    It is traced on stand-ins, so no rewrite inside it reaches into the operands' own steps.
    """

    def applied(*operands: Complex) -> Complex:
        stand_ins, result = _on_stand_ins(formula, tuple(z.format for z in operands))
        given = {
            old: new
            for stand_in, z in zip(stand_ins, operands, strict=True)
            for old, new in zip(stand_in.nodes, z.nodes, strict=True)
        }

        def rule(node: Node, args: list[Node]) -> Node:
            if node.primitive is not Primitive.STEP:
                return given.get(node) or node.on(args)
            stem, part = split_part(node.literal.name)
            renamed = node.literal._replace(name=f"{stem}[{label}]{part}")
            return Node(Primitive.STEP, node.type, args, renamed)

        return Complex(*map(Real, rewrite(result.nodes, rule)))

    return applied


@lru_cache(maxsize=256)
def _on_stand_ins(formula: Formula, formats: tuple[Format, ...]) -> tuple[list[Complex], Complex]:
    stand_ins = [operand(f"operand {place}", fmt) for place, fmt in enumerate(formats)]
    return stand_ins, formula(*stand_ins)


def with_branches(roots: Sequence[Node], values: Mapping[Node, Any]) -> tuple[Node, ...]:
    """The graph with each selection settled as it was in a run that had these values."""
    tests = {node.operand("condition") for node in walk(roots) if node.primitive is Primitive.WHERE}
    return substitute(roots, {test: constant(values[test], Kind.BOOL) for test in tests})
