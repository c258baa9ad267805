"""The catalogue, for programs."""

from cplxdiag.backends.backend import EXPRESSIONS
from cplxdiag.backends.registry import releases_of
from cplxdiag.diagnose.description import Catalogue, Description
from cplxdiag.report.json.values import SCHEMA, Json


def description_json(description: Description) -> Json:
    backend = description.backend
    return {
        "schema": SCHEMA,
        "name": backend.name,
        "about": backend.about,
        "role": backend.role,
        "evidence": backend.evidence,
        "source": backend.upstream,
        "system": backend.system,
        "architecture": backend.architecture,
        "versions": list(backend.versions),
        "releases": {entry.name: list(entry.versions) for entry in releases_of(backend.name)},
        "assumption": backend.assumption,
        "ops": list(backend.formulas),
        "expressions": backend.evidence_of(EXPRESSIONS) if backend.operators else None,
        "dtypes": [fmt.dtype for fmt in backend.formats],
        "formulas": [
            {
                "op": recipe.setting.op.name,
                "dtype": recipe.setting.fmt.dtype,
                "role": backend.role_of(recipe.setting.op.name),
                "evidence": backend.evidence_of(recipe.setting.op.name),
                "promise": backend.promises.get(recipe.setting.op.name),
                "operations": recipe.operations,
                "steps": [{"name": name, "expression": text} for name, text in recipe.steps],
            }
            for recipe in description.recipes
        ],
    }


def catalogue_json(catalogue: Catalogue) -> Json:
    return {
        "schema": SCHEMA,
        "op": catalogue.op,
        "backends": list(map(description_json, catalogue.entries)),
    }
