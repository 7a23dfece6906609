"""Tell the columns that say who a row is about from those that describe it."""

import re
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.wording import listed

if TYPE_CHECKING:
    from causal_tools.data.table import Table

_WHO = (
    "account|buyer|client|clinic|cluster|company|customer|dealer|doctor|driver|employee|family|farm|firm|"
    "hospital|household|individual|member|outlet|participant|patient|person|player|pupil|respondent|restaurant|"
    "seller|shop|store|student|subject|subscriber|supplier|teacher|unit|user|vendor|village|visitor|worker"
)
# As often covariates as units: `school` may be years of schooling.
_WHERE = "branch|city|class|classroom|country|county|district|market|province|region|school|site|state|team|town"
_TRAIT = "age|arm|campaign|category|channel|condition|education|gender|group|plan|race|segment|status|treatment|type"
_WHEN = "date|day|hour|month|period|quarter|round|t|time|visit|wave|week|year|yr"
_SUFFIX = "id|uuid|guid|key|code|no|nr|num|number|name"
_WHO_ID = re.compile(rf"(?:{_WHO}) ?(?:{_SUFFIX})|[puh]?id|hhid|seqn")
_ID = re.compile(rf"{_WHO_ID.pattern}|(?:.* )?(?:id|uuid|guid)|id .*|(?:{_WHERE}|device|order|session)id")
_PLACE = re.compile(rf"(?:{_WHERE})(?: (?:{_SUFFIX}))?")
_DESCRIPTION = re.compile(rf"(?:.* )?(?:{_TRAIT}|{_WHEN}|variant)(?: (?:{_SUFFIX}))?")
_PRIVATE = re.compile(r"(?:.* )?(?:name|surname|e ?mail|phone|mobile|address|ssn|iban|passport|postcode|zip)(?: .*)?")
_INDEX = re.compile(r"column 1|unnamed 0|index|rownames?|rows?|row (?:id|no|number)|obs|index level 0|")
_FEWEST_UNITS = 5
_MANY_UNITS = 20


def words_of(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def is_named_as_id(name: str) -> bool:
    """Whether the values would point to a person or a row, were they shown."""
    words = words_of(name)
    return not _DESCRIPTION.fullmatch(words) and any(re.fullmatch(p, words) for p in (_ID, _PRIVATE, _INDEX, _WHO))


def is_row_index(column: Column) -> bool:
    """Row numbers, which may have been shuffled or thinned out since."""
    values = np.sort(column.numbers() if column.kind == "binary" else column.values)
    if column.kind not in ("number", "binary") or not (np.diff(values) >= 1).all():
        return False
    is_counting = len(values) > 3 and values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return bool(is_counting or _INDEX.fullmatch(words_of(column.name)))


def possible_units(table: "Table", used: Collection[str]) -> list[str]:
    """By name, and the first column, which in a panel is the unit whatever it is called."""
    by_name = rf"{_ID.pattern}|{_WHO}|{_PLACE.pattern}"
    names = [name for name in table.names if not _DESCRIPTION.fullmatch(words_of(name))]
    first = next((name for name in table.names if not _INDEX.fullmatch(words_of(name))), None)
    return [
        name
        for name in names
        if re.fullmatch(by_name, words_of(name))
        or (name == first and name not in used and _is_panel_key(table.sample_or_labels(name)))
    ]


def noticed_unit(candidates: Mapping[str, Column], cause: Column | None) -> tuple[str | None, tuple[str, ...]]:
    """The id whose values repeat. Of several: the widest groups that are treated as one, or else the narrowest."""
    sizes = {name: _group_sizes(column) for name, column in candidates.items()}
    repeating = [name for name in candidates if len(sizes[name]) > 2 and sizes[name].max() > 1]
    repeating.sort(key=lambda name: (len(sizes[name]), name))
    treated_as_one = [name for name in repeating if cause and _is_constant_within(cause, candidates[name])]
    units = [name for name in repeating if _is_a_unit(candidates[name], name in treated_as_one)]
    if not units:
        doubtful = [name for name in repeating if name in treated_as_one or is_named_as_id(name)]
        return None, tuple(
            f"Rows count as independent. If those with the same {name} belong together, add unit={name}."
            for name in doubtful[-1:]
        )
    people = [name for name in units if re.fullmatch(f"{_WHO_ID.pattern}|{_WHO}", words_of(name))]
    chosen = next((name for name in units if name in treated_as_one), (people or units)[-1])
    others = [f"unit={name}" for name in units if name != chosen]
    return chosen, (
        f"Rows with the same {chosen} are taken to belong together: {sizes[chosen].sum():,} rows in "
        f"{len(sizes[chosen]):,} groups. To change that, add {listed([*others, 'unit=none'], 'or')}.",
    )


def label_names(table: "Table") -> list[str]:
    """Up to three columns by which a person would know a row: ids and names, or else text that never repeats."""
    named = [name for name in table.names if is_named_as_id(name) and not _INDEX.fullmatch(words_of(name))]
    shares = {name: _share_distinct(table.sample(name, as_labels=True)) for name in named}
    if telling := [name for name in named if shares[name] > 0.9]:
        return telling[:3]
    for name in table.names:
        column = table.sample_or_labels(name)
        is_naming = column.kind in ("text", "category") or _PLACE.fullmatch(words_of(name))
        if is_naming and _share_distinct(column) == 1:
            return [name]
    return [name for name in named if shares[name] > 0.01][:1]


def is_unique(column: Column) -> bool:
    return _share_distinct(column) == 1


def _group_sizes(column: Column) -> np.typing.NDArray[np.intp]:
    return np.unique_counts(column.values[~np.isnan(column.values)]).counts


def _share_distinct(column: Column) -> float:
    return len(_group_sizes(column)) / len(column.values)


def _is_balanced(column: Column) -> bool:
    sizes = _group_sizes(column)
    return bool(len(sizes) and np.median(sizes) > 1 and np.mean(sizes == np.median(sizes)) >= 0.8)


def _is_panel_key(column: Column) -> bool:
    is_whole = column.kind != "date" and not np.nan_to_num(column.values % 1).any()
    return is_whole and len(_group_sizes(column)) >= _MANY_UNITS and _is_balanced(column)


def _is_a_unit(column: Column, is_treated_as_one: bool) -> bool:
    """The vaguer the name, the more the values must show: `family` may be its size, and `client` a browser."""
    words, count = words_of(column.name), len(_group_sizes(column))
    is_designed = is_treated_as_one or _is_balanced(column)
    if _WHO_ID.fullmatch(words):
        return count >= _FEWEST_UNITS
    if _ID.fullmatch(words) or re.fullmatch(_WHO, words):
        return count >= (_FEWEST_UNITS if is_designed else _MANY_UNITS)
    is_an_institution = re.fullmatch("school|classroom|class|branch|site|team", words)
    return count >= _MANY_UNITS if is_designed else bool(is_an_institution) and count >= 2 * _MANY_UNITS


def _is_constant_within(cause: Column, groups: Column) -> bool:
    is_known = ~np.isnan(cause.values) & ~np.isnan(groups.values)
    order = np.argsort(groups.values[is_known])
    group, value = groups.values[is_known][order], cause.values[is_known][order]
    return not ((np.diff(group) == 0) & (np.diff(value) != 0)).any()
