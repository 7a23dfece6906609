"""Numbers that are no payoff and no chance: set aside with a reason, unless they could bear on the answer."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.amounts import is_a_name, rate_of, unit_of
from causal_advisor.reading.builtin.decisions.facts import Amount, Facts
from causal_advisor.reading.builtin.decisions.parts import MONEY
from causal_advisor.reading.builtin.grammar.ledger import Ledger
from causal_advisor.reading.builtin.grammar.message import figures, is_count
from causal_advisor.reading.builtin.grammar.phrases import Stems, stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having


def without_bygones(sentences: Sequence[Sentence], asked: Tokens, ledger: Ledger) -> list[Sentence]:
    """Set aside a sentence that says only that a sum is spent or at hand, unless the question could take it in."""
    kept = []
    for sentence in sentences:
        tokens = sentence.tokens
        numbers = figures(tokens)
        is_spent = any(token.word in ("spent", "paid", "sunk") for token in tokens[: first_index(tokens, "number")])
        is_gone = (
            is_spent and having(tokens, "gone") and any(t.word in ("has", "have", "'ve", "already") for t in tokens)
        )
        if (
            is_gone
            and len(numbers) == 1
            and not having(asked, "total", "towards")
            and not having(tokens, "towards", "if")
        ):
            ledger.set_aside(numbers[0], "It is already spent, whichever option is taken.")
            ledger.place(tokens, "past", "not")
            ledger.place(token for token in tokens if token.word in ("ignored", "disregarded"))
        elif _is_a_purse(sentence, sentences) and having(asked, "income") and not having(asked, "total", "towards"):
            ledger.set_aside(numbers[0], "It is the money at hand, and covers every option.")
        else:
            kept.append(sentence)
    return kept


def _is_a_purse(sentence: Sentence, sentences: Sequence[Sentence]) -> bool:
    """As in "Jo has $10,000 to invest", where no option costs more."""
    tokens = sentence.tokens
    at = first_index(tokens, "number")
    is_held = having(tokens[:at][-1:], "have") and [t.word for t in tokens[at + 1 :]] in (
        ["to", "invest"],
        ["to", "spend"],
    )
    costs = [
        t.value for s in sentences if having(s.tokens, "loss", "charge", "pay") for t in having(s.tokens, "amount")
    ]
    return bool(is_held) and tokens[at].value >= max(costs, default=0)


def set_aside_scenery(facts: Facts, asked: Tokens, ledger: Ledger) -> None:
    """A count or a date in the story is no figure of the model, unless a payoff could be multiplied by it."""
    amounts = facts.amounts
    rates = any(map(rate_of, amounts))
    first = min((amount.token.start for amount in amounts), default=0)
    is_timed = any(having(amount.words, "period", "time") and not _is_money(amount) for amount in amounts)
    is_summed = any(t.is_a("total") and not having(asked[i + 1 : i + 3], *MONEY) for i, t in enumerate(asked))
    if rates or is_summed or having(asked, "repeat"):
        return
    is_timed |= any(token.start > first for token in having(ledger.tokens, "period"))
    is_per_piece = any(having(amount.words, "piece") for amount in amounts)
    taken: Stems = stems(asked) | stems(token for amount in amounts for token in amount.words[-1:])
    for words in facts.idle:  # "We have three channels", above a list of three.
        counts = [token for token in words if is_count(token) and token.value == len(facts.options)]
        if counts and "\n" in ledger.text[words[-1].end :][:2] and not having(words, "round", "period"):
            ledger.set_aside(counts[0], "It counts things that the model lists.")
    for tokens in (*facts.idle, *(option.words for option in facts.options)):
        for index, token in enumerate(tokens):
            if not token.is_a("amount") or not token.quantity or token.quantity.unit or ledger.is_placed(token):
                continue
            nouns = tokens[index + 1 : index + 3]
            is_governed = having(tokens[max(0, index - 2) : index], "gain", "loss", "pay", "evasion", "take")
            is_factor = having(nouns, "round", "repeat") or (having(nouns, "period", "time") and is_timed)
            is_thing = unit_of(token, tokens) and not stems(nouns[:1]) & taken and not having(tokens, "share")
            is_name = is_a_name(token, ledger) and all(amount.unit or not amount.token.value for amount in amounts)
            is_aside = (
                tokens[index - 1].word == "with"
                or having(nouns, "distance")
                or tokens[0].is_a("relative")
                or having(nouns, "period")
            )
            if ((is_thing and is_aside and not is_per_piece) or is_name) and not is_governed and not is_factor:
                ledger.set_aside(token, "It sets the scene, and no payoff or chance is worked out from it.")


def _is_money(amount: Amount) -> bool:
    return amount.token.quantity is not None and amount.token.quantity.unit is not None
