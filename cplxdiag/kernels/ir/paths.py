"""Control flow: the order in which blocks run, and how paths that meet become selections."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from cplxdiag.kernels.ir.bits import FALSE, TRUE, Bits
from cplxdiag.kernels.ir.logic import both, either, negation, select

# What a global holds before it is first written.
Initial = Callable[[str], Bits]


@dataclass
class State:
    """What holds on one path through the code."""

    # The tests that lead here, outermost first.
    path: tuple[Bits, ...]
    registers: dict[str, Bits]
    memory: dict[str, Bits]

    def given(self, test: Bits) -> "State | None":
        """A copy for when the test holds, unless it cannot."""
        if test == FALSE or negation(test) in self.path:
            return None
        path = self.path if test == TRUE or test in self.path else (*self.path, test)
        return State(path, dict(self.registers), dict(self.memory))


def merged(states: Sequence[State], initial: Initial, depth: int = 0) -> State:
    """One state for paths that meet. They share their first `depth` tests.

    The paths that parted last are merged first, which gives back the nesting of the source's ifs.
    """
    if len(states) == 1:
        return states[0]
    while len({state.path[depth : depth + 1] for state in states}) == 1 and states[0].path[depth:]:
        depth += 1
    groups: dict[object, list[State]] = {}
    for state in states:
        groups.setdefault(state.path[depth : depth + 1] or id(state), []).append(state)
    arms = [merged(group, initial, depth + 1) for group in groups.values()]
    return reduce(lambda a, b: _merged_pair(a, b, initial, depth), arms)


def _merged_pair(a: State, b: State, initial: Initial, depth: int) -> State:
    tests_a, tests_b = a.path[depth:], b.path[depth:]
    if tests_a and tests_b and tests_a[0] == negation(tests_b[0]):
        took_a = tests_a[0]
        reached = select(took_a, _all(tests_a[1:]), _all(tests_b[1:]))
    else:
        took_a = _all(tests_a)
        reached = either(took_a, _all(tests_b))

    def chosen(first: Bits, second: Bits) -> Bits:
        return first if first is second else select(took_a, first, second)

    registers = {
        name: chosen(value, b.registers[name])
        for name, value in a.registers.items()
        if name in b.registers
    }
    memory = a.memory | b.memory
    for name, content in memory.items():
        absent = initial(name) if name.startswith("@") else content
        memory[name] = chosen(a.memory.get(name, absent), b.memory.get(name, absent))
    return State(a.path[:depth] + (() if reached == TRUE else (reached,)), registers, memory)


def _all(tests: Sequence[Bits]) -> Bits:
    return reduce(lambda rest, test: both(test, rest), [TRUE, *reversed(tests)])


class Loop(NamedTuple):
    blocks: frozenset[str]
    body: list["str | Loop"]  # its header first


def block_order(successors: Mapping[str, Sequence[str]], starts: Sequence[str]) -> list[str | Loop]:
    """Each block after all that lead to it, with each loop as one item (Kosaraju's algorithm)."""
    predecessors: dict[str, list[str]] = {block: [] for block in successors}
    for block, targets in successors.items():
        for target in targets:
            predecessors.get(target, []).append(block)
    reachable = [*_postorder(successors, starts, set(successors))][::-1]
    unplaced = set(reachable)
    order: list[str | Loop] = []
    for block in reachable:
        cycle = frozenset(_postorder(predecessors, [block], unplaced))
        if len(cycle) > 1 or (cycle and block in successors[block]):
            inner = {member: successors[member] for member in cycle - {block}}
            order.append(Loop(cycle, [block, *block_order(inner, successors[block])]))
        elif cycle:
            order.append(block)
    return order


def _postorder(
    edges: Mapping[str, Sequence[str]], starts: Sequence[str], unvisited: set[str]
) -> Iterator[str]:
    pending = [(start, False) for start in starts]
    while pending:
        block, finished = pending.pop()
        if finished:
            yield block
        elif block in unvisited:
            unvisited.remove(block)
            pending += [(block, True), *((target, False) for target in edges[block])]
