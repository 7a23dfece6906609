"""Turn a table into gambles, going by which of its rows or columns hold chances, amounts and labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.decisions.payoff_tables.cells import (
    Case,
    Entry,
    Gamble,
    Odds,
    figure_in,
    holds_chances,
    is_blank,
    is_cost,
    is_payment,
    is_percentage,
    label,
    names_chance,
    split,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.chances import pieces_of, stated_chances
from causal_advisor.reading.builtin.decisions.payoff_tables.matching import case_meant, keys, named_in
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.lexicon import forms
from causal_advisor.reading.builtin.grammar.message import Grid, is_count
from causal_advisor.reading.builtin.grammar.phrases import sign
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import listed

_OPTIONS = frozenset(forms("option~ alternative~ decision~ action~ act choice~ plan~ strategy strategies"))
_CASES = frozenset(forms("state~ scenario~ outcome~ event~ case~ result~ condition~"))
_USUAL = frozenset(forms("normal usual typical ordinary"))
_LEVELS = _USUAL | frozenset(forms("high low medium moderate average good bad poor strong weak up down other"))


@dataclass(frozen=True)
class Setting:
    """The words around the table."""

    statements: tuple[Tokens, ...]
    asked: Tokens
    ledger: Ledger


def gambles_in(grid: Grid, setting: Setting) -> list[Gamble]:
    if any(_outcomes_in(cell) for column in grid.columns for cell in column):
        return _cells_with_chances(grid.flipped if _rows_hold(grid, setting) == "cases" else grid, setting)
    for table in (grid, grid.flipped):
        if chances := [i for i, row in enumerate(table.flipped.cells) if holds_chances(row[0], row[1:])]:
            return _with_chance_columns(table, chances, setting)
    fits = [(t, found) for t in (grid, grid.flipped) if (found := _chances_of_headings(t, setting))]
    if len(fits) == 2:  # Equal chances, or a bare list of them, would suit either side.
        fits = [(table, found) for table, found in fits if _has_cases_on_top(table, setting)]
    if len(fits) != 1:
        names = listed(setting.ledger.quote(heading) for heading in grid.headings)
        raise Unclear(
            f"Are the columns ({names}) cases of which one will happen? If so, what is the chance of each? If they are "
            "separate aims, what is a unit of each worth to you?"
        )
    table, (chances_found, read) = fits[0]
    setting.ledger.place(read)
    return _matrix(table, chances_found, setting)


def _rows_hold(table: Grid, setting: Setting) -> str | None:
    """What the corner cell or the question shows the rows to be: "options" or "cases"."""
    corner, asked = table.cells[0][0], setting.asked
    if any(token.word in ("/", "\\") for token in corner):
        return None
    chosen = [t for i, word in enumerate(asked) if word.word in ("which", "best") for t in asked[i + 1 : i + 2]]
    if any(token.word in _CASES for token in corner):
        return "cases"
    if any(token.word in _OPTIONS for token in corner) or keys(corner) & keys(tuple(chosen)):
        return "options"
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
    counts = {token.value for token in said if is_count(token)}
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
    columns = [index for index, heading in enumerate(table.headings) if not _is_outlay(heading, setting)]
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
    open_ = [h for h, chance in zip(table.headings, chances, strict=True) if not chance and not _is_outlay(h, setting)]
    total = sum(chance.value for chance in chances if isinstance(chance, Token))
    is_even = any(isinstance(chance, Token) and chance.is_a("equal") for chance in chances)
    for heading in open_:
        if (
            total > 0.999
            or is_even
            or _is_summary(heading)
            or not (len(open_) > 1 or _is_rest(heading, table, setting))
        ):
            raise _odd_column(heading, setting)
    gambles, quote = [], setting.ledger.quote
    for name, *cells in table.cells[1:]:
        sure, cases = [], []
        for heading, cell, chance in zip(table.headings, cells, chances, strict=True):
            if chance or heading in open_:
                odds: Odds = chance or ("rest" if len(open_) == 1 else "missing")
                measure, event = split(heading)
                entry = _entry(cell, measure or _measure_of(name), heading, setting)
                if measure == heading and not all(split(other)[0] for other in table.headings):
                    # Beside "Win", the heading "Loss" may name only the case.
                    if entry.token.value > 0 and having(heading, "loss") and heading[0].word[:3] == "los":
                        raise Unclear(f"Is {entry.token.text} under {quote(heading)} a gain or a loss?")
                    entry = replace(entry, measure=_measure_of(name))
                cases.append(Case(event, odds, (entry,)))
            elif not is_blank(cell):
                sure.append(_entry(cell, heading, heading, setting))
        gambles.append(Gamble(name, tuple(sure), tuple(cases)))
    return gambles


def _is_rest(heading: Tokens, table: Grid, setting: Setting) -> bool:
    """Whether the one column with no chance is the remaining case, and not some other figure."""
    event = split(heading)[1]
    others = [other for other in table.headings if other != heading and not _is_outlay(other, setting)]
    is_akin = any(keys(event) & keys(words) for words in (*map(label, others), *setting.statements))
    is_level = any(token.word in _LEVELS or token.is_a("else", "not") for token in event)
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
        raise _odd_column(top[labels[-1]], setting)
    events = [_event_of(top[index]) for index in chances]
    has_verdicts = any(having(split(top[index])[1], "verdict", "else") for index in amounts if split(top[index])[0])
    are_whole = all(abs(sum(t.value for row in rows for t in row[index]) - 1) < 0.011 for index in chances)
    is_bare = names_chance(top[chances[0]]) and not keys(events[0]) - keys(top[0])
    if len(chances) == 1 and is_bare and rows_hold != "options" and not has_verdicts:
        if amounts == [0] or 0 in chances or len(amounts) == 1:
            return [_column_gamble(table, top[amounts[0]], chances[0], amounts, labels, setting)]
        kept = Grid(tuple(tuple(row[index] for index in (0, *amounts)) for row in table.cells))
        return _matrix(
            kept.flipped, [_chance(row[chances[0]], top[chances[0]], row[0], setting) for row in rows], setting
        )
    if len(chances) > 1 and are_whole and rows_hold != "options":
        if len(amounts) == 1:  # One list of payoffs, which each option reaches with its own chances.
            return [_column_gamble(table, e, c, amounts, labels, setting) for c, e in zip(chances, events, strict=True)]
        if rows_hold == "cases" and len(amounts) == len(chances):
            pairs = list(zip(chances, events, amounts, strict=True))
            if all(keys(event) <= keys(top[at]) and abs(at - chance) == 1 for chance, event, at in pairs):
                return [_column_gamble(table, e or top[at], c, [at], labels, setting) for c, e, at in pairs]
    if rows_hold == "cases" or 0 in chances or 0 in amounts:
        raise Unclear("Which chance goes with which option and payoff? A row for each outcome would show it.")
    return [_row_gamble(top, row, chances, amounts, setting) for row in rows]


def _column_gamble(
    table: Grid, name: Tokens, chances: int, amounts: Sequence[int], labels: Sequence[int], setting: Setting
) -> Gamble:
    top, *rows = table.cells
    if len(amounts) > 1:
        raise _odd_column(top[amounts[-1]], setting)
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
    outlays = [index for index in amounts if len(amounts) > 1 and _is_outlay(top[index], setting)]
    payoffs = [index for index in amounts if index not in outlays]
    if len(payoffs) != 1 or len(labels) > 1 or _rows_hold(table, setting) == "cases":
        raise _odd_column(top[max(*amounts, *labels, 0)], setting)
    gambles = []
    for group in groups.values():
        sure = []
        for index in outlays:
            entries = [_entry(row[index], top[index], top[index], setting) for row in group if not is_blank(row[index])]
            if len({entry.token.value for entry in entries}) > 1 or (entries and is_blank(group[0][index])):
                raise _odd_column(top[index], setting)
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
    entry = _entry(row[amounts], top[amounts], top[amounts], setting)
    return Case(event, _chance(row[chances], top[chances], event, setting) or "missing", (entry,))


def _row_gamble(
    top: Sequence[Tokens], row: Sequence[Tokens], chances: Sequence[int], amounts: Sequence[int], setting: Setting
) -> Gamble:
    """A row that holds an option's own chances: cost, chance of success, payoff if it succeeds, payoff if not."""
    events = [_event_of(top[index]) for index in chances]
    owners = _owners(top, chances, amounts, setting)
    sure = tuple(_entry(row[i], top[i], top[i], setting) for i in amounts if i not in owners and not is_blank(row[i]))
    cases = []
    for position in sorted({*owners.values(), *range(len(chances))}):
        columns = [index for index in owners if owners[index] == position]
        is_rest = position == len(chances)
        event = split(top[columns[0]])[1] if columns and (is_rest or not keys(events[position])) else events[position]
        chance = "rest" if is_rest else _chance(row[chances[position]], top[chances[position]], event, setting)
        is_void = (
            sum(t.value for i in chances for t in row[i]) == 1
            if is_rest
            else not any(t.value for t in row[chances[position]])
        )
        if is_void and all(is_blank(row[index]) for index in columns):
            continue
        entries = tuple(_entry(row[i], split(top[i])[0] or top[i], top[i], setting) for i in columns)
        if len({is_cost(entry.measure) for entry in entries} - {None}) < len(entries) > 1 or not entries:
            raise Unclear(f"What is the whole gain or cost of each option in the case {setting.ledger.quote(event)}?")
        cases.append(Case(event, chance or "missing", entries))
    return Gamble(row[0], sure, tuple(cases))


def _owners(top: Sequence[Tokens], chances: Sequence[int], amounts: Sequence[int], setting: Setting) -> dict[int, int]:
    """For each column of uncertain amounts, the position of its chance. One past the last is the remaining case."""
    events, rest = [_event_of(top[index]) for index in chances], len(chances)
    is_matched = {i: bool(named_in(split(top[i])[1], events)) and not having(top[i], "always") for i in amounts}
    columns = [i for i in amounts if is_matched[i] or not _is_outlay(top[i], setting)]
    if not columns and amounts[-1] > chances[-1]:
        columns = [amounts[-1]]  # In "Price, chance of a fault, call-out fee" the last is not sure.
    cases = [split(top[index])[1] for index in columns]
    owners: dict[int, int] = {}
    for position, event in enumerate(events):
        if meant := case_meant(event, cases, in_part=True) if len(columns) > 1 or keys(event) else None:
            index, agrees = meant
            same = [
                c
                for c, case in zip(columns, cases, strict=True)
                if (keys(case), sign(case)) == (keys(cases[index]), sign(cases[index]))
            ]
            owners |= dict.fromkeys(same, position if agrees else rest)
    for column, case in zip(columns, cases, strict=True):
        if column in owners:
            continue
        if meant := case_meant(case, events):
            owners[column] = meant[0] if meant[1] else rest
        elif having(case, "else") or (having(case, "not") and not keys(case)) or _USUAL & {t.word for t in case}:
            owners[column] = rest
    left = [column for column in columns if column not in owners]
    free = [position for position in range(rest + 1) if position not in owners.values()]
    is_paired = 1 < rest == len(columns) and all(abs(a - c) == 1 for a, c in zip(columns, chances, strict=True))
    if is_paired and all(columns.index(column) == position for column, position in owners.items()):
        owners = {column: position for position, column in enumerate(columns)}
    elif len(left) == len(free) == 1 and (having(top[left[0]], "if") or is_cost(top[left[0]]) is not None):
        owners[left[0]] = free[0]
    elif len(columns) == rest == len(left) == 1 and _goes_with(top[left[0]], events[0]):
        owners[left[0]] = 0
    elif left or not owners:
        raise _odd_column(top[(left or amounts)[-1]], setting)
    for position, index in enumerate(chances):  # A bare percentage is a chance only if an amount depends on its case.
        is_case = any(owners[c] == position and having(top[c], "if", "verdict") and is_matched[c] for c in owners)
        if not (names_chance(top[index]) or is_case or having(top[index], "verdict")):
            raise _odd_column(top[index], setting)
    return owners


def _goes_with(heading: Tokens, event: Tokens) -> bool:
    """A lone "prize" goes with the chance of winning, and a lone "repair bill" with that of a mishap."""
    if having(heading, "if") and keys(split(heading)[1]):
        return False
    is_good = sign(event) > 0 and bool(having(event, "verdict"))
    return (
        not is_good and not having(event, "not") if _is_harm(heading) else is_cost(heading) is False and sign(event) > 0
    )


def _cells_with_chances(table: Grid, setting: Setting) -> list[Gamble]:
    """Cells such as "$500 (30%)". An amount with no chance is a sure option if it stands alone in its row."""
    gambles = []
    for name, *cells in table.cells[1:]:
        sure, cases = [], []
        filled = [(heading, cell) for heading, cell in zip(table.headings, cells, strict=True) if not is_blank(cell)]
        for heading, cell in filled:
            outcomes = _outcomes_in(cell)
            for chance, words in outcomes:
                event = split(heading)[1] if len(outcomes) == 1 else ()
                cases.append(Case(event, chance, (_entry(words, split(heading)[0], heading, setting),)))
            if not outcomes and len(filled) > 1 and not _is_outlay(heading, setting):
                if not having(cell, "sure"):
                    raise _odd_column(heading, setting)
                cases.append(Case((), "rest", (_entry(cell, split(heading)[0], heading, setting),)))
            elif not outcomes:
                sure.append(_entry(cell, heading, heading, setting))
            setting.ledger.place(cell if outcomes else (), "else")
        gambles.append(Gamble(name, tuple(sure), tuple(cases)))
    return gambles


def _outcomes_in(cell: Tokens) -> list[tuple[Odds, Tokens]]:
    """Each chance in the cell with the words of its amount, or nothing if they do not pair off."""
    for pieces in ([cell], pieces_of(cell)):
        outcomes: list[tuple[Odds, Tokens]] = []
        for piece in (piece for piece in pieces if having(piece, "number", "zero")):
            shares = having(piece, "share")
            words = tuple(t for t in piece if t not in shares and not t.is_a("else", "joiner") and t.word != "p")
            if len(shares) + len(having(piece, "else")) != 1 or not figure_in(words):
                break
            outcomes.append((shares[0] if shares else "rest", words))
        else:
            return outcomes if having(cell, "share") else []
    return []


def _entry(cell: Tokens, measure: Tokens, heading: Tokens, setting: Setting) -> Entry:
    token = figure_in(cell)
    if token is None or is_percentage(token):
        quote = setting.ledger.quote
        what = f"does {quote(cell)} stand for" if not is_blank(cell) else "belongs in the empty cell"
        raise Unclear(f"What single amount {what} under {quote(heading)}?")
    setting.ledger.place([token] if not token.value else ())
    return Entry(token, measure, heading, tuple(other for other in cell if other != token))


def _chance(cell: Tokens, heading: Tokens, event: Tokens, setting: Setting) -> Odds | None:
    token, ledger = figure_in(cell), setting.ledger
    if token is None:
        ledger.place(cell, "else")
        return "rest" if having(cell, "else", "sure") else None
    if any(other.stem for other in cell if other != token) or token.quantity is None:
        raise Unclear(f"Is {ledger.quote(cell)} in the table a chance? Please write it as a percentage.")
    if any(word.word == "%" for word in heading) and not is_percentage(token):
        ledger.cite(token, f"chance of {ledger.words(label(event)) or 'the outcome'}", PROBABILITY, ("%", 0.01))
        return replace(token, quantity=replace(token.quantity, value=token.value / 100))
    return token


def _event_of(heading: Tokens) -> Tokens:
    """The words "late delivery" in "Chance of late delivery"."""
    words = tuple(t for t in label(heading) if t.word not in ("x", "prior", "rate", "estimated", "occurrence"))
    return words[1:] if words and words[0].word in ("of", "that") else words


def _measure_of(name: Tokens) -> Tokens:
    """An option's heading may name the measure, as "Cost of renting" does. "Low-cost airline" does not."""
    return split(name)[0] if split(name)[0] != name else ()


def _is_outlay(heading: Tokens, setting: Setting) -> bool:
    """Whether a column holds something paid in every case, by its heading or by a sentence that says it is paid."""
    if having(heading, "if", "else", "verdict", "share", "not") or is_cost(heading) is False or having(heading, "harm"):
        return False
    measure, event = split(heading)
    is_level = any(token.word in _LEVELS or token.is_a("most", "least", "change") for token in heading)
    if having(heading, "always") and not is_level:
        return True
    if is_level or (measure and event and event[0].word not in ("of", "to", "per") and measure != heading):
        return False
    is_said = any(
        keys(event) and keys(event) <= keys(words) and having(words, "pay", "always") and not having(words, "share")
        for words in setting.statements
    )
    return is_said or bool(having(heading, "charge")) or is_payment(heading)


def _is_harm(heading: Tokens) -> bool:
    return bool(having(heading, "harm", "extra")) and is_cost(heading) is not False


def _is_summary(heading: Tokens) -> bool:
    return any(token.word in ("total", "expected", "emv", "ev", "mean", "sum") for token in heading[:1])


def _odd_column(heading: Tokens, setting: Setting) -> Unclear:
    return Unclear(f"How do the figures under {setting.ledger.quote(heading)} bear on the choice, and in which case?")
