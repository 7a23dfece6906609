"""What the choice gives up under the case's true model."""

import causal_tools
from advisor_evals.scorers.naming import named_by
from advisor_evals.scorers.score import Given, Score
from advisor_evals.suites.case import Case
from causal_tools import ProblemError


def score_regret(case: Case, given: Given) -> dict[str, Score]:
    """0 for the best option and 1 for the worst, linearly between, so that cases in different units can be averaged."""
    choice = given.answer.choice
    if choice is None or not (values := _true_values(case)):
        return {}
    options = list(dict.fromkeys([*given.options, choice]))
    matches = [key for key in values if named_by(key, options) == [choice]] or named_by(choice, list(values))
    if len(matches) != 1:
        return {"regret": Score(value=None, reason=f"{choice!r} matches no one of the true options {list(values)}.")}
    best, worst = max(values.values()), min(values.values())
    lost = best - values[matches[0]]
    reason = f"{choice!r} gives up {lost:.10g} against the best option."
    return {"regret": Score(value=lost / (best - worst) if lost else 0, reason=reason)}


def _true_values(case: Case) -> dict[str, float]:
    """As gains. Stated values come first, as they owe nothing to our solver."""
    if case.option_values or case.true_model is None:
        return {key: -value if case.goal == "minimise" else value for key, value in case.option_values.items()}
    try:
        finding = causal_tools.solve(case.true_model)
    except ProblemError:
        return {}
    values = {score.label: score.value for score in finding.scores}
    if finding.needs or finding.choice not in values:
        return {}
    sign = 1 if values[finding.choice] == max(values.values()) else -1
    return {label: sign * value for label, value in values.items()}
