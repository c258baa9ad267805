"""What was found out about a real library."""

from collections.abc import Sequence

from cplxdiag.backends.registry import BACKENDS
from cplxdiag.diagnose.live import LiveReport
from cplxdiag.diagnose.matching import Match
from cplxdiag.ops.setting import Setting
from cplxdiag.report.text.document import Document, Grid, Heading, Paragraph, Row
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
    findings = [dependence_sentence(setting, found) for found in report.dependences]
    clean = "No result was seen to depend on its position, its neighbours or the array's length."
    return [
        Heading(f"Which formula live follows, on {report.samples:,} of the samples"),
        match_grid(setting, report.matches, report.samples),
        *map(Paragraph, findings or [clean]),
    ]
