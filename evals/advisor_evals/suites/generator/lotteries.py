"""Two risky options and a sure one, in profits or in costs."""

from dataclasses import dataclass, replace
from random import Random

from advisor_evals.suites.case import Expectation
from advisor_evals.suites.generator.truth import Generated, chance, is_clear, money, money_tolerance, problem
from advisor_evals.suites.generator.voice import Voice, sentence, series, split_hundred, table
from causal_tools import Problem


@dataclass(frozen=True)
class Story:
    opening: str
    options: tuple[str, str, str]  # Boldest first. The last is sure.
    event: str
    states: tuple[str, str, str]  # Best first.
    is_in_costs: bool = False

    @property
    def measure(self) -> str:
        return "cost" if self.is_in_costs else "profit"


_STORIES = (
    Story(
        "Our brewery has one tank free.", ("the stout", "the lager", "the sublet"), "demand", ("high", "fair", "low")
    ),
    Story(
        "We can take on one contract this spring.",
        ("the bridge", "the school", "the car park"),
        "the ground",
        ("firm", "patchy", "waterlogged"),
    ),
    Story(
        "Our trawler has one trip left this season.",
        ("the outer bank", "the estuary", "the charter"),
        "the sea",
        ("calm", "choppy", "rough"),
    ),
    Story(
        "We must pick a heating deal for the warehouse.",
        ("the spot tariff", "the capped plan", "the flat fee"),
        "the winter",
        ("mild", "average", "harsh"),
        is_in_costs=True,
    ),
    Story(
        "We have a turbine to deliver, with penalties for lateness.",
        ("the barge", "the train", "the airlift"),
        "congestion",
        ("light", "moderate", "severe"),
        is_in_costs=True,
    ),
)


@dataclass(frozen=True)
class Lottery:
    story: Story
    states: tuple[str, ...]
    percents: tuple[int, ...]  # Empty if the writer leaves them out.
    payoffs: tuple[tuple[int, ...], ...]  # Of each risky option, in each state.
    sure: int

    @property
    def values(self) -> dict[str, float]:
        means = [sum(p * x for p, x in zip(self.percents, row, strict=True)) / 100 for row in self.payoffs]
        return dict(zip(self.story.options, [*means, self.sure], strict=True))


def draw_lottery(random: Random, states: int) -> Lottery:
    """The bold option wins in the best state and the sure one in the worst, so the chances always matter."""
    story = random.choice(_STORIES)
    step = random.choice([500, 1000, 5000])
    pool = range(5, 160) if story.is_in_costs else [*range(-60, -2), *range(3, 160)]
    names = story.states if states == 3 else story.states[::2]
    while True:
        best_first = sorted((step * x for x in random.sample(pool, 7)), reverse=not story.is_in_costs)
        sure = best_first.pop(random.randint(2, 4))
        top, high, middle, other_middle, low, bottom = best_first
        rows = ((top, other_middle, bottom), (high, middle, low))
        payoffs = rows if states == 3 else tuple(row[::2] for row in rows)
        lottery = Lottery(story, names, tuple(split_hundred(states, random)), payoffs, sure)
        if sure > 0 and is_clear([-value if story.is_in_costs else value for value in lottery.values.values()]):
            return lottery


def lottery_case(random: Random, voice: Voice) -> Generated:
    lottery = draw_lottery(random, random.choice([2, 3]))
    values, is_in_costs = lottery.values, lottery.story.is_in_costs
    best = (min if is_in_costs else max)(values, key=values.__getitem__)
    expect = Expectation(
        choice=best.removeprefix("the "),
        value=values[best],
        tolerance=money_tolerance(values[best]),
        why=f"expected {lottery.story.measure}: {values}",
    )
    text = lottery_text(lottery, voice, has_a_remainder=random.random() < 0.5)
    by_key = {option.removeprefix("the "): value for option, value in values.items()}
    return Generated(text, lottery_model(lottery, voice), expect, by_key, "minimise" if is_in_costs else "maximise")


def without_chances(lottery: Lottery) -> Lottery:
    return replace(lottery, percents=())


def lottery_text(lottery: Lottery, voice: Voice, *, has_a_remainder: bool = False) -> str:
    story = lottery.story
    extreme = "lowest" if story.is_in_costs else "highest"
    question = f"Which has the {extreme} expected {story.measure}, and how much is it?"
    if voice.style == "table":
        caption = f"{story.measure.title()} of each option, by how {story.event} turns out:"
        return voice.message(story.opening, caption, _payoff_table(lottery, voice), question)
    is_casual = voice.style == "casual"
    risky = [
        sentence(f"{option} {series([_outcome(x, s, story, voice) for x, s in zip(row, lottery.states, strict=True)])}")
        for option, row in zip(story.options, lottery.payoffs, strict=False)
    ]
    verb = "costs" if story.is_in_costs else "makes"
    return voice.message(
        story.opening,
        f"{'so it is' if is_casual else 'The options are'} {series(story.options, 'or')}.",
        _chances(lottery, voice, has_a_remainder),
        *risky,
        sentence(
            f"{story.options[2]} {verb} {voice.money(lottery.sure)} {'no matter what' if is_casual else 'for sure'}"
        ),
        f"which one's best on average, and what's its expected {story.measure}?" if is_casual else question,
    )


def _outcome(payoff: int, state: str, story: Story, voice: Voice) -> str:
    verb = "costs" if story.is_in_costs else "makes" if payoff > 0 else "loses"
    subject = "it's" if voice.style == "casual" else f"{story.event} is"
    return f"{verb} {voice.money(abs(payoff))} if {subject} {state}"


def _chances(lottery: Lottery, voice: Voice, has_a_remainder: bool) -> str:
    event = lottery.story.event
    if not lottery.percents:
        return sentence(f"{event} will be {series(lottery.states, 'or')}")
    pairs = [(voice.chance(p), state) for p, state in zip(lottery.percents, lottery.states, strict=True)]
    is_casual = voice.style == "casual"
    parts = [f"{p} it's {state}" if is_casual else f"{state} with probability {p}" for p, state in pairs]
    if has_a_remainder:
        parts[-1] = f"otherwise {lottery.states[-1]}"
    return f"as for {event}, I'd say {', '.join(parts)}." if is_casual else sentence(f"{event} will be {series(parts)}")


def _payoff_table(lottery: Lottery, voice: Voice) -> str:
    shares = [f" ({voice.chance(percent)})" for percent in lottery.percents] or [""] * len(lottery.states)
    headings = [state.title() + share for state, share in zip(lottery.states, shares, strict=True)]
    rows = zip(lottery.story.options, [*lottery.payoffs, [lottery.sure] * len(headings)], strict=True)
    body = [[option.removeprefix("the ").capitalize(), *map(voice.money, row)] for option, row in rows]
    return table([["Option", *headings], *body])


def lottery_model(lottery: Lottery, voice: Voice) -> Problem:
    story, (*stated, last) = lottery.story, lottery.states
    options = [option.removeprefix("the ") for option in story.options]
    inputs = {"sure": money(lottery.sure, voice.currency, options[2])}
    for at, state in enumerate(stated):
        inputs[f"p_{state}"] = chance(lottery.percents[at] if lottery.percents else None, f"chance of {state}")
    cases = []
    for at, row in enumerate(lottery.payoffs):
        for state, payoff in zip(lottery.states, row, strict=True):
            inputs[f"{state}_{at}"] = money(payoff, voice.currency, f"{options[at]} if {state}")
            cases.append({"when": {"plan": options[at], "event": state}, "value": f"{state}_{at}"})
    variables = {
        "plan": {"kind": "decision", "options": options},
        "event": {"kind": "chance", "label": story.event, "table": {s: f"p_{s}" for s in stated} | {last: "rest"}},
        story.measure: {"kind": "utility", "value": [*cases, {"value": "sure"}]},
    }
    goal = "minimise" if story.is_in_costs else "maximise"
    return problem(inputs, variables, "best", objectives={"name": story.measure, "goal": goal, "unit": voice.currency})
