"""A least-cost action in words and tables."""

from collections.abc import Mapping
from dataclasses import replace

from causal_tools.errors import TooLarge
from causal_tools.network.potentials import Potential, across_worlds_in_words, potentials_in
from causal_tools.recourse.actions import Action, cost_of, dials, world_after
from causal_tools.recourse.least import Least, changes, is_a_follower, least
from causal_tools.recourse.question import Feature, Task, values_of
from causal_tools.spec.findings import Column, Figure, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, capitalised, listed, number, percent

NO_CHANGE = "change nothing"
NO_ACTION = "no action works"
_MOST_ALONE = 12


def words_of(task: Task, name: str) -> str:
    owner = task.model.variables.get(name) or next(given for given in task.problem.inputs if given.name == name)
    return owner.words


def unit_of(task: Task, name: str) -> str | None:
    return getattr(task.model.variables[name], "unit", None)


def _value_in_words(task: Task, name: str, value: float | None) -> str:
    if value is None:
        return "not known"
    return task.model.states[name][int(value)] if name in task.model.states else amount(value, unit_of(task, name))


def _move_in_words(task: Task, action: Action, feature: Feature, level: Figure | None) -> str:
    name, move = feature.name, action.moves[feature]
    if feature.states:
        return f"change {words_of(task, name)} to {_value_in_words(task, name, move)}"
    working = action.working_moves[feature]
    is_rounded = abs(float(number(move).replace(",", "")) - move) > 1e-7 * abs(move)
    hedge = "about " if is_rounded else "just over " * (abs(working) > abs(move))
    size = f" by {hedge}{amount(abs(move), unit_of(task, name))}"
    if level:
        size += f", to {hedge if working > 0 else hedge.replace('over', 'under')}{amount(level.value, level.unit)}"
    return f"{'raise' if working > 0 else 'lower'} {words_of(task, name)}{size}"


def action_in_words(task: Task, action: Action, levels: Mapping[str, Figure] | None = None) -> str:
    changed = changes(task, action)
    steps = listed(_move_in_words(task, action, feature, (levels or {}).get(feature.name)) for feature in changed)
    held = listed(words_of(task, f.name) for f in action.moves if f not in changed and is_a_follower(task, f.name))
    return steps + f", keeping {held} unchanged" * bool(held) if steps else NO_CHANGE


def after(task: Task, action: Action) -> dict[str, float | None]:
    world = world_after(task, list(action.moves))
    aims = [leaf.variable for leaf in potentials_in([task.goal])]
    leaves = [Potential(name, world) for name in task.model.variables if name in task.now or name in aims]
    values = values_of(task.problem, leaves, task.given, dials(task, action.moves), task.draws)
    if action.past_the_edge:
        past = values_of(task.problem, leaves, task.given, dials(task, action.past_the_edge), task.draws)
        values |= {name: state for name, state in past.items() if name in task.model.states}
    return values


def new_levels(task: Task, action: Action) -> dict[str, Figure]:
    later = after(task, action)
    return {
        f.name: Figure(label=f"{words_of(task, f.name)} after the change", value=level, unit=unit_of(task, f.name))
        for f in changes(task, action)
        if not f.states and (level := later.get(f.name)) is not None
    }


def changes_table(task: Task, action: Action) -> tuple[Table, list[str]]:
    """Also gives the features that follow."""
    later = after(task, action)
    now = values_of(task.problem, [Potential(name) for name in later], task.given, task.inputs, task.draws)
    costs = {f.name: float(cost_of(task, f, move)) for f, move in changes(task, action).items()}
    cells = {name: (_value_in_words(task, name, now[name]), _value_in_words(task, name, later[name])) for name in later}
    table = Table(
        title="The changes",
        columns=(Column(label="Feature"), Column(label="Now"), Column(label="After"), Column(label="Cost")),
        rows=tuple((capitalised(words_of(task, name)), *cells[name], costs.get(name)) for name in later),
        marked=tuple(at for at, name in enumerate(later) if name in costs),
    )
    return table, [name for name in task.now if name not in costs and len(set(cells[name])) > 1]


def _attempt(task: Task) -> Least | None:
    """A comparison that is too large must not cost the answer."""
    try:
        return least(task)
    except TooLarge:
        return None


def _outcome_in_words(task: Task, result: Least | None) -> str:
    if result and result.actions:
        return action_in_words(task, result.actions[0])
    if result is None or result.unknowns or result.noises:
        return "not known"
    return "none found" if result.searches else "not enough"


def has_followers(task: Task) -> bool:
    return any(is_a_follower(task, name) for name in task.observed)


def alone_table(task: Task) -> Table:
    rows = []
    for feature in task.features[:_MOST_ALONE]:
        alone = replace(task, features=(feature,))
        result, held = _attempt(alone), replace(alone, effects_follow=False)
        ignoring = [_outcome_in_words(held, _attempt(held))] if has_followers(task) else []
        cost = result.cost if result and result.actions else None
        rows.append((capitalised(words_of(task, feature.name)), _outcome_in_words(alone, result), cost, *ignoring))
    labels = ["Feature", "What it takes", "Cost", *["Ignoring the arrows"] * has_followers(task)]
    return Table(title="Each feature alone", columns=tuple(Column(label=label) for label in labels), rows=tuple(rows))


def ignoring_the_arrows(task: Task, action: Action) -> tuple[list[str], list[Figure]]:
    held = replace(task, effects_follow=False)
    if not has_followers(task) or not (result := _attempt(held)) or not result.actions:
        return [], []
    other = result.actions[0]
    if action_in_words(task, action) in [action_in_words(held, tie) for tie in result.actions]:
        return [], []
    sentence = f"Ignoring the arrows between the features, the advice would be to {action_in_words(held, other)}."
    return [sentence], move_figures(held, other, ", ignoring the arrows")


def move_figures(task: Task, action: Action, suffix: str = "") -> list[Figure]:
    return [
        Figure(label=f"change in {words_of(task, f.name)}{suffix}", value=move, unit=unit_of(task, f.name))
        for f, move in changes(task, action).items()
        if not f.states
    ]


def goal_in_words(task: Task) -> str:
    return across_worlds_in_words(task.model, task.goal)


def failure(task: Task, result: Least) -> tuple[list[str], list[Figure]]:
    goal, limits = goal_in_words(task), " within the limits" * bool(task.limits or task.fixed)
    if result.unknowns or result.noises:
        return [f"What would make sure that {goal} cannot be known from this.", *doubts(task, result)], []
    names = listed((words_of(task, feature.name) for feature in task.features), "or")
    opening = "The search found no" if result.searches else "There is no"
    aim = "makes sure" if task.at_least == 1 else f"gives a chance of {percent(task.at_least)}"
    sentence = f"{opening} change to {names}{limits} that {aim} that {goal}."
    if not result.best_chance:
        return [sentence], []
    nearest = f"The best chance is {percent(result.best_chance)}; ask with at_least= that or less."
    return [sentence, nearest], [Figure(label="best chance", value=result.best_chance, unit=PROBABILITY)]


def doubts(task: Task, result: Least) -> list[str]:
    unknowns, noises = (listed(words_of(task, name) for name in names) for names in (result.unknowns, result.noises))
    return [
        *[f"It depends on {unknowns}, which the evidence and the equations do not fix."] * bool(unknowns),
        *[f"Chance plays a part in {noises}. Say what is so now, or give a chance that is enough, as at_least=."]
        * bool(noises),
    ]
