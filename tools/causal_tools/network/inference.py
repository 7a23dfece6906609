"""Conditional averages in a network: exactly where the tables fit, and by likelihood weighting where they do not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from causal_tools.errors import Contradiction, ProblemError, TooLarge
from causal_tools.factors.algebra import BATCH, Factor, by_batch, indicator, per_batch, restrict
from causal_tools.factors.conditioning import NEAR_UNDERFLOW, conditioned
from causal_tools.factors.elimination import ancestors, marginal
from causal_tools.factors.sampling import looked_up, sample_worlds
from causal_tools.language.distributions import Array
from causal_tools.language.formula import state_is
from causal_tools.network.conditions import Given, after_forcing, given_by, impossible
from causal_tools.network.rules import policies
from causal_tools.network.setting import notes_of, setting_of
from causal_tools.network.tables import Tables
from causal_tools.wording import listed

WORLDS = 100_000
_FEWEST_EFFECTIVE_WORLDS = 200

# What to average: the indicator of each state of a variable, or each of several products of factors.
Target = int | Sequence[Sequence[Factor]]


@dataclass(frozen=True)
class Averages:
    values: Array  # A row for each state or product, and a column for each member of the batch.
    notes: tuple[str, ...] = ()
    margins: Array | None = None  # Only from likelihood weighting, as is the count of worlds.
    worlds: int | None = None


def averages(tables: Tables, target: Target, conditions: Sequence[str]) -> Averages:
    given = given_by(tables, conditions)
    asked = [target] if isinstance(target, int) else [v for product in target for f in product for v in f.scope]
    chances, notes = with_plan(tables, given, asked)
    try:
        weighted, mass = _exact(tables, chances, given, target, asked)
    except TooLarge:
        if len(tables.valid) > 1:
            raise
        needed = sorted(_bearing_on(chances, given, asked) - {BATCH})
        return _likelihood_weighted(tables, {at: chances[at] for at in needed}, given, target, notes)
    if np.count_nonzero(mass) < len(mass):
        tables.forbid(per_batch(mass == 0), lambda _: impossible(conditions, lambda some: can_hold(tables, some)))
        mass = mass + (mass == 0)
    return Averages(weighted / mass, notes)


def _bearing_on(chances: Mapping[int, Factor], given: Given, asked: Sequence[int]) -> set[int]:
    return ancestors(chances, [*asked, *given.observed, *(at for event in given.events for at in event.scope)])


def with_plan(tables: Tables, given: Given, asked: Sequence[int]) -> tuple[dict[int, Factor], tuple[str, ...]]:
    """Tables for all that the answer rests on. Decisions that the query leaves open follow the best plan."""
    structure, notes = tables.structure, given.notes
    chances, undecided = after_forcing(tables, given.forced)
    needed = _bearing_on(chances, given, asked) if undecided else set()
    if names := [structure.names[decision] for decision in undecided if decision in needed]:
        if not any(map(structure.utilities, structure.objectives)):
            raise ProblemError(f"the answer depends on the decision {names[0]}. Fix it, as in | {names[0]}=OPTION.")
        fixed = [(structure.names[variable], state) for variable, state in given.forced.items()]
        setting = setting_of(tables, [f"do({state_is(name, structure.states[name][at])})" for name, at in fixed])
        plan = setting.best_plan()
        chances = {**plan.diagram.chances, **policies(plan)}
        words = listed(structure.variables[name].words for name in names)
        notes += (f"For {words}, the best plan is followed. Where options tie, the first is taken.",)
        notes += ("That plan is the best that a search found; a better one may exist.",) * (plan.gap != 0)
        notes += notes_of(setting)
    return chances, notes


def _exact(
    tables: Tables, chances: dict[int, Factor], given: Given, target: Target, asked: Sequence[int]
) -> tuple[Array, Array]:
    """The weighted sums, and the mass to divide them by, which is zero if what is given is impossible."""
    # A variable that is set in every case is as good as observed, now that its table has no parents.
    sliced = {at: state for at, state in given.forced.items() if at not in tables.allowed}
    sliced.update(given.observed)
    for variable in asked:
        sliced.pop(variable, None)
    likelihoods = [restrict(event, sliced) for event in given.events]
    for variable, state in given.observed.items():
        if variable in sliced:
            likelihoods.append(restrict(chances[variable], sliced))
        else:
            likelihoods.append(indicator(variable, tables.size(tables.structure.names[variable]), state))
    linked, apart = _linked(chances, sliced, likelihoods, asked)
    weighted, mass = _sums(linked, target, tables.ranks)
    if mass.min() < NEAR_UNDERFLOW:  # Hundreds of observations, or impossible ones.
        posterior, is_possible = conditioned(linked)
        weighted, mass = _sums(list(posterior.values()), target, None)
        mass = mass * is_possible
    # The rest cancels out of the answer, unless it rules the evidence out. Only a zero among its own chances could.
    if doubtful := [likelihood for likelihood in apart if np.count_nonzero(likelihood.table) < likelihood.table.size]:
        factors, others = _linked(chances, sliced, doubtful, [at for factor in doubtful for at in factor.scope])
        factors += others  # Those with no variable left.
        mass = mass if marginal(factors, (), tables.ranks).table.all() else mass * conditioned(factors)[1]
    return weighted, mass


def _linked(
    chances: Mapping[int, Factor], sliced: Mapping[int, int], likelihoods: list[Factor], asked: Sequence[int]
) -> tuple[list[Factor], list[Factor]]:
    """The factors that chain to what is asked through unobserved variables, and the likelihoods that do not."""
    finder: dict[int, int] = {}  # For each unobserved cause, the first search to reach it. Search 0 is from `asked`.
    causes: list[list[int]] = []
    meets: list[set[int]] = []
    for search, roots in enumerate([asked, *(factor.scope for factor in likelihoods)]):
        found, met, frontier = [], {search}, list(roots)
        for variable in frontier:
            if variable in finder:
                met.add(finder[variable])
            elif variable not in sliced and variable != BATCH:
                finder[variable] = search
                found.append(variable)
                frontier += chances[variable].scope
        causes.append(found)
        meets.append(met)
    joined = {0}
    while joining := [met for met in meets if not (met <= joined or met.isdisjoint(joined))]:
        joined.update(*joining)
    linked = [restrict(chances[variable], sliced) for search in sorted(joined) for variable in causes[search]]
    apart: list[Factor] = []
    for search, factor in enumerate(likelihoods, 1):
        (linked if search in joined else apart).append(factor)
    return linked, apart


def _sums(factors: Sequence[Factor], target: Target, ranks: Mapping[int, int] | None) -> tuple[Array, Array]:
    if isinstance(target, int):
        joint = by_batch(marginal(factors, (target,), ranks))
        return joint, joint.sum(axis=0)
    sums = [by_batch(marginal([*factors, *product], (), ranks))[0] for product in target]
    return np.array(np.broadcast_arrays(*sums)), by_batch(marginal(factors, (), ranks))[0]


def can_hold(tables: Tables, conditions: Sequence[str]) -> bool:
    try:
        given = given_by(tables, conditions)
    except Contradiction:
        return False
    return bool(_exact(tables, with_plan(tables, given, ())[0], given, [()], ())[1].all())


def _likelihood_weighted(
    tables: Tables, chances: dict[int, Factor], given: Given, target: Target, notes: tuple[str, ...]
) -> Averages:
    count = min(WORLDS, 100_000_000 // len(chances))
    worlds, log_weights = sample_worlds(chances, given.observed, count, tables.draws.seed)
    weights = np.exp(log_weights - np.nan_to_num(log_weights.max(), neginf=0))
    for event in given.events:
        weights *= looked_up(event, worlds)
    effective = weights.sum() ** 2 / (weights**2).sum() if weights.any() else 0
    if effective < _FEWEST_EFFECTIVE_WORLDS:
        raise TooLarge("the model is too large to solve exactly, and what is given is too rare to sample. Give less.")
    weights /= weights.sum()
    if isinstance(target, int):
        outcomes = np.array([worlds[target] == at for at in range(tables.size(tables.structure.names[target]))], float)
    else:
        ones = np.ones(count)
        outcomes = np.array([np.prod([ones * looked_up(f, worlds) for f in product], axis=0) for product in target])
    means = outcomes @ weights
    margins = 1.96 * np.sqrt((outcomes - means[:, np.newaxis]) ** 2 @ weights**2)
    note = f"The model is too large to solve exactly, so {count:,} weighted cases were sampled."
    # An event that never came up could still have this much chance.
    return Averages(means[:, np.newaxis], (*notes, note), np.where(margins > 0, margins, 3 / effective), count)
