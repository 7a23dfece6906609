"""Read one sheet of a spreadsheet."""

from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from causal_tools.data.columns import folded
from causal_tools.data.grids import (
    TOP,
    Grid,
    Source,
    column_names,
    data_rows,
    header_position,
    require_within_limits,
    without_empty_columns,
)
from causal_tools.errors import ProblemError, TooLarge, unknown
from causal_tools.wording import listed

MAX_BYTES = 100_000_000


def read_workbook(path: Path, sheet: str | None) -> Source:
    if path.stat().st_size > MAX_BYTES:
        raise TooLarge(f"a spreadsheet may have {MAX_BYTES // 10**6} MB at most. Save the sheet as CSV or Parquet.")
    try:
        book = fastexcel.read_excel(path.read_bytes())
        cells = _cells(book, _chosen(book, sheet))
    except fastexcel.FastExcelError:
        raise ProblemError(
            "this is not a spreadsheet that can be read: it may be damaged, locked with a password or misnamed. "
            "Save it again as .xlsx or CSV."
        ) from None
    require_within_limits(*cells.shape)
    at = header_position(cells.head(TOP).rows())
    header, body = cells.row(at), cells[at + 1 :]
    body.columns = column_names(header, at + 1)
    grid = without_empty_columns(data_rows(Grid(body, np.arange(body.height) + at + 2), header), header)
    return Source(grid, grid.cells.height)


def _chosen(book: fastexcel.ExcelReader, sheet: str | None) -> str:
    names = book.sheet_names
    if sheet is not None:
        if not (same := [name for name in names if folded(name) == folded(sheet)]):
            raise ProblemError(unknown("sheet", sheet, names))
        return same[0]
    if len(names) > 1:
        names = [name for name in names if book.load_sheet(name, header_row=None, n_rows=1).width] or names[:1]
    if len(names) > 1:
        raise ProblemError(
            f"the workbook has several sheets: {listed(map(repr, names))}. "
            "Name one in the problem, as in data: {file: ..., sheet: ...}, or save it alone."
        )
    return names[0]


def _cells(book: fastexcel.ExcelReader, sheet: str) -> pl.DataFrame:
    """Every cell as text. The library rounds the numbers that it turns into text, so fractions are read again."""
    texts = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string").to_polars()
    numbers = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="float").to_polars()
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        was_rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        columns.append(number.cast(pl.String).zip_with(was_rounded, text))
    return pl.DataFrame(columns)
