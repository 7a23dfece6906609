"""An outcome against amounts that can be set, with the terms that adjust for the covariates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from causal_tools.allocation.smoothing import LEVEL, LINE, Basis, basis_for, penalties_for, sums_of
from causal_tools.data.columns import Column
from causal_tools.data.rows import Rows
from causal_tools.errors import ProblemError
from causal_tools.estimation.least_squares import Array, Numbers, fit, interval
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate

MOST_ROWS = 20_000
REDRAWS = 60
_ROWS_FOR_EACH_AMOUNT = 15
_LOOSENING = 4  # Shrinkage that is best for prediction leaves a bias that intervals would miss.
_DECIDED, _MOSTLY_DECIDED = 0.98, 0.75


@dataclass(frozen=True)
class Response:
    amounts: tuple[Column, ...]
    covariates: tuple[Column, ...]
    outcome: Array
    clusters: Numbers  # Numbered from 0; one for each row if no unit repeats.
    basis: Basis  # Over the amounts, and then the covariates.
    terms: Array
    penalties: Array

    @property
    def points(self) -> Array:
        return np.column_stack([column.numbers() for column in self.amounts])

    @property
    def is_own(self) -> Numbers:
        """The terms in the amounts alone, and the level."""
        return np.array([max(owners, default=0) < len(self.amounts) for owners in self.basis.owners])

    @property
    def is_background(self) -> Numbers:
        return np.array([min(owners, default=0) >= len(self.amounts) for owners in self.basis.owners])

    def average_terms(self, points: Array) -> Array:
        """Averaged over the rows' covariates. A covariate's own terms have mean zero, so mixed pairs vanish."""
        fillers = [np.full(len(points), column.values[0]) for column in self.covariates]
        background = self.terms.mean(axis=0) * self.is_background if fillers else 0
        return np.asarray(self.basis.at([*points.T, *fillers]) * self.is_own + background)

    def redraws(self, seed: int) -> Iterator[Array]:
        """Each row's weight in a Bayesian bootstrap of whole units."""
        rng = np.random.default_rng(seed)
        return (rng.exponential(size=self.clusters.max() + 1)[self.clusters] for _ in range(REDRAWS))

    def groups(self, seed: int) -> Numbers:
        """Each row's group for a jackknife of whole units."""
        return np.take(np.random.default_rng(seed).permutation(int(self.clusters.max()) + 1) % REDRAWS, self.clusters)

    def interval(self, value: float, variance: float) -> tuple[float, float]:
        units = self.clusters.max() + 1
        spent = min(float(np.count_nonzero(self.penalties < len(self.outcome))), len(self.outcome) / 2)
        inflation = len(self.outcome) / (len(self.outcome) - spent)  # Fitted rows look less noisy than they are.
        return interval(value, float(np.sqrt(variance * inflation)), min(REDRAWS, units) - 1)


def response_in(
    rows: Rows, names: Sequence[str], outcome: str, adjust: Sequence[str], remarks: Remarks, seed: int
) -> Response:
    from causal_tools.estimation.adjusted.sample import sample_of

    amounts = [rows[name] for name in names]
    for column in amounts:
        if column.kind != "number":
            raise ProblemError(f"{column.name} must be an amount with more than two values. For levels, use choose().")
    others = [*amounts[1:], *(rows[name] for name in adjust)]
    sample = sample_of(amounts[0], rows[outcome], others, rows.units, False, remarks)
    index = np.arange(rows.size) if sample.design.index is None else sample.design.index
    index = index[np.all([sample.recorded, *(np.isfinite(column.values[index]) for column in amounts)], axis=0)]
    if len(index) > MOST_ROWS:
        index = np.sort(np.random.default_rng(seed).choice(index, MOST_ROWS, replace=False))
        remarks.notes.append(f"A random {MOST_ROWS:,} of the rows were used, and the interval allows for that.")
    clusters = np.unique(index if rows.units is None else rows.units.values[index], return_inverse=True)[1]
    if (
        len(index) < (fewest := _ROWS_FOR_EACH_AMOUNT * (len(amounts) + 1))
        or clusters.max() < _ROWS_FOR_EACH_AMOUNT // 2
    ):
        raise CannotEstimate(f"There are too few complete rows, or units, to learn a response. It takes {fewest} rows.")
    covariates = [column.take(index) for column in sample.covariates if column not in amounts]
    response = response_of(
        [column.take(index) for column in amounts], covariates, rows[outcome].numbers()[index], clusters
    )
    _require_variation(response, remarks)
    return response


def response_of(amounts: Sequence[Column], covariates: Sequence[Column], outcome: Array, clusters: Numbers) -> Response:
    basis = basis_for([*amounts, *covariates])
    terms = basis.at([column.values.astype(float) for column in (*amounts, *covariates)])
    penalties = penalties_for(basis, sums_of(terms, outcome - outcome.mean()), len(outcome), free=(LEVEL, LINE))
    return Response(tuple(amounts), tuple(covariates), outcome, clusters, basis, terms, penalties / _LOOSENING)


def background_of(response: Response) -> Array:
    """A level, and the covariates' terms as far as the rows can bear them unshrunk."""
    families, wanted = response.basis.families, response.is_background
    if wanted.sum() > len(response.outcome) / 10:
        wanted &= (families == LINE) | (response.penalties < 1)
    return response.terms[:, wanted | (families == LEVEL)]


def _require_variation(response: Response, remarks: Remarks) -> None:
    """The counterpart of overlap: rows that are alike must have had different amounts."""
    background = background_of(response)
    for column in response.amounts:
        if len(np.unique(column.values)) < 3:
            raise CannotEstimate(f"{column.name} hardly varies in the complete rows, so its effect cannot be seen.")
        explained = fit(background, column.numbers()).adjusted_r_squared
        if not explained < _DECIDED:
            raise CannotEstimate(
                f"The covariates all but decide {column.name}, so rows that are alike never differ in it."
            )
        if explained > _MOSTLY_DECIDED:
            share = remarks.share(f"Variation in {column.name} that the covariates explain", explained)
            remarks.warnings.append(
                f"The covariates explain {share} of the variation in {column.name}, so setting it for all rows alike "
                "is partly an extrapolation."
            )
