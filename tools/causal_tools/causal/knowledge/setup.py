"""A network as the causal engine sees it: variables with states, their graph, and formulas as factors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.factors.algebra import SAMPLE, Factor, aligned, joint_scope, restrict
from causal_tools.graphs.mixed import MixedGraph, graph_from
from causal_tools.language.binding import Bound, InState, parts
from causal_tools.language.distributions import FAMILIES, Array
from causal_tools.language.evaluation import evaluate
from causal_tools.memo import remembered
from causal_tools.network.facts import statements_of
from causal_tools.network.potentials import Potential, potentials_in, variables_in
from causal_tools.network.spec import Chance
from causal_tools.network.structure import Structure
from causal_tools.network.tables import Tables
from causal_tools.network.tabulation import structure, unquantified
from causal_tools.problem import Problem

Ref = int  # A factor's axis, or ~state for a variable whose state is fixed.
_REACH = 1000  # How far beyond the stated averages a bare quantity's two stand-in values lie.


@remembered
def draws_behind(problem: Problem) -> dict[str, set[str]]:
    """For each variable, the quantities with random draws that reach it through formulas alone."""
    model, found = structure(problem), dict[str, set[str]]()
    for name, variable in model.variables.items():
        pieces = (piece for case in getattr(variable, "cases", ()) for piece in parts(model.formulas[case.value]))
        found[name] = {name for piece in pieces if getattr(piece, "operator", None) in FAMILIES}
        found[name].update(*(found[p] for p in model.parents[name] if getattr(model.variables[p], "cases", ())))
    return found


@remembered
def causal_graph(problem: Problem) -> MixedGraph:
    """Over the variables with states and the bare quantities. Formulas between them are passed through."""
    model = structure(problem)
    kept = {name: None for name in model.variables if name in model.states or not model.has_a_mechanism(name)}
    causes: dict[str, set[str]] = {}
    for name in model.variables:
        causes[name] = {cause for p in model.parents[name] for cause in ([p] if p in kept else causes[p])}
    pairs = [(link.source, link.target) for link in model.hidden_causes]
    for name in sorted({end for pair in pairs for end in pair} - kept.keys()):
        raise ProblemError(f"{name} has a formula, which leaves no room for a hidden cause. Put the cause in it.")
    draws = draws_behind(problem)
    drawn = [name for name in kept if draws[name]]
    # Rates do not say how a variable depends on a random quantity, so that is as good as a hidden cause.
    pairs += [
        pair
        for pair in combinations(drawn, 2)
        if draws[pair[0]] & draws[pair[1]] and not all(map(model.has_a_mechanism, pair))
    ]
    return graph_from(list(kept), [(cause, name) for name in kept for cause in sorted(causes[name])], pairs)


def relabelled(factor: Factor, refs: Mapping[int, Ref]) -> Factor:
    """The factor with its axes renamed or fixed. Two axes that get one name become their diagonal."""
    scope, table = restrict(factor, {axis: ~refs[axis] for axis in factor.scope if refs.get(axis, 0) < 0})
    renamed = [refs.get(axis, axis) for axis in scope]
    new = sorted(set(renamed))
    return Factor(tuple(new), np.asarray(np.einsum(table, [new.index(axis) for axis in renamed], range(len(new)))))


@dataclass(frozen=True)
class Setup:
    problem: Problem
    tables: Tables

    @property
    def model(self) -> Structure:
        return self.tables.structure

    @cached_property
    def graph(self) -> MixedGraph:
        return causal_graph(self.problem)

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.graph.names)}

    @cached_property
    def bare(self) -> int:
        """The quantities with no formula."""
        return self.graph.mask(self.index.keys() - self.model.states.keys())

    def size(self, variable: int) -> int:
        states = self.model.states.get(self.graph.names[variable])
        return len(states) if states else 2

    def reach(self, name: str) -> float:
        """A bare quantity stands in as plus or minus this. That can have any average, and only averages are asked."""
        return _REACH * (float(self.largest_averages[name].max()) or 1)

    @cached_property
    def largest_averages(self) -> dict[str, Array]:
        """For each bare quantity, and each member of the batch."""
        largest = {name: np.zeros(len(self.tables.valid)) for name in self.graph.named(self.bare)}
        for said in statements_of(self.problem) if largest else ():
            if said.kind == "average" and (value := self.number(said.value)) is not None:
                for name in variables_in(potentials_in([said.subject])) & largest.keys():
                    largest[name] = np.fmax(largest[name], np.abs(value))
        return largest

    def number(self, formula: Bound) -> Array | None:
        """A formula over inputs, for each member of the batch; its mean if they have ranges; None if one is missing."""
        if any(isinstance(part, str) and part not in self.tables.numbers for part in parts(formula)):
            return None
        scope, table = self.tables.evaluate_bound(formula, "a fact")
        return np.atleast_1d(table.mean(axis=0) if SAMPLE in scope else table)

    def table(self, variable: int) -> Factor | None:
        """The variable's table, over the graph's indices."""
        factor = self.tables.chances.get(self.model.ids[self.graph.names[variable]])
        return None if factor is None else relabelled(factor, {a: self.index[n] for a, n in self._axes(factor).items()})

    @cached_property
    def tabled(self) -> int:
        return self.graph.mask(name for name in self.graph.names if self.model.ids[name] in self.tables.chances)

    @cached_property
    def hidden(self) -> int:
        return self.graph.mask(
            name for name in self.graph.names if getattr(self.model.variables[name], "hidden", False)
        )

    @cached_property
    def mechanisms(self) -> int:
        """The variables whose tables say how they come about. Under a hidden cause, a table gives only seen rates."""
        confounded = {end for link in self.model.hidden_causes for end in (link.source, link.target)}
        return self.graph.mask(
            name
            for name, variable in self.model.variables.items()
            if isinstance(variable, Chance)
            and self.model.ids[name] in self.tables.chances
            and (variable.holds_if or name not in confounded)
        )

    def _axes(self, factor: Factor) -> dict[int, str]:
        return {axis: self.model.names[axis] for axis in factor.scope if axis < len(self.model.names)}

    def discrete_parts(self, potential: Potential) -> list[Potential]:
        """The potential itself, or for a quantity with a formula, those that it is computed from."""
        if potential.variable in self.index:
            return [potential]
        return [Potential(name, potential.settings) for name in self._axes(self._numbers(potential.variable)).values()]

    def _numbers(self, name: str) -> Factor:
        if name in unquantified(self.problem) and not self.model.has_a_mechanism(name):
            return Factor((self.model.ids[name],), self.reach(name) * np.array([1.0, -1.0]))
        if name not in self.tables.numbers:
            raise ProblemError(f"{name} rests on a quantity that has no value. Give that one a formula, or its value.")
        return self.tables.numbers[name]

    def factor(self, formula: Bound, ref: Callable[[Potential], Ref]) -> Factor:
        """The formula's value, over the axes that `ref` gives its potentials."""
        leaves: dict[str | InState, Factor] = {}
        for part in parts(formula):
            if isinstance(part, InState):
                assert isinstance(part.variable, Potential)
                holds = np.arange(len(self.model.states[part.variable.variable])) == part.state
                leaves[part] = relabelled(Factor((0,), holds.astype(float)), {0: ref(part.variable)})
            elif isinstance(part, Potential):
                numbers = self._numbers(part.variable)
                axes = self._axes(numbers).items()
                leaves[part] = relabelled(numbers, {axis: ref(Potential(name, part.settings)) for axis, name in axes})
            elif isinstance(part, str):
                leaves[part] = self._numbers(part)
            elif getattr(part, "operator", None) in FAMILIES:
                raise ProblemError("the query: a random draw cannot stand here. Make it a quantity, and use its name.")
        scope = joint_scope(leaves.values())
        table = evaluate(formula, lambda leaf: aligned(leaves[leaf], scope))
        self.tables.forbid(
            Factor(scope, np.asarray(~np.isfinite(table))),
            lambda _: ProblemError("the query's formula is undefined in some cases. Look for a division by zero."),
        )
        return Factor(scope, np.nan_to_num(table, posinf=0, neginf=0))
