"""A report's figures as rows of text, the same on the terminal and on the page."""

from advisor_evals.reports.report import Mean, Summary, Tally
from advisor_evals.running.results import Outcome, Result
from advisor_evals.scorers.panel import CHECKS, MEASURES

Row = tuple[str, ...]

OUTCOMES: dict[Outcome, str] = {
    "wrong": "Silently wrong",
    "error": "Error",
    "incomplete": "Incomplete",
    "asked": "Asked or declined",
    "stale": "Stale",
    "pending": "Pending",
    "right": "Right",
}


def outcome_rows(summary: Summary) -> list[Row]:
    """Headings first. Pending and stale have a column only if there are any."""
    tallies = [
        *((tally.name, tally) for tally in (*summary.kinds, summary.overall)),
        *((f"{tally.name} half", tally) for tally in summary.halves if len(summary.halves) > 1),
        *((f"flagged: {tally.name}", tally) for tally in summary.flagged),
    ]
    waiting: tuple[Outcome, ...] = ("pending", "stale")
    others: list[Outcome] = ["asked", "incomplete", "error"]
    others += [outcome for outcome in waiting if any(tally.counts[outcome] for _, tally in tallies)]
    headings = ("Kind", "Cases", "Right", "Silently wrong", *(OUTCOMES[outcome] for outcome in others))
    return [headings, *(_row(name, tally, others) for name, tally in tallies)]


def _row(name: str, tally: Tally, others: list[Outcome]) -> Row:
    shares = (f"{share.count}  {share.words}" if share.of else "–" for share in (tally.right, tally.wrong))
    return (name, str(tally.cases), *shares, *(str(tally.counts[outcome]) for outcome in others))


def score_rows(summary: Summary) -> list[Row]:
    cost = summary.cost
    counted = cost.input_tokens is not None and cost.output_tokens is not None
    tokens = f"{cost.input_tokens:,} tokens in and {cost.output_tokens:,} out" if counted else "tokens not counted"
    return [
        *((CHECKS[name], f"{share.count} of {share.of}, {share.words}") for name, share in summary.checks.items()),
        *((MEASURES[name], _mean(mean)) for name, mean in summary.measures.items()),
        ("LLM calls", f"{cost.calls:,}, a median of {summary.median_calls:g}; {tokens}" if cost.calls else "none"),
        ("Time", f"{cost.seconds:.1f} s in all; the median case took {summary.median_seconds:.2f} s"),
    ]


def _mean(mean: Mean) -> str:
    unmeasured = f"; {mean.unmeasured} could not be measured" * bool(mean.unmeasured)
    if mean.value is None:
        return unmeasured.lstrip("; ")
    error = "" if mean.standard_error is None else f" (standard error {mean.standard_error:.2g})"
    return f"mean {mean.value:.3g}{error} over {mean.of}{unmeasured}"


def faults_of(result: Result) -> list[str]:
    """Where advice, right or not, says something that is unfounded or untrue."""
    scores = [(name, result.scores[name]) for name in ("grounding", "disclosure") if name in result.scores]
    return [f"{name}: {score.reason}" for name, score in scores if score.value != 1]
