"""Read tables whose columns already have types: Parquet files, and pandas and polars frames."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from causal_tools.data.grids import Grid, Source, column_names, require_within_limits
from causal_tools.errors import ProblemError

HEAD_ROWS = 100_000
PART_ROWS = 500_000


def read_parquet(path: Path) -> Source:
    try:
        return read_frame(pl.scan_parquet(path, glob=False))
    except pl.exceptions.PolarsError:
        raise ProblemError("this is not a Parquet file that can be read. Save it again.") from None


def read_frame(frame: pl.LazyFrame) -> Source:
    given = frame.collect_schema().names()
    size = int(frame.select(pl.len()).collect().item()) if given else 0
    require_within_limits(size, len(given))
    names = column_names(given)

    def part(wanted: Sequence[str], start: int, length: int) -> Grid:
        chosen = (pl.nth(at).alias(name) for at, name in enumerate(names) if name in wanted)
        cells = frame.slice(start, length).select(chosen).collect()
        return Grid(cells, np.arange(cells.height) + start + 1)

    def parts(wanted: Sequence[str]) -> Iterator[Grid]:
        return (part(wanted, start, PART_ROWS) for start in range(0, size, PART_ROWS))

    return Source(part(names, 0, HEAD_ROWS), size, parts if size > HEAD_ROWS else None)


def as_polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    if not any(kind.__module__.startswith("pandas") and kind.__name__ == "DataFrame" for kind in type(frame).__mro__):
        raise ProblemError(f"got a {type(frame).__name__} as the data. Pass a path, or a pandas or polars DataFrame.")
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    labels = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    return pl.DataFrame({name: _series(frame.iloc[:, at]) for at, name in enumerate(column_names(labels))})


def _series(column: Any) -> pl.Series:
    """Polars would need pyarrow for this."""
    if getattr(column.dtype, "tz", None):
        column = column.dt.tz_localize(None)
    if column.dtype.kind == "M":
        return pl.Series(column.to_numpy(dtype="datetime64[us]"))
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(column.to_numpy(copy=len(column) <= PART_ROWS))
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return pl.Series([None if is_missing else str(cell) for cell, is_missing in cells], dtype=pl.String)


def frame_digest(frame: pl.DataFrame) -> str:
    """Of names and values alone, so that it does not change with the library's way of storing them."""
    digest = sha256()
    for column in frame:
        digest.update(f"{column.name}\0{len(column)}\0".encode())
        if column.dtype.is_float():
            values = column.cast(pl.Float64).to_numpy()
            digest.update(np.where(np.isnan(values), np.nan, values).astype("<f8").data)
        else:
            digest.update(as_text(column).fill_null("\1").str.join("\0").item().encode())
    return digest.hexdigest()


def as_text(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(cells.name, [None if cell is None else str(cell) for cell in cells], dtype=pl.String)
    return (cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String)
