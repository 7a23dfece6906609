"""The least-cost actions: each choice of features to set, each combination of states, and the best numbers for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import inf, prod

import numpy as np

from causal_tools.equations.abduction import Abduced, abduce, estimate, solving
from causal_tools.equations.circuit import UNKNOWN
from causal_tools.equations.posterior import DRAW_AXIS
from causal_tools.errors import TooLarge
from causal_tools.language.distributions import Array
from causal_tools.network.potentials import Average
from causal_tools.recourse.actions import CLOSE, Action, action_of, chances, cost_of, dial, is_enough, success
from causal_tools.recourse.question import Feature, Task
from causal_tools.recourse.regions import NotLinear, Programs, least_actions
from causal_tools.recourse.search import searched

MAX_FOLLOWERS = 8  # Changeable features that others affect. Each may be set or left to follow.
MAX_COMBINATIONS = 1_000_000
MAX_SEARCHES = 32
_MOST_TIES = 12


@dataclass
class Least:
    actions: list[Action] = field(default_factory=list)  # In the end: the cheapest, and those that tie with it.
    searches: int = 0
    is_sampled: bool = False
    best_chance: float = 0  # Among the actions that were listed one by one.
    # What kept some actions from being judged, each with the least that those could cost.
    unknowns: dict[str, float] = field(default_factory=dict)
    noises: dict[str, float] = field(default_factory=dict)

    @property
    def cost(self) -> float:
        return min((action.cost for action in self.actions), default=inf)


def least(task: Task) -> Least:
    result, programs = Least(), Programs(task)
    if _already_holds(task):
        return Least([Action({}, 0)])
    for acted in _choices_of_features(task):
        with solving():
            _try(task, acted, result, programs)
    cheapest = [action for action in result.actions if action.cost <= result.cost * (1 + CLOSE)]
    distinct: dict[object, Action] = {}
    for action in sorted(cheapest, key=lambda a: (bool(a.past_the_edge), len(changes(task, a)), len(a.moves))):
        distinct.setdefault(frozenset((f, f"{move:.6g}") for f, move in changes(task, action).items()), action)
    result.actions = list(distinct.values())[:_MOST_TIES]
    result.unknowns, result.noises = (
        {name: floor for name, floor in doubts.items() if floor < result.cost}
        for doubts in (result.unknowns, result.noises)
    )
    return result


def changes(task: Task, action: Action) -> dict[Feature, float]:
    return {f: action.moves[f] for f, move in action.working_moves.items() if cost_of(task, f, move) > 0}


def is_a_follower(task: Task, name: str) -> bool:
    causes = task.model.ancestors([name])
    return task.effects_follow and any(feature.name in causes for feature in task.features)


def _already_holds(task: Task) -> bool:
    average = Average((task.goal,), task.given)
    if not is_enough(task, estimate(task.problem, average, task.inputs, task.draws).value)[0]:
        return False
    with solving():
        return not _noises(task, abduce(task.problem, average, task.inputs, task.draws), ())


def _choices_of_features(task: Task) -> Iterator[list[Feature]]:
    """A feature that no other moves is always set, since setting it to its present value leaves it alone."""
    followers = [feature for feature in task.features if is_a_follower(task, feature.name)]
    count = prod((feature.states or 1) + (feature in followers) for feature in task.features)
    if len(followers) > MAX_FOLLOWERS or count > MAX_COMBINATIONS:
        raise TooLarge(
            f"the features can be set in {count:,} ways, and {len(followers)} of them follow from others; the limits "
            f"are {MAX_COMBINATIONS:,} and {MAX_FOLLOWERS}. List fewer in change=[...]."
        )
    for size in range(len(followers) + 1):
        for some in combinations(followers, size):
            yield [feature for feature in task.features if feature in some or feature not in followers]


def _try(task: Task, acted: Sequence[Feature], result: Least, programs: Programs) -> None:
    discrete, numbers = [f for f in acted if f.states], [f for f in acted if not f.states]
    grid = np.indices([f.states for f in discrete], dtype=float).reshape(
        len(discrete), prod(f.states for f in discrete)
    )
    costs = sum((cost_of(task, f, row) for f, row in zip(discrete, grid, strict=True)), np.zeros(grid.shape[1]))
    order = np.argsort(costs, kind="stable")[: (costs <= result.cost * (1 + CLOSE)).sum()]
    found = abduce(task.problem, success(task, acted), task.inputs, task.draws)
    if noises := _noises(task, found, numbers):
        _doubt(result.noises, noises, 0)
    elif not numbers:
        _try_each(task, dict(zip(discrete, grid[:, order], strict=True)), costs[order], result)
    for at in order if numbers and not noises else ():
        if costs[at] > result.cost * (1 + CLOSE):
            break
        states = dict(zip(discrete, grid[:, at].tolist(), strict=True))
        try:
            actions = least_actions(programs, found, states, numbers, result.cost)
            if not all(chances(task, action.working_moves).value[0] >= task.at_least - CLOSE for action in actions):
                raise NotLinear
            result.actions += actions
        except NotLinear:
            result.searches += 1
            if result.searches > MAX_SEARCHES:
                raise TooLarge(
                    f"the equations are not linear, and need over {MAX_SEARCHES} searches. List fewer in change=[...]."
                ) from None
            action, unknowns = searched(task, states, numbers)
            result.actions += [action] if action else []
            _doubt(result.unknowns, sorted(unknowns), costs[at])


def _try_each(task: Task, states: dict[Feature, Array], costs: Array, result: Least) -> None:
    """The costs are in rising order."""
    found = chances(task, states)
    for at in np.flatnonzero(is_enough(task, found.value))[:_MOST_TIES]:
        result.actions.append(action_of(task, {feature: float(row[at]) for feature, row in states.items()}))
    result.is_sampled |= found.draws is not None
    result.best_chance = max(result.best_chance, float(np.nan_to_num(found.value).max()))
    _doubt(result.unknowns, found.undetermined, costs[np.isnan(found.value)].min(initial=inf))


def _doubt(doubts: dict[str, float], names: Sequence[str], floor: float) -> None:
    for name in names:
        doubts[name] = min(doubts.get(name, inf), floor)


def _noises(task: Task, found: Abduced, numbers: Sequence[Feature]) -> list[str]:
    """Where the goal must be certain: the continuous chances that it rests on. No number of draws shows certainty."""
    if task.at_least < 1:
        return []
    belief = found.belief
    goal = belief.alive(belief.value(found.target))
    names = {s.name for s in belief.sources(goal.support) if s.operator != UNKNOWN and s not in belief.loose}
    arrays = [belief.value(part).constant for term in (found.target, *goal.support) for part in (term, *term.operands)]
    if any(np.atleast_2d(array).shape[DRAW_AXIS] > 1 for array in arrays):
        names |= belief.drawn_names
    moved = {dial(feature) for feature in numbers}
    names |= {name for axis, name in belief.axis_names.items() if moved & belief.loose.get(axis, frozenset())}
    return sorted(names)
