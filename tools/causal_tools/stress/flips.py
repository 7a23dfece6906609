"""Where the best choice changes as one input moves: a grid over all that it could be, refined at each change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from causal_tools.language.distributions import Array
from causal_tools.language.formula import replace_numbers
from causal_tools.memo import remembered
from causal_tools.problem import Problem
from causal_tools.spec.inputs import PROBABILITY, Input
from causal_tools.stress.literals import formulas_of
from causal_tools.stress.responses import Probe, choices_in
from causal_tools.tool import Response

GRID_POINTS = 200
_REFINEMENTS = 7
_CUTS = 17
_MOST_CHANGES_EACH = 12

Line = tuple[str, Array]  # An input's name, and rising values to try for it.


@dataclass(frozen=True)
class Change:
    input: str
    low: float
    high: float
    before: str | None
    after: str | None

    @property
    def at(self) -> float:
        """Rounded, so that a threshold of 52,400 does not read 52,400.000001."""
        return float(f"{(self.low + self.high) / 2:.8g}") if self.low * self.high > 0 else 0.0


@remembered
def typical_size(problem: Problem) -> float:
    """The largest amount in the problem, whether it is an input or stands in a formula."""
    sizes = [abs(given.central or 0) for given in problem.inputs if given.unit != PROBABILITY]
    for formula, place in formulas_of(problem):
        if place.unit != PROBABILITY:
            replace_numbers(formula, lambda value: sizes.append(abs(value)))
    return max(sizes, default=0) or 1.0


def grid_for(given: Input, problem: Problem) -> Array:
    if given.unit == PROBABILITY:
        tail = np.geomspace(1e-7, 0.004, 15)
        points = np.concatenate([tail, np.linspace(0.005, 0.995, GRID_POINTS - 1), 1 - tail])
    else:
        size = abs(given.central or 0) or typical_size(problem)
        reach = 1e6 * max(1, typical_size(problem) / size)
        steps = np.concatenate([np.linspace(0, 2, GRID_POINTS // 2 + 1), np.geomspace(2.05, reach, 70)])
        tiny = size * np.geomspace(1e-7, 0.01, 15)
        points = np.concatenate([(given.central or 0) + size * steps, (given.central or 0) - size * steps, tiny, -tiny])
    return np.unique(np.append(points, given.central or points[0]))


def along(probe: Probe, lines: Sequence[Line], held: Mapping[str, float]) -> list[Response]:
    """Move each input along its line while the others stay as held, all in one batch."""
    ends = np.cumsum([len(values) for _, values in lines]).tolist()
    batch = {name: np.full(ends[-1], value) for name, value in held.items()}
    for (name, values), end in zip(lines, ends, strict=True):
        batch[name][end - len(values) : end] = values
    whole = probe(batch)
    parts = [slice(end - len(values), end) for (_, values), end in zip(lines, ends, strict=True)]
    return [Response(whole.value[part], {label: r[part] for label, r in whole.regrets.items()}) for part in parts]


def changes_along(
    probe: Probe, lines: Sequence[Line], responses: Sequence[Response], held: Mapping[str, float], favourite: str | None
) -> list[Change]:
    changes = _changes(lines, responses, favourite)
    first = {name: (values, response) for (name, values), response in zip(lines, responses, strict=True)}
    for _ in range(_REFINEMENTS if changes else 0):
        lines = [(change.input, np.linspace(change.low, change.high, _CUTS)) for change in changes]
        changes = _changes(lines, along(probe, lines, held), favourite)[: _MOST_CHANGES_EACH * len(held)] or changes
    changes = [
        replace(change, low=0.0, high=0.0) if _is_a_tie_at_zero(change, *first[change.input]) else change
        for change in changes
    ]
    # The edge of what is proper was refined too, since a flip can hide just inside it.
    return [change for change in _joined(changes) if change.before and change.after and change.before != change.after]


def _is_a_tie_at_zero(change: Change, values: Array, response: Response) -> bool:
    """Near ties count as ties, which would put a flip that belongs at zero a hair to one side of it."""
    is_zero = values == 0
    return abs(change.at) < np.abs(values[~is_zero]).min(initial=np.inf) and all(
        label in response.regrets and (response.regrets[label][is_zero] == 0).any()
        for label in (change.before or "", change.after or "")
    )


def _joined(changes: Sequence[Change]) -> list[Change]:
    """A choice that is best at a single point, where two others tie, is no stretch of its own."""
    joined: list[Change] = []
    for change in changes:
        if joined and (joined[-1].input, joined[-1].at) == (change.input, change.at):
            change = replace(joined.pop(), high=change.high, after=change.after)
        joined.append(change)
    return joined


def _changes(lines: Sequence[Line], responses: Sequence[Response], favourite: str | None) -> list[Change]:
    changes = []
    for (name, values), response in zip(lines, responses, strict=True):
        choices = choices_in(response, favourite)
        changes += [
            Change(name, float(values[at]), float(values[at + 1]), choices[at], choices[at + 1])
            for at in range(len(values) - 1)
            if choices[at] != choices[at + 1]
        ]
    return changes
