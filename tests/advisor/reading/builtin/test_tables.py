"""Questions in words about an attached table."""

import random
import re
import time
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import yaml

from causal_advisor import Advisor
from causal_advisor.reading.builtin.data.reading import read_about_a_table
from causal_advisor.reading.replies import Context
from causal_tools import Problem, parse_query
from causal_tools.data.opening import attach

CASES = yaml.safe_load((Path(__file__).parent / "table_questions.yaml").read_text())
GAIN = 12


@pytest.fixture(scope="module")
def dealers():
    """Older dealers sell more and join more often, so the plain comparison overstates the gain."""
    rng, size = np.random.default_rng(0), 400
    age = rng.integers(20, 70, size)
    joined = rng.random(size) < age / 90
    words = {"region": ["north", "south", "east"], "gender": ["female", "male"]}
    return pl.DataFrame(
        {
            "dealer_id": [f"D{at}" for at in range(size)],
            "age": age,
            "educ": rng.integers(8, 20, size),
            **{name: rng.choice(levels, size) for name, levels in words.items()},
            "has_membership": np.where(joined, "yes", "no"),
            "post": rng.integers(0, 2, size),
            "price": rng.normal(10, 1, size),
            "Time on site": rng.normal(10, 1, size),
            "annualSales": 100 + age + GAIN * joined + rng.normal(0, 3, size),
            "status": rng.choice(["active", "lapsed"], size),
            **{name: rng.integers(0, 2, size) for name in ("churned", "retention_1", "retention_7")},
        }
    )


@pytest.fixture(scope="module")
def data(dealers):
    return attach(Problem(), dealers).data


def draft_of(data, *messages):
    return read_about_a_table(messages[-1], Context(messages[:-1], data=data)).draft


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0][:40])
def test_words_become_a_query_or_a_question(data, case):
    *messages, expected = case
    draft = draft_of(data, *messages)
    if expected.startswith("asks: "):
        assert expected.removeprefix("asks: ") in draft.doubts[0]
        return
    assert draft.doubts == ()
    (query,), values = draft.problem.questions, {given.name: f"{given.value:g}" for given in draft.problem.inputs}
    assert parse_query(query, has_data=True).tool.reads_data
    assert re.sub(r"\w+", lambda word: values.get(word[0], word[0]), query) == expected


def last_advice(table, *messages):
    conversation = Advisor().conversation(data=table)
    *before, last = (conversation.ask(message) for message in messages)
    assert all(advice.status == "needs_input" for advice in before)
    return last


@pytest.mark.parametrize(
    "messages",
    [
        ("Does membership raise sales?", "age"),
        ("Does membership raise sales? Age affects both membership and sales.",),
        ("membership -> sales. Does membership raise sales?", "age"),
        ("Does membership raise sales, as my boss thinks? Age is a confounder.", "go ahead"),
    ],
)
def test_the_confounder_that_the_user_names_is_adjusted_for(dealers, messages):
    answer = last_advice(dealers, *messages).answer
    assert (answer.verdict, answer.adjust) == (True, ("age",))
    assert answer.value == pytest.approx(GAIN, abs=1.5)


def test_a_list_comes_of_short_replies(dealers):
    advice = last_advice(dealers, "Which 30 dealers should get the membership?", "1", "age")
    assert advice.answer.value == pytest.approx(30 * GAIN, rel=0.2)
    assert [(given.value, given.source.quote) for given in advice.problem.inputs] == [(30, "30")]


def test_words_that_were_never_read_stay_on_show(dealers):
    advice = last_advice(dealers, "Effect of price on sales, ignoring outliers", "yes")
    assert advice.status == "answered"
    assert "Not read: “ignoring outliers”" in advice.model_dump_json()


def test_jumbled_words_neither_crash_nor_stall(data):
    rng, words = random.Random(0), " ".join(message for case in CASES for message in case[:-1]).split()
    messages = [" ".join(rng.choices(words, k=rng.randint(1, 12))) for _ in range(60)]
    started = time.process_time()
    for message in [*messages, "age, " * 80, "a " * 9000, "a-" * 9000, "adjusting for " + "age and " * 38]:
        draft = draft_of(data, "Effect of price on sales", message)
        assert draft.doubts or draft.problem.questions
    assert time.process_time() - started < 10
