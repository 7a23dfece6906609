"""Find suites by name or path."""

from collections.abc import Callable, Sequence
from pathlib import Path

from advisor_evals.suites import public
from advisor_evals.suites.case import Case, Suite
from advisor_evals.suites.case_files import read_cases
from advisor_evals.suites.generator.cases import generate
from causal_tools import ProblemError
from causal_tools.errors import unknown

DEFAULT_SUITE = "plain-language"

_CASES = Path(__file__).parent.parent / "cases"
_MODEL_WRITTEN = "Model-written; each answer computed by a script."
# Name -> its origin, and its cases for a seed.
_SUITES: dict[str, tuple[str, Callable[[int], tuple[Case, ...]]]] = {
    DEFAULT_SUITE: (_MODEL_WRITTEN, lambda seed: read_cases(_CASES / "plain_language.jsonl")),
    "varied": (_MODEL_WRITTEN, lambda seed: read_cases(_CASES / "varied.jsonl")),
    "causal": (_MODEL_WRITTEN, lambda seed: read_cases(_CASES / "causal.jsonl")),
    "tidy": (_MODEL_WRITTEN, lambda seed: read_cases(_CASES / "tidy.jsonl")),
    "traps": (_MODEL_WRITTEN, lambda seed: read_cases(_CASES / "traps.jsonl")),
    "generated": ("Made from templates with seed {seed}; answers by plain arithmetic.", generate),
    "cladder": ("CLadder, by Jin and others (2023).", lambda seed: public.cladder()),
    "counterbench": ("CounterBench, by Chen, Singh, Ma and Tang (2025).", lambda seed: public.counterbench()),
    "qrdata": ("QRData, by Liu and others (2024). CC BY-NC 4.0.", lambda seed: public.qrdata()),
    "causcibench": ("CauSciBench, by causalNLP. Partly non-commercial.", lambda seed: public.causcibench()),
}


def suites_named(names: Sequence[str], seed: int = 0) -> tuple[Suite, ...]:
    return tuple(_suite(name, seed) for name in dict.fromkeys(names or [DEFAULT_SUITE]))


def _suite(name: str, seed: int) -> Suite:
    if name in _SUITES:
        origin, cases = _SUITES[name]
        return Suite(name=name, origin=origin.format(seed=seed), cases=cases(seed))
    if not Path(name).suffix and not Path(name).is_file():
        raise ProblemError(f"{unknown('suite', name, _SUITES)} A .jsonl file of cases will do too.")
    return Suite(name=name, origin="Your own cases.", cases=read_cases(Path(name)))
