"""What PyTorch does on every device: how a tensor's operators reach the kernels."""

from collections.abc import Mapping
from functools import partial

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import Rules, promoting, unmixed
from cplxdiag.formulas import product, reciprocal
from cplxdiag.formulas.composition import swapped
from cplxdiag.graph.functions import step
from cplxdiag.graph.rewrites import Formula

pytorch = partial(Backend, system="PyTorch", versions=("2.13.0",))

LITERALS = ("real literal", "complex literal")


def sums(multiply: product.Product) -> dict[str, Formula]:
    return {"add": partial(product.add, multiply), "sub": partial(product.subtract, multiply)}


def tensor_rules(kernels: Mapping[str, Formula], others: Rules | None = None) -> Rules:
    """Reals are promoted. `others` has the rules between complex operands that are not usual."""

    def with_alpha(alpha: float) -> Formula:
        return lambda x, y: kernels["add"](x, y, x.like(alpha))

    def times_reciprocal(multiply: Formula, inverse: Formula) -> Formula:
        return lambda number, z: multiply(step("reciprocal", inverse(z)), number)

    # x + y and x − y are the add kernel with α = ±1, which multiplies even so.
    by_add_kernel = {"complex + complex": with_alpha(1), "complex - complex": with_alpha(-1)}
    rules = promoting(unmixed(kernels) | by_add_kernel | (others or {}))
    add, multiply = rules["complex + complex"], rules["complex * complex"]
    real_reciprocal = partial(reciprocal.one_over, rules["real / real"])
    # Python turns `number * tensor` into a method of the tensor, and so with + and /.
    for number in LITERALS:
        rules[f"{number} + complex"] = swapped(add)
        rules[f"{number} * complex"] = swapped(multiply)
        rules[f"{number} / complex"] = times_reciprocal(multiply, kernels["reciprocal"])
    rules["real literal / real"] = times_reciprocal(rules["real * real"], real_reciprocal)
    rules["complex literal + real"] = swapped(add)
    rules["complex literal * real"] = swapped(multiply)
    rules["complex literal / real"] = times_reciprocal(multiply, real_reciprocal)
    return rules
