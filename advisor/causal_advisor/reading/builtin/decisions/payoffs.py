"""Put every amount on one footing: one direction, one unit, one period."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_advisor.reading.builtin.decisions.asks import Goal
from causal_advisor.reading.builtin.decisions.facts import Amount, Facts, Option, walk
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.tokens import Token, having
from causal_advisor.text.numerals import CURRENCIES
from causal_advisor.text.quantities import currency_in, scale_in
from causal_tools.wording import listed

_TIMES = ("min", "hour", "day", "week", "month", "year")
_PERIODS = {"ann": "yea", "dai": "day", "nig": "day"}


@dataclass(frozen=True)
class Footing:
    is_cost: bool
    noun: str
    unit: str | None


def footing_of(facts: Facts, goal: Goal, extra: Sequence[Amount], ledger: Ledger) -> Footing:
    amounts = [amount for amount in (*facts.amounts, *extra) if amount.token.value]
    is_cost = _is_cost(facts, goal, ledger)
    _check_periods(facts, amounts, ledger)
    _check_scales(amounts, ledger)
    units = {
        amount.unit.lower() if not amount.unit.isupper() else amount.unit: amount.unit
        for amount in amounts
        if amount.unit
    }
    if len(units) > 1:
        raise Unclear(f"The amounts are in {listed(units.values())}. What are they all in one unit?")
    sold = [
        a for a in amounts if a.unit and a.unit.islower() and having(a.words[: a.words.index(a.token)][-1:], "sell")
    ]
    if sold and goal.noun and goal.noun.is_a("income"):
        raise Unclear(f"What {goal.noun.word} does {ledger.quote(sold[0].words)} bring?")
    noun = goal.noun.word if goal.noun and not goal.noun.is_a("pay") and not goal.noun.word.endswith("ed") else None
    if noun in ("revenue", "sales", "gross") and any(amount.role in ("loss", "charge") for amount in amounts):
        ledger.doubts.append(f"You ask about {noun}. Should the costs be taken off it, or not?")
    unit = next(iter(units.values()), None) or currency_in(ledger.text)
    for token in ledger.tokens:
        named = CURRENCIES.get(token.word, "cents" if token.word in ("cents", "pence") else None)
        if named and named != unit and not (named == "USD" and unit and unit.endswith("D")):
            raise Unclear(f"You mention {token.text}. What is each amount in one currency?")
    return Footing(is_cost, noun or ("cost" if is_cost else "payoff"), unit)


def direction(amount: Amount, option: Option, footing: Footing, ledger: Ledger) -> int:
    """1 if the amount counts towards the objective as written, and -1 if it counts against it."""
    unclear = Unclear(f"Is {amount.token.text} in {ledger.quote(amount.words)} money that you gain, or that you pay?")
    is_signed = amount.token.quantity is not None and amount.token.quantity.is_signed
    if footing.is_cost:
        payer = next((token.word for token in amount.words if token.stem or token.word == "it"), "it")
        is_own = payer in ("it", "pay", "pays", "paying") and not having(ledger.tokens, "cover")
        if amount.role == "gain" or (amount.role == "pays" and not is_own) or is_signed:
            raise unclear
        return 1
    is_sure = amount in option.sure
    if amount.role == "charge":
        if any(token.word == footing.noun for token in amount.words):  # "The highest expected price".
            return 1
        if is_sure and any(other.role != "loss" and other is not amount for other in option.amounts):
            return -1
        if is_sure and len(option.amounts) == 1 and having(amount.words, "sure", "offer", "take"):
            return 1
        raise unclear
    if amount.role == "plain" and is_sure and option.outcomes and not is_signed and not having(amount.words, "sure"):
        # "The booth is $14k. If ..., it is worth $60k, otherwise nothing."
        others = [found for outcome in walk(option.outcomes) for found in outcome.amounts]
        if having(amount.words, "be") and any(not other.token.value for other in others):
            return -1
        raise unclear
    return -1 if amount.role == "loss" else 1


def _is_cost(facts: Facts, goal: Goal, ledger: Ledger) -> bool:
    if goal.is_cost is not None:
        return goal.is_cost
    amounts = [amount for amount in facts.amounts if amount.token.value]
    roles = {amount.role for amount in amounts}
    is_value = any(
        t.word.endswith(("value", "emv", "worth", "payoff", "wealth", "utility")) or t.word in ("ev", "value of")
        for t in ledger.tokens
    )
    is_value &= not having(ledger.tokens, "buyer") or any(t.word in ("payoff", "wealth") for t in ledger.tokens)
    is_selling = having(ledger.tokens, "sell") and not any(token.word in ("buy", "buying") for token in ledger.tokens)
    is_value |= goal.noun is not None and (goal.noun.word == "pay" or bool(is_selling))
    is_time = any(amount.unit and amount.unit.lower().startswith(_TIMES) for amount in amounts)
    if is_time and any(token.word.startswith(("liv", "life", "surviv")) for token in ledger.tokens):
        return False
    if is_time and "gain" not in roles and any(having(amount.words, "take") for amount in amounts):
        return True
    if is_time and roles != {"loss"}:
        raise Unclear("Is more time better here, or less?")
    things = [amount.unit for amount in amounts if amount.unit and amount.unit.islower() and not is_time]
    if things and not having(ledger.tokens, "income") and not things[0].startswith(("point", "util", "mark", "goal")):
        raise Unclear(f"Are more {things[0]} better, or fewer?")
    if roles & {"gain", "pays"} or any(a.token.quantity and a.token.quantity.is_signed for a in amounts):
        return False
    if roles <= {"loss", "charge"} and "loss" in roles:
        return True
    in_gambles = {
        a.role
        for option in facts.options
        for outcome in walk(option.outcomes)
        for a in outcome.amounts
        if a.token.value
    }
    has_costs = any(token.word.startswith("cost") for token in ledger.tokens)
    is_money = currency_in(ledger.text) or any(
        token.word in ("payoff", "payoffs", "emv", "points") for token in ledger.tokens
    )
    if len(facts.options) == 1 and roles == {"plain"}:  # The mean of a lone gamble needs no direction.
        return False
    if "plain" in in_gambles and is_money and not has_costs and (is_value or "loss" in in_gambles):
        return False
    raise Unclear("Are the amounts gains, so that more is better, or costs, so that less is?")


def _check_periods(facts: Facts, amounts: Sequence[Amount], ledger: Ledger) -> None:
    """Amounts "a month" can be compared only with other amounts a month."""
    periods = [token for token in having(ledger.tokens, "period") if not ledger.is_placed(token)]
    rated = [amount for amount in amounts if _rate_of(amount)]
    is_mixed = len({_PERIODS.get(token.word[:3], token.word[:3]) for token in periods}) > 1
    is_partial = any(
        not any(amount in rated for amount in option.amounts) or (option.outcomes and set(option.sure) - set(rated))
        for option in facts.options
        if any(amount.token.value for amount in option.amounts)
    )
    is_yearly = all(token.word[:3] in ("yea", "ann") for token in periods) and len(periods) > len(rated)
    if rated and (is_mixed or (is_partial and not is_yearly)):
        raise Unclear(f"{ledger.quote(rated[0].words)} is for one period. What is each amount over the same period?")
    ledger.place(token for amount in rated for token in _rate_of(amount))


def _rate_of(amount: Amount) -> tuple[Token, ...]:
    words = amount.words
    for index, token in enumerate(words):
        follows = index > 0 and words[index - 1].word in ("a", "an", "per", "each", "every")
        follows &= not (words[index - 1].word in ("a", "an") and index > 1 and words[index - 2].word == "in")
        is_near = amount.token in words and 0 < index - words.index(amount.token) <= 3
        is_adverb = token.word.endswith("ly") or token.word == "annual" or (index == 0 and len(words) == 1)
        if token.is_a("period") and ((follows and (is_near or words[index - 1].word != "a")) or is_adverb):
            return words[index - 1 : index + 1] if follows else (token,)
    return ()


def _check_scales(amounts: Sequence[Amount], ledger: Ledger) -> None:
    """The 30 of "150k, otherwise 30" may be 30k, and "in thousands" may apply to anything."""
    bare = [a.token for a in amounts if a.token.quantity and not a.token.quantity.is_scaled and not a.scale]
    scaled = [abs(a.token.value) for a in amounts if a.token not in bare]
    small = [token for token in bare if abs(token.value) < 1000 and token.quantity and not token.quantity.unit]
    is_unapplied = bare and scale_in(ledger.text.replace("%", " ")) not in (None, 0.01)
    is_unapplied = is_unapplied or (
        bare and any(t.word in ("hundreds", "thousands", "millions") for t in ledger.tokens)
    )
    if is_unapplied or (small and scaled and not any(amount.scale for amount in amounts)):
        ledger.doubts.append(f"Is {(small or bare)[0].text} in single units, in thousands or in millions?")
