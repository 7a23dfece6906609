"""Topics. A request holds only the instructions, tools, schema and examples of the topic that its problem is in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from causal_tools import Problem
from causal_tools.network.spec import REST
from causal_tools.registry import DATA_TOOLS, TOOLS, usage

# The shared prompt and every schema list them all, so that giving one its tools changes no other topic's requests.
TopicName = Literal["decision", "causal", "data", "process", "bandit", "control", "game", "simulation"]
# A part of the spec is a class, or a field written as Class.field.
Parts = frozenset[str]


@dataclass(frozen=True)
class Topic:
    """Its prompt is topics/NAME.md, its examples are in examples/NAME/ and its sample messages in samples/NAME.txt."""

    name: TopicName
    usual_examples: tuple[str, ...]  # Sent every time. Between them they show most of the schema.
    tools: tuple[str, ...]
    parts: Parts  # These are withheld from every topic that does not list them too.
    skipped_usage: str  # A pattern for the example queries that have no use here.
    takes_unlisted_tools: bool = False
    reads_data: bool = False  # It has the tools that read tables too. Its listed tools stay other topics' as well.

    @property
    def withheld(self) -> Parts:
        return frozenset(part for topic in TOPICS.values() for part in topic.parts) - self.parts

    @property
    def tool_names(self) -> set[str]:
        listed = {name for topic in TOPICS.values() for name in topic.tools if not topic.reads_data}
        unlisted = [tool.name for tool in TOOLS if self.takes_unlisted_tools and tool.name not in listed]
        return {*self.tools, *unlisted, *(tool.name for tool in DATA_TOOLS if self.reads_data)}

    @property
    def usage(self) -> dict[str, str]:
        tools = [*DATA_TOOLS, *(tool for tool in TOOLS if tool.name in self.tools)] if self.reads_data else TOOLS
        others = {tool.name for tool in TOOLS} - self.tool_names
        return {
            example: meaning
            for example, meaning in usage(tools).items()
            if others.isdisjoint(tools_called(example)) and not re.search(self.skipped_usage, example)
        }


DECISION = Topic(
    name="decision",
    usual_examples=("inspect_the_boat", "smoke_alarm"),
    tools=("best", "P", "expected", "value_of", "control_of", "explain", "most_relevant"),
    parts=frozenset({"Decision", "Chance.table", "Chance.parents", "Chance.only_if", "Network.risk"}),
    skipped_usage=r"\w\[",  # What would have happened.
)
CAUSAL = Topic(
    name="causal",
    usual_examples=("couriers_lights", "pump_and_valve"),
    tools=("P", "expected"),
    parts=frozenset(
        {"Network.arrows", "Network.assumptions", "Network.facts"}
        | {"Chance.holds_if", "Chance.hidden", "Quantity.hidden", "Quantity.value.null"}
    ),
    skipped_usage=r"^P\(.*plan=",
    takes_unlisted_tools=True,
)
DATA = Topic(
    name="data",
    usual_examples=("loyalty_card", "bursary_cutoff"),
    tools=("P", "expected", "direct", "indirect", "fair", "adjust"),
    parts=frozenset({"Network.arrows", "Network.assumptions", "Quantity.hidden", "Quantity.value.null"}),
    skipped_usage=r"plan=launch|adjust=|randomised=|^P\(line|dysp",  # The LLM makes its claims with arrows.
    reads_data=True,
)
TOPICS: dict[str, Topic] = {topic.name: topic for topic in (DECISION, CAUSAL, DATA)}


def tools_called(query: str) -> list[str]:
    return re.findall(r"^\w+|\w+(?=\()", query)


def parts_used(problem: Problem) -> Parts:
    """Tables with no number in them do not count: code adds those to ask for what a question needs."""
    blanks = {REST, *(given.name for given in problem.missing)}
    rows = [row for variable in problem.model.variables for row in getattr(variable, "table", ())]
    are_blank = all(entry.p in blanks for row in rows for entry in row.chances)
    return frozenset(_parts_in(problem)) - ({"Chance.table"} if are_blank else set())


def _parts_in(data: object) -> Iterator[str]:
    if isinstance(data, tuple):
        for item in data:
            yield from _parts_in(item)
    elif isinstance(data, BaseModel):
        yield (name := type(data).__name__)
        for field, value in data:
            if value or value is None:
                yield f"{name}.{field}{'.null' * (value is None)}"
            yield from _parts_in(value)


def topic_of(problem: Problem) -> Topic:
    """The topic that can hold most of it. Only a file can use the parts of several."""
    used = parts_used(problem)
    return DATA if problem.data else min(TOPICS.values(), key=lambda topic: len(used & topic.withheld))


def withheld_from(topic: Topic, problem: Problem | None) -> Parts:
    """A problem that no one topic can hold keeps the parts that it uses, so that it can be redrafted whole."""
    if problem is None:
        return topic.withheld
    used = parts_used(problem)
    return topic.withheld - used if all(used & other.withheld for other in TOPICS.values()) else topic.withheld
