import numpy as np

from cplxdiag.engines import selection
from cplxdiag.formats.floats import BINARY32
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import operand
from tests.support import needs_compiler


@needs_compiler
def test_many_small_calls_come_to_be_compiled_and_keep_their_bits(monkeypatch):
    engines, build = [], selection.build
    monkeypatch.setattr(selection, "build", lambda *args: engines.append(args[1]) or build(*args))
    z = operand("z", BINARY32)
    sinks, values = (store("ratio of parts", z.re / z.im),), np.complex64([1 + 3j, 2 - 7j])
    for _ in range(600):
        results = selection.run(sinks, "auto", 2, {"z": values})
        assert results["ratio of parts"].tolist() == (values.real / values.imag).tolist()
    assert (engines[0], engines[-1]) == ("numpy", "compiled")
    selection.run(sinks, "numpy", 2, {"z": values})
    assert engines[-1] == "numpy"
