"""Numbers as people write them: $1.2M, 40k, 12%, 1 in 5, fifty-fifty."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from causal_advisor.text.numerals import (
    CODES,
    CURRENCIES,
    PARTS,
    SCALES,
    SMALL,
    SPELLED,
    SYMBOLS,
    any_of,
    digits_value,
    spelled_value,
)
from causal_advisor.text.tables import find_tables


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    text: str
    value: float  # In base units, with its written sign: "-$18k" is -18000, "40%" and "2 in 5" are 0.4.
    form: Literal["money", "percent", "ratio", "plain"]
    unit: str | None = None  # The currency code of money.
    parts: tuple[float, ...] = ()  # The two counts of a ratio such as "48 out of 1,020".
    is_signed: bool = False  # Written with + or -, or in an accountant's brackets.
    is_scaled: bool = False  # Carries its own k, M, million or %, so no scale from elsewhere applies.
    is_ambiguous: bool = False  # Could be read to another value, as "1.250" could.
    is_incidental: bool = False  # A word that is often no quantity at all: "one", "nothing", "half", "twice".


_LOOSE = {"nothing": 0.0, "nil": 0.0, "twice": 2.0, "double": 2.0, "triple": 3.0, "a dozen": 12.0}
_GLYPHS = {"½": 1 / 2, "⅓": 1 / 3, "⅔": 2 / 3, "¼": 1 / 4, "¾": 3 / 4}
_SAME_WIDTH = str.maketrans({"\u00a0": " ", "−": "-", "‐": "-", "‑": "-", "‒": "-", "–": "-", "－": "-", "％": "%"})
_DIGITS = r"""(?:[0-9]{1,3}(?:[ ][0-9]{3}(?![0-9%]|[.,][0-9]{3})){1,5}(?:[.,][0-9]{1,9})?
    | [0-9]{1,30}(?:\.[0-9]{1,30})?e[-+]?[0-9]{1,2}\b
    | [0-9]{1,30}(?:[.,][0-9]{1,30}|['’\u202f\u2009][0-9]{3}){0,8} | \.[0-9]{1,30})"""
_SCALE_WORDS = any_of(word for word in SCALES if len(word) > 2)
_SPACED = {"spelled": SPELLED.replace(" ", "[ ]").replace("[-[ ]]", "[- ]"), "loose": any_of(_LOOSE)}
_NUMBER = re.compile(
    rf"""(?<!\w)(?:
      (?P<even>(?:fifty[-/ ]fifty|50[-/:]50)\b(?!%|[.,][0-9])|even[ ](?:odds|chances?)\b)
    | (?P<toss>(?:coin[- ](?:flip|toss)|toss-?up)\b)
    | (?!half[ ]a[ ]{_SCALE_WORDS})
      (?P<fraction>(?:(?P<count>an?|one|{any_of(SMALL)}(?![- ]half))[- ](?P<part>{any_of(PARTS)})s?|half)\b)
      (?P<of_percent>[ ](?:(?:of[ ])?(?:a|one)[ ])?per[ ]?cent\b)?
    | (?P<glyph>{any_of(_GLYPHS)}) | (?P<loose>{_SPACED["loose"]}\b)
    | (?P<sign>[-+]|minus[ ]|negative[ ](?={any_of(SYMBOLS)}))?
      (?:(?P<before>{any_of([*SYMBOLS, *CODES])})[ ]?(?P<inner_sign>[-+])?)?
      (?:(?P<digits>{_DIGITS})|(?P<spelled>{_SPACED["spelled"]}))
      (?:(?P<percent>[ ]?%|[ -]?(?:per[ ]?cent|pct|percentage[ ]points?)\b)
        | (?P<cents>[ ]cents?\b|¢)
        | (?:(?P<scale>(?:[ -]?{_SCALE_WORDS}|[ ]?(?:k|bn|mn|(?-i:MM?))|mm?|b))\b)?
          (?(before)(?:[ ](?P<code>{any_of(CODES)})\b)?
            |(?:[ ]?(?P<after>{any_of(CURRENCIES)})(?![\w]|[-+.][0-9]|(?<=[$€£¥₹])[ ][0-9]))?))
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_RATIO_LINK = re.compile(r" ?/ ?|-in-|(?: [a-z]+)? (?:in|out of|per)(?: every)? | of(?: every)? ", re.IGNORECASE)
_LONG_LINK = re.compile(r" (?!of )[a-z]+ (?!out )[a-z]+ in(?: every)? ")  # "One used car in five".
_LIST_NUMBER = re.compile(r"^[ \t]{0,8}(?:[-*•] )?(?:\(?[0-9]{1,2}\)|[0-9]{1,2}\.)(?=[ \t]+\S)", re.MULTILINE)
_INLINE_NUMBER = re.compile(r"(?<!\S)\(?([1-9])\)(?= \w)")
_ARGUMENTS = re.compile(r"(?<=[A-Za-z]\()[0-9.]{1,9},[0-9.]{1,9}(?=\))")


@lru_cache(maxsize=256)
def find_quantities(text: str) -> tuple[Quantity, ...]:
    """Every quantity in the text, in order and without overlap. Pass the whole text: its tables affect the reading."""
    plain = _without_numbering(text.translate(_SAME_WIDTH))
    found: list[Quantity] = []
    for start, end, is_cell in _stretches(text):
        stretch = plain[start:end]
        numbers = _ranges(_ratios([_number(match) for match in _NUMBER.finditer(stretch)], stretch), stretch)
        if is_cell and len(numbers) == 1:
            numbers = [_as_whole_cell(numbers[0], stretch)]
        for number in numbers:
            first, last = start + number.start, start + number.end
            found.append(replace(number, start=first, end=last, text=text[first:last]))
    return tuple(found)


def scale_in(words: str) -> float | None:
    """The factor that words such as "in $ thousands", "(£m)" or "in percent" apply to numbers elsewhere."""
    words = re.sub(r"(?<![0-9,.])(?:1,)?000'?s\b|(?<=[$€£¥₹('’])000\b", " thousands ", words.lower())
    words = _NUMBER.sub(" ", words)  # The k of "40k" scales nothing else.
    money = any_of([*SYMBOLS, *map(str.lower, CODES)])
    short = re.findall(rf"(?:{money} ?|\(|\bin )(k|mm?|mn|bn?)\b|\b(k|m|bn) ?{money}", words)
    names = [*re.findall(rf"\b{_SCALE_WORDS}\b", words), *(before or after for before, after in short)]
    factors = {SCALES[name] for name in names if name != "grand"}
    if re.search(r"\b(?:tens|hundreds) of\b", words):
        return None
    if re.search(r"%|\bper ?cent(?:ages?)?\b", words):
        factors.add(0.01)
    return factors.pop() if len(factors) == 1 else None


def currency_in(words: str) -> str | None:
    """The one currency that the words name, if there is just one."""
    names = re.findall(rf"(?<![a-z]){any_of(CURRENCIES)}(?:(?<![a-z])|(?![a-z]))", words.lower())
    codes = {CURRENCIES[name] for name in names}
    return codes.pop() if len(codes) == 1 else None


def _without_numbering(text: str) -> str:
    """Blank out list numbers, and part the arguments of Beta(2,5), keeping every position."""
    text = _LIST_NUMBER.sub(lambda match: " " * len(match[0]), text)
    text = _ARGUMENTS.sub(lambda match: match[0].replace(",", ";"), text)
    marks = [match[1] for match in _INLINE_NUMBER.finditer(text)]
    if len(marks) > 1 and "123456789".startswith("".join(marks)):
        return _INLINE_NUMBER.sub(lambda match: " " * len(match[0]), text)
    return text


def _stretches(text: str) -> Iterator[tuple[int, int, bool]]:
    """Table cells and the text between them, so that no number runs from one cell into the next."""
    position = 0
    for table in find_tables(text):
        for cell in (cell for row in (table.header, *table.rows) for cell in row):
            yield position, cell.start, False
            yield cell.start, cell.end, True
            position = cell.end
    yield position, len(text), False


def _times(value: float, factor: float) -> float:
    return float(Decimal(repr(value)) * Decimal(repr(factor)))  # So that 1.1M is 1100000, to the last bit.


def _number(match: re.Match[str]) -> Quantity:
    found = Quantity(match.start(), match.end(), match[0], 0.5, "ratio", is_scaled=True)
    following = match.string[match.end() : match.end() + 12].lower()
    if match["even"] or match["toss"]:
        return replace(found, is_incidental=bool(match["toss"]))
    if match["glyph"]:
        return replace(found, value=_GLYPHS[match["glyph"]])
    if match["loose"]:
        return replace(found, value=_LOOSE.get(match["loose"].lower(), 0.0), form="plain", is_incidental=True)
    if match["fraction"]:
        count = SMALL.get((match["count"] or "").lower())
        value = (count or 1) / PARTS.get((match["part"] or "").lower(), 2)
        if match["of_percent"]:
            return replace(found, value=value / 100, form="percent")
        # "20k a quarter" and "a third option" hold no fraction.
        return replace(found, value=value, is_incidental=not (count or (match["part"] and following[:4] == " of ")))
    return _signed(_magnitude(match, following), match)


def _magnitude(match: re.Match[str], following: str) -> Quantity:
    currency = CURRENCIES.get((match["code"] or match["before"] or match["after"] or "").lower())
    scale = (match["scale"] or "").strip(" -")
    if match["digits"]:
        value, is_ambiguous = digits_value(match["digits"], is_money=bool(currency) and not scale)
        is_scaled, is_incidental = bool(scale), bool(re.match(r"(?:st|nd|rd|th)\b", following))
    else:
        value, is_ambiguous = spelled_value(match["spelled"]), False
        is_scaled, is_incidental = bool(scale) or value >= 1000, match[0].lower() == "one"
    # With no currency, 5m may be metres or minutes. Digits that run on were too many to read.
    is_ambiguous |= (scale in ("m", "mm", "b", "B") and not currency) or bool(re.match(r"[0-9½⅓⅔¼¾]", following))
    found = Quantity(match.start(), match.end(), match[0], value, "plain", is_ambiguous=is_ambiguous)
    if match["percent"]:
        return replace(found, value=_times(value, 0.01), form="percent", is_scaled=True)
    if match["cents"]:
        return replace(found, value=_times(value, 0.01), form="money", unit=currency or "USD", is_scaled=True)
    found = replace(found, value=_times(value, SCALES.get(scale.lower(), 1.0)), is_scaled=is_scaled)
    return replace(found, form="money", unit=currency) if currency else replace(found, is_incidental=is_incidental)


def _signed(found: Quantity, match: re.Match[str]) -> Quantity:
    sign = match["inner_sign"] or match["sign"]
    before = match.string[max(0, match.start() - 1) : match.start()]
    if not sign:
        return found
    if not match["inner_sign"] and before and before in "%)-$€£":  # The dash of "10%-20%", or of "--".
        return replace(found, start=found.start + len(sign))
    # At the start of a line, "-4%" may be a bullet with no space after it.
    may_be_bullet = sign == "-" and before == "\n" and not match["inner_sign"]
    value = found.value if sign == "+" else -found.value + 0.0
    return replace(found, value=value, is_signed=True, is_ambiguous=found.is_ambiguous or may_be_bullet)


def _ratios(numbers: list[Quantity], text: str) -> list[Quantity]:
    joined: list[Quantity] = []
    for whole in numbers:
        part = joined[-1] if joined else None
        if part is None or not _is_ratio(part, text[part.end : whole.start], whole):
            joined.append(whole)
            continue
        # "40/60" may be a split, and "2 in 5 years" a count.
        is_split = "/" in text[part.end : whole.start] and part.value + whole.value == 100
        is_count = part.value != 1 and bool(re.match(r" (?:year|month|week)s", text[whole.end : whole.end + 8]))
        is_ambiguous = part.is_ambiguous or whole.is_ambiguous or is_split or is_count
        ratio = Quantity(part.start, whole.end, "", part.value / whole.value, "ratio", parts=(part.value, whole.value))
        joined[-1] = replace(ratio, is_scaled=True, is_ambiguous=is_ambiguous)
    return joined


def _is_ratio(part: Quantity, link: str, whole: Quantity) -> bool:
    are_counts = part.form == whole.form == "plain" and not (part.is_signed or whole.is_signed)
    is_year = link.endswith("in ") and bool(re.fullmatch(r"19\d\d|20(?!00)\d\d", whole.text))
    is_word = part.text.lower() in _LOOSE or whole.text.lower() in _LOOSE
    is_part = 0 <= part.value <= whole.value and whole.value > 1
    is_linked = bool(_RATIO_LINK.fullmatch(link) or (part.value == 1 and _LONG_LINK.fullmatch(link)))
    is_member = part.text.lower() == "one" and link == " of " and whole.text.isalpha()  # "One of three causes".
    return are_counts and is_part and is_linked and not (is_year or is_word or is_member)


def _ranges(numbers: list[Quantity], text: str) -> list[Quantity]:
    """In "$40-60k" and "10 to 20%" each end lends the other its currency, scale or percent sign."""
    for index in range(len(numbers) - 1):
        low, high = numbers[index : index + 2]
        link = text[low.end : high.start]
        is_between = link == " and " and text[max(0, low.start - 8) : low.start].lower() == "between "
        if not (link in ("-", " to ") or is_between) or low.is_scaled or low.is_incidental or high.form == "ratio":
            continue
        written = re.search(r"[0-9][0-9,]*\.?[0-9]*", high.text)
        size = float(written[0].replace(",", "")) if written else 0.0
        if not 0 < low.value < size or (low.unit and high.form == "percent"):
            continue
        factor = float(f"{abs(high.value) / size:.1g}")
        unit = low.unit or high.unit
        form = "money" if unit else high.form
        numbers[index] = replace(low, value=_times(low.value, factor), form=form, unit=unit, is_scaled=high.is_scaled)
        numbers[index + 1] = replace(high, form=form, unit=high.unit or unit)
    return numbers


def _as_whole_cell(number: Quantity, cell: str) -> Quantity:
    """An accountant's (18) is negative, and so is a sign set apart from its number, where they fill a cell."""
    before, after = cell[: number.start].replace(" ", ""), cell[number.end :].strip()
    symbol = before.strip("(-—")
    if number.is_signed or (symbol and symbol not in SYMBOLS) or number.form == "ratio":
        return number
    is_bracketed = "(" in before and after[:1] == ")" and after[1:].lower() in ("", *SCALES)
    if not is_bracketed and not (before in ("-", "—") and not after):
        return number
    value = _times(-number.value, SCALES.get(after[1:].lower(), 1.0)) + 0.0
    number = replace(number, form="money", unit=SYMBOLS[symbol]) if symbol else number
    return replace(
        number, start=0, end=len(cell), value=value, is_signed=True, is_scaled=number.is_scaled or len(after) > 1
    )
