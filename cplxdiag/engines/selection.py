"""Which engine runs a program. Both give the same bits."""

from functools import cache, lru_cache
from importlib import import_module
from threading import Lock

from cplxdiag.engines.numpy.interpreter import Interpreter
from cplxdiag.engines.protocol import Program
from cplxdiag.errors import InputError, unknown
from cplxdiag.graph.nodes import Node

ENGINES = ("auto", "numpy", "compiled")

# Below this many rows, NumPy is done before LLVM has compiled.
_WORTH_COMPILING = 200_000

OLDEST_LLVMLITE = (0, 45)

_BUILDING = Lock()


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


def choose_engine(engine: str, rows: int = _WORTH_COMPILING) -> str:
    if engine not in ENGINES:
        raise unknown("engine", engine, ENGINES)
    if engine == "compiled" and not can_compile():
        oldest = ".".join(map(str, OLDEST_LLVMLITE))
        raise InputError(
            f"the compiled engine needs a working llvmlite, {oldest} or later. "
            "Install it, or use --engine numpy."
        )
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
