"""The options found so far, and which of them some words speak of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.parts import Part
from causal_advisor.reading.builtin.decisions.subjects import (
    Key,
    best_match,
    keys,
    shared,
    subject_of,
    telling,
    tidied,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having

Text = Sequence[Sequence[Part]]  # By sentence.


@dataclass(eq=False)
class Passage:
    """All that is said of one option."""

    option: Option
    parts: list[Part] = field(default_factory=list)

    @property
    def is_priced(self) -> bool:
        return any(part.amount for part in self.parts)

    @property
    def is_closed(self) -> bool:
        """Whether it holds a lottery with no case left to price."""
        priced = [part for part in self.parts if part.amount]
        total = sum(part.chance.value for part in self.parts if part.chance)
        is_whole = any(part.is_rest for part in self.parts) or total > 0.999
        is_whole |= any(having(part.tokens, "equal", "in_order") for part in self.parts)
        is_whole |= sum(bool(part.condition) for part in self.parts) > 1 and not total
        return is_whole and len(priced) > 1


@dataclass
class Cast:
    text: Text
    is_cost: bool | None
    ledger: Ledger
    passages: list[Passage] = field(default_factory=list)
    common: list[tuple[Part, Option | None]] = field(default_factory=list)  # With the option last spoken of.
    current: Passage | None = None
    is_listed: bool = False  # The text has listed its options, so no sentence adds one unannounced.
    pending: list[Part] = field(default_factory=list)  # "The retrofit succeeds 80% of the time", before any amount.

    def open(self, words: Tokens, is_named: bool = False) -> Passage:
        self.ledger.place(words, "not", "change", "adjust", "zero")
        self.ledger.place(words[:1], "repeat")
        self.ledger.place(token for token in words if token.word == "until")
        self.current = Passage(Option(self.ledger.words(words), words, is_named))
        self.passages.append(self.current)
        return self.current

    def find(self, words: Tokens) -> Passage | None:
        """The option that the words are about. Unless the options were listed, new words make a new option."""
        found = best_match(words, [passage.option.words for passage in self.passages])
        if found is None:
            return None
        passage = self.passages[found]
        name, said = keys(passage.option.words), keys(words)
        is_deed = bool(words) and words[0].word.endswith("ing")  # "Planting late" is no event, though frost is late.
        is_within = shared(said, name if is_deed else name | self.events()) == said
        is_longer = shared(name, said) == name and not passage.is_closed
        return passage if self.is_listed or passage.option.is_named or is_within or is_longer else None

    def events(self, apart_from: Sequence[Part] = ()) -> set[Key]:
        """The words of the events whose chances are stated apart from any amount, denied or not."""
        parts = [p for sentence in self.text for p in sentence if (p.chance or p.spread) and not p.amount]
        words = [t for part in parts if part not in apart_from for t in part.event or part.body]
        return {
            (token.stem, denied)
            for token in telling(tuple(words)) + having(words, "verdict")
            for denied in (False, True)
        }


def named_late(part: Part, cast: Cast) -> Passage | None:
    """The option in "she earns $5 at the fair" or "a 40% chance that the repair fails"."""
    tokens = part.tokens
    leads = [i for i, token in enumerate(tokens) if token.word in ("that", "at", "with", "under", "by", "from", "in")]
    words = tuple(token for i in leads for token in tokens[i + 1 : i + 4] if token not in part.condition)
    words += tuple(owner for owner, mark in pairwise(part.head) if mark.word == "'s")
    found = best_match(words, [passage.option.words for passage in cast.passages])
    return None if found is None else cast.passages[found]


def is_about_event(subject: Tokens, cast: Cast, apart_from: Sequence[Part] = ()) -> bool:
    """As "A faulty batch" is, where the chance of a fault is given."""
    said = keys(subject) - {key for passage in cast.passages for key in keys(passage.option.words)}
    is_verdict = cast.current is not None and not cast.current.is_closed and having(subject[-2:], "verdict")
    is_event = shared(said, cast.events(apart_from)) or (is_verdict and _has_chance(cast))
    return bool(is_event) and not subject[0].word.endswith("ing")


def _has_chance(cast: Cast) -> bool:
    """Whether a chance has been stated for the option in hand, or while speaking of it."""
    near = [part for part, option in cast.common if cast.current and option in (cast.current.option, None)]
    return cast.current is not None and any(part.chance for part in (*cast.current.parts, *near))


def unspoken(cast: Cast) -> list[Passage]:
    """The listed options that have no figures, and that no sentence with figures names."""
    names = [passage.option.words for passage in cast.passages]
    heads = [
        subject_of(part)
        for sentence in cast.text
        for part in sentence
        if any(p.amount for p in sentence) and not any(t in name for name in names for t in part.tokens)
    ]
    spoken = {best_match(head, names) for head in heads}
    return [
        passage
        for index, passage in enumerate(cast.passages)
        if index not in spoken and not passage.is_closed and not having(passage.option.words, "idle")
        if not any(p.amount and (p.chance or not _is_price(p)) for p in passage.parts)
    ]


def _is_price(part: Part) -> bool:
    return bool(having(part.body, "loss", "pay")) or (part.head[-1:] != () and part.head[-1].word == "for")


def introduce(subject: Tokens, parts: Sequence[Part], cast: Cast) -> Passage:
    """A subject that names no known option: a new one, or the one listed option that nothing else speaks of."""
    if cast.is_listed and not having(subject, "idle"):
        spare = unspoken(cast)
        spare = [passage for passage in spare if not passage.is_priced] or spare
        if len(spare) != 1:
            raise Unclear(f"Which option does {cast.ledger.quote(subject or parts[0].tokens)} belong to?")
        cast.current = spare[0]
        cast.ledger.place(subject, "not")
        if subject and (parts[0].amount or not parts[0].condition):
            _also_call(cast.current.option, subject, cast.ledger)
        return spare[0]
    passage = cast.open(subject)
    rest = tuple(token for token in parts[0].tokens if token not in subject)
    if having(subject[-1:], "name") and not parts[0].has_figure and (what := tidied(rest[first_index(rest, "be") :])):
        _also_call(passage.option, what[:6], cast.ledger)  # "Plan A is to wait".
    return passage


def _also_call(option: Option, words: Tokens, ledger: Ledger) -> None:
    """The option "lend" may go on as "the loan"."""
    option.name += f" ({ledger.words(words)})"
    option.words += words
