from functools import reduce
from math import exp, log

import pytest

import causal_tools
from causal_advisor import Advisor
from causal_advisor.interview import Interview, begin
from causal_tools.spec.inputs import Range, Stated
from tests.conftest import ROOT

OPENING = ["1", "gain", "$", "launch, stay out", "market", "hit, dud"]
LAUNCH = [*OPENING, "40%", "rest", "depends", "0", "500k", "lose 220k", "sure", "nothing"]
SURVEY = ["survey", "18k", "", "8 in 10", "", "0.3", "70%"]


def after(replies, start=None):
    def step(interview, reply):
        assert interview.complaint is None, (interview.prompt, interview.complaint)
        return interview.after(reply)

    return reduce(step, replies, start or begin())


def answer(replies, start=None):
    return Advisor().solve(after(replies, start).problem).answer


def test_a_test_that_can_be_bought_first():
    found = answer([*LAUNCH, *SURVEY, ""])
    assert (found.choice, found.value, found.unit) == ("survey first", pytest.approx(102_400), "USD")


def test_each_number_quotes_its_reply():
    sources = [given.source for given in after([*LAUNCH, "no", ""]).problem.inputs]
    assert sources == [Stated(quote=quote) for quote in ("40%", "500k", "lose 220k", "nothing")]


def test_costs_with_an_outlay_and_a_gamble_of_its_own():
    repair = ["gamble", "holds, breaks, burns", "70%", "20%", "10%", "300", "0", "1000", "2000 hours"]
    found = answer(["1", "cost", "hours", "repair or replace", "no", *repair, "1", "750", "1"])
    assert (found.choice, found.value) == ("repair", pytest.approx(300 + 200 + 200))


def test_risk_aversion_ranks_by_the_certainty_equivalent():
    found = answer([*LAUNCH, "no", "averse", "2 million"])
    assert found.value == pytest.approx(-2e6 * log(0.4 * exp(-0.25) + 0.6 * exp(0.11)))


def test_two_tests_are_combined():
    replies = ["2", "flu", "10%", "swab", "90%", "20%", "positive", "blood", "80%", "10%", "negative", "no"]
    assert answer(replies).value == pytest.approx(0.1 * 0.9 * 0.2 / (0.1 * 0.9 * 0.2 + 0.9 * 0.2 * 0.9))


def test_dont_know_gives_the_rule():
    problem = after([*OPENING, "don't know", *LAUNCH[len(OPENING) + 1 :], "no", ""]).problem
    advice = Advisor().solve(problem)
    assert advice.status == "bounded"
    assert "30.6%" in " ".join(advice.headline)


def test_a_range_of_losses_is_negative_and_in_order():
    problem = after([*LAUNCH[:11], "lose 100k, 200k, 400k", *LAUNCH[12:], "no", ""]).problem
    assert problem.inputs[2].value == Range(low=-400_000, likely=-200_000, high=-100_000)


@pytest.mark.parametrize(
    ("earlier", "reply", "reason"),
    [
        (0, "4", "from 1 to 3"),
        (2, "$ thousands", "plain unit"),
        (3, "launch", "from 2 to"),
        (3, "go, Go", "the same"),
        (4, "yes", "name"),
        (6, "", "needs an answer"),
        (6, "40", "not a chance"),
        (6, "not 40%", "could not place “not”"),
        (6, "50% to 20%", "out of order"),
        (7, "70%", "leave 60%"),
        (9, "-5k", "minus sign"),
        (10, "€500k", "EUR"),
        (10, "10%", "a share"),
        (10, "500k per year", "could not place"),
        (11, "lose -220k", "gain or a loss"),
    ],
)
def test_a_bad_reply_is_asked_again_with_the_reason(earlier, reply, reason):
    before = after(LAUNCH[:earlier])
    again = before.after(reply)
    assert reason in again.complaint
    assert (again.prompt, again.replies) == (before.prompt, before.replies)


def test_chances_cannot_pass_one():
    assert "110%" in after([*OPENING[:-1], "a, b, c", "60%", "50%"]).complaint


def test_back_and_cancel():
    assert after([*OPENING, "90%", "back"]) == after(OPENING)
    cancelled = after([*OPENING, "cancel"])
    assert (cancelled.prompt, cancelled.problem) == (None, None)


def test_names_may_hold_any_punctuation():
    replies = ["1", "1", "none", "Bob's plan (v2), 100", "plan", 'it\'s "up", 5-12', "25%", "", "2", "", "8", "0"]
    assert answer([*replies, "1", "1", "no", ""]).choice == "Bob's plan (v2)"


def taking_the_defaults(interview: Interview, replies):
    while interview.prompt:
        interview = interview.after("" if interview.prompt.default else replies.pop(0))
        assert interview.complaint is None
    return causal_tools.solve(interview.problem).value


def test_a_draft_fills_in_the_defaults():
    draft = causal_tools.load(ROOT / "examples" / "brazil.yaml")
    assert taking_the_defaults(begin("", draft), ["18k"]) == pytest.approx(102_400)


def test_a_diagnosis_fills_in_the_defaults():
    draft = after(["2", "flu", "1%", "swab", "90%", "5%", "3", "no"]).problem
    assert taking_the_defaults(begin("", draft), ["positive"]) == pytest.approx(9 / 58.5)


def test_the_texts_numbers_are_offered_by_kind():
    start = begin("Maybe 40% that it makes £90k.")
    assert after(OPENING[:2], start).prompt.default == "GBP"
    assert after(OPENING, start).prompt.mentioned == ("40%",)


AN_EFFECT = ["3", "surgery", "open, needle", "success", ""]
BY_SIZE = [*AN_EFFECT, "no", "size", "1", "yes", "small, large", "no"]
STONES = ["81 of 87", "234/270", "192 out of 263", "55 of 80"]


def test_an_effect_from_counts_adjusts_for_what_came_before():
    found = answer([*BY_SIZE, "no", "2", *STONES])
    assert (found.value, found.adjust) == (pytest.approx(0.8325 - 0.7789, abs=1e-4), ("size",))


def test_a_hidden_common_cause_leaves_the_effect_unknown():
    assert answer([*BY_SIZE, "yes", "1"]).verdict is False


def test_a_trial_needs_only_its_two_arms():
    replies = [*AN_EFFECT, "yes", "pain", "1", "yes", "", "no", "2", "30 of 40", "20 of 40"]
    assert answer(replies).value == pytest.approx(0.25)


def test_percentages_are_left_to_the_tools_to_ask_for():
    advice = Advisor().solve(after([*AN_EFFECT, "yes", "no", "3"]).problem)
    assert advice.status == "needs_input"
    assert len(advice.questions) == 2


def test_a_count_cannot_pass_its_total():
    assert "81 of 87" in after([*BY_SIZE, "no", "2"]).after("90 of 87").complaint


def test_an_effect_starts_from_what_was_read():
    text = (
        "| Size | Surgery | Success |\n| small | open | 81/87 |\n| small | needle | 234/270 |\n"
        "| large | open | 192/263 |\n| large | needle | 55/80 |\n"
        "Size affects surgery and success. The surgeons are a mixed bunch. What is the effect of surgery on success?"
    )
    start = begin(text, Advisor().ask(text).problem)
    assert answer([*[""] * 11, "no", *[""] * 5], start).value == pytest.approx(0.8325 - 0.7789, abs=1e-4)
