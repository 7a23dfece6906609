"""The values that a reply gives: numbers, ranges and "don't know", and whether each can stand for an input."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.grounding import DOES_NOT_KNOW
from causal_advisor.text.quantities import Quantity, currency_in, find_quantities
from causal_tools.spec.inputs import PROBABILITY, Range
from causal_tools.wording import quoted

_LOW, _HIGH = r"(?:low(?:est)?|min(?:imum)?)", r"(?:high(?:est)?|max(?:imum)?)"
_LIKELY = r"(?:(?:most )?likely|likeliest|probably|best guess)"
_IS, _NEXT = r"(?: is| of)?[ :=]*", r" ?[,;/]? ?(?:and |but )?"
_SPAN = r"(?:between (?P<low>#) and|(?:(?:anywhere|somewhere) from )?(?P<start>#) ?(?:to|-|–)) ?(?P<high>#)"
# Each number stands as "#".
_RANGES = (
    rf"\b{_LOW}{_IS}(?P<low>#){_NEXT}(?:{_LIKELY}{_IS}(?P<likely>#){_NEXT})?{_HIGH}{_IS}(?P<high>#)",
    rf"{_SPAN}(?:{_NEXT}{_LIKELY}{_IS}(?P<likely>#))?",
)
_THREE = r"(?P<low>#) ?[,/ ] ?(?P<likely>#) ?[,/ ] ?(?P<high>#)"
_ZERO = ("nothing", "nil")


@dataclass(frozen=True)
class Said:
    start: int
    end: int
    text: str
    quantities: tuple[Quantity, ...] = ()  # None for "don't know"; else one, or low, [likely,] high.

    def value(self, sign: int = 1) -> float | Range | None:
        numbers = [sign * quantity.value + 0.0 for quantity in self.quantities][::sign]
        if len(numbers) < 2:
            return numbers[0] if numbers else None
        return Range(low=numbers[0], likely=numbers[1] if len(numbers) == 3 else None, high=numbers[-1])


def values_in(text: str, *, three_are_a_range: bool = True) -> list[Said]:
    quantities = [q for q in find_quantities(text) if not q.is_incidental or q.text.lower() in _ZERO]
    for free in re.finditer(r"(?<=\s)free\b(?![ -]\w)", text, re.IGNORECASE):
        quantities.append(Quantity(*free.span(), free[0], 0.0, "money"))
    quantities.sort(key=lambda quantity: quantity.start)
    outline, edges, at = "", [0], {}  # `edges` has the place in the text of each place in the outline.
    for quantity in (*quantities, None):
        end = quantity.start if quantity else len(text)
        outline += text[edges[-1] : end].replace("#", "?")
        edges += range(edges[-1] + 1, end + 1)
        if quantity:
            at[len(outline)] = quantity
            outline += "#"
            edges.append(quantity.end)
    found = [Said(*match.span(), match[0]) for match in DOES_NOT_KNOW.finditer(text)]
    for pattern in (*_RANGES, *[_THREE] * three_are_a_range):
        for match in re.finditer(pattern, outline, re.IGNORECASE):
            places = [match.start(end) for end in ("low", "start", "likely", "high") if match.groupdict().get(end)]
            start, end = edges[match.start()], edges[match.end()]
            is_a_move = re.search(r"\bfrom $", text[:start], re.IGNORECASE)  # "From 18k to 60k" is old, then new.
            if all(place in at for place in places) and not is_a_move:
                found.append(Said(start, end, text[start:end], tuple(at.pop(place) for place in places)))
    found += [Said(q.start, q.end, q.text, (q,)) for q in at.values()]
    return sorted(found, key=lambda said: said.start)


def require_clear(said: Said) -> None:
    numbers = [quantity.value for quantity in said.quantities]
    if any(quantity.is_ambiguous for quantity in said.quantities):
        raise Unclear(f"{quoted(said.text)} can be read in more than one way. What is it, written out in full?")
    if numbers != sorted(numbers):
        raise Unclear(f"The numbers in {quoted(said.text)} are out of order. What are they, from low to high?")
    if _mixes_scales(said.quantities):
        raise Unclear(f"Only some numbers in {quoted(said.text)} have a scale or a % sign. What is each in full?")


def misfit(said: Said, unit: str | None) -> str | None:
    """Why the value cannot be in this unit, if it cannot."""
    for quantity in said.quantities:
        text = quoted(quantity.text)
        if unit == PROBABILITY:
            if quantity.form == "money" or not 0 <= quantity.value <= 1:
                return f"{text} is not a chance. Write one between 0% and 100%, such as 30%, 0.3 or 3 in 10."
        elif unit and unit != "%" and quantity.form in ("percent", "ratio"):
            return f"{text} is a share, and this is an amount in {unit}."
        elif unit and quantity.unit and quantity.unit != (currency_in(unit) or unit.upper()):
            return f"{text} is in {quantity.unit}, and this is in {unit}. I do not convert between them."
    return None


def _mixes_scales(quantities: Sequence[Quantity]) -> bool:
    """As in "10, 20, 30k", where the k may be meant for all three."""
    scaled = [abs(q.value) for q in quantities if q.is_scaled]
    return bool(scaled) and any(0 < abs(q.value) <= max(scaled) / 100 and not q.is_scaled for q in quantities)
