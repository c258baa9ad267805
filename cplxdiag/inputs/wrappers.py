"""The brackets, constructors and named constants around a pasted number, in lower case."""

import re
from typing import NamedTuple

from cplxdiag.inputs.type_names import CONSTANTS, TORCH_DEFAULT, TYPE_FORMATS, known_types

_NAMESPACES = r"(?:\w++(?:\.|::))*"
_CONTAINER = r"(?:metatensor|tensor|(?:device|nd)?array|vec!?)"
# Each constructor, and the type of its parts. Where that is "", the pattern's group names it.
_CONSTRUCTORS = {
    r"complex(?:::)? ?[<{] ?(?:\w+::)?([\w ]+?) ?[>}](?:::new)?": "",
    # Rust's names count the bits of one part, and Julia's too; NumPy's and Go's count both.
    r"complex32::new|complexf32": "float32",
    r"complex64::new|complexf64": "float64",
    r"complexf16": "float16",
    r"(complex(?:32|64|128|256)|cdouble|csingle|cfloat|clongdouble)": "",
    r"(?:make_|simd_|packed_)?(half|float|double)2": "",
    r"make_(?:cu|hip)(float|double)complex": "",
    r"cmplxf|make_(?:cu|hip)complex": "float",
    r"dcmplx": "double",
    r"cmplxl": "long double",
    r"(complex|cmplx)(?:::new)?": "",
}
_BRACKETS = r" ?(?P<brackets>\(.*\)|\[.*\]|\{.*\})"
_KEYWORD = (
    r", ?(dtype|device|grad_fn|requires_grad|weak_type|kind|shape) ?= ?"
    r"(\([\d, ]*+\)|[^,()]*+)(?=,|$)"
)

_CONSTANT_NAME = "|".join(CONSTANTS)
_CONSTANT = (
    rf"\b(?:(flt|dbl|half|flt16)_({_CONSTANT_NAME})\b"
    rf"|(?:std::)?numeric_limits<(half|float|double)>::({_CONSTANT_NAME})\(\))"
)


class Unwrapped(NamedTuple):
    body: str
    bracketed: bool = False
    # In a list, an array or a tensor, where a comma separates numbers and not parts.
    listed: bool = False
    # The type that the outermost wrapper with a type names.
    types: tuple[str, ...] = ()


def unwrapped(text: str) -> Unwrapped:
    inside = Unwrapped(_as_a_call(text))
    while inside.body.endswith((")", "]", "}")) and (inner := _one_layer_off(inside.body)):
        # [(1,2)] is a list of one pair, but NumPy and PyTorch take that for two numbers.
        listed = inner.listed or (inside.listed and bool(re.search("array|tensor", text)))
        inside = Unwrapped(inner.body, True, listed, inside.types or inner.types)
    return inside


def with_constants_spelt_out(text: str) -> str:
    """FLT_MAX and its kind become hex, in a cast to their type."""

    def spelt_out(constant: re.Match[str]) -> str:
        type_name, name = filter(None, constant.groups())
        fmt = TYPE_FORMATS[type_name]
        return f"{fmt.part_dtype}({CONSTANTS[name](fmt).hex()})"

    return re.sub(_CONSTANT, spelt_out, text) if "_" in text else text


def _as_a_call(text: str) -> str:
    """C's (float2){1, 2} is float2{1, 2}, and np.array(1j, np.complex64) has a dtype=."""
    text = re.sub(r"^\((\w+2)\) ?(?=[({])", r"\1", text)
    return re.sub(r", ?((?:\w+\.)+c(?:omplex\d+|float|double|single)\))$", r", dtype=\1", text)


def _one_layer_off(text: str) -> Unwrapped | None:
    if wrapped := re.fullmatch(rf"(?P<container>{_NAMESPACES}{_CONTAINER})?{_BRACKETS}", text):
        if not wrapped["container"]:
            return Unwrapped(text[1:-1].strip(), listed=text.startswith("["))
        inner = _arguments(wrapped["brackets"], "")._replace(listed=True)
        # Whole numbers alone make an integer tensor, which adapts to any dtype.
        is_torch_default = re.match(r"(?:torch\.)?tensor\((?!.*dtype).*(?:\d\.|j|inf|nan)", text)
        return inner._replace(types=(TORCH_DEFAULT,)) if is_torch_default else inner
    for constructor, type_name in _CONSTRUCTORS.items():
        if wrapped := re.fullmatch(rf"{_NAMESPACES}(?:{constructor}){_BRACKETS}", text):
            return _arguments(wrapped["brackets"], type_name or wrapped[1])
    return None


def _arguments(brackets: str, type_name: str) -> Unwrapped:
    body = brackets[1:-1].strip()
    keywords = dict(re.findall(_KEYWORD, body))
    # Such as torch.complex64, or NumPy's '>c8'.
    declared = keywords.get("dtype", keywords.get("kind", "")).strip(" '\"<>=")
    # Python's own float is a double, unlike torch.float.
    declared = "double" if declared == "float" else declared.rpartition(".")[2]
    return Unwrapped(
        re.sub(_KEYWORD, "", body),
        listed=brackets.startswith("["),
        types=known_types([declared or type_name]),
    )
