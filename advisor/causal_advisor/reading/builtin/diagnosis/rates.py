"""Which cause each rate is for: by name, by reference to an earlier statement, or by contrast with its sibling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.diagnosis.causes import Causes
from causal_advisor.reading.builtin.diagnosis.phrases import agreement
from causal_advisor.reading.builtin.diagnosis.statements import Statement
from causal_advisor.reading.builtin.diagnosis.words import (
    DENIAL,
    JUDGED,
    RESULT,
    Words,
    content,
    has,
    having,
    says,
    stems,
)
from causal_advisor.reading.builtin.grammar.ledger import Unclear

# Whether each named rate is for the condition (1) or its absence, and of a positive result (1) or a negative.
NAMED_RATES = {"sensitivity": (1, 1), "miss_rate": (1, -1), "false_alarm": (-1, 1), "specificity": (-1, -1)}
_QUALIFIERS = ("if", "relative", "other", "without")


@dataclass(frozen=True)
class Rate:
    statement: Statement
    cause: int | None  # None until it is found, and for a likelihood ratio.
    group: Words
    event: Words

    @property
    def value(self) -> float:
        return self.statement.share.value


def rates_of(statements: Sequence[Statement], causes: Causes) -> tuple[list[Rate], Causes]:
    """Each statement that is no prior, with its cause. The causes come back with the further words used for them."""
    rates: list[Rate] = []
    for index, statement in enumerate(statements):
        if statement not in causes.priors:
            rate = _by_name(statement, causes)
            last = next((other for other in reversed(rates) if other.cause is not None), None)
            earlier = statements[index - 1] if index else None
            rates.append(rate if rate.cause is not None else _by_reference(rate, earlier, last, causes))
    both = [rate for rate in rates if _is_for_both(rate, causes)]
    for index, rate in enumerate(rates):
        if rate.cause is None and rate.statement.jargon != "ratio" and rate not in both:
            sibling = rates[index ^ 1] if index ^ 1 < len(rates) else replace(rate, group=())
            own = content(rate.group, stems(sibling.group) | causes.population)
            rates[index] = replace(rate, cause=(cause := _by_contrast(rate, sibling, own, causes)))
            own = having(own, "well", "ill") or own[:-1] or own  # The "notes" of "genuine notes" are everyone's.
            causes = replace(causes, names=tuple(name + own * (i == cause) for i, name in enumerate(causes.names)))
    if any(has(rate.group, *RESULT) and causes.named(having(rate.group, *RESULT)) is None for rate in rates):
        raise Unclear("How often does each result occur with the condition, and how often without it?")
    first, second = (stems(*(rate.group for rate in rates if rate.cause == cause)) for cause in (0, 1))
    nouns = stems(*(content(rate.group)[1:][-1:] for rate in rates)) - causes.own
    rates = [rate for rate in rates if rate not in both] + [replace(rate, cause=n) for rate in both for n in (0, 1)]
    return rates, replace(causes, population=causes.population | nouns | (first & second))


def _by_name(statement: Statement, causes: Causes) -> Rate:
    given, subject, claim = statement.given, statement.subject, statement.claim
    has_sources = len(causes.priors) > 1
    if statement.jargon in NAMED_RATES:
        cause = causes.side(NAMED_RATES[statement.jargon][0])
        if cause is None or (has_sources and causes.named(given) not in (None, cause)):
            raise Unclear("Which of the cases does the test look for?")
        return Rate(statement, cause, given, subject + claim)
    if (cause := causes.named(given)) is not None:
        return Rate(statement, cause, given, subject + claim)
    # A group such as "in this plant," only sets the scene, and leaves the cause to be named elsewhere.
    is_scene = not has(given, *_QUALIFIERS) and all(
        w.token.start < s.token.start for w in content(given) for s in subject
    )
    if (cause := causes.named(subject)) is not None and (has_sources or is_scene):
        end = 1 + max(index for index, word in enumerate(subject) if word.stem in causes.own)
        return Rate(statement, cause, subject, subject[end:] + claim if has_sources and not content(claim) else claim)
    if (cause := causes.meant(claim) if statement.share.fixed else causes.named(claim)) is not None:
        if has_sources and not has(claim, "detect", "be"):
            return Rate(statement, cause, (), subject + claim)
        # "It flags cracked welds", but not "a flagged weld is cracked".
        start = next(index for index, word in enumerate(claim) if word.stem in causes.own or word.is_a("ill", "well"))
        is_object = start > 0 and not has(subject, *RESULT, "other") and (has_sources or not has(claim, "be", "have"))
        if (
            is_object
            and is_scene
            and not content(given)
            and not has(claim, "without")
            and content(subject + claim[:start])
        ):
            return Rate(statement, cause, claim[start:], subject + claim[:start] + having(claim[start:], *JUDGED))
    return Rate(statement, None, given, subject + claim) if given else Rate(statement, None, subject, claim)


def _by_reference(rate: Rate, earlier: Statement | None, last: Rate | None, causes: Causes) -> Rate:
    """A group with no words of its own: "of them", "the others", "those who do not"."""
    statement, group = rate.statement, rate.group
    whole = statement.subject + statement.claim
    is_bare = not content(group, causes.population | stems(last.group + last.event if last else ()))
    is_pointer = has(group[:3], "other") or says(group[:1], "such")
    is_bare |= is_pointer and not has(group, "relative", "without") and len(content(group)) < 2
    is_denied = has(group, *DENIAL)
    is_qualified = says(group, "with") or (has(group[1:], "relative", "if") and not says(group, "which whom"))
    if not is_denied and not has(group, "other"):
        points_back = (
            is_bare and not is_qualified and says(statement.words, "them these those which whom its their such")
        )
        beside = [prior for prior in causes.priors if prior.sentence == statement.sentence and len(causes.priors) > 1]
        if earlier in causes.priors and (points_back or earlier in beside):
            return Rate(statement, causes.priors.index(earlier), (), whole)
        if len(beside) == 1:
            return Rate(statement, causes.priors.index(beside[0]), (), whole)
    if len(causes.names) == 2 and is_bare and not statement.jargon:
        cause, words = (last.cause or 0, last.group) if last else (0, causes.names[0])
        if has(statement.words, "other") and not is_denied:
            return replace(rate, cause=1 - cause)
        if is_denied or ((is_qualified or has(group, "relative", "if")) and not content(group, causes.population)):
            was_denied = has(words, *DENIAL) or any(word.sign < 0 for word in words)
            return replace(rate, cause=cause if is_denied == was_denied else 1 - cause)
    # "If he is ill, it is positive 90% of the time and negative 10%".
    goes_on = last and last.statement == earlier and earlier.sentence == statement.sentence and not statement.given
    if last and goes_on and statement.claim and (not content(statement.subject) or has(last.statement.given, "if")):
        return Rate(statement, last.cause, last.group, whole)
    return rate


def _by_contrast(rate: Rate, sibling: Rate, own: Words, causes: Causes) -> int:
    """Of two sibling rates, if one is for the cause then the other, with a group of its own, is for its absence."""
    known, group = sibling.cause, rate.group
    if len(causes.names) == 2:
        cause = causes.meant(group)
        if cause is not None and (cause != known or all(word.is_a("ill", "well") for word in own)):
            return cause
        known = causes.meant(sibling.group) if known is None else known
        if known is None and not causes.names[0] and agreement(group, sibling.group) < 0:
            return int(any(word.sign < 0 for word in group))
        if known is None and not causes.priors and sibling.group:
            return 0
        is_denial = has(group, *DENIAL, "other") and not has(sibling.group, *DENIAL, "other")
        if known is not None and (own or is_denial) and not _may_overlap(group, sibling.group):
            return 1 - known
    raise Unclear(f"Which group is the {rate.statement.share.text} a share of?")


def _may_overlap(group: Words, other: Words) -> bool:
    """People with a cold are not all those without flu, and "everyone" or "the town" takes in both causes."""
    if says(group, "with have has"):
        is_pole = has(group, "well", "other", *DENIAL) or says(group, "high low") or any(w.is_opposite for w in group)
        return says(other, "with have has") and not (is_pole and group[-1].stem == other[-1].stem)
    if says(content(group)[:1], "surveyed screened examined inspected sampled"):  # That is every case.
        return True
    is_one_noun = len(content(group)) == 1 and not has(group, *_QUALIFIERS, "not")
    is_collective = says(group[-2:-1], "the") and not group[-1].text.endswith("s")
    return (has(group, "every") and not has(group, "other")) or (
        is_one_noun and (is_collective or says(other, "with who"))
    )


def _is_for_both(rate: Rate, causes: Causes) -> bool:
    """As in "she names either colour correctly 80% of the time"."""
    words = rate.statement.words
    is_general = has(words, "every") or (
        says(words, "correctly") and len(causes.priors) == 2 and not rate.statement.given
    )
    return rate.cause is None and len(causes.names) == 2 and has(words, *JUDGED) and is_general
