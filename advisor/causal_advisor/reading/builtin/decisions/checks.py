"""Signs that a decision has been misread, or that its words have two readings. Each becomes a question."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.facts import Amount, Facts, Option
from causal_advisor.reading.builtin.decisions.lotteries import Branch, Lottery, branches_in
from causal_advisor.reading.builtin.decisions.payoffs import Footing, direction
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import is_count
from causal_advisor.reading.builtin.grammar.phrases import mentioned, sign, stems
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having
from causal_tools.wording import listed, quoted


def check_option(option: Option, lottery: Lottery, footing: Footing, ledger: Ledger) -> None:
    name = quoted(option.name)
    if not option.amounts and (footing.is_cost or not having(option.words, "idle", "not")):
        raise Unclear(f"What do you gain or pay with {name}?")
    uncertain = [amount for branch in branches_in(lottery) for amount in branch.amounts if amount.token.value]
    sure = [amount for amount in option.sure if amount.token.value]
    against = [amount for amount in sure if direction(amount, option, footing, ledger) < 0]
    alike = [amount for amount in sure if amount not in against]
    for branch in branches_in(lottery):
        if branch.is_implied and not branch.inner and not _is_harmless(branch, lottery, footing):
            case = f"if {ledger.quote(branch.event)}" if branch.event else "in the remaining case"
            raise Unclear(f"What do you gain or pay with {name} {case}?")
    if len(alike) > 1 and not all(having(a.words, "extra", "always") or _is_fee(a) for a in alike[1:]):
        raise Unclear(
            f"Do {listed(a.token.text for a in alike)} add up for {name}, or does each apply in its own case?"
        )
    if against and len(sure) == len(against) and not uncertain and having(ledger.tokens, "gain", "pay"):
        raise Unclear(f"{name} costs {against[0].token.text}. What does it bring in?")
    if alike and uncertain and not _adds_up(alike, uncertain, lottery, footing):
        raise Unclear(
            f"For {name}, does {uncertain[0].token.text} come on top of {alike[0].token.text}, or replace it?"
        )
    gains = [
        amount for amount in (*alike, *uncertain) if having(amount.words, "net", "cleared") or amount.role == "loss"
    ]
    gains = [amount for amount in gains if not having(amount.words, "extra", "gross")]
    is_apart = any(having(a.words, "always") for a in against) and not any(having(a.words, "net") for a in gains)
    if against and gains and not is_apart and not says_gross(ledger.tokens):
        ledger.doubts.append(f"Is {gains[0].token.text} before or after the {against[0].token.text} that {name} costs?")


def check_options(facts: Facts, footing: Footing, ledger: Ledger) -> None:
    """With three or more options, a subject that was never called an option may be a part of another."""
    options = facts.options
    if len({option.name.casefold() for option in options}) < len(options):
        raise Unclear("Two options have the same name. What is each called?")
    for option in options if len(options) > 2 else ():
        is_gamble = len(option.outcomes) > 1
        is_sure = any(
            having(amount.words, "sure") or _says(amount, "exactly") or not amount.token.value for amount in option.sure
        )
        is_gamble |= bool(option.sure and option.outcomes) or _shape(option) == "ing"
        is_parallel = sum(_shape(option) == _shape(other) for other in options) > 1 and _shape(option) != ""
        if not (option.is_named or is_gamble or is_sure or is_parallel or having(option.words, "idle")):
            raise Unclear(
                f"Is {quoted(option.name)} an option of its own, or part of another? Please list the options."
            )
    for option in options:
        others = [amount for other in options if other is not option for amount in other.amounts if amount.token.value]
        if option.sure and not option.outcomes and others:
            _check_stands_alone(option, others, len(options), footing, ledger)
    for option in options:
        if (
            option.words
            and is_count(option.words[0])
            and option.words[0].value == len(options)
            and len(option.words) > 4
        ):
            raise Unclear(f"Which option do the figures under {ledger.quote(option.words)} belong to?")
        _check_is_option(option, options, ledger)
    outlays = {a.token.value for o in options for a in o.sure if o.outcomes and a.role in ("loss", "charge")}
    for kept in (a for o in options for a in o.sure if not o.outcomes and a.token.value and not footing.is_cost):
        if kept.token.value in outlays and not having(kept.words, "income"):
            raise Unclear(f"Is {ledger.quote(kept.words)} a gain, or the money that you would otherwise spend?")
    revenues = [a for o in options for a in o.amounts if _says(a, "revenue", "sales") and not o.sure]
    if revenues and any(_says(amount, "profit") for amount in facts.amounts):
        ledger.doubts.append(
            f"{revenues[0].token.text} is revenue, while other amounts are profit. What are its costs?"
        )
    is_plain = [a for option in options for a in option.sure if a.role == "plain" and a.token.value > 0]
    uncertain = [a for option in options for a in option.amounts if a not in option.sure and a.token.value]
    if not footing.is_cost and is_plain and uncertain and all(amount.role == "loss" for amount in uncertain):
        raise Unclear(f"Is {is_plain[0].token.text} money that you gain, or that you pay?")


def _check_stands_alone(option: Option, others: Sequence[Amount], count: int, footing: Footing, ledger: Ledger) -> None:
    """A sure sum may be relative to another option, or be a side figure that only looks like the best option."""
    amount = option.sure[0]
    is_prize = any(t.word == "bonus" for t in ledger.tokens[first_index(ledger.tokens, "choose") :][:4])  # As asked.
    extras = [token for token in having(amount.words, "extra") if not (is_prize and token.word == "bonus")]
    is_extra = extras and (footing.is_cost or not having(others[0].words, "extra"))
    if amount.token.value and (is_extra or _says(amount, "above", "below", "beyond", "than")):
        raise Unclear(f"What does {amount.token.text} come on top of?")
    size, sizes = sum(abs(a.token.value) for a in option.sure), [abs(other.token.value) for other in others]
    beats_all = 0 < size < min(sizes) / 2 if footing.is_cost else size > max(sizes)
    if count > 2 and beats_all and len(option.sure) == 1 and not having(amount.words, "sure"):
        raise Unclear(f"Is {quoted(option.name)} an option of its own? If not, how does it bear on the others?")


def _check_is_option(option: Option, options: Sequence[Option], ledger: Ledger) -> None:
    """A sum that one has, aims for, or gets with another option is no option."""
    if option.outcomes or len(option.sure) != 1 or not option.sure[0].token.value:
        return
    amount = option.sure[0]
    is_held = _says(amount, "wealth", "savings", "goal", "aim") and having(amount.words, "be", "have")
    after = amount.words[amount.words.index(amount.token) :] if amount.token in amount.words else ()
    is_tied = [options[i] for i in mentioned(after, [other.words for other in options])] not in ([], [option])
    if (is_held and not having(amount.words, "helper")) or (is_tied and not option.is_named and len(options) > 2):
        raise Unclear(f"Is {ledger.quote(amount.words)} an option of its own? If not, how does it bear on the others?")


def _says(amount: Amount, *words: str) -> bool:
    return any(token.word in words for token in amount.words)


def _is_harmless(branch: Branch, lottery: Lottery, footing: Footing) -> bool:
    """Whether a case with no stated amount has none: where the others are risks of harm, prizes or extras."""
    stated = [amount for other in branches_in(lottery) for amount in other.amounts if amount.token.value]
    if having(branch.event, "loss", "charge", "pay") and not having(branch.event, "not", "verdict"):
        return False
    if footing.is_cost:
        return sum(other.is_implied for other in branches_in(lottery)) == 1
    contests = [t for other in lottery for t in other.event if t.stem in ("win", "accept") and other is not branch]
    has_inner_rest = any(inner.chance == "rest" for other in lottery for inner in other.inner)  # It may be this case's.
    if (
        len(lottery) == 2
        and contests
        and not has_inner_rest
        and sign(contests) > 0
        and all(amount.role != "loss" for amount in stated)
    ):
        return True  # A bid that is not won brings nothing.
    is_prize = all(any(token.word.startswith(("win", "prize")) for token in amount.words) for amount in stated)
    return bool(stated) and not branch.event and (is_prize or all(having(amount.words, "extra") for amount in stated))


def _adds_up(sure: Sequence[Amount], uncertain: Sequence[Amount], lottery: Lottery, footing: Footing) -> bool:
    if any(having(amount.words, "total") or _is_restated(amount) for amount in uncertain):
        return False
    if all(having(amount.words, "extra") for amount in uncertain) or all(having(a.words, "always") for a in sure):
        return True
    is_harm = all(having(amount.words, "harm", "pay") for amount in uncertain)
    is_harm |= all(_says(a, "charge", "surcharge") for a in uncertain) and all(_says(a, "costs") for a in sure)
    if not footing.is_cost:
        return all(amount.role == "loss" and having(amount.words, "pay") for amount in uncertain)
    # "A jam, in which case it takes an hour" restates the whole. "A fault, costing $900" is a cost of its own.
    is_own_cost = all(_says(a, "costing") or _is_attribute(a) for a in uncertain)
    has_causes = all(branch.event for branch in branches_in(lottery) if any(a.token.value for a in branch.amounts))
    is_money = all(amount.token.quantity and amount.token.quantity.unit for amount in uncertain)
    has_free_case = any(not any(a.token.value for a in branch.amounts) and not branch.inner for branch in lottery)
    return is_harm or all(map(_is_fee, sure)) or (has_causes and is_money and has_free_case and is_own_cost)


def _is_restated(amount: Amount) -> bool:
    """As in "a delay that makes it 60 minutes"."""
    before = amount.words[: amount.words.index(amount.token)][-1:]
    return any(token.word in ("it", "to", "comes to", "come to") or token.is_a("take") for token in before)


def _is_attribute(amount: Amount) -> bool:
    """As in "a $65 ticket"."""
    at = amount.words.index(amount.token)
    return bool(at and amount.words[at - 1].word in ("a", "an") and stems(amount.words[at + 1 : at + 2])) and not _says(
        amount, "bill", "cost", "fare", "price"
    )


def _is_fee(amount: Amount) -> bool:
    return any(token.word.startswith(("fee", "premium")) for token in amount.words)


def _shape(option: Option) -> str:
    """What parallel options have in common: an -ing, or a first word."""
    words = [token.word for token in option.words if token.stem]
    return "ing" if words and words[0].endswith("ing") else words[0] if len(words) > 1 else ""


def says_gross(tokens: Tokens) -> bool:
    """Whether the payoffs are said to be "before drilling costs"."""
    return bool(having(tokens, "gross")) or any(
        token.word == "before" and having(tokens[index + 1 : index + 4], "loss", "charge")
        for index, token in enumerate(tokens)
    )
