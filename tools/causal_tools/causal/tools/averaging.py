"""What the causal tools share. A tool poses its question as averages; this makes them into a finding."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from causal_tools.causal.asking import can_be_swept, has_open_inputs, with_gaps
from causal_tools.causal.estimates import Estimate, Estimator
from causal_tools.causal.tools.posed import Posed
from causal_tools.causal.tools.reasons import reasons
from causal_tools.language.distributions import Array, Draws
from causal_tools.network.description import model_facts
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.findings import Facts, Finding, Need
from causal_tools.spec.inputs import Stated
from causal_tools.stress.frames import OfADifference
from causal_tools.tool import Batch, Frame, Response, Tool
from causal_tools.wording import capitalised, listed

Question = TypeVar("Question", bound=Spec)


def causal_tool(
    name: str, usage: Mapping[str, str], parse: Callable[[str], Question], pose: Callable[[Problem, Question], Posed]
) -> Tool[Question]:
    def frame(problem: Problem, question: Question) -> Frame:
        posed = pose(problem, question)
        kind = OfADifference if posed.is_a_difference else Frame
        return kind(posed.subject, posed.unit, facts_of(problem, posed), posed.facts is not None)

    def run(problem: Problem, question: Question, draws: Draws, explain: bool) -> Finding:
        posed, estimator = pose(problem, question), Estimator(problem, draws)
        if has_open_inputs(problem):
            return _waiting(problem, posed)
        if posed.answer:
            return posed.answer(estimator, explain)
        return finding_of(estimator, posed, estimator.estimate(posed.averages[0]), explain)

    def respond(problem: Problem, question: Question, batch: Batch, draws: Draws) -> Response:
        posed, estimator = pose(problem, question), Estimator(problem, draws, batch)
        return posed.respond([estimator.values(average) for average in posed.averages])

    def focus(problem: Problem, question: Question) -> tuple[frozenset[str], frozenset[str]]:
        posed = pose(problem, question)
        written = getattr(question, "causes", None)  # Mediators are set too, but their roles are open to doubt.
        causes = (
            posed.causes if written is None else [c for c in posed.causes if any(_names(term, c) for term in written)]
        )
        return frozenset(causes), frozenset(posed.outcomes)

    return Tool(
        name=name,
        usage=usage,
        parse=parse,
        run=run,
        respond=respond,
        frame=frame,
        complete=lambda problem, question: with_gaps(problem, pose(problem, question).averages),
        sweeps=lambda problem, question: can_be_swept(problem, pose(problem, question).averages),
        focus=focus,
    )


def _names(term: str, variable: str) -> bool:
    return term.partition("=")[0].strip("`'\" ").casefold() == variable.casefold()


def facts_of(problem: Problem, posed: Posed, *more: str, method: str | None = None) -> Facts:
    facts = model_facts(problem, ())
    update = {"causal_model": " ".join([*more, facts.causal_model]), "method": method, **(posed.facts or {})}
    return facts.model_copy(update=update)


def _waiting(problem: Problem, posed: Posed) -> Finding:
    """Bounds cannot be swept, so each missing input is asked for."""
    missing = [given for given in problem.missing if not isinstance(given.source, Stated)] or list(problem.missing)
    return Finding(
        unit=posed.unit,
        needs=tuple(Need(input=given.name) for given in missing),
        headline=(f"It depends on {listed((f'the {given.words}' for given in missing), most=4)}.",),
        facts=facts_of(problem, posed, method="Nothing was computed, as inputs are missing."),
    )


def finding_of(estimator: Estimator, posed: Posed, estimate: Estimate, explain: bool) -> Finding:
    value, error = estimate.value, estimate.guarantee.error
    interval = None if value is None or error is None else (value - error, value + error)
    if value is not None and interval is None and explain and estimate.used and posed.averages[1:] == ():
        interval = interval_of(estimator.luck(posed.averages))
    finding = Finding(
        value=value,
        unit=posed.unit,
        interval=interval,
        bounds=estimate.bounds,
        guarantee=estimate.guarantee,
        is_knowable=estimate.ends is not None,
        notes=estimate.notes,
    )
    if not explain:
        return finding
    update = {
        "headline": headline_of(estimator.problem, posed, estimate, finding),
        "figures": estimate.background,
        "facts": facts_of(estimator.problem, posed, method=method_of(estimate)).model_copy(
            update={"uncertainty": " ".join(luck_in_words(posed, finding)) or None}
        ),
    }
    return finding.model_copy(update=update)


def interval_of(draws: Array | None) -> tuple[float, float] | None:
    if draws is None:
        return None
    low, high = np.quantile(draws[0], [0.025, 0.975]).tolist()
    return (low, high) if high > low else None


def method_of(estimate: Estimate) -> str | None:
    if estimate.bounds is None:
        return (
            None
            if estimate.ends or not estimate.reason
            else "The model and its numbers were examined. They give no value."
        )
    return "Exact bounds, by linear programming over " + (
        "all the ways that cases could respond." if estimate.guarantee.is_sharp else "a looser form of the model."
    )


def headline_of(problem: Problem, posed: Posed, estimate: Estimate, finding: Finding) -> tuple[str, ...]:
    subject = posed.opening
    if estimate.value is not None:
        error = estimate.guarantee.error
        margin = f" (± {posed.shown(float(f'{error:.2g}'))})" if error else ""
        return (f"{subject} is {posed.shown(estimate.value)}{margin}.", *luck_in_words(posed, finding))
    if estimate.bounds is None:
        return (f"{subject} cannot be known from this.", *reasons(problem, posed, estimate))
    outer = "" if estimate.guarantee.is_sharp else " (outer bounds: the narrowest may lie inside)"
    return (f"{subject} lies {posed.span(estimate.bounds)}{outer}.", *reasons(problem, posed, estimate))


def luck_in_words(posed: Posed, finding: Finding) -> tuple[str, ...]:
    if finding.interval is None or finding.guarantee.method != "exact":
        return ()
    low, high = finding.interval
    doubt = " So luck alone could explain the difference." * (posed.is_a_difference and low < 0 < high)
    return (f"Allowing for luck in the counts, the 95% interval is {posed.span(finding.interval)}.{doubt}",)


def with_headline(finding: Finding, *lines: str) -> Finding:
    return finding.model_copy(update={"headline": tuple(map(capitalised, lines))})
