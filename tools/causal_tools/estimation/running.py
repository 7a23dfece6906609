"""Carry out a plan: read its rows, and hand them to the estimator that its route or design calls for."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.data.opening import table_of
from causal_tools.data.rows import Rows
from causal_tools.errors import ProblemError, unknown
from causal_tools.estimation.planning import Plan, plan_rows
from causal_tools.estimation.results import Effect
from causal_tools.estimation.terms import cause_of, doses_of, name_of, number_in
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
        if picked := [term for term in question.given if name_of_left(problem, term) != plan.cause]:
            effect = replace(effect, population=f"{effect.population} with {listed(picked)}")
        none = np.zeros(0, int)
        results[key] = Result(
            replace(effect, notes=(*rows.notes, *effect.notes)),
            rows[plan.cause].take(none),
            rows[plan.outcome].take(none),
        )
    return results[key]


def on_its_own_cause(problem: Problem, question: ArrowQuestion, plan: Plan) -> tuple[ArrowQuestion, Population | None]:
    """`| x=yes` names the population to average over. As a filter it would leave nothing to compare with."""
    own = [term for term in question.given if "=" in term and name_of_left(problem, term) == plan.cause]
    written = question.option("population")
    if written is not None and written not in _POPULATIONS:
        raise ProblemError(unknown("population", written, _POPULATIONS))
    if not own:
        return question, _POPULATIONS.get(written or "")
    rest = question.model_copy(update={"given": tuple(term for term in question.given if term not in own)})
    column = plan_rows(problem, rest, replace(plan, covariates=(), by_way_of=()))[plan.cause]
    position = column.position(cause_of(problem, (own[0],)).levels[0]) if column.kind == "binary" else None
    if position is None or len(own) > 1 or written:
        return question, _POPULATIONS.get(written or "")
    return rest, "treated" if position else "untreated"


def name_of_left(problem: Problem, term: str) -> str | None:
    left = term.partition("=")[0].strip(" `")
    return table_of(problem).find(left) or left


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
    return estimate(
        *columns, is_randomised=plan.is_randomised, population=population, method=question.option("method"), **shared
    )


def _named(problem: Problem, question: ArrowQuestion, option: str) -> str | None:
    return None if (term := question.option(option)) in (None, "none") else name_of(problem, term or "")


def _number(problem: Problem, question: ArrowQuestion, option: str) -> float | None:
    return None if (text := question.option(option)) is None else number_in(problem, text, option)


def _designed(problem: Problem, question: ArrowQuestion, plan: Plan) -> tuple[Effect, Rows]:
    _refuse(question, "this design", "instrument", "through", "learner")
    if question.option("population") not in (None, "treated"):
        raise ProblemError("this design gives the effect for one population only. Remove 'population'.")
    if (cutoff := _number(problem, question, "cutoff")) is None:
        return _over_time(problem, question, plan)
    from causal_tools.estimation.designs.discontinuity import discontinuity

    _refuse(question, "a discontinuity", "after", "time", "method", "predictors", "at")
    running = _named(problem, question, "running") or plan.cause
    rows = plan_rows(problem, question, plan, [running])
    if rows[running].kind not in ("number", "date"):
        raise ProblemError(f"{running} is no number that a cutoff could divide. Name the one that is, with running=.")
    cause = None if running == plan.cause else rows[plan.cause]
    covariates, bandwidth = _columns(rows, plan.covariates), _number(problem, question, "bandwidth")
    return discontinuity(
        rows[running],
        rows[plan.outcome],
        cutoff,
        cause=cause,
        covariates=covariates,
        bandwidth=bandwidth,
        units=rows.units,
    ), rows


def _over_time(problem: Problem, question: ArrowQuestion, plan: Plan) -> tuple[Effect, Rows]:
    from causal_tools.estimation.designs.differences import before_and_after, panel
    from causal_tools.estimation.designs.synthetic import synthetic_control

    _refuse(question, "a comparison over time", "running", "bandwidth")
    after, time, method = (
        _named(problem, question, "after"),
        _named(problem, question, "time"),
        question.option("method"),
    )
    if method not in (None, SYNTHETIC, PANEL):
        raise ProblemError(unknown("method over time called", method or "", (SYNTHETIC, PANEL)))
    predictors = tuple(name_of(problem, term) for term in question.listed("predictors") or ())
    rows = plan_rows(problem, question, plan, [*filter(None, [after, time]), *predictors])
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
        at = _number(problem, question, "at")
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
