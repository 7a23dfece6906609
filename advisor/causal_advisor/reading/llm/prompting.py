"""Build the LLM's requests. The fixed part comes first, so that servers can cache it."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from advisor_prompts import prompt
from causal_advisor.reading.checking import editable
from causal_advisor.reading.llm.examples import Example
from causal_advisor.reading.llm.protocol import Message, Request
from causal_advisor.reading.llm.schema import FirstTurn, LaterTurn, as_written, strict_schema
from causal_advisor.reading.llm.topics import Parts, Topic, withheld_from
from causal_advisor.reading.replies import Context
from causal_advisor.reading.table_drafts import described
from causal_tools import Problem
from causal_tools.registry import kind_of

READINGS = ("first_reading", "second_reading")  # Each comes at the text from another side.
_LONGEST_PROBLEM = 24_000  # Characters. A larger model is only named, and can be queried but not rewritten.


def turn_of(context: Context) -> type[FirstTurn | LaterTurn]:
    return FirstTurn if context.problem is None else LaterTurn


def request_for(
    topic: Topic,
    reading: str,
    message: str,
    context: Context,
    examples: Sequence[Example],
    *,
    is_redirected: bool = False,
) -> Request:
    withheld = withheld_from(topic, context.problem)
    messages = [Message("system", _instructions(topic, context.problem is not None))]
    for example in examples:
        messages += (
            Message(
                "user",
                "\n\n".join(
                    [*[_tagged("table", example.table)] * bool(example.table), _tagged("message", example.text)]
                ),
            ),
            Message("assistant", _json(as_written(example.turn, withheld))),
        )
    parts = [_tagged("table", described(context.data))] if context.data and topic.reads_data else []
    parts += [_tagged("earlier_message", earlier) for earlier in context.messages]
    if context.problem:
        parts.append(_tagged("current_problem", _problem_as_text(context.problem, withheld)))
    asked = [f"{q.text} (input: {q.input})" if q.input else " ".join([q.text, *q.choices]) for q in context.asked]
    parts += [
        _tagged("we_asked", question) for question in dict.fromkeys([*asked, *context.doubts, *context.last_doubts])
    ]
    parts += [_tagged("just_changed", name) for name in context.last_changed]
    parts += [_tagged("message", message), *[prompt("redirected")] * is_redirected, prompt(reading)]
    messages.append(Message("user", "\n\n".join(parts)))
    return Request(tuple(messages), strict_schema(turn_of(context), withheld))


def with_repair(request: Request, reply: str, faults: Sequence[str]) -> Request:
    complaint = prompt("repair").replace("{faults}", "\n".join(f"- {fault}" for fault in faults[:12]))
    return Request((*request.messages, Message("assistant", reply), Message("user", complaint)), request.schema)


@cache
def _instructions(topic: Topic, is_later_turn: bool) -> str:
    tools = "\n".join(f"- `{example}`: {meaning}." for example, meaning in topic.usage.items())
    text = prompt("reader").replace("{name}", topic.name).replace("{topic}", prompt(f"topics/{topic.name}"))
    return "\n\n".join([text.replace("{tools}", tools), *[prompt("later_turns")] * is_later_turn])


def _problem_as_text(problem: Problem, withheld: Parts) -> str:
    whole = _json(as_written(editable(problem), withheld))
    if len(whole) <= _LONGEST_PROBLEM:
        return whole
    return "Too large to show. Its variables and their states:\n" + kind_of(problem).glossary(problem)


def _tagged(tag: str, text: str) -> str:
    return f"<{tag}>\n{text}\n</{tag}>"


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
