"""Variables whose states are left to chance: list the states, weigh them, and see if two worlds need a coupling."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from causal_tools.equations.circuit import COPY, NUMBER, PICK, Circuit, Node, beneath
from causal_tools.equations.forms import fixed, proper_chances
from causal_tools.equations.posterior import Posterior, any_of
from causal_tools.equations.prediction import by_member
from causal_tools.language.distributions import Array
from causal_tools.network.structure import listed_states

MAX_LISTED_CASES = 512  # Past this many combinations of states, the other variables are drawn.


def list_states(belief: Posterior, circuit: Circuit, evidence: Sequence[Node]) -> dict[Node, Array]:
    """The state in each cell, of the picks that are observed or that get an axis."""
    tests = [test.operands for test in evidence if test.operator == "==" and test.operands[1].operator == NUMBER]
    states = {pick: np.asarray(state.number, dtype=float) for pick, state in tests if pick.operator == PICK}
    cases = 1
    for pick in [node for node in circuit.nodes.values() if node.operator == PICK and node not in states]:
        size = len(listed_states(circuit.model.variables[pick.name]))  # type: ignore[arg-type]
        lot, has_a_table = pick.operands[-1], len(pick.operands) > 1
        names = belief.loose.get(lot, frozenset()) if has_a_table else frozenset([pick.name])
        if cases * size <= MAX_LISTED_CASES:
            cases, states[pick] = cases * size, belief.new_axis(size, pick.name)
        if names:
            belief.loose[-belief.axes if pick in states else lot] = names
    belief.value.bind({pick: fixed(state) for pick, state in states.items()})
    return states


def loosen_parents(belief: Posterior, circuit: Circuit, evidence: Sequence[Node], target: Node) -> None:
    """A variable with no mechanism may go together with its parents in any way."""
    observed, asked = beneath(evidence), beneath([target])
    for name, instances in circuit.instances.items():
        for parents, value in () if circuit.model.has_a_mechanism(name) else instances.items():
            own = _own(value)
            for parent in parents if own in observed or (own.operator == PICK and own in asked) else ():
                belief.loosen(belief.value(parent), frozenset([name]))


def weigh_states(belief: Posterior, states: Mapping[Node, Array]) -> Any:
    """Returns the members of the batch whose chances are improper."""
    is_improper = np.False_
    for pick, state in states.items():
        if (chances := _chances(belief, pick)) is None:
            forms = [belief.value(chance) for chance in pick.operands[:-1]]
            names = frozenset[str]().union(*map(belief.blamed, forms))
            for form in (fixed(state), *forms):
                belief.loosen(form, names)
        elif chances:
            chance = sum(np.where(state == at, chance, 0) for at, chance in enumerate(chances))
            is_improper = is_improper | by_member(np.isnan(chance) & belief.live)
            belief.weigh(np.log(chance))
    return is_improper


def _chances(belief: Posterior, pick: Node) -> list[Array] | None:
    """Empty if it has no table, and None if they rest on an unknown."""
    numbers = [belief.number(chance) for chance in pick.operands[:-1]]
    known = [number for number in numbers if number is not None]
    return None if len(known) < len(numbers) else proper_chances(known) if known else []


def uncoupled(belief: Posterior, circuit: Circuit, groups: Sequence[Sequence[Node]]) -> dict[str, Any]:
    """The variables that one group needs in two worlds at once, with the members for which that matters.

    Tables give each world's chances and not how they go together, unless the parents agree or one world is certain.
    """
    found: dict[str, Any] = {}
    reached = [beneath(group, through_copies=False) for group in groups]
    for name, instances in circuit.instances.items():
        picks = {parents: _own(value) for parents, value in instances.items() if _own(value).operator == PICK}
        for (ours, first), (theirs, second) in combinations(picks.items(), 2):
            if len(first.operands) > 1 and any(first in nodes and second in nodes for nodes in reached):
                gaps = [belief.value(a) - belief.value(b) for a, b in zip(ours, theirs, strict=True)]
                differ = any_of((gap.constant != 0) | gap.uses(gap.terms) for gap in gaps)
                is_open = differ & _is_uncertain(belief, first) & _is_uncertain(belief, second)
                found[name] = found.get(name, False) | by_member(is_open & belief.live)
    return {name: members for name, members in found.items() if members.any()}


def _own(value: Node) -> Node:
    return _own(value.operands[-1]) if value.operator == COPY else value


def _is_uncertain(belief: Posterior, pick: Node) -> Any:
    return ~any_of(chance == 1 for chance in _chances(belief, pick) or ())
