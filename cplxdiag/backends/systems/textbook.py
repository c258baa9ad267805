"""The obvious formulas, which name the cause for a library that is not in the catalogue."""

from functools import partial

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.formulas import division, elementary, product, reciprocal, smith
from cplxdiag.formulas.functions import identities, pieces, textbook
from cplxdiag.formulas.functions.identities import Identities
from cplxdiag.formulas.functions.pieces import LN2, LN10, cosine_by, mirrored, rotated
from cplxdiag.graph.functions import libm
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex


def _textbook(suffix: str, about: str, formulas: dict[str, Formula]) -> Backend:
    source = "formulas/functions/{textbook,identities}.py"
    name = f"textbook-{suffix}" if suffix else "textbook"
    return Backend(name, about, source, formulas, Role.TEXTBOOK, Evidence.DEFINED, "Textbook")


def _on_root_and_log(parts: Identities, exp: Formula = textbook.exp) -> dict[str, Formula]:
    return {
        "rsqrt": partial(textbook.inverse_root, parts.sqrt, parts.divide),
        "log1p": partial(textbook.log1p, parts.log),
        "pow": partial(textbook.power, exp, parts.log, parts.multiply),
        **parts.inverses(),
    }


def _on_modulus(modulus: textbook.Modulus, root: Formula, divide: Formula) -> dict[str, Formula]:
    parts = Identities(
        partial(root, modulus), partial(textbook.log, modulus), product.plain, divide
    )
    return {
        "abs": lambda z: Complex(modulus(z), 0),
        "sgn": partial(textbook.sign, modulus, division.by_real_part),
        "sqrt": parts.sqrt,
        "log": parts.log,
        "log2": partial(textbook.log_over, parts.log, LN2),
        "log10": partial(textbook.log_over, parts.log, LN10),
        **_on_root_and_log(parts),
    }


def _on_exponentials(
    exp: Formula, sinh: Formula, cosh: Formula, divide: Formula
) -> dict[str, Formula]:
    return {
        "expm1": partial(textbook.expm1, exp),
        "sigmoid": partial(textbook.sigmoid, exp, divide),
        "tan": partial(identities.quotient_of, divide, mirrored(sinh), cosine_by(cosh)),
        "tanh": partial(identities.quotient_of, divide, sinh, cosh),
    }


def _circular_too(sinh: Formula, cosh: Formula) -> dict[str, Formula]:
    return {"sin": mirrored(sinh), "cos": cosine_by(cosh), "sinh": sinh, "cosh": cosh}


_cexp, _csinh, _ccosh = (partial(libm, name) for name in ("exp", "sinh", "cosh"))
# The variants that differ in their identity all stand on these accurate parts.
_LIBM = Identities(partial(libm, "sqrt"), partial(libm, "log"), product.plain, smith.smith)
_BY_PARTS = pieces.sinh_by_parts, pieces.cosh_by_parts
_TANH_BY_EXP = partial(identities.tanh_by_exponential, textbook.exp, division.textbook)
_ACOS_BY_ASIN = partial(identities.complement, _LIBM.asin)
_HALF_ANGLE = _on_modulus(textbook.unscaled_modulus, textbook.half_angle_root, division.textbook)

BACKENDS = (
    _textbook(
        "",
        "the definitions: an unscaled modulus, a polar root, sinh/cosh, inverses by logarithms",
        {
            "div": division.textbook,
            "mul": product.plain,
            "reciprocal": partial(reciprocal.one_over, division.textbook),
            "square": partial(product.square, product.plain),
            "abs2": product.squared_modulus,
            "angle": elementary.angle,
            "exp": textbook.exp,
            "exp2": partial(textbook.exp2, textbook.exp),
            **_on_modulus(textbook.unscaled_modulus, textbook.polar_root, division.textbook),
            **_on_exponentials(textbook.exp, *_BY_PARTS, division.textbook),
            **_circular_too(*_BY_PARTS),
        },
    ),
    _textbook(
        "hypot",
        "the definitions, with hypot and Smith's division",
        _on_modulus(textbook.library_modulus, textbook.polar_root, smith.smith)
        | _on_exponentials(textbook.exp, *_BY_PARTS, smith.smith),
    ),
    _textbook(
        "scaled",
        "a modulus scaled by the larger part, and a root whose smaller part is a quotient",
        _on_modulus(textbook.scaled_modulus, textbook.quotient_root, smith.smith),
    ),
    _textbook(
        "libm",
        "the definitions, on the C library's complex sqrt, log and exp",
        _on_root_and_log(_LIBM, _cexp) | _on_exponentials(_cexp, _csinh, _ccosh, smith.smith),
    ),
    _textbook(
        "half-angle",
        "a root whose parts are sqrt((abs z + a)/2) and sqrt((abs z - a)/2)",
        {op: _HALF_ANGLE[op] for op in ("sqrt", "rsqrt", "asin", "acos", "asinh", "acosh")},
    ),
    _textbook(
        "squares",
        "logarithms and quotients of the squared modulus",
        {
            "abs2": partial(textbook.square_of, textbook.library_modulus),
            "sgn": partial(textbook.sign, textbook.library_modulus, division.textbook),
            "sqrt": partial(textbook.quotient_root, textbook.unscaled_modulus),
            "log": textbook.log_by_square,
            "log1p": textbook.log1p_by_square,
            "pow": partial(textbook.power, textbook.exp, textbook.log_by_square, product.plain),
            "atan": mirrored(identities.atanh_by_squares),
            "atanh": identities.atanh_by_squares,
        },
    ),
    _textbook(
        "double-angle",
        "tanh as (sinh 2a + i sin 2b)/(cosh 2a + cos 2b)",
        {"tan": mirrored(textbook.tanh_by_double_angle), "tanh": textbook.tanh_by_double_angle},
    ),
    _textbook(
        "exp",
        "circular and hyperbolic functions from one exponential",
        {
            **_circular_too(identities.sinh_by_exponentials, identities.cosh_by_exponentials),
            "tan": rotated(_TANH_BY_EXP),
            "tanh": _TANH_BY_EXP,
            "sigmoid": partial(identities.sigmoid_by_quotient, textbook.exp, division.textbook),
        },
    ),
    _textbook(
        "difference",
        "inverses from the logarithm of a difference, or a difference of logarithms",
        {
            "asin": _LIBM.asin_by_difference,
            "acos": _LIBM.acos_by_difference,
            "atan": _LIBM.atan_by_two_logs,
            "asinh": _LIBM.asinh_by_difference,
            "atanh": _LIBM.atanh_by_two_logs,
        },
    ),
    _textbook(
        "one-root",
        "acos and acosh from log(z + sqrt(z*z - 1))",
        {"acos": _LIBM.acos_by_one_root, "acosh": _LIBM.acosh_by_one_root},
    ),
    _textbook(
        "complement",
        "asin and acos as pi/2 minus the other, and acosh as i times acos",
        {
            "asin": partial(identities.complement, _LIBM.acos),
            "acos": _ACOS_BY_ASIN,
            "acosh": partial(identities.acosh_by_rotation, _ACOS_BY_ASIN),
        },
    ),
    _textbook(
        "atan2",
        "asin and acos as twice a complex atan2",
        {"asin": _LIBM.asin_by_atan2, "acos": _LIBM.acos_by_atan2},
    ),
)
