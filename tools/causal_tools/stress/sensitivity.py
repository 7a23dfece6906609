"""Stress an answer within a budget: flip points, a tornado, the inputs' ranges, and what is worth learning first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic

import numpy as np

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.factors.work import SECOND, OutOfWork, metered, within
from causal_tools.language.distributions import Array, Draws
from causal_tools.problem import Problem
from causal_tools.registry import Query, kind_of
from causal_tools.spec.findings import Column, Figure, Finding, Flip, Swing, Table, Tornado
from causal_tools.spec.inputs import PROBABILITY, Input, Recorded
from causal_tools.stress.flips import GRID_POINTS, Change, along, changes_along, grid_for
from causal_tools.stress.frames import OfAnAmount
from causal_tools.stress.literals import MAX_LITERALS, with_literals_named
from causal_tools.stress.ranges import across_ranges, quantiles
from causal_tools.stress.responses import Probe
from causal_tools.tool import Response
from causal_tools.verdicts import NO, YES
from causal_tools.wording import amount, capitalised, threshold

SECONDS = 3.0
STEP_WORK = 2 * SECOND  # A step that would take more is not taken, so the last one cannot overrun by much.
SWING = 0.2  # An input with no range of its own is moved this share of its value each way.
_INPUTS_AT_ONCE = 12
_MOST_UNKNOWNS = 12
NO_FLIP_POINTS = "No flip points are sought, as the size of the change moves with the inputs. See the tornado."
_TOO_LARGE = "as the model is too large to solve many times over"


@dataclass
class Budget:
    """Allows steps until the time is up. A replay names the number of steps instead, so that it gets just as far."""

    seconds: float = SECONDS
    steps: int | None = None
    taken: int = 0
    _deadline: float | None = None

    def allows_a_step(self) -> bool:
        self._deadline = self._deadline or monotonic() + self.seconds
        allowed = monotonic() < self._deadline if self.steps is None else self.taken < self.steps
        self.taken += allowed
        return allowed


@dataclass(frozen=True)
class Stress:
    sensitivity: Finding  # Flip points and the tornado. Its notes say what was searched, and what was not.
    ranges: Finding | None = None
    learning: Finding | None = None


@dataclass
class _Found:
    """What moving the inputs showed, and how many of them met each fate."""

    flips: list[Flip]
    swings: list[Swing]
    checked: int = 0
    unsearched: int = 0  # Moved for the tornado only.
    too_large: int = 0


def stress_test(problem: Problem, query: Query, answer: Finding, budget: Budget, draws: Draws) -> Stress:
    # A tool's own verdict, such as on fairness, has no flip points.
    choice = answer.choice if answer.verdict is None or not query.comparison else YES if answer.verdict else NO
    ranges = learning = None
    if any(given.distribution for given in problem.inputs) and budget.allows_a_step():
        with suppress(TooLarge):
            ranges = within(STEP_WORK, partial(across_ranges, Probe(problem, query, draws), answer, choice))
    sensitivity = _sensitivity(problem, query, answer, choice, budget, draws)
    if query.tool.worth_knowing:
        learning = _learning(query.tool.worth_knowing(problem, query.question, replace(draws, size=512)), budget)
    return Stress(sensitivity, ranges, learning)


def _learning(unknowns: Iterator[Figure], budget: Budget) -> Finding | None:
    figures: list[Figure] = []
    notes: tuple[str, ...] = ("Not checked: any unknowns that the table leaves out.",)
    try:
        while len(figures) < _MOST_UNKNOWNS and budget.allows_a_step():
            with metered(STEP_WORK):
                figure = next(unknowns, None)
            if figure is None:
                notes = ()
                break
            figures.append(figure)
    except (ProblemError, OutOfWork):  # Knowing more can make a diagram too large. The figures so far stand.
        if not figures:
            return Finding(notes=(f"Not checked: what finding out first is worth, {_TOO_LARGE}.",))
    if not figures:
        return None
    figures.sort(key=lambda figure: -figure.value)
    table = Table(
        title="The most that finding out first is worth",
        columns=(Column(label="Unknown"), Column(label="Worth", unit=figures[0].unit)),
        rows=tuple((capitalised(figure.label), figure.value) for figure in figures),
    )
    return Finding(figures=tuple(figures), tables=(table,), notes=notes)


def _sensitivity(
    problem: Problem, query: Query, answer: Finding, choice: str | None, budget: Budget, draws: Draws
) -> Finding:
    notes = []
    try:
        problem = with_literals_named(problem, Recorded())
    except TooLarge:
        notes.append(f"Not checked: the numbers in the model's tables, as there are over {MAX_LITERALS}.")
    probe = Probe(kind_of(problem).complete(problem), query, draws)
    if choice and query.comparison is None and isinstance(probe.frame, OfAnAmount):
        choice = None
        notes.append(NO_FLIP_POINTS)
    found = _stress_inputs(probe, choice, budget)
    flips, swings, total = found.flips, found.swings, len(probe.problem.inputs)
    if found.unsearched:
        notes.append(f"Not checked: flip points for {found.unsearched} of the {total} inputs, {_TOO_LARGE}.")
    if found.too_large:
        notes.append(f"Not checked: {found.too_large} of the {total} inputs, {_TOO_LARGE}.")
    if late := total - found.checked - found.unsearched - found.too_large:
        notes.append(f"Not checked: {late} of the {total} inputs, for lack of time.")
    if choice and found.checked:
        notes.append(
            f"Flip points come from a grid search of over {GRID_POINTS} values for each input, one at a time; "
            "a change that comes and goes between two of them would be missed."
        )
    if answer.guarantee.method == "sampling" and (flips or swings):
        notes.append("Flip points and the tornado rest on fewer draws than the answer, and are approximate.")
    swings = sorted((s for s in swings if _width(s) > 1e-9 * abs(s.values[0])), key=lambda swing: -_width(swing))
    title = f"How the answer moves with each input (its own 90% range, or else ±{SWING:.0%})"
    tornado = Tornado(title=title, unit=answer.unit, base=answer.value or 0.0, swings=tuple(swings))
    worded = swings if NO_FLIP_POINTS in notes else []  # The advice quotes these in place of flip points.
    return Finding(
        figures=tuple(
            Figure(label=swing.label, value=end, unit=unit)
            for swing in worded
            for ends, unit in ((swing.inputs, swing.input_unit), (swing.values, answer.unit))
            for end in ends
        ),
        flips=tuple(sorted(flips, key=lambda flip: flip.distance)),
        tables=_flip_table(flips),
        charts=(tornado,) * bool(swings),
        notes=tuple(notes),
    )


def _stress_inputs(probe: Probe, choice: str | None, budget: Budget) -> _Found:
    found, waiting, most = _Found([], []), list(probe.problem.inputs), _INPUTS_AT_ONCE
    try:
        while waiting and budget.allows_a_step():
            # Groups double, so a step that overruns the budget takes about as long as all before it. An uncertain input
            # goes alone, as the others average over it.
            group = [g for g in waiting if not g.distribution][: min(found.checked + 1, most)] or waiting[:1]
            if result := within(STEP_WORK, partial(_stress_group, probe, group, choice)):
                found.checked += len(group)
            elif len(group) > 1:
                most = len(group) // 2
                continue
            elif choice and (result := within(STEP_WORK / 2, partial(_stress_group, probe, group, None))):
                found.unsearched += 1
            else:
                result = [], []
                found.too_large += 1
            found.flips += result[0]
            found.swings += result[1]
            waiting = [given for given in waiting if given not in group]
    except TooLarge:
        found.too_large += len(waiting)
    return found


def _width(swing: Swing) -> float:
    return abs(swing.values[1] - swing.values[0])


def _stress_group(probe: Probe, group: Sequence[Input], choice: str | None) -> tuple[list[Flip], list[Swing]]:
    held = {given.name: given.central or 0.0 for given in group}
    spans = [_span(given) for given in group]
    lines = [
        (given.name, np.union1d(grid_for(given, probe.problem) if choice else [], np.linspace(*span, 9)))
        for given, span in zip(group, spans, strict=True)
    ]
    responses = along(probe, lines, held)
    changes = changes_along(probe, lines, responses, held, choice) if choice else []
    by_name = {given.name: given for given in group}
    swings = [
        _swing(given, span, values, response)
        for given, span, (_, values), response in zip(group, spans, lines, responses, strict=True)
    ]
    homes = {
        name: _home(held[name], values, response, choice)
        for (name, values), response in zip(lines, responses, strict=True)
    }
    return [_flip(by_name[c.input], c, homes[c.input]) for c in changes], list(filter(None, swings))


def _home(now: float, values: Array, response: Response, choice: str | None) -> float:
    """The nearest value at which the choice holds. For an input with a range, that need not be its mean."""
    holding = values[(response.regrets.get(choice or "", np.nan) == 0) & ~np.isnan(response.value)]
    return float(holding[np.abs(holding - now).argmin()]) if len(holding) else now


def _span(given: Input) -> tuple[float, float]:
    if spread := given.distribution:
        low, high = quantiles(spread, np.array([0.05, 0.95])).tolist()
        return low, high
    value = given.central or 0.0
    low, high = value - SWING * abs(value), value + SWING * abs(value)
    return (low, min(high, 1)) if given.unit == PROBABILITY else (low, high)


def _swing(given: Input, span: tuple[float, float], values: Array, response: Response) -> Swing | None:
    inside = np.flatnonzero((values >= span[0]) & (values <= span[1]) & ~np.isnan(response.value))
    if not len(inside):
        return None
    first, last = inside[0], inside[-1]
    return Swing(
        label=given.words,
        input_unit=given.unit,
        inputs=(values[first], values[last]),
        values=(response.value[first], response.value[last]),
    )


def _flip(given: Input, change: Change, home: float) -> Flip:
    is_below = change.high <= home
    return Flip(
        input=given.name,
        label=given.words,
        unit=given.unit,
        now=given.central or 0.0,
        side="below" if is_below else "above",
        at=change.at,
        choice=(change.before if is_below else change.after) or "",
    )


def _flip_table(flips: Sequence[Flip]) -> tuple[Table, ...]:
    rows = [
        (
            capitalised(flip.label),
            amount(flip.now, flip.unit),
            f"{flip.side} {threshold(flip.at, flip.unit)}",
            flip.choice,
        )
        for flip in flips
    ]
    columns = tuple(Column(label=label) for label in ("Input", "Now", "If it were", "The answer would be"))
    return (Table(title="Flip points", columns=columns, rows=tuple(rows)),) * bool(rows)
