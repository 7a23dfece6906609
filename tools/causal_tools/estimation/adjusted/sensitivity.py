"""How strong a hidden confounder must be to move an estimate to a threshold.

The robustness value is that of Cinelli and Hazlett (2020), and the E-value that of VanderWeele and Ding (2017).
"""

from dataclasses import dataclass, replace

import numpy as np

from causal_tools.estimation.adjusted.newton import inverse_of
from causal_tools.estimation.adjusted.sample import Sample
from causal_tools.estimation.least_squares import Array
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import Check, Effect

NAME = "Hidden confounding"
_MOST_CELLS = 4_000_000


@dataclass(frozen=True)
class Benchmark:
    """A measured covariate, and the share of the otherwise unexplained variance that it explains."""

    name: str
    of_cause: float
    of_outcome: float

    @property
    def bias(self) -> float:
        """The most that a hidden confounder as strong could do, as a multiple of `Exposure.scale`."""
        if self.of_cause >= 0.5 or self.of_outcome >= 1:
            return np.inf
        of_cause = self.of_cause / (1 - self.of_cause)
        widening = (1 + of_cause) / (1 - of_cause)
        of_outcome = min(1, widening * self.of_outcome / (1 - self.of_outcome))
        return float(np.sqrt(of_outcome * of_cause / (1 - of_cause)))


@dataclass(frozen=True)
class Exposure:
    """How open an estimate is to hidden confounding."""

    scale: float  # The outcome's unexplained spread over the cause's, in the units of the effect.
    strongest: Benchmark | None
    is_yes_no: bool


@dataclass(frozen=True)
class AdjustedEffect(Effect):
    exposure: Exposure | None = None  # None for a trial, or if the checks were skipped.


def exposure_of(sample: Sample, seed: int, step: float = 1) -> Exposure | None:
    """From straight-line fits. `step` is the change in the cause that the effect is for."""
    rng = np.random.default_rng(seed)
    sample = sample.take(sample.recorded).at_most(_MOST_CELLS // sample.design.shape[1], rng)
    matrix, cause = sample.design[:], sample.cause - sample.cause.mean()
    columns = [None, *(term.column for term in sample.design.terms)]

    def explained(predictors: Array, target: Array) -> tuple[float, list[float]]:
        inverse = inverse_of(predictors.T @ predictors)
        slopes = inverse @ (target @ predictors)
        left, shares = float(((target - predictors @ slopes) ** 2).sum()), []
        for covariate in sample.covariates:
            own = [at for at, column in enumerate(columns) if column is covariate and inverse[at, at]]
            gain = float(slopes[own] @ np.linalg.solve(inverse[np.ix_(own, own)], slopes[own]))
            shares.append(gain / (gain + left) if gain > 0 else 0.0)
        return left, shares

    cause_left, of_cause = explained(matrix, cause)
    outcome_left, of_outcome = explained(np.column_stack([matrix, cause]), sample.outcome)
    if not cause_left or not outcome_left:
        return None
    benchmarks = map(Benchmark, (column.name for column in sample.covariates), of_cause, of_outcome)
    strongest = max(benchmarks, key=lambda benchmark: benchmark.bias, default=None)
    return Exposure(abs(step) * float(np.sqrt(outcome_left / cause_left)), strongest, sample.is_yes_no)


def robustness_value(distance: float, scale: float) -> float:
    """The share of both unexplained variances that a confounder must explain to bias the estimate by `distance`."""
    return float(2 / (1 + np.sqrt(1 + 4 * (scale / distance) ** 2))) if distance > 0 else 0.0


def e_value(ratio: float) -> float:
    ratio = max(ratio, 1 / ratio)
    return float(ratio + np.sqrt(ratio * (ratio - 1)))


def hidden_confounder(effect: Effect, threshold: float = 0) -> Check | None:
    """Passes unless a confounder as strong as a measured covariate could bring the effect to the threshold.

    None if the question does not arise, as in a trial.
    """
    if not isinstance(effect, AdjustedEffect) or effect.exposure is None or effect.interval is None:
        return None
    exposure, said, (low, high) = effect.exposure, Remarks(), effect.interval
    distance, margin = abs(effect.value - threshold), max(low - threshold, threshold - high, 0)
    goal = said.amount("Threshold for hidden confounding", threshold) if threshold else "zero"
    end = f" for {goal}" if threshold else ""
    words = (
        f"To bring the effect to {goal}, a hidden confounder must explain "
        f"{said.share(f'Robustness value{end}', robustness_value(distance, exposure.scale))} of what the covariates "
        "leave unexplained in both the treatment and the outcome"
    )
    if margin:
        share = said.share(f"Robustness value of the interval{end}", robustness_value(margin, exposure.scale))
        words += f", or {share} to bring the interval there"
    else:
        words += ", though the interval reaches there already"
    if exposure.is_yes_no and effect.arms and min(*effect.arms, base := effect.arms[1] + threshold) > 0:
        words += f" (E-value {said.amount(f'E-value{end}', e_value(effect.arms[0] / base))})"
        nearest = base + np.sign(effect.value - threshold) * margin
        said.amount(f"E-value of the interval{end}", e_value(nearest / base))
    if (strongest := exposure.strongest) is None:
        return said.check(NAME, None, f"{words}; there is no measured covariate to compare that with.")
    passed = strongest.bias * exposure.scale < distance
    words += (
        f"; one as strong as {strongest.name}, which explains "
        f"{said.share('Strongest covariate: share of the treatment', strongest.of_cause)} and "
        f"{said.share('Strongest covariate: share of the outcome', strongest.of_outcome)}, "
        f"{'could not' if passed else 'could'} bring the effect there."
    )
    doubt = f"A hidden cause as strong as {strongest.name} could bring the effect to {goal}."
    return replace(said.check(NAME, passed, words), doubt="" if passed else doubt)
