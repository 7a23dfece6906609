"""Regression discontinuity, sharp or fuzzy.

The estimate comes from a line on each side. The interval comes from a parabola on each side, which is the robust
bias correction of Calonico, Cattaneo and Titiunik (2014) with one bandwidth for both.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causal_tools.data.columns import Column, design_matrix
from causal_tools.errors import ProblemError
from causal_tools.estimation.designs.cutoff_checks import check_bunching, check_covariates, check_placebos
from causal_tools.estimation.designs.local_lines import FEWEST_ROWS, FEWEST_VALUES, Window, bandwidth_for
from causal_tools.estimation.designs.ratio import Span, hull, ratio
from causal_tools.estimation.designs.sample import Mask, clusters_of, complete, doses, label_of, varying
from causal_tools.estimation.least_squares import Array
from causal_tools.estimation.remarks import Remarks, ends
from causal_tools.estimation.results import CannotEstimate, Effect

_CLEAR_JUMP, _FIRM_JUMP = 6.6, 10  # The F of the cause's jump. The first is the 1% level.


@dataclass(frozen=True)
class _Jump:
    value: float
    error: float
    span: Span | None
    rows: int
    first_stage: tuple[float, float] | None = None  # The cause's jump and its F, if fuzzy.


def discontinuity(
    running: Column,
    outcome: Column,
    cutoff: float,
    *,
    cause: Column | None = None,
    covariates: Sequence[Column] = (),
    bandwidth: float | None = None,
    units: Column | None = None,
) -> Effect:
    """With no cause, the outcome just above the cutoff less that just below. With one, the cause's effect there."""
    if bandwidth is not None and not bandwidth > 0:
        raise ProblemError(f"got bandwidth={bandwidth:g}. Give a distance above 0, or none to let the data choose.")
    remarks = Remarks()
    keep = complete([running, outcome, cause, *covariates, units], cause, remarks)
    # The cutoff is rounded as the column was, so that rows exactly at it are seen to be.
    distance = running.numbers()[keep] - float(running.values.dtype.type(cutoff))
    result = varying(outcome.numbers()[keep], outcome.name)
    dose = None if cause is None else varying(doses(cause)[keep], cause.name)
    place = f"{running.name} = {label_of(running, cutoff) if running.kind != 'binary' else cutoff}"
    remarks.amount("Cutoff", cutoff)
    matrix, names = design_matrix([column.take(keep) for column in covariates])
    above = _above(distance, dose, remarks)
    window = Window(distance, above, matrix.reshape(len(distance), len(names)), clusters_of(units, keep))
    if not window.take(window.within(bandwidth or np.inf)).is_enough():
        raise CannotEstimate(
            f"Each side of {place} needs {FEWEST_ROWS} rows with {FEWEST_VALUES} different values of {running.name}"
            f"{' within the bandwidth' * bool(bandwidth)}{f', from {FEWEST_VALUES} units' * bool(units)}. "
            f"{running.name} runs from "
            f"{distance.min() + cutoff:g} to {distance.max() + cutoff:g}."
        )
    if cause is not None and dose is not None and not _is_sharp(above, dose):
        _refuse_another_cutoff(distance + cutoff, dose, cause.name, place)
    width = bandwidth or min(bandwidth_for(window, values) for values in (result, dose) if values is not None)
    width = min(width, float(np.abs(distance).max()))
    if not window.take(window.within(width)).is_enough():
        raise CannotEstimate(f"Too few rows or units lie near {place} to tell a jump from noise.")
    found = _jump(window, result, dose, width)
    if found is None:
        raise CannotEstimate(
            f"A covariate changes exactly at {place}, so its effect cannot be told from the cutoff's. Leave it out."
            if cause is None or dose is None or _is_sharp(above, dose)
            else f"{cause.name} does not clearly jump at {place}, so the cutoff says nothing of its effect. "
            "Check the cutoff, and the column that it applies to."
        )
    _describe(found, window, width, remarks)
    check_bunching(window, running.name, remarks)
    check_covariates(window, names, width, remarks)
    check_placebos(window, result, cutoff, width, remarks)
    _check_bandwidths(found, window, result, dose, width, remarks)
    population, kind = f"those at the cutoff, {place}", "sharp"
    assumption = f"Nothing else that bears on {outcome.name} jumps at {place}, and nobody picks their side of it."
    if found.first_stage and cause is not None:
        population, kind = f"those at {place} whose {cause.name} the cutoff decides", "fuzzy"
        assumption += f" The cutoff pushes nobody's {cause.name} the opposite way."
    method = f"a {kind} regression discontinuity with a line on each side"
    return remarks.on(Effect(found.value, found.span, population, method, found.rows, found.error, None, assumption))


def _above(distance: Array, dose: Array | None, remarks: Remarks) -> Mask:
    """Rows exactly at the cutoff go above it, unless they are treated more like their neighbours below."""
    tied, is_above = distance == 0, True
    if not tied.any():
        return distance > 0
    if dose is not None and distance.min() < 0 < distance.max():
        gaps = []
        for side in (distance > 0, distance < 0):
            away = np.abs(distance[side])
            gaps.append(abs(dose[side][away <= np.quantile(away, min(1, 50 / len(away)))].mean() - dose[tied].mean()))
        is_above = bool(gaps[0] <= gaps[1])
    count = remarks.amount("Rows exactly at the cutoff", tied.sum())
    remarks.notes.append(f"Rows exactly at the cutoff ({count}) count as {'above' if is_above else 'below'} it.")
    return distance >= 0 if is_above else distance > 0


def _is_sharp(above: Mask, dose: Array) -> bool:
    return bool(np.ptp(dose[above]) == np.ptp(dose[~above]) == 0 < np.ptp(dose))


def _refuse_another_cutoff(running: Array, dose: Array, cause: str, place: str) -> None:
    """Lines fitted across a step somewhere else would show a jump here too."""
    low, high = running[dose == dose.min()], running[dose == dose.max()]
    for first, second in ((low, high), (high, low)):
        if len(low) + len(high) == len(dose) and first.max() < second.min():
            raise CannotEstimate(
                f"{cause} does not jump at {place}. It changes between {first.max():g} and {second.min():g}: "
                "put the cutoff there."
            )


def _jump(window: Window, outcome: Array, dose: Array | None, width: float) -> _Jump | None:
    """None if the rows within the width show no jump of the cause."""
    rows = window.within(width)
    near, outcome = window.take(rows), outcome[rows]
    if not near.is_enough():
        return None
    dose = near.above.astype(float) if dose is None else dose[rows]
    if _is_sharp(near.above, dose):
        step = float(dose[near.above][0] - dose[~near.above][0])
        line, curve = near.jump(outcome / step, 1), near.jump(outcome / step, 2)
        if not line.kept[-1]:
            return None
        value = float(line.coefficients[-1])
        return _Jump(value, float(line.errors[-1]), hull([curve.interval(-1)], value), len(outcome))
    if not np.ptp(dose):
        return None
    straight, bent = (ratio(dose, outcome, near.above[:, None], near.controls(k), near.clusters) for k in (1, 2))
    if straight is None or bent is None or straight.strength < _CLEAR_JUMP:
        return None
    if bent.on_cause[0] / straight.on_cause[0] < 0.25:  # The lines mistook a bend for a jump.
        return None
    first_stage = float(straight.on_cause[0]), min(straight.strength, 1e9)
    return _Jump(straight.value, straight.error, hull(bent.accepted(), straight.value), len(outcome), first_stage)


def _describe(found: _Jump, window: Window, width: float, remarks: Remarks) -> None:
    shown = remarks.amount("Bandwidth", width)
    reach = "all the rows" if found.rows == len(window.distance) else f"the rows within {shown} of the cutoff"
    remarks.notes.append(f"The lines use {reach}. The interval allows for a curve, so it may be off centre.")
    if found.first_stage:
        size, strength = found.first_stage
        words = f"The treatment jumps by {remarks.amount('Jump in the treatment', size)} at the cutoff"
        words += f" (F {remarks.amount('First-stage F', strength)})"
        remarks.record(
            "Treatment jump", strength >= _FIRM_JUMP, words + ", which is weak" * (strength < _FIRM_JUMP) + "."
        )
    if found.span is None:
        remarks.warnings.append("Once a curve is allowed for, the data put no bounds on the effect.")


def _check_bandwidths(
    found: _Jump, window: Window, outcome: Array, dose: Array | None, width: float, remarks: Remarks
) -> None:
    widths = sorted({width / 2, 0.75 * width, min(2 * width, float(np.abs(window.distance).max()))} - {width})
    jumps = {other: jump for other in widths if (jump := _jump(window, outcome, dose, other))} | {width: found}
    rows = [(other, jump.value, *ends(jump.span), jump.rows) for other, jump in sorted(jumps.items())]
    remarks.table("The estimate at other bandwidths", ("Bandwidth", "Effect", "Low", "High", "Rows"), rows)
    # A wider window is expected to be biased, so only a narrower one can fault the estimate.
    narrower = [jump for other, jump in jumps.items() if other < width]
    if not narrower:
        remarks.record("Other bandwidths", None, "There are too few rows to try a narrower bandwidth.")
        return
    passed = all(abs(jump.value - found.value) <= 2.6 * jump.error + 1e-9 * abs(found.value) for jump in narrower)
    words = "Narrower bandwidths agree." if passed else "Rows nearer the cutoff give a clearly different estimate."
    remarks.record("Other bandwidths", passed, words)
