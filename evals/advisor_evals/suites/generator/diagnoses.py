"""Bayes' rule: what a test's result means, and which source a fault came from."""

from dataclasses import dataclass
from random import Random

from advisor_evals.suites.case import Expectation
from advisor_evals.suites.generator.truth import Generated, chance, is_clear, problem
from advisor_evals.suites.generator.voice import Voice, sentence, series, split_hundred, table
from causal_tools import Problem

# The thing, its condition, and the test for it.
_SCREENINGS = (
    ("weld", "cracked", "scan"),
    ("hive", "infested", "swab"),
    ("invoice", "fraudulent", "check"),
    ("well", "contaminated", "test"),
)
# The thing, its fault, what it comes from, and their names.
_SOURCES = (
    ("parcel", "damaged", "courier", ("Arrow", "Beacon", "Comet")),
    ("bearing", "faulty", "supplier", ("Halden", "Ostrava", "Turin")),
    ("crate", "mouldy", "farm", ("Ashby", "Brookfield", "Cresswell")),
)


@dataclass(frozen=True)
class Screening:
    story: tuple[str, str, str]
    base: int | None  # Chances are in percent. None if the writer leaves it out.
    hit: int
    false_alarm: int
    result: str
    gives_specificity: bool


def diagnosis_case(random: Random, voice: Voice) -> Generated:
    if random.random() < 0.4:
        return _source_case(random, voice)
    base = random.choice([1, 2, 4, 5, 8, 10, 12, 20, 25, 30])
    screening = draw_screening(random, base)
    hit, false_alarm = screening.hit, screening.false_alarm
    if_so, if_not = (hit, false_alarm) if screening.result == "positive" else (100 - hit, 100 - false_alarm)
    joint, whole = base * if_so, base * if_so + (100 - base) * if_not
    expect = Expectation(value=joint / whole, tolerance=joint / whole / 100, why=f"Bayes: {joint} / {whole}")
    return Generated(screening_text(screening, voice), screening_model(screening), expect)


def draw_screening(random: Random, base: int | None) -> Screening:
    return Screening(
        story=random.choice(_SCREENINGS),
        base=base,
        hit=random.choice([70, 75, 80, 85, 88, 90, 95, 98]),
        false_alarm=random.choice([3, 6, 7, 9, 15, 16]),
        result=random.choice(["positive", "positive", "negative"]),
        gives_specificity=random.random() < 0.5,
    )


def screening_text(screening: Screening, voice: Voice) -> str:
    thing, condition, test = screening.story
    base, hit = screening.base and voice.chance(screening.base), voice.chance(screening.hit)
    says, rate = "positive", voice.chance(screening.false_alarm)
    if screening.gives_specificity:
        says, rate = "negative", voice.chance(100 - screening.false_alarm)
    opening = f"We picked one {thing} at random, and its {test} came back {screening.result}."
    question = f"What is the probability that this {thing} is {condition}?"
    if voice.style == "table":
        rows = [[f"Share of {thing}s that are {condition}", base]] if base else []
        rows += (
            [f"Sensitivity of the {test}", hit],
            ["Specificity" if says == "negative" else "False positive rate", rate],
        )
        return voice.message(opening, table([["Measure", "Value"], *rows]), question)
    if voice.style == "casual":
        prior = f"going in, it's {base} that any {thing} is {condition}." if base else ""
        rates = (
            f"if it's {condition} there's a {hit} chance of a positive, and if it's fine a {rate} chance of a {says}."
        )
        return voice.message(opening, rates, prior, f"so how likely is it actually {condition}?")
    prior = f"The probability that any one {thing} is {condition} is {base}." if base else ""
    rates = (
        f"The {test} is positive with probability {hit} when the {thing} is {condition}, "
        f"and {says} with probability {rate} when it is not."
    )
    return voice.message(opening, prior, rates, question)


def screening_model(screening: Screening) -> Problem:
    thing, condition, test = screening.story
    inputs = {
        "base": chance(screening.base, f"chance that it is {condition}"),
        "hit": chance(screening.hit, "sensitivity"),
        "false_alarm": chance(screening.false_alarm, "false positive rate"),
    }
    rows = [
        {"when": {"state": state}, "chances": {"positive": rate, "negative": "rest"}}
        for state, rate in ((condition, "hit"), ("fine", "false_alarm"))
    ]
    variables = {
        "state": {"kind": "chance", "label": thing, "table": {condition: "base", "fine": "rest"}},
        "result": {"kind": "chance", "label": test, "states": ["positive", "negative"], "table": rows},
    }
    return problem(inputs, variables, f"P(state={condition} | result={screening.result})")


def _source_case(random: Random, voice: Voice) -> Generated:
    thing, fault, source, names = random.choice(_SOURCES)
    while True:
        rows = list(zip(names, split_hundred(3, random), random.sample([1, 2, 3, 4, 6, 7, 8, 12], 3), strict=True))
        joint = {name: share * rate for name, share, rate in rows}
        if is_clear(list(joint.values())):
            break
    chances = {name: weight / sum(joint.values()) for name, weight in joint.items()}
    best = max(chances, key=chances.__getitem__)
    written = [(name, voice.chance(share), voice.chance(rate)) for name, share, rate in rows]
    facts = {
        "table": table([(source.title(), f"Share of {thing}s", f"Chance of being {fault}"), *written]),
        "casual": " ".join(
            f"{share} of our {thing}s are {name}'s, {rate} of those are {fault}." for name, share, rate in written
        ),
        "tidy": sentence(f"of all {thing}s, {series([f'{share} come from {name}' for name, share, _ in written])}")
        + f" The probability of being {fault} is {series([f'{rate} for {name}' for name, _, rate in written])}.",
    }[voice.style]
    question = f"Which {source} did it most likely come from, and with what probability?"
    text = voice.message(f"One {thing}, picked at random, turned out to be {fault}.", facts, question)
    expect = Expectation(choice=best, value=chances[best], tolerance=chances[best] / 100, why=f"Bayes: {joint}")
    return Generated(text, _source_model(source, fault, rows), expect, chances)


def _source_model(source: str, fault: str, rows: list[tuple[str, int, int]]) -> Problem:
    inputs = {f"share_{name}": chance(share, f"share of {name}") for name, share, _ in rows}
    inputs |= {f"rate_{name}": chance(rate, f"{fault} rate of {name}") for name, _, rate in rows}
    by_source = [{"when": {source: name}, "chances": {"yes": f"rate_{name}", "no": "rest"}} for name, _, _ in rows]
    variables = {
        source: {"kind": "chance", "table": {name: f"share_{name}" for name, _, _ in rows}},
        fault: {"kind": "chance", "table": by_source},
    }
    return problem(inputs, variables, f"P({source} | {fault}=yes)")
