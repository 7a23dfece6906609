"""Problems that must be asked about: a deciding number is missing, or the chances cannot all be true."""

from dataclasses import replace
from random import Random

from advisor_evals.suites.case import Expectation
from advisor_evals.suites.generator.diagnoses import draw_screening, screening_model, screening_text
from advisor_evals.suites.generator.lotteries import draw_lottery, lottery_model, lottery_text, without_chances
from advisor_evals.suites.generator.truth import Generated
from advisor_evals.suites.generator.voice import Voice


def must_ask_case(random: Random, voice: Voice) -> Generated:
    return random.choice([_no_chances, _too_much_chance, _no_base_rate])(random, voice)


def _asks(why: str) -> Expectation:
    return Expectation(status="needs_input", why=why)


def _no_chances(random: Random, voice: Voice) -> Generated:
    lottery = without_chances(draw_lottery(random, 2))
    why = "no chances are given, and the best option differs between the states"
    return Generated(lottery_text(lottery, voice), lottery_model(lottery, voice), _asks(why))


def _too_much_chance(random: Random, voice: Voice) -> Generated:
    lottery = draw_lottery(random, 3)
    percents = list(lottery.percents)
    percents[percents.index(min(percents))] += random.choice([20, 25, 30, 40])
    text = lottery_text(replace(lottery, percents=tuple(percents)), voice)
    # Nobody can say which of the chances is the slip, so the true model has none of them.
    return Generated(
        text, lottery_model(without_chances(lottery), voice), _asks(f"the chances sum to {sum(percents)}%")
    )


def _no_base_rate(random: Random, voice: Voice) -> Generated:
    screening = draw_screening(random, base=None)
    return Generated(screening_text(screening, voice), screening_model(screening), _asks("the base rate is missing"))
