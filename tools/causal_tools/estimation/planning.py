"""Choose how an effect is to be estimated: by what the query takes as given, or else by the graph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from causal_tools.data.counts import count_column
from causal_tools.data.opening import table_of
from causal_tools.data.rows import Rows, rows_of
from causal_tools.errors import ProblemError
from causal_tools.estimation.arrows import Arrows, arrows_for, controls_in, front_door_in, guessed_in, why_unidentified
from causal_tools.estimation.stand_ins import columns_behind, held_fixed, multiplier_of
from causal_tools.estimation.terms import cause_of, name_of, recoded, variables_behind, words_for
from causal_tools.graphs.adjustment import (
    is_adjustment_set,
    optimal_set,
    smallest_adjustment_set,
)
from causal_tools.graphs.c_factors import find_hedge
from causal_tools.graphs.instruments import instruments, is_instrument
from causal_tools.graphs.mixed import members
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.network.facts import COMPLETE, RANDOMISED, assumptions_of
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Facts, Finding, Fork
from causal_tools.wording import capitalised, listed

OPTIONS = ("adjust", "randomised", "randomized", "unit", "count")
DESIGNS = ("after", "time", "cutoff")  # These rest on the design's own assumption, and need no adjustment set.


@dataclass(frozen=True)
class Plan:
    cause: str
    outcome: str
    covariates: tuple[str, ...] = ()
    is_randomised: bool = False
    smallest: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()  # The variables whose part is a reader's guess, whether or not they are adjusted for.
    words: str = ""
    route: Literal["adjustment", "instrument", "front door", "formula", "design"] = "adjustment"
    by_way_of: tuple[str, ...] = ()  # The instruments, or the mediators.
    modifiers: tuple[str, ...] = ()  # The covariates with which one regression lets the effect vary.


def any_plan_for(problem: Problem, question: ArrowQuestion) -> Plan | Finding:
    if len(question.outcomes) != 1:
        raise ProblemError(f"got {len(question.outcomes)} outcomes. Ask about one at a time.")
    plan = Plan(cause_of(problem, question.causes).name, name_of(problem, question.outcomes[0]))
    if plan.cause == plan.outcome:
        raise ProblemError(f"{plan.cause} is both the cause and the outcome. Name two columns.")
    adjusting, tools, through = (_names(problem, question, option) for option in ("adjust", "instrument", "through"))
    for name in {plan.cause, plan.outcome} & {*(adjusting or ()), *(tools or ()), *(through or ())}:
        raise ProblemError(f"{name} is the cause or the outcome, so it cannot be in that list too. Remove it.")
    if tools and through:
        raise ProblemError("got both instrument and through, which are two designs. Ask for one at a time.")
    is_claimed = question.flag("randomised") or question.flag("randomized")
    plan = replace(plan, is_randomised=is_claimed or _is_randomised(problem, plan))
    is_a_design = any(map(question.option, DESIGNS))
    if adjusting and not (is_a_design or tools or through) and question.option("method") == "regression":
        others = {term: multiplier_of(problem, plan.cause, term) for term in adjusting}
        products = {term: other for term, other in others.items() if other and other != plan.outcome}
        plan = replace(plan, modifiers=tuple(products.values()))
        adjusting = tuple(dict.fromkeys(products.get(term, term) for term in adjusting))
    require_earlier(problem, plan, adjusting or (), is_a_design=is_a_design)
    require_earlier(problem, plan, tools or ())
    require_earlier(problem, plan, through or (), is_a_design=True)
    is_explicit = bool(is_claimed or is_a_design or tools or through or adjusting is not None)
    arrows = arrows_for(
        problem, question, (plan.cause, plan.outcome), is_needed=not (is_explicit or plan.is_randomised)
    )
    if arrows is not None:
        plan = replace(plan, guessed=guessed_in(problem, arrows))
        if refusal := _picked_too_late(plan, arrows):
            return refusal
    controls = adjusting if adjusting is not None else controls_in(arrows, _behind(problem, tools or ()))
    if is_a_design:
        terms = [question.option(option) for option in ("after", "time", "unit", "running")]
        timing = {name_of(problem, term) for term in terms if term and term != "none"}
        kept = [name for name in controls if (table_of(problem).find(name) or name) not in timing]
        plan = _with(problem, plan, kept, route="design")
        return (arrows and _held_too_late(problem, plan, arrows)) or plan
    if tools or through:
        plan = _with(problem, plan, controls, route="instrument" if tools else "front door", by_way_of=tools or through)
        return (arrows and _misuse(problem, question, plan, arrows)) or plan
    if arrows is None:
        return (
            _with(problem, plan, controls)
            if is_explicit or plan.is_randomised
            else _ask_what_came_before(problem, plan)
        )
    if is_explicit:
        plan = _with(problem, plan, adjusting or ())
        return _misuse(problem, question, plan, arrows) or plan
    return _by_the_graph(problem, question, plan, arrows)


def _names(problem: Problem, question: ArrowQuestion, option: str) -> tuple[str, ...] | None:
    terms = question.listed(option)
    return None if terms is None else tuple(dict.fromkeys(name_of(problem, term) for term in terms))


def _behind(problem: Problem, terms: Sequence[str]) -> list[str]:
    return [name for term in terms for name in variables_behind(problem, term)]


def require_earlier(problem: Problem, plan: Plan, covariates: Sequence[str], *, is_a_design: bool = False) -> None:
    """What is worked out from the outcome or the cause cannot have come first. A design may have trends by group."""
    if not covariates or not any(_is_a_formula(problem, term) for term in (plan.outcome, *covariates)):
        return
    cause, outcome = (columns_behind(problem, end) for end in (plan.cause, plan.outcome))
    for term in covariates:
        used = columns_behind(problem, term)
        has_the_cause = cause <= used and _is_a_formula(problem, term) and not is_a_design
        if has_the_cause or (outcome - cause and outcome - cause <= used):
            end = plan.cause if has_the_cause else plan.outcome
            raise ProblemError(f"{term} gives away {end}, so it did not come before it. Remove it.")


def _is_a_formula(problem: Problem, term: str) -> bool:
    return not table_of(problem).find(term)


def _picked_too_late(plan: Plan, arrows: Arrows) -> Finding | None:
    if not (late := arrows.graph.named(arrows.given & arrows.graph.descendants(arrows.x))):
        return None
    return unknowable(
        f"{capitalised(listed(late))} can be changed by {plan.cause}, so rows picked by it do not compare like with "
        "like."
    )


def _held_too_late(problem: Problem, plan: Plan, arrows: Arrows) -> Finding | None:
    changed = arrows.graph.named(arrows.graph.descendants(arrows.x) & ~arrows.x)
    if not (late := [name for name in _behind(problem, plan.covariates) if name in changed]):
        return None
    return unknowable(
        f"By the model's arrows, {listed(late)} can be changed by {plan.cause}, so adjusting for it distorts the "
        "effect.",
        "Remove it from adjust.",
    )


def _fixed(problem: Problem, question: ArrowQuestion, plan: Plan, arrows: Arrows, touched: int) -> int:
    """Of the variables that the covariates and conditions touch, those that they hold fixed."""
    given = [term for term in question.given if not arrows.graph.mask(_drawn(problem, arrows, [term])) & arrows.x]
    names = arrows.graph.named(touched & ~arrows.x & ~arrows.y)
    return arrows.graph.mask(held_fixed(problem, names, plan.covariates, given))


def _drawn(problem: Problem, arrows: Arrows, terms: Sequence[str]) -> list[str]:
    return [name for name in _behind(problem, terms) if name in arrows.graph.named(arrows.graph.nodes)]


def _with(problem: Problem, plan: Plan, covariates: Sequence[str], **more: object) -> Plan:
    names = listed((words_for(problem, name) for name in covariates), most=8)
    words = f"adjusting for {names}" if covariates else "with no adjustment"
    fields = {
        "covariates": tuple(sorted(covariates)),
        "smallest": tuple(covariates) * (not plan.is_randomised),
        "words": words,
    }
    return replace(plan, **{**fields, **more})  # type: ignore[arg-type]


def _is_randomised(problem: Problem, plan: Plan) -> bool:
    """Outright. Where the chance of treatment depends on its parents, they must be adjusted for."""
    by_chance = {name for said in assumptions_of(problem) if said.kind == RANDOMISED for name in said.variables}
    behind = variables_behind(problem, plan.cause)
    return bool(behind) and set(behind) <= by_chance and not any(structure(problem).parents[name] for name in behind)


def _misuse(problem: Problem, question: ArrowQuestion, plan: Plan, arrows: Arrows) -> Finding | None:
    """A query's own options cannot overrule the model's arrows."""
    graph, x, y = arrows.graph, arrows.x, arrows.y
    held, way = (graph.mask(_drawn(problem, arrows, terms)) for terms in (plan.covariates, plan.by_way_of))
    if absent := [name for name in plan.by_way_of if not variables_behind(problem, name)]:
        return unknowable(f"The model has no arrow for {listed(absent)}, so it cannot bear out that use of it.")

    def is_right(known: int) -> bool:
        if plan.route == "instrument":
            alone = ((graph.induced(graph.nodes & ~(way & ~(1 << z))), 1 << z) for z in members(way))
            return all(is_instrument(part, tool, x, y, known) for part, tool in alone)
        if plan.route == "front door":
            return front_door_in(arrows, known) == way and not _opens_a_path(arrows, way, known)
        return is_adjustment_set(graph, x, y, known)

    touched = held if plan.route == "front door" else held | arrows.given
    if is_right(touched):
        if is_right(fixed := _fixed(problem, question, plan, arrows, touched)):
            return None
        why: tuple[str, ...] = (
            f"A formula or condition holds {listed(graph.named(touched & ~fixed))} only partly fixed. "
            "Add the column itself to adjust.",
        )
    else:
        why = why_unidentified(problem, arrows) or ("Leave the option out, and the arrows will choose.",)
    claim = {
        "instrument": f"{listed(plan.by_way_of)} is no instrument for this effect, {plan.words}",
        "front door": f"{listed(plan.by_way_of)} is no front door for this effect",
    }.get(plan.route, f"a comparison {plan.words} does not give this effect")
    return unknowable(f"By the model's arrows, {claim}.", *why)


def _by_the_graph(problem: Problem, question: ArrowQuestion, plan: Plan, arrows: Arrows) -> Plan | Finding:
    graph, x, y, given = arrows.graph, arrows.x, arrows.y, arrows.given
    if (smallest := smallest_adjustment_set(graph, x, y, graph.nodes, given)) is not None:
        best = optimal_set(graph, x, y, graph.nodes)
        best = best if best is not None and is_adjustment_set(graph, x, y, best | given) else smallest
        is_open = any(said.kind == COMPLETE and said.claim.is_a_guess for said in assumptions_of(problem))
        if is_open and graph.nodes == x | y and not (plan.is_randomised or given) and _other_columns(problem, plan):
            return _ask_what_came_before(problem, plan)
        # A range of a variable, as in age > 40, leaves the rest of its confounding to be adjusted for.
        fixed = _fixed(problem, question, plan, arrows, given)
        best |= 0 if is_adjustment_set(graph, x, y, best | fixed) else given & ~fixed
        spared = given if is_adjustment_set(graph, x, y, smallest & ~given | fixed) else fixed
        return _with(problem, plan, graph.named(best), smallest=graph.named(smallest & ~spared))
    held = graph.mask(controls_in(arrows, ()))
    for covariates in dict.fromkeys([0, held]):
        mediators = front_door_in(arrows, covariates)
        if (
            mediators
            and not graph.district(covariates) & ~covariates
            and not _opens_a_path(arrows, mediators, covariates)
        ):
            return _with(problem, plan, graph.named(covariates), route="front door", by_way_of=graph.named(mediators))
    if not find_hedge(graph, y, x, given):
        return replace(plan, route="formula", words="by the do-calculus")
    for tool, needed in instruments(graph, x, y, graph.nodes):
        controls = held & ~tool | needed
        for known in (controls, needed):
            if is_instrument(graph, tool, x, y, known) and is_instrument(graph, tool, x, y, known | given & ~tool):
                return _with(problem, plan, graph.named(known), route="instrument", by_way_of=graph.named(tool))
    return unknowable(
        f"The effect of {plan.cause} on {plan.outcome} cannot be known from this table.",
        *why_unidentified(problem, arrows),
    )


def _opens_a_path(arrows: Arrows, mediators: int, held: int) -> bool:
    """Whether picking the rows spoils either step of a front door, as picking by a collider does."""
    graph, known = arrows.graph, held | arrows.given
    return bool(arrows.given) and not (
        is_adjustment_set(graph, arrows.x, mediators, known)
        and is_adjustment_set(graph, mediators, arrows.y, known | arrows.x)
    )


def _other_columns(problem: Problem, plan: Plan) -> list[str]:
    """Those that could be causes: not ids, counts or constants."""
    table = table_of(problem)
    others = [
        s.name for s in table.summaries() if not s.is_id and s.kind != "text" and (s.distinct > 1 or s.is_partial)
    ]
    return [name for name in others if name not in (plan.cause, plan.outcome, count_column(table))]


def _ask_what_came_before(problem: Problem, plan: Plan) -> Finding:
    others = _other_columns(problem, plan)
    choices = f" The other columns are {listed(others, most=20)}." if others else ""
    question = (
        f"Was {plan.cause} assigned at random? If not, which columns were fixed before it, and could affect "
        "both it and "
        f"{plan.outcome}?{choices} In a query, write randomised=true or adjust=[...]."
    )
    return Finding(
        headline=(
            f"A table alone cannot show what {plan.cause} does to {plan.outcome}. I need to know how it was assigned.",
        ),
        forks=(Fork(about=plan.cause, question=question, branches=()),),
        facts=Facts(causal_model="None was given, and none was assumed.", method="Nothing was estimated."),
    )


def unknowable(*lines: str) -> Finding:
    return Finding(
        is_knowable=False, headline=lines, facts=Facts(causal_model=" ".join(lines), method="Nothing was estimated.")
    )


def plan_rows(problem: Problem, question: ArrowQuestion, plan: Plan, more: Sequence[str] = ()) -> Rows:
    """The cause is recoded to the contrast that the query names, and rows of its other levels are left out."""
    names = list(dict.fromkeys([plan.cause, plan.outcome, *plan.covariates, *plan.by_way_of, *more]))
    rows = rows_of(problem, names, question.given, count=question.option("count"), unit=question.option("unit"))
    column = recoded(cause_of(problem, question.causes), rows[plan.cause])
    if column is rows[plan.cause]:
        return rows
    is_other = np.isnan(column.values) & ~np.isnan(rows[plan.cause].values)
    rows = rows.with_column(plan.cause, column)
    if not is_other.any():
        return rows
    note = f"The rows in which {plan.cause} is neither {column.levels[1]} nor {column.levels[0]} were left out."
    return replace(rows.take(np.flatnonzero(~is_other)), notes=(*rows.notes, note))
