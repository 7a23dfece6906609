"""The tool `best`: what to do."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from causal_tools.factors.algebra import SAMPLE
from causal_tools.language.arguments import terms
from causal_tools.language.distributions import Array, Draws
from causal_tools.language.formula import name_in_formula
from causal_tools.network.description import decision_facts, worth_in_words
from causal_tools.network.information import Information, gain_from_knowing
from causal_tools.network.objectives import objectives_table
from causal_tools.network.options import Options, options_of, regrets_of, require_a_decision
from causal_tools.network.recommendation import explained
from causal_tools.network.setting import Setting, guarantee_of, notes_of, overall_objective, setting_of, sign_of
from causal_tools.network.tables import Tables
from causal_tools.network.tabulation import sampling_error, structure, tables_for, tabulate
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.findings import Figure, Finding
from causal_tools.tool import Batch, Frame, Response, Tool


class Best(Spec):
    given: tuple[str, ...] = ()


def _run(problem: Problem, question: Best, draws: Draws, explain: bool) -> Finding:
    setting = setting_of(tables_for(problem, draws), question.given)
    options = options_of(setting)
    objective = overall_objective(setting.tables.structure)
    choice, *ties = [label for label, regret in regrets_of(setting, options).items() if regret[0] == 0]
    ties = [label for label in ties if label not in options.limited]
    error = None
    if setting.tables.is_sampled:
        error, ties = _error_and_close_calls(problem, question, setting, options, choice, ties)
    value = sign_of(objective) * float(options.best[0]) + 0.0
    worths = {label: options.best if label == choice else worth for label, worth in options.worths.items()}
    finding = Finding(
        choice=choice,
        value=value,
        unit=objective.unit,
        interval=None if error is None else (value - error, value + error),
        scores=tuple(
            Figure(label=label, value=sign_of(objective) * float(worth[0]) + 0.0, unit=objective.unit)
            for label, worth in worths.items()
            if worth[0] > -np.inf
        ),
        ties=tuple(ties),
        guarantee=guarantee_of(setting, [options.plan], error),
        notes=notes_of(setting),
    )
    return explained(finding, problem, setting, options, question.given) if explain else finding


def _error_and_close_calls(
    problem: Problem, question: Best, setting: Setting, options: Options, choice: str, ties: list[str]
) -> tuple[float, list[str]]:
    """The value's margin of error, and the options whose shortfall is within its own."""
    rivals = [label for label, worth in options.worths.items() if label != choice and worth[0] > -np.inf]

    def value_and_leads(tables: Tables) -> Array:
        block = options_of(setting_of(tables, question.given))
        chosen = block.worths.get(choice, block.best)
        return np.concatenate([block.best, *(chosen - block.worths.get(rival, chosen) for rival in rivals)])

    error, *margins = sampling_error(problem, setting.tables.draws, value_and_leads).tolist()
    close = [r for r, margin in zip(rivals, margins, strict=True) if options.best[0] - options.worths[r][0] <= margin]
    return error, list(dict.fromkeys([*ties, *close]))


def _respond(problem: Problem, question: Best, batch: Batch, draws: Draws) -> Response:
    setting = setting_of(tabulate(problem, batch, draws), question.given)
    options = options_of(setting)
    value = sign_of(overall_objective(setting.tables.structure)) * options.best
    valid = setting.tables.valid
    likelihood = None if setting.likelihood is None else setting.likelihood * valid
    return Response(np.where(valid, value, np.nan), regrets_of(setting, options), likelihood)


def _frame(problem: Problem, question: Best) -> Frame:
    model = structure(problem)
    require_a_decision(model)
    frame = Frame(worth_in_words(problem), overall_objective(model).unit, decision_facts(problem, question.given), True)
    return replace(frame, tables=objectives_table(problem, question.given))


def _worth_knowing(problem: Problem, question: Best, draws: Draws) -> Iterator[Figure]:
    tables = tables_for(problem, draws)
    model = tables.structure
    seen = {name for known in model.knows.values() for name in known}
    bears_on_payoffs = model.ancestors(payoff.name for aim in model.objectives for payoff in model.utilities(aim))
    unknowns = {given.name: given.words for given in problem.inputs if given.distribution} | {
        name: variable.words
        for name, variable in model.variables.items()
        if name in bears_on_payoffs - seen - model.knows.keys()
        and (name in model.states or (SAMPLE in tables.numbers[name].scope and not model.parents[name]))
        and model.ancestors([name]).isdisjoint(model.knows)
    }
    for name, words in unknowns.items():
        worth = _worth_of_learning(
            problem, Information(variables=(name_in_formula(name),), given=question.given), draws
        )
        yield Figure(label=words, value=worth, unit=overall_objective(model).unit)


def _worth_of_learning(problem: Problem, question: Information, draws: Draws) -> float:
    """Beyond the model's own tests. A worth that sampling error could explain is given as none."""

    def worth(tables: Tables) -> Array:
        gain = gain_from_knowing(tables, question)
        return gain.value if gain.beyond_tests is None else gain.beyond_tests

    tables = tables_for(problem, draws)
    value = float(worth(tables)[0])
    return 0.0 if value and tables.is_sampled and value <= sampling_error(problem, draws, worth)[0] else value


BEST = Tool(
    name="best",
    usage={
        "best": "What to do, what it is worth, and the plan for later decisions",
        "best(test=positive)": "The same, once something is known or an earlier decision is made",
    },
    parse=lambda arguments: Best(given=terms(arguments.strip().removeprefix("|"))),
    run=_run,
    respond=_respond,
    frame=_frame,
    worth_knowing=_worth_knowing,
)
