"""Numbers and lists as people read them."""

from collections.abc import Iterable
from math import floor, log10

from causal_tools.spec.inputs import PROBABILITY, Distribution, Input, Range

_SYMBOLS = {"usd": "$", "dollars": "$", "dollar": "$", "eur": "€", "euros": "€", "gbp": "£", "jpy": "¥", "inr": "₹"}
_AS_GIVEN = 12  # Digits enough to show a user's number unrounded.


def number(value: float, digits: int = 5) -> str:
    """Round to significant digits, keeping every digit before the point."""
    if value == 0 or not 1e-7 <= abs(value) < 1e15:
        return f"{value + 0:.{digits}g}"
    text = f"{value:,.{max(0, digits - 1 - floor(log10(abs(value))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(share: float) -> str:
    """Three digits, and more where those would round a doubt into a certainty."""
    digits = 3
    while digits < 12 and share < 1 - 1e-12 and number(100 * share, digits) == "100":
        digits += 1
    return f"{number(100 * share, digits)}%"


def is_currency(unit: str | None) -> bool:
    return unit is not None and (
        unit.casefold() in _SYMBOLS or unit[-1:] in tuple("$€£¥₹") or (len(unit) == 3 and unit.isupper())
    )


def amount(value: float, unit: str | None = None, digits: int | None = None) -> str:
    """`digits` overrides the usual rounding, which keeps cents where they matter."""
    if unit in (PROBABILITY, "%"):
        return percent(value)
    symbol = _SYMBOLS.get(unit.casefold(), unit if unit[-1] in "$€£¥₹" else None) if unit else None
    if symbol is None:
        return number(value, digits or 5) + (f" {unit}" if unit else "")
    size = abs(value)
    text = number(size, digits or (3 if size < 1 else 5))
    if not digits and 1 <= size < 10_000:
        text = f"{size:,.2f}".removesuffix(".00")
    text += "0" * (text[-2:-1] == ".")
    return f"{'-' if value < 0 else ''}{symbol}{text}"


def threshold(value: float, unit: str | None) -> str:
    """Keeps the decimal of 18.0%, which tells a computed threshold from a round guess."""
    text = amount(value, unit)
    return f"{text[:-1]}.0%" if unit == PROBABILITY and "." not in text else text


def input_value(given: Input) -> str:
    match given.value:
        case None:
            return "not given"
        case Range(low=low, likely=likely, high=high):
            span = f"{amount(low, given.unit)} to {amount(high, given.unit)}"
            return span if likely is None else f"{span}, likeliest {amount(likely, given.unit)}"
        case Distribution(family=family, parameters=parameters):
            return f"{family}({', '.join(map(number, parameters))})"
        case value:
            return f"{number(100 * value, 6)}%" if given.unit == PROBABILITY else amount(value, given.unit, _AS_GIVEN)


def listed(items: Iterable[str], joiner: str = "and", most: int = 12) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capitalised(text: str) -> str:
    """Raise the first letter only, unless the word has a case of its own, as iPhone has."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def quoted(text: str) -> str:
    return f"“{text}”"
