import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from advisor_evals.coverage.adjusted import column, columns
from causal_tools.data.columns import Column
from causal_tools.estimation.adjusted.estimate import METHODS, estimate
from causal_tools.estimation.adjusted.sensitivity import Benchmark, e_value, hidden_confounder, robustness_value
from causal_tools.estimation.results import CannotEstimate

RNG = np.random.default_rng(0)
X, NOISE, DRAW = RNG.normal(size=(2, 1000)), RNG.normal(size=1000), RNG.random(1000)
TREATED = expit(0.7 * X[0]) > DRAW
OUTCOME = X[0] + 2 * TREATED + NOISE


def linear(cause=TREATED, outcome=OUTCOME, covariates=X, more=(), **options):
    cause, outcome, covariates = columns(cause, outcome, covariates)
    return estimate(cause, outcome, [*covariates, *more], learner="linear", **options)


def check(effect, name):
    return next(each for each in effect.checks if each.name == name)


@pytest.mark.parametrize("method", [None, *METHODS])
def test_a_threshold_is_refused_and_a_discontinuity_suggested(method):
    age = np.arange(1000) % 60 + 20
    with pytest.raises(CannotEstimate, match=r"exactly when age is 51 or more.*discontinuity"):
        linear(age > 50, more=[column("age", age)], method=method)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ((DRAW < 2, OUTCOME, X), "Every row is treated"),
        ((X[0] + X[1] > 0, OUTCOME, X), "all but decide"),
        ((X[0] ** 2 > 1, OUTCOME, X), "all but decide"),
        ((TREATED, OUTCOME, TREATED[None]), "always goes with x0"),
        ((X[0] - X[1], OUTCOME, X), "does not vary among rows"),
        ((np.arange(1000) < 2, OUTCOME, X), "too few treated rows"),
        ((TREATED, np.where(TREATED, np.nan, OUTCOME), X), "too few treated rows with an outcome"),
        ((TREATED, 0 * OUTCOME, X), "the same in every row"),
        ((np.arange(12) % 2 == 0, OUTCOME[:12], NOISE[:240].reshape(20, 12)), "too few rows"),
    ],
)
def test_what_cannot_be_known_is_refused(given, reason):
    with pytest.raises(CannotEstimate, match=reason):
        estimate(*columns(*given))


@pytest.mark.parametrize("others", [0, 2])
def test_a_stratum_with_no_treated_rows_is_left_out_by_name(others):
    region = Column("region", "category", np.arange(1000.0) % 4, ("north", "east", "south", "west"))
    treated = (DRAW < 0.5) & (region.values < 3)
    effect = linear(treated, 2 * treated + 9 * (region.values == 3) + NOISE, X[:others], [region])
    assert effect.value == pytest.approx(2, abs=0.2)
    assert effect.population == "the 750 rows that have counterparts in the other arm"
    assert "region is west" in effect.warnings[0]
    assert check(effect, "Overlap").passed is False


def test_where_each_arm_has_a_region_of_its_own_the_answer_is_for_the_overlap():
    score = np.linspace(-3, 3, 1000)
    treated = np.where(np.abs(score) > 1.5, score > 0, DRAW < 0.5)
    effect = estimate(*columns(treated, score + np.where(np.abs(score) > 1.5, 9, 2) * treated + NOISE, score[None]))
    assert "counterparts" in effect.population
    assert effect.value == pytest.approx(2, abs=0.6)


def test_missing_outcomes_are_counted_weighted_and_bounded():
    lost = TREATED & (X[1] + np.roll(NOISE, 1) > 0.35)
    effect = linear(outcome=np.where(lost, np.nan, OUTCOME + 2 * X[1] * TREATED))
    assert f"{lost.sum()} of {TREATED.sum()} treated rows" in effect.warnings[0]
    assert effect.value == pytest.approx(2, abs=0.3)
    low, high = (figure.value for figure in check(effect, "Missing outcomes").figures)
    assert low < effect.value - 1 < effect.value + 1 < high


def test_missing_causes_and_covariates_are_counted():
    gappy = np.where(np.arange(1000) < 300, np.nan, X)
    effect = linear(np.where(np.arange(1000) < 100, np.nan, TREATED), covariates=gappy)
    assert effect.rows == 700
    assert [warning.split()[0] for warning in effect.warnings] == ["100", "200"]
    assert linear(DRAW < 0.5, covariates=gappy, is_randomised=True).rows == 1000


def test_repeated_units_widen_the_interval():
    customer = np.arange(1000) // 20
    given = (DRAW < 0.5)[customer], X[0][customer] + NOISE, []
    clustered = linear(*given, units=column("customer", customer))
    assert clustered.standard_error > 2.5 * linear(*given).standard_error
    assert check(clustered, "Placebo").passed


def test_a_unit_can_be_adjusted_for_when_its_treatment_varies():
    shop = Column("shop", "category", np.arange(1000.0) // 50, tuple(map(str, range(20))))
    level = np.linspace(-1, 1, 20)[shop.values.astype(int)]
    treated = expit(1.5 * level) > DRAW
    assert linear(treated, 3 * level + NOISE, more=[shop], units=shop).value == pytest.approx(0, abs=0.2)


def test_a_false_claim_of_randomisation_is_caught():
    effect = linear(is_randomised=True)
    assert "said to be randomised, but it goes with x0" in effect.warnings[0]
    assert effect.value == linear().value
    assert check(linear(DRAW < 0.5, is_randomised=True), "Randomisation").passed


def test_ids_and_copies_of_the_outcome_are_not_adjusted_for():
    names = Column("name", "text", np.arange(1000.0), tuple(map(str, range(1000))))
    effect = linear(more=[names, column("customer_id", np.arange(1000)), column("cents", 100 * OUTCOME)])
    assert effect.value == linear().value
    assert [warning.split()[0] for warning in effect.warnings] == ["cents", "customer_id", "name"]
    assert all(warning.endswith("so it was not adjusted for.") for warning in effect.warnings)


def test_a_passed_check_claims_no_proof():
    effect = linear()
    assert all(check(effect, name).words.startswith("No fault found") for name in ("Overlap", "Balance", "Placebo"))


def test_sensitivity_matches_published_values():
    # Cinelli and Hazlett's Darfur study, and the example of VanderWeele and Ding.
    assert robustness_value(0.0973, 0.0232 * np.sqrt(783)) == pytest.approx(0.139, abs=1e-3)
    assert [e_value(3.9), e_value(1 / 3.9)] == pytest.approx([7.26, 7.26], abs=0.01)
    assert 0.0973 - Benchmark("female", 0.0091, 0.109).bias * 0.0232 * np.sqrt(783) == pytest.approx(0.0752, abs=1e-3)


def test_the_robustness_value_follows_from_the_t_statistic_and_takes_any_threshold():
    effect = linear(method="regression")
    peer = sm.OLS(OUTCOME, np.column_stack([TREATED, np.ones(1000), X.T])).fit()
    strength = peer.tvalues[0] ** 2 / peer.df_resid
    at_zero, at_more = check(effect, "Hidden confounding"), hidden_confounder(effect, 1.8)
    assert at_zero.figures[0].value == pytest.approx((np.sqrt(strength**2 + 4 * strength) - strength) / 2)
    assert "as strong as x0" in at_zero.words
    assert (at_zero.passed, at_more.passed) == (True, False)
