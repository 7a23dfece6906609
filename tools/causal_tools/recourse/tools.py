"""The tools `recourse` and `nearest`: the least change that brings a goal about for one individual."""

from functools import partial

import numpy as np

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.factors.work import SECOND, spend
from causal_tools.language.distributions import Draws
from causal_tools.network.description import model_facts
from causal_tools.network.potentials import across_worlds_in_words, all_of, potentials_in
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.recourse import report
from causal_tools.recourse.actions import chances
from causal_tools.recourse.least import Least, least
from causal_tools.recourse.question import Task, Wish, changeable, conditions_of, costs_of, parse_wish, task_of
from causal_tools.spec.findings import NOT_CHECKED, Facts, Figure, Finding, Guarantee
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.stress.frames import OfAnAmount
from causal_tools.tool import Batch, Frame, Response, Tool
from causal_tools.wording import amount, capitalised, listed, percent

_WORK_FOR_A_MEMBER = SECOND / 100
_SEARCHED = "The action was found by a search, and checked by running the equations. A cheaper one may exist."
_HELD = "The other features are held as they are. That explains the outcome; acting on it may move them too."


def _run(problem: Problem, wish: Wish, draws: Draws, explain: bool) -> Finding:
    task = task_of(problem, wish, {}, draws)
    result = least(task)
    choice, *ties = [report.action_in_words(task, action) for action in result.actions] or [""]
    is_open = bool(result.unknowns or result.noises)
    notes = [*_cost_notes(task, wish), *[_HELD] * (not wish.effects_follow)]
    if choice and is_open:
        notes += [" ".join([f"{NOT_CHECKED}: whether another action is cheaper.", *report.doubts(task, result)])]
    elif is_open:
        notes += report.doubts(task, result)
    if result.is_sampled:
        notes.append("Each action's chance was estimated by sampling, so one near at_least may be misjudged.")
    is_proven = not (result.searches or result.is_sampled or (choice and is_open))
    finding = Finding(
        choice=choice or (None if is_open or result.searches else report.NO_ACTION),
        value=result.cost if choice and not is_open else None,
        bounds=(min([*result.unknowns.values(), *result.noises.values()]), result.cost) if choice and is_open else None,
        unit=_unit(problem, wish),
        ties=tuple(ties),
        guarantee=Guarantee() if is_proven else Guarantee(method="heuristic", gap=None),
        is_knowable=bool(choice) or not is_open,
        notes=(*notes, *[_SEARCHED] * bool(choice and result.searches)),
    )
    return _explained(finding, task, wish, result) if explain else finding


def _cost_notes(task: Task, wish: Wish) -> list[str]:
    priced = costs_of(task.problem, wish, {})
    names = listed(report.words_of(task, feature.name) for feature in task.features if feature.name not in priced)
    is_moot = len(task.features) == 1 and not task.features[0].states
    note = f"No cost was given for {names}, so one unit, or one change of state, counts as 1."
    return [note] if names and not is_moot else []


def _unit(problem: Problem, wish: Wish) -> str | None:
    """A plain sum of changes has the features' unit, if they share one."""
    model = structure(problem)
    units = {getattr(model.variables[name], "unit", None) for name in changeable(model, wish)}
    return units.pop() if len(units) == 1 and not wish.cost else None


def _mixes_units(task: Task, wish: Wish) -> bool:
    """A plain sum of dollars and years means nothing, so the headline must own up to it."""
    units = {bool(feature.states) or report.unit_of(task, feature.name) for feature in task.features}
    return len(units) > 1 and not {f.name for f in task.features} <= costs_of(task.problem, wish, {}).keys()


def _explained(finding: Finding, task: Task, wish: Wish, result: Least) -> Finding:
    update: dict[str, object] = {"facts": _frame(task.problem, wish).facts}
    goal = report.goal_in_words(task)
    figures = [Figure(label="chance required", value=task.at_least, unit=PROBABILITY)] * (task.at_least < 1)
    if not result.actions:
        headline, more = report.failure(task, result)
        return finding.model_copy(update=update | {"headline": tuple(headline), "figures": (*figures, *more)})
    action = result.actions[0]
    if finding.choice == report.NO_CHANGE:
        surely = f", with a chance of at least {percent(task.at_least)}" * (task.at_least < 1)
        headline = [f"Change nothing: as things are, {goal}{surely}."]
        return finding.model_copy(update=update | {"headline": tuple(headline), "figures": tuple(figures)})
    table, followers = report.changes_table(task, action)
    if task.at_least < 1:
        chance = float(chances(task, action.working_moves).value[0])
        figures.append(Figure(label="chance of the goal", value=chance, unit=PROBABILITY))
        goal += f", with a chance of {percent(chance)}"
    moving = listed(report.words_of(task, name) for name in followers)
    held = ", with the other features held" * (not task.effects_follow)
    rank = "Nothing cheaper works" if finding.guarantee.gap == 0 else "Something cheaper may work too"
    ignoring, more = report.ignoring_the_arrows(task, action)
    levels = report.new_levels(task, action)
    figures += levels.values()
    steps = capitalised(report.action_in_words(task, action, levels))
    headline = [
        f"{steps}{f', which moves {moving} too' * bool(moving)}. Then {goal}.",
        f"That costs {amount(action.cost, finding.unit)}. {rank}{held}.",
        *report.doubts(task, result),
        *[f"It would cost the same to {listed(finding.ties, 'or', most=3)}."] * bool(finding.ties),
        *["That counts unlike units as equal. Give a cost for each feature, as the choice may turn on it."]
        * _mixes_units(task, wish),
        *ignoring,
    ]
    figures += [*report.move_figures(task, action), *more]
    figures += [f for tie in result.actions[1:3] for f in report.move_figures(task, tie, ", in an action that ties")]
    tables = (table, *([report.alone_table(task)] if len(task.features) > 1 else []))
    return finding.model_copy(
        update=update | {"headline": tuple(headline), "figures": tuple(figures), "tables": tables}
    )


def _respond(problem: Problem, wish: Wish, batch: Batch, draws: Draws) -> Response:
    """Each member is a problem of its own. One for which no action is known to work has no value."""
    size = max(map(len, batch.values()), default=1)
    spend(size * _WORK_FOR_A_MEMBER)
    costs, best = np.full(size, np.nan), list[set[str]]()
    for at in range(size):
        best.append(set())
        try:
            task = task_of(problem, wish, {name: values[at : at + 1] for name, values in batch.items()}, draws)
            if actions := least(task).actions:
                costs[at] = actions[0].cost
                best[at] = {report.action_in_words(task, action) for action in actions}
        except TooLarge:
            raise
        except ProblemError:  # These inputs make no proper question.
            continue
    labels = sorted(set[str]().union(*best))
    return Response(costs, {label: np.array([0 if label in some else np.nan for some in best]) for label in labels})


def _frame(problem: Problem, wish: Wish) -> Frame:
    model = structure(problem)

    def words(texts: tuple[str, ...]) -> str:
        return across_worlds_in_words(model, all_of(conditions_of(model, texts)))

    names = listed(model.variables[name].words for name in changeable(model, wish))
    others = "What they cause follows." if wish.effects_follow else "The other observed features are held as they are."
    facts = Facts(
        choices=f"Any change to {names}. {others}"
        + (f" The limits: {words(wish.limits)}." if wish.limits else "")
        + (f" These may not move: {listed(wish.fixed)}." if wish.fixed else ""),
        preferences="The least sum of the sizes of the changes"
        + (f", at these costs for a unit or a change of state: {listed(wish.cost)}." if wish.cost else ", unweighted."),
        causal_model=model_facts(problem, ()).causal_model,
        risk=f"The goal must have a chance of at least {wish.at_least}. No risk attitude is used."
        if wish.at_least
        else "The goal must be sure. No risk attitude is used.",
        scope="Holds for this one case, with the equations and all background as they are"
        + (f", given that {words(wish.given)}." if wish.given else "."),
    )
    subject = f"least cost of making it so that {words(wish.goal)}"
    return OfAnAmount(subject, _unit(problem, wish), facts, is_a_decision=True)


def _focus(problem: Problem, wish: Wish) -> tuple[frozenset[str], frozenset[str]]:
    model = structure(problem)
    aims = potentials_in(conditions_of(model, wish.goal))
    return frozenset(changeable(model, wish)), frozenset(leaf.variable for leaf in aims)


def _tool(name: str, usage: dict[str, str], *, effects_follow: bool) -> Tool[Wish]:
    parse = partial(parse_wish, effects_follow=effects_follow)
    return Tool(name=name, usage=usage, parse=parse, run=_run, respond=_respond, frame=_frame, focus=_focus)


RECOURSE_TOOLS = (
    _tool(
        "recourse",
        {
            "recourse(approved=yes | salary=75000, savings=25000)": (
                "The least-cost action that brings a goal about in this one case, with its effects following. Options: "
                "change=[salary], fixed=[age], limits=[salary <= 90000], cost=[salary: 2], at_least=90%"
            )
        },
        effects_follow=True,
    ),
    _tool(
        "nearest",
        {
            "nearest(approved=yes | salary=75000, savings=25000)": (
                "The nearest case with another outcome, the other features held as they are. Options as for recourse"
            )
        },
        effects_follow=False,
    ),
)
