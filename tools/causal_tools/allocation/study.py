"""What the questions about who gains have in common: the columns that may tell rows apart, and each row's score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps

import numpy as np

from causal_tools.data.columns import NO, YES, Column, folded
from causal_tools.data.opening import table_of
from causal_tools.data.rows import Rows
from causal_tools.errors import ProblemError
from causal_tools.estimation.least_squares import Array, Numbers, fit
from causal_tools.estimation.planning import Plan, plan_rows, unknowable
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.reporting import (
    assumption_of,
    checks_table,
    facts_for,
    outcome_in_words,
    uncrowded,
    unit_of,
)
from causal_tools.estimation.results import CannotEstimate, Effect
from causal_tools.estimation.stand_ins import columns_behind, picked_by_outcome
from causal_tools.estimation.terms import name_of, variables_behind, words_for
from causal_tools.estimation.vetting import plan_for
from causal_tools.identification.diagram import graph_of
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.language.distributions import Draws
from causal_tools.network.description import difference
from causal_tools.problem import Problem
from causal_tools.spec.findings import Facts, Finding, Fork, Guarantee
from causal_tools.wording import listed

Run = Callable[[Problem, ArrowQuestion, Draws, bool], Finding]


@dataclass(frozen=True)
class Study:
    plan: Plan
    by: tuple[str, ...]
    rows: Rows  # Only those that have counterparts in the other arm.
    propensity: Array
    modelled: Array  # The effect as the outcome models see it.
    score: Array  # Doubly robust: its mean over rows that are chosen by their covariates is their effect.
    remarks: Remarks
    change: str  # "membership", or "plan (gold rather than basic)".
    outcome: str  # In words.
    unit: str | None

    @property
    def is_treated(self) -> Numbers:
        return np.asarray(self.rows[self.plan.cause].values == 1)

    def clusters(self, rows: Numbers | slice) -> Numbers | None:
        return None if self.rows.units is None else self.rows.units.values[rows]


def refusing(run: Run) -> Run:
    @wraps(run)
    def answer(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
        try:
            return run(problem, question, draws, explain)
        except CannotEstimate as reason:
            return unknowable("This table cannot answer that.", str(reason))

    return answer


def study_of(problem: Problem, question: ArrowQuestion, seed: int, more: Sequence[str] = ()) -> Study | Finding:
    """`more` are other terms that pick rows, and so must have come before the cause too."""
    from causal_tools.estimation.adjusted.scores import scores

    plan = plan_for(problem, question)
    if isinstance(plan, Finding):
        return plan
    by = tuple(sorted({name_of(problem, term) for term in question.listed("by") or ()} or plan.covariates))
    if not by:
        return _ask_for_columns(problem, plan)
    for name in (*by, *more):
        if draws_on(problem, name, plan.cause) or draws_on(problem, name, plan.outcome):
            raise ProblemError(f"{name} was not known before {plan.cause}, so it cannot pick rows. Remove it.")
    if later := _changed_by_the_cause(problem, plan, (*by, *more)):
        return unknowable(f"By the model's arrows, {plan.cause} can change {listed(later)}, so that cannot pick rows.")
    if extra := sorted({*by, *more} - set(plan.covariates)):
        widened = _widened(problem, question, plan, extra)
        if isinstance(widened, Finding):
            return widened
        plan = widened
    rows = plan_rows(problem, question, plan)
    cause, outcome = rows[plan.cause], rows[plan.outcome]
    if cause.kind != "binary":
        raise ProblemError(f"{plan.cause} must have two values here. A condition will do, as in {plan.cause} > limit.")
    for name in (*by, *more):
        if _is_a_copy(rows[name], outcome):
            raise ProblemError(f"{name} is a copy of {plan.outcome}, so it cannot pick rows. Remove it.")
    covariates = [rows[name] for name in plan.covariates]
    options = {"is_randomised": plan.is_randomised, "learner": question.option("learner"), "seed": seed}
    found = scores(cause, outcome, covariates, units=rows.units, **options)  # type: ignore[arg-type]
    kept, is_plain = np.flatnonzero(found.usable), folded(cause.levels[1]) in YES and folded(cause.levels[0]) in NO
    warnings = [*picked_by_outcome(problem, [plan.cause], plan.outcome, question.given), *found.warnings]
    return Study(
        plan,
        by,
        rows if found.usable.all() else rows.take(kept),
        found.propensity[kept],
        (found.treated - found.untreated)[kept],
        found.score[kept],
        Remarks(warnings, [*rows.notes, *found.notes], [*found.checks], [*found.figures]),
        words_for(problem, plan.cause) + ("" if is_plain else f" ({cause.levels[1]} rather than {cause.levels[0]})"),
        outcome_in_words(problem, plan, outcome),
        unit_of(outcome),
    )


def draws_on(problem: Problem, term: str, other: str) -> bool:
    """Whether a term uses every column that the other does. Last year's sales may pick rows for the rise in sales."""
    return columns_behind(problem, other) <= columns_behind(problem, term)


def _changed_by_the_cause(problem: Problem, plan: Plan, names: Sequence[str]) -> list[str]:
    if not (causes := variables_behind(problem, plan.cause)):
        return []
    graph = graph_of(problem)
    later = graph.descendants(graph.mask(causes))
    return [name for name in names if graph.mask(variables_behind(problem, name)) & later]


def _is_a_copy(column: Column, outcome: Column) -> bool:
    both = np.flatnonzero(np.isfinite(column.values + outcome.values))[:10_000]
    first, second = column.values[both], outcome.values[both]
    return len(both) > 10 and bool(first.std() and second.std() and abs(np.corrcoef(first, second)[0, 1]) > 1 - 1e-9)


def _widened(problem: Problem, question: ArrowQuestion, plan: Plan, extra: Sequence[str]) -> Plan | Finding:
    """Whatever picks rows is adjusted for, since the effect is wanted among rows that are alike in it."""
    table = table_of(problem)
    names = ", ".join(f"`{name}`" if table.has(name) else name for name in (*plan.covariates, *extra))
    options = {**dict(question.options), "adjust": f"[{names}]"}
    widened = plan_for(problem, question.model_copy(update={"options": tuple(options.items())}))
    if isinstance(widened, Plan):
        return replace(widened, smallest=plan.smallest)
    if widened.is_knowable:
        return widened
    return unknowable(
        f"By the model's arrows, rows that are picked by {listed(extra)} do not compare like with like.",
        f"Use only columns that {plan.cause} cannot change, and that open no path to {plan.outcome}.",
    )


def _ask_for_columns(problem: Problem, plan: Plan) -> Finding:
    others = [name for name in table_of(problem).names if name not in (plan.cause, plan.outcome)]
    if not others:
        return unknowable(f"The table has no column besides {plan.cause} and {plan.outcome} to tell rows apart by.")
    question = (
        f"Which columns were known before {plan.cause} was given? The other columns are {listed(others, most=20)}. "
        "In a query, write by=[...]."
    )
    return Finding(
        headline=(f"Only what was known before {plan.cause} may tell rows apart, and a table does not show what was.",),
        forks=(Fork(about=plan.cause, question=question, branches=()),),
        facts=Facts(causal_model=f"The effect can be found {plan.words}.", method="Nothing was estimated."),
    )


def gap(remarks: Remarks, label: str, value: float, unit: str | None) -> str:
    """A difference in words, recorded as a figure."""
    rounded = remarks.amount(label, value, unit)
    return difference(value, unit) if rounded.endswith("%") else rounded


def span(remarks: Remarks, label: str, ends: tuple[float, float], unit: str | None) -> str:
    low, high = (
        gap(remarks, f"{label}, 95% {side}", end, unit) for side, end in zip(("from", "to"), ends, strict=True)
    )
    return f"95% interval {low.removesuffix(' percentage points')} to {high}"


def average_of(study: Study, method: str) -> Effect:
    mean = fit(np.ones((study.rows.size, 1)), study.score, clusters=study.clusters(slice(None)))
    return Effect(float(mean.coefficients[0]), mean.interval(0), f"{study.rows.size:,} rows", method, study.rows.size)


def on_average(study: Study, effect: Effect) -> str:
    interval = span(study.remarks, "Average effect", effect.interval or (0, 0), study.unit)
    return f"The average effect is {gap(study.remarks, 'Average effect', effect.value, study.unit)} ({interval})."


def bare_finding(plan: Plan, effect: Effect, unit: str | None, remarks: Remarks) -> Finding:
    error = None if effect.interval is None else (effect.interval[1] - effect.interval[0]) / 2
    return Finding(
        value=effect.value,
        unit=unit,
        interval=effect.interval,
        adjust=plan.smallest,
        guarantee=Guarantee(method="estimate", draws=effect.rows, error=error, gap=None),
        notes=tuple(remarks.notes),
    )


def explained(
    problem: Problem, plan: Plan, effect: Effect, finding: Finding, lines: Sequence[str], remarks: Remarks, **facts: str
) -> Finding:
    """Adds the warnings and the assumption to a tool's own lines, and fills the facts that it does not give."""
    effect = replace(effect, checks=tuple(remarks.checks))
    faults = [check.words for check in effect.checks if check.passed is False and check.words not in remarks.warnings]
    assumption = effect.assumption or assumption_of(problem, plan, effect)
    checked = (figure for check in effect.checks for figure in check.figures)
    update = {
        "headline": (*filter(None, lines), *remarks.warnings, *faults, assumption),
        "figures": tuple(dict.fromkeys((*remarks.figures, *checked))),
        "tables": (*effect.tables, *checks_table(effect.checks)),
        "charts": effect.charts,
        "notes": tuple(remarks.notes),
        "facts": facts_for(problem, plan, effect, finding.unit).model_copy(update=facts),
    }
    return uncrowded(finding.model_copy(update=update), len([*filter(None, lines)]))
