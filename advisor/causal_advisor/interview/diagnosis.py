"""The questions for the chance of something after test results, and the network that they build."""

from itertools import count

from causal_advisor.interview.dialogue import Dialogue
from causal_advisor.interview.hints import states_of
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_tools import Problem
from causal_tools.language.formula import state_is
from causal_tools.network.spec import REST, Chance, Entry, Network, Row, State
from causal_tools.wording import quoted

_CAUSE = "condition"
_PRESENCE, _RESULTS = ("present", "absent"), ("positive", "negative")


def ask_about_a_diagnosis(dialogue: Dialogue) -> Problem:
    hints = dialogue.hints
    # Only a draft of this same shape can say which rate is which.
    read = next((event for event in hints.events if tuple(states_of(event)) == _PRESENCE), None)
    tests = [event for event in hints.events if read and tuple(states_of(event)) == _RESULTS]
    cause = dialogue.name("What might be there? For example a disease, a fault or fraud.", read.words if read else None)
    base = dialogue.chance(
        f"Before any test, what is the chance of {quoted(cause)} in a case like this?",
        "base rate",
        hints.chance(read, "present"),
    )
    variables, seen = [_either(_CAUSE, cause, _PRESENCE, {None: base})], []
    test: str | None = dialogue.name("What is the test or sign called?", "the test")
    for place in count(1):
        if test is None:
            break
        if test.casefold() in (variable.words.casefold() for variable in variables):
            raise Unclear(f"{quoted(test)} is taken. Give this test a name of its own.")
        as_read = tests[place - 1] if place <= len(tests) else None
        rates = [hints.chance(as_read, "positive", state_is(read.name, s)) if read else None for s in _PRESENCE]
        variables.append(_test(dialogue, f"test{place}", test, cause, rates))
        result = dialogue.pick(f"What did {quoted(test)} show?", ("Positive", "Negative", "No result yet"))
        seen += [f"test{place}={state}" for state in _RESULTS[result : result + 1]]
        test = dialogue.name_or_none("Is there another test, whose errors are independent? Name it, or say no.")
    query = f"P({_CAUSE}=present{' | ' * bool(seen)}{', '.join(seen)})"
    return Problem(inputs=tuple(dialogue.inputs), model=Network(variables=tuple(variables)), questions=(query,))


def _test(dialogue: Dialogue, name: str, test: str, cause: str, defaults: list[str | None]) -> Chance:
    how_often = f"how often is {quoted(test)} positive"
    hit = dialogue.chance(
        f"When {quoted(cause)} is there, {how_often}? This is its hit rate, or sensitivity.",
        f"hit rate (sensitivity) of {test}",
        defaults[0],
    )
    alarm = dialogue.chance(
        f"When it is not there, {how_often} anyway? This is its false alarm rate: 100% less its specificity.",
        f"false alarm rate of {test}",
        defaults[1],
    )
    return _either(name, test, _RESULTS, {state_is(_CAUSE, "present"): hit, state_is(_CAUSE, "absent"): alarm})


def _either(name: str, label: str, states: tuple[str, str], chances: dict[str | None, str]) -> Chance:
    rows = tuple(
        Row(when=when, chances=(Entry(state=states[0], p=chance), Entry(state=states[1], p=REST)))
        for when, chance in chances.items()
    )
    return Chance(name=name, label=label, states=tuple(State(name=state) for state in states), table=rows)
