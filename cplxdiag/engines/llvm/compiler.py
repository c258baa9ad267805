"""The compiled engine: machine code from LLVM, called without the GIL."""

import ctypes
import mmap
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from cplxdiag.engines.llvm.module import Module
from cplxdiag.engines.llvm.sinks import SINK_WRITERS
from cplxdiag.engines.llvm.spellings import respelled
from cplxdiag.engines.protocol import BLOCK, DTYPES, Results
from cplxdiag.formats.arrays import Array
from cplxdiag.graph.lowering import lower
from cplxdiag.graph.machine import column
from cplxdiag.graph.nodes import Node, substitute, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Value

_SIGNATURE = ctypes.CFUNCTYPE(
    None, ctypes.c_int64, ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p
)
_CACHE_LINE = 64
# Vectors of two registers run up to 1.5 times as fast as those of one, but take up to twice as long
# to compile. That is little for a program of up to this many nodes.
_SHORT_PROGRAM = 1200


class Compiled:
    """A program as machine code. Live calls run between two compiled loops."""

    def __init__(self, sinks: Sequence[Node], runs_long: bool = False) -> None:
        roots = lower(sinks)
        nodes = walk(roots)
        self._calls = [node for node in nodes if node.primitive is Primitive.LIVE_CALL]
        self.holds_gil = bool(self._calls)
        registers = 2 if runs_long or len(nodes) <= _SHORT_PROGRAM else 1
        calls_library = any(node.primitive is Primitive.CALL for node in nodes)
        self.chunk_rows = BLOCK * (2 if self._calls else 16 if calls_library else 256)
        if self._calls:
            args = dict.fromkeys(arg for call in self._calls for arg in call.args)
            self._arguments = _Loop([store(arg, Value(arg)) for arg in args], registers)
            results = {
                node: column(_name(node.operand("of"), node.literal), node.type)
                for node in nodes
                if node.primitive is Primitive.RESULT and node.operand("of") in self._calls
            }
            roots = substitute(roots, results)
        self._main = _Loop(roots, registers)

    def __call__(self, rows: int, inputs: Mapping[str, Any], start: int = 0) -> Results:
        given = dict(inputs)
        args = self._arguments(rows, given, start) if self._calls else {}
        for call in self._calls:
            # In the NumPy engine's blocks: a real library may depend on an element's place.
            with np.errstate(all="ignore"):
                blocks = [
                    call.literal(*(args[arg][first : first + BLOCK] for arg in call.args))
                    for first in range(0, rows, BLOCK)
                ]
            for index, result in enumerate(zip(*blocks, strict=True)):
                given[_name(call, index)] = np.concatenate(result)
        return self._main(rows, given, start)


def _name(call: Node, index: int) -> str:
    return f"call {id(call)}, result {index}"


@cache
def _host() -> tuple[str, str, bool]:
    """The CPU's name and features, and whether AVX-512 is among them."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = llvm.get_host_cpu_features()
    return llvm.get_host_cpu_name(), features.flatten(), bool(features.get("avx512f"))


class _Loop:
    def __init__(self, roots: Sequence[Node], registers: int) -> None:
        """A vector has as many lanes as that many registers hold doubles."""
        cpu, features, has_avx512 = _host()
        self._lanes = registers * (8 if has_avx512 else 4)
        roots = respelled(roots, has_avx512)
        module = Module(roots, self._lanes, has_avx512)
        self._buffers, self._scratch_bytes = list(module.buffers), module.scratch_bytes
        self._owners = list(dict.fromkeys(owner for owner, _ in module.buffers))
        # In the order in which they were given, whatever the stages in which they run.
        self._sinks = [node for node in walk(roots) if node.primitive in SINK_WRITERS]
        target = llvm.Target.from_triple(llvm.get_process_triple())
        machine = target.create_target_machine(cpu=cpu, features=features, opt=1, jit=True)
        # In a context of its own, since the global one keeps every constant for ever.
        parsed = llvm.parse_assembly(module.text, llvm.create_context())
        self._jit = llvm.create_mcjit_compiler(parsed, machine)
        self._jit.finalize_object()
        self._run = _SIGNATURE(self._jit.get_function_address("run"))

    def __call__(self, rows: int, inputs: Mapping[str, Any], start: int) -> Results:
        padded = -(-rows // self._lanes) * self._lanes
        memory = {owner: self._allocate(owner, padded, inputs) for owner in self._owners}
        addresses = [memory[owner][place].ctypes.data for owner, place in self._buffers]
        if rows:
            scratch = np.empty(self._scratch_bytes + _CACHE_LINE, np.uint8)
            aligned = -(-scratch.ctypes.data // _CACHE_LINE) * _CACHE_LINE
            self._run(rows, start, (ctypes.c_void_p * len(addresses))(*addresses), aligned)
        return {
            sink.literal.label: _result(sink, memory[sink], rows, start) for sink in self._sinks
        }

    def _allocate(self, owner: Node | str, rows: int, inputs: Mapping[str, Any]) -> list[Array]:
        if isinstance(owner, str):
            values = np.ascontiguousarray(inputs[owner])
            return [values if len(values) == rows else _padded(values, rows)]
        match owner.primitive:
            case Primitive.PARAMETER:
                return [np.array([inputs[owner.literal]], np.int64)]
            case Primitive.STORE:
                dtype = DTYPES[owner.operand_type]
                pair = len(owner.args) == 2
                return [np.empty(rows, np.result_type(dtype, np.complex64) if pair else dtype)]
            case Primitive.TALLY:
                return [np.zeros(owner.literal.size, np.int32)]
            case Primitive.PEAK:
                return [
                    np.full(self._lanes, -1, DTYPES[owner.operand_type]),
                    np.zeros(self._lanes, np.int64),
                ]
            case Primitive.COUNT:
                return [np.zeros(1, np.int64), np.zeros(1, np.int64)]
        return [np.zeros(1, np.int64), *(_mostly_unused(rows, arg) for arg in owner.args)]


def _padded(values: Array, rows: int) -> Array:
    """np.pad takes longer than a small call's whole loop."""
    return np.concatenate([values, np.zeros(rows - len(values), values.dtype)])


def _mostly_unused(rows: int, node: Node) -> Array:
    """Room for every row, of which few are collected. Fresh pages cost nothing until written."""
    dtype = DTYPES[node.type]
    if rows <= 1 << 16:
        return np.empty(rows, dtype)
    return np.frombuffer(mmap.mmap(-1, rows * dtype.itemsize), dtype)


def _result(sink: Node, arrays: list[Array], rows: int, start: int) -> Any:
    first, *rest = arrays
    match sink.primitive:
        case Primitive.STORE:
            return first[:rows]
        case Primitive.TALLY:
            first[0] = 0
            return first.astype(np.int64)
        case Primitive.PEAK:
            records = zip(first.tolist(), rest[0].tolist(), strict=True)
            best, row = max((record, -row - lane) for lane, (record, row) in enumerate(records))
            return (best, start - row) if best >= 0 else None
        case Primitive.COUNT:
            return (int(first[0]), start + int(rest[0][0])) if first[0] else None
    return [values[: first[0]] for values in rest]
