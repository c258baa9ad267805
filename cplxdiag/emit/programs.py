"""For each language, the code that runs emitted functions on one case and prints their results."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cplxdiag.emit.languages import c, cpp, cuda, julia, metal
from cplxdiag.emit.languages.c_family import Dialect
from cplxdiag.formats.floats import Format


class Call(NamedTuple):
    function: str
    label: str
    expected: str


def _parts(dialect: Dialect, z: complex, fmt: Format) -> str:
    return ", ".join(dialect.constant(part, fmt).text for part in (z.real, z.imag))


def _main(dialect: Dialect, fmt: Format, case: Sequence[complex], statements: Sequence[str]) -> str:
    given = ", ".join(f"{{{_parts(dialect, z, fmt)}}}" for z in case)
    lines = [
        "// volatile, so that this machine does the arithmetic, not the compiler",
        f"volatile {dialect.types[fmt]} given[][2] = {{{given}}};",
        *statements,
    ]
    return "int main(void)\n{\n" + "".join(f"    {line}".rstrip() + "\n" for line in lines) + "}\n"


def _printing(calls: Sequence[Call], statement: str, parts: str) -> list[str]:
    return [
        line
        for call in calls
        for line in (
            "",
            f"// cplxdiag gives {call.expected}",
            statement.format(call.function),
            f'printf("%s %a %a\\n", {json.dumps(call.label, ensure_ascii=False)}, {parts});',
        )
    ]


def _c(
    fmt: Format, formats: Sequence[Format], case: Sequence[complex], calls: Sequence[Call]
) -> str:
    real, places = c.DIALECT.types[fmt.carrier], range(len(case))
    copies = ", ".join(f"{{given[{place}][0], given[{place}][1]}}" for place in places)
    statement = f"{{}}({', '.join(f'z[{place}]' for place in places)}, result);"
    statements = [f"const {real} z[][2] = {{{copies}}};", f"{real} result[2];"]
    statements += _printing(calls, statement, "result[0], result[1]")
    return "#include <stdio.h>\n\n" + _main(c.DIALECT, fmt.carrier, case, statements)


def _cpp(
    fmt: Format, formats: Sequence[Format], case: Sequence[complex], calls: Sequence[Call]
) -> str:
    arguments = ", ".join(
        f"{{{{given[{place}][0], given[{place}][1]}}}}" for place in range(len(case))
    )
    statements = [f"{cpp.complex_type(fmt.carrier)} result;"]
    statements += _printing(calls, f"result = {{}}({arguments});", "result.real(), result.imag()")
    return "#include <stdio.h>\n\n" + _main(cpp.DIALECT, fmt.carrier, case, statements)


def _cuda(
    fmt: Format, formats: Sequence[Format], case: Sequence[complex], calls: Sequence[Call]
) -> str:
    type, places = f"{cuda.DIALECT.types[fmt.carrier]}2", range(len(case))
    statement = f"result = {{}}({', '.join(f'z{place}' for place in places)});"
    body = [f"{type} result;", *_printing(calls, statement, "result.x, result.y")]
    kernel = f"__global__ void run({', '.join(f'{type} z{place}' for place in places)})\n{{\n"
    kernel += "".join(f"    {line}".rstrip() + "\n" for line in body) + "}\n"
    arguments = ", ".join(f"make_{type}(given[{place}][0], given[{place}][1])" for place in places)
    launch = [
        f"run<<<1, 1>>>({arguments});",
        "return cudaGetLastError() || cudaDeviceSynchronize();",
    ]
    return f"#include <stdio.h>\n\n{kernel}\n" + _main(cuda.DIALECT, fmt.carrier, case, launch)


def _metal(
    fmt: Format, formats: Sequence[Format], case: Sequence[complex], calls: Sequence[Call]
) -> str:
    """A kernel cannot print, and needs a host program."""
    typed = zip(case, formats, strict=True)
    operands = ", ".join(
        f"{metal.DIALECT.types[own]}2({_parts(metal.DIALECT, z, own)})" for z, own in typed
    )
    return "".join(
        f"// {call.function}({operands}): cplxdiag gives {call.expected}\n" for call in calls
    )


def _julia(
    fmt: Format, formats: Sequence[Format], case: Sequence[complex], calls: Sequence[Call]
) -> str:
    operands = ", ".join(
        f"complex({julia.constant(z.real, own).text}, {julia.constant(z.imag, own).text})"
        for z, own in zip(case, formats, strict=True)
    )
    return "".join(
        f"# cplxdiag gives {call.expected}\n"
        f'println(raw"{call.label} ", {call.function}({operands}))\n'
        for call in calls
    )


PROGRAMS: dict[str, Callable[..., str]] = {
    "c": _c,
    "cpp": _cpp,
    "cuda": _cuda,
    "metal": _metal,
    "julia": _julia,
}
