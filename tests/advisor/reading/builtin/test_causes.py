"""Arrows, causal sentences and tables of counts, from text to advice."""

from pathlib import Path

import pytest
import yaml

from causal_advisor import Advisor

CASES = yaml.safe_load((Path(__file__).parent / "causes.yaml").read_text())


def verdict_on(case):
    advice = Advisor().ask(case["text"])
    expected = {field: case[field] for field in ("verdict", "adjust", "choice", "value") if field in case}
    if advice.status == "needs_input":
        return ("asked" if expected else "right"), [question.text for question in advice.questions]
    found = {field: getattr(advice.answer, field) for field in expected}
    if "value" in expected:
        expected["value"] = pytest.approx(eval(str(expected["value"])))
    if found.get("adjust") is not None:
        found["adjust"] = sorted(found["adjust"])
    return ("right" if expected and found == expected else "wrong"), advice.headline


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_a_message_is_answered_rightly_or_asked_about(case):
    verdict, said = verdict_on(case)
    assert verdict == "right" or (verdict == "asked" and case.get("asks")), said
