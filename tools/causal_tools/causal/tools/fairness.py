"""The tool `fair`: counterfactual fairness (Kusner and others 2017), and its path-specific form (Chiappa 2019)."""

from contextlib import suppress
from dataclasses import replace

from causal_tools.causal.estimates import Estimate, Estimator
from causal_tools.causal.tools.averaging import Posed, causal_tool, finding_of, with_headline
from causal_tools.causal.tools.contrasts import Contrast, contrast_of
from causal_tools.causal.tools.grounds import with_grounds
from causal_tools.causal.tools.mediation import all_but_through, parts_table, variables_named
from causal_tools.errors import TooLarge
from causal_tools.identification.diagram import graph_of
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.binding import Call
from causal_tools.network.potentials import Average
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Finding
from causal_tools.wording import listed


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
    slack = estimate.guarantee.error or 0
    if estimate.ends and (estimate.ends[0] > slack or estimate.ends[1] < -slack):
        return False
    with suppress(TooLarge):
        differs = estimator.estimate(Average((Call("abs", (Call("+", average.summands),)),), average.given))
        if differs.ends and (differs.ends[0] > 0 or differs.ends[1] == 0):
            return differs.ends[1] == 0
    return None


def _answer(estimator: Estimator, posed: Posed, contrast: Contrast, explain: bool) -> Finding:
    model, estimate = structure(estimator.problem), estimator.estimate(posed.averages[0])
    has_only_averages = any(name not in model.states and not model.has_a_mechanism(name) for name in posed.outcomes)
    is_cut_off = not _reaches(estimator.problem, posed, contrast)
    verdict = (
        True
        if is_cut_off
        else None
        if has_only_averages and not estimate.value
        else _verdict(estimator, posed.averages[0], estimate)
    )
    finding = finding_of(estimator, posed, estimate, explain).model_copy(update={"verdict": verdict})
    if not explain:
        return finding
    attribute = listed(model.variables[name].words for name in contrast.causes)
    sentence = {
        True: f"Yes, it is counterfactually fair: no case would have gone otherwise for a change in {attribute}",
        False: f"No, it is counterfactually unfair: some cases would have gone otherwise for a change in {attribute}",
        None: (
            "Whether it is fair cannot be known from this: single cases might go either way for a change in "
            f"{attribute}"
        ),
    }[verdict] + ", by the paths that count." * (len(posed.causes) > len(contrast.causes))
    finding = with_grounds(finding, estimator.problem, posed, estimate, contrast.causes, names_its_set=False)
    tables = parts_table(estimator, contrast)
    along = [
        str(row[0]).lower()
        for table in tables
        for row in table.rows[1:]
        if float(row[1] or 0) * (estimate.value or 0) > 0
    ]
    where = [f"The parts that lean that way: {listed(along)}."] * bool(
        along and len(posed.causes) == len(contrast.causes)
    )
    return with_headline(finding, sentence.removesuffix(".") + ".", *finding.headline, *where).model_copy(
        update={"tables": tables}
    )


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
