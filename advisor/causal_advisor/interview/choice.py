"""The questions for a choice among options, and the influence diagram that they build."""

from dataclasses import dataclass

from causal_advisor.interview.dialogue import Dialogue, Prompt
from causal_advisor.interview.hints import states_of
from causal_advisor.interview.replies import unit_in
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_tools import Problem
from causal_tools.language.formula import state_is
from causal_tools.network.spec import (
    Case,
    Chance,
    Decision,
    ExponentialUtility,
    Network,
    Objective,
    Option,
    Row,
    State,
    Utility,
    Variable,
)
from causal_tools.spec.inputs import Input
from causal_tools.wording import quoted

_PLAN, _EVENT, _RESULT, _THEN = "plan", "event", "result", "then"
_GOALS = ("Gain as much as I can (profit, payoff)", "Keep a cost as low as I can (money, time)")
_ATTITUDES = ("Go by the average outcome (risk neutral)", "Give up some of the average for safety (risk averse)")


@dataclass(frozen=True)
class _Goal:
    is_a_cost: bool
    unit: str | None

    @property
    def noun(self) -> str:
        return "cost" if self.is_a_cost else "payoff"

    def charged(self, given: Input) -> str:
        return given.name if self.is_a_cost else f"-{given.name}"


@dataclass(frozen=True)
class _Prospect:
    """What one option leads to."""

    option: str
    amounts: tuple[Case, ...]
    outlay: Input | None = None
    gamble: Chance | None = None  # An uncertain outcome that is this option's alone.


@dataclass(frozen=True)
class _Test:
    option: str
    price: Input
    result: Chance


def ask_about_a_choice(dialogue: Dialogue) -> Problem:
    hints = dialogue.hints
    is_a_cost = bool(dialogue.pick("What is your goal?", _GOALS, int(hints.objective.goal == "minimise")))
    unit = dialogue.ask(
        Prompt("In what unit? For example $, EUR, hours or none.", default=hints.objective.unit), unit_in
    )
    goal = _Goal(is_a_cost, unit)
    options = dialogue.names("What are your options? Include doing nothing, if you can.", hints.options)
    event = _event(dialogue)
    prospects = [_prospect(dialogue, option, f"outcome{at}", event, goal) for at, option in enumerate(options, 1)]
    test = _test(dialogue, event, options, goal) if event else None
    network = Network(
        variables=_variables(prospects, event, test, goal),
        objectives=(Objective(name=goal.noun, goal="minimise" if is_a_cost else "maximise", unit=unit),),
        risk=_risk(dialogue, goal),
    )
    return Problem(inputs=tuple(dialogue.inputs), model=network, questions=("best",))


def _event(dialogue: Dialogue) -> Chance | None:
    read = dialogue.hints.shared_event
    name = dialogue.name_or_none(
        "Does it turn on one uncertain thing that your choice cannot change, such as demand? Name it, or say no.",
        read.words if read else None,
    )
    if name is None:
        return None
    states = dialogue.names(f"How could {quoted(name)} turn out?", states_of(read))
    chances = dialogue.chances(states, "chance of {}", read)
    return Chance(name=_EVENT, label=name, states=_states(states), table=(Row(chances=chances),))


def _prospect(dialogue: Dialogue, option: str, name: str, event: Chance | None, goal: _Goal) -> _Prospect:
    kinds = ["A sure amount", *([f"It depends on {event.words}"] if event else []), "A gamble with chances of its own"]
    hints, causes = dialogue.hints, dialogue.hints.causes_of(option)
    read = causes[0] if len(causes) == 1 else None
    as_read = 0 if hints.payoff(option) else None if read is None else 1 if read == hints.shared_event else -1
    kind = dialogue.pick(f"What does {quoted(option)} lead to?", kinds, as_read)
    how = "" if goal.is_a_cost else " Write a loss with a minus sign."
    is_as_read = goal.is_a_cost == (hints.objective.goal == "minimise")

    def amount(state: str, aside: str, default: str | None) -> str:
        condition = f" if {state}" if state else ""
        text = f"What is the {goal.noun} of {quoted(option)}{condition}{aside}?{how}"
        label, default = f"{goal.noun} of {option}{condition}", default if is_as_read else None
        return dialogue.amount(text, label, goal.unit, is_a_cost=goal.is_a_cost, default=default).name

    if kind == 0:
        return _Prospect(option, (Case(value=amount("", ", all told", hints.payoff(option))),))
    gamble = None
    if kind == len(kinds) - 1:
        states = dialogue.names(f"How could {quoted(option)} turn out?", states_of(read))
        chances = dialogue.chances(states, f"chance of {{}} with {option}", read)
        gamble = Chance(name=name, label=f"outcome of {option}", states=_states(states), table=(Row(chances=chances),))
    outlay: Input | None = dialogue.charge(
        f"What does {quoted(option)} cost up front, whatever happens?", f"up-front cost of {option}", goal.unit, "0"
    )
    if outlay and outlay.value == 0:
        outlay = None
        dialogue.inputs.pop()
    cause = gamble or event
    assert cause is not None
    aside = ", leaving out the up-front cost" if outlay else ""
    # What was read is net of any outlay, so it would count twice beside one.
    defaults = {state: None if outlay else hints.payoff(option, read, state) for state in states_of(cause)}
    amounts = tuple(Case(when=state_is(cause.name, s), value=amount(s, aside, defaults[s])) for s in states_of(cause))
    return _Prospect(option, amounts, outlay, gamble)


def _test(dialogue: Dialogue, event: Chance, options: tuple[str, ...], goal: _Goal) -> _Test | None:
    read, cause = dialogue.hints.test, dialogue.hints.shared_event
    name = dialogue.name_or_none(
        f"Could you get a test or survey of {quoted(event.words)} first? Name it, or say no.",
        read.words.removeprefix("the ") if read else None,
    )
    if name is None:
        return None
    if (option := f"{name} first").casefold() in map(str.casefold, options):
        raise Unclear(f"{quoted(option)} is already an option. Give the test another name.")
    price = dialogue.charge(f"What does {quoted(name)} cost?", f"price of {name}", goal.unit)
    results = dialogue.names(f"What could {quoted(name)} say?", states_of(read) or ("positive", "negative"))

    def row(state: str) -> Row:
        given = [state_is(cause.name, state)] if cause else []
        chances = dialogue.chances(results, f"chance that {name} says {{}} if {state}", cause and read, *given)
        return Row(when=state_is(_EVENT, state), chances=chances)

    table = tuple(row(state.name) for state in event.states)
    only_if = state_is(_PLAN, option)
    return _Test(option, price, Chance(name=_RESULT, label=name, states=_states(results), only_if=only_if, table=table))


def _risk(dialogue: Dialogue, goal: _Goal) -> ExponentialUtility | None:
    if dialogue.pick("How do you feel about risk?", _ATTITUDES, 0) == 0:
        return None
    tolerance = dialogue.charge(
        "Think of a coin toss that wins you X or loses you half of X. What is the largest X at which you would play?",
        "risk tolerance",
        goal.unit,
    )
    if not tolerance.central or not isinstance(tolerance.value, float):
        raise Unclear("Give one number above zero, or say “back” and go by the average.")
    return ExponentialUtility(tolerance=tolerance.name)


def _variables(
    prospects: list[_Prospect], event: Chance | None, test: _Test | None, goal: _Goal
) -> tuple[Variable, ...]:
    options = tuple(Option(name=prospect.option) for prospect in prospects)

    def taken(prospect: _Prospect) -> str:
        now = state_is(_PLAN, prospect.option)
        return f"({now} or {state_is(_THEN, prospect.option)})" if test else now

    cases = tuple(
        Case(
            when=" and ".join(filter(None, [taken(prospect), case.when])),
            value=case.value + (f" {'+' if goal.is_a_cost else '-'} {prospect.outlay.name}" if prospect.outlay else ""),
        )
        for prospect in prospects
        for case in prospect.amounts
    )
    chances = [chance for chance in (event, *(prospect.gamble for prospect in prospects)) if chance]
    total = Utility(name="amount", label=f"the {goal.noun}", value=cases)
    if test is None:
        return Decision(name=_PLAN, options=options), *chances, total
    is_bought = state_is(_PLAN, test.option)
    return (
        Decision(name=_PLAN, options=(Option(name=test.option), *options)),
        *chances,
        test.result,
        Decision(name=_THEN, label="the next step", options=options, sees=(_RESULT,), only_if=is_bought),
        total,
        Utility(name="fee", value=(Case(when=is_bought, value=goal.charged(test.price)), Case(value="0"))),
    )


def _states(names: tuple[str, ...]) -> tuple[State, ...]:
    return tuple(State(name=name) for name in names)
