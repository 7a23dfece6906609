"""The explanation of a best plan: its headline, the table of options, the later rules and the spread of outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_tools.factors.algebra import THRESHOLD
from causal_tools.network.conditions import given_in_words
from causal_tools.network.description import decision_facts, difference, with_error, worth_in_words
from causal_tools.network.objectives import objectives_table
from causal_tools.network.options import Options
from causal_tools.network.outcomes import Spread, expected_total, spread_of
from causal_tools.network.risk import Plan
from causal_tools.network.rules import Rule, reached_choices, rules_in_words, rules_of
from causal_tools.network.setting import Setting, overall_objective, sign_of
from causal_tools.network.spec import NOT_APPLICABLE, Objective, WorstTail
from causal_tools.network.structure import Structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Figure, Finding, OutcomeChart, Outcomes, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import capitalised, listed, quoted

MAX_OPTIONS_SHOWN = 10
_MAX_RULES_SHOWN = 200
_MAX_DECISIONS_IN_HEADLINE = 3
_SAMPLED_SPREAD = "The outcomes are too many to list, so their spread and the chance of a loss are sampled."
_ALWAYS = "in every case"
_BARE_WORDS = {"yes", "no", "true", "false", "on", "off", "high", "medium", "low", "small", "large", "big", "none"}


@dataclass(frozen=True)
class _Candidate:
    label: str
    plan: Plan
    worth: float  # As a gain, like the mean and the spread.
    mean: float
    spread: Spread


def explained(finding: Finding, problem: Problem, setting: Setting, options: Options, given: Sequence[str]) -> Finding:
    objective = overall_objective(setting.tables.structure)
    candidates = _candidates(setting, options, finding.choice or "")
    rules = {
        stage.variable: rules_of(setting, stage.variable, reached_choices(setting, candidates[0].plan, stage.variable))
        for stage in candidates[0].plan.diagram.stages
        if stage.variable != THRESHOLD
    }
    subject = worth_in_words(problem)
    facts = decision_facts(problem, given)
    is_spread_sampled = not setting.tables.is_sampled and any(option.spread.is_sampled for option in candidates)
    return finding.model_copy(
        update={
            "headline": (
                _what_to_do(setting.tables.structure, finding, options, rules),
                _what_it_is_worth(subject, objective, finding, candidates),
                *[f"That is the advice{given_in_words(setting.tables.structure, given)}."] * bool(given),
            ),
            "notes": finding.notes + (_SAMPLED_SPREAD,) * is_spread_sampled,
            "figures": (
                Figure(
                    label=f"expected {objective.name}",
                    value=sign_of(objective) * candidates[0].mean,
                    unit=objective.unit,
                ),
            ),
            "tables": (
                _options_table(problem, objective, candidates),
                *objectives_table(problem, given),
                *_plan_table(setting.tables.structure, rules),
            ),
            "charts": (_outcome_chart(objective, candidates),),
            "facts": facts.model_copy(
                update={"comparison": _comparison(subject, objective, candidates, len(finding.scores))}
            ),
        }
    )


def _candidates(setting: Setting, options: Options, choice: str) -> list[_Candidate]:
    """The choice, and then the next best."""
    worths = {label: float(worth[0]) for label, worth in options.worths.items() if worth[0] > -float("inf")}
    rivals = sorted(worths.keys() - {choice}, key=lambda label: (-worths[label], options.positions[label]))
    candidates = []
    for label in [choice, *rivals[: MAX_OPTIONS_SHOWN - 1]]:
        plan, worth = options.plan, float(options.best[0]) if label == choice else worths[label]
        if label in worths:
            held = setting.best_plan_with({options.decision: options.positions[label]})
            plan = held if label != choice or held.worth[0] >= plan.worth[0] - setting.noise[0] else plan
        payoffs = setting.diagram.utilities
        mean = worth if setting.tables.structure.network.risk is None else expected_total(plan, payoffs)
        shown = label if choice in worths else "the best rule" if label == choice else f"always {label}"
        candidates.append(_Candidate(shown, plan, worth, mean, spread_of(plan, payoffs, setting.tables.draws.seed)))
    return candidates


def _action(structure: Structure, decision: int, words: str) -> str:
    """Options such as "launch" speak for themselves. Those such as "Yes" or "200" need the decision's name."""
    name = structure.names[decision]
    options = [option for option in structure.states[name] if option != NOT_APPLICABLE]
    speak = all(option[0].islower() and option not in _BARE_WORDS and len(option) > 1 for option in options)
    return (
        words
        if speak and not words.startswith("it depends")
        else f"{structure.variables[name].words.rstrip('?')}: {words}"
    )


def _what_to_do(structure: Structure, finding: Finding, options: Options, rules: dict[int, list[Rule] | None]) -> str:
    first = finding.choice if finding.choice in options.worths else rules_in_words(rules[options.decision])
    if finding.ties and finding.choice in options.worths:
        first = listed([first or "", *finding.ties], "or")
        first += ": they tie" if finding.guarantee.method != "sampling" else ": too close to call within sampling error"
    later = [
        _action(structure, decision, rules_in_words(its_rules))
        for decision, its_rules in rules.items()
        if decision != options.decision and its_rules != [] and not _makes_no_difference(structure, decision, its_rules)
    ]
    if len(later) > _MAX_DECISIONS_IN_HEADLINE:
        later = ["follow the plan in the full advice"]
    if later and finding.ties and finding.choice in options.worths:  # The later rules follow from this option alone.
        later[0] = f"after {quoted(finding.choice or '')}, {later[0]}"
    steps = [capitalised(_action(structure, options.decision, first or "")), *later]
    return " Then ".join(f"{step}." for step in steps)


def _makes_no_difference(structure: Structure, decision: int, rules: list[Rule] | None) -> bool:
    options = set(structure.states[structure.names[decision]]) - {NOT_APPLICABLE}
    return rules is not None and all(set(rule.options) == options for rule in rules)


def _what_it_is_worth(subject: str, objective: Objective, finding: Finding, candidates: list[_Candidate]) -> str:
    worth = f"{capitalised(subject)} {with_error(finding)}"
    rival = next((rival for rival in candidates[1:] if rival.label.removeprefix("always ") not in finding.ties), None)
    if rival is None:
        return f"{worth}."
    lead = difference(candidates[0].worth - rival.worth, objective.unit)
    return f"{worth}, which is {lead} {'more' if sign_of(objective) > 0 else 'less'} than {quoted(rival.label)}."


def _options_table(problem: Problem, objective: Objective, candidates: list[_Candidate]) -> Table:
    sign, unit = sign_of(objective), objective.unit
    columns = {Column(label="Expected", unit=unit): [sign * option.mean for option in candidates]}
    if risk := problem.model.risk:
        judged_by = "Tail average" if isinstance(risk, WorstTail) else "Certainty equivalent"
        columns = {Column(label=judged_by, unit=unit): [sign * option.worth for option in candidates], **columns}
    spreads = [option.spread for option in candidates]
    if sign > 0 and any(spread.payoffs[0] < 0 for spread in spreads):
        losses = [float(spread.chances[spread.payoffs < 0].sum()) for spread in spreads]
        columns[Column(label="Chance of a loss", unit=PROBABILITY)] = losses
    if any(spread.is_sampled for spread in spreads):  # The worst draw is no bound.
        columns[Column(label="1-in-100 worst", unit=unit)] = [sign * spread.quantile(0.01) for spread in spreads]
    else:
        columns[Column(label="Worst case", unit=unit)] = [sign * float(spread.payoffs[0]) for spread in spreads]
    return Table(
        title="Options",
        columns=(Column(label="Option"), *columns),
        rows=tuple(
            (capitalised(option.label), *(values[at] + 0.0 for values in columns.values()))
            for at, option in enumerate(candidates)
        ),
        marked=(0,),
    )


def _plan_table(structure: Structure, rules: dict[int, list[Rule] | None]) -> tuple[Table, ...]:
    rows: list[tuple[str, str, str]] = []
    for decision, its_rules in rules.items():
        words = capitalised(structure.variables[structure.names[decision]].words)
        if its_rules is None or len(its_rules) > _MAX_RULES_SHOWN:
            rows.append((words, "too many cases to list", "ask best(...) with what was seen"))
        else:
            rows += [(words, rule.condition or _ALWAYS, rule.action) for rule in its_rules]
    columns = (Column(label="Decision"), Column(label="When"), Column(label="Choose"))
    is_obvious = len(rows) < 2 and all(when == _ALWAYS for _, when, _ in rows)
    return () if is_obvious else (Table(title="The plan", columns=columns, rows=tuple(rows)),)


def _outcome_chart(objective: Objective, candidates: list[_Candidate]) -> OutcomeChart:
    sign, series = sign_of(objective), []
    for option in candidates:
        payoffs, chances, bin_width = option.spread.pooled()
        series.append(
            Outcomes(
                label=capitalised(option.label),
                values=tuple((sign * payoffs[::sign] + 0.0).tolist()),
                chances=tuple(chances[::sign].tolist()),
                mean=sign * option.mean + 0.0,
                bin_width=bin_width,
                marked=option is candidates[0],
            )
        )
    return OutcomeChart(title=f"What the {objective.name} could be", unit=objective.unit, series=tuple(series))


def _comparison(subject: str, objective: Objective, candidates: list[_Candidate], option_count: int) -> str:
    best, *rivals = candidates
    if not rivals:
        return "There is no other open option."
    costs = listed(
        f"{quoted(rival.label)} by {difference(max(best.worth - rival.worth, 0), objective.unit)}" for rival in rivals
    )
    rest = " The other options are no better." * (option_count > len(candidates))
    return f"In {subject}, the alternatives fall short: {costs}.{rest}"
