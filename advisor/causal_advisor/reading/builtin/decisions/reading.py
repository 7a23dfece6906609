"""Read a choice between options whose payoffs are uncertain."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from causal_advisor.reading.builtin.decisions.amounts import check_rates
from causal_advisor.reading.builtin.decisions.asks import (
    Wish,
    check_asks,
    check_criterion,
    goal_of,
    is_criterion,
    is_foresight,
    wish_of,
)
from causal_advisor.reading.builtin.decisions.checks import check_option, check_options
from causal_advisor.reading.builtin.decisions.facts import Facts, Option, walk
from causal_advisor.reading.builtin.decisions.idle import check_idle
from causal_advisor.reading.builtin.decisions.lotteries import lottery_of
from causal_advisor.reading.builtin.decisions.model import Builder
from causal_advisor.reading.builtin.decisions.names import name_options
from causal_advisor.reading.builtin.decisions.payoff_tables.reading import read_payoff_table
from causal_advisor.reading.builtin.decisions.payoffs import footing_of
from causal_advisor.reading.builtin.decisions.plans import plan_of, wish_with
from causal_advisor.reading.builtin.decisions.prose import read_prose
from causal_advisor.reading.builtin.decisions.risk import risk_in, with_risk
from causal_advisor.reading.builtin.decisions.scenery import set_aside_scenery, without_bygones
from causal_advisor.reading.builtin.decisions.studies import Study, study_in
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message, figures, set_aside_counts
from causal_advisor.reading.builtin.grammar.phrases import Stems, stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence, clauses_of
from causal_advisor.reading.builtin.grammar.tokens import having
from causal_advisor.reading.replies import Draft
from causal_tools.network.spec import Network, Objective
from causal_tools.problem import Problem

_WATCHED = ("attitude", "measure", "repeat", "past", "adjust", "change", "zero")


def read_decision(message: Message, ledger: Ledger) -> Draft:
    if message.grids:
        return read_payoff_table(message, ledger)
    risk, message = risk_in(message, ledger)
    asks = [*filter(is_criterion, message.statements), *message.asks]
    if not asks:
        raise Unclear("What do you want to know? I can find the option with the best expected payoff.")
    asks += filter(is_foresight, message.statements)
    statements = [sentence for sentence in message.statements if sentence not in asks]
    statements = without_bygones(statements, message.asked, ledger)
    wish = wish_of(asks)
    is_perfect = wish == "perfect" or any(having(s.tokens, "perfect") and having(s.tokens, "study") for s in statements)
    study, statements = study_in(statements, None, is_perfect, ledger)
    wish = wish_with(study, wish, asks)
    goal = goal_of(asks if wish in ("choice", "mean") else [s for s in asks if s not in message.asks], ledger)
    if risk and goal.is_cost is None and not having(ledger.tokens, "loss", "charge", "pay"):
        goal = replace(goal, is_cost=False)  # A utility is of what one has.
    facts = _facts(statements, asks, goal.is_cost, ledger)
    name_options(facts.options, asks, _actors(statements, asks), study.name if study else None, ledger)
    footing = footing_of(facts, goal, [study.price] if study and study.price else [], ledger)
    _add_doing_nothing(facts, wish, footing.is_cost)

    builder = Builder(footing, ledger, sum(bool(option.outcomes) for option in facts.options) == 1)
    lotteries = {option: lottery_of(option, facts) for option in facts.options}
    for option, lottery in lotteries.items():
        if option.words or option.amounts:
            check_option(option, lottery, footing, ledger)
    check_options(facts, footing, ledger)
    plan = plan_of(
        {option: builder.cases(option, lottery) for option, lottery in lotteries.items()}, builder, study, wish, asks
    )
    with ledger.noting_doubts():
        sizes = [len(event.states) for event in builder.events.values()]
        _check_other_words(message, facts, study, wish, asks, sizes, ledger)
    objective = Objective(name=footing.noun, goal="minimise" if footing.is_cost else "maximise", unit=footing.unit)
    model = with_risk(Network(variables=tuple(plan.variables), objectives=(objective,)), risk, facts.amounts, ledger)
    return ledger.draft(Problem(inputs=tuple(ledger.inputs.values()), model=model, questions=plan.questions), _WATCHED)


def _facts(statements: Sequence[Sentence], asks: Sequence[Sentence], is_cost: bool | None, ledger: Ledger) -> Facts:
    facts = Facts()
    read_prose(statements, _actors(statements, asks), ledger, facts, is_cost)
    if not any(amount.token.value for amount in facts.amounts):
        raise Unclear("What are the options, and what would each gain or cost in each case?")
    if not any(option.outcomes for option in facts.options):
        raise Unclear("What is uncertain here? Give each option's outcomes, with the chance and the payoff of each.")
    return facts


def _actors(statements: Sequence[Sentence], asks: Sequence[Sentence]) -> Stems:
    """Whoever "should" decide, or is introduced as having a choice, is no option."""
    found = []
    for sentence in asks:
        words = [token for token in sentence.tokens if not token.is_a("article", "mean")]
        found += [after for word, after in itertools.pairwise(words) if word.word == "should"]
    for sentence in statements:
        tokens = clauses_of(sentence.tokens)[0].tokens if clauses_of(sentence.tokens) else ()
        verbs = [i for i, token in enumerate(tokens) if token.word in ("must", "has", "is", "wants", "faces")]
        if verbs and not figures(sentence.tokens) and having(tokens, "choose", "plain", "amount", "offer"):
            found += tokens[: verbs[0]][-1:]
    return stems(token for token in found if not token.is_a("label", "name"))


def _add_doing_nothing(facts: Facts, wish: Wish, is_cost: bool) -> None:
    """The words "Should I play?" sets a lone gamble against not taking it."""
    if len(facts.options) == 1 and wish != "mean":
        if is_cost or not any(
            a.role in ("loss", "charge") or a.token.value < 0 or a in facts.options[0].sure for a in facts.amounts
        ):
            raise Unclear(f"What is the alternative to {facts.options[0].name}, and what would it gain or cost?")
        facts.options.append(Option("do nothing", (), is_named=True))


def _check_other_words(
    message: Message,
    facts: Facts,
    study: Study | None,
    wish: Wish,
    asks: Sequence[Sentence],
    sizes: Sequence[int],
    ledger: Ledger,
) -> None:
    names = stems(token for option in facts.options for token in option.words)
    events = stems(t for option in facts.options for outcome in walk(option.outcomes) for t in outcome.event) - names
    first = figures(ledger.tokens)[0].start
    known = stems(t for s in message.statements if figures(s.tokens) or s.start < first for t in s.tokens)
    known |= names
    if study:
        facts.idle += [sentence.tokens for sentence in study.sentences if not figures(sentence.tokens)]
    counted = names | events | stems(token for token in message.asked if not token.is_a("mean", "total"))
    set_aside_counts(ledger.tokens, [len(facts.options), *sizes], counted, ledger, "plain", "gain", "instead")
    check_rates(facts, message.asked, ledger)
    set_aside_scenery(facts, message.asked, ledger)
    check_idle(facts, known, events, ledger)
    is_information = study is not None or wish == "perfect"
    allowed = ("study", "perfect", "worth", "detect", "test", "hold", "after", "learn") if is_information else ()
    check_asks(
        asks,
        known,
        frozenset() if is_information else events,
        names if len(facts.options) == 1 else frozenset(),
        ledger,
        *allowed,
    )
    if not is_information:
        check_criterion(asks, facts.options, ledger)
    ledger.place(token for token in message.asked if token.word == "after costs")
    for clause in clauses_of(message.asked):  # "Assuming that Dana is risk neutral".
        ledger.place(clause.tokens[:1] if clause.tokens[-1].word.endswith("neutral") else (), "if")
    named = {token.word for option in facts.options for token in option.words if not token.is_a("not", "number")}
    ledger.place(token for token in ledger.tokens if token.word in named and token.is_a("change", "adjust"))
