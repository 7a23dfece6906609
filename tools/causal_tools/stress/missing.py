"""Sweep missing inputs jointly over all that they could be, to learn whether the answer needs them."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from causal_tools.errors import Contradiction, TooLarge
from causal_tools.factors.work import SECOND, within
from causal_tools.language.distributions import FAMILIES, Array
from causal_tools.language.formula import words_in
from causal_tools.problem import Problem
from causal_tools.registry import kind_of
from causal_tools.spec.findings import Finding, Guarantee, Need
from causal_tools.spec.inputs import PROBABILITY, Input, Recorded
from causal_tools.stress.break_even import examples_rule, formula_rule, threshold_rule
from causal_tools.stress.flips import grid_for, typical_size
from causal_tools.stress.frames import OfADifference, shown, span
from causal_tools.stress.literals import formulas_of
from causal_tools.stress.responses import Probe, choices_in
from causal_tools.tool import Batch, Frame, Response
from causal_tools.verdicts import YES
from causal_tools.wording import capitalised, listed, quoted

MAX_MISSING = 300
STEP_WORK = 4 * SECOND  # For each of three: the sweep, finding the inputs that matter, and the rule.
_RANDOM_POINTS = 3000
_MOST_CORNER_INPUTS = 10
_TRIALS_EACH = 400
_APPROXIMATE = "Each was solved by sampling, so the figures are approximate."


def sweep_points(problem: Problem) -> dict[str, Array]:
    """Random points that favour the extremes, every corner of the probabilities, and a fine grid for each input."""
    missing = problem.missing
    if len(missing) > MAX_MISSING:
        raise TooLarge(
            f"{len(missing):,} inputs are missing; at most {MAX_MISSING} can be swept. Fill in more of them."
        )
    rng, points = np.random.default_rng(0), {}
    # Several chances that share a row must be small together, or the row is improper.
    shrink = np.where(rng.random(_RANDOM_POINTS) < 0.5, 1, rng.random(_RANDOM_POINTS) ** 2)
    all_positive = rng.random(_RANDOM_POINTS) < 0.5
    for given in missing:
        if given.unit == PROBABILITY:
            values = rng.beta(0.5, 0.5, _RANDOM_POINTS) * shrink
        else:
            signs = np.where(all_positive, 1, rng.choice([-1, 1], _RANDOM_POINTS))
            values = signs * typical_size(problem) * 10 ** rng.normal(0, 3, _RANDOM_POINTS).clip(-8, 6)
        grid = grid_for(given, problem)
        values[-len(grid) :] = rng.permutation(grid)
        points[given.name] = values
    chances = [given.name for given in missing if given.unit == PROBABILITY][:_MOST_CORNER_INPUTS]
    corners = np.array(list(product((0.0, 1.0), repeat=len(chances))))
    for at, name in enumerate(chances):
        points[name][1000 : 1000 + len(corners)] = corners[:, at]
    return points


def require_a_proper_point(problem: Problem) -> None:
    """If no values of the missing inputs make a proper model, raise the fault as it stands at harmless ones."""
    kind, points = kind_of(problem), sweep_points(problem)
    if not any(kind.check(problem, {name: values[:count] for name, values in points.items()}) for count in (4, 200)):
        small = [
            Input(name=g.name, value=1e-9 if g.unit == PROBABILITY else 1, source=Recorded()) for g in problem.missing
        ]
        kind.check(problem.with_inputs(*small), {})


def sweep_missing(probe: Probe) -> Finding:
    problem, query, frame = probe.problem, probe.query, probe.frame
    points = sweep_points(problem)
    response = within(STEP_WORK, lambda: probe(points))
    if response is None:
        return _unswept(probe)
    proper = np.flatnonzero(~np.isnan(response.value))
    if not len(proper):
        require_a_proper_point(problem)
        raise Contradiction("no values of the missing inputs make what is given possible. Check what was observed.")
    points = {name: values[proper] for name, values in points.items()}
    response = Response(response.value[proper], {label: regret[proper] for label, regret in response.regrets.items()})

    always_best = [label for label, regret in response.regrets.items() if (regret == 0).all()]
    matters = within(STEP_WORK, lambda: _what_matters(probe, points, response))
    moves_choice, moves_value = matters or (list(problem.missing), list(problem.missing))
    low, high = float(response.value.min()), float(response.value.max())
    is_fixed = high - low <= 1e-9 * max(abs(low), abs(high))
    is_bounded = frame.unit == PROBABILITY or all(given.unit == PROBABILITY for given in moves_value)
    wants_a_choice = frame.is_a_decision or query.comparison is not None
    if wants_a_choice:
        needed = [] if always_best else moves_choice or list(problem.missing)
    else:
        needed = [] if is_fixed else moves_value or list(problem.missing)
    rule = within(STEP_WORK, lambda: _rule(probe, needed, points, response, frame, wants_a_choice)) if needed else None
    finding = Finding(
        choice=always_best[0] if always_best and not query.comparison else None,
        ties=() if query.comparison else tuple(always_best[1:]),
        verdict=always_best[0] == YES if always_best and query.comparison else None,
        value=float(np.median(response.value)) if is_fixed else None,
        unit=frame.unit,
        bounds=(low, high) if is_bounded and not is_fixed else None,
        needs=tuple(Need(input=given.name, rule=rule if given is needed[0] else None) for given in needed),
        guarantee=Guarantee(method="heuristic", draws=len(proper), gap=None),
        notes=(
            f"The missing inputs were tried at {len(proper):,} joint values. That is a search, and no proof.",
            *[_APPROXIMATE] * _draws_at_all(problem),
            *["Not checked: which of the missing inputs matter, as the model is too large."] * (matters is None),
        ),
        tables=frame.tables,
        facts=frame.facts,
    )
    return finding.model_copy(
        update={"headline": _headline(finding, frame, needed or problem.missing, moves_value, rule)}
    )


def _unswept(probe: Probe) -> Finding:
    """A thinner sweep could not show that an input is needless, so all are asked for. One alone may get its rule."""
    frame, (first, *others) = probe.frame, probe.problem.missing
    rule = None if others else within(STEP_WORK, lambda: threshold_rule(probe, first, {first.name: 0.0}))
    unknown = listed((f"the {given.words}" for given in probe.problem.missing), most=4)
    unchecked = "Not checked: whether the answer needs the missing inputs, as the model is too large to sweep."
    searched = "The missing input was tried on a grid of values. That is a search, and no proof."
    return Finding(
        unit=frame.unit,
        needs=(Need(input=first.name, rule=rule), *(Need(input=given.name) for given in others)),
        guarantee=Guarantee(method="heuristic", draws=len(grid_for(first, probe.problem)) if rule else 0, gap=None),
        notes=(searched, *[_APPROXIMATE] * _draws_at_all(probe.problem)) if rule else (unchecked,),
        headline=(f"It depends on {unknown}.", f"{capitalised(rule)}.") if rule else (f"It may depend on {unknown}.",),
        tables=frame.tables,
        facts=frame.facts,
    )


def _draws_at_all(problem: Problem) -> bool:
    words = {word for formula, _ in formulas_of(problem) for word in words_in(formula)}
    return any(given.distribution for given in problem.inputs) or not words.isdisjoint(FAMILIES)


def _what_matters(probe: Probe, points: Batch, response: Response) -> tuple[list[Input], list[Input]]:
    """Redraw one input at a time. Return those that changed the choice, and the value, most often first."""
    rng, missing = np.random.default_rng(1), probe.problem.missing
    trials = max(_TRIALS_EACH * 10 // max(len(missing), 10), 40)
    start = rng.integers(len(response.value), size=trials)
    batch = {name: np.tile(values[start], len(missing)) for name, values in points.items()}
    for at, given in enumerate(missing):
        batch[given.name][at * trials : (at + 1) * trials] = rng.choice(points[given.name], trials)
    moved, before = probe(batch), np.tile(response.value[start], len(missing))
    chosen = choices_in(response)
    was_chosen = [chosen[point] for point in start.tolist()] * len(missing)
    stays_best = [
        label is None or (label in moved.regrets and moved.regrets[label][at] == 0)
        for at, label in enumerate(was_chosen)
    ]
    flipped = ~np.array(stays_best) & ~np.isnan(moved.value)
    shifted = np.abs(moved.value - before) > 1e-9 * np.abs(before)

    def ranked(changed: NDArray[np.bool_]) -> list[Input]:
        counts = changed.reshape(len(missing), trials).sum(axis=1)
        return [missing[at] for at in np.argsort(-counts, kind="stable").tolist() if counts[at]]

    return ranked(flipped), ranked(shifted)


def _rule(
    probe: Probe, needed: Sequence[Input], points: Batch, response: Response, frame: Frame, wants_a_choice: bool
) -> str | None:
    held = {name: float(values[0]) for name, values in points.items()}
    if len(needed) == 1:
        rule = threshold_rule(probe, needed[0], held) if response.regrets else None
        return rule if rule or wants_a_choice else examples_rule(probe, needed[0], held, frame)
    if not frame.is_a_decision or probe.query.comparison:
        return None
    contenders = {label for label, _ in Counter(choices_in(response)).most_common(3)}
    first, *others = [label for label in response.regrets if label in contenders]
    return "; ".join(filter(None, (formula_rule(probe, needed, held, (first, other)) for other in others))) or None


def _headline(
    finding: Finding, frame: Frame, inputs: Sequence[Input], moves_value: Sequence[Input], rule: str | None
) -> tuple[str, ...]:
    unknown = listed((f"the {given.words}" for given in inputs), most=4)
    widest = 2 if isinstance(frame, OfADifference) else 1
    if finding.value is not None:
        worth = [f"The {frame.subject} is {shown(frame, finding.value)}."]
    elif finding.bounds and finding.bounds[1] - finding.bounds[0] < 0.999 * widest * (
        frame.unit == PROBABILITY or np.inf
    ):
        worth = [f"The {frame.subject} could be anything from {span(frame, *finding.bounds)}."]
    else:
        worth = []
    if finding.needs:
        return (f"It depends on {unknown}.", *([f"{capitalised(rule)}."] if rule else worth))
    if finding.verdict is not None:
        settled = "Yes" if finding.verdict else "No"
    else:
        settled = (
            capitalised(listed(map(quoted, filter(None, [finding.choice, *finding.ties])), "or")) or "It is the same"
        )
    if not worth:
        worth = [f"The {frame.subject} depends on {listed((f'the {given.words}' for given in moves_value), most=4)}."]
    return (f"{settled}, whatever {unknown} may be.", *worth)
