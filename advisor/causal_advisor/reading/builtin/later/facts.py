"""Read a phrase that speaks of one variable: "no bronchitis", "BP is low", "we force smoking"."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice, product

from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.later.mentions import Piece, Sense, yes_and_no
from causal_advisor.reading.builtin.later.words import BE, HAVE, NEGATIONS, PERSONS, vocabulary
from causal_tools.language.formula import name_in_formula, state_is
from causal_tools.network.structure import Structure
from causal_tools.wording import listed, quoted

PREVENTS = vocabulary("prevent~ eliminate~ stop~ stopped ban banned")
SETS = PREVENTS | vocabulary("force~ set sets setting make~ made intervene~")
KNOWS = vocabulary("know~ knew known learn~")
SEES = KNOWS | vocabulary("see~ saw seen observe~ find~ found show~ come~ came read~")
_MOST_READINGS = 20_000

Phrase = Sequence[Piece]


@dataclass(frozen=True)
class Fact:
    variable: str
    state: str | None
    is_denied: bool = False  # It is in any state but this one.
    is_set: bool = False
    is_implied: bool = False  # The variable was named alone, as in "has bronchitis".
    guesses: tuple[str, ...] = ()

    @property
    def term(self) -> str:
        if self.state is None:
            return name_in_formula(self.variable)
        is_plain = self.state.isidentifier() and self.variable.isidentifier() and not self.is_denied
        term = f"{self.variable}={self.state}" if is_plain else state_is(self.variable, self.state)
        return f"do({term})" if self.is_set else term.replace(" == ", " != ", self.is_denied)


def has(phrase: Phrase, words: Collection[str]) -> bool:
    return any(piece.word in words for piece in phrase)


def names_in(phrase: Phrase) -> list[Piece]:
    return [piece for piece in phrase if piece.senses]


def in_words(phrase: Phrase) -> str:
    return quoted(" ".join(piece.text for piece in phrase).strip(" ,.?"))


def readings_of(phrase: Phrase, among: Collection[str]) -> list[tuple[Sense, ...]]:
    """The closest ways to take all of the phrase's names as one variable and at most one of its states."""
    names, found = names_in(phrase), []
    for variable in dict.fromkeys(sense.variable for sense in names[0].senses if sense.variable in among):
        choices = [[sense for sense in piece.senses if sense.variable == variable] for piece in names]
        found += [r for r in islice(product(*choices), _MOST_READINGS) if sum(s.state is not None for s in r) < 2]

    def distance(reading: tuple[Sense, ...]) -> tuple[int, int, bool]:
        return sum(s.is_a_guess for s in reading), sum(s.is_loose for s in reading), not any(s.state for s in reading)

    return [reading for reading in found if distance(reading) == min(map(distance, found))]


def fact_in(phrase: Phrase, model: Structure, among: Collection[str]) -> Fact:
    readings = readings_of(phrase, among)
    meanings = list(dict.fromkeys((r[0].variable, next((s.state for s in r if s.state), None)) for r in readings))
    if not meanings:
        raise Unclear(f"I could not read {in_words(phrase)} as one variable and its state. {_states(phrase, model)}")
    if len(meanings) > 1:
        options = (model.variables[name].words + f" being {state}" * bool(state) for name, state in meanings)
        raise Unclear(f"Does {in_words(phrase)} mean {listed(options, 'or', most=6)}? Please ask again with that name.")
    (variable, state), pair = meanings[0], yes_and_no(model, meanings[0][0])
    guesses = tuple(
        f"{quoted(piece.text)} to mean {quoted(sense.state or model.variables[variable].words)}"
        for piece, sense in zip(names_in(phrase), readings[0], strict=True)
        if sense.is_a_guess
    )
    denials = sum(piece.word in NEGATIONS | PREVENTS for piece in phrase)
    is_implied, states = state is None, model.states.get(variable, ())
    if state is None and phrase[-1].word == "no" and (no := [s for s in states if s.casefold() == "no"]):
        state, denials, is_implied = no[0], denials - 1, False
    state = state or (pair[0] if pair else None)
    if denials > 1 or (denials and (state is None or (has(phrase, SETS - PREVENTS) and _denies_the_verb(phrase)))):
        raise Unclear(f"What does the negation in {in_words(phrase)} mean? {_states(phrase, model)}")
    if denials and len(states) == 2:
        state, denials = states[states[0] == state], 0
    return Fact(variable, state, bool(denials), has(phrase, SETS), is_implied, guesses)


def condition_in(phrase: Phrase, model: Structure) -> Fact:
    fact = fact_in(phrase, model, model.states)
    # "If we knew the X-ray" and "after an X-ray" do not say what it showed.
    is_only_known = fact.is_implied and has(phrase, KNOWS) and not has(phrase, BE | HAVE | PERSONS - {"we", "i"})
    is_only_known |= fact.is_implied and has(phrase[:1], ("after", "without")) and has(phrase[1:2], ("a", "an"))
    is_chosen = fact.is_set or fact.variable in model.knows
    if fact.state is None or is_only_known or (fact.is_denied and is_chosen) or _denies_seeing(phrase):
        states = listed(model.states[fact.variable], "or")
        raise Unclear(f"In {in_words(phrase)}, is {quoted(model.variables[fact.variable].words)} {states}?")
    if fact.is_set and has(phrase, SEES):
        raise Unclear(f"Is {in_words(phrase)} something that you see, or something that you make happen?")
    return fact


def _denies_the_verb(phrase: Phrase) -> bool:
    """Not forcing something is not the same as forcing its opposite."""
    return has(phrase[: next(at for at, piece in enumerate(phrase) if piece.word in SETS)], NEGATIONS)


def _denies_seeing(phrase: Phrase) -> bool:
    return any(piece.word in SEES and has(phrase[:at], NEGATIONS) for at, piece in enumerate(phrase))


def _states(phrase: Phrase, model: Structure) -> str:
    names = dict.fromkeys(s.variable for piece in names_in(phrase) for s in piece.senses if s.state is None)
    told = [
        f"{quoted(model.variables[name].words)} can be {listed(model.states[name], 'or')}."
        for name in names
        if name in model.states
    ]
    return " ".join([*told[:3], "Ask like this: “the chance that A is x, given that B is y and C is z”."])
