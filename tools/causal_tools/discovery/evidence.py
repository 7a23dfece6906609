"""The score and the test that every search uses, from the columns' correlations.

A category counts as its indicators: the degenerate Gaussian score of Andrews, Ramsey and Cooper (2019).
"""

from collections.abc import Sequence
from math import log

import numpy as np

from causal_tools.errors import TooLarge
from causal_tools.graphs.mixed import members
from causal_tools.language.distributions import Array

MOST_WORK = 3_000_000  # Scores and tests looked up, by all the searches on one set of rows.
_RIDGE = 1e-9  # A resample may lose a rare level, or make two columns alike.


class Evidence:
    """It remembers what it has computed, and counts what it is asked, so that a budget needs no clock."""

    def __init__(self, blocks: Sequence[Array], size: float) -> None:
        """`size` is the number of independent rows that the blocks are worth."""
        matrix = np.column_stack(blocks)
        matrix = matrix - matrix.mean(axis=0)
        matrix /= np.maximum(np.linalg.norm(matrix, axis=0), 1e-300)
        self._correlations = matrix.T @ matrix
        np.fill_diagonal(self._correlations, 1 + _RIDGE)
        self._widths = [block.shape[1] for block in blocks]
        self._places = [
            range(end - width, end) for width, end in zip(self._widths, np.cumsum(self._widths), strict=True)
        ]
        self._known: dict[int, tuple[float, int]] = {0: (0.0, 0)}
        self.size, self.count, self.work = size, len(blocks), 0

    def _volume(self, mask: int) -> tuple[float, int]:
        """The log determinant of these nodes' correlations, and its width."""
        if (known := self._known.get(mask)) is None:
            places = [place for node in members(mask) for place in self._places[node]]
            square = self._correlations.take(places, 0).take(places, 1)
            known = self._known[mask] = float(np.linalg.slogdet(square)[1]), len(places)
            self.work += 10
        return known

    def _information(self, a: int, b: int, given: int) -> tuple[float, int, int]:
        """Twice the mutual information, the terms that it takes, and the terms held fixed."""
        self.work += 1
        if self.work > MOST_WORK:
            raise TooLarge(
                f"these {self.count} columns are too densely linked to search. Name fewer, as in discover(a, b, c)."
            )
        (base, held), (first, _) = self._volume(given), self._volume(given | 1 << a)
        second, both = self._volume(given | 1 << b)[0], self._volume(given | 1 << a | 1 << b)[0]
        return first + second - base - both, self._widths[a] * self._widths[b], held

    def gain(self, source: int, target: int, others: int) -> float:
        """How much the BIC improves when the target, with these other parents, gets one more."""
        information, terms, _ = self._information(source, target, others)
        return round(self.size * information - terms * log(self.size), 6)  # Equal graphs must tie exactly.

    def p_value(self, a: int, b: int, given: int) -> float:
        """Of independence, by Wilks's test with Bartlett's correction."""
        from scipy.special import chdtrc

        information, terms, held = self._information(a, b, given)
        freedom = self.size - 1 - held - (self._widths[a] + self._widths[b] + 1) / 2
        return float(chdtrc(terms, max(freedom * information, 0))) if freedom > 0 else 0.0
