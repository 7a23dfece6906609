"""Print the figures in docs/discovery.md: python -m tests.tools.discovery.measure FOLDER_OF_TABLES [PART ...]"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from tests.tools.discovery import worlds
from tests.tools.discovery.worlds import ask


def _show(label, counts):
    found, right, true, arrows, pointed = counts
    print(
        f"{label}: links {right / found:.2f}, {right / true:.2f}; arrows {pointed / arrows:.2f}, {pointed / true:.2f}"
    )


def graphs(folder):
    _show("Sachs", worlds.scores(ask("discover", folder / "sachs.tsv"), worlds.sachs_arrows(folder)))
    for count, noise in ((8, "normal"), (8, "exponential"), (20, "normal")):
        tables = (worlds.random_world(seed, count, noise=noise) for seed in range(20))
        _show(f"{count} {noise}", sum(worlds.scores(ask("discover", c), worlds.arrows_of(c, w)) for c, w in tables))


def hidden(_):
    """There are no hidden causes in these tables."""
    counts = Counter()
    for seed in range(20):
        columns, weights = worlds.random_world(seed)
        effects, names = np.linalg.inv(np.eye(8) - weights), list(columns)
        for link, reading, _ in ask("discover(hidden=true)", columns).tables[0].rows:
            a, sign, b = link.split()
            is_right = abs(effects[names.index(a), names.index(b)]) > 1e-9
            counts["hidden" if sign == "↔" else "open" if "hidden" in reading else f"cause {is_right}"] += 1
    print(dict(counts))


def effects(_):
    results = []
    for seed in range(100):
        columns, weights = worlds.random_world(seed, 6)
        if weights.any():
            x, y = np.random.default_rng(seed).choice(np.argwhere(weights))[:: 1 if seed % 4 else -1]
            finding = ask(f"discover(v{x:02} -> v{y:02})", columns)
            low, high = finding.bounds or finding.interval
            results.append((low - 1e-9 <= np.linalg.inv(np.eye(6) - weights)[x, y] <= high + 1e-9, not finding.bounds))
    held, single = np.array(results).T
    print(f"Held the effect: {held.sum()} of {len(held)}; as single values, {held[single].sum()} of {single.sum()}")


def refutations(_):
    for kind in worlds.UNLINKED:
        tables = (worlds.unlinked(np.random.default_rng(seed), kind) for seed in range(300))
        print(kind, f"{np.mean([ask('validate', table, ['z -> a, b']).verdict is False for table in tables]):.3f}")


def predictions(_):
    for kind in worlds.SERIES:
        tables = [worlds.series(np.random.default_rng(seed), kind) for seed in range(400)]
        for tool in ("granger", "transfer_entropy"):
            print(kind, tool, f"{np.mean([ask(f'{tool}(a -> b, time=week)', t).verdict for t in tables]):.3f}")


if __name__ == "__main__":
    for part in (graphs, hidden, effects, refutations, predictions):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]))
