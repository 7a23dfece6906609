"""The tool `subgroups`: the effect in each level or band of some columns, and whether they differ."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from causal_tools.allocation.study import (
    Study,
    average_of,
    bare_finding,
    explained,
    gap,
    on_average,
    refusing,
    study_of,
)
from causal_tools.data import columns
from causal_tools.data.tool import data_tool
from causal_tools.errors import TooLarge
from causal_tools.estimation.least_squares import Numbers, fit
from causal_tools.estimation.planning import OPTIONS
from causal_tools.estimation.results import CannotEstimate
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Figure, Finding, Table
from causal_tools.wording import capitalised, listed, number

MAX_GROUPS = 50
_BANDS, _FEWEST_IN_AN_ARM, _LEVEL = 4, 5, 0.05


@dataclass(frozen=True)
class _Group:
    words: str
    rows: int
    effect: float | None = None  # None if an arm has too few rows.
    interval: tuple[float, float] | tuple[None, None] = (None, None)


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
    counts = (arm.sum() if (ids := study.clusters(arm)) is None else len(np.unique(ids)) for arm in arms)
    return bool(min(counts) >= _FEWEST_IN_AN_ARM)


def _effects(study: Study, name: str) -> tuple[list[_Group], float | None]:
    """Each group's effect, and the p-value of Welch's test that all are equal."""
    from scipy.special import fdtrc

    groups = _grouped(study, study.rows[name])
    found = {words: _Group(words, int(rows.sum())) for words, rows in groups.items()}
    if not (usable := {words: rows for words, rows in groups.items() if _has_both_arms(study, rows)}):
        return list(found.values()), None
    members = np.column_stack(list(usable.values()))
    inside = np.flatnonzero(members.any(axis=1))
    means = fit(members[inside].astype(np.int8), study.score[inside], clusters=study.clusters(inside))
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
    effect, unit = average_of(study, "cross-fitted doubly robust scores, averaged in each group"), study.unit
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
    lines.append(on_average(study, effect))
    return explained(
        problem, study.plan, replace(effect, tables=tables), finding, lines, study.remarks, guarantee=guarantee
    )


def _extremes(study: Study, groups: list[_Group]) -> str:
    ordered = sorted((group.effect, group.words) for group in groups if group.effect is not None)
    high, low = (
        f"{gap(study.remarks, words, effect, study.unit)} where {words}" for effect, words in (ordered[-1], ordered[0])
    )
    return f"It runs from {low} to {high}."


SUBGROUPS = data_tool(
    "subgroups",
    {"subgroups(training -> pay, by=[region, age])": "The effect in each group, and if they differ"},
    lambda arguments: arrow_question(arguments, (*OPTIONS, "by", "learner")),
    _subgroups,
)
