"""--formula and --live with source files, as a user gives them."""

import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

import cplxdiag
from cplxdiag.formats.arrays import same_bits
from cplxdiag.kernels.source import to_ir
from tests.kernels.toolchain import needs_toolchain, recording
from tests.support import by_backend, cli, number, sampled_operands, setting_of

pytestmark = needs_toolchain

PAIR = "template <typename T> struct Pair { T re, im; };\n"
TEXTBOOK = """\
template <typename T> struct Pair { T re, im; };

template <typename T>
Pair<T> divide(Pair<T> x, const Pair<T>& y) {
  T denom = y.re * y.re + y.im * y.im;
  return {(x.re * y.re + x.im * y.im) / denom, (x.im * y.re - x.re * y.im) / denom};
}
"""
PRODUCT = "{x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re}"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def matches(spec, op, dtype, backend, **options):
    recorded = recording(op, dtype)
    got = cplxdiag.emulate(op, *recorded["operands"].T, backend=spec, **options)
    return same_bits(got, recorded[backend]).all()


def value(command, row):
    return number(by_backend(cli(f"{command} --json").json)[row]["value"])


def refusal(command):
    run = cli(command)
    assert (run.status, run.out) == (2, "")
    return run.err


def test_a_template_is_explained_by_line_and_replayed():
    written("kernel.cpp", TEXTBOOK)
    own = "--formula kernel.cpp:divide --target s390x --cflags '-DA -DB' -b divide"
    assert "kernel.cpp:5, denom overflows" in cli(f"div 1 1e200 {own}").out
    sweep = cli(f"sweep -n 2000 --no-advice {own} --json").out
    replay = re.search(r'"(cplxdiag div [^"]*)"', sweep)[1]
    assert shlex.split(replay)[-4:] == ["--target", "s390x", "--cflags", "-DA -DB"]
    assert cli(replay).status == 0


@pytest.mark.parametrize(
    ("target", "backend"), [("x86-64", "numpy-nofma"), ("arm64-macos", "numpy")]
)
def test_an_overload_is_fused_where_the_target_fuses(target, backend):
    overloads = (
        f"Pair<{t}> mul(Pair<{t}> x, Pair<{t}> y) {{ return {PRODUCT}; }}"
        for t in ("float", "double")
    )
    written("k.cpp", f"namespace mine {{ {PAIR} {' '.join(overloads)} }}")
    assert matches(
        "k.cpp:mine::mul", "mul", "complex64", backend, target=target, cflags="-std=c++11"
    )


def test_standard_complex_and_the_runtime():
    written("k.h", "#include <complex>\ntemplate <class C> auto divide(C x, C y) { return x / y; }")
    assert matches("k.h:divide", "div", "complex128", "gcc", target="x86-64")
    assert "libgcc is assumed" in cli("div 1 3 --formula k.h:divide --target x86-64").out


@pytest.mark.parametrize("target", ["x86-64", "arm64", "ppc64le", "s390x"])
@pytest.mark.parametrize(("dtype", "part"), [("complex64", "float"), ("complex128", "double")])
def test_c_in_each_abi(target, dtype, part):
    body = "{ pair z = { .re = x.re * y->re - x.im * y->im, .im = x.re * y->im + x.im * y->re }; "
    text = (
        f"typedef struct {{ {part} re, im; }} pair;\nstatic inline pair mul(pair x, const pair *y)"
    )
    written("k.c", f"{text} {body} return z; }}")
    assert matches(
        "k.c:mul", "mul", dtype, "numpy-nofma", target=target, cflags="-ffp-contract=off"
    )
    other = "complex128" if dtype == "complex64" else "complex64"
    message = refusal(f"compare --op mul 1 2 --formula k.c:mul --target {target} --dtype {other}")
    assert "for another, give --dtype" in message


def test_c_complex_and_a_real_result():
    written(
        "k.c",
        "#include <complex.h>\n"
        "float complex divide(float complex x, float complex y) { return x / y; }\n"
        "float modulus(float complex z) { return cabsf(conjf(z)); }\n"
        "float complex power(float complex x, float complex y) { return cpowf(x, y); }\n"
        "float complex root(float complex z) { return csqrtf(z); }\n",
    )
    options = {"target": "x86-64", "cflags": "-rtlib=compiler-rt"}
    assert matches("k.c:divide", "div", "complex64", "clang", **options)
    assert matches("k.c:root", "sqrt", "complex64", "torch-scalar", target="s390x")
    operands = sampled_operands(setting_of("pow", "complex64"), 100)
    read, wanted = (
        cplxdiag.emulate("pow", *operands, backend=b) for b in ("k.c:power", "torch-scalar")
    )
    assert same_bits(read, wanted).all()
    own = "3+4j --op abs --dtype complex64 --formula k.c:modulus --live k.c:modulus --target s390x"
    assert value(f"compare {own}", "modulus") == value(f"compare {own}", "live") == 5


def test_cuda():
    written(
        "k.cu",
        "#include <cuComplex.h>\n#include <cuda_fp16.h>\n"
        "__device__ __forceinline__ cuComplex divide(cuComplex x, cuComplex y) {\n"
        "  return cuCdivf(x, y); }\n"
        "__device__ half2 mul(half2 x, half2 y) {\n"
        "  return {__hfma(x.x, y.x, -(x.y * y.y)), __hfma(x.x, y.y, x.y * y.x)}; }\n"
        "__global__ void all(float2* z) { z[threadIdx.x] = divide(z[0], z[1]); }\n",
    )
    assert matches("k.cu:divide", "div", "complex64", "cucomplex", target="x86-64")
    operands = sampled_operands(setting_of("mul", "complex32"), 200)
    got, wanted = (
        cplxdiag.emulate("mul", *operands, dtype="complex32", backend=b)
        for b in ("k.cu:mul", "numpy")
    )
    assert same_bits(got, wanted).all()


@pytest.mark.parametrize("dtype", ["complex32", "complex64"])
def test_metal(dtype):
    written(
        "k.metal",
        "#include <metal_stdlib>\nusing namespace metal;\n"
        "constant float one = 1.0;\n"
        "template <typename T> T divide(T x, const thread T& y) {\n"
        "  T flipped = select(x.yx, -x.yx, bool2(false, true));\n"
        "  return (x * y.x + flipped * y.y) / dot(y, y) * T(one); }\n"
        "kernel void all(device float2* z [[buffer(0)]], uint i [[thread_position_in_grid]]) {\n"
        "  z[i] = divide(z[0], z[1]); }\n",
    )
    operands = sampled_operands(setting_of("div", dtype), 200)
    got = cplxdiag.emulate("div", *operands, dtype=dtype, backend="k.metal:divide", target="x86-64")
    assert same_bits(got, cplxdiag.emulate("div", *operands, dtype=dtype, backend="rust")).all()


@pytest.mark.parametrize(
    ("statement", "flags", "reason"),
    [
        ("while (x.re > 1) x.re /= 2;", "", "k.c:4: .*this loop ends when the operands say so"),
        ("x.re = mystery(x.re);", "", "k.c:4: .*calls mystery"),
        ('__asm__("nop");', "", "k.c:4: .*inline assembly"),
        (
            "x.re = x.re * y.re + x.im;",
            "-ffp-contract=fast",
            r"k.c:4: .*fast-math flags \(contract",
        ),
        ("x.re = x.re * (long double)y.re;", "", "k.c:4: .*long double"),
        ("static int calls; if (++calls > 9) x = y;", "", "keeps state between calls"),
        ("static double last; x.im = last; last = y.re;", "", "keeps state between calls"),
        ("double unset; x.re += unset;", "", "never set"),
        ("if (x.re > 1) { x.re /= 2; x = f(x, y); }", "", "k.c:4: .*recurses"),
        ("extern double k; x.re *= k;", "", "k.c:4: .*defined elsewhere"),
    ],
)
def test_what_is_not_certain_is_refused(statement, flags, reason):
    head = (
        "typedef struct { double re, im; } pair;\ndouble mystery(double);\npair f(pair x, pair y) {"
    )
    written("k.c", f"{head}\n{statement}\nreturn x; }}")
    message = refusal(f"div 1 2 --formula k.c:f --target x86-64 --cflags='{flags}'")
    assert re.search(reason, message)
    assert "give --live k.c:f" in message


def test_a_variable_that_one_path_leaves_unset_never_looks_right():
    written("k.c", "double f(_Complex double z) { double r; if (__real__ z > 0) r = 2; return r; }")
    got = cplxdiag.emulate("abs", [2.0, -2.0], backend="k.c:f")
    assert got[0] == 2
    assert np.isnan(got[1])


def test_messages(monkeypatch):
    written("k.cpp", TEXTBOOK)
    written("bad.cpp", "int one() {\n  return two;\n}")
    assert "bad.cpp:2:10: error: use of undeclared identifier 'two'" in refusal(
        "div 1 2 --formula bad.cpp:one"
    )
    assert "has no function dvide" in refusal("div 1 2 --formula k.cpp:dvide")
    assert "as in kernel.cpp:divide" in refusal("div 1 2 --formula k.cpp")
    assert "as in kernel.cpp:divide" in refusal("div 1 2 --formula 'k.cpp:a;b'")
    assert "no file 'none.cu'" in refusal("div 1 2 --formula none.cu:f")
    assert "Did you mean 's390x'" in refusal("div 1 2 --formula k.cpp:divide --target s390")
    assert "none is given" in refusal("div 1 2 --target s390x")
    assert "none is given" in refusal("div 1 2 --cflags=-O1 --live numpy")
    assert "always runs on this machine" in refusal("div 1 2 --live k.cpp:divide --target arm64")
    monkeypatch.setenv("CLANG", "no-such-clang")
    assert "pip install 'cplxdiag[kernels]'" in refusal("div 1 2 --formula k.cpp:divide")
    monkeypatch.setattr("cplxdiag.kernels.source.formula.can_compile", lambda: False)
    assert "needs llvmlite" in refusal("div 1 2 --formula k.cpp:divide")


def test_the_cache_is_used_and_never_stale(monkeypatch):
    compiles, real = [], to_ir.compile_first
    monkeypatch.setattr(to_ir, "compile_first", lambda *args: compiles.append(real(*args)))
    written("k.c", '#include "sub/k.h"\ndouble f(_Complex double z) { return K; }')
    written("late/k.h", "")
    for folder in ("early/sub", "late/sub"):
        Path(folder).mkdir(parents=True)

    def constant():
        return cplxdiag.emulate("abs", 1.0, backend="k.c:f", cflags="-Iearly -I late").real

    written("late/sub/k.h", "#define K 1")
    assert constant() == 1
    assert constant() == constant() == 1
    assert len(compiles) <= 2  # a file as new as the compile itself is not trusted
    written("late/sub/k.h", "#define K 2")
    assert constant() == constant() == 2
    written("early/sub/k.h", "#define K 3")
    assert constant() == 3


def test_live_source_runs_what_cannot_be_read():
    loop = "while (y.re > 1) { y.re /= 2; y.im /= 2; x.re /= 2; x.im /= 2; }\n  T denom"
    written(
        "k.cpp",
        TEXTBOOK.replace("const Pair<T>& y", "Pair<T> y").replace("T denom", loop)
        + "int elsewhere(); int other() { return elsewhere(); }",
    )
    assert value("div 1e300 1e300 --live k.cpp:divide --cflags=-O1", "live") == 1


@pytest.mark.parametrize(("dtype", "part"), [("complex64", "float"), ("complex128", "double")])
def test_a_built_library_in_each_convention(dtype, part):
    written(
        "k.c",
        f"typedef _Complex {part} C;\n"
        "C by_value(C x, C y) { return x - 2 * y; }\n"
        "C by_reference(const C *x, const C *y) { return *x - 2 * *y; }\n"
        "void by_arrays(const C *x, const C *y, C *z) { *z = *x - 2 * *y; }\n",
    )
    subprocess.run(["gcc", "-shared", "-fPIC", "k.c", "-o", "k.so"], check=True)
    for name in ("by_value", "by_reference", "by_arrays"):
        assert value(f"div 1+2j 3+5j --dtype {dtype} --live k.so:{name}", "live") == -5 - 8j
    assert "exports no other" in refusal("div 1 2 --live k.so:other")
    assert "give --live k.so:by_value" in refusal("div 1 2 --formula k.so:by_value")


def test_a_compile_error_comes_with_the_compilers_own_report(tmp_path):
    source = tmp_path / "broken.c"
    source.write_text("float _Complex f(float _Complex x, float _Complex y) { return x / y +; }\n")
    result = cli(f"div 1 2 --dtype complex64 --formula {source}:f")
    assert result.status == 2
    assert result.err.startswith(f"cplxdiag: error: {source} does not compile")
    assert "return x / y +;" in result.err
