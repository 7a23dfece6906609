"""python -m advisor_evals.coverage [--seeds N] [--first N] [NAME...]"""

from argparse import ArgumentParser
from collections.abc import Callable
from statistics import fmean

import numpy as np

from advisor_evals.coverage import adjusted, designs, targeting
from causal_tools.estimation.results import CannotEstimate, Effect

Design = Callable[[np.random.Generator], tuple[Effect, float]]

DESIGNS: dict[str, Design] = {**adjusted.DESIGNS, **designs.DESIGNS, **targeting.DESIGNS}
TARGET = 0.92, 0.98


def row_for(name: str, seeds: range) -> str:
    """A refusal claims nothing, so it is counted apart. An unbounded interval holds the truth."""
    covers = []
    for seed in seeds:
        try:
            effect, truth = DESIGNS[name](np.random.default_rng(seed))
        except CannotEstimate:
            continue
        covers.append(effect.interval is None or effect.interval[0] <= truth <= effect.interval[1])
    if not covers:
        return f"| {name} | | {len(seeds)} |"
    share = fmean(covers)
    missed = "" if TARGET[0] <= share <= TARGET[1] else ": missed"
    return f"| {name} | {share:.1%}{missed} | {len(seeds) - len(covers)} |"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Only the designs whose names hold one of these.")
    parser.add_argument("--seeds", type=int, default=500)
    parser.add_argument("--first", type=int, default=0, help="The first seed.")
    options = parser.parse_args()
    print("| Design | Covered | Refused |\n|---|---|---|")
    for name in DESIGNS:
        if not options.names or any(part in name for part in options.names):
            print(row_for(name, range(options.first, options.first + options.seeds)), flush=True)


if __name__ == "__main__":
    main()
