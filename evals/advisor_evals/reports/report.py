"""A run's report: its figures, and every result that they come from."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Literal, get_args

from advisor_evals.files import read_text
from advisor_evals.reports.shares import Share, share
from advisor_evals.running.journal import code_digest
from advisor_evals.running.meter import total
from advisor_evals.running.results import Cost, Outcome, Result
from advisor_evals.scorers.panel import CHECKS, MEASURES
from advisor_evals.suites.case import Suite
from causal_tools import ProblemError
from causal_tools.problem import validated
from causal_tools.spec.base import Spec


class Tally(Spec):
    """Shares are of the cases that do not wait for a reply."""

    name: str
    cases: int
    counts: dict[Outcome, int]
    right: Share
    wrong: Share


class Mean(Spec):
    value: float | None
    standard_error: float | None
    of: int
    unmeasured: int


class Summary(Spec):
    """Of one suite. Flagged cases count only under `flagged`, once for each flag, and in the cost."""

    suite: str
    origin: str
    overall: Tally
    kinds: tuple[Tally, ...]
    halves: tuple[Tally, ...]
    flagged: tuple[Tally, ...]
    checks: dict[str, Share]
    measures: dict[str, Mean]
    cost: Cost
    median_calls: float
    median_seconds: float


class Report(Spec):
    format: Literal[1] = 1
    answered_by: str
    code: str
    summaries: tuple[Summary, ...]
    results: tuple[Result, ...]


def report_of(answered_by: str, suites: Sequence[Suite], results: Sequence[Result]) -> Report:
    groups = [(suite, [result for result in results if result.suite == suite.name]) for suite in suites]
    return Report(
        answered_by=answered_by,
        code=code_digest(),
        summaries=tuple(_summary(suite, group) for suite, group in groups if group),
        results=tuple(results),
    )


def read_report(path: Path) -> Report:
    path = path / "report.json" if path.is_dir() else path
    text = read_text(path)
    try:
        return validated(Report, json.loads(text))
    except (ValueError, RecursionError) as error:
        raise ProblemError(f"{path} is not a report as `advisor eval` writes it. {error}") from None


def tally(name: str, results: Sequence[Result]) -> Tally:
    counts = {outcome: sum(result.outcome == outcome for result in results) for outcome in get_args(Outcome)}
    scored = sum(not result.is_waiting for result in results)
    right, wrong = share(counts["right"], scored), share(counts["wrong"], scored)
    return Tally(name=name, cases=len(results), counts=counts, right=right, wrong=wrong)


def _summary(suite: Suite, results: Sequence[Result]) -> Summary:
    sound = [result for result in results if not result.flags]
    flags = sorted({flag for result in results for flag in result.flags})
    scores = {name: [r.scores[name].value for r in sound if name in r.scores] for name in CHECKS | MEASURES}
    costs = [result.cost for result in results if not result.is_waiting]
    return Summary(
        suite=suite.name,
        origin=suite.origin,
        overall=tally("all unflagged" if flags else "all", sound),
        kinds=tuple(tally(k, [r for r in sound if r.kind == k]) for k in dict.fromkeys(r.kind for r in sound)),
        halves=tuple(tally(h, [r for r in sound if r.half == h]) for h in dict.fromkeys(r.half for r in sound)),
        flagged=tuple(tally(flag, [result for result in results if flag in result.flags]) for flag in flags),
        checks={name: share(scores[name].count(1), len(scores[name])) for name in CHECKS if scores[name]},
        measures={name: _mean(scores[name]) for name in MEASURES if scores[name]},
        cost=Cost(
            calls=sum(cost.calls for cost in costs),
            input_tokens=total([cost.input_tokens for cost in costs]),
            output_tokens=total([cost.output_tokens for cost in costs]),
            seconds=sum(cost.seconds for cost in costs),
        ),
        median_calls=median([cost.calls for cost in costs] or [0]),
        median_seconds=median([cost.seconds for cost in costs] or [0.0]),
    )


def _mean(scores: Sequence[float | None]) -> Mean:
    values = [value for value in scores if value is not None]
    return Mean(
        value=fmean(values) if values else None,
        standard_error=stdev(values) / len(values) ** 0.5 if len(values) > 1 else None,
        of=len(values),
        unmeasured=len(scores) - len(values),
    )
