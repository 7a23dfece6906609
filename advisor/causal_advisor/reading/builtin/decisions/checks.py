"""Signs that a decision has been misread, or that its words have two readings. Each becomes a question."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.asks import HARMLESS
from causal_advisor.reading.builtin.decisions.facts import Amount, Facts, Option
from causal_advisor.reading.builtin.decisions.lotteries import Branch, Lottery, branches_in
from causal_advisor.reading.builtin.decisions.parts import MONEY
from causal_advisor.reading.builtin.decisions.payoffs import Footing, direction
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import figures, unknown_words
from causal_advisor.reading.builtin.grammar.phrases import Stems, mentioned, stems
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having
from causal_tools.wording import listed, quoted


def check_option(option: Option, lottery: Lottery, footing: Footing, is_zero_said: bool, ledger: Ledger) -> None:
    """`is_zero_said` if a note on the table says that the remaining case brings nothing."""
    name = quoted(option.name)
    if not option.amounts and (footing.is_cost or not having(option.words, "idle", "not")):
        raise Unclear(f"What do you gain or pay with {name}?")
    uncertain = [amount for branch in branches_in(lottery) for amount in branch.amounts if amount.token.value]
    sure = [amount for amount in option.sure if amount.token.value]
    against = [amount for amount in sure if direction(amount, option, footing, ledger) < 0]
    alike = [amount for amount in sure if amount not in against]
    for branch in branches_in(lottery):
        if branch.is_implied and not branch.inner and not is_zero_said and not _is_harmless(branch, lottery, footing):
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
    gains = [amount for amount in (*alike, *uncertain) if having(amount.words, "net") or amount.role == "loss"]
    gains = [amount for amount in gains if not having(amount.words, "extra", "gross")]
    is_apart = any(having(a.words, "always") for a in against) and not any(having(a.words, "net") for a in gains)
    if against and gains and not is_apart and not _says_gross(ledger.tokens):
        ledger.doubts.append(f"Is {gains[0].token.text} before or after the {against[0].token.text} that {name} costs?")


def check_options(facts: Facts, footing: Footing, ledger: Ledger) -> None:
    """With three or more options, a subject that was never called an option may be a part of another."""
    options = facts.options
    if len({option.name.casefold() for option in options}) < len(options):
        raise Unclear("Two options have the same name. What is each called?")
    for option in options if len(options) > 2 else ():
        is_gamble = len(option.outcomes) > 1
        is_sure = any(having(amount.words, "sure") or not amount.token.value for amount in option.sure)
        is_parallel = sum(_shape(option) == _shape(other) for other in options) > 1 and _shape(option) != ""
        if not (option.is_named or is_gamble or is_sure or is_parallel or having(option.words, "idle")):
            raise Unclear(
                f"Is {quoted(option.name)} an option of its own, or part of another? Please list the options."
            )
    for option in options:
        if option.amounts and having(option.amounts[0].words, "extra") and not option.outcomes and footing.is_cost:
            raise Unclear(f"What does {option.amounts[0].token.text} come on top of?")
    is_plain = [a for option in options for a in option.sure if a.role == "plain" and a.token.value > 0]
    uncertain = [a for option in options for a in option.amounts if a not in option.sure and a.token.value]
    if not footing.is_cost and is_plain and uncertain and all(amount.role == "loss" for amount in uncertain):
        raise Unclear(f"Is {is_plain[0].token.text} money that you gain, or that you pay?")


def check_idle(facts: Facts, known: Stems, events: Stems, has_table: bool, ledger: Ledger) -> None:
    """Once the figures have begun, a clause that states none may add nothing. Before, it may set the scene."""
    first = figures(ledger.tokens)[0].start
    names = [option.words for option in facts.options]
    for words in facts.idle:
        if all(ledger.is_placed(token) or any(token in name for name in names) for token in words):
            continue
        unknown = unknown_words(
            words, known, *HARMLESS, "independent", "always", "study", "full", "cover", "learn", "after"
        )
        subjects = mentioned(words[:4], names)
        is_about_one = len(subjects) == 1 and len(names) > 1
        is_done = any(
            token.word.endswith("ed") or token.word in ("sold", "gone", "taken", "out") for token in words[1:]
        )
        if is_about_one and is_done and having(words, "be", "have"):
            raise Unclear(f"Does {ledger.quote(words)} rule out {quoted(facts.options[subjects[0]].name)}?")
        is_exclusive = any(token.word == "one" or token.is_a("single") for token in words) and not is_about_one
        is_heading = ledger.text[words[-1].end :].lstrip("*")[:1] in (":", "\n") and len(words) < 6
        is_about_event = bool(stems(words) & events) and _is_sentence(words[0], ledger) and not is_exclusive
        is_new = len(unknown) > (0 if _is_sentence(words[0], ledger) or is_about_one else 2)
        is_about_event &= (
            not having(words, "offer", "independent") and not is_heading and not having(words, "verdict", "zero")
        )
        is_unpriced = bool(having(words, "loss", "charge", "pay")) and (is_about_one or not has_table)
        is_unpriced &= not having(words, "full", "gross", "verdict", "offer") and not is_heading
        is_unpriced &= not (having(words, "always") and not is_about_one) and not _says_gross(words)
        if words[0].start > first and (
            is_about_event or is_unpriced or (is_new and not is_exclusive and not is_heading)
        ):
            raise Unclear(f"How does {ledger.quote(words)} bear on the decision?")
        ledger.place(words, "single", "past" if having(words, "always") else "single")
        if words[0].start < first or not unknown:
            ledger.place(token for token in words if token.word == "each" and not having(words, "period", *MONEY))
        if having(words, "full") and not having(words, "not"):  # A policy that covers the loss in full.
            ledger.place(words, "cover")


def _is_sentence(first: Token, ledger: Ledger) -> bool:
    """Whether the sentence that holds this token has no figure at all."""
    at = ledger.tokens.index(first)
    for side in (ledger.tokens[at::-1], ledger.tokens[at:]):
        for token in side:
            if (
                token.word in (".", "?", "!")
                or "\n" in ledger.text[min(token.end, first.end) : max(token.end, first.end)]
            ):
                break
            if token.is_a("number"):
                return False
    return True


def _is_harmless(branch: Branch, lottery: Lottery, footing: Footing) -> bool:
    """Whether a case with no stated amount has none: where the others are risks of harm, prizes or extras."""
    stated = [amount for other in branches_in(lottery) for amount in other.amounts if amount.token.value]
    if having(branch.event, "loss", "charge", "pay") and not having(branch.event, "not", "verdict"):
        return False
    if footing.is_cost:
        return sum(other.is_implied for other in branches_in(lottery)) == 1
    is_prize = all(any(token.word.startswith(("win", "prize")) for token in amount.words) for amount in stated)
    return bool(stated) and not branch.event and (is_prize or all(having(amount.words, "extra") for amount in stated))


def _adds_up(sure: Sequence[Amount], uncertain: Sequence[Amount], lottery: Lottery, footing: Footing) -> bool:
    if any(having(amount.words, "total") for amount in uncertain):
        return False
    if all(having(amount.words, "extra") for amount in uncertain) or all(having(a.words, "always") for a in sure):
        return True
    is_harm = all(having(amount.words, "harm") for amount in uncertain)
    return footing.is_cost and (is_harm or all(map(_is_fee, sure)))


def _is_fee(amount: Amount) -> bool:
    return any(token.word.startswith(("fee", "premium")) for token in amount.words)


def _shape(option: Option) -> str:
    """What parallel options have in common: an -ing, or a first word."""
    words = [token.word for token in option.words if token.stem]
    return "ing" if words and words[0].endswith("ing") else words[0] if len(words) > 1 else ""


def _says_gross(tokens: Tokens) -> bool:
    """Whether the payoffs are said to be "before drilling costs"."""
    return bool(having(tokens, "gross")) or any(
        token.word == "before" and having(tokens[index + 1 : index + 4], "loss", "charge")
        for index, token in enumerate(tokens)
    )
