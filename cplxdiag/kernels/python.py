"""Running a file that the user names: a formula, or a function on arrays."""

import runpy
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import signature, unwrap
from pathlib import Path
from threading import RLock
from typing import Any

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.errors import InputError, printable, quoted, unknown
from cplxdiag.formats.environment import default_environment
from cplxdiag.graph.values import Complex, FormulaError, Real
from cplxdiag.kernels.import_path import importing_from
from cplxdiag.ops.definition import Op

# runpy swaps sys.argv[0] and an entry of sys.modules while a file runs.
_RUNNING_FILE = RLock()


@contextmanager
def blaming(function: Callable[..., Any] | str) -> Iterator[None]:
    """Turn an error in the user's code into a message with its line."""
    path = function if isinstance(function, str) else _file_of(function)
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == path
        ]
        text = " ".join(str(error).split())
        if isinstance(error, SyntaxError):
            lines, text = [error.lineno], error.msg
        reason = text if isinstance(error, FormulaError) else f"{type(error).__name__}: {text}"
        place = f"{path}, line {lines[-1]}" if lines else path
        raise InputError(printable(f"{place}: {reason}")) from None


def run_file(path: str) -> tuple[dict[str, Any], str]:
    """The names that it defines, and the folder that it imports from."""
    if not Path(path).is_file():
        raise InputError(f"there is no file {quoted(path)}")
    folder = str(Path(path).resolve().parent)
    with _RUNNING_FILE, blaming(path), importing_from(folder):
        return runpy.run_path(path), folder


def load_function(spec: str) -> Callable[..., Any]:
    path, _, name = spec.rpartition(":")
    if not (path and name.isidentifier()):
        raise InputError(
            f"{quoted(spec)} must name a file and a function in it, as in mine.py:divide"
        )
    namespace, folder = run_file(path)
    function = namespace.get(name)
    if not callable(function):
        own = [
            key for key, value in namespace.items() if callable(value) and _file_of(value) == path
        ]
        raise unknown(f"function in {printable(path)}:", name, own)
    return importing_from(folder)(function)  # type: ignore[no-any-return]


def check_arity(function: Callable[..., Any], name: str, op: Op) -> None:
    try:
        signature(function).bind(*op.operands)
    except TypeError:
        raise InputError(
            f"{name} must take the operands of {op.name}: ({', '.join(op.operands)}). "
            "For another op, give --op."
        ) from None
    except ValueError:  # a built-in function may have no signature
        return


@default_environment()  # which undoes any mode that the file sets
def own_formula(given: str | Callable[..., Any], op: Op) -> Backend:
    """A backend from FILE.py:NAME or from a function."""
    function = load_function(given) if isinstance(given, str) else given
    name = given.rpartition(":")[2] if isinstance(given, str) else name_of(function)
    spec = given if isinstance(given, str) else f"{_file_of(function)}:{name}"
    check_arity(function, name, op)

    def formula(*operands: Complex) -> Complex:
        with blaming(function), default_environment():
            result = function(*operands)
            if isinstance(result, Real):
                result = Complex(result, 0)
            elif isinstance(result, tuple) and len(result) == 2:
                result = Complex(*result)
            if not isinstance(result, Complex):
                raise FormulaError(
                    f"{name} must return Complex(re, im), not {type(result).__name__}"
                )
            if result.format is not operands[0].format:
                raise FormulaError(
                    f"{name} returns another format than it takes. End with narrow(result, x)"
                )
        return result

    arguments = ("--formula", spec)
    return Backend(
        name,
        "your formula",
        printable(spec),
        {op.name: formula},
        Role.YOURS,
        Evidence.DEFINED,
        arguments=arguments,
    )


def name_of(function: Callable[..., Any]) -> str:
    name: str = getattr(function, "__name__", "")
    return name if name.isidentifier() else "yours"


def _file_of(function: Callable[..., Any]) -> str:
    code = getattr(unwrap(function), "__code__", None)
    return str(code.co_filename) if code else getattr(function, "__name__", "the function")
