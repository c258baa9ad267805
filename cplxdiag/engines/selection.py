"""Which engine runs a program. Both give the same bits."""

from functools import cache, lru_cache
from importlib.util import find_spec
from threading import Lock

from cplxdiag.engines.numpy.interpreter import Interpreter
from cplxdiag.engines.protocol import Program
from cplxdiag.errors import InputError, unknown
from cplxdiag.graph.nodes import Node

ENGINES = ("auto", "numpy", "compiled")

# Below this many rows, NumPy is done before LLVM has compiled.
_WORTH_COMPILING = 200_000

_BUILDING = Lock()


@cache
def can_compile() -> bool:
    return find_spec("llvmlite") is not None


def choose_engine(engine: str, rows: int = _WORTH_COMPILING) -> str:
    if engine not in ENGINES:
        raise unknown("engine", engine, ENGINES)
    if engine == "compiled" and not can_compile():
        raise InputError("the compiled engine needs llvmlite. Install it, or use --engine numpy.")
    if engine == "auto":
        return "compiled" if rows >= _WORTH_COMPILING and can_compile() else "numpy"
    return engine


def build(sinks: tuple[Node, ...], engine: str = "numpy") -> Program:
    with _BUILDING:  # threads that want the same program wait for one compile
        return _build(sinks, engine)


@lru_cache(maxsize=128)
def _build(sinks: tuple[Node, ...], engine: str) -> Program:
    if engine == "numpy":
        return Interpreter(sinks)
    from cplxdiag.engines.llvm.compiler import Compiled

    return Compiled(sinks)
