"""Sentences about how a file was read."""

from collections.abc import Sequence

from cplxdiag.errors import InputError, quoted
from cplxdiag.inputs.tables.remarks import Remarks

_LISTED = 10


def remark_sentences(remarks: Remarks) -> list[str]:
    sentences = list(remarks.on_dtype)
    if remarks.ignored:
        names = [quoted(other.title) if other.title else other.name for other in remarks.ignored]
        sentences.append(f"Not read: {_listed(names)}.")
    if count := remarks.empty_results:
        subject = "1 observed result is" if count == 1 else f"{count:,} observed results are"
        sentences.append(f"{subject} empty, which is read as NaN, as pandas writes it.")
    if lines := remarks.empty_lines:
        where = f"line{'s' * (len(lines) > 1)} {_listed(list(map(str, lines)))}"
        sentences.append(f"Skipped, since every cell is empty: {where}.")
    return sentences


def _listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more


def check_no_results_ignored(remarks: Remarks) -> None:
    """For a file without observed results: a limit must not pass because of a misspelt title."""
    for other in remarks.ignored:
        if other.looks_like_results:
            raise InputError(
                f"{quoted(other.name)} looks like results, but it is not read, so the limit would "
                "not check it. Name it observed, or expected if it is not to be checked."
            )
