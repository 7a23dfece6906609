"""The tool `effect`: the total effect of a cause, on everybody or on a group."""

from dataclasses import replace

import numpy as np

from causal_tools.causal.estimates import Estimate, Estimator
from causal_tools.causal.tools.averaging import causal_tool, finding_of
from causal_tools.causal.tools.compliers import pose_for_compliers, with_complier_effect
from causal_tools.causal.tools.contrasts import Contrast, contrast_of
from causal_tools.causal.tools.grounds import Lead, with_grounds
from causal_tools.causal.tools.posed import Posed
from causal_tools.causal.tools.reversals import with_comparison
from causal_tools.errors import ProblemError
from causal_tools.graphs.adjustment import is_adjustment_set
from causal_tools.identification.diagram import graph_of
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.network.conditions import named
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Figure, Finding
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, capitalised, listed


def _pose(problem: Problem, question: ArrowQuestion) -> Posed:
    contrast = contrast_of(structure(problem), question)
    if question.option("instrument"):
        return pose_for_compliers(problem, question, contrast)
    if (adjusting := question.listed("adjust")) is not None:
        _require_valid(problem, contrast, adjusting)
    subject = f"effect of {contrast.words} on {contrast.outcome.words}{contrast.population.words}"
    posed = Posed(
        subject, contrast.outcome.unit, (contrast.change(contrast.treated, contrast.control),), is_a_difference=True
    )
    return replace(posed, answer=lambda estimator, explain: _answer(estimator, posed, contrast, explain))


def _require_valid(problem: Problem, contrast: Contrast, terms: tuple[str, ...]) -> None:
    """Any valid set gives the same effect, so a valid one changes nothing."""
    graph, names = graph_of(problem), [named(structure(problem), term) for term in terms]
    ends = graph.mask(contrast.causes), graph.mask(contrast.outcome.variables)
    if not (set(names) <= set(graph.names) and is_adjustment_set(graph, *ends, graph.mask(names))):
        raise ProblemError(
            f"by the model's arrows, adjusting for {listed(names) or 'nothing'} does not give this effect. Leave "
            "'adjust' out, and the arrows will choose; adjust(cause -> outcome, by=[...]) says what is wrong."
        )


def _answer(estimator: Estimator, posed: Posed, contrast: Contrast, explain: bool) -> Finding:
    estimate = estimator.estimate(posed.averages[0])
    finding = finding_of(estimator, posed, estimate, explain)
    if estimate.value is None:
        return with_complier_effect(finding, estimator, contrast) if explain and estimate.bounds else finding
    arms = _arms(estimator, contrast) if explain else None
    finding = _in_plain_words(finding, posed, contrast, estimate, arms) if explain else finding
    lead = Lead(estimate.value, arms if posed.unit == PROBABILITY else None)
    finding = with_grounds(finding, estimator.problem, posed, estimate, contrast.causes, lead)
    (cause, *others), population = contrast.causes, contrast.population
    states = contrast.treated[cause], contrast.control[cause]
    if arms and estimate.used and not (others or population.given or population.settings):
        assert isinstance(states[0], int) and isinstance(states[1], int)
        return with_comparison(finding, estimator, cause, (states[0], states[1]), contrast.outcome, arms)
    return finding


def _arms(estimator: Estimator, contrast: Contrast) -> tuple[float, float] | None:
    one, other = (
        estimator.point(contrast.population.mean(contrast.arm(s))) for s in (contrast.treated, contrast.control)
    )
    return None if one is None or other is None or np.isnan(one + other) else (one, other)


def _in_plain_words(
    finding: Finding, posed: Posed, contrast: Contrast, estimate: Estimate, arms: tuple[float, float] | None
) -> Finding:
    value, outcome = estimate.value or 0.0, contrast.outcome
    if estimate.guarantee.error:
        return finding
    change = (
        f"{'raises' if value > 0 else 'lowers'} {outcome.words} by {posed.shown(abs(value))}"
        if value
        else f"does not change {outcome.words}"
    )
    levels = f": {amount(arms[0], outcome.unit)} against {amount(arms[1], outcome.unit)}" if arms and value else ""
    sentence = f"{capitalised(contrast.words)} {change}{contrast.population.words}{levels}."
    figures = [
        Figure(label=label, value=arm, unit=outcome.unit)
        for label, arm in zip(contrast.labels, arms or (), strict=False)
    ]
    figures.append(Figure(label="size of the effect", value=abs(value), unit=outcome.unit))
    return finding.model_copy(
        update={"headline": (sentence, *finding.headline[1:]), "figures": (*finding.figures, *figures)}
    )


EFFECT = causal_tool(
    "effect",
    {
        "effect(drug -> cured)": (
            "The total effect of a cause: yes minus no. Bounds, where no single number can be known"
        ),
        "effect(drug=new vs old -> outcome=cured | sex=male)": "The same between named states, within a group",
        "effect(drug -> cured | drug=yes)": "The effect on those who were treated",
        "effect(drug -> cured, instrument=[offer])": "The effect on those whom an instrument moves: the compliers",
    },
    lambda arguments: arrow_question(arguments, ("adjust", "instrument")),
    _pose,
)
