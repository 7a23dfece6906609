"""Read and write the harness's files, with errors that name the file and the line."""

import json
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from causal_tools import ProblemError

Row = TypeVar("Row")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ProblemError(f"cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ProblemError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def read_lines(path: Path, parse: Callable[[dict[str, Any]], Row]) -> list[Row]:
    """One row for each line of JSON. `parse` raises ProblemError for a row that it cannot use."""
    rows = []
    # Not splitlines(), which also breaks at characters that JSON allows within a string.
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                rows.append(parse(_object(line)))
        except ProblemError as error:
            raise ProblemError(f"{path}, line {number}: {error}") from None
    return rows


def _object(line: str) -> dict[str, Any]:
    try:
        data = json.loads(line)
    except json.JSONDecodeError as error:
        raise ProblemError(f"not JSON ({error.msg}: column {error.colno}). Write one whole object a line.") from None
    except (ValueError, RecursionError):
        raise ProblemError("the JSON nests too deep, or holds a number that is too long.") from None
    if not isinstance(data, dict):
        raise ProblemError(f"got {line.strip():.60}. Write one JSON object a line.")
    return data


def write_text(path: Path, text: str, mode: str = "w") -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="utf-8", errors="replace", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise ProblemError(f"cannot write to {path}: {error.strerror}.") from None


def write_lines(path: Path, rows: Iterable[object]) -> None:
    write_text(path, "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


def digest(*parts: object) -> str:
    """Of plain data. The order of keys counts, as an LLM writes a schema's fields in their order."""
    return sha256(json.dumps(parts).encode()).hexdigest()[:16]


def file_digest(path: Path | None) -> str | None:
    return sha256(path.read_bytes()).hexdigest() if path and path.is_file() else None
