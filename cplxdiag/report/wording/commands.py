"""Commands that a user can paste."""

import os
import shlex
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from cplxdiag.backends.backend import Backend, Evidence
from cplxdiag.formats.digits import hex_text, operand_text
from cplxdiag.formats.floats import BINARY64
from cplxdiag.ops.setting import Setting

if TYPE_CHECKING:
    from cplxdiag.diagnose.live_arrays import LiveArray


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(_shell_word, words))


def _shell_word(word: str) -> str:
    """A file's name may hold escape codes, which $'...' spells out."""
    if word.isprintable():
        return shlex.quote(word)
    escaped = os.fsencode(word).decode("latin-1").encode("unicode_escape").decode()
    return "$'" + escaped.replace("'", r"\'") + "'"


def operand_words(setting: Setting, operands: Sequence[complex]) -> list[str]:
    return list(map(operand_text, operands, setting.operand_formats.values()))


def setting_words(setting: Setting) -> list[str]:
    dtype = [] if setting.fmt is BINARY64 else ["--dtype", setting.fmt.dtype]
    return [*dtype, *(f"--{mode}" for mode in setting.modes)]


def backend_words(backends: Sequence[Backend]) -> list[str]:
    names = [backend.name for backend in backends if not backend.live]
    if live := [backend.source for backend in backends if backend.live]:
        from cplxdiag.kernels.live import live_names

        names += live_names(live)  # which depend on the other libraries in the command
    # Two source files share one --target and one --cflags.
    options = (zip(b.arguments[::2], b.arguments[1::2], strict=True) for b in backends)
    own = [word for option in dict.fromkeys(chain(*options)) for word in option]
    return ["-b", ",".join(names), *own] if backends else []


def replay(
    setting: Setting,
    operands: Sequence[complex],
    backends: Sequence[Backend],
    value: complex | None = None,
    run_live: bool = False,
) -> str:
    """A command that prints this case's figures.

    A result that no formula gave is passed as observed: a real library may not give it again
    for an element that stands alone. With `run_live`, it is run all the same.
    """
    op = setting.op.name
    given = [
        backend
        for backend in backends
        if (backend.live and not (run_live and backend.arguments))
        or backend.evidence is Evidence.GIVEN
    ]
    computed = [backend for backend in backends if backend not in given]
    command = [op] if op in ("div", "lerp") and computed else ["compare", "--op", op]
    observed = ["--observed", hex_text(value)] if given and value is not None else []
    words = [*operand_words(setting, operands), *setting_words(setting), *backend_words(computed)]
    return shell_line(["cplxdiag", *command, *words, *observed])


def array_replay(setting: Setting, live: Backend, array: "LiveArray | None") -> str | None:
    """A shell line that runs a real library on an array, and prints each element's result.

    A function that was passed from Python has none.
    """
    if not (array and live.arguments):
        return None
    rows = [setting.op.operands, *(operand_words(setting, case) for case in array.cases)]
    options = [*setting_words(setting), *backend_words([live]), "--format", "csv"]
    source = shell_line(["printf", r"%s\n", *map(",".join, rows)])
    command = shell_line(["cplxdiag", "compare", "--op", setting.op.name, "--input", "-", *options])
    return f"{source} | {command}  # row {array.element + 1}"
