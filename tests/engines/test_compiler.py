"""Other CPUs get other machine code, and must get the same bits."""

import platform

import pytest

import cplxdiag
from cplxdiag.sweep.statistics import scoring_loop
from tests.support import needs_compiler


@needs_compiler
@pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86-64 CPUs")
@pytest.mark.parametrize(
    ("cpu", "as_avx512", "is_wide", "op", "dtype"),
    [
        pytest.param("x86-64", False, True, "div", "complex64", id="no FMA"),
        pytest.param("x86-64", False, False, "mul", "complex128", id="no FMA, binary64"),
        pytest.param("haswell", False, True, "lerp", "complex128", id="AVX2"),
        pytest.param("haswell", False, False, "mul", "complex32", id="AVX2, binary16"),
        pytest.param("haswell", True, True, "div", "complex64", id="16 lanes, masks of bits"),
        pytest.param("haswell", True, False, "mul", "complex128", id="8 lanes, masks of bits"),
    ],
)
def test_other_cpus(cpu, as_avx512, is_wide, op, dtype, monkeypatch):
    from cplxdiag.engines.llvm import compiler

    if cpu == "haswell" and "+avx2" not in compiler._host()[1]:
        pytest.skip("this CPU has no AVX2")
    compiler._host()
    monkeypatch.setattr(compiler, "_host", lambda: (cpu, "", as_avx512))
    monkeypatch.setattr(compiler, "_SHORT_PROGRAM", 10**6 if is_wide else 0)
    monkeypatch.setattr(scoring_loop, "FEWEST_FOR_ONE_PROGRAM", 0)
    monkeypatch.setattr(scoring_loop, "_HELD", {})
    monkeypatch.setattr(scoring_loop, "_program", scoring_loop._program.__wrapped__)
    compiled, interpreted = (
        cplxdiag.as_json(
            cplxdiag.run_sweep(
                op, dtype=dtype, dist="edge", samples=20_001, engine=engine, advice=False
            )
        )
        for engine in ("compiled", "numpy")
    )
    assert compiled["results"] == interpreted["results"]
