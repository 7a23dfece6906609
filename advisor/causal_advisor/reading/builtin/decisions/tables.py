"""Payoff tables: options against cases either way round, one row for each outcome, or one row for each option."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_advisor.reading.builtin.decisions.facts import Amount, Belief, Facts, Option, Outcome, Role
from causal_advisor.reading.builtin.decisions.parts import MONEY
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Grid
from causal_advisor.reading.builtin.grammar.phrases import agreement, mentioned, shared_by_all, sign, stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having
from causal_advisor.text.quantities import currency_in, scale_in
from causal_tools.wording import listed

_NOUNS = (
    "profit", "payoff", "pay-off", "return", "revenue", "npv", "gain", "income", "earning", "margin", "qaly", "saving",
    "yield", "net", "takings", "sales", "proceeds", "winnings",
)  # fmt: skip
_SCALE = ("k", "m", "bn", "thousand", "thousands", "million", "millions", "billion", "billions", "000", "000s", "s")


@dataclass(frozen=True)
class _Caption:
    """What the words around a table say of all its cells."""

    role: Role
    unit: str | None
    scale: tuple[str, float] | None


def read_table(grid: Grid, prose: Sequence[Sentence], facts: Facts, ledger: Ledger) -> None:
    caption = _caption([grid.cells[0][0], *(sentence.tokens for sentence in prose)], ledger)
    for table in (grid, grid.flipped):
        if chances := [index for index, heading in enumerate(table.headings) if _is_chance_column(table, index)]:
            return _with_chance_columns(table, chances, caption, facts, ledger)
    is_flipped = any(having(name, "share") for name in grid.names) or _names_cases(grid.names, facts)
    table = grid.flipped if is_flipped and not _names_cases(grid.headings, facts) else grid
    _check_one_measure(table, ledger)
    _order_chances(table.headings, facts)
    for name, *cells in table.cells[1:]:
        option = _option(name, facts, ledger)
        for heading, cell in zip(table.headings, cells, strict=True):
            _add(option, heading, cell, next(iter(having(heading, "share")), None), caption, ledger)
    return None


def _with_chance_columns(table: Grid, chances: Sequence[int], caption: _Caption, facts: Facts, ledger: Ledger) -> None:
    others = [index for index in range(len(table.headings)) if index not in chances]
    labels = [index for index in others if not any(having(cell, "number", "zero") for cell in table.columns[index])]
    amounts = [index for index in others if index not in labels]
    first = table.headings[chances[0]]
    is_bare = len(chances) == 1 and not stems(_case_words(first))
    is_conditional = any(having(table.headings[index], "if", "verdict", "else") for index in amounts)
    names = [ledger.words(name) for name in table.names]
    if is_bare and len(amounts) == 1 and (len(set(names)) < len(names) or "" in names):
        for row in table.cells[1:]:
            option = _option(row[0], facts, ledger) if row[0] or not facts.options else facts.options[-1]
            event = tuple(token for index in labels for token in row[index + 1])
            amount = _amount(row[amounts[0] + 1], table.headings[amounts[0]], caption, ledger)
            option.outcomes.append(_outcome(event, row[chances[0] + 1], amount, ledger))
    elif is_bare and not is_conditional and not labels:
        gambles = [(table.headings[index], table.columns[index]) for index in amounts]
        for heading, column in gambles or [(table.cells[0][0], table.names)]:
            option = _option(heading, facts, ledger)
            for event, chance, cell in zip(table.names, table.columns[chances[0]], column, strict=True):
                amount = _amount(cell, heading, caption, ledger, is_named=len(gambles) > 1)
                option.outcomes.append(_outcome(event if gambles else (), chance, amount, ledger))
    elif (
        not labels
        and 1 < len(chances) == len(amounts)
        and all(abs(a - c) == 1 for a, c in zip(amounts, chances, strict=True))
    ):
        for row in table.cells[1:]:  # Each payoff has its chance beside it.
            option = _option(row[0], facts, ledger)
            for at, beside in zip(amounts, chances, strict=True):
                amount = _amount(row[at + 1], table.headings[at], caption, ledger)
                option.outcomes.append(_outcome(_case_words(table.headings[at]), row[beside + 1], amount, ledger))
            if (
                any(amount.role == "loss" and not having(amount.words, "harm") for amount in option.amounts)
                and len({a.role for a in option.amounts}) > 1
            ):
                raise Unclear(f"Which costs of {option.name} arise in every case?")
    elif not labels:
        for row in table.cells[1:]:
            _option_row(table, row, chances, caption, facts, ledger)
    else:
        raise Unclear(f"How does the column {ledger.quote(table.headings[labels[0]])} bear on the choice?")


def _option_row(
    table: Grid, row: Sequence[Tokens], chances: Sequence[int], caption: _Caption, facts: Facts, ledger: Ledger
) -> None:
    """A row that holds an option's own chances: cost, chance of success, payoff if it succeeds."""
    option = _option(row[0], facts, ledger)
    events = [_case_words(table.headings[index]) for index in chances]
    for index, (heading, cell) in enumerate(zip(table.headings, row[1:], strict=True)):
        if index in chances and (chance := _chance(cell, ledger)):
            stated = _case_words(heading) or next((_case_words(h) for h in table.headings if having(h, "if")), ())
            ledger.place(heading, "not")
            facts.beliefs.append(Belief(chance, stated, option, option))
        elif index not in chances:
            # "Chance of late delivery" and "loss if late" are the same case.
            case = _case_words(heading)
            same = [
                event for event in events if stems(case) and stems(case) <= stems(event) and sign(case) == sign(event)
            ]
            _add(option, heading, cell, None, caption, ledger, same[0] if len(same) == 1 else case, events)


def _add(
    option: Option,
    heading: Tokens,
    cell: Tokens,
    chance: Token | None,
    caption: _Caption,
    ledger: Ledger,
    event: Tokens | None = None,
    believed: Sequence[Tokens] = (),
) -> None:
    # In "Loss if late" the first word says what the cells are. In "High cost (40%)" none does.
    is_measure = bool(having(heading[:1], "gain", "loss")) and not stems(heading[1:2])
    amount = _amount(cell, heading, caption, ledger, is_named=chance is not None and not is_measure)
    is_case = bool(event) and any(stems(event or ()) == stems(belief) for belief in believed)
    event = _case_words(heading) if event is None else event
    is_sure = having(heading, "loss", "charge") and not having(
        heading, "if", "verdict", "else", "harm", "most", "least"
    )
    is_sure = is_sure and not any(token.word in ("in", "under", "high", "low") for token in heading if stems(event))
    ledger.place(heading, "if", "not", "else", "change", "adjust", "attitude" if chance else "if", "rival")
    for token in having(heading, "amount"):
        if not token.quantity or not token.quantity.unit:
            ledger.set_aside(token, "It is part of a case's name.")
    if chance is None and is_sure and not is_case:
        always = Token("", heading[0].start, heading[0].start, "", frozenset({"always"}))
        option.sure.append(Amount(amount.token, amount.role, (*heading, always), amount.unit, amount.scale))
    else:
        option.outcomes.append(Outcome(heading or cell, event, chance, bool(having(heading, "else")), [amount]))


def _outcome(event: Tokens, chance: Tokens, amount: Amount, ledger: Ledger) -> Outcome:
    ledger.place(token for token in event if not token.quantity)
    ledger.place(chance, "else")
    return Outcome((amount.token,), event, _chance(chance, ledger), bool(having(chance, "else")), [amount])


def _option(name: Tokens, facts: Facts, ledger: Ledger) -> Option:
    words = name[: next((index for index, token in enumerate(name) if index and token.word == "("), len(name))]
    remark = name[len(words) :]
    if having(remark, "sell", "period") or any(token.word.endswith("ed") or token.word in _SCALE for token in remark):
        raise Unclear(f"How does {ledger.quote(remark)} bear on {ledger.quote(words)}?")
    for token in having(words, "amount"):
        if token.quantity and not token.quantity.unit:
            ledger.set_aside(token, "It is part of an option's name.")
    ledger.place(token for token in words if not token.quantity)
    text = ledger.words(words).replace('"', "")
    is_line_item = bool(words) and words[-1].word in ("cost", "costs", "fees", "revenue", "tax")
    is_line_item &= all(token.is_a(*MONEY, "always", "total", "adjust") for token in words)
    if not text or is_line_item or any(token.word in ("total", "average", "expected", "emv") for token in words[:1]):
        raise Unclear(f"Is {ledger.quote(name)} in the table an option? Please give only options, chances and payoffs.")
    if found := [option for option in facts.options if option.name == text]:
        return found[0]
    facts.options.append(Option(text, words, is_named=True))
    return facts.options[-1]


def _amount(cell: Tokens, heading: Tokens, caption: _Caption, ledger: Ledger, is_named: bool = False) -> Amount:
    numbers = having(cell, "number") or having(cell, "zero")
    rest = [token for token in cell if token not in numbers and token.stem]
    is_share = any(token.quantity and token.quantity.form in ("percent", "ratio") for token in numbers)
    if len(numbers) != 1 or is_share or any(not token.is_a("gain", "loss", "period") for token in rest):
        raise Unclear(f"What single amount does {ledger.quote(cell)} under {ledger.quote(heading)} stand for?")
    token, own = numbers[0], _caption([() if is_named else heading], ledger)
    scale = own.scale or caption.scale or _caption([heading], ledger).scale
    role = _role(tuple(rest)) or (own.role if own.role != "plain" else caption.role)
    if token.value < 0 and role == "loss":
        raise Unclear(f"Is {token.text} under {ledger.quote(heading)} money that you gain, or that you pay?")
    ledger.place([token] if not token.value else ())
    is_scaled = token.quantity is None or token.quantity.is_scaled
    unit = (token.quantity.unit if token.quantity else None) or currency_in(ledger.words(heading)) or caption.unit
    return Amount(token, role, heading + cell, unit, None if is_scaled else scale)


def _chance(cell: Tokens, ledger: Ledger) -> Token | None:
    if having(cell, "else"):
        return None
    if len(cell) != 1 or not cell[0].quantity or not 0 <= cell[0].value <= 1:
        raise Unclear(f"Is {ledger.quote(cell)} in the table a chance? Please write it as a percentage.")
    return cell[0]


def _is_chance_column(table: Grid, index: int) -> bool:
    heading = table.headings[index]
    is_named = bool(having(heading, "chance", "prior")) or any(token.word == "rate" for token in heading)
    return is_named and not having(heading, "share") and any(having(cell, "share") for cell in table.columns[index])


def _case_words(heading: Tokens) -> Tokens:
    """The words "minor flood" in "Damage in a minor flood ($k)"."""
    words = heading[first_index(heading, "if") :] if having(heading, "if") else heading
    if having(words[:2], *MONEY) and not having(words[:2], "verdict"):
        words = words[first_index(words, "preposition") :] or words
    words = tuple(t for t in words if not t.is_a("share", "chance", "mark") and t.word not in (*_SCALE, "x"))
    return () if all(token.is_a(*MONEY) and not token.is_a("verdict") for token in words) else words


def _names_cases(names: Sequence[Tokens], facts: Facts) -> bool:
    common = shared_by_all(names)
    is_believed = any(agreement(_case_words(name), b.event, common) for name in names for b in facts.beliefs)
    return is_believed or any(len(mentioned(sentence, names)) == len(names) for _, sentence in facts.ordered)


def _order_chances(headings: Sequence[Tokens], facts: Facts) -> None:
    """A list of chances goes with the cases in the order that its sentence names them, or else in the table's."""
    for chances, sentence in facts.ordered:
        named = [found[0] for token in sentence if len(found := mentioned((token,), headings)) == 1]
        order = list(dict.fromkeys(named)) or list(range(len(headings)))
        if len(order) == len(chances):
            facts.beliefs += [
                Belief(chance, _case_words(headings[i])) for chance, i in zip(chances, order, strict=True)
            ]
    facts.ordered.clear()


def _role(words: Tokens) -> Role | None:
    gains = [token for token in words if token.word.startswith(_NOUNS) and token.word != "net"]
    costs = [
        t for t in having(words, "loss", "charge") if not t.is_a("verdict", "label") and t.word not in ("down", "entry")
    ]
    if costs and any(token.is_a("plain") and token.word.startswith(("brack", "paren", "negat")) for token in words):
        costs = []  # "Brackets denote losses".
    if gains and costs:
        return None
    return "gain" if gains else "loss" if costs else None


def _caption(pieces: Sequence[Tokens], ledger: Ledger) -> _Caption:
    roles = {_role(piece) for piece in pieces} - {None}
    scales = {}
    for piece in pieces:
        marks = [index for index, token in enumerate(piece) if token.word.strip("$£€'") in _SCALE]
        if marks:
            words = ledger.text[piece[max(0, marks[0] - 2)].start : piece[min(marks[-1] + 1, len(piece) - 1)].end]
            if (factor := scale_in(words)) and factor > 1:
                scales[factor] = words
    if len(scales) > 1:
        raise Unclear("Are the table's figures in thousands or in millions?")
    everything = " ".join(ledger.words(piece) for piece in pieces)
    unit = "QALYs" if "qaly" in everything.lower() else currency_in(everything)
    role = roles.pop() if len(roles) == 1 else None
    return _Caption(role or "plain", unit, next(((words, factor) for factor, words in scales.items()), None))


def _check_one_measure(table: Grid, ledger: Ledger) -> None:
    """Columns in different units are separate aims, and no option is best until they are traded off."""
    units = {
        frozenset(t.quantity.unit or "" if t.quantity else t.word for cell in column for t in cell if t.value or t.stem)
        for column in table.columns
    }
    if len(units) > 1 and any(
        token.stem and not token.is_a("zero", *MONEY) for column in table.columns for cell in column for token in cell
    ):
        aims = listed(ledger.quote(heading) for heading in table.headings)
        raise Unclear(f"The columns measure different things: {aims}. What is a unit of each worth to you, in money?")
