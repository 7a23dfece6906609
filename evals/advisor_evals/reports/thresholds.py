"""The thresholds that set the exit code."""

from advisor_evals.reports.report import Report


def missed(report: Report, min_right: float | None, max_wrong: float | None) -> list[str]:
    """Each suite must pass on its unflagged cases. A case that got no reply, or crashed, could have been wrong."""
    misses = []
    for suite in (summary.suite for summary in report.summaries):
        results = [result for result in report.results if result.suite == suite and not result.flags]
        if not results:
            misses += [f"{suite}: every case is flagged, so none can be judged."] * (
                min_right is not None or max_wrong is not None
            )
            continue
        right = sum(result.outcome == "right" for result in results)
        wrong = sum(result.outcome == "wrong" for result in results)
        unknown = sum(not result.is_settled or result.fault == "crash" for result in results)
        if min_right is not None and right / len(results) < min_right:
            misses.append(f"{suite}: {right} of {len(results)} are right, which is under --min-right {min_right:g}.")
        if max_wrong is not None and (wrong + unknown) / len(results) > max_wrong:
            also = f" and {unknown} could not be judged" * bool(unknown)
            misses.append(
                f"{suite}: {wrong} of {len(results)} are silently wrong{also}, which is over --max-wrong {max_wrong:g}."
            )
    return misses
