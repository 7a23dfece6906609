"""The loop against a real llama.cpp server. Its tiny model misreads nearly everything, and none of that may count.

A CPU reads a whole prompt slowly, so each request keeps its schema and its message, and one worked example.
"""

import os
import re
from dataclasses import dataclass, replace

import pytest

from causal_advisor import Advisor, ServiceError, Settings
from causal_advisor.reading.llm.examples import library
from causal_advisor.reading.llm.openai_chat import OpenAIChat
from causal_advisor.reading.llm.prompting import READINGS, request_for
from causal_advisor.reading.llm.protocol import Completion
from causal_advisor.reading.llm.schema import FirstTurn, LaterTurn, as_written, strict_schema
from causal_advisor.reading.llm.topics import CAUSAL, DECISION, TOPICS
from causal_advisor.reading.replies import Context

URL = os.environ.get("ADVISOR_TEST_LLM_URL")
pytestmark = pytest.mark.skipif(not URL, reason="no local LLM server; run through .ci/local-model")

# Each topic's text, and the numbers in it.
CASES = {
    DECISION: ("The burglar alarm rings in 90% of break-ins and 2% of other nights. Is it a break-in?", {0.9, 0.02}),
    CAUSAL: ("30% of tea drinkers sleep badly, and 20% of the others. Does tea cause bad sleep?", {0.3, 0.2}),
}


def chat(max_tokens):
    return OpenAIChat(Settings(base_url=URL, llm="local", timeout=600, max_tokens=max_tokens))


def short_request(topic):
    drafts = [example for example in library(topic).values() if example.turn.reply.kind == "draft"]
    shortest = min(drafts, key=lambda example: len(str(as_written(example.turn))))
    request = request_for(topic, READINGS[0], CASES[topic][0], Context(), [shortest])
    return replace(request, messages=request.messages[1:])


@dataclass
class Repeating:
    """Makes both readings one, so that only the checks on a single reading stand in an invention's way."""

    completion: Completion
    name: str = "local"

    def reply(self, request):
        return self.completion


def numbers_in(value):
    if isinstance(value, float):
        return [value]
    return getattr(value, "parameters", None) or [end for _, end in value if end is not None]


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
@pytest.mark.parametrize("turn", [FirstTurn, LaterTurn])
def test_the_server_accepts_each_strict_schema(topic, turn):
    request = replace(short_request(DECISION), schema=strict_schema(turn, topic.withheld))

    with pytest.raises(ServiceError, match="cut off"):  # A schema that it rejects gives a 400 or a 500.
        chat(max_tokens=4).reply(replace(request, messages=request.messages[-1:]))


def test_nothing_that_a_tiny_model_invents_is_stated_or_decides_an_answer():
    checked = 0
    # It samples at random and often rambles past the limit, so the cases come round again until one reply is whole.
    for attempt, (topic, (text, numbers)) in enumerate([*CASES.items()] * 6):
        if checked and attempt >= len(CASES):
            break
        try:
            advice = Advisor(llm=Repeating(chat(max_tokens=900).reply(short_request(topic)))).ask(text)
        except ServiceError as error:
            # A server may fail on its own model's output. Any other failure is in how we call it.
            assert re.search("cut off|required form|answered 500", str(error))
            continue
        checked += 1
        if advice.problem is None:
            assert advice.status in ("needs_input", "out_of_scope")
            continue
        model, counted = advice.problem.model, [given for given in advice.problem.inputs if not given.is_missing]
        assert {given.source.kind for given in counted} <= {"stated"}
        assert {abs(number) for given in counted for number in numbers_in(given.value)} <= numbers | {0, 1}
        for claim in (*model.arrows, *model.assumptions):
            assert claim.is_a_guess or claim.source.quote.casefold() in text.casefold()
        if advice.status == "answered":
            blanked = [given.model_copy(update={"value": None}) for given in advice.problem.missing]
            assert Advisor().solve(advice.problem.with_inputs(*blanked)).answer == advice.answer

    assert checked, "the model never finished a reply, so nothing was checked"
