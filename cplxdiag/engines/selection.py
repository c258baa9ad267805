"""Which engine runs a program. Both give the same bits."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from threading import RLock
from typing import Any

from cplxdiag.engines.numpy.interpreter import Interpreter
from cplxdiag.engines.protocol import Program, Results
from cplxdiag.errors import InputError, unknown
from cplxdiag.graph.nodes import Node, uses
from cplxdiag.graph.primitives import Primitive

ENGINES = ("auto", "numpy", "compiled")

# Below this many rows, NumPy is done before LLVM has compiled.
_WORTH_COMPILING = 200_000
# It calls the C library one element at a time, so it is overtaken sooner where there are calls.
_WORTH_COMPILING_CALLS = 30_000

# However few its rows, a call costs NumPy about as much as this many.
_ROWS_IN_A_CALL = 400

OLDEST_LLVMLITE = (0, 45)

# Threads that want the same program wait for one compile.
BUILDING = RLock()


@cache
def can_compile() -> bool:
    """An llvmlite that is too old, or whose library does not load, counts as absent."""
    try:
        version = import_module("llvmlite").__version__
        if tuple(map(int, version.split(".")[:2])) < OLDEST_LLVMLITE:
            return False
        import_module("llvmlite.binding")
    except Exception:
        return False
    return True


def choose_engine(engine: str, rows: int = _WORTH_COMPILING, graph: Iterable[Node] = ()) -> str:
    if engine not in ENGINES:
        raise unknown("engine", engine, ENGINES)
    if engine == "compiled" and not can_compile():
        oldest = ".".join(map(str, OLDEST_LLVMLITE))
        raise InputError(
            f"the compiled engine needs a working llvmlite, {oldest} or later. "
            "Install it, or use --engine numpy."
        )
    if engine == "auto":
        return "compiled" if rows >= _worth_compiling(graph) and can_compile() else "numpy"
    return engine


def run(sinks: tuple[Node, ...], engine: str, rows: int, inputs: Mapping[str, Any]) -> Results:
    """With `auto`, a program is compiled once its calls add up to enough rows."""
    usage = _usage_of(sinks)
    usage.rows += max(rows, _ROWS_IN_A_CALL)
    if engine == "auto" and usage.rows < usage.worth_compiling:
        engine = "numpy"
    return build(sinks, choose_engine(engine))(rows, inputs)


class _Usage:
    def __init__(self, sinks: tuple[Node, ...]) -> None:
        self.rows, self.worth_compiling = 0, _worth_compiling(sinks)


def _worth_compiling(graph: Iterable[Node]) -> int:
    return _WORTH_COMPILING_CALLS if uses(graph, Primitive.CALL) else _WORTH_COMPILING


def build(sinks: tuple[Node, ...], engine: str = "numpy") -> Program:
    with BUILDING:
        return _recently_built(sinks, engine)


def new_program(sinks: tuple[Node, ...], engine: str, runs_long: bool = False) -> Program:
    """For a program too large to keep among the recent ones. Hold BUILDING meanwhile.

    One that runs long is worth more time to compile.
    """
    if engine == "numpy":
        return Interpreter(sinks)
    from cplxdiag.engines.llvm.compiler import Compiled

    return Compiled(sinks, runs_long)


_recently_built = lru_cache(maxsize=128)(new_program)
_usage_of = lru_cache(maxsize=128)(_Usage)
