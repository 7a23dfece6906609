"""Load a problem, check it, and answer a query on it."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.files.formats import read_problem
from causal_tools.from_data import beside, with_table, with_what_was_learned, working_for
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.registry import Query, kind_of, parse_query, queries_of
from causal_tools.spec.findings import Finding
from causal_tools.stress.missing import require_a_proper_point, sweep_missing
from causal_tools.stress.readings import across_readings
from causal_tools.stress.responses import Probe
from causal_tools.verdicts import judged, judged_against, negated, require_one_value

_FEWEST_DRAWS_IN_A_BLOCK = 128

Run = Callable[[Problem, Query], Finding]


def completed(problem: Problem) -> Problem:
    """The problem, with a missing input for each number that its questions need and that it leaves out."""
    if problem.data:  # The table stands for whatever is left out.
        return with_table(problem)
    kind = kind_of(problem)
    problem = kind.complete(problem)
    return kind.merge(problem, [query.completed(problem) for query in queries_of(problem)])


def check(problem: Problem) -> Problem:
    """Raise a ProblemError if anything is wrong. Each number that the model leaves out becomes a missing input."""
    problem = completed(problem)
    if problem.data:
        queries_of(problem)
        kind_of(problem).describe(problem)  # It reads every name and claim.
    elif problem.missing:
        require_a_proper_point(problem)
    else:
        kind_of(problem).check(problem, {})
    return problem


def load(path: str | PathLike[str], data: object = None) -> Problem:
    """Read and check a problem file (YAML, JSON) or a network file (.bif, .net, .xml, .xdsl, .dagitty).

    `data` is a table, as a path or a frame, for a model that is to be used with one.
    """
    problem = beside(read_problem(path), path)
    try:
        return check(with_table(problem, data))
    except ProblemError as error:
        raise type(error)(f"{path}: {error}") from None


def solve(
    model: Problem | None,
    query: Query | str | None = None,
    data: object = None,
    *,
    explain: bool = False,
    seed: int = 0,
) -> Finding:
    """Answer one query, by default the problem's first question, or else `best`.

    `data` is a table, as a path or a pandas or polars frame. A query on a table alone needs no model.
    Only `explain` adds the headline, tables, charts and facts for the disclosures.
    """
    if model is None and data is not None:
        model = Problem()
    if not isinstance(model, Problem):
        raise ProblemError(f"got a {type(model).__name__} as the model. Pass what load() returns.")
    problem = with_table(model, data)
    asked = queries_of(problem)[0] if query is None else parse_query(query) if isinstance(query, str) else query
    asked, draws = asked.on(problem), Draws(seed)

    def answer(one: Problem, explain: bool = False) -> Finding:
        working = working_for(one, asked, seed)
        if isinstance(working, Finding):
            return working

        def run(ready: Problem, part: Query) -> Finding:
            # Some intervals come only with the explanation, and a verdict on a table needs its interval.
            return with_what_was_learned(
                _run(ready, part, draws, explain or working.fit is not None), part, working, seed
            )

        ready = working.problem if working.problem.data else kind_of(one).complete(working.problem)
        return _answer(ready, asked, draws, run)

    finding = across_readings(problem, asked, answer(problem, explain), answer)
    return finding.model_copy(update={"query": asked.text})


def _answer(problem: Problem, query: Query, draws: Draws, run: Run) -> Finding:
    problem = query.completed(problem)
    if query.sweeps(problem):
        finding = sweep_missing(Probe(problem, query, draws))
    elif query.comparison and query.rival:
        mine, theirs = (_one_value(problem, part, draws, run) for part in (query, query.rival))
        finding = judged_against(mine, theirs, query.comparison.operator)
    elif query.comparison:
        finding = _one_value(problem, query, draws, run)
        is_worded = finding.headline and not query.tool.reads_data
        frame = query.tool.frame(problem, query.question) if is_worded else None
        finding = judged(finding, problem, query.comparison, frame)
    else:
        finding = run(problem, query)
    may_have_a_verdict = finding.bounds or finding.needs or finding.forks or not finding.is_knowable
    is_no_verdict = finding.value is not None or finding.choice or not may_have_a_verdict
    if query.is_negated and finding.verdict is None and is_no_verdict:
        raise ProblemError(f"in the query {query.text!r:.200}: only a verdict can follow 'not'. Add a comparison.")
    return negated(finding) if query.is_negated else finding


def _one_value(problem: Problem, query: Query, draws: Draws, run: Run) -> Finding:
    is_waiting = problem.missing and query.tool.sweeps(problem, query.question)
    alone = replace(query, comparison=None, rival=None)
    finding = sweep_missing(Probe(problem, alone, draws)) if is_waiting else run(problem, query)
    if finding.is_knowable and not (
        finding.value is not None or finding.bounds or finding.needs or finding.forks or finding.choice
    ):
        raise ProblemError(f"in the query {query.text!r:.200}: {query.tool.name} gives no number to compare.")
    if finding.choice:
        require_one_value(query.tool.frame(problem, query.question))
    return finding


def _run(problem: Problem, query: Query, draws: Draws, explain: bool) -> Finding:
    try:
        return query.tool.run(problem, query.question, draws, explain)
    except TooLarge:  # If the model draws at all, fewer draws may fit.
        if draws.size <= _FEWEST_DRAWS_IN_A_BLOCK:
            raise
        return _run(problem, query, replace(draws, size=draws.size // 4), explain)
