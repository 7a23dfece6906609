"""A cause that is a number: the effect of one unit more, and the curve of the outcome against the dose.

The covariates' part is taken out of the outcome and of each term in the dose, as by Robinson (1988).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from causal_tools.estimation import least_squares
from causal_tools.estimation.adjusted import reporting
from causal_tools.estimation.adjusted.learners import MOST_TRAINING_ROWS
from causal_tools.estimation.adjusted.newton import inverse_of
from causal_tools.estimation.adjusted.regression import coefficient_fit, determined, require_rows
from causal_tools.estimation.adjusted.robust import folds_of, predicted_by_fold
from causal_tools.estimation.adjusted.sample import Sample
from causal_tools.estimation.adjusted.sensitivity import AdjustedEffect
from causal_tools.estimation.least_squares import Array, Fit, Numbers, interval
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate
from causal_tools.spec.findings import Column, Table
from causal_tools.wording import number

_ROWS_TO_LEARN = 100  # With fewer, least squares does better than a flexible model.
_LEAST_FREE = 0.01  # The share of the dose's variance that the covariates must leave.
_STRAYS = 0.005  # The share of doses at each end that lies outside the support.
_BENT = 0.1  # How far a curve may stray from a line, as a share of its rise and fall.
_ROWS_A_TERM = 25
_POINTS = 9


@dataclass(frozen=True)
class Options:
    is_straight: bool  # In the covariates.
    is_randomised: bool
    learner: str | None
    seed: int
    with_checks: bool


@dataclass(frozen=True)
class Partialling:
    """What the covariates leave unexplained: by least squares if `folds` is None, and else by cross-fitting."""

    sample: Sample
    folds: Numbers | None
    learner: str | None
    seed: int

    def __call__(self, values: Array, stage: str) -> Array:
        design = self.sample.design
        if self.folds is None:
            return values - design.times(inverse_of(design.gram(np.ones(design.size))) @ design.total(values))
        return np.asarray(
            values - predicted_by_fold(self.sample, values, self.folds, self.learner, self.seed, stage)[0]
        )


@dataclass(frozen=True)
class Curve:
    basis: Callable[[Array], Array]
    coefficients: Array
    covariance: Array
    freedom: float
    centre: Array  # The mean of the basis over the rows.

    def between(self, start: Array, end: Array) -> tuple[float, float]:
        """The change from one point of the basis to another, and its error."""
        step = end - start
        return float(step @ self.coefficients), max(float(step @ self.covariance @ step), 0) ** 0.5


def _partialling(sample: Sample, options: Options) -> Partialling:
    require_rows(sample.size, sample.design.shape[1] + 1)
    is_straight = options.is_straight or not sample.design.terms or sample.size < _ROWS_TO_LEARN
    return Partialling(sample, None if is_straight else folds_of(sample, options.seed), options.learner, options.seed)


def _free_dose(partial: Partialling, remarks: Remarks) -> Array:
    sample = partial.sample
    left = partial(sample.cause, "Modelling the dose")
    share = min(1.0, float(left.var() / sample.cause.var())) if np.ptp(sample.cause) else 0.0
    if share < (1e-9 if partial.folds is None else _LEAST_FREE):
        raise determined(sample)
    if sample.design.terms:
        said, passed = Remarks(), share >= 5 * _LEAST_FREE
        words = (
            f"{said.share('Variation in the dose left to learn from', share)} of the variation in {sample.cause_name}"
        )
        words = f"No fault found: the covariates leave {words}." if passed else f"The covariates leave only {words}."
        remarks.checks.append(said.check("Overlap", passed, words))
        if not passed:
            remarks.warnings.append(words)
    return left


def slope(sample: Sample, options: Options, remarks: Remarks) -> AdjustedEffect:
    sample = sample.take(sample.recorded)
    partial = _partialling(sample, options)
    dose_left, outcome_left = _free_dose(partial, remarks), None
    if partial.folds is None:
        reporting.add_fit(fit := coefficient_fit(sample), remarks)
    else:
        outcome_left = partial(sample.outcome, "Modelling the outcome")
        fit = _through_residuals(sample, dose_left, outcome_left)
    effect = AdjustedEffect(
        float(fit.coefficients[-1]),
        fit.interval(-1),
        f"all {remarks.amount('Rows', sample.size)} rows",
        "least squares" if partial.folds is None else "a cross-fitted partially linear model",
        sample.size,
        float(fit.errors[-1]),
    )
    if not options.with_checks:
        return effect
    if sample.size > MOST_TRAINING_ROWS:
        partial = _partialling(sample.at_most(MOST_TRAINING_ROWS, np.random.default_rng(options.seed)), options)
        dose_left, outcome_left = partial(partial.sample.cause, "Modelling the dose"), None
    curve = _curve(partial, dose_left, outcome_left)
    _add_table(partial.sample, curve, remarks)
    _check_straightness(partial.sample, curve, remarks)
    return reporting.checked(effect, sample, options.is_randomised, options.seed, remarks)


def _through_residuals(sample: Sample, dose_left: Array, outcome_left: Array) -> Fit:
    return least_squares.fit(np.column_stack([np.ones(sample.size), dose_left]), outcome_left, clusters=sample.clusters)


def contrast(sample: Sample, between: tuple[float, float], options: Options, remarks: Remarks) -> AdjustedEffect:
    sample = sample.take(sample.recorded)
    low, high = _support(sample.cause)
    for dose in between:
        if not low - 1e-6 * (high - low) <= dose <= high + 1e-6 * (high - low):
            raise CannotEstimate(
                f"The table supports values of {sample.cause_name} from {number(low)} to {number(high)}, so it cannot "
                f"say what {number(dose)} would do."
            )
    if sample.size > (most := 5 * MOST_TRAINING_ROWS):
        sample = sample.at_most(most, np.random.default_rng(options.seed))
        remarks.notes.append(f"The curve rests on {remarks.amount('Rows', sample.size)} rows drawn at random.")
    partial = _partialling(sample, options)
    dose_left = _free_dose(partial, remarks)
    _check_reach(sample, dose_left, between, remarks)
    curve = _curve(partial, dose_left, None)
    start, end = curve.basis(np.array(between, dtype=np.float64))
    value, error = curve.between(start, end)
    level = float(sample.outcome.mean() + curve.between(curve.centre, start)[0])
    effect = AdjustedEffect(
        value,
        interval(value, error, curve.freedom),
        f"all {remarks.amount('Rows', sample.size)} rows",
        f"a {'least-squares' if partial.folds is None else 'cross-fitted'} dose-response curve",
        sample.size,
        error,
        (level + value, level),
    )
    _add_table(sample, curve, remarks)
    step = between[1] - between[0]
    return (
        reporting.checked(effect, sample, options.is_randomised, options.seed, remarks, step)
        if options.with_checks
        else effect
    )


def _support(doses: Array) -> tuple[float, float]:
    return float(np.quantile(doses, _STRAYS, method="lower")), float(np.quantile(doses, 1 - _STRAYS, method="higher"))


def _check_reach(sample: Sample, dose_left: Array, between: tuple[float, float], remarks: Remarks) -> None:
    """A dose may be common in the table, and yet never given to rows of some kinds."""
    expected, slack = sample.cause - dose_left, dose_left.std() / 2
    for dose in between:
        share = float(
            ((dose - expected < dose_left.min() - slack) | (dose - expected > dose_left.max() + slack)).mean()
        )
        if share > 0.5:
            raise CannotEstimate(
                f"Most kinds of row never have {sample.cause_name} near {number(dose)}, so the table cannot say what "
                "that would do to them. Compare values nearer the middle."
            )
        if share > 0.1:
            remarks.warnings.append(
                f"For {remarks.share(f'Rows far from {number(dose)}', share)} of the rows, none like them has "
                f"{sample.cause_name} near {remarks.amount('Dose', dose)}, so their part is an extrapolation."
            )


def _spline(doses: Array) -> Callable[[Array], Array]:
    """A natural cubic spline. The first term is the dose itself, and the others bend it."""
    count = int(np.clip(np.log10(len(doses)) * 2 - 0.5, 2, 7))
    knots = np.unique(doses)
    if len(knots) > count:
        knots = np.unique(np.quantile(doses, np.linspace(0.025, 0.975, count)))
    if len(knots) < 3 <= count and len(distinct := np.unique(doses)) > 2:  # Most rows share one dose.
        knots = np.quantile(distinct, [0, 0.5, 1])

    def basis(values: Array) -> Array:
        if len(knots) < 3:
            return values[:, None]
        cubes = np.maximum(values[:, None] - knots, 0) ** 3
        pieces = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1]) / np.ptp(knots)
        return np.column_stack([values, pieces[:, :-1] - pieces[:, -1:]])

    return basis


def _curve(partial: Partialling, dose_left: Array, outcome_left: Array | None) -> Curve:
    """Given rows enough, the slope may differ with the covariates, and the curve is the average over them."""
    sample, basis = partial.sample, _spline(partial.sample.cause)
    terms, (size, width) = basis(sample.cause), sample.design.shape
    count = terms.shape[1]
    covariates = sample.design[:][:, 1 : width if size >= _ROWS_A_TERM * (width + count) else 1]
    covariates = covariates - covariates.mean(axis=0)
    if partial.folds is None:
        tilts = covariates * (sample.cause - sample.cause.mean())[:, None]
        matrix, outcome = np.column_stack([sample.design[:], terms, tilts]), sample.outcome
    else:
        # The bends are made small by taking the line out, or else each one's error would swamp their differences.
        line = np.polyfit(sample.cause, terms, 1)[0]
        bends = [
            partial(terms[:, at] - line[at] * sample.cause, "Modelling the curve") + line[at] * dose_left
            for at in range(1, count)
        ]
        matrix, width = np.column_stack([np.ones(size), dose_left, *bends, covariates * dose_left[:, None]]), 1
        outcome = partial(sample.outcome, "Modelling the outcome") if outcome_left is None else outcome_left
    fit = least_squares.fit(matrix, outcome, clusters=sample.clusters)
    own = slice(width, width + count)
    covariance = np.nan_to_num(fit.covariance[own, own], nan=1e30)
    covariance[0, 0] += (covariates @ fit.coefficients[own.stop :]).var() / size
    return Curve(basis, fit.coefficients[own], covariance, float(fit.freedoms[own].min()), terms.mean(axis=0))


def _grid(doses: Array) -> Array:
    distinct = np.unique(doses)
    if len(distinct) <= _POINTS:
        return distinct
    low, high = np.quantile(doses, [0.025, 0.975]).tolist()
    low, high = (low, high) if low < high else _support(doses)
    return np.linspace(low, high, _POINTS)


def _add_table(sample: Sample, curve: Curve, remarks: Remarks) -> None:
    doses, rows = _grid(sample.cause), []
    points = curve.basis(doses)
    for dose, point in zip(doses.tolist(), points, strict=True):
        change, error = curve.between(points[0], point)
        level = float(sample.outcome.mean() + curve.between(curve.centre, point)[0])
        rows.append((dose, level, change, *interval(change, error, curve.freedom)))
    labels = f"Mean {sample.outcome_name}", "Change from the lowest", "95% low", "95% high"
    columns = Column(label=sample.cause_name), *(Column(label=label, unit=sample.unit) for label in labels)
    remarks.tables.append(Table(title="Dose and response", columns=columns, rows=tuple(rows)))


def _check_straightness(sample: Sample, curve: Curve, remarks: Remarks) -> None:
    from scipy.special import fdtrc

    bends, doses = curve.coefficients[1:], _grid(sample.cause)
    if not len(bends) or not np.ptp(doses):
        return
    heights = curve.basis(doses) @ curve.coefficients
    stray = np.abs(heights - np.polyval(np.polyfit(doses, heights, 1), doses)).max()
    surprise = bends @ inverse_of(curve.covariance[1:, 1:]) @ bends / len(bends)
    is_bent = bool(stray > _BENT * np.ptp(heights) and fdtrc(len(bends), curve.freedom, surprise) < 0.01)
    words = "No fault found: the response is not clearly far from a straight line."
    if is_bent:
        words = (
            f"The response to {sample.cause_name} is far from a straight line, so one unit more does different things "
            "at different levels. Read the dose-response table."
        )
        remarks.warnings.append(words)
    remarks.checks.append(Remarks().check("Straightness", not is_bent, words))
