"""What several test modules need."""

import io
import json
import os
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest

from cplxdiag.cli.program import run
from cplxdiag.engines.selection import can_compile
from cplxdiag.formats.floats import format_of
from cplxdiag.ops.registry import OPS
from cplxdiag.ops.setting import Setting
from cplxdiag.sweep.domain import OperandDomain
from cplxdiag.sweep.sampling.distributions import DISTRIBUTIONS, sampler, samples_at

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"

needs_compiler = pytest.mark.skipif(not can_compile(), reason="llvmlite is not installed")
ENGINES = ["numpy", pytest.param("compiled", marks=needs_compiler)]

LONG = bool(os.environ.get("CPLXDIAG_TEST_ROWS"))


def share(items, one_in):
    """Some of these in an ordinary run of the tests, and all in a long one."""
    return list(items)[:: 1 if LONG else one_in]


def setting_of(op, dtype="complex128", **modes):
    return Setting(OPS[op], format_of(dtype), **modes)


def columns(rows):
    return [np.ascontiguousarray(column) for column in rows.T]


def sampled_operands(setting, rows, real_alpha=False):
    """This many rows from each distribution."""
    domain = [
        OperandDomain(name, fmt, real=real_alpha and name == "alpha")
        for name, fmt in setting.operand_formats.items()
    ]
    graph = sampler(setting.op, domain, DISTRIBUTIONS)
    drawn = [samples_at(graph, name, 7, np.arange(rows)) for name in DISTRIBUTIONS]
    return [np.concatenate(column) for column in zip(*drawn, strict=True)]


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return strict_json(self.out)


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def cli(command, *more, columns=80):
    """Run a command in this process. It may start with the program's name."""
    words = [*shlex.split(command.removeprefix("cplxdiag "), comments=True), *map(str, more)]
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), patch.dict(os.environ, COLUMNS=str(columns)):
        status = run(words)
    return Run(status, out.getvalue(), err.getvalue())


def process(command):
    """The words that run a command as a process of its own."""
    return [sys.executable, "-m", "cplxdiag", *shlex.split(command)]


def by_backend(record):
    return {result["backend"]: result for result in record["results"]}


def number(z):
    return complex(float(z["re"]), float(z["im"]))
