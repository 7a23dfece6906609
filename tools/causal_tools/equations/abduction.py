"""Abduction, action and prediction: an average across worlds, in a model of structural equations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from causal_tools.equations.circuit import LOT, NOISE, SOURCES, UNKNOWN, Circuit, Node
from causal_tools.equations.evidence import require, solve_equations
from causal_tools.equations.forms import Valuation
from causal_tools.equations.posterior import DRAW_AXIS, Posterior, any_of
from causal_tools.equations.prediction import Mean, mean_of, settled
from causal_tools.equations.states import list_states, loosen_parents, uncoupled, weigh_states
from causal_tools.errors import Contradiction, ProblemError, TooLarge
from causal_tools.language.binding import Bound, Call, parts
from causal_tools.language.distributions import FAMILIES, Array, Draws
from causal_tools.network.conditions import impossible
from causal_tools.network.potentials import (
    Average,
    Potential,
    across_worlds_in_words,
    is_a_condition,
    potentials_in,
    variables_in,
)
from causal_tools.network.spec import Quantity, Utility
from causal_tools.network.tabulation import structure, unquantified
from causal_tools.problem import Problem
from causal_tools.spec.findings import Figure
from causal_tools.tool import Batch
from causal_tools.wording import listed

FEWEST_EFFECTIVE_DRAWS = 100
_FEWEST_IN_A_BATCH = 20  # A stress test has fewer draws, and needs only the trend.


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


@dataclass(frozen=True)
class Abduced:
    circuit: Circuit
    belief: Posterior
    target: Node  # The sum whose mean is asked for.
    evidence: tuple[Node, ...]
    is_improper: Any  # For each member of the batch.


@contextmanager
def solving() -> Iterator[None]:
    """Around all work on a circuit. What is undefined becomes NaN, and is looked for where it matters."""
    try:
        with np.errstate(all="ignore"):
            yield
    except RecursionError:
        raise TooLarge("the chain of equations is too long to follow. Merge some steps, or drop some.") from None


def abduce(problem: Problem, average: Average, batch: Batch, draws: Draws) -> Abduced:
    """A name in the question that is neither in the model nor in the batch stays open, as an unknown."""
    model = structure(problem)
    circuit = Circuit(model, {given.name: given for given in problem.inputs}, frozenset(batch))
    position = {name: at for at, name in enumerate(model.variables)}
    given = sorted(
        (test for condition in average.given for test in _split(condition, "and")),
        key=lambda test: max((position[leaf.variable] for leaf in potentials_in([test])), default=-1),
    )
    for potential in sorted(potentials_in(given), key=lambda leaf: position[leaf.variable]):
        circuit.value(potential)
    evidence = [circuit.of(test) for test in given]
    target = circuit.number(0)
    for summand in average.summands:
        target = circuit.node("+", target, circuit.of(summand))
    sources = [node for node in circuit.nodes.values() if node.operator in SOURCES]
    belief = Posterior(Valuation(batch), draws, ranks={source: at for at, source in enumerate(sources)})
    for link in model.hidden_causes:  # It ties the two variables' noise together, and nobody knows how.
        ends = [source for source in sources if source.name in (link.source, link.target)]
        if len(names := frozenset(source.name for source in ends)) == 2:
            belief.loose |= {source: names for source in ends if source.operator in (NOISE, LOT)}
    states = list_states(belief, circuit, evidence)
    equations = [
        node for node, test in zip(evidence, given, strict=True) if node.operator == "==" and isinstance(test, Call)
    ]
    for condition in [*solve_equations(belief, equations), *(node for node in evidence if node not in equations)]:
        require(belief, condition)
    is_improper = weigh_states(belief, states)
    loosen_parents(belief, circuit, evidence, target)
    return Abduced(circuit, belief, target, tuple(evidence), is_improper)


def _split(formula: Bound, *operators: str) -> list[Bound]:
    if isinstance(formula, Call) and formula.operator in operators:
        return [inner for operand in formula.operands for inner in _split(operand, *operators)]
    return [formula]


def estimate(problem: Problem, average: Average, batch: Batch, draws: Draws) -> Estimate:
    """With no batch, evidence that is impossible or too rare raises. In a batch, such members get NaN."""
    with solving():
        found = abduce(problem, average, batch, draws)
        circuit, belief = found.circuit, found.belief
        # The mean of a sum needs no coupling between its terms.
        terms = [term for summand in average.summands for term in _split(summand, "+", "-", "negative")]
        coupled = uncoupled(belief, circuit, [[circuit.of(term), *found.evidence] for term in terms])
        background = () if batch else _background(found)
        mean = mean_of(belief, found.target)
    is_undetermined = mean.is_undetermined | any_of(coupled.values())
    is_rare = _is_rare(mean, _FEWEST_IN_A_BATCH if batch else FEWEST_EFFECTIVE_DRAWS)
    is_usable = mean.is_possible & ~(found.is_improper | is_undetermined | is_rare)
    value = np.where(is_usable, mean.value, np.nan) + np.zeros(max(map(len, batch.values()), default=1))
    undetermined = tuple(sorted({*mean.blamed, *coupled})) if (is_undetermined & mean.is_possible).any() else ()
    if not batch and not undetermined and np.isnan(value[0]):
        raise _fault(problem, average, found, draws, is_rare=bool(is_rare.any()))
    notes = (*belief.notes, *_notes(problem, undetermined, list(coupled)))
    exact = Estimate(value, undetermined=undetermined, background=background, notes=notes)
    if mean.error is None or mean.effective_draws is None or not is_usable.any():
        return exact
    error = mean.error
    if len(average.summands) == 1 and is_a_condition(average.summands[0]):
        error = np.where(error < 1e-12, 3 / mean.effective_draws, error)  # No draw went another way, yet one might.
    return replace(exact, error=float(np.where(is_usable, error, 0).max()), draws=draws.count)


def _is_rare(mean: Mean, fewest: int) -> Any:
    if mean.error is None or mean.effective_draws is None:
        return np.False_
    return ~(mean.effective_draws >= fewest) | (np.isnan(mean.error) & ~np.isnan(mean.value))


def _fault(problem: Problem, average: Average, found: Abduced, draws: Draws, *, is_rare: bool) -> ProblemError:
    if is_rare and not found.is_improper.any():
        return ProblemError("what is given is too rare among the draws to estimate from. Widen the condition.")
    if found.belief.live.any() or found.is_improper.any():
        return ProblemError(
            "an equation or a chance is undefined here. Look for a division by zero, the root or logarithm of a "
            "negative, a distribution with impossible parameters, or a case that no row covers."
        )
    tests = [test for condition in average.given for test in _split(condition, "and")]
    by_words = {across_worlds_in_words(structure(problem), test): test for test in tests}

    def is_possible(some: Sequence[str]) -> bool:
        with solving():
            belief = abduce(problem, Average((), tuple(by_words[words] for words in some)), {}, draws).belief
        return bool(belief.live.any()) or belief.log_weight.shape[DRAW_AXIS] > 1

    return Contradiction(str(impossible(list(by_words), is_possible)).replace("the table", "the equation or table"))


def _background(found: Abduced) -> tuple[Figure, ...]:
    """What the evidence fixes of the unknowns and the noise, other than those that were observed themselves."""
    observed = {operand for test in found.evidence if test.operator == "==" for operand in test.operands}
    figures = []
    for node in found.circuit.nodes.values():
        owner = found.circuit.model.variables.get(node.name) or found.circuit.inputs.get(node.name)
        if node.operator not in (UNKNOWN, NOISE) or node in observed or owner is None:
            continue
        if (value := settled(found.belief, found.belief.value(node))) is not None:
            is_noise = node.operator == NOISE
            unit = "standard deviations" if is_noise else getattr(owner, "unit", None)
            figures.append(Figure(label="chance part of " * is_noise + owner.words, value=value, unit=unit))
    return tuple(figures)


def _notes(problem: Problem, undetermined: Sequence[str], coupled: Sequence[str]) -> list[str]:
    words = listed(structure(problem).variables[name].words for name in coupled)
    tables = f"A table of chances does not say what {words} would have been in the same case. An equation would."
    facts = "The stated facts were not used, since the equations take only formulas and tables."
    return [tables] * bool(coupled) + [facts] * bool(undetermined and problem.model.facts)
