"""Abduction, action and prediction: an average across worlds, in a model of structural equations."""

from dataclasses import dataclass

from causal_tools.errors import ProblemError
from causal_tools.language.binding import Call, parts
from causal_tools.language.distributions import FAMILIES, Array, Draws
from causal_tools.network.potentials import Average, Potential, potentials_in, variables_in
from causal_tools.network.spec import Quantity, Utility
from causal_tools.network.tabulation import structure, unquantified
from causal_tools.problem import Problem
from causal_tools.spec.findings import Figure
from causal_tools.tool import Batch


@dataclass(frozen=True)
class Estimate:
    value: Array  # One for each member of the batch. NaN where the model is improper or the answer is undetermined.
    error: float | None = None  # Half the width of the 95% sampling interval. None if exact.
    draws: int | None = None
    undetermined: tuple[str, ...] = ()  # Variables that the answer depends on, and that the evidence does not fix.
    background: tuple[Figure, ...] = ()  # What the evidence says of the unknowns.
    notes: tuple[str, ...] = ()


def applies(problem: Problem, average: Average) -> bool:
    """Whether the question needs equations to be solved, and not only tables to be summed."""
    model = structure(problem)
    named = variables_in(average.potentials)
    if any(model.has_a_mechanism(name) for name in unquantified(problem) & (named | model.ancestors(named))):
        return True
    equalities = [part for test in average.given for part in parts(test) if getattr(part, "operator", None) == "=="]
    return any(_sets_a_number(problem, potential) for potential in average.potentials) or any(
        _is_continuous(problem, potential.variable) for potential in potentials_in(equalities)
    )


def _sets_a_number(problem: Problem, potential: Potential) -> bool:
    return any(
        name not in structure(problem).states or (isinstance(to, Potential) and _sets_a_number(problem, to))
        for name, to in potential.settings.items()
    )


def _is_continuous(problem: Problem, name: str) -> bool:
    model, spread = structure(problem), {given.name for given in problem.inputs if given.distribution}
    waiting, seen = [name], set()
    while waiting:
        variable = model.variables[waiting.pop()]
        if variable.name in seen or not isinstance(variable, Quantity | Utility):
            continue
        seen.add(variable.name)
        pieces = [piece for case in variable.cases for piece in parts(model.formulas[case.value])]
        if any(piece.operator in FAMILIES if isinstance(piece, Call) else piece in spread for piece in pieces):
            return True
        waiting += model.parents[variable.name]
    return False


def estimate(problem: Problem, average: Average, batch: Batch, draws: Draws) -> Estimate:
    raise ProblemError("this question needs the model's equations to be solved, which no tool does yet.")
