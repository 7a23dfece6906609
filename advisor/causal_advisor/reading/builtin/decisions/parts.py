"""Reduce a sentence to parts, each with at most one chance, one amount and one condition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import is_count
from causal_advisor.reading.builtin.grammar.phrases import stems
from causal_advisor.reading.builtin.grammar.sentences import Clause, Sentence, clauses_of, runs_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

MONEY = ("gain", "loss", "charge", "pay", "take")
_BEFALLS = ("event", "get", "gets", "arises")
_EXCEPT = ("unless", "except")


@dataclass(frozen=True)
class Part:
    tokens: Tokens
    opener: str
    closer: str
    sentence: Sentence
    amount: Token | None = None  # A number, or a word such as "nothing".
    chance: Token | None = None
    is_rest: bool = False
    condition: Tokens = ()  # From its "if" on.
    event: Tokens = ()  # What a chance that stands apart is the chance of: the "Success" of "Success (70%)".
    spread: Tokens = ()  # A list of chances that its sentence has no amounts for.

    @property
    def body(self) -> Tokens:
        return tuple(token for token in self.tokens if token not in self.condition)

    @property
    def head(self) -> Tokens:
        """The words before any figure."""
        body = self.body
        ends = [i for i, token in enumerate(body) if token in (self.amount, self.chance) or token.is_a("equal")]
        return body[: min([*ends, first_index(body, "chance")])]

    @property
    def has_figure(self) -> bool:
        return bool(self.amount or self.chance or self.is_rest or self.spread)

    @property
    def is_bare(self) -> bool:
        """An amount with nothing to say when it applies."""
        return self.amount is not None and not (self.chance or self.is_rest or self.condition)


def parts_of(sentence: Sentence, payoffs: frozenset[Token], ledger: Ledger) -> list[Part]:
    runs = {run[0]: run for run in runs_of(sentence.tokens, "share") if not _leads_on(run, sentence.tokens)}
    spans = [(run[0].end, run[-1].end) for run in runs.values()]
    tokens = tuple(token for token in sentence.tokens if not any(start <= token.start < end for start, end in spans))
    tokens = tuple(
        replace(token, word="per", classes=frozenset()) if _is_a_rate(tokens, index, payoffs) else token
        for index, token in enumerate(tokens)
        if not (token.word in ("=", ":") and tokens[index - 1].is_a("chance"))
    )
    clauses = [piece for clause in clauses_of(tokens) for piece in _split(clause, payoffs)]
    parts = [_part(clause, sentence, payoffs, runs, ledger) for clause in clauses]
    for before, part in pairwise(parts):  # Accountants write a loss as "($300)".
        is_due = before.tokens[-1].is_a("else", "preposition", "result", "be") or not stems(before.tokens)
        if part.opener == "(" and part.tokens == (part.amount,) and is_due and not before.amount:
            raise Unclear(f"Is ({part.tokens[0].text}) money that you gain, or that you lose?")
    return _dealt(_joined(_with_exceptions(parts, ledger)))


def _with_exceptions(parts: list[Part], ledger: Ledger) -> list[Part]:
    """Read "$900 unless it rains, in which case $200" as "$900 otherwise; if it rains, $200"."""
    for index, part in enumerate(parts[1:-1], 1):
        if part.tokens[0].word in _EXCEPT and parts[index - 1].is_bare and not part.amount:
            ledger.place(part.tokens[:1])
            parts[index - 1] = replace(parts[index - 1], is_rest=True)
            parts[index] = replace(part, condition=part.tokens * (not part.chance))
    return parts


def _is_a_rate(tokens: Tokens, index: int, payoffs: frozenset[Token]) -> bool:
    """Whether this is the stroke of "$40/month"."""
    return tokens[index].word == "/" and tokens[index - 1] in payoffs and bool(stems(tokens[index + 1 : index + 2]))


def _leads_on(run: Tokens, tokens: Tokens) -> bool:
    """In "$5 with probability 0.3, 70% chance of $2" the last chance starts a clause, and is in no list."""
    following = tokens[tokens.index(run[-1]) + 1 :][:2]
    return bool(following) and bool(having(following, "amount") or having(following[:1], "chance"))


def _split(clause: Clause, payoffs: frozenset[Token]) -> Iterator[Clause]:
    """Part a clause where a comma could have stood."""
    tokens = clause.tokens
    if cut := _cut(tokens, payoffs):
        yield from _split(Clause(tokens[:cut], clause.opener, ","), payoffs)
        yield from _split(Clause(tokens[cut:], ",", clause.closer), payoffs)
    else:
        yield clause


def _cut(tokens: Tokens, payoffs: frozenset[Token]) -> int:
    marks = [index for index, token in enumerate(tokens) if token in payoffs or token.is_a("share", "zero")]
    amounts = [index for index in marks if tokens[index] in payoffs]
    condition = first_index(tokens, "if")
    if exceptions := [index for index, token in enumerate(tokens) if index and token.word in _EXCEPT]:
        return exceptions[0]
    if marks and condition < marks[0] and not stems(tokens[:condition]) and not having(tokens[:condition], "chance"):
        between = range(condition + 2, marks[0])
        subjects = [i for i in between if tokens[i].is_a("person") or tokens[i].word in ("it", "there", "then")]
        return (subjects or [i for i in between if tokens[i].is_a(*MONEY)] or marks)[-1 if between else 0]
    if len(marks) > 1 and tokens[0].word == "with" and tokens[marks[0]].is_a("share") and marks[1] - marks[0] > 2:
        return marks[0] + 1 if having(tokens[: marks[0]], "chance") else 0  # "With probability 0.3 the crop earns".
    if len(marks) > 1 and marks[0] < (rest := first_index(tokens, "else")) < marks[-1] and len(amounts) > 1:
        return rest
    if len(amounts) > 1:  # "A $10 ticket wins $50", "pay $10 for a 30% chance of $50".
        between = range(amounts[0] + 1, amounts[1])
        verbs = [i for i in between if tokens[i].is_a("relative", "helper", "have", "gain", "pay", "share")]
        return verbs[0] if verbs and not having(tokens[: verbs[0]], "share", "if") else 0
    return 0


def _part(
    clause: Clause, sentence: Sentence, payoffs: frozenset[Token], runs: dict[Token, Tokens], ledger: Ledger
) -> Part:
    tokens = clause.tokens
    amounts = [token for token in tokens if token in payoffs]
    chances = having(tokens, "share")
    if len(amounts) > 1 or len(chances) > 1:
        raise Unclear(f"How do the numbers in {ledger.quote(tokens)} fit together?")
    start = first_index(tokens, "if")
    ends = [i for i, t in enumerate(tokens) if i > start and (t in amounts or t.is_a("chance", "share"))]
    condition = tokens[start : ends[0] if ends else None]
    body = tuple(token for token in tokens if token not in condition)
    is_denial = bool(having(condition, "not")) and not stems(condition) and len(condition) == 2
    is_rest = not chances and (is_denial or bool(_rest_words(body)))
    ledger.place(_rest_words(body) + (condition if is_denial else ()))
    ledger.place(a for a, b in pairwise(body) if a.word == "no" and b.is_a("loss", "charge") and not b.is_a("verdict"))
    spread = next((runs[chance] for chance in chances if chance in runs), having(tokens, "equal"))
    each = [token for token in tokens if token.word == "each"]
    if chances and each and chances[0].value > 0.09 and each[0] in (tokens[0], tokens[-1]):
        spread = chances * round(1 / chances[0].value)
        ledger.place(each)
    chance = chances[0] if chances and not spread else None
    amount = amounts[0] if amounts else _zero(body, ledger)
    return Part(
        tokens, clause.opener, clause.closer, sentence, amount, chance, is_rest, condition * (not is_denial), (), spread
    )


def _rest_words(tokens: Tokens) -> Tokens:
    """The words "otherwise" and "on the other days"."""
    for index, token in enumerate(tokens[1:], 1):
        nouns = tokens[index + 1 : index + 3]
        is_time = any(
            noun.is_a("period") or is_count(noun) or noun.word in ("half", "time", "times", "cases") for noun in nouns
        )
        if token.word in ("other", "remaining") and tokens[index - 1].word == "the" and is_time:
            return token, *(noun for noun in nouns if noun.is_a("repeat") or is_count(noun))
    return having(tokens, "else")


def _zero(tokens: Tokens, ledger: Ledger) -> Token | None:
    """The "nothing" of "earns nothing", or the "no" of "no award"."""
    for index, token in enumerate(tokens):
        nouns = tokens[index + 1 : index + 3]
        if token.word == "free" and not having(tokens[:index], "be", "result"):
            ledger.place([token])
        elif token.is_a("zero") or (token.word == "no" and having(nouns, *MONEY) and not having(nouns, "verdict")):
            return token
        elif token.word == "anything" and len(having(tokens[:index], "not")) == 1:
            return having(tokens, "not")[0]
    return None


def _joined(parts: Sequence[Part]) -> list[Part]:
    """Join "(30%)" and ", which has a 30% chance" to what they follow."""
    joined: list[Part] = []
    for index, part in enumerate(parts):
        last = joined[-1] if joined else None
        following = parts[index + 1] if index + 1 < len(parts) else None
        if last and _ends_a_pair(part, last):
            joined[-1] = replace(last, tokens=last.tokens + part.tokens, closer=part.closer)
        elif (
            last is None
            or last.chance
            or part.amount
            or not (part.chance or part.is_rest)
            or not _looks_back(part, last, following)
        ):
            joined.append(part)
        elif last.amount:
            event = part.tokens if stems(part.tokens) else ()
            joined[-1] = replace(last, chance=part.chance, is_rest=part.is_rest, event=event, closer=part.closer)
        else:
            event = () if last.is_rest else last.condition or last.tokens
            joined[-1] = replace(last, chance=part.chance, is_rest=part.is_rest, event=event, closer=part.closer)
    return joined


def _ends_a_pair(part: Part, last: Part) -> bool:
    """The "and legal fees" of "$750 in travel and legal fees" is no further sum."""
    is_open = len(last.tokens) > 2 and last.tokens[-3] == last.amount and last.tokens[-2].word in ("in", "of")
    is_noun = len(part.tokens) < 3 and all(t.stem and not t.is_a("extra", "hedge", "filler") for t in part.tokens)
    is_noun &= part.tokens[-1].is_a("loss", "charge") and not part.tokens[0].word.endswith("ly")
    is_noun &= not having(part.tokens[:1], "result") and not having(last.tokens[-1:], *MONEY)
    return is_open and is_noun and part.opener == "and" and not part.has_figure


def _looks_back(part: Part, last: Part, following: Part | None) -> bool:
    is_wordless = all(t.is_a("period", "plain", "estimate") or t.word in _BEFALLS for t in part.tokens if t.stem)
    if part.opener == "(" or (any(t.word == "which" for t in part.tokens[:4]) and is_wordless and part.chance):
        return True
    is_awaited = following is not None and following.is_bare and following.opener not in ("or", "and", ";", "but")
    if last.is_rest:
        return is_wordless and bool(part.chance) and not last.amount
    if not last.amount:
        return is_wordless and not part.is_rest and not last.condition and part.opener in (":", "=", "-", "–", "—")
    return is_wordless and not is_awaited and part.opener in (",", ":", "-", "–", "—") and not part.condition


def _dealt(parts: list[Part]) -> list[Part]:
    """Deal a list of chances, or "equally likely", to the list of amounts beside it."""
    for index, part in enumerate(parts):
        if not part.spread:
            continue
        free = [i for i, other in enumerate(parts) if other.amount and not other.chance and not other.is_rest]
        lists = [found for found in _lists(free, parts) if len(found) > 1]
        for found in sorted(lists, key=lambda found: min(abs(i - index) for i in found))[:1]:
            is_equal = part.spread[0].is_a("equal")
            chances = part.spread[:1] * len(found) if is_equal else part.spread
            if len(chances) == len(found) or (len(chances) == len(found) - 1 and parts[found[1]].head):
                parts[index] = replace(part, spread=())
                for at, chance in zip(found[-len(chances) :], chances, strict=True):
                    parts[at] = replace(parts[at], chance=chance)
    return parts


def _lists(indexes: Sequence[int], parts: Sequence[Part]) -> list[list[int]]:
    """A list goes on over commas, and ends with its "or" or "and". A verb after "and" starts another."""
    lists: list[list[int]] = []
    for index in indexes:
        part = parts[index]
        is_next = bool(lists) and lists[-1][-1] == index - 1
        is_ended = is_next and len(lists[-1]) > 1 and parts[index - 1].opener in ("or", "and")
        is_new = part.opener not in (",", "or", "and") or (part.opener == "and" and part.closer in ("or", ","))
        is_new &= bool(part.head) or part.opener != "and"
        if is_next and not is_new and not is_ended and not having(part.tokens[:1], "relative", "then"):
            lists[-1].append(index)
        else:
            lists.append([index])
    return lists
