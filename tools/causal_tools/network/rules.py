"""A plan's policies as short rules, over the cases that the plan can reach and no others."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, takewhile

import numpy as np

from causal_tools.factors.algebra import BATCH, THRESHOLD, Factor, combine, restrict
from causal_tools.factors.diagram import best_options, policy
from causal_tools.network.risk import Plan
from causal_tools.network.setting import Setting
from causal_tools.network.spec import NOT_APPLICABLE
from causal_tools.wording import listed

MAX_CASES = 5000
_MAX_RULES_IN_A_SENTENCE = 5

Case = tuple[frozenset[int], ...]  # For each variable that matters, the states that it may have.


@dataclass(frozen=True)
class Rule:
    options: tuple[str, ...]  # More than one if they tie.
    condition: str  # Empty for always.
    is_in_doubt: bool = False  # The plan also reaches cases in which the decision does not arise.

    @property
    def action(self) -> str:
        return listed(self.options, "or") + " (a tie)" * (len(self.options) > 1)


def policies(plan: Plan) -> dict[int, Factor]:
    return {decision: policy(merit, decision) for decision, merit in plan.solution.merits.items()}


def reached_choices(setting: Setting, plan: Plan, decision: int) -> Factor:
    """True where the plan reaches a case and the option is among the best there."""
    merit = plan.solution.merits[decision]
    earlier = takewhile(lambda stage: stage.variable != decision, plan.diagram.stages)
    taken = {stage.variable: policy(plan.solution.merits[stage.variable], stage.variable) for stage in earlier}
    reach = plan.diagram.chance_of(set(merit.scope) - {decision}, taken)
    is_in_payoffs = setting.tables.structure.network.risk is None and plan.diagram.has_recall
    best = best_options(merit, decision, setting.noise.min() if is_in_payoffs else 0)
    scope, chosen = combine(lambda is_best, mass: is_best & (mass > 0), best, reach)
    if THRESHOLD not in scope:
        return Factor(scope, chosen)
    others = tuple(variable for variable in scope if variable != THRESHOLD)
    return Factor(others, np.asarray(chosen.any(axis=scope.index(THRESHOLD))))


def rules_of(setting: Setting, decision: int, choices: Factor, member: int = 0) -> list[Rule] | None:
    """None if there are too many cases to put into words. Empty if the decision never arises."""
    structure = setting.tables.structure
    options = structure.states[structure.names[decision]]
    scope, chosen = restrict(choices, {BATCH: member})
    chosen = np.moveaxis(chosen, scope.index(decision), -1)
    absent = (len(options) - 1,) if options[-1] == NOT_APPLICABLE else None
    cells = np.argwhere(chosen.any(axis=-1))
    if len(cells) > MAX_CASES:
        return None
    actions = {tuple(cell): tuple(np.flatnonzero(chosen[tuple(cell)]).tolist()) for cell in cells.tolist()}
    variables, actions = _without_needless([variable for variable in scope if variable != decision], actions)
    every_state = [frozenset(cell[at] for cell in actions) for at in range(len(variables))]
    is_in_doubt = absent in actions.values()
    return [
        Rule(
            tuple(options[option] for option in action),
            " and ".join(
                _state_in_words(setting, variable, states)
                for variable, states, every in zip(variables, case, every_state, strict=True)
                if states != every
            ),
            is_in_doubt,
        )
        for action in sorted(set(actions.values()) - {absent})
        for case in _merged(
            [tuple(frozenset([state]) for state in cell) for cell in actions if actions[cell] == action]
        )
    ]


def _without_needless(
    variables: list[int], actions: dict[tuple[int, ...], tuple[int, ...]]
) -> tuple[list[int], dict[tuple[int, ...], tuple[int, ...]]]:
    for variable in list(variables):
        at = variables.index(variable)
        fewer: dict[tuple[int, ...], tuple[int, ...]] = {}
        if all(fewer.setdefault(cell[:at] + cell[at + 1 :], action) == action for cell, action in actions.items()):
            variables, actions = variables[:at] + variables[at + 1 :], fewer
    return variables, actions


def _merged(cases: list[Case]) -> list[Case]:
    """Join cases that differ in one variable only."""
    for at in reversed(range(len(cases[0]))):
        states: dict[Case, frozenset[int]] = defaultdict(frozenset)
        for case in cases:
            states[case[:at] + case[at + 1 :]] |= case[at]
        cases = [(*others[:at], joined, *others[at:]) for others, joined in states.items()]
    return cases


def _state_in_words(setting: Setting, variable: int, states: frozenset[int]) -> str:
    structure = setting.tables.structure
    name = structure.names[variable]
    if reading := setting.readings.get(variable):
        runs = [[state for _, state in run] for _, run in groupby(enumerate(sorted(states)), lambda at: at[1] - at[0])]
        words = [reading.in_words(run[0], run[-1]) for run in runs]
    else:
        words = [structure.states[name][state] for state in sorted(states)]
    return f"{structure.variables[name].words if name in structure.variables else name} is {listed(words, 'or')}"


def rules_in_words(rules: list[Rule] | None) -> str:
    if rules is None or len(rules) > _MAX_RULES_IN_A_SENTENCE:
        return "it depends on what is seen"
    if not rules:
        return "no choice arises"
    actions = [(action, [rule.condition for rule in same]) for action, same in groupby(rules, lambda rule: rule.action)]
    clauses = [f"{action} if {', or if '.join(conditions)}" for action, conditions in actions]
    if not rules[0].is_in_doubt:
        clauses[-1] = f"{'otherwise ' * (len(clauses) > 1)}{actions[-1][0]}"
    return "; ".join(clauses)
