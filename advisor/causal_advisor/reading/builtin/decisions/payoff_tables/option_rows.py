"""Tables in which each option's row holds its own chances."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.payoff_tables.cells import (
    Case,
    Gamble,
    Odds,
    figure_in,
    is_blank,
    is_cost,
    names_chance,
    split,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.chances import pieces_of
from causal_advisor.reading.builtin.decisions.payoff_tables.columns import (
    LEVELS,
    USUAL,
    Setting,
    chance_in,
    entry_in,
    event_of,
    is_outlay,
    odd_column,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.matching import case_meant, keys, named_in
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.grammar.message import Grid
from causal_advisor.reading.builtin.grammar.phrases import sign
from causal_advisor.reading.builtin.grammar.tokens import Tokens, having


def row_gamble(
    top: Sequence[Tokens], row: Sequence[Tokens], chances: Sequence[int], amounts: Sequence[int], setting: Setting
) -> Gamble:
    """A row that holds an option's own chances: cost, chance of success, payoff if it succeeds, payoff if not."""
    events = [event_of(top[index]) for index in chances]
    owners = _owners(top, chances, amounts, setting)
    sure = tuple(entry_in(row[i], top[i], top[i], setting) for i in amounts if i not in owners and not is_blank(row[i]))
    cases = []
    for position in sorted({*owners.values(), *range(len(chances))}):
        columns = [index for index in owners if owners[index] == position]
        is_rest = position == len(chances)
        event = split(top[columns[0]])[1] if columns and (is_rest or not keys(events[position])) else events[position]
        chance = "rest" if is_rest else chance_in(row[chances[position]], top[chances[position]], event, setting)
        is_void = (
            sum(t.value for i in chances for t in row[i]) == 1
            if is_rest
            else not any(t.value for t in row[chances[position]])
        )
        if is_void and all(is_blank(row[index]) for index in columns):
            setting.ledger.place(() if is_rest else row[chances[position]])
            continue
        entries = tuple(entry_in(row[i], split(top[i])[0] or top[i], top[i], setting) for i in columns)
        if len({is_cost(entry.measure) for entry in entries} - {None}) < len(entries) > 1 or not entries:
            raise Unclear(f"What is the whole gain or cost of each option in the case {setting.ledger.quote(event)}?")
        cases.append(Case(event, chance or "missing", entries))
    return Gamble(row[0], sure, tuple(cases))


def _owners(top: Sequence[Tokens], chances: Sequence[int], amounts: Sequence[int], setting: Setting) -> dict[int, int]:
    """For each column of uncertain amounts, the position of its chance. One past the last is the remaining case."""
    events, rest = [event_of(top[index]) for index in chances], len(chances)
    is_matched = {i: bool(named_in(split(top[i])[1], events)) and not having(top[i], "always") for i in amounts}
    columns = [i for i in amounts if is_matched[i] or not is_outlay(top[i], setting)]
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
        elif having(case, "else") or (having(case, "not") and not keys(case)) or USUAL & {t.word for t in case}:
            owners[column] = rest
    left = [column for column in columns if column not in owners]
    free = [position for position in range(rest + 1) if position not in owners.values()]
    is_paired = 1 < rest == len(columns) and all(abs(a - c) == 1 for a, c in zip(columns, chances, strict=True))
    if is_paired and all(columns.index(column) == position for column, position in owners.items()):
        owners = {column: position for position, column in enumerate(columns)}
    elif len(left) == len(free) == 1 and _is_akin(top[left[0]], [top[c] for c in owners]):
        owners[left[0]] = free[0]
    elif len(columns) == rest == len(left) == 1 and _goes_with(top[left[0]], events[0]):
        owners[left[0]] = 0
    elif left or not owners:
        raise odd_column(top[(left or amounts)[-1]], setting)
    for position, index in enumerate(chances):  # A bare percentage is a chance only if an amount depends on its case.
        is_case = any(owners[c] == position and having(top[c], "if", "verdict") and is_matched[c] for c in owners)
        if not (names_chance(top[index]) or is_case or having(top[index], "verdict")):
            raise odd_column(top[index], setting)
    return owners


def _is_akin(heading: Tokens, others: Sequence[Tokens]) -> bool:
    """Whether a heading is of a kind with those whose cases are known."""
    is_level = any(token.word in LEVELS for token in heading) or bool(keys(heading) & keys(sum(others, ())))
    return bool(others) and (
        is_level or bool(having(heading, "if")) or is_cost(heading) not in (None, is_cost(others[0]))
    )


def _goes_with(heading: Tokens, event: Tokens) -> bool:
    """A lone "prize" goes with the chance of winning, and a lone "repair bill" with that of a mishap."""
    if having(heading, "if") and keys(split(heading)[1]):
        return False
    is_good = sign(event) > 0 and bool(having(event, "verdict"))
    return (
        not is_good and not having(event, "not") if _is_harm(heading) else is_cost(heading) is False and sign(event) > 0
    )


def lists_gamble(headings: Sequence[Tokens], row: Sequence[Tokens], setting: Setting) -> Gamble:
    """A row with a list of payoffs in one cell and a list of their chances in the other."""
    at = int(names_chance(headings[0]))
    amounts, chances = (
        [piece for piece in pieces_of(cell) if having(piece, "number", "zero")] for cell in (row[1 + at], row[2 - at])
    )
    if len(amounts) != len(chances):
        raise Unclear(f"Which chance goes with which payoff of {setting.ledger.quote(row[0])}?")
    cases = [
        Case(
            (),
            chance_in(chance, (), (), setting) or "missing",
            (entry_in(amount, headings[at], headings[at], setting),),
        )
        for amount, chance in zip(amounts, chances, strict=True)
    ]
    return Gamble(row[0], (), tuple(cases))


def cells_with_chances(table: Grid, setting: Setting) -> list[Gamble]:
    """Cells such as "$500 (30%)". An amount with no chance is a sure option if it stands alone in its row."""
    gambles = []
    for name, *cells in table.cells[1:]:
        sure, cases = [], []
        filled = [(heading, cell) for heading, cell in zip(table.headings, cells, strict=True) if not is_blank(cell)]
        for heading, cell in filled:
            outcomes = outcomes_in(cell)
            for chance, words in outcomes:
                event = split(heading)[1] if len(outcomes) == 1 else ()
                cases.append(Case(event, chance, (entry_in(words, split(heading)[0], heading, setting),)))
            if not outcomes and len(filled) > 1 and not is_outlay(heading, setting):
                if not having(cell, "sure"):
                    raise odd_column(heading, setting)
                cases.append(Case((), "rest", (entry_in(cell, split(heading)[0], heading, setting),)))
            elif not outcomes:
                sure.append(entry_in(cell, heading, heading, setting))
            setting.ledger.place(cell if outcomes else (), "else")
        gambles.append(Gamble(name, tuple(sure), tuple(cases)))
    return gambles


def outcomes_in(cell: Tokens) -> list[tuple[Odds, Tokens]]:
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


def _is_harm(heading: Tokens) -> bool:
    return bool(is_cost(heading) or (having(heading, "harm", "extra") and is_cost(heading) is None))
