"""A pasted table of counts, as the variables that it crosses and the cases that each number counts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from causal_advisor.reading.builtin.causal.names import YES_NO, key, polarity
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.later.words import lowered, vocabulary
from causal_advisor.text.tables import PastedTable
from causal_tools.spec.inputs import Cell, Stated
from causal_tools.wording import listed, quoted

SIZES = vocabulary(
    """n count~ number frequency freq total patients people persons subjects participants users customers visitors
    students applicants employees children members accounts trials attempts operations sent enrolled treated"""
)
_WHOLE = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,12}"
_PERCENT = re.compile(r"\(?([0-9]+(?:\.([0-9]+))?) ?%\)?")
_COUNT = re.compile(rf"\(?({_WHOLE})(?: ?(?:/|of|out of) ?({_WHOLE}))?\)?")
_TOTAL = re.compile(r"(?:grand |sub)?totals?|all(?: \w+s)?|overall|both|combined|sum", re.IGNORECASE)
_CASES_AND_EVENT = re.compile(r"\w+s\|\w+ed|\w+(?<!er)s\|(?!no|un|did|other|rest|kept|left|lost)[a-z ]+(?<!s)", re.I)
_TRUTHS = ({"yes": "yes", "no": "no"}, {"y": "yes", "n": "no"}, {"true": "yes", "false": "no"}, {"1": "yes", "0": "no"})


@dataclass(frozen=True)
class Side:
    """A variable of the table. Its heading is empty if the table does not name it."""

    heading: str
    states: tuple[str, ...]
    is_outcome: bool = False  # The layout shows that it is.


@dataclass(frozen=True)
class Count:
    where: tuple[str | None, ...]  # A state for each side, or None for all of them.
    value: int
    source: Stated


@dataclass(frozen=True)
class Counts:
    sides: tuple[Side, ...]
    counts: tuple[Count, ...]
    percentages: tuple[str, ...]  # Each agrees with the counts beside it.

    @property
    def total(self) -> int:
        """The number of cases: the sum of the counts that leave the same sides open, where that is greatest."""
        sums: Counter[tuple[bool, ...]] = Counter()
        for count in self.counts:
            sums[tuple(state is None for state in count.where)] += count.value
        return max(sums.values())


def counts_in(table: PastedTable) -> Counts:
    headings, rows = [cell.text for cell in table.header], [[cell.text for cell in row] for row in table.rows]
    if len(rows) < 2 or any(len(row) != len(headings) for row in rows):
        raise Unclear("The table's rows are not all as long as its headings. Which cell is missing or extra?")
    columns = dict(enumerate(zip(*rows, strict=True)))
    figures = [at for at, cells in columns.items() if at and all(map(whole_numbers, cells)) and {*cells} != {"0", "1"}]
    labels = [at for at, cells in columns.items() if at not in figures and not all(map(_PERCENT.fullmatch, cells))]
    if not figures or not labels or max(labels) > min(figures):
        raise Unclear("I read tables with labels on the left and whole counts on the right. What are the counts?")
    if {"cases", "controls"} <= {text.casefold() for row in (headings, *rows) for text in row}:
        raise Unclear("Cases and controls were picked by their outcome, so they give no rates. Is there a full count?")
    sides, states = zip(*(_labels(headings[at], columns[at]) for at in labels), strict=True)
    widths = {len(whole_numbers(cell)) for at in figures for cell in columns[at]}
    if len(widths) > 1:
        raise Unclear("Some cells hold one count and some hold two. Can you write each like “81 of 87”?")
    across, places = _ratios(figures, headings) if widths == {2} else _columns(figures, headings, sides)
    counts = [
        Count((*where, *place), value, Stated(quote=row[at], cell=_cell(row, min(figures), headings[at])))
        for row, where in zip(rows, zip(*states, strict=True), strict=True)
        for at in figures
        for place, value in zip(places[at], whole_numbers(row[at]), strict=True)
    ]
    _require_agreement([*sides, *across], counts)
    return Counts((*sides, *across), tuple(counts), tuple(_percentages([row[max(labels) + 1 :] for row in rows])))


def _cell(row: Sequence[str], labels: int, heading: str) -> Cell | None:
    return Cell(row=" ".join(row[: min(labels, 3)]), column=heading) if heading else None


def whole_numbers(cell: str) -> list[int]:
    match = _COUNT.fullmatch(_PERCENT.sub("", cell).strip(" =,"))
    return [int(part.replace(",", "")) for part in match.groups() if part] if match else []


def _labels(heading: str, cells: Sequence[str]) -> tuple[Side, list[str | None]]:
    """The side, and each cell's state. An empty cell repeats the one above, as a merged cell does."""
    spelled: dict[str, str] = {}
    states: list[str | None] = []
    for cell in cells:
        state = None if _TOTAL.fullmatch(cell) else spelled.setdefault(cell.casefold(), cell) if cell else ""
        states.append(states[-1] if state == "" and states else state)
    if "" in states or len(spelled) < 2 or any("`" in state or len(state) > 60 for state in spelled):
        raise Unclear(f"Each row needs a short label under {quoted(heading)}, and two must differ. What are they?")
    if truth := next((truth for truth in _TRUTHS if truth.keys() == spelled.keys()), None):
        return Side(heading.rstrip("?"), YES_NO), [state and truth[state.casefold()] for state in states]
    return Side(heading, tuple(spelled.values())), states


Places = dict[int, list[tuple[str | None, ...]]]  # For each column, the cases that each number of a cell counts.


def _ratios(figures: Sequence[int], headings: Sequence[str]) -> tuple[list[Side], Places]:
    if len(figures) == 1:
        name, *whole = re.split(r" ?/ ?| out of ", headings[figures[0]])
        if whole and not _is_a_size(whole[0]):
            raise Unclear(f"Is the second number under {quoted(headings[figures[0]])} a total? Head it “{name}/total”.")
        return [Side(name, YES_NO, is_outcome=True)], {figures[0]: [("yes",), (None,)]}
    side, states = _labels("", [headings[at] for at in figures])
    places: Places = {at: [(state, "yes"), (state, None)] for at, state in zip(figures, states, strict=True)}
    if any(map(polarity, side.states)):
        raise Unclear(f"Which one outcome matters: {listed(map(quoted, side.states), 'or')}? Give only its column.")
    return [side, Side("", YES_NO, is_outcome=True)], places


def _columns(figures: Sequence[int], headings: Sequence[str], sides: Sequence[Side]) -> tuple[list[Side], Places]:
    names = {at: re.sub(r",? ?(?:n )?\((?:%|n)\)", "", headings[at]) for at in figures}
    are_two_ways = len(figures) > 1 and are_opposite(names[figures[0]], names[figures[1]])
    sizes = [at for at in figures[2 * are_two_ways :] if _is_a_size(names[at])]
    if len(figures) == 2 and not are_two_ways and _CASES_AND_EVENT.fullmatch("|".join(names.values())):
        sizes = sizes or [at for at in figures[:1] if not polarity(names[at])]  # As in "Plants" and "Flowered".
    events = [at for at in figures if at not in sizes]
    if len(sizes) == 1 and not events:
        return [], {sizes[0]: [()]}
    totals: Places = {at: [(None,)] for at in sizes}
    if len(sizes) == 1 and len(events) == 1:
        return [Side(names[events[0]], YES_NO, is_outcome=True)], totals | {events[0]: [("yes",)]}
    # Columns are the states of one variable only if no case can be in two of them.
    are_states = len(events) == 2 and are_opposite(*(names[at] for at in events))
    has_outcome_rows = any(len(side.states) == 2 and all(map(polarity, side.states)) for side in sides)
    if len(sizes) > 1 or len(events) < 2 or not (are_states or has_outcome_rows):
        raise Unclear(
            f"What do the columns {listed(map(quoted, names.values()))} count? Head them like “Total” and "
            "“Recovered”, or like “Recovered” and “Not recovered”."
        )
    side, states = _labels("", [names[at] for at in events])
    return [side], totals | {at: [(state,)] for at, state in zip(events, states, strict=True)}


def _is_a_size(heading: str) -> bool:
    words = set(lowered(heading))
    return (bool(words & SIZES) and words <= SIZES | vocabulary("of no . # all emails")) or heading.casefold() == "all"


def are_opposite(one: str, other: str) -> bool:
    short, long = sorted((one.casefold(), other.casefold()), key=len)
    if re.sub(r"^(?:un|non-?)", "", long) == short != long or {short, long} == {*YES_NO}:
        return True
    if (
        key(one) ^ key(other) == {"not"}
        or key(short) | {"not"} == key(long) | {"with"}
        or {"not"} in (key(one), key(other))
    ):
        return True
    return polarity(one) * polarity(other) == -1 and any({short, long} <= pair for pair in _EXHAUSTIVE)


# Two of one set, one good and one bad, leave no third case. "Recovered" and "died" do.
_EXHAUSTIVE = (
    vocabulary("success~ successful succeed~ pass~ fail~ failure~"),
    vocabulary("survive~ survivor~ alive die~ dead death~"),
    vocabulary("retain~ renew~ churn~"),
    vocabulary("good bad"),
)


def _require_agreement(sides: Sequence[Side], counts: Sequence[Count]) -> None:
    values = {count.where: count.value for count in counts}
    if len(values) < len(counts):
        raise Unclear("Two rows of the table have the same labels. What sets them apart?")
    for count in counts:
        for at in (at for at, state in enumerate(count.where) if state is None):
            parts = [values.get((*count.where[:at], state, *count.where[at + 1 :])) for state in sides[at].states]
            total = sum(filter(None, parts))
            if total > count.value or (None not in parts and total != count.value):
                raise Unclear(
                    f"The table has {count.value:,} as a total, in {quoted(count.source.quote)}, but its parts come to "
                    f"{total:,}. Which figure is wrong?"
                )


def _percentages(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    for row in rows:
        in_row = [number for cell in row for number in whole_numbers(cell)]
        for cell, percent in [(text, found) for text in row for found in _PERCENT.finditer(text)]:
            own = whole_numbers(cell)
            wholes = own[1:] or [*in_row, sum(in_row)]
            shares = [100 * part / whole for part in own[:1] or in_row for whole in wholes if whole]
            if not any(abs(share - float(percent[1])) <= 0.51 / 10 ** len(percent[2] or "") for share in shares):
                raise Unclear(
                    f"The {percent[0].strip('()')} does not follow from the counts in its row. Which is right?"
                )
            yield percent[0].strip("()")
