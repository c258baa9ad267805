"""PyTorch's wheel for Apple silicon, which can be read but not run here."""

import functools
import os
import struct
from pathlib import Path
from zipfile import ZipFile

VARIABLE = "TORCH_MACOS_WHEEL"


def path():
    wheel = Path(os.environ.get(VARIABLE, ""))
    if not (wheel.match("torch-*.whl") and wheel.is_file()):
        raise OSError(f"set {VARIABLE} to PyTorch's wheel for macosx_14_0_arm64")
    return wheel


def version():
    return f"PyTorch {path().name.split('-')[1]} for macOS"


def extract(name, directory):
    with ZipFile(path()) as wheel:
        return wheel.extract(name, directory)


def extract_headers(directory):
    with ZipFile(path()) as wheel:
        wheel.extractall(directory, [n for n in wheel.namelist() if n.startswith("torch/include/")])
    return directory / "torch" / "include"


@functools.cache
def metal_kernels():
    """The LLVM bitcode of each kernel in the Metal library that libtorch_cpu embeds."""
    with ZipFile(path()) as wheel:
        binary = wheel.read("torch/lib/libtorch_cpu.dylib")
    # There is one for each version of Metal, the newest last.
    library = memoryview(binary)[binary.rindex(b"MTLB\x01\x80") :]
    list_start, *_, bitcode_start = struct.unpack_from("<7Q", library, 24)
    (count,) = struct.unpack_from("<I", library, list_start)
    kernels, position = {}, list_start + 4
    for _ in range(count):
        tags, position = _tags(library, position + 4)  # after the entry's size
        start = bitcode_start + struct.unpack("<3Q", tags[b"OFFT"])[2]
        (size,) = struct.unpack("<Q", tags[b"MDSZ"])
        kernels[tags[b"NAME"].rstrip(b"\0").decode()] = library[start : start + size]
    return kernels


def _tags(library, position):
    """One entry's values by their four-letter tags, and where the entry ends."""
    tags = {}
    while library[position : position + 4] != b"ENDT":
        tag, length = struct.unpack_from("<4sH", library, position)
        tags[tag] = bytes(library[position + 6 : position + 6 + length])
        position += 6 + length
    return tags, position + 4
