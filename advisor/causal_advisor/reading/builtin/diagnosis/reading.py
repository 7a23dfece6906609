"""Read a question about the chance of a cause: try each way to read the figures, and accept one that stands alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, product

from causal_advisor.reading.builtin.diagnosis.causes import causes_of, possible_priors
from causal_advisor.reading.builtin.diagnosis.classes import DANGERS
from causal_advisor.reading.builtin.diagnosis.counts import as_shares, rates_as_shares
from causal_advisor.reading.builtin.diagnosis.drafting import draft_of
from causal_advisor.reading.builtin.diagnosis.query import Query, query_of
from causal_advisor.reading.builtin.diagnosis.rates import rates_of
from causal_advisor.reading.builtin.diagnosis.reports import Scene
from causal_advisor.reading.builtin.diagnosis.signs import tests_of
from causal_advisor.reading.builtin.diagnosis.statements import Statement
from causal_advisor.reading.builtin.diagnosis.story import Story, question_in, story_of
from causal_advisor.reading.builtin.diagnosis.tables import stories_in
from causal_advisor.reading.builtin.diagnosis.words import (
    JUDGED,
    RESULT,
    Words,
    content,
    has,
    having,
    index_of,
    says,
    tokens_of,
    words_of,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message
from causal_advisor.reading.builtin.grammar.sentences import sentences_of
from causal_advisor.reading.builtin.grammar.tokens import Token
from causal_advisor.reading.replies import Draft
from causal_advisor.text.tables import find_tables

_MOST_FIGURES = 40
_MOST_TABLES = 2
_LONGEST_SENTENCE = 150
_FORMAT = "answer decimal decimals place places significant nearest whole percent rounded"
_FIGURES = "How common is each cause to begin with, and how likely is the evidence under each?"


@dataclass(frozen=True)
class Attempt:
    stage: int  # How far it got. When all fail, the one that got furthest has the most useful question.
    story: Story
    gaps: int = 0  # How many figures it lacks.
    doubt: str = ""
    reading: tuple[Scene, Query] | None = None


def asks_for_a_chance(ledger: Ledger) -> bool:
    """Whether a question is about a chance, and none is about what to do."""
    sentences = _sentences(ledger)
    asked = tuple(word for sentence in sentences for word in sentence[slice(*question_in(sentence))])
    return has(asked, "chance", "predictive") and (not has(asked, "choice") or bool(_rule(sentences)))


def read_diagnosis(message: Message, ledger: Ledger) -> Draft:
    words = words_of(ledger.tokens, ledger.tokens)
    if len(having(words, "share", "count")) > _MOST_FIGURES or len(message.grids) > _MOST_TABLES:
        raise Unclear("Could you put the figures in one table, with a row for each possible cause?")
    sentences = _sentences(ledger)
    if any(len(sentence) > _LONGEST_SENTENCE for sentence in sentences):
        raise Unclear(f"One sentence is too long for me to follow. {_FIGURES}")
    rule = _rule(sentences)
    threshold = rule[-1].token if rule else None
    _check_dangers(words, threshold, ledger)
    sentences = [sentence for sentence in sentences if not rule or rule[-1] not in sentence]
    attempts = [
        _attempt(story, priors, ledger)
        for story in _stories(sentences, message, ledger)
        for priors in possible_priors(story.statements)
    ]
    best = min(
        attempts, key=lambda attempt: (attempt.gaps, -attempt.stage), default=Attempt(0, Story(), doubt=_FIGURES)
    )
    if best.reading is None:
        raise Unclear(best.doubt if best.stage else _FIGURES)
    for rival in attempts:  # Another prior fits the figures as well, so what it stumbled on may be what matters.
        if rival.story is best.story and not rival.gaps and rival.doubt:
            raise Unclear(rival.doubt)
    if not best.gaps and len({_meaning(*a.reading) for a in attempts if a.reading and not a.gaps}) > 1:
        raise Unclear(f"I can read these figures in more than one way. {_FIGURES}")
    scene, query = best.reading
    if rule and (query.cause is None or scene.causes.meant(rule[:-2]) != query.cause):
        raise Unclear(f"Which chance is to be compared with {rule[-1].token.text}?")
    return draft_of(scene, query, words, threshold)


def _check_dangers(words: Words, threshold: Token | None, ledger: Ledger) -> None:
    for word in words:
        for question in word.kinds & {*DANGERS.values()}:
            raise Unclear(f"You wrote “{word.text}”. {question}")
    for word, following in pairwise(word for word in words if not threshold or word.token != threshold):
        is_figure = following.is_a("share") or (following.is_a("count") and following.token.value < 100)
        if word.is_a("bound") and is_figure:
            raise Unclear(f"You wrote {ledger.quote(tokens_of((word, following)))}. What is the figure itself?")


def _sentences(ledger: Ledger) -> list[Words]:
    tables = find_tables(ledger.text)
    prose = tuple(token for token in ledger.tokens if not any(t.start <= token.start < t.end for t in tables))
    sentences = [words_of(sentence.tokens, ledger.tokens) for sentence in sentences_of(ledger.text, prose)]
    return [words for words in sentences if not _is_about_format(words)]


def _is_about_format(words: Words) -> bool:
    """As in "Give your answer to three decimal places"."""
    is_order = says(words[:1], "give round express state") and all(says([w], _FORMAT) for w in content(words[1:]))
    return is_order and says(words, "answer decimal decimals nearest") and not has(words, "share", "not", "if")


def _rule(sentences: Sequence[Words]) -> Words:
    """The words from "chance" on in "we act if the chance of a leak is above 10%"."""
    for words in sentences:
        topic = words[index_of(words, "chance") :]
        is_rule = having(words[: len(words) - len(topic)], "if") and not having(words, "not", "joiner", "prior")
        if is_rule and having(words, "share") == topic[-1:] and has(topic[-2:-1], "above"):
            return topic
    return ()


def _stories(sentences: Sequence[Words], message: Message, ledger: Ledger) -> Iterator[Story]:
    stories = [story_of(sentences, with_counts=False)]
    with suppress(Unclear):
        stories += [story for story in [story_of(sentences, with_counts=True)] if story != stories[0]]
    for parts in product(stories, *(list(stories_in(grid, ledger)) for grid in message.grids)):
        if all(part.statements for part in parts[1:]):
            statements = [statement for part in parts for statement in part.statements]
            yield Story(statements, [remark for part in parts for remark in part.remarks if remark], parts[0].questions)


def _attempt(story: Story, priors: tuple[Statement, ...], ledger: Ledger) -> Attempt:
    stage, gaps = 0, 99
    try:
        statements, priors = as_shares(story, priors)
        causes = causes_of(priors, [statement for statement in statements if statement not in priors])
        rates, causes = rates_of(statements, causes)
        stage = 1
        is_literal = any(has(words, *JUDGED) and not has(words, *RESULT) for words in story.remarks)
        tests = tests_of(rates_as_shares(rates, causes), causes, is_literal)
        if not tests:
            raise Unclear(_FIGURES)
        filled = [{cause for cause, _ in test.rates} for test in tests]
        stage, gaps = 2, (not priors) + sum(len(causes.names) - len(some) for some in filled if some != {None})
        if gaps and len(tests) > 1:
            raise Unclear("How likely is each piece of evidence under each cause?")
        scene = Scene(replace(story, statements=statements), causes, tests, ledger)
        return Attempt(3, story, gaps, reading=(scene, query_of(scene)))
    except Unclear as unclear:
        return Attempt(stage, story, gaps, str(unclear))


def _meaning(scene: Scene, query: Query) -> tuple[float, ...]:
    """The chances that a reading leads to, so that two which differ only in form count as one."""
    shares: Sequence[float] = [prior.share.value for prior in scene.causes.priors]
    weights = [share or 1 - sum(shares) for share in (*shares, 0)[: len(scene.causes.names)]]
    for index, result in query.seen or ((0, query.result),):
        chances = [scene.tests[index].chance(cause, result) for cause in range(len(weights))]
        weights = [weight * (1 if p is None else p) for weight, p in zip(weights, chances, strict=True)]
    asked = weights if query.cause is None else [weights[query.cause]]
    return tuple(round(weight / (sum(weights) or 1), 9) for weight in asked)
