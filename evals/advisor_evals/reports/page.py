"""A report as one self-contained HTML file."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from advisor_evals.reports.report import Report
from advisor_evals.reports.tables import OUTCOMES, faults_of, outcome_rows, score_rows


def as_html(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    failures = [r for r in report.results if not r.is_waiting and (r.outcome != "right" or faults_of(r))]
    return environment.get_template("page.html.jinja").render(
        report=report,
        failures=sorted(failures, key=lambda result: (bool(result.flags), list(OUTCOMES).index(result.outcome))),
        titles=OUTCOMES,
        outcome_rows=outcome_rows,
        score_rows=score_rows,
        faults_of=faults_of,
    )
