"""LLVM IR that the user gives, or that another program embeds."""

import math
import shutil
import subprocess

import numpy as np
import pytest

import cplxdiag
from cplxdiag import Complex, InputError, copysign, fma, where
from cplxdiag.backends.registry import choose
from cplxdiag.formats.arrays import same_bits
from cplxdiag.graph.nodes import without_names
from cplxdiag.kernels.ir.bits import Const, Float, Undefined
from cplxdiag.kernels.ir.module import Module, canonical_text
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.ir.slices import join
from cplxdiag.kernels.ir.views import as_real
from cplxdiag.kernels.rows import own_rows
from cplxdiag.kernels.targets import TARGETS
from tests.kernels.toolchain import recording
from tests.support import ROOT, cli, needs_compiler, setting_of

pytestmark = needs_compiler

SETTING = setting_of("div", "complex64")


@pytest.fixture
def function(tmp_path):
    """A function of a + bi and c + di, whose body computes the real %r."""

    def written(body, before=""):
        path = tmp_path / "k.ll"
        head = "define float @f(float %a, float %b, float %c, float %d)"
        path.write_text(f"{before}\n{head} {{\n{body.replace(';', chr(10))}\nret float %r\n}}\n")
        return f"{path}:f"

    return written


def graph(spec, target=None, cflags=None):
    rows = own_rows(SETTING, [spec], [], target, cflags, set())
    return choose(SETTING, [rows[0].name], rows)[0].formula


def test_fmuladd_follows_the_target(function):
    spec = function("%r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)")
    (a, b), (c, _) = SETTING.operands
    assert (
        graph(spec, "x86-64")[0] is graph(spec, "arm64", "-ffp-contract=off")[0] is (a * b + c).node
    )
    for target in set(TARGETS) - {"x86-64"}:
        assert graph(spec, target)[0] is fma(a, b, c).node


@pytest.mark.parametrize(
    ("steps", "by_hand"),
    [
        ("%k = xor i32 %i, -2147483648", lambda a, b: -a),
        ("%k = and i32 %i, 2147483647", lambda a, b: abs(a)),
        ("%k = or i32 %i, -2147483648", lambda a, b: -abs(a)),
        (
            "%m = and i32 %i, 2147483647; %s = and i32 %j, -2147483648; %k = or i32 %s, %m",
            copysign,
        ),
        (
            "%t = fcmp olt float %a, %b; %m = sext i1 %t to i32; %n = xor i32 %m, -1;"
            "%p = and i32 %m, %i; %q = and i32 %j, %n; %k = or i32 %p, %q",
            lambda a, b: where(a < b, a, b),
        ),
    ],
)
def test_integer_idioms_become_float_steps(function, steps, by_hand):
    casts = "%i = bitcast float %a to i32; %j = bitcast float %b to i32"
    spec = function(f"{casts}; {steps}; %r = bitcast i32 %k to float")
    assert graph(spec) == without_names(Complex(by_hand(*SETTING.operands[0]), 0).nodes)


@pytest.mark.parametrize(
    ("target", "wanted"),
    [
        ("x86-64", [-(2**31), -(2**31), -(2**31), -2]),
        ("arm64", [2**31, -(2**31), 0, -2]),
        ("s390x", [2**31, -(2**31), -(2**31), -2]),
    ],
)
def test_a_conversion_out_of_range_is_the_targets(function, target, wanted):
    spec = function("%i = fptosi float %a to i32; %r = sitofp i32 %i to float")
    x = np.array([1e20, -1e20, math.nan, -2.9], np.complex64)
    assert cplxdiag.emulate("div", x, x, backend=spec, target=target).real.tolist() == wanted


@pytest.mark.parametrize(
    ("name", "wanted"),
    [("maxnum", [2, 2, 0.0]), ("maximum", [math.nan, math.nan, 0.0]), ("minimumnum", [2, 2, -0.0])],
)
def test_nan_and_zeros_in_extremes(function, name, wanted):
    spec = function(f"%r = call float @llvm.{name}.f32(float %a, float %c)")
    x, y = np.array([[math.nan, 2, -0.0], [2, math.nan, 0.0]], np.complex64)
    got = cplxdiag.emulate("div", x, y, backend=spec, target="arm64")
    assert same_bits(got, np.array(wanted, np.complex64)).all()


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("%r = fadd nsz float %a, %b", r"fast-math flags \(nsz\)"),
        ("%r = fadd float %a, poison", "never set"),
        ("%r = frem float %a, %b", "the instruction frem"),
        ("%r = call float @llvm.powi.f32.i32(float %a, i32 3)", "calls llvm.powi"),
        ("br label %l; l: br i1 true, label %l, label %e; e: %r = fneg float %a", "runs for more"),
        ("%r = fadd float %a", "cannot parse it"),
    ],
)
def test_refusals(function, body, reason, monkeypatch):
    monkeypatch.setattr("cplxdiag.kernels.ir.reader.MOST_INSTRUCTIONS", 100)
    with pytest.raises(InputError, match=reason):
        graph(function(body))


def test_bitcode(function, tmp_path):
    from llvmlite import binding

    spec = function("%r = fdiv float %a, %c")
    module = binding.parse_assembly((tmp_path / "k.ll").read_text())
    (tmp_path / "k.bc").write_bytes(module.as_bitcode())
    assert graph(f"{tmp_path}/k.bc:f") == graph(spec)
    with pytest.raises(InputError, match="Did you mean 'f'"):
        graph(f"{tmp_path}/k.bc:ff")


def test_a_gpu_kernel_on_buffers_with_functions_of_its_own():
    text = """
    declare float @air.dot.v2f32(<2 x float>, <2 x float>)
    define void @kernel(ptr addrspace(1) %out, ptr addrspace(2) %in, i32 %thread) {
      %place = getelementptr <2 x float>, ptr addrspace(2) %in, i32 %thread
      %z = load <2 x float>, ptr addrspace(2) %place
      %r = call float @air.dot.v2f32(<2 x float> %z, <2 x float> %z)
      store float %r, ptr addrspace(1) %out
      ret void
    }"""

    def dot(op):
        a, b, c, d = map(as_real, op.lanes(0) + op.lanes(1))
        return Float(32, fma(b, d, a * c))

    reader = Reader(Module(canonical_text(text)), TARGETS["arm64-macos"], {"air.dot": dot})
    a, b = SETTING.operands[0]
    given, out = (
        reader.add_buffer(join([Float(32, a), Float(32, b)])),
        reader.add_buffer(Undefined(32)),
    )
    reader.call("@kernel", [out, given, Const(32, 0)])
    assert as_real(reader.objects[out.base]).node is fma(b, b, a * a).node


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs Rust")
def test_the_rust_example(tmp_path):
    path = tmp_path / "divide.ll"
    flags = ["--crate-type=lib", "--emit=llvm-ir", "-g", "-O", "-o", path]
    subprocess.run(["rustc", *flags, ROOT / "examples" / "divide.rs"], check=True)
    recorded = recording("div", "complex128")
    got = cplxdiag.emulate("div", *recorded["operands"].T, backend=f"{path}:divide")
    assert same_bits(got, recorded["rust"]).all()
    assert "divide.rs:9, denom overflows" in cli(f"div 1 1e200 --formula {path}:divide").out
