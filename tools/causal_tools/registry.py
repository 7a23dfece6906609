"""Every tool and kind of model, listed once. Queries, the LLM's prompt and the reference docs all come from here."""

from dataclasses import dataclass
from typing import Any

from causal_tools.errors import ProblemError, unknown
from causal_tools.explanations.tools import EXPLANATION_TOOLS
from causal_tools.identification.tools import GRAPH_TOOLS
from causal_tools.language.arguments import Comparison, call_parts
from causal_tools.language.formula import parse
from causal_tools.network.beliefs import CHANCE, EXPECTED
from causal_tools.network.best import BEST
from causal_tools.network.information import CONTROL_OF, VALUE_OF
from causal_tools.network.kind import NETWORK
from causal_tools.problem import Problem
from causal_tools.recourse.tools import RECOURSE_TOOLS
from causal_tools.spec.base import Spec
from causal_tools.tool import Kind, Tool

TOOLS: tuple[Tool[Any], ...] = (
    BEST,
    CHANCE,
    EXPECTED,
    VALUE_OF,
    CONTROL_OF,
    *EXPLANATION_TOOLS,
    *GRAPH_TOOLS,
    *RECOURSE_TOOLS,
)
KINDS = {"network": NETWORK}
_BY_NAME = {tool.name.casefold(): tool for tool in TOOLS}

_COMPARISON_USAGE = {"value_of(result) > price": "Any query, compared with a number or input, gives a verdict too"}


@dataclass(frozen=True)
class Query:
    text: str
    tool: Tool[Any]
    question: Spec
    comparison: Comparison | None = None

    def completed(self, problem: Problem) -> Problem:
        return self.tool.complete(problem, self.question)


def kind_of(problem: Problem) -> Kind:
    return KINDS[problem.model.kind]


def usage() -> dict[str, str]:
    """Example queries, each with what it answers."""
    return {example: meaning for tool in TOOLS for example, meaning in tool.usage.items()} | _COMPARISON_USAGE


def parse_query(text: str) -> Query:
    name, arguments, comparison = call_parts(text)
    tool = _BY_NAME.get(name.casefold())
    if tool is None:
        raise ProblemError(f"in the query {text!r:.200}: {unknown('tool', name, (tool.name for tool in TOOLS))}")
    try:
        if comparison:
            parse(comparison.threshold)
        return Query(text.strip(), tool, tool.parse(arguments), comparison)
    except ProblemError as error:
        raise ProblemError(f"in the query {text!r:.200}: {error} An example is {next(iter(tool.usage))}.") from None


def queries_of(problem: Problem) -> tuple[Query, ...]:
    return tuple(map(parse_query, problem.questions or ("best",)))
