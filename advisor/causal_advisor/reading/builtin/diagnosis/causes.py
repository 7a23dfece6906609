"""Which statements could be the prior, and what the causes are then called."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from causal_advisor.reading.builtin.diagnosis.phrases import likeness
from causal_advisor.reading.builtin.diagnosis.statements import Statement
from causal_advisor.reading.builtin.diagnosis.words import DENIAL, Words, content, has, having, says, stems
from causal_advisor.reading.builtin.grammar.ledger import Unclear

ROUNDING = 0.0051
_MOST_STATEMENTS = 12  # These bound the search for sets that add up to 1.
_MOST_CAUSES = 6


@dataclass(frozen=True)
class Causes:
    priors: tuple[Statement, ...]  # One for each cause, or one or none for a condition and its absence.
    names: tuple[Words, ...]  # The words that tell each cause from the others.
    present: int | None  # Of two causes, the one that a test would look for.
    population: frozenset[str]  # Words that hold of every case.

    @property
    def own(self) -> frozenset[str]:
        return stems(*self.names)

    @property
    def is_condition(self) -> bool:
        """Whether the cause is plainly something that a test would be positive for, unlike "fresh" or "able"."""
        is_had = (
            any(prior.jargon or has(prior.claim or prior.subject, "have") for prior in self.priors)
            and len(self.priors) < 2
        )
        return is_had or not self.priors or any(map(health, self.names))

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
        """As `named`, or by a general word such as "sick". The two must agree: "a sound blade" is no "blade fault"."""
        sign = health(content(words, self.own))
        general = self.side(sign) if sign else None
        if self.own.isdisjoint(stems(words)):
            return general
        return self.named(words) if general in (None, self.named(words)) else None


def health(words: Words) -> int:
    """1 for "sick" or "not healthy", -1 for their opposites, and otherwise 0."""
    marked = having(words, "well") or having(words, "ill")
    return marked[0].sign * (-1 if marked[0].is_a("well") else 1) if marked else 0


def possible_priors(statements: Sequence[Statement]) -> Iterator[tuple[Statement, ...]]:
    plain = [statement for statement in statements if not statement.jargon and not statement.share.fixed][
        :_MOST_STATEMENTS
    ]
    if named := tuple(statement for statement in statements if statement.jargon == "prior"):
        yield from ((*named, other) for other in plain if _is_whole((*named, other)))
        if _is_whole(listed := (*named, *(other for other in plain if other.sentence == named[0].sentence))):
            yield listed  # "The priors are 0.1 for A, 0.3 for B and 0.6 for C".
        yield named
        return
    for size in range(_MOST_CAUSES, 0, -1):
        yield from (some for some in combinations(plain, size) if size == 1 or _is_whole(some))
    yield ()


def causes_of(priors: tuple[Statement, ...], rates: Sequence[Statement]) -> Causes:
    present: int | None
    if len(priors) > 1:
        names = tuple(_name_among(prior, priors, rates) for prior in priors)
        signs = [_presence(name) if name else -1 for name in names]
        present = None if len(priors) > 2 or signs[0] == signs[1] else int(signs[1] > signs[0])
        if sum(not name for name in names) > (len(priors) == 2):
            raise Unclear("Which case does each of the shares belong to?")
    else:
        names = (_condition(priors[0], rates) if priors else (), ())
        present = int(_presence(names[0]) < 0)
    return Causes(priors, names, present, stems(*(prior.words for prior in priors)) - stems(*names))


def _presence(name: Words) -> int:
    return health(name) or -any(word.sign < 0 for word in name[-1:])


def _is_whole(some: Sequence[Statement]) -> bool:
    if any(statement.is_count for statement in some):
        return all(statement.is_count for statement in some)
    for one, other in combinations(some, 2):  # Other claims about other groups add up to 1 only by chance.
        parts = [(stems(one.given), stems(other.given)), (stems(one.claim), stems(other.claim))]
        if all(mine and theirs and not mine & theirs for mine, theirs in parts):
            return False
    total, rests = sum(s.share.value for s in some), sum(not s.share.top for s in some)
    return total < 1 and not some[-1].share.top if rests == 1 else not rests and abs(total - 1) < ROUNDING * len(some)


def _condition(prior: Statement, rates: Sequence[Statement]) -> Words:
    """What a lone prior claims, less the words of its own group and those that all the other groups share."""
    groups = [{(word.stem, word.sign) for word in rate.given or rate.subject} for rate in rates if not rate.jargon]
    common = {stem for stem, _ in set.intersection(*groups)} if len(groups) > 1 else set()
    name = content(prior.claim, stems(prior.given) | common) or content(prior.subject, common)
    is_partial = has(prior.given, *DENIAL, "other") or (has(prior.given[1:], "relative") and not content(prior.given))
    is_understood = bool(prior.jargon) or (has(prior.claim, "have") and has(prior.claim, "pronoun"))  # "2% have it".
    is_understood |= says(prior.given[:1], "before") and has(prior.subject, "chance")
    if is_partial or not (name or is_understood):
        raise Unclear("How common is the condition, before any evidence?")
    return content(name, stems(having(name, "unit"))) or name


def _name_among(prior: Statement, priors: Sequence[Statement], rates: Sequence[Statement]) -> Words:
    """The first of a list says more than the rest ("Ash makes 50% of the loaves, Elm 30%"), so narrow it down."""
    others = {(word.stem, word.sign) for other in priors if other != prior for word in other.words}
    own = tuple(word for word in content(prior.words) if (word.stem, word.sign) not in others)
    uses = {word.stem: sum(word.stem in stems(rate.words) for rate in rates) for word in own}
    own = tuple(word for word in own if 0 < uses[word.stem] <= max(1, len(rates) // 2)) or own
    own = tuple(word for word in own if uses[word.stem] or word not in prior.given) or own
    proper = tuple(word for word in own if word.is_a("name") or word.token.text.istitle())
    return proper if any(word.is_a("name") or word.token.start > prior.sentence for word in proper) else own
