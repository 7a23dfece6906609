"""The tool `fair`: counterfactual fairness (Kusner and others 2017), and its path-specific form (Chiappa 2019)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from causal_tools.causal.estimates import Estimate, Estimator
from causal_tools.causal.tools.averaging import causal_tool, finding_of, interval_of, with_headline
from causal_tools.causal.tools.contrasts import Contrast, contrast_of
from causal_tools.causal.tools.grounds import with_grounds
from causal_tools.causal.tools.mediation import all_but_through, parts_table, variables_named
from causal_tools.causal.tools.posed import Posed
from causal_tools.errors import ProblemError
from causal_tools.identification.diagram import graph_of
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.binding import Call
from causal_tools.network.potentials import Average
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Finding, Table
from causal_tools.wording import listed

_SOLVER_ERROR = 1e-9
_OPENINGS = {
    True: "Yes, it is counterfactually fair: no case would have gone otherwise",
    False: "No, it is counterfactually unfair: some cases would have gone otherwise",
    None: "Whether it is fair cannot be known from this: single cases might go either way",
}


def _pose(problem: Problem, question: ArrowQuestion) -> Posed:
    model = structure(problem)
    contrast = contrast_of(model, question)
    allowed = variables_named(model, contrast, question.listed("allowed") or ())
    apart = f", apart from what runs through {listed(model.variables[name].words for name in allowed)}" * bool(allowed)
    subject = f"effect of {contrast.words} on {contrast.outcome.words}{apart}{contrast.population.words}"
    posed = Posed(subject, contrast.outcome.unit, (all_but_through(contrast, allowed),), is_a_difference=True)
    return replace(posed, answer=lambda estimator, explain: _answer(estimator, posed, contrast, explain))


def _verdict(estimator: Estimator, average: Average, estimate: Estimate) -> bool | None:
    """Fair means that no single case would have gone otherwise. An average of zero does not show that."""
    luck = interval_of(estimator.luck([average])) if estimate.used else None
    if luck and luck[0] < 0 < luck[1]:  # Hardly any sample shows a difference of exactly zero.
        return None
    slack = estimate.guarantee.error or _SOLVER_ERROR * bool(estimate.bounds)
    if estimate.ends and (estimate.ends[0] > slack or estimate.ends[1] < -slack):
        return False
    with suppress(ProblemError):  # Too large, or a quantity of which only averages are known.
        differs = estimator.estimate(Average((Call("abs", (Call("+", average.summands),)),), average.given))
        if differs.ends and (differs.ends[0] > _SOLVER_ERROR * bool(differs.bounds) or differs.ends[1] == 0):
            return differs.ends[1] == 0
    return None


def _answer(estimator: Estimator, posed: Posed, contrast: Contrast, explain: bool) -> Finding:
    model, estimate = structure(estimator.problem), estimator.estimate(posed.averages[0])
    verdict = _verdict(estimator, posed.averages[0], estimate) if _reaches(estimator.problem, posed, contrast) else True
    finding = finding_of(estimator, posed, estimate, explain).model_copy(update={"verdict": verdict})
    if not explain:
        return finding
    allows_some = len(posed.causes) > len(contrast.causes)
    attribute = listed(model.variables[name].words for name in contrast.causes)
    sentence = f"{_OPENINGS[verdict]} for a change in {attribute}{', by the paths that count' * allows_some}."
    finding = with_grounds(finding, estimator.problem, posed, estimate, contrast.causes, names_its_set=False)
    tables = parts_table(estimator, contrast)
    where = () if allows_some else _paths_in_words(tables, estimate.value or 0)
    lines = (sentence, *finding.headline[:1], *where, *finding.headline[1:])
    return with_headline(finding, *lines).model_copy(update={"tables": tables})


def _paths_in_words(tables: Sequence[Table], total: float) -> tuple[str, ...]:
    """Name the parts that go the same way as the whole."""
    parts = [str(label) for table in tables for label, part in table.rows[1:] if float(part or 0) * total > 0]
    ways = ["directly" if part == "Direct" else part.replace("Through", "through", 1) for part in parts]
    return (f"That difference arises {listed(ways)}.",) * bool(ways)


def _reaches(problem: Problem, posed: Posed, contrast: Contrast) -> bool:
    graph = graph_of(problem)
    allowed = graph.mask(posed.causes) & ~graph.mask(contrast.causes)
    return bool(graph.ancestors(graph.mask(posed.outcomes), graph.nodes & ~allowed) & graph.mask(contrast.causes))


FAIR = causal_tool(
    "fair",
    {
        "fair(gender -> hired, allowed=[degree])": (
            "Whether no case would go otherwise for that attribute, allowed paths apart"
        )
    },
    lambda arguments: arrow_question(arguments, ("allowed",)),
    _pose,
)
