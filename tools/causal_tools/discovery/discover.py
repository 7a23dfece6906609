"""The tool `discover`."""

from causal_tools.discovery.constraints import OPTIONS, column_name, constraints_of
from causal_tools.discovery.effects import effect_finding, estimated, readings_of
from causal_tools.discovery.ensemble import edges_of, ensemble_of
from causal_tools.discovery.learned import graph_finding, hidden_finding
from causal_tools.discovery.sample import sample_of
from causal_tools.errors import ProblemError
from causal_tools.estimation.planning import Plan, unknowable
from causal_tools.estimation.results import CannotEstimate
from causal_tools.estimation.terms import cause_of, in_the_table, words_for
from causal_tools.identification.diagram import graph_of
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Finding

DISCOVER_OPTIONS = (*OPTIONS, "hidden", "columns", "unit", "count")


def discover(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    try:
        return _discovered(problem, question, draws.seed)
    except CannotEstimate as reason:
        return unknowable("No answer can be learned from this table.", str(reason))


def _discovered(problem: Problem, question: ArrowQuestion, seed: int) -> Finding:
    constraints, plan = constraints_of(problem, question), _plan(problem, question)
    ends = {plan.cause, plan.outcome} if plan else set()
    terms = [*(question.listed("columns") or ()), *(() if plan else question.causes)]
    named = {column_name(problem, term) for term in terms}
    # What the query's own constraints name is meant to be searched. The model's other arrows need not be.
    asked = constraints_of(problem, question, with_the_model=False).names
    sample = sample_of(problem, question, sorted(named and named | ends | asked), ends | constraints.names, seed)
    if lost := [words for words in sample.left_out if words.rpartition(" (")[0] in ends]:
        raise CannotEstimate(f"The search cannot use {lost[0]}.")
    words = [words_for(problem, name) for name in sample.names]
    if question.flag("hidden"):
        return hidden_finding(sample, words, constraints, seed)
    knowledge = constraints.over(sample.names)
    ensemble = ensemble_of(sample, knowledge, seed)
    finding = graph_finding(sample, words, constraints, ensemble, edges_of(ensemble, knowledge))
    if plan is None:
        return finding
    readings = readings_of(ensemble, knowledge, sample.names, *map(sample.names.index, (plan.cause, plan.outcome)))
    return effect_finding(problem, question, plan, estimated(problem, question, plan, readings, seed), finding)


def _plan(problem: Problem, question: ArrowQuestion) -> Plan | None:
    if len(question.chain) == 1:
        return None
    if question.flag("hidden"):
        raise ProblemError(
            "hidden=true gives links, and no effect. Ask discover(hidden=true), or leave the option out."
        )
    if len(question.outcomes) != 1:
        raise ProblemError(f"got {len(question.outcomes)} outcomes. Ask about one at a time.")
    plan = Plan(
        column_name(problem, cause_of(problem, question.causes).name), column_name(problem, question.outcomes[0])
    )
    if plan.cause == plan.outcome:
        raise ProblemError(f"{plan.cause} is both the cause and the outcome. Name two columns.")
    whole = graph_of(problem)
    if any(whole.projected(whole.mask(in_the_table(problem))).siblings):
        raise CannotEstimate("The model has a hidden common cause, and the search assumes none. Ask effect() instead.")
    return plan
