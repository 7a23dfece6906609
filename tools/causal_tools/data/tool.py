"""A tool that answers from the problem's table. Its own checks and intervals take the place of the stress tests."""

from collections.abc import Callable, Mapping
from typing import NoReturn

from causal_tools.errors import ProblemError
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Facts, Finding
from causal_tools.tool import Frame, Question, Tool


def data_tool(
    name: str,
    usage: Mapping[str, str],
    parse: Callable[[str], Question],
    run: Callable[[Problem, Question, Draws, bool], Finding],
    *,
    is_a_decision: bool = False,
) -> Tool[Question]:
    def with_a_table(problem: Problem, question: Question, draws: Draws, explain: bool) -> Finding:
        if problem.data is None:
            raise ProblemError(f"this {name} query needs a table. Give one, as with --data FILE.")
        return run(problem, question, draws, explain)

    def respond(*_: object) -> NoReturn:
        raise ProblemError(f"{name} on a table needs a value for every input.")

    frame = Frame(name, None, Facts(causal_model="Nothing was estimated."), is_a_decision)
    return Tool(name, usage, parse, with_a_table, respond, lambda *_: frame, sweeps=lambda *_: False, reads_data=True)
