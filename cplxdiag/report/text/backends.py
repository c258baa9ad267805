"""The catalogue, for people."""

from cplxdiag.backends.backend import Backend
from cplxdiag.diagnose.description import Catalogue, Description, Recipe
from cplxdiag.report.text.document import Document, Grid, Heading, Paragraph, Row, Styled, code
from cplxdiag.report.wording.phrases import about, listed, marked, title

_COUNTING = (
    "Operations are counted on the branch that ordinary operands take; sign changes are free."
)


def counts_text(recipe: Recipe) -> str:
    counts = ", ".join(f"{count} {kind}" for kind, count in recipe.operations.items())
    return f"{sum(recipe.operations.values())} operations: {counts}"


def ops_text(backend: Backend) -> str:
    ops = list(backend.formulas)
    return ", ".join(ops) if len(ops) <= 6 else f"{', '.join(ops[:3])} and {len(ops) - 3} more"


def catalogue_document(catalogue: Catalogue) -> Document:
    rows = []
    for backend, (recipe,) in catalogue.entries:
        op = recipe.setting.op.name
        cost = f"{sum(recipe.operations.values())}" + ("" if catalogue.op else f" ({op})")
        ops = "" if catalogue.op else f"; has {ops_text(backend)}"
        cells = [marked(backend, op), backend.role_of(op), backend.evidence_of(op), cost]
        rows.append(
            Row([Styled(cells[0], "bold"), *cells[1:]], [Styled(about(backend, op) + ops, "dim")])
        )
    heading = (
        title(catalogue.entries[0].recipes[0].setting) if catalogue.op and rows else "Backends"
    )
    document: Document = [
        Heading(heading),
        Grid(("backend", "role", "evidence", "operations"), "<<<>", rows),
    ]
    if any(
        b.evidence_of(recipe.setting.op.name).is_unchecked for b, (recipe,) in catalogue.entries
    ):
        document.append(
            Paragraph(
                "Starred (*): read from source or bitcode, and not checked against a real run.",
                "dim",
            )
        )
    return [*document, Paragraph(f"{_COUNTING} For the steps: cplxdiag backends NAME", "dim")]


def description_document(description: Description) -> Document:
    backend = description.backend
    facts = {"source": backend.upstream, "dtypes": listed([fmt.dtype for fmt in backend.formats])}
    if backend.architecture:
        facts["architecture"] = backend.architecture
    if len(backend.versions) > 1:
        facts["versions"] = listed(backend.versions)
    if backend.shipped_instead:
        facts["what ships"] = listed(backend.shipped_instead)
    document: Document = [
        Heading(f"{backend.name}: {backend.about}"),
        Grid((), "<~", [Row(fact) for fact in facts.items()]),
    ]
    notes = {_COUNTING: None}
    for recipe in description.recipes:
        op = recipe.setting.op.name
        notes |= dict.fromkeys(recipe.model.notes(recipe.setting))
        document += [
            Heading(f"{op}: {title(recipe.setting)}"),
            Paragraph(f"{backend.role_of(op)}; {backend.evidence_of(op)}; {counts_text(recipe)}:"),
            code(*(f"{name} = {expression}" for name, expression in recipe.steps)),
        ]
    return [*document, *(Paragraph(note, "dim") for note in notes)]
