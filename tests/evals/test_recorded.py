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
KINDS_WITHOUT_TOOLS = {"mdp", "bandit", "control", "game"}


def report_of(*arguments):
    app = typer.Typer()
    app.command()(evaluate)
    return json.loads(CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False).stdout)


def outcomes_in(report):
    return [result["outcome"] for result in report["results"] if result["kind"] not in KINDS_WITHOUT_TOOLS]


@pytest.mark.parametrize(
    ("cases", "right", "wrong"),
    [
        ("plain-language", 45, set()),
        ("generated --half report", 36, set()),
        ("varied --half report", 42, set()),
        # It asks for the new level. The headline gives that, but a recourse's value is its cost.
        ("causal --half report", 30, {"causal-counterfactual-20"}),
    ],
)
def test_the_llm_path_gives_the_reported_figures(cases, right, wrong):
    if examples_for(DECISION, "").is_off:
        pytest.skip("the embedding model could not be downloaded, so the requests would differ")
    report = report_of(*cases.split(), "--replies", RECORDED / "advisor.jsonl")
    (summary,) = report["summaries"]
    counts = summary["overall"]["counts"]

    assert counts["stale"] == counts["pending"] == 0, "the prompts, schema or checks changed; record fresh replies"
    assert {result["id"] for result in report["results"] if result["outcome"] in ("wrong", "error")} <= wrong
    assert outcomes_in(report).count("right") >= right
    assert summary["median_calls"] == 2
    assert all(
        summary["checks"][name]["count"] == summary["checks"][name]["of"] for name in ("grounding", "disclosure")
    )


def test_the_baseline_replays():
    report = report_of("plain-language", "generated", "varied", "--baseline", "--replies", RECORDED / "baseline.jsonl")

    assert [summary["overall"]["counts"]["right"] for summary in report["summaries"]] == [59, 72, 85]


@pytest.mark.parametrize("suite", ["plain-language", "generated", "varied", "causal", "tidy", "traps"])
def test_the_built_in_reader_is_never_silently_wrong(suite):
    report = report_of(suite, "--reader", "built-in")

    assert [result["id"] for result in report["results"] if result["outcome"] in ("wrong", "error")] == []
    assert suite != "tidy" or outcomes_in(report).count("right") >= 50
