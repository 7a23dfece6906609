"""Which statements are the prior, and which cause each of the others is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from causal_advisor.reading.builtin.diagnosis.statements import Share, Statement
from causal_advisor.reading.builtin.diagnosis.words import Words, agreement, content, having, likeness, stems
from causal_advisor.reading.builtin.grammar.ledger import Unclear

# Whether each named rate is for the condition (1) or its absence, and of a positive result (1) or a negative.
NAMED_RATES = {"sensitivity": (1, 1), "miss_rate": (1, -1), "false_alarm": (-1, 1), "specificity": (-1, -1)}
_MOST_STATEMENTS = 14  # It bounds the search for sets that add up to 1.
_ROUNDING = 0.0051


@dataclass(frozen=True)
class Causes:
    priors: tuple[Statement, ...]  # One for each cause, or one or none for a condition and its absence.
    names: tuple[Words, ...]  # The words that tell each cause from the others.
    present: int | None  # Of two causes, the one that a test would look for.
    population: frozenset[str] = frozenset()  # Words that the groups of different causes share.

    def side(self, sign: int) -> int | None:
        return None if self.present is None else self.present if sign > 0 else 1 - self.present

    def named(self, words: Words) -> int | None:
        """The cause whose own words these repeat most fully. Of two causes, to deny one is to name the other."""
        scores: dict[int | None, float] = {}
        for index, name in enumerate(self.names):
            if shared := stems(name) & stems(words):
                cause = index if likeness(words, name) > 0 else 1 - index if len(self.names) == 2 else None
                scores[cause] = max(scores.get(cause, 0), len(shared) / len(stems(name)))
        best = [cause for cause, score in scores.items() if score == max(scores.values())]
        return best[0] if len(best) == 1 else None

    def meant(self, words: Words) -> int | None:
        """As `named`, or else by a general word such as "sick" or "healthy"."""
        if any(stems(name) & stems(words) for name in self.names):
            general = health(content(words, stems(sum(self.names, ()))))  # "The blade is fine" is no "blade damage".
            return self.named(words) if not general or self.side(general) in (None, self.named(words)) else None
        return self.side(health(words)) if health(words) else None


@dataclass(frozen=True)
class Rate:
    statement: Statement
    cause: int | None
    group: Words
    event: Words


def health(words: Words) -> int:
    """1 for "sick" or "not healthy", -1 for their opposites, and otherwise 0."""
    marked = having(words, "well") or having(words, "ill")
    return marked[0].sign * (-1 if marked[0].is_a("well") else 1) if marked else 0


def possible_priors(statements: Sequence[Statement]) -> Iterator[tuple[Statement, ...]]:
    if named := tuple(statement for statement in statements if statement.jargon == "prior"):
        if len(named) > 1:
            yield named
        else:
            yield from (pair for other in statements if not other.jargon and _is_whole(pair := (*named, other)))
            yield named
        return
    plain = [statement for statement in statements if not statement.jargon][:_MOST_STATEMENTS]
    for size in range(min(len(plain), 6), 0, -1):
        yield from (some for some in combinations(plain, size) if _is_whole(some) or size == 1)
    yield ()


def causes_of(priors: tuple[Statement, ...], others: Sequence[Statement]) -> Causes:
    if len(priors) > 1:
        names = tuple(_own_words(prior, priors, others) for prior in priors)
        signs = [health(name) or (-1 if not name or name[-1].sign < 0 else 0) for name in names]
        present = None if len(priors) > 2 or signs[0] == signs[1] else int(signs[1] > signs[0])
        if sum(not name for name in names) > (len(priors) == 2):
            raise Unclear("Which case does each of the shares belong to?")
        return Causes(priors, names, present)
    if not priors:
        return Causes((), ((), ()), 0)
    groups = [{(w.stem, w.sign) for w in other.given or other.subject} for other in others if not other.jargon]
    common = {stem for stem, _ in set.intersection(*groups)} if len(groups) > 1 else set()
    prior = priors[0]
    if having(prior.given, "not", "without", "other") or (
        having(prior.given[1:], "relative") and not content(prior.given)
    ):
        raise Unclear("How common is the condition among everyone?")
    name = content(prior.claim, stems(prior.given) | common) or content(prior.subject, common)
    name = content(name, stems(having(name, "period"))) or name
    if not name and not prior.jargon and not (having(prior.claim, "have") and having(prior.claim, "pronoun")):
        raise Unclear(f"What is the {prior.share.top[0].text if prior.share.top else 'rest'} the chance of?")
    is_absence = health(name) < 0 or (bool(name) and not health(name) and name[-1].sign < 0)
    return Causes(priors, (name, ()), int(is_absence))


def rates_of(statements: Sequence[Statement], causes: Causes) -> tuple[list[Rate], Causes]:
    """Each statement that is no prior, with its cause. The causes come back with the further words used for them."""
    rates: list[Rate] = []
    for index, statement in enumerate(statements):
        if statement not in causes.priors:
            rate = _by_name(statement, causes)
            earlier = statements[index - 1] if index else None
            rates.append(rate if rate.cause is not None else _by_reference(rate, earlier, rates, causes))
    for index, rate in enumerate(rates):
        if rate.cause is None and rate.statement.jargon != "ratio" and not _is_for_both(rate, causes):
            sibling = rates[index ^ 1] if index ^ 1 < len(rates) else None
            rates[index] = rate = _by_contrast(rate, sibling, causes)
            own = content(rate.group, stems(sibling.group if sibling else ()) | _population(causes))
            own = having(own, "well", "ill") or own[:-1] or own  # The "notes" of "genuine notes" are everyone's.
            names = [name + own if place == rate.cause else name for place, name in enumerate(causes.names)]
            causes = replace(causes, names=tuple(names))
    if any(having(rate.group, "positive", "negative") and not causes.named(rate.group) == rate.cause for rate in rates):
        raise Unclear("How often does each result occur with the condition, and how often without it?")
    groups = [stems(word for rate in rates if rate.cause == cause for word in rate.group) for cause in (0, 1)]
    heads = stems(word for rate in rates for word in content(rate.group)[1:][-1:]) - stems(sum(causes.names, ()))
    causes = replace(causes, population=groups[0] & groups[1] | heads)
    both = [replace(rate, cause=1) for rate in rates if _is_for_both(rate, causes)]
    return [replace(rate, cause=0) if _is_for_both(rate, causes) else rate for rate in rates] + both, causes


def _is_whole(some: Sequence[Statement]) -> bool:
    if any(statement.is_count for statement in some):
        return all(statement.is_count for statement in some)
    total, rests = sum(s.share.value for s in some), sum(s.share == Share() for s in some)
    return total < 1 if rests == 1 else not rests and abs(total - 1) < _ROUNDING * len(some)


def _population(causes: Causes) -> frozenset[str]:
    return stems(word for prior in causes.priors for word in prior.words) - stems(sum(causes.names, ()))


def _own_words(prior: Statement, priors: Sequence[Statement], rates: Sequence[Statement]) -> Words:
    """The first of a list says more than the rest ("Ash makes 50% of the loaves, Elm 30%"), so narrow its words down."""
    others = {(word.stem, word.sign) for other in priors if other != prior for word in other.words}
    own = tuple(word for word in content(prior.words) if (word.stem, word.sign) not in others)
    uses = {word.stem: sum(word.stem in stems(rate.words) for rate in rates) for word in own}
    own = tuple(word for word in own if 0 < uses[word.stem] <= max(1, len(rates) // 2)) or own
    names = [
        word for word in own if word.is_a("name") or (word.token.text.istitle() and word.token.start > prior.sentence)
    ]
    return own if not names else tuple(word for word in own if word in names or word.token.text.istitle())


def _by_name(statement: Statement, causes: Causes) -> Rate:
    given, subject, claim = statement.given, statement.subject, statement.claim
    if statement.jargon in NAMED_RATES:
        cause = causes.side(NAMED_RATES[statement.jargon][0])
        if cause is None or (causes.named(given) not in (None, cause) and len(causes.priors) > 1):
            raise Unclear("Which of the cases does the test look for?")
        return Rate(statement, cause, given, subject + claim)
    if (cause := causes.named(given)) is not None:
        return Rate(statement, cause, given, subject + claim)
    if (cause := causes.named(subject)) is not None and not (
        given and len(causes.priors) < 2 and not _is_fronted(statement)
    ):
        end = 1 + max(index for index, word in enumerate(subject) if word.stem in stems(sum(causes.names, ())))
        return Rate(
            statement, cause, subject, claim if content(claim) or len(causes.priors) < 2 else subject[end:] + claim
        )
    if (
        len(causes.priors) > 1
        and (cause := causes.named(claim)) is not None
        and not having(claim, "detect")
        and not having(claim, "be")
    ):
        return Rate(statement, cause, (), subject + claim)
    # "It flags cracked welds", but not "a flagged weld is cracked".
    is_object = (
        not content(given)
        and not having(given, "if", "relative", "other", "without")
        and not having(subject, "positive", "negative")
    )
    is_object &= not having(subject, "other")
    is_object &= not having(claim, "be", "have") or len(causes.priors) > 1
    if is_object and (cause := causes.named(claim)) is not None:
        start = next(index for index, word in enumerate(claim) if word.stem in stems(sum(causes.names, ())))
        if not having(claim, "without") and content(subject + claim[:start]):
            return Rate(
                statement, cause, claim[start:], subject + claim[:start] + having(claim[start:], "right", "wrong")
            )
    return Rate(statement, None, given, subject + claim) if given else Rate(statement, None, subject, claim)


def _is_fronted(statement: Statement) -> bool:
    """Whether the group only sets the scene, as in "In this plant, a bad part fails ..."."""
    is_first = statement.given[-1].token.start < statement.subject[0].token.start
    return not having(statement.given, "if", "relative", "other", "without") and (
        is_first or not content(statement.given)
    )


def _by_reference(rate: Rate, earlier: Statement | None, rates: Sequence[Rate], causes: Causes) -> Rate:
    """A group with no words of its own: "of them", "the others", "those who do not"."""
    last = next((other for other in reversed(rates) if other.cause is not None), None)
    is_bare = not content(rate.group, _population(causes) | stems(last.group + last.event if last else ()))
    is_denied = bool(having(rate.group, "not", "without"))
    is_beside = earlier is not None and earlier.sentence == rate.statement.sentence
    points_back = any(
        word.text in ("them", "these", "those", "which", "whom", "its", "their", "such")
        for word in rate.statement.words
    )
    is_qualified = bool(
        [w for w in having(rate.group[1:], "relative", "if", "other") if w.text not in ("which", "whom")]
    ) or any(w.text == "with" for w in rate.group)
    if earlier in causes.priors and not is_denied and not is_qualified and not having(rate.group, "other"):
        if points_back and is_bare:
            return replace(
                rate, cause=causes.priors.index(earlier), group=(), event=rate.statement.subject + rate.statement.claim
            )
    beside = [index for index, prior in enumerate(causes.priors) if prior.sentence == rate.statement.sentence]
    if (
        len(causes.priors) > 1
        and not is_denied
        and not having(rate.group, "other")
        and (len(beside) == 1 or (is_beside and earlier in causes.priors))
    ):
        cause = causes.priors.index(earlier) if earlier in causes.priors and is_beside else beside[0]
        return replace(rate, cause=cause, group=(), event=rate.statement.subject + rate.statement.claim)
    is_bare |= (
        bool(having(rate.group[:3], "other"))
        and not having(rate.group, "relative", "without")
        and len(content(rate.group)) < 2
    )
    if len(causes.names) == 2 and is_bare and not rate.statement.jargon:
        cause, words = (last.cause or 0, last.group) if last else (0, causes.names[0])
        if having(rate.statement.words, "other") and not is_denied:
            return replace(rate, cause=1 - cause)
        if (
            is_denied
            or (having(rate.group, "relative", "if") and not content(rate.group, _population(causes)))
            or (is_qualified and not content(rate.group, _population(causes)))
        ):
            was_denied = bool(having(words, "not", "without")) or any(word.sign < 0 for word in words)
            return replace(rate, cause=cause if is_denied == was_denied else 1 - cause)
    if last and is_beside and last.statement == earlier and not rate.statement.given and rate.statement.claim:
        if not content(rate.statement.subject) or (last.statement.given and having(last.statement.given, "if")):
            return replace(
                rate, cause=last.cause, group=last.group, event=rate.statement.subject + rate.statement.claim
            )
    return rate


def _by_contrast(rate: Rate, sibling: Rate | None, causes: Causes) -> Rate:
    """Of two sibling rates, if one is for the cause then the other, with a group of its own, is for its absence."""
    known = sibling.cause if sibling else None
    own = content(rate.group, stems(sibling.group if sibling else ()) | _population(causes))
    if len(causes.names) == 2 and (cause := causes.meant(rate.group)) is not None:
        if cause != known or not content(own, stems(having(own, "ill", "well"))):
            return replace(rate, cause=cause)
    if sibling and known is None and len(causes.names) == 2:
        known = causes.meant(sibling.group)
        if known is None and not causes.names[0] and agreement(rate.group, sibling.group) < 0:
            return replace(rate, cause=int(any(word.sign < 0 for word in rate.group)))
        if known is None and not causes.priors:
            return replace(rate, cause=0)
    # One may have neither flu nor a cold, and "everyone" or "the town" takes in both causes.
    is_rival = sibling is not None and all(
        any(word.text in ("with", "have", "has") for word in group) for group in (rate.group, sibling.group)
    )
    is_rival = is_rival and sibling is not None and rate.group[-1].stem != sibling.group[-1].stem
    is_wider = (
        sibling is not None
        and len(content(rate.group)) == 1
        and not having(rate.group, "relative", "if", "not", "without", "other")
    )
    is_wider = (
        is_wider
        and sibling is not None
        and any(w.text in ("with", "who") for w in sibling.group)
        and not any(w.text == "with" for w in rate.group)
    )
    is_everyone = (
        is_wider
        or bool(having(rate.group, "every"))
        or (
            len(content(rate.group)) == 1
            and [w.text for w in rate.group[-2:-1]] == ["the"]
            and not rate.group[-1].text.endswith("s")
            and not having(rate.group, "if")
        )
    )
    is_denial = (
        sibling is not None
        and bool(having(rate.group, "not", "without", "other"))
        and not having(sibling.group, "not", "without", "other")
    )
    if known is None or len(causes.names) > 2 or not (own or is_denial) or is_rival or is_everyone:
        figure = rate.statement.share.top[0].text if rate.statement.share.top else "rest"
        raise Unclear(f"Which group is the {figure} a share of? I need the chance of the evidence in each case.")
    return replace(rate, cause=1 - known)


def _is_for_both(rate: Rate, causes: Causes) -> bool:
    """ "She names either colour correctly 80% of the time"."""
    words = rate.statement.words
    is_general = (
        bool(having(words, "every"))
        or (any(word.text == "correctly" for word in words)
        and len(causes.priors) == 2
        and not rate.statement.given)
    )
    return rate.cause is None and len(causes.names) == 2 and bool(having(words, "right", "wrong")) and is_general
