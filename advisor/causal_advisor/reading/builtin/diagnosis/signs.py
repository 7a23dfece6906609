"""Gather the rates into tests or symptoms, and tell which result some words report."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from causal_advisor.reading.builtin.diagnosis.causes import ROUNDING, Causes
from causal_advisor.reading.builtin.diagnosis.phrases import agreement, at_verb
from causal_advisor.reading.builtin.diagnosis.rates import NAMED_RATES, Rate
from causal_advisor.reading.builtin.diagnosis.words import (
    DENIAL,
    JUDGED,
    RESULT,
    Words,
    content,
    has,
    having,
    index_of,
    says,
    stems,
)
from causal_advisor.reading.builtin.grammar.ledger import Unclear


@dataclass(frozen=True)
class Wording:
    words: Words  # Less those for the causes and the population.
    result: int  # 1 if it says "positive" in any of the usual ways, -1 for "negative", and otherwise 0.
    title: frozenset[str] = frozenset()  # As in "the old test" and "test B".

    def is_echoed_by(self, said: "Wording") -> bool:
        """To repeat only the test's name, as "the scan is blurred" does, reports no result."""
        verbs = index_of(self.words, *RESULT, "detect")
        return not self.result or bool(stems(said.words) & stems(self.words[verbs:]))


@dataclass
class Test:
    """Anything that shows or does not. Its result is 1 if positive or as first worded, and -1 for the opposite."""

    rates: dict[tuple[int | None, int], Rate] = field(default_factory=dict)  # By cause and result.
    wordings: list[tuple[Wording, int]] = field(default_factory=list)

    @property
    def words(self) -> Words:
        return tuple(word for wording, _ in self.wordings for word in wording.words)

    def chance(self, cause: int | None, result: int) -> float | None:
        same, other = self.rates.get((cause, result)), self.rates.get((cause, -result))
        return same.value if same else 1 - other.value if other else None

    def result_in(self, said: Wording) -> int:
        titles = [known.title for known, _ in self.wordings if known.title]
        if said.title and titles and not any(said.title & title for title in titles):
            return 0
        found = {said.result * known.result * result for known, result in self.wordings} - {0}
        is_named = all(rate.statement.jargon in NAMED_RATES for rate in self.rates.values())
        is_normal = says(said.words[1:][-1:], "normal") and stems(said.words[:-1]) <= stems(self.words)
        found = found or ({-said.words[-1].sign} if is_named and is_normal else set())  # "The scan is normal".
        echoed = [(known, result) for known, result in self.wordings if known.is_echoed_by(said)]
        found = found or {agreement(said.words, known.words) * result for known, result in echoed} - {0}
        return found.pop() if len(found) == 1 else 0

    def own(self, tests: Sequence["Test"]) -> frozenset[str]:
        """The words that tell it from the other tests."""
        return stems(self.words) - stems(
            *(t.words for t in tests if t is not self), having(self.words, *RESULT, "detect")
        )


def wording_of(words: Words, causes: Causes) -> Wording:
    subject, rest = at_verb(words)
    if has(subject[:1], "article") and content(rest) and len(content(subject)) == 1:
        words = (*(replace(word, kinds=word.kinds | {"subject"}) for word in subject), *rest)
    own = content(words, causes.population | causes.own)
    pairs = [(a, b) for a, b in pairwise(words) if (a.text == "test" and b.is_a("name")) or b.text == "test"]
    title = stems(word for pair in pairs for word in pair if word in own and not word.is_a(*RESULT, "again", "detect"))
    return Wording(own or having(words, "detect")[:1], _result(words, causes), title - {"first"})


def tests_of(rates: Sequence[Rate], causes: Causes, is_literal: bool) -> list[Test]:
    """A cause's first rate is for the first test, and so on. `is_literal`: "correct" is itself the thing observed."""
    tests: list[Test] = []
    wordings = [_said(rate, causes, is_literal) for rate in rates]
    for index, (rate, said) in enumerate(zip(rates, wordings, strict=True)):
        if not said.words and not said.result:
            lender = _lender(index, rates, wordings, causes)
            borrowed = replace(rate, event=rates[lender].event)
            said = wordings[lender] if rates[lender].statement.jargon else _said(borrowed, causes, is_literal)
        test = next((test for test in tests if _has_room(test, rate, test.result_in(said))), Test())
        result = test.result_in(said) or said.result or 1
        tests += [] if test.rates else [test]
        test.rates[rate.cause, result] = rate
        test.wordings.append((said, result))
    for test in tests:
        _check(test, tests, causes)
    return tests


def _lender(index: int, rates: Sequence[Rate], wordings: Sequence[Wording], causes: Causes) -> int:
    """The rate whose event an elliptical one shares. It is a later one only in "9% of men and 2% of women smoke"."""
    rate = rates[index]
    order = list(range(index, -1, -1)) + list(range(index, len(rates)))
    near = [i for i in order if rates[i].statement.sentence == rate.statement.sentence]
    lenders = [i for i in near + order[: index + 1] if wordings[i].words or wordings[i].result]
    is_reversed = causes.named(rate.event) is not None and len(causes.priors) < 2
    # A clause just after the supposed prior, in its sentence, shares the prior's event: so that was no prior.
    is_sibling = (
        len(causes.priors) == 1 and causes.priors[0].sentence == rate.statement.sentence and not {*lenders} & {*near}
    )
    if not lenders or is_reversed or is_sibling or has(rate.event, *DENIAL):
        raise Unclear(
            f"What is the {rate.statement.share.text} the chance of? I need that of the evidence in each case."
        )
    return lenders[0]


def _has_room(test: Test, rate: Rate, result: int) -> bool:
    """A test takes one rate for each cause, and a second only if it is the rest of the first."""
    known = test.chance(rate.cause, result)
    is_rest = known is not None and abs(known - rate.value) < ROUNDING and (rate.cause, result) not in test.rates
    return bool(result) and (known is None or is_rest)


def _result(words: Words, causes: Causes) -> int:
    # "The alarm" is a thing, and "an alarm" a result.
    owned = [words[i + 1 : i + 4] for i, word in enumerate(words) if says([word], "the its our my their")]
    devices = [word for phrase in owned for word in having(phrase, "device")[:1]]
    if results := [word for word in having(words, *RESULT) if word not in devices]:
        return results[-1].sign * (1 if results[-1].is_a("positive") else -1)
    at = index_of(words, "detect") if has(words, "detect") or not says(words[:1], "as") else 0
    shows = [i for i, word in enumerate(words) if word.text.startswith("show") and causes.named(words[i:]) is not None]
    at = shows[0] if shows and at == len(words) and content(words[: shows[0]], causes.population) else at
    if at == len(words) or len(causes.names) > 2:
        return 0
    cause = causes.meant(words[at + 1 :])  # "Says it is blue", or "snow is forecast".
    cause = causes.meant(words[:at]) if cause is None and has(words[:at][-2:], "be") else cause
    if cause is not None:
        return 1 if cause == (causes.present or 0) else -1
    return 0 if content(words[at + 1 :], causes.population | causes.own | {"correct"}) else words[at].sign


def _said(rate: Rate, causes: Causes, is_literal: bool) -> Wording:
    said, statement = wording_of(rate.event, causes), rate.statement
    is_same = any(pair == said.words and pair[0].text == "same" for pair in pairwise(rate.event))
    if is_same and not has(said.words, *RESULT, *JUDGED) and not has(rate.event, "be"):
        return Wording((), 0)  # "The same pattern" is that of the rate before.
    judged = having(rate.event, *JUDGED) if not is_literal and not has(rate.event, *RESULT) else ()
    if (
        (judged or statement.jargon)
        and len(causes.priors) == 1
        and causes.priors[0].share.value > 0.5
        and not causes.is_condition
    ):
        raise Unclear("Which case does the test look for, and how common is that case?")  # "96% of eggs are fresh".
    if statement.jargon in NAMED_RATES:
        if (
            has(rate.event, "not")
            or says(rate.group, "all results")
            or has(rate.group + statement.subject[1:3], *RESULT)
        ):
            raise Unclear(f"What is the {statement.share.text} the chance of, and among whom?")
        name = wording_of(rate.group, causes).words + said.words
        return Wording(tuple(word for word in name if not word.is_a(*RESULT)), NAMED_RATES[statement.jargon][1])
    if statement.jargon == "ratio":
        return Wording(said.words, 1 if rate.value > 1 else -1)
    if judged and len(causes.names) == 2:
        side = 1 if rate.cause == (causes.present or 0) else -1
        return Wording(content(said.words, {"correct"}), judged[0].sign * side)
    return said


def _check(test: Test, tests: Sequence[Test], causes: Causes) -> None:
    """Ask about what fits the grammar but is more likely a misreading than what was meant."""
    first, rates = test.wordings[0][0], list(test.rates.values())
    mine, others = stems(first.words), stems(*(other.wordings[0][0].words for other in tests if other is not test))
    names = [stems(said.words) - stems(having(said.words, *RESULT, "detect")) for said, _ in test.wordings]
    if any(name & others - mine and not name & mine - others for name in names):
        raise Unclear("Which of the rates belongs to which test?")
    event = next((stems(rate.event) - causes.own for rate in rates if content(rate.event)), frozenset[str]())
    for prior in causes.priors:  # "60% of the dented cans" is no prior for a dent.
        among = stems(prior.given, prior.claim if len(causes.priors) > 1 else prior.subject)
        if (event and event <= among) or has(content(prior.words, causes.own), *RESULT) > has(
            sum(causes.names, ()), *RESULT
        ):
            raise Unclear("How common is each case to begin with, before any evidence?")
    words = sum((rate.event for rate in rates), ())
    is_test = any(rate.statement.jargon for rate in rates) or has(words, "detect") or says(words, "positive")
    hit, alarm = test.chance(causes.present or 0, 1), test.chance(1 - (causes.present or 0), 1)
    if is_test and first.result and len(causes.names) == 2 and hit is not None and alarm is not None:
        is_vague = alarm > 0.5 and has(words, "detect") and not has(words, *RESULT)  # "Identifies 90% of the healthy".
        if is_vague or (hit < alarm and causes.present is not None):
            raise Unclear("How often is the result positive with the condition, and how often without it?")
