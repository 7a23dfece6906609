"""The tools `subgroups` and `individual`: for whom the effect is larger."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from causal_tools.allocation.ranking import METHOD, Ranking, models_of, names_of, ranking_of, tested, units_of
from causal_tools.allocation.study import Study, bare_finding, explained, gap, refusing, span, study_of
from causal_tools.data import columns
from causal_tools.data.tool import data_tool
from causal_tools.errors import TooLarge
from causal_tools.estimation.least_squares import Array, Numbers, fit
from causal_tools.estimation.planning import OPTIONS
from causal_tools.estimation.results import CannotEstimate, Effect
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Figure, Finding, Table
from causal_tools.wording import capitalised, listed, number

MAX_GROUPS, MAX_EXPORTED = 50, 1_000_000
_BANDS, _FEWEST_IN_AN_ARM, _LEVEL = 4, 5, 0.05
_FIFTHS = ("Highest fifth", "Second", "Third", "Fourth", "Lowest fifth")


@dataclass(frozen=True)
class _Group:
    words: str
    rows: int
    effect: float | None = None  # None if an arm has too few rows.
    interval: tuple[float, float] | tuple[None, None] = (None, None)


def _average(study: Study, method: str) -> Effect:
    mean = fit(np.ones((study.rows.size, 1)), study.score, clusters=_clusters(study, slice(None)))
    return Effect(float(mean.coefficients[0]), mean.interval(0), f"{study.rows.size:,} rows", method, study.rows.size)


def _clusters(study: Study, rows: Numbers | slice) -> Numbers | None:
    return None if study.rows.units is None else study.rows.units.values[rows]


def _on_average(study: Study, effect: Effect) -> str:
    interval = span(study.remarks, "Average effect", effect.interval or (0, 0), study.unit)
    return f"The average effect is {gap(study.remarks, 'Average effect', effect.value, study.unit)} ({interval})."


def _grouped(study: Study, column: columns.Column) -> dict[str, Numbers]:
    values, name = column.values, column.name
    distinct = np.unique(values[~np.isnan(values)])
    if column.levels and len(distinct) > MAX_GROUPS:
        raise TooLarge(f"{name} has {len(distinct):,} levels; the limit is {MAX_GROUPS}. Ask for individual() instead.")
    is_banded = not column.levels and len(distinct) > 2 * _BANDS
    if is_banded:
        distinct = np.nanquantile(values, np.arange(1, _BANDS) / _BANDS, method="lower")
        distinct = np.unique(np.round(distinct, 2 - int(np.floor(np.log10(np.nanstd(values))))))
    if not column.levels:
        study.remarks.figures.extend(Figure(label=f"A bound on {name}", value=value) for value in distinct)
    words = replace(column, values=distinct).texts()
    if is_banded:
        bands = [f"up to {words[0]}", *(f"above {a}, up to {b}" for a, b in pairwise(words)), f"above {words[-1]}"]
        edges = pairwise([-np.inf, *distinct, np.inf])
        groups = {f"{name} is {band}": (values > a) & (values <= b) for band, (a, b) in zip(bands, edges, strict=True)}
    else:
        groups = {f"{name} is {word}": values == value for word, value in zip(words, distinct, strict=True)}
    return {words: rows for words, rows in (groups | {f"{name} is empty": np.isnan(values)}).items() if rows.any()}


def _has_both_arms(study: Study, rows: Numbers) -> bool:
    recorded = rows & ~np.isnan(study.rows[study.plan.outcome].values)
    arms = (recorded & (study.is_treated == arm) for arm in (0, 1))
    counts = (arm.sum() if (ids := _clusters(study, arm)) is None else len(np.unique(ids)) for arm in arms)
    return bool(min(counts) >= _FEWEST_IN_AN_ARM)


def _effects(study: Study, name: str) -> tuple[list[_Group], float | None]:
    """Each group's effect, and the p-value of Wald's test that all are equal, with Welch's allowance for small groups."""
    from scipy.special import fdtrc

    groups = _grouped(study, study.rows[name])
    found = {words: _Group(words, int(rows.sum())) for words, rows in groups.items()}
    if not (usable := {words: rows for words, rows in groups.items() if _has_both_arms(study, rows)}):
        return list(found.values()), None
    members = np.column_stack(list(usable.values()))
    inside = np.flatnonzero(members.any(axis=1))
    means = fit(members[inside].astype(np.int8), study.score[inside], clusters=_clusters(study, inside))
    for at, words in enumerate(usable):
        found[words] = replace(found[words], effect=float(means.coefficients[at]), interval=means.interval(at))
    if (count := len(usable)) < 2:
        return list(found.values()), None
    contrasts = np.diff(np.eye(count), axis=0)
    gaps, precision = contrasts @ means.coefficients, 1 / (means.errors**2 + 1e-200)
    wald = gaps @ np.linalg.pinv(contrasts @ means.covariance @ contrasts.T) @ gaps
    doubt = ((1 - precision / precision.sum()) ** 2 / means.freedoms).sum() / (count**2 - 1)
    ratio = wald / (count - 1) / (1 + 2 * (count - 2) * doubt)
    return list(found.values()), float(fdtrc(count - 1, 1 / (3 * doubt), ratio))


def _holm(chances: dict[str, float]) -> dict[str, float]:
    order = sorted(chances, key=chances.__getitem__)
    raised = np.maximum.accumulate([chances[name] * (len(order) - at) for at, name in enumerate(order)])
    return dict(zip(order, np.minimum(raised, 1).tolist(), strict=True))


@refusing
def _subgroups(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    study = study_of(problem, question, draws.seed)
    if isinstance(study, Finding):
        return study
    results = {name: _effects(study, name) for name in study.by}
    if not (chances := _holm({name: chance for name, (_, chance) in results.items() if chance is not None})):
        raise CannotEstimate(
            f"No two groups by {listed(study.by, 'or')} have enough treated and untreated rows to compare."
        )
    differing = [name for name, chance in chances.items() if chance < _LEVEL]
    groups = [group for name in dict.fromkeys([*chances, *results]) for group in results[name][0]]
    if thin := [group.words for group in groups if group.effect is None]:
        study.remarks.notes.append(
            f"Not checked: where {listed(thin, 'or', 4)}, an arm has too few rows for an estimate."
        )
    effect, unit = _average(study, "cross-fitted doubly robust scores, averaged in each group"), study.unit
    scores = tuple(
        Figure(label=group.words, value=group.effect, unit=unit) for group in groups if group.effect is not None
    )
    finding = bare_finding(study.plan, effect, unit, study.remarks)
    finding = finding.model_copy(update={"verdict": bool(differing), "scores": scores})
    if not explain:
        return finding
    subject = f"the effect of {study.change} on {study.outcome}"
    if differing:
        lines = [f"{capitalised(subject)} differs by {listed(differing)}."]
        lines += [_extremes(study, results[name][0]) for name in differing[:2]]
        rest = [name for name in chances if name not in differing]
        lines += [f"The differences by {listed(rest)} could be luck."] * bool(rest)
    else:
        lines = [f"The table does not show that {subject} differs by {listed(chances, 'or')}."]
        lines += ["The gaps between the groups could be luck, which is no proof that there are none."]
    headings = (
        Column(label="Where"),
        Column(label="Rows"),
        *(Column(label=label, unit=unit) for label in ("Effect", "95% from", "to")),
    )
    cells = tuple((group.words, float(group.rows), group.effect, *group.interval) for group in groups)
    tests = tuple(
        (name, "yes" if name in differing else "not shown", "below 0.001" if chance < 1e-3 else number(chance, 2))
        for name, chance in chances.items()
    )
    asked = (Column(label="By"), Column(label="Differs"), Column(label="p-value, allowing for the number of columns"))
    tables = (
        Table(title="The effect in each group", columns=headings, rows=cells),
        Table(title="Whether the groups differ", columns=asked, rows=tests),
    )
    guarantee = (
        "If the effect is the same for all, about 1 such table in 20 shows a difference by any column. Each interval "
        "is for its own group, so the highest and the lowest of many groups tend to be overstated."
    )
    lines.append(_on_average(study, effect))
    return explained(
        problem, study.plan, replace(effect, tables=tables), finding, lines, study.remarks, guarantee=guarantee
    )


def _extremes(study: Study, groups: list[_Group]) -> str:
    ordered = sorted((group.effect, group.words) for group in groups if group.effect is not None)
    high, low = (
        f"{gap(study.remarks, words, effect, study.unit)} where {words}" for effect, words in (ordered[-1], ordered[0])
    )
    return f"It runs from {low} to {high}."


@refusing
def _individual(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    study = study_of(problem, question, draws.seed)
    if isinstance(study, Finding):
        return study
    units = units_of(study)
    if units.count > MAX_EXPORTED:
        raise TooLarge(
            f"there are {units.count:,} {units.noun}; at most {MAX_EXPORTED:,} can be listed. Use target(), or a condition after a |."
        )
    models = models_of(study, units, draws.seed)
    effects = models.gains(models.whole[None], np.arange(units.count))[:, 0]
    order = np.argsort(-effects, kind="stable")
    cells = {
        **names_of(study, units, order),
        Column(label="Estimated effect", unit=study.unit): effects[order].tolist(),
    }
    export = Table(
        title="Each one's effect",
        columns=tuple(cells),
        rows=tuple(zip(*cells.values(), strict=True)),
        is_for_export=True,
    )
    effect = _average(study, METHOD)
    finding = bare_finding(study.plan, effect, study.unit, study.remarks).model_copy(update={"tables": (export,)})
    if not explain:
        return finding
    ranking = ranking_of(models, np.ones(units.count, bool), draws.seed)
    judgement, table = _calibration(study, ranking, units.mean(study.score))
    low, high = (
        gap(study.remarks, label, value, study.unit)
        for label, value in (("Lowest", effects.min()), ("Highest", effects.max()))
    )
    lines = [
        f"The estimated effect of {study.change} on {study.outcome} runs from {low} to {high}.",
        _on_average(study, effect),
        *judgement,
        f"Each figure is an average for {units.noun} with the same {listed(study.by, most=6)}. No table shows one's own effect.",
    ]
    guarantee = "The interval is for the average effect. No one row's estimate carries a guarantee."
    return explained(
        problem, study.plan, replace(effect, tables=(export, table)), finding, lines, study.remarks, guarantee=guarantee
    )


def _calibration(study: Study, ranking: Ranking, score: Array) -> tuple[list[str], Table]:
    """Compare what each fifth was predicted with what its own outcomes show."""
    fifths = np.minimum((ranking.standing * len(_FIFTHS)).astype(np.int8), len(_FIFTHS) - 1)
    shares = [
        (fifths == at) / np.float32(max(np.count_nonzero(ranking.own(fifths) == at), 1)) for at in range(len(_FIFTHS))
    ]
    contrasts = [*shares, shares[0] - shares[-1]]
    said = [float(ranking.own(weights) @ ranking.gain) for weights in contrasts]
    seen = [tested(ranking, ranking.own(weights), weights, score, ranking.gain) for weights in contrasts]
    labels = (*_FIFTHS, "Highest less lowest")
    rows = tuple(
        (label, guess, total.value, *total.interval) for label, guess, total in zip(labels, said, seen, strict=True)
    )
    headings = (
        Column(label="By estimated effect"),
        *(Column(label=label, unit=study.unit) for label in ("Estimated", "Tested", "95% from", "to")),
    )
    remarks, (low, high) = study.remarks, seen[-1].interval
    evidence = (
        f"The model puts the highest fifth {gap(remarks, 'Estimated gap', said[-1], study.unit)} above the lowest; outcomes that it had not seen "
        f"put the gap at {gap(remarks, 'Tested gap', seen[-1].value, study.unit)} ({span(remarks, 'Tested gap', (low, high), study.unit)})."
    )
    if low <= 0:
        verdict = "The differences between these estimates could be luck, so use the average for everybody."
    else:
        size = "overstated" if said[-1] > high else "understated" if said[-1] < low else "about the right size"
        verdict = f"The order has passed a test, and the differences are {size}."
    return [verdict, evidence], Table(title="How well the estimates hold up", columns=headings, rows=rows)


def _parse(arguments: str) -> ArrowQuestion:
    return arrow_question(arguments, (*OPTIONS, "by", "learner"))


SUBGROUPS = data_tool(
    "subgroups",
    {
        "subgroups(training -> pay, by=[region, age])": "The effect in each level or band of earlier columns, and whether they differ"
    },
    _parse,
    _subgroups,
)
INDIVIDUAL = data_tool(
    "individual", {"individual(training -> pay)": "Each row's estimated effect, as a list"}, _parse, _individual
)
