"""The schema, the prompt and the worked examples."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from causal_advisor.reading.checking import check_reply
from causal_advisor.reading.llm.examples import library, usual_examples
from causal_advisor.reading.llm.prompting import request_for
from causal_advisor.reading.llm.retrieval import examples_for
from causal_advisor.reading.llm.schema import FirstTurn, LaterTurn, as_written, strict_schema
from causal_advisor.reading.llm.topics import DECISION, TOPICS
from causal_advisor.reading.replies import Context
from causal_tools import Problem, load
from causal_tools.from_data import with_table
from causal_tools.registry import DATA_TOOLS, TOOLS
from tests.advisor.scripts import BRAZIL, EXAMPLES, brazil
from tests.loopback import llm_server

STRICT_KEYWORDS = {"type", "description", "enum", "$ref", "anyOf", "items", "properties", "required"}


def depth_of(node, classes):
    """Checks each node against OpenAI's rules for strict schemas on the way down."""
    assert set(node) <= STRICT_KEYWORDS | {"additionalProperties", "$defs"}
    if "$ref" in node:
        assert len(node) == 1
        return depth_of(classes[node["$ref"].rpartition("/")[2]], classes)
    if "anyOf" in node:
        return max(depth_of(variant, classes) for variant in node["anyOf"])
    if node["type"] == "array":
        return 1 + depth_of(node["items"], classes)
    if node["type"] != "object":
        return 0
    assert node["additionalProperties"] is False
    assert node["required"] == list(node["properties"])
    return 1 + max(depth_of(field, classes) for field in node["properties"].values())


def fits(data, node, classes):
    if "$ref" in node:
        return fits(data, classes[node["$ref"].rpartition("/")[2]], classes)
    if "anyOf" in node:
        return any(fits(data, variant, classes) for variant in node["anyOf"])
    if node["type"] == "array":
        return isinstance(data, list) and all(fits(item, node["items"], classes) for item in data)
    if node["type"] == "object":
        fields = node["properties"]
        return (
            isinstance(data, dict)
            and list(data) == list(fields)
            and all(fits(data[f], fields[f], classes) for f in fields)
        )
    types = {"string": str, "number": int | float, "boolean": bool, "null": type(None)}
    return isinstance(data, types[node["type"]]) and data in node.get("enum", [data])


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
@pytest.mark.parametrize("turn", [FirstTurn, LaterTurn])
def test_the_schema_obeys_strict_mode(turn, topic):
    schema = strict_schema(turn, topic.withheld)

    assert schema["type"] == "object"
    assert depth_of(schema, schema["$defs"]) <= 10
    assert '"file"' not in json.dumps(schema)
    assert '"accepted"' not in json.dumps(schema)


LIBRARY = {name: (topic, example) for topic in TOPICS.values() for name, example in library(topic).items()}


@pytest.mark.parametrize(("topic", "example"), LIBRARY.values(), ids=LIBRARY)
def test_each_worked_example_fits_the_schema_and_passes_the_checks(topic, example):
    schema, reply = strict_schema(FirstTurn, topic.withheld), example.turn.reply
    assert fits(as_written(example.turn, topic.withheld), schema, schema["$defs"])
    if reply.kind != "draft":
        return
    data = with_table(Problem(), frame_like(example.table)).data if example.table else None
    reading = check_reply(reply, example.text, Context(data=data), is_causal=topic is not DECISION)

    assert (reading.faults, reading.doubts) == ((), ())
    assert reading.findings
    assert stated_claims(reading.problem) == stated_claims(reply.problem)


def frame_like(summary):
    """Random rows with the columns that an example shows."""
    rng, columns = np.random.default_rng(0), {}
    for name, about in (line.split(": ") for line in summary.splitlines()[1:]):
        distinct = int(re.search(r"([\d,]+) distinct", about)[1].replace(",", ""))
        levels = about.partition("levels ")[2].split(" / ")
        columns[name] = rng.choice(levels, 300) if "levels" in about else rng.integers(distinct, size=300)
    return pl.DataFrame(columns)


def stated_claims(problem):
    return {claim.says for claim in (*problem.model.arrows, *problem.model.assumptions) if not claim.is_a_guess}


def tools_offered(topic):
    instructions = request_for(topic, "first_reading", "", Context(), ()).messages[0].content
    return set(re.findall(r"^- `(\w+)", instructions.partition("# Questions")[2], re.M)) - {"not"}


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_a_topic_is_offered_its_own_tools_and_examples(topic):
    assert tools_offered(topic) == topic.tool_names
    assert len(usual_examples(topic)) == 2


def test_every_tool_is_in_some_topic():
    assert set().union(*map(tools_offered, TOPICS.values())) == {tool.name for tool in (*TOOLS, *DATA_TOOLS)}


def test_a_first_turn_is_not_sent_the_schema_for_later_ones():
    later = Context(problem=load(EXAMPLES / "brazil.yaml"))

    assert "Amend" not in request_for(DECISION, "first_reading", "", Context(), ()).schema["$defs"]
    assert "Amend" in request_for(DECISION, "first_reading", "", later, ()).schema["$defs"]


def test_a_large_model_is_named_and_not_sent(networks):
    request = request_for(
        DECISION, "first_reading", "how likely is low BP?", Context(problem=load(networks / "alarm.bif")), ()
    )

    assert "BP (chance): LOW, NORMAL, HIGH" in request.messages[-1].content
    assert len(request.messages[-1].content) < 5000


@pytest.mark.parametrize(
    ("message", "nearest"),
    [
        ("Three suppliers ship our bolts, each with its own defect rate. Which likely sent this one?", "which_courier"),
        ("Settle the lawsuit now, or go to court and appeal if we lose?", "appeal_in_stages"),
        ("I'm risk averse, with square-root utility for my wealth. Take the gamble?", "salary_or_shares"),
    ],
)
def test_the_nearest_examples_follow_the_standard_ones(message, nearest):
    retrieved = examples_for(DECISION, message)
    if retrieved.is_off:
        pytest.skip("the embedding model could not be downloaded")

    assert retrieved.examples[:2] == usual_examples(DECISION)
    assert nearest in [example.name for example in retrieved.examples[2:]]


def test_without_the_embedding_model_advice_works_and_says_so(tmp_path):
    with llm_server(lambda body: brazil()) as server:
        offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "OPENAI_BASE_URL": server.url}
        command = [sys.executable, "-m", "causal_advisor", "ask", BRAZIL, "--json"]
        advice = json.loads(subprocess.run(command, env=os.environ | offline, capture_output=True, check=True).stdout)

    assert advice["answer"]["value"] == 102_400
    assert any("Retrieval is off" in note for note in advice["notes"])
