"""The `advisor` command."""

import io
import sys
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated

import typer

from causal_advisor.advice.replay import differences, load_advice
from causal_advisor.advisor import Advisor
from causal_advisor.conversation import MAX_MESSAGE_LENGTH
from causal_advisor.interfaces.shell import (
    PROBLEM_SUFFIXES,
    Spinner,
    exit_codes,
    require_another_file,
    require_suffix,
    show,
    write_export,
    write_problem,
    write_report,
)

app = typer.Typer(
    help="Describe a decision in plain words, and get checked, explained advice.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Data = Annotated[Path | None, typer.Option("--data", metavar="FILE", help="A table: CSV, TSV, xlsx or Parquet.")]
ModelFile = Annotated[Path | None, typer.Option("--model", metavar="FILE", help="A model to ask about.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the advice as JSON, and nothing else.")]
AsMarkdown = Annotated[bool, typer.Option("--markdown", help="Print the full advice as Markdown.")]
Full = Annotated[bool, typer.Option("--full", help="Add every table and the ten disclosures.")]
Report = Annotated[Path | None, typer.Option("--report", metavar="FILE.html", help="Also write a report with charts.")]
Save = Annotated[
    Path | None,
    typer.Option("--save", metavar="FILE.yaml", help="Also write the problem, to edit. FILE.dagitty gets its arrows."),
]
Export = Annotated[Path | None, typer.Option("--export", metavar="FILE.csv", help="Also write the answer's list.")]
Queries = Annotated[
    list[str] | None, typer.Option("--query", metavar="Q", help="Such as 'P(a=yes | b=no)'. Repeatable.")
]


# A text may begin with a dash, as a list does.
@app.command(context_settings={"ignore_unknown_options": True})
def ask(
    text: Annotated[str, typer.Argument(help="The decision in plain words, or - to read it from standard input.")],
    data: Data = None,
    model: ModelFile = None,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    full: Full = False,
    report: Report = None,
    export: Export = None,
    save: Save = None,
) -> None:
    """Advise on a decision described in plain words."""
    spinner = Spinner()
    with exit_codes():
        require_suffix(report, ".html", ".htm")
        require_suffix(export, ".csv")
        require_another_file(export, data)
        require_suffix(save, *PROBLEM_SUFFIXES)
        text = sys.stdin.read(MAX_MESSAGE_LENGTH * 100) if text == "-" else text
        with spinner.shown():
            advice = Advisor(progress=spinner).ask(text, data=data, model=model)
        show(advice, as_json=as_json, as_markdown=as_markdown, full=full)
        if report:
            write_report(advice, report)
        if export:
            write_export(advice, export)
        if save:
            write_problem(advice, save)


@app.command()
def solve(
    file: Annotated[
        Path | None, typer.Argument(help="A problem file, or a .bif, .net, .xml, .xdsl or .dagitty network.")
    ] = None,
    query: Queries = None,
    data: Data = None,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    full: Full = False,
    report: Report = None,
    export: Export = None,
    save: Save = None,
) -> None:
    """Advise on a model file, a table or both. Never uses an LLM."""
    spinner = Spinner()
    with exit_codes():
        require_suffix(report, ".html", ".htm")
        require_suffix(export, ".csv")
        require_another_file(export, data)
        require_suffix(save, *PROBLEM_SUFFIXES)
        require_another_file(save, file)
        with spinner.shown():
            advice = Advisor(progress=spinner).solve(file, query or None, data)
        show(advice, as_json=as_json, as_markdown=as_markdown, full=full)
        if report:
            write_report(advice, report)
        if export:
            write_export(advice, export)
        if save:
            write_problem(advice, save)


@app.command()
def chat(data: Data = None, model: ModelFile = None) -> None:
    """Talk a decision through. With no LLM, an interview covers what cannot be read."""
    from causal_advisor.interfaces.chat import run_chat

    with exit_codes():
        run_chat(data, model)


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="Advice that --json printed.")],
    data: Data = None,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    full: Full = False,
    report: Report = None,
    export: Export = None,
) -> None:
    """Recompute saved advice with no LLM. Exits 1 if the answer is not the one that was saved."""
    spinner = Spinner()
    with exit_codes():
        require_suffix(report, ".html", ".htm")
        require_suffix(export, ".csv")
        require_another_file(export, data)
        saved = load_advice(file)
        with spinner.shown():
            advice = Advisor(progress=spinner).replay(saved, data)
        show(advice, as_json=as_json, as_markdown=as_markdown, full=full)
        if report:
            write_report(advice, report)
        if export:
            write_export(advice, export)
    if changed := differences(saved, advice):
        print(f"The replay differs from what was saved: {'; '.join(changed)}.", file=sys.stderr)
        raise typer.Exit(1)


def _add_installed_commands() -> None:
    """Packages above this one, such as the eval harness, add their commands through an entry point."""
    wanted = sys.argv[1] if len(sys.argv) > 1 else None
    if wanted not in {command.callback.__name__ for command in app.registered_commands if command.callback}:
        for entry in entry_points(group="causal_advisor.commands"):
            app.command(entry.name)(entry.load())


def main() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape")  # Bad bytes are named later, not raised here.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    _add_installed_commands()
    app()
