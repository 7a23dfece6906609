"""For whom the table can answer: a row counts only if there are rows like it in the other arm."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.estimation.adjusted.design import Mask, glance
from causal_tools.estimation.adjusted.means import Population, members
from causal_tools.estimation.adjusted.robust import Assignment
from causal_tools.estimation.adjusted.sample import FEWEST, Sample, is_fixed_within, require_enough
from causal_tools.estimation.adjusted.strata import arm_counts, codes_of, plainly_empty
from causal_tools.estimation.least_squares import Numbers
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate, Check
from causal_tools.wording import listed, number

TOLERATED = 0.1  # The share of a population for which a model may stand in for missing counterparts.
_WORTH_A_WARNING = 0.05
_LEAST_OVERLAP = 0.1
_ARMS: tuple[Population, Population] = ("untreated", "treated")

_Grouping = tuple[tuple[Column, ...], Numbers, Mask]  # Covariates, each row's stratum, and which strata lack an arm.


@dataclass(frozen=True)
class Scope:
    sample: Sample
    population: Population
    assignment: Assignment | None = None
    is_narrowed: bool = False  # Some of the population had to be left out.


def refuse_a_rule(sample: Sample) -> None:
    """Refuse if one covariate decides the treatment outright."""
    numeric = [term.column for term in sample.design.terms if term.level is None and not term.has_gaps]
    seen, arm = glance(np.arange(sample.size)), glance(sample.cause)
    suspects = np.ones(len(sample.design.terms), dtype=bool)
    if arm.any() and not arm.all():
        treated, untreated = sample.design[seen[arm]], sample.design[seen[~arm]]
        suspects = ((treated.min(axis=0) > untreated.max(axis=0)) | (treated.max(axis=0) < untreated.min(axis=0)))[1:]
    for term, is_suspect in zip(sample.design.terms, suspects, strict=True):
        if is_suspect and term.column in numeric:
            _refuse_a_threshold(sample, term.column)
    if sample.adjusts_for_unit and sample.clusters is not None:
        _refuse_a_rollout(sample, sample.clusters)


def _refuse_a_rollout(sample: Sample, clusters: Numbers) -> None:
    """Once the unit and the period fix the treatment, only an assumption about trends can supply the comparison."""
    shares = np.bincount(clusters, sample.cause) / np.bincount(clusters)
    switches = (shares > 0) & (shares < 1)
    if not switches.any():
        return
    rows = switches[clusters]
    for column in sample.covariates:
        values = sample.design.values(column)
        if np.isnan(values).any():
            continue
        if column.kind in ("number", "date"):
            lowest, highest = np.full((2, len(shares)), np.inf), np.full((2, len(shares)), -np.inf)
            np.minimum.at(lowest, (sample.cause.astype(np.intp), clusters), values)
            np.maximum.at(highest, (sample.cause.astype(np.intp), clusters), values)
            decides = any((lowest[arm] > highest[1 - arm])[switches].all() for arm in (0, 1))
        else:
            decides = is_fixed_within(values[rows].astype(np.intp), sample.cause[rows])
        if decides:
            raise CannotEstimate(
                f"Within each unit, {column.name} decides {sample.cause_name}, so no treated row has an untreated one "
                f"like it. If that is a period, compare changes over time: ask with time={column.name} and unit=COLUMN."
            )


def _refuse_a_threshold(sample: Sample, column: Column) -> None:
    values = sample.design.values(column)
    treated, untreated = values[sample.cause], values[~sample.cause]
    is_above = treated.min() > untreated.max()
    if not is_above and not treated.max() < untreated.min():
        return
    if len(np.unique(values)) <= 2:
        raise CannotEstimate(
            f"{sample.cause_name} always goes with {column.name}, so their effects cannot be told apart. "
            "Rows in which the two differ are needed."
        )
    edge = float(treated.min() if is_above else treated.max())
    cutoff = str(np.datetime64(int(edge), "D")) if column.kind == "date" else number(edge)
    raise CannotEstimate(
        f"Rows are treated exactly when {column.name} is {cutoff} or {'more' if is_above else 'less'}, so no treated "
        "row has an untreated one like it. A discontinuity design can give the effect at that cutoff."
    )


def within_exact_strata(scope: Scope, strata: Numbers, remarks: Remarks) -> tuple[Scope, Numbers]:
    """Leave out every stratum that lacks an arm. Gives the strata of the rows that remain."""
    is_empty = (arm_counts(scope.sample, strata) == 0).any(axis=0)
    scope = _without(scope, [(scope.sample.covariates, strata, is_empty)], remarks)
    remarks.checks.append(_verdict(0, scope.is_narrowed))
    return scope, strata[~is_empty[strata]]


def within_filled_levels(scope: Scope, remarks: Remarks) -> Scope:
    """Leave out the levels of a covariate that plainly lack an arm."""
    return _without(scope, _empty_levels(scope.sample), remarks)


def _without(scope: Scope, groupings: Iterable[_Grouping], remarks: Remarks) -> Scope:
    sample = scope.sample
    lacking, names = np.zeros(sample.size, dtype=bool), []
    for columns, codes, is_empty in groupings:
        lacking |= is_empty[codes]
        names += [_stratum_name(sample, columns, int(np.argmax(codes == code))) for code in np.flatnonzero(is_empty)]
    if not lacking.any():
        return scope
    lost = np.count_nonzero(lacking & members(sample, scope.population))
    if lost:
        remarks.warnings.append(
            f"The table has no outcomes from both treated and untreated rows where {listed(names, 'or', 4)}, so the "
            f"answer leaves out those {remarks.amount('Rows in strata that lack an arm', lost)} rows."
        )
    return Scope(_narrowed(sample, ~lacking), scope.population, is_narrowed=bool(lost))


def _empty_levels(sample: Sample) -> Iterator[_Grouping]:
    for column in sample.covariates:
        if (codes := codes_of(sample, column)) is not None:
            yield (column,), codes, np.asarray(plainly_empty(sample, codes).any(axis=0))


def _stratum_name(sample: Sample, columns: tuple[Column, ...], row: int) -> str:
    def label(column: Column) -> str:
        value = float(sample.design.values(column)[row])
        return "empty" if np.isnan(value) else column.levels[int(value)] if column.levels else number(value)

    return " and ".join(f"{column.name} is {label(column)}" for column in columns)


def _narrowed(sample: Sample, keep: Mask) -> Sample:
    if min(np.count_nonzero(keep & source) for source in sample.sources) < FEWEST:
        raise _no_overlap(sample)
    narrowed = sample.take(keep)
    require_enough(narrowed)
    return narrowed


def _no_overlap(sample: Sample) -> CannotEstimate:
    return CannotEstimate(
        f"The covariates all but decide {sample.cause_name}, so treated rows have no untreated ones like them. "
        "An experiment would settle it, or a discontinuity design if a score with a cutoff chose the treated."
    )


def without_counterparts(sample: Sample, assignment: Assignment) -> Mask:
    """The rows for which an arm is a tenth as likely as usual, and less likely than for nearly all who are in it."""
    lacking = np.zeros(sample.size, dtype=bool)
    strays = min(30, 1 + sample.smaller_arm // 200)
    for side, source in enumerate(sample.sources):
        chance = assignment.chance(side)
        inside = chance[source]
        lacking |= chance < min(np.partition(inside, strays)[strays], min(len(inside) / sample.size, 0.5) / 10)
    return lacking


def within_overlap(
    scope: Scope, assign: Callable[[Sample], Assignment], remarks: Remarks, *, may_turn: bool = True
) -> Scope:
    """Keep the population if it can be had. Else turn to one arm, or to the rows that overlap, or refuse."""
    sample, population = scope.sample, scope.population
    assignment = assign(sample)
    lacking = without_counterparts(sample, assignment)
    share = _share(sample, lacking, population)
    remarks.checks.append(_verdict(share, scope.is_narrowed))
    if lacking.mean() <= TOLERATED and share <= TOLERATED:
        _warn_of_extrapolation(share, remarks)
        return Scope(sample, population, assignment, scope.is_narrowed)

    arms = _ARMS if may_turn and population == "all" else ()
    fallback = next((arm for arm in arms if _share(sample, lacking, arm) <= max(TOLERATED / 2, share / 3)), None)
    is_narrowed = share > TOLERATED and not fallback
    population = fallback or population
    # Rows far from the population would only bend the models, so they go even if it is kept whole.
    keep = ~lacking if is_narrowed else ~lacking | members(sample, population)
    if is_narrowed and 1 - share < _LEAST_OVERLAP:
        raise _no_overlap(sample)
    narrowed = _narrowed(sample, keep)
    assignment = assign(narrowed)
    left = _share(narrowed, without_counterparts(narrowed, assignment), population)
    if left > 3 * TOLERATED:
        raise _no_overlap(sample)
    if share > TOLERATED:
        whom = "everyone" if scope.population == "all" else f"all the {scope.population}"
        rows = "rows" if scope.population == "all" else "them"
        instead = f"the {fallback}" if fallback else "the rest"
        many = remarks.share("Rows without counterparts", share)
        remarks.warnings.append(
            f"The effect on {whom} cannot be had from this table, because {many} of {rows} "
            f"have next to no counterparts in the other arm. This is the effect on {instead} alone."
        )
    if not is_narrowed:
        unused = remarks.amount("Rows set aside", sample.size - narrowed.size)
        remarks.notes.append(f"{unused} rows are unlike any of the {population}, and were set aside.")
    _warn_of_extrapolation(left, remarks)
    return Scope(narrowed, population, assignment, scope.is_narrowed or is_narrowed)


def over_all_rows(scope: Scope, assign: Callable[[Sample], Assignment], remarks: Remarks) -> Scope:
    """For a plain coefficient, which is asked of the whole table: warn of poor overlap, and refuse if there is none."""
    sample = scope.sample
    lacking = without_counterparts(sample, assign(sample))
    for _, codes, is_empty in _empty_levels(sample):
        lacking |= is_empty[codes]
    if 1 - (share := float(lacking.mean())) < _LEAST_OVERLAP:
        raise _no_overlap(sample)
    remarks.checks.append(_verdict(share, False))
    _warn_of_extrapolation(share, remarks)
    return scope


def _share(sample: Sample, lacking: Mask, population: Population) -> float:
    return float(lacking.mean(where=members(sample, population)))


def _warn_of_extrapolation(share: float, remarks: Remarks) -> None:
    if share > _WORTH_A_WARNING:
        remarks.warnings.append(
            f"For {remarks.share('Rows that rest on extrapolation', share)} of the rows that the answer covers there "
            "are next to no counterparts in the other arm, so their part of it is an extrapolation."
        )


def _verdict(share: float, is_narrowed: bool) -> Check:
    said = Remarks()
    if is_narrowed:
        return said.check("Overlap", False, "Some strata lack treated or untreated rows, and were left out.")
    words = f"{said.share('Rows with counterparts', 1 - share)} of the rows have others like them in both arms."
    return said.check(
        "Overlap", share <= TOLERATED, f"No fault found: {words}" if share <= TOLERATED else f"Only {words}"
    )
