"""What was found out about a real library."""

from collections.abc import Sequence

from cplxdiag.backends.registry import BACKENDS
from cplxdiag.diagnose.live import LiveReport
from cplxdiag.diagnose.matching import Match
from cplxdiag.ops.setting import Setting
from cplxdiag.report.text.document import Document, Grid, Heading, Paragraph, Row, code
from cplxdiag.report.wording.commands import array_replay
from cplxdiag.report.wording.dependences import dependence_sentence
from cplxdiag.report.wording.phrases import marked, percent

_MATCHES_SHOWN = 5


def match_grid(setting: Setting, matches: Sequence[Match], total: int) -> Grid:
    rows = []
    for match in matches[:_MATCHES_SHOWN]:
        names = [
            marked(BACKENDS[name], setting.op.name) if name in BACKENDS else name
            for name in match.names
        ]
        rows.append(Row([percent(match.rows, total), f"{match.rows:,}", ", ".join(names)]))
    return Grid(("share", "rows", "reproduced bit for bit by"), ">>~", rows)


def live_document(setting: Setting, report: LiveReport) -> Document:
    name, matches = report.model.name, [match for match in report.matches if match.rows]
    document: Document = [
        Heading(f"Which formula {name} follows, on {report.samples:,} of the samples")
    ]
    if not matches:
        document.append(Paragraph(f"No known formula matches {name} on any sample.", "bold"))
    else:
        if missed := report.samples - matches[0].rows:
            verdict = f"No known formula matches {name} on every sample."
            document.append(Paragraph(f"{verdict} The nearest differs on {missed:,}.", "bold"))
        document.append(match_grid(setting, matches, report.samples))
    for found in report.dependences:
        document.append(Paragraph(dependence_sentence(setting, found)))
        if command := array_replay(setting, report.model.backend, found.array):
            document.append(code(command))
    clean = "No result was seen to depend on its position, its neighbours or the array's length."
    return document if report.dependences else [*document, Paragraph(clean)]
