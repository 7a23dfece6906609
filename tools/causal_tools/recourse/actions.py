"""An action sets some features, and is judged by running the equations for this individual."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from causal_tools.equations.abduction import Estimate, estimate
from causal_tools.errors import TooLarge
from causal_tools.language.binding import Bound, Call, InState
from causal_tools.language.distributions import Array
from causal_tools.network.potentials import Amount, Average, Potential, Setting, all_of, under
from causal_tools.recourse.question import Feature, Task

CLOSE = 1e-9


@dataclass(frozen=True)
class Action:
    # For each feature that is set: what is added to a number, or the position of a state.
    moves: Mapping[Feature, float]
    cost: float
    # Where the goal is a strict inequality, the moves only reach its edge. These go just past it.
    past_the_edge: Mapping[Feature, float] | None = None

    @property
    def working_moves(self) -> Mapping[Feature, float]:
        return self.past_the_edge or self.moves


def dial(feature: Feature) -> str:
    """The name that stands for a feature's move. No model can have it."""
    return f"`{feature.name}`"


def cost_of(task: Task, feature: Feature, move: Array | float) -> Array:
    return np.asarray(feature.cost * (move != task.now[feature.name] if feature.states else np.abs(move)))


def action_of(task: Task, moves: Mapping[Feature, float], past: Mapping[Feature, float] | None = None) -> Action:
    return Action(moves, float(sum(cost_of(task, feature, move) for feature, move in moves.items())), past)


def world_after(task: Task, acted: Sequence[Feature]) -> dict[str, Setting]:
    world: dict[str, Setting] = {} if task.effects_follow else {name: Potential(name) for name in task.observed}
    for feature in acted:
        to = dial(feature) if feature.states else Call("+", (Potential(feature.name), dial(feature)))
        world[feature.name] = Amount(to)
    return world


def success(task: Task, acted: Sequence[Feature]) -> Average:
    """The goal holds, within the limits, and nothing that is fixed has moved."""
    world = world_after(task, acted)
    unmoved = [_is_unmoved(task, name, world) for name in task.fixed if task.model.ancestors([name]) & world.keys()]
    return Average((all_of([*(under(test, world) for test in (task.goal, *task.limits)), *unmoved]),), task.given)


def _is_unmoved(task: Task, name: str, world: Mapping[str, Setting]) -> Bound:
    before, after = Potential(name), Potential(name, world)
    if name not in task.model.states:
        return Call("==", (after, before))
    positions = range(len(task.model.states[name]))
    return Call("or", tuple(Call("and", (InState(after, at), InState(before, at))) for at in positions))


def dials(task: Task, moves: Mapping[Feature, Array] | Mapping[Feature, float]) -> dict[str, Array]:
    return {**task.inputs, **{dial(f): np.atleast_1d(np.asarray(move, float)) for f, move in moves.items()}}


def chances(task: Task, moves: Mapping[Feature, Array] | Mapping[Feature, float]) -> Estimate:
    """The chance of success of each of a batch of actions on the same features."""
    batch = dials(task, moves)
    size = max(map(len, batch.values()))
    try:
        return estimate(task.problem, success(task, list(moves)), batch, task.draws)
    except TooLarge:
        if size < 2:
            raise
    spread = {feature: np.broadcast_to(move, size) for feature, move in moves.items()}
    first, second = (
        chances(task, {feature: move[half] for feature, move in spread.items()})
        for half in (slice(size // 2), slice(size // 2, None))
    )
    return replace(
        first,
        value=np.concatenate([first.value, second.value]),
        undetermined=tuple(sorted({*first.undetermined, *second.undetermined})),
    )


def is_enough(task: Task, chance: Array) -> NDArray[np.bool_]:
    return np.asarray(chance >= task.at_least - 1e-12)
