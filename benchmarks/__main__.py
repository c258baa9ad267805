"""Prints Markdown tables. Name groups to run only those."""

import sys

from benchmarks import audits, emitted, functions, interfaces, sweeps

GROUPS = {
    "main": ("The four-backend div sweep on `unit`, for each sample", sweeps.main_job),
    "distributions": ("Other distributions, mul and lerp, for each sample", sweeps.distributions),
    "ops": ("Other arithmetic ops and dtypes, for each sample", sweeps.other_ops),
    "expressions": ("An expression with one backend, for each sample", sweeps.expressions),
    "functions": ("Functions, for each sample in complex128 / complex64", functions.per_sample),
    "function-sweeps": ("Default sweeps, whole process", functions.default_sweeps),
    "emitted": ("The emitted C++ of `accurate`, for each call", emitted.against_glibc),
    "search": ("Search, for each evaluation", sweeps.search),
    "python": ("Python calls on divisions", interfaces.python_calls),
    "cases": ("Single cases, whole process", interfaces.single_cases),
    "commands": ("Files and sweeps, whole process", interfaces.large_commands),
    "audits": ("Every op of a library in both dtypes, whole process", audits.whole_libraries),
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(GROUPS):
        sys.exit(f"unknown groups: {', '.join(unknown)}. Choose from: {', '.join(GROUPS)}")
    for name in sys.argv[1:] or GROUPS:
        title, lines = GROUPS[name]
        print(f"### {title}\n")
        for line in lines():
            print(line, flush=True)
        print()
