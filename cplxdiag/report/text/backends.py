"""The catalogue, for people."""

from cplxdiag.backends.backend import Backend, Role
from cplxdiag.backends.registry import older_releases
from cplxdiag.diagnose.description import Catalogue, Description, Recipe
from cplxdiag.report.text.cells import STARRED
from cplxdiag.report.text.document import (
    TIE,
    Document,
    Grid,
    Heading,
    Paragraph,
    Row,
    Styled,
    Words,
    code,
)
from cplxdiag.report.wording.phrases import about, listed, marked, systems_of, title

# Of a backend with more ops than this, the steps are printed only on request.
_FEW_OPS = 3
_COUNTING = (
    "Operations are counted on the branch that ordinary operands take; sign changes are free."
)


def counts_text(recipe: Recipe) -> str:
    counts = ", ".join(f"{count} {kind}" for kind, count in recipe.operations.items())
    return f"{_cost(recipe)} operations: {counts}"


def ops_text(backend: Backend) -> str:
    ops = list(backend.formulas)
    return ", ".join(ops) if len(ops) <= 6 else f"{', '.join(ops[:3])} and {len(ops) - 3} more"


def catalogue_document(catalogue: Catalogue, detail: bool = False) -> Document:
    recipes = {backend.name: recipe for backend, (recipe,) in catalogue.entries}
    systems = systems_of(backend for backend, _ in catalogue.entries)
    heading = f"{len(recipes)} backends"
    if catalogue.op and recipes:
        heading += f" have {title(catalogue.entries[0].recipes[0].setting)}"
    notes = [STARRED] * any(_name(recipe).endswith("*") for recipe in recipes.values())
    grouped = {name: [recipes[b.name] for b in members] for name, members in systems.items()}
    if detail:
        grid, notes = _each_backend(grouped, catalogue.op), [*notes, _COUNTING]
    else:
        grid = _each_system(grouped, catalogue.op)
        notes.append("A backend ships, unless it is labelled. --detail says what each one is.")
        notes += ["In brackets is each formula's count of operations."] * bool(catalogue.op)
    notes.append("For one backend's source and steps: cplxdiag backends NAME --op OP")
    return [Heading(heading), grid, *(Paragraph(note, "dim") for note in notes)]


def _each_system(systems: dict[str, list[Recipe]], op: str | None) -> Grid:
    rows = []
    for system, recipes in systems.items():
        by_role: dict[Role, list[str]] = {role: [] for role in Role}
        for recipe in recipes:
            role = recipe.model.backend.role_of(recipe.setting.op.name)
            by_role[role].append(_name(recipe) + f"{TIE}({_cost(recipe)})" * bool(op))
        text = " | ".join(
            f"{role}: ".replace(" ", TIE) * (role is not Role.SHIPPED) + ", ".join(names)
            for role, names in by_role.items()
            if names
        )
        ops = {name for recipe in recipes for name in recipe.model.backend.formulas}
        rows.append(Row([Styled(system, "bold"), str(len(ops)), text]))
    grid = Grid(("system", "ops", "backends"), "<>~", rows)
    return grid.without(1) if op else grid


def _each_backend(systems: dict[str, list[Recipe]], asked: str | None) -> Grid:
    rows = []
    for system, recipes in systems.items():
        for recipe in recipes:
            backend, op = recipe.model.backend, recipe.setting.op.name
            cost = f"{_cost(recipe)}" + ("" if asked else f" ({op})")
            cells: list[Words] = [
                Styled(_name(recipe), "bold"),
                backend.role_of(op),
                backend.evidence_of(op),
                cost,
            ]
            text = about(backend, op) + ("" if asked else f"; has {ops_text(backend)}")
            rows.append(Row(cells, [Styled(text, "dim")], system * (recipe is recipes[0])))
    return Grid(("backend", "role", "evidence", "operations"), "<<<>", rows)


def _name(recipe: Recipe) -> str:
    return marked(recipe.model.backend, recipe.setting.op.name)


def _cost(recipe: Recipe) -> int:
    return sum(recipe.operations.values())


def description_document(description: Description, detail: bool = False) -> Document:
    backend, recipes = description
    facts = {"source": backend.upstream, "dtypes": listed([fmt.dtype for fmt in backend.formats])}
    if backend.architecture:
        facts["architecture"] = backend.architecture
    if len(backend.versions) > 1:
        facts["versions"] = listed(backend.versions)
    if older := older_releases(backend):
        facts["releases with other bits"] = listed([release.name for release in older])
    if backend.shipped_instead:
        facts["what ships"] = listed(backend.shipped_instead)
    document: Document = [
        Heading(f"{backend.name}: {backend.about}"),
        Grid((), "<~", [Row(fact) for fact in facts.items()]),
    ]
    notes = [_COUNTING, *(note for r in recipes for note in r.model.notes(r.setting))]
    if detail or len(recipes) <= _FEW_OPS:
        document += [block for recipe in recipes for block in _steps(backend, recipe)]
    else:
        document.append(_ops(backend, recipes))
        notes.append("For the steps, add --op OP, or --detail for those of every op.")
    return [*document, *(Paragraph(note, "dim") for note in dict.fromkeys(notes))]


def _ops(backend: Backend, recipes: list[Recipe]) -> Grid:
    groups: dict[tuple[str, str], list[str]] = {}
    for recipe in recipes:
        op = recipe.setting.op.name
        key = backend.role_of(op), backend.evidence_of(op)
        groups.setdefault(key, []).append(f"{op}{TIE}({_cost(recipe)})")
    rows = [Row([*key, ", ".join(ops)]) for key, ops in groups.items()]
    return Grid(("role", "evidence", "ops, and their operations"), "<<~", rows)


def _steps(backend: Backend, recipe: Recipe) -> Document:
    op = recipe.setting.op.name
    promise = [Paragraph(backend.promises[op])] if op in backend.promises else []
    return [
        Heading(f"{op}: {title(recipe.setting)}"),
        *promise,
        Paragraph(f"{backend.role_of(op)}; {backend.evidence_of(op)}; {counts_text(recipe)}:"),
        code(*(f"{name} = {expression}" for name, expression in recipe.steps)),
    ]
