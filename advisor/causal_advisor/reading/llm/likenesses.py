"""Each reading names things in its own way, and rounds in its own way. When do two mean the same?"""

import re
from collections.abc import Sequence
from math import isclose

import numpy as np
from numpy.typing import NDArray

from causal_advisor.text.words import likeness
from causal_tools import Finding, Problem
from causal_tools.language.formula import name_in_formula


def slack_of(*findings: Finding) -> float:
    return 2 * sum(finding.guarantee.error or 0 for finding in findings) + 1e-12


def are_close(mine: Sequence[float | None], theirs: Sequence[float | None], slack: float) -> bool:
    return len(mine) == len(theirs) and all(
        one == other or (one is not None and other is not None and isclose(one, other, rel_tol=1e-6, abs_tol=slack))
        for one, other in zip(mine, theirs, strict=True)
    )


def _best_pairs(likenesses: NDArray[np.float64]) -> list[tuple[int, int]]:
    from scipy.optimize import linear_sum_assignment

    return list(zip(*linear_sum_assignment(likenesses, maximize=True), strict=True))


def choose_alike(mine: Finding, theirs: Finding) -> bool:
    """Pairing the two choices must be as good as any pairing of the options."""

    def best_total(likenesses: NDArray[np.float64]) -> float:
        return float(sum(likenesses[pair] for pair in _best_pairs(likenesses)))

    if theirs.ties and mine.ties:
        return True
    rows, columns = (
        list(dict.fromkeys([f.choice or "", *(score.label for score in f.scores)])) for f in (mine, theirs)
    )
    likenesses = np.array([[likeness(row, column) for column in columns] for row in rows])
    return bool(likenesses[0, 0] + best_total(likenesses[1:, 1:]) >= max(best_total(likenesses) - 1e-9, 1e-9))


def counterparts(mine: Problem, theirs: Problem) -> dict[str, str]:
    """For each of my variables, the one of theirs that is like it, if there is one."""
    rows, columns = mine.model.variables, theirs.model.variables
    likenesses = np.array(
        [[likeness(row.name, other.name) + likeness(row.words, other.words) for other in columns] for row in rows]
    )
    return {rows[row].name: columns[column].name for row, column in _best_pairs(likenesses) if likenesses[row, column]}


def translated(query: str, names: dict[str, str]) -> str:
    def swap(word: re.Match[str]) -> str:
        return name_in_formula(names[name]) if (name := word[0].strip("`")) in names else word[0]

    return re.sub(r"'[^']*'|`[^`]*`|\b\w++(?!\()", swap, query)
