"""Worked examples: a message, and the reply that reads it rightly."""

from dataclasses import dataclass
from functools import cache

from advisor_prompts import example_files
from causal_advisor.reading.llm.schema import FirstTurn
from causal_advisor.reading.llm.topics import Topic
from causal_tools.files import plain_yaml
from causal_tools.problem import validated


@dataclass(frozen=True)
class Example:
    name: str
    text: str
    turn: FirstTurn
    table: str = ""  # What is shown of an attached table.


@cache
def library(topic: Topic) -> dict[str, Example]:
    examples = {}
    for name, source in example_files(topic.name).items():
        fields = plain_yaml.load(source)
        text, table = fields.pop("text").strip(), fields.pop("table", "").strip()
        examples[name] = Example(name, text, validated(FirstTurn, fields), table)
    return examples


def usual_examples(topic: Topic) -> tuple[Example, ...]:
    return tuple(library(topic)[name] for name in topic.usual_examples)
