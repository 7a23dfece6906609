"""Read numbers as people write them: 1,234.50, 1.234,50 €, (12), 7%."""

from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
import polars as pl
from numpy.typing import NDArray

from causal_tools.data.columns import Kind
from causal_tools.errors import TableError
from causal_tools.language.distributions import Array

# Among words, only these mean that a value is missing: "none" and "-" may well be levels.
BLANKS = ("", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "nat", "null", "\\n", "(blank)", "?", ".")
GAPS = (*BLANKS, "none", "nil", "missing", "unknown", "-", "--", "---", "–", "—", "..", "...", "#div/0!")
_UNIT = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺%]|USD|EUR|GBP|JPY|INR|CHF|CAD|AUD|CNY|SEK|NOK|DKK|PLN|BRL|MXN|kr\.?|zł"
_FORMS = {
    ".": r"(?-u)^(?:(?:\d+|[1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:[ ']\d{3})+))(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$",
    ",": r"(?-u)^(?:(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?|,\d+)(?:[eE][-+]?\d+)?$",
}
_MEASURE = r"^(?<amount>[-+]?[$€£]?\d[\d.,]*) ?(?<unit>[\p{L}°][\p{L}°/]*)$"
_MULTIPLES = ("k", "K", "m", "M", "mn", "b", "B", "bn", "thousand", "million", "billion")
_FEW_MEASURES = 12
_EITHER_WAY = r"^[-+]?(?:\d+|[1-9]\d{0,2}\.\d{3})$"


class Unreadable(TableError):
    """A column cannot be used as it stands. The rest of its table can."""

    def __init__(self, message: str, kind: Kind) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True, eq=False)
class Cells:
    """A column as it was saved."""

    values: pl.Series
    lines: NDArray[np.integer[Any]]
    decimal: str | None = "."  # The mark that the rest of the table shows, if any.
    is_decimal_shown: bool = False  # False if the mark is only the custom for this kind of file.

    def refuse(self, is_bad: pl.Series, fault: str, kind: Kind = "number") -> NoReturn:
        bad = is_bad.fill_null(False).arg_true()
        others = f" ({len(bad) - 1:,} more like it)" if len(bad) > 1 else ""
        place = f"line {self.lines[bad[0]]} of the column {self.values.name!r}"
        raise Unreadable(f"{place} holds {self.values[bad[0]]!r:.60}{others}, {fault}", kind)


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Array
    unit: str | None = None
    notes: tuple[str, ...] = ()


def read_numbers(cells: Cells, *, must: bool = False) -> Numbers | None:
    """None if the column is mostly something else, unless it `must` hold numbers."""
    given = cells.values
    plain = given.cast(pl.Float64, strict=False)
    is_plain = plain.null_count() == given.null_count()
    if is_plain and given.dtype == pl.String and cells.decimal != ".":
        is_plain = not (given.str.contains(_EITHER_WAY).all() and given.str.contains(".", literal=True).any())
    numbers = Numbers(plain.to_numpy()) if is_plain else _written_numbers(cells, must)
    if numbers and (is_infinite := np.isinf(numbers.values)).any():
        cells.refuse(pl.Series(is_infinite), "which is not a finite number. Correct it, or empty the cell.")
    return numbers


def read_measures(cells: Cells) -> Numbers | None:
    """Numbers that carry a unit, such as 72 kg. A few such labels, as for doses, are levels instead."""
    pieces = cells.values.str.strip_chars().str.extract_groups(_MEASURE).struct.unnest()
    amounts, units = pieces["amount"], pieces["unit"]
    if units.count() * 2 <= cells.values.count() or amounts.n_unique() <= _FEW_MEASURES:
        return None
    unit: str = units.drop_nulls().mode().sort()[0]
    if unit in _MULTIPLES:
        cells.refuse(units == unit, "which may be short for a larger number. Write plain numbers.")
    if (units != unit).any():
        cells.refuse(units != unit, f"but others are in {unit}. Put the whole column in one unit.")
    numbers = _written_numbers(
        replace(cells, values=amounts.fill_null(cells.values).alias(cells.values.name)), must=True
    )
    return numbers and replace(numbers, unit=numbers.unit or unit)


def decimal_marks(texts: pl.Series) -> set[str]:
    """The marks that some cell can only be read with."""
    digits = _pieces(texts)["digits"]
    point, comma = (digits.str.contains(form) for form in _FORMS.values())
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def _pieces(texts: pl.Series) -> pl.DataFrame:
    text = pl.col("text").str.replace_many(["−", "–", "’", "\u00a0", "\u202f", "\u2009"], ["-", "-", "'", *"   "])
    bare = text.str.replace(_UNIT, "").str.strip_chars().str.strip_prefix("'")
    return pl.DataFrame({"text": texts}).select(
        unit=text.str.extract(f"({_UNIT})"),
        is_negative=bare.str.contains(r"^-|-$|^\(.*\)$"),
        # Accountants' formats show zero as a currency sign and a dash.
        digits=bare.str.replace(r"^\((.*)\)$|^[-+](.+)$|^(.+)-$", "${1}${2}${3}").str.strip_chars().replace("-", "0"),
    )


def _written_numbers(cells: Cells, must: bool) -> Numbers | None:
    texts = cells.values.str.strip_chars()
    is_gap = texts.str.to_lowercase().is_in(GAPS)
    gaps, texts = texts.filter(is_gap), texts.set(is_gap.fill_null(False), None)
    if not must and texts.count() and not texts.str.contains(r"\d").any():
        return None
    pieces = _pieces(texts)
    digits = pieces["digits"]
    fits = {mark: digits.str.contains(form) for mark, form in _FORMS.items()}
    is_number = fits["."] | fits[","]
    if not is_number.all():
        distinct = texts.filter(is_number).n_unique()
        if not must and is_number.sum() * 2 <= texts.count() and distinct <= max(2, texts.n_unique() / 2):
            return None
        cells.refuse(~is_number, "which is not a number like the rest. Correct it, or empty the cell.")
    if not must and not texts.count() and not gaps.str.to_lowercase().is_in(BLANKS).all():
        return None
    unit = _unit(cells, pieces)
    mark, notes = _decimal_mark(cells, digits, fits, unit)
    plain = digits.str.replace_all(r"[ ',]" if mark == "." else r"[ '.]", "").str.replace(",", ".", literal=True)
    if unit == "%":  # Moving the point in the text gives exactly the number that 0.071 would.
        plain = (plain + "e-2").zip_with(~plain.str.contains("[eE]"), (plain.cast(pl.Float64) / 100).cast(pl.String))
    values = plain.cast(pl.Float64).to_numpy() * np.where(pieces["is_negative"].fill_null(False), -1, 1)
    if odd := sorted(set(gaps.filter(~gaps.str.to_lowercase().is_in(BLANKS)))):
        notes += (f"In {texts.name}, {' and '.join(map(repr, odd))} counts as missing, not as zero.",)
    return Numbers(values + 0.0, unit, notes)


def _unit(cells: Cells, pieces: pl.DataFrame) -> str | None:
    units = pieces["unit"]
    if not units.count():
        return None
    unit: str = units.drop_nulls().mode().sort()[0]
    if (units != unit).any():
        cells.refuse(units != unit, f"but others are in {unit}. Put the whole column in one unit.")
    if unit == "%" and (is_bare := units.is_null() & pieces["digits"].str.contains("[1-9]")).any():
        cells.refuse(is_bare, "but others are percentages. Write % after all of them or none.")
    return unit


def _decimal_mark(
    cells: Cells, digits: pl.Series, fits: dict[str, pl.Series], unit: str | None
) -> tuple[str, tuple[str, ...]]:
    possible = [mark for mark in fits if fits[mark].all()]
    if not possible:
        usual = max(fits, key=lambda mark: fits[mark].sum())
        cells.refuse(~fits[usual], f"but others have {usual!r} as their decimal mark. Use one mark throughout.")
    is_marked = digits.str.contains("[.,]")
    if len(possible) == 1 or not is_marked.any():
        return possible[0], ()
    mark = "." if unit in ("$", "£") and not cells.is_decimal_shown else cells.decimal
    example = digits.filter(is_marked)[0]
    if mark is None:
        cells.refuse(
            is_marked,
            f"which could be {example.replace(',', '.')} or {example.replace(',', '').replace('.', '')}. "
            "Save the column without thousands separators and with other than three decimals, or save it as .xlsx.",
        )
    if mark == "." and not digits.str.contains(",", literal=True).any():
        return mark, ()
    thousands = "," if mark == "." else "."
    return mark, (f"In {cells.values.name}, {thousands!r} is read as separating thousands and {mark!r} decimals.",)
