"""Every tool and kind of model, listed once. Queries, the LLM's prompt and the reference docs all come from here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from causal_tools.allocation.tools import ALLOCATION_TOOLS
from causal_tools.causal.tools.routing import CAUSAL_TOOLS, NETWORK_TOOLS
from causal_tools.discovery.tools import DISCOVERY_TOOLS
from causal_tools.errors import ProblemError, unknown
from causal_tools.estimation.tools import ESTIMATION_TOOLS
from causal_tools.explanations.tools import EXPLANATION_TOOLS
from causal_tools.identification.tools import GRAPH_TOOLS
from causal_tools.language.arguments import Comparison, call_parts
from causal_tools.language.formula import parse
from causal_tools.network.kind import NETWORK
from causal_tools.problem import Problem
from causal_tools.recourse.tools import RECOURSE_TOOLS
from causal_tools.spec.base import Spec
from causal_tools.tool import Kind, Tool

TOOLS: tuple[Tool[Any], ...] = (*NETWORK_TOOLS, *EXPLANATION_TOOLS, *CAUSAL_TOOLS, *GRAPH_TOOLS, *RECOURSE_TOOLS)
# With a table, these take the place of any above that have the same name.
DATA_TOOLS: tuple[Tool[Any], ...] = (*ESTIMATION_TOOLS, *ALLOCATION_TOOLS, *DISCOVERY_TOOLS)
KINDS = {"network": NETWORK}
_BY_NAME = {tool.name.casefold(): tool for tool in (*DATA_TOOLS, *TOOLS)}
_ON_DATA = {tool.name.casefold(): tool for tool in DATA_TOOLS}

_COMPARISON_USAGE = {
    "value_of(result) > price": "Any query, compared with a number or input, gives a verdict too",
    "P(sick=yes | test=positive) > P(sick=yes)": "So does a comparison of two queries",
    "not causes(height -> pay)": "The opposite verdict, for a question that is put the other way round",
}
_OPPOSITES = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}


@dataclass(frozen=True)
class Query:
    text: str
    tool: Tool[Any]
    question: Spec
    comparison: Comparison | None = None
    rival: "Query | None" = None  # What the comparison is with, if that is a query.
    is_negated: bool = False

    def on(self, problem: Problem) -> "Query":
        """The query as it is put to this problem, whose table may call for another tool."""
        return parse_query(self.text, has_data=True) if problem.data else self

    def completed(self, problem: Problem) -> Problem:
        own = self.tool.complete(problem, self.question)
        return kind_of(problem).merge(own, [self.rival.completed(problem)]) if self.rival else own

    def sweeps(self, problem: Problem) -> bool:
        """Whether the answer is to be found by trying values for the missing inputs."""
        return bool(problem.missing) and all(q.tool.sweeps(problem, q.question) for q in (self, self.rival) if q)


def kind_of(problem: Problem) -> Kind:
    return KINDS[problem.model.kind]


def usage(tools: Sequence[Tool[Any]] = TOOLS) -> dict[str, str]:
    """Example queries, each with what it answers."""
    return {example: meaning for tool in tools for example, meaning in tool.usage.items()} | _COMPARISON_USAGE


def parse_query(text: str, *, has_data: bool = False) -> Query:
    if negation := re.match(r"\s*not\s+(?!not\s)", text):
        query = replace(parse_query(text[negation.end() :], has_data=has_data), text=text.strip())
        if query.comparison is None:
            return replace(query, is_negated=True)
        return replace(query, comparison=replace(query.comparison, operator=_OPPOSITES[query.comparison.operator]))
    name, arguments, comparison = call_parts(text)
    on_data = _ON_DATA.get(name.casefold())
    tool = on_data if has_data and on_data else _BY_NAME.get(name.casefold())
    if tool is None:
        raise ProblemError(
            f"in the query {text!r:.200}: {unknown('tool', name, (tool.name for tool in _BY_NAME.values()))}"
        )
    try:
        rival = _rival(comparison, has_data) if comparison else None
        return Query(text.strip(), tool, tool.parse(arguments), comparison, rival)
    except ProblemError as error:
        if on_data and tool is not on_data:  # It may have options that only a table can use.
            return parse_query(text, has_data=True)
        raise ProblemError(f"in the query {text!r:.200}: {error} An example is {next(iter(tool.usage))}.") from None


def _rival(comparison: Comparison, has_data: bool) -> Query | None:
    call = re.match(r"(\w+)\s*\(", comparison.threshold)
    if not (call and call[1].casefold() in _BY_NAME):
        parse(comparison.threshold)
        return None
    if call_parts(comparison.threshold)[2]:
        raise ProblemError("it has two comparisons. Ask each in a query of its own.")
    return parse_query(comparison.threshold, has_data=has_data)


def queries_of(problem: Problem) -> tuple[Query, ...]:
    if not (problem.questions or problem.model.variables) and problem.data:
        raise ProblemError("there is a table, but no question. Give a query, such as effect(cause -> outcome).")
    return tuple(parse_query(text, has_data=problem.data is not None) for text in problem.questions or ("best",))
