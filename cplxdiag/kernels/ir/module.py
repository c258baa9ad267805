"""A module's functions, globals and source positions. Each is parsed when it is first needed."""

import os.path
import re
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import PurePath

from cplxdiag.kernels.ir.bits import Bits, Unreadable
from cplxdiag.kernels.ir.layout import Layout, Type
from cplxdiag.kernels.ir.statements import Instruction, InstructionParser
from cplxdiag.kernels.ir.syntax import NAME, unescaped
from cplxdiag.kernels.targets import Target

_DEFINITION = re.compile(rf"^define (.*?)(@{NAME})(\(.*) \{{$", re.MULTILINE)
_ENTRY = re.compile(rf"^([%@!]{NAME}|attributes #\d+|target \w+) = (.*)$", re.MULTILINE)
_LABEL = re.compile(rf"^({NAME}):.*$", re.MULTILINE)
_CONTINUATION = re.compile(r"\n(?= {4,}[^ #]| +\])")
_ATTACHMENTS = re.compile(r", ![a-zA-Z].*")


def canonical_text(code: str | bytes) -> str:
    """IR as text or as bitcode, of this or an earlier LLVM, as llvmlite's LLVM prints it."""
    from llvmlite import binding

    context = binding.create_context()
    try:
        parse = binding.parse_assembly if isinstance(code, str) else binding.parse_bitcode
        module = parse(code, context)
        module.verify()
    except RuntimeError as error:
        version = binding.llvm_version_info[0]
        detail = str(error).strip().replace("<string>:", "line ")
        raise Unreadable(f"llvmlite, which has LLVM {version}, cannot parse it: {detail}") from None
    return str(module)


class Function:
    def __init__(self, module: "Module", header: re.Match[str], body: str) -> None:
        parser = module.parser(header[1] + header[3])
        parser.words()
        self.name = header[2]
        self.result = parser.type()
        if "..." in header[3]:
            raise Unreadable(f"{plain_name(self.name)} takes a variable number of arguments")
        self.parameters = parser.listed(parser.operand)
        groups = re.findall(r" (#\d+)", header[3])
        text = " ".join(module.entries[f"attributes {group}"] for group in groups)
        self.attributes: dict[str, str] = dict(re.findall(r'"([^"]*)"="([^"]*)"', text))
        # An entry block with no name takes the number after those of the parameters.
        entry = sum(str(parameter.value)[1:].isdigit() for parameter in self.parameters)
        parts = [str(entry), *_LABEL.split(_CONTINUATION.sub(" ", body))]
        self.blocks = {
            f"%{label}": [line.strip() for line in lines.strip().splitlines()]
            for label, lines in zip(parts[::2], parts[1::2], strict=True)
            if lines.strip()
        }

    def check_attributes(self) -> None:
        modes = [value for key, value in self.attributes.items() if key.startswith("denormal-fp")]
        if any(mode not in ("ieee", "ieee,ieee") for mode in modes):
            raise Unreadable("it is compiled with fast math, or to flush subnormals")

    def refined(self, target: Target) -> Target:
        """The target, with the fused instructions that the compiler's flags gave or took away."""
        features = set(self.attributes.get("target-features", "").split(","))
        lists_all = "+sse2" in features or self.attributes.get("target-cpu") == "x86-64"
        return target._replace(
            fuses=bool(features & {"+fma", "+fma4"}) or (target.fuses and not lists_all),
            fuses_half=bool(features & {"+fullfp16", "+avx512fp16"}) or target.fuses_half,
        )

    @cached_property
    def successors(self) -> dict[str, list[str]]:
        """Exceptions are not followed: a call that would throw one is refused."""
        return {
            label: re.findall(rf"(?<!unwind )label (%{NAME})", lines[-1])
            for label, lines in self.blocks.items()
        }


class Module:
    """`is_library` tells the files whose lines and variables mean nothing to the user."""

    def __init__(self, text: str, is_library: Callable[[str], bool] = lambda path: False) -> None:
        self._text, self._is_library = text, is_library
        self._headers = {match[2]: match for match in _DEFINITION.finditer(text)}
        self.entries: dict[str, str] = dict(_ENTRY.findall(text))
        self.triple = self.entries.get("target triple", "").strip('"')
        self.layout = Layout(self.entries.get("target datalayout", "").strip('"'))
        self._why_variables_are_unknown = ""
        self.function = cache(self._function)
        self.instruction = cache(self._instruction)
        self.place = cache(self._place)
        self.initial_value = cache(self._initial_value)
        self._named_type = cache(self._parse_named_type)

    @property
    def function_names(self) -> list[str]:
        return list(self._headers)

    def defines(self, name: str) -> bool:
        return name in self._headers

    def parser(self, line: str) -> InstructionParser:
        return InstructionParser(line, self.layout, self._named_type)

    def _parse_named_type(self, name: str) -> Type:
        return self.parser(self.entries[name].removeprefix("type ")).type()

    def _function(self, name: str) -> Function:
        header = self._headers[name]
        end = self._text.index("\n}", header.end())
        return Function(self, header, self._text[header.end() : end])

    def _instruction(self, line: str) -> Instruction:
        return self.parser(_ATTACHMENTS.sub("", line)).instruction()

    def forget_variables(self, reason: str) -> None:
        self._why_variables_are_unknown = reason
        self.initial_value.cache_clear()

    def _initial_value(self, name: str) -> Bits:
        parser = self.parser(self.entries.get(name, ""))
        words = parser.words()
        if not {"global", "constant"} & {*words} or any("extern" in word for word in words):
            raise Unreadable(f"it uses {plain_name(name)}, which is defined elsewhere")
        if "global" in words and self._why_variables_are_unknown:
            raise Unreadable(
                f"it uses {plain_name(name)}, and the code that sets the global variables "
                f"cannot be read: {self._why_variables_are_unknown}"
            )
        return parser.constant(parser.type())

    def _fields(self, node: str) -> dict[str, str]:
        return dict(re.findall(r'(\w+): ("[^"]*"|[^,)]+)', self.entries.get(node, "")))

    def _users_file(self, node: str) -> str:
        """The name of the file that declares a scope or a variable, unless it is a library's."""
        file = self._fields(self._fields(node).get("file", ""))
        parts = (os.fsdecode(unescaped(file.get(key, ""))) for key in ("directory", "filename"))
        path = PurePath(*parts)
        return "" if self._is_library(str(path)) else path.name

    def _place(self, line: str) -> str:
        """Such as kernel.cpp:12. For a library's code that was inlined, where it was called."""
        location = re.search(r"!dbg (!\d+)", line)
        fields = self._fields(location[1]) if location else {}
        while fields:
            if (file := self._users_file(fields["scope"])) and fields.get("line", "0") != "0":
                return f"{file}:{fields['line']}"
            fields = self._fields(fields.get("inlinedAt", ""))
        return ""

    def variable_name(self, node: str) -> str:
        name = unescaped(self._fields(node).get("name", "")).decode(errors="replace")
        return name if self._users_file(node) else ""


def plain_name(symbol: str) -> str:
    """A function or variable as the source calls it, without C++'s encoding of its type."""
    name = unescaped(symbol.removeprefix("@")).decode(errors="replace")
    mangled = re.match(r"_Z[NKL]*(St)?", name)
    if not mangled:
        return name
    parts, rest = ["std"] * bool(mangled[1]), name[mangled.end() :]
    while length := re.match(r"L?(\d+)", rest):
        end = length.end() + int(length[1])
        parts.append(rest[length.end() : end])
        rest = rest[end:] if name.startswith("_ZN") else ""
    is_rust_hash = bool(parts and re.fullmatch(r"h[0-9a-f]{16}", parts[-1]))
    return "::".join(parts[: len(parts) - is_rust_hash]) or name
