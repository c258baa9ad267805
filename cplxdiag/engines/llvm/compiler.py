"""The compiled engine: machine code from LLVM, called without the GIL."""

import ctypes
import mmap
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from cplxdiag.engines.library import run_call
from cplxdiag.engines.llvm.module import Module
from cplxdiag.engines.protocol import BLOCK, DTYPES, Results
from cplxdiag.formats.arrays import Array
from cplxdiag.graph.lowering import lower
from cplxdiag.graph.machine import column
from cplxdiag.graph.nodes import Kind, Node, substitute, walk

_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64, ctypes.c_void_p)


class Compiled:
    """A program as machine code. Calls out of the graph run between compiled stages."""

    def __init__(self, sinks: Sequence[Node]) -> None:
        roots = lower(sinks)
        self._stages: list[tuple[list[Node], _Loop]] = []
        while calls := _innermost_calls(roots):
            args = {arg: None for call in calls for arg in call.args}
            loop = _Loop([Node("store", Kind.NONE, (arg,), (arg,)) for arg in args])
            self._stages.append((calls, loop))
            picks = [node for node in walk(roots) if node.op == "pick" and node.args[0] in calls]
            results = {pick: column(_name(pick.args[0], pick.literal), pick.type) for pick in picks}
            roots = substitute(roots, results)
        self._last = _Loop(roots)

    def __call__(self, rows: int, inputs: Mapping[str, Any], start: int = 0) -> Results:
        given = dict(inputs)
        for calls, loop in self._stages:
            args = loop(rows, given, start)
            for call in calls:
                # In the NumPy engine's blocks: a real library may depend on an element's place.
                blocks = [
                    run_call(call.literal, [args[arg][first : first + BLOCK] for arg in call.args])
                    for first in range(0, rows, BLOCK)
                ]
                for index, result in enumerate(zip(*blocks, strict=True)):
                    given[_name(call, index)] = np.concatenate(result)
        return self._last(rows, given, start)


def _innermost_calls(roots: Sequence[Node]) -> list[Node]:
    calls = [node for node in walk(roots) if node.op == "call"]
    return [call for call in calls if not any(node.op == "call" for node in walk(call.args))]


def _name(call: Node, index: int) -> str:
    return f"call {id(call)}, result {index}"


@cache
def _host() -> tuple[str, str, int]:
    """The CPU's name and features, and how many rows a vector holds."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = llvm.get_host_cpu_features()
    return llvm.get_host_cpu_name(), features.flatten(), 16 if features.get("avx512f") else 8


class _Loop:
    def __init__(self, roots: Sequence[Node]) -> None:
        cpu, features, self._lanes = _host()
        module = Module(roots, self._lanes)
        self._buffers = list(module.buffers)
        self._owners = list(dict.fromkeys(owner for owner, _ in module.buffers))
        target = llvm.Target.from_triple(llvm.get_process_triple())
        machine = target.create_target_machine(cpu=cpu, features=features, opt=1, jit=True)
        self._jit = llvm.create_mcjit_compiler(llvm.parse_assembly(module.text), machine)
        self._jit.finalize_object()
        self._run = _SIGNATURE(self._jit.get_function_address("run"))

    def __call__(self, rows: int, inputs: Mapping[str, Any], start: int) -> Results:
        padded = -(-rows // self._lanes) * self._lanes
        memory = {owner: self._allocate(owner, padded, inputs) for owner in self._owners}
        addresses = [memory[owner][place].ctypes.data for owner, place in self._buffers]
        if rows:
            self._run(rows, start, (ctypes.c_void_p * len(addresses))(*addresses))
        return {
            owner.literal[0]: _result(owner, arrays, rows, start)
            for owner, arrays in memory.items()
            if isinstance(owner, Node) and owner.type is Kind.NONE
        }

    def _allocate(self, owner: Node | str, rows: int, inputs: Mapping[str, Any]) -> list[Array]:
        if isinstance(owner, str):
            values = np.ascontiguousarray(inputs[owner])
            return [values if len(values) == rows else np.pad(values, (0, rows - len(values)))]
        match owner.op:
            case "parameter":
                return [np.array([inputs[owner.literal]], np.int64)]
            case "store":
                dtype = DTYPES[owner.args[0].type]
                pair = len(owner.args) == 2
                return [np.empty(rows, np.result_type(dtype, np.complex64) if pair else dtype)]
            case "tally":
                return [np.zeros(owner.literal[1], np.int32)]
            case "peak":
                return [
                    np.full(self._lanes, -1, DTYPES[owner.args[0].type]),
                    np.zeros(self._lanes, np.int64),
                ]
            case "count":
                return [np.zeros(1, np.int64), np.zeros(1, np.int64)]
        return [np.zeros(1, np.int64), *(_mostly_unused(rows, arg) for arg in owner.args)]


def _mostly_unused(rows: int, node: Node) -> Array:
    """Room for every row, of which few are collected. Fresh pages cost nothing until written."""
    dtype = DTYPES[node.type]
    if rows <= 1 << 16:
        return np.empty(rows, dtype)
    return np.frombuffer(mmap.mmap(-1, rows * dtype.itemsize), dtype)


def _result(sink: Node, arrays: list[Array], rows: int, start: int) -> Any:
    first, *rest = arrays
    match sink.op:
        case "store":
            return first[:rows]
        case "tally":
            first[0] = 0
            return first.astype(np.int64)
        case "peak":
            records = zip(first.tolist(), rest[0].tolist(), strict=True)
            best, row = max((record, -row - lane) for lane, (record, row) in enumerate(records))
            return (best, start - row) if best >= 0 else None
        case "count":
            return (int(first[0]), start + int(rest[0][0])) if first[0] else None
    return [values[: first[0]] for values in rest]
