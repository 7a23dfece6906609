"""Whether two runs of words speak of the same thing, of opposite things, or of neither."""

from collections.abc import Iterable, Sequence

from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having

Stems = frozenset[str]


def stems(tokens: Iterable[Token]) -> Stems:
    return frozenset(token.stem for token in tokens if token.stem)


def sign(tokens: Iterable[Token]) -> int:
    """-1 if the words are negated, by "not" or by their own form, and otherwise 1."""
    return -1 if sum(token.is_a("not") or token.is_negative for token in tokens) % 2 else 1


def agreement(one: Tokens, other: Tokens, ignoring: Stems = frozenset()) -> int:
    """1 for the same event, -1 for its opposite, and 0 if the words do not show either.

    One phrase may say more than the other, but not by a verb of its own: "the launch succeeds" is "success" and "a wet
    summer" is "wet", while "the rain stops" is not "rain", nor "high demand" "low demand".
    """
    short, long = sorted((_telling(one, ignoring), _telling(other, ignoring)), key=len)
    if not short or not stems(short) <= stems(long):
        return 0
    more = [token for token in long if token.stem not in stems(short)]
    is_noun = long[-1] in more and long[-2].end + 1 == long[-1].start and not long[-1].word.endswith(("s", "ed", "ing"))
    if having(more, "rival", "verdict") or (long[-1] in more and not is_noun and not short[-1].is_a("verdict")):
        return 0
    # It matters who wins.
    is_contest = any(token.stem == "win" for token in short)
    is_other_party = any(
        token.start < long[-1].start and long[-1].stem == "win" and not token.is_a("actor") for token in more
    )
    if is_contest and (is_other_party or len({any(t.word == "they" for t in part) for part in (one, other)}) > 1):
        return 0
    return sign(one) * sign(other)


def shared_by_all(phrases: Sequence[Tokens]) -> Stems:
    """The words that tell none of these phrases apart, such as "demand" in "high demand" and "low demand"."""
    each = [stems(phrase) for phrase in phrases if stems(phrase)]
    common = frozenset.intersection(*each) if len(each) > 1 else frozenset()
    return common if all(words - common for words in each) else frozenset()


def mentioned(tokens: Tokens, names: Sequence[Tokens]) -> list[int]:
    """Which of these names the words refer to, going by what sets each name apart from the others."""
    said = stems(tokens)
    found = []
    for index, name in enumerate(names):
        others = stems(token for other in (*names[:index], *names[index + 1 :]) for token in other)
        if own := stems(name) - others:
            if own & said:
                found.append(index)
        elif stems(name) and stems(name) <= said and sign(name) == sign(_about(tokens, name)):
            found.append(index)
    # "Not launching" and "launching soon" both hold the whole of "launch".
    return [index for index in found if not any(stems(names[index]) < stems(names[other]) <= said for other in found)]


def trimmed(tokens: Tokens) -> Tokens:
    """Without the small words and marks at either end."""
    loose = ("article", "preposition", "joiner", "mark", "be", "helper", "relative", "if", "then", "have", "chance")
    kept = [index for index, token in enumerate(tokens) if not token.is_a(*loose, "filler", "person")]
    return tokens[kept[0] : kept[-1] + 1] if kept else ()


def _telling(tokens: Tokens, ignoring: Stems) -> Tokens:
    words = tuple(token for token in tokens if token.stem and not token.is_a("period"))
    return tuple(token for token in words if token.stem not in ignoring) or words


def _about(tokens: Tokens, name: Tokens) -> Tokens:
    return tuple(token for token in tokens if token.is_a("not") or token.stem in stems(name))
