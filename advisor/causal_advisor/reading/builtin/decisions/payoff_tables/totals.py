"""Check that each option's amounts and cases make a whole."""

from collections.abc import Sequence
from dataclasses import replace

from causal_advisor.reading.builtin.decisions.payoff_tables.cells import (
    Case,
    Gamble,
    is_cost,
    label,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.columns import Setting, odd_column
from causal_advisor.reading.builtin.decisions.payoff_tables.labels import name_in
from causal_advisor.reading.builtin.decisions.payoff_tables.matching import keys
from causal_advisor.reading.builtin.decisions.payoff_tables.measures import (
    Measure,
    is_caption,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.notes import (
    says_gross,
    says_rest_is_nothing,
)
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.grammar.tokens import Token, having
from causal_advisor.text.quantities import currency_in


def completed(gamble: Gamble, gambles: Sequence[Gamble], measure: Measure, setting: Setting) -> Gamble:
    """With the case that the table leaves unsaid, once it is clear how the sure amounts and the others add up."""
    ledger, minimises = setting.ledger, measure.footing.is_cost
    name = ledger.quote(name_in(gamble.name))
    if any(entry.token.value for entry in gamble.sure) and gamble.cases:
        _check_outlays(gamble, minimises, setting)
    extras = [entry for entry in gamble.uncertain if having(entry.measure, "extra") and entry.token.value]
    if extras and not gamble.sure and any(e.token.value and not having(e.measure, "extra") for e in gamble.uncertain):
        raise Unclear(f"For {name}, what does {extras[0].token.text} come on top of?")
    chances = [case.chance for case in gamble.cases if isinstance(case.chance, Token) and case.chance.quantity]
    total = sum(chance.value for chance in chances)
    notes = [words for words in setting.statements if says_rest_is_nothing(words, gambles)]
    if not chances or len(chances) < len(gamble.cases) or total > 0.989:
        return gamble
    is_harm = minimises and all(having(e.measure, "harm", "extra") or gamble.sure for e in gamble.uncertain)
    is_prize = any(token.stem in ("win", "priz") for entry in gamble.uncertain for token in entry.heading)
    is_lone = len(chances) == 1
    if notes or (is_harm and (is_lone or total < 0.5)) or (is_lone and not minimises and (is_prize or gamble.sure)):
        for words in notes:
            ledger.place(token for token in words if not token.is_a("limit", "correction", "attitude", "adjust"))
        return replace(gamble, cases=(*gamble.cases, Case((), "rest")))
    if is_lone:
        raise Unclear(f"What do you gain or pay with {name} in the remaining case?")
    return gamble


def _check_outlays(gamble: Gamble, minimises: bool, setting: Setting) -> None:
    """A cost is added to, or taken off, the other figures only if they cannot already hold it."""
    captions = [words for words in setting.statements if is_caption(words) or len(words) < 9]
    measures = [entry.measure for entry in gamble.uncertain]
    _check_not_unit_price(gamble, minimises, setting)
    if any(says_gross(words) for words in (*setting.statements, *measures)):
        return
    if minimises:
        is_extra = all(
            having(e.heading, "harm", "extra") or any(t.word == "of" for t in e.heading) for e in gamble.uncertain
        )
        is_apart = all(having(entry.measure, "charge", "always", "extra") for entry in gamble.sure)
        is_apart |= not keys(label(gamble.sure[0].measure)) <= keys(sum(measures, ())) and all(measures)
        # "Cost if late", a little above the price, may well hold the price.
        price = sum(entry.token.value for entry in gamble.sure)
        is_apart &= not all(price <= entry.token.value < 2 * price for entry in gamble.uncertain)
        is_clear = (is_extra or is_apart) and not any(having(words, "total") for words in (*measures, *captions))
    else:
        is_clear = not any(having(words, "net") or is_cost(words) for words in measures)
        is_clear &= not any(having(words, "net") for words in captions if words is not gamble.sure[0].measure)
        is_clear |= all(having(entry.measure, "extra") for entry in gamble.sure)
        is_clear &= not any(having(words, "extra") for words in measures)
    if not is_clear:
        figure, outlay = gamble.uncertain[0].token.text, gamble.sure[0].token.text
        name = setting.ledger.quote(name_in(gamble.name))
        setting.ledger.doubts.append(f"Is {figure} before or after the {outlay} that {name} costs?")


def _check_not_unit_price(gamble: Gamble, minimises: bool, setting: Setting) -> None:
    """A price beside sales or quantities is one to multiply by, and no cost."""
    said = sum((*setting.statements, *(entry.heading for entry in gamble.uncertain)), ())
    has_sales = any(token.word in ("sold", "sales", "takings", "demand", "revenue", "units") for token in said)
    is_money = currency_in(setting.ledger.words(said)) or any(
        entry.token.quantity and entry.token.quantity.unit for entry in gamble.uncertain
    )
    for entry in gamble.sure:
        words = {token.word for token in entry.heading}
        is_selling = not minimises and has_sales and words & {"price", "fare", "rent"} and "purchase" not in words
        if is_selling or "unit" in words or (entry.token.quantity and entry.token.quantity.unit and not is_money):
            raise odd_column(entry.heading, setting)
