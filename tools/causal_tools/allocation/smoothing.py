"""A smooth model of any columns: a line and a spline for each, and products for each pair.

Each group of terms is shrunk as far as the marginal likelihood asks (MacKay, 1992). The fit needs only sums over rows,
so that the dozens of refits that honest valuation takes cost next to nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column
from causal_tools.errors import TooLarge
from causal_tools.language.distributions import Array

Index = NDArray[Any]
LEVEL, LINE, CURVE, PAIR = range(4)  # The families of terms.

MAX_TERMS = 1_500
_MOST_WITH_PAIRS = 320
_MOST_LEVELS = 40  # Rarer levels are pooled.
_KNOTS = 9
_ROUNDS = 10
_KINSHIP = 0.5  # How many terms' worth of evidence a group borrows from its family.
_SAMPLE = 20_000


@dataclass(frozen=True)
class _Block:
    """One column's terms, each with mean zero, simplest first."""

    terms: Callable[[Array], Array]
    lines: int  # The rest are curves.
    width: int


@dataclass(frozen=True)
class Basis:
    blocks: tuple[_Block, ...]
    depth: int  # How many of a number's terms enter its pairs.
    groups: Index  # These three have an entry for each term.
    families: Index
    owners: tuple[frozenset[int], ...]

    def at(self, values: Sequence[Array]) -> Array:
        parts = [block.terms(np.asarray(column, float)) for block, column in zip(self.blocks, values, strict=True)]
        size = len(parts[0])
        firsts = [part[:, : _paired(block, self.depth)] for block, part in zip(self.blocks, parts, strict=True)]
        pairs = [
            np.einsum("ri,rj->rij", a, b).reshape(size, a.shape[1] * b.shape[1]) for a, b in combinations(firsts, 2)
        ]
        return np.hstack([np.ones((size, 1)), *parts, *pairs])


def _paired(block: _Block, depth: int) -> int:
    return min(max(depth, block.lines), block.width) if depth else 0


def basis_for(columns: Sequence[Column]) -> Basis:
    """Needs at least one column. It looks at no outcome, so one basis may serve every fold."""
    blocks = tuple(map(_block, columns))
    mains = 1 + sum(block.width for block in blocks)
    if mains > MAX_TERMS:
        raise TooLarge(f"these {len(columns)} columns need {mains:,} terms; the limit is {MAX_TERMS:,}. Use fewer.")

    def pairs(depth: int) -> dict[tuple[int, int], int]:
        return {
            (a, b): _paired(blocks[a], depth) * _paired(blocks[b], depth)
            for a, b in combinations(range(len(blocks)), 2)
        }

    depth = next((depth for depth in (4, 3, 2, 1) if mains + sum(pairs(depth).values()) <= _MOST_WITH_PAIRS), 0)
    groups: list[tuple[int, tuple[int, ...], int]] = [(LEVEL, (), 1)]
    for at, block in enumerate(blocks):
        groups += [(LINE, (at,), block.lines), (CURVE, (at,), block.width - block.lines)]
    groups += [(PAIR, pair, width) for pair, width in pairs(depth).items()]
    terms = [(at, family, frozenset(owner)) for at, (family, owner, width) in enumerate(groups) for _ in range(width)]
    numbers, families, owners = zip(*terms, strict=True)
    return Basis(blocks, depth, np.unique(numbers, return_inverse=True)[1], np.array(families), owners)


def _block(column: Column) -> _Block:
    values = np.asarray(column.values[:: max(1, len(column.values) // _SAMPLE)], float)
    known = values[~np.isnan(values)]
    is_numeric = column.kind in ("number", "date") and len(np.unique(known)) > 2
    raw, lines = _numeric(known) if is_numeric else _categorical(known)
    has_gaps = bool(np.isnan(column.values).any())
    filler = float(np.median(known)) if is_numeric else np.nan

    def uncentred(given: Array) -> Array:
        is_missing = np.isnan(given)
        terms = raw(np.where(is_missing, filler, given))
        return np.column_stack([is_missing, terms]) if has_gaps else terms

    centre = uncentred(values).mean(axis=0)
    return _Block(lambda given: uncentred(given) - centre, lines + has_gaps, len(centre))


def _categorical(known: Array) -> tuple[Callable[[Array], Array], int]:
    levels, counts = np.unique(known, return_counts=True)
    kept = levels[1:] if len(levels) <= 2 else levels[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]
    return lambda given: 2.0 * (given[:, None] == kept), len(kept)


def _numeric(known: Array) -> tuple[Callable[[Array], Array], int]:
    from scipy.interpolate import CubicSpline

    distinct, mean, spread = np.unique(known), known.mean(), known.std()
    count = min(_KNOTS, len(distinct))
    quantiles = np.quantile(distinct, np.linspace(0.005, 0.995, count))
    # Knots that nearly touch would make the spline swing wildly between the others.
    knots = 0.85 * quantiles + 0.15 * np.linspace(quantiles[0], quantiles[-1], count)
    orders = np.arange(2, count)
    waves = np.polynomial.legendre.legvander(np.linspace(-1, 1, count), count - 1)
    shapes = np.linalg.qr(waves)[0][:, 2:] * np.sqrt(count)
    bent = (knots - mean) / spread
    if (
        np.abs(np.corrcoef(bent, np.arange(count))[0, 1]) < 0.97
    ):  # A skewed column may act by its rank, as by its logarithm.
        shapes = np.column_stack([waves[:, 1] * 2 - bent / np.abs(bent).max(), shapes[:, :-1]])
    spline = CubicSpline(knots, shapes / (orders - 1), bc_type="natural")
    return lambda given: np.column_stack([(given - mean) / spread, spline(np.clip(given, knots[0], knots[-1]))]), 1


def sums_of(terms: Array, outcome: Array) -> Array:
    """All that a fit needs of some rows. Those of two sets of rows add up."""
    both = np.column_stack([terms, outcome])
    return both.T @ both


def penalties_for(basis: Basis, sums: Array, rows: int, free: Sequence[int] = (LEVEL,)) -> Array:
    """Each term's ridge penalty. The families in `free` are not shrunk."""
    gram, moment, total = sums[:-1, :-1], sums[:-1, -1], sums[-1, -1]
    is_free, scale = np.isin(basis.families, free), gram[0, 0]
    penalties = np.where(is_free, 1e-9 * scale, np.where(basis.families == PAIR, 300.0, 30.0) * scale / rows)
    for _ in range(_ROUNDS):
        inverse = np.linalg.inv(gram + np.diag(penalties))
        weights = inverse @ moment
        used = np.maximum(1 - penalties * np.diag(inverse), 1e-12)  # How far the rows decide each term.
        noise = max(total - weights @ moment - penalties @ weights**2, 1e-12 * total) / max(rows - used.sum(), 1)
        size, evidence, family_size, family_evidence = (
            np.bincount(labels, values)[labels]
            for labels in (basis.groups, basis.families)
            for values in (weights**2, used)
        )
        variance = (size + _KINSHIP * family_size / family_evidence) / (evidence + _KINSHIP)
        penalties = np.where(is_free, penalties, np.clip(noise / (variance + 1e-300), 1e-9 * scale, 1e4 * scale))
    return np.asarray(penalties)


def ridge(sums: Array, penalties: Array) -> Array:
    return np.asarray(np.linalg.solve(sums[:-1, :-1] + np.diag(penalties), sums[:-1, -1]), float)
