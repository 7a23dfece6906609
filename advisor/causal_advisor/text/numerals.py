"""The vocabulary of numbers: digits with their separators, number words, scale words and currencies."""

import re
from collections.abc import Iterable

SCALES = {
    **dict.fromkeys(("k", "thousand", "thousands", "grand"), 1e3),
    **dict.fromkeys(("m", "mm", "mn", "mil", "million", "millions"), 1e6),
    **dict.fromkeys(("b", "bn", "billion", "billions"), 1e9),
    "hundred": 1e2,
    "hundreds": 1e2,
    "lakh": 1e5,
    "lakhs": 1e5,
    "crore": 1e7,
    "crores": 1e7,
    "trillion": 1e12,
}
SYMBOLS = {
    "us$": "USD", "a$": "AUD", "au$": "AUD", "c$": "CAD", "ca$": "CAD", "nz$": "NZD", "hk$": "HKD", "s$": "SGD",
    "r$": "BRL", "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW",
}  # fmt: skip
CODES = (
    "USD", "EUR", "GBP", "JPY", "INR", "AUD", "CAD", "NZD", "CHF", "CNY", "SEK", "NOK", "DKK", "BRL", "MXN", "ZAR",
    "SGD", "HKD", "PLN", "KRW",
)  # fmt: skip
CURRENCIES = {
    **SYMBOLS,
    **{code.lower(): code for code in CODES},
    "dollar": "USD",
    "dollars": "USD",
    "bucks": "USD",
    "euro": "EUR",
    "euros": "EUR",
    "yen": "JPY",
    "rupees": "INR",
    "pounds": "GBP",
    "quid": "GBP",
    "francs": "CHF",
    "swiss francs": "CHF",
    "us dollars": "USD",
    "canadian dollars": "CAD",
    "australian dollars": "AUD",
    "yuan": "CNY",
}
_UNITS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SMALL = {word: value for value, word in enumerate(_UNITS)} | {word: 20 + 10 * i for i, word in enumerate(_TENS)}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these words."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


_BELOW_100 = rf"(?:{any_of(_TENS)}(?:[- ]{any_of(_UNITS[1:10])}\b)?|{any_of(_UNITS)})\b"
_BELOW_1000 = rf"(?:(?:a|{_BELOW_100}) hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_GROUP = rf"(?:{_BELOW_1000}(?: and a half)?|half a|a) (?:thousand|million|billion)\b"
SPELLED = rf"(?:{_GROUP}(?: {_GROUP}){{0,2}}(?: (?:and )?{_BELOW_1000})?|{_BELOW_1000}(?: and a half\b)?)"


def spelled_value(words: str) -> float:
    """The value of words that match SPELLED."""
    total = group = 0.0
    for word in re.split(r"[- ]", words.lower().replace("and a half", "half").replace("half a", "half")):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in SCALES:
            total, group = total + (group or 1) * SCALES[word], 0
        else:
            group += 0.5 if word == "half" else SMALL.get(word, 0)
    return total + group


def digits_value(digits: str, is_money: bool) -> tuple[float, bool]:
    """The likeliest value of a run of digits and separators, and whether it could be read to another."""
    if re.fullmatch(r"\d*\.?\d+(?:[eE][-+]?\d+)?", digits):
        return float(digits), is_money and bool(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits))
    if re.fullmatch(r"[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[,'’\u202f\u2009]\d{3})+)(?:\.\d+)?", digits):
        return float(re.sub(r"[^\d.]", "", digits)), False
    if re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?", digits):
        return float(digits.replace(".", "").replace(",", ".")), False
    if re.fullmatch(r"\d+(?: \d{3})*(?:[.,]\d+)?", digits):
        return float(digits.replace(" ", "").replace(",", ".")), True
    return float(re.split(r"\D", "0" + digits)[0]), True
