"""Each figure as a statement: the chance of a claim, given a group."""

import re
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.diagnosis.classes import JARGON
from causal_advisor.reading.builtin.diagnosis.phrases import at_verb, cut, negated
from causal_advisor.reading.builtin.diagnosis.words import (
    AUXILIARY,
    JUDGED,
    RESULT,
    Word,
    Words,
    content,
    has,
    index_of,
    says,
)
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.grammar.tokens import Tokens

Parts = tuple[Words, Words, Words]  # The group, the subject and the claim.


@dataclass(frozen=True)
class Share:
    """A stated chance, or the sum of `top` over the sum of `bottom` less that of `less`. Empty for "the rest"."""

    top: Tokens = ()
    bottom: Tokens = ()
    less: Tokens = ()
    fixed: str = ""  # "1" for "always" and "0" for "never".

    @property
    def value(self) -> float:
        top, bottom, less = (sum(token.value for token in part) for part in (self.top, self.bottom, self.less))
        return top / (bottom - less) if bottom > less else top or float(self.fixed or 0)

    @property
    def text(self) -> str:
        return self.top[0].text if self.top else self.fixed or "rest"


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
    """`given` is what earlier clauses add to the group."""
    before, after = _around(words, words.index(figure))
    fronted, before = _fronted(before)
    before, early = cut(before, index_of(before, "if"))
    after, late = cut(after, index_of(after, "if"))
    if says(after[:1], "of") or _counts(figure, after):
        group, subject, claim = _partitive(before, after[says(after[:1], "of") :])
    else:
        group, subject, claim = _predicated(before, after)
    jargon = {kind for word in words for kind in word.kinds if kind in JARGON}
    at = words.index(figure)
    is_relative = says(words[at + 1 : at + 2], "more less higher lower fewer") or (
        jargon and says(words[:at][-1:], "by not")
    )
    is_relative = is_relative or any(word.text == "always" and word != figure for word in words)
    if is_relative or len(jargon) > 1 or has(group + early + late + given, *JARGON.keys() - {"prior"}):
        raise Unclear(f"What is the {figure.token.text} the chance of, and among whom?")
    share = Share((figure.token,) if figure.token.quantity else ())
    given = tuple(word for part in (given, fronted, group, early, late) for word in negated(part))
    return Statement(share, given, negated(subject), negated(claim), "".join(jargon), sentence, figure.is_a("count"))


def _around(words: Words, at: int) -> tuple[Words, Words]:
    """The words on either side of the figure, without "she believes", "with probability" and "of the time"."""
    before, after = words[:at], tuple(word for word in words[at + 1 :] if not word.is_a("time"))
    is_of_cases = [word.text for word in after[:2]] == ["of", "cases"] and not has(
        after[2:3], "preposition", "relative"
    )
    is_habit = has(before[-1:], "preposition") and not has(before, *RESULT, *JUDGED, "detect")
    after = after[2:] if is_of_cases and (is_habit or has(words, "if")) else after
    before = before[max((index + 1 for index, word in enumerate(before) if word.is_a("report")), default=0) :]
    ends = [i for i, word in enumerate(before) if word.text == "with" and has(before[i:], "chance")]
    return before[: next((i for i in ends if not content(before[i:])), len(before))], after


def _counts(figure: Word, after: Words) -> bool:
    """Whether a noun follows, as in "1 in 5 cars" and "20 cars", and unlike "one car in five fails"."""
    has_own_noun = re.search(r"^(?:one|1) (?!in |out )\w.* in ", figure.text) and not has(after[:1], "preposition")
    is_whole = not re.search(r"%$|^0?\.", figure.text) and not has_own_noun
    return is_whole and bool(content(after)) and not has(after[:1], "chance", *JARGON, *AUXILIARY)


def _fronted(words: Words) -> tuple[Words, Words]:
    """In "on dry days the glass falls", the group ends where a new subject starts."""
    is_claim = has(words[-1:], "preposition") and (says(words[:1], "with") or has(words[-2:], "detect", "have"))
    if is_claim or not has(words[:1], "if", "preposition", "without"):
        return (), words
    for index in range(2, len(words)):
        is_subject = words[index].is_a("article") or says([words[index]], "i we he she they it there")
        if is_subject and (words[index - 1].stem or words[index - 1].is_a("not")):
            return cut(words, index)
    return words, ()


def _partitive(before: Words, after: Words) -> Parts:
    """As in "it flags 9% of good parts (as bad)" and "9% of good parts are flagged"."""
    group, claim = at_verb(after)
    named, verdict = cut(after, next((index for index, word in enumerate(after) if word.text == "as"), len(after)))
    has_verb = has(before, "verb", *AUXILIARY) and has(before[-1:], "preposition")
    if not (content(before) or has(before, *JARGON) or has_verb):
        if not claim and verdict:
            return named, (), verdict
        is_plain = len(content(group)) == 2 and not has(group, "relative", "preposition", "without")
        if not claim and is_plain and not group[-1].text.endswith("s"):  # "3% of staff smoke".
            group, claim = cut(group, -1)
        return group, (), before + claim
    if has(claim[:1], "be") and not has(before, *JARGON) and not has(group, "relative"):
        return group, before, claim
    if says(named[-1:], "through"):
        named, verdict = named[:-1], (replace(named[-1], kinds=frozenset({"negative"})),)
    elif has(named[-1:], *JUDGED, *RESULT) and claim:
        named, verdict = group, claim
    # In "it looks for a fault that occurs in 2% of ...", the claim is the fault.
    relative = max((index for index, word in enumerate(before) if word.is_a("relative")), default=0)
    start = max((index for index, word in enumerate(before[:relative]) if word.is_a("article")), default=0)
    return named, (), before[start if has(before[relative:], "have") else 0 :] + verdict


def _predicated(before: Words, after: Words) -> Parts:
    """As in "a bot posts with probability 0.6", "the chance of a post for a bot is 0.6" and "a 60% chance of rain"."""
    near, group = _at_group(after)
    is_claim = bool(near) and not says(group[:1], "among for") and not near[0].is_a("chance", *JARGON)
    after, group = (after, ()) if is_claim else (near, group)
    words = before + after
    for index, word in enumerate(words):
        rest = words[index + 1 :]
        if word.is_a("chance", *JARGON) and content(rest):
            topic, more = _at_group(rest)
            if says(topic[:1], "that"):
                return group, *at_verb(rest[1:])
            if has(topic, "relative"):  # "The share of welds that crack".
                return group, *cut(rest, index_of(rest, "relative"))
            has_owner = has(words[:index], *AUXILIARY) or not content(words[:index][-1:])
            owner, attribute = at_verb(words[:index]) if has_owner else ((), words[:index])
            return group + more, owner, (*attribute, word, *topic)
    subject, claim = at_verb(before)
    if not claim and not after:  # A label: "Faults that raise an alarm: 90%".
        subject, claim = cut(subject, index_of(subject, "relative"))
    return group, subject, claim + after


def _at_group(words: Words) -> tuple[Words, Words]:
    if says(words[:1], "with on at from") or has(words[:1], "without"):
        return (), words
    return cut(words, next((i for i, word in enumerate(words) if says([word], "for among in during")), len(words)))
