"""Results on disk as they come, so that a run can be resumed."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from advisor_evals.files import digest, file_digest, write_text
from advisor_evals.running.results import Result
from causal_tools.spec.base import Spec

_PACKAGES = ("causal_advisor", "causal_tools", "advisor_prompts", "advisor_evals")
_LIBRARIES = ("numpy", "scipy", "pydantic", "langchain", "openai")


class _Line(Spec):
    key: str
    result: Result


def sources_digest(folder: Path) -> str:
    """Cases and replies are left out: each result's key has those that it rests on."""
    sources = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".pyc", ".jsonl"))
    return digest([(path.relative_to(folder).as_posix(), file_digest(path)) for path in sources])


@cache
def code_digest() -> str:
    """Changes with any code, prompt or worked example."""
    return digest([sources_digest(Path(str(files(name)))) for name in _PACKAGES], list(map(version, _LIBRARIES)))


def read_journal(path: Path) -> dict[str, Result]:
    results = {}
    for text in path.read_bytes().split(b"\n") if path.is_file() else ():
        with suppress(ValueError):  # A line that a kill cut short, or that another version wrote. Its case is rerun.
            line = _Line.model_validate_json(text)
            results[line.key] = line.result
    return results


def append_to_journal(path: Path, key: str, result: Result) -> None:
    # The break comes first, so that a line which was cut short does not spoil the next.
    write_text(path, "\n" + _Line(key=key, result=result).model_dump_json(), mode="a")
