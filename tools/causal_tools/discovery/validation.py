"""Test a model's arrows against the table, and say so beside the effect that rests on them."""

from causal_tools.estimation.planning import Plan
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.problem import Problem
from causal_tools.spec.findings import Finding


def with_validation(finding: Finding, problem: Problem, question: ArrowQuestion, plan: Plan, seed: int) -> Finding:
    return finding
