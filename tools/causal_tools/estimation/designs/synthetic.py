"""Synthetic control: Abadie, Diamond and Hainmueller (2010).

The interval comes from placebos. Each untreated unit is matched in the same way, and its later gap shows how far such
a match drifts with no treatment.
"""

from collections.abc import Sequence

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.errors import ProblemError, TooLarge
from causal_tools.estimation.designs.sample import Codes, Mask, complete, doses, label_of, varying
from causal_tools.estimation.least_squares import Array, interval
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate, Effect
from causal_tools.wording import number

MAX_CELLS = 50_000_000  # Units times periods.
_FEWEST_PERIODS, _FEW_PERIODS = 3, 8  # Before treatment.
_RANKED_PLACEBOS, _MOST_PLACEBOS = 19, 199  # Fewer than the first cannot give 95% by rank.
_POOR, _HOPELESS = 3, 5  # The earlier misfit, as a multiple of a typical unit's.


def synthetic_control(
    cause: Column,
    outcome: Column,
    unit: Column,
    time: Column,
    *,
    predictors: Sequence[Column] = (),
    at: float | None = None,
) -> Effect:
    """The treated unit's mean gap from its synthetic twin after treatment, or the gap at one time."""
    remarks = Remarks()
    keep = complete([cause, outcome, unit, time], cause, remarks)
    varying(doses(cause)[keep], cause.name)
    if cause.kind != "binary":
        raise ProblemError(f"{cause.name} has more than two values. It must mark the treated unit's treated periods.")
    (units, who), (times, when) = (np.unique(column.values[keep], return_inverse=True) for column in (unit, time))
    if len(units) * len(times) > MAX_CELLS:
        raise TooLarge(f"{len(units):,} units by {len(times):,} periods pass {MAX_CELLS:,} cells. Use longer periods.")

    def spread_out(values: Array) -> Array:
        """Units by periods, with the mean of a cell's rows, or NaN."""
        known = np.isfinite(values[keep])
        cells, size = (who * len(times) + when)[known], len(units) * len(times)
        counts = np.bincount(cells, minlength=size)
        return (np.bincount(cells, values[keep][known], size) / np.where(counts, counts, np.nan)).reshape(
            len(units), -1
        )

    status, paths = spread_out(doses(cause)), spread_out(outcome.numbers())
    if np.isfinite(paths).sum() < keep.sum():
        remarks.notes.append(f"Rows with the same {unit.name} and {time.name} are averaged.")
    treated = np.flatnonzero((status > 0).any(axis=1))
    if len(treated) > 1:
        raise CannotEstimate(
            f"A synthetic control needs one treated unit, and there are {len(treated):,}. Use a panel."
        )
    seen = np.isfinite(paths[treated[0]])
    later = status[treated[0], seen] > 0
    name = f"{unit.name} {label_of(unit, units[treated[0]])}"
    _check_periods(later, time, name, remarks)
    order = np.concatenate([treated, _donors(paths[:, seen], treated[0], remarks)])  # The treated unit comes first.
    paths = paths[order][:, seen]
    extras = {column.name: spread_out(column.numbers())[order][:, seen][:, ~later] for column in predictors}
    features = _features(paths[:, ~later], extras, remarks)
    asked = later if at is None else _period(at, time, times[seen], later)

    weights = _weights(features[0], features[1:])
    gaps = np.vstack([paths[0] - weights @ paths[1:], _placebo_gaps(features[1:], paths[1:])])
    drifts, misfits = gaps[:, asked].mean(axis=1), np.sqrt((gaps[:, ~later] ** 2).mean(axis=1))
    # Many donors can match anything, so a typical misfit is at least a part of the period-to-period noise.
    noise = float(np.median(np.diff(paths[:, ~later] - paths[:, ~later].mean(axis=0)).std(axis=1)))
    typical = max(float(np.median(misfits)), noise / 3, 1e-9 * float(paths.std()), 1e-300)
    _check_fit(misfits[0], typical, float(gaps[0, later].mean()), name, remarks)
    span = _interval(drifts, np.hypot(misfits, typical), remarks)

    heaviest = [donor for donor in np.argsort(-weights, kind="stable") if weights[donor] > 1e-9]
    shares = [(label_of(unit, units[order[donor + 1]]), weights[donor]) for donor in heaviest]
    remarks.table("Weights of the synthetic control", (unit.name, "Weight"), shares)
    rows = zip((label_of(time, one) for one in times[seen]), paths[0], paths[0] - gaps[0], gaps[0], strict=True)
    remarks.table(f"{outcome.name} against the synthetic control", (time.name, "Actual", "Synthetic", "Gap"), rows)
    moment = "over its treated periods" if at is None else f"at {time.name} {label_of(time, times[seen][asked][0])}"
    assumption = (
        f"The blend of other units that tracked {name} before would have gone on tracking it, and the treatment did "
        "not reach them."
    )
    value, actual = float(drifts[0]), float(paths[0, asked].mean())
    arms, used = (actual, actual - value), int((np.isin(who, order) & seen[when]).sum())
    return remarks.on(Effect(value, span, f"{name} {moment}", "a synthetic control", used, None, arms, assumption))


def _check_periods(later: Mask, time: Column, name: str, remarks: Remarks) -> None:
    if time.kind in ("number", "date") and (later[:-1] > later[1:]).any():
        raise CannotEstimate(f"The treatment of {name} switches off again. Keep only the periods until it does.")
    if (earlier := int((~later).sum())) < _FEWEST_PERIODS:
        raise CannotEstimate(
            f"A synthetic control needs at least {_FEWEST_PERIODS} periods before treatment, and {name} has {earlier}."
        )
    if earlier < _FEW_PERIODS:
        shown = remarks.amount("Periods before treatment", earlier)
        remarks.warnings.append(f"With only {shown} earlier periods, a close match may be luck.")


def _donors(paths: Array, treated: int, remarks: Remarks) -> Codes:
    whole = np.asarray(np.isfinite(paths).all(axis=1))
    if not whole.all():
        remarks.notes.append(f"Units left out for missing periods: {remarks.amount('Units left out', (~whole).sum())}.")
    whole[treated] = False
    if whole.sum() < 2:
        raise CannotEstimate("A synthetic control needs at least two untreated units that are seen in every period.")
    return np.flatnonzero(whole)


def _period(at: float, time: Column, times: Array, later: Mask) -> Mask:
    values = Column(time.name, time.kind, times, time.levels).numbers()
    asked: Mask = later & (values == float(times.dtype.type(at)))
    if not asked.any():
        first, last = (label_of(time, one) for one in times[later][[0, -1]])
        raise ProblemError(f"got at={at:g}, which is not a treated {time.name}. Those run from {first} to {last}.")
    return asked


def _features(earlier: Array, predictors: dict[str, Array], remarks: Remarks) -> Array:
    """A predictor keeps its own scale, unless it would then outweigh the outcome or count for nothing beside it."""
    blocks, size = [earlier], earlier.std(axis=0).mean()
    for name, block in predictors.items():
        known = np.isfinite(block).all(axis=0)
        if not known.all():
            count = remarks.amount(f"Earlier periods without {name}", (~known).sum())
            remarks.notes.append(f"{name} is not matched in {count} earlier periods, where some unit lacks it.")
        if known.any() and (own := block[:, known].std(axis=0).mean()) > 0:
            blocks.append(block[:, known] * np.clip(own, size / 10, size) / own)
    return np.hstack(blocks)


def _weights(target: Array, donors: Array) -> Array:
    """The nearest blend. Once the target is the origin, non-negative least squares finds a multiple of it."""
    from scipy.optimize import nnls

    offsets = (donors - target).T
    system = np.vstack([offsets / (np.sqrt((offsets**2).sum(axis=0).mean()) or 1), np.ones(len(donors))])
    weights = nnls(system, np.append(np.zeros(len(target)), 1), maxiter=30 * len(donors) + 100)[0]
    return np.asarray(weights / weights.sum())


def _placebo_gaps(features: Array, paths: Array) -> Array:
    count = min(len(paths), _MOST_PLACEBOS, max(_RANKED_PLACEBOS, 20_000_000 // features.size))
    gaps = []
    for donor in np.linspace(0, len(paths) - 1, count).astype(int):
        others = np.arange(len(paths)) != donor
        gaps.append(paths[donor] - _weights(features[donor], features[others]) @ paths[others])
    return np.array(gaps)


def _check_fit(misfit: float, typical: float, gap: float, name: str, remarks: Remarks) -> None:
    if misfit > _HOPELESS * typical and misfit > abs(gap) / 2:
        raise CannotEstimate(
            f"No blend of the other units tracks {name} before treatment: the best is off by {number(misfit, 3)}, "
            f"against {number(typical, 3)} for a typical unit. A panel's difference in differences needs no such match."
        )
    words = f"Before treatment the synthetic control is off by {remarks.amount('Earlier misfit', misfit)}, "
    words += f"against {remarks.amount('Typical earlier misfit', typical)} for a typical unit"
    passed = misfit <= _POOR * typical
    remarks.record("Earlier fit", passed, words + ("." if passed else ": a poor fit, so the gap is in doubt."))


def _interval(drifts: Array, scales: Array, remarks: Remarks) -> tuple[float, float]:
    """The effects that would leave the treated unit, which is first, unremarkable among the placebos."""
    scores, value = np.abs(drifts / scales), float(drifts[0])
    count = remarks.amount("Placebo units", len(scores) - 1)
    rivals = remarks.amount("Placebo units with as large a gap", (scores[1:] >= scores[0]).sum())
    remarks.notes.append(f"Of {count} untreated units, {rivals} show as large a gap for their earlier fit.")
    if len(scores) <= _RANKED_PLACEBOS:
        remarks.notes.append("There are too few of them to rank, so the interval takes their gaps to be bell-shaped.")
        return interval(value, float(scales[0] * np.sqrt((scores[1:] ** 2).mean())), len(scores) - 2)
    reach = float(scales[0] * np.quantile(scores[1:], 0.95, method="weibull"))
    return value - reach, value + reach
