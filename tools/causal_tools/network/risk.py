"""Risk attitudes. Each turns a diagram of payoffs into the best plan, and that plan's worth in the payoff's unit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.factors.algebra import (
    BATCH,
    THRESHOLD,
    Factor,
    add,
    by_batch,
    combine,
    constant,
    per_batch,
)
from causal_tools.factors.diagram import Diagram, Solution, Stage, best_options
from causal_tools.factors.elimination import marginal
from causal_tools.factors.limited_memory import solve_diagram
from causal_tools.language.binding import Vocabulary, bind, names_in
from causal_tools.language.distributions import Array
from causal_tools.network.spec import ExponentialUtility, UtilityFunction, WorstTail
from causal_tools.network.tables import Tables
from causal_tools.wording import number

_EXACT_THRESHOLDS = 256
_THRESHOLD_GRIDS = (48, *[12] * 7)
_RUIN = -1e150  # The utility of a payoff for which the stated function has none.


@dataclass(frozen=True)
class Plan:
    diagram: Diagram
    solution: Solution
    worth_of: Callable[[Array], Array] = np.asarray  # From an expected utility to its certainty equivalent.

    @property
    def worth(self) -> Array:
        return self.worth_of(self.solution.value)

    @property
    def gap(self) -> float | None:
        """How much more the best plan could be worth."""
        value, ceiling = self.solution.value, self.solution.ceiling
        if ceiling is None:
            return None
        is_reached = ceiling is value or (ceiling - value <= 1e-12 * np.abs(value)).all()
        return 0.0 if is_reached else float((self.worth_of(ceiling) - self.worth).max())


@dataclass(frozen=True)
class Attitude:
    optimise: Callable[[Diagram], Plan]
    # The best expected utility once a fee is paid. Only where a fee does more than lower the worth by itself.
    utility_after: Callable[[Diagram, Array], Array] | None = None


def attitude_of(tables: Tables, diagram: Diagram, sign: int) -> Attitude:
    """The diagram's utilities are gains. `sign` is -1 if the user speaks of them as costs."""
    risk = tables.structure.network.risk
    if risk is None:
        return Attitude(lambda setting: Plan(setting, solve_diagram(setting)))
    total = _reachable_total(diagram)
    match risk:
        case UtilityFunction():
            return _stated_utility(tables, risk.formula, total, sign)
        case ExponentialUtility():
            return _exponential(tables, risk.tolerance, total)
        case WorstTail():
            tail = _parameter(
                tables, risk.tail, "the tail must lie above 0 and at most 1", lambda x: (x > 0) & (x <= 1)
            )
            return Attitude(partial(_best_tail, total=total, tail=per_batch(tail)))


def _reachable_total(diagram: Diagram) -> Factor:
    """The total payoff. Cases that no plan can reach take a reachable value, lest a utility be undefined there."""
    total = add([*diagram.utilities, constant(0)])
    mass = marginal([*diagram.probabilities(), *(stage.open for stage in diagram.stages)], total.scope)
    reached = combine(lambda payoff, chance: np.where(chance > 0, payoff, -np.inf), total, mass)
    best = per_batch(np.nan_to_num(by_batch(reached).max(axis=0), neginf=0))
    return combine(lambda payoff, fallback: np.where(payoff > -np.inf, payoff, fallback), reached, best)


def _parameter(tables: Tables, formula: str, rule: str, is_proper: Callable[[Array], object]) -> Array:
    scope, value = tables.evaluate(formula, "risk")
    if set(scope) - {BATCH}:
        raise ProblemError(f"risk: {formula!r} is uncertain. An attitude to risk takes single numbers.")
    proper = np.asarray(is_proper(value))
    tables.forbid(Factor(scope, ~proper), lambda _: ProblemError(f"risk: got {number(float(value))}, but {rule}."))
    return np.where(proper, value, 1).reshape(-1)


def _with_utility(utility: Factor, worth_of: Callable[[Array], Array], diagram: Diagram) -> Plan:
    diagram = replace(diagram, utilities=(utility,))
    return Plan(diagram, solve_diagram(diagram), worth_of)


def _exponential(tables: Tables, formula: str, total: Factor) -> Attitude:
    tolerance = _parameter(tables, formula, "the risk tolerance must be above 0", lambda x: x > 0)
    low, high = by_batch(total).min(axis=0), by_batch(total).max(axis=0)
    tables.forbid(
        per_batch(high - low > 1400 * tolerance),  # exp() spans no more than that.
        lambda _: ProblemError("risk: the payoffs span over 1,400 risk tolerances. Check the tolerance's unit."),
    )
    middle = (low + high) / 2
    is_gentle = high - low < tolerance  # Then exp() is so near 1 that the digits are in exp() - 1.
    exponent = combine(
        lambda x, centre, scale: np.clip((centre - x) / scale, -700, 700),
        total,
        per_batch(middle),
        per_batch(tolerance),
    )
    utility = combine(lambda z, mild: np.where(mild, -np.expm1(z), -np.exp(z)), exponent, per_batch(is_gentle))

    def worth_of(expected: Array) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(middle - tolerance * np.where(is_gentle, np.log1p(-expected), np.log(-expected)))

    return Attitude(partial(_with_utility, utility, worth_of))


def _stated_utility(tables: Tables, formula: str, total: Factor, sign: int) -> Attitude:
    structure = tables.structure
    inputs = [name for name in structure.vocabulary.numbers if name not in structure.variables]
    function = bind(formula, Vocabulary([*inputs, "x"], {}), "risk (the total payoff is called x)")
    for name in names_in(function) - {"x"}:
        _parameter(tables, name, "", np.isfinite)

    def utility_of(gains: Factor) -> Factor:
        value = tables.evaluate_bound(function, "risk", also={"x": Factor(gains.scope, sign * gains.table)})
        return combine(lambda utility, _: utility + 0 * _, value, gains)

    low, high = by_batch(total).min(axis=0), by_batch(total).max(axis=0)
    steps = combine(
        lambda share, start, end: start * (1 - share) + end * share,
        Factor((THRESHOLD,), np.linspace(0, 1, 201)),
        per_batch(low),
        per_batch(high),
    )
    curve, utility = by_batch(utility_of(steps)), utility_of(total)
    span = "the possible totals, " + " to ".join(map(number, sorted([sign * low[0], sign * high[0]])))
    tables.forbid(
        per_batch(~(np.isfinite(curve).all(axis=0) & np.isfinite(by_batch(utility)).all(axis=0))),
        lambda _: ProblemError(f"risk: {formula} is undefined for some of {span}. Should it count wealth as well?"),
    )
    with np.errstate(invalid="ignore"):
        falls = (np.diff(curve, axis=0) < -1e-12 * np.abs(curve[1:])).any(axis=0) | (curve[-1] <= curve[0])
    tables.forbid(
        per_batch(falls & (high > low)),
        lambda _: ProblemError(f"risk: {formula} must {'rise' if sign > 0 else 'fall'} with x over {span}."),
    )

    def worth_of(expected: Array) -> Array:
        return bisect(lambda gain: by_batch(utility_of(per_batch(gain)))[0] < expected, low, high)

    def defined(utilities: Factor) -> Factor:
        return Factor(utilities.scope, np.where(np.isfinite(utilities.table), utilities.table, _RUIN))

    def utility_after(diagram: Diagram, fee: Array) -> Array:
        poorer = defined(utility_of(combine(np.subtract, total, per_batch(fee))))
        return solve_diagram(replace(diagram, utilities=(poorer,))).value

    return Attitude(partial(_with_utility, defined(utility), worth_of), utility_after)


def bisect(is_below: Callable[[Array], object], low: Array, high: Array) -> Array:
    """Where a condition that holds at low values stops holding."""
    for _ in range(56):
        middle = (low + high) / 2
        holds = np.asarray(is_below(middle))
        low, high = np.where(holds, middle, low), np.where(holds, high, middle)
    return high


def _best_tail(diagram: Diagram, *, total: Factor, tail: Factor) -> Plan:
    """The tail average is the most that t - E[max(t - payoff, 0)] / tail can be, so t is one more decision.

    Rockafellar and Uryasev (2000). The best t is one of the payoffs: all are tried if they are few.
    """
    payoffs = np.sort(by_batch(total), axis=0)
    payoffs = payoffs[np.append(True, (np.diff(payoffs, axis=0) != 0).any(axis=1))]
    is_exact = len(payoffs) <= _EXACT_THRESHOLDS
    plan = _best_threshold(diagram, total, tail, payoffs) if is_exact else _searched(diagram, total, tail, payoffs)
    return _best_on_average(plan, diagram.utilities) if plan.diagram.has_recall else plan


def _searched(diagram: Diagram, total: Factor, tail: Factor, payoffs: Array) -> Plan:
    """Narrow a grid of the sorted payoffs around its best, until it holds every one in its span."""
    first, last = np.zeros(1), np.full(1, len(payoffs) - 1)
    for size in _THRESHOLD_GRIDS:
        ranks = np.linspace(first, last, size).round().astype(int)
        plan = _best_threshold(diagram, total, tail, np.take_along_axis(payoffs, ranks, axis=0))
        if (last - first < size).all():
            break
        is_best = by_batch(best_options(plan.solution.merits[THRESHOLD], THRESHOLD))
        ends = np.array([is_best.argmax(axis=0) - 1, size - is_best[::-1].argmax(axis=0)])
        first, last = np.take_along_axis(ranks, ends.clip(0, size - 1), axis=0)
    return replace(plan, solution=replace(plan.solution, ceiling=None))


def _best_threshold(diagram: Diagram, total: Factor, tail: Factor, grid: Array) -> Plan:
    thresholds = Factor((THRESHOLD, BATCH), grid) if grid.shape[1] > 1 else Factor((THRESHOLD,), grid[:, 0])
    utility = combine(lambda t, payoff, share: t - np.maximum(t - payoff, 0) / share, thresholds, total, tail)
    first = Stage(THRESHOLD, frozenset(), Factor((THRESHOLD,), np.ones(len(grid))))
    stages = (first, *(replace(stage, sees=stage.sees | {THRESHOLD}) for stage in diagram.stages))
    return _with_utility(utility, np.asarray, replace(diagram, stages=stages))


def _best_on_average(plan: Plan, payoffs: tuple[Factor, ...]) -> Plan:
    """A tail average is blind to what happens outside the tail. Among its best options, take the best on average."""
    stages = [
        replace(stage, open=best_options(plan.solution.merits[stage.variable], stage.variable))
        for stage in plan.diagram.stages
    ]
    merits = solve_diagram(replace(plan.diagram, stages=tuple(stages), utilities=payoffs)).merits
    return replace(plan, solution=replace(plan.solution, merits=merits))
