"""What the causal tools share. A tool poses its question as averages; this makes them into a finding."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from causal_tools.causal.asking import can_be_swept, has_open_inputs, with_gaps
from causal_tools.causal.estimates import Estimate, Estimator
from causal_tools.identification.reasons import why_not
from causal_tools.identification.strategy import strategy
from causal_tools.language.distributions import Array, Draws
from causal_tools.network.description import difference, model_facts
from causal_tools.network.potentials import Average, potentials_in, variables_in
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.findings import Facts, Finding, Need
from causal_tools.spec.inputs import Stated
from causal_tools.tool import Batch, Frame, Response, Tool
from causal_tools.wording import amount, capitalised, listed

Question = TypeVar("Question", bound=Spec)

_NO_COUPLING = (
    "No single number can be given: rates say how many cases go each way, and not which ones. Each case's own "
    "mechanism would settle it, and an assumption that the cause never works the other way may."
)


@dataclass(frozen=True)
class Posed:
    """A question, as the averages that answer it."""

    subject: str
    unit: str | None
    averages: tuple[Average, ...]
    # The finding, bare or explained. By default, the first average is the answer.
    answer: Callable[[Estimator, bool], Finding] | None = None
    respond: Callable[[list[Array]], Response] = lambda values: Response(values[0])
    is_a_difference: bool = False
    facts: Mapping[str, str | None] | None = None  # What a choice adds to the disclosures.

    @property
    def causes(self) -> list[str]:
        return list(dict.fromkeys(name for average in self.averages for p in average.potentials for name in p.settings))

    @property
    def outcomes(self) -> list[str]:
        asked = potentials_in(summand for average in self.averages for summand in average.summands)
        return [name for name in dict.fromkeys(potential.variable for potential in asked) if name not in self.causes]

    @property
    def observed(self) -> list[str]:
        return sorted(variables_in(potentials_in(self.averages[0].given)) - {*self.causes, *self.outcomes})

    def shown(self, value: float) -> str:
        return difference(value, self.unit) if self.is_a_difference else amount(value, self.unit)

    def span(self, ends: tuple[float, float]) -> str:
        low, high = map(self.shown, ends)
        return f"between {low.removesuffix(' percentage points')} and {high}"


def causal_tool(
    name: str, usage: Mapping[str, str], parse: Callable[[str], Question], pose: Callable[[Problem, Question], Posed]
) -> Tool[Question]:
    def frame(problem: Problem, question: Question) -> Frame:
        posed = pose(problem, question)
        return Frame(posed.subject, posed.unit, facts_of(problem, posed), posed.facts is not None)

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
    subject = f"The {posed.subject}{',' * (', given that' in posed.subject)}"
    if estimate.value is not None:
        error = estimate.guarantee.error
        margin = f" (± {posed.shown(float(f'{error:.2g}'))})" if error else ""
        return (f"{subject} is {posed.shown(estimate.value)}{margin}.", *luck_in_words(posed, finding))
    if estimate.bounds is None:
        return (f"{subject} cannot be known from this.", *reasons(problem, posed, estimate))
    outer = "" if estimate.guarantee.is_sharp else " These are outer bounds: the narrowest ones may lie inside them."
    return (f"{subject} lies {posed.span(estimate.bounds)}.{outer}", *reasons(problem, posed, estimate))


def luck_in_words(posed: Posed, finding: Finding) -> tuple[str, ...]:
    if finding.interval is None or finding.guarantee.method != "exact":
        return ()
    low, high = finding.interval
    doubt = " So luck alone could explain the difference." * (posed.is_a_difference and low < 0 < high)
    return (f"Allowing for luck in the counts, the 95% interval is {posed.span(finding.interval)}.{doubt}",)


def reasons(problem: Problem, posed: Posed, estimate: Estimate) -> tuple[str, ...]:
    """Why there is no single number, and what would settle it."""
    if estimate.reason:
        return (estimate.reason,)
    why = why_not(problem, posed.causes, posed.outcomes, posed.observed) if posed.causes and posed.outcomes else ()
    if estimate.is_across_worlds:
        return (_NO_COUPLING if estimate.bounds else f"{_NO_COUPLING} Rates for each choice would bound it.", *why[:1])
    if why:
        return why
    if not estimate.is_identified:
        return ("The arrows and hidden causes leave it open, however many cases are observed.",)
    if estimate.bounds:
        return ("The numbers that are known do not fix it. A full table of counts would narrow this.",)
    plan = strategy(problem, posed.causes, posed.outcomes, posed.observed) if posed.causes and posed.outcomes else None
    how = f" It can be found by {plan.words}." if plan else ""
    return (f"It needs more numbers than I can ask for one at a time, such as a table of counts.{how}",)


def with_headline(finding: Finding, *lines: str) -> Finding:
    return finding.model_copy(update={"headline": tuple(map(capitalised, lines))})
