"""The terms of a regression: one for each parent, and the squares and products that cross-validation asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from causal_tools.estimation.least_squares import independent
from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.sample import Sample
from causal_tools.language.distributions import Array
from causal_tools.language.formula import name_in_formula, state_is
from causal_tools.wording import number

MAX_TERMS = 32
_FOLDS = 10
_CLEARLY = 1.5  # Standard errors by which a term must lower the held-out loss. A t of about 3.3 does that.
_MOST_ROWS = 20_000
_MOST_CANDIDATE_TERMS = 300
_ROWS_FOR_A_TERM = 10


@dataclass(frozen=True)
class Term:
    formula: str
    words: str
    values: Array


def terms_of(sample: Sample, parent: str) -> list[Term]:
    values, words, name = sample.values[parent], sample.words([parent]), name_in_formula(parent)
    if parent in sample.amounts:
        return [Term(name, words, values)]
    states = sample.model.states[parent]
    counts = np.bincount(values.astype(np.intp), minlength=len(states))
    if not counts.all():
        raise CannotEstimate(f"No row has {words} as {states[counts.argmin()]}, so nothing shows what that would do.")
    return [
        Term(f"({state_is(parent, state)})", f"{words} being {state}", (values == at) * 1.0)
        for at, state in enumerate(states[:-1])
    ]


def _centred(term: Term) -> Term:
    """About a round number near its mean, so that the plain terms keep their meaning beside a product."""
    if term.formula.startswith("(") or not term.values.std():
        return term
    centre = round(float(term.values.mean()), 1 - int(np.floor(np.log10(term.values.std()))))
    if not centre:
        return term
    sign = "-" if centre > 0 else "+"
    words = f"({term.words} {sign} {number(abs(centre), 12)})"
    return Term(f"({term.formula} {sign} {abs(centre)!r})", words, term.values - centre)


def products_of(groups: Sequence[Sequence[Term]]) -> list[list[Term]]:
    """For each pair of parents, and each numeric parent with itself, the terms that stand or fall together."""
    found, size = [], 0
    for ours, theirs in combinations_with_replacement([[*map(_centred, group)] for group in groups], 2):
        is_a_square = ours is theirs
        if is_a_square and (len(ours) != 1 or len(np.unique(ours[0].values)) < 3):
            continue
        if (size := size + len(ours) * len(theirs)) > _MOST_CANDIDATE_TERMS:
            break
        found.append(
            [
                Term(
                    f"{a.formula}^2" if is_a_square else f"{a.formula} * {b.formula}",
                    f"{a.words} squared" if is_a_square else f"{a.words} times {b.words}",
                    a.values * b.values,
                )
                for a in ours
                for b in theirs
            ]
        )
    return found


def matrix_of(terms: Sequence[Term], size: int) -> Array:
    return np.column_stack([np.ones(size), *(term.values for term in terms)])


def best_addition(
    sample: Sample,
    terms: Sequence[Term],
    candidates: Sequence[Sequence[Term]],
    target: Array,
    weights: Array,
    seed: int,
) -> int | None:
    """The candidate that most clearly lowers the weighted squared error on held-out rows, if any does."""
    rng = np.random.default_rng(seed)
    units = np.arange(sample.size) if sample.units is None else np.unique(sample.units.values, return_inverse=True)[1]
    rows = np.sort(rng.permutation(sample.size)[:_MOST_ROWS])
    units, roots = units[rows], np.sqrt(weights[rows])
    folds = (rng.permutation(units.max() + 1) % _FOLDS)[units]
    matrix = np.column_stack([term.values[rows] for term in (*terms, *(t for group in candidates for t in group))])
    matrix = (matrix - matrix.mean(axis=0)) / np.where(matrix.std(axis=0) > 0, matrix.std(axis=0), 1)
    matrix, target = np.column_stack([np.ones(len(rows)), matrix]) * roots[:, None], target[rows] * roots
    blocks = [(matrix[folds == fold], target[folds == fold]) for fold in range(_FOLDS)]
    grams, moments = np.array([x.T @ x for x, _ in blocks]), np.array([x.T @ y for x, y in blocks])
    grams, moments = grams.sum(axis=0) - grams, moments.sum(axis=0) - moments

    def losses(columns: list[int]) -> Array:
        ridged = grams[:, columns][:, :, columns] + 1e-8 * np.eye(len(columns))
        slopes = np.linalg.solve(ridged, moments[:, columns, None])[..., 0]
        errors = target - (matrix[:, columns] * slopes[folds]).sum(axis=1)
        return np.bincount(units, errors**2)[np.unique(units)].astype(float)

    base = list(range(len(terms) + 1))
    before, start, scores = losses(base), len(base), []
    if before.sum() <= 1e-14 * (target**2).sum():
        return None
    for group in candidates:
        columns = [*base, *range(start, start := start + len(group))]
        has_room = len(columns) <= min(MAX_TERMS, len(rows) / _ROWS_FOR_A_TERM)
        is_new = has_room and independent(grams.sum(axis=0)[np.ix_(columns, columns)]).all()
        gains = before - losses(columns) if is_new else np.zeros(2)
        is_clear = gains.mean() > _CLEARLY * gains.std() / np.sqrt(len(gains))
        scores.append(gains.mean() if is_clear else 0)
    return int(np.argmax(scores)) if max(scores, default=0) > 0 else None
