"""Complex arithmetic under every backend's formula, bit for bit.

Names are imported on first use, so that the command line starts without NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from cplxdiag.api.arrays import *  # noqa: F403
    from cplxdiag.api.audit import *  # noqa: F403
    from cplxdiag.api.backends import *  # noqa: F403
    from cplxdiag.api.cases import *  # noqa: F403
    from cplxdiag.api.files import *  # noqa: F403
    from cplxdiag.api.sweeps import *  # noqa: F403
    from cplxdiag.errors import *  # noqa: F403
    from cplxdiag.graph.functions import *  # noqa: F403
    from cplxdiag.graph.values import *  # noqa: F403
    from cplxdiag.report.renderers import *  # noqa: F403

_EXPORTS = {
    "api.arrays": "emulate correctly_rounded ulp_error",
    "api.audit": "audit",
    "api.backends": "list_backends describe_backend",
    "api.cases": "compare",
    "api.files": "compare_file",
    "api.sweeps": "run_sweep",
    "report.renderers": "as_json",
    "errors": "InputError",
    "graph.values": "Complex Real",
    "graph.functions": "step where fma sqrt copysign logb ldexp larger smaller "
    "isnan isinf isfinite iszero widen narrow hypot atan2 libm",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return list(_HOMES)
    if name == "testing":
        return import_module("cplxdiag.testing")
    if name not in _HOMES:
        raise AttributeError(f"module 'cplxdiag' has no attribute '{name}'")
    from cplxdiag.formats.environment import default_environment

    with default_environment():  # modules compute constants, whatever mode the caller is in
        globals()[name] = getattr(import_module(f"cplxdiag.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_HOMES)
