"""Compare short phrases by their words."""

import re

_FILLER = re.compile(
    "an?|and|are|as|at|be|by|for|from|has|have|if|in|is|its?|of|on|or|our|that|the|their|this|to|was|we|when|with"
)


def stems(text: str) -> frozenset[str]:
    """Content words, cut so that "fails", "failed" and "failing" are one."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    words = [word for word in words if not _FILLER.fullmatch(word)] or words
    return frozenset(re.sub(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$", "", word) for word in words)


def likeness(one: str, other: str) -> float:
    if one.casefold().strip() == other.casefold().strip():
        return 2.0
    return len(stems(one) & stems(other)) / (len(stems(one) | stems(other)) or 1)


def closest(phrase: str, candidates: list[str]) -> str | None:
    """The one candidate that is most like the phrase. None if none is, or several are."""
    scores = [likeness(phrase, candidate) for candidate in candidates]
    best = max(scores, default=0)
    return candidates[scores.index(best)] if best and scores.count(best) == 1 else None
