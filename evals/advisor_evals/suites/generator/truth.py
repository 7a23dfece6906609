"""Build a generated case from its text, its true model and its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from advisor_evals.suites.case import Expectation
from causal_tools import Problem
from causal_tools.problem import validated


@dataclass(frozen=True)
class Generated:
    text: str
    true_model: Problem
    expect: Expectation
    option_values: Mapping[str, float] = field(default_factory=dict)
    goal: Literal["maximise", "minimise"] = "maximise"


def chance(percent: int | None, label: str) -> dict[str, Any]:
    return {"value": None if percent is None else percent / 100, "unit": "probability", "label": label}


def money(amount: int, currency: str, label: str) -> dict[str, Any]:
    return {"value": amount, "unit": currency, "label": label}


def problem(inputs: Mapping[str, Any], variables: Mapping[str, Any], question: str, **model: Any) -> Problem:
    return validated(Problem, {"inputs": inputs, "model": {"variables": variables, **model}, "questions": [question]})


def is_clear(values: Sequence[float]) -> bool:
    """Whether the largest leads by enough that no rounding could decide it."""
    second, best = sorted(values)[-2:]
    return best - second > 0.02 * max(map(abs, values))


def money_tolerance(value: float) -> float:
    return max(abs(value) / 1000, 0.5)
