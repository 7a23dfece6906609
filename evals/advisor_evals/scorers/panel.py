"""Every score that a response gets, besides that of its answer."""

from advisor_evals.scorers.asking import score_asking
from advisor_evals.scorers.disclosure import score_disclosure
from advisor_evals.scorers.grounding import score_grounding
from advisor_evals.scorers.model_read import score_model
from advisor_evals.scorers.regret import score_regret
from advisor_evals.scorers.score import Given, Score
from advisor_evals.suites.case import Case
from causal_advisor.advice.model import Advice

# Name -> its title in reports. A check scores 1 when it is passed in full.
CHECKS = {
    "asks_when_due": "Asks when it should",
    "asks_only_then": "Asks only then",
    "grounding": "Every figure is grounded",
    "disclosure": "All ten disclosures are shown and true",
}
MEASURES = {
    "regret": "Regret, from 0 (best option) to 1 (worst)",
    "structural_distance": "Structural Hamming distance",
    "edge_precision": "Edge precision",
    "edge_recall": "Edge recall",
    "input_error": "Input error",
    "relative_error": "Relative error of an estimate, capped at 1; no value counts as 1",
}


def _relative_error(case: Case, given: Given) -> dict[str, Score]:
    true, value = case.expect.value, given.answer.value
    if case.data is None or not true:
        return {}
    error = 1.0 if value is None else min(abs(value / true - 1), 1.0)
    return {"relative_error": Score(value=error, reason=f"It gave {value}, and the reference is {true:g}.")}


def scores_for(case: Case, given: Given, advice: Advice | None, shown: str) -> dict[str, Score]:
    """An LLM alone gives no advice, so it has no model, grounding or disclosures to score."""
    scores = score_asking(case.expect, given) | score_regret(case, given) | _relative_error(case, given)
    if advice is None:
        return scores
    if case.true_model:
        scores |= score_model(case.true_model, advice.problem)
    # Advice that computed nothing would pass both for free, and pad their figures. It counts only if it fails.
    checks = {"grounding": score_grounding(advice, shown, case.text), "disclosure": score_disclosure(advice, shown)}
    return scores | {name: score for name, score in checks.items() if advice.was_solved or score.value != 1}
