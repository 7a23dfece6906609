"""Compare two runs, case by case."""

from math import comb

from advisor_evals.reports.report import Report
from advisor_evals.reports.shares import Share, share
from advisor_evals.reports.terminal import aligned, listing
from advisor_evals.running.results import Outcome, Result
from causal_tools import ProblemError
from causal_tools.spec.base import Spec


class Shift(Spec):
    outcome: Outcome
    first: Share
    second: Share
    p_value: float


class Change(Spec):
    id: str
    first: Outcome
    second: Outcome
    reason: str


class Comparison(Spec):
    first: str
    second: str
    shared: int
    left_out: int  # Cases that are flagged, wait for a reply, or are not the same in both runs.
    shifts: tuple[Shift, ...]
    changes: tuple[Change, ...]  # Those that became silently wrong come first.


def compare(first: Report, second: Report) -> Comparison:
    before, after = ({r.digest: r for r in run.results if not (r.flags or r.is_waiting)} for run in (first, second))
    pairs = [(result, after[key]) for key, result in before.items() if key in after]
    if not pairs:
        raise ProblemError("the two runs have no scored case in common. Run both on the same suite and seed.")
    changes = [Change(id=b.id, first=a.outcome, second=b.outcome, reason=b.reason) for a, b in pairs]
    return Comparison(
        first=first.answered_by,
        second=second.answered_by,
        shared=len(pairs),
        left_out=len({result.digest for result in (*first.results, *second.results)}) - len(pairs),
        shifts=(_shift("right", pairs), _shift("wrong", pairs)),
        changes=tuple(sorted((c for c in changes if c.first != c.second), key=lambda c: c.second != "wrong")),
    )


def _shift(outcome: Outcome, pairs: list[tuple[Result, Result]]) -> Shift:
    """McNemar's exact test: only the cases on which the runs differ are evidence."""
    hits = [(a.outcome == outcome, b.outcome == outcome) for a, b in pairs]
    lost, gained, both = hits.count((True, False)), hits.count((False, True)), hits.count((True, True))
    tail = sum(comb(lost + gained, k) for k in range(min(lost, gained) + 1)) / 2 ** (lost + gained)
    first, second = share(both + lost, len(pairs)), share(both + gained, len(pairs))
    return Shift(outcome=outcome, first=first, second=second, p_value=min(1, 2 * tail))


def comparison_as_text(comparison: Comparison) -> str:
    rows = [
        (title, shift.first.words, shift.second.words, f"{shift.p_value:.2g}")
        for title, shift in zip(("Right", "Silently wrong"), comparison.shifts, strict=True)
    ]
    blocks = [
        aligned([("A", comparison.first), ("B", comparison.second)]),
        f"{comparison.shared} cases are compared, and {comparison.left_out} left out.",
        aligned([("", "A", "B", "p (McNemar, exact)"), *rows]),
        *listing("Changed", [f"{c.id}: {c.first} -> {c.second}. {c.reason}" for c in comparison.changes]),
    ]
    return "\n\n".join(blocks)
