"""Source code to LLVM IR.

The IR is taken before the optimiser runs, so that it has the source's own steps, variables and
lines. Without fast math, the optimiser does not change what they compute.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import Format
from cplxdiag.kernels.ir.module import canonical_text
from cplxdiag.kernels.source.cache import Entry
from cplxdiag.kernels.source.compilers import Clang, compile_first, find_clang
from cplxdiag.kernels.source.files import Kernel, Language
from cplxdiag.kernels.source.wrappers import INCLUDE, Wrapper, wrappers
from cplxdiag.kernels.targets import Target

_FLAGS = ["-O2", "-DNDEBUG", "-w", "-fno-threadsafe-statics"]
_LAST_FLAGS = ["-g", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
# This halves the time of <complex>, but code may count on the headers that it leaves out.
_LEAN_LIBRARY = "-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES"
_PATH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT")
_SEARCH_FLAG = re.compile(r"-I|-isystem|-iquote|-idirafter")


def is_library(path: str) -> bool:
    """Whether a file is the compiler's, the system's or ours, and so not the user's to read."""
    pattern = r"cplxdiag_wrapper\.|[/\\]ziglang[/\\]|^/usr/(include|lib)|^/rustc/|\.sdk/"
    return bool(re.search(pattern, path)) or Path(path).is_relative_to(INCLUDE)


def compiled_ir(
    kernel: Kernel, fmt: Format, operands: int, target: Target, cflags: Sequence[str]
) -> str:
    if "-Ofast" in cflags:  # Zig would take it for -O2
        cflags = [*cflags, "-ffast-math"]
    clang, attempts = find_clang(), wrappers(kernel, fmt, operands)
    program = Path(clang.command[0]).stat()
    search_paths = [os.environ.get(variable, "") for variable in _PATH_VARIABLES]
    recipe = (
        (clang, program.st_size, program.st_mtime_ns, search_paths),
        (Path.cwd(), kernel, attempts, target, _FLAGS, _LAST_FLAGS, cflags),
    )
    folders = _search_folders(cflags) + [
        p for each in search_paths for p in each.split(os.pathsep) if p
    ]
    entry = Entry(recipe, [str(kernel.path.parent), *folders])
    if ir := entry.read():
        return ir
    if kernel.language is Language.CPP:
        with suppress(InputError):
            return _compile(clang, kernel, attempts, target, [_LEAN_LIBRARY, *cflags], entry)
    return _compile(clang, kernel, attempts, target, cflags, entry)


def _search_folders(cflags: Sequence[str]) -> list[str]:
    return [
        word[flag.end() :] or following
        for word, following in zip(cflags, [*cflags[1:], ""], strict=False)
        if (flag := _SEARCH_FLAG.match(word))
    ]


def _compile(
    clang: Clang,
    kernel: Kernel,
    attempts: Sequence[Wrapper],
    target: Target,
    cflags: Sequence[str],
    entry: Entry,
) -> str:
    with TemporaryDirectory(prefix="cplxdiag-") as name:
        folder = Path(name)
        started_ns = folder.stat().st_mtime_ns  # by the clock that stamps files
        output, headers = folder / "kernel.ll", folder / "headers.txt"

        def command(wrapper: Wrapper, path: Path) -> list[str]:
            # Not -MD: given that, Zig writes the list of headers and nothing else.
            listing = ["-header-include-file", str(headers), "-sys-header-deps"]
            return [
                *clang.words(target, wrapper.is_c),
                *(*_FLAGS, *wrapper.flags, *cflags, *_LAST_FLAGS),
                *(word for option in listing for word in ("-Xclang", option)),
                *("-include", str(kernel.path), str(path), "-o", str(output)),
            ]

        # Zig would keep a second cache, that only ever grows.
        private = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), name)
        compile_first(kernel, attempts, folder, command, private)
        ir = canonical_text(output.read_text(errors="replace"))
        listed = os.fsdecode(headers.read_bytes()).splitlines()
    # Zig's own headers change only when Zig does.
    own = str(Path(clang.command[0]).parent) + os.sep
    included = [re.sub(r"\\(.)", r"\1", line) for line in listed]
    files = [file for file in included if not (clang.is_zig and file.startswith(own))]
    flag_files = [word[1:] for word in cflags if word.startswith("@")]
    entry.write(ir, list(dict.fromkeys([str(kernel.path), *files, *flag_files])), started_ns)
    return ir
