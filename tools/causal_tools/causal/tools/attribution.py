"""What happens to single cases: whether a cause was necessary or would suffice, and whom it helps or harms."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from causal_tools.causal.estimates import Estimator
from causal_tools.causal.tools.averaging import causal_tool, finding_of
from causal_tools.causal.tools.contrasts import Contrast, contrast_of
from causal_tools.causal.tools.grounds import with_grounds
from causal_tools.causal.tools.posed import Posed
from causal_tools.errors import ProblemError, TooLarge
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.binding import Bound, Call, InState
from causal_tools.network.facts import MONOTONE, assumptions_of
from causal_tools.network.potentials import Average, Potential, is_a_condition, under
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Finding, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import listed, quoted


def shortfall(wanted: Bound, got: Bound) -> Bound:
    """How far one outcome falls below another, case by case. For events: 1 where only the first happens."""
    return Call("max", (0.0, Call("-", (wanted, got))))


def with_monotony(finding: Finding, problem: Problem) -> Finding:
    assumed = [said.words for said in assumptions_of(problem) if said.kind == MONOTONE]
    if not (assumed and finding.headline and finding.is_knowable):
        return finding
    return finding.model_copy(
        update={"headline": (*finding.headline, f"This takes it as given that {listed(assumed, 'and that')}.")}
    )


def _posed(
    subject: str,
    unit: str | None,
    average: Average,
    contrast: Contrast,
    tables: Callable[[Estimator], tuple[Table, ...]] = lambda _: (),
) -> Posed:
    posed = Posed(subject + contrast.population.words, unit, (average,))

    def answer(estimator: Estimator, explain: bool) -> Finding:
        estimate = estimator.estimate(average)
        finding = with_monotony(finding_of(estimator, posed, estimate, explain), estimator.problem)
        if not (explain and finding.is_knowable):
            return finding
        finding = with_grounds(finding, estimator.problem, posed, estimate, contrast.causes, names_its_set=False)
        return finding.model_copy(update={"tables": tables(estimator)})

    return replace(posed, answer=answer)


def _switch(problem: Problem, question: ArrowQuestion, *, was_treated: bool) -> Posed:
    """Among the cases with one state and one outcome, those that the other state would have turned."""
    contrast = contrast_of(structure(problem), question)
    actual, other = (contrast.treated, contrast.control)[:: 1 if was_treated else -1]
    event, population = contrast.outcome.formula, contrast.population
    if not is_a_condition(event) or not all(isinstance(state, int) for state in actual.values()):
        raise ProblemError("this needs a cause and an outcome with states, as in (drug=yes -> rash=yes).")
    happened, turned = (event, Call("not", (event,)))[:: 1 if was_treated else -1]
    if (
        not was_treated
        and isinstance(event, InState)
        and len(structure(problem).states[getattr(event.variable, "variable", "")]) == 2
    ):
        happened = InState(event.variable, 1 - event.state)
    seen = [*(InState(Potential(name), state) for name, state in actual.items() if isinstance(state, int)), happened]
    average = Average(
        population.mean(under(turned, other)).summands,
        (*population.given, *(under(test, population.settings) for test in seen)),
    )
    outcome = contrast.outcome.words.removeprefix("the chance that ")
    if was_treated:
        subject = (
            f"chance that {contrast.words} made the difference, in a case where it was {contrast.labels[0]} and "
            f"{outcome}"
        )
    else:
        lacking = (
            outcome.replace(" is ", " is not ", 1) if isinstance(event, InState) else f"it is not so that {outcome}"
        )
        case = f"in a case where it was {contrast.labels[1]} and {lacking}"
        subject = f"chance that {contrast.words} would be enough, {case}"
    return _posed(subject, PROBABILITY, average, contrast)


def _share(problem: Problem, question: ArrowQuestion, *, is_harm: bool) -> Posed:
    contrast = contrast_of(structure(problem), question)
    with_it, without = contrast.arm(contrast.treated), contrast.arm(contrast.control)
    helped, harmed = (contrast.population.mean(shortfall(*pair)) for pair in ((with_it, without), (without, with_it)))
    if is_a_condition(contrast.outcome.formula):
        event = contrast.outcome.words.removeprefix("the chance that ")
        good, bad = contrast.labels[:: -1 if is_harm else 1]
        subject = (
            f"share {'harmed' if is_harm else 'helped'} by {contrast.words} ({event} with {quoted(good)}, but not "
            f"with {quoted(bad)})"
        )
    else:
        subject = (
            f"{contrast.outcome.words} that is {'lost' if is_harm else 'gained'} through {contrast.words}, counting "
            f"only those who {'lose' if is_harm else 'gain'}"
        )

    def tables(estimator: Estimator) -> tuple[Table, ...]:
        rows = []
        for label, average in (
            ("Helped", helped),
            ("Harmed", harmed),
            ("Net effect", contrast.change(contrast.treated, contrast.control)),
        ):
            with suppress(TooLarge):
                rows += [(label, *ends)] if (ends := estimator.estimate(average).ends) else []
        columns = (
            Column(label="Cases"),
            *(Column(label=end, unit=contrast.outcome.unit) for end in ("At least", "At most")),
        )
        return (Table(title="Single cases, and the population", columns=columns, rows=tuple(rows)),)

    return _posed(subject, contrast.outcome.unit, harmed if is_harm else helped, contrast, tables)


NECESSITY = causal_tool(
    "necessity",
    {"necessity(drug=yes -> rash=yes)": "Of the cases with both, the share in which the outcome needed the cause"},
    arrow_question,
    lambda problem, question: _switch(problem, question, was_treated=True),
)
SUFFICIENCY = causal_tool(
    "sufficiency",
    {
        "sufficiency(drug=yes -> cured=yes)": (
            "Of the cases with neither, the share in which the cause would bring the outcome"
        )
    },
    arrow_question,
    lambda problem, question: _switch(problem, question, was_treated=False),
)
BENEFIT = causal_tool(
    "benefit",
    {"benefit(drug=yes -> cured=yes)": "The share who have the outcome with the cause, and would not without it"},
    arrow_question,
    lambda problem, question: _share(problem, question, is_harm=False),
)
HARM = causal_tool(
    "harm",
    {"harm(drug=new vs none -> cured=yes)": "The share who lose a good outcome that they would otherwise have had"},
    arrow_question,
    lambda problem, question: _share(problem, question, is_harm=True),
)
