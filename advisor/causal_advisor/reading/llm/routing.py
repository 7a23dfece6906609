"""The first guess at a message's topic, made with no LLM call. A wrong one costs a redirect.

It goes by shared words. Embeddings go by the story, and take twice as many causal questions for decisions.
"""

from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray

from advisor_prompts import sample_messages
from causal_advisor.reading.llm.examples import library
from causal_advisor.reading.llm.topics import DATA, TOPICS, Topic, topic_of
from causal_advisor.reading.replies import Context, Draft
from causal_advisor.text.words import stems

_NEIGHBOURS = 20
_GUESSED = [topic for topic in TOPICS.values() if not topic.reads_data]


def first_guess(message: str, context: Context) -> Topic:
    if context.problem is not None:
        return topic_of(context.problem)
    if context.data is not None:
        return DATA
    likenesses = _likenesses("\n".join([*context.messages, message]))
    names = np.array([name for name, _ in _samples()])
    return max(_GUESSED, key=lambda topic: float(np.sort(likenesses[names == topic.name])[-_NEIGHBOURS:].mean()))


@cache
def _samples() -> list[tuple[str, str]]:
    return [
        (topic.name, text)
        for topic in _GUESSED
        for text in (
            *sample_messages(topic.name),
            *(example.text for example in library(topic).values() if isinstance(example.turn.reply, Draft)),
        )
    ]


def _likenesses(message: str) -> NDArray[np.float64]:
    """For each sample, the cosine of its words with the message's. Rare words count for more."""
    samples, said = [_words(text) for _, text in _samples()], _words(message)
    counts = Counter(word for sample in samples for word in sample)
    words = sorted(counts)
    weights = np.log(len(samples) / np.array([counts[word] for word in words]))
    vectors = np.array([[word in sample for word in words] for sample in samples]) * weights
    return np.asarray(vectors @ (weights * [word in said for word in words]) / np.linalg.norm(vectors, axis=1))


def _words(text: str) -> set[str]:
    return {word for word in stems(text) if word.isalpha()}
