"""An order of rows that depends only on their values. Saved advice replays with it, so the hash must never change."""

from collections.abc import Iterable
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column, name_key

_BLOCK = 1 << 16  # Small enough to stay in the processor's cache.
_NEGLIGIBLE = 1e-5  # Of a column's standard deviation.


def row_keys(columns: Iterable[Column], size: int) -> NDArray[np.uint64]:
    """A sum of one hash for each cell, so that the order of the columns plays no part."""
    keys = np.zeros(size, dtype=np.uint64)
    for column in columns:
        salt = np.uint64(int.from_bytes(sha256(name_key(column.name).encode()).digest()[:8], "little"))
        # Spreadsheets drop the last digits of a number, which must not move its row.
        precision = np.float32 if fits_single_precision(column) else np.float64
        for start in range(0, size, _BLOCK):
            values = column.values[start : start + _BLOCK].astype(precision).astype(np.float64) + 0.0
            values[np.isnan(values)] = np.inf  # NaN has many bit patterns.
            keys[start : start + _BLOCK] += _mixed(_mixed(values.view(np.uint64)) ^ salt)
    return keys


def fits_single_precision(column: Column) -> bool:
    """Whether float32 keeps whole numbers exact, and others far closer than they differ among themselves."""
    if column.kind != "number":
        return column.kind != "date" and len(column.levels) < 2**24
    values = column.values
    largest = max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0))
    if not 1e-20 < largest < 2**24:
        return False
    spread = values.std()
    return bool(largest * 2.0**-24 <= _NEGLIGIBLE * (np.nanstd(values) if np.isnan(spread) else spread))


def _mixed(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The finaliser of SplitMix64 (Steele, Lea and Flood, 2014)."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
