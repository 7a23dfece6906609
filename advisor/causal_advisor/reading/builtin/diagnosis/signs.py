"""Gather the rates into tests or symptoms, and tell which result some words report."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from causal_advisor.reading.builtin.diagnosis.causes import NAMED_RATES, Causes, Rate
from causal_advisor.reading.builtin.diagnosis.words import (
    Words,
    agreement,
    content,
    having,
    index_of,
    noun_phrase_length,
    stems,
)
from causal_advisor.reading.builtin.grammar.ledger import Unclear


@dataclass(frozen=True)
class Wording:
    words: Words  # Less those for the causes and the population.
    result: int  # 1 if it says "positive" in any of the usual ways, -1 for "negative", and otherwise 0.


@dataclass
class Test:
    """Anything that shows or does not. Its result is 1 if positive or as first worded, and -1 for the opposite."""

    rates: dict[tuple[int | None, int], Rate] = field(default_factory=dict)  # By cause and result.
    wordings: list[tuple[Wording, int]] = field(default_factory=list)

    @property
    def words(self) -> Words:
        return tuple(word for wording, _ in self.wordings for word in wording.words)

    def result_in(self, said: Wording) -> int:
        found = {said.result * known.result * result for known, result in self.wordings} - {0}
        if not found:
            found = {agreement(said.words, known.words) * result for known, result in self.wordings} - {0}
        return found.pop() if len(found) == 1 else 0


def wording_of(words: Words, causes: Causes) -> Wording:
    population = causes.population | stems(word for prior in causes.priors for word in prior.words)
    end = noun_phrase_length(words)
    if words and words[0].is_a("article") and content(words[end:]) and len(content(words[:end])) == 1:
        words = (*(replace(word, kinds=word.kinds | {"subject"}) for word in words[:end]), *words[end:])
    own = content(words, population | stems(sum(causes.names, ())))
    return Wording(own + having(words, "detect")[: not own], _result(words, causes))


def tests_of(rates: Sequence[Rate], causes: Causes, is_literal: bool) -> list[Test]:
    """A cause's first rate is for the first test, and so on. `is_literal`: "correct" is itself the thing observed."""
    tests: list[Test] = []
    wordings = [_said(rate, causes, is_literal) for rate in rates]
    for index, rate in enumerate(rates):
        said = wordings[index]
        if not said.words and not said.result:
            # "9% of men and 2% of women smoke" borrows from a later clause, and any other from an earlier one.
            later = [i for i in range(index, len(rates)) if rates[i].statement.sentence == rate.statement.sentence]
            earlier = [i for i in range(index, -1, -1) if rates[i].statement.sentence == rate.statement.sentence]
            lender = next(
                (i for i in (*earlier, *later, *range(index, -1, -1)) if wordings[i].words or wordings[i].result), None
            )
            is_reversed = causes.named(rate.event) is not None and len(causes.priors) < 2
            if lender is None or is_reversed or having(rate.event, "not", "without"):
                raise Unclear(f"What happens in {_figure(rate)} of those cases?")
            jargon = rates[lender].statement.jargon
            said = wordings[lender] if jargon else _said(replace(rate, event=rates[lender].event), causes, is_literal)
        for test in tests:
            result = test.result_in(said)
            other = test.rates.get((rate.cause, -result))
            is_rest = other is not None and abs(other.statement.share.value + rate.statement.share.value - 1) < 0.0051
            is_first = all(cause != rate.cause for cause, _ in test.rates)
            if result and (is_first or (is_rest and (rate.cause, result) not in test.rates)):
                break
        else:
            tests.append(test := Test())
            result = said.result or 1
        test.rates[rate.cause, result] = rate
        test.wordings.append((said, result))
    for test in tests:
        _check(test, tests, causes)
    return tests


def _figure(rate: Rate) -> str:
    return rate.statement.share.top[0].text if rate.statement.share.top else "the rest"


def _result(words: Words, causes: Causes) -> int:
    # "The alarm" is a thing, and "an alarm" a result.
    owned = [i for i, word in enumerate(words) if word.text in ("the", "its", "our", "my", "their")]
    devices = {word for i in owned for word in having(words[i + 1 : i + 4], "device")[:1]}
    if results := [word for word in having(words, "positive", "negative") if word not in devices]:
        return results[-1].sign * (1 if results[-1].is_a("positive") else -1)
    at = index_of(words, "detect")
    if at == len(words) and words and words[0].text == "as":  # "... and 90% of good ones as good".
        at = 0
    if at == len(words) or len(causes.names) > 2:
        return 0
    is_passive = bool(having(words[max(0, at - 2) : at], "be"))
    verdict = words[at + 1 :] if causes.meant(words[at + 1 :]) is not None or not is_passive else words[:at]
    if (cause := causes.meant(verdict)) is not None:
        return 1 if cause == (causes.present or 0) else -1
    known = causes.population | stems(word for prior in causes.priors for word in prior.words) | {"correct"}
    return 0 if content(words[at + 1 :], known) else words[at].sign


def _said(rate: Rate, causes: Causes, is_literal: bool) -> Wording:
    said = wording_of(rate.event, causes)
    if rate.statement.jargon in NAMED_RATES:
        if having(rate.event, "not") or having(rate.group + rate.statement.subject[1:3], "positive", "negative"):
            raise Unclear(f"What is the {_figure(rate)} the chance of, and among whom?")
        name = tuple(
            word for word in wording_of(rate.group, causes).words + said.words if not word.is_a("positive", "negative")
        )
        return Wording(name, NAMED_RATES[rate.statement.jargon][1])
    if rate.statement.jargon == "ratio":
        return Wording(said.words, 1 if rate.statement.share.value > 1 else -1)
    judged = having(rate.event, "right", "wrong")
    if judged and not is_literal and not having(rate.event, "positive", "negative") and len(causes.names) == 2:
        side = 1 if rate.cause == (causes.present or 0) else -1
        return Wording(content(said.words, {"correct"}), judged[0].sign * side)
    return said


def _check(test: Test, tests: Sequence[Test], causes: Causes) -> None:
    """Readings that fit the grammar and are more likely a misreading than what was meant."""
    rates = list(test.rates.values())
    others = [other for other in tests if other is not test]
    for said, _ in test.wordings[1:]:
        own = (
            stems(said.words)
            - stems(test.wordings[0][0].words)
            - stems(having(said.words, "positive", "negative", "detect"))
        )
        if any(own & stems(other.wordings[0][0].words) for other in others) and not stems(said.words) & stems(
            test.wordings[0][0].words
        ) - stems(word for other in others for word in other.words):
            raise Unclear("Which of the rates belongs to which test?")
    for prior in causes.priors:
        among = prior.given + (prior.claim if len(causes.priors) > 1 else prior.subject)
        events = [stems(rate.event) - stems(sum(causes.names, ())) for rate in rates if content(rate.event)]
        is_circular = bool(events) and bool(events[0]) and events[0] <= stems(among)
        if is_circular or (
            having(prior.words, "positive", "negative") and not having(sum(causes.names, ()), "positive", "negative")
        ):
            raise Unclear("How common is each case to begin with, before any evidence?")
    chances = {
        cause: rate.statement.share.value if result > 0 else 1 - rate.statement.share.value
        for (cause, result), rate in test.rates.items()
    }
    hit, alarm = chances.get(causes.present or 0), chances.get(1 - (causes.present or 0))
    words = [word for rate in rates for word in rate.event]
    is_test = (
        any(rate.statement.jargon for rate in rates)
        or having(words, "detect")
        or any(w.text == "positive" for w in words)
    )
    if is_test and hit is not None and alarm is not None and len(causes.names) == 2 and test.wordings[0][0].result:
        is_vague = alarm > 0.5 and bool(having(words, "detect")) and not having(words, "positive", "negative")
        if (hit < alarm and causes.present is not None) or is_vague:
            raise Unclear("How often is the result positive with the condition, and how often without it?")
