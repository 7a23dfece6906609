"""The questions for the effect of one thing on another, and the graph that they build."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from causal_advisor.interview.dialogue import Dialogue
from causal_advisor.interview.hints import Hints, states_of
from causal_advisor.reading.builtin.causal.names import YES_NO
from causal_advisor.reading.builtin.causal.reading import cases_in_words, count_of
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_tools import Problem
from causal_tools.language.arrows import Link
from causal_tools.language.formula import name_in_formula
from causal_tools.network.facts import COMPLETE, RANDOMISED
from causal_tools.network.spec import Chance, Claim, Fact, Network, State
from causal_tools.spec.inputs import Assumed, Stated
from causal_tools.wording import listed, quoted

_MOST_GROUPS = 32
# Each role, with its arrows among the cause x, the outcome y and the variable z.
_ROLES = {
    "It comes before {x}, and affects both it and {y}": ("zx", "zy"),
    "It is caused by {x}, and affects {y}": ("xz", "zy"),
    "It is caused by both {x} and {y}": ("xz", "yz"),
    "It affects {y}, but not {x}": ("zy",),
    "It affects {x}, and {y} only through that": ("zx",),
}
_WISHES = (
    "Whether the effect can be estimated, and what to adjust for",
    "The size of the effect, from counts of cases",
    "The size of the effect, from percentages",
)


def ask_about_an_effect(dialogue: Dialogue) -> Problem:
    hints, variables = dialogue.hints, list[Chance]()
    x = _variable(dialogue, dialogue.name("What is the cause? For example a treatment.", hints.effect[0]), variables)
    y = _variable(dialogue, dialogue.name("What is the outcome?", hints.effect[1]), variables)
    names = {"x": quoted(x.name), "y": quoted(y.name)}
    was_read_so = any(c.says.startswith(RANDOMISED) for c in hints.draft.model.assumptions) if hints.draft else False
    is_randomised = _agrees(dialogue, f"Was {names['x']} assigned at random?", was_read_so)
    claims = [Claim(says=str(Link(x.name, y.name)), source=Stated(quote=f"the effect of {x.name} on {y.name}"))]
    roles = {words: ends for words, ends in _ROLES.items() if not (is_randomised and "zx" in ends)}
    choices, earlier = [words.format(**names) for words in roles], []
    for name in _others(dialogue, variables):
        known = {"x": x.name, "y": y.name, "z": name}
        links = [[Link(known[pair[0]], known[pair[1]]) for pair in ends] for ends in roles.values()]
        read = {link for link in hints.links if name in (link.source, link.target)}
        role = dialogue.pick(f"How does {quoted(name)} fit in?", choices, _place_of(read, links))
        is_measured = _agrees(dialogue, f"Is {quoted(name)} measured?", not getattr(_as_read(hints, name), "hidden", 0))
        z = _variable(dialogue, name, variables, is_hidden=not is_measured)
        claims += [Claim(says=str(link), source=Stated(quote=f"{name}: {choices[role]}")) for link in links[role]]
        earlier += [z] * (is_measured and Link(name, x.name) in links[role])
    assumptions = [Claim(says=f"{RANDOMISED}({name_in_formula(x.name)})", source=Stated(quote="assigned at random"))]
    if not is_randomised:
        question = f"Does anything else, which is not measured, affect both {names['x']} and {names['y']}?"
        is_read = any(link.is_hidden_cause and {link.source, link.target} == {x.name, y.name} for link in hints.links)
        hidden = dialogue.pick(question, ("Yes", "No", "Don't know"), 0 if is_read else None)
        source = Assumed() if hidden == 2 else Stated(quote=f"{question} {('Yes', 'No')[hidden]}")
        claims += [Claim(says=str(Link(x.name, y.name, is_hidden_cause=True)), source=source)] * (hidden == 0)
        assumptions = [Claim(says=COMPLETE, source=source)]
    arrow = f"{name_in_formula(x.name)} -> {name_in_formula(y.name)}"
    wish = dialogue.pick("What would you like to know?", _WISHES, int(bool(hints.draft and hints.draft.model.facts)))
    queries = _effects(x, y) if wish else (f"identify({arrow})", f"adjust({arrow})")
    facts = tuple(_counts(dialogue, [*earlier, x], y)) if wish == 1 else ()
    network = Network(variables=tuple(variables), arrows=tuple(claims), assumptions=tuple(assumptions), facts=facts)
    return Problem(inputs=tuple(dialogue.inputs), model=network, questions=queries)


def _agrees(dialogue: Dialogue, question: str, default: bool) -> bool:
    return dialogue.pick(question, ("Yes", "No"), int(not default)) == 0


def _as_read(hints: Hints, name: str) -> Chance | None:
    return next((event for event in hints.events if event.name.casefold() == name.casefold()), None)


def _place_of(read: set[Link], roles: Sequence[list[Link]]) -> int | None:
    return next((at for at, links in enumerate(roles) if read == set(links)), None)


def _variable(dialogue: Dialogue, name: str, variables: list[Chance], *, is_hidden: bool = False) -> Chance:
    """Adds it to the variables."""
    _require_free(name, variables)
    question = f"What can {quoted(name)} be?" + " Give first the one that you are asking about." * (len(variables) < 2)
    states = YES_NO if is_hidden else dialogue.names(question, states_of(_as_read(dialogue.hints, name)) or YES_NO)
    variables.append(Chance(name=name, states=tuple(State(name=state) for state in states), hidden=is_hidden))
    return variables[-1]


def _require_free(name: str, variables: Sequence[Chance]) -> None:
    if name.casefold() in (variable.name.casefold() for variable in variables):
        raise Unclear(f"{quoted(name)} is taken. Give this one a name of its own.")


def _others(dialogue: Dialogue, variables: Sequence[Chance]) -> Iterator[str]:
    while True:
        taken = {variable.name.casefold() for variable in variables}
        read = (e.name for e in dialogue.hints.events if dialogue.hints.links and e.name.casefold() not in taken)
        name = dialogue.name_or_none("Does another variable bear on them? Name it, or say no.", next(read, None))
        if name is None:
            return
        _require_free(name, variables)
        yield name


def _effects(x: Chance, y: Chance) -> tuple[str, ...]:
    first, *others = map(name_in_formula, states_of(x))
    outcome = f"{name_in_formula(y.name)}={name_in_formula(states_of(y)[0])}"
    return tuple(f"effect({name_in_formula(x.name)}={first} vs {other} -> {outcome})" for other in others)


def _counts(dialogue: Dialogue, groups: Sequence[Chance], y: Chance) -> Iterator[Fact]:
    if prod(len(group.states) for group in groups) > _MOST_GROUPS:
        raise Unclear(f"That makes over {_MOST_GROUPS} groups. Paste the counts as a table, or go back and drop one.")
    event, *others = states_of(y)
    for states in product(*map(states_of, groups)):
        cell = {group.name: state for group, state in zip(groups, states, strict=True)}
        cells = ({**cell, y.name: event}, cell)
        part, whole = map(dialogue.hints.count, cells)
        rest = [dialogue.hints.count({**cell, y.name: other}) for other in others]
        whole = whole or (part + sum(filter(None, rest)) if part is not None and None not in rest else None)
        where = listed(f"{name} is {state}" for name, state in cell.items())
        names = dialogue.counts(
            f"Where {where}, in how many cases is {y.name} {event}, and out of how many?",
            (cases_in_words(cells[0]), cases_in_words(cell)),
            None if part is None or whole is None else f"{part:.0f} of {whole:.0f}",
        )
        yield from (Fact(of=count_of(counted), value=name) for counted, name in zip(cells, names, strict=True))
