"""The effect on those whom an instrument moves (Imbens and Angrist 1994)."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from causal_tools.causal.estimates import Estimate, Estimator
from causal_tools.causal.tools.averaging import facts_of, finding_of, interval_of, luck_in_words
from causal_tools.causal.tools.contrasts import Contrast
from causal_tools.causal.tools.posed import Posed
from causal_tools.equations import abduction
from causal_tools.errors import ProblemError
from causal_tools.graphs.instruments import is_instrument
from causal_tools.identification.diagram import graph_of
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.language.binding import InState
from causal_tools.language.distributions import Array
from causal_tools.network.conditions import named
from causal_tools.network.potentials import Potential, negative, under
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Figure, Finding
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.tool import Response
from causal_tools.wording import listed, percent


def pose_for_compliers(problem: Problem, question: ArrowQuestion, contrast: Contrast) -> Posed:
    model = structure(problem)
    instruments, adjusting = (
        [named(model, term) for term in question.listed(key) or ()] for key in ("instrument", "adjust")
    )
    if (
        any(len(model.states.get(name, ())) != 2 for name in (*instruments, *contrast.causes))
        or len(instruments) + len(contrast.causes) != 2
    ):
        raise ProblemError(
            "from stated rates, the effect on compliers needs one instrument and one cause, each with two states."
        )
    if not _is_valid(problem, contrast, instruments[0], adjusting):
        raise ProblemError(
            f"by the model's arrows, {instruments[0]} is no instrument for this effect, given "
            f"{listed(adjusting) or 'nothing else'}. "
            "instruments(cause -> outcome) lists those that are, and what to put in 'adjust'."
        )
    return _posed(problem, contrast, instruments[0])


def _is_valid(problem: Problem, contrast: Contrast, instrument: str, adjusting: list[str]) -> bool:
    graph = graph_of(problem)
    z, x, y, given = map(graph.mask, ([instrument], contrast.causes, contrast.outcome.variables, adjusting))
    return is_instrument(graph, z, x, y, given)


def _posed(problem: Problem, contrast: Contrast, instrument: str) -> Posed:
    model, (cause,) = structure(problem), contrast.causes
    state = contrast.treated[cause]
    assert isinstance(state, int)
    taken = InState(Potential(cause), state)
    uptake = contrast.population.mean(under(taken, {instrument: 0}), negative(under(taken, {instrument: 1})))
    among = f", among those for whom {model.variables[instrument].words} decides {model.variables[cause].words}"
    posed = Posed(
        f"effect of {contrast.words} on {contrast.outcome.words}{among}{contrast.population.words}",
        contrast.outcome.unit,
        (contrast.change({instrument: 0}, {instrument: 1}), uptake),
        respond=lambda values: Response(_ratio(*values)),
        is_a_difference=True,
    )
    return replace(posed, answer=lambda estimator, explain: _answer(estimator, posed, contrast, instrument, explain))


def _ratio(change: Array, uptake: Array) -> Array:
    return np.asarray(change / np.where(uptake == 0, np.nan, uptake))


def _estimate(estimator: Estimator, posed: Posed, contrast: Contrast, instrument: str) -> Estimate:
    model = structure(estimator.problem)
    name, cause = model.variables[instrument].words, model.variables[contrast.causes[0]].words
    change, uptake = map(estimator.estimate, posed.averages)
    if change.value is None or uptake.value is None:
        return Estimate(reason=f"The effects of {name} itself, on {cause} and on the outcome, are not known.")
    if uptake.value == 0:
        return Estimate(reason=f"The instrument, {name}, does not move {cause} at all.")
    if posed.unit == PROBABILITY and abs(change.value) > abs(uptake.value) + 1e-9:
        return Estimate(
            reason=f"The outcome moves more than {cause} does, so {name} is invalid as an instrument, or moves people "
            "both ways."
        )
    return replace(change, ends=(change.value / uptake.value,) * 2)


def _answer(estimator: Estimator, posed: Posed, contrast: Contrast, instrument: str, explain: bool) -> Finding:
    estimate = _estimate(estimator, posed, contrast, instrument)
    everybody = estimator.estimate(contrast.change(contrast.treated, contrast.control))
    is_refuted = everybody.reason and not abduction.applies(estimator.problem, posed.averages[0])
    finding = finding_of(estimator, posed, everybody if is_refuted else estimate, explain)
    if not explain or finding.value is None:
        return finding
    model = structure(estimator.problem)
    name, cause = model.variables[instrument].words, model.variables[contrast.causes[0]].words
    share = abs(estimator.estimate(posed.averages[1]).value or 0)
    reach = f"The instrument switches {percent(share)} of all cases."
    figures = [Figure(label="share that the instrument switches", value=share, unit=PROBABILITY)]
    if everybody.bounds:
        reach += f" For everybody, the effect lies {posed.span(everybody.bounds)}."
        ends = zip(("least", "greatest"), everybody.bounds, strict=True)
        figures += [Figure(label=f"{end} effect on everybody", value=at, unit=posed.unit) for end, at in ends]
    assumption = (
        f"This assumes that {name} acts only through {cause}, shares no hidden cause with the outcome, and moves "
        "nobody the other way."
    )
    finding, luck = _with_luck(finding, estimator, posed, cause)
    return finding.model_copy(
        update={
            "headline": (*finding.headline, *luck, reach, assumption),
            "figures": tuple(figures),
            "facts": facts_of(estimator.problem, posed, assumption),
        }
    )


def _with_luck(finding: Finding, estimator: Estimator, posed: Posed, cause: str) -> tuple[Finding, tuple[str, ...]]:
    if (draws := estimator.luck(posed.averages)) is None:
        return finding, ()
    if np.prod(interval_of(draws[1:]) or (0,)) <= 0:
        weak = f"Luck in the counts could explain all of the change in {cause}, so the true effect could be anything."
        return finding, (weak,)
    finding = finding.model_copy(update={"interval": interval_of(_ratio(draws[0], draws[1])[np.newaxis])})
    return finding, luck_in_words(posed, finding)


def with_complier_effect(finding: Finding, estimator: Estimator, contrast: Contrast) -> Finding:
    """Where the effect on everybody is only bounded, an instrument may still give a number for some."""
    problem, model = estimator.problem, structure(estimator.problem)
    if len(contrast.causes) > 1 or len(model.states.get(contrast.causes[0], ())) != 2:
        return finding
    for name in estimator.knowledge.setup.graph.named(estimator.knowledge.variables):
        if (
            name not in (*contrast.causes, *contrast.outcome.variables)
            and len(model.states.get(name, ())) == 2
            and _is_valid(problem, contrast, name, [])
        ):
            posed = _posed(problem, contrast, name)
            with suppress(ProblemError):
                if (value := _estimate(estimator, posed, contrast, name).value) is not None:
                    line = (
                        f"If {model.variables[name].words} moves nobody the other way, the effect on those whom it "
                        f"switches is {posed.shown(value)}."
                    )
                    figure = Figure(label="effect on compliers", value=value, unit=posed.unit)
                    return finding.model_copy(
                        update={"headline": (*finding.headline, line), "figures": (*finding.figures, figure)}
                    )
    return finding
