"""What the catalogue says of one backend."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import NamedTuple

from cplxdiag.backends.operators import Operators
from cplxdiag.formats.floats import Format
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Bool

# Stands for every expression, among the ops that have a role or evidence of their own.
EXPRESSIONS = "expressions"


class Role(StrEnum):
    """Of two formulas that give an observed value, the earlier role is the likelier cause."""

    SHIPPED = "shipped kernel"
    REFERENCE = "test reference"
    PROPOSAL = "proposal"
    DEFINITION = "our definition"
    YOURS = "yours"
    TEXTBOOK = "textbook formula"


class Evidence(StrEnum):
    NATIVE = "recorded natively"
    EMULATED = "recorded under emulation"
    BITCODE = "read from shipped bitcode"
    MACHINE_CODE = "read from shipped machine code"
    HEADERS = "compiled from shipped headers"
    SOURCE = "read from source"
    DEFINED = "defined by its formula"
    GIVEN = "given"
    LIVE = "run on this machine"

    @property
    def is_unchecked(self) -> bool:
        """Whether the formula stands for real code whose results it was never compared with."""
        return self in (Evidence.BITCODE, Evidence.MACHINE_CODE, Evidence.HEADERS, Evidence.SOURCE)


class Backend(NamedTuple):
    name: str
    about: str
    # Where the formulas are in the system, such as a file.
    source: str
    formulas: Mapping[str, Formula]
    role: Role = Role.SHIPPED
    evidence: Evidence = Evidence.NATIVE
    # The library, language or compiler, and the hardware that the evidence is for.
    system: str | None = None
    architecture: str | None = None
    # The releases that are known to have these formulas, oldest first.
    versions: tuple[str, ...] = ()
    # The ops whose role or evidence is not the backend's own.
    roles: Mapping[str, Role] = {}
    evidences: Mapping[str, Evidence] = {}
    # What the formulas take for granted, beyond the evidence.
    assumption: str | None = None
    # For each op: what its results are sure to be, in a sentence.
    promises: Mapping[str, str] = {}
    # For each function that raises exceptions: from its result and operands, when each is raised.
    exceptions: Mapping[str, Callable[..., Mapping[str, Bool]]] = {}
    # How it evaluates an expression.
    operators: Operators | None = None
    # The formats that its formulas are tied to.
    formats: tuple[Format, ...] = tuple(Format)
    # Why an op has no formula in one of those formats.
    gaps: Mapping[tuple[str, Format], str] = {}
    # What ships on the same hardware, if this backend does not.
    shipped_instead: tuple[str, ...] = ()
    lacks_binary64: bool = False
    # The formulas with which it computes complex32 in complex64, to round once at the end.
    widened_half: Mapping[str, Formula] = {}
    real_alpha_only: bool = False
    # A real library that is called as it is: it has no steps, and no mode applies to it.
    live: bool = False
    # The command-line words that bring it in, if it is not in the catalogue.
    arguments: tuple[str, ...] = ()

    @property
    def upstream(self) -> str:
        """The source in full, such as "Go 1.19.8, runtime/complex.go"."""
        release = " ".join([self.system, *self.versions[-1:]]) if self.system else None
        return f"{release}, {self.source}" if release else self.source

    def role_of(self, op: str) -> Role:
        return self.roles.get(op if op in self.formulas else EXPRESSIONS, self.role)

    def evidence_of(self, op: str) -> Evidence:
        return self.evidences.get(op if op in self.formulas else EXPRESSIONS, self.evidence)


# Stands for results that the user gives.
GIVEN = Backend("observed", "the results that you gave", "", {}, Role.YOURS, Evidence.GIVEN)
