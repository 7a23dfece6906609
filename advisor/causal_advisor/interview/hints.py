"""What was already read, offered as defaults. The user sees each one, and it counts only if they take it.

Numbers are found by querying the draft, so that it does not matter how its reader named or arranged them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import causal_tools
from causal_advisor.reading.builtin.causal.reading import effect_in_hand, is_about_causes
from causal_advisor.reading.builtin.causal.story import story_in
from causal_advisor.reading.builtin.grammar.ledger import Ledger
from causal_advisor.reading.builtin.problems import MAX_LENGTH
from causal_advisor.text.quantities import Quantity, currency_in, find_quantities
from causal_tools import Problem, ProblemError
from causal_tools.language.arguments import call_parts, terms
from causal_tools.language.arrows import Link, links_in
from causal_tools.language.formula import name_in_formula, state_is
from causal_tools.network.spec import Chance, Decision, Objective
from causal_tools.wording import number

_MOST_MENTIONED, _MOST_VARIABLES = 10, 20


@dataclass(frozen=True)
class Hints:
    text: str = ""
    draft: Problem | None = None
    _values: dict[str, float | None] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def is_of_causes(self) -> bool:
        ledger = Ledger(self.text[:MAX_LENGTH])
        return bool(self.links) or (self.draft is None and is_about_causes(story_in(ledger), ledger))

    @cached_property
    def links(self) -> list[Link]:
        """Those that the user gave. A guess is no default."""
        claims = self.draft.model.arrows if self.draft else ()
        return [link for claim in claims if not claim.is_a_guess for link in links_in(claim.says)]

    @property
    def effect(self) -> tuple[str | None, str | None]:
        """The cause and the outcome that the draft asks about."""
        return effect_in_hand(self.draft) if self.draft else (None, None)

    def count(self, cell: Mapping[str, str]) -> float | None:
        values = {given.name: given.central for given in self.draft.inputs} if self.draft else {}
        wanted = {f"{name_in_formula(name)}={name_in_formula(state)}" for name, state in cell.items()}
        facts = [fact for fact in (self.draft.model.facts if self.draft else ()) if fact.of.startswith("count(")]
        return next((values.get(fact.value) for fact in facts if {*terms(call_parts(fact.of)[1])} == wanted), None)

    @property
    def objective(self) -> Objective:
        objectives = self.draft.model.objectives if self.draft else ()
        return objectives[0] if objectives else Objective(unit=currency_in(self.text))

    @property
    def options(self) -> tuple[str, ...]:
        """Without the one that buys a test, which has questions of its own."""
        names = [option.name for decision in self._decisions[:1] for option in decision.options]
        return tuple(name for name in names if name != self._buying)

    @property
    def events(self) -> list[Chance]:
        variables = self.draft.model.variables[:_MOST_VARIABLES] if self.draft else ()
        return [variable for variable in variables if isinstance(variable, Chance)]

    @property
    def test(self) -> Chance | None:
        return next((event for event in self.events if any(event.name in d.sees for d in self._decisions)), None)

    @property
    def shared_event(self) -> Chance | None:
        """The one event that the payoffs turn on, if there is just one."""
        causes = {event.name: event for option in self.options for event in self.causes_of(option)}
        return next(iter(causes.values())) if len(causes) == 1 else None

    def causes_of(self, option: str) -> list[Chance]:
        return [e for e in self.events if len({self._payoff(option, e, s) for s in states_of(e)} - {None}) > 1]

    def payoff(self, option: str, event: Chance | None = None, state: str = "") -> str | None:
        """Only if nothing else bears on it, since an average would pass for a sure amount."""
        is_settled = self.causes_of(option) == ([event] if event else [])
        value = self._payoff(option, event, state) if is_settled else None
        return None if value is None else number(value, 10)

    def chance(self, event: Chance | None, state: str, *given: str) -> str | None:
        if event is None:
            return None
        if event is self.test and self._buying:
            given = (state_is(self._decisions[0].name, self._buying), *given)
        elif takers := [option for option in self.options if event in self.causes_of(option)]:
            given = (state_is(self._decisions[0].name, takers[0]), *given)
        value = self._value(f"P({state_is(event.name, state)}{' | ' * bool(given)}{', '.join(given)})")
        return None if value is None else f"{number(100 * value, 8)}%"

    def mentioned(self, *, are_chances: bool) -> tuple[str, ...]:
        found = (q.text for q in find_quantities(self.text) if not q.is_incidental and _is_a_chance(q) == are_chances)
        return tuple(dict.fromkeys(found))[:_MOST_MENTIONED]

    @property
    def _decisions(self) -> list[Decision]:
        return [v for v in self.draft.model.variables if isinstance(v, Decision)] if self.draft else []

    @property
    def _buying(self) -> str | None:
        condition = (self.test.only_if if self.test else None) or ""
        options = (option.name for decision in self._decisions[:1] for option in decision.options)
        return next((name for name in options if condition == state_is(self._decisions[0].name, name)), None)

    def _payoff(self, option: str, event: Chance | None, state: str) -> float | None:
        if option not in self.options or len(self._decisions) > 1 + bool(self._buying):
            return None
        given = [state_is(self._decisions[0].name, option), *([state_is(event.name, state)] if event else [])]
        return self._value(f"expected({name_in_formula(self.objective.name)} | {', '.join(given)})")

    def _value(self, query: str) -> float | None:
        if self.draft and query not in self._values:
            try:
                value = causal_tools.solve(self.draft, query).value
            except ProblemError:  # The draft is unfinished, or the case cannot arise.
                value = None
            self._values[query] = None if value is None else float(f"{round(value, 9):.10g}")
        return self._values.get(query)


def states_of(event: Chance | None) -> Sequence[str]:
    return [state.name for state in event.states] if event else []


def _is_a_chance(quantity: Quantity) -> bool:
    return quantity.form in ("percent", "ratio") or (quantity.form == "plain" and 0 < quantity.value < 1)
