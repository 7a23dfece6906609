"""Which of a table's cases or options some words speak of."""

import re
from collections.abc import Sequence

from causal_advisor.reading.builtin.grammar.phrases import sign
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens

_TELLING = ("very", "up", "out")  # Words of grammar that can be all that tells two cases apart.


def keys(words: Tokens) -> frozenset[str]:
    found = frozenset(filter(None, map(_key, words)))
    return frozenset(re.sub(r"^(?:on|in)-", "", key) for key in found)  # "On-time" is "on time".


def own_keys(names: Sequence[Tokens]) -> list[frozenset[str]]:
    """Each name without the words that all of them share."""
    each = [keys(name) for name in names]
    common = frozenset.intersection(*each) if len(each) > 1 else frozenset()
    return [words - common or words for words in each]


def named_in(words: Tokens, names: Sequence[Tokens]) -> list[int]:
    """The names of which the words hold some part that is not common to all."""
    return [index for index, own in enumerate(own_keys(names)) if own & keys(words)]


def case_meant(words: Tokens, cases: Sequence[Tokens], *, in_part: bool = False) -> tuple[int, bool] | None:
    """The one case that the words name, and whether they affirm it. `in_part` lets them leave some of its words out."""
    said = keys(words)
    scored = []
    for index, (case, own) in enumerate(zip(cases, own_keys(cases), strict=True)):
        if own & said and (in_part or own <= said):
            agrees = _sign(words, keys(case)) == _sign(case, said)
            scored.append(((len(keys(case) & said), -len(own - said), agrees), index, own & said))
    scored.sort(key=lambda found: found[0], reverse=True)
    if not scored or (len(scored) > 1 and scored[0][0] == scored[1][0]):
        return None
    (_, _, agrees), index, _ = scored[0]
    return None if any(not hit <= keys(cases[index]) for _, _, hit in scored) else (index, agrees)


def _sign(words: Tokens, about: frozenset[str]) -> int:
    return sign(token for token in words if token.is_a("not") or _key(token) in about)


def _key(token: Token) -> str:
    if token.is_a("amount"):
        return f"{token.value:g}"
    return re.sub(r"(?<=\w{4})(?:[ae]nc|ment|al)$", "", token.stem) or (token.word if token.word in _TELLING else "")
