"""The options as the question lists them: "Survey first, launch blind, or stay out?"."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.subjects import best_match, telling, tidied
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import Stems, mentioned
from causal_advisor.reading.builtin.grammar.sentences import Sentence, clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having
from causal_tools.wording import listed, quoted


def name_options(
    options: list[Option], asks: Sequence[Sentence], actors: Stems, study: str | None, ledger: Ledger
) -> None:
    """Call each option what the question calls it, and check that the question compares them all."""
    items = [item for sentence in asks for item in _items(sentence, actors) if study not in [t.word for t in item]]
    owners = [_owner(item, options) for item in items]
    for item, owner in zip(items, owners, strict=True):
        if owner is None and having(item, "idle") and len(items) > len(options) > 1:
            options.append(Option(_lowered(ledger.words(item)), item, is_named=True))
            owners[items.index(item)] = len(options) - 1
    spare = [index for index in range(len(options)) if index not in owners]
    if len(items) == len(options) and owners.count(None) == len(spare) <= 1:
        for item, owner in zip(items, owners, strict=True):
            option = options[spare[0] if owner is None else owner]
            if not option.is_named or (owner is not None and _is_reworded(item, option)):
                option.name, option.words = _lowered(ledger.words(item)), option.words + item
            elif owner is None and not having(item, "not"):
                option.name += f" ({_lowered(ledger.words(item))})"
            ledger.place(item, "not", "change", "adjust")
            option.is_named = True
    _name_the_nameless(options, ledger)
    asked = tuple(t for s in asks for t in s.tokens if not t.is_a("mean", "most", "least", "choose", "plain", "gain"))
    compared = mentioned(asked, [option.words for option in options])
    if len(items) != len(options) and (1 < len(compared) < len(options) or 1 < len(items) < len(options)):
        left_out = listed(quoted(option.name) for index, option in enumerate(options) if index not in compared)
        raise Unclear(f"Your question leaves out {left_out or 'an option'}. Is that an option too?")
    is_lone = len(options) == 1 and any(t.word == "which" for sentence in asks for t in sentence.tokens)
    has_rival = len(items) > len(options) and not any(having(item, "idle", "not") for item in items)
    if len(items) > max(len(options), 2) or is_lone or has_rival:
        raise Unclear(
            f"I found {listed(quoted(o.name) for o in options)}. What are the options, and what does each bring?"
        )


def _name_the_nameless(options: Sequence[Option], ledger: Ledger) -> None:
    for option in options:
        others = [other for other in options if other is not option]
        if [token.word for token in option.words] in (
            [],
            ["without"],
            ["without", "it"],
            ["without", "them"],
        ) and option.amounts:
            if len(others) == 1 and (
                option.words or having(others[0].words, "cover") or _is_a_guard(others[0], option)
            ):
                option.name, option.words = "go without", option.words or option.amounts[0].words[:1]
            elif others:
                raise Unclear(f"Which option does {ledger.quote(option.amounts[0].words)} belong to?")
            else:
                option.name = "go ahead"


def _is_a_guard(guard: Option, exposed: Option) -> bool:
    """Whether one option is an outlay that makes the other's loss less likely."""
    losses = {amount.token for amount in exposed.amounts}
    return bool(guard.sure) and not exposed.sure and any(amount.token in losses for amount in guard.amounts)


def _owner(item: Tokens, options: Sequence[Option]) -> int | None:
    """By the option's name, or else by the words around its figures."""
    found = best_match(item, [option.words for option in options])
    said = [tuple(token for amount in option.amounts for token in amount.words) for option in options]
    return best_match(item, said) if found is None else found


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
    is_question = before[0].word in ("which", "what") or bool(having(before, "mean", "if", "most", "least"))
    return is_question or tokens[0].is_a("helper")


def _item(tokens: Tokens, actors: Stems) -> Tokens:
    tokens = tokens[: first_index(tokens[1:], "if") + 1]
    leads = [i for i, t in enumerate(tokens[:5]) if t.is_a("person", "actor") or t.stem in actors or t.word == "should"]
    leads += [
        i for i, t in enumerate(tokens) if t.word == "to" and having(tokens[i - 1 : i], "choose", "least", "mean")
    ]
    words = tokens[max(leads) + 1 :] if leads else tokens
    ends = [
        index for index, token in enumerate(words) if token.is_a("mean", "most", "least") and telling(words[:index])
    ]
    return tidied(tidied(words[: ends[0]] if ends else words)[:6])


def _is_reworded(item: Tokens, option: Option) -> bool:
    """The word "excavate" is a better name than "Excavating", while "Plan A" needs no other."""
    stems = {token.stem for token in option.words}
    return not {token.word for token in telling(item) if token.stem in stems} <= {t.word for t in option.words}


def _lowered(name: str) -> str:
    return name[0].lower() + name[1:] if " " in name and name[1:].islower() else name
