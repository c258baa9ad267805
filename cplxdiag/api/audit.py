"""Every op of a library."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from operator import index
from pathlib import Path
from types import ModuleType
from typing import Any

from cplxdiag.api.options import Code, named_format
from cplxdiag.auditing.results import Audit
from cplxdiag.auditing.run import Audited, AuditPlan, run_audit
from cplxdiag.auditing.stored import Baseline, baseline_from, read_baseline
from cplxdiag.backends.backend import Backend
from cplxdiag.backends.registry import BACKENDS, backend_named, split_names
from cplxdiag.errors import InputError
from cplxdiag.formats.environment import callers_environment, default_environment
from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.kernels.libraries.opening import is_one_function
from cplxdiag.kernels.live import live_libraries
from cplxdiag.kernels.source.files import is_source
from cplxdiag.ops.registry import OPS, op_named
from cplxdiag.ops.setting import Setting
from cplxdiag.sweep.chunks import Progress

__all__ = ["audit"]


@default_environment()
def audit(
    live: Code | ModuleType | Sequence[Code | ModuleType] = (),
    *,
    backends: str | Sequence[str] = (),
    op: str | Sequence[str] = (),
    dtype: Any = (),
    seed: int | None = None,
    baseline: str | Path | Mapping[str, Any] | None = None,
    maps: bool = False,
    cflags: str | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> Audit:
    """What `cplxdiag audit` does. `baseline` is a file, or an earlier audit's `as_json`."""
    libraries = [each.__name__ if isinstance(each, ModuleType) else each for each in _listed(live)]
    catalogue = _backends(split_names(_listed(backends)))
    if not (libraries or catalogue):
        raise InputError(
            "name what to audit, as in --live numpy or -b torch-mps."
            + " A baseline never names the code to run." * (baseline is not None)
        )
    if cflags and not any(map(is_source, libraries)):
        raise InputError("--cflags is for a --live in C, C++, CUDA or Metal, and none is given.")
    saved = None if baseline is None else _baseline(baseline)
    if saved and seed not in (None, saved.seed):
        raise InputError("a baseline is repeated with its own cases, so --seed does not apply.")
    settings = _settings(op, dtype, saved)
    if len({setting.op for setting in settings}) > 1 and any(map(is_one_function, libraries)):
        raise InputError(
            "one function is one op, so name it with --op. "
            "For several, give a Python file with a function for each: --live FILE.py"
        )
    audited: list[Audited] = [*live_libraries(list(dict.fromkeys(libraries)), cflags), *catalogue]
    if saved:
        saved = saved.for_backends([each.name for each in audited])
        _check_covered(saved, settings)
    plan = AuditPlan(audited, settings, saved.seed if saved else index(seed or 0), maps, saved)
    result = run_audit(plan, callers_environment().wrap(progress))
    is_empty = not (result.partial or result.regressions or any(r.samples for r in result.results))
    if saved and is_empty:
        raise InputError("no op could be checked, now or in the baseline, so nothing was compared.")
    return result


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


def _backends(names: Sequence[str]) -> list[Backend]:
    chosen: list[Backend] = []
    for name in names:
        pattern = "*" if name == "all" else name
        matching = [backend for backend in BACKENDS.values() if fnmatchcase(backend.name, pattern)]
        chosen += matching or [backend_named(name)]
    return list({backend.name: backend for backend in chosen}.values())


def _baseline(given: str | Path | Mapping[str, Any]) -> Baseline:
    if isinstance(given, Mapping):
        return baseline_from(dict(given), "the record")
    return read_baseline(given)


def _settings(op: str | Sequence[str], dtype: Any, saved: Baseline | None) -> list[Setting]:
    """What is not named is all that the baseline has, or else every op in both usual dtypes."""
    ops = [op_named(name) for name in split_names(_listed(op))]
    dtypes = [
        name
        for each in _listed(dtype)
        for name in (split_names([each]) if isinstance(each, str) else [each])
    ]
    if (_listed(op) and not ops) or (_listed(dtype) and not dtypes):
        raise InputError("--op and --dtype take a name, or names with commas between them.")
    formats = list(filter(None, map(named_format, dtypes)))
    if saved:
        ops = ops or [setting.op for _, setting in saved.results]
        formats = formats or [setting.fmt for _, setting in saved.results]
    return [
        Setting(each, fmt).checked()
        for each in dict.fromkeys(ops or OPS.values())
        for fmt in dict.fromkeys(formats or (BINARY32, BINARY64))
    ]


def _check_covered(saved: Baseline, settings: Sequence[Setting]) -> None:
    """To pass what the baseline knows nothing of would be no check."""
    for setting in settings:
        if any((name, setting) not in saved.results for name in saved.backends):
            raise InputError(f"the baseline has no {setting.op.name} in {setting.fmt.dtype}.")
