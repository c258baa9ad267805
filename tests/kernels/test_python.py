import shutil
import subprocess
import sys

import pytest

from tests.support import by_backend, cli

TEXTBOOK = """
from cplxdiag import Complex, step

def mine(x, y):
    print("tracing")
    norm = step("[bold]a|b*c*[/bold]", y.re * y.re + y.im * y.im)
    return Complex(x.re * y.re + x.im * y.im, x.im * y.re - x.re * y.im).over(norm)
"""


@pytest.fixture
def formula(tmp_path):
    path = tmp_path / "it's mine.py"
    path.write_text(TEXTBOOK)
    return "--formula", f"{path}:mine"


def test_it_gets_what_a_built_in_gets(formula):
    results = by_backend(cli("div 0 1e-36 --dtype complex64 --explain --json", *formula).json)
    assert results["mine"]["value"] == results["default"]["value"]
    assert results["mine"]["cause"]["kind"] == "underflow"
    assert "void div_mine(" in cli("div 1 2 --emit c", *formula).out
    assert "11 operations" in cli("backends mine", *formula).out

    sweep = cli("sweep -b default -n 1e4 --dist wide --search --budget 1e5 --json", *formula).json
    theirs, mine = sweep["results"]
    assert (mine["backend"], mine["status"], mine["rel_u"]) == (
        "mine",
        theirs["status"],
        theirs["rel_u"],
    )
    (replayed,) = cli(mine["worst"]["rel_u"]["command"], "--json").json["results"]
    assert replayed["rel_u"] == mine["rel_u"]["max"]


def test_its_worst_row_in_a_file_replays_with_it(formula, tmp_path):
    (tmp_path / "cases.csv").write_text("x,y\n1,2\n1,1e-200\n")
    table = cli("compare -b default --input", tmp_path / "cases.csv", *formula).out
    (command,) = [line.strip() for line in table.splitlines() if "--formula" in line]
    assert by_backend(cli(command, "--json").json)["mine"]["status"] == "false-nan"


def test_its_names_stay_text(formula):
    command = "div 1 1e-200 --explain"
    assert "underflow in [bold]a|b*c*[/bold]" in cli(command, *formula).out
    assert (
        r"underflow in \[bold\]a\|b\*c\*\[/bold\]"
        in cli(command, *formula, "--format", "markdown").out
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return x if abs(y.re) < 1 else y", "line 4: a symbolic value has no truth value"),
        ("return x.times(max(y.re, y.im))", "larger(a, b)"),
        ("return x / y", "line 4: complex * and / have no single formula"),
        ("return x.times(math.sqrt(y.re))", "line 4: a symbolic value is not a Python float"),
        ("return x.times(y.re ** 2)", "v * v"),
        ("return x + 1", "line 4: cannot combine"),
        ("return x.times(y)", "line 4: cannot combine"),
        ("return where(x.re, x, y)", "takes a condition first"),
        ("return widen(x)", "narrow(result, x)"),
        ("return libm('gamma', x)", "has no cgamma"),
        ("return 1", "must return Complex(re, im)"),
        ("return undefined", "line 4: NameError"),
        ("return (", "line 4: SyntaxError"),
        ("raise SystemExit(0)", "line 4: SystemExit"),
    ],
)
def test_a_mistake_gets_its_line_and_the_way_to_write_it(tmp_path, body, message):
    (tmp_path / "f.py").write_text(
        f"import math\nfrom cplxdiag import *\ndef f(x, y):\n    {body}\n"
    )
    run = cli("div 1 2 --dtype complex64 --formula", f"{tmp_path}/f.py:f")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err


def test_a_wrong_name_or_op_is_refused(formula):
    assert "Did you mean 'mine'" in cli("div 1 2", formula[0], formula[1] + "e").err
    assert "(start, end, weight)" in cli("lerp 1 2 3", *formula).err


@pytest.mark.parametrize(
    "where", ["import helpers\ndef f(x, y):", "def f(x, y):\n    import helpers"]
)
def test_each_file_imports_its_own_neighbour(tmp_path, where):
    options, path = [], [*sys.path]
    for factor in (2, 3):
        folder = tmp_path / str(factor)
        folder.mkdir()
        (folder / "helpers.py").write_text(f"FACTOR = {factor}\n")
        (folder / "live.py").write_text(f"{where}\n    return x * helpers.FACTOR\n")
        (folder / "own.py").write_text(f"{where}\n    return x.times(helpers.FACTOR)\n")
        options += ["--live", f"{folder}/live.py:f", "--formula", f"{folder}/own.py:f"]
    results = cli("div 1 1 -b vsx --json", *options).json["results"]
    assert [result["value"]["re"] for result in results] == [1, 2, 3, 2, 3]
    assert sys.path == path


@pytest.mark.parametrize("option", ["--formula", "--live"])
@pytest.mark.parametrize(
    "source",
    ["def f(x, y):\n    raise ValueError('\\x1b[2J')", "def g(x, y): ...", "def f(x): ..."],
)
def test_escape_codes_in_a_message_stay_text(tmp_path, option, source):
    path = tmp_path / "\x1b[2J.py"
    path.write_text(source)
    run = cli("div 1 2", option, f"{path}:f")
    assert (run.status, "\x1b" in run.err) == (2, False)


def test_what_it_prints_stays_out_of_the_results(tmp_path):
    (tmp_path / "lib.py").write_text("def f(x, y):\n    print('chatter')\n    return x / y\n")
    (tmp_path / "cases.csv").write_text("x,y\n1,2\n")
    command = f"compare -b live --live {tmp_path}/lib.py:f --format jsonl --input"
    run = cli(command, tmp_path / "cases.csv")
    assert (by_backend(run.json)["live"]["status"], run.err) == ("correct", "chatter\n")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_escape_codes_in_its_files_name_stay_text_and_replay(tmp_path):
    path = tmp_path / "it's \x1b[2J\\é.py"
    path.write_text(TEXTBOOK)
    (tmp_path / "cases.csv").write_text("x,y\n1,1e-200\n")
    formula = ("--formula", f"{path}:mine")
    assert "\x1b" not in cli("backends mine --format csv", *formula).out
    table = cli("compare -b mine --input", tmp_path / "cases.csv", *formula).out
    (command,) = [line for line in table.splitlines() if "--formula" in line]
    assert "\x1b" not in table
    words = subprocess.check_output(["bash", "-c", f"printf '%s\\n' {command}"], text=True)
    assert words.splitlines()[-1] == formula[1]
