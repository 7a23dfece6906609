"""The tool `target`: whom to treat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from causal_tools.allocation.brief import Brief, Pool, brief_of, pool_of
from causal_tools.allocation.lists import Shortlist, gain_curve, shortlist_of
from causal_tools.allocation.portraits import rules_for
from causal_tools.allocation.ranking import METHOD, Units, names_of, units_of
from causal_tools.allocation.study import Study, bare_finding, explained, gap, refusing, span, study_of
from causal_tools.data.tool import data_tool
from causal_tools.estimation.planning import OPTIONS
from causal_tools.estimation.results import Effect
from causal_tools.estimation.terms import words_for
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Curve, CurveChart, Figure, Finding, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, listed, number


@dataclass(frozen=True)
class _Answer:
    study: Study
    units: Units
    brief: Brief
    pool: Pool
    shortlist: Shortlist
    cause: str  # In words.
    money: str | None  # The unit of costs.

    @property
    def unit(self) -> str | None:
        """Chances add up to a number of cases."""
        return None if self.study.unit == PROBABILITY else self.study.unit

    @property
    def total(self) -> str:
        outcome = self.study.outcome
        is_a_count = self.study.unit == PROBABILITY
        return f"the number for which {outcome.removeprefix('the chance that ')}" if is_a_count else f"total {outcome}"

    @property
    def spend(self) -> float:
        return float(self.pool.cost[self.shortlist.listed].sum())

    @property
    def break_even(self) -> float:
        return self.spend / self.brief.worth if self.brief.worth else 0.0


@refusing
def _run(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    brief = brief_of(problem, question)
    study = study_of(problem, question, draws.seed, brief.columns)
    if isinstance(study, Finding):
        return study
    units = units_of(study)
    pool = pool_of(problem, study, units, brief)
    shortlist = shortlist_of(study, units, brief, pool, draws.seed)
    of_inputs = (given.unit for given in problem.inputs if given.name in map(question.option, ("cost", "budget")))
    money = next(filter(None, of_inputs), study.rows[brief.cost].unit if isinstance(brief.cost, str) else None)
    answer = _Answer(study, units, brief, pool, shortlist, words_for(problem, study.plan.cause), money)
    gain, size = shortlist.gain, len(shortlist.listed)
    effect = Effect(gain.value, gain.interval, f"the {units.counted(size)} listed", METHOD, study.rows.size, gain.error)
    study.remarks.notes.append(_who_may_be_listed(answer))
    options = {"This list": gain.value, "A random list": shortlist.at_random.value, "Nobody": 0.0}
    update = {
        "choice": f"{answer.cause} for {effect.population}" if gain.value > answer.break_even else "nobody",
        "scores": tuple(Figure(label=label, value=value, unit=answer.unit) for label, value in options.items()),
        "tables": (_the_list(answer),) * bool(size),  # It is the answer, and so is there with no explanation too.
    }
    finding = bare_finding(study.plan, effect, answer.unit, study.remarks).model_copy(update=update)
    if not explain:
        return finding
    portrait, rules = _portrait(answer)
    lines = [*_verdict(answer), _money(answer), *_against_chance(answer), portrait, study.remarks.notes.pop()]
    effect = replace(
        effect, tables=(*finding.tables, *[_comparison(answer)] * bool(size), *rules), charts=(_chart(answer),)
    )
    return explained(problem, study.plan, effect, finding, lines, study.remarks, **_facts(answer))


def _the_list(answer: _Answer) -> Table:
    chosen, study = answer.shortlist.listed, answer.study
    cells: dict[Column, Sequence[str | float | None]] = {
        Column(label="Rank"): [float(rank) for rank in range(1, len(chosen) + 1)],
        **names_of(study, answer.units, chosen),
        Column(label="Estimated gain", unit=study.unit): answer.shortlist.ranking.gain[chosen].tolist(),
    }
    if isinstance(answer.brief.cost, str):
        cells[Column(label="Cost", unit=answer.money)] = answer.pool.cost[chosen].tolist()
    if answer.pool.arm is None:
        shares = answer.units.mean(study.is_treated)[chosen]
        cells[Column(label="Treated in the table")] = [{0: "no", 1: "yes"}.get(share, "at times") for share in shares]
    rows = tuple(zip(*cells.values(), strict=True))
    return Table(title="Whom to treat", columns=tuple(cells), rows=rows, is_for_export=True)


def _verdict(answer: _Answer) -> list[str]:
    remarks, gain, noun = answer.study.remarks, answer.shortlist.gain, answer.units.noun
    pays = "gain enough to cover the cost" if answer.brief.worth and answer.brief.cost else "gain from it"
    if not len(answer.shortlist.listed):
        return [f"Give {answer.study.change} to nobody: none of the {noun} that could be listed is expected to {pays}."]
    remarks.amount("Listed", len(answer.shortlist.listed))
    those = answer.units.counted(len(answer.shortlist.listed))
    direction = "raise" if answer.brief.sign * gain.value > 0 else "lower"
    each = ", counting one row for each" * (answer.units.count < answer.study.rows.size)
    moves = f"{direction} {answer.total} by {gap(remarks, 'Size of the change', abs(gain.value), answer.unit)}{each}"
    interval = span(remarks, "Gain", gain.interval, answer.unit)
    result = f"{moves} ({interval})" if gain.value > 0 else f"{moves} (as a gain, {interval})"
    if gain.value <= answer.break_even:
        opening = f"Give {answer.study.change} to nobody, on this evidence."
        return [opening, f"Treating the {those} that looked best would {result}, which does not pay."]
    lines = [f"Give {answer.study.change} to the {those} listed.", f"That is estimated to {result}."]
    if gain.interval[0] <= answer.break_even:
        lines[0] = f"The best bet for {answer.study.change} is the {those} listed, but they may not {pays}."
    return lines + [f"No others are expected to {pays}."] * answer.shortlist.is_cut_short


def _money(answer: _Answer) -> str:
    remarks, brief, gain = answer.study.remarks, answer.brief, answer.shortlist.gain
    if not (len(answer.shortlist.listed) and (brief.cost or brief.worth)):
        return ""
    parts = [f"costs {remarks.amount('Cost of the list', answer.spend, answer.money)}"] * bool(brief.cost)
    if brief.worth:
        net, low, high = (brief.worth * value - answer.spend for value in (gain.value, *gain.interval))
        worth = (
            f"{remarks.amount('Net worth', net, answer.money)} "
            f"({span(remarks, 'Net worth', (low, high), answer.money)})"
        )
        parts.append(f"after that is worth {worth}" if brief.cost else f"is worth {worth}")
    return f"The list {listed(parts)}."


def _against_chance(answer: _Answer) -> list[str]:
    remarks, shortlist = answer.study.remarks, answer.shortlist
    if shortlist.lead is None:
        return []
    same = "for the same money" if answer.brief.budget else "of that size"
    chance = f"A random list {same} would gain {gap(remarks, 'A random list', shortlist.at_random.value, answer.unit)}"
    if shortlist.lead.interval[0] > 0:
        lines = [f"{chance}, which is clearly less."]
    else:
        lines = [f"{chance}. The table does not show that this ranking is any better than random."]
    hoped = float(shortlist.ranking.gain[shortlist.listed].sum())
    if hoped > shortlist.gain.value:
        own = gap(remarks, "The model's own figure", hoped, answer.unit)
        lines.append(
            f"The listed gains add up to {own}, but that is the model's own figure, which tends to be too hopeful."
        )
    return lines


def _who_may_be_listed(answer: _Answer) -> str:
    noun, cause = answer.units.noun, answer.cause
    if answer.pool.arm is None:
        why = f", since {cause} comes and goes within them" * answer.pool.comes_and_goes
        return f"The list may hold {noun} that have had {cause} already{why}. Their gain is against going without it."
    if answer.pool.arm:
        return f"Only {noun} that have {cause} are listed. Their gain is against going without it."
    return f"Only {noun} that do not have {cause} yet are listed. If it can be given again, add include_treated=true."


def _portrait(answer: _Answer) -> tuple[str, tuple[Table, ...]]:
    """Rules would make a pattern out of luck, unless the ranking has passed its test."""
    study, shortlist, among = answer.study, answer.shortlist, np.flatnonzero(answer.pool.candidates)
    if shortlist.lead is None or shortlist.lead.interval[0] <= 0:
        return "", ()
    names = dict.fromkeys([*study.by, *[answer.brief.cost] * isinstance(answer.brief.cost, str)])
    columns = [study.rows[str(name)].take(answer.units.first_row[among]) for name in names]
    if not (rules := rules_for(columns, np.isin(among, shortlist.listed))):
        return "", ()
    study.remarks.figures.extend(rules[0].figures)
    headings = (Column(label="Where"), Column(label="Could be listed"), Column(label="Listed"))
    rows = tuple((rule.words, float(rule.matching), float(rule.listed)) for rule in rules)
    count = study.remarks.amount("Listed, and within the first rule", rules[0].listed)
    return f"For {count} of those listed, {rules[0].words}.", (
        Table(title="Who tends to be listed", columns=headings, rows=rows),
    )


def _comparison(answer: _Answer) -> Table:
    shortlist = answer.shortlist
    totals = {"This list": shortlist.gain, "A random list": shortlist.at_random, "The difference": shortlist.lead}
    rows = [(label, total.value, *total.interval) for label, total in totals.items() if total]
    own = (
        "This list, by the model's own untested figure",
        float(shortlist.ranking.gain[shortlist.listed].sum()),
        None,
        None,
    )
    columns = (Column(label="List"), *(Column(label=label, unit=answer.unit) for label in ("Gain", "95% from", "to")))
    return Table(title="What the list is worth", columns=columns, rows=(*rows, own), marked=(0,))


def _chart(answer: _Answer) -> CurveChart:
    sizes, totals = zip(*gain_curve(answer.shortlist, answer.brief, answer.pool), strict=True)
    gains, size = tuple(total.value for total in totals), len(answer.shortlist.listed)
    return CurveChart(
        title="The gain from going further down the ranking",
        x=Column(label="spend", unit=answer.money)
        if answer.brief.budget
        else Column(label=f"{answer.units.noun} treated"),
        y=Column(label=f"gain in {answer.total}", unit=answer.unit),
        series=(
            Curve(label="By the ranking", x=sizes, y=gains, band=tuple(total.interval for total in totals)),
            Curve(label="At random", x=(0, sizes[-1]), y=(0, gains[-1])),
        ),
        marks=(Figure(label="This list", value=answer.spend if answer.brief.budget else size),) * bool(size),
    )


def _facts(answer: _Answer) -> dict[str, str]:
    brief, shortlist, noun = answer.brief, answer.shortlist, answer.units.noun
    limits = [f"at most {shortlist.most:,} of them"] * bool(brief.top) + [
        f"only where {term}" for term in brief.conditions
    ]
    limits += [f"within a budget of {amount(brief.budget, answer.money)}"] if brief.budget else []
    net = f", at {number(brief.worth)} for each unit of it, less the cost" if brief.worth else ""
    lead = shortlist.lead and listed((amount(end, answer.unit, 3) for end in shortlist.lead.interval), "to")
    return {
        "choices": ", ".join([f"Which of {int(answer.pool.candidates.sum()):,} {noun} get {answer.cause}", *limits])
        + ".",
        "preferences": (
            f"The aim is to {'maximise' if brief.sign > 0 else 'minimise'} {answer.total}{net}. There is no "
            "discounting."
        ),
        "risk": "Risk neutral. No constraint of safety or fairness was set.",
        "comparison": (
            "Treating nobody gains nothing, and a random list gains "
            f"{amount(shortlist.at_random.value, answer.unit, 3)}."
        )
        + f" The 95% interval of this list's lead over that is {lead}." * bool(lead),
        "guarantee": "The interval holds this list's true gain in about 95% of such tables, if the assumptions hold. "
        "A better list may exist, and no one row's gain is known.",
        "scope": f"The {noun} are ranked by {listed(answer.study.by)}, which must all have been known before "
        f"{answer.cause}. "
        "Treating one is taken to have no effect on another.",
    }


TARGET = data_tool(
    "target",
    {
        "target(membership -> sales, top=places)": (
            "Whom to treat: a ranked list and its gain. Rows already treated are left out unless `include_treated=true`"
        ),
        "target(offer -> churned=yes, goal=minimise, budget=total, cost=price, worth=saving)": (
            "The same within a budget. `cost` is an input or a column, and `worth` is the value of one unit of outcome"
        ),
        "target(email -> sales, randomised=true, by=[age, region], eligible=region=north)": (
            "`by` names the earlier columns that may rank rows, and `eligible` who may be listed"
        ),
    },
    lambda arguments: arrow_question(
        arguments, (*OPTIONS, "top", "budget", "cost", "worth", "eligible", "by", "goal", "include_treated", "learner")
    ),
    _run,
    is_a_decision=True,
)
