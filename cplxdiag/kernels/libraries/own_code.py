"""The user's own code as a library: one function, or a Python file with one for each op."""

from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from cplxdiag.errors import printable
from cplxdiag.formats.arrays import Array
from cplxdiag.kernels.import_path import importing_from
from cplxdiag.kernels.libraries.library import (
    Function,
    Library,
    Spelling,
    check_dtype,
    name_in,
    with_alpha,
)
from cplxdiag.kernels.python import blaming, check_arity, load_function, run_file
from cplxdiag.ops.setting import Setting


class OneFunction(Library):
    """A Python function, or FILE.py:NAME. It stands for whichever op is asked for."""

    about = "your function"

    def __init__(self, given: str | Function) -> None:
        self._given = given
        self._function = load_function(given) if isinstance(given, str) else given

    def function(self, setting: Setting) -> Function:
        check_arity(self._function, "the live function", setting.op)
        return self._function

    def spelling(self, setting: Setting) -> Spelling | None:
        if not isinstance(self._given, str) or setting.op.multiplier:
            return None
        path, _, name = self._given.rpartition(":")
        return _spelling(path, name, setting)


class NativeFunction(Library):
    """FILE:NAME for source code or a built library. Source is built for each dtype."""

    about = "your function"

    def __init__(self, spec: str, cflags: str | None) -> None:
        self._spec, self._cflags = spec, cflags

    def function(self, setting: Setting) -> Function:
        from cplxdiag.kernels.source.native import native_function

        function, self.about = native_function(self._spec, setting, self._cflags)
        return function


class PythonFile(Library):
    def __init__(self, path: str) -> None:
        self._path, self.about = path, printable(Path(path).name)
        self._namespace, self._folder = run_file(path)

    def has(self, name: str) -> bool:
        return callable(self._namespace.get(name))

    def function(self, setting: Setting) -> Function:
        name = name_in(setting.op, self.has, self.about)
        own = self._namespace[name]

        def apply(*operands: Array) -> Any:
            with blaming(own), importing_from(self._folder):
                result = np.asarray(own(*operands))
            # A wider result is rounded, as it is for one function. A narrower has lost digits.
            if result.dtype.kind in "fc" and np.finfo(result.dtype).bits < setting.fmt.bits:
                check_dtype(result.dtype, self.about, setting)
            return result

        if setting.op.multiplier and not _takes_alpha(own):
            return with_alpha(apply)
        check_arity(own, name, setting.op)
        return apply

    def spelling(self, setting: Setting) -> Spelling | None:
        name = name_in(setting.op, self.has, self.about)
        spelling = _spelling(self._path, name, setting)
        if setting.op.multiplier and _takes_alpha(self._namespace[name]):
            return spelling._replace(call=f"{name}({{}}, np.ones_like(x))")
        return spelling

    def environment(self) -> dict[str, str]:
        facts = {"library": self.about, "version": self._namespace.get("__version__")}
        return {key: str(value) for key, value in facts.items() if value}


def _takes_alpha(function: Function) -> bool:
    """The third argument of NumPy's add is its output, so the name must tell."""
    try:
        names = list(signature(function).parameters)
    except ValueError:  # a built-in function may have no signature
        return False
    return len(names) > 2 and names[2] != "out"


def _spelling(path: str, name: str, setting: Setting) -> Spelling:
    setup = (
        "import runpy, sys",
        "import numpy as np",
        f"sys.path.insert(0, {str(Path(path).parent)!r})",
        f"{name} = runpy.run_path({path!r})[{name!r}]",
    )
    dtype = f"np.{setting.fmt.carrier.dtype}"
    return Spelling(setup, f"{name}({{}})", f"np.asarray({{}}, dtype={dtype})", f"{dtype}({{}})")
