"""A network's names and arrows, checked: what depends on what, and what each decision knows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from causal_tools.errors import Contradiction, ProblemError, TooLarge, unknown
from causal_tools.language.arrows import Link, links_in
from causal_tools.language.binding import Bound, Vocabulary, bind, names_in
from causal_tools.network.spec import (
    NOT_APPLICABLE,
    REST,
    Chance,
    Claim,
    Decision,
    Network,
    Objective,
    State,
    Utility,
    Variable,
)
from causal_tools.problem import Problem

MAX_VARIABLES = 10_000
_TRUTH_VALUES = {"yes": "1", "true": "1", "no": "0", "false": "0"}


@dataclass(frozen=True)
class Structure:
    network: Network
    variables: Mapping[str, Variable]  # Causes before their effects.
    names: tuple[str, ...]  # Variables, then inputs. A name's position is its number in the factor engine.
    ids: Mapping[str, int]
    vocabulary: Vocabulary
    formulas: Mapping[str, Bound]  # Every formula of the variables, bound once.
    parents: Mapping[str, frozenset[str]]
    knows: Mapping[str, frozenset[str]]  # For each decision, in the order taken: all it sees or remembers.
    objectives: tuple[Objective, ...]
    payoffs: tuple[Utility, ...]
    links: Mapping[Link, Claim]  # Each of the model's `arrows`. Formulas and `parents` make further arrows.

    @property
    def hidden_causes(self) -> list[Link]:
        return [link for link in self.links if link.is_hidden_cause]

    def has_a_mechanism(self, name: str) -> bool:
        variable = self.variables[name]
        return bool(variable.rows if isinstance(variable, Chance) else getattr(variable, "value", None))

    @property
    def states(self) -> Mapping[str, tuple[str, ...]]:
        return self.vocabulary.states

    def bound(self, formula: str, place: str) -> Bound:
        known = self.formulas.get(formula)
        return bind(formula, self.vocabulary, place) if known is None else known

    def ancestors(self, names: Iterable[str]) -> set[str]:
        return _ancestors(self.parents, names)

    def inputs_of_variables(self) -> set[str]:
        return {name for formula in self.formulas.values() for name in names_in(formula)} - self.variables.keys()

    def inputs_of(self, variable: Variable) -> set[str]:
        texts = [*_formulas(variable)]
        texts += [state.value for state in listed_states(variable)] if isinstance(variable, Chance | Decision) else []
        return {name for text in texts if text for name in names_in(self.formulas[text])} - self.variables.keys()

    def totals(self) -> dict[str, Objective]:
        """The objectives whose names stand, in a query, for their totals, even if one of their parts has that name."""
        return {
            aim.name: aim
            for aim in self.objectives
            if aim.name not in self.ids
            or (self.utilities(aim) and aim.name in self.variables.keys() - self.states.keys())
        }

    def utilities(self, objective: Objective) -> list[Utility]:
        return [payoff for payoff in self.payoffs if payoff.objective in (None, objective.name)]


def listed_states(variable: Chance | Decision) -> tuple[State, ...]:
    return variable.states if isinstance(variable, Chance) else variable.options


def state_values(variable: Chance | Decision) -> list[str] | None:
    """The formula for the number that each state carries, if they all carry one. Yes and no carry 1 and 0."""
    values = [state.value or _TRUTH_VALUES.get(state.name.casefold()) for state in listed_states(variable)]
    return [*filter(None, values), *["0"] * bool(variable.only_if)] if all(values) else None


def structure_of(problem: Problem) -> Structure:
    network = problem.model
    if not (network.variables or problem.data):
        raise ProblemError("the model has no variables. List them under 'variables', or give 'arrows' or data.")
    if len(network.variables) > MAX_VARIABLES:
        raise TooLarge(f"the model has {len(network.variables):,} variables; the limit is {MAX_VARIABLES:,}.")
    inputs = [given.name for given in problem.inputs]
    names = (*(variable.name for variable in network.variables), *inputs)
    _require_distinct(names, "the inputs and variables")
    if REST in names:
        raise ProblemError(f"{REST!r} stands for the remaining probability. Give that input or variable another name.")
    listed = {variable.name: variable for variable in network.variables}
    vocabulary = _vocabulary(network, inputs)
    formulas: dict[str, Bound] = {}
    parents = {name: _parents(variable, vocabulary, listed, formulas) for name, variable in listed.items()}
    links = _links(network, listed)
    for link in links:
        parents[link.target] |= set() if link.is_hidden_cause else {link.source}
    order = _causal_order(parents)
    return Structure(
        network=network,
        variables={name: listed[name] for name in order},
        names=names,
        ids={name: position for position, name in enumerate(names)},
        vocabulary=vocabulary,
        formulas=formulas,
        parents=parents,
        knows=_knowledge([variable for variable in network.variables if isinstance(variable, Decision)], parents),
        objectives=_objectives(network),
        payoffs=tuple(variable for name in order if isinstance(variable := listed[name], Utility)),
        links=links,
    )


def _links(network: Network, variables: Mapping[str, Variable]) -> dict[Link, Claim]:
    links: dict[Link, Claim] = {}
    for claim in sorted(network.arrows, key=lambda claim: claim.is_a_guess):
        for link in links_in(claim.says):
            for name in sorted({link.source, link.target} - variables.keys()):
                raise ProblemError(f"the arrow {claim.says!r:.200}: {unknown('variable', name, variables)}")
            if link.is_hidden_cause and link.source == link.target:
                raise ProblemError(f"the arrow {claim.says!r:.200} joins {link.source} to itself. Name two variables.")
            links.setdefault(link.in_order(), claim)
    return links


def _require_distinct(names: Iterable[str], among: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ProblemError(f"{name!r} appears {count} times among {among}. Give each a name of its own.")


def _vocabulary(network: Network, inputs: list[str]) -> Vocabulary:
    numbers, states = dict.fromkeys(inputs), {}
    for variable in network.variables:
        if isinstance(variable, Chance | Decision):
            named = [state.name for state in listed_states(variable)]
            states[variable.name] = (*named, *[NOT_APPLICABLE] * bool(variable.only_if))
            _require_distinct(states[variable.name], f"the states of {variable.name}")
            if state_values(variable) is None:
                continue
        numbers[variable.name] = None
    return Vocabulary(numbers, states)


def _formulas(variable: Variable) -> Iterator[str | None]:
    if isinstance(variable, Chance | Decision):
        yield variable.only_if
    if isinstance(variable, Chance):
        yield variable.holds_if
        for row in variable.rows:
            yield row.when
            yield from (entry.p for entry in row.chances if entry.p != REST)
    elif isinstance(variable, Decision):
        yield from (option.only_if for option in variable.options)
    else:
        for case in variable.cases:
            yield from (case.when, case.value)


def _parents(
    variable: Variable, vocabulary: Vocabulary, variables: Mapping[str, Variable], formulas: dict[str, Bound]
) -> frozenset[str]:
    """The variables that it lists or that its formulas name. Binds those formulas into `formulas`."""

    def variables_in(texts: Iterable[str | None]) -> set[str]:
        found: set[str] = set()
        for text in filter(None, texts):
            if text not in formulas:
                formulas[text] = bind(text, vocabulary, variable.name)
            if not isinstance(formulas[text], float):
                found |= names_in(formulas[text])
        return found & variables.keys()

    declared = (
        variable.parents if isinstance(variable, Chance) else variable.sees if isinstance(variable, Decision) else ()
    )
    for name in declared:
        if name not in variables and name in vocabulary.numbers:
            raise ProblemError(
                f"{variable.name}: {name} is an input. Add a quantity with that value, and name it here."
            )
        if name not in variables:
            raise ProblemError(f"{variable.name}: {unknown('variable', name, variables)}")
    if isinstance(variable, Chance | Decision) and (moving := variables_in(s.value for s in listed_states(variable))):
        raise ProblemError(f"{variable.name}: a state's value names the variable {min(moving)}. Use only inputs there.")
    return frozenset(declared) | variables_in(_formulas(variable))


def _causal_order(parents: Mapping[str, frozenset[str]]) -> list[str]:
    try:
        return list(TopologicalSorter({name: sorted(causes) for name, causes in parents.items()}).static_order())
    except CycleError as error:
        raise Contradiction(
            f"the causes run in a loop: {' → '.join(error.args[1])}. Remove one arrow, or unroll the loop in time, "
            "with one variable for now and another for later."
        ) from None


def _ancestors(parents: Mapping[str, frozenset[str]], names: Iterable[str]) -> set[str]:
    found: set[str] = set()
    frontier = set(names)
    while frontier:
        frontier = {parent for name in frontier for parent in parents.get(name, ())} - found
        found |= frontier
    return found


def _knowledge(decisions: list[Decision], parents: Mapping[str, frozenset[str]]) -> dict[str, frozenset[str]]:
    waiting = {decision.name: decision for decision in decisions}
    comes_after = {name: _ancestors(parents, [name]) for name in waiting}
    knows: dict[str, frozenset[str]] = {}
    history: frozenset[str] = frozenset()
    while waiting:
        name = next(name for name in waiting if comes_after[name].isdisjoint(waiting))
        knows[name] = parents[name] if waiting.pop(name).forgets else parents[name] | history
        history |= parents[name] | {name}
    return knows


def _objectives(network: Network) -> tuple[Objective, ...]:
    objectives = network.objectives or (Objective(),)
    names = [objective.name for objective in objectives]
    _require_distinct(names, "the objectives")
    payoffs = [variable for variable in network.variables if isinstance(variable, Utility)]
    for payoff in payoffs:
        if payoff.objective is None and len(names) > 1:
            raise ProblemError(f"{payoff.name}: there are several objectives. Set its 'objective' to one of {names}.")
        if payoff.objective not in (None, *names):
            raise ProblemError(f"{payoff.name}: {unknown('objective', payoff.objective or '', names)}")
    for name in names if len(names) > 1 else ():
        if all(payoff.objective != name for payoff in payoffs):
            raise ProblemError(f"no utility counts towards the objective {name!r}. Add one, or remove the objective.")
    return objectives
