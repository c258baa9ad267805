"""Other CPUs get other machine code, and must get the same bits."""

import platform

import pytest

import cplxdiag
from cplxdiag.engines import selection
from tests.support import needs_compiler


@needs_compiler
@pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86-64 CPUs")
@pytest.mark.parametrize("cpu", ["x86-64", "haswell"], ids=["no FMA", "AVX2"])
@pytest.mark.parametrize(
    ("op", "dtype"), [("div", "complex64"), ("lerp", "complex128"), ("mul", "complex32")]
)
def test_older_cpus(cpu, op, dtype, monkeypatch):
    from cplxdiag.engines.llvm import compiler

    if cpu == "haswell" and "+avx2" not in compiler._host()[1]:
        pytest.skip("this CPU has no AVX2")
    compiler._host()
    monkeypatch.setattr(compiler, "_host", lambda: (cpu, "", 8))
    monkeypatch.setattr(selection, "_build", selection._build.__wrapped__)
    compiled, interpreted = (
        cplxdiag.as_json(
            cplxdiag.run_sweep(
                op, dtype=dtype, dist="edge", samples=20_001, engine=engine, advice=False
            )
        )
        for engine in ("compiled", "numpy")
    )
    assert compiled["results"] == interpreted["results"]
