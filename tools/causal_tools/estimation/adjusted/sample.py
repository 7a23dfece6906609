"""The rows and covariates that an estimate rests on, with an account of all that was left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.estimation.adjusted.design import MAX_LEVELS, Design, Mask, design_of, glance, has_gaps, level_counts
from causal_tools.estimation.least_squares import Array, Numbers
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate
from causal_tools.wording import listed

FEWEST = 3  # Rows, or units, in an arm.
_FEW = 15
_KEY = re.compile(r"(?i:(^|[\W_])id([\W_]|$))|[a-z]I[dD]$")
_ID = re.compile(rf"{_KEY.pattern}|(?i:(^|[\W_])(index|row|rownames|unnamed)([\W_]|$))|^$")


@dataclass(frozen=True, eq=False)
class Sample:
    cause_name: str
    outcome_name: str
    unit: str | None  # Of the outcome.
    cause: Numbers  # True and False, or doses.
    outcome: Array  # NaN where it is missing.
    is_yes_no: bool
    covariates: tuple[Column, ...]  # Whole: read them with `design.values`.
    design: Design
    clusters: Numbers | None  # Numbered from 0.
    adjusts_for_unit: bool = False

    @property
    def size(self) -> int:
        return self.design.size

    @property
    def is_dose(self) -> bool:
        return self.cause.dtype != np.bool_

    @cached_property
    def recorded(self) -> Mask:
        return ~np.isnan(self.outcome)

    @cached_property
    def sources(self) -> tuple[Mask, Mask]:
        """The untreated rows with an outcome, and the treated. Whatever comes in pairs is in this order."""
        return self.recorded & ~self.cause, self.recorded & self.cause

    @cached_property
    def is_treated_by_unit(self) -> bool:
        return self.clusters is not None and is_fixed_within(self.clusters, self.cause)

    @property
    def unit_count(self) -> int:
        return self.size if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def smaller_arm(self) -> int:
        return min(int(np.count_nonzero(source)) for source in self.sources)

    def take(self, keep: Mask) -> "Sample":
        if keep.all():
            return self
        index = np.flatnonzero(keep)
        return replace(
            self,
            cause=self.cause[index],
            outcome=self.outcome[index],
            design=self.design.take(index),
            clusters=None if self.clusters is None else _numbered(self.clusters[index]),
        )

    def at_most(self, size: int, rng: np.random.Generator) -> "Sample":
        """About so many rows, in whole units if there are units enough."""
        if self.size <= size:
            return self
        if self.clusters is None or self.unit_count * size < 100 * self.size:
            return self.take(rng.random(self.size, dtype=np.float32) < size / self.size)
        return self.take((rng.random(self.unit_count) < size / self.size)[self.clusters])


def sample_of(
    cause: Column,
    outcome: Column,
    covariates: Sequence[Column],
    units: Column | None,
    is_randomised: bool,
    remarks: Remarks,
) -> Sample:
    results, size = outcome.numbers(), len(cause.values)
    if np.isinf(results).any():
        raise CannotEstimate(f"{outcome.name} holds infinite values, so it has no average. Mend or empty those cells.")
    known = np.isfinite(cause.values)
    if not known.any():
        raise CannotEstimate(f"No row has a value of {cause.name}.")
    if lost := size - np.count_nonzero(known):
        count = remarks.amount(f"Rows with no {cause.name}", lost)
        remarks.tell(f"{count} rows have no value of {cause.name}, and were left out.", lost / size)
    causes, clusters = _causes(cause, known), _clusters(units)
    covariates = sorted(covariates, key=lambda column: column.name)  # Their order must not change the answer.
    covariates = [_as_labels(column) if _is_a_code(column, units) else column for column in covariates]
    if not is_randomised and (empty := [column.name for column in covariates if np.isnan(column.values).all()]):
        raise CannotEstimate(f"No row has a value of {empty[0]}, so it cannot be adjusted for.")
    kept = [column for column in covariates if _is_fit_to_use(column, results, is_randomised, remarks)]
    ids = [column for column in kept if clusters is not None and _names_the_units(column, clusters)]
    if ids and clusters is not None and is_fixed_within(clusters[known], causes[known]):
        (remarks.notes if is_randomised else remarks.warnings).append(
            f"{ids[0].name} names the units, so it groups the rows and is not adjusted for."
        )
        kept, ids = [column for column in kept if column not in ids], []
    if ids and not is_randomised and np.count_nonzero(level_counts(ids[0])) > MAX_LEVELS:
        raise CannotEstimate(
            f"{ids[0].name} has too many levels to adjust for one by one. Fixed effects can compare each with itself: "
            f"ask with unit={ids[0].name}, method=fixed_effects, and time=COLUMN if there are periods."
        )
    is_yes_no = _is_zero_or_one(results)
    whole = Sample(
        cause.name,
        outcome.name,
        outcome.unit,
        causes,
        results,
        is_yes_no,
        tuple(kept),
        design_of(kept, size),
        clusters,
        bool(ids),
    )
    sample = _without_gaps(whole.take(known), is_randomised, remarks)
    require_enough(sample)
    _count_missing_outcomes(sample, remarks)
    _warn_if_few(sample, remarks)
    return sample


def is_fixed_within(clusters: Numbers, values: Numbers) -> bool:
    last = np.empty(clusters.max() + 1, dtype=values.dtype)
    last[clusters] = values
    return bool((last[clusters] == values).all())


def require_enough(sample: Sample) -> None:
    if not sample.recorded.any():
        raise CannotEstimate(f"No row has values of both {sample.cause_name} and {sample.outcome_name}.")
    if (sample.cause == sample.cause[0]).all():
        state = "has the same dose" if sample.is_dose else "is treated" if sample.cause[0] else "is untreated"
        raise CannotEstimate(
            f"Every row {state}, so there is nothing to compare. Rows with another value of {sample.cause_name} "
            "are needed."
        )
    for words, count in _counts(sample):
        if count < FEWEST + sample.is_dose:
            raise CannotEstimate(f"There are too few {words} with an outcome ({count}) to tell an effect from chance.")
    if np.nanmin(sample.outcome) == np.nanmax(sample.outcome):
        raise CannotEstimate(f"{sample.outcome_name} is the same in every row, so the table cannot show what moves it.")


def _counts(sample: Sample) -> list[tuple[str, int]]:
    """How many independent observations each arm has."""
    arms = [("", sample.recorded)] if sample.is_dose else zip(("untreated ", "treated "), sample.sources, strict=True)
    if sample.clusters is None:
        return [(f"{arm}rows", int(np.count_nonzero(rows))) for arm, rows in arms]
    return [(f"{arm}units", int(np.count_nonzero(np.bincount(sample.clusters[rows])))) for arm, rows in arms]


def _warn_if_few(sample: Sample, remarks: Remarks) -> None:
    words, count = min(_counts(sample), key=lambda pair: pair[1])
    if count < _FEW:
        remarks.warnings.append(
            f"There are only {remarks.amount(f'Number of {words}', count)} {words}, so the interval is rough."
        )
    if sample.clusters is not None:
        units = remarks.amount("Units", sample.unit_count)
        remarks.notes.append(f"The rows come from {units} units, and the interval allows for that.")


def _is_zero_or_one(values: Numbers) -> bool:
    return all(((part == 0) | (part == 1) | np.isnan(part)).all() for part in (glance(values), values))


def _causes(cause: Column, known: Mask) -> Numbers:
    if cause.kind in ("category", "text"):
        raise CannotEstimate(f"{cause.name} has several levels. Name the two to compare.")
    if cause.kind == "binary" or _is_zero_or_one(cause.values):
        return np.asarray(cause.values == 1)
    return np.where(known, cause.numbers(), 0)


def _numbered(labels: Numbers) -> Numbers:
    return np.searchsorted(np.unique(labels), labels)


def _clusters(units: Column | None) -> Numbers | None:
    """A row with no id is a unit of its own."""
    if units is None or not (named := np.isfinite(units.values)).any():
        return None
    clusters = np.empty(len(named), dtype=np.intp)
    clusters[named] = _numbered(units.values[named])
    clusters[~named] = clusters[named].max() + 1 + np.arange(np.count_nonzero(~named))
    return None if clusters.max() + 1 == len(clusters) else clusters


def _names_the_units(column: Column, clusters: Numbers) -> bool:
    if column.kind not in ("category", "text") or has_gaps(column.values):
        return False
    return is_fixed_within(column.values.astype(np.intp), clusters)


def _is_a_code(column: Column, units: Column | None) -> bool:
    """Store 41 is no more than store 40, so a line through such numbers would leave the confounding in."""
    if column.kind != "number":
        return False
    if units is not None and column.name == units.name:
        return True
    seen = glance(column.values)
    return bool(_KEY.search(column.name) and not np.nan_to_num(seen % 1).any() and len(np.unique(seen)) < len(seen) / 2)


def _as_labels(column: Column) -> Column:
    codes = np.unique(column.values[~np.isnan(column.values)])
    values = np.where(np.isnan(column.values), np.nan, np.searchsorted(codes, column.values))
    return replace(column, kind="category", values=values, levels=tuple(f"{code:.15g}" for code in codes))


def _is_fit_to_use(column: Column, outcome: Array, is_randomised: bool, remarks: Remarks) -> bool:
    values = column.values
    if column.kind in ("category", "text"):
        counts = level_counts(column)
        is_id = np.count_nonzero(counts) > max(10, counts.sum() / 2)
        if not is_id and (pooled := np.sort(counts)[:-MAX_LEVELS].sum() / len(values)):
            share = remarks.share(f"Rows in the rarer levels of {column.name}", pooled)
            remarks.tell(
                f"{column.name} has so many levels that the rarer ones, with {share} of the rows, were pooled. "
                "Differences among those are not adjusted for.",
                pooled,
            )
    else:
        is_id = bool(_ID.search(column.name) and (values % 1 == 0).all() and len(np.unique(values)) == len(values))
        if _is_a_copy(glance(values), glance(outcome)) is not False and _is_a_copy(values, outcome):
            remarks.warnings.append(f"{column.name} is a copy of the outcome, so it was not adjusted for.")
            return False
    if is_id:
        (remarks.notes if is_randomised else remarks.warnings).append(
            f"{column.name} names the rows rather than describing them, so it was not adjusted for."
        )
    return not is_id


def _is_a_copy(values: Numbers, outcome: Array) -> bool | None:
    """In any units. None if one of the two does not vary."""
    both = np.isfinite(values + outcome)
    first, second = values[both].astype(np.float64), outcome[both]
    if len(first) < 10:
        return None
    first, second = first - first.sum() / len(first), second - second.sum() / len(first)
    spread = (first @ first) * (second @ second)
    return bool((first @ second) ** 2 > (1 - 1e-10) * spread) if spread else None


def _without_gaps(sample: Sample, is_randomised: bool, remarks: Remarks) -> Sample:
    """A filled-in confounder still confounds, so complete rows are used while they are at least half."""
    terms = sample.design.terms
    gappy = [term.column for term in terms if term.level is not None and np.isnan(term.level)]
    complete = np.ones(sample.size, dtype=bool)
    for column in gappy:
        complete &= np.isfinite(sample.design.values(column))
    if not (lost := sample.size - np.count_nonzero(complete)):
        return sample
    gaps = (
        f"{remarks.amount('Rows with an empty covariate', lost)} rows have no value of "
        f"{listed((column.name for column in gappy), 'or', 4)}"
    )
    if is_randomised:
        remarks.notes.append(f"{gaps}. They were kept, with the gap marked.")
    elif lost > sample.size / 2:
        remarks.warnings.append(f"{gaps}. They were kept, with the gap marked, so some confounding may remain.")
    else:
        remarks.tell(f"{gaps}, and were left out.", lost / sample.size)
        terms = tuple(term for term in terms if term.level is None or not np.isnan(term.level))
        return replace(sample, design=replace(sample.design, terms=terms)).take(complete)
    return sample


def _count_missing_outcomes(sample: Sample, remarks: Remarks) -> None:
    if sample.recorded.all():
        return
    arms = [("", np.ones(sample.size, dtype=bool))]
    if not sample.is_dose:
        arms = [("treated ", sample.cause), ("untreated ", ~sample.cause)]
    counts = [(arm, np.count_nonzero(rows & ~sample.recorded), np.count_nonzero(rows)) for arm, rows in arms]
    parts = (
        f"{remarks.amount(f'Missing outcomes among the {arm}rows', lost)} of "
        f"{remarks.amount(f'Number of {arm}rows, with or without an outcome', size)} {arm}rows"
        for arm, lost, size in counts
    )
    remarks.tell(
        f"{sample.outcome_name} is missing for {listed(parts)}. The estimate takes them to have done as well as "
        "similar rows that have it.",
        max(lost / size for _, lost, size in counts),
    )
