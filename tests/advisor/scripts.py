"""Replies for the loopback LLM to play, and helpers to bend them."""

import re
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

from advisor_prompts import prompt
from causal_advisor import Advisor, Settings
from causal_advisor.reading.llm.schema import as_written
from causal_advisor.reading.llm.topics import DECISION
from causal_tools import load
from tests.loopback import llm_server

EXAMPLES = Path(__file__).parents[2] / "examples"
BRAZIL = (EXAMPLES / "brazil.txt").read_text()
_QUOTES = {
    "p_hit": "40% it catches on",
    "gain": "+$500k net",
    "loss": "down $220k",
    "price": "first for 18k",
    "hit_rate": "positive 8 times in 10",
    "false_alarm": "positive 3 times in 10",
}


def stated(quote, **more):
    return {"kind": "stated", "quote": quote, **more}


def brazil(**inputs):
    """The right draft of the Brazil text, with some fields of some inputs changed."""
    problem = deepcopy(as_written(load(EXAMPLES / "brazil.yaml"), DECISION.withheld))
    for given in problem["inputs"]:
        given.update({"source": stated(_QUOTES[given["name"]])} | inputs.get(given["name"], {}))
    return turn(kind="draft", problem=problem, unused=[], doubts=[])


def turn(**reply):
    return {"outline": "", "reply": reply}


def variable(draft, name):
    return next(found for found in draft["reply"]["problem"]["model"]["variables"] if found["name"] == name)


def is_second_reading(body):
    return any(message["content"].endswith(prompt("second_reading")) for message in body["messages"])


def topic_asked(body):
    return re.search(r"for the topic `(\w+)`", body["messages"][0]["content"])[1]


def repairs_so_far(body):
    return sum(message["content"].startswith(prompt("repair")[:20]) for message in body["messages"])


def latest_message(body):
    text = next(m["content"] for m in reversed(body["messages"]) if "<message>" in m["content"])
    return text.partition("<message>\n")[2].partition("\n</message>")[0]


@contextmanager
def advisor_on(script, **settings):
    """An Advisor whose LLM is a loopback server, and that server. A script that is not callable is always the reply."""
    with llm_server(script if callable(script) else lambda body: script) as server:
        yield Advisor(Settings(base_url=server.url, llm="loopback", **settings)), server
