"""The loop against a real llama.cpp server. Its tiny model misreads nearly everything, and none of that may count."""

import json
import os
import re

import pytest

from causal_advisor import Advisor, ServiceError, Settings
from causal_advisor.reading.llm.openai_chat import OpenAIChat

URL = os.environ.get("ADVISOR_TEST_LLM_URL")
pytestmark = pytest.mark.skipif(not URL, reason="no local LLM server; run through .ci/local-model")

# Each text, the numbers in it, and its right value. None where no answer would be right.
CASES = [
    (
        "A ticket costs $12 and wins $300 with a chance of 5%. Should I buy it or skip it?",
        {12, 300, 0.05},
        3.0,
    ),
    (
        "The burglar alarm is ringing. It rings in 90% of break-ins and on 2% of other nights. Is there a break-in?",
        {0.9, 0.02},
        None,
    ),
    ("Should I repaint the shop or leave it?", set(), None),
]


class Recorded:
    def __init__(self):
        self._llm = OpenAIChat(Settings(base_url=URL, llm="local", timeout=900, max_tokens=1200))
        self.name, self.replies = self._llm.name, []

    def reply(self, request):
        completion = self._llm.reply(request)
        self.replies.append(completion.text)
        return completion


def test_nothing_that_a_tiny_model_invents_is_stated_or_decides_an_answer():
    llm, advised = Recorded(), 0
    for text, numbers, right in CASES:
        try:
            advice = Advisor(llm=llm).ask(text)
        except ServiceError as error:
            assert re.search(
                "cut off|required form", str(error)
            )  # It may ramble, but the server must take our request.
            continue
        advised += 1
        inputs = advice.problem.inputs if advice.problem else ()
        assert {given.value for given in inputs if given.source.kind == "stated"} <= numbers
        assert {given.source.kind for given in inputs} <= {"stated", "assumed"}
        if advice.status not in ("needs_input", "out_of_scope"):
            assert right is not None
            assert advice.answer.value == pytest.approx(right)

    assert advised, "no case got as far as advice, so nothing was checked"
    assert all(json.loads(reply)["reply"]["kind"] in ("draft", "decline") for reply in llm.replies)
