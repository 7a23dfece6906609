"""The plain-language lotteries, information and diagnosis cases can be written in the spec, and are solved rightly."""

import json
from importlib.resources import files
from pathlib import Path

import pytest

from causal_tools import load, solve

LINES = files("advisor_evals").joinpath("cases/plain_language.jsonl").read_text().splitlines()
CASES = [case for case in map(json.loads, LINES) if case["kind"] in ("lottery", "information", "diagnosis")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_written_case_gives_what_is_expected(case):
    finding, expect = solve(load(Path(__file__).parent / "cases" / f"{case['id']}.yaml"), explain=True), case["expect"]

    assert finding.value == pytest.approx(expect["value"], rel=1e-6)
    assert (finding.choice, finding.verdict) == (expect.get("choice"), expect.get("verdict"))
    assert not finding.ties
