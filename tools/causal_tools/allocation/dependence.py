"""The tool `dependence`: how an outcome would move as a numeric cause is set higher."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from causal_tools.allocation.response import Response, response_in
from causal_tools.allocation.study import bare_finding, explained, gap, refusing, span
from causal_tools.allocation.surfaces import solved
from causal_tools.data.tool import data_tool
from causal_tools.errors import ProblemError
from causal_tools.estimation.least_squares import Array, Numbers, interval
from causal_tools.estimation.planning import OPTIONS, plan_rows
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.reporting import outcome_in_words, unit_of
from causal_tools.estimation.results import CannotEstimate, Effect
from causal_tools.estimation.stand_ins import picked_by_outcome
from causal_tools.estimation.terms import cause_of, words_for
from causal_tools.estimation.vetting import plan_for
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Curve, CurveChart, Finding, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import capitalised

_POINTS, _ROWS_DRAWN = 25, 30
_TAIL = 0.05  # So few rows lie beyond each end that a curve there would be guesswork.
_METHOD = "splines in the cause and the covariates and in their pairs, averaged over the rows"


@refusing
def _run(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    if cause_of(problem, question.causes).levels:
        raise ProblemError("dependence follows a cause over all its values. Name the column alone, or use effect().")
    plan = plan_for(problem, question)
    if isinstance(plan, Finding):
        return plan
    rows = plan_rows(problem, question, plan)
    remarks = Remarks(picked_by_outcome(problem, [plan.cause], plan.outcome, question.given), [*rows.notes])
    response = response_in(rows, [plan.cause], plan.outcome, plan.covariates, remarks, draws.seed)
    ends, size = np.quantile(response.points, [_TAIL, 1 - _TAIL], method="nearest"), len(response.outcome)
    if ends[0] == ends[1]:
        raise CannotEstimate(f"Nearly every row has the same {plan.cause}. Compare those with the rest, by effect().")
    grid = np.linspace(ends[0], ends[1], _POINTS)
    # A jackknife, since a bootstrap understates the error near the ends, where each row has much leverage.
    groups = response.groups(draws.seed)
    found, *redrawn = (
        solved(response.terms, response.outcome, response.penalties, (groups != left_out).astype(float))
        for left_out in range(-1, groups.max() + 1)
    )
    terms, unit = response.average_terms(grid[:, None]), unit_of(rows[plan.outcome])
    limits = (0, 1) if unit == PROBABILITY else (-np.inf, np.inf)
    curve, rivals = np.clip(terms @ found, *limits), np.clip(np.array(redrawn) @ terms.T, *limits)

    def around(value: float, refits: Array) -> tuple[float, float]:
        return interval(value, float(np.sqrt(refits.var() * (len(refits) - 1))), len(refits) - 1)

    def change(start: int, end: int) -> tuple[float, tuple[float, float]]:
        value = float(curve[end] - curve[start])
        return value, around(value, rivals[:, end] - rivals[:, start])

    effect = Effect(*change(0, -1), f"{size:,} rows", _METHOD, size)
    cause, outcome, dose = (
        words_for(problem, plan.cause),
        outcome_in_words(problem, plan, rows[plan.outcome]),
        rows[plan.cause].unit,
    )
    low, high = (
        remarks.amount(f"{label} {cause}", end, dose) for label, end in zip(("Low", "High"), ends, strict=True)
    )
    remarks.notes.append(
        f"The value is for {cause} at {high} rather than {low}. A twentieth of the rows lie beyond each end."
    )
    finding = bare_finding(plan, effect, unit, remarks)
    if not explain:
        return finding
    moves = (
        f"{'raise' if effect.value > 0 else 'lower'} {outcome} by "
        f"{gap(remarks, 'Size of the change', abs(effect.value), unit)}"
    )
    lines = [
        (
            f"Raising {cause} from {low} to {high} is estimated to {moves} "
            f"({span(remarks, 'Change', change(0, -1)[1], unit)})."
        )
    ]
    for words, sign in (("highest", 1), ("lowest", -1)):
        turn = int((sign * curve).argmax())
        if all(min(sign * end for end in change(edge, turn)[1]) > 0 for edge in (0, -1)):
            lines.append(
                f"The curve turns: {outcome} is {words} with {cause} near "
                f"{remarks.amount(f'Where it is {words}', grid[turn], dose)}."
            )
    band = np.clip(
        [around(value, refits) for value, refits in zip(curve, rivals.T, strict=True)],
        *limits,
    )
    x, y = Column(label=cause, unit=dose), Column(label=outcome.removeprefix("the "), unit=unit)
    series = [
        Curve(
            label="Set for every row (partial dependence)", x=tuple(grid), y=tuple(curve), band=tuple(map(tuple, band))
        )
    ]
    if response.covariates:
        local = _accumulated(response, found, grid)
        series.append(
            Curve(
                label="Nudged for nearby rows (ALE)",
                x=tuple(grid),
                y=tuple(np.clip(local - local.mean() + curve.mean(), *limits)),
            )
        )
        drawn = np.random.default_rng(draws.seed).choice(size, _ROWS_DRAWN, replace=False)
        each = np.clip([_predicted(response, found, drawn, np.full(len(drawn), point)) for point in grid], *limits)
        series += [Curve(label="Single rows (ICE)", x=tuple(grid), y=tuple(one), is_faint=True) for one in each.T]
    columns = (
        *(column.model_copy(update={"label": capitalised(column.label)}) for column in (x, y)),
        Column(label="95% from", unit=unit),
        Column(label="to", unit=unit),
    )
    table = Table(
        title="Along the curve",
        columns=columns,
        rows=tuple(map(tuple, np.column_stack([grid, curve, band])[::4].tolist())),
    )
    chart = CurveChart(title=f"How {y.label} depends on {cause}", x=x, y=y, series=tuple(series))
    guarantee = (
        "None beyond the intervals, each of which is for one point, and which hold only if the response is smooth."
    )
    return explained(
        problem, plan, replace(effect, tables=(table,), charts=(chart,)), finding, lines, remarks, guarantee=guarantee
    )


def _predicted(response: Response, coefficients: Array, rows: Numbers, doses: Array) -> Array:
    return (
        response.basis.at([doses, *(column.values[rows].astype(float) for column in response.covariates)])
        @ coefficients
    )


def _accumulated(response: Response, coefficients: Array, grid: Array) -> Array:
    """Apley and Zhu (2020): each step is averaged over the rows that are nearest to it, with no extrapolation."""
    doses, steps = response.points[:, 0], [0.0]
    for start, end in pairwise(grid):
        distance = np.abs(doses - (start + end) / 2)
        near = np.flatnonzero(distance <= max((end - start) / 2, distance.min()))
        lower, upper = (_predicted(response, coefficients, near, np.full(len(near), dose)) for dose in (start, end))
        steps.append(float((upper - lower).mean()))
    return np.cumsum(steps)


DEPENDENCE = data_tool(
    "dependence",
    {"dependence(price -> sales)": "The curve of an outcome as a numeric cause is set higher, with ICE and ALE plots"},
    lambda arguments: arrow_question(arguments, OPTIONS),
    _run,
)
