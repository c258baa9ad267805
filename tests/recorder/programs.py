"""Runs compilers, and the programs that they build."""

import subprocess
from pathlib import Path
from string import Template

import numpy as np


def compiler_version(compiler, flag="--version"):
    return subprocess.check_output([compiler, flag], text=True).splitlines()[0]


def source(directory, name, **fields):
    """Write a copy of one of the programs here, with its $fields filled in."""
    path = directory / name
    path.write_text(Template(Path(__file__).with_name(name).read_text()).substitute(fields))
    return path


def pipe(command, operands, byte_order="="):
    """Send raw operands to a program's input, and read raw results from its output."""
    dtype = operands.dtype.newbyteorder(byte_order)
    output = subprocess.check_output(command, input=operands.astype(dtype).tobytes())
    return np.frombuffer(output, dtype).astype(operands.dtype)
