"""A function's body as statements: definitions, branches and early returns."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from cplxdiag.emit.blocks import Block, Branch, blocks_of
from cplxdiag.emit.language import Language
from cplxdiag.emit.printer import Printout
from cplxdiag.emit.text import Text
from cplxdiag.graph.nodes import Node, walk
from cplxdiag.graph.primitives import Primitive

INDENT = "    "


_WORD = re.compile(r"\w+")


# From the text of each value that a block gives: the lines that hand them on.
Finish = Callable[..., list[str]]


class Body:
    def __init__(self, language: Language, roots: Sequence[Node], operands: Sequence[str]) -> None:
        self._language, self._syntax, self._roots = language, language.syntax, roots
        self._body = blocks_of(roots)
        nodes = walk(roots)
        steps = [node for node in nodes if node.primitive is Primitive.STEP]
        users = (node for node in nodes if node.primitive is not Primitive.STEP)
        self._uses = Counter(map(_unnamed, [*roots, *(arg for node in users for arg in node.args)]))
        # A selection that a branch makes is a variable, and takes the name of its step.
        step_names = {_unnamed(step): step.literal.name for step in reversed(steps)}
        self._variables: dict[Node, str | None] = {}
        self._find_variables(self._body, roots, step_names)
        self._printout = Printout(
            roots, language.notation, variables=self._variables, taken_names=operands
        )
        self._lines = {line.node: line for line in self._printout.lines}

    def lines(self, returning: Finish) -> list[str]:
        text = "\n".join(self._block(self._body, self._roots, returning, returns=True))
        # Branches changed the order of the made-up names, so they are dealt out again.
        made_up = set(self._printout.temporaries)
        in_order = dict.fromkeys(name for name in _WORD.findall(text) if name in made_up)
        renamed = dict(zip(in_order, self._printout.temporaries, strict=False))
        return _WORD.sub(lambda name: renamed.get(name[0], name[0]), text).splitlines()

    def _find_variables(self, block: Block, values: Sequence[Node], names: dict[Node, str]) -> None:
        final = self._final_branch(block, values)
        for branch in (item for item in block.items if isinstance(item, Branch)):
            for selection in branch.selections:
                self._variables[selection] = None if branch is final else names.get(selection, "")
            given = values if branch is final else branch.selections
            for arm, side in ((branch.then, "then"), (branch.otherwise, "otherwise")):
                self._find_variables(arm, _on_side(given, branch, side), names)

    def _final_branch(self, block: Block, values: Sequence[Node]) -> Branch | None:
        """A branch whose selections are just the block's values, so that its arms can give them."""
        wanted = Counter(_unnamed(value) for value in values if _unnamed(value).args)
        for item in block.items:
            if isinstance(item, Branch) and wanted == {
                each: self._uses[each] for each in item.selections
            }:
                return item
        return None

    def _block(
        self, block: Block, values: Sequence[Node], finish: Finish, returns: bool
    ) -> Iterator[str]:
        final = self._final_branch(block, values)
        for item in block.items:
            if isinstance(item, Branch) and item is not final:
                yield from self._assigning(item)
            elif isinstance(item, Node) and (line := self._lines.get(item)):
                type = self._language.type_of(item)
                yield self._syntax.define.format(type=type, name=line.name, value=line.expression)
        if not final:
            yield from finish(*(self._printout.text(value).text for value in values))
        elif returns:
            yield from self._returning_early(final, values, finish)
        else:
            yield from self._if_else(final, values, finish)

    def _assigning(self, branch: Branch) -> Iterator[str]:
        names = [self._printout.text(selection).text for selection in branch.selections]
        if self._syntax.declare:
            for name, selection in zip(names, branch.selections, strict=True):
                yield self._syntax.declare.format(type=self._language.type_of(selection), name=name)

        def assign(*texts: str) -> list[str]:
            pairs = zip(names, texts, strict=True)
            return [self._syntax.assign.format(name=name, value=text) for name, text in pairs]

        yield from self._if_else(branch, branch.selections, assign)

    def _arms(
        self, branch: Branch, values: Sequence[Node], finish: Finish, returns: bool
    ) -> list[list[str]]:
        return [
            list(self._block(arm, _on_side(values, branch, side), finish, returns))
            for arm, side in ((branch.then, "then"), (branch.otherwise, "otherwise"))
        ]

    def _if_else(
        self, branch: Branch, values: Sequence[Node], finish: Finish, opening: str = ""
    ) -> Iterator[str]:
        syntax, others = self._syntax, _on_side(values, branch, "otherwise")
        yield (opening or syntax.if_).format(condition=self._printout.text(branch.condition).text)
        yield from indented(
            self._block(branch.then, _on_side(values, branch, "then"), finish, False)
        )
        inner = self._final_branch(branch.otherwise, others)
        before = (item for item in branch.otherwise.items if item is not inner)
        if inner and not any(isinstance(item, Branch) or item in self._lines for item in before):
            yield from self._if_else(inner, others, finish, syntax.else_if)
        else:
            yield syntax.else_
            yield from indented(self._block(branch.otherwise, others, finish, False))
            yield syntax.end

    def _returning_early(
        self, branch: Branch, values: Sequence[Node], finish: Finish
    ) -> Iterator[str]:
        """The shorter arm returns first, so that the longer one is not nested."""
        first, rest = self._arms(branch, values, finish, returns=True)
        condition = self._printout.text(branch.condition)
        if len(first) > len(rest):
            first, rest, condition = rest, first, self._opposite(branch.condition)
        yield self._syntax.if_.format(condition=condition.text)
        yield from indented([*first, *filter(None, [self._syntax.leave])])
        yield from (self._syntax.end, *rest)

    def _opposite(self, condition: Node) -> Text:
        if condition.primitive is Primitive.NOT and condition not in self._lines:
            return self._printout.text(condition.operand("value"))
        spelling = self._language.notation.spellings[Primitive.NOT]
        return spelling(condition, self._printout.text(condition))


def _unnamed(node: Node) -> Node:
    while node.primitive is Primitive.STEP:
        node = node.operand("value")
    return node


def _on_side(values: Sequence[Node], branch: Branch, side: str) -> list[Node]:
    """What the values are in one arm."""
    return [
        _unnamed(value).operand(side) if _unnamed(value) in branch.selections else value
        for value in values
    ]


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line for line in lines]
