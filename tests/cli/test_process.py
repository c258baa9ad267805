"""Bad input, and what only a real process shows."""

import errno
import os
import shlex
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import click
import pytest

import cplxdiag
from cplxdiag.cli.program import program
from cplxdiag.report.renderers import RENDERERS, STREAMS, renderer
from tests.support import cli, process


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("div 1", "div takes 2 operands (x y), but got 1"),
        ("compare --op add 1 2 3 4", "2 or 3 operands"),
        ("div 1+2k 1", "cannot read '1+2k'"),
        ("div -1+2k 1", "cannot read '-1+2k'"),
        ("div 1e39 1 --dtype complex64", "too large for complex64"),
        ("div 1 1e-400", "too small for complex128"),
        ("div 1e999999999 1", "exponent"),
        pytest.param(f"div {'1' * 10**5} 1", "longer than", id="long"),
        ("div 1 2 --jsno", "--json"),
        ("div 1 2 -b zarhc", "Did you mean 'zarch'"),
        ("div 1 2 -b 'x*y'", "no backend that matches"),
        ("div 1 2 -b ,", "names no backend"),
        ("div 1 2 --dtype float", "unknown dtype"),
        ("div 1 2 --json --emit c", "choose one output"),
        ("div 1 2 --max-ulp -1", "not negative"),
        ("div 1 2 --max-ulp nan", "not negative"),
        ("div 1 2 --live numpi", "Did you mean 'numpy'"),
        ("div 1 2 --live numpy --emit c", "has none to print"),
        ("div 1 2 --formula nowhere.py:f", "no file"),
        ("compare --op dvi 1 2", "Did you mean 'div'"),
        ("compare --op log 1 --dtype complex32", "--opmath"),
        ("compare --input nowhere.csv", "No such file"),
        ("compare --input - 1 2", "does not go with --input"),
        ("lerp 1 2 3 --live numpy", "NumPy has no lerp"),
        ("backends nothing", "unknown backend"),
        ("backends --emit c", "needs a backend"),
        ("sweep -n 0", "whole number from 1"),
        ("sweep -n 1.5", "whole number from 1"),
        ("sweep -n 1e30", "whole number from 1"),
        ("sweep -n many", "whole number from 1"),
        ("sweep --jobs 0", "--jobs"),
        ("sweep --dist wdie", "Did you mean 'wide'"),
        ("sweep --engine llvm", "unknown engine"),
        ("sweep --range 5", "LO:HI"),
        ("sweep --range 2:1", "LO <= HI"),
        ("sweep --range -1:1", "LO <= HI"),
        ("sweep --range 1e50:1e60 --dtype complex64", "no non-zero part"),
        ("sweep --range q=1:2", "unknown operand"),
        ("sweep --fix 3", "operand's name"),
        ("sweep --fix x=1 --fix y=1", "every operand is fixed"),
        ("sweep --exhaustive", "complex32"),
        ("sweep --exhaustive --dtype complex32", "one free"),
        ("sweep --only-fails zarch -b zarch", "one other backend"),
        ("sweep --only-fails rust", "same steps as default"),
        ("sweep --axes x,x.re", "two different"),
        ("sweep --plot out.bmp", ".png, .svg or .pdf"),
        ("sweep --plot nowhere/out.png", "does not exist"),
        ("sweep --op div --op mul", "--op is given 2 times"),
        ("sweep -n 10 --samples=20", "--samples is given 2 times"),
        ("sweep --advice --no-advice", "--advice or --no-advice is given 2 times"),
        ("div 1 2 --observed 0.5 --observed -1j", "--observed is given 2 times"),
        ("backends --format csv --format json", "--format is given 2 times"),
        ("frobnicate", "No such command"),
    ],
)
def test_bad_input_gets_one_message(command, reason):
    run = cli(command)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert reason in run.err


def test_every_option_given_twice_is_used_twice_or_refused():
    for name, command in program.commands.items():
        for option in command.params:
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                run = cli(name, *[option.opts[0], "1"] * 2)
                assert (run.status, "is given 2 times" in run.err) == (2, True), option.name
    assert cli("div 1 2 --json --ftz --json --ftz").json["modes"] == ["ftz"]


@pytest.mark.parametrize("error", [KeyError("x"), EOFError(), SystemExit(1), RecursionError()])
def test_an_unforeseen_error_gets_one_message_and_a_status_of_its_own(monkeypatch, error):
    monkeypatch.setattr("cplxdiag.report.renderers.rendered", Mock(side_effect=error))
    run = cli("backends vsx --op div")
    assert (run.status, run.out, run.err.count("\n")) == (3, "", 1)
    assert f"internal error: {type(error).__name__}" in run.err


def test_every_renderer_in_the_table_exists():
    names = [name for row in RENDERERS.values() for name in row if name and isinstance(name, str)]
    assert all(callable(renderer(name)) for name in (*names, *STREAMS.values()))
    with pytest.raises(TypeError, match="not dict"):
        cplxdiag.as_json({})


def test_help_has_an_example_and_loads_no_numpy():
    for command in ("", "div", "lerp", "compare", "sweep", "backends"):
        assert "Examples:\n    cplxdiag " in cli(f"{command} --help").out
    script = (
        "import sys; from cplxdiag.cli.program import run; run(['sweep', '-h']); "
        "print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("False\n")


def test_version():
    assert subprocess.check_output(process("--version"), text=True).startswith(
        "cplxdiag, version 0."
    )


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("compare --op rs", ["rsqrt"]),
        ("div --dtype complex6", ["complex64"]),
        ("div -b vsx,ru", ["vsx,rust"]),
        ("backends xl", ["xla"]),
    ],
)
def test_shell_completion(line, offers):
    words = {"COMP_WORDS": f"cplxdiag {line}", "COMP_CWORD": str(len(line.split()))}
    environment = {**os.environ, **words, "_CPLXDIAG_COMPLETE": "bash_complete"}
    output = subprocess.check_output(process(""), env=environment, text=True)
    assert output.split() == [f"plain,{offer}" for offer in offers]


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "cases.csv").write_text("x,y\n" + "1+2j,3-4j\n" * 2000)
    command = process(f"compare --input {tmp_path}/cases.csv --format jsonl")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def test_a_closed_pipe_ends_quietly_on_windows(monkeypatch):
    """Windows calls it an invalid argument."""
    stream = Mock(**{"writelines.side_effect": OSError(errno.EINVAL, "Invalid argument")})
    monkeypatch.setattr("cplxdiag.cli.output.sys", Mock(platform="win32", stdout=stream))
    assert cli("backends vsx --op div --json") == (141, "", "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("div 1 3 >&-", 2, "cplxdiag: error: standard output is closed.\n"),
        ("div 1 0 --max-ulp 1 2>&-", 1, ""),
        ("sweep -n 0 2>&-", 2, ""),
        ("frobnicate 2>{broken}", 2, ""),
        ("--help >{broken}", 141, ""),
    ],
)
def test_closed_streams_leave_the_status_right(command, status, message):
    reader, writer = os.pipe()
    os.close(reader)
    line = f"{shlex.join(process(''))} {command.format(broken='&0')}"
    run = subprocess.run(line, shell=True, stdin=writer, capture_output=True, text=True)
    os.close(writer)
    assert (run.returncode, run.stderr) == (status, message)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gets_one_message(tmp_path):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run(process("div 1 2"), stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (2, "cplxdiag: error: No space left on device.\n")
    (tmp_path / "full.png").symlink_to("/dev/full")
    run = cli("sweep -b vsx -n 10 --no-advice --plot", tmp_path / "full.png")
    assert run.status == 2
    assert "No space left" in run.err


def test_colour_and_locale():
    def output(**settings):
        environment = {
            **os.environ,
            "TERM": "xterm",
            "FORCE_COLOR": "1",
            "NO_COLOR": "",
            **settings,
        }
        return subprocess.check_output(process("div 1 0 --explain"), env=environment)

    assert b"\x1b[1;31mfalse-nan" in output()
    assert b"31m" not in output(NO_COLOR="1")
    plain = output(LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert plain.isascii()
    assert b"\\u" not in plain
