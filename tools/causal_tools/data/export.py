"""Write a finding's table as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re

from causal_tools.data.columns import plain
from causal_tools.spec.findings import Table

_STARTS_A_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠]")
_NEGATIVE = re.compile(r"-\d+(?:\.\d+)?")


def as_csv(table: Table) -> str:
    """Numbers are written in full. A share stays a share, so only other units are named in the header."""
    header = [
        f"{column.label} ({column.unit})" if column.unit not in (None, "", "%", "probability") else column.label
        for column in table.columns
    ]
    text = io.StringIO()
    # Text is always quoted, so that a spreadsheet set to split at semicolons starts no new cell inside it.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_cell(cell) for cell in row] for row in (header, *table.rows))
    return text.getvalue()


def _cell(cell: str | float | None) -> str | float | None:
    if isinstance(cell, str):
        return f"'{cell}" if _STARTS_A_FORMULA.match(cell) and not _NEGATIVE.fullmatch(cell) else cell
    return int(cell) if cell is not None and plain(cell).lstrip("-").isdigit() else cell
