"""Go's operators."""

import re
import subprocess

from . import expressions, programs


def version(backend):
    return programs.compiler_version("go", "version")


def spelled(text):
    """Go has no powers, and a real must be made complex before it meets one."""
    if "**" in text:
        return "Z(cmplx.NaN())"
    if not re.search(r"(?<!\()[xyj]", text):
        return f"complex({text}, 0)"
    return re.sub(r"real\(.\)", r"complex(\g<0>, 0)", text).replace("3j", "3i")


def record(backend, recording, build_directory):
    results = ", ".join(map(spelled, expressions.texts(recording)))
    source = programs.source(build_directory, "operators.go", type=recording.dtype, results=results)
    program = source.with_suffix("")
    subprocess.check_call(["go", "build", "-o", program, source])
    return programs.pipe([program], recording.operands)
