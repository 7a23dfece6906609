"""The generated suite."""

from random import Random

from advisor_evals.suites.case import Case
from advisor_evals.suites.generator.diagnoses import diagnosis_case
from advisor_evals.suites.generator.gaps import must_ask_case
from advisor_evals.suites.generator.information import information_case
from advisor_evals.suites.generator.lotteries import lottery_case
from advisor_evals.suites.generator.voice import STYLES, voice_for

_KINDS = {
    "lottery": lottery_case,
    "information": information_case,
    "diagnosis": diagnosis_case,
    "must_ask": must_ask_case,
}


def generate(seed: int, each: int = 18) -> tuple[Case, ...]:
    return tuple(_case(kind, seed, position) for kind in _KINDS for position in range(each))


def _case(kind: str, seed: int, position: int) -> Case:
    name, style = f"{kind}-{seed}.{position + 1:02}", STYLES[position % len(STYLES)]
    random = Random(name)  # Its own stream, so that adding a kind or a case changes no other.
    return Case(id=name, kind=kind, style=style, **vars(_KINDS[kind](random, voice_for(style, random))))
