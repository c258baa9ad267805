"""What to use instead, in a sentence and as a command."""

from collections.abc import Sequence

from cplxdiag.diagnose.remedy import RECOMMENDED, Remedy
from cplxdiag.ops.setting import Setting
from cplxdiag.report.wording.commands import shell_line


def remedy_text(remedies: Sequence[Remedy], cases: str) -> str:
    """It leads up to the commands. `cases` names what they were tried on, as in "both cases"."""
    first, *others = remedies
    name = first.model.name
    text = f"{name} gets {cases} right" if name == RECOMMENDED else f"{name} is best here"
    text += f", in {first.operations} operation" + "s" * (first.operations != 1)
    if first.failing:
        text += f" ({first.failing.name}: {first.failing_operations})"
    for other in others:
        text += f". Our formula, {other.model.name}, gets it right too, in {other.operations}"
    return f"{text}. {'Their' if others else 'Its'} code:"


def emit_command(setting: Setting, remedy: Remedy) -> str:
    """With no --ftz: flushing is the hardware's work, and not the code's."""
    modes = [f"--{mode}" for mode in setting.modes if mode != "ftz"]
    options = ["--op", setting.op.name, "--dtype", setting.fmt.dtype, *modes]
    backend = remedy.model.backend
    return shell_line(
        ["cplxdiag", "backends", backend.name, *options, *backend.arguments, "--emit", "cpp"]
    )
