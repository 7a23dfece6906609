"""What the words of a decision state, before chances and payoffs are matched up."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens

# A "charge" (a fee, "for $500") and a "plain" amount take their direction from the rest of the problem, and so does
# what something "pays".
Role = Literal["gain", "loss", "charge", "pays", "plain"]


@dataclass(frozen=True)
class Amount:
    token: Token
    role: Role
    words: Tokens  # Its clause, or its column's heading.
    unit: str | None = None
    scale: tuple[str, float] | None = None  # Words such as "in $ thousands", and their factor.


@dataclass(eq=False)
class Outcome:
    words: Tokens
    event: Tokens = ()
    chance: Token | None = None  # A number, or a word such as "equally likely".
    is_rest: bool = False
    amounts: list[Amount] = field(default_factory=list)
    inner: list["Outcome"] = field(default_factory=list)  # What may follow, once this has happened.

    @property
    def is_empty(self) -> bool:
        return not self.amounts and not self.inner


@dataclass(eq=False)
class Option:
    name: str
    words: Tokens
    is_named: bool = False  # Listed or labelled as an option, and not merely the subject of a sentence.
    sure: list[Amount] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)

    @property
    def amounts(self) -> list[Amount]:
        return [*self.sure, *(amount for outcome in walk(self.outcomes) for amount in outcome.amounts)]


@dataclass(frozen=True)
class Belief:
    """The chance of an event, stated apart from its payoffs."""

    chance: Token
    event: Tokens
    owner: Option | None = None  # The option whose own event it is.
    near: Option | None = None  # The option last spoken of.


@dataclass
class Facts:
    options: list[Option] = field(default_factory=list)
    beliefs: list[Belief] = field(default_factory=list)
    ordered: list[tuple[Tokens, Tokens]] = field(default_factory=list)  # A list of chances, and its sentence.
    idle: list[Tokens] = field(default_factory=list)  # Clauses that state nothing.

    @property
    def amounts(self) -> list[Amount]:
        return [amount for option in self.options for amount in option.amounts]


def walk(outcomes: list[Outcome]) -> Iterator[Outcome]:
    for outcome in outcomes:
        yield outcome
        yield from walk(outcome.inner)
