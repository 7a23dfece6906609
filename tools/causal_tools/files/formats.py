"""Open a model file with the reader that its extension names."""

import os
from importlib import import_module
from pathlib import Path

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.problem import Problem

MAX_BYTES = 10_000_000

# Extension -> module and function. Only the reader that is needed is imported.
_TEXT_READERS = {
    ".yaml": ("problem_yaml", "parse_problem"),
    ".yml": ("problem_yaml", "parse_problem"),
    ".json": ("problem_json", "parse_json"),
    ".bif": ("bif", "parse_bif"),
    ".net": ("hugin", "parse_hugin"),
    ".dagitty": ("dagitty", "parse_dagitty"),
    ".dag": ("dagitty", "parse_dagitty"),
}
# XML declares its own encoding, so these readers get the bytes.
_XML_READERS = {
    ".xml": ("xmlbif", "parse_xmlbif"),
    ".xmlbif": ("xmlbif", "parse_xmlbif"),
    ".bifxml": ("xmlbif", "parse_xmlbif"),
    ".xdsl": ("xdsl", "parse_xdsl"),
}
_READERS = _TEXT_READERS | _XML_READERS


def read_problem(path: str | os.PathLike[str]) -> Problem:
    """Read a problem or network file. Whether its model makes sense is left to the model checks."""
    file = Path(path)
    extension = file.suffix.lower()
    content = read_text(file) if extension in _TEXT_READERS else _read_bytes(file)
    if extension not in _READERS:
        got = f"the extension {file.suffix!r}" if extension else "no extension"
        raise ProblemError(f"{file}: got {got}. Name a model file by its format: {', '.join(_READERS)}.")
    module, function = _READERS[extension]
    try:
        problem: Problem = getattr(import_module(f"{__package__}.{module}"), function)(content)
    except ProblemError as error:
        raise type(error)(f"{file}: {error}") from None
    return problem


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        text = _read_bytes(Path(path)).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ProblemError(f"{path}: line {line} is not UTF-8 text. Save the file as plain text in UTF-8.") from None
    if "\0" in text:
        raise ProblemError(f"{path}: got binary data, not text. Save the file as plain text in UTF-8.")
    if not text.strip():
        raise _empty(path)
    return text


def _read_bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise ProblemError(f"{file}: there is no such file. Check its name and folder.") from None
    except IsADirectoryError:
        raise ProblemError(f"{file}: this is a folder. Name a file in it.") from None
    except OSError as error:
        raise ProblemError(f"{file}: cannot read the file ({error.strerror}). Check its name and access.") from None
    if len(content) > MAX_BYTES:
        raise TooLarge(f"{file}: the file is over the limit of {MAX_BYTES // 1_000_000} MB. Use a smaller one.")
    if not content.strip():
        raise _empty(file)
    return content


def _empty(path: str | os.PathLike[str]) -> ProblemError:
    return ProblemError(f"{path}: the file is empty. Check that it was saved.")
