"""From columns to the arrays that a design works on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column, design_matrix
from causal_tools.estimation.least_squares import Array
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate
from causal_tools.wording import listed

Mask = NDArray[np.bool_]
Codes = NDArray[np.intp]

UNSEEN = 0.9  # A unit with more leverage than this leaves no residual worth the name.
_MUCH_MISSING = 0.1


def complete(columns: Sequence[Column | None], arms: Column | None, remarks: Remarks) -> Mask:
    """The rows that have every value. The others are counted, and by arm if `arms` is binary."""
    gaps = {column.name: ~np.isfinite(column.values) for column in columns if column is not None}
    lost: Mask = np.logical_or.reduce(list(gaps.values()))
    names = listed((name for name, gap in gaps.items() if gap.any()), "or")
    if lost.all():
        raise CannotEstimate(f"Every row lacks a value of {names}." if names else "There are no rows.")
    if lost.any():
        words = f"Left out for a missing {names}: {remarks.amount('Rows left out', lost.sum())} of "
        words += f"{remarks.amount('Rows in all', len(lost))} rows"
        shares, counts = [lost.mean()], []
        if arms is not None and arms.kind == "binary":
            for at, level in enumerate(arms.levels):
                if (arm := arms.values == at).any():
                    label = f"{arms.name}={level}"
                    counts.append(f"{remarks.amount(f'Rows left out with {label}', lost[arm].sum())} with {label}")
                    shares.append(lost[arm].mean())
        words += f" ({listed(counts)})." if counts else "."
        if max(shares) > _MUCH_MISSING:
            remarks.warnings.append(f"{words} The estimate is off if those rows differ from the rest.")
        else:
            remarks.notes.append(words)
    return ~lost


def doses(column: Column) -> Array:
    """A binary cause is 0 or 1 however it is coded, so that its effect is the contrast of its two levels."""
    return np.asarray(column.values, dtype=np.float64) if column.kind == "binary" else column.numbers()


def varying(values: Array, name: str) -> Array:
    if values.min() == values.max():
        raise CannotEstimate(f"{name} is the same in every usable row, so there is nothing to compare.")
    return values


def terms(columns: Sequence[Column], keep: Mask) -> Array:
    if not columns:
        return np.empty((int(keep.sum()), 0))
    return design_matrix([column.take(keep) for column in columns])[0]


def codes(values: NDArray[Any]) -> Codes:
    """Labels from 0 with none unused, in the values' order."""
    return np.unique(values, return_inverse=True)[1]


def clusters_of(units: Column | None, keep: Mask) -> Codes | None:
    return None if units is None else codes(units.values[keep])


def leverages(variation: Array, clusters: Codes | None) -> Array:
    """Each cluster's, or row's, part in its own fitted value, on an intercept and one centred regressor."""
    parts = np.asarray(variation**2 / (variation @ variation) + 1 / len(variation))
    return parts if clusters is None else np.asarray(np.bincount(clusters, parts), dtype=np.float64)


def label_of(column: Column, value: float) -> str:
    if column.kind == "date":
        return str(np.datetime64(round(value * 86_400), "s")).removesuffix("T00:00:00")
    return f"{value:.12g}" if column.kind == "number" else column.levels[int(value)]


def p_value(value: float, error: float, freedom: float) -> float:
    """Two-sided. 1 where there is no error to judge by."""
    from scipy.special import stdtr

    return float(2 * stdtr(max(freedom, 1.0), -abs(value) / error)) if error > 0 else 1.0
