"""A venture and a fallible test of it: what is the test worth, what is certainty worth, and which plan is best?"""

from dataclasses import dataclass
from random import Random
from typing import Any

from advisor_evals.suites.case import Expectation
from advisor_evals.suites.generator.truth import Generated, chance, is_clear, money, money_tolerance, problem
from advisor_evals.suites.generator.voice import Voice, sentence, table
from causal_tools import Problem

_PASS = "walk away"


@dataclass(frozen=True)
class Story:
    opening: str
    act: str
    subject: str
    good: str
    bad: str
    test: str


_STORIES = (
    Story("We have an option on an old quarry.", "dig", "the seam", "rich", "thin", "assay"),
    Story("A painting is coming up at an estate sale.", "bid", "the painting", "genuine", "fake", "appraisal"),
    Story("We hold the rights to a board game.", "print", "the game", "popular", "ignored", "playtest"),
    Story("A derelict mill is ours if we want it.", "renovate", "the frame", "sound", "rotten", "inspection"),
)


@dataclass(frozen=True)
class Venture:
    story: Story
    good: int  # Chances are in percent.
    gain: int
    loss: int
    hit: int
    false_alarm: int
    price: int

    def worth(self, if_good: int, if_bad: int) -> float:
        """The expected payoff of going ahead on a signal with these chances, and walking away without it."""
        return (self.good * if_good * self.gain - (100 - self.good) * if_bad * self.loss) / 10_000

    @property
    def blind(self) -> float:
        return self.worth(100, 100)

    @property
    def informed(self) -> float:
        signals = (self.hit, self.false_alarm), (100 - self.hit, 100 - self.false_alarm)
        return sum(max(self.worth(*signal), 0) for signal in signals)

    @property
    def plans(self) -> dict[str, float]:
        return {self.story.test: self.informed - self.price, self.story.act: self.blind, _PASS: 0.0}


def information_case(random: Random, voice: Voice) -> Generated:
    venture = _draw(random)
    asked = random.choice(["plan", "plan", "result", "state"])
    text, model = _text(venture, voice, asked), _model(venture, voice, asked)
    if asked == "plan":
        plans = venture.plans
        best = max(plans, key=plans.__getitem__)
        expect = Expectation(choice=best, value=plans[best], tolerance=money_tolerance(plans[best]), why=f"{plans}")
        return Generated(text, model, expect, plans)
    without, with_it = max(venture.blind, 0), venture.informed if asked == "result" else venture.worth(100, 0)
    why = f"best without information {without:g}, with it {with_it:g}"
    value = round(with_it - without, 6)
    return Generated(text, model, Expectation(value=value, tolerance=money_tolerance(value), why=why))


def _draw(random: Random) -> Venture:
    while True:
        venture = Venture(
            story=random.choice(_STORIES),
            good=random.randrange(20, 75, 5),
            gain=random.randrange(60, 600, 10) * 1000,
            loss=random.randrange(45, 400, 10) * 1000,
            hit=random.randrange(75, 100, 5),
            false_alarm=random.randrange(5, 40, 5),
            price=random.randrange(2, 44) * 1000,
        )
        if is_clear(list(venture.plans.values())):
            return venture


def _text(venture: Venture, voice: Voice, asked: str) -> str:
    story = venture.story
    if asked == "state":
        question = f"What is the most we should pay to know for certain whether {story.subject} is {story.good}?"
        return voice.message(story.opening, _stakes(venture, voice), question)
    question = (
        f"The {story.test} costs {voice.money(venture.price)}, and we would decide after seeing it. "
        f"Should we get the {story.test} first, {story.act} now, or {_PASS}? What is the expected profit of that plan?"
        if asked == "plan"
        else f"Going by expected profit, what is the most we should pay for the {story.test} before deciding?"
    )
    return voice.message(story.opening, _stakes(venture, voice), _accuracy(venture, voice), question)


def _stakes(venture: Venture, voice: Voice) -> str:
    story, good = venture.story, voice.chance(venture.good)
    gain, loss = voice.money(venture.gain), voice.money(venture.loss)
    if voice.style == "table":
        states = [f"{story.good.title()} ({good})", f"{story.bad.title()} ({voice.chance(100 - venture.good)})"]
        rows = [[story.act.title(), gain, voice.money(-venture.loss)], [_PASS.capitalize(), "0", "0"]]
        return f"Net profit, by how {story.subject} turns out:\n\n{table([['Option', *states], *rows])}"
    if voice.style == "casual":
        return (
            f"I reckon {good} {story.subject} is {story.good}, else it's {story.bad}. if we {story.act} we're up "
            f"{gain} if it's {story.good}, down {loss} if not. or we {_PASS} and it's zero."
        )
    return (
        f"The probability that {story.subject} is {story.good} is {good}; otherwise it is {story.bad}. "
        f"If we {story.act}, we make a net profit of {gain} if it is {story.good} and lose {loss} if it is "
        f"{story.bad}. If we {_PASS}, we get nothing."
    )


def _accuracy(venture: Venture, voice: Voice) -> str:
    story, hit = venture.story, voice.chance(venture.hit)
    if voice.style == "casual":
        return (
            f"the {story.test} we could get isn't perfect: {hit} it comes back positive when it's {story.good}, "
            f"but also {voice.chance(venture.false_alarm)} when it's {story.bad}."
        )
    return sentence(
        f"the {story.test} on offer is positive with probability {hit} if {story.subject} is {story.good}, "
        f"and with probability {voice.chance(venture.false_alarm)} if it is {story.bad}"
    )


def _model(venture: Venture, voice: Voice, asked: str) -> Problem:
    story = venture.story
    inputs = {
        "p_good": chance(venture.good, f"chance it is {story.good}"),
        "gain": money(venture.gain, voice.currency, f"gain if it is {story.good}"),
        "loss": money(venture.loss, voice.currency, f"loss if it is {story.bad}"),
    }
    payoff = f"(gain if state == {story.good} else -loss)"
    variables: dict[str, dict[str, Any]] = {
        "plan": {"kind": "decision", "options": [story.act, _PASS]},
        "state": {"kind": "chance", "label": story.subject, "table": {story.good: "p_good", story.bad: "rest"}},
        "profit": {"kind": "utility", "value": f"{payoff} if plan == {story.act} else 0"},
    }
    if asked != "state":
        inputs["hit"] = chance(venture.hit, f"chance of a positive {story.test} if {story.good}")
        inputs["false_alarm"] = chance(venture.false_alarm, f"chance of a positive {story.test} if {story.bad}")
        rows = [
            {"when": {"state": state}, "chances": {"positive": rate, "negative": "rest"}}
            for state, rate in ((story.good, "hit"), (story.bad, "false_alarm"))
        ]
        variables["result"] = {"kind": "chance", "label": story.test, "states": ["positive", "negative"], "table": rows}
    if asked == "plan":
        tests = f"plan == {story.test}"
        inputs["price"] = money(venture.price, voice.currency, f"price of the {story.test}")
        variables["follow_up"] = variables["plan"] | {"only_if": tests, "sees": ["result"]}
        variables["plan"]["options"] = list(venture.plans)
        variables["result"]["only_if"] = tests
        goes_ahead = f"plan == {story.act} or follow_up == {story.act}"
        variables["profit"]["value"] = f"({payoff} if {goes_ahead} else 0) - (price if {tests} else 0)"
    question = "best" if asked == "plan" else f"value_of({asked})"
    return problem(inputs, variables, question, objectives={"name": "profit", "unit": voice.currency})
