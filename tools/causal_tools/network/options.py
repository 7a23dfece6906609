"""What each option of the first open decision is worth, when everything after it is played as well as it can be."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.factors.algebra import BATCH, Factor, by_batch, restrict
from causal_tools.factors.diagram import Stage
from causal_tools.factors.elimination import marginal
from causal_tools.factors.work import spend
from causal_tools.language.distributions import Array
from causal_tools.network.risk import Plan
from causal_tools.network.rules import MAX_CASES, reached_choices, rules_in_words, rules_of
from causal_tools.network.setting import Setting
from causal_tools.network.spec import NOT_APPLICABLE
from causal_tools.network.structure import Structure

_WORK_TO_WORD_A_CASE = 3000  # In cells, as it is done in Python.


@dataclass(frozen=True)
class Options:
    decision: int
    plan: Plan  # The best plan, with the first decision free.
    best: Array
    worths: Mapping[str, Array]  # As gains; -inf where the option is closed.
    positions: Mapping[str, int]  # Each label's place among the decision's options.
    limited: frozenset[str]  # The labels of options that are open in some cases only.


def require_a_decision(structure: Structure) -> None:
    if not structure.knows:
        name, states = next(iter(structure.states.items()), ("x", ("yes",)))
        raise ProblemError(f"the model has no decision. Ask about a variable, as in P({name}={states[0]}).")
    if not any(map(structure.utilities, structure.objectives)):
        raise ProblemError("the model has no utility, so no option is better than another. Add the payoffs.")


def options_of(setting: Setting) -> Options:
    structure = setting.tables.structure
    require_a_decision(structure)
    arising = [stage for stage in setting.diagram.stages if _can_arise(setting, stage)]
    if not arising:
        raise ProblemError("no decision is left open by what is given. Ask for expected(...) instead.")
    first, plan = arising[0], setting.best_plan()
    names = [name for name in structure.states[structure.names[first.variable]] if name != NOT_APPLICABLE]
    positions = {name: position for position, name in enumerate(names)}
    is_plain = not first.sees or (first.open.scope == (first.variable,) and first.open.table.all())
    if is_plain and plan.diagram.stages[0].variable == first.variable and plan.diagram.has_recall:
        utilities = _utility_of_each(plan, first.variable)
        worths = {
            name: np.where(utilities[at] > -np.inf, plan.worth_of(utilities[at]), -np.inf)
            for name, at in positions.items()
        }
        return Options(first.variable, plan, plan.worth, worths, positions, frozenset())

    worths, limited, positions = {}, set(), {}
    for at, name in enumerate(names):
        is_open = _chance_of(setting, restrict(first.open, {first.variable: at}))
        is_limited = ((is_open > 0) & (is_open < _chance_of_arising(setting, first) * (1 - 1e-12))).any()
        label = f"{name} where it is open" if is_limited else name
        worths[label] = np.where(is_open > 0, setting.best_plan_with({first.variable: at}).worth, -np.inf)
        positions[label] = at
        limited |= {label} if is_limited else set()
    best = np.max(np.broadcast_arrays(plan.worth, *worths.values()), axis=0)
    return Options(first.variable, plan, best, worths, positions, frozenset(limited))


def _utility_of_each(plan: Plan, decision: int) -> Array:
    """The one elimination already ranked the first decision's options. Each loses its average shortfall."""
    scope, merits = plan.solution.merits[decision]
    shortfall = Factor(scope, merits.max(axis=scope.index(decision), keepdims=True) - merits)
    losses = by_batch(shortfall)
    if seen := set(scope) - {decision, BATCH}:
        chances = plan.diagram.chance_of(seen, {})
        mass = by_batch(chances).sum(axis=0)
        losses = by_batch(marginal([chances, shortfall], [decision])) / (mass + (mass == 0))
    return np.asarray(plan.solution.value - losses)


def _chance_of(setting: Setting, event: Factor) -> Array:
    """Up to a constant. Earlier decisions never arise, so their open options are as good as tables."""
    earlier = {stage.variable: stage.open for stage in setting.diagram.stages}
    diagram = replace(setting.diagram, chances={**setting.diagram.chances, **earlier}, stages=(), utilities=())
    return np.asarray(by_batch(marginal([*diagram.probabilities(*event.scope), event])).sum(axis=0))


def _chance_of_arising(setting: Setting, stage: Stage) -> Array:
    structure = setting.tables.structure
    options = structure.states[structure.names[stage.variable]]
    scope, absent = restrict(stage.open, {stage.variable: len(options) - 1})
    return _chance_of(setting, Factor(scope, 1 - absent * (options[-1] == NOT_APPLICABLE)))


def _can_arise(setting: Setting, stage: Stage) -> bool:
    structure = setting.tables.structure
    always = structure.states[structure.names[stage.variable]][-1] != NOT_APPLICABLE
    return always or bool(_chance_of_arising(setting, stage).any())


def regrets_of(setting: Setting, options: Options) -> dict[str, Array]:
    """How far each option falls short. Where the best plan is a rule and no one option, that rule is added."""
    members = len(setting.tables.valid)
    noise = setting.noise
    with np.errstate(invalid="ignore"):
        best = np.zeros(members) + options.best
        shortfalls = np.array([best - worth for worth in options.worths.values()])
    shortfalls[shortfalls <= noise] = 0
    regrets = dict(zip(options.worths, shortfalls, strict=True))
    plain = {label: regret for label, regret in regrets.items() if label not in options.limited}
    needs_a_rule = setting.tables.valid.copy()
    for regret in plain.values():
        needs_a_rule &= regret != 0
    rules: dict[str, Array] = {}
    if needs_a_rule.any():
        choices = reached_choices(setting, options.plan, options.decision)
        cases = by_batch(choices)
        labels: dict[bytes, str] = {}
        for member in needs_a_rule.nonzero()[0].tolist():
            column = min(member, cases.shape[1] - 1)
            if (key := cases[:, column].tobytes()) not in labels:
                spend(_WORK_TO_WORD_A_CASE * min(int(np.count_nonzero(cases[:, column])), MAX_CASES))
                labels[key] = _rule_label(setting, options.decision, choices, column)
            rules.setdefault(labels[key], np.full(members, np.nan))[member] = 0
    # A search may find a plan that takes one option throughout, and miss it when held to that option.
    return {**plain, **rules, **regrets} | {
        label: np.fmin(regrets[label], rules[label]) for label in regrets if label in rules
    }


def _rule_label(setting: Setting, decision: int, choices: Factor, member: int) -> str:
    # Bands shift with every input, so a rule over them keeps no identity from one batch member to the next.
    is_shifting = any(variable in setting.readings for variable in choices.scope)
    return rules_in_words(None if is_shifting else rules_of(setting, decision, choices, member))
