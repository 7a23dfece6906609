"""Run cases side by side."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

from advisor_evals.files import digest
from advisor_evals.running.attempt import attempt
from advisor_evals.running.batch import Recording
from advisor_evals.running.batch_files import Reply
from advisor_evals.running.journal import append_to_journal, code_digest, read_journal
from advisor_evals.running.results import Result
from advisor_evals.suites.case import Entry
from causal_advisor.reading.llm.protocol import LanguageModel, Request

_STALE = "Its recorded reply is to another request: the prompts, worked examples or schema have changed."


@dataclass(frozen=True)
class Setup:
    """Who answers: recorded `replies` if there are any to look in, else `llm`, else the built-in reader."""

    llm: LanguageModel | None = None
    replies: Mapping[str, Reply] | None = None
    is_baseline: bool = False
    confirms: bool = False  # A question with choices is answered with the first, which is the reader's own guess.
    endpoint: str = ""  # What tells this LLM from another of the same name.


@dataclass(frozen=True)
class Done:
    result: Result
    is_reused: bool = False
    unanswered: Mapping[str, Request] = field(default_factory=dict)
    used: Mapping[str, Reply] = field(default_factory=dict)


def run_cases(
    entries: Sequence[Entry],
    setup: Setup,
    *,
    jobs: int = 1,
    journal: Path | None = None,
    progress: Callable[[str], None] = lambda stage: None,
) -> list[Done]:
    """In the order given. A batch keeps no journal: its replies files are its state, and it replays them."""
    journal = journal if setup.replies is None else None
    earlier = read_journal(journal) if journal else {}
    keys = [_key(entry, setup) for entry in entries]
    done = {key: Done(earlier[key], is_reused=True) for key in keys if key in earlier}
    pool = ThreadPoolExecutor(jobs)
    try:
        running = {pool.submit(_run, e, setup): key for key, e in zip(keys, entries, strict=True) if key not in done}
        for future in as_completed(running):
            key = running[future]
            done[key] = future.result()
            if journal and done[key].result.is_settled:
                append_to_journal(journal, key, done[key].result)
            progress(f"{len(done)} of {len(keys)} cases")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # After Ctrl-C, no more cases start.
    return [done[key] for key in keys]


def _key(entry: Entry, setup: Setup) -> str:
    reader = (setup.llm.name, setup.endpoint, setup.is_baseline) if setup.llm else None
    return digest(entry.suite, entry.half, entry.case.whole_digest, reader, setup.confirms, code_digest())


def _run(entry: Entry, setup: Setup) -> Done:
    if setup.replies is None:
        return Done(attempt(entry, setup.llm, is_baseline=setup.is_baseline, confirms=setup.confirms))
    recording = Recording(digest(entry.case.question_digest, setup.is_baseline), setup.replies)
    result = attempt(entry, recording, is_baseline=setup.is_baseline, confirms=setup.confirms)
    if result.is_waiting and recording.is_stale:
        result = result.model_copy(update={"outcome": "stale", "reason": _STALE})
    return Done(result, unanswered=recording.unanswered, used=recording.used)
