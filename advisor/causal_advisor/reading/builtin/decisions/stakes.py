"""Options that change only the chance of one loss, whose size is stated once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from causal_advisor.reading.builtin.decisions.events import place_event
from causal_advisor.reading.builtin.decisions.parts import Part
from causal_advisor.reading.builtin.decisions.subjects import is_akin, subject_of, telling
from causal_advisor.reading.builtin.grammar.ledger import Ledger
from causal_advisor.reading.builtin.grammar.phrases import sign, stems
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having


def with_stake_repeated(text: list[list[Part]], ledger: Ledger) -> list[list[Part]]:
    """Turn "A leak costs $900. Patching leaves a 30% chance" into "Patching leaves a 30% chance of $900"."""
    parts = [part for sentence in text for part in sentence]
    risks = [part for part in parts if part.chance]
    if len(risks) > 1 and all(_is_same_risk(part) for part in risks[1:]):  # "A 3% chance of the same loss".
        priced = [p for p in parts[parts.index(risks[0]) :] if p.amount and p.sentence is risks[0].sentence]
        if len(priced) == 1 and having(priced[0].body, "loss"):
            return [
                [new for p in sentence for new in (_priced(p, priced[0], (), ledger) if p in risks[1:] else [p])]
                for sentence in text
            ]
    if len(risks) < 2 or any(part.is_rest or part.spread or (part.chance and not _is_rate(part)) for part in parts):
        return text
    events = [event for part in risks if stems(event := _event(part))]
    stakes = [
        sentence
        for sentence in text
        if events and sum(part.has_figure for part in sentence) == 1
        if all(_is_priced_in(event, sentence) for event in events)
    ]
    if len(stakes) != 1 or any(part.condition for part in parts if part not in stakes[0]):
        return text
    place_event(stakes[0][0].sentence.tokens, ledger)
    stake = next(part for part in stakes[0] if part.amount)
    rest = [sentence for sentence in text if sentence is not stakes[0]]
    return [[new for part in sentence for new in _priced(part, stake, events[0], ledger)] for sentence in rest]


def _is_same_risk(part: Part) -> bool:
    words = [token.word for token in _event(part)]
    return not part.amount and not part.closer.isalpha() and words[:3] == ["of", "the", "same"] and len(words) == 4


def _is_rate(part: Part) -> bool:
    """A chance with no payoff of its own, and a level ("to 5%") rather than a step ("by 5%")."""
    assert part.chance is not None
    before = part.tokens[: part.tokens.index(part.chance)] if part.chance in part.tokens else ()
    is_changed = bool(having(before, "change"))
    return before[-1].word == "to" if is_changed else part.amount is None and bool(before or part.event)


def _event(part: Part) -> Tokens:
    """What follows "chance of", which is empty in "cuts that chance to 5%"."""
    after = part.tokens[first_index(part.tokens, "chance") + 1 :]
    if after and after[0].word in ("of", "that"):
        return tuple(token for token in after[: first_index(after, "be", "share")] if not token.is_a("period"))
    is_elided = part.tokens[-2:-1] == (part.chance,) and part.tokens[-1].is_a("chance")
    return () if is_elided or having(part.tokens, "change") else part.tokens


def _is_priced_in(event: Tokens, sentence: Sequence[Part]) -> bool:
    stake = next(part for part in sentence if part.has_figure)
    named = tuple(token for part in sentence for token in part.condition) or subject_of(stake)
    words = telling(event) + having(event, "verdict")
    is_same = bool(words) and all(any(is_akin(word.stem, t.stem) for t in named if t.stem) for word in words)
    is_same &= sign(event) == sign(named) and not having(event + named, "not", "evasion")
    return is_same and stake.amount is not None and not stake.chance and bool(having(stake.body, "loss"))


def _priced(part: Part, stake: Part, event: Tokens, ledger: Ledger) -> Iterator[Part]:
    if part.chance is None or stake.amount is None:
        yield part
        return
    ledger.place(part.tokens, "change")
    tokens = part.tokens
    if part.amount:  # "Paying $800 for overtime cuts the chance to 10%".
        cut = first_index(tokens, "change")
        yield replace(part, tokens=tokens[:cut], chance=None)
        tokens = tokens[tokens.index(part.chance) :]
    cost = replace(having(stake.body, "loss")[0], classes=frozenset({"loss", "extra"}))
    yield replace(part, tokens=(*tokens, cost, stake.amount), amount=stake.amount, event=event)
