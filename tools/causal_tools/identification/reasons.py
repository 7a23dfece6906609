"""Why an effect cannot be computed from what is measured, and what would settle it."""

from collections.abc import Sequence

from causal_tools.identification.strategy import strategy
from causal_tools.problem import Problem


def why_not(
    problem: Problem, causes: Sequence[str], outcomes: Sequence[str], given: Sequence[str] = ()
) -> tuple[str, ...]:
    """Empty if the effect is identifiable."""
    if strategy(problem, causes, outcomes, given):
        return ()
    return ("A hidden common cause cannot be told apart from the effect.", "An experiment would settle it.")
