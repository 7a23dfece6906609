"""Take a question about a chance apart into what is asked about and what has been seen."""

from collections.abc import Callable
from dataclasses import dataclass

from causal_advisor.reading.builtin.diagnosis.statements import joined_clauses
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message, unknown_words
from causal_advisor.reading.builtin.grammar.phrases import Stems, stems
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

ASKING = ("chance", "posterior", "predictive")
HARMLESS = (*ASKING, "ask", "plain", "people", "test", "hold", "independent", "estimate", "name", "after", "label")


@dataclass(frozen=True)
class Query:
    target: Tokens
    seen: tuple[Tokens, ...]


def query_of(message: Message, is_sign: Callable[[Token], bool], ledger: Ledger) -> Query:
    """`is_sign` says which words speak of the evidence."""
    target: Tokens = ()
    seen: list[Tokens] = []
    for sentence in message.asks:
        is_given = False
        for clause in joined_clauses(sentence.tokens):
            tokens = clause.tokens
            is_asking = bool(having(tokens, *ASKING, "ask")) and not tokens[0].is_a("if", "preposition")
            has_sign = any(map(is_sign, tokens))
            if having(tokens, "independent") and not is_asking:
                ledger.place(tokens, "if")
            elif has_sign and not is_asking and (is_given or not target or tokens[0].is_a("if", "after")):
                seen.append(tokens)
                is_given = True
            elif has_sign and not is_asking:
                raise Unclear(f"Is {ledger.quote(tokens)} something already seen, or part of what you ask about?")
            else:
                asked, given = _parted(tokens, is_sign)
                target, is_given = target + asked, bool(given)
                seen += [given] if given else []
    for words in seen:
        ledger.place(words[:1], "if")
    return Query(target, tuple(seen))


def check_known(words: Tokens, known: Stems, ledger: Ledger, *allowed: str) -> None:
    """A word that the problem has not used may change the question, unless it is a name or the subject asked about."""
    subjects = [
        token
        for before, token, after in zip(words, words[1:], words[2:], strict=False)
        if before.word in ("a", "an", "the", "this", "that") and after.is_a("be", "have") and having(words, *ASKING)
    ]
    unknown = [
        t for t in unknown_words(words, known, *HARMLESS, *allowed) if not t.text[0].isupper() and t not in subjects
    ]
    if unknown:
        raise Unclear(f"How does {ledger.quote(unknown[:1])} in {ledger.quote(words)} bear on the answer?")


def check_negations(words: Tokens, is_sign: Callable[[Token], bool], ledger: Ledger) -> None:
    """In a report of what was seen, a negation must bear on the sign: not so in "a faulty phone with no label"."""
    for index, token in enumerate(words):
        if token.is_a("not"):
            following = [
                word for word in words[index + 1 :] if word.stem and (is_sign(word) or not word.is_a("hold", "test"))
            ]
            follows_verdict = bool(having(words[:index], "detect")) and not having(words, "positive", "negative")
            if following and not is_sign(following[0]) and not follows_verdict:
                raise Unclear(f"What does the negation in {ledger.quote(words)} apply to?")


def _parted(tokens: Tokens, is_sign: Callable[[Token], bool]) -> tuple[Tokens, Tokens]:
    cut = first_index(tokens, "if", "after")
    if any(map(is_sign, tokens[cut:])):
        return tokens[:cut], tokens[cut:]
    signs = [index for index, token in enumerate(tokens) if is_sign(token)]
    if not signs:
        return tokens, ()
    # "A bag that sets off the alarm holds ...", "a flagged message is ...": the evidence describes the subject.
    start, end = first_index(tokens, *ASKING) + 1, signs[-1] + 1
    start += bool(tokens[start : start + 1]) and tokens[start].word == "that"
    lead = tokens[start : signs[0]]
    is_relative = any(token.is_a("relative") or token.word == "with" or token.word.endswith("ing") for token in lead)
    is_relative |= any(token.word in ("it", "she", "he") for token in lead[-1:]) and len(stems(lead)) > 0
    is_attribute = bool(lead) and all(
        token.is_a("article", "filler") or token.is_negative or token.word == "of" for token in lead
    )
    if (is_relative or is_attribute) and any(token.stem or token.is_a("have") for token in tokens[end:]):
        return tokens[:start] + tokens[end:], tokens[start:end]
    return tokens, ()
