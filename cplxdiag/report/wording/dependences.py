"""How a real library's result depends on its place in an array, in words."""

from collections.abc import Sequence

from cplxdiag.diagnose.live import Dependence, Element
from cplxdiag.formats.digits import complex_text
from cplxdiag.ops.setting import Setting
from cplxdiag.report.wording.commands import operand_words
from cplxdiag.report.wording.phrases import listed


def dependence_sentence(setting: Setting, found: Dependence) -> str:
    case, neighbour = (
        f"{setting.op.name}({', '.join(operand_words(setting, operands))})"
        for operands in (found.operands, found.neighbour)
    )
    first, second = found.first, found.second
    before, after = _result(setting, first), _result(setting, second)
    among_equals = f"In an array of {first.length} equal cases {case}, element {first.element}"
    if found.kind == "position":
        return (
            "The result depends on the position, as when a vector body and its tail differ. "
            f"{among_equals} is {before}, but element {second.element} is {after}."
        )
    if found.kind == "length":
        return (
            f"The result depends on the array's length. Alone, {case} is {before}, "
            f"but as the first of {second.length} equal cases it is {after}."
        )
    branch = f" That is {found.borrowed_branch}'s formula, taking the neighbour's branch."
    return (
        f"The result depends on its neighbours. {among_equals} is {before}; once element "
        f"{found.links[0][1]} is {neighbour}, it is {after}.{branch * bool(found.borrowed_branch)} "
        f"Elements depend on others thus: {_links(found.links)}."
    )


def _result(setting: Setting, element: Element) -> str:
    value, match = complex_text(element.value, setting.fmt), element.matches
    if not match:
        return value
    names = ", ".join(match.names[:3]) + ", ..." * (len(match.names) > 3)
    return f"{value} (that place follows {names} on {match.share:.0%} of cases)"


def _links(links: Sequence[tuple[int, int]]) -> str:
    text = listed([f"{element} on {source}" for element, source in links[:8]])
    patterns = {(element % 2, source - element) for element, source in links}
    parity, offset = patterns.pop()
    if len(links) == 1 or patterns or abs(offset) != 1:
        return text
    side = "before" if offset < 0 else "after"
    return f"{text}, so {('even', 'odd')[parity]} elements on the one {side}"
