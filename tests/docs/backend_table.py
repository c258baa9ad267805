"""Writes the tables of backends and releases in the docs from the catalogue."""

import re

from cplxdiag.backends.backend import EXPRESSIONS
from cplxdiag.backends.registry import BACKENDS, OLD_RELEASES, releases_of
from cplxdiag.backends.releases import bare_name
from cplxdiag.ops.registry import OPS
from tests.support import ROOT

PAGE = ROOT / "docs" / "backends.md"


def ops_of(backend):
    missing = [op for op in OPS if op not in backend.formulas]
    if len(missing) < len(OPS) / 2:
        return f"all but {', '.join(missing)}" if missing else "all"
    return ", ".join(op for op in OPS if op in backend.formulas)


def row(backend):
    by_evidence = {}
    for op in [*backend.formulas, *[EXPRESSIONS] * bool(backend.operators)]:
        by_evidence.setdefault(backend.evidence_of(op), []).append(op)
    usual, *others = sorted(by_evidence, key=lambda kind: -len(by_evidence[kind]))
    evidence = "; ".join([usual, *(f"{', '.join(by_evidence[kind])} {kind}" for kind in others)])
    tied = (
        f" ({', '.join(fmt.dtype for fmt in backend.formats)} only)"
        if len(backend.formats) < 3
        else ""
    )
    return (
        f"`{backend.name}`",
        backend.about,
        f"{backend.system} {', '.join(backend.versions)}".strip(),
        backend.architecture or "any",
        ops_of(backend) + tied,
        backend.role,
        evidence,
        backend.source,
    )


def table(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def release_rows():
    for name in dict.fromkeys(map(bare_name, OLD_RELEASES)):
        groups = (", ".join(backend.versions) for backend in releases_of(name))
        yield f"`{name}`", "; ".join(groups)


def current_page():
    titles = [
        "backend",
        "what it is",
        "system",
        "architecture",
        "ops",
        "role",
        "evidence",
        "source",
    ]
    tables = [
        table(titles, map(row, BACKENDS.values())),
        table(["backend", "releases, with a semicolon where the bits change"], release_rows()),
    ]
    return re.sub(
        r"(backend_table -->\n).*?(<!-- end)",
        lambda match: f"{match[1]}\n{tables.pop(0)}\n\n{match[2]}",
        PAGE.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
