"""Signs that something other than the treatment changes at a cutoff."""

from dataclasses import replace

import numpy as np

from causal_tools.estimation.designs.local_lines import Window, jump_test
from causal_tools.estimation.designs.sample import p_value
from causal_tools.estimation.least_squares import Array
from causal_tools.estimation.remarks import ALARM, Remarks
from causal_tools.wording import listed

_BINS = 20  # On each side.


def check_bunching(window: Window, running: str, remarks: Remarks) -> None:
    """McCrary (2008): a line through the histogram on each side should meet the other at the cutoff."""
    distance = np.abs(window.distance)
    sides = distance[window.above], distance[~window.above]
    nearby = float(np.quantile(distance, min(0.7, 2 * len(distance) ** -0.2)))
    step = float(np.median(np.diff(np.unique(window.distance))))
    reach = min(max(nearby, 6 * step), *(side.max() for side in sides))
    # Bins hold a whole number of steps, or rounded values would fill them unevenly.
    steps = max(1, round(reach / _BINS / step))
    edges = [_edge(side, step, steps, reach) for side in sides]
    if edges[0] is None or edges[1] is None:
        remarks.record("Bunching", None, f"There are too few rows or values of {running} to look for bunching.")
        return
    (above, above_noise, above_freedom), (below, below_noise, below_freedom) = edges[0], edges[1]
    chance = p_value(above - below, np.sqrt(above_noise + below_noise), 2 * (above_freedom + below_freedom))
    shown = f"p = {remarks.amount('Bunching p-value', chance)}"
    side = "above" if above > below else "below"
    words = f"Rows bunch just {side} the cutoff ({shown}), so {running} may have been steered, which biases the answer."
    remarks.record("Bunching", chance >= ALARM, f"No bunching at the cutoff ({shown})." if chance >= ALARM else words)


def _edge(distance: Array, step: float, steps: int, reach: float) -> tuple[float, float, int] | None:
    """The count of a bin at the cutoff, its variance, and the degrees of freedom."""
    nearest = distance.min()
    bins = int((reach - nearest + step) / (step * steps) + 1e-6)
    if bins < 3:
        return None
    place = np.round((distance[distance <= reach + step] - nearest) / step).astype(np.intp) // steps
    counts = np.bincount(place, minlength=bins)[:bins]
    if counts.sum() < 10 or counts.min() == counts.max() == steps:  # A table of one row for each value.
        return None
    line = np.column_stack([np.ones(bins), np.arange(bins) + (nearest / step + (steps - 1) / 2) / steps])
    solver = np.linalg.pinv(line)
    fitted = line @ solver @ counts
    # Counts vary at least as Poisson's do. A pile in the first bin is what is looked for, so it is not noise.
    noise = max(fitted.mean(), float((np.diff(counts[1:]) ** 2).mean()) / 2)
    return float(solver[0] @ counts), float(noise * solver[0] @ solver[0]), bins - 2


def check_covariates(window: Window, names: tuple[str, ...], bandwidth: float, remarks: Remarks) -> None:
    if not names:
        remarks.record("Covariate jumps", None, "No covariates were given to compare across the cutoff.")
        return
    chances = [jump_test(window.bare(), values, bandwidth) for values in window.covariates.T]
    if all(chance is None for chance in chances):
        remarks.record("Covariate jumps", None, "There are too few rows to compare covariates across the cutoff.")
        return
    jumping = [name for name, p in zip(names, chances, strict=True) if p is not None and p < ALARM / len(names)]
    words = f"The cutoff also brings a jump in {listed(jumping)}, so the two sides differ in more than the treatment."
    remarks.record("Covariate jumps", not jumping, words if jumping else "No covariate jumps at the cutoff.")


def check_placebos(window: Window, outcome: Array, cutoff: float, bandwidth: float, remarks: Remarks) -> None:
    """A false cutoff in the middle of each side, tested on that side's rows alone."""
    tests = []
    for rows in (window.above, ~window.above):
        side = window.take(rows)
        middle = float(np.median(side.distance))
        moved = replace(side, distance=side.distance - middle, above=side.distance >= middle)
        if (chance := jump_test(moved, outcome[rows], bandwidth)) is not None:
            tests.append((chance, cutoff + middle))
    if not tests:
        remarks.record("Placebo cutoffs", None, "There are too few rows to try false cutoffs.")
    elif min(tests)[0] < ALARM / len(tests):
        where = remarks.amount("False cutoff with a jump", min(tests)[1])
        remarks.record("Placebo cutoffs", False, f"The outcome also jumps at {where}, where no rule changes.")
    else:
        remarks.record("Placebo cutoffs", True, "No jump at false cutoffs.")
