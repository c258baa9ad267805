"""The rows that --formula and --live add, whatever language they name."""

from collections.abc import Sequence

from cplxdiag.backends.backend import Backend
from cplxdiag.errors import InputError
from cplxdiag.kernels.libraries.opening import Given
from cplxdiag.kernels.live import live_backends
from cplxdiag.kernels.python import own_formula
from cplxdiag.kernels.source.files import UNFUSED, is_source, language_of, words_of
from cplxdiag.ops.setting import Setting


def own_rows(
    setting: Setting,
    formulas: Sequence[Given],
    libraries: Sequence[Given],
    target: str | None,
    cflags: str | None,
    taken: set[str],
    unfused: bool = False,
) -> list[Backend]:
    """No formula's row has a name that is taken.

    With `unfused`, source is read with contraction off, while live code is built as it was asked.
    """
    if target and not any(map(language_of, formulas)):
        raise InputError(
            "--target is for a --formula in C, C++, CUDA, Metal or LLVM IR, and none is given."
            + " --live always runs on this machine." * bool(libraries)
        )
    unfuses_ir = set(words_of(cflags, "--cflags")) == {UNFUSED} and any(map(language_of, formulas))
    if cflags and not (unfuses_ir or any(map(is_source, (*formulas, *libraries)))):
        raise InputError(
            "--cflags is for a --formula or --live in C, C++, CUDA or Metal, and none is given."
        )
    read_with = f"{UNFUSED} {cflags or ''}".strip() if unfused else cflags
    rows: list[Backend] = []
    for given in formulas:
        if isinstance(given, str) and language_of(given):
            from cplxdiag.kernels.source.formula import kernel_formula

            row = kernel_formula(given, setting, target, read_with)
        else:
            row = own_formula(given, setting.op)
        while row.name in taken | {other.name for other in rows}:
            row = row._replace(name=f"my-{row.name}")
        rows.append(row)
    return rows + live_backends(libraries, setting, cflags)
