"""One op of one library or backend, as the thing that an audit runs and scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cplxdiag.auditing.cases import domain_of
from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import Array
from cplxdiag.kernels.libraries.library import Library
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.reference.status import Status
from cplxdiag.reference.stored import StoredReference
from cplxdiag.sweep.plan import Plan


class Measured(NamedTuple):
    references: Array
    scores: ScoreArrays
    # The name of the exception that each case raised, or "".
    exceptions: Array


@dataclass(frozen=True)
class Subject(Plan):
    """A plan of one model, so that a sweep's shrinking and maps work on it.

    Results are scored as given values. One program then serves every library, for references and
    scores alike, and building programs is most of an audit's time.
    """

    library: Library | None

    @property
    def model(self) -> Model:
        return self.models[0]

    def results(self, operands: Sequence[Array]) -> Array:
        return emulated(self.setting, self.models, operands, self.engine)[0]

    def exceptions(self, operands: Sequence[Array]) -> Array:
        raised = self.library.exceptions(self.setting, operands) if self.library else None
        return np.full(len(operands[0]), "") if raised is None else raised

    def measured(self, operands: Sequence[Array]) -> Measured:
        reference = self.reference(operands)
        scores = reference.scores(self.results(operands))
        return self.with_exceptions(operands, reference.values, scores)

    def with_exceptions(
        self, operands: Sequence[Array], references: Array, scores: ScoreArrays
    ) -> Measured:
        """Raising is a fair answer where there is no finite one, so such a case has no score."""
        exceptions = self.exceptions(operands)
        fair = (exceptions != "") & ~np.isfinite(references)
        scores.status[fair], scores.rel_u[fair] = Status.UNSPECIFIED, np.nan
        return Measured(references, scores, exceptions)

    def scores_against(self, reference: StoredReference, formula: Graph) -> ScoreArrays:
        scores = super().scores_against(reference, formula)
        return self.with_exceptions(reference.operands, reference.values, scores).scores


def subject_of(setting: Setting, model: Model, library: Library | None, seed: int) -> Subject:
    return Subject(setting, [model], domain_of(setting), (), 0, seed, "numpy", "numpy", library)
