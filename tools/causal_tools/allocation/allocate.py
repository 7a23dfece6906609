"""The tool `allocate`: how to split a budget over channels."""

from dataclasses import dataclass, replace

import numpy as np

from causal_tools.allocation.channels import channels_of, joint_plan, terms_of
from causal_tools.allocation.region import Terms, best_in
from causal_tools.allocation.response import response_in
from causal_tools.allocation.splits import Market, Split, beyond_the_data, market_of, required_split, split_for
from causal_tools.allocation.study import bare_finding, explained, refusing
from causal_tools.data.rows import rows_of
from causal_tools.data.tool import data_tool
from causal_tools.estimation.least_squares import Array
from causal_tools.estimation.planning import OPTIONS, Plan
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.reporting import outcome_in_words, unit_of
from causal_tools.estimation.results import Effect
from causal_tools.estimation.stand_ins import picked_by_outcome
from causal_tools.estimation.terms import words_for
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Curve, CurveChart, Figure, Finding, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, capitalised, listed, number

_METHOD = "the best point on a blend of response surfaces, weighted by how well they predict held-out rows"
_BUDGETS = (0.25, 0.5, 0.75, 1.25, 1.5, 2)
_PRICE_CHANGES = {"a quarter lower": 0.75, "a quarter higher": 1.25}

_Rows = tuple[tuple[str | float, ...], ...]


@dataclass(frozen=True)
class _Answer:
    market: Market
    terms: Terms
    split: Split
    order: list[int]  # The channels as the query has them. They are solved in the order of their names.
    names: list[str]
    outcome: str
    unit: str | None
    money: str | None
    remarks: Remarks

    @property
    def columns(self) -> tuple[Column, ...]:
        amounts = (Column(label=self.names[at], unit=self.market.response.amounts[at].unit) for at in self.order)
        return (*amounts, Column(label=capitalised(self.outcome.removeprefix("the ")), unit=self.unit))

    def cells(self, amounts: Array, value: float) -> tuple[float, ...]:
        return tuple(_rounded(cell) for cell in (*amounts[self.order], value))

    def said(self, label: str, amounts: Array) -> str:
        units = [column.unit for column in self.market.response.amounts]
        figures = [Figure(label=f"{label}{self.names[at]}", value=amounts[at], unit=units[at]) for at in self.order]
        self.remarks.figures.extend(figures)
        return listed(f"{self.names[at]} {amount(_rounded(amounts[at]), units[at])}" for at in self.order)


def _rounded(value: float) -> float:
    return float(number(round(value, 9), 4).replace(",", ""))


@refusing
def _run(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    asked = channels_of(problem, question)
    channels = sorted(asked)
    terms, sign, plan = terms_of(problem, question, channels), question.sign(), joint_plan(problem, question, asked)
    if isinstance(plan, Finding):
        return plan
    names = [channels[0], plan.outcome, *channels[1:], *plan.covariates]
    rows = rows_of(problem, names, question.given, count=question.option("count"), unit=question.option("unit"))
    remarks = Remarks(picked_by_outcome(problem, channels, plan.outcome, question.given), [*rows.notes])
    market = market_of(
        response_in(rows, channels, plan.outcome, plan.covariates, remarks, draws.seed), terms, sign, draws.seed
    )
    split, size = required_split(market, terms), len(market.response.outcome)
    money = next((given.unit for given in problem.inputs if given.name == question.option("budget")), None)
    words, outcome = [words_for(problem, name) for name in channels], rows[plan.outcome]
    answer = _Answer(
        market,
        terms,
        split,
        [*map(channels.index, asked)],
        words,
        outcome_in_words(problem, plan, outcome),
        unit_of(outcome),
        money,
        remarks,
    )
    if unpriced := [name for name, price in zip(words, terms.prices, strict=True) if price == 1]:
        remarks.notes.append(f"One unit of {listed(unpriced, 'or')} is taken to cost 1.")
    effect = Effect(split.value, split.interval, f"rows like these {size:,}, with a budget for each", _METHOD, size)
    choice = answer.said("", split.amounts)
    scores = tuple(remarks.figures[-len(channels) :])
    finding = bare_finding(plan, effect, answer.unit, remarks).model_copy(update={"choice": choice, "scores": scores})
    if not explain:
        return finding
    own = {name: best_in(split.region, surface) for name, surface in market.surfaces.items()}
    budgets = {share: split_for(market, replace(terms, budget=share * terms.budget)) for share in _BUDGETS} | {1: split}
    tables = (_the_split(answer), _learners(answer, own), _shifts(answer, budgets))
    effect = replace(effect, tables=tables, charts=(_chart(answer, budgets),), assumption=_assumption(plan, answer))
    lines = [*_verdict(answer, choice), *_channels(answer), _edge(answer), _spread(answer, own)]
    return explained(problem, plan, effect, finding, lines, remarks, **_facts(answer))


def _verdict(answer: _Answer, choice: str) -> list[str]:
    remarks, split, budget = answer.remarks, answer.split, answer.terms.budget
    value, low, high = (amount(_rounded(end), answer.unit) for end in (split.value, *split.interval))
    spent, whole = (
        remarks.amount(label, sum_, answer.money) for label, sum_ in (("Spend", split.spend), ("Budget", budget))
    )
    use = (
        f"all of the {whole}"
        if split.spend > budget * (1 - 1e-3)
        else f"only {spent} of the {whole}, as no split within the data and the limits does better with more"
    )
    is_clear = any(one.is_clear for one in answer.market.evidence)
    opening = (
        f"Buy {choice}."
        if is_clear
        else f"The table does not show that any channel moves {answer.outcome}. The best guess is {choice}."
    )
    return [opening, f"That uses {use}, and puts {answer.outcome} at about {value} (95% interval {low} to {high})."]


def _channels(answer: _Answer) -> list[str]:
    evidence, names = answer.market.evidence, answer.names
    idle = [at for at in answer.order if evidence[at].is_idle]
    unclear = [names[at] for at in answer.order if not (evidence[at].is_idle or evidence[at].is_clear)]
    held = ", so it is held at the least that was seen or allowed" * bool(answer.split.amounts[idle].any())
    lines = [
        f"Spending on {listed((names[at] for at in idle), 'or')} does little or nothing for {answer.outcome}{held}."
    ] * bool(idle)
    points = answer.market.response.points
    if np.linalg.matrix_rank(np.atleast_2d(np.corrcoef(points.T)), tol=1e-9) < len(names):
        return [*lines, "Some channels always moved in step, so the table cannot tell their effects apart."]
    return lines + [f"The table does not show what {listed(unclear, 'or')} does."] * (0 < len(unclear) < len(names))


def _edge(answer: _Answer) -> str:
    if (free := beyond_the_data(answer.market, answer.split)) is None:
        return ""
    most = answer.market.response.points.max(axis=0)
    past = [
        f"{answer.names[at]} above {answer.remarks.amount(f'Most {answer.names[at]} seen', most[at])}"
        for at in answer.order
        if free[at] > most[at]
    ]
    lack = f"no row has {listed(past, 'or')}" if past else "no row has such a mix"
    return f"The surfaces point further, outside the data, but {lack}. This split stays inside the data."


def _spread(answer: _Answer, own: dict[str, Array]) -> str:
    splits = np.array([answer.split.amounts, *own.values()])
    at = int((np.ptp(splits, axis=0) * answer.terms.prices).round(6).argmax())
    low, high = (
        answer.remarks.amount(f"{label} {answer.names[at]} by any surface", end)
        for label, end in (("Least", splits[:, at].min()), ("Most", splits[:, at].max()))
    )
    return f"Differently shaped surfaces put {answer.names[at]} anywhere from {low} to {high}." * (low != high)


def _assumption(plan: Plan, answer: _Answer) -> str:
    channels = listed(answer.names[at] for at in answer.order)
    if plan.is_randomised:
        return f"This rests on {channels} having been set at random."
    besides = f" besides {listed(plan.covariates, most=6)}" * bool(plan.covariates)
    return (
        f"This assumes that you can set {channels}, and that nothing{besides} drives both the spending and "
        f"{answer.outcome}."
    )


def _the_split(answer: _Answer) -> Table:
    split, points = answer.split, answer.market.response.points
    low, high = np.quantile(split.rivals, [0.025, 0.975], axis=0)

    def between(a: float, b: float) -> str:
        return listed(dict.fromkeys(number(round(end, 9), 3) for end in (a, b)), "to")

    rows = tuple(
        (
            answer.names[at],
            _rounded(split.amounts[at]),
            _rounded(split.amounts[at] * answer.terms.prices[at]),
            between(low[at], high[at]),
            between(points[:, at].min(), points[:, at].max()),
        )
        for at in answer.order
    )
    columns = (
        Column(label="Channel"),
        Column(label="Amount"),
        Column(label="Spend", unit=answer.money),
        Column(label="Could be best"),
        Column(label="Seen in the table"),
    )
    return Table(title="The split", columns=columns, rows=rows)


def _learners(answer: _Answer, own: dict[str, Array]) -> Table:
    market = answer.market
    rows: _Rows = tuple(
        (
            name,
            *answer.cells(best, market.sign * market.surfaces[name](best[None])[0]),
            _rounded(market.errors[name]),
            market.weights[name],
        )
        for name, best in own.items()
    )
    columns = (
        Column(label="Surface"),
        *answer.columns,
        Column(label="Error on held-out rows", unit=answer.unit),
        Column(label="Weight", unit=PROBABILITY),
    )
    return Table(title="The best split on each surface", columns=columns, rows=rows)


def _shifts(answer: _Answer, budgets: dict[float, Split | None]) -> Table:
    terms = answer.terms
    cases: dict[str, Split | None] = {"As given": answer.split}
    for at in (at for at in answer.order if not answer.market.evidence[at].is_idle):
        for words, factor in _PRICE_CHANGES.items():
            prices = np.where(np.arange(len(terms.prices)) == at, factor, 1) * terms.prices
            cases[f"Price of {answer.names[at]} {words}"] = split_for(answer.market, replace(terms, prices=prices))
    cases |= {f"Budget of {amount(share * terms.budget, answer.money)}": budgets[share] for share in _BUDGETS}
    rows: _Rows = tuple(
        (words, *answer.cells(split.amounts, split.value), _rounded(split.spend))
        for words, split in cases.items()
        if split
    )
    columns = (Column(label="If"), *answer.columns, Column(label="Spend", unit=answer.money))
    return Table(title="How the split shifts", columns=columns, rows=rows, marked=(0,))


def _chart(answer: _Answer, budgets: dict[float, Split | None]) -> CurveChart:
    splits = [split for share in sorted(budgets) if (split := budgets[share])]
    x, y, band = zip(*((split.region.terms.budget, split.value, split.interval) for split in splits), strict=True)
    return CurveChart(
        title="What other budgets would bring",
        x=Column(label="budget", unit=answer.money),
        y=answer.columns[-1],
        series=(Curve(label="With the best split within the data", x=x, y=y, band=band),),
        marks=(Figure(label="Your budget", value=answer.terms.budget),),
    )


def _facts(answer: _Answer) -> dict[str, str]:
    market, terms, split, names = answer.market, answer.terms, answer.split, answer.names
    prices = listed(f"{names[at]} at {amount(terms.prices[at], answer.money)}" for at in answer.order)
    limits = [f"{names[at]} at least {number(terms.lows[at])}" for at in answer.order if terms.lows[at] > 0]
    limits += [f"{names[at]} at most {number(terms.highs[at])}" for at in answer.order if terms.highs[at] < np.inf]
    usual = market.response.points.mean(axis=0)
    as_usual = amount(market.sign * float(market.surface(usual[None])[0]), answer.unit, 4)
    return {
        "choices": (
            f"Any amounts of {prices}, within {amount(terms.budget, answer.money)} and within the "
            f"data{f', with {listed(limits)}' * bool(limits)}."
        ),
        "preferences": (
            f"The aim is to {'maximise' if market.sign > 0 else 'minimise'} {answer.outcome}. Money that is left "
            "over counts for nothing."
        ),
        "risk": "Risk neutral. No safety constraint was set, beyond staying within the data.",
        "comparison": (
            f"The table's average mix costs {amount(float(usual @ terms.prices), answer.money, 4)} and puts "
            f"{answer.outcome} at {as_usual}."
        ),
        "uncertainty": "The interval allows for luck and for the surfaces' disagreement, and not for a wrong "
        f"assumption. The expected regret, from luck alone, is {amount(split.regret, answer.unit, 2)}.",
        "guarantee": "None. The split is found by search, and the true response may have a shape that no surface has.",
        "scope": (
            "The budget is for one row of the table, such as one market or one week. Effects that carry over to "
            "other rows are not counted."
        ),
    }


ALLOCATE = data_tool(
    "allocate",
    {
        "allocate(tv, radio, print -> sales, budget=total, prices=[tv: tv_price, radio: radio_price])": (
            "The best split of a budget over channels. A price left out is one. Needs no arrows"
        ),
        (
            "allocate(tv, radio -> sales, budget=total, adjust=[season], limits=[tv <= cap])"
        ): "The same with confounders, and limits on the amounts",
    },
    lambda arguments: arrow_question(arguments, (*OPTIONS, "budget", "prices", "limits", "goal")),
    _run,
    is_a_decision=True,
)
