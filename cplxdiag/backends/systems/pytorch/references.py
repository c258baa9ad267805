"""The references of PyTorch's test suite, which do not ship."""

from functools import partial

from cplxdiag.backends.backend import EXPRESSIONS, Backend, Evidence, Role
from cplxdiag.backends.operators import Operators, as_in_c
from cplxdiag.backends.systems.pytorch import ibm
from cplxdiag.backends.systems.pytorch.tensors import pytorch
from cplxdiag.formulas import division, lerp, product
from cplxdiag.graph.rewrites import Formula

_TEST_SUITE = "aten/src/ATen/test/vec_test_all_types.h and native/Lerp.h"
_FROM_THE_CLASS = {*ibm.ZARCH.formulas, EXPRESSIONS} - {"div", "mul", "lerp"}


def _reference(
    name: str, about: str, divide: Formula, multiply: product.Product, *shipped_instead: str
) -> Backend:
    formulas: dict[str, Formula] = {
        "div": divide,
        "mul": multiply,
        "lerp": partial(lerp.two_branch, multiply),
    }
    return pytorch(
        name,
        about,
        _TEST_SUITE,
        formulas,
        Role.REFERENCE,
        architecture="x86-64",
        roles=dict.fromkeys(("lerp", EXPRESSIONS), Role.DEFINITION),
        evidences={EXPRESSIONS: Evidence.DEFINED},
        operators=Operators(as_in_c(formulas)),
        shipped_instead=shipped_instead,
    )


BACKENDS = (
    pytorch(
        "zarch",
        "scaled; PyTorch's test reference for IBM Z",
        _TEST_SUITE + "; ops beyond div, mul and lerp as torch-zarch",
        {**ibm.ZARCH.formulas, "lerp": partial(lerp.two_branch, product.fused_bd_ad)},
        Role.REFERENCE,
        architecture="s390x",
        roles={"lerp": Role.DEFINITION, **dict.fromkeys(_FROM_THE_CLASS, Role.SHIPPED)},
        evidences={op: ibm.ZARCH.evidence_of(op) for op in _FROM_THE_CLASS},
        operators=ibm.ZARCH.operators,
        shipped_instead=("torch-zarch",),
    ),
    _reference(
        "vsx",
        "fma; PyTorch's test reference for POWER",
        division.fused_numerator,
        product.fused_bd_ad,
        "torch-vsx",
        "torch-vsx-fused",
    )._replace(architecture="ppc64le"),
    _reference(
        "default",
        "noFma; PyTorch's test reference for AVX",
        division.textbook,
        product.plain,
        "torch-avx2",
        "torch-avx2-tail",
        "torch-scalar",
    ),
)
