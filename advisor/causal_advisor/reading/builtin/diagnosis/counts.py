"""Counts in place of chances: "20 of 2,000 have it, and 17 of them test positive"."""

from collections.abc import Sequence
from dataclasses import replace

from causal_advisor.reading.builtin.diagnosis.causes import Causes
from causal_advisor.reading.builtin.diagnosis.rates import Rate
from causal_advisor.reading.builtin.diagnosis.statements import Share, Statement
from causal_advisor.reading.builtin.diagnosis.story import Story
from causal_advisor.reading.builtin.diagnosis.words import having, says, tokens_of
from causal_advisor.reading.builtin.grammar.ledger import Unclear

_ELSEWHERE = "public community general controls recruited enrolled"  # A study may choose how many of each it has.
_HOW_MANY = "How many cases are there of each kind, and how many of each showed the evidence?"


def as_shares(story: Story, priors: tuple[Statement, ...]) -> tuple[list[Statement], tuple[Statement, ...]]:
    """The statements and priors, with each counted prior as a share of the total, and no statement of that total."""
    if not priors or not priors[0].is_count:
        return story.statements, priors
    if says(story.words, _ELSEWHERE):
        raise Unclear("Are the counts typical of the case that you ask about? If not, what is its base rate?")
    counts = tuple(prior.share.top[0] for prior in priors)
    numbers = [*tokens_of(having(story.words, "count"))]
    numbers += [statement.share.top[0] for statement in story.statements if statement.is_count]
    total = max(numbers, key=lambda token: token.value)
    is_total = total not in counts
    adds_up = not is_total or total.value == sum(count.value for count in counts)
    if not (adds_up if len(counts) > 1 else is_total):
        raise Unclear(_HOW_MANY)
    shares = {p: replace(p, share=Share(p.share.top, counts if len(counts) > 1 else (total,))) for p in priors}
    kept = [shares.get(s, s) for s in story.statements if not is_total or s.share.top != (total,)]
    return kept, tuple(shares.values())


def rates_as_shares(rates: Sequence[Rate], causes: Causes) -> list[Rate]:
    return [
        _as_share(rate, causes) if rate.statement.is_count and rate.statement.jargon != "ratio" else rate
        for rate in rates
    ]


def _as_share(rate: Rate, causes: Causes) -> Rate:
    """A count is out of its cause's count, which any whole that it names must equal."""
    if rate.cause is None or not causes.priors or not causes.priors[0].share.bottom:
        raise Unclear(_HOW_MANY)
    top, first = rate.statement.share.top, causes.priors[0].share
    if rate.cause < len(causes.priors):
        share = Share(top, causes.priors[rate.cause].share.top)
    else:
        share = Share(top, first.bottom, first.top)
    size = sum(token.value for token in share.bottom) - sum(token.value for token in share.less)
    if top[0].value > size or any(word.token.value != size for word in having(rate.statement.words, "count")):
        raise Unclear(_HOW_MANY)
    return replace(rate, statement=replace(rate.statement, share=share))
