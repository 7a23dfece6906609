"""Test a model's arrows against the table: beside an effect that rests on them, or as the tool `validate`."""

from dataclasses import replace

from causal_tools.discovery.audit import Audit, audit_of_effect, audit_of_graph
from causal_tools.discovery.rivals import Estimate
from causal_tools.errors import ProblemError
from causal_tools.estimation.arrows import arrows_for
from causal_tools.estimation.planning import OPTIONS, Plan, any_plan_for, unknowable
from causal_tools.estimation.reporting import unit_of
from causal_tools.estimation.results import CannotEstimate, Check
from causal_tools.estimation.running import result_of
from causal_tools.estimation.terms import in_the_table, words_for
from causal_tools.identification.diagram import graph_of
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.language.distributions import Draws
from causal_tools.network.description import model_facts
from causal_tools.network.kind import NETWORK
from causal_tools.problem import Problem
from causal_tools.spec.findings import Arrow, Facts, Finding, Graph, Guarantee

VALIDATE_OPTIONS = (*OPTIONS, "site", "instrument", "through", "population", "learner")


def with_validation(finding: Finding, problem: Problem, question: ArrowQuestion, plan: Plan, seed: int) -> Finding:
    """The finding with what the tests showed. If they undo its estimate, it has no value, and says what to do."""
    arrows = arrows_for(problem, question, (plan.cause, plan.outcome), is_needed=False)
    if finding.value is None or finding.facts is None or (arrows is None and question.option("site") is None):
        return finding
    audit = audit_of_effect(
        Estimate(problem, question, plan, arrows, finding.value, finding.interval, finding.unit, seed)
    )
    basis = audit.basis(_pair(problem, plan))
    charts = _drawn(problem, audit) if audit.missing else ()
    if audit.fork or audit.objection:
        opening = (
            f"The effect of {words_for(problem, plan.cause)} on {words_for(problem, plan.outcome)} cannot be "
            "given as the model stands."
        )
        return Finding(
            unit=finding.unit,
            guarantee=Guarantee(method="estimate", gap=None),
            is_knowable=audit.fork is not None,
            forks=(audit.fork,) if audit.fork else (),
            headline=(opening, *audit.faults, *filter(None, [None if audit.fork else audit.objection])),
            figures=audit.figures,
            tables=audit.all_tables,
            charts=charts,
            facts=Facts(causal_model=finding.facts.causal_model, method=finding.facts.method, basis=basis),
        )
    # What the estimator's own checks showed follows its first sentence.
    own_checks = (finding.facts.basis or "").partition(". ")[2]
    update = {
        "headline": (*finding.headline[:2], *audit.faults, *finding.headline[2:]),
        "figures": (*finding.figures, *audit.figures),
        "tables": (*finding.tables, *audit.all_tables),
        "charts": (*finding.charts, *charts),
        "facts": finding.facts.model_copy(update={"basis": f"{basis} {own_checks}".strip()}),
    }
    return finding.model_copy(update=update)


def _pair(problem: Problem, plan: Plan) -> str:
    """The two that must share no hidden cause. An instrument or a front door lets the cause itself share one."""
    return f"{words_for(problem, (*plan.by_way_of, plan.cause)[0])} and {words_for(problem, plan.outcome)}"


def _drawn(problem: Problem, audit: Audit) -> tuple[Graph, ...]:
    graph = NETWORK.draw(problem)
    added = (Arrow(source=link.source, target=link.target, is_a_guess=True) for link in audit.missing)
    title = "The arrows" + ", with those that the table suggests drawn as guesses" * bool(audit.missing)
    return (graph.model_copy(update={"title": title, "arrows": (*graph.arrows, *added)}),) * bool(graph.arrows)


def validate(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    if len(question.chain) == 1:
        if question.causes or question.given or {name for name, _ in question.options} - {"unit", "count"}:
            raise ProblemError(
                "validate alone tests all the arrows on all the rows. For more, name an effect, as in "
                "validate(x -> y, site=clinic)."
            )
        whole = graph_of(problem)
        if not (any(whole.parents) or any(whole.siblings)):
            return _verdict(
                problem,
                Audit((Check("Arrows", None, "The model has no arrows. Give some, or ask discover."),)),
                "two columns",
            )
        audit = audit_of_graph(problem, question, whole.projected(whole.mask(in_the_table(problem))), None, draws.seed)
        return _verdict(problem, audit, "two linked columns")
    plan = any_plan_for(problem, question)
    if isinstance(plan, Finding):
        return plan
    arrows = arrows_for(problem, question, (plan.cause, plan.outcome), is_needed=False)
    if arrows and plan.route == "formula":
        return _verdict(
            problem, audit_of_graph(problem, question, arrows.graph, None, draws.seed), _pair(problem, plan)
        )
    try:
        result = result_of(problem, question, plan, draws.seed)
    except CannotEstimate as reason:
        return unknowable(f"This table cannot show what {plan.cause} does to {plan.outcome}.", str(reason))
    effect, unit = result.effect, unit_of(result.outcome)
    audit = audit_of_effect(Estimate(problem, question, plan, arrows, effect.value, effect.interval, unit, draws.seed))
    nothing = Check("Arrows", None, "The model has no arrows for this effect, and the query names no site.")
    return _verdict(problem, replace(audit, checks=audit.checks or (nothing,)), _pair(problem, plan))


def _verdict(problem: Problem, audit: Audit, confounded: str) -> Finding:
    if audit.faults:
        lines = ["No: the tests found a fault.", *audit.faults]
    elif audit.has_run:
        lines = [
            "Yes: no fault was found."
            if audit.has_power
            else "Yes: no fault was found, but the tests had little chance to find one that matters."
        ]
        lines.append(
            f"That is no proof. They cannot rule out an unmeasured common cause of {confounded}, or other "
            "arrows that fit as well."
        )
    else:
        lines = ["Nothing could be tested.", *(check.words for check in audit.checks)]
    return Finding(
        verdict=not audit.faults if audit.has_run else None,
        is_knowable=audit.has_run,
        guarantee=Guarantee(method="estimate", gap=None),
        headline=tuple(lines),
        figures=audit.figures,
        tables=audit.all_tables,
        charts=_drawn(problem, audit),
        facts=Facts(
            causal_model=model_facts(problem, ()).causal_model,
            method="Estimate, by tests of what the arrows imply.",
            basis=audit.basis(confounded),
            guarantee="Right arrows fail each kind of test in about 1% of tables. Wrong ones may well pass.",
        ),
    )
