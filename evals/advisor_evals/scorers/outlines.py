"""A model reduced to what two right readings must share."""

from dataclasses import dataclass

from advisor_evals.scorers.naming import stems
from causal_tools import Problem
from causal_tools.language.formula import words_in
from causal_tools.network.spec import Chance, Decision
from causal_tools.network.structure import listed_states, structure_of

PAYOFF = "(payoff)"


@dataclass(frozen=True)
class Node:
    role: str
    words: frozenset[str]
    numbers: frozenset[float]


@dataclass(frozen=True)
class Outline:
    nodes: dict[str, Node]  # Chances and decisions.
    edges: frozenset[tuple[str, str]]
    numbers: tuple[tuple[float, bool], ...]  # Each input's size, and whether it is a chance.


def outline_of(problem: Problem) -> Outline:
    """How a payoff is split among utilities and quantities is a matter of taste, so they become one node."""
    structure = structure_of(problem)
    kept = {name: v for name, v in structure.variables.items() if isinstance(v, Chance | Decision)}
    sizes = {given.name: abs(value) for given in problem.inputs if (value := given.central) is not None}

    def causes(name: str) -> set[str]:
        return {
            cause for parent in structure.parents[name] for cause in ({parent} if parent in kept else causes(parent))
        }

    nodes, chances = {}, set[str]()
    for name, variable in kept.items():
        rows = variable.table if isinstance(variable, Chance) else ()
        used = {word for row in rows for entry in row.chances for word in words_in(entry.p)} & sizes.keys()
        chances |= used
        words = stems(" ".join([name, variable.words, *(state.name for state in listed_states(variable))]))
        # A chance and its complement say the same.
        numbers = frozenset(round(min(sizes[word], abs(1 - sizes[word])), 6) for word in used)
        nodes[name] = Node(variable.kind, words, numbers)
    targets = {name: name for name in kept} | {n: PAYOFF for n, v in structure.variables.items() if v.kind == "utility"}
    edges = frozenset((cause, target) for name, target in targets.items() for cause in causes(name))
    return Outline(nodes, edges, tuple((size, name in chances) for name, size in sizes.items()))
