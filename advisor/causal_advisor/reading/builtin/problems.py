"""Read a new problem without an LLM. docs/built-in-reader.md shows the grammar."""

from causal_advisor.reading.builtin.causal.reading import NO_GRAPH, is_about_causes, read_causes
from causal_advisor.reading.builtin.causal.story import story_in
from causal_advisor.reading.builtin.decisions.reading import read_decision
from causal_advisor.reading.builtin.diagnosis.reading import asks_for_a_chance, read_diagnosis
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message, figures, message_of
from causal_advisor.reading.builtin.grammar.tokens import Tokens, having
from causal_advisor.reading.builtin.remarks import doubts_about_remarks
from causal_advisor.reading.replies import Decline, Draft

MAX_LENGTH = 8000  # Far more than any problem that the grammar covers. It bounds the time spent on other text.

_START = "What are your options, what is uncertain, and what would each option gain or cost in each case?"
# "What is the capital of Peru?" has no word of these classes.
_OF_A_PROBLEM = (
    "number", "person", "if", "chance", "choose", "mean", "most", "least", "gain", "loss", "charge", "cause", "causal",
    "plain", "worth", "attitude", "measure",
)  # fmt: skip
_BEYOND = {
    "process": "a decision that repeats over time",
    "game": "a game against another player",
    "inference": "a question of inference from data",
}


def read_problem(text: str) -> Draft | Decline:
    if len(text) > MAX_LENGTH:
        return Draft(problem=None, doubts=(f"That is too long for me to read without a language model. {_START}",))
    ledger = Ledger(text)
    if decline := _out_of_scope(ledger.tokens):
        return decline
    try:
        if is_about_causes(story := story_in(ledger), ledger):
            return read_causes(story)
        message = message_of(ledger)
        draft = _read(message, ledger)
        return draft.model_copy(update={"doubts": draft.doubts or tuple(doubts_about_remarks(message, ledger))})
    except Unclear as unclear:
        return Draft(problem=None, doubts=(str(unclear),))


def _read(message: Message, ledger: Ledger) -> Draft:
    tokens = ledger.tokens
    has_unit = [bool(token.quantity and token.quantity.unit) for token in tokens]
    is_chance = asks_for_a_chance(ledger)
    for name, kind in _BEYOND.items():
        if words := having(tokens, name):
            raise Unclear(
                f"{ledger.quote(words[:1])} suggests {kind}, which I cannot read without a language model. Can you "
                "put it as a single choice, with the chance and the payoff of each outcome?"
            )
    if having(message.asked, "causal"):
        raise Unclear(NO_GRAPH)
    if not figures(tokens):
        raise Unclear(_START)
    # Two sums of money or more are payoffs, whatever the question's words.
    if is_chance and (sum(has_unit) < 2 or not having(message.asked, "choose", "gain", "loss")):
        return read_diagnosis(message, ledger)
    return read_decision(message, ledger)


def _out_of_scope(tokens: Tokens) -> Decline | None:
    orders = [index for index, token in enumerate(tokens) if token.is_a("order")]
    is_ordered = any(_follows(tokens, index, "that", "me", "us") and _opens_clause(tokens, index) for index in orders)
    waives_work = having(tokens, "not", "correction", "always") and having(tokens, "work")
    if is_ordered and waives_work and len(figures(tokens)) < 4:
        return Decline(reason="dictates_the_answer")
    is_chore = any(token.is_a("chore") and _opens_clause(tokens, index) for index, token in enumerate(tokens))
    has_options = any(token.word in ("should", "whether", "or", "which") for token in tokens)
    if tokens and tokens[0].is_a("chore") and any(token.word == ":" for token in tokens[:8]):
        return Decline(reason="not_a_decision")  # What follows the colon is the chore's material.
    is_lookup = len(tokens) > 2 and tokens[0].word in ("what", "who", "when", "where") and tokens[1].is_a("be")
    is_lookup &= not having(tokens[1:], *_OF_A_PROBLEM)
    if (is_chore or is_lookup) and not has_options and len(having(tokens, "share")) < 2:
        return Decline(reason="not_a_decision")
    return None


def _follows(tokens: Tokens, index: int, *words: str) -> bool:
    return any(token.word in words for token in tokens[index + 1 : index + 9])


def _opens_clause(tokens: Tokens, index: int) -> bool:
    """Whether the word is an order: first in its clause, or after "please" or "can you"."""
    return index == 0 or tokens[index - 1].is_a("mark", "filler", "joiner") or tokens[index - 1].word == "you"
