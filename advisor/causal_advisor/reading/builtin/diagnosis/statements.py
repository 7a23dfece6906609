"""Each figure as a statement: the chance of a claim, given a group."""

import re
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.diagnosis.classes import JARGON
from causal_advisor.reading.builtin.diagnosis.words import (
    AUXILIARY,
    Word,
    Words,
    content,
    having,
    index_of,
    negated,
    noun_phrase_length,
)
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.grammar.tokens import Tokens

_OF_A_GROUP = ("for", "among", "amongst", "in", "from", "on", "with", "at", "during")


@dataclass(frozen=True)
class Share:
    """A stated chance, or the sum of `top` over the sum of `bottom` less that of `less`. Empty for "the rest"."""

    top: Tokens = ()
    bottom: Tokens = ()
    less: Tokens = ()

    @property
    def value(self) -> float:
        top, bottom, less = (sum(token.value for token in part) for part in (self.top, self.bottom, self.less))
        return top / (bottom - less) if bottom > less else top


@dataclass(frozen=True)
class Statement:
    share: Share
    given: Words = ()  # Marked as a group: "of smokers", "if it rains".
    subject: Words = ()  # A group in "a bot posts at night", and part of the claim in "the kit turns blue".
    claim: Words = ()
    jargon: str = ""
    sentence: int = 0  # Where its sentence starts.
    is_count: bool = False

    @property
    def words(self) -> Words:
        return self.given + self.subject + self.claim


def statement_of(words: Words, figure: Word, given: Words, sentence: int) -> Statement:
    """`given` is what earlier clauses or a table's label add to the group."""
    at = words.index(figure)
    before, after = words[:at], tuple(word for word in words[at + 1 :] if not word.is_a("time"))
    is_bare = [word.text for word in after[:2]] == ["of", "cases"] and not having(after[2:3], "preposition", "relative")
    if is_bare and (
        having(words, "if")
        or (
            having(before[-1:], "preposition")
            and not having(before, "positive", "negative", "detect", "right", "wrong")
        )
    ):
        after = after[2:]  # As "of the time".
    before = before[max((index + 1 for index, word in enumerate(before) if word.is_a("report")), default=0) :]
    before = before[
        : next(
            (
                i
                for i, w in enumerate(before)
                if w.text == "with" and having(before[i:], "chance") and not content(before[i:])
            ),
            len(before),
        )
    ]
    fronted, before = ((), before) if having(before[-2:], "detect", "have") and before[-1].is_a("preposition") else _fronted(before)
    before, early = _cut(before, index_of(before, "if"))
    after, late = _cut(after, index_of(after, "if"))
    is_whole = figure.token.word[-1] != "%" and not figure.token.word.startswith(("0.", ".")) and bool(content(after))
    is_whole &= not (
        re.search(r"^(?:one|1) (?!in |out )\w.* in ", figure.text) and not having(after[:1], "preposition")
    )
    if after and (after[0].text == "of" or (is_whole and not having(after[:1], "chance", *JARGON, *AUXILIARY))):
        group, subject, claim = _partitive(before, after[after[0].text == "of" :])
    else:
        group, subject, claim = _predicated(before, after)
    jargon = {kind for word in words for kind in word.kinds if kind in JARGON}
    if len(jargon) > 1 or having((*group, *early, *late, *given), *JARGON.keys() - {"prior"}):
        raise Unclear(f"What is the {figure.token.text} the chance of, and among whom?")
    return Statement(
        Share((figure.token,) if figure.token.quantity else ()),
        tuple(word for part in (given, fronted, group, early, late) for word in negated(part)),
        negated(subject),
        negated(claim),
        jargon.pop() if jargon else "",
        sentence,
        figure.is_a("count"),
    )


def with_share(statement: Statement, share: Share) -> Statement:
    return replace(statement, share=share, is_count=False)


def _cut(words: Words, index: int) -> tuple[Words, Words]:
    return words[:index], words[index:]


def _fronted(words: Words) -> tuple[Words, Words]:
    """In "on dry days the glass falls", the group ends where a new subject starts."""
    if (
        not words
        or not words[0].is_a("if", "preposition", "without")
        or (words[0].text == "with"
        and words[-1].is_a("preposition"))
    ):
        return (), words
    for index in range(2, len(words)):
        is_subject = words[index].is_a("article") or words[index].text in (
            "i",
            "we",
            "he",
            "she",
            "they",
            "it",
            "there",
        )
        if is_subject and (words[index - 1].stem or words[index - 1].is_a("not")):
            return _cut(words, index)
    return words, ()


def _partitive(before: Words, after: Words) -> tuple[Words, Words, Words]:
    """ "It flags 9% of good parts (as bad)" or "9% of good parts are flagged"."""
    group, claim = _cut(after, noun_phrase_length(after))
    if (
        not content(before)
        and not having(before, *JARGON)
        and not (having(before, "verb", *AUXILIARY) and having(before[-1:], "preposition"))
    ):
        if (verdict := next((i for i, word in enumerate(group) if word.text == "as"), 0)) and not claim:
            return group[:verdict], (), group[verdict:]
        if not claim and len(content(group)) == 2 and not having(group, "relative", "preposition", "without"):
            claim = group[-1:] if not group[-1].text.endswith("s") else ()  # "3% of staff smoke".
        return group[: len(after) - len(claim)], (), (*before, *claim)
    if having(claim[:1], "be") and not having(before, *JARGON) and not having(group, "relative"):
        return group, before, claim
    group, verdict = _cut(after, next((i for i, word in enumerate(after) if word.text == "as"), len(after)))
    if group and group[-1].text == "through":
        group, verdict = group[:-1], (replace(group[-1], kinds=frozenset({"negative"})),)
    elif group and group[-1].is_a("right", "wrong", "positive", "negative") and claim:
        group, verdict = _cut(after, len(after) - len(claim))
    relative = max((index for index, word in enumerate(before) if word.is_a("relative")), default=0)
    start = max((index for index, word in enumerate(before[:relative]) if word.is_a("article")), default=0)
    return group, (), (*before[start if having(before[relative:], "have") else 0 :], *verdict)


def _predicated(before: Words, after: Words) -> tuple[Words, Words, Words]:
    """ "A bot posts with probability 0.6", "the chance of a post (for a bot) is 0.6", "a 60% chance of a post"."""
    start = _group_start(after, 0)
    is_inside = (
        0 < start < len(after) and after[start].text not in ("among", "for") and not after[0].is_a("chance", *JARGON)
    )
    after, group = _cut(after, len(after) if is_inside else start)
    words = before + after
    for index, word in enumerate(words[:-1]):
        if word.is_a("chance", *JARGON) and content(words[index + 1 :]):
            topic, more = _cut(words[index + 1 :], _group_start(words[index + 1 :], 0))
            if topic and topic[0].text == "that":
                return group, *_cut(words[index + 2 :], noun_phrase_length(words[index + 2 :]))
            if having(topic, "relative"):  # "The share of welds that crack".
                return group, *_cut(words[index + 1 :], index_of(words[index + 1 :], "relative"))
            is_owner = bool(having(words[:index], *AUXILIARY)) or not content(words[:index][-1:])
            owner, attribute = _cut(words[:index], noun_phrase_length(words[:index]) if is_owner else 0)
            return group + more, owner, attribute + (word,) + topic
    subject, claim = _cut(before, noun_phrase_length(before))
    if not claim and not after:  # A label: "Faults that raise an alarm: 90%".
        subject, claim = _cut(subject, index_of(subject, "relative"))
    return group, subject, claim + after


def _group_start(words: Words, start: int) -> int:
    for index in range(start, len(words)):
        is_loose = words[index].text in ("with", "on", "at", "from") and index > 0
        if (words[index].text in _OF_A_GROUP and not is_loose) or (words[index].is_a("without") and not index):
            return index
    return len(words)
