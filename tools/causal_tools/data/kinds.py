"""Turn saved cells into a column of the right kind."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from causal_tools.data.columns import NO, YES, Column, Kind, folded, plain
from causal_tools.data.dates import read_dates
from causal_tools.data.frames import as_text
from causal_tools.data.numerals import BLANKS, Cells, Numbers, read_measures, read_numbers

_MOST_LEVELS = 1_000
_FEW_LEVELS = 12
_EXACT = 2**53  # Floats hold every whole number below this.
_MISSING_CODES = (-99, -999, -9999)
_UNTREATED = re.compile(
    r"(?:no|non|not|without)\b|(?:control|ctrl|placebo|baseline|holdout|none|nothing|before|pre|old|standard|usual|"
    r"un[a-z]+ed|inactive|absent|negative|fail|failed|failure|lost|loss|rejected|denied|declined|low|bad)\b"
)
_TREATED = re.compile(
    r"(?:treat|treated|treatment|test|variant|exposed|intervention|active|after|post|new|present|positive|"
    r"success|successful|pass|passed|won|win|admitted|accepted|approved|converted|recovered|cured|high|good)\b"
)


def read_column(cells: Cells) -> Column:
    name, dtype = cells.values.name, cells.values.dtype
    if not (dtype.is_numeric() or dtype in (pl.Date, pl.Datetime)):
        cells = replace(cells, values=as_text(cells.values))
    if cells.values.dtype == pl.String and _mixes_yes_and_one(cells.values):
        return _words(cells.values)
    if dtype not in (pl.Date, pl.Datetime) and (numbers := read_numbers(cells)):
        return number_column(name, numbers)
    if (days := read_dates(cells)) is not None:
        return Column(name, "date", days)
    if measures := read_measures(cells):
        return number_column(name, measures)
    return _words(cells.values)


def read_labels(cells: Cells) -> Column:
    """A column that only tells rows apart, so that 136A may stand among numbers and 007 keeps its zeros."""
    texts = as_text(cells.values).str.strip_chars()
    if cells.values.dtype.is_float():
        texts = texts.str.strip_suffix(".0")
    whole = texts.cast(pl.Int64, strict=False)
    if whole.cast(pl.String).eq_missing(texts).all() and (whole.abs() < _EXACT).all():
        return Column(texts.name, "number", whole.cast(pl.Float64).to_numpy())
    return _words(texts, are_ids=True)


def number_column(name: str, numbers: Numbers) -> Column:
    values, notes = numbers.values, numbers.notes
    low = np.fmin.reduce(values, initial=np.inf)
    if low in _MISSING_CODES and not ((values < 0) & (values > low)).any():
        notes += (f"In {name}, {low:g} is read as a number. If it stands for a missing value, empty those cells.",)
    return simplest(Column(name, "number", values, unit=numbers.unit, notes=notes))


def simplest(column: Column) -> Column:
    """Without the levels that do not occur, and binary if two values are left."""
    values = column.values
    if column.kind == "number":
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        low, high = (0, 1) if low == high and low in (0, 1) else (low, high)
        if low >= high or ((values > low) & (values < high)).any():
            return column
        coded = np.where(np.isnan(values), np.nan, values == high)
        return replace(column, kind="binary", values=coded, levels=(plain(low), plain(high)))
    if column.kind not in ("category", "text"):
        return column
    present = np.flatnonzero(np.bincount(values[~np.isnan(values)].astype(np.intp))).tolist()
    if len(present) == 2:
        present.sort(key=lambda at: _rank(column.levels[at]))
    elif len(present) == len(column.levels):
        return column
    positions = np.full(len(column.levels) + 1, np.nan)
    positions[present] = range(len(present))
    return replace(
        column,
        kind="binary" if len(present) == 2 else column.kind,
        values=positions[np.nan_to_num(values, nan=-1).astype(np.intp)],
        levels=tuple(column.levels[at] for at in present),
    )


def is_ordered(column: Column) -> bool:
    """Whether more than the alphabet says which of two levels is the higher."""
    low, high = column.levels
    is_numbered = re.sub(r"[-\d.]+", "", folded(low)) == re.sub(r"[-\d.]+", "", folded(high))
    return is_numbered or _rank(low)[0] != _rank(high)[0]


def _rank(level: str) -> tuple[int, list[str]]:
    """The level that ranks higher is coded 1. Digits are padded, so that v10 comes after v9."""
    words = folded(level).replace("_", " ")
    is_low = words in NO or _UNTREATED.match(words)
    lean = -1 if is_low else int(words in YES or bool(_TREATED.match(words)))
    return lean, [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", words)]


def _mixes_yes_and_one(texts: pl.Series) -> bool:
    if texts.head(200).n_unique() > _FEW_LEVELS:
        return False
    spellings = set(texts.drop_nulls().unique().head(100).str.strip_chars().str.to_lowercase()) - set(BLANKS)
    return _are_yes_and_no(spellings) and not spellings <= {"0", "1"}


def _are_yes_and_no(spellings: set[str]) -> bool:
    """T and F alone may be anything, such as a sex."""
    return spellings <= (YES | NO) - (set() if {"true", "false"} & spellings else {"t", "f"})


def _words(texts: pl.Series, *, are_ids: bool = False) -> Column:
    """Spellings that differ only in case or spacing are one level, named by the commonest of them."""
    name = texts.name
    label = pl.col("text").str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars()
    key = pl.col("label").str.normalize("NFKC").str.replace_all("’", "'").str.to_lowercase().str.strip_suffix(".")
    if are_ids:  # In a generated key, case matters.
        key = pl.when(label.str.contains(r"^[A-Za-z0-9]{11,}$") & label.str.contains(r"\d")).then(label).otherwise(key)
    spellings = texts.rename("text").drop_nulls().value_counts().with_columns(label=label).with_columns(key=key)
    kept = spellings.filter(~pl.col("key").is_in(BLANKS))
    notes: tuple[str, ...] = ()
    are_codes = kept.height > 1 and kept["label"].str.contains("^[A-Z]{2,5}$").all()
    if are_codes and "NA" in spellings["label"] and not _are_yes_and_no(set(kept["key"])):
        kept = spellings.filter(~pl.col("key").is_in(BLANKS) | (pl.col("label") == "NA"))
        notes = (f"In {name}, NA is read as a code like the others. If it means missing, empty those cells.",)
    kept = kept.sort("key", "count", "label", descending=[False, True, False])
    levels = kept.unique("key", keep="first", maintain_order=True)
    if 0 < levels.height <= _FEW_LEVELS and _are_yes_and_no(set(levels["key"])):
        labels = (
            next(
                iter(
                    kept.filter(pl.col("key").is_in(side)).sort("count", descending=True, maintain_order=True)["label"]
                ),
                usual,
            )
            for side, usual in ((list(NO), "no"), (list(YES), "yes"))
        )
        return Column(name, "binary", _coded(texts, kept["text"], kept["key"].is_in(list(YES))), tuple(labels))
    is_text = levels.height > min(_MOST_LEVELS, max(_FEW_LEVELS, texts.count() / 2))
    kind: Kind = "text" if is_text else "category"
    values = _coded(texts, kept["text"], kept["key"].rle_id())
    return simplest(Column(name, kind, values, tuple(levels["label"]), notes=notes))


def _coded(texts: pl.Series, spellings: pl.Series, codes: pl.Series) -> np.typing.NDArray[np.float64]:
    if spellings.is_empty():
        return np.full(len(texts), np.nan)
    return texts.replace_strict(spellings, codes.cast(pl.Float64), default=None).to_numpy()
