"""Choose the cases of a run."""

from collections import Counter
from collections.abc import Collection, Sequence

from advisor_evals.suites.case import Entry, Half, Suite
from causal_tools import ProblemError
from causal_tools.errors import unknown


def select(
    suites: Sequence[Suite], kinds: Collection[str] = (), half: Half | None = None, limit: int | None = None
) -> tuple[Entry, ...]:
    """`limit` applies to each suite, and takes from its kinds in turn."""
    known = dict.fromkeys(case.kind for suite in suites for case in suite.cases)
    for kind in kinds:
        if kind not in known:
            raise ProblemError(unknown("kind", kind, known))
    chosen: list[Entry] = []
    for suite in suites:
        ranked = [
            (rank, entry)
            for rank, entry in _ranked(suite)
            if (not kinds or entry.case.kind in kinds) and half in (None, entry.half)
        ]
        kept = {entry.case.id for _, entry in sorted(ranked, key=lambda pair: pair[0])[:limit]}
        chosen += [entry for _, entry in ranked if entry.case.id in kept]
    if not chosen:
        raise ProblemError("no case is left to run. Loosen --kind or --half.")
    return tuple(chosen)


def _ranked(suite: Suite) -> list[tuple[int, Entry]]:
    """The cases of a kind go to the halves in turn, so a case added at the end moves no other."""
    seen: Counter[str] = Counter()
    ranked = []
    for case in suite.cases:
        rank = seen[case.kind]
        ranked.append((rank, Entry(suite=suite.name, half="report" if rank % 2 else "tune", case=case)))
        seen[case.kind] += 1
    return ranked
