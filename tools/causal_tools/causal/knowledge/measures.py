"""The stated numbers about one joint distribution, as constraints on its cells: which add anything, and which clash."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from causal_tools.causal.knowledge.fitting import POINTS, solutions
from causal_tools.errors import Contradiction, TooLarge
from causal_tools.factors.algebra import require_room
from causal_tools.language.distributions import Array
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, listed

MAX_CONSTRAINTS = 400
_NO_CHANCE = 1e-11
ROUNDING = 0.011  # How far a chance may lie from the one that other whole percentages imply.


@dataclass(frozen=True)
class Measure:
    """top · p = value * bottom · p. A count has no bottom: its value is top · p times the number of cases."""

    top: Array
    bottom: Array | None
    value: Array  # One for each member of the batch.
    describe: Callable[[], str]
    unit: str | None = None
    may_be_empty: bool = False

    @property
    def words(self) -> str:
        return self.describe()


def joint_of(measures: Sequence[Measure], cells: int) -> tuple[Array, NDArray[np.bool_]]:
    """Distributions that agree with the measures, indexed [cell, point, member], and which members have any."""
    counts = [measure for measure in measures if measure.bottom is None]
    if len(counts) == len(measures) == cells and (table := _table_of(counts)) is not None:
        is_proper = (table >= 0).all(axis=0) & (table.sum(axis=0) > 0)
        table = np.where(is_proper, table, 1)
        return np.repeat((table / table.sum(axis=0))[:, np.newaxis], POINTS, axis=1), is_proper
    if len(measures) > MAX_CONSTRAINTS:
        raise TooLarge(
            f"over {MAX_CONSTRAINTS} facts bear on one another. Give a count for every cell, or give tables."
        )
    members = max((len(measure.value) for measure in measures), default=1)
    require_room(POINTS * members * len(measures) * cells)
    rows = [m.top - m.value[:, np.newaxis] * m.bottom for m in measures if m.bottom is not None]
    if counts:  # Each as a share of their sum, so that the number of cases drops out.
        total = sum(count.value for count in counts) + np.zeros(1)
        shares = [count.value / np.where(total == 0, 1, np.where(total > 0, total, np.nan)) for count in counts]
        every = sum(count.top for count in counts)
        rows += [count.top - share[:, np.newaxis] * every for count, share in zip(counts, shares, strict=True)]
    stacked = np.stack([np.broadcast_to(row, (members, cells)) for row in rows or [np.zeros(cells)]], axis=1)
    joint, is_proper = solutions(np.where(np.abs(stacked) < 1e-15, 0, stacked))
    if counts:  # Leaving no chance to anything that was counted would meet any shares.
        is_proper &= (total == 0) | (np.asarray(every) @ joint[:, 0] > _NO_CHANCE)
    return joint, is_proper


def _table_of(counts: Sequence[Measure]) -> Array | None:
    """The number in each cell, if the counts fix them all."""
    values = np.array(np.broadcast_arrays(*(count.value for count in counts)))
    tops = np.array([count.top for count in counts])
    is_single = tops.sum(axis=1) == 1
    table = tops[is_single].T @ values[is_single]
    others = tops[is_single].sum(axis=0) == 0
    wider = tops[~is_single]
    if others.sum() != len(wider) or (others.any() and np.linalg.matrix_rank(wider[:, others]) < len(wider)):
        return None
    table[others] = np.linalg.solve(wider[:, others], values[~is_single] - wider @ table)
    return np.asarray(np.where(np.abs(table) < 1e-12 * np.abs(values).max(axis=0), 0, table))


def cases_behind(measures: Sequence[Measure], joint: Array) -> float | None:
    """How many cases the first distribution stands for, so that its counted cells hold just their counts."""
    counts = [measure for measure in measures if measure.bottom is None]
    share = sum(float(count.top @ joint[:, 0, 0]) for count in counts)
    return float(sum(count.value[0] for count in counts) / share) if share else None


def informative(measures: Sequence[Measure], cells: int) -> list[int]:
    """The positions of the measures that the others do not imply. Raises Contradiction if they cannot all hold."""
    for measure in measures:
        if measure.bottom is None and measure.value[0] < 0:
            raise Contradiction(f"the {measure.words} is {amount(measure.value[0])}. A count cannot be negative.")
        if measure.unit == PROBABILITY and not 0 <= measure.value[0] <= 1:
            raise Contradiction(f"{_stated(measure)}. A chance lies between 0 and 1, which is 100%.")
    # The most detailed come first, so that a rounded total gives way to its parts.
    order = sorted(range(len(measures)), key=lambda at: _breadth(measures[at]))
    kept = _independent_counts(measures, [at for at in order if measures[at].bottom is None])
    joint = _checked([measures[at] for at in kept], cells)
    for at in (at for at in order if measures[at].bottom is not None):
        measure = measures[at]
        assert measure.bottom is not None
        mass = measure.bottom @ joint[..., 0]
        implied = measure.top @ joint[..., 0] / np.where(mass > 0, mass, np.nan)
        if not np.ptp(implied) <= 1e-9 * np.abs(implied).max():
            kept.append(at)
            so_far = [measures[position] for position in kept]
            before, joint = joint, _checked(so_far, cells)
            if _empties_a_group(so_far, before, joint):
                raise _clash(so_far, cells)
        elif not _is_rounded(float(implied[0]), measure):
            raise _clash([*(measures[position] for position in kept), measure], cells, float(implied[0]))
    return kept


def _empties_a_group(measures: Sequence[Measure], before: Array, after: Array) -> bool:
    """Whether the last measure, which does not say "never" or "always", is met only by leaving a rate's group empty."""
    if measures[-1].unit == PROBABILITY and measures[-1].value[0] in (0, 1):
        return False
    groups = [measure.bottom for measure in measures if measure.bottom is not None and not measure.may_be_empty]
    return any(group @ after[:, 0, 0] < _NO_CHANCE * (group @ before[:, 0, 0]) for group in groups)


def _is_rounded(implied: float, measure: Measure) -> bool:
    stated = float(measure.value[0])
    if measure.unit != PROBABILITY:
        return abs(implied - stated) <= ROUNDING * max(abs(stated), abs(implied))
    is_a_whole_percent = abs(stated - round(stated, 2)) < 1e-12
    return abs(implied - stated) <= (ROUNDING if is_a_whole_percent else min(ROUNDING, stated / 10, (1 - stated) / 10))


def _breadth(measure: Measure) -> tuple[int, int]:
    among = measure.top if measure.bottom is None else measure.bottom
    return int(np.count_nonzero(among)), int(np.count_nonzero(measure.top))


def _independent_counts(measures: Sequence[Measure], order: Sequence[int]) -> list[int]:
    """Gaussian elimination, with each count carried along. Counts of one cell need none."""
    kept: list[int] = []
    pivots: dict[int, tuple[Array, float]] = {}
    for at in order:
        row, rest = measures[at].top, float(measures[at].value[0])
        while (shared := next((cell for cell in np.flatnonzero(row).tolist() if cell in pivots), None)) is not None:
            row, rest = (row - row[shared] * pivots[shared][0]).round(12), rest - row[shared] * pivots[shared][1]
        if row.any():
            cell = int(np.flatnonzero(row)[0])
            pivots[cell] = row / row[cell], rest / row[cell]
            kept.append(at)
        elif abs(rest) > 1e-9 * max(1, measures[at].value[0]):
            implied = measures[at].value[0] - rest
            raise Contradiction(
                f"{_stated(measures[at])}, but the other counts make it {amount(implied)}. Correct one."
            )
    return kept


def _checked(measures: Sequence[Measure], cells: int) -> Array:
    joint, is_proper = joint_of(measures, cells)
    if not is_proper[0]:
        raise _clash(measures, cells)
    return joint


def _holds(measures: Sequence[Measure], cells: int) -> bool:
    """A condition that is left with no chance meets any rate, but nobody who states a rate means that."""
    joint, is_proper = joint_of(measures, cells)
    return bool(is_proper[0]) and all(m.bottom is None or m.bottom @ joint[:, 0, 0] > _NO_CHANCE for m in measures)


def _clash(measures: Sequence[Measure], cells: int, implied: float | None = None) -> Contradiction:
    conflict = list(measures)
    if all(measure.bottom is None and measure.value[0] == 0 for measure in measures):
        return Contradiction("every count is 0, so there are no cases to go by. Correct the counts.")
    for measure in measures[:-1] if len(measures) <= 40 else ():
        fewer = [other for other in conflict if other is not measure]
        conflict = conflict if _holds(fewer, cells) else fewer
    *others, last = conflict
    shown = {m.words: float(m.value[0]) for m in conflict if m.unit == PROBABILITY}
    message = f"these cannot all be true: {listed(map(_stated, conflict), most=6)}."
    if implied is not None and others:
        message += f" The others make that last one {amount(implied, last.unit)}."
        shown["what the others imply"] = implied
    return Contradiction(f"{message} Which is wrong?", shown)


def _stated(measure: Measure) -> str:
    return f"the {measure.words} is {amount(float(measure.value[0]), measure.unit)}"
