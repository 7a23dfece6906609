"""Turn a table into gambles, going by which of its rows or columns hold chances, amounts and labels."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from causal_advisor.reading.builtin.decisions.payoff_tables.cells import (
    Case,
    Gamble,
    Odds,
    figure_in,
    holds_chances,
    is_blank,
    label,
    names_chance,
    split,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.chances import stated_chances
from causal_advisor.reading.builtin.decisions.payoff_tables.columns import (
    LEVELS,
    Setting,
    chance_in,
    entry_in,
    event_of,
    is_outlay,
    odd_column,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.matching import keys, named_in
from causal_advisor.reading.builtin.decisions.payoff_tables.option_rows import (
    cells_with_chances,
    lists_gamble,
    outcomes_in,
    row_gamble,
)
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.grammar.lexicon import forms
from causal_advisor.reading.builtin.grammar.message import Grid, is_count
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having
from causal_tools.wording import listed

_OPTIONS = frozenset(forms("option~ alternative~ decision~ action~ act choice~ plan~ strategy strategies"))
_CASES = frozenset(forms("state~ scenario~ outcome~ event~ case~ result~ condition~"))


def gambles_in(grid: Grid, setting: Setting) -> list[Gamble]:
    has_lists = any(len(having(cell, "share")) > 1 for column in grid.columns for cell in column)
    if has_lists and sorted(map(names_chance, grid.headings)) == [False, True]:
        return [lists_gamble(grid.headings, row, setting) for row in grid.cells[1:]]
    if any(outcomes_in(cell) for column in grid.columns for cell in column):
        across, down = (all(map(_is_whole, table.flipped.columns)) for table in (grid, grid.flipped))
        is_flipped = down if across != down else _rows_hold(grid, setting) == "cases"
        return cells_with_chances(grid.flipped if is_flipped else grid, setting)
    for table in (grid, grid.flipped):  # One list of payoffs, which each option reaches with its own chances.
        are_chances = all(_is_whole(c) and all(0 <= t.value <= 1 for cell in c for t in cell) for c in table.columns)
        if are_chances and len(table.headings) > 1 and all(having(name, "amount") for name in table.names):
            return [
                _column_gamble(table, event_of(name), index, [0], [], setting)
                for index, name in enumerate(table.headings, 1)
            ]
    for table in (grid, grid.flipped):
        if chances := [i for i, row in enumerate(table.flipped.cells) if holds_chances(row[0], row[1:])]:
            return _with_chance_columns(table, chances, setting)
    fits = [(t, found) for t in (grid, grid.flipped) if (found := _chances_of_headings(t, setting))]
    if len(fits) == 2:  # Equal chances, or a bare list of them, would suit either side.
        fits = [(table, found) for table, found in fits if _has_cases_on_top(table, setting)]
    if len(fits) != 1 or (fits[0][0] is not grid and _rows_hold(grid, setting) == "options"):
        names = listed(setting.ledger.quote(heading) for heading in grid.headings)
        raise Unclear(
            f"Are the columns ({names}) cases of which one will happen? If so, what is the chance of each? If they are "
            "separate aims, what is a unit of each worth to you?"
        )
    table, (chances_found, read) = fits[0]
    setting.ledger.place(read)
    return _matrix(table, chances_found, setting)


def _is_whole(cells: Sequence[Tokens]) -> bool:
    """Whether the chances in these cells add up to one."""
    return abs(sum(t.value for cell in cells for t in cell if t.is_a("share") or t.text in ("1", "1.0")) - 1) < 0.011


def _rows_hold(table: Grid, setting: Setting) -> str | None:
    """What the corner cell or the question shows the rows to be: "options" or "cases"."""
    corner, asked = table.cells[0][0], setting.asked
    if any(token.word in ("/", "\\") for token in corner):
        return None
    chosen = [t for i, word in enumerate(asked) if word.word in ("which", "best") for t in asked[i + 1 : i + 2]]
    if any(token.word in _OPTIONS for token in corner) or keys(corner) & keys(tuple(chosen)):
        return "options"
    if any(token.word in _CASES for token in corner):
        return "cases"
    offered = [words for words in (asked, *setting.statements) if words is asked or having(words, "offer", "choose")]
    rows, columns = (
        any(len(named_in(w, names)) == len(names) for w in offered) for names in (table.names, table.headings)
    )
    return None if rows == columns else "options" if rows else "cases"


def _has_cases_on_top(table: Grid, setting: Setting) -> bool:
    """For chances that name no case. The corner cell speaks of the first column as the table was written."""
    is_upright = _is_upright(table)
    rows = _rows_hold(table if is_upright else table.flipped, setting)
    if rows:
        return (rows == "options") == is_upright
    said = tuple(t for words in setting.statements if having(words, "equal", "share") for t in words)
    counts = {t.value for t, after in pairwise(said) if is_count(t) and (after.is_a("equal") or after.word in _CASES)}
    counts = counts or {token.value for token in said if is_count(token)}
    if len(table.names) != len(table.headings) and counts:
        return len(table.headings) in counts
    return bool(keys(said) & keys(sum(table.headings, ()))) and not keys(said) & keys(sum(table.names, ()))


def _is_upright(table: Grid) -> bool:
    return table.headings[-1][0].start < table.names[-1][0].start


def _chances_of_headings(table: Grid, setting: Setting) -> tuple[list[Token | None], Tokens] | None:
    """A chance for each column that has one, and the words that were read to find them."""
    if not all(table.headings) or not all(table.names):
        return None
    own = [having(heading, "share") for heading in table.headings]
    if any(own):
        return ([shares[0] if shares else None for shares in own], ()) if max(map(len, own)) == 1 else None
    if any(having(name, "share") for name in table.names) and not any(having(s, "share") for s in setting.statements):
        return None
    columns = [index for index, heading in enumerate(table.headings) if not is_outlay(heading, setting)]
    cases = [split(table.headings[index])[1] for index in columns]
    if stated := stated_chances(setting.statements, cases):
        found = {columns[index]: chance for index, chance in stated.chances.items()}
        return [found.get(index) for index in range(len(own))], stated.read
    for words in (*setting.statements, setting.asked):
        equal, is_partial = having(words, "equal"), 0 < len(named_in(words, cases)) < len(cases)
        if equal and not is_partial and not having(words, "not", "else") and len(cases) > 1:
            return [equal[0] if index in columns else None for index in range(len(own))], ()
    return None


def _matrix(table: Grid, chances: Sequence[Odds | None], setting: Setting) -> list[Gamble]:
    """Options down the side and cases along the top, beside any costs that arise in every case."""
    open_ = [h for h, chance in zip(table.headings, chances, strict=True) if not chance and not is_outlay(h, setting)]
    total = sum(chance.value for chance in chances if isinstance(chance, Token))
    is_even = any(isinstance(chance, Token) and chance.is_a("equal") for chance in chances)
    for heading in open_:
        if (
            total > 0.999
            or is_even
            or _is_summary(heading)
            or not (len(open_) > 1 or _is_rest(heading, table, setting))
        ):
            raise odd_column(heading, setting)
    gambles, quote = [], setting.ledger.quote
    for name, *cells in table.cells[1:]:
        sure, cases = [], []
        for heading, cell, chance in zip(table.headings, cells, chances, strict=True):
            if chance or heading in open_:
                odds: Odds = chance or ("rest" if len(open_) == 1 else "missing")
                measure, event = split(heading)
                entry = entry_in(cell, measure or _measure_of(name), heading, setting)
                if measure == heading and not all(split(other)[0] for other in table.headings):
                    # Beside "Win", the heading "Loss" may name only the case.
                    if entry.token.value > 0 and having(heading, "loss") and heading[0].word[:3] == "los":
                        raise Unclear(f"Is {entry.token.text} under {quote(heading)} a gain or a loss?")
                    entry = replace(entry, measure=_measure_of(name))
                cases.append(Case(event, odds, (entry,)))
            elif not is_blank(cell):
                sure.append(entry_in(cell, heading, heading, setting))
        gambles.append(Gamble(name, tuple(sure), tuple(cases)))
    return gambles


def _is_rest(heading: Tokens, table: Grid, setting: Setting) -> bool:
    """Whether the one column with no chance is the remaining case, and not some other figure."""
    event = split(heading)[1]
    others = [other for other in table.headings if other != heading and not is_outlay(other, setting)]
    is_akin = any(keys(event) & keys(words) for words in (*map(label, others), *setting.statements))
    is_level = any(token.word in LEVELS or token.is_a("else", "not") for token in event)
    return is_akin or is_level or (len(others) == 1 and not having(heading, "gain", "loss", "charge"))


def _with_chance_columns(table: Grid, chances: Sequence[int], setting: Setting) -> list[Gamble]:
    """Columns are numbered from the first, which may itself hold amounts or chances."""
    top, *rows = table.cells
    others = [index for index in range(len(top)) if index not in chances]
    amounts = [i for i in others if all(figure_in(row[i]) or is_blank(row[i]) for row in rows)]
    amounts = [i for i in amounts if i > 0 and not any(t.word in _CASES for t in top[i] if len(top[i]) == 1)] or amounts
    labels = [index for index in others if index not in amounts]
    names = [setting.ledger.words(row[0]) for row in rows]
    rows_hold = (
        _rows_hold(table, setting) if all(table.headings[-1:] + table.names[-1:]) and _is_upright(table) else None
    )
    if not amounts:
        raise Unclear("What does each option gain or cost in each case?")
    if len(chances) == 1 and 0 in labels and names[0] and (len(set(names)) < len(names) or "" in names):
        return _row_for_each_outcome(table, chances[0], amounts, labels[1:], setting)
    if labels[1:] or (labels and labels[0] > 0 and 0 not in chances):
        raise odd_column(top[labels[-1]], setting)
    events = [event_of(top[index]) for index in chances]
    has_verdicts = any(having(split(top[index])[1], "verdict", "else") for index in amounts if split(top[index])[0])
    are_whole = all(_is_whole([row[index] for row in rows]) for index in chances)
    is_bare = names_chance(top[chances[0]]) and not keys(events[0]) - keys(top[0])
    if len(chances) == 1 and is_bare and rows_hold != "options" and not has_verdicts:
        if len(amounts) == 1:
            return [_column_gamble(table, top[amounts[0]], chances[0], amounts, labels, setting)]
        kept = Grid(tuple(tuple(row[index] for index in (*(labels or chances), *amounts)) for row in table.cells))
        return _matrix(
            kept.flipped, [chance_in(row[chances[0]], top[chances[0]], row[0], setting) for row in rows], setting
        )
    if len(chances) > 1 and are_whole and rows_hold != "options":
        if len(amounts) == 1:
            return [_column_gamble(table, e, c, amounts, labels, setting) for c, e in zip(chances, events, strict=True)]
        are_rows_whole = all(_is_whole([row[index] for index in chances]) for row in rows)
        if (rows_hold == "cases" or not are_rows_whole) and len(amounts) == len(chances):
            pairs = list(zip(chances, events, amounts, strict=True))
            if all(keys(event) <= keys(top[at]) and abs(at - chance) == 1 for chance, event, at in pairs):
                return [_column_gamble(table, e or top[at], c, [at], labels, setting) for c, e, at in pairs]
    if (rows_hold == "cases" and are_whole) or 0 in chances or 0 in amounts:
        raise Unclear("Which chance goes with which option and payoff? A row for each outcome would show it.")
    return [row_gamble(top, row, chances, amounts, setting) for row in rows]


def _column_gamble(
    table: Grid, name: Tokens, chances: int, amounts: Sequence[int], labels: Sequence[int], setting: Setting
) -> Gamble:
    top, *rows = table.cells
    if len(amounts) > 1:
        raise odd_column(top[amounts[-1]], setting)
    return Gamble(name, (), tuple(_case(top, row, chances, amounts[0], labels, setting) for row in rows))


def _row_for_each_outcome(
    table: Grid, chances: int, amounts: Sequence[int], labels: Sequence[int], setting: Setting
) -> list[Gamble]:
    top, *rows = table.cells
    groups: dict[str, list[tuple[Tokens, ...]]] = {}
    name = ""
    for row in rows:
        name = setting.ledger.words(row[0]) or name
        groups.setdefault(name, []).append(row)
    outlays = [index for index in amounts if len(amounts) > 1 and is_outlay(top[index], setting)]
    payoffs = [index for index in amounts if index not in outlays]
    if len(payoffs) != 1 or len(labels) > 1 or _rows_hold(table, setting) == "cases":
        raise odd_column(top[max(*amounts, *labels, 0)], setting)
    gambles = []
    for group in groups.values():
        sure = []
        for index in outlays:
            entries = [
                entry_in(row[index], top[index], top[index], setting) for row in group if not is_blank(row[index])
            ]
            if len({entry.token.value for entry in entries}) > 1 or (entries and is_blank(group[0][index])):
                raise odd_column(top[index], setting)
            for repeat in entries[1:]:
                setting.ledger.set_aside(repeat.token, "It repeats the figure above it.")
            sure += entries[:1]
        cases = tuple(_case(top, row, chances, payoffs[0], labels, setting) for row in group)
        gambles.append(Gamble(group[0][0], tuple(sure), cases))
    return gambles


def _case(
    top: Sequence[Tokens], row: Sequence[Tokens], chances: int, amounts: int, labels: Sequence[int], setting: Setting
) -> Case:
    event = tuple(token for index in labels for token in row[index])
    entry = entry_in(row[amounts], top[amounts], top[amounts], setting)
    return Case(event, chance_in(row[chances], top[chances], event, setting) or "missing", (entry,))


def _measure_of(name: Tokens) -> Tokens:
    """An option's heading may name the measure, as "Cost of renting" does. "Low-cost airline" does not."""
    return split(name)[0] if split(name)[0] != name else ()


def _is_summary(heading: Tokens) -> bool:
    return any(token.word in ("total", "expected", "emv", "ev", "mean", "sum") for token in heading[:1])
