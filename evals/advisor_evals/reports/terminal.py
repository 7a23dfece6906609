"""A report in plain text."""

from collections.abc import Sequence

from advisor_evals.reports.report import Report
from advisor_evals.reports.tables import OUTCOMES, Row, faults_of, outcome_rows, score_rows
from causal_advisor.rendering.layout import printable

_MOST_LISTED = 10


def as_text(report: Report) -> str:
    blocks = [f"Answered by {printable(report.answered_by)}. Ranges are 95% Wilson intervals."]
    for summary in report.summaries:
        title = printable(f"{summary.suite}. {summary.origin}")
        blocks += f"{title}\n{aligned(outcome_rows(summary))}", aligned(score_rows(summary))
    sound = [result for result in report.results if not result.flags]
    for outcome in ("wrong", "error"):
        blocks += listing(OUTCOMES[outcome], [f"{r.id}: {r.reason}" for r in sound if r.outcome == outcome])
    blocks += listing("Faults in the advice", [f"{r.id}, {fault}" for r in report.results for fault in faults_of(r)])
    return "\n\n".join(blocks)


def aligned(rows: Sequence[Row]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(printable("  " + "   ".join(map(str.ljust, row, widths))).rstrip() for row in rows)


def listing(title: str, lines: Sequence[str]) -> list[str]:
    """One block, or none if there is nothing to list."""
    more = [f"and {len(lines) - _MOST_LISTED} more"] * (len(lines) > _MOST_LISTED)
    return ["\n  ".join([title, *(printable(line)[:240] for line in lines[:_MOST_LISTED]), *more])] * bool(lines)
