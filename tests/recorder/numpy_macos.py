"""The machine code in NumPy's wheel for Apple silicon, run by Unicorn on this host's C library."""

import ctypes
import functools
import os
import struct
from pathlib import Path
from zipfile import ZipFile

import numpy as np

VARIABLE = "NUMPY_MACOS_WHEEL"
# These ops have a loop over arrays. The others have a function for one element.
LOOPS = {
    "div": "divide",
    "mul": "multiply",
    "reciprocal": "reciprocal",
    "square": "square",
    "abs": "absolute",
    "sgn": "sign",
}
# Memory after the library's own: a return for each imported symbol, the arrays, and the stack.
IMPORTS, ARRAYS, STACK_TOP = 0x1000000, 0x1100000, 0x2000000
RETURN = struct.pack("<I", 0xD65F03C0)
# How many reals an imported function takes and gives, if not one and one.
SIGNATURES = {"hypot": (2, 1), "atan2": (2, 1), "cabs": (2, 1), "cpow": (4, 2)}


def wheel():
    if VARIABLE not in os.environ:
        raise OSError(f"set {VARIABLE} to NumPy's wheel for macosx_14_0_arm64")
    return Path(os.environ[VARIABLE])


def version(backend):
    return f"NumPy {wheel().name.split('-')[1]} for macOS"


def record(backend, recording, build_directory):
    machine, single = loaded(build_directory), recording.dtype == "complex64"
    columns = np.ascontiguousarray(recording.operands.T)
    results = np.zeros_like(columns[0].real if recording.op == "abs" else columns[0])
    steps = [array.itemsize for array in (*columns, results)]
    machine.free = ARRAYS
    arrays = [machine.stored(array.tobytes()) for array in (*columns, results)]
    if recording.op in LOOPS:
        words = (np.array(each, "<u8").tobytes() for each in (arrays, [len(results)], steps))
        loop = f"_{'CFLOAT' if single else 'CDOUBLE'}_{LOOPS[recording.op]}"
        machine.call(loop, *map(machine.stored, words))
    else:
        for row in range(len(results)):
            elements = (array + row * results.itemsize for array in arrays)
            machine.call(f"_nc_{recording.op}{'f' * single}", *elements)
    written = machine.cpu.mem_read(arrays[-1], results.nbytes)
    return np.frombuffer(written, results.dtype).astype(recording.dtype)


@functools.cache
def loaded(directory):
    with ZipFile(wheel()) as archive:
        (name,) = (name for name in archive.namelist() if "_core/_multiarray_umath" in name)
        return Machine(archive.extract(name, directory))


class Machine:
    def __init__(self, path):
        import lief
        import unicorn

        library, self.registers = lief.parse(path), unicorn.arm64_const
        self.cpu = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
        self.cpu.mem_map(0, STACK_TOP)
        for segment in library.segments:
            self.cpu.mem_write(segment.virtual_address, bytes(segment.content))
        self.symbols = {symbol.name: symbol.value for symbol in library.symbols}
        self.imports, self.free = {}, ARRAYS
        for binding in library.bindings:
            address = IMPORTS + len(RETURN) * len(self.imports)
            self.imports[address] = binding.symbol.name.removeprefix("_")
            self.cpu.mem_write(address, RETURN)
            self.cpu.mem_write(binding.address, struct.pack("<Q", address))
        self.cpu.hook_add(unicorn.UC_HOOK_CODE, self.call_host, begin=IMPORTS, end=ARRAYS - 1)

    def register(self, name):
        return getattr(self.registers, f"UC_ARM64_REG_{name}")

    def stored(self, data):
        address = self.free
        self.cpu.mem_write(address, data)
        self.free += len(data) + 64  # apart, so that a loop sees no overlap
        return address

    def call(self, name, *arguments):
        if name not in self.symbols:
            raise NotImplementedError(f"NumPy has no {name}")
        for place, argument in enumerate(arguments):
            self.cpu.reg_write(self.register(f"X{place}"), argument)
        self.cpu.reg_write(self.register("SP"), STACK_TOP)
        self.cpu.reg_write(self.register("LR"), ARRAYS)
        self.cpu.emu_start(self.symbols[name], until=ARRAYS)

    def call_host(self, cpu, address, size, user_data):
        """Arm passes each real, and each part of a complex value, in a register of its own."""
        name = self.imports[address]
        if name.startswith("fe"):  # the exception flags, which change no result
            return
        single = name.endswith("f")
        bank, real, word = ("S", "f4", "u4") if single else ("D", "f8", "u8")
        stem = name.removesuffix("f")
        is_complex = stem.startswith("c") and stem not in ("cos", "cosh")
        takes, gives = SIGNATURES.get(stem, (2, 2) if is_complex else (1, 1))
        words = [cpu.reg_read(self.register(f"{bank}{place}")) for place in range(takes)]
        one = ctypes.c_float if single else ctypes.c_double
        given, returned = pair_of(one) if is_complex else one, pair_of(one) if gives == 2 else one
        arguments = (given * (takes // (1 + is_complex))).from_buffer(np.array(words, word))
        function = ctypes.CFUNCTYPE(returned, *[given] * len(arguments))((name, ctypes.CDLL(None)))
        result = function(*arguments)
        parts = [result.re, result.im] if gives == 2 else [result]
        for place, bits in enumerate(np.array(parts, real).view(word).tolist()):
            cpu.reg_write(self.register(f"{bank}{place}"), bits)


@functools.cache
def pair_of(real):
    return type("Pair", (ctypes.Structure,), {"_fields_": [("re", real), ("im", real)]})
