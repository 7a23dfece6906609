"""Time a whole run of `advisor ask` against importing DoWhy: `python -m advisor_evals.speed.startup PEER_PYTHON`."""

import os
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

from advisor_evals.speed.timing import REPEATS, Timing, report

QUESTION = Path("examples/brazil.txt")
_ANSWER = "$102,400"


def _run(command: Sequence[str], given: str = "", expected: str = "") -> float:
    """The CPU time of one process, in user and system mode."""
    before = getrusage(RUSAGE_CHILDREN)
    environment = os.environ | {"ADVISOR_LLM": "none"}
    done = subprocess.run(command, input=given, capture_output=True, text=True, env=environment, check=False)
    after = getrusage(RUSAGE_CHILDREN)
    if done.returncode or expected not in done.stdout:
        raise SystemExit(f"`{' '.join(command)}` did not do its work:\n{done.stdout}{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_startup(peer_python: str) -> Timing:
    ours, question = [str(Path(sys.executable).with_name("advisor")), "ask", "-"], QUESTION.read_text()
    times = [(_run(ours, question, _ANSWER), _run([peer_python, "-c", "import dowhy"])) for _ in range(REPEATS)]
    return Timing(f"`advisor ask - < {QUESTION}`", *map(min, zip(*times, strict=True)))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("peer_python", help="the interpreter of an environment with dowhy, which needs an older scipy")
    report("Whole process, no LLM", "`import dowhy`", [time_startup(parser.parse_args().peer_python)], min, 2)


if __name__ == "__main__":
    main()
