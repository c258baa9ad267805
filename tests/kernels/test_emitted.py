"""Code that --emit prints reads back to the same bits."""

import pytest

import cplxdiag
from cplxdiag.backends.backend import Backend
from cplxdiag.backends.models import trace
from cplxdiag.backends.registry import choose
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import same_bits
from cplxdiag.kernels.ir.entry import read_function
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.source.files import kernel_named
from cplxdiag.kernels.source.loading import load_source
from cplxdiag.ops.registry import OPS
from cplxdiag.report.source_code import _file, _name
from tests.kernels.toolchain import needs_toolchain
from tests.support import LONG, cli, sampled_operands, setting_of

pytestmark = needs_toolchain

UNFUSED = "-ffp-contract=off"


@pytest.mark.parametrize("dtype", ["complex64", *["complex32", "complex128"] * LONG])
def test_c_of_every_arithmetic_backend(dtype, tmp_path):
    settings = [setting_of(op.name, dtype) for op in OPS.values() if op.arithmetic]
    distinct = {s: [*{m.formula: m for m in choose(s, ["all"])}.values()] for s in settings}
    path = tmp_path / "all.c"
    path.write_text(_file("c", [(s, model) for s in settings for model in distinct[s]]))
    held, first = settings[0].fmt.carrier, _name(settings[0], distinct[settings[0]][0])
    loaded = load_source(kernel_named(f"{path}:{first}"), held, 2, "arm64", [UNFUSED])

    def read_back(setting, model):
        def formula(*operands):
            reader, symbol = Reader(loaded.module, loaded.target), f"@{_name(setting, model)}"
            return read_function(reader, symbol, [z.to(held) for z in operands]).to(setting.fmt)

        return trace(Backend(model.name, "", "", {setting.op.name: formula}), setting)

    for setting, models in distinct.items():
        operands = sampled_operands(setting, 100)
        got = emulated(setting, [read_back(setting, model) for model in models], operands)
        for model, a, b in zip(models, got, emulated(setting, models, operands), strict=True):
            assert same_bits(a, b).all(), (setting.op.name, model.name)


CASES = [
    ("c", "c", "accurate", "div", "complex32"),
    ("cuda", "cu", "accurate", "div", "complex32"),
    ("metal", "metal", "accurate", "div", "complex32"),
    ("metal", "metal", "torch-zarch", "lerp", "complex64"),
]
MORE_CASES = [
    (form, ending, backend, op, dtype)
    for form, ending in (("cpp", "cpp"), ("cuda", "cu"), ("metal", "metal"))
    for backend, op in (
        ("accurate", "div"),
        ("accurate", "mul"),
        ("clang", "div"),
        ("torch-scalar", "expm1"),
    )
    for dtype in ("complex64", "complex128")[: 1 if form == "metal" else 2]
    if (form, op) != ("metal", "expm1")
]


@pytest.mark.parametrize(("form", "ending", "backend", "op", "dtype"), CASES + MORE_CASES * LONG)
def test_each_language(form, ending, backend, op, dtype, tmp_path):
    path = tmp_path / f"emitted.{ending}"
    path.write_text(cli(f"backends {backend} --op {op} --dtype {dtype} --emit {form}").out)
    operands = sampled_operands(setting_of(op, dtype), 100)
    spec = f"{path}:{op}_{backend.replace('-', '_')}"
    got = cplxdiag.emulate(op, *operands, backend=spec, dtype=dtype, cflags=UNFUSED)
    assert same_bits(got, cplxdiag.emulate(op, *operands, backend=backend, dtype=dtype)).all()
