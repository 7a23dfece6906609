"""What the amounts measure: whether more is better, and in what unit, scale and period."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from causal_advisor.reading.builtin.decisions.asks import Goal
from causal_advisor.reading.builtin.decisions.facts import Amount
from causal_advisor.reading.builtin.decisions.payoff_tables.cells import (
    COSTS,
    GAINS,
    SCALES,
    Entry,
    Gamble,
    is_cost,
    is_payment,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.columns import Setting
from causal_advisor.reading.builtin.decisions.payoffs import Footing
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.lexicon import forms
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having
from causal_advisor.text.numerals import CURRENCIES
from causal_advisor.text.quantities import currency_in, scale_in
from causal_tools.wording import listed

Scale = tuple[str, float]

UNITS = frozenset(
    forms("""seconds minutes min mins hours hrs days weeks months years tonnes tons kg kilograms kilos grams litres
    liters gallons bushels barrels units points qalys miles km kilometres kwh mwh gwh""")
)
_CAPTIONS = frozenset(forms("below above shown show~ follow~ give~ list~ are matrix depend~"))
_PERIODS = {"annual": "year", "annually": "year", "annum": "year", "daily": "day", "nightly": "night"}
_BOONS = frozenset(
    forms("users customers subscribers visitors votes clicks downloads sign-ups harvest output donations")
)
_ODD_SCALES = frozenset(forms("tens hundreds dozens cents pence"))


@dataclass(frozen=True)
class Measure:
    footing: Footing
    scale: Scale | None  # For figures that carry none, and have none in their heading.


def measure_of(gambles: Sequence[Gamble], corner: Tokens, goal: Goal, setting: Setting) -> Measure:
    entries = [entry for gamble in gambles for entry in (*gamble.sure, *gamble.uncertain)]
    captions = [corner, *(words for words in setting.statements if not having(words, "share") or is_caption(words))]
    minimises = _minimises(gambles, captions, goal, setting.ledger)
    unit = _unit(entries, captions, setting)
    _check_rates(gambles, corner, setting)
    said = [token for words in (*(e.measure for e in entries), *captions) for token in words]
    nouns = [token.word for token in said if token.word in (COSTS if minimises else GAINS) and token.word[-2:] != "ed"]
    noun = goal.noun.word if goal.noun and not goal.noun.word.endswith("ed") and not goal.noun.is_a("pay") else None
    has_outlays = any(gamble.sure and gamble.cases for gamble in gambles)
    is_turnover = bool(nouns) and all(word.startswith(("revenue", "sales", "turnover")) for word in nouns)
    is_counted = bool(unit) and unit not in CURRENCIES.values() and not any(t.word[:6] == "profit" for t in said)
    if noun in ("profit", "profits") and not has_outlays and (is_turnover or is_counted):
        raise Unclear("You ask about profit, which the table does not seem to give. What is the profit in each case?")
    if noun in ("revenue", "sales", "gross") and has_outlays:
        raise Unclear(f"You ask about {noun}. Should the costs be taken off it, or not?")
    scales = {found[1]: found for words in (*captions, setting.asked) if (found := _scale(words, setting.ledger))}
    if len(scales) > 1 or any(token.word in _ODD_SCALES for token in setting.ledger.tokens):
        raise Unclear("What are the table's figures in: single units, thousands or millions?")
    footing = Footing(minimises, noun or ("cost" if minimises else "payoff"), unit)
    return Measure(footing, next(iter(scales.values()), None))


def amount_of(entry: Entry, is_outlay: bool, measure: Measure, entries: Sequence[Entry], ledger: Ledger) -> Amount:
    """The entry with its direction settled. `entries` are all those of the problem."""
    token = entry.token
    own = is_cost(entry.remark) if not having(entry.remark, "loss") else True
    is_paid = is_outlay or (own if own is not None else is_cost(entry.measure))
    column = [other.token.value for other in entries if other.heading == entry.heading]
    if is_paid and not (is_outlay or own or measure.footing.is_cost or is_payment(entry.measure)):
        raise Unclear(f"What are the figures under {ledger.quote(entry.heading)} worth in the unit of the others?")
    if is_paid and token.value < 0 and not measure.footing.is_cost and own is None and max(column) <= 0:
        is_paid = False  # A column of losses that are all written as negative.
    is_paid = measure.footing.is_cost if is_paid is None else is_paid
    if token.value and (token.value < 0 if is_paid else measure.footing.is_cost):
        raise Unclear(f"Is {token.text} under {ledger.quote(entry.heading)} money that you gain, or that you pay?")
    scale = _scale_of(entry, measure, entries, ledger)
    return Amount(token, "loss" if is_paid else "gain", (*entry.heading, token), measure.footing.unit, scale)


def is_caption(words: Tokens) -> bool:
    return any(token.is_a("caption") or token.word in _CAPTIONS for token in words)


def rates_in(words: Tokens) -> dict[str, Token]:
    """What amounts are counted by, as in "per hectare", "a month" and "annual", each with the word that shows it."""
    rates = {_period(t): t for t in having(words, "period") if t.word.endswith("ly") or t.word == "annual"}
    for index, (token, after) in enumerate(pairwise(words)):
        is_amount = index > 0 and (
            words[index - 1].is_a("number", "gain", "loss", "charge") or _is_unit(words[index - 1])
        )
        if token.word == "per" or (after.is_a("period") and token.word in ("a", "an", "/", "each") and is_amount):
            rates[_period(after)] = token
    return rates


def _minimises(gambles: Sequence[Gamble], captions: Sequence[Tokens], goal: Goal, ledger: Ledger) -> bool:
    uncertain = [entry for gamble in gambles for entry in gamble.uncertain]
    headed = {is_cost(words) for entry in uncertain for words in (_firm(entry.measure), entry.remark)} - {None}
    is_all_headed = all(is_cost(e.measure) is not None or is_cost(e.remark) is not None for e in uncertain)
    plain = [_firm(words) for words in captions if not _explains_signs(words) and not having(words, "zero")]
    described = {is_cost(words) for words in plain if is_caption(words) or len(words) < 8} - {None}
    said = {False} if False in headed else headed if is_all_headed and headed else described
    said = said or ({is_cost(words) for words in plain} - {None} if goal.is_cost is None else set())
    for words in captions:  # "Lower is better".
        if having(words, "most", "least") and any(token.word in ("better", "best", "worse", "bad") for token in words):
            is_worse = any(token.word in ("worse", "bad") for token in words)
            said = {having(words, "most", "least")[0].is_a("least") != is_worse}
    if goal.is_cost is not None and said != {not goal.is_cost}:
        return goal.is_cost
    if goal.is_cost is None and len(said) == 1:
        return said == {True}
    is_signed = any(entry.token.value < 0 or _BOONS & {t.word for t in entry.heading} for entry in uncertain)
    is_payoff = any(token.word in ("payoff", "payoffs", "emv", "monetary") for token in ledger.tokens)
    is_paying = any(is_caption(words) and having(words, "loss", "pay") for words in plain)
    if goal.is_cost is None and not said and not is_paying and (is_payoff or is_signed or len(gambles) == 1):
        return False
    raise Unclear("Are the amounts gains, so that more is better, or costs, so that less is?")


def _firm(words: Tokens) -> Tokens:
    """A "payoff table" may hold costs, and an "investment" is as often the option as its price."""
    return tuple(token for token in words if not token.word.startswith(("payoff", "pay-off", "investment")))


def _explains_signs(words: Tokens) -> bool:
    is_about_signs = any(token.word.startswith(("brack", "parenth", "negative", "minus")) for token in words)
    return is_about_signs and all(t.word in ("loss", "losses") for t in words if t.word in COSTS | GAINS)


def _unit(entries: Sequence[Entry], captions: Sequence[Tokens], setting: Setting) -> str | None:
    ledger = setting.ledger
    currencies = {token.quantity.unit for token in ledger.tokens if token.quantity and token.quantity.unit}
    named = {CURRENCIES[token.word] for token in ledger.tokens if token.word in CURRENCIES}
    currencies |= {
        code for code in named if not (code == "USD" and any(c.endswith("D") for c in currencies | named - {code}))
    }
    of_cells = {_noun(entry.remark) for entry in entries if entry.token.value}
    of_headings = {_bracketed(entry.measure or entry.heading) for entry in entries} - {""}
    units = currencies | (of_cells - {""}) | of_headings
    if len({unit.removesuffix("s") for unit in units}) > 1 or ("" in of_cells and len(of_cells) > 1):
        raise Unclear(f"The amounts are in {listed(sorted(units))}. What is each worth in one unit?")
    stated = [
        b.text
        for words in (*captions, setting.asked)
        for a, b in pairwise(words)
        if b.word in UNITS and a.word in ("in", "(", "of")
    ]
    if not units and len({word.lower() for word in stated}) > 1:
        raise Unclear(f"You mention {listed(stated)}. Which unit are the table's figures in?")
    is_qalys = "qaly" in ledger.text.lower()
    return max(units, key=len) if units else "QALYs" if is_qalys else stated[0] if stated else currency_in(ledger.text)


def _noun(remark: Tokens) -> str:
    words = [t for t in remark if t.stem and not t.is_a("gain", "loss", "sure", "repeat") and not rates_in(remark)]
    return " ".join(token.word.removesuffix("s") + "s" for token in words)


def _bracketed(heading: Tokens) -> str:
    return next((b.word for a, b in pairwise(heading) if a.word in ("(", "in") and b.word in UNITS), "")


def _check_rates(gambles: Sequence[Gamble], corner: Tokens, setting: Setting) -> None:
    """A rate is harmless if every amount, and the question, is by the same one."""
    general = [rates_in(words) for words in (corner, *setting.statements) if not having(words, "share")]
    common = frozenset(rate for rates in general for rate in rates)
    outlays = [entry for gamble in gambles if gamble.cases for entry in gamble.sure]
    entries = [entry for gamble in gambles for entry in (*gamble.sure, *gamble.uncertain) if entry.token.value]
    own = {entry: rates_in((*entry.heading, entry.token, *entry.remark)) for entry in entries}
    of_payoffs = {frozenset(own[entry]) or common for entry in entries if entry not in outlays}
    of_outlays = {
        frozenset(own[entry]) or (frozenset() if having(entry.heading, "always") else common)
        for entry in entries
        if entry in outlays
    }
    asked = {*rates_in(setting.asked), *map(_period, having(setting.asked, "period"))}
    # A yearly premium stands beside what the year may bring, and a price per load beside "the cost of a load".
    spans = {"year", *(token.word for token in setting.asked if not token.is_a("period"))}
    if of_payoffs == {frozenset()} and all(rates <= spans for rates in of_outlays):
        of_payoffs = set(of_outlays) or of_payoffs
    found = of_payoffs | of_outlays
    is_mixed = len(found) > 1 or len({frozenset(rates) for rates in general if rates}) > 1
    if is_mixed or any(rates and not asked <= rates for rates in found):
        raise Unclear("The amounts are not all for the same period or quantity. What is each on the same footing?")
    setting.ledger.place(token for rates in (*general, *own.values()) for token in rates.values())


def _scale_of(entry: Entry, measure: Measure, entries: Sequence[Entry], ledger: Ledger) -> Scale | None:
    quantity = entry.token.quantity
    if not quantity or not quantity.value or quantity.is_scaled:
        return None
    scale = _scale(entry.heading, ledger) or measure.scale
    if not ledger.is_cell(entry.token) and quantity.unit and abs(quantity.value) >= 1000:
        return None  # A sentence gives its sums in full.
    others = [e for e in entries if (e.token.quantity and e.token.quantity.is_scaled) or _scale(e.heading, ledger)]
    is_unsure = (
        not scale and others and (not quantity.unit or not ledger.is_cell(entry.token)) and quantity.value < 1000
    )
    if is_unsure or (scale and quantity.unit and not ledger.is_cell(entry.token)):
        raise Unclear(f"Is {entry.token.text} in single units, in thousands or in millions?")
    return scale


def _scale(words: Tokens, ledger: Ledger) -> Scale | None:
    for index, token in enumerate(words):
        if token.word.strip("$£€'") in SCALES:
            start = next((t for t in words[max(0, index - 2) : index] if t.word in ("in", "(", *CURRENCIES)), token)
            start = words[index - 1] if token.word == "s" and index else start
            end = next((t for t in words[index + 1 : index + 2] if t.word in (")", *CURRENCIES)), token)
            phrase = ledger.text[start.start : end.end]
            # "Thousands of visitors come" sets a scene.
            is_scene = (
                start == token
                and [t.word for t in words[index + 1 : index + 2]] == ["of"]
                and len(words) > index + 3
                and words[index + 2].word not in {*CURRENCIES, *UNITS}
            )
            if (factor := scale_in(phrase)) and factor > 1 and not is_scene:
                if token.word == "s":
                    ledger.set_aside(start, "It gives the scale of the table.")
                return phrase, factor
    return None


def _period(token: Token) -> str:
    return _PERIODS.get(token.word) or token.word.removesuffix("ly").removesuffix("s")


def _is_unit(token: Token) -> bool:
    return token.word in UNITS or token.word in CURRENCIES
