from dataclasses import replace

import numpy as np
import pytest

from advisor_evals.coverage.adjusted import column, columns
from causal_tools.estimation.adjusted.estimate import estimate

LALONDE = ["age", "educ", "black", "hisp", "marr", "nodeg", "re74", "re75"]


def figures(effect):
    return {figure.label: figure.value for figure in effect.figures}


def test_the_job_training_trial(public):
    effect = estimate(*public("lalonde_nsw", "treat", "re78"), is_randomised=True)
    assert effect.value == pytest.approx(1794.34, abs=0.01)
    assert effect.standard_error == pytest.approx(671.0, abs=0.1)  # Welch's. The pooled one is 632.85.
    assert effect.population == "all 445 rows"


def test_the_raw_comparison_with_survey_controls(public):
    assert estimate(*public("lalonde_nsw_psid1", "trt", "re78")).value == pytest.approx(-15204.78, abs=0.01)


@pytest.mark.parametrize("population", [None, "all"])
def test_survey_controls_answer_for_the_treated_alone(public, population):
    effect = estimate(*public("lalonde_nsw_psid1", "trt", "re78", LALONDE), population=population)
    assert effect.population == "the 185 treated rows"
    assert effect.value == pytest.approx(1794, abs=700)
    assert "effect on everyone cannot be had" in effect.warnings[0]


def test_quitting_smoking(public):
    numbers, levels = ["age", "smokeintensity", "smokeyrs", "wt71"], ["education", "exercise", "active"]
    cause, outcome, read = public("nhefs", "qsmk", "wt82_71", ["sex", "race", *numbers, *levels])
    squares = [column(f"{each.name}²", each.numbers() ** 2) for each in read[2:6]]
    categories = [replace(each, kind="category", levels=tuple("012345")) for each in read[6:]]
    covariates = [*read[:6], *squares, *categories]

    assert estimate(cause, outcome, []).value == pytest.approx(2.5406, abs=1e-4)
    by_method = {
        method: estimate(cause, outcome, covariates, method=method, learner="linear").value
        for method in ("weighting", "standardisation")
    }
    assert by_method["weighting"] == pytest.approx(3.4405, abs=1e-4)
    assert by_method["standardisation"] == pytest.approx(3.5174, abs=0.1)  # The book lets only one slope differ.


def test_heights(public):
    sons = estimate(*public("galton", "Father", "Height", given=["Gender=M"]))
    assert sons.value == pytest.approx(0.44775, abs=1e-5)
    for covariates, expected in (([], 0.0748), (["Mother"], 0.1069), (["Mother", "Gender"], 0.6385)):
        effect = estimate(*public("galton", "Father", "Height", covariates), method="regression")
        assert figures(effect)["Adjusted R²"] == pytest.approx(expected, abs=1e-4)


def test_moving_the_gate_in_a_game(public):
    effect = estimate(*public("cookie_cats", "version=gate_40", "retention_7"), is_randomised=True)
    assert effect.arms == pytest.approx((0.1820, 0.1902), abs=1e-4)
    assert figures(effect)["Risk ratio"] == pytest.approx(0.1820 / 0.1902, abs=1e-3)


@pytest.mark.parametrize(("population", "truth"), [("all", 4.016), ("treated", 4.0)])
def test_home_visits(public, population, truth):
    given = public("ihdp_1", "treatment", "y_factual", [f"x{at}" for at in range(1, 26)])
    effect = estimate(*given, population=population)
    assert effect.value == pytest.approx(truth, rel=0.03)
    assert not effect.warnings


def test_kidney_stones():
    cells = {(1, 0): (81, 87), (1, 1): (192, 263), (0, 0): (234, 270), (0, 1): (55, 80)}
    rows = np.array([(*cell, at < cured) for cell, (cured, size) in cells.items() for at in range(size)], dtype=bool)
    effect = estimate(*columns(rows[:, 0], rows[:, 2], rows[:, 1:2].T))
    assert effect.method == "exact standardisation"
    assert effect.arms == pytest.approx((0.8325, 0.7789), abs=1e-4)
