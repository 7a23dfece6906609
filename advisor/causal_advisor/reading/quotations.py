"""Find a quotation in the user's text, and confirm that it reads to the value that is claimed for it."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from math import isclose

from causal_advisor.text.quantities import Quantity, find_quantities, scale_in
from causal_advisor.text.tables import PastedTable, TableCell, find_tables
from causal_advisor.text.words import likeness
from causal_tools.spec.inputs import Cell, Stated
from causal_tools.wording import listed, number

Span = tuple[int, int]

_LOSS = re.compile(
    r"\b(?:los[est]\w*|down|costs?|pa(?:y|ys|id)|minus|negative|deficit|out|owe\w*|fees?|drop\w*|f[ae]ll\w*)\b", re.I
)
# What sets "in thousands" and "($m)" apart from "a few thousand users".
_MARKS_A_SCALE = re.compile(r"(?i:\bin\b|dollar|euro|pound|per ?cent)|[($€£¥₹%]|000|\b[A-Z]{3}\b")
# Words that stand for a number without spelling it.
_CONVENTIONS: dict[str, tuple[float, ...]] = {
    r"equal\w*|even(?:ly)?|as likely|at random|fair": tuple(1 / count for count in range(2, 11)),
    r"nothing|nobody|zero|free|none|no|never|nil|even|worthless": (0,),
    r"certain\w*|always|all|every|sure|guaranteed|perfect\w*": (1,),
    r"years?|yearly|annual\w*|annum": (4, 12, 52, 365),
    r"quarters?|quarterly": (3,),
    r"die|dice": (6,),
    r"weeks?|weekly": (7,),
    r"days?|daily": (24,),
    r"hours?|hourly|minutes?": (60,),
    r"squared?|both|pair|couple|doubl\w+": (2,),
}


class Unsupported(ValueError):
    """The text does not bear out a stated number."""


@dataclass(frozen=True)
class UserText:
    text: str
    quantities: tuple[Quantity, ...]
    tables: tuple[PastedTable, ...]
    sentence_ends: tuple[int, ...]

    def spans_of(self, quote: str) -> list[Span]:
        """Where the words stand whole, allowing for spacing, letter case and the style of quotes and dashes."""
        words = r"\s+".join(re.escape(_plain(word)) for word in quote.split())
        whole = r"(?<![^\W\d])" * quote.strip()[:1].isalpha() + words + r"(?![^\W\d])" * quote.strip()[-1:].isalpha()
        return [match.span() for match in re.finditer(whole, _plain(self.text), re.I)] if words else []

    def quantities_in(self, spans: list[Span]) -> list[Quantity]:
        found: dict[Quantity, None] = {}
        for start, end in spans:
            first = bisect_right(self.quantities, start, key=lambda quantity: quantity.end)
            found |= dict.fromkeys(self.quantities[first : bisect_left(self.quantities, end, key=lambda q: q.start)])
        return list(found)

    def sentence_of(self, quantity: Quantity) -> Span:
        return self.sentences_around((quantity.start, quantity.end + 1))

    def sentences_around(self, span: Span, before: int = 0) -> Span:
        """The sentences that the span touches, and some before them."""
        ends = self.sentence_ends
        first = bisect_right(ends, span[0]) - 1
        for _ in range(before):
            first = max(bisect_right(ends, len(self.text[: ends[first]].rstrip()) - 1) - 1, 0)
        return ends[first], ends[min(bisect_left(ends, span[1]), len(ends) - 1)]

    def has(self, value: float) -> bool:
        return any(_same(abs(value), abs(known)) for q in self.quantities for known in (q.value, *q.parts))


def user_text(text: str) -> UserText:
    ends = (0, *(match.end() for match in re.finditer(r"[.?!]\s|\n", text)), len(text))
    return UserText(text, find_quantities(text), find_tables(text), ends)


def _plain(text: str) -> str:
    return text.translate(str.maketrans("‘’“”–—−", "''\"\"---"))


def _same(one: float, other: float) -> bool:
    return isclose(one, other, rel_tol=1e-9)


def confirm(text: UserText, source: Stated, value: float) -> tuple[float, list[Quantity]]:
    """The value as code reads it, and the quantities that give it. Raises Unsupported."""
    spans = _cell_spans(text, source.cell) if source.cell else text.spans_of(source.quote)
    if not spans:
        raise Unsupported(f"the words {source.quote!r} are not in the user's text. Copy them exactly")
    candidates, scale = text.quantities_in(spans), _scale(text, source.scale)
    may_be_a_loss = source.cell is None and _LOSS.search(source.quote) is not None
    matches = [(read, q) for q in candidates for read in _readings(q, scale, may_be_a_loss) if _agrees(read, value, q)]
    if matches:
        return matches[0][0], [quantity for _, quantity in matches]
    for words, values in _CONVENTIONS.items() if source.cell is None else ():
        meant = [known for known in values if isclose(known, value, rel_tol=0 if known % 1 == 0 else 1e-3)]
        if meant and re.search(rf"\b(?:{words})\b", source.quote, re.I):
            return float(meant[0]), []
    read = listed(number(_readings(quantity, scale, False)[0], 10) for quantity in candidates) or "no number"
    raise Unsupported(
        f"those words give {read}, not {number(value, 10)}. Give the value as written, in base units, "
        "and leave signs and arithmetic to the formulas"
    )


def _readings(quantity: Quantity, scale: float, may_be_a_loss: bool) -> list[float]:
    value = quantity.value if quantity.is_scaled or scale == 1 else float(f"{quantity.value * scale:.15g}")
    return [value, *quantity.parts, *[-value] * (may_be_a_loss and not quantity.is_signed)]


def _agrees(read: float, claimed: float, quantity: Quantity) -> bool:
    """A third cannot be written in full. The value that counts is the one that code reads."""
    return _same(read, claimed) or (
        quantity.form == "ratio" and read == quantity.value and isclose(read, claimed, rel_tol=1e-3)
    )


def _scale(text: UserText, words: str | None) -> float:
    if not words:
        return 1
    around = [text.text[max(start - 12, 0) : end + 12] for start, end in text.spans_of(words)]
    if not any(map(_MARKS_A_SCALE.search, around)) or (scale := scale_in(words)) is None:
        raise Unsupported(f"{words!r} is no scale in the user's text. Quote words such as 'in thousands', or give null")
    return scale


def _cell_spans(text: UserText, cell: Cell) -> list[Span]:
    """Rows that share a first cell are told apart by their next cells, as in "Drug, yes"."""
    scored: list[tuple[float, TableCell]] = []
    for table in text.tables:
        for row in table.rows:
            labels = [" ".join(part.text for part in row[:count]) for count in (1, 2, 3)]
            of_row = max(likeness(cell.row.replace(",", ""), label.replace(",", "")) for label in labels)
            scored += [
                (of_row * likeness(cell.column, heading.text), part)
                for heading, part in zip(table.header, row, strict=False)
            ]
    best = max((score for score, _ in scored), default=0)
    if not best:
        raise Unsupported(f"no pasted table has the row {cell.row!r} and the column {cell.column!r}. Copy both exactly")
    return [(part.start, part.end) for score, part in scored if score == best]
