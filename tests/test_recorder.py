"""The quick sources of the recorder still give the stored recordings."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.recorder import sources, store

REPOSITORY = Path(__file__).parents[1]

on_x86_linux = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"),
    reason="compilers fuse other products on other platforms",
)


def run_recorder(*arguments):
    command = [sys.executable, "-m", "tests.recorder", *arguments]
    return subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=False)


def assert_reproduces(source):
    run = run_recorder(source)
    assert run.returncode == 0, run.stdout + run.stderr
    for backend in sources.SOURCES[source].backends:
        assert f"{backend} (" in run.stdout
    assert "in 0 files" not in run.stdout


@on_x86_linux
def test_numpy():
    loops = np.lib.introspect.opt_func_info("multiply", "complex64")
    if not any("X86_V3" in loop["current"] for loop in loops.get("multiply", {}).values()):
        pytest.skip("needs NumPy 2.4 or later, using its X86_V3 loops")
    assert_reproduces("numpy")


@on_x86_linux
def test_cpython():
    if sys.implementation.name != "cpython" or sys.version_info[:2] not in [(3, 11), (3, 14)]:
        pytest.skip("this interpreter was not recorded")
    assert_reproduces("cpython")


@on_x86_linux
def test_gcc():
    if not shutil.which("g++"):
        pytest.skip("needs GCC's C++ compiler")
    if int(subprocess.check_output(["g++", "-dumpversion"]).split(b".")[0]) < 12:
        pytest.skip("libgcc divided differently before GCC 12")
    assert_reproduces("gcc")


def test_zero_signs_differ_and_nans_do_not():
    first = np.array([complex(0.0, 1), complex(1, 0.0), complex(np.nan, 1), complex(np.nan, 1)])
    second = np.array([complex(-0.0, 1), complex(1, -0.0), complex(-np.nan, 1), complex(np.nan, 2)])
    assert store.differing_rows(first, second).tolist() == [True, True, False, True]


def test_saving_keeps_the_other_arrays(tmp_path):
    path = Path("mul-complex64.npz")
    with np.load(store.ROOT / path) as stored:
        expected = dict(stored)
    for backend in ("gcc", "numpy"):
        expected[backend] = np.zeros_like(expected[backend])
        store.save(tmp_path, path, backend, expected[backend])
    with np.load(tmp_path / path) as saved:
        assert saved.files == list(expected)
        assert all(saved[name].tobytes() == expected[name].tobytes() for name in expected)
