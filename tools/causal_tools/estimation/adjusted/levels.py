"""Several levels of a cause, valued on the rows that could have had any of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.estimation.adjusted.design import Mask
from causal_tools.estimation.adjusted.means import by_unit, freedom_of
from causal_tools.estimation.adjusted.scores import scores
from causal_tools.estimation.least_squares import Array, Numbers, interval
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate, Effect

_LEAST_SHARE = 0.1
_FEWEST_OF_A_LEVEL = 10


@dataclass(frozen=True)
class Levels:
    scores: Mapping[str, Array]  # For each shared row, its doubly robust outcome at that level.
    is_shared: Mask
    clusters: Numbers | None

    @property
    def worths(self) -> dict[str, float]:
        return {level: float(score.mean()) for level, score in self.scores.items()}

    def lead(self, one: str, other: str) -> Effect:
        gaps, remarks = self.scores[one] - self.scores[other], Remarks()
        influence = by_unit((gaps - gaps.mean()) / len(gaps), self.clusters)
        error = float(np.sqrt(influence @ influence * len(influence) / max(len(influence) - 1, 1)))
        rows = f"{remarks.amount('Rows in the population', len(gaps))} rows"
        if left_out := 1 - float(self.is_shared.mean()):
            share = remarks.share("Rows left out", left_out)
            remarks.tell(f"This leaves out {share} of the rows, which have gaps or hardly ever get a level.", left_out)
        effect = Effect(
            float(gaps.mean()),
            interval(float(gaps.mean()), error, freedom_of(influence)),
            f"the {rows} that could have had any of the levels" if left_out else f"all {rows}",
            "cross-fitted doubly robust estimation",
            len(gaps),
            error,
            (self.worths[one], self.worths[other]),
        )
        return remarks.on(effect)


def on_shared_rows(
    marks: Mapping[str, Column],
    outcome: Column,
    covariates: Sequence[Column],
    *,
    units: Column | None,
    learner: str | None,
    seed: int,
) -> Levels:
    """`marks` has a yes/no column for each level. Raises CannotEstimate."""
    each = {
        level: scores(mark, outcome, covariates, units=units, learner=learner, seed=seed)
        for level, mark in marks.items()
    }
    shared = np.logical_and.reduce([one.usable for one in each.values()])
    if shared.mean() < _LEAST_SHARE or min(mark.values[shared].sum() for mark in marks.values()) < _FEWEST_OF_A_LEVEL:
        raise CannotEstimate(
            "Some levels occur only among some kinds of row, so they cannot be compared on the same rows."
        )
    clusters = None if units is None else np.unique_inverse(units.values[shared]).inverse_indices
    return Levels({level: one.treated_score[shared] for level, one in each.items()}, shared, clusters)
