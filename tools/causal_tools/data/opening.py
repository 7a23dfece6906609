"""Open a problem's table. The libraries that read tables are slow to import, so nothing loads them before this."""

from hashlib import file_digest
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causal_tools import progress
from causal_tools.errors import ProblemError, TooLarge
from causal_tools.problem import Data, Problem

if TYPE_CHECKING:
    from causal_tools.data.grids import Source
    from causal_tools.data.table import Table

MAX_BYTES = 20_000_000_000
DELIMITED = (".csv", ".tsv", ".tab", ".txt")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")


def attach(problem: Problem, source: object) -> Problem:
    """The problem with this table, a path or a frame, in place of any that it had."""
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser().absolute()
        sheet = problem.data.sheet if problem.data and path.suffix.lower() in WORKBOOKS else None
        table = open_file(path, sheet)
        data = Data(file=str(path), sheet=sheet, digest=table.digest)
    else:
        table = open_frame(source)
        data = Data(digest=table.digest)
    data._table = table
    return problem.model_copy(update={"data": data})


def table_of(problem: Problem) -> "Table":
    data = problem.data
    if data is None:
        raise ProblemError("this needs a table. Give one, as with --data FILE.")
    table: Table | None = data._table
    if table is None:
        if data.file is None:
            raise ProblemError("the table was a frame in memory, which is not saved. Pass it again as the data.")
        table = data._table = open_file(Path(data.file).expanduser(), data.sheet)
    if data.digest not in (None, table.digest):
        raise ProblemError(
            f"the table {data.file or 'in memory'} has changed since this problem was saved. Restore it, "
            "or give it with --data FILE to use it as it is now."
        )
    return table


def open_file(path: Path, sheet: str | None = None) -> "Table":
    try:
        if not path.is_file():
            raise ProblemError("there is no such file. Check the path, or give the table with --data FILE.")
        if path.stat().st_size > MAX_BYTES:
            raise TooLarge(f"the file passes the limit of {MAX_BYTES // 10**9} GB. Use a random sample of its rows.")
        source = _read(path, sheet)
        if source.parts:
            progress.report("Opening the table")
        with path.open("rb") as file:
            return _table(source, file_digest(file, "sha256").hexdigest())
    except OSError as error:
        raise ProblemError(f"{path}: cannot read the file ({error.strerror or error}).") from None
    except ProblemError as error:
        raise type(error)(f"{path}: {error}") from None


def open_frame(frame: Any) -> "Table":
    from causal_tools.data.frames import as_polars, frame_digest, read_frame

    converted = as_polars(frame)
    return _table(read_frame(converted.lazy()), frame_digest(converted))


def _read(path: Path, sheet: str | None) -> "Source":
    suffix = path.suffix.lower()
    if suffix in DELIMITED:
        from causal_tools.data.delimited import read_delimited

        return read_delimited(path)
    if suffix in WORKBOOKS:
        from causal_tools.data.workbooks import read_workbook

        return read_workbook(path, sheet)
    if suffix in PARQUET:
        from causal_tools.data.frames import read_parquet

        return read_parquet(path)
    raise ProblemError(
        f"cannot read a table from a {suffix or 'bare'!r} file. Use .csv, .tsv, .txt, .xlsx or .parquet."
    )


def _table(source: "Source", digest: str) -> "Table":
    from causal_tools.data.table import Table

    if source.head.cells.is_empty():
        raise ProblemError("the table has no rows of data. It needs a row of column names, and rows below it.")
    return Table(source, digest)
