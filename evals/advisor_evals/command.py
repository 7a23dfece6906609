"""`advisor eval`. `advisor --help` loads this module, so the harness is imported only when it runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from causal_advisor.interfaces.shell import exit_codes
from causal_tools import ProblemError

THRESHOLD_MISSED = 1

_SUITES = "plain-language (the default), varied, causal, tidy, traps, generated, a benchmark, or a file of cases."


def evaluate(
    suites: Annotated[list[str] | None, Argument(metavar="[SUITE|FILE.jsonl]...", help=_SUITES)] = None,
    reader: Annotated[
        Literal["built-in", "llm"] | None, Option(help="By default, the one that the environment selects.")
    ] = None,
    baseline: Annotated[bool, Option("--baseline", help="Ask the LLM alone, with no tools.")] = False,
    confirm: Annotated[bool, Option("--confirm", help="When asked to pick a reading, pick the first.")] = False,
    batch: Annotated[
        Path | None, Option(metavar="DIR", help="Read DIR/replies*.jsonl, and write DIR/requests.jsonl.")
    ] = None,
    requests: Annotated[Path | None, Option(metavar="FILE", help="Write pending requests as a Batch file.")] = None,
    replies: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Batch output, or a folder of replies*.jsonl. Repeatable.")
    ] = None,
    record: Annotated[Path | None, Option(metavar="FILE", help="Write just the replies that were used.")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write the reports here, and resume from here.")] = None,
    kind: Annotated[list[str] | None, Option(metavar="K", help="Only cases of this kind. Repeatable.")] = None,
    half: Annotated[Literal["tune", "report"] | None, Option(help="Only this half of each kind.")] = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="At most this many from each suite.")] = None,
    seed: Annotated[int, Option(metavar="N", help="The seed of the generated suite.")] = 0,
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Cases at once: 4 for a live LLM, else 1.")] = None,
    min_right: Annotated[float | None, Option(metavar="X", help="Exit 1 if a smaller share is right.")] = None,
    max_wrong: Annotated[float | None, Option(metavar="X", help="Exit 1 if a larger share is silently wrong.")] = None,
    compare: Annotated[
        tuple[Path, Path] | None, Option(metavar="A.json B.json", help="Compare two reports, and run nothing.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON, and nothing else.")] = False,
) -> None:
    """Measure the advisor on suites of cases."""
    from advisor_evals import evaluation

    with exit_codes():
        for name, share in (("--min-right", min_right), ("--max-wrong", max_wrong)):
            if share is not None and not 0 <= share <= 1:
                raise ProblemError(f"got {name} {share:g}. Give a share from 0 to 1, such as 0.9.")
        options = evaluation.Options(
            suites=suites or (),
            reader=reader,
            is_baseline=baseline,
            confirms=confirm,
            requests=requests or (batch / "requests.jsonl" if batch else None),
            replies=[*(replies or ()), *([batch] if batch and batch.is_dir() else [])],
            record=record,
            out=out,
            kinds=kind or (),
            half=half,
            limit=limit,
            seed=seed,
            jobs=jobs,
            min_right=min_right,
            max_wrong=max_wrong,
            as_json=as_json,
        )
        has_passed = evaluation.compare_runs(compare, options) if compare else evaluation.run(options)
    if not has_passed:
        raise typer.Exit(THRESHOLD_MISSED)
