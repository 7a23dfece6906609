"""Arrows, causal sentences and tables of counts, from text to advice."""

import random
import re
import time
from itertools import product
from pathlib import Path

import pytest
import yaml

from causal_advisor import Advisor
from causal_advisor.reading.builtin.problems import read_problem

CASES = yaml.safe_load((Path(__file__).parent / "causes.yaml").read_text())


def verdict_on(case):
    advice = Advisor().ask(f"{case.get('before', '')}\n{case['text']}".strip())
    expected = {field: case[field] for field in ("verdict", "adjust", "choice", "value") if field in case}
    if advice.status == "needs_input":
        return ("asked" if expected else "right"), [question.text for question in advice.questions]
    found = {field: getattr(advice.answer, field) for field in expected}
    if "value" in expected:
        expected["value"] = pytest.approx(eval(str(expected["value"])))
    if found.get("adjust") is not None:
        found["adjust"] = sorted(found["adjust"])
    return ("right" if expected and found == expected else "wrong"), advice.headline


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_a_message_is_answered_rightly_or_asked_about(case):
    verdict, said = verdict_on(case)
    assert verdict == "right" or (verdict == "asked" and case.get("asks")), said


STONES = """| Size | Method | Success |
|---|---|---|
| Small | Open | 81/87 |
| Small | Needle | 234/270 |
| Large | Open | 192/263 |
| Large | Needle | 55/80 |
"""


def last_answer(*messages, model=None):
    conversation = Advisor().conversation(model=model)
    return [conversation.ask(message) for message in messages][-1].answer


@pytest.mark.parametrize(
    ("role", "choice", "value"),
    [
        ("Size is a confounder", "Open", 0.8325),
        ("Size affects both the method and success", "Open", 0.8325),
        ("The method affects size, and size affects success.", "Needle", 289 / 350),
    ],
)
def test_the_role_of_the_third_variable_decides_the_kidney_stones(role, choice, value):
    assert last_answer(f"{STONES}Which method is better?").choice is None
    found = last_answer(f"{STONES}Which method is better?", role)
    assert (found.choice, found.value) == (choice, pytest.approx(value, abs=1e-4))


def test_a_sentence_that_is_passed_over_is_shown():
    advice = Advisor().ask(f"I run a clinic.\n{STONES}Size is a confounder. Which method is better?")
    assert advice.answer.choice == "Open"
    assert advice.understood.left_out == ("“I run a clinic”: I drew no arrow from it.",)


@pytest.mark.parametrize("rest", ["", "Size affects success. There are no other confounders. "])
def test_a_role_that_cannot_be_read_is_asked_about_with_choices(rest):
    advice = Advisor().ask(f"{STONES}Surgeons tend to pick open for large ones. {rest}Which method is better?")
    assert advice.answer.choice is None
    assert "What part does size play?" in advice.questions[0].text


@pytest.mark.parametrize(
    "text",
    [
        "Of mild cases, 9 of 10 on it got well, 70 of 90 off it. Of bad ones, 40 of 90 and 3 of 10. Does it help?",
        "In a randomised study 12% fell with the mat and 20% without. What should we expect from it?",
    ],
)
def test_rates_in_sentences_draw_a_request_for_a_table(text):
    (question,) = Advisor().ask(text).questions
    assert "paste the counts as a table" in question.text


def test_each_count_cites_its_cell():
    problem = Advisor().ask(f"{STONES}Size is a confounder. Which method is better?").problem
    cited = [(given.value, given.source.cell.row, given.source.cell.column) for given in problem.inputs[:2]]
    assert cited == [(81, "Small Open", "Success"), (87, "Small Open", "Success")]


def test_an_outcome_that_is_neither_good_nor_bad_is_asked_about():
    text = STONES.replace("Success", "Flagged") + "Size is a confounder. Which is better?"
    assert last_answer(text).choice is None
    assert last_answer(text, "flagged is bad").choice == "Needle"
    assert last_answer(text, "flagged is good").choice == "Open"


def test_a_graph_grows_over_several_messages():
    start = ("z -> x, z -> y, x -> y", "what should I adjust for to get the effect of x on y?")
    assert last_answer(*start).adjust == ("z",)
    assert set(last_answer(*start, "also w -> x, w -> y").adjust) == {"w", "z"}
    assert last_answer(*start, "z is not measured", "is it identifiable?").verdict is False
    assert last_answer(*start, "a -> b, c -> a, c -> b. adjust(a -> b)").adjust == ("c",)


def test_short_replies_give_the_numbers_that_the_tools_ask_for():
    text = "Age affects exercise and health. Exercise affects health. What is the effect of exercise on health?"
    assert last_answer(text, "40%, 80%, 60%", "70%, 30%").value == pytest.approx(0.4 * 0.2 + 0.6 * 0.4)


def test_questions_about_the_causes_in_a_model_file(networks):
    asia = networks / "asia.bif"
    assert last_answer("what is the effect of smoking on bronchitis?", model=asia).value == pytest.approx(0.6 - 0.3)
    assert last_answer("what is the effect of smoke on dysp?", "what should I adjust for?", model=asia).adjust == ()
    assert last_answer("does xray cause dysp?", model=asia).verdict is False
    assert last_answer("are tub and lung independent given either?", model=asia).verdict is False
    assert last_answer("what is the effect of smoke on dysp for people with tub?", model=asia).value is None


@pytest.mark.parametrize("seed", range(3))
def test_garbled_text_gets_a_reply(seed):
    rng = random.Random(seed)
    for case in CASES:
        words = re.split(r"(?<=[ \n])", case["text"])
        words.insert(rng.randrange(len(words)), rng.choice(words))
        del words[rng.randrange(len(words))]
        advice = Advisor().ask("".join(words))
        assert advice.headline or advice.questions


@pytest.mark.parametrize("piece", ["a -> ", "a causes b and ", "a on b of ", "a, b vs ", "a through ", "(a ", "a: "])
def test_long_text_is_read_quickly(piece):
    started = time.process_time()
    for opening, size in product(("", "What is the effect of ", "Should I adjust for "), (950, 7000)):
        assert read_problem(opening + piece * (size // len(piece)) + "c?").doubts
    assert time.process_time() - started < 5
