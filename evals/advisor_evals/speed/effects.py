"""Time doubly robust effects against EconML, and placebos against DoWhy: `python -m advisor_evals.speed.effects`.

Both hold back libraries that the product uses, so they are not in the lock file. Add them for one run:
`uv run --isolated --with econml --with dowhy python -m advisor_evals.speed.effects`.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from itertools import product
from statistics import geometric_mean
from time import process_time
from typing import Any

import numpy as np
from scipy.special import expit

from advisor_evals.coverage.adjusted import columns
from advisor_evals.speed.timing import REPEATS, Timing, report
from causal_tools.estimation.adjusted.checks import PLACEBOS, placebo
from causal_tools.estimation.adjusted.estimate import estimate
from causal_tools.estimation.adjusted.sample import sample_of
from causal_tools.estimation.least_squares import Array, Numbers
from causal_tools.estimation.remarks import Remarks

COVARIATES = 20
LINEAR_ROWS = (10_000, 100_000, 1_000_000)
BOOSTED_ROWS = (10_000, 100_000)
PLACEBO_ROWS = 10_000


def study(rows: int) -> tuple[Numbers, Array, Array]:
    """The treatment, the outcome and the covariates, indexed [covariate, row]. The effect is 2."""
    rng = np.random.default_rng(0)
    covariates = rng.normal(size=(COVARIATES, rows))
    treated = rng.random(rows) < expit(0.3 * covariates[:5].sum(axis=0))
    return treated, 2 * treated + 0.5 * covariates[:10].sum(axis=0) + rng.normal(size=rows), covariates


def _raced(ours: Callable[[], float], peer: Callable[[], float], repeats: int, within: float) -> tuple[float, float]:
    """The best CPU time of each, taking turns so that a busy machine slows both alike."""
    times, answers = np.empty((repeats, 2)), []
    for repeat, (at, run) in product(range(repeats), enumerate((ours, peer))):
        start = process_time()
        answers.append(run())
        times[repeat, at] = process_time() - start
    np.testing.assert_allclose(answers, answers[0], atol=within)
    return float(times[:, 0].min()), float(times[:, 1].min())


def _peer_effect(learner: str, treated: Numbers, outcome: Array, matrix: Array) -> float:
    from econml.dr import LinearDRLearner
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
    from sklearn.linear_model import LinearRegression, LogisticRegression

    is_linear = learner == "linear"
    model = LinearDRLearner(
        model_propensity=LogisticRegression() if is_linear else HistGradientBoostingClassifier(),
        model_regression=LinearRegression() if is_linear else HistGradientBoostingRegressor(),
        random_state=0,
    ).fit(outcome, treated, W=matrix)
    model.ate_interval()
    return float(model.ate())


def time_effect(rows: int, learner: str, *, with_checks: bool = False) -> Timing:
    """Ours always includes its checks of overlap and missing values."""
    treated, outcome, covariates = study(rows)
    given, matrix = columns(treated, outcome, covariates), np.ascontiguousarray(covariates.T)
    times = _raced(
        lambda: estimate(*given, learner=learner, with_checks=with_checks).value,
        lambda: _peer_effect(learner, treated, outcome, matrix),
        REPEATS if learner == "linear" and rows < 1_000_000 else 2,
        within=10 / np.sqrt(rows),
    )
    return Timing(f"{rows:,} rows", *times)


def time_placebo(rows: int = PLACEBO_ROWS) -> Timing:
    import pandas as pd
    from dowhy import CausalModel  # type: ignore[import-not-found]

    treated, outcome, covariates = study(rows)
    given = columns(treated, outcome, covariates)
    frame = pd.DataFrame({column.name: column.values for column in given[2]})
    model: Any = CausalModel(frame.assign(t=treated, y=outcome), "t", "y", common_causes=list(frame))
    estimand = model.identify_effect(proceed_when_unidentifiable=True)
    fitted = model.estimate_effect(estimand, method_name="backdoor.linear_regression")

    def ours() -> float:
        check = placebo(sample_of(*given, None, False, Remarks()), seed=0)
        return next(figure.value for figure in check.figures if figure.label == "Mean placebo effect")

    def peer() -> float:
        options = {"placebo_type": "permute", "num_simulations": PLACEBOS}
        return float(model.refute_estimate(estimand, fitted, "placebo_treatment_refuter", **options).new_effect)

    return Timing(f"{rows:,} rows", *_raced(ours, peer, 3, within=2 / np.sqrt(rows)))


def main() -> None:
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--with-checks", action="store_true", help="count our balance, placebo and sensitivity too")
    checks = parser.parse_args().with_checks
    _peer_effect("boosted", *study(500)[:2], study(500)[2].T)  # Loads the libraries whose threads are to be limited.
    with threadpool_limits(1):
        for learner, sizes, target in (("linear", LINEAR_ROWS, 5), ("boosted", BOOSTED_ROWS, 1)):
            timings = [time_effect(rows, learner, with_checks=checks) for rows in sizes]
            report(f"Doubly robust, {learner}", "EconML", timings, geometric_mean, target)
        report(f"{PLACEBOS} placebo refits", "DoWhy", [time_placebo()], geometric_mean, 50)


if __name__ == "__main__":
    main()
