"""A whole audit, against what a maintainer would do without it."""

import json
import subprocess
from importlib.util import find_spec

from benchmarks.interfaces import CPLXDIAG
from benchmarks.timing import comparison, comparisons, process


@comparisons
def whole_libraries():
    """The peer is one sweep of the library for each op and dtype, of as many cases."""
    for library in filter(find_spec, ("numpy", "torch")):
        command = [CPLXDIAG, "audit", "--live", library]
        results = json.loads(subprocess.check_output([*command, "--json"]))["results"]
        checked = [result for result in results if result["samples"]]
        # Every seventh is timed, and stands for the others.
        sweeps = [process(_sweep(library, result), repeats=1) for result in checked[::7]]
        yield comparison(
            f"`audit --live {library}`",
            process(command, repeats=1),
            f"{len(checked)} sweeps",
            sum(sweeps) / len(sweeps) * len(checked),
        )


def _sweep(library, result):
    setting = ["--op", result["op"], "--dtype", result["dtype"], "-n", str(result["samples"] // 4)]
    plain = ["--fix", "alpha=1"] * (result["op"] in ("add", "sub"))
    return [CPLXDIAG, "sweep", "-b", "live", "--live", library, "--no-advice", *setting, *plain]
