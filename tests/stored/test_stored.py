"""What users stored in each format must open, whole, in every later release. Never regenerate these files."""

import json
from pathlib import Path

import pytest

from causal_advisor import Advisor
from causal_advisor.advice.replay import differences, load_advice

STORED = Path(__file__).parent


def is_kept(stored, loaded):
    """Later releases may add fields, and may not lose or change one."""
    if isinstance(stored, dict):
        return all(key in loaded and is_kept(value, loaded[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(loaded) and all(map(is_kept, stored, loaded))
    return stored == loaded


@pytest.mark.parametrize("path", sorted(STORED.glob("format-*/*advice.json")), ids=lambda path: path.name)
def test_advice_opens_whole_and_replays(path):
    advice = load_advice(path)

    assert is_kept(json.loads(path.read_text(encoding="utf-8")), advice.model_dump(mode="json"))
    assert differences(advice, Advisor().replay(advice)) == []


def test_a_problem_file_keeps_its_sources_and_its_answer():
    advice = Advisor().solve(STORED / "format-1" / "problem.yaml")

    assert advice.problem == load_advice(STORED / "format-1" / "advice.json").problem
    assert advice.answer.value == 102_400
