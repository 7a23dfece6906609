"""Differences in differences: two groups before and after, and panels of units over time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.errors import ProblemError
from causal_tools.estimation.designs.fixed_effects import Estimate, Grid, judged, share_of, slopes
from causal_tools.estimation.designs.imputation import event_study, imputed, periods_since
from causal_tools.estimation.designs.sample import Codes, Mask, codes, complete, doses, terms, varying
from causal_tools.estimation.least_squares import Array, fit
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate, Effect

_FEW_UNITS = 5  # Degrees of freedom.
_NEGATIVE_WEIGHT = 0.05


def before_and_after(
    group: Column, outcome: Column, after: Column, *, covariates: Sequence[Column] = (), units: Column | None = None
) -> Effect:
    """The change in the treated group, less the change in the other."""
    remarks = Remarks()
    keep = complete([group, outcome, after, *covariates, units], group, remarks)
    for column in (group, after):
        varying(np.asarray(column.values[keep], dtype=np.float64), column.name)
        if column.kind != "binary":
            raise ProblemError(f"{column.name} has more than two values. Give a condition, as in {column.name} >= 1.")
    treated, later, result = doses(group)[keep], doses(after)[keep], outcome.numbers()[keep]
    corner = (2 * treated + later).astype(np.intp)
    labels = [(f"{group.name}={one}", f"{after.name}={two}") for one in group.levels for two in after.levels]
    if not (sizes := np.bincount(corner, minlength=4)).all():
        raise CannotEstimate(
            f"No row has {' and '.join(labels[sizes.argmin()])}. Both groups must be seen before and after, so "
            f"{group.name} must mark the treated group in both periods."
        )
    others, both = np.column_stack([np.ones(len(result)), treated, later, terms(covariates, keep)]), treated * later
    whole = fit(np.column_stack([others, both]), result)
    if not whole.kept[-1]:
        raise CannotEstimate("The covariates single out the treated rows, so no comparison is left. Use fewer.")
    own = fit(others, both).residuals
    grid = Grid(np.arange(len(result)) if units is None else codes(units.values[keep]), corner, keep[keep])
    spare = max(len(result) - int(whole.kept.sum()), 0)
    # Each covariate takes a little of the noise with it.
    residuals = whole.residuals * np.sqrt((len(result) - 4) / max(spare, 1))
    leverage = share_of(grid.cell, corner) if spare else np.ones(len(result))
    found = judged(float(whole.coefficients[-1]), grid, own / (own @ own), residuals, leverage)
    means = np.bincount(corner, result) / sizes
    rows = [(labels[at][0], means[at], means[at + 1], means[at + 1] - means[at]) for at in (2, 0)]
    remarks.table(f"Mean {outcome.name}", ("Group", labels[0][1], labels[1][1], "Change"), rows)
    remarks.record("Earlier trends", None, "With only a before and an after, earlier trends cannot be compared.")
    assumption = f"Untreated, {outcome.name} would have changed as much with {labels[2][0]} as with {labels[0][0]}."
    effect = _effect(
        found, f"the treated group, {labels[2][0]}", "difference in differences", keep, assumption, remarks
    )
    return replace(effect, arms=(float(means[3]), float(means[3]) - found.value))


def panel(
    cause: Column, outcome: Column, unit: Column, time: Column | None, *, covariates: Sequence[Column] = ()
) -> Effect:
    """Compares each unit with itself, net of what each period did to all. Intervals are clustered by unit."""
    remarks = Remarks()
    keep = complete([cause, outcome, unit, time, *covariates], cause, remarks)
    dose, result, matrix = varying(doses(cause)[keep], cause.name), outcome.numbers()[keep], terms(covariates, keep)
    who = codes(unit.values[keep])
    when = np.zeros_like(who) if time is None else codes(time.values[keep])
    is_ordered = time is not None and time.kind in ("number", "date")
    if cause.kind == "binary" and not is_ordered:  # Words have no order of their own, but treatment spreads with time.
        when = np.argsort(np.argsort(np.bincount(when, dose) / np.bincount(when), kind="stable"))[when]
    grid = Grid(who, when, keep[keep])
    left, kept = grid.within(np.column_stack([matrix, dose]))
    if not kept[-1]:
        raise CannotEstimate(
            f"{cause.name} never changes within a {unit.name}"
            f"{'' if time is None else f', or changes for all at the same {time.name}'}"
            f"{', or the covariates determine it' * bool(covariates)}. Some units must change while others do not."
        )
    if time is not None and cause.kind == "binary":
        since = periods_since(who, when, dose == 1)
        if ((since >= 0) == (dose == 1)).all():
            return _adoption(Grid(who, when, dose == 0), since, result, matrix, is_ordered, outcome.name, remarks)
        remarks.warnings.append(f"{cause.name} also switches off, so this takes its effect to end when it does.")
    found = slopes(grid, result, np.column_stack([dose, matrix]), 1)[0]
    assert found is not None
    if time is not None and dose.min() == 0 and (cause.kind == "binary" or (dose == 0).mean() > 0.2):
        _check_weights(fit(left[:, :-1], left[:, -1]).residuals if left.shape[1] > 1 else left[:, 0], dose, remarks)
    assumption = (
        f"Whatever else drives both {cause.name} and {outcome.name} is fixed for each {unit.name}"
        f"{'' if time is None else f' or shared by all in each {time.name}'}, and the effect is the same throughout."
    )
    method = "unit fixed effects" if time is None else "two-way fixed effects"
    return _effect(found, f"the units whose {cause.name} changes", method, keep, assumption, remarks)


def _adoption(
    grid: Grid, since: Array, outcome: Array, covariates: Array, is_ordered: bool, name: str, remarks: Remarks
) -> Effect:
    usable = grid.reached()
    if not (usable & ~grid.fitted).any():
        raise CannotEstimate("No treated unit has both an untreated past and an untreated unit to compare with.")
    if not usable.all():
        remarks.warnings.append(
            f"{remarks.amount('Treated rows with no comparison', (~usable).sum())} treated rows are left out, as "
            "their unit is never seen untreated or no unit is untreated in their period."
        )
        grid = Grid(codes(grid.unit[usable]), codes(grid.period[usable]), grid.fitted[usable])
        since, outcome, covariates = since[usable], outcome[usable], covariates[usable]
    model, treated = imputed(grid, since, outcome, covariates), ~grid.fitted
    found = model.mean(treated)
    if is_ordered:
        event_study(model, outcome, remarks)
    else:
        remarks.record("Earlier trends", None, "Comparing earlier trends needs several periods, as numbers or dates.")
    is_staggered = np.ptp((grid.period - since)[treated]) > 0
    method = "difference in differences" + ", imputed from untreated rows as the starts are staggered" * int(
        is_staggered
    )
    remarks.amount("Treated units", _count(grid.unit[treated]))
    assumption = f"Untreated, {name} would have moved alike in all units, and nobody reacted ahead of the treatment."
    effect = _effect(found, "the treated units in their treated periods", method, usable, assumption, remarks)
    return replace(effect, arms=(float(outcome[treated].mean()), float(outcome[treated].mean()) - found.value))


def _count(labels: Codes) -> int:
    return int(np.count_nonzero(np.bincount(labels)))


def _check_weights(variation: Array, dose: Array, remarks: Remarks) -> None:
    """De Chaisemartin and D'Haultfœuille (2020): the regression weighs some treated rows' effects negatively."""
    weights = variation * dose / (variation @ dose)
    negative = -weights[weights < 0].sum()
    passed = negative < _NEGATIVE_WEIGHT
    words = f"Treated rows that count against the estimate weigh {remarks.amount('Negative weight', negative)} in all"
    remarks.record("Negative weights", passed, words + ("." if passed else ", so it misleads if effects differ."))


def _effect(found: Estimate, population: str, method: str, used: Mask, assumption: str, remarks: Remarks) -> Effect:
    if found.error is None:
        remarks.warnings.append("There are too few units to tell this difference from chance, so it has no interval.")
    elif found.is_borrowed:
        remarks.warnings.append(
            "One side of the comparison is a single unit, which cannot give a clustered interval. This one takes that "
            "unit to be as steady as the others."
        )
    elif found.freedom < _FEW_UNITS:
        remarks.notes.append("Few units decide the estimate, and the interval is widened for that.")
    return remarks.on(
        Effect(found.value, found.span, population, method, int(used.sum()), found.error, None, assumption)
    )
