"""What the catalogue says of one backend."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from cplxdiag.formats.floats import Format
from cplxdiag.graph.rewrites import Formula


class Role(StrEnum):
    SHIPPED = "shipped kernel"
    REFERENCE = "test reference"
    PROPOSAL = "proposal"
    DEFINITION = "our definition"
    YOURS = "yours"


class Evidence(StrEnum):
    NATIVE = "recorded natively"
    EMULATED = "recorded under emulation"
    SOURCE = "read from source"
    DEFINED = "defined by its formula"
    GIVEN = "given"
    LIVE = "run on this machine"


class Backend(NamedTuple):
    name: str
    about: str
    source: str
    formulas: Mapping[str, Formula]
    role: Role = Role.SHIPPED
    evidence: Evidence = Evidence.NATIVE
    # The ops whose role or evidence is not the backend's own.
    roles: Mapping[str, Role] = {}
    evidences: Mapping[str, Evidence] = {}
    # The formats that its formulas are tied to.
    formats: tuple[Format, ...] = tuple(Format)
    # What ships on the same hardware, if this backend does not.
    shipped_instead: tuple[str, ...] = ()
    lacks_binary64: bool = False
    # For complex32, if it computes that in complex64 and rounds once at the end.
    widened_half: Mapping[str, Formula] = {}
    real_alpha_only: bool = False
    raises_on_zero_divisor: bool = False
    # A real library that is called as it is: it has no steps, and no mode applies to it.
    live: bool = False
    # The command-line words that bring it in, if it is not in the catalogue.
    arguments: tuple[str, ...] = ()

    def role_of(self, op: str) -> Role:
        return self.roles.get(op, self.role)

    def evidence_of(self, op: str) -> Evidence:
        return self.evidences.get(op, self.evidence)


# Stands for results that the user gives.
GIVEN = Backend("observed", "the results that you gave", "", {}, Role.YOURS, Evidence.GIVEN)
