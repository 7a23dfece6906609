"""Clauses, and lists that are read in parallel: "A and B make 60% and 40%"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.diagnosis.classes import JARGON
from causal_advisor.reading.builtin.diagnosis.words import Words, content, has, having, says
from causal_advisor.reading.builtin.grammar.ledger import Unclear


@dataclass(frozen=True)
class Clause:
    words: Words
    opener: str = ""  # The word or mark that parts it from the clause before.
    closer: str = ""


def clauses_of(words: Words) -> list[Clause]:
    clauses, start, opener = [], 0, ""
    for index, word in enumerate(words):
        sets_scene = word.text == "where" and index > 2 and has(words[index + 1 : index + 2], "share")
        if sets_scene or word.is_a("joiner") or says([word], ", ; : ( ) — – -> →"):
            clauses.append(Clause(words[start:index], opener, word.text))
            start, opener = index + 1, word.text
    return [clause for clause in (*clauses, Clause(words[start:], opener)) if clause.words]


def one_by_one(words: Words, earlier: Sequence[Words]) -> list[Words]:
    """The sentence once for each item of its lists of figures. The names may be those of an earlier sentence."""
    if not (runs := _runs(words)):
        return [words]
    size = len(runs[0])
    names = _names(words, size)
    lent = next((found for other in reversed(earlier) if (found := _names(other, size) or _owners(other, size))), [])
    if any(len(run) != size for run in runs) or not (names or lent):
        raise Unclear(f"Which case does each of {', '.join(item[0].token.text for item in runs[0])} belong to?")
    opening = replace(words[0], text="if", kinds=frozenset({"if"}), stem="")
    comma = replace(opening, text=",", kinds=frozenset({"mark"}))
    versions = []
    for index in range(size):
        version = words
        for items in (*runs, names) if names else runs:
            first, last = version.index(items[0][0]), version.index(items[-1][-1])
            version = version[:first] + items[index] + version[last + 1 :]
        versions.append(version if names else (opening, *lent[index], comma, *version))
    return versions


def _runs(words: Words) -> list[list[Words]]:
    runs: list[list[Words]] = [[]]
    for index, word in enumerate(words):
        is_new_clause = word.text == "and" and words[index - 1].text == "," and len(runs[-1]) < 2
        if word.is_a("figure"):
            runs[-1].append((word,))
        elif word.text not in (",", "and") or is_new_clause:
            runs.append([])
    # Two figures may merely meet, as in "A makes 60% and 2% of them fail".
    is_pair = len(having(words, "figure")) == 2
    pairs = [run for run in runs if len(run) == 2 and is_pair and _names(words[: words.index(run[0][0])], 2)]
    return [run for run in runs if len(run) + says(words, "respectively respective order") > 2 or run in pairs]


def _names(words: Words, size: int) -> list[Words]:
    """The items of "machines A, B and C". The first and last are taken to be as long as those between."""
    clauses = clauses_of(tuple(word for word in words if not word.is_a("article")))
    for start in range(len(clauses) - size + 1):
        first, *middle, last = clauses[start : start + size]
        length = len(middle[0].words) if middle else 1 + has(last.words[1:2], "name")
        items = [first.words[-length:], *(clause.words for clause in middle), last.words[:length]]
        is_list = last.opener in ("and", "or") and all(clause.opener == "," for clause in middle) and length < 4
        if is_list and all(
            (content(item) or has(item, *JARGON)) and not has(item, "figure", "share") for item in items
        ):
            return items
    return []


def _owners(words: Words, size: int) -> list[Words]:
    """What a sentence says beside each of its figures, if it has so many."""
    kind = "share" if has(words, "share") else "count"
    owners = [content(clause.words) for clause in clauses_of(words) if has(clause.words, kind)]
    return owners if len(owners) == size else []
