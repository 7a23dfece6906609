"""Diagnostics. One that passes has found no fault, which is no proof that there is none."""

from dataclasses import replace

import numpy as np

from causal_tools.estimation import least_squares
from causal_tools.estimation.adjusted.means import Means, Population
from causal_tools.estimation.adjusted.newton import inverse_of
from causal_tools.estimation.adjusted.regression import standardised
from causal_tools.estimation.adjusted.sample import Sample
from causal_tools.estimation.least_squares import Array, Numbers
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate, Check
from causal_tools.spec.findings import Column, Table

PLACEBOS = 100
_PLACEBO_ROWS = 10_000
_MOST_FALSE_ALARMS = 0.15
_BALANCED = 0.1  # In standard deviations.
_REFUTED = 0.001
_BALANCE_ROWS = 20


def _gaps(sample: Sample, *weightings: tuple[Numbers, ...]) -> list[Array]:
    """For each way of weighting the arms, how far apart they are in each term, in standard deviations."""
    design = sample.design
    squares = sum(np.einsum("ij,ij->j", block, block) for _, block in design.blocks())
    spread = np.sqrt(np.maximum(squares / sample.size - (design.total(np.ones(sample.size)) / sample.size) ** 2, 1e-12))
    return [(design.total(high / high.sum() - low / low.sum()) / spread)[1:] for low, high in weightings]


def balance(sample: Sample, means: Means) -> tuple[Check, Table]:
    arms = ~sample.cause, sample.cause
    before, after = _gaps(sample, arms, means.weights or arms)
    names, said = [term.name for term in sample.design.terms], Remarks()
    order = np.argsort(-np.abs(before), kind="stable")[:_BALANCE_ROWS].tolist()
    table = Table(
        title="Treated less untreated, in standard deviations",
        columns=(Column(label="Covariate"), Column(label="Before"), Column(label="After adjusting")),
        rows=tuple((names[at], float(before[at]), float(after[at]) if means.weights else 0.0) for at in order),
    )
    start = f"{said.amount('Widest gap before adjusting', np.abs(before).max())} standard deviations"
    if means.weights is None:
        words = f"The arms differ by up to {start}, in {names[order[0]]}. Regression removes that along straight lines."
        return said.check("Balance", True, words), table
    chance = np.sqrt(sum(weights @ weights for weights in means.weights) * 2 * np.log(20 * len(names)))
    worst = int(np.abs(after).argmax())
    passed = bool(abs(after[worst]) <= max(_BALANCED, min(chance, 0.5)))
    words = (
        f"{'No fault found' if passed else 'The arms still differ'}: the widest gap in a covariate is {start} before "
        f"adjusting and {said.amount('Widest gap after adjusting', abs(after[worst]))} after"
    )
    return said.check("Balance", passed, f"{words}." if passed else f"{words}, in {names[worst]}."), table


def randomisation(sample: Sample) -> Check:
    """A score test that the covariates do not predict the cause. It fails only on a gap both sure and sizeable."""
    from scipy.special import chdtrc

    design, said, centred = sample.design, Remarks(), sample.cause - sample.cause.mean()
    gram = design.gram(np.ones(sample.size))
    mean = gram[0] / sample.size
    spread = (gram - np.outer(mean, gram[0]))[1:, 1:]
    spread[:, np.diag(spread) < 1e-9 * sample.size] = 0
    pull = design.total(centred)[1:]
    noise = spread * centred.var()
    if sample.clusters is not None:
        totals = np.zeros((sample.clusters.max() + 1, len(pull)))
        for rows, block in design.blocks():
            np.add.at(totals, sample.clusters[rows], (block - mean)[:, 1:] * centred[rows, None])
        noise = totals.T @ totals
    inverse = inverse_of(noise)
    chance = float(chdtrc(max(1, int(np.count_nonzero(np.diag(inverse)))), max(float(pull @ inverse @ pull), 0)))
    # In standard deviations: between the arms, or for two standard deviations of a dose.
    gaps = np.abs(pull) / np.sqrt(np.maximum(np.diag(spread), 1e-9) * (centred @ centred))
    gaps *= 2 if sample.is_dose else 1 / centred.std()
    p_value = said.amount("p-value of the randomisation test", chance)
    if chance >= _REFUTED or gaps.max() < _BALANCED / 2:
        words = f"No fault found: the covariates say little or nothing about {sample.cause_name} (p = {p_value})."
        return said.check("Randomisation", True, words)
    words = (
        f"{sample.cause_name} was said to be randomised, but it goes with {design.terms[gaps.argmax()].name} more than "
        "chance allows, so it was analysed as if it had not been."
    )
    return said.check("Randomisation", False, words)


def placebo(sample: Sample, seed: int) -> Check:
    """Shuffle the cause and refit a linear model, many times at once. About 5% should seem to have an effect."""
    rng, said = np.random.default_rng(seed), Remarks()
    sample = sample.take(sample.recorded).at_most(_PLACEBO_ROWS, rng)
    matrix, clusters, cause = sample.design[:], sample.clusters, sample.cause - sample.cause.mean()
    if sample.size < matrix.shape[1] + 10 or not cause.any():
        return said.check("Placebo", None, "There are too few rows to try a shuffled treatment.")
    if clusters is not None and sample.is_treated_by_unit:
        of_unit = np.bincount(clusters, cause) / np.bincount(clusters)
        fakes = rng.permuted(np.tile(of_unit, (PLACEBOS, 1)), axis=1)[:, clusters]
    else:
        fakes = rng.permuted(np.tile(cause, (PLACEBOS, 1)), axis=1)
    projection = inverse_of(matrix.T @ matrix) @ matrix.T
    fakes -= fakes @ matrix @ projection
    left = sample.outcome - sample.outcome @ matrix @ projection
    spread = np.maximum(np.einsum("ij,ij->i", fakes, fakes), 1e-300)
    values = fakes @ left / spread
    scores = fakes * (left - values[:, None] * fakes)
    if clusters is not None:
        scores = np.array([np.bincount(clusters, row) for row in scores])
    count = scores.shape[1]
    correction = count / max(count - 1, 1) * sample.size / (sample.size - matrix.shape[1])
    errors = np.sqrt(np.einsum("ij,ij->i", scores, scores) * correction) / spread
    alarms = float((np.abs(values) > least_squares.interval(0, 1, count - 1)[1] * errors).mean())
    words = (
        f"with {sample.cause_name} shuffled {said.amount('Shuffles', PLACEBOS)} times, the effect averaged "
        f"{said.amount('Mean placebo effect', values.mean())} and looked real in "
        f"{said.share('Placebos that looked real', alarms)} of them."
    )
    passed = alarms <= _MOST_FALSE_ALARMS
    return said.check("Placebo", passed, f"{'No fault found' if passed else 'The interval may be too narrow'}: {words}")


def missing_outcomes(sample: Sample, population: Population) -> Check:
    """Manski's bounds, adjusted along straight lines: each missing outcome is the lowest seen, or the highest."""
    said, ends = Remarks(), (np.nanmin(sample.outcome), np.nanmax(sample.outcome))

    def effect(treated: float, untreated: float) -> float:
        filled = np.where(sample.recorded, sample.outcome, np.where(sample.cause, treated, untreated))
        return standardised(replace(sample, outcome=filled), population, is_logistic=False).difference

    try:
        low, high = sorted((effect(*ends), effect(*reversed(ends))))
    except CannotEstimate:
        return said.check("Missing outcomes", None, "There are too few rows to bound what the missing outcomes hide.")
    words = (
        "If the missing outcomes were as low or as high as any recorded, the effect would lie between "
        f"{said.amount('Effect with the missing outcomes at their worst', low)} and "
        f"{said.amount('Effect with the missing outcomes at their best', high)}."
    )
    return said.check("Missing outcomes", low > 0 or high < 0, words)
