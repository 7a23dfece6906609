"""The pieces that queries are written from: `name(left | right) > threshold`."""

import re
from dataclasses import dataclass

from causal_tools.errors import ProblemError

MAX_QUERY_LENGTH = 100_000
_NAME = re.compile(r"\s*(\w+)\s*")
# An apostrophe inside a word, as in "don't open", opens no quotation.
_QUOTATION = r"""(?<!\w)'[^']*'|"[^"]*"|`[^`]*`"""
_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}


def _up_to(marks: str) -> re.Pattern[str]:
    """Matches all up to the next mark outside quotes, or else to the end. The mark is its group."""
    return re.compile(rf"""(?:[^'"`{marks}]++|{_QUOTATION}|['"`])*+([{marks}]?)""")


_TO_BRACKET = _up_to("()")
_TO_SEPARATOR = {separator: _up_to(rf"()\[\]{separator}") for separator in ",|"}


@dataclass(frozen=True)
class Comparison:
    operator: str
    threshold: str  # A formula over inputs.


def split(text: str, separator: str) -> list[str]:
    """Split outside brackets and quotes."""
    if separator not in text:
        return [text.strip()]
    pieces, start, depth = [], 0, 0
    for mark in _TO_SEPARATOR[separator].finditer(text):
        if mark[1] in _NESTING:
            depth += _NESTING[mark[1]]
        elif mark[1] and depth == 0:
            pieces.append(text[start : mark.start(1)].strip())
            start = mark.end()
    return [*pieces, text[start:].strip()]


def terms(text: str) -> tuple[str, ...]:
    pieces = split(text, ",") if text.strip() else []
    if "" in pieces:
        raise ProblemError(f"{text!r:.200} has a comma with nothing beside it. Remove it.")
    return tuple(pieces)


def subject_and_given(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    sides = split(text, "|")
    if len(sides) > 2 or not all(sides):
        raise ProblemError(
            f"cannot read {text!r:.200}. Write what is asked about, then at most one | and what is known."
        )
    return terms(sides[0]), terms(sides[1]) if len(sides) == 2 else ()


def one_subject_and_given(text: str) -> tuple[str, tuple[str, ...]]:
    subjects, given = subject_and_given(text)
    if len(subjects) != 1:
        raise ProblemError(f"got {len(subjects)} subjects in {text!r:.200}. Ask about one at a time.")
    return subjects[0], given


def unquoted(text: str) -> str:
    text = text.strip()
    return (
        text[1:-1]
        if len(text) > 2 and text[0] == text[-1] and text[0] in "'\"`" and text[0] not in text[1:-1]
        else text
    )


def call_parts(query: str) -> tuple[str, str, Comparison | None]:
    """The tool's name, the text between its brackets, and any comparison after them."""
    if len(query) > MAX_QUERY_LENGTH:
        raise ProblemError(f"the query has {len(query):,} characters; the limit is {MAX_QUERY_LENGTH:,}.")
    head = _NAME.match(query)
    if not head:
        raise ProblemError(f"cannot read the query {query!r:.200}. Write it like `best` or `P(a=yes | b=no)`.")
    arguments, rest = "", query[head.end() :]
    if rest.startswith("("):
        depth = 0
        for mark in _TO_BRACKET.finditer(rest):
            depth += _NESTING.get(mark[1], 0)
            if depth == 0:
                arguments, rest = rest[1 : mark.start(1)], rest[mark.end() :]
                break
        else:
            raise ProblemError(f"the query {query!r:.200} opens a bracket that it does not close. Add the ).")
    if not rest.strip():
        return head[1], arguments, None
    if not (tail := re.fullmatch(r"(<=|>=|<|>)\s*(\S.*)", rest.strip(), re.DOTALL)):
        raise ProblemError(
            f"cannot read {rest.strip()!r:.200} in the query. Only a comparison, as in > 0.95, may follow."
        )
    return head[1], arguments, Comparison(tail[1], tail[2])
