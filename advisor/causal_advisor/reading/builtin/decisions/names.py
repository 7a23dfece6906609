"""The options as the question lists them: "Survey first, launch blind, or stay out?"."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import Stems, mentioned, stems, trimmed
from causal_advisor.reading.builtin.grammar.sentences import Sentence, clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Tokens, having
from causal_tools.wording import listed, quoted


def name_options(
    options: Sequence[Option], asks: Sequence[Sentence], actors: Stems, study: str | None, ledger: Ledger
) -> None:
    """Call each option what the question calls it, and check that the question compares them all."""
    names = [option.words for option in options]
    items = [item for sentence in asks for item in _items(sentence, actors) if study not in [t.word for t in item]]
    owners = [mentioned(item, names) for item in items]
    spare = [index for index in range(len(options)) if [index] not in owners]
    if len(items) == len(options) and owners.count([]) == len(spare) <= 1:
        for item, owner in zip(items, owners, strict=True):
            option = options[(owner or spare)[0]]
            if (owner and _is_reworded(item, option)) or (not owner and not option.is_named):
                option.name, option.words = _lowered(ledger.words(item)), option.words + item
                ledger.place(item, "not")
            option.is_named = True
    insured = [option for option in options if having(option.words, "cover")]
    for option in options:
        if not option.words and len(options) == 2 and insured:
            option.name, option.words = "go without", option.amounts[0].words[:1]
    asked = tuple(t for s in asks for t in s.tokens if not t.is_a("mean", "most", "least", "choose", "plain", "gain"))
    compared = mentioned(asked, names)
    if 1 < len(compared) < len(options) and len(items) != len(options):
        left_out = listed(quoted(option.name) for index, option in enumerate(options) if index not in compared)
        raise Unclear(f"Your question leaves out {left_out}. Is that an option too?")
    if len(items) > max(len(options), 2):
        raise Unclear(f"I found {listed(quoted(option.name) for option in options)}. Are those the options?")
    if len(options) > 1 and any(not option.words and option.amounts for option in options):
        raise Unclear("One option has no name. What is each option called?")


def _items(sentence: Sentence, actors: Stems) -> list[Tokens]:
    clauses = clauses_of(sentence.tokens)
    last = next((index for index, clause in enumerate(clauses) if clause.opener == "or"), 0)
    first = last - 1
    while (
        first > 0 and clauses[first].opener == "," and not _is_framing(clauses[first].tokens, clauses[first - 1].tokens)
    ):
        first -= 1
    items = [_item(clause.tokens, actors) for clause in clauses[first : last + 1]] if last else []
    return items if all(items) else []


def _is_framing(tokens: Tokens, before: Tokens) -> bool:
    """Whether the list starts here: "..., do we finish" does, and so does what follows "Which is best,"."""
    is_question = before[0].word in ("which", "what") or bool(having(before, "mean", "if"))
    return is_question or tokens[0].is_a("helper")


def _item(tokens: Tokens, actors: Stems) -> Tokens:
    leads = [i for i, t in enumerate(tokens[:4]) if t.is_a("person", "actor", "ask") or t.stem in actors]
    words = tokens[leads[-1] + 1 :] if leads else tokens
    ends = [i for i, token in enumerate(words) if i and (token.is_a("mean", "most", "least") or token.word == "to")]
    return trimmed(words[: ends[0]] if ends else words)[:5]


def _is_reworded(item: Tokens, option: Option) -> bool:
    """The words "Excavate" is a better name than "Excavating", while "Plan A" needs no other."""
    said = {token.word for token in item if token.stem in stems(option.words)}
    return not said <= {token.word for token in option.words} or not (option.is_named or len(option.words) < 5)


def _lowered(name: str) -> str:
    return name[0].lower() + name[1:] if " " in name and name[1:].islower() else name
