"""The decisions to be taken, and the queries to be run on them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from causal_advisor.reading.builtin.decisions.asks import Wish, option_valued
from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.model import Builder, Event, utility_cases
from causal_advisor.reading.builtin.decisions.studies import Study, sign_of
from causal_advisor.reading.builtin.diagnosis.model import sign_variable
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.grammar.sentences import Sentence
from causal_advisor.reading.builtin.grammar.tokens import having
from causal_tools.language.formula import state_is
from causal_tools.network.spec import Case, Chance, Decision, Utility
from causal_tools.network.spec import Option as Choice

Payoffs = dict[Option, list[tuple[str | None, str]]]


@dataclass(frozen=True)
class Plan:
    variables: Sequence[Chance | Decision | Utility]
    questions: tuple[str, ...]


def wish_with(study: Study | None, wish: Wish, asks: Sequence[Sentence]) -> Wish:
    """A question that speaks of the study and not of the best plan asks what the study is worth."""
    if study is None or wish in ("perfect", "study"):
        return wish
    asked = [token for sentence in asks for token in sentence.tokens]
    is_plan = any(token.word in ("or", "strategy", "plan", "optimal", "best") for token in asked)
    is_worth = bool(having(asked, "worth", "pay", "study", "change"))
    is_exact = study.grid is None and not any(having(s.tokens, "share") for s in study.sentences)
    if is_plan and (is_exact or (having(asked, "worth") and having(asked, "study") and not having(asked, "choose"))):
        raise Unclear(f"Do you want the best plan, or what the {study.name} is worth?")
    if is_worth and not is_plan:
        is_price = having(asked, "change", "hold") or any(
            token.word.startswith(("most ", "willing")) for token in asked
        )
        if any(token.word in ("net", "profit", "payoff") for token in asked) and not is_price:
            raise Unclear(f"Do you want the expected payoff of the best plan, or what the {study.name} is worth?")
        return "perfect" if is_exact else "study"
    return "choice"


def plan_of(payoffs: Payoffs, builder: Builder, study: Study | None, wish: Wish, asks: Sequence[Sentence]) -> Plan:
    events = [event.variable for event in builder.events.values()]
    if wish in ("choice", "mean") and study is None:
        return Plan([_decision("plan", _names(payoffs)), *events, _utility(payoffs)], _questions(payoffs, wish, asks))
    if len(events) != 1 or len(payoffs) < 2:
        raise Unclear("Which one uncertain event would the information be about, and which options depend on it?")
    (event,) = builder.events.values()
    price = None
    if study and study.price and study.price.token.value:
        price = builder.ledger.cite(study.price.token, f"{study.name} price", builder.footing.unit)
    asked = [token for sentence in asks for token in sentence.tokens]
    also = ("best",) if any(token.word in ("which", "best", "optimal") for token in asked) and wish == "perfect" else ()
    if wish == "perfect":
        question = f"value_of(outcome) > {price}" if price else "value_of(outcome)"
        return Plan([_decision("plan", _names(payoffs)), *events, _utility(payoffs)], (question, *also))
    if study is None:
        raise Unclear("How accurate is the information? How often is it positive in each case?")
    if wish == "study":
        result = sign_variable("result", sign_of(study, event, builder.ledger), "outcome")
        question = f"value_of(result) > {price}" if price else "value_of(result)"
        return Plan([*events, result, _decision("plan", _names(payoffs), ("result",)), _utility(payoffs)], (question,))
    return _study_first(payoffs, builder, study, event, price)


def _study_first(payoffs: Payoffs, builder: Builder, study: Study, event: Event, price: str | None) -> Plan:
    """Buying the study is one more option, after which the others are open again."""
    if study.price is None:
        price = builder.ledger.missing(f"{study.name} price", builder.footing.unit)
    first = f"{study.name} first"
    is_bought = state_is("plan", first)
    fee = (Case(when=is_bought, value=f"{'' if builder.footing.is_cost else '-'}{price}"), Case(value="0"))
    variables: list[Chance | Decision | Utility] = [
        _decision("plan", [first, *_names(payoffs)]),
        event.variable,
        sign_variable("result", sign_of(study, event, builder.ledger), "outcome", only_if=is_bought),
        _decision("follow_up", [_later(name) for name in _names(payoffs)], sees=("result",), only_if=is_bought),
        *([Utility(name="fee", label=f"the {study.name}'s price", value=fee)] if price else []),
        _utility(payoffs, has_follow_up=True),
    ]
    return Plan(variables, ("best",))


def _questions(payoffs: Payoffs, wish: Wish, asks: Sequence[Sentence]) -> tuple[str, ...]:
    options = list(payoffs)
    if len(options) == 1:
        return ("best",)
    valued = option_valued(asks, options)
    if valued is None and not options[-1].words:  # Doing nothing is implied, so the gamble is what is asked about.
        asked = [token for sentence in asks for token in sentence.tokens]
        valued = options[0] if not any(token.word in ("best", "better", "optimal") for token in asked) else None
        valued = valued if having(asked, "mean") and any(token.word in ("what", "how") for token in asked) else None
    if valued:
        return f"expected(total | {state_is('plan', valued.name).replace(' == ', '=', 1)})", "best"
    if wish == "mean" and any(sentence.is_question for sentence in asks):
        raise Unclear("Do you want the best option, or the expected payoff of one of them? Which?")
    return ("best",)


def _names(payoffs: Payoffs) -> list[str]:
    return [option.name for option in payoffs]


def _decision(name: str, options: Sequence[str], sees: tuple[str, ...] = (), only_if: str | None = None) -> Decision:
    return Decision(name=name, options=tuple(Choice(name=option) for option in options), sees=sees, only_if=only_if)


def _later(name: str) -> str:
    """After the study, "launch blind" is just "launch"."""
    return re.sub(r" (?:blind|now|immediately|straight away|right away)$", "", name)


def _utility(payoffs: Payoffs, has_follow_up: bool = False) -> Utility:
    choices = []
    for option, cases in payoffs.items():
        chosen = state_is("plan", option.name)
        choices.append(
            (f"({chosen} or {state_is('follow_up', _later(option.name))})" if has_follow_up else chosen, cases)
        )
    return Utility(name="total", label="the payoff", value=utility_cases(choices))
