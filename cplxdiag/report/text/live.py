"""What was found out about a real library."""

from collections.abc import Sequence

from cplxdiag.backends.registry import BACKENDS
from cplxdiag.backends.releases import bare_name
from cplxdiag.backends.variants import split_variant
from cplxdiag.diagnose.live import LiveReport
from cplxdiag.diagnose.matching import Match
from cplxdiag.ops.setting import Setting
from cplxdiag.report.text.document import Document, Grid, Heading, Paragraph, Row, code
from cplxdiag.report.text.fusions import fusions_document, near_document
from cplxdiag.report.wording.commands import array_replay
from cplxdiag.report.wording.dependences import dependence_sentence
from cplxdiag.report.wording.phrases import marked, percent, some_of

_MATCHES_SHOWN = 3


def match_grid(setting: Setting, matches: Sequence[Match], total: int) -> Grid:
    def named(name: str) -> str:
        """Starred as its backend is, also for a release or a variant of that."""
        backend = BACKENDS.get(bare_name(split_variant(name)[0]))
        return marked(backend._replace(name=name), setting.op.name) if backend else name

    rows = [
        Row([percent(match.rows, total), f"{match.rows:,}", ", ".join(map(named, match.names))])
        for match in matches[:_MATCHES_SHOWN]
        if match.rows
    ]
    return Grid(("share", "rows", "reproduced bit for bit by"), ">>~", rows)


def _match_sentence(report: LiveReport) -> str:
    name, nearest = report.model.name, next(iter(report.matches), None)
    if nearest and nearest.rows == report.samples:
        return f"On every one, {name} has the bits of {some_of(nearest.names, longest=60)}."
    if report.near and report.near[0].share == 1:
        return f"{name} is near {some_of(report.near[0].names)}, but no known formula has its bits."
    if nearest and nearest.rows:
        missed = report.samples - nearest.rows
        return (
            f"No known formula matches {name} on every sample. The nearest differs on {missed:,}."
        )
    return f"No known formula matches {name} on any sample."


def live_document(setting: Setting, report: LiveReport) -> Document:
    share = max((match.share for match in report.matches), default=0)
    document: Document = [
        Heading(f"Which formula {report.model.name} follows, on {report.samples:,} of the samples"),
        Paragraph(_match_sentence(report)),
    ]
    if share:
        document.append(match_grid(setting, report.matches, report.samples))
    document += near_document(report.near, share) + fusions_document(report.fusions)
    for found in report.dependences:
        document.append(Paragraph(dependence_sentence(setting, found)))
        if command := array_replay(setting, report.model.backend, found.array):
            document.append(code(command))
    clean = "No result was seen to depend on its position, its neighbours or the array's length."
    return document if report.dependences else [*document, Paragraph(clean)]
