"""The loop against a real llama.cpp server. Its tiny model misreads nearly everything, and none of that may count."""

import os
import re
from dataclasses import dataclass

import pytest

from causal_advisor import Advisor, ServiceError, Settings
from causal_advisor.reading.llm.openai_chat import OpenAIChat
from causal_advisor.reading.llm.protocol import Completion

URL = os.environ.get("ADVISOR_TEST_LLM_URL")
pytestmark = pytest.mark.skipif(not URL, reason="no local LLM server; run through .ci/local-model")

# Each text, and the numbers in it.
CASES = {
    "A ticket costs $12 and wins $300 with a chance of 5%. Should I buy it or skip it?": {12, 300, 0.05},
    "The burglar alarm is ringing. It rings in 90% of break-ins and 2% of other nights. Is it a break-in?": {0.9, 0.02},
}


class Recording:
    def __init__(self):
        self._llm = OpenAIChat(Settings(base_url=URL, llm="local", timeout=1200, max_tokens=1000))
        self.name, self.completions = self._llm.name, []

    def reply(self, request):
        completion = self._llm.reply(request)
        self.completions.append(completion)
        return completion


@dataclass
class Repeating:
    """Makes both readings one, so that only the checks on a single reading stand in an invention's way."""

    completion: Completion
    name: str = "local"

    def reply(self, request):
        return self.completion


def advice_unless_it_rambles(llm, text):
    try:
        return [Advisor(llm=llm).ask(text)]
    except ServiceError as error:
        # A server may fail on its own model's output. Any other failure is in how we call it.
        assert re.search("cut off|required form|answered 500", str(error))
        return []


def numbers_in(value):
    if isinstance(value, float):
        return [value]
    return getattr(value, "parameters", None) or [end for _, end in value if end is not None]


def test_nothing_that_a_tiny_model_invents_is_stated_or_decides_an_answer():
    replies = 0
    for text, numbers in CASES.items():
        llm = Recording()
        advices = advice_unless_it_rambles(llm, text)
        for completion in llm.completions:
            advices += advice_unless_it_rambles(Repeating(completion), text)
        replies += len(llm.completions)

        for advice in advices:
            inputs = advice.problem.inputs if advice.problem else ()
            counted = [given for given in inputs if not given.is_missing]
            assert {given.source.kind for given in counted} <= {"stated"}
            assert {abs(number) for given in counted for number in numbers_in(given.value)} <= numbers | {0, 1}
            if advice.status == "answered":
                blanked = [given.model_copy(update={"value": None}) for given in advice.problem.missing]
                assert Advisor().solve(advice.problem.with_inputs(*blanked)).answer == advice.answer

    assert replies, "the model never finished a reply, so nothing was checked"
