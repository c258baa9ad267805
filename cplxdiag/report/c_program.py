"""Standalone C, to run on real hardware or attach to a report."""

from collections.abc import Sequence

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.case import Case
from cplxdiag.diagnose.description import Description
from cplxdiag.emit.c import (
    C_TYPES,
    FLAGS,
    INCLUDES,
    c_constant,
    c_function,
    c_identifier,
    c_operand,
)
from cplxdiag.errors import InputError
from cplxdiag.formats.digits import hex_text
from cplxdiag.formats.floats import BINARY16
from cplxdiag.ops.setting import Setting
from cplxdiag.report.wording.phrases import title


def c_program(case: Case) -> str:
    setting, fmt = case.setting, case.setting.fmt.carrier
    real, names = C_TYPES[fmt], list(map(c_operand, setting.op.operands))
    parts = ", ".join(
        f"{{{c_constant(z.real, fmt)}, {c_constant(z.imag, fmt)}}}" for z in case.operands
    )
    lines = [
        _header(title(setting), [setting], "program.c -lm") + "#include <stdio.h>\n",
        *(_function(setting, outcome.model) for outcome in case.outcomes),
        "int main(void)",
        "{",
        "    /* volatile, so that this machine does the arithmetic, not the compiler */",
        f"    volatile {real} given[][2] = {{{parts}}};",
        *(
            f"    const {real} {name}[2] = {{given[{n}][0], given[{n}][1]}};"
            for n, name in enumerate(names)
        ),
        f"    {real} result[2];",
    ]
    for outcome in case.outcomes:
        lines += [
            "",
            f"    /* cplxdiag gives {hex_text(outcome.value)} */",
            f"    {_name(setting, outcome.model)}({', '.join(names)}, result);",
            f'    printf("{_printable(outcome.model.name)} %a %a\\n", result[0], result[1]);',
        ]
    return "\n".join([*lines, "    return 0;", "}", ""])


def c_functions(description: Description) -> str:
    settings = [recipe.setting for recipe in description.recipes]
    functions = [_function(recipe.setting, recipe.model) for recipe in description.recipes]
    subject = f"{_printable(description.backend.name)} in {settings[0].fmt.dtype}"
    return "\n".join([_header(subject, settings, "-c functions.c"), *functions])


def _header(subject: str, settings: Sequence[Setting], files: str) -> str:
    half = "\n * It needs _Float16; a float holds each binary16 value." * (
        settings[0].fmt is BINARY16
    )
    return (
        f"/* {subject.replace('*/', '* /')}, written by cplxdiag.\n"
        " * Build with these flags, which keep the compiler from fusing steps on its own:\n"
        f" *     gcc {FLAGS} {files}{half}\n */\n{INCLUDES}"
    )


def _function(setting: Setting, model: Model) -> str:
    if model.backend.live:
        raise InputError("--emit c needs a formula, and a --live library has none to print.")
    return c_function(_name(setting, model), setting.op.operands, setting.fmt, model.graph)


def _name(setting: Setting, model: Model) -> str:
    op = setting.op.name if setting.op.name.isidentifier() else "expression"
    return c_identifier(f"{op}_{model.name}")


def _printable(name: str) -> str:
    return "-".join(map(c_identifier, name.split("-")))
