"""Several objectives: what each option gives on each, and which options no weights could favour."""

from collections.abc import Sequence

import numpy as np

from causal_tools.language.distributions import Array, Draws
from causal_tools.network.options import options_of
from causal_tools.network.outcomes import expected_total
from causal_tools.network.setting import Setting, setting_of, sign_of
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure, tables_for
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Table
from causal_tools.wording import capitalised, quoted

MAX_OPTIONS = 50


def objectives_table(problem: Problem, given: Sequence[str]) -> tuple[Table, ...]:
    """Needs no weights, so it can be shown while they are being asked for."""
    model = structure(problem)
    if len(model.objectives) < 2 or not _is_tabulable(problem, model):
        return ()
    even = _reweighted(problem, ["1"] * len(model.objectives)) if problem.missing else problem
    setting = setting_of(tables_for(even, Draws()), given)
    options = options_of(setting)
    positions = {label: at for label, at in options.positions.items() if options.worths[label][0] > -np.inf}
    if len(positions) > MAX_OPTIONS:
        return ()
    signs = np.array([sign_of(objective) for objective in model.objectives])
    reached = {label: _totals(setting, options.decision, at) for label, at in positions.items()}
    ideal = _ideal_gains(problem, given, positions)

    # An option that is worse on average may still be the best in some of the cases that its decision sees.
    is_blind = all(stage.variable != options.decision or not stage.sees for stage in setting.diagram.stages)

    def beaten_by(label: str) -> str:
        noise = 1e-9 * np.abs(ideal[label])
        for rival, totals in reached.items():
            lead = signs * totals - ideal[label]
            if is_blind and model.network.risk is None and (lead >= -noise).all() and (lead > noise).any():
                return f"{quoted(rival)}, whatever the weights"
        return ""

    columns = [Column(label=capitalised(objective.name), unit=objective.unit) for objective in model.objectives]
    return (
        Table(
            title="Expected value of each objective",
            columns=(Column(label="Option"), *columns, Column(label="Ruled out by")),
            rows=tuple((capitalised(label), *totals.tolist(), beaten_by(label)) for label, totals in reached.items()),
        ),
    )


def _is_tabulable(problem: Problem, model: Structure) -> bool:
    return model.inputs_of_variables().isdisjoint(given.name for given in problem.missing)


def _reweighted(problem: Problem, weights: Sequence[str]) -> Problem:
    objectives = [
        objective.model_copy(update={"weight": weight})
        for objective, weight in zip(problem.model.objectives, weights, strict=True)
    ]
    return problem.model_copy(
        update={"model": problem.model.model_copy(update={"objectives": tuple(objectives), "risk": None})}
    )


def _totals(setting: Setting, decision: int, option: int) -> Array:
    tables, plan = setting.tables, setting.best_plan_with({decision: option})
    return np.array(
        [
            expected_total(plan, [tables.numbers[payoff.name] for payoff in tables.structure.utilities(objective)])
            for objective in tables.structure.objectives
        ]
    )


def _ideal_gains(problem: Problem, given: Sequence[str], positions: dict[str, int]) -> dict[str, Array]:
    """The most that each option can give on each objective alone. Later decisions may not reach all of them at once."""
    count = len(problem.model.objectives)
    alone = [_reweighted(problem, ["1" if other == at else "0" for other in range(count)]) for at in range(count)]
    worths = [options_of(setting_of(tables_for(single, Draws()), given)).worths for single in alone]
    return {label: np.array([worth[label][0] for worth in worths]) for label in positions}
