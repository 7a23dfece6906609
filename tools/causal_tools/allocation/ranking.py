"""Rank each unit by a model that never saw it, so that its own score can test the ranking.

Folds are not independent, as each one's luck moves the others' rankings; intervals that ignore this are too narrow
when effects hardly differ. Models that leave out two folds measure that covariance.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from causal_tools import progress
from causal_tools.allocation.smoothing import Basis, basis_for, penalties_for, ridge, sums_of
from causal_tools.allocation.study import Study
from causal_tools.data.columns import Column
from causal_tools.data.identifiers import label_names
from causal_tools.errors import ProblemError
from causal_tools.estimation.least_squares import Array, Numbers, chunks, interval
from causal_tools.estimation.results import CannotEstimate
from causal_tools.spec import findings

FOLDS = 10
FEWEST_UNITS = 40
METHOD = "doubly robust scores, with each row ranked by a smooth model that was fitted to the other nine tenths"
_AN_ID = re.compile(r"([a-z]{2,}[^\W\d_hsxy])[_ ]id", re.IGNORECASE)  # Only words whose plural is plain.
_MOST_TRAINING_ROWS = 300_000
_MOST_REFERENCE_UNITS = 20_000


@dataclass(frozen=True)
class Units:
    of_row: Numbers
    first_row: Numbers
    noun: str

    @property
    def count(self) -> int:
        return len(self.first_row)

    def counted(self, count: int) -> str:
        return f"{count:,} {self.noun[:-1] if count == 1 else self.noun}"

    def mean(self, values: Numbers) -> Array:
        return np.asarray(np.bincount(self.of_row, values) / np.bincount(self.of_row))


@dataclass(frozen=True)
class Models:
    study: Study
    units: Units
    basis: Basis
    fold: Numbers  # Of each unit.
    weights: Array  # Indexed [a, b, term]: fitted without folds a and b.
    whole: Array  # Fitted to every fold.

    def gains(self, weights: Array, among: Numbers) -> Array:
        """Indexed [unit, model], for the units in `among`, which rise."""
        rows = np.flatnonzero(np.isin(self.units.of_row, among, kind="table"))
        place, totals = np.searchsorted(among, self.units.of_row[rows]), np.zeros((len(among), len(weights)))
        for part, terms in _terms(self.study, self.basis, rows):
            np.add.at(totals, place[part], terms @ weights.T)
        return np.asarray(totals / np.bincount(place, minlength=len(among))[:, None])


@dataclass(frozen=True)
class Ranking:
    """Each array has an entry for each unit. Column b is by the model that lacks both the unit's fold and fold b."""

    fold: Numbers
    gain: Array  # By the model that lacks only the unit's fold.
    standing: Numbers  # The share of the candidates that the model puts ahead of the unit.
    pays: Numbers  # Whether the model expects the gain to cover the cost.

    def own(self, columns: Numbers) -> Numbers:
        return np.asarray(columns[np.arange(len(self.fold)), self.fold])


@dataclass(frozen=True)
class Tested:
    value: float
    error: float
    interval: tuple[float, float]


def units_of(study: Study) -> Units:
    rows = study.rows
    if rows.units is not None:
        _, first, of_row = np.unique(rows.units.values, return_index=True, return_inverse=True)
        return Units(of_row, first, _noun([rows.units.name]) or "units")
    if np.bincount(rows.positions).max() > 1:
        raise ProblemError("each row of this table counts several cases, so none can be listed. Ask for subgroups().")
    return Units(np.arange(rows.size), np.arange(rows.size), _noun(label_names(rows.table)) or "rows")


def _noun(ids: Iterable[str]) -> str | None:
    """A column called dealer_id lists dealers."""
    words = (found[1].lower() for name in ids if (found := _AN_ID.fullmatch(name)))
    return next((f"{word}s" for word in words), None)


def names_of(study: Study, units: Units, chosen: Numbers) -> dict[findings.Column, list[str | None]]:
    rows = study.rows.take(units.first_row[chosen])
    labels: tuple[Column, ...] = (rows.units,) if rows.units else rows.labels()
    return {findings.Column(label=label.name): label.texts() for label in labels}


def models_of(study: Study, units: Units, seed: int) -> Models:
    """A row counts by its chance of either arm, as in the R-learner of Nie and Wager (2021)."""
    from causal_tools.estimation.adjusted.learners import make_folds

    if units.count < FEWEST_UNITS:
        raise CannotEstimate(f"There are too few {units.noun} to learn who gains most and then test it on others.")
    fold = make_folds(units.count, arms=units.mean(study.is_treated) > 0.5, count=FOLDS, seed=seed)
    basis = basis_for([study.rows[name] for name in study.by])
    roots = np.sqrt(np.maximum(study.propensity * (1 - study.propensity), 1e-3))
    step, sums, counts = 1 + study.rows.size // _MOST_TRAINING_ROWS, [], []
    for at in range(FOLDS):
        rows = np.flatnonzero(fold[units.of_row] == at)[::step]
        parts = ((rows[part], terms) for part, terms in _terms(study, basis, rows))
        sums.append(
            np.sum([sums_of(terms * roots[own, None], study.score[own] * roots[own]) for own, terms in parts], 0)
        )
        counts.append(len(rows))

    def without(*folds: int) -> Array:
        left = [at for at in range(FOLDS) if at not in folds]
        total = np.sum([sums[at] for at in left], axis=0)
        return ridge(total, penalties_for(basis, total, sum(counts[at] for at in left)))

    weights = np.empty((FOLDS, FOLDS, len(basis.groups)))
    for a, b in combinations_with_replacement(range(FOLDS), 2):
        progress.report("Learning who gains most", a / FOLDS)
        weights[a, b] = weights[b, a] = without(a, b)
    return Models(study, units, basis, fold, weights, without())


def _terms(study: Study, basis: Basis, rows: Numbers) -> Iterator[tuple[slice, Array]]:
    for part in chunks(len(rows)):
        yield part, basis.at([study.rows[name].values[rows[part]].astype(float) for name in study.by])


def ranking_of(
    models: Models,
    candidates: Numbers,
    seed: int,
    *,
    sign: int = 1,
    hurdle: Array | None = None,
    per: Array | None = None,
) -> Ranking:
    """Ranks by (gain - hurdle) / per. Models meet by standing, as a fold's luck shifts the others' gains."""
    size, rng = models.units.count, np.random.default_rng(seed)
    hurdle, per = np.zeros(size) if hurdle is None else hurdle, np.ones(size) if per is None else per
    reference = np.sort(rng.permutation(np.flatnonzero(candidates))[:_MOST_REFERENCE_UNITS])
    # Units that are alike are told apart by lot, and in the same way by every model.
    lots = rng.random(size) * 1e-10 * (np.abs(models.study.score).mean() + hurdle.mean())
    offset = lots - hurdle
    known = sign * models.gains(models.weights.reshape(FOLDS**2, -1), reference).reshape(-1, FOLDS, FOLDS)
    ladders = np.sort((known + offset[reference, None, None]) / per[reference, None, None], axis=0)
    shares = np.r_[1, (np.arange(len(reference))[::-1] + 0.5) / len(reference), 0]
    gain, standing, pays = np.empty(size), np.empty((size, FOLDS), np.float32), np.empty((size, FOLDS), bool)
    for a in range(FOLDS):
        progress.report("Ranking", a / FOLDS)
        among = np.flatnonzero(models.fold == a)
        gains = sign * models.gains(models.weights[a], among)
        gain[among], pays[among] = gains[:, a], gains > hurdle[among, None]
        for b, merit in enumerate(((gains + offset[among, None]) / per[among, None]).T):
            ladder = ladders[:, a, b]
            rungs = np.r_[
                np.nextafter(min(merit.min(), ladder[0]), -np.inf),
                ladder,
                np.nextafter(max(merit.max(), ladder[-1]), np.inf),
            ]
            standing[among, b] = np.interp(merit, rungs, shares)
    return Ranking(models.fold, gain, standing, pays)


def tested(ranking: Ranking, weights: Numbers, would_be: Numbers, score: Array, expected: Array) -> Tested:
    """The weighted total of the scores. `would_be` are the weights by each model, up to a constant for each unit."""
    luck = score - expected
    moved = ranking.own(would_be)[:, None].astype(np.float32) - would_be
    pulls = np.array([np.bincount(ranking.fold, luck * column, FOLDS) for column in moved.T])
    squares = (weights * luck) ** 2
    error = float(np.sqrt(squares.sum() + max((pulls * pulls.T).sum(), 0)))
    freedom = 2 * squares.sum() ** 2 / (squares @ squares) if squares.any() else np.inf
    value = float(weights @ score)
    return Tested(value, error, interval(value, error, freedom))
