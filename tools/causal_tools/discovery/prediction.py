"""The tools `granger` and `transfer_entropy`, which show what predicts what, and never what causes it."""

from collections.abc import Callable

from causal_tools.discovery.entropy import transfer_entropy
from causal_tools.discovery.granger import Prediction, granger
from causal_tools.discovery.series import Series, series_of
from causal_tools.estimation.planning import unknowable
from causal_tools.estimation.results import CannotEstimate
from causal_tools.estimation.terms import words_for
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Facts, Figure, Finding, Guarantee, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, listed, number

SERIES_OPTIONS = ("time", "lags", "adjust", "unit")
_LEVEL = 0.05


def by_granger(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    return _finding(problem, question, granger, PROBABILITY, "It removes {} of the squared error of a forecast")


def by_entropy(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    return _finding(
        problem,
        question,
        lambda series: transfer_entropy(series, draws.seed),
        "bits",
        "It carries {} about the next step",
    )


def _finding(
    problem: Problem, question: ArrowQuestion, test: Callable[[Series], Prediction], unit: str, size: str
) -> Finding:
    try:
        series = series_of(problem, question)
        found = test(series)
    except CannotEstimate as reason:
        return unknowable("This table cannot show whether one series predicts the other.", str(reason))
    source, target, *others = (words_for(problem, column.name) for column in series.columns)
    is_linked, beyond = found.p_value <= _LEVEL, "beyond its own past" + f" and that of {listed(others)}" * bool(others)
    opening = (
        "Yes: the past of {} helps" if is_linked else "No: the table gives no clear sign that the past of {} helps"
    )
    chance = f"p = {number(found.p_value, 2)}" if found.p_value >= 1e-6 else "far beyond chance"
    caveat = (
        f"This is predictive only. It does not show that changing {source} would change {target}: a season, "
        "or anything else that drives both, can do the same."
        if is_linked
        else (
            f"This is predictive only. {source} could still affect {target} weakly, within one period, or after a "
            "longer delay."
        )
    )
    cells = {"Size": found.value, "p": found.p_value, "Lags": found.lags, "Periods used": found.rows}
    cells |= {} if found.statistic is None else {"F": found.statistic}
    columns = tuple(Column(label=label, unit=unit if label == "Size" else None) for label in cells)
    return Finding(
        value=found.value,
        unit=unit,
        verdict=is_linked,
        guarantee=Guarantee(method="estimate", draws=found.rows, gap=None),
        headline=(
            f"{opening.format(source)} to predict {target}, {beyond}.",
            f"{size.format(amount(found.value, unit, 3))} ({chance}).",
            caveat,
        ),
        notes=(*series.notes, *found.notes),
        figures=tuple(Figure(label=column.label, value=cells[column.label], unit=column.unit) for column in columns),
        tables=(Table(title="The test", columns=columns, rows=(tuple(cells.values()),)),),
        facts=Facts(
            causal_model="None. The test is of prediction, and makes no claim about causes.",
            method=f"Estimate from {found.rows:,} periods, by {found.method}, looking back {found.lags}.",
            basis="Learned from your table, as a pattern in time.",
            uncertainty="With no link, about 5% of such tables would still show one. The size has no interval.",
            guarantee="None beyond the test's level.",
            scope="Holds for this span of time, and for this length of period.",
        ),
    )
