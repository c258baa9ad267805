"""What the docs and examples show is what happens."""

import re
import runpy
import subprocess
import sys

import pytest

import cplxdiag
from tests.docs import backend_table
from tests.docs.console_blocks import COMMAND, ELLIPSIS, PAGES
from tests.support import ROOT, cli


def blocks(language):
    pattern = rf"```{language}\n(.*?)```"
    return [
        block for page in PAGES for block in re.findall(pattern, page.read_text("utf-8"), re.DOTALL)
    ]


SHOWN = [pair for block in blocks("console") for pair in COMMAND.findall(block)]


@pytest.mark.parametrize(("command", "shown"), SHOWN, ids=[command[9:60] for command, _ in SHOWN])
def test_commands_print_what_is_shown(command, shown, monkeypatch):
    monkeypatch.chdir(ROOT)
    run = cli(command)
    assert (run.status, run.err) == (0, "")
    for excerpt in ELLIPSIS.split(shown):
        assert excerpt in run.out


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split()[-1][:20])
def test_python_runs(code, tmp_path):
    (tmp_path / "snippet.py").write_text(code)
    names = runpy.run_path(str(tmp_path / "snippet.py"))
    if formula := names.get("fused_product"):
        assert cplxdiag.emulate("mul", 1 + 2j, 3 + 4j, backend=formula) == -5 + 10j


def test_the_json_script():
    lines = subprocess.check_output(
        [sys.executable, ROOT / "examples" / "failure_rates.py"], text=True
    )
    rates = {name: float(rate.rstrip("%")) for name, rate in map(str.split, lines.splitlines())}
    assert rates["accurate"] == 0 < rates["zarch"] < rates["default"]


def test_the_table_of_backends_is_current():
    assert backend_table.PAGE.read_text("utf-8") == backend_table.current_page()


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
