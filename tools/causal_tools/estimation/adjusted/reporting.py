"""The last steps that every adjusted estimate shares."""

from dataclasses import replace

from causal_tools import progress
from causal_tools.estimation.adjusted import checks
from causal_tools.estimation.adjusted.sample import Sample
from causal_tools.estimation.adjusted.sensitivity import AdjustedEffect, exposure_of, hidden_confounder
from causal_tools.estimation.least_squares import Fit
from causal_tools.estimation.remarks import Remarks


def is_still_randomised(sample: Sample, is_randomised: bool, remarks: Remarks) -> bool:
    if not is_randomised or not sample.design.terms:
        return is_randomised
    remarks.checks.append(check := checks.randomisation(sample))
    if not check.passed:
        remarks.warnings.append(check.words)
    return bool(check.passed)


def add_fit(fit: Fit, remarks: Remarks) -> None:
    remarks.amount("R²", fit.r_squared)
    remarks.amount("Adjusted R²", fit.adjusted_r_squared)


def checked(
    effect: AdjustedEffect, sample: Sample, is_randomised: bool, seed: int, remarks: Remarks, step: float = 1
) -> AdjustedEffect:
    progress.report("Checking the estimate")
    remarks.checks.append(checks.placebo(sample, seed))
    effect = replace(effect, exposure=None if is_randomised else exposure_of(sample, seed, step))
    if check := hidden_confounder(effect):
        remarks.checks.append(check)
    return effect
