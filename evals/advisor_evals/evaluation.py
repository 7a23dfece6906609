"""What `advisor eval` does, from its options to its files and its exit code."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from advisor_evals.files import digest, write_text
from advisor_evals.reports.comparison import compare, comparison_as_text
from advisor_evals.reports.page import as_html
from advisor_evals.reports.report import Report, read_report, report_of
from advisor_evals.reports.terminal import as_text
from advisor_evals.reports.thresholds import missed
from advisor_evals.running.batch_files import read_replies, replies_files, write_replies, write_requests
from advisor_evals.running.runner import Done, Setup, run_cases
from advisor_evals.suites.case import Half
from advisor_evals.suites.catalogue import suites_named
from advisor_evals.suites.selection import select
from causal_advisor.errors import ServiceError
from causal_advisor.interfaces.shell import Spinner, require_suffix
from causal_advisor.settings import Settings, settings_from
from causal_tools import ProblemError

_JOBS_FOR_A_SERVER = 4  # Other runs wait for nothing, so more threads would only blur their timings.


@dataclass(frozen=True)
class Options:
    suites: Sequence[str]
    reader: str | None
    is_baseline: bool
    confirms: bool
    requests: Path | None
    replies: Sequence[Path]
    record: Path | None
    out: Path | None
    kinds: Sequence[str]
    half: Half | None
    limit: int | None
    seed: int
    jobs: int | None
    min_right: float | None
    max_wrong: float | None
    as_json: bool


def run(options: Options) -> bool:
    """Whether the thresholds were met."""
    _protect_inputs(options)
    suites, settings, spinner = suites_named(options.suites, options.seed), settings_from(), Spinner()
    entries = select(suites, options.kinds, options.half, options.limit)
    setup = replace(_setup(options, settings), confirms=options.confirms)
    journal = options.out / "journal.jsonl" if options.out else None
    if journal:
        write_text(journal, "", mode="a")  # A folder that cannot be written to is found before any call is paid for.
    with spinner.shown():
        jobs = options.jobs or (_JOBS_FOR_A_SERVER if setup.llm else 1)
        done = run_cases(entries, setup, jobs=jobs, journal=journal, progress=spinner)
    report = report_of(
        _answered_by(setup, done) + ", with its guesses confirmed" * setup.confirms,
        suites,
        [one.result for one in done],
    )
    print(report.model_dump_json(indent=2, ensure_ascii=True) if options.as_json else as_text(report))
    if reused := sum(one.is_reused for one in done):
        _say(f"{reused} of {len(done)} results were taken from {journal}.")
    if options.out:
        _write_reports(report, options.out)
    if setup.replies is not None:
        _write_batch(done, options, settings)
    if all(result.fault == "service" for result in report.results):
        raise ServiceError(f"every case failed: {report.results[0].reason}")
    return _passes(report, options)


def compare_runs(paths: tuple[Path, Path], options: Options) -> bool:
    """Whether the second run meets the thresholds."""
    if options.suites or options.out or options.kinds or options.half or options.limit:
        raise ProblemError("--compare reads two whole reports. Only --json and the thresholds go with it.")
    first, second = map(read_report, paths)
    comparison = compare(first, second)
    print(
        comparison.model_dump_json(indent=2, ensure_ascii=True) if options.as_json else comparison_as_text(comparison)
    )
    return _passes(second, options)


def _passes(report: Report, options: Options) -> bool:
    misses = missed(report, options.min_right, options.max_wrong)
    for miss in misses:
        _say(miss)
    return not misses


def _protect_inputs(options: Options) -> None:
    inputs = {path.resolve() for path in (*map(Path, options.suites), *replies_files(options.replies))}
    for path in filter(None, (options.requests, options.record)):
        require_suffix(path, ".jsonl")
        if path.resolve() in inputs:
            raise ProblemError(f"cannot write to {path}: this run uses it already. Name another file.")
        inputs.add(path.resolve())


def _setup(options: Options, settings: Settings) -> Setup:
    is_batch = bool(options.requests or options.replies)
    if options.reader == "built-in" and (is_batch or options.is_baseline):
        raise ProblemError("the built-in reader uses no LLM, so it has no baseline or batch. Leave out --reader.")
    if is_batch:
        return Setup(replies=read_replies(replies_files(options.replies)), is_baseline=options.is_baseline)
    if options.record:
        raise ProblemError("--record keeps the replies that a batch used. Add --batch or --replies.")
    if options.reader == "built-in" or not (settings.uses_an_llm or options.reader or options.is_baseline):
        return Setup()
    if not settings.uses_an_llm:
        raise ProblemError("no LLM is set. Set OPENAI_API_KEY or OPENAI_BASE_URL, or use --batch DIR.")
    from causal_advisor.reading.llm.openai_chat import OpenAIChat  # LangChain is slow to import.

    endpoint = digest(settings.base_url, settings.max_tokens)
    return Setup(llm=OpenAIChat(settings), is_baseline=options.is_baseline, endpoint=endpoint)


def _answered_by(setup: Setup, done: Sequence[Done]) -> str:
    if setup.replies is not None:
        models = sorted({reply.model or "an unnamed LLM" for one in done for reply in one.used.values()})
        llm = f"{' and '.join(models) or 'an LLM'} (batch replies)"
    elif setup.llm:
        llm = setup.llm.name
    else:
        return "the advisor, with the built-in reader"
    return f"{llm} alone, with no tools" if setup.is_baseline else f"the advisor, with {llm}"


def _write_reports(report: Report, folder: Path) -> None:
    write_text(folder / "report.json", report.model_dump_json(indent=2))
    write_text(folder / "report.html", as_html(report))
    _say(f"Wrote report.json and report.html in {folder}.")


def _write_batch(done: Sequence[Done], options: Options, settings: Settings) -> None:
    unanswered = {custom_id: request for one in done for custom_id, request in one.unanswered.items()}
    if stale := sum(one.result.outcome == "stale" for one in done):
        _say(f"{stale} cases have stale replies: the prompts, worked examples or schema have changed since.")
    if options.requests:
        write_requests(options.requests, unanswered, settings)
    if options.record:
        write_replies(options.record, {key: reply for one in done for key, reply in one.used.items()})
    if not unanswered:
        _say("No request is pending.")
    elif options.requests:
        _say(f"{len(unanswered)} requests are in {options.requests}. Add their replies, and run this again.")
    else:
        _say(f"{len(unanswered)} requests have no reply. Add --requests FILE.jsonl to write them out.")


def _say(line: str) -> None:
    sys.stdout.flush()
    print(line, file=sys.stderr)
