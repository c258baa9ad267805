"""What an audit was of, and what it ran on, in words."""

from typing import TYPE_CHECKING

from cplxdiag.errors import printable
from cplxdiag.report.wording.phrases import listed

if TYPE_CHECKING:
    from cplxdiag.auditing.results import Audit


def library_name(audit: "Audit", backend: str) -> str:
    """A real library's own name, if no other row has it."""
    libraries = audit.environment.libraries
    name = libraries[backend]["library"]
    is_unique = [facts["library"] for facts in libraries.values()].count(name) == 1
    return printable(name) if is_unique and not is_emulated(audit, backend) else backend


def is_emulated(audit: "Audit", backend: str) -> bool:
    return audit.environment.libraries[backend].get("device") == "emulated"


def audited_text(audit: "Audit") -> str:
    """Such as "PyTorch 2.13.0 (cpu, AVX2) and torch-mps (PyTorch 2.13.0, emulated)"."""
    texts = []
    for backend, facts in audit.environment.libraries.items():
        release = " ".join(facts[key] for key in ("library", "version") if key in facts)
        details = [facts[key] for key in ("device", "dispatch") if key in facts]
        if is_emulated(audit, backend):
            release, details = backend, [release] * (release != backend) + details
        texts.append(release + f" ({', '.join(details)})" * bool(details))
    return printable(listed(texts))


def host_text(audit: "Audit") -> str:
    host = audit.environment.host
    pieces = [host[key] for key in ("cpu", "machine", "system", "libc") if key in host]
    return ", ".join([*pieces, f"Python {host['python']}", f"cplxdiag {host['cplxdiag']}"])
