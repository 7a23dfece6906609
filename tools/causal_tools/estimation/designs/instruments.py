"""Two-stage least squares, with an interval that survives a weak instrument."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.errors import ProblemError, TooLarge
from causal_tools.estimation.designs.ratio import Ratio, Span, hull, ratio, set_words
from causal_tools.estimation.designs.sample import Codes, clusters_of, complete, doses, p_value, terms, varying
from causal_tools.estimation.least_squares import Array, fit, interval
from causal_tools.estimation.remarks import ALARM, Remarks
from causal_tools.estimation.results import CannotEstimate, Effect
from causal_tools.wording import listed, number

MAX_INSTRUMENTS = 200
_USELESS, _WEAK = 2, 10  # First-stage F.
_STRONG = 104.7  # From here the usual interval holds its level: Lee, McCrary, Moreira and Porter (2022).


def two_stage(
    cause: Column,
    outcome: Column,
    instruments: Sequence[Column],
    covariates: Sequence[Column] = (),
    *,
    units: Column | None = None,
) -> Effect:
    if not instruments:
        raise ProblemError("got no instrument. Name a column that moves the cause, as in instrument=[z].")
    remarks, names = Remarks(), listed(column.name for column in instruments)
    if both := {cause.name, outcome.name} & {column.name for column in (*instruments, *covariates)}:
        raise ProblemError(f"{listed(sorted(both))} cannot also be an instrument or a covariate. Leave it out there.")
    keep = complete([cause, outcome, *instruments, *covariates, units], cause, remarks)
    dose, result = varying(doses(cause)[keep], cause.name), varying(outcome.numbers()[keep], outcome.name)
    levers, clusters = terms(instruments, keep), clusters_of(units, keep)
    if levers.shape[1] > MAX_INSTRUMENTS:
        raise TooLarge(
            f"{names} make {levers.shape[1]:,} instruments, and the limit is {MAX_INSTRUMENTS}. Pool levels."
        )
    controls = np.column_stack([np.ones(len(dose)), terms(covariates, keep)])
    if len(instruments) == 1 and all(column.kind == "binary" for column in (cause, outcome, *instruments)):
        lever, event = doses(instruments[0])[keep], doses(outcome)[keep]
        _check_inequality(dose, event, lever, controls, clusters, names, remarks)
    found = ratio(dose, result, levers, controls, clusters)
    if found is None:
        raise CannotEstimate(
            f"{cause.name} does not move with {names}{' once the covariates are held fixed' * bool(covariates)}, so "
            "the Anderson-Rubin set of possible effects is unbounded. An instrument must shift the cause."
        )
    # Robust errors are noisy and run low, so without clusters the plain one is a floor.
    error = found.error if units is not None else max(found.error, found.plain_error)
    span = _interval(found, error, cause.name, names, remarks)
    _check_agreement(found, remarks)
    if cause.kind == outcome.kind == "binary" and abs(found.value) > np.ptp(result) * (1 + 1e-9):
        remarks.warnings.append(f"The estimate is more than {outcome.name} can change: the instrument is in doubt.")
    assumption = (
        f"{names} must be as good as random{' given the covariates' * bool(covariates)}, reach {outcome.name} only "
        f"through {cause.name}, and push nobody's {cause.name} the opposite way."
    )
    population = f"those whose {cause.name} is moved by {names}"
    effect = Effect(found.value, span, population, "two-stage least squares", len(dose), error, assumption=assumption)
    return remarks.on(effect)


def _interval(found: Ratio, error: float, cause: str, names: str, remarks: Remarks) -> Span | None:
    usual, strength = interval(found.value, error, found.freedom), min(found.strength, 1e9)
    shown = f"first-stage F {remarks.amount('First-stage F', strength)}"
    spans = found.accepted() if strength < _STRONG else [usual]
    span = hull(spans, found.value)
    if strength < _USELESS or spans == [(-np.inf, np.inf)]:
        raise CannotEstimate(
            f"The instrument is too weak: {cause} barely moves with {names} ({shown}). The Anderson-Rubin 95% set "
            f"for the effect is {set_words(spans)}{', which is unbounded' * (span is None)}. "
            "A stronger instrument or more rows would help."
        )
    verdict = "The instrument is weak" if strength < _WEAK else f"{cause} clearly moves with {names}"
    remarks.record("Instrument strength", strength >= _WEAK, f"{verdict} ({shown}).")
    if span is None:
        for at, end in enumerate(end for part in spans for end in part if np.isfinite(end)):
            remarks.amount(f"Anderson-Rubin set, edge {at + 1}", end)
        remarks.warnings.append(f"The Anderson-Rubin 95% set is unbounded: it is {set_words(spans)}.")
    elif strength < _STRONG:
        remarks.notes.append("The interval is the Anderson-Rubin set, which holds however weak the instrument is.")
        # The set shrinks as instruments disagree, which is not precision.
        if found.count > 1 and span[1] - span[0] < usual[1] - usual[0]:
            return hull([span, usual], found.value)
    return span


def _check_agreement(found: Ratio, remarks: Remarks) -> None:
    if found.count == 1:
        remarks.record("Over-identification", None, "One instrument cannot be tested against another.")
        return
    chance = found.agreement()
    shown = f"p = {remarks.amount('Over-identification p-value', chance)}"
    words = f"The instruments disagree about the effect ({shown}): one is invalid, or they move different people."
    passed = chance >= ALARM
    remarks.record(
        "Over-identification", passed, f"No disagreement among the instruments ({shown})." if passed else words
    )


def _check_inequality(
    cause: Array, outcome: Array, lever: Array, controls: Array, clusters: Codes | None, name: str, remarks: Remarks
) -> None:
    """Pearl (1995): P(x, y | z=1) + P(x, not y | z=0) is at most 1 for every x and y."""
    matrix, tests = np.column_stack([controls, lever]), []
    for x, y in product((0, 1), repeat=2):
        # The instrument's coefficient on this is the sum less 1.
        mixed = np.where(lever == 1, (cause == x) & (outcome == y), (cause != x) | (outcome == y))
        found = fit(matrix, mixed.astype(float), clusters=clusters)
        if (excess := found.coefficients[-1]) > 1e-9:
            tests.append((p_value(excess, max(found.errors[-1], 1e-12), found.freedoms[-1]) / 2, 1 + excess))
    if not tests:
        remarks.record("Instrumental inequality", True, "The counts keep to the instrumental inequality.")
        return
    chance, total = min(tests)
    if chance < ALARM:
        raise CannotEstimate(
            f"{name} is an invalid instrument: the counts break the instrumental inequality, as two shares that cannot "
            f"pass 1 together add up to {number(total, 3)}. It reaches the outcome by another path, or is not random."
        )
    shown = remarks.amount("Sum in the instrumental inequality", total)
    words = f"{name} may be an invalid instrument: the counts break the instrumental inequality ({shown}), if narrowly."
    remarks.record("Instrumental inequality", False, words)
