"""A tool that answers from the problem's table. Its own checks and intervals take the place of the stress tests."""

import re
from collections.abc import Callable, Mapping
from typing import NoReturn

from causal_tools.errors import ProblemError
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Facts, Finding, Need
from causal_tools.tool import Frame, Question, Tool
from causal_tools.wording import listed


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
        named = set(re.findall(r"\w+", question.model_dump_json()))
        if missing := [given for given in problem.missing if given.name in named]:
            headline = (f"It depends on {listed(f'the {given.words}' for given in missing)}.",)
            return Finding(needs=tuple(Need(input=given.name) for given in missing), headline=headline)
        return run(problem, question, draws, explain)

    def respond(*_: object) -> NoReturn:
        raise ProblemError(f"{name} on a table needs a value for every input.")

    frame = Frame(name, None, Facts(causal_model="Nothing was estimated."), is_a_decision)
    return Tool(name, usage, parse, with_a_table, respond, lambda *_: frame, sweeps=lambda *_: False, reads_data=True)
