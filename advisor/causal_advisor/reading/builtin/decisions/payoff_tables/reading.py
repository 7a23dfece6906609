"""Read a choice whose payoffs stand in a table."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from causal_advisor.reading.builtin.decisions.asks import (
    Wish,
    check_asks,
    check_criterion,
    goal_of,
    is_criterion,
    is_foresight,
    wish_of,
)
from causal_advisor.reading.builtin.decisions.facts import Option, Outcome
from causal_advisor.reading.builtin.decisions.lotteries import Branch
from causal_advisor.reading.builtin.decisions.model import Builder
from causal_advisor.reading.builtin.decisions.payoff_tables.cells import (
    Case,
    Entry,
    Gamble,
    is_cost,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.chances import chance_list
from causal_advisor.reading.builtin.decisions.payoff_tables.columns import Setting
from causal_advisor.reading.builtin.decisions.payoff_tables.labels import entries_of, option_of, place_labels
from causal_advisor.reading.builtin.decisions.payoff_tables.layouts import gambles_in
from causal_advisor.reading.builtin.decisions.payoff_tables.matching import named_in
from causal_advisor.reading.builtin.decisions.payoff_tables.measures import (
    Measure,
    amount_of,
    is_caption,
    measure_of,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.notes import (
    check_note,
    says_rest_is_nothing,
    with_notes,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.scenery import set_aside_scenery
from causal_advisor.reading.builtin.decisions.payoff_tables.totals import completed
from causal_advisor.reading.builtin.decisions.plans import Payoffs, plan_of, wish_with
from causal_advisor.reading.builtin.decisions.risk import risk_in, with_risk
from causal_advisor.reading.builtin.decisions.studies import study_in
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Grid, Message
from causal_advisor.reading.builtin.grammar.phrases import stems, trimmed
from causal_advisor.reading.builtin.grammar.sentences import Sentence
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having
from causal_advisor.reading.replies import Draft
from causal_tools.network.spec import Network, Objective
from causal_tools.problem import Problem
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import listed, quoted

_WATCHED = ("attitude", "measure", "repeat", "past", "adjust", "change", "zero")
_INFORMATION = ("study", "perfect", "worth", "detect", "test", "hold", "after", "learn")


def read_payoff_table(message: Message, ledger: Ledger) -> Draft:
    risk, message = risk_in(_without_false_asks(message), ledger)
    aims = [s for s in message.statements if is_criterion(s) and not is_caption(s.tokens)]
    if not aims and not message.asks:
        raise Unclear("What do you want to know? I can find the option with the best expected payoff.")
    asks = [*aims, *message.asks, *filter(is_foresight, message.statements)]
    grids, lists, accuracy = _sorted_tables(message.grids)
    statements = [sentence for sentence in message.statements if sentence not in asks]
    wish = wish_of(asks)
    is_perfect = wish == "perfect" or any(having(s.tokens, "perfect") and having(s.tokens, "study") for s in statements)
    study, notes = study_in(statements, accuracy, is_perfect, ledger)
    wish = wish_with(study, wish, asks)
    asked = tuple(token for sentence in asks for token in sentence.tokens)
    setting = Setting((*(sentence.tokens for sentence in notes), *lists), asked, ledger)
    table = tuple(token for grid in grids for token in grid.tokens)

    gambles = gambles_in(grids[0], setting) if len(grids) == 1 else [_titled(grid, setting) for grid in grids]
    place_labels(gambles, table, ledger)
    goal = goal_of(asks if wish in ("choice", "mean") else [s for s in asks if s not in message.asks], ledger)
    is_plain = all(is_cost(sentence.tokens) is not True for sentence in statements) and is_cost(table) is not True
    goal = replace(goal, is_cost=False) if risk and is_plain and goal.is_cost is None else goal
    captioned = replace(setting, statements=tuple(sentence.tokens for sentence in statements))
    corner = grids[0].cells[0][0]
    gambles = with_notes(
        gambles, setting, measure_of(gambles, corner, replace(goal, noun=None), captioned).footing.is_cost
    )
    measure = measure_of(gambles, corner, goal, captioned)
    gambles = [completed(gamble, gambles, measure, setting) for gamble in gambles]
    builder = Builder(measure.footing, ledger, sum(bool(gamble.cases) for gamble in gambles) == 1)
    if study and study.price:
        price = amount_of(Entry(study.price.token, ()), True, measure, entries_of(gambles), ledger)
        if price.token.value:
            ledger.cite(price.token, f"{study.name} price", price.unit, price.scale)
    payoffs = _payoffs(gambles, measure, builder, wish, asked)
    plan = plan_of(payoffs, builder, study, wish, asks)

    with ledger.noting_doubts():
        _check_question(asks, gambles, list(payoffs), study is not None or wish == "perfect", ledger)
        for sentence in notes:
            is_title = any(trimmed(sentence.tokens) == gamble.name for gamble in gambles)
            if not is_title and not (
                ledger.is_placed(sentence.tokens[0]) and says_rest_is_nothing(sentence.tokens, gambles)
            ):
                check_note(sentence.tokens, gambles, table, setting)
    for sentence in study.sentences if study else ():  # A case's name warns of nothing there either.
        ledger.place(token for token in sentence.tokens if token.stem in stems(table) and not token.quantity)
    set_aside_scenery(gambles, table, captioned)
    footing = measure.footing
    objective = Objective(name=footing.noun, goal="minimise" if footing.is_cost else "maximise", unit=footing.unit)
    model = Network(variables=tuple(plan.variables), objectives=(objective,))
    model = with_risk(model, risk, [amount for option in payoffs for amount in option.amounts], ledger)
    return ledger.draft(Problem(inputs=tuple(ledger.inputs.values()), model=model, questions=plan.questions), _WATCHED)


def _without_false_asks(message: Message) -> Message:
    """The "which" of "the deposit, which we pay up front" asks nothing."""
    false = [
        sentence
        for sentence in message.asks
        if not sentence.is_question and not having(sentence.tokens, "mean", "most", "least", "worth")
        if [token.word for token in having(sentence.tokens[1:], "choose")] == ["which"] and len(message.asks) > 1
    ]
    statements = sorted((*message.statements, *false), key=lambda sentence: sentence.start)
    return replace(message, statements=tuple(statements), asks=tuple(s for s in message.asks if s not in false))


def _sorted_tables(grids: Sequence[Grid]) -> tuple[list[Grid], list[Tokens], Grid | None]:
    """The tables of payoffs, the chances that another table lists, and the table of a test's accuracy."""
    payoffs, lists, accuracies = [], [], []
    for grid in grids:
        is_chances = all(t.value <= 1 and not t.value < 0 for column in grid.columns for cell in column for t in cell)
        if len(grids) > 1 and (phrases := chance_list(grid)) and not having(sum(grid.names, ()), "amount"):
            lists += phrases
        elif len(grids) > 1 and is_chances and len(grid.headings) > 1:
            accuracies.append(grid)
        else:
            payoffs.append(grid)
    if not payoffs or len(accuracies) > 1:
        raise Unclear("Could you put the options, chances and payoffs in one table?")
    return payoffs, lists, next(iter(accuracies), None)


def _titled(grid: Grid, setting: Setting) -> Gamble:
    """One of several tables, each of which holds the outcomes of the option named just above it."""
    start, text = grid.tokens[0].start, setting.ledger.text
    titles = [trimmed(words) for words in setting.statements if words[-1].end < start]
    gambles = gambles_in(grid, setting)
    if (
        len(gambles) > 1
        or not titles
        or not 0 < len(titles[-1]) < 6
        or text[titles[-1][-1].end : start].count("\n") > 2
    ):
        raise Unclear("Could you put the options, chances and payoffs in one table?")
    return replace(gambles[0], name=titles[-1])


def _payoffs(gambles: Sequence[Gamble], measure: Measure, builder: Builder, wish: Wish, asked: Tokens) -> Payoffs:
    ledger, entries = builder.ledger, entries_of(gambles)
    payoffs: Payoffs = {}
    for gamble in gambles:
        option = option_of(gamble, len(gambles) == 1, ledger)
        if any(option.name.casefold() == other.name.casefold() for other in payoffs):
            raise Unclear(f"Two options are called {quoted(option.name)}. What is each called?")
        option.sure = [amount_of(entry, bool(gamble.cases), measure, entries, ledger) for entry in gamble.sure]
        _cite_own_chances(gamble, gambles, option.name, ledger)
        lottery = tuple(
            Branch(
                case.chance, _event(case), tuple(amount_of(e, False, measure, entries, ledger) for e in case.entries)
            )
            for case in gamble.cases
        )
        if len(lottery) == 1 and (lottery[0].chance == "rest" or getattr(lottery[0].chance, "value", 0) == 1):
            ledger.place(chance for chance in (lottery[0].chance,) if isinstance(chance, Token))
            option.sure, lottery = [*option.sure, *lottery[0].amounts], ()
        if not lottery and not option.sure:
            raise Unclear(f"What do you gain or pay with {quoted(option.name)}?")
        option.outcomes = [Outcome(branch.event, amounts=list(branch.amounts)) for branch in lottery]
        payoffs[option] = builder.cases(option, lottery)
    if len(gambles) == 1 and wish != "mean":  # "Should I play?" sets a lone gamble against not taking it.
        can_lose = gambles[0].sure or any(entry.token.value < 0 for entry in entries)
        if measure.footing.is_cost or not can_lose or any(token.word == "which" for token in asked):
            raise Unclear(
                "I found only one option in the table. What are the others, and what would each gain or cost?"
            )
        payoffs[Option("do nothing", (), is_named=True)] = [(None, "0")]
    return payoffs


def _event(case: Case) -> Tokens:
    """A heading such as "Payoff 2" only numbers the case."""
    is_numbered = len(case.event) == 2 and is_cost(case.event[:1]) is not None and case.event[1].quantity
    return () if is_numbered else case.event


def _cite_own_chances(gamble: Gamble, gambles: Sequence[Gamble], name: str, ledger: Ledger) -> None:
    """A chance that differs between options is labelled with its option."""
    others = [case.chance for other in gambles if other is not gamble for case in other.cases]
    for case in gamble.cases if others else ():
        event = ledger.words(trimmed(_event(case)))
        if event and isinstance(case.chance, Token) and case.chance.quantity and case.chance not in others:
            ledger.cite(case.chance, f"chance of {event} with {name}", PROBABILITY)


def _check_question(
    asks: Sequence[Sentence], gambles: Sequence[Gamble], options: Sequence[Option], is_information: bool, ledger: Ledger
) -> None:
    asked = tuple(token for sentence in asks for token in sentence.tokens)
    names = [option.words for option in options]
    known = stems(token for token in ledger.tokens if token not in asked)
    cases = [case.event for case in gambles[0].cases]
    events = stems(t for g in gambles for case in g.cases for t in case.event if is_cost((t,)) is None) - stems(
        sum(names, ())
    )
    events -= frozenset.intersection(*map(stems, cases)) if len(cases) > 1 and all(cases) else frozenset()
    lone = known if len(gambles) == 1 else frozenset()
    check_asks(asks, known, frozenset() if is_information else events, lone, ledger, *_INFORMATION * is_information)
    ledger.place(token for token in asked if token.stem in stems(sum(names, ())))
    ledger.place(
        after
        for word, after in pairwise(asked)
        if word.is_a("mean") and after.stem in known and after.is_a("adjust", "change")
    )
    if is_information:
        return
    check_criterion(asks, options, ledger)
    telling = tuple(
        token for token in asked if not token.is_a("mean", "most", "least", "choose") and is_cost((token,)) is None
    )
    compared = named_in(telling, names)
    if 1 < len(compared) < len(names):
        left_out = listed(quoted(option.name) for index, option in enumerate(options) if index not in compared)
        raise Unclear(f"Your question leaves out {left_out}. Is that an option too?")
