"""Recorded model-written replies, replayed through today's code, give the figures that the docs report."""

import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from advisor_evals.command import evaluate
from causal_advisor.reading.llm.retrieval import examples_for
from causal_advisor.reading.llm.topics import DECISION

RECORDED = Path(__file__).parents[2] / "evals" / "recorded"
KINDS_WITH_TOOLS = {"lottery", "information", "diagnosis", "must_ask", "out_of_scope"}


def report_of(*arguments):
    app = typer.Typer()
    app.command()(evaluate)
    return json.loads(CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False).stdout)


def outcomes_in(report):
    return [result["outcome"] for result in report["results"] if result["kind"] in KINDS_WITH_TOOLS]


@pytest.mark.parametrize(("suite", "right"), [("plain-language", 28), ("generated", 72), ("varied", 80)])
def test_the_llm_path_is_never_silently_wrong(suite, right):
    if examples_for(DECISION, "").is_off:
        pytest.skip("the embedding model could not be downloaded, so the requests would differ")
    report = report_of(suite, "--replies", RECORDED / "advisor.jsonl")
    (summary,) = report["summaries"]
    counts = summary["overall"]["counts"]

    assert counts["stale"] == counts["pending"] == 0, "the prompts, schema or checks changed; record fresh replies"
    assert counts["wrong"] == counts["error"] == 0
    assert outcomes_in(report).count("right") >= right
    assert summary["median_calls"] == 2
    assert all(
        summary["checks"][name]["count"] == summary["checks"][name]["of"] for name in ("grounding", "disclosure")
    )


def test_the_baseline_replays():
    report = report_of("plain-language", "generated", "varied", "--baseline", "--replies", RECORDED / "baseline.jsonl")

    assert [summary["overall"]["counts"]["right"] for summary in report["summaries"]] == [59, 72, 85]


@pytest.mark.parametrize("suite", ["plain-language", "generated", "varied", "tidy", "traps"])
def test_the_built_in_reader_is_never_silently_wrong(suite):
    report = report_of(suite, "--reader", "built-in")

    assert [result["id"] for result in report["results"] if result["outcome"] in ("wrong", "error")] == []
    assert suite != "tidy" or outcomes_in(report).count("right") >= 50
