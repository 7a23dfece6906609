import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from advisor_evals.coverage import adjusted
from advisor_evals.coverage.adjusted import column, columns
from causal_tools import progress
from causal_tools.errors import ProblemError
from causal_tools.estimation import least_squares
from causal_tools.estimation.adjusted import design, learners
from causal_tools.estimation.adjusted.estimate import METHODS, dose_response, estimate, quick
from causal_tools.estimation.adjusted.scores import scores
from causal_tools.estimation.results import CannotEstimate


def study(size=500, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(3, size))
    treated = rng.random(size) < expit(0.6 * x[0])
    return treated, x[0] + x[1] + (2 + x[0]) * treated + rng.normal(size=size), x


def test_intervals_are_as_wide_as_the_errors():
    """The benchmark runs each design 500 times. Here they are pooled, with most runs for the quick ones."""
    slow = ("doubly", "tmle", "curved", "many", "confounded", "unit more", "doses")
    errors = {
        name: [
            (effect.value - truth) / (effect.interval[1] - effect.value)
            for effect, truth in (run(np.random.default_rng([at, seed])) for seed in range(count))
        ]
        for at, (name, run) in enumerate(adjusted.DESIGNS.items())
        for count in [1 if any(word in name for word in slow) else 30]
    }
    assert 0.92 <= np.mean(np.abs(np.concatenate(list(errors.values()))) <= 1) <= 0.98
    assert {name for name, each in errors.items() if abs(np.mean(each)) * np.sqrt(len(each)) > 1.75} == set()


def test_weighting_matching_and_lin_agree_with_plain_versions():
    treated, outcome, x = study()
    given, matrix = columns(treated, outcome, x), sm.add_constant(x.T)
    index = matrix @ sm.Logit(treated, matrix).fit(disp=0).params
    weights = np.where(treated, 1 / expit(index), 1 / expit(-index))
    weighted = sm.WLS(outcome, sm.add_constant(1.0 * treated), weights).fit().params[1]
    assert estimate(*given, method="weighting", learner="linear").value == pytest.approx(weighted)

    left = outcome - matrix @ sm.OLS(outcome[~treated], matrix[~treated]).fit().params
    nearest = np.abs(index[treated, None] - index[~treated]).argmin(axis=1)
    matched = (left[treated] - left[~treated][nearest]).mean()
    assert estimate(*given, method="matching", population="treated", learner="linear").value == pytest.approx(matched)

    coin, centred = np.arange(500) % 2 == 0, x.T - x.mean(axis=1)
    lin = sm.OLS(outcome, np.column_stack([coin, matrix, centred * coin[:, None]])).fit().params[0]
    assert estimate(*columns(coin, outcome, x), is_randomised=True).value == pytest.approx(lin)
    assert quick(*given)[0] == pytest.approx(sm.OLS(outcome, np.column_stack([treated, matrix])).fit().params[0])


@pytest.mark.parametrize("method", ["entropy", "cbps"])
def test_balancing_weights_leave_no_gap(method):
    [table] = estimate(*columns(*study()), method=method, learner="linear").tables
    assert table.rows[0][0] == "x0"
    assert table.rows[0][1] > 0.4
    assert [row[2] for row in table.rows] == pytest.approx([0, 0, 0], abs=1e-6)


@pytest.mark.parametrize("method", [None, *METHODS])
def test_each_population_gets_its_own_effect(method):
    rng = np.random.default_rng(1)
    keen = rng.random(4000) < 0.5
    treated = rng.random(4000) < np.where(keen, 0.9, 0.1)
    effects = 5 * keen - 0.5
    given = columns(treated, keen + effects * treated + 0.3 * rng.normal(size=4000), keen[None])
    for population, truth in (("treated", 4), ("untreated", 0), ("all", 2)):
        effect = estimate(*given, population=population, method=method, learner="linear", with_checks=False)
        assert effect.value == pytest.approx(truth, abs=0.2)
        assert population in effect.population.split()


def test_the_default_follows_a_curve_that_least_squares_misses():
    rng = np.random.default_rng(2)
    x = rng.uniform(-2, 2, (2, 1600))
    treated = rng.random(1600) < expit(0.6 * x[0] ** 2 - 1)
    given = columns(treated, x[0] ** 2 + (x[1] > 0) + treated + 0.5 * rng.normal(size=1600), x)
    assert quick(*given)[0] > 1.5
    assert estimate(*given).value == pytest.approx(1, abs=0.08)


def test_ratios_match_the_textbook_formulas():
    treated = np.arange(2000) < 1000
    sick = np.arange(2000) % 1000 < np.where(treated, 300, 200)
    effect = estimate(*columns(treated, sick, []), is_randomised=True)
    risk, odds = effect.tables[0].rows
    assert risk[1:] == pytest.approx(1.5 * np.exp([0, -1.96, 1.96] * np.sqrt([0.7 / 300 + 0.8 / 200])), rel=1e-3)
    woolf = np.sqrt([1 / 300 + 1 / 700 + 1 / 200 + 1 / 800])
    assert odds[1:] == pytest.approx(12 / 7 * np.exp([0, -1.96, 1.96] * woolf), rel=1e-3)


def test_a_bent_response_is_flagged_and_two_doses_are_compared_only_within_the_data():
    rng = np.random.default_rng(3)
    x = rng.normal(size=(1, 800))
    dose = rng.uniform(0, 10, 800) + x[0]
    given = columns(dose, -((dose - 5) ** 2) + 3 * x[0] + rng.normal(size=800), x)
    assert "far from a straight line" in estimate(*given, learner="linear").warnings[0]
    assert not estimate(*columns(dose, dose + x[0] + rng.normal(size=800), x), learner="linear").warnings
    assert dose_response(*given, between=(2, 5), learner="linear").value == pytest.approx(9, abs=0.6)
    with pytest.raises(CannotEstimate, match="cannot say what 20 would do"):
        dose_response(*given, between=(2, 20))


def test_scores_average_to_the_estimate_and_mark_unusable_rows():
    treated, outcome, x = study()
    x[1, :5] = np.nan
    given, units = columns(treated, outcome, x), column("shop", np.arange(500) // 5)
    each = scores(*given, units=units, learner="linear")
    assert each.usable.tolist() == [False] * 5 + [True] * 495
    assert each.score[each.usable].mean() == pytest.approx(estimate(*given, units=units, learner="linear").value)
    assert (np.ptp(each.fold.reshape(-1, 5), axis=1) == 0).all()
    assert np.corrcoef((each.treated - each.untreated)[5:], x[0, 5:])[0, 1] > 0.9


@pytest.mark.parametrize("learner", ["linear", "stack"])
def test_a_row_is_not_predicted_from_its_own_outcome(learner):
    _, outcome, x = study(100)
    matrix, folds = design.design_of(columns(outcome, outcome, x)[2], 100), learners.make_folds(100, count=3)
    changed = outcome + np.random.default_rng(0).normal(size=100) * (folds == 0)
    before, after = (learners.cross_fit(matrix, each, folds, learner=learner)[0] for each in (outcome, changed))
    moved = np.abs(after - before)
    assert moved[folds == 0].mean() < (1e-9 if learner == "linear" else moved[folds != 0].mean() / 2)


def test_a_long_table_gives_the_same_answer_in_chunks_and_reports_progress(monkeypatch):
    given = columns(*study(1000))
    whole = {method: estimate(*given, method=method, learner="linear").value for method in METHODS}
    monkeypatch.setattr(least_squares, "CHUNK", 300)
    monkeypatch.setattr(design, "_HELD_CELLS", 0)
    monkeypatch.setattr(learners, "MOST_TRAINING_ROWS", 400)
    shares = []
    with progress.listening(lambda _, share: shares.append(share)):
        assert {method: estimate(*given, method=method, learner="linear").value for method in METHODS} == pytest.approx(
            whole
        )
        assert estimate(*given).value == pytest.approx(whole["doubly_robust"], abs=0.05)
    assert any(share and 0.5 < share < 1 for share in shares)


def test_neither_the_order_of_covariates_nor_the_checks_move_the_answer():
    cause, outcome, covariates = columns(*study(200))
    assert (
        estimate(cause, outcome, covariates).value
        == estimate(cause, outcome, covariates[::-1], with_checks=False).value
    )


@pytest.mark.parametrize(("option", "hint"), [({"method": "matchng"}, "matching"), ({"learner": "boost"}, "boosted")])
def test_a_misspelt_option_is_mended(option, hint):
    with pytest.raises(ProblemError, match=f"Did you mean '{hint}'"):
        estimate(*columns(*study(50)), **option)
