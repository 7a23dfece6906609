"""Which observations are tests that an option buys, as opposed to consequences that come free."""

from collections.abc import Sequence

from causal_tools.language.binding import names_in
from causal_tools.network.spec import Chance, Decision, Utility
from causal_tools.network.structure import Structure, listed_states


def conditions_on(model: Structure, name: str) -> set[str]:
    """The variables named by its own `only_if`, and by those of its options."""
    variable = model.variables[name]
    if not isinstance(variable, Chance | Decision):
        return set()
    conditions = [getattr(part, "only_if", None) for part in (variable, *listed_states(variable))]
    return {word for text in conditions if text for word in names_in(model.formulas[text])} & model.variables.keys()


def _consequential(model: Structure) -> set[str]:
    """The variables that bear on a payoff, or on what is open, other than by being seen."""
    found = {name for name, variable in model.variables.items() if isinstance(variable, Utility)}
    for name in reversed(list(model.variables)):
        if name in model.knows:
            found |= conditions_on(model, name)
        elif name in found:
            found |= model.parents[name]
    return found


def buyers(model: Structure, result: str) -> set[str]:
    """The decisions that bring a result about directly, and not by changing the world that it reports on."""
    consequential, reached = _consequential(model), set[str]()
    frontier = conditions_on(model, result) if result in consequential else set(model.parents[result])
    while frontier:
        reached |= frontier
        relays = frontier - consequential - model.knows.keys()
        frontier = {parent for name in relays for parent in model.parents[name]} - reached
    return reached & model.knows.keys()


def tests_of(model: Structure, names: frozenset[str], decisions: Sequence[str]) -> frozenset[str]:
    """Results that one of the decisions buys, which depend on these variables and do nothing but inform."""
    seen = {name for decision in decisions for name in model.knows[decision]}
    return frozenset(
        name
        for name in seen - _consequential(model) - model.knows.keys()
        if model.ancestors([name]) & names and not buyers(model, name).isdisjoint(decisions)
    )
