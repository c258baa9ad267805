"""Expressions as the op of each command."""

import numpy as np
import pytest

import cplxdiag
from cplxdiag.formats.floats import BINARY64
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting
from tests.support import by_backend, cli, number, sampled_operands


def test_a_reciprocal_and_a_product_lose_the_last_bit():
    result = by_backend(cli("compare --op 'x*(1/y)' 49 49 -b gcc --json").json)["gcc"]
    assert (number(result["value"]), result["status"]) == (1 - 2**-53, "inexact")


def test_a_negative_power_blames_the_overflow():
    z = "3.0970525512789054e+24+4.725189085613696e+25j"
    record = cli(f"compare --op 'z**-12' {z} -b cpython --explain --json").json
    assert number(record["reference"]) == 5.562684646268003e-309 + 5.562684646268e-309j
    (result,) = record["results"]
    assert result["status"] == "false-zero"
    assert "overflows" in result["cause"]["sentence"]


def test_a_worst_case_replays_whatever_the_operands_are_called():
    sweep = "sweep --op '-key*rows + result' -b gcc -n 200 --dist cancel --engine numpy --no-advice"
    (result,) = cli(f"{sweep} --json").json["results"]
    (replayed,) = cli(result["worst"]["ulp"]["command"], "--json").json["results"]
    assert replayed["ulp"]["max"] == pytest.approx(result["ulp"]["max"], rel=1e-6)


@pytest.mark.parametrize("text", ["a*a*a - b", "z**3 - 1", "1j*x + conj(y)*y", "1/x + y"])
def test_cancel_samples_cancel(text):
    """In one part and in the whole result, against the size of the terms."""
    setting = Setting(op_named(text), BINARY64)
    operands = [z.reshape(4, -1)[2] for z in sampled_operands(setting, 300)]
    result = cplxdiag.correctly_rounded(text, *operands)
    scale = setting.op.scale(*map(abs, operands))
    assert np.mean(np.minimum(abs(result.real), abs(result.imag)) < 1e-4 * scale) > 0.5
    assert np.mean(abs(result) < 1e-4 * scale) > 0.1
