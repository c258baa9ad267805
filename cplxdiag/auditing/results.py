"""What an audit returns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cplxdiag.auditing.cases import Cases
from cplxdiag.auditing.faults import Fault
from cplxdiag.backends.models import Model
from cplxdiag.diagnose.explain import Cause
from cplxdiag.diagnose.live import Dependence
from cplxdiag.formats.arrays import Array
from cplxdiag.kernels.libraries.library import Spelling
from cplxdiag.ops.setting import Setting
from cplxdiag.sweep.maps import ErrorMap
from cplxdiag.sweep.statistics.results import Example

# The verdicts of an op that could not be checked.
MISSING, OTHER_DTYPE, RAISES = "missing", "other-dtype", "raises"


class Finding(NamedTuple):
    fault: Fault
    case: Example
    reference: complex
    # How many of the audit's cases are like it.
    cases: int
    # What the library raises in place of a result.
    exception: str = ""
    # Neither the element alone nor a short array gives the value.
    needs_long_array: bool = False
    dependence: Dependence | None = None
    # What goes wrong: in a backend's own formula, or in the named one that gives the same value.
    formula: str | None = None
    cause: Cause | None = None
    # The value is the right one for the operand with no subnormal parts, or across a cut.
    flushed: bool = False
    across_cut: bool = False


class Outcomes(NamedTuple):
    """What a baseline keeps of each case: a byte for its grade, and one for its error."""

    cases: Cases
    grades: Array
    error_levels: Array


class OpResult(NamedTuple):
    """One op of one library, in one dtype."""

    backend: str
    setting: Setting
    verdict: str
    # Why it could not be checked, or what the library raised or warned of on the way.
    notes: Sequence[str] = ()
    # The rest is for an op that was checked.
    model: Model | None = None
    outcomes: Outcomes | None = None
    failures: int = 0
    ill_conditioned: int = 0
    # The largest on ordinary operands.
    worst_rel_u: float = float("nan")
    findings: Sequence[Finding] = ()
    # Whether a result depended on its place in the array, or on the other elements.
    varies: bool = False
    spelling: Spelling | None = None
    error_map: ErrorMap | None = None

    @property
    def op(self) -> str:
        return self.setting.op.name

    @property
    def dtype(self) -> str:
        return self.setting.fmt.dtype

    @property
    def samples(self) -> int:
        return len(self.outcomes.grades) if self.outcomes else 0


class Change(NamedTuple):
    """A difference from the baseline, for the worse or for the better."""

    result: OpResult
    # "failures", "signs", "c11", "error", "varies" or "checked".
    kind: str
    cases: int = 0
    # For a regression: one of those cases, and the bound on its rel_u in the baseline.
    finding: Finding | None = None
    rel_u_before: float | None = None


class Comparison(NamedTuple):
    regressions: list[Change]
    improvements: list[Change]
    # For each fact of the environment that differs: what it was, and what it is.
    environment: Mapping[str, tuple[str | None, str | None]]


class Environment(NamedTuple):
    host: Mapping[str, str]
    # By backend.
    libraries: Mapping[str, Mapping[str, str]]


class Audit(NamedTuple):
    environment: Environment
    seed: int
    results: list[OpResult]
    # Ctrl-C cut it short.
    partial: bool = False
    comparison: Comparison | None = None

    @property
    def findings(self) -> list[tuple[OpResult, Finding]]:
        """Most serious first: by kind of fault, and then by the share of cases."""
        found = [(result, finding) for result in self.results for finding in result.findings]
        return sorted(found, key=lambda pair: (pair[1].fault, -pair[1].cases / pair[0].samples))

    @property
    def regressions(self) -> list[Change]:
        return self.comparison.regressions if self.comparison else []

    @property
    def improvements(self) -> list[Change]:
        return self.comparison.improvements if self.comparison else []
