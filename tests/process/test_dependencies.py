"""What pyproject.toml declares, and what happens without it."""

import sys
import tomllib
from types import SimpleNamespace

import pytest

from cplxdiag.engines import selection
from tests.support import ROOT, cli


@pytest.mark.parametrize(
    ("version", "binding"), [("0.44.0", SimpleNamespace()), ("0.50.0", None)], ids=["old", "broken"]
)
def test_an_unusable_llvmlite_counts_as_absent(monkeypatch, version, binding):
    monkeypatch.setitem(sys.modules, "llvmlite", SimpleNamespace(__version__=version))
    monkeypatch.setitem(sys.modules, "llvmlite.binding", binding)
    monkeypatch.setattr(selection, "can_compile", selection.can_compile.__wrapped__)
    command = "sweep -n 10 -b vsx --no-advice --json"
    assert cli(command).json["engine"] == "numpy"
    assert "needs a working llvmlite" in cli(command, "--engine", "compiled").err


def test_the_oldest_llvmlite_is_the_declared_floor():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    floor = "llvmlite>={}.{};".format(*selection.OLDEST_LLVMLITE)
    assert any(requirement.startswith(floor) for requirement in declared)
