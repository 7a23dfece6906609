"""Whether an effect, and the way that its outcome comes about, are the same at every site or in every study."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.data.rows import Rows
from causal_tools.discovery import refutation
from causal_tools.discovery.dependence import dependence
from causal_tools.discovery.refutation import LEVEL, NEGLIGIBLE
from causal_tools.discovery.rivals import MOST_ROWS, SLIGHT, Estimate
from causal_tools.discovery.sample import at_most
from causal_tools.errors import ProblemError
from causal_tools.estimation.planning import plan_rows
from causal_tools.estimation.results import CannotEstimate, Check
from causal_tools.estimation.running import on_its_own_cause
from causal_tools.estimation.terms import name_of, words_for
from causal_tools.network.description import difference
from causal_tools.spec import findings
from causal_tools.spec.findings import Figure, Table

EFFECT, MECHANISM = "Same effect across sites", "Same mechanism across sites"
_MOST_SITES = 50
_FEWEST_ROWS = 20
_ROWS_PER_SITE = 5


@dataclass(frozen=True)
class Sites:
    checks: tuple[Check, ...] = ()
    tables: tuple[Table, ...] = ()
    has_power: bool = False  # Whether an effect that vanished at half of the sites would have shown.
    objection: str | None = None  # Why the estimate cannot stand.


def across_sites(estimate: Estimate) -> Sites:
    problem, plan = estimate.problem, estimate.plan
    if (term := estimate.question.option("site")) is None:
        return Sites()
    if (name := name_of(problem, term)) in (plan.cause, plan.outcome):
        raise ProblemError(f"{name} is the cause or the outcome, so it cannot be the site too. Name another column.")
    if plan.route != "adjustment":
        return Sites((Check(EFFECT, None, "Sites are compared only for an effect that is found by adjustment."),))
    rows = at_most(
        plan_rows(problem, on_its_own_cause(problem, estimate.question, plan)[0], plan, [name]),
        MOST_ROWS,
        estimate.seed,
    )
    site = _as_category(rows[name])
    if len(site.levels) * _ROWS_PER_SITE > rows.size:
        return Sites((Check(EFFECT, None, f"There are too few rows for each {name} to compare them."),))
    if rows.units is not None and rows.units.name == site.name:  # Sites are what is compared, so none is one draw.
        rows = replace(rows, units=None)
    covariates = [other for other in plan.covariates if other != name]
    effect = _effects(estimate, rows.with_column(name, site), name, covariates)
    if name in plan.covariates:
        return effect
    mechanism = _mechanism(estimate, rows, site)
    objection = None
    if (
        mechanism.passed is False
        and (moved := _within_sites(estimate, rows, site)) is not None
        and estimate.is_far_from(moved)
    ):
        words = (
            f"{mechanism.words} Comparing within each {name} would move the effect from "
            f"{difference(estimate.value, estimate.unit)} to about {difference(moved, estimate.unit)}."
        )
        figures = tuple(
            Figure(label=label, value=value, unit=estimate.unit)
            for label, value in (("across sites", estimate.value), ("within sites", moved))
        )
        mechanism, objection = (
            Check(MECHANISM, False, words, figures),
            f"If {name} came before {plan.cause}, adjust for it too, or give it arrows into both.",
        )
    return replace(effect, checks=(*effect.checks, mechanism), objection=objection)


def _as_category(column: Column) -> Column:
    """Sites are often numbered."""
    if column.kind in ("binary", "category", "text"):
        return column
    _, firsts, codes = np.unique(column.values, return_index=True, return_inverse=True)
    levels = tuple(text or "" for text in column.take(firsts).texts())
    return Column(column.name, "category", np.where(np.isnan(column.values), np.nan, codes), levels)


def _quick(estimate: Estimate, rows: Rows, covariates: Sequence[Column]) -> tuple[float, float]:
    from causal_tools.estimation.adjusted.estimate import quick

    return quick(rows[estimate.plan.cause], rows[estimate.plan.outcome], covariates, rows.units)


def _effects(estimate: Estimate, rows: Rows, name: str, covariates: Sequence[str]) -> Sites:
    """Welch's form of Cochran's Q, as a small site's error is itself unsure."""
    from scipy.special import chdtri, chndtr, fdtrc

    site, found = rows[name], []
    levels, counts = np.unique_counts(site.values[~np.isnan(site.values)])
    largest = np.argsort(-counts, kind="stable")[:_MOST_SITES]
    for level in np.sort(levels[largest[counts[largest] >= _FEWEST_ROWS + 2 * len(covariates)]]):
        part = rows.take(np.flatnonzero(site.values == level))
        with suppress(CannotEstimate):
            value, error = _quick(estimate, part, [part[other] for other in covariates])
            count = part.size if part.units is None else len(np.unique(part.units.values))
            if error > 1e-9 * abs(value) and count > 2:
                found.append((site.levels[int(level)], part.size, value, error, count / 2))
    if len(found) < 2:
        return Sites(
            (Check(EFFECT, None, f"Fewer than two values of {name} have rows enough for an estimate of their own."),)
        )
    values, errors, freedoms = np.array([row[2:] for row in found]).T
    weights, count = errors**-2, len(found)
    mean = float(np.average(values, weights=weights))
    q, slack = (
        float(weights @ (values - mean) ** 2),
        float((1 - weights / weights.sum()) ** 2 @ (1 / freedoms)) / (count**2 - 1),
    )
    p_value = fdtrc(count - 1, 1 / (3 * slack), q / (count - 1) / (1 + 2 * (count - 2) * slack))
    differs = p_value <= LEVEL and np.sqrt(max(q - count + 1, 0) / weights.sum()) > SLIGHT * abs(mean)
    ends = float(values.min()), float(values.max())
    span = " to ".join(difference(end, estimate.unit) for end in ends)
    words = (
        f"The effect is not the same for every {name}: it runs from about {span}, so one figure may not carry "
        "over to another."
        if differs
        else f"The effect does not clearly differ across the {count} values of {name} that could be compared."
    )
    columns = (
        findings.Column(label=name),
        findings.Column(label="Rows"),
        *(findings.Column(label=label, unit=estimate.unit) for label in ("Effect", "Standard error")),
    )
    table = Table(title="Straight-line effect at each site", columns=columns, rows=tuple(row[:4] for row in found))
    figures = tuple(Figure(label="at one site", value=end, unit=estimate.unit) for end in ends)
    # Q's shift if the effect were gone from every second site, by size.
    share = weights[np.argsort(weights)[::2]].sum() / weights.sum()
    shift = mean**2 * weights.sum() * share * (1 - share)
    has_power = chndtr(chdtri(count - 1, LEVEL), count - 1, shift) <= 0.2
    return Sites((Check(EFFECT, not differs, words, figures),), (table,), bool(has_power))


def _mechanism(estimate: Estimate, rows: Rows, site: Column) -> Check:
    plan = estimate.plan
    rows = at_most(rows.with_column(site.name, site), refutation.MOST_ROWS, estimate.seed)
    held = (plan.cause, *plan.covariates)
    result = dependence(rows[plan.outcome], rows[site.name], [rows[name] for name in held], rows.units)
    outcome, given = words_for(estimate.problem, plan.outcome), estimate.words(held)
    if result is None:
        return Check(MECHANISM, None, f"The rows cannot separate {site.name} from {given}.")
    if result.p_value <= LEVEL and result.size >= NEGLIGIBLE:
        return Check(MECHANISM, False, f"At the same {given}, {outcome} still differs by {site.name}.")
    return Check(MECHANISM, True, f"At the same {given}, {outcome} does not clearly differ by {site.name}.")


def _within_sites(estimate: Estimate, rows: Rows, site: Column) -> float | None:
    covariates = [rows[name] for name in estimate.plan.covariates]
    try:
        return estimate.value + _quick(estimate, rows, [*covariates, site])[0] - _quick(estimate, rows, covariates)[0]
    except CannotEstimate:
        return None
