"""A problem with a table: attach it, and fit the model to it for the tools that do not read tables themselves."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from causal_tools.data.declaring import with_columns_declared
from causal_tools.data.opening import attach
from causal_tools.estimation.planning import unknowable
from causal_tools.estimation.results import CannotEstimate
from causal_tools.identification.tools import GRAPH_TOOLS
from causal_tools.memo import remembered
from causal_tools.problem import Problem
from causal_tools.registry import Query
from causal_tools.spec.findings import Finding

if TYPE_CHECKING:
    from causal_tools.fitting.fitted import Fitted


@dataclass(frozen=True)
class Working:
    """The problem that a query is put to, and what the table did to it."""

    problem: Problem
    fit: "Fitted | None" = None

    @property
    def to_stress(self) -> Problem:
        """For a decision, the fitted chances' own spread gives the chance that each option is best."""
        has_a_decision = any(variable.kind == "decision" for variable in self.problem.model.variables)
        return (self.fit and has_a_decision and self.fit.uncertain) or self.problem


def beside(problem: Problem, path: str | PathLike[str]) -> Problem:
    """A problem file names its table from its own folder."""
    if problem.data is None or problem.data.file is None:
        return problem
    file = str((Path(path).parent / problem.data.file).resolve())
    return problem.model_copy(update={"data": problem.data.model_copy(update={"file": file})})


def with_table(problem: Problem, source: object = None) -> Problem:
    """A table that is passed takes the place of the problem's own."""
    if source is not None:
        problem = attach(problem, source)
    elif problem.data and problem.data.digest is None and problem.data.file:
        problem = attach(problem, problem.data.file)
    return with_columns_declared(problem) if problem.data else problem


@remembered
def _workings(problem: Problem) -> dict[tuple[str, int], Working | Finding]:
    return {}


def working_for(problem: Problem, query: Query, seed: int) -> Working | Finding:
    """A Finding says why the table cannot be fitted."""
    if problem.data is None or query.tool.reads_data:
        return Working(problem)
    known = _workings(problem)
    if (key := (query.text, seed)) not in known:
        known[key] = _fitted(problem, query, seed)
    return known[key]


def _fitted(problem: Problem, query: Query, seed: int) -> Working | Finding:
    from causal_tools.fitting.fitted import fitted, with_hidden_absent

    if any(query.tool is tool for tool in GRAPH_TOOLS):
        return Working(with_hidden_absent(problem).model_copy(update={"data": None}))
    try:
        fit = fitted(problem, [query.text], seed)
    except CannotEstimate as reason:
        return unknowable("This table cannot answer that.", str(reason))
    return Working(fit.problem, fit)


def with_what_was_learned(finding: Finding, query: Query, working: Working, seed: int) -> Finding:
    """A value from a fitted model is an estimate, so it gets an interval before anything is compared with it."""
    if (fit := working.fit) is None:
        return finding
    from causal_tools.fitting.ranges import with_luck

    finding = with_luck(finding, fit, query, seed)
    is_an_estimate = finding.interval is not None and finding.choice is None
    method = (
        f"Estimate, from a model fitted to {fit.rows:,} rows."
        if is_an_estimate
        else finding.facts and finding.facts.method
    )
    return finding.model_copy(
        update={
            "guarantee": finding.guarantee.model_copy(update={"method": "estimate"} if is_an_estimate else {}),
            "headline": (*finding.headline, *fit.warnings) if finding.headline else (),
            "notes": (*finding.notes, *(note for note in fit.notes if note not in fit.warnings)),
            "facts": finding.facts and finding.facts.model_copy(update={"basis": fit.basis, "method": method}),
        }
    )
