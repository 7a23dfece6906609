"""Write a decision down as an influence diagram."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from causal_advisor.reading.builtin.decisions.facts import Amount, Option
from causal_advisor.reading.builtin.decisions.lotteries import Branch, Lottery
from causal_advisor.reading.builtin.decisions.payoffs import Footing, direction
from causal_advisor.reading.builtin.diagnosis.model import row, states
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import sign, stems
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having
from causal_tools.language.formula import state_is
from causal_tools.network.spec import REST, Case, Chance
from causal_tools.spec.inputs import PROBABILITY

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


@dataclass(frozen=True)
class Event:
    variable: Chance
    states: dict[object, str]  # By what identifies each branch's chance.
    words: tuple[Tokens, ...]
    better: int = 0  # Of two states: 1 if the first is a gain and the second a loss, -1 if the reverse, else 0.


@dataclass
class Builder:
    footing: Footing
    ledger: Ledger
    has_one_gamble: bool  # Then a label need not say which option it is about.
    events: dict[frozenset[object], Event] = field(default_factory=dict)

    def cases(self, option: Option, lottery: Lottery) -> list[tuple[str | None, str]]:
        """The option's payoff: a condition and a formula for each way that things may turn out."""
        terms = [self._term(amount, option, "") for amount in option.sure]
        return self._cases(option, lottery, None, terms)

    def _cases(
        self, option: Option, lottery: Lottery, when: str | None, terms: list[str]
    ) -> list[tuple[str | None, str]]:
        if not lottery:
            total = " ".join(filter(None, terms))
            return [(when, re.sub(r"^\+ |(?<=^-) ", "", total) or "0")]
        event = self._event(option, lottery, when)
        cases = []
        for key, branch in zip(_keys(lottery), lottery, strict=True):
            state = event.states[key]
            more = [self._term(amount, option, state) for amount in branch.amounts]
            cases += self._cases(option, branch.inner, state_is(event.variable.name, state), [*terms, *more])
        return cases

    def _term(self, amount: Amount, option: Option, state: str) -> str:
        if not amount.token.value:
            return ""
        towards = direction(amount, option, self.footing, self.ledger)
        if self.footing.is_cost:
            noun = "cost" if (self.footing.unit or "USD").isupper() else self.footing.noun
        else:
            noun = "payoff" if towards > 0 else "loss" if state else "cost"
        is_clause = bool(re.match(r"(?:it|we|i|he|she|they|there|not)\b|.* (?:is|are)\b", state.lower()))
        case = state if state in ("", "otherwise") else f"if {state}" if is_clause else f"({state})"
        label = f"{noun} {case}" if case and self.has_one_gamble else f"{noun} of {option.name} {case}".strip()
        name = self.ledger.cite(amount.token, label, self.footing.unit, amount.scale)
        return f"{'+' if towards > 0 else '-'} {name}"

    def _event(self, option: Option, lottery: Lottery, when: str | None) -> Event:
        """Options whose outcomes hang on the same stated chances face the same event."""
        keys = _keys(lottery)
        if len(set(keys)) < len(keys):
            raise Unclear(f"What is the chance of each outcome of {option.name}?")
        identity = frozenset([*keys, when])
        if identity not in self.events:
            names = self._state_names(lottery)
            chances = {
                name: self._chance(branch, name, option, lottery) for name, branch in zip(names, lottery, strict=True)
            }
            name = "outcome" if not self.events else f"outcome_{len(self.events) + 1}"
            label = "the outcome" if self.has_one_gamble else f"the outcome of {option.name}"
            variable = Chance(name=name, label=label, states=states(chances), table=(row(chances),), only_if=when)
            self.events[identity] = Event(
                variable, dict(zip(keys, names, strict=True)), tuple(b.event for b in lottery), _better(lottery)
            )
        elif (event := self.events[identity]).variable.label != "the outcome":
            shared = event.variable.model_copy(update={"label": "the outcome"})
            self.events[identity] = Event(shared, event.states, event.words)
        for known, branch in zip(self._in_order(identity, keys), lottery, strict=True):
            said = [stems(words) for words in (known, branch.event) if stems(words) and sign(words) > 0]
            if branch.chance == "rest" and len(said) == 2 and not said[0] & said[1]:
                cases = f"{self.ledger.quote(known)} and {self.ledger.quote(branch.event)}"
                self.ledger.doubts.append(f"Are {cases} the same case? If not, what is the chance of each?")
        return self.events[identity]

    def _in_order(self, identity: frozenset[object], keys: Sequence[object]) -> list[Tokens]:
        """The words that first named each of these branches."""
        event = self.events[identity]
        words = dict(zip(event.states, event.words, strict=True))
        return [words[key] for key in keys]

    def _state_names(self, lottery: Lottery) -> list[str]:
        names = [self._event_name(branch.event) for branch in lottery]
        for index, branch in enumerate(lottery):
            if not names[index] or names.index(names[index]) < index:
                ordinal = f"{_ORDINALS[index]} outcome" if index < len(_ORDINALS) else f"outcome {'I' * index}"
                names[index] = "otherwise" if branch.chance == "rest" else ordinal
        return names

    def _event_name(self, event: Tokens) -> str:
        start = next((i for i, t in enumerate(event) if not t.is_a("if", "preposition", "relative", "article")), 0)
        words = event[start:][: first_index(event[start:], "share")][:8]
        while (
            words
            and not (words[-1].stem or words[-1].quantity)
            and words[-1].word not in ("on", "not", "off", "up", "out")
        ):
            words = words[:-1]
        name = self.ledger.words(words)
        return name.replace('"', "").replace("'", "’") if stems(words) else ""

    def _chance(self, branch: Branch, state: str, option: Option, lottery: Lottery) -> str:
        if branch.chance == "rest":
            return REST
        if state.endswith(" outcome") and not branch.event:
            label = f"chance of the {state} of {option.name}"
        else:
            is_clause = having(branch.event, "be", "person", "helper") or state.lower().startswith("it ")
            label = f"chance {state}" if is_clause else f"chance of {state}"
            is_taken = any(given.label == label for given in self.ledger.inputs.values())
            label += f" with {option.name}" if is_taken or having(branch.event, "verdict") else ""
        if not isinstance(branch.chance, Token):
            return self.ledger.missing(label, PROBABILITY)
        if branch.chance.is_a("equal"):
            self.ledger.place([branch.chance])
            return f"1 / ({' + '.join('1' * len(lottery))})"
        return self.ledger.cite(branch.chance, label, PROBABILITY)


def utility_cases(choices: Sequence[tuple[str, list[tuple[str | None, str]]]]) -> tuple[Case, ...]:
    """One list of cases from each option's condition and its own cases."""
    return tuple(
        Case(when=f"{chosen} and {when}" if when else chosen, value=value)
        for chosen, cases in choices
        for when, value in cases
    )


def _better(lottery: Lottery) -> int:
    is_loss = [any(a.role == "loss" or a.token.value < 0 for a in branch.amounts) for branch in lottery]
    return is_loss[1] - is_loss[0] if len(lottery) == 2 else 0


def _keys(lottery: Lottery) -> list[object]:
    keys: list[object] = []
    for branch in lottery:
        if isinstance(branch.chance, Token):
            keys.append((branch.chance.start, sum(other.chance == branch.chance for other in lottery[: len(keys)])))
        else:
            keys.append(REST if branch.chance == "rest" else (stems(branch.event), sign(branch.event)))
    return keys
