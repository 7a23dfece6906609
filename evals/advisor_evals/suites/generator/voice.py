"""How one imagined writer puts numbers and lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

STYLES = ("tidy", "table", "casual")

_CURRENCIES = {"USD": ("$", "dollars"), "EUR": ("€", "euros"), "GBP": ("£", "pounds")}
_DISTRACTIONS = (
    "There are {} of us on the team.",
    "We have been doing this for {} years.",
    "I need to report back in {} days.",
    "The write-up can be {} pages at most.",
)


@dataclass(frozen=True)
class Voice:
    style: str
    currency: str
    money_form: str
    chance_form: str
    aside: str  # A sentence with a number that has no bearing on the answer, or nothing.

    def money(self, amount: int) -> str:
        symbol, name = _CURRENCIES[self.currency]
        size = abs(amount)
        written = {
            "digits": f"{symbol}{size:,}",
            "k": f"{symbol}{size / 1000:g}k",
            "name": f"{size:,} {name}",
            "code": f"{self.currency} {size}",
        }[self.money_form]
        return "-" * (amount < 0) + written

    def chance(self, percent: int) -> str:
        ratio = Fraction(percent, 100)
        if self.chance_form == "ratio" and ratio.denominator <= 25:
            return f"{ratio.numerator} in {ratio.denominator}"
        return {"decimal": f"{percent / 100:g}", "word": f"{percent} percent"}.get(self.chance_form, f"{percent}%")

    def message(self, opening: str, *parts: str) -> str:
        opening = f"{opening} {self.aside}".strip()
        if self.style == "table":
            return "\n\n".join(filter(None, [opening, *parts]))
        text = " ".join(filter(None, [opening, *parts]))
        return text.lower().replace(self.currency.lower(), self.currency) if self.style == "casual" else text


def voice_for(style: str, random: Random) -> Voice:
    is_casual = style == "casual"
    return Voice(
        style=style,
        currency=random.choice(list(_CURRENCIES)),
        money_form=random.choice(["k", "k", "digits"] if is_casual else ["digits", "k", "name", "code"]),
        chance_form=random.choice(["sign", "ratio"] if is_casual else ["sign", "sign", "decimal", "word", "ratio"]),
        aside=random.choice(_DISTRACTIONS).format(random.randint(3, 19)) if random.random() < 0.5 else "",
    )


def table(rows: Sequence[Sequence[str]]) -> str:
    headings, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *body])


def series(items: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def split_hundred(parts: int, random: Random) -> list[int]:
    """Percentages in fives that add up to 100."""
    cuts = [0, *sorted(random.sample(range(10, 95, 5), parts - 1)), 100]
    return [cuts[at + 1] - cuts[at] for at in range(parts)]
