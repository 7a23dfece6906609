"""The tool `individual`: each row's estimated effect, and how well those estimates hold up."""

from dataclasses import replace

import numpy as np

from causal_tools.allocation.ranking import METHOD, Ranking, models_of, names_of, ranking_of, tested, units_of
from causal_tools.allocation.study import (
    Study,
    average_of,
    bare_finding,
    explained,
    gap,
    on_average,
    refusing,
    span,
    study_of,
)
from causal_tools.data.tool import data_tool
from causal_tools.errors import TooLarge
from causal_tools.estimation.least_squares import Array
from causal_tools.estimation.planning import OPTIONS
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Finding, Table
from causal_tools.wording import listed

MAX_EXPORTED = 1_000_000
_FIFTHS = ("Highest fifth", "Second", "Third", "Fourth", "Lowest fifth")


@refusing
def _individual(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    study = study_of(problem, question, draws.seed)
    if isinstance(study, Finding):
        return study
    units = units_of(study)
    if units.count > MAX_EXPORTED:
        raise TooLarge(
            f"there are {units.count:,} {units.noun}; at most {MAX_EXPORTED:,} can be listed. Use target(), or a "
            "condition after a |."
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
    effect = average_of(study, METHOD)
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
        on_average(study, effect),
        *judgement,
        (
            f"Each figure is an average for {units.noun} with the same {listed(study.by, most=6)}. No table shows "
            "one's own effect."
        ),
    ]
    guarantee = "The interval is for the average effect. No one row's estimate carries a guarantee."
    return explained(
        problem, study.plan, replace(effect, tables=(export, table)), finding, lines, study.remarks, guarantee=guarantee
    )


def _calibration(study: Study, ranking: Ranking, score: Array) -> tuple[list[str], Table]:
    """Compare what each fifth was predicted with what its own outcomes show."""
    fifths = np.minimum((ranking.standing * len(_FIFTHS)).astype(np.int8), len(_FIFTHS) - 1)
    shares = [
        (fifths == at) / np.float32(np.count_nonzero(ranking.own(fifths) == at) or 1) for at in range(len(_FIFTHS))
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
        f"The model puts the highest fifth {gap(remarks, 'Estimated gap', said[-1], study.unit)} above the "
        "lowest; outcomes that it had not seen "
        f"put the gap at {gap(remarks, 'Tested gap', seen[-1].value, study.unit)} "
        f"({span(remarks, 'Tested gap', (low, high), study.unit)})."
    )
    if low <= 0:
        verdict = "The differences between these estimates could be luck, so use the average for everybody."
    else:
        size = "overstated" if said[-1] > high else "understated" if said[-1] < low else "about the right size"
        verdict = f"The order has passed a test, and the differences are {size}."
    return [verdict, evidence], Table(title="How well the estimates hold up", columns=headings, rows=rows)


INDIVIDUAL = data_tool(
    "individual",
    {"individual(training -> pay)": "Each row's estimated effect, as a list"},
    lambda arguments: arrow_question(arguments, (*OPTIONS, "by", "learner")),
    _individual,
)
