"""Worked examples: a message, and the reply that reads it rightly."""

from dataclasses import dataclass
from functools import cache

from advisor_prompts import example_files
from causal_advisor.reading.llm.schema import FirstTurn
from causal_tools.files import plain_yaml
from causal_tools.problem import validated

# Between them these show most of the schema: a decision with a test, and a diagnosis with a number missing.
_USUAL = ("inspect_the_boat", "smoke_alarm")


@dataclass(frozen=True)
class Example:
    name: str
    text: str
    turn: FirstTurn


@cache
def library() -> dict[str, Example]:
    examples = {}
    for name, source in example_files().items():
        fields = plain_yaml.load(source)
        examples[name] = Example(name, fields.pop("text").strip(), validated(FirstTurn, fields))
    return examples


def usual_examples() -> tuple[Example, ...]:
    return tuple(library()[name] for name in _USUAL)
