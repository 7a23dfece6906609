"""Tables in a diagnosis: sources with shares and rates, counts of results, or a test's figures."""

from dataclasses import replace

from causal_advisor.reading.builtin.diagnosis.causes import Cause, telling
from causal_advisor.reading.builtin.diagnosis.model import Diagnosis, Sign
from causal_advisor.reading.builtin.diagnosis.questions import check_known, query_of
from causal_advisor.reading.builtin.diagnosis.rates import result_of
from causal_advisor.reading.builtin.diagnosis.screening import RESULTS, STATES
from causal_advisor.reading.builtin.diagnosis.sources import Rates, Sources, add_up
from causal_advisor.reading.builtin.diagnosis.statements import RATES, RESULT
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Grid, Message
from causal_advisor.reading.builtin.grammar.phrases import mentioned, stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence, clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having
from causal_tools.network.spec import REST


def as_sentences(grid: Grid) -> list[Sentence] | None:
    """A list of labelled figures, or a row of named rates for each test, said as sentences."""
    if len(grid.names) == 1 and having(grid.names[0], "share"):
        return [Sentence(heading + value) for heading, value in grid.flipped.cells]
    for table in (grid, grid.flipped):
        if any(having(heading, *RATES) for heading in table.headings) and (table is grid or len(table.names) > 1):
            return [Sentence(_row_words(table, row)) for row in table.cells[1:]]
    for table in (grid, grid.flipped):
        if (
            len(table.names) == 2
            and all(having(heading, *RESULT) for heading in table.headings)
            and having(grid.tokens, "share")
        ):
            given = replace(grid.tokens[0], word="if", classes=frozenset({"if"}), stem="", quantity=None)
            return [
                Sentence((*cell, *(token for token in heading if not token.is_a("mark")), given, *name))
                for name, *cells in table.cells[1:]
                for heading, cell in zip(table.headings, cells, strict=True)
            ]
    if len(grid.headings) == 1:
        rows = grid.cells if having(grid.headings[0], "share") else grid.cells[1:]
        return [Sentence(name + value) for name, value in rows]
    return None


def sources_in_table(grid: Grid, message: Message, ledger: Ledger) -> tuple[Sources, Message]:
    for table in (grid, grid.flipped):
        columns = [tuple(_only_chance(cell, ledger) for cell in column) for column in table.columns]
        named = [i for i, heading in enumerate(table.headings) if _names_shares(heading) and add_up(columns[i])]
        named = named if sum(map(add_up, columns)) == 1 else []  # Or else each line is one case's results.
        shares = named or [i for i, heading in enumerate(table.headings) if having(heading, "prior", "posterior")]
        if len(shares) == 1 and len(columns) > 1:
            rates = [Rates(_claim(heading), column) for heading, column in zip(table.headings, columns, strict=True)]
            context = table.cells[0][0] + table.headings[shares[0]]
            context += tuple(token for heading in table.headings for token in heading[first_index(heading, "if") :])
            ledger.place(context, "if")
            del rates[shares[0]]
            label = ledger.words(table.cells[0][0]) or "source"
            return Sources(table.names, columns[shares[0]], tuple(rates), context, label), message
    for table in (grid, grid.flipped):
        if found := _with_shares_elsewhere(table, message, ledger):
            return found
    raise Unclear("Which figures say how common each case is to begin with? They should add up to 100%.")


def read_counts(grid: Grid, message: Message, ledger: Ledger) -> Diagnosis:
    """A two-by-two table of counts: result against condition."""
    table = _without_totals(grid if having(grid.names[0], *RESULT) else grid.flipped, ledger)
    cause = Cause(telling(table.headings[0]), frozenset())
    sides, results = [cause.side(h) for h in table.headings], [result_of(name, cause.side) for name in table.names]
    cells = [cell for row in table.cells[1:] for cell in row[1:]]
    if sorted(sides) != [-1, 1] or sorted(results) != [-1, 1] or any(len(cell) != 1 for cell in cells):
        raise Unclear("Which counts in the table are positive and negative results, with the condition and without?")
    ledger.place(table.tokens, "not")
    counts = {
        (side, result): ledger.cite(cell[0], f"{RESULTS[result]} results with the condition {STATES[side]}", "cases")
        for side, column in zip(sides, table.columns, strict=True)
        for result, cell in zip(results, column, strict=True)
    }
    totals = {side: f"{counts[side, 1]} + {counts[side, -1]}" for side in STATES}
    prior = {STATES[1]: f"({totals[1]}) / ({totals[1]} + {totals[-1]})", STATES[-1]: REST}
    chances = {STATES[s]: {"positive": f"{counts[s, 1]} / ({totals[s]})", "negative": REST} for s in STATES}
    query = query_of(message, lambda token: token.is_a(*RESULT), ledger)
    reports = [s.tokens for s in message.statements if s.start > grid.tokens[-1].start]
    seen = {result_of(words, cause.side) for words in (*query.seen, *reports)}
    check_known(query.target, stems(grid.tokens + message.stated) | {"count"}, ledger, "ill", "well")
    if len(seen) != 1 or 0 in seen or not cause.side(query.target) or having(query.target, *RESULT):
        raise Unclear("What was the result, and do you want the chance that the condition is present or absent?")
    ledger.place((token for words in (*query.seen, *reports, query.target) for token in words), "not")
    sign = Sign("test result", chances, RESULTS[seen.pop()])
    return Diagnosis(ledger.words(cause.topic) or "the condition", prior, (sign,), STATES[cause.side(query.target)])


def _row_words(table: Grid, row: tuple[Tokens, ...]) -> Tokens:
    words = row[0]
    for heading, cell in zip(table.headings, row[1:], strict=True):
        comma = replace(heading[0], word=",", classes=frozenset({"mark"}), stem="") if heading else None
        words += (*([comma] if comma and words != row[0] else []), *heading, *cell)
    return words


def _only_chance(cell: Tokens, ledger: Ledger) -> Token:
    if len(cell) != 1 or not cell[0].quantity or not 0 <= cell[0].value <= 1:
        raise Unclear(f"Is {ledger.quote(cell)} in the table a chance? Please write each as a percentage.")
    return cell[0]


def _names_shares(heading: Tokens) -> bool:
    return not having(heading, "if", "ill", *RESULT)


def _claim(heading: Tokens) -> Tokens:
    return heading[: first_index(heading, "if")]


def _with_shares_elsewhere(table: Grid, message: Message, ledger: Ledger) -> tuple[Sources, Message] | None:
    """The shares stand beside the rows' names, or in sentences that name the rows."""
    shares = {index: found[0] for index, name in enumerate(table.names) if (found := having(name, "share"))}
    names = tuple(name[: first_index(name, "share", "mark")] for name in table.names)
    used = [sentence for sentence in message.statements if having(sentence.tokens, "share")]
    for clause in (clause for sentence in used for clause in clauses_of(sentence.tokens)):
        owners, chances = mentioned(clause.tokens, names), having(clause.tokens, "share")
        if len(owners) != 1 or len(chances) > 1 or (chances and owners[0] in shares):
            return None
        shares |= dict.fromkeys(owners, chances[0]) if chances else {}
        ledger.place(clause.tokens, "else")
    if len(shares) < max(1, len(names) - 1):
        return None
    columns = [tuple(_only_chance(cell, ledger) for cell in column) for column in table.columns]
    rates = tuple(Rates(_claim(heading), column) for heading, column in zip(table.headings, columns, strict=True))
    context = table.cells[0][0] + tuple(token for sentence in used for token in sentence.tokens)
    sources = Sources(names, tuple(shares.get(index) for index in range(len(names))), rates, context)
    return sources, replace(message, statements=tuple(s for s in message.statements if s not in used))


def _without_totals(grid: Grid, ledger: Ledger) -> Grid:
    for _ in ("rows", "columns"):
        if len(grid.names) == 3 and any(token.word in ("total", "all") for token in grid.names[-1]):
            for *parts, total in grid.columns:
                if total and sum(token.value for cell in parts for token in cell) == total[0].value:
                    ledger.set_aside(total[0], "It is the total of counts that are used.")
            grid = Grid(grid.cells[:-1])
        grid = grid.flipped
    return grid
