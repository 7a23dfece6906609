import pytest

import causal_tools
from causal_advisor import Advisor
from causal_tools.problem import Problem
from causal_tools.spec.inputs import Assumed, Input, Range, Stated
from tests.conftest import ROOT

BRAZIL = causal_tools.load(ROOT / "examples" / "brazil.yaml")
SCREENING = (
    "A disease affects 1% of people. The test has a sensitivity of 90% and a specificity of 95%. I tested positive. "
    "What is the chance I have the disease?"
)


def bet(chances, payoffs):
    cases = [{"when": {"market": state, "plan": "invest"}, "value": value} for state, value in payoffs.items()]
    variables = {
        "plan": {"kind": "decision", "options": ["invest", "wait"]},
        "market": {"kind": "chance", "table": chances},
        "payoff": {"kind": "utility", "value": [*cases, {"value": 0}]},
    }
    return Problem.model_validate({"model": {"variables": variables}})


def talk(*messages, model=BRAZIL):
    conversation = Advisor().conversation(model=model)
    return [conversation.ask(message) for message in messages][-1]


def changes(advice, model=BRAZIL):
    before = {given.name: given.value for given in model.inputs}
    return {given.name: given.value for given in advice.problem.inputs if given.value != before[given.name]}


def without(*names, **suggested):
    blank = [g.model_copy(update={"value": suggested.get(g.name), "source": Assumed()}) for g in BRAZIL.inputs]
    return BRAZIL.with_inputs(*(given for given in blank if given.name in (*names, *suggested)))


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["what if the survey cost 60k?"], {"price": 60_000}),
        (["If the survey fee were $25,000, what should I do?"], {"price": 25_000}),
        (["Suppose the price goes up to 25k. Does that change the answer?"], {"price": 25_000}),
        (["what if the survey were free?"], {"price": 0}),
        (["change the price from 18k to 25k"], {"price": 25_000}),
        (["30% instead of 40%"], {"p_hit": 0.3}),
        (["the chance is 35%, not 40%"], {"p_hit": 0.35}),
        (["not 40% but 35%"], {"p_hit": 0.35}),
        (["what if we lose 300k"], {"loss": 300_000}),
        (["what if we lose 5k if it catches on"], {"gain": -5_000}),
        (["the chance of a positive survey for a dud is 1 in 10"], {"false_alarm": 0.1}),
        (["survey costs 60k and the chance it catches on is 50%"], {"price": 60_000, "p_hit": 0.5}),
        (["the chance it catches on is between 20% and 40%"], {"p_hit": Range(low=0.2, high=0.4)}),
        (["gain: low 300k, likely 500k, high 900k"], {"gain": Range(low=3e5, likely=5e5, high=9e5)}),
        (["it catches on 50% of the time", "no, it's 30%"], {"p_hit": 0.3}),
        (["no, it's 35%", "2"], {"hit_rate": 0.35}),
        (["no, it's 35%", "the dud one"], {"false_alarm": 0.35}),
        (["no, it's 35%", "9", "hm", "the first"], {"p_hit": 0.35}),
        (["price 60k and 35%", "1"], {"price": 60_000, "p_hit": 0.35}),
        (["the gain is 600k", "the survey costs 10% more", "19.8k"], {"gain": 600_000, "price": 19_800}),
        (["the price is 60", "60k"], {"price": 60_000}),
        (["the price is exactly 60"], {"price": 60}),
    ],
)
def test_a_change_reaches_the_input_that_was_meant(messages, expected):
    advice = talk("best", *messages)
    assert advice.status == "answered"
    assert changes(advice) == expected
    assert advice.changes
    assert not advice.understood.left_out


@pytest.mark.parametrize(
    "message",
    [
        "no, it's 35%",
        "the survey costs 10% more",
        "the survey costs 5k more",
        "price up by 5k",
        "price +5k",
        "price -5k",
        "the price rises 5k",
        "the gain is down 50k",
        "the price doubles",
        "the price is 2x",
        "the gain is 3 times that",
        "the chance it catches on drops 10 points",
        "the chance of a dud is 70%",
        "the chance of a hit given a positive survey is 70%",
        "the chance it does not catch on is 35%",
        "what if we gain 50k if it flops",
        "the survey costs 60k unless it rains",
        "the survey costs 60k if it is positive",
        "the survey costs at least 60k",
        "the survey costs 5k per month",
        "the survey does not cost 60k",
        "the price is 60",
        "the price is €60k",
        "the loss is -300k",
        "the chance it catches on is 130%",
        "the price is 20k or 30k",
        "the price is 20k, and the price is 30k",
        "the gain is 300, 500, 900k",
        "35% instead of 45%",
        "the survey costs 60k and we could also license it",
        "What if we add an option: 50% chance of $900k, otherwise lose $20k, or $50k for sure? Which is best?",
        "why not launch blind if the survey cost 60k?",
        "why not launch in Chile?",
        "yes",
    ],
)
def test_what_cannot_be_placed_is_asked_about_and_changes_nothing(message):
    advice = talk("best", message)
    assert (advice.status, len(advice.questions)) == ("needs_input", 1)
    assert advice.problem.inputs == BRAZIL.inputs


def test_a_bare_value_after_a_misunderstanding_does_not_go_to_the_last_change():
    advice = talk("best", "the price is 20k", "what about the tax on it?", "30k")
    assert "Which number" in advice.questions[0].text
    assert changes(advice) == {"price": 20_000}


def test_why_not_gives_the_other_options_value():
    assert "$68,000" in talk("best", "why not launch blind?").explanation[0]
    assert "$34,400" in talk("best", "why?").explanation[0]


def test_a_bare_value_answers_the_question_asked():
    assert talk("best", "40%", model=without("p_hit")).answer.value == pytest.approx(102_400)


def test_several_values_answer_the_questions_in_order():
    model, replies = without("p_hit", "price"), {"p_hit": "40%", "price": "18k"}
    asked = [question.input for question in talk("best", model=model).questions]
    assert talk("best", ", ".join(replies[name] for name in asked), model=model).answer.value == pytest.approx(102_400)


def test_three_values_for_one_question_are_a_range():
    advice = talk("best", "20%, 40%, 50%", model=without("p_hit"))
    assert changes(advice) == {"p_hit": Range(low=0.2, likely=0.4, high=0.5)}


def test_dont_know_is_an_answer():
    advice = talk("best", "I don't know", model=without("p_hit"))
    given = advice.problem.inputs[0]
    assert (advice.status, given.value, given.source) == ("bounded", None, Stated(quote="I don't know"))


def test_a_suggestion_counts_once_accepted():
    assert talk("best", "yes, use that", model=without(p_hit=0.4)).answer.value == pytest.approx(102_400)


def test_a_negative_reply_keeps_its_sign():
    model = bet({"boom": 0.5, "bust": "rest"}, {"boom": 100, "bust": "fall"}).with_inputs(Input(name="fall", value=-50))
    assert "negative" in talk("best", "what if the value is 20 instead of 50", model=model).questions[0].text
    assert talk("best", "20 instead of 50", "-20", model=model).answer.value == pytest.approx(40)


def test_a_files_literal_can_be_changed():
    model = bet({"boom": 0.5, "bust": 0.5}, {"boom": 100, "bust": -50})
    assert talk("best", "what if the chance of boom is 80%?", model=model).answer.value == pytest.approx(70)


def test_a_contradiction_is_corrected():
    text = "Bonds pay $9 for sure. Stocks: 65% boom gain $500, 30% slump lose $100, 30% downturn lose $400."
    text += " Which is best?"
    assert talk(text, model=None).status == "needs_input"
    assert talk(text, "downturn is 5%", model=None).answer.value == pytest.approx(325 - 30 - 20)


def test_a_story_keeps_its_evidence_until_it_is_changed():
    assert talk(SCREENING, "what is the chance of the disease?", model=None).answer.value == pytest.approx(9 / 58.5)
    assert talk(SCREENING, "what if it was negative?", model=None).answer.value == pytest.approx(1 / 941.5)


def test_a_second_result_does_not_replace_the_first():
    assert talk(SCREENING, "what if I also test negative?", model=None).status == "needs_input"


def test_a_whole_new_problem_replaces_the_old_one():
    assert talk("best", SCREENING).answer.value == pytest.approx(9 / 58.5)


def test_a_problem_may_come_in_parts():
    first, _, second = SCREENING.partition("I tested")
    assert talk(first, f"I tested{second}", model=None).answer.value == pytest.approx(9 / 58.5)
