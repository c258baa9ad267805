"""Which engine runs a program. Both give the same bits."""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import import_module
from threading import RLock

from cplxdiag.engines.numpy.interpreter import Interpreter
from cplxdiag.engines.protocol import Program
from cplxdiag.errors import InputError, unknown
from cplxdiag.graph.nodes import Node, uses
from cplxdiag.graph.primitives import Primitive

ENGINES = ("auto", "numpy", "compiled")

# Below this many rows, NumPy is done before LLVM has compiled.
_WORTH_COMPILING = 200_000
# It calls the C library one element at a time, so it is overtaken sooner where there are calls.
_WORTH_COMPILING_CALLS = 30_000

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
        worthwhile = rows >= _WORTH_COMPILING or (
            rows >= _WORTH_COMPILING_CALLS and uses(graph, Primitive.CALL)
        )
        return "compiled" if worthwhile and can_compile() else "numpy"
    return engine


def build(sinks: tuple[Node, ...], engine: str = "numpy") -> Program:
    with BUILDING:
        return _recently_built(sinks, engine)


def new_program(sinks: tuple[Node, ...], engine: str) -> Program:
    """For a program too large to keep among the recent ones. Hold BUILDING meanwhile."""
    if engine == "numpy":
        return Interpreter(sinks)
    from cplxdiag.engines.llvm.compiler import Compiled

    return Compiled(sinks)


_recently_built = lru_cache(maxsize=128)(new_program)
