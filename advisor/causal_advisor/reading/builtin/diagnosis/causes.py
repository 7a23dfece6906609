"""The condition that a test looks for: its base rate, and which words stand for having it or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.diagnosis.statements import NAMED, RATES, RESULT, Statement
from causal_advisor.reading.builtin.grammar.phrases import Stems, sign, stems
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having

_EMPTY = ("people", "test", "hold", "estimate", "posterior", "period", "ask", *NAMED)
_WEAK = ("cases", "users", "condition", "good", "bad", "fine")


@dataclass(frozen=True)
class Cause:
    topic: Tokens  # The words that name it: "spam", "over the limit".
    population: Stems  # The words for all cases alike: "mail", "drivers".
    opposite: Stems = frozenset()  # The words for its absence, where it has words of its own: "green" beside "blue".

    def side(self, words: Tokens) -> int:
        """1 if the words mean that it is present, -1 if absent, and 0 if they do not say."""
        if having(words, "else"):
            return 0
        if stems(words) & stems(self.topic) or (words and words[0].word == "such"):
            is_mixed = _health(words) * (_health(self.topic) or 1) < 0 and not _only_weak(words)
            return 0 if is_mixed else sign(words) * (_health(self.topic) or 1)
        if stems(words) & self.opposite and not having(words, "ill"):
            return -sign(words) * (_health(self.topic) or 1)
        if _health(words):
            is_vague = (
                _only_weak(words)
                and any(t.word in _WEAK[-3:] for t in words)
                and self.topic
                and not _health(self.topic)
            )
            return 0 if is_vague else sign(words) * _health(words)
        if not self.topic and any(token.word in ("real", "true", "actual") for token in words):
            return sign(words)
        is_elliptical = not stems(telling(words)) - self.population and having(words, "have", "be", "helper", "not")
        return sign(words) if is_elliptical and _health(self.topic) >= 0 else 0


def telling(words: Tokens) -> Tokens:
    return tuple(token for token in words if token.stem and (token.is_a("ill") or not token.is_a(*_EMPTY)))


def priors_among(statements: Sequence[Statement]) -> list[Statement]:
    """The statements that give a base rate: they speak of no result, and of no group that another one singles out."""
    plain = [statement for statement in statements if _may_be_prior(statement)]
    return [
        statement
        for statement in plain
        if not any(stems(topic_of(other)) & stems(statement.group) for other in plain if other is not statement)
    ]


def regrouped(statements: Sequence[Statement]) -> list[Statement]:
    """Once the base rate has named the condition, "[a ripe pear] feels soft" shows its group too."""
    bases = [s for s in statements if _may_be_prior(s) and (s.name or s.group or having(s.claim, "relative"))]
    if not bases:
        return list(statements)
    topic, everyone = stems(topic_of(bases[0])), stems(bases[0].group)
    found: list[Statement] = []
    for statement in statements:
        words = tuple(sorted(statement.group + statement.claim, key=lambda token: token.start))
        marks = [i for i, token in enumerate(words) if token.stem in topic or token.is_a("ill", "well")]
        is_grouped = stems(statement.group) & topic or having(
            statement.group, "ill", "well", "not", "else", "if", "preposition"
        )
        if statement in bases or statement.name or is_grouped or not marks or statement.is_continued:
            found.append(statement)
            continue
        start, end = marks[0], marks[0] + 1
        end += end < len(words) and (words[end].stem in everyone or words[end].word in ("one", "ones"))
        is_subject = (
            not stems(words[:start]) and not having(words[:start], "not", "chance") and bool(telling(words[end:]))
        )
        is_object = start > 0 and words[start - 1].is_a(*RESULT) and not having(words[end:], *RESULT)
        if is_subject and not having(words[end : end + 1], "be", "afflict", "preposition"):
            statement = replace(statement, group=words[:end], claim=words[end:])
        elif is_object:
            statement = replace(statement, group=words[start:], claim=words[:start])
        elif start == 0 and found and found[-1].group and not telling(words[end:]) and found[-1] not in bases:
            statement = replace(statement, group=words, claim=found[-1].claim, is_continued=True)
        found.append(statement)
    return found


def topic_of(prior: Statement) -> Tokens:
    """What the base rate is a rate of. In "poor lots are 15% of all lots" that is "poor"."""
    words = _topic_words(prior)
    return tuple(token for token in words if token.stem not in stems(prior.group)) or words


def _topic_words(prior: Statement) -> Tokens:
    claim = prior.claim
    if (verb := first_index(claim, "afflict")) < len(claim) and telling(claim[:verb]) and not having(claim, "chance"):
        is_active = not claim[verb - 1].is_a("be") or claim[verb].word in ("present", "found")
        if is_active:
            return telling(claim[:verb])
    claim = claim[first_index(claim, "chance") :] if telling(claim[first_index(claim, "chance") :]) else claim
    verbs = [i for i, token in enumerate(claim) if token.is_a("be", "have") and telling(claim[i:])]
    words = claim[verbs[0] :] if verbs and not prior.name else claim
    places = [i for i, token in enumerate(words) if token.word in ("in", "among", "at") and telling(words[:i])]
    return telling(words[: places[0]] if places else words)


def _may_be_prior(statement: Statement) -> bool:
    if statement.name:
        return not statement.name.is_a(*RATES) and not having(statement.group, *RESULT)
    words = statement.group + statement.claim
    is_detection = having(statement.claim, "detect") and not having(statement.claim, "afflict", "chance")
    is_of_subgroup = (
        _health(statement.group)
        or having(statement.group, "if", "else", "not")
        or [t.word for t in statement.group[:1]] == ["such"]
    )
    speaks_of_result = having(words, *RESULT, "right", "wrong") or is_detection
    return not (speaks_of_result or is_of_subgroup or statement.is_continued) and bool(statement.claim)


def _health(words: Tokens) -> int:
    """1 for a word of illness or fault, -1 for one of health, whether or not it is negated."""
    marked = having(words, "ill", "well")
    strong = [token for token in marked if token.word not in _WEAK] or having(marked, "well") or marked
    return bool(having(strong, "ill")) - bool(having(strong, "well"))


def _only_weak(words: Tokens) -> bool:
    return all(token.word in _WEAK for token in having(words, "ill", "well"))
