"""Match each outcome with its chance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from causal_advisor.reading.builtin.decisions.facts import Amount, Belief, Facts, Option, Outcome
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.grammar.phrases import Stems, agreement, shared_by_all, stems
from causal_advisor.reading.builtin.grammar.sentences import listed_words
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having


@dataclass(frozen=True)
class Branch:
    chance: Token | Literal["rest", "missing"]
    event: Tokens = ()
    amounts: tuple[Amount, ...] = ()
    inner: tuple["Branch", ...] = ()
    is_implied: bool = False  # Nothing was said of it but its chance, if that.


Lottery = tuple[Branch, ...]


def lottery_of(option: Option, facts: Facts) -> Lottery:
    ignoring = stems(option.words)
    own = [belief for belief in facts.beliefs if belief.owner is option]
    shared = [b for b in (*facts.beliefs, *_listed(facts)) if b.owner is not option and b.owner not in facts.options]
    # "In a wet year (70%)", said of one option, holds for the others. One option's success is not another's.
    borrowed = [
        Belief(outcome.chance, outcome.event)
        for other in facts.options
        for outcome in other.outcomes
        if other is not option and outcome.chance and stems(outcome.event) and not having(outcome.event, "verdict")
        if not any(token.word == "it" for token in outcome.event)
    ]
    borrowed += [b for b in facts.beliefs if b.owner not in (None, option) and not having(b.event, "verdict")]
    inline = [Belief(o.chance, o.event) for o in option.outcomes if o.chance and stems(o.event)]
    lottery = _lottery(option.outcomes, [own, shared, borrowed], inline, option, ignoring)
    if lottery and not any(branch.chance == "rest" for branch in lottery):
        spare = [b for b in own if all(b.chance != branch.chance for branch in branches_in(lottery))]
        lottery += tuple(Branch(belief.chance, belief.event, is_implied=True) for belief in spare)
    return lottery


def _listed(facts: Facts) -> list[Belief]:
    """As in "Demand is low, medium or high with probabilities 0.2, 0.5 and 0.3"."""
    return [
        Belief(chance, (word,))
        for chances, sentence in facts.ordered
        for words in listed_words(sentence, len(chances))[:1]
        for chance, word in zip(chances, words, strict=True)
    ]


def _lottery(
    outcomes: Sequence[Outcome],
    sources: Sequence[Sequence[Belief]],
    inline: Sequence[Belief],
    option: Option,
    ignoring: Stems,
) -> Lottery:
    outcomes = _merged(outcomes, ignoring)
    ignoring |= shared_by_all([outcome.event for outcome in outcomes])
    branches: list[Branch] = []
    denied: list[Belief] = []
    for outcome in outcomes:
        inner = _lottery(outcome.inner, sources[:1], (), option, ignoring)
        branch = Branch(outcome.chance or "rest", outcome.event, tuple(outcome.amounts), inner, outcome.is_empty)
        if outcome.chance is None and not outcome.is_rest:
            belief, agrees = _belief_about(outcome.event, sources, inline, option, ignoring)
            branch = replace(branch, chance=belief.chance if belief and agrees > 0 else "rest" if belief else "missing")
            denied += [belief] if belief and agrees < 0 else []
        branches.append(branch)
    for belief in denied:
        if all(branch.chance != belief.chance for branch in branches):
            branches = _with_opposite(branches, outcomes, belief)
    stated = [branch.chance for branch in branches if isinstance(branch.chance, Token) and branch.chance.quantity]
    if len(set(stated)) < len(stated) and not all(outcome.chance for outcome in outcomes):
        raise Unclear(f"{option.name} has two payoffs for the same case. Which option does each belong to?")
    if sum(branch.chance == "rest" for branch in branches) > 1:
        raise Unclear(f"More than one case of {option.name} takes whatever chance is left. What is the chance of each?")
    return _completed(branches, sources, option)


def _merged(outcomes: Sequence[Outcome], ignoring: Stems) -> list[Outcome]:
    """The words "A 30% chance of a leak" and "a leak costs $900" are one outcome."""
    merged: list[Outcome] = []
    for outcome in outcomes:
        same = [
            o for o in merged if o.is_empty and not outcome.chance and agreement(o.event, outcome.event, ignoring) > 0
        ]
        if same:
            merged[merged.index(same[0])] = replace(outcome, chance=same[0].chance, is_rest=same[0].is_rest)
        else:
            merged.append(outcome)
    return merged


def _belief_about(
    event: Tokens,
    sources: Sequence[Sequence[Belief]],
    inline: Sequence[Belief],
    option: Option,
    ignoring: Stems,
) -> tuple[Belief | None, int]:
    for beliefs in (inline, *sources):
        common = ignoring | shared_by_all([belief.event for belief in beliefs])
        for wanted in (1, -1):
            found = [belief for belief in beliefs if _agreement(event, belief.event, common) == wanted]
            found = [b for b in found if stems(b.event) - common == stems(event) - common] or found
            found = [belief for belief in found if belief.near is option] if len(found) > 1 else found
            if len(found) == 1 and not (beliefs is inline and wanted == 1):
                return found[0], wanted
    return None, 0


def _agreement(one: Tokens, other: Tokens, ignoring: Stems) -> int:
    """One side may add a time or a place: "rain on Saturday" is "rain", though it is not "rain on Sunday"."""
    names = ignoring - (stems(one) & stems(other))  # The "un" of "an unchecked batch is faulty" denies no fault.
    one, other = (tuple(t for t in words if not (t.is_negative and t.stem in names)) for words in (one, other))
    is_cut = [len(stems(_core(words))) < len(stems(words)) for words in (one, other)]
    pairs = [(one, other)] + [(_core(one), _core(other))] * (not all(is_cut) or bool(having(one + other, "happen")))
    return next((found for a, b in pairs if stems(a) and stems(b) and (found := agreement(a, b, ignoring))), 0)


def _core(event: Tokens) -> Tokens:
    words = tuple(token for token in event if not token.is_a("happen"))
    ends = [i for i, token in enumerate(words) if token.word in ("on", "in", "during", "at") and stems(words[:i])]
    return words[: ends[0]] if ends and not having(words[ends[0] :], "not") else words


def _with_opposite(branches: list[Branch], outcomes: Sequence[Outcome], belief: Belief) -> list[Branch]:
    """One outcome is the opposite of an event whose chance is known, so the event is the other outcome."""
    if len(branches) == 1:
        return [Branch(belief.chance, belief.event, is_implied=True), *branches]
    others = [i for i, outcome in enumerate(outcomes) if outcome.is_rest or branches[i].chance == "missing"]
    if len(branches) == 2 and len(others) == 1:
        branches[others[0]] = replace(branches[others[0]], chance=belief.chance, event=belief.event)
    return branches


def _completed(branches: list[Branch], sources: Sequence[Sequence[Belief]], option: Option) -> Lottery:
    unknown = [index for index, branch in enumerate(branches) if branch.chance == "missing"]
    has_rest = any(branch.chance == "rest" for branch in branches)
    stated = sum(branch.chance.value for branch in branches if isinstance(branch.chance, Token))
    has_own = any(isinstance(b.chance, Token) and b.amounts and b.chance in b.amounts[0].words for b in branches)
    if unknown and (stated > 0.999 or (has_own and len(branches) > 2)):
        raise Unclear(f"One payoff of {option.name} has no chance beside it. When does it apply?")
    if unknown and len(branches) > 1 and not has_rest:
        branches[unknown[-1]] = replace(branches[unknown[-1]], chance="rest")
    elif len(branches) == 1 and not (isinstance(branches[0].chance, Token) and branches[0].chance.value == 1):
        if has_rest:
            spare = [belief for belief in sources[0] if belief.near is option]
            if len(spare) != 1:
                raise Unclear(f"What is the chance of each outcome of {option.name}?")
            return Branch(spare[0].chance, spare[0].event, is_implied=True), branches[0]
        branches.append(Branch("rest", is_implied=True))
    elif branches and not has_rest and _are_mishaps(branches):
        branches.append(Branch("rest", is_implied=True))
    return tuple(branches)


def _are_mishaps(branches: Sequence[Branch]) -> bool:
    """A 20% chance of a small flood and 5% of a large one leave the usual case, in which there is none."""
    total = sum(branch.chance.value for branch in branches if isinstance(branch.chance, Token))
    return 0 < total < 0.5 and all(having(amount.words, "harm") for branch in branches for amount in branch.amounts)


def branches_in(lottery: Lottery) -> list[Branch]:
    return [found for branch in lottery for found in (branch, *branches_in(branch.inner))]
