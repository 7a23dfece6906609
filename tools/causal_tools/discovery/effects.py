"""An effect under every graph that the searches allow: IDA (Maathuis, Kalisch and Bühlmann, 2009), over an ensemble."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from causal_tools.discovery.ensemble import Ensemble
from causal_tools.discovery.learned import NO_HIDDEN_CAUSES
from causal_tools.discovery.patterns import Knowledge, Pattern, closed
from causal_tools.estimation.planning import Plan, plan_rows
from causal_tools.estimation.reporting import outcome_in_words, unit_of
from causal_tools.estimation.results import CannotEstimate, Effect
from causal_tools.estimation.running import result_of
from causal_tools.estimation.terms import cause_of, words_for
from causal_tools.graphs.mixed import members, reach
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.network.description import difference
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Figure, Finding, Table
from causal_tools.wording import listed

_RECURRING = 0.25  # A reading counts if one method's resamples allow it this often.
_MOST_FLEXIBLE = 6
_MOST_SETS = 100
_MOST_CAUTIONS = 4
_LEAST_SHARE = 0.02


@dataclass(frozen=True)
class Reading:
    covariates: tuple[str, ...] | None  # None where the cause cannot affect the outcome.
    methods: tuple[str, ...]
    effect: Effect | None = None

    @property
    def value(self) -> float:
        return self.effect.value if self.effect else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        return (self.effect and self.effect.interval) or (0.0, 0.0)


def adjustment_sets(pattern: Pattern, knowledge: Knowledge, x: int, y: int) -> Iterator[int | None]:
    """One for each set of parents that x may have. None where y comes first, so that the effect is nothing.

    A link that was not found may only be weak, so the lack of a path is never taken to prove that there is no effect.
    """
    for chosen in pattern.cliques(0, pattern.open[x]):
        arrows = [(n, x) if chosen >> n & 1 else (x, n) for n in members(pattern.open[x])]
        turned = pattern
        for source, target in arrows:
            if not knowledge.permits(turned.parents, source, target):
                break
            turned = turned.with_arrows([(source, target)])
        else:
            turned = closed(turned, knowledge)
            can_act = any(allowed >> x & 1 for allowed in knowledge.allowed) and knowledge.allowed[y]
            if knowledge.upstream(turned.parents, x) >> y & 1 or not can_act:
                yield None
            else:  # All that is earlier guards against a missed link, and the outcome's other causes add precision.
                yield knowledge.upstream(turned.parents, x) & ~(1 << x) | turned.parents[y] & ~reach(
                    turned.onward, 1 << x | 1 << y, -1
                )


def readings_of(ensemble: Ensemble, knowledge: Knowledge, names: Sequence[str], x: int, y: int) -> list[Reading]:
    found: dict[int | None, list[str]] = {}
    for method, graph in ensemble.graphs.items():
        for held in dict.fromkeys(adjustment_sets(graph, knowledge, x, y)):
            found.setdefault(held, []).append(method)
    for runs in ensemble.resamples.values():
        for held, count in Counter(
            held for run in runs for held in dict.fromkeys(adjustment_sets(run, knowledge, x, y))
        ).items():
            if count >= _RECURRING * len(runs):
                found.setdefault(held, [])
    if not 0 < len(found) <= _MOST_SETS:
        raise CannotEstimate("The graphs leave too much open. Say what came before what, with tiers=[[...], [...]].")
    readings = [
        Reading(None if held is None else tuple(names[n] for n in members(held)), tuple(methods))
        for held, methods in found.items()
    ]
    return sorted(readings, key=lambda reading: (-len(reading.methods), reading.covariates is None, reading.covariates))


def estimated(
    problem: Problem, question: ArrowQuestion, plan: Plan, readings: Sequence[Reading], seed: int
) -> list[Reading]:
    is_linear = sum(reading.covariates is not None for reading in readings) > _MOST_FLEXIBLE
    asked = question.model_copy(update={"options": (*question.options, *[("learner", "linear")] * is_linear)})

    def effect_of(covariates: tuple[str, ...]) -> Effect:
        effect = result_of(problem, asked, replace(plan, covariates=covariates), seed).effect
        if effect.interval is None:
            raise CannotEstimate(f"One graph calls for holding {listed(covariates)} fixed, which gives no interval.")
        return effect

    return [one if one.covariates is None else replace(one, effect=effect_of(one.covariates)) for one in readings]


def effect_finding(
    problem: Problem, question: ArrowQuestion, plan: Plan, readings: Sequence[Reading], graph: Finding
) -> Finding:
    """`graph` is the finding of the search, which this one keeps beneath its own answer."""
    rows = plan_rows(problem, question, plan)
    unit, usual = unit_of(rows[plan.outcome]), readings[0]
    effects = [reading.effect for reading in readings if reading.effect]
    span = min(reading.interval[0] for reading in readings), max(reading.interval[1] for reading in readings)
    ends = min(reading.value for reading in readings), max(reading.value for reading in readings)
    slack = max((usual.interval[1] - usual.interval[0]) / 2, _LEAST_SHARE * abs(usual.value))
    is_one = len(effects) in (0, len(readings)) and ends[1] - ends[0] <= slack
    outcome = outcome_in_words(problem, plan, rows[plan.outcome])
    subject = f"the effect of {_change(problem, question, plan, rows[plan.cause].levels)} on {outcome}"
    lines = _in_words(subject, readings, span, ends, unit, is_one=is_one)
    if len(populations := {effect.population for effect in effects}) > 1:
        lines.append("The graphs' estimates do not all cover the same rows. The table says which each covers.")
    elif populations:
        lines[0] = f"{lines[0].removesuffix('.')}, for {effects[0].population}."
    shown = effects[: int(is_one)]  # A single value keeps its estimator's own cautions.
    cautions = (
        f"Under one graph or more: {warning}" for effect in effects[len(shown) :] for warning in effect.warnings
    )
    figures = [Figure(label="under one graph", value=end, unit=unit) for end in (*ends, *span)]
    figures += [Figure(label="rows", value=effect.rows) for effect in effects[:1]]
    assert graph.facts
    facts = {
        "basis": f"{graph.facts.basis} The effect was estimated under every graph that they allow.",
        "uncertainty": "The range covers each graph's 95% interval, and no graph that the methods missed.",
        "method": graph.facts.method
        and graph.facts.method
        + "".join(f" The effect is by {way}." for way in dict.fromkeys(e.method for e in effects)),
    }
    update = {
        "value": usual.value if is_one else None,
        "interval": span if is_one else None,
        "bounds": None if is_one else span,
        "unit": unit,
        "guarantee": graph.guarantee.model_copy(update={"is_sharp": None if is_one else False}),
        "headline": (*lines, *(warning for effect in shown for warning in effect.warnings), NO_HIDDEN_CAUSES),
        "notes": (*list(dict.fromkeys(cautions))[:_MOST_CAUTIONS], *graph.notes),
        "figures": (*figures, *graph.figures, *(figure for effect in effects[:1] for figure in effect.figures)),
        "tables": (_table(readings, unit), *graph.tables, *(table for effect in shown for table in effect.tables)),
        "facts": graph.facts.model_copy(update=facts),
    }
    return graph.model_copy(update=update)


def _change(problem: Problem, question: ArrowQuestion, plan: Plan, levels: Sequence[str]) -> str:
    name, sides = words_for(problem, plan.cause), levels[::-1] or cause_of(problem, question.causes).levels
    return f"{name} being {sides[0]} rather than {sides[1]}" if len(sides) == 2 else f"one unit more of {name}"


def _in_words(
    subject: str,
    readings: Sequence[Reading],
    span: tuple[float, float],
    ends: tuple[float, float],
    unit: str | None,
    *,
    is_one: bool,
) -> list[str]:
    def between(pair: tuple[float, float]) -> str:
        return f"{difference(pair[0], unit).removesuffix(' percentage points')} to {difference(pair[1], unit)}"

    barred = [reading.covariates is None for reading in readings]
    if all(barred):
        return [f"In every graph that was found, {subject} is zero: the arrows cannot run that way."]
    sign = "positive" if span[0] > 0 else "negative" if span[1] < 0 else None
    verdict = (
        f"It is {sign} in every graph."
        if sign
        else "So the table does not settle whether it is positive, negative or zero."
    )
    if is_one:
        return [
            f"The graphs that were found agree that {subject} is about {difference(readings[0].value, unit)}.",
            f"The 95% interval is {between(span)}. {verdict}",
        ]
    if any(barred) and all(
        reading.interval[0] > 0 or reading.interval[1] < 0 for reading in readings if reading.covariates is not None
    ):
        verdict = (
            "In some graphs the arrows run the other way and there is no effect, so its sign does not hold throughout."
        )
    return [
        f"Several graphs fit the table, and across them {subject} runs from {between(ends)}.",
        f"Allowing for luck in the rows, that is {between(span)}. {verdict}",
        "Saying which columns came before which would narrow it.",
    ]


def _table(readings: Sequence[Reading], unit: str | None) -> Table:
    def way(reading: Reading) -> str:
        return (
            "The cause cannot reach the outcome"
            if reading.covariates is None
            else f"Adjust for {listed(reading.covariates, most=30) or 'nothing'}"
        )

    columns = (
        Column(label="Graph"),
        Column(label="Allowed by"),
        *(Column(label=label, unit=unit) for label in ("Effect", "95% from", "to")),
        Column(label="For"),
    )
    rows = tuple(
        (
            way(r),
            ", ".join(r.methods) or "resamples only",
            r.value,
            *r.interval,
            r.effect.population if r.effect else None,
        )
        for r in readings
    )
    return Table(title="The effect under each graph", columns=columns, rows=rows)
