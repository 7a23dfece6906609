"""Errors that a person or an LLM can act on: each says where, what arrived and how to mend it."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches


class ProblemError(ValueError):
    """A model, query or file is malformed."""


class Contradiction(ProblemError):
    """The model is well formed, but what it states cannot all be true. Only its author can say which part is wrong."""

    def __init__(self, message: str, chances: Mapping[str, float] | None = None) -> None:
        super().__init__(message)
        self.chances = chances or {}  # Any that the message shows and that were computed, by what they are.


class TableError(ProblemError):
    """A fault in a table's own cells. The message may quote one, so it is for the table's owner alone."""


class TooLarge(ProblemError):
    """The work would pass a stated limit. Raised before the memory is spent."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is not among the known ones, and suggest the nearest."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    folded = name.casefold()
    near = get_close_matches(folded, by_folded, n=1) or [key for key in by_folded if folded and folded in key]
    if near:
        return f"there is no {what} {name!r}. Did you mean {by_folded[near[0]]!r}?"
    names = list(by_folded.values())
    if not names:
        return f"there is no {what} {name!r}."
    return f"there is no {what} {name!r}. Use one of: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
