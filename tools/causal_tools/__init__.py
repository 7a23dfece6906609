"""Deterministic causal and decision tools: pure, seeded and typed, with no LLM, network or storage."""

from causal_tools.errors import Contradiction, ProblemError, TooLarge
from causal_tools.problem import Problem
from causal_tools.registry import Query, parse_query
from causal_tools.solving import check, load, solve
from causal_tools.spec.findings import Finding

__all__ = [
    "Contradiction",
    "Finding",
    "Problem",
    "ProblemError",
    "Query",
    "TooLarge",
    "check",
    "load",
    "parse_query",
    "solve",
]
