"""What a decision's question asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.parts import MONEY
from causal_advisor.reading.builtin.decisions.subjects import option_mentioned
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import unknown_words
from causal_advisor.reading.builtin.grammar.phrases import Stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence, clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

HARMLESS = (
    *MONEY, "ask", "choose", "mean", "most", "least", "plain", "period", "label", "actor", "name", "single", "offer",
    "total", "estimate", "people", "instead", "sure", "gross", "first",
)  # fmt: skip
_CRITERIA = ("mean", "most", "least")


@dataclass(frozen=True)
class Goal:
    is_cost: bool | None  # None if the question does not say.
    noun: Token | None  # "profit", "outlay".


Wish = Literal["choice", "mean", "perfect", "study"]


def is_criterion(sentence: Sentence) -> bool:
    """A statement such as "She wants the lowest expected cost" belongs with the question."""
    has_goal = having(sentence.tokens, "mean") or any(
        token.is_a("most", "least") and having(sentence.tokens[index + 1 : index + 3], *MONEY, "plain")
        for index, token in enumerate(sentence.tokens)
    )
    return bool(has_goal) and not having(sentence.tokens, "number", "zero") and not sentence.depth


def is_foresight(sentence: Sentence) -> bool:
    """So does "Suppose we could learn demand with certainty"."""
    tokens = sentence.tokens
    return bool(having(tokens, "perfect") and having(tokens, "learn")) and not having(tokens, "number", "not")


def goal_of(asks: Sequence[Sentence], ledger: Ledger) -> Goal:
    asked = tuple(token for sentence in asks for token in sentence.tokens)
    nouns = [noun for index, token in enumerate(asked) if token.is_a(*_CRITERIA) for noun in _nouns(asked[index + 1 :])]
    ends = [token for index, token in enumerate(asked) if token.is_a("most", "least") and _is_direction(asked, index)]
    # A price or pay is a cost to one side and a gain to the other, so it shows no direction.
    is_cost = {noun.is_a("loss") for noun in nouns if not noun.is_a("charge", "pay")} | {
        token.is_a("least") for token in ends
    }
    if len(is_cost) > 1:
        words = ledger.quote([*ends[:1], *nouns[:2]])
        raise Unclear(f"You wrote {words}. Do you want the option that is best for you, and by what measure?")
    return Goal(is_cost.pop() if is_cost else None, nouns[0] if nouns else None)


def wish_of(asks: Sequence[Sentence]) -> Wish:
    asked = tuple(token for sentence in asks for token in sentence.tokens)
    is_valuing = having(asked, "worth", "study") or (having(asked, "pay") and having(asked, "most", "plain"))
    if having(asked, "perfect") and is_valuing:
        return "perfect"
    if any(token.word in ("evsi", "evii") for token in asked):
        return "study"
    chooses = having(asked, "choose", "most", "least") or any(token.word in ("or", "or not") for token in asked)
    return "choice" if chooses or not having(asked, "mean") else "mean"


def option_valued(asks: Sequence[Sentence], options: Sequence[Option]) -> Option | None:
    """The option in "what is the expected profit of launching?"."""
    for clause in (clause for sentence in asks for clause in clauses_of(sentence.tokens)):
        tokens = clause.tokens
        is_valuing = having(tokens, "mean", "worth") and not having(tokens, "choose", "most", "least")
        if is_valuing and clause.closer != "or" and clause.opener != "or":
            telling = tuple(token for token in tokens if not token.is_a("mean", "ask") and token.word != "value")
            if option := option_mentioned(telling, options):
                return option
    return None


def check_asks(
    asks: Sequence[Sentence], known: Stems, events: Stems, lone: Stems, ledger: Ledger, *allowed: str
) -> None:
    """After the word that says what to go by, a question may name no event and no chance."""
    for sentence in asks:
        tokens = sentence.tokens
        criterion = first_index(tokens, *_CRITERIA)
        # "Per ticket", of a lone gamble whose amounts are all for one ticket.
        units = [
            a
            for a, b in pairwise(tokens)
            if a.word == "per" and (b.stem in lone or (lone and b.word in ("play", "game")))
        ]
        ledger.place(units)
        unknown = tuple(
            t
            for t in unknown_words(tokens, known, *HARMLESS, *allowed)
            if t not in units and not (units and t.word == "play")
        )
        verbs = [
            token for token, following in pairwise(tokens) if following.word == "it" and tokens[-1].word == "or not"
        ]
        # A new noun or verb ("the roof", "do I park") is harmless. Any other new word may qualify the criterion.
        odd = [
            token
            for before, token in pairwise(tokens[criterion:])
            if token in unknown and not token.text[0].isupper() and token not in verbs
            if not before.is_a("article", "person", *_CRITERIA) and before not in unknown
        ]
        odd += [*unknown[4:], *(token for token in tokens if token.stem in events and not token.is_a(*HARMLESS))]
        odd += [token for token in having(tokens, "chance") if token.word != "risk"]
        if odd:
            raise Unclear(
                f"How does {ledger.quote(odd[:1])} in {ledger.quote(tokens)} bear on the answer? I can find the option "
                "with the best expected payoff, or what information is worth."
            )
        ledger.place(token for token in tokens if token.word == "each" and sentence.is_question)
        ledger.place(tokens, "single")
        for clause in clauses_of(tokens):  # "If she is risk neutral", "given these figures".
            if all(not token.stem or token.is_a("actor", "plain", *_CRITERIA, *MONEY) for token in clause.tokens):
                ledger.place(clause.tokens[:1] if having(clause.tokens, "plain", *_CRITERIA) else (), "if")
        if any(
            before.word in ("with", "under", "given") and token.is_a("perfect")
            for before, token in pairwise(tokens[criterion:])
        ):
            raise Unclear("Do you want what perfect information is worth, or the expected payoff once you have it?")


def check_criterion(asks: Sequence[Sentence], options: Sequence[Option], ledger: Ledger) -> None:
    """The question must ask for the best expected payoff: not the best case, a margin or the option to reject."""
    names = {token.stem for option in options for token in option.words}
    for clause in (clause for sentence in asks for clause in clauses_of(sentence.tokens)):
        tokens = tuple(token for token in clause.tokens if token.stem not in names or token.is_a("ask", *_CRITERIA))
        is_extreme = not having(tokens, "mean") and any(
            before.is_a("most", "least", "choose")
            and (token.is_a("sure") or token.word in ("possible", "outcome", "case"))
            for before, token in pairwise(tokens)
        )
        is_margin = bool(tokens) and tokens[0].word == "how" and bool(having(tokens[1:], "most", "least", "choose"))
        is_margin &= not any(token.word in ("should", "best", "optimal") for token in tokens)
        is_negative = any(token.is_negative and token.is_a("verdict") for token in tokens) and bool(
            having(tokens, "choose")
        )
        is_price = any(token.is_a("worth") and token.word.startswith(("most", "willing", "pay")) for token in tokens)
        if is_extreme or is_margin or is_negative or is_price:
            raise Unclear(
                f"You ask {ledger.quote(clause.tokens)}. Do you want the option with the best expected payoff?"
            )


def _nouns(following: Tokens) -> Tokens:
    """The noun in "expected total cost". "Value" says nothing of direction."""
    for token in following[:4]:
        if token.is_a(*MONEY) and not token.is_a("take") and token.word not in ("net", "value", "worth", "offer"):
            return (token,)
        if token.is_a("mark", "preposition", "joiner", "be", "worth"):
            break
    return ()


def _is_direction(asked: Tokens, index: int) -> bool:
    """The words "The most we should pay" and "the largest fee" are about information, and set no goal."""
    return not having(asked[index + 1 : index + 3], "worth", "charge") or asked[index].is_a("least")
