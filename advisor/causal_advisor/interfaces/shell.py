"""What the commands share: exit codes, progress, and writing advice to the screen and to files."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from causal_advisor.advice.model import Advice
from causal_advisor.errors import ServiceError
from causal_advisor.rendering.layout import printable
from causal_tools import ProblemError

BAD_INPUT, SERVICE_FAILED = 2, 3
_GRAPH_SUFFIXES = (".dagitty", ".dag")
PROBLEM_SUFFIXES = (".yaml", ".yml", *_GRAPH_SUFFIXES)


def complain(error: Exception) -> None:
    lines = [printable(line) for line in str(error).splitlines()]
    print("Error:", "\n".join(lines), file=sys.stderr)


@contextmanager
def exit_codes() -> Iterator[None]:
    try:
        yield
    except (ProblemError, ServiceError) as error:
        complain(error)
        raise typer.Exit(SERVICE_FAILED if isinstance(error, ServiceError) else BAD_INPUT) from None


class Spinner:
    """Shows the current stage on a terminal's standard error. Pipes and files get nothing."""

    def __init__(self) -> None:
        self._update: Callable[[str], None] = lambda stage: None

    def __call__(self, stage: str) -> None:
        self._update(stage)

    @contextmanager
    def shown(self) -> Iterator[None]:
        if not sys.stderr.isatty():
            yield
            return
        from causal_advisor.rendering.terminal import console

        with console(stderr=True).status("Starting") as status:
            self._update = status.update
            yield


def show(advice: Advice, *, as_json: bool = False, as_markdown: bool = False, full: bool = False) -> None:
    # Each renderer is imported only when it is used, to keep start-up short.
    if as_json:
        print(advice.model_dump_json(indent=2, ensure_ascii=True))
    elif as_markdown:
        from causal_advisor.rendering import markdown

        print(markdown.as_markdown(advice), end="")
    else:
        from causal_advisor.rendering import terminal

        if sys.stdout.isatty():
            terminal.console().print(terminal.for_terminal(advice, full=full))
        else:
            print(terminal.as_text(advice, full=full), end="")


def require_suffix(path: Path | None, *suffixes: str) -> None:
    """Checked before any work, and so that a slip of the hand cannot write a report over a model."""
    if path and path.suffix.casefold() not in suffixes:
        raise ProblemError(f"cannot write to {path}: the name must end in {' or '.join(suffixes)}.")


def require_another_file(path: Path | None, source: Path | None) -> None:
    """What is written would destroy the user's own file."""
    if path and source and path.resolve() == source.resolve():
        raise ProblemError(f"cannot write to {path}: it is a file that is being read. Choose another name.")


def write_report(advice: Advice, path: Path) -> None:
    from causal_advisor.rendering.report.page import as_html

    _write(path, as_html(advice))


def write_problem(advice: Advice, path: Path) -> None:
    from causal_tools.files.dagitty import problem_as_dagitty
    from causal_tools.files.problem_yaml import problem_as_yaml

    if advice.problem is None:
        print(f"No problem was built, so {path} was not written.", file=sys.stderr)
    else:
        as_text = problem_as_dagitty if path.suffix.casefold() in _GRAPH_SUFFIXES else problem_as_yaml
        _write(path, as_text(advice.problem))


def write_export(advice: Advice, path: Path) -> None:
    from causal_tools.data.export import as_csv

    tables = [table for finding in advice.findings for table in finding.tables if table.is_for_export]
    source = advice.problem and advice.problem.data and advice.problem.data.file
    require_another_file(path, Path(source) if source else None)
    if tables:
        _write(path, as_csv(tables[0]))
    else:
        print(f"The advice has no list, so {path} was not written.", file=sys.stderr)


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise ProblemError(f"cannot write to {path}: {error.strerror}.") from None
