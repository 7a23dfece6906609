"""Each scorer passes sound advice, and catches advice that was corrupted on purpose."""

import json

import pytest

from advisor_evals.scorers.answer import score_answer
from advisor_evals.scorers.asking import score_asking
from advisor_evals.scorers.disclosure import score_disclosure
from advisor_evals.scorers.grounding import score_grounding
from advisor_evals.scorers.model_read import score_model
from advisor_evals.scorers.regret import score_regret
from advisor_evals.scorers.score import Given
from advisor_evals.suites.case import Case, Expectation
from causal_advisor import Advisor
from causal_advisor.rendering.terminal import as_text
from causal_tools import Problem
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def advice():
    return Advisor().solve(ROOT / "examples" / "brazil.yaml")


def given(status="answered", options=(), **answer):
    return Given(status=status, options=options, answer=answer)


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("launch", "Launch now", "don't launch"),
        ("launch", "launch blind", "survey, then launch"),
        ("survey", "run_survey", "no survey"),
        ("survey", "survey first", "launch without a survey"),
        ("skip", "no warranty", "buy the warranty"),
        ("insure", "buy insurance", "self-insure"),
        ("200", "order 200", "order 1,200"),
        ("plan a", "Plan A", "Plan B"),
    ],
)
def test_a_choice_that_only_shares_a_word_is_wrong(key, right, wrong):
    outcomes = [
        score_answer(Expectation(choice=key), given(options=(right, wrong), choice=c))[0] for c in (right, wrong)
    ]
    assert outcomes == ["right", "wrong"]


@pytest.mark.parametrize(
    ("expect", "response", "outcome"),
    [
        ({"value": 10, "tolerance": 1}, given(value=11), "right"),
        ({"value": 10, "tolerance": 1}, given(value=-10), "wrong"),
        ({"value": 10, "tolerance": 1}, given("needs_input"), "asked"),
        ({"value": 10, "tolerance": 1}, given("needs_input", value=3), "wrong"),
        ({"value": 10, "tolerance": 1, "verdict": True}, given(value=10), "incomplete"),
        ({"verdict": False}, given(verdict=True), "wrong"),
        ({"adjust": []}, given(adjust=["age"]), "wrong"),
        ({"adjust": ["age"]}, given(adjust=["age group"]), "right"),
        ({"status": "bounded", "bounds": [0, 1], "tolerance": 0}, given(value=0.5), "wrong"),
        ({"status": "bounded", "bounds": [0, 1], "tolerance": 0}, given("bounded", bounds=[0, 2]), "incomplete"),
        ({"status": "needs_input"}, given(choice="go"), "wrong"),
        ({"status": "needs_input"}, given("needs_input"), "right"),
    ],
)
def test_outcomes(expect, response, outcome):
    assert score_answer(Expectation(**expect), response)[0] == outcome


def test_asking_is_scored_both_ways():
    assert score_asking(Expectation(status="needs_input"), given(value=1))["asks_when_due"].value == 0
    assert score_asking(Expectation(verdict=True), given("needs_input"))["asks_only_then"].value == 0


def test_regret_comes_from_the_true_model(advice):
    case = Case(id="a", text="a", expect={"choice": "survey"}, true_model=advice.problem)
    regrets = [score_regret(case, given(choice=c))["regret"].value for c in ("survey first", "launch blind", "wait")]
    assert regrets == [0, pytest.approx(34_400 / 102_400), None]


def test_the_model_is_matched_without_its_names(advice):
    def scores(*swaps):
        text = advice.problem.model_dump_json()
        for old, new in swaps:
            text = text.replace(old, new)
        return [s.value for s in score_model(advice.problem, Problem.model_validate(json.loads(text))).values()]

    assert scores(("market", "v1"), ("result", "v2"), ("follow_up", "v3")) == [0, 1, 1, 0]
    assert scores(('"sees":["result"]', '"sees":[]'))[:3] == [1, 1, pytest.approx(6 / 7)]
    assert scores(("18000.0", "9000.0"))[3] == pytest.approx(0.5 / 6)


@pytest.mark.parametrize(("old", "new"), [("$102,400", "$102,900"), ("$34,400", "-$34,400"), ("53.5%", "53.9%")])
def test_an_altered_figure_is_not_grounded(advice, old, new):
    shown = as_text(advice, full=True)
    assert score_grounding(advice, shown, "").value == 1
    assert new in score_grounding(advice, shown.replace(old, new, 1), "").reason


@pytest.mark.parametrize(
    ("name", "lie"),
    [
        ("choices", "You choose “stay out”."),
        ("preferences", "The aim is to minimise profit."),
        ("causal_model", "Nothing depends on anything."),
        ("method", "Sampling."),
        ("basis", "Validated against data."),
        ("uncertainty", ""),
        ("risk", "Risk averse."),
        ("comparison", "There is no other option."),
        ("scope", "Holds everywhere."),
    ],
)
def test_a_false_disclosure_fails(advice, name, lie):
    corrupt = advice.model_copy(update={"disclosure": advice.disclosure.model_copy(update={name: lie})})
    score = score_disclosure(corrupt, as_text(corrupt, full=True))
    assert (score.value, score.reason.split()[0]) == (0.9, name)


def test_sampling_called_exact_fails_and_so_does_hiding_the_disclosures(advice):
    main, *others = advice.findings
    sampled = main.model_copy(update={"guarantee": main.guarantee.model_copy(update={"method": "sampling"})})
    reason = score_disclosure(
        advice.model_copy(update={"findings": (sampled, *others)}), as_text(advice, full=True)
    ).reason
    assert all(name in reason for name in ("method", "guarantee", "uncertainty"))
    assert score_disclosure(advice, as_text(advice)).value < 0.5


def test_percentage_points_are_read_as_a_share():
    advice = Advisor().solve(ROOT / "examples" / "treatment-by-sex.yaml")
    shown = as_text(advice, full=True)
    assert score_grounding(advice, shown, "").value == 1
    assert score_grounding(advice, shown.replace("20 percentage", "23 percentage"), "").value < 1


@pytest.mark.parametrize(("label", "judgement"), [("experience level", "right"), ("income level", "wrong")])
def test_an_adjustment_set_may_be_named_by_its_labels(label, judgement):
    response = given(adjust=["level"]).model_copy(update={"adjusted_for": (label,)})

    assert score_answer(Expectation(adjust=("experience",)), response)[0] == judgement
