"""Carry out a plan: read its rows, and hand them to the estimator that its route or design calls for."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from causal_tools.data.columns import Column, as_days
from causal_tools.data.opening import table_of
from causal_tools.data.rows import Rows, rows_of
from causal_tools.errors import ProblemError, unknown
from causal_tools.estimation.planning import Plan, plan_rows
from causal_tools.estimation.results import Effect
from causal_tools.estimation.stand_ins import columns_behind, picked_by_outcome
from causal_tools.estimation.terms import cause_of, doses_of, name_of, number_in, point_on
from causal_tools.language.arguments import unquoted
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.memo import remembered
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed

Population = Literal["all", "treated", "untreated"]

_POPULATIONS: dict[str, Population] = {
    "all": "all",
    "treated": "treated",
    "untreated": "untreated",
    "control": "untreated",
}
_FEWEST_EARLIER_PERIODS = 5  # For one treated unit to get a synthetic control unasked.
SYNTHETIC, PANEL = "synthetic", "fixed_effects"


@dataclass(frozen=True)
class Result:
    effect: Effect
    cause: Column  # With no values: only its kind, levels and unit are kept.
    outcome: Column


@remembered
def _results(table: object) -> dict[object, Result]:
    """Two readings and the advice often ask one thing. The results go when the table does."""
    return {}


def result_of(problem: Problem, question: ArrowQuestion, plan: Plan, seed: int) -> Result:
    """Raises CannotEstimate."""
    formulas = tuple(v for v in problem.model.variables if structure(problem).has_a_mechanism(v.name))
    numbers = tuple((given.name, given.central) for given in problem.inputs)
    key = question, replace(plan, guessed=(), words="", smallest=()), formulas, numbers, seed
    results = _results(table_of(problem))
    if key not in results:
        effect, rows = (
            _designed(problem, question, plan) if plan.route == "design" else _estimated(problem, question, plan, seed)
        )
        picked = question.given if plan.route == "design" else on_its_own_cause(problem, question, plan)[0].given
        if picked:
            effect = replace(effect, population=f"{effect.population} with {listed(picked)}")
            effect = replace(
                effect, warnings=(*picked_by_outcome(problem, [plan.cause], plan.outcome, picked), *effect.warnings)
            )
        none = np.zeros(0, int)
        results[key] = Result(
            replace(effect, notes=(*rows.notes, *effect.notes)),
            rows[plan.cause].take(none),
            rows[plan.outcome].take(none),
        )
    return results[key]


def on_its_own_cause(problem: Problem, question: ArrowQuestion, plan: Plan) -> tuple[ArrowQuestion, Population | None]:
    """`| x=yes` names the population to average over. As a filter it would leave nothing to compare with."""
    written = question.option("population")
    if written is not None and written not in _POPULATIONS:
        raise ProblemError(unknown("population", written, _POPULATIONS))
    own = [term for term in question.given if columns_behind(problem, term) == columns_behind(problem, plan.cause)]
    if len(own) != 1 or written:
        return question, _POPULATIONS.get(written or "")
    rest = question.model_copy(update={"given": tuple(term for term in question.given if term not in own)})
    rows = plan_rows(problem, rest, replace(plan, covariates=(), by_way_of=()))
    if rows[plan.cause].kind == "binary":
        # The condition is read on all the rows, as the level that it names may be one that the contrast leaves out.
        picked = rows_of(problem, [plan.cause], question.given, count=question.option("count"), unit="none").positions
        is_picked = np.isin(rows.positions, picked)
        for population in ("untreated", "treated"):
            if np.array_equal(is_picked, rows[plan.cause].values == (population == "treated")):
                return rest, _POPULATIONS[population]
    return question, None


def _columns(rows: Rows, names: tuple[str, ...]) -> list[Column]:
    return [rows[name] for name in names]


def _refuse(question: ArrowQuestion, design: str, *options: str) -> None:
    for option in options:
        if question.option(option) is not None:
            raise ProblemError(f"the option {option} has no meaning for {design}. Remove it.")


def _estimated(problem: Problem, question: ArrowQuestion, plan: Plan, seed: int) -> tuple[Effect, Rows]:
    _refuse(question, "this design", "running", "bandwidth", "predictors", "at")
    question, population = on_its_own_cause(problem, question, plan)
    rows = plan_rows(problem, question, plan)
    cause, outcome, covariates = rows[plan.cause], rows[plan.outcome], _columns(rows, plan.covariates)
    doses = doses_of(problem, cause_of(problem, question.causes), cause)
    if plan.route == "adjustment":
        return _adjusted(question, plan, rows, population, doses, seed), rows
    if population not in (None, "all") or doses:
        raise ProblemError(
            f"by {plan.route}, the effect is for one population and one unit of the cause. Name neither."
        )
    is_linear = question.option("method") == "regression"  # Both routes are regressions already.
    _refuse(question, f"an effect by {plan.route}", "learner", *["method"] * (not is_linear))
    if plan.route == "instrument":
        from causal_tools.estimation.designs.instruments import two_stage

        return two_stage(cause, outcome, _columns(rows, plan.by_way_of), covariates, units=rows.units), rows
    from causal_tools.estimation.designs.front_door import front_door

    return front_door(cause, outcome, _columns(rows, plan.by_way_of), covariates, units=rows.units, seed=seed), rows


def _adjusted(
    question: ArrowQuestion,
    plan: Plan,
    rows: Rows,
    population: Population | None,
    doses: tuple[float, float] | None,
    seed: int,
) -> Effect:
    from causal_tools.estimation.adjusted.estimate import dose_response, estimate

    columns = rows[plan.cause], rows[plan.outcome], _columns(rows, plan.covariates)
    shared: dict[str, Any] = {"units": rows.units, "learner": question.option("learner"), "seed": seed}
    if doses:
        _refuse(question, "a contrast of two doses", "method", "population")
        return dose_response(*columns, between=doses, **shared)
    shared |= {"method": question.option("method"), "modifiers": _columns(rows, plan.modifiers)}
    return estimate(*columns, is_randomised=plan.is_randomised, population=population, **shared)


def _named(problem: Problem, question: ArrowQuestion, option: str) -> str | None:
    return None if (term := question.option(option)) in (None, "none") else name_of(problem, term or "")


def _number(problem: Problem, question: ArrowQuestion, option: str) -> float | None:
    return None if (text := question.option(option)) is None else number_in(problem, text, option)


def _design_rows(problem: Problem, question: ArrowQuestion, plan: Plan, more: list[str]) -> Rows:
    rows = plan_rows(problem, question, plan, more)
    if doses_of(problem, cause_of(problem, question.causes), rows[plan.cause]):
        raise ProblemError(f"this design cannot compare two doses. Write {plan.cause} alone.")
    return rows


def _after(problem: Problem, question: ArrowQuestion, time: str | None) -> str | None:
    """A date stands for the condition that the time has reached it."""
    if as_days(day := unquoted(question.option("after") or "")) is None:
        return _named(problem, question, "after")
    if time is None:
        raise ProblemError(f"got after={day}, which needs the column of dates. Add time=COLUMN.")
    return f"`{time}` >= '{day}'"


def _later(column: Column) -> Column:
    """1 in the later of two periods. Words such as Spring and Autumn do not say which that is."""
    from causal_tools.data.kinds import is_ordered  # Imports polars.

    if column.kind == "date" and len(days := np.unique(column.values[~np.isnan(column.values)])) == 2:
        levels = tuple(map(str, replace(column, values=days).texts()))
        return replace(column, kind="binary", values=(column.values - days[0]) / (days[1] - days[0]), levels=levels)
    if column.kind == "binary" and not is_ordered(column):
        raise ProblemError(
            f"which of {listed(column.levels)} came later? Name it, as in after=`{column.name}`='{column.levels[1]}'."
        )
    return column


def _designed(problem: Problem, question: ArrowQuestion, plan: Plan) -> tuple[Effect, Rows]:
    _refuse(question, "this design", "instrument", "through", "learner")
    if question.option("population") not in (None, "treated"):
        raise ProblemError("this design gives the effect for one population only. Remove 'population'.")
    if (cutoff := question.option("cutoff")) is None:
        return _over_time(problem, question, plan)
    from causal_tools.estimation.designs.discontinuity import discontinuity

    _refuse(question, "a discontinuity", "after", "time", "method", "predictors", "at")
    running = _named(problem, question, "running") or plan.cause
    rows = _design_rows(problem, question, plan, [running])
    if rows[running].kind not in ("number", "date"):
        raise ProblemError(f"{running} is no number that a cutoff could divide. Name the one that is, with running=.")
    cause = None if running == plan.cause else rows[plan.cause]
    covariates, bandwidth = _columns(rows, plan.covariates), _number(problem, question, "bandwidth")
    return discontinuity(
        rows[running],
        rows[plan.outcome],
        point_on(problem, rows[running], cutoff, "cutoff"),
        cause=cause,
        covariates=covariates,
        bandwidth=bandwidth,
        units=rows.units,
    ), rows


def _over_time(problem: Problem, question: ArrowQuestion, plan: Plan) -> tuple[Effect, Rows]:
    from causal_tools.estimation.designs.differences import before_and_after, panel
    from causal_tools.estimation.designs.synthetic import synthetic_control

    _refuse(question, "a comparison over time", "running", "bandwidth")
    time, method = _named(problem, question, "time"), question.option("method")
    after = _after(problem, question, time)
    if method not in (None, SYNTHETIC, PANEL):
        raise ProblemError(unknown("method over time called", method or "", (SYNTHETIC, PANEL)))
    predictors = tuple(name_of(problem, term) for term in question.listed("predictors") or ())
    rows = _design_rows(problem, question, plan, [*filter(None, [after, time]), *predictors])
    rows = rows.with_column(after, _later(rows[after])) if after else rows
    cause, outcome, covariates = rows[plan.cause], rows[plan.outcome], _columns(rows, plan.covariates)
    if after and not {cause.kind, rows[after].kind} == {"binary"}:
        raise ProblemError(
            f"{plan.cause} and {after} must each have two values. A condition will do, as in after=year >= 2020."
        )
    if not (time and rows.units) and after and method is None:
        _refuse(question, "a comparison before and after", "predictors", "at")
        return before_and_after(cause, outcome, rows[after], covariates=covariates, units=rows.units), rows
    if rows.units is None or (method == SYNTHETIC and not time):
        raise ProblemError(
            "this needs to know which rows are the same unit, and when. Give unit=COLUMN and time=COLUMN."
        )
    exposed = replace(cause, values=cause.values * rows[after].values) if after else cause
    if time and (method == SYNTHETIC or (method is None and _has_one_treated_unit(exposed, rows.units, rows[time]))):
        at = None if (text := question.option("at")) is None else point_on(problem, rows[time], text, "at")
        return synthetic_control(
            exposed, outcome, rows.units, rows[time], predictors=_columns(rows, predictors), at=at
        ), rows
    _refuse(question, "fixed effects", "predictors", "at")
    return panel(exposed, outcome, rows.units, rows[time] if time else None, covariates=covariates), rows


def _has_one_treated_unit(exposed: Column, units: Column, time: Column) -> bool:
    is_treated = exposed.values == 1
    if exposed.kind != "binary" or len(np.unique(units.values[is_treated])) != 1:
        return False
    return len(np.unique(time.values[time.values < np.nanmin(time.values[is_treated])])) >= _FEWEST_EARLIER_PERIODS
