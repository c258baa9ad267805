import io
import pickle
import random
import sys
from pathlib import Path

import numpy as np
import pytest

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64
from cplxdiag.inputs.tables.rows import read_rows

DIV, ADD, UNARY = ("x", "y"), ("x", "y", "alpha"), ("z",)
X, Y = [1.5 + 2j, -3 + 0j], [0.25j, 4 - 1j]
TABLE = np.array([X, Y]).T.copy()


@pytest.fixture
def read(tmp_path):
    def read(content, names=DIV, fmt=None, scalar=None, suffix=""):
        path = tmp_path / f"cases{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(str(path), names, {"alpha": 1} if names == ADD else {}, fmt, scalar)

    return read


def saved(save, *arrays, **named):
    stream = io.BytesIO()
    save(stream, *arrays, **named)
    return stream.getvalue()


def npy(array):
    return saved(np.save, array)


def npz(**arrays):
    return saved(np.savez_compressed, **arrays)


def claiming(shape):
    header = {"descr": "<c16", "fortran_order": False, "shape": shape}
    return saved(np.lib.format.write_array_header_1_0, header) + bytes(32)


def values(rows):
    return [operand.tolist() for operand in rows.operands]


TEXTS = [
    ("x,y\n1.5+2j,0.25j\n-3,4-1j\n", [2, 3]),
    ("\ufeffY ; X\r\n\r\n 0,25j ; 1,5+2j \r\n;\r\n4-1j;-3", [3, 5]),
    ("X Real\tx.im\tRe(y)\ty_imag\t\t\n1,5\t2\t0\t0,25\t\t\n-3\t0\t4\t-1\t\t\n", [2, 3]),
    ("sep=;\nx;y\n(1.5,2);0.25j\n-3;(4,-1)\n", [3, 4]),
    ("Cases for x, y\nMade,2024\n\nx,y\n# 1,2\n1.5+2j,0.25j\n#old\n-3,4-1j\n", [6, 8]),
    ('id,x,note,y,more\n#1,1.5+2j,"a, b\nc",0.25j\n#2,-3,:(,"(4,-1)",d\n', [2, 4]),
    ("# y,x\n (0+0.25j), (1.5+2j)\n (4-1j), (-3+0j)\n", [2, 3]),
    ("x,y\r1.5+2j,0.25j\rx,y\r-3,4-1j\r", [2, 4]),
    ("x,y_re,y_im\n1.5+2j,0,0.25\n-3,4,-1\n", [2, 3]),
    ("(1.5,2),(0,0.25)\n(-3,0),(4,-1)\n", [1, 2]),
    ("Hard cases\n# x, and its divisor\n1.5,2,0,0.25\n-3,0,4,-1\n", [3, 4]),
    ("1,5;2;0;0,250\n-3;0;4;-1\n", [1, 2]),
    ("```csv\nx,y\n1.5+2j,0.25j\n-3,4-1j\n```\n", [3, 4]),
    # pandas, with and without the columns' names.
    (",0,1\n0,(1.5+2j),0.25j\n1,(-3+0j),(4-1j)\n", [2, 3]),
    ("id,0,1,2,3\n7,1.5,2.0,0.0,0.25\n3,-3.0,0.0,4.0,-1.0\n", [2, 3]),
    ("7,1.5,2.0,0.0,0.25\n3,-3.0,0.0,4.0,-1.0\n", [1, 2]),
    (" x y\n0 (1.5+2j) 0.25j\n1 (-3+0j) (4-1j)\n", [2, 3]),
    ('xr,xi,yr,yi\n"1,5","2,0","0,0","0,25"\n"-3,0","0,0","4,0","-1,0"\n', [2, 3]),
    # C++, Fortran, Julia and C, with spaces between the cells.
    ("(1.5,2) (0,0.25) \n(-3,0) (4,-1) \n", [1, 2]),
    (
        "Two hard cases\n ( 1.5 , 2. )  ( 0. , 0.25 )\n ( -3. , 0. )  ( 4. , -1. )\n",
        [2, 3],
    ),
    ("y x\n0.0 + 0.25im 1.5 + 2.0im\n4.0 - 1.0im -3.0 + 0.0im\n", [2, 3]),
    ("Cases for x and y\nx y\n1.5+2j 0.25j\n-3 4-1j\n", [3, 4]),
    ("1.5 +2i 0 +0.25i\n-3 +0i 4 -1i\n", [1, 2]),
]
# As Excel saves "CSV", "CSV UTF-8" and "Unicode Text".
ENCODED = [
    "x;y;Größe\r\n1,5+2i;0,25i;±1°\r\n-3\xa0;4-i;café\r\n".encode("cp1252"),
    "x,y\r\n1.5+2i,0.25i\r\n−3,4−i\r\n".encode("utf-8-sig"),
    "x\ty\r\n1.5+2i\t0.25i\r\n−3\t4-i\r\n".encode("utf-16"),
]
BINARIES = [
    npy(TABLE),
    npy(np.asfortranarray(TABLE)),
    npy(TABLE.astype(">c16")),
    npz(x=X, y=Y, other=np.array([None])),
    npz(x=[X], y=np.array(Y, ">c8")),
    npz(operands=TABLE),
    npz(X=X, y_real=np.real(Y), **{"Im(y)": np.imag(Y)}),
]


@pytest.mark.parametrize(
    ("content", "lines"),
    TEXTS + [(data, [2, 3]) for data in ENCODED] + [(data, None) for data in BINARIES],
    ids=lambda _: "",
)
def test_every_form_gives_the_same_rows(read, content, lines):
    rows = read(content)
    assert (rows.fmt, values(rows), rows.observed) == (BINARY64, [X, Y], None)
    assert (None if rows.lines is None else rows.lines.tolist()) == lines
    for operand in rows.operands:
        assert operand.dtype == np.complex128 and operand.flags.carray


@pytest.mark.parametrize("content", [TEXTS[0][0].encode(), BINARIES[0], BINARIES[3]], ids=len)
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert values(read_rows("-", DIV, {}, None)) == [X, Y]


@pytest.mark.parametrize("real_view", [False, True])
@pytest.mark.parametrize("between_titles", ["", " ", ", "])
@pytest.mark.parametrize(
    "options", [{}, {"delimiter": ","}, {"delimiter": "\t"}, {"fmt": "%9.3f"}, {"comments": ""}]
)
def test_savetxt(read, real_view, between_titles, options):
    titles = ["y_re", "y_im", "x_re", "x_im"] if real_view else ["y", "x"]
    table = TABLE[:, ::-1].copy() if between_titles else TABLE
    header = between_titles and between_titles.join(titles)
    text = saved(np.savetxt, table.view(float) if real_view else table, header=header, **options)
    assert values(read(text)) == [X, Y]


@pytest.mark.parametrize(("text", "z"), [("−1", -1), ("∞", np.inf), ("z\n−∞\n", -np.inf)])
def test_the_shortest_utf8_files(read, text, z):
    assert values(read(text, UNARY)) == [[z]]


@pytest.mark.parametrize(
    ("content", "ignored"),
    [
        (",x,Größe,y,\n0,1j,a,2,\n".encode("cp1252"), ["column 1", "Größe"]),
        ("1j,2,\n3j,4,\n", ["column 3"]),
        (npz(x=X, y=Y, seed=1), ["seed"]),
    ],
    ids=lambda _: "",
)
def test_what_is_not_read_is_named(read, content, ignored):
    assert [other.name for other in read(content).remarks.ignored] == ignored


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("x,y,observed\n1j,2,\n,,\n3j,4,5\n", [3]),
        (",,\n1j,2,\n3j,4,5\n", [1]),
        ("x,y,observed_re,observed_im\n1j,2,,\n3j,4,5,0\n", []),
    ],
)
def test_empty_results_are_nan_and_empty_rows_are_listed(read, content, lines):
    rows = read(content)
    assert str(rows.observed.tolist()) == "[(nan+nanj), (5+0j)]"
    assert (rows.remarks.empty_results, rows.remarks.empty_lines) == (1, lines)


def test_a_type_in_the_cells_chooses_the_format(read):
    text = "x,y\n1,2\nnp.complex64(0.1+2j),tensor(1.+1.j, device='cuda:0', dtype=torch.complex64)\n"
    rows = read(text)
    assert (rows.fmt, rows.operands[0][1]) == (BINARY32, np.complex64(0.1 + 2j))
    assert read(text, fmt=BINARY64).operands[0][1] == 0.1 + 2j
    with pytest.raises(InputError, match="types conflict"):
        read(text + "np.complex128(1j),1\n")


def test_operands_whose_names_differ_only_in_case_or_look_like_parts(read):
    rows = read("xi,X_im,x,X_re\n1,2,3j,4\n", ("x", "X", "xi"))
    assert values(rows) == [[3j], [4 + 2j], [1]]


def test_baudin_smith_cases():
    path = Path(__file__).parents[1] / "data/cases/baudin-smith.csv"
    x, y = values(read_rows(str(path), DIV, {}, None))
    assert (len(x), x[7], y[7]) == (10, complex(5e-324, 5e-324), complex(1e-323, 5e-324))


@pytest.mark.parametrize(
    "content",
    [
        "Observed,x,y\n3j,1,2\n",
        "x,y,observed_im,observed_re\n1,2,3,0\n",
        "1,2,3j\n",
        "1,0,2,0,0,3\n",
        npy([[1, 2, 3j]]),
        npz(x=1, y=2, observed=[3j]),
        npz(x=1, y=2, Observed=[3j]),
        npz(x=1, y=2, observed_re=[0], observed_im=[3]),
        npz(operands=[[1, 2]], observed=[[3j]]),
    ],
    ids=len,
)
def test_observed(read, content):
    rows = read(content)
    assert (values(rows), rows.observed.tolist()) == ([[1], [2]], [3j])


@pytest.mark.parametrize(
    ("content", "names", "expected"),
    [
        ("z\n(1,2)\n3\n", UNARY, [[1 + 2j, 3]]),
        ("real,imag\n1,2\n", UNARY, [[1 + 2j]]),
        ("0\n1\n-1\n", UNARY, [[0, 1, -1]]),
        ("\tz\n0\t1j\n", UNARY, [[1j]]),
        (",0\n0,1j\n", UNARY, [[1j]]),
        ("1,2\n3j,4\n", UNARY, [[1, 3j]]),
        (npy([1j, 2]), UNARY, [[1j, 2]]),
        ("1,2\n3,4\n", ADD, [[1, 3], [2, 4], [1, 1]]),
        ("alpha,x,y\n3,1,2\n", ADD, [[1], [2], [3]]),
        (npy([[1j, 2, 3]]), ADD, [[1j], [2], [3]]),
        (npz(x=[[1], [2]], y=[3, 4], alpha=5), ADD, [[1, 1, 2, 2], [3, 4, 3, 4], [5] * 4]),
    ],
    ids=lambda _: "",
)
def test_other_ops(read, content, names, expected):
    assert values(read(content, names)) == expected


@pytest.mark.parametrize(
    ("dtype", "fmt"), [("f2", BINARY16), ("f4", BINARY32), (">c8", BINARY32), ("i4", BINARY64)]
)
def test_format_is_the_files_and_a_scalar_does_not_widen_it(read, dtype, fmt):
    rows = read(npz(x=np.ones(2, dtype), y=0.1))
    assert (rows.fmt, rows.operands[1].dtype) == (fmt, fmt.carrier.dtype)
    assert values(rows) == [[1, 1], [fmt.round(0.1)] * 2]


@pytest.mark.parametrize("content", ["x,y,alpha\n.1,1,.1", npz(x=0.1, y=1, alpha=0.1)], ids=len)
def test_the_scalar_is_rounded_to_the_carrier(read, content):
    rows = read(content, ADD, BINARY16, scalar="alpha")
    assert values(rows) == [[float(np.float16(0.1))], [1], [float(np.float32(0.1))]]


def test_text_is_rounded_once(read):
    assert values(read("1.00000005960464477539062500001", UNARY, BINARY32)) == [[1 + 2**-23]]


REFUSALS = [
    ("", DIV, "it is empty"),
    ("# nothing\n\n", DIV, "no rows"),
    ("x,y\n", DIV, "no rows"),
    ("x,y\n1,2\n\n3,4k\n", DIV, r"line 4, column 2 \(y\): cannot read '4k'"),
    ("x,y\n1\n", DIV, "line 2, column 2 .* empty"),
    ("x,y\n1,1e39\n", DIV, "line 2, column 2 .* too large for complex64"),
    ("x,y\n1,2\n#DIV/0!,#N/A\n", DIV, "line 3, column 1"),
    ("x,y\n1,5,2,5\n", DIV, "line 2 has 4 cells, but the header has 2"),
    ("x;y\n1,234;2\n", DIV, "line 2: the ',' in '1,234' may mark decimals or thousands"),
    ("x;y\n1,5;2\n1.234;2\n", DIV, "line 3: the '.' in '1.234' may mark"),
    ('x,y,note\n1,2,"\n3,4,"\n', DIV, "line 2 opens a quote"),
    ("1,2\nx,y\n3,4\n", DIV, "line 1 is a row above the header"),
    ("x,y,X\n1,2,3\n", DIV, "columns 1 and 3 are both x"),
    ("x,b\n1,2\n", DIV, "needs either one column y .* neither"),
    ("x,y,observed_re\n1,2,3\n", DIV, "but has observed_re"),
    ("x,x_re,x_im,y\n1,2,3,4\n", DIV, "but has x, x_re, x_im"),
    ("a,b\n1,2\n", DIV, "line 1: 'a,b' is neither"),
    ("1k,2k\n1,2\n", DIV, "line 1, column 1"),
    ("oops\n1\n", UNARY, "line 1: 'oops' is neither"),
    ("1j,2,3,4\n", DIV, "4 columns do not fit"),
    ("1,2\n", UNARY, "ambiguous. Add a header: 'z,observed' or 'z_re,z_im'"),
    ("1j,2,3\n", ADD, "'x,y,observed' or 'x,y,alpha'"),
    ("x,y\n" + "1" * 10**6, DIV, "line 2 is longer than"),
    (bytes(range(256)), DIV, "or text in UTF-8"),
    (ENCODED[2][:-1], DIV, "UTF-16 text that is cut short"),
    ("0,(1+2j),3j\n1,4j,5j\n", DIV, "may be an index.*'x,y,observed' or 'index,x,y'"),
    ("7,(1+2j),3j\n3,4j,5j\n", DIV, "may be an index"),
    ("0,1,2,3\n1.0,2.0,3.0,1.0\n", DIV, "or the column numbers"),
    ("0\n(1+2j)\n", UNARY, "or the column numbers"),
    ("1.0,2.0,3.0,\n4.0,5.0,6.0,\n", DIV, "padding or missing.*'x_re,x_im,y_re,y_im'"),
    ('z\n1j\n""\n2j\n', UNARY, r"line 3, column 1 \(z\): it is empty"),
    ("x,xi,y,yi\n1,2,3,4\n", DIV, "but has x, xi"),
    ("x,imag,y,imag\n1,2,3,4\n", DIV, "'imag' may be its imaginary part"),
    ("x,x.1,y,y.1\n1,2,3,4\n", DIV, "'x.1' may be its imaginary part"),
    ("x y observed\n1j  3j\n", DIV, "an empty cell has no place"),
    ("# y x\n1 2 3 4\n", DIV, "line 2 has 4 cells, but the header has 2"),
    ("x y abs err rel err\n1 2 3 4\n", DIV, "line 2 has 4 cells, but the header has 6"),
    ("b a\n1 2\n", DIV, "line 1: 'b a' is neither"),
    (npz(x=TABLE.real, y=TABLE.imag), DIV, "may hold real and imaginary parts"),
    (npz(x=np.ones((2, 3)), y=Y[0]), DIV, "may hold real and imaginary parts"),
    (npz(x=[1.0], xj=[2.0], y=[3j]), DIV, "'xj' may be its imaginary part"),
    (npz(x_re=X, x_im=X, y=Y), DIV, "must be real"),
    (npz(x=X, X=X, y=Y), DIV, "are both x"),
    (npy(TABLE)[:-1], DIV, "cut short"),
    (npy(TABLE)[:20], DIV, "no valid .npy header"),
    (npy(TABLE) * 2, DIV, "followed by other data"),
    (claiming((10**15, 2)), DIV, "cut short"),
    (claiming((-1, -2)), DIV, "no rows"),
    (npy(TABLE[:0]), DIV, "no rows"),
    (npy(TABLE.astype(object)), DIV, "pickled objects"),
    (npy([["1", "2"]]), DIV, "must hold numbers"),
    (npy(X), DIV, r"shape \(2,\), but needs one row a case"),
    (npy([[1.0, 2.0]]), UNARY, "or real and imaginary parts"),
    (npy([[1, 2], [3, 1e-60]]), DIV, "row 2 of y is too small"),
    (npz(x=X, y=Y)[:-9], DIV, "cut short"),
    (npz(x=X), DIV, "no array named y"),
    (npz(x=X, operands=TABLE), DIV, "both an array and a column"),
    (npz(x=X, y=[1, 2, 3]), DIV, "do not broadcast"),
    (npz(x=np.ones((10**4, 1)), y=np.ones(10**4)), DIV, "broadcast to over"),
    (npz(x=[[1], [2]], y=Y, observed=X), DIV, "observed has shape"),
]


@pytest.mark.parametrize(
    ("content", "names", "message"), REFUSALS, ids=[row[2] for row in REFUSALS]
)
def test_refusal_names_the_cause(read, content, names, message):
    with pytest.raises(InputError, match=message):
        read(content, names, BINARY32)


def test_a_pickle_is_refused(read):
    with pytest.raises(InputError, match="or a pickle"):
        read(pickle.dumps(TABLE), suffix=".npy")


@pytest.mark.parametrize("name", ["missing.csv", "."])
def test_unreadable_path(tmp_path, name):
    with pytest.raises(InputError, match="cannot read"):
        read_rows(str(tmp_path / name), DIV, {}, None)


@pytest.mark.parametrize(("delimiter", "point"), [(",", "."), (";", ","), ("\t", ".")])
def test_random_rows_round_trip(read, delimiter, point):
    parts = np.frombuffer(random.Random(1).randbytes(8 * 4 * 300)).reshape(-1, 4)
    parts = parts[~np.isnan(parts).any(axis=1)]
    lines = [
        delimiter.join(repr(part).replace(".", point) for part in row) for row in parts.tolist()
    ]
    assert np.column_stack(read("\n".join(lines)).operands).tobytes() == parts.tobytes()


def test_damaged_files_are_read_or_refused(read):
    rng = random.Random(2)
    samples = [text.encode() for text, _ in TEXTS] + ENCODED + BINARIES
    refused = 0
    for _ in range(3000):
        data = bytearray(rng.choice(samples))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            alphabet = rng.choice([b'"\n\r\t\0,;#() 019-.xyj', range(256)])
            data[at : at + rng.randint(0, 2)] = rng.choices(alphabet, k=rng.randint(0, 2))
        try:
            rows = read(bytes(data), rng.choice([DIV, DIV, ADD, UNARY]))
        except InputError as error:
            assert "\n" not in str(error)
            refused += 1
        else:
            assert {operand.shape for operand in rows.operands} == {(rows.operands[0].size,)}
    assert 100 < refused < 2900
