"""What must be read with an answer from a fitted model."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import as_number
from causal_tools.errors import ProblemError
from causal_tools.estimation.results import CannotEstimate
from causal_tools.factors.algebra import SAMPLE, Factor, restrict
from causal_tools.factors.elimination import ancestors, marginal
from causal_tools.fitting.mentions import suppositions, values_given
from causal_tools.fitting.needs import Needs
from causal_tools.fitting.parts import Part
from causal_tools.fitting.sample import Sample
from causal_tools.fitting.shares import surprises_of
from causal_tools.fitting.variables import texts_of
from causal_tools.language.distributions import Array, Draws
from causal_tools.network.spec import Decision
from causal_tools.network.structure import state_values
from causal_tools.network.tabulation import stand_in, structure, tables_for
from causal_tools.problem import Problem
from causal_tools.wording import listed, number

SIGNIFICANCE = 0.001
FARTHEST = 2  # A setting may lie this many times the rows' own range outside it.
_MOST_ROWS = 50_000


def beyond_the_rows(sample: Sample, needs: Needs, kept: Collection[str]) -> list[str]:
    """Warn of a value outside the rows' range, and refuse a setting far outside it."""
    warnings, inputs = [], {given.name: given.central for given in sample.problem.inputs}
    for name in (name for name in kept if name in sample.amounts):
        variable, values = sample.model.variables[name], sample.values[name]
        if sample.model.has_a_mechanism(name) or np.isnan(values).all():
            continue
        options = state_values(variable) or [] if isinstance(variable, Decision) else []
        settings = [*options, *values_given(name, needs.supposed)]
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        span = f"The rows have {variable.words} only from {number(low)} to {number(high)}"
        for text in dict.fromkeys([*settings, *values_given(name, needs.text)]):
            value = inputs.get(text, as_number(text))
            if value is None or low <= value <= high:
                continue
            if text in settings and max(low - value, value - high) > FARTHEST * (high - low):
                raise CannotEstimate(f"{span}, so they cannot show what {number(value)} would do. Try a nearer value.")
            warnings.append(f"{span}, so the answer for {number(value)} rests on the equations' form alone.")
    return warnings


def require_no_exact_value(problem: Problem, needs: Needs, parts: Mapping[str, Part]) -> None:
    """A fitted number is continuous, so it would give no chance to a value that many rows may have."""
    text = f"{needs.outcomes}\n{texts_of(problem, ())}"
    for name, variable in ((name, part.variable) for name, part in parts.items() if part.variable.kind == "quantity"):
        for value in Counter(values_given(name, text)) - Counter(values_given(name, suppositions(text))):
            raise CannotEstimate(
                f"The fit takes {variable.words} to be continuous, so it cannot give the chance of exactly {value}. "
                "Make that event a variable with 'holds_if', and point the arrows at it."
            )


def unseen_rows(problem: Problem, parts: Mapping[str, Part], moved: Collection[str]) -> list[str]:
    model, warnings = structure(problem), []
    for name, part in parts.items():
        if cases := part.unseen and _reachable(problem, name, part.unseen, moved):
            first = listed(f"{model.variables[p].words} is {model.states[p][at]}" for p, at in cases[0].items())
            more = f" (nor {len(cases) - 1:,} other such case{'s' * (len(cases) > 2)})" * (len(cases) > 1)
            warnings.append(
                f"No row shows {model.variables[name].words} when {first}{more}, so its states are taken to be "
                "equally likely there."
            )
    return warnings


def _reachable(
    problem: Problem, name: str, cases: Sequence[Mapping[str, int]], moved: Collection[str]
) -> Sequence[Mapping[str, int]]:
    """The cases that some plan or setting gives a chance, and in which the variable arises."""
    try:
        tables = tables_for(stand_in(problem), Draws(size=16))
        ids = tables.structure.ids
        ways = {at: Factor(table.scope, (table.table > 0) * 1.0) for at, table in tables.chances.items()}
        for free in (free for free in moved if free in tables.structure.states):
            ways[ids[free]] = Factor((ids[free],), np.ones(tables.size(free)))
        ways |= {at: allowed for at, allowed in tables.allowed.items() if tables.structure.names[at] in moved}
        ways = {**tables.allowed, **ways}
        family = tuple(sorted(ids[member] for member in (name, *cases[0])))
        needed = ancestors(ways, family) - {SAMPLE, ids[name]}
        joint = marginal([tables.chances[ids[name]], *(ways[at] for at in sorted(needed) if at in ways)], family)
    except (ProblemError, KeyError):  # What cannot be ruled out is reported.
        return cases
    return [case for case in cases if restrict(joint, {ids[name]: 0, **{ids[p]: at for p, at in case.items()}}).table]


def missing_arrows(
    sample: Sample, kept: Collection[str], families: Mapping[str, Sequence[str]], parts: Mapping[str, Part]
) -> list[str]:
    """If the arrows are right, what one fit leaves over has nothing to do with what any other leaves over."""
    from scipy.special import ndtr

    left, causes = {name: part.surprises[:_MOST_ROWS] for name, part in parts.items()}, dict(families)
    for name, known in sample.model.knows.items():  # In the rows, a decision should follow only what it sees.
        is_tabular = all(member in sample.values and member not in sample.amounts for member in (name, *known))
        if name in kept and is_tabular and sample.combinations(known) <= sample.size:
            causes[name] = sorted(known)
            left[name] = surprises_of(sample, name, causes[name])[:_MOST_ROWS]
    pairs = [(a, b) for a, b in combinations(left, 2) if a not in causes[b] and b not in causes[a]]
    units = None if sample.units is None else np.unique(sample.units.values[:_MOST_ROWS], return_inverse=True)[1]
    scores = {(a, b): _largest_score(left[a], left[b], units) for a, b in pairs}
    tests = sum(left[a].shape[1] * left[b].shape[1] for a, b in pairs)
    found = [
        pair
        for pair in sorted(scores, key=lambda pair: -scores[pair])
        if 2 * ndtr(-scores[pair]) * tests < SIGNIFICANCE
    ]
    if not found:
        return []
    links = listed((f"{sample.words([a])} goes with {sample.words([b])}" for a, b in found), most=3)
    return [f"In the rows, {links} more than the arrows allow. An arrow or a common cause is probably missing."]


def _largest_score(ours: Array, theirs: Array, units: NDArray[Any] | None) -> float:
    """The generalised covariance measure of Shah and Peters (2020), for the pair of terms that has the largest."""
    products = (ours[:, :, None] * theirs[:, None, :]).reshape(len(ours), -1)
    if not products.size:
        return 0.0
    if units is not None:
        products = np.column_stack([np.bincount(units, column) for column in products.T])
    # Rare states make the products' own spread too small, so it is not let fall below that under independence.
    spread = np.maximum((products**2).sum(axis=0), np.outer((ours**2).sum(axis=0), (theirs**2).mean(axis=0)).ravel())
    return float((np.abs(products.sum(axis=0)) / np.sqrt(np.where(spread > 0, spread, np.inf))).max())


def rough_shapes(problem: Problem, needs: Needs, parts: Mapping[str, Part]) -> list[str]:
    """The shape of a spread matters to thresholds and to risk."""
    names = listed(part.variable.words for part in parts.values() if part.is_misshapen)
    is_of_tails = problem.model.risk or any(c in needs.text.replace("->", "") for c in "<>")
    warning = f"The rows' spread of {names} differs from the fitted one, so chances of high or low values are rough."
    return [warning] * bool(names and (is_of_tails or structure(problem).knows))
