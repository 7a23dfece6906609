"""What the tools on the graph share: a question's variables as sets of nodes, and sets of nodes as words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any, NoReturn, TypeVar

from causal_tools.errors import ProblemError
from causal_tools.graphs.mixed import MixedGraph
from causal_tools.graphs.separation import BACKWARD, FORWARD, SHARED, Path
from causal_tools.identification.diagram import graph_of
from causal_tools.language.arguments import unquoted
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.network.conditions import matching, named
from causal_tools.network.description import model_facts
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Facts, Finding
from causal_tools.tool import Frame, Tool
from causal_tools.wording import capitalised, listed

Item = TypeVar("Item")
_SIGNS = {FORWARD: "→", BACKWARD: "←", SHARED: "↔"}
_LONGEST_PATH_SHOWN = 12


def nodes_named(problem: Problem, terms: Iterable[str]) -> int:
    """The arrows are the same in every state, so the state in `x=yes` is passed over."""
    model, names = structure(problem), []
    for term in terms:
        name = matching(unquoted(term), model.variables) or named(model, term.partition("=")[0].strip() or term)
        if name not in model.variables:
            raise ProblemError(f"{name} is an input, and has no arrows. Name a variable.")
        names.append(name)
    return graph_of(problem).mask(names)


def require_apart(graph: MixedGraph, roles: Mapping[str, int]) -> None:
    for (role, nodes), (other_role, others) in combinations(roles.items(), 2):
        for name in graph.named(nodes & others):
            raise ProblemError(f"{name} is both {role} and {other_role}. Name it once.")


@dataclass(frozen=True)
class Asked:
    """A question's variables, as sets of nodes of the problem's graph."""

    problem: Problem
    x: int
    y: int
    given: int = 0

    @property
    def graph(self) -> MixedGraph:
        return graph_of(self.problem)

    def each(self, nodes: int) -> list[str]:
        variables = structure(self.problem).variables
        return [variables[name].words for name in self.graph.named(nodes)]

    def say(self, nodes: int, joiner: str = "and") -> str:
        return listed(self.each(nodes), joiner) or "nothing"

    def cell(self, nodes: int) -> str:
        """For a table, which leaves no name out."""
        return ", ".join(self.each(nodes)) or "nothing"

    def trace(self, path: Path) -> str:
        steps = [f"{_SIGNS[link]} {self.say(1 << node)}" for link, node in zip(path.links, path.nodes[1:], strict=True)]
        if len(steps) > _LONGEST_PATH_SHOWN:
            steps[_LONGEST_PATH_SHOWN // 2 : -_LONGEST_PATH_SHOWN // 2] = ["…"]
        return " ".join([self.say(1 << path.nodes[0]), *steps])

    @property
    def within(self) -> str:
        return f" among cases with the same {self.say(self.given)}" if self.given else ""

    @property
    def effect(self) -> str:
        return f"the effect of {self.say(self.x)} on {self.say(self.y)}{self.within}"

    def explained(self, finding: Finding, headline: Sequence[str], method: str, **more: Any) -> Finding:
        facts = _facts(self.problem).model_copy(update={"method": f"{method} Only the arrows were used."})
        return finding.model_copy(update={"headline": tuple(map(capitalised, headline)), "facts": facts, **more})


def asked_in(problem: Problem, question: ArrowQuestion) -> Asked:
    x, y, given = (nodes_named(problem, terms) for terms in (question.causes, question.outcomes, question.given))
    require_apart(graph_of(problem), {"on the left": x, "on the right": y, "after the |": given})
    return Asked(problem, x, y, given)


def with_both_ends(question: ArrowQuestion) -> ArrowQuestion:
    if not all(question.chain):
        raise ProblemError("got an empty list. Name at least one variable on each side.")
    return question


def is_or_are(nodes: int) -> str:
    return "is" if nodes.bit_count() == 1 else "are"


def up_to(limit: int, items: Iterable[Item]) -> tuple[list[Item], bool]:
    """The first items, and whether there are more."""
    found = list(islice(items, limit + 1))
    return found[:limit], len(found) > limit


def _facts(problem: Problem) -> Facts:
    scope = "Holds for any numbers that fit these arrows. An arrow or hidden cause that was left out could change it."
    return model_facts(problem, ()).model_copy(update={"scope": scope})


def _has_no_value(*_: object) -> NoReturn:
    raise ProblemError("this question is about the arrows alone, so it has no value that an input could change.")


def graph_tool(
    name: str,
    usage: Mapping[str, str],
    parse: Callable[[str], ArrowQuestion],
    answer: Callable[[Asked, ArrowQuestion, bool], Finding],
) -> Tool[ArrowQuestion]:
    def focus(problem: Problem, question: ArrowQuestion) -> tuple[frozenset[str], frozenset[str]]:
        asked = asked_in(problem, question)
        return frozenset(asked.graph.named(asked.x)), frozenset(asked.graph.named(asked.y))

    return Tool(
        name=name,
        usage=usage,
        parse=parse,
        run=lambda problem, question, _, explain: answer(asked_in(problem, question), question, explain),
        respond=_has_no_value,
        frame=lambda problem, _: Frame("answer", None, _facts(problem)),
        sweeps=lambda problem, _: False,
        focus=focus,
    )
