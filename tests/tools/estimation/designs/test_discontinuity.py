import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.sandbox.regression.gmm import IV2SLS

from advisor_evals.coverage.designs import column
from causal_tools.estimation.designs.discontinuity import discontinuity
from causal_tools.estimation.results import CannotEstimate

rng = np.random.default_rng(0)
SCORE, NOISE, CHANCE = rng.uniform(-1, 1, 4000), rng.normal(size=4000) / 3, rng.random(4000)
ABOVE = SCORE >= 0


def estimate(score, y, treated=None, cutoff=0, **options):
    cause = None if treated is None else column("x", treated)
    return discontinuity(column("score", score), column("y", y), cutoff, cause=cause, **options)


def failed(effect):
    return [check.name for check in effect.checks if check.passed is False]


@pytest.mark.parametrize("bandwidth", [None, 5])
def test_deaths_at_the_drinking_age(public, bandwidth):
    table = public("drinking_age_rd")
    effect = estimate(table.agecell, table["all"], cutoff=21, bandwidth=bandwidth)
    assert effect.value == pytest.approx(7.6627, abs=5e-5)
    assert (effect.rows, effect.warnings) == (48, ())


def test_a_fuzzy_jump_matches_statsmodels():
    treated, near = 0.2 + 0.6 * ABOVE > CHANCE, np.abs(SCORE) <= 0.5
    y, lines = 2 * treated + SCORE + CHANCE + NOISE, [np.ones(4000), SCORE, SCORE * ABOVE]
    oracle = IV2SLS(y[near], np.column_stack([treated, *lines])[near], np.column_stack([ABOVE, *lines])[near]).fit()
    effect = estimate(SCORE, y, treated, bandwidth=0.5)
    assert effect.value == pytest.approx(oracle.params[0])
    assert "fuzzy" in effect.method


def test_a_curve_is_not_taken_for_a_jump():
    y = 8 * SCORE**3 + NOISE
    assert sm.OLS(y, np.column_stack([ABOVE, np.ones(4000), SCORE, SCORE * ABOVE])).fit().params[0] < -2
    effect = estimate(SCORE, y)
    assert effect.interval[0] < 0 < effect.interval[1]
    assert abs(effect.value) < 0.2


@pytest.mark.parametrize("rule", [np.less, np.less_equal, np.greater, np.greater_equal])
def test_the_treated_side_and_the_rows_at_the_cutoff_follow_the_cause(rule):
    score = np.round(10 * SCORE)
    effect = estimate(score, 3 * rule(score, 2) + score, rule(score, 2), cutoff=2)
    assert effect.value == pytest.approx(3)
    assert "sharp" in effect.method
    assert not failed(effect)


@pytest.mark.parametrize("treated", [CHANCE < 0.5, SCORE > 0.2, 1 / (1 + np.exp(-6 * SCORE)) > CHANCE])
def test_a_treatment_that_does_not_jump_there_is_refused(treated):
    with pytest.raises(CannotEstimate, match=r"does not (clearly )?jump"):
        estimate(SCORE, treated + NOISE, treated)


def test_a_cutoff_outside_the_data_is_refused():
    with pytest.raises(CannotEstimate, match="runs from"):
        estimate(SCORE, NOISE, cutoff=3)


def test_each_check_finds_its_own_fault():
    assert failed(estimate(SCORE, ABOVE + NOISE, covariates=[column("age", CHANCE)])) == []
    steered = np.where((SCORE > -0.1) & (CHANCE < 0.5), np.abs(SCORE), SCORE)
    assert failed(estimate(steered, NOISE)) == ["Bunching"]
    assert failed(estimate(SCORE, NOISE, covariates=[column("age", CHANCE + ABOVE)])) == ["Covariate jumps"]
    assert "Placebo cutoffs" in failed(estimate(SCORE, NOISE + (np.median(SCORE[ABOVE]) <= SCORE)))
    assert "Other bandwidths" in failed(estimate(SCORE, 8 * SCORE**3 + NOISE, bandwidth=1))
