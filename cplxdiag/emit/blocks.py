"""Selections as real branches, with each value worked out in the innermost arm that needs it."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from cplxdiag.emit.printer import in_stages
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.primitives import Primitive

# A selection becomes a branch if an arm weighs this much. A plain operation weighs 1.
_HEAVY_ARM = 6
_WEIGHTS = {"": 0, "call": _HEAVY_ARM, "div": 2, "sqrt": 2, "exponent": 2}
_SELECTION = 3
_DEEPEST = 24


@dataclass(eq=False)
class Block:
    """A function's body, or one arm of a branch."""

    parent: "Block | None" = None
    depth: int = 0
    # In the order of work.
    items: list["Node | Branch"] = field(default_factory=list)


@dataclass(eq=False)
class Branch:
    """Selections on one condition, which one if statement makes."""

    condition: Node
    selections: list[Node]
    then: Block
    otherwise: Block


def blocks_of(roots: Sequence[Node]) -> Block:
    """Nodes are placed from the results backwards, so that all their users are placed already."""
    nodes = in_stages(roots)
    places = {node: place for place, node in enumerate(nodes)}
    waiting_users = Counter(arg for node in nodes for arg in node.args)
    unplaced = Counter(_condition(node) for node in nodes)
    body = Block()
    homes = dict.fromkeys(roots, body)
    ready: list[int] = []
    ready_selections: dict[tuple[Node, Block], list[Node]] = defaultdict(list)

    def offer(node: Node) -> None:
        if condition := _condition(node):
            ready_selections[condition, homes[node]].append(node)
        else:
            heapq.heappush(ready, -places[node])

    def use(node: Node, block: Block) -> None:
        homes[node] = _around_both(homes.get(node, block), block)
        waiting_users[node] -= 1
        if not waiting_users[node]:
            offer(node)

    def urgency(key: tuple[Node, Block]) -> tuple[bool, int]:
        """A condition waits for its other selections while it can, so that they share an if."""
        selections = ready_selections[key]
        return len(selections) == unplaced[key[0]], max(map(places.__getitem__, selections))

    for root in dict.fromkeys(roots):
        if not waiting_users[root]:
            offer(root)
    while ready or ready_selections:
        if ready:
            node = nodes[-heapq.heappop(ready)]
            homes[node].items.append(node)
            for arg in node.args:
                use(arg, homes[node])
            continue
        condition, home = key = max(ready_selections, key=urgency)
        selections = sorted(ready_selections.pop(key), key=places.__getitem__)
        unplaced[condition] -= len(selections)
        then, otherwise = (
            Block(home, home.depth + 1) if home.depth < _DEEPEST else home for _ in range(2)
        )
        home.items += (
            selections[::-1] if then is home else [Branch(condition, selections, then, otherwise)]
        )
        for selection in selections:
            use(condition, home)
            use(selection.operand("then"), then)
            use(selection.operand("otherwise"), otherwise)
    _keep_heavy_branches(body)
    return body


def _condition(node: Node) -> Node | None:
    return node.operand("condition") if node.primitive is Primitive.WHERE else None


def _around_both(first: Block, second: Block) -> Block:
    while first is not second:
        shallower, deeper = sorted((first, second), key=lambda block: block.depth)
        assert deeper.parent
        first, second = shallower, deeper.parent
    return first


def _keep_heavy_branches(block: Block) -> int:
    """Put the items in the order of work, dissolve light branches, and give the block's weight."""
    placed, block.items, weight = block.items[::-1], [], 0
    for item in placed:
        if isinstance(item, Node):
            block.items.append(item)
            weight += _WEIGHTS.get(item.primitive.definition.cost, 1)
            continue
        arms = _keep_heavy_branches(item.then), _keep_heavy_branches(item.otherwise)
        dissolved = [*item.then.items, *item.otherwise.items, *item.selections]
        block.items += [item] if max(arms) >= _HEAVY_ARM else dissolved
        weight += sum(arms) + _SELECTION * len(item.selections)
    return weight
