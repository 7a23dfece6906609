"""From the plain data of a YAML or JSON file to a problem."""

from typing import Any

from causal_tools.errors import ProblemError
from causal_tools.problem import Problem, validated


def problem_from(data: Any) -> Problem:
    if not isinstance(data, dict):
        got = "nothing" if data is None else f"{data!r:.60}"
        raise ProblemError(f"got {got} in place of a problem. Write named fields: 'inputs', 'model' and 'questions'.")
    if {"status", "problem"} <= data.keys():
        raise ProblemError("this is saved advice, not a problem file. Use `advisor replay` to recompute it.")
    if isinstance(version := data.get("format"), int | float) and version > 1:
        raise ProblemError(f"the file has format {version}, and this version reads format 1. Upgrade causal-advisor.")
    return validated(Problem, data)
