"""Formulas as code to take away: functions to paste, or a program that runs one case."""

from collections.abc import Sequence
from textwrap import wrap

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.case import Case
from cplxdiag.diagnose.description import Description
from cplxdiag.emit.function import Function, Inexpressible, function_in
from cplxdiag.emit.language import Language
from cplxdiag.emit.languages import language_named
from cplxdiag.emit.languages.shared import word
from cplxdiag.emit.programs import PROGRAMS, Call
from cplxdiag.errors import InputError, printable
from cplxdiag.formats.digits import hex_text
from cplxdiag.formats.floats import BINARY16
from cplxdiag.graph.nodes import uses
from cplxdiag.graph.primitives import Primitive
from cplxdiag.kernels.source.files import HALVES_IN_FLOATS
from cplxdiag.ops.setting import Setting
from cplxdiag.report.wording.phrases import about, title

_WIDTH = 100


def case_program(case: Case, form: str) -> str:
    setting = case.setting
    formulas = [(setting, outcome.model) for outcome in case.outcomes]
    calls = [
        Call(_name(setting, outcome.model), printable(outcome.model.name), hex_text(outcome.value))
        for outcome in case.outcomes
    ]
    formats = list(setting.operand_formats.values())
    return _file(form, formulas, PROGRAMS[form](setting.fmt, formats, case.operands, calls))


def backend_functions(description: Description, form: str) -> str:
    return _file(form, [(recipe.setting, recipe.model) for recipe in description.recipes])


def _file(form: str, formulas: Sequence[tuple[Setting, Model]], *ending: str) -> str:
    language = language_named(form)
    functions = [_function(language, setting, model) for setting, model in formulas]
    notes = [f"Written by cplxdiag. {language.settings}"]
    if formulas[0][0].fmt is BINARY16 and not language.has_binary16:
        notes.append(HALVES_IN_FLOATS)
    if any(uses(model.graph, Primitive.CALL) for _, model in formulas):
        notes.append(
            "The last bits depend on the math library's functions, which vary by platform."
        )
    helpers = dict.fromkeys(helper for function in functions for helper in function.helpers)
    pieces = [_comment(language, *notes), language.prelude, *helpers]
    return "\n".join(filter(None, [*pieces, *(function.text for function in functions), *ending]))


def _function(language: Language, setting: Setting, model: Model) -> Function:
    if model.backend.live:
        raise InputError("--emit needs a formula, and a --live library has none to print.")
    try:
        function = function_in(
            language, _name(setting, model), setting.operand_formats, setting.fmt, model.graph
        )
    except Inexpressible as reason:
        raise InputError(
            f"{model.name}'s {setting.op.name} in {setting.fmt.dtype} cannot be written in "
            f"{language.title}: {reason}."
        ) from None
    summary = f"{title(setting)}, as {model.name}: {about(model.backend, setting.op.name)}."
    promise = model.backend.promises.get(setting.op.name)
    summary = f"{title(setting)}. {promise}" if promise else summary
    return function._replace(text=_comment(language, printable(summary)) + function.text)


def _comment(language: Language, *paragraphs: str) -> str:
    lines = (
        line for text in paragraphs for part in text.splitlines() for line in wrap(part, _WIDTH - 3)
    )
    # In C, a backslash at the end of a comment would swallow the next line.
    return "".join(language.syntax.comment.format(text=line.rstrip("\\")) + "\n" for line in lines)


def _name(setting: Setting, model: Model) -> str:
    op = "expression" if setting.op.is_expression else setting.op.name
    return word(f"{op}_{model.name}")
