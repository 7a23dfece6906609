"""Read dates as days since 1970. The order of day and month is never guessed."""

import numpy as np
import polars as pl

from causal_tools.data.numerals import GAPS, Cells
from causal_tools.language.distributions import Array

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY, _MONTH, _YEAR = r"(?<day>\d\d?)(?:st|nd|rd|th)?", r"(?<month>\d\d?)", r"(?<year>\d{4}|\d\d)"
_TIME = (
    r"(?:(?:t|,? +)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))? ?(?<half>[ap]m)?"
    r" ?(?:z|utc|(?<zone>[-+]\d\d):?(?<zone_minute>\d\d)?)?)?"
)
_CLEAR = (
    rf"(?<year>\d{{4}})[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_DAY}\.?[- /]{_NAME}[- /,]+{_YEAR}",
    rf"{_NAME} {_DAY},? {_YEAR}",
    rf"{_DAY}\.{_MONTH}\.(?<year>\d{{4}})",
    rf"(?<year>(?:19|20)\d\d)[-/]{_MONTH}(?<day>)",
    rf"{_NAME}[- ](?<year>\d{{4}})(?<day>)",
)
_DAY_FIRST, _MONTH_FIRST = rf"{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}", rf"{_MONTH}[-/]{_DAY}[-/]{_YEAR}"
_ANY = rf"^\d+[-/.]\d+[-/.]\d|^(?:19|20)\d\d[-/]\d\d?$|^(?:\d+\w*\.?[- /])?{_NAME}[- /,]+\d"
_MEND = "Write the dates as 2024-03-31."


def read_dates(cells: Cells) -> Array | None:
    """None if the column is mostly something else."""
    if cells.values.dtype in (pl.Date, pl.Datetime):
        local = cells.values.dt.replace_time_zone(None) if cells.values.dtype == pl.Datetime else cells.values
        return np.asarray(local.dt.epoch("ms").to_numpy() / 86_400_000)
    texts = cells.values.str.strip_chars().str.to_lowercase()
    texts = texts.set(texts.is_in(GAPS).fill_null(False), None)
    if texts.str.contains(_ANY).sum() * 2 <= texts.count():
        return None
    distinct = texts.drop_nulls().unique()
    clear = pl.select(pl.coalesce(_days(distinct, form) for form in _CLEAR)).to_series()
    readings = [clear.fill_null(_days(distinct, form)) for form in (_DAY_FIRST, _MONTH_FIRST)]
    best, other = (texts.replace_strict(distinct, days) for days in sorted(readings, key=pl.Series.null_count))
    if best.count() * 2 <= texts.count():
        return None
    if best.count() < texts.count():
        cells.refuse(best.is_null() & texts.is_not_null(), f"which is not a date like the rest. {_MEND}", "date")
    if other.count() == best.count() and (best != other).any():
        cells.refuse(best != other, f"which could have the day or the month first. {_MEND}", "date")
    return np.asarray(best.to_numpy(), dtype=np.float64)


def _days(texts: pl.Series, form: str) -> pl.Series:
    def part(name: str, default: int = 0) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False).fill_null(default)

    month = pl.col("month").replace(list(_MONTHS), [str(at) for at in range(1, 13)])
    year = part("year") + pl.when(part("year") < 69).then(2000).when(part("year") < 100).then(1900).otherwise(0)
    date = pl.format("{}-{}-{}", year.cast(int), month, part("day", 1).cast(int)).str.to_date("%Y-%m-%d", strict=False)
    hour = pl.when(pl.col("half").is_null()).then(part("hour"))
    hours = hour.otherwise(part("hour") % 12 + 12 * (pl.col("half") == "pm")) - part("zone")
    minutes = part("minute") - part("zone").sign() * part("zone_minute")
    seconds = date.cast(pl.Int64) * 86_400 + hours * 3600 + minutes * 60 + part("second")
    found = texts.str.extract_groups(f"^{form}{_TIME}$").struct.unnest().select(seconds).to_series()
    return pl.Series(found.to_numpy() / 86_400, nan_to_null=True)
