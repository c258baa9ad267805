"""Finding a compiler and running it."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from cplxdiag.errors import InputError
from cplxdiag.kernels.ir.bits import WrongSignature
from cplxdiag.kernels.source.files import Kernel, words_of
from cplxdiag.kernels.source.wrappers import NO_MATCH, Wrapper
from cplxdiag.kernels.targets import Architecture, Target

INSTALL = "pip install 'cplxdiag[kernels]'"

_MOST_LINES = 24
_NOISE = re.compile(r"In file included from (<built-in>|<command.line>)|.*argument unused during")
_UNDECLARED = re.compile(r"no member named|undeclared|has not been declared|is not a member of")


class Clang(NamedTuple):
    command: list[str]
    is_zig: bool

    def words(self, target: Target, is_c: bool) -> list[str]:
        if self.is_zig:
            cpu = target.cpu.replace("-", "_")
            return [
                *self.command,
                "cc" if is_c else "c++",
                "-target",
                target.triple,
                f"-mcpu={cpu}",
            ]
        names_an_architecture = target.architecture in (Architecture.X86, Architecture.Z)
        cpu = f"{'-march' if names_an_architecture else '-mcpu'}={target.cpu}"
        return [*self.command, "-x", "c" if is_c else "c++", f"--target={target.triple}", cpu]


def find_clang() -> Clang:
    if os.environ.get("CLANG"):
        return Clang(_command_in("CLANG"), False)
    package = find_spec("ziglang")
    zig = package and package.origin and shutil.which("zig", path=Path(package.origin).parent)
    if not zig:
        raise InputError(f"reading source code needs Clang. Run {INSTALL}, or set $CLANG.")
    return Clang([zig], True)


def find_host_compiler() -> list[str]:
    if os.environ.get("CXX"):
        return _command_in("CXX")
    if found := shutil.which("c++"):
        return [found]
    raise InputError("--live needs a C++ compiler to build source code. Install one, or set $CXX.")


def _command_in(variable: str) -> list[str]:
    program, *arguments = words_of(os.environ[variable], f"${variable}") or [""]
    if found := shutil.which(program):
        return [found, *arguments]
    advice = f" Or unset it, and run {INSTALL}." * (variable == "CLANG")
    raise InputError(f"${variable} names {program!r}, which is not a program here.{advice}")


def compile_first(
    kernel: Kernel,
    wrappers: Sequence[Wrapper],
    folder: Path,
    command: Callable[[Wrapper, Path], list[str]],
    environment: Mapping[str, str] = {},
) -> None:
    """Run the command on each wrapper, until one compiles."""
    messages: list[str] = []
    for wrapper in wrappers:
        # An error in the user's own lines is there for every wrapper in that language.
        if messages and not _involves_wrapper(messages[0]) and not wrapper.is_c:
            continue
        path = folder / wrapper.file_name
        path.write_text(wrapper.text)
        words = command(wrapper, path)
        try:
            done = subprocess.run(
                words,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                env={**os.environ, **environment},
            )
        except OSError as error:
            raise InputError(f"{words[0]} cannot be run: {error.strerror}") from None
        if done.returncode == 0:
            return
        messages.append(done.stderr.strip() or f"{words[0]} ended with status {done.returncode}")
        if _lacks_function(messages[0]) and not any(each.is_c for each in wrappers[1:]):
            break
    raise _failure(kernel, messages)


def _errors(message: str) -> list[str]:
    return [line for line in message.splitlines() if "error:" in line]


def _is_ours(line: str) -> bool:
    return bool(re.search(r"cplxdiag_wrapper\.|include[/\\]cplxdiag[/\\](entry|kernel)\.h", line))


def _involves_wrapper(message: str) -> bool:
    return any(map(_is_ours, message.splitlines()))


def _lacks_function(message: str) -> bool:
    first = next(iter(_errors(message)), "")
    return _is_ours(first) and bool(_UNDECLARED.search(first))


def _failure(kernel: Kernel, messages: Sequence[str]) -> Exception:
    if _lacks_function(messages[0]):
        return InputError(f"{kernel.path} has no function {kernel.function}.")
    # A later wrapper is a guess, so only what it shows of the user's own lines counts.
    telling = [messages[0]] if NO_MATCH not in messages[0] else []
    telling += [text for text in messages[1:] if not all(map(_is_ours, _errors(text)[:1]))]
    if not telling:
        return WrongSignature()
    lines = [line for line in telling[0].splitlines() if not _NOISE.match(line)]
    error = InputError(f"{kernel.path} does not compile: {(_errors(telling[0]) or lines)[0]}")
    if len(lines) > 1:
        error.add_note("\n".join(lines[:_MOST_LINES]))
    return error
