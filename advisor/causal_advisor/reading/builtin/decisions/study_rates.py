"""Work out, for each stated rate, which side of the cause it is about and which result it gives the chance of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from causal_advisor.reading.builtin.decisions.study_statements import RESULT, SIGNAL, Statement
from causal_advisor.reading.builtin.diagnosis.model import Chances
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import Stems, sign, stems
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having
from causal_tools.network.spec import REST
from causal_tools.spec.inputs import PROBABILITY

# 1 stands for "the cause is present" or "the result is positive", -1 for the opposite, and 0 for "cannot tell".
Side = Callable[[Tokens], int]

_MEANINGS = {"sensitivity": (1, 1), "specificity": (-1, -1), "false_alarm": (-1, 1), "miss_rate": (1, -1)}
_LABELS = {(1, 1): "hit rate", (-1, -1): "specificity", (-1, 1): "false-alarm rate", (1, -1): "miss rate"}


@dataclass
class Test:
    name: Tokens
    rates: dict[tuple[int, int], Statement] = field(default_factory=dict)  # By side of the cause, then result.

    @property
    def claim(self) -> Tokens:
        return next(iter(self.rates.values())).claim


def tests_of(statements: Sequence[Statement], side: Side, population: Stems, ledger: Ledger) -> list[Test]:
    tests: list[Test] = []
    for group in map(_both_ways, _by_test(statements)):
        test = Test(group[0].subject)
        for statement, cause in zip(group, _sides(group, side, population, ledger), strict=True):
            key = (cause, _result(statement, cause, group, side))
            if (earlier := test.rates.setdefault(key, statement)) is not statement:
                if earlier.chance.value != statement.chance.value:
                    both = f"{earlier.chance.text} and {statement.chance.text}"
                    raise Unclear(f"I read both {both} as the {_LABELS[key]}. Which is it, and what is the other?")
                ledger.set_aside(statement.chance, "It repeats a rate that is used.")
            ledger.place(statement.group + statement.claim, "not", "if", "else")
        tests.append(test)
    return tests


def chances_of(test: Test, cause: int, owner: str, ledger: Ledger) -> Chances:
    """One row of the test's table. If both results have a stated chance both stand, so that their sum is checked."""
    chances = {}
    for state, result in (("positive", 1), ("negative", -1)):
        if statement := test.rates.get((cause, result)):
            is_named = statement.name is not None and statement.name.word.startswith("sensitiv")
            label = "sensitivity" if is_named else _LABELS[cause, result]
            chances[state] = ledger.cite(statement.chance, label + owner, PROBABILITY)
    chances = chances or {"positive": ledger.missing(_LABELS[cause, 1] + owner, PROBABILITY)}
    return {"positive": REST, "negative": REST} | chances


def result_of(words: Tokens, side: Side) -> int:
    """The result that words such as "is not flagged" or "reported as sound" stand for."""
    negation = -1 if len(having(words, "not")) % 2 else 1
    results = having(words, *RESULT)
    literal = [token for token in results if token.word.startswith(RESULT)]
    verdict = words[min(first_index(words, "detect"), _index_of("as", words)) :][1:]
    called = side(tuple(token for token in verdict if not token.is_a("not"))) if stems(verdict) else 0
    if called and not literal and (not results or _index_of("as", words) < len(words)):
        return called * negation
    if not results and not stems(verdict) and any(token.word.startswith("detect") for token in words):
        return negation
    if not results or len({_own_sign(token) for token in literal}) > 1:
        return 0
    return _own_sign((literal or results)[-1]) * negation


def agrees_with(words: Tokens, claim: Tokens, neutral: Stems) -> int:
    """For a sign that no word class knows, such as "goes red": 1 if the words repeat it, -1 if they deny it."""
    said, claimed = (
        stems(t for t in part if not t.is_a("hold", "test", "period", "first")) - neutral for part in (words, claim)
    )
    return sign(words) * sign(claim) if said and said <= claimed else 0


def _own_sign(token: Token) -> int:
    is_reversed = token.is_negative and token.word.startswith(("un", "non"))
    return (1 if token.is_a("positive") else -1) * (-1 if is_reversed else 1)


def _index_of(word: str, tokens: Tokens) -> int:
    return next((index for index, token in enumerate(tokens) if token.word == word), len(tokens))


def _both_ways(statements: list[Statement]) -> list[Statement]:
    """The words "Right 80% of the time in either case" is a sensitivity and a specificity."""
    first = statements[0]
    words = first.group + first.claim
    is_symmetric = having(words, "both", "always") and having(words, "right") and not having(words, "not", "wrong")
    if len(statements) > 1 or not is_symmetric or having(words, *RESULT):
        return statements
    word = having(words, "right")[0]
    return [
        Statement(first.chance, name=replace(word, word="accuracy", classes=frozenset({name})), subject=first.subject)
        for name in ("sensitivity", "specificity")
    ]


def _by_test(statements: Sequence[Statement]) -> list[list[Statement]]:
    """A new test starts where the last has two rates and the subject is a new one."""
    groups: list[list[Statement]] = []
    for statement in statements:
        known = stems(token for earlier in groups[-1] for token in earlier.subject) if groups else frozenset()
        is_new = bool(stems(statement.subject) - known) and statement.subject != statement.group
        if not groups or (len(groups[-1]) > 1 and is_new):
            groups.append([])
        groups[-1].append(statement)
    return groups


def _sides(statements: Sequence[Statement], side: Side, population: Stems, ledger: Ledger) -> list[int]:
    sides = [_side(statement, side, ledger) for statement in statements]
    if len(sides) == 2 and sides.count(0) == 1:
        # Of two groups, one that has words of its own and is not the first is the other.
        group = statements[sides.index(0)].group
        own = stems(token for token in group if not token.is_a("people", "test")) - population
        is_everyone = any(token.word in ("all", "overall") for token in group)
        is_everyone |= [token.word for token in group[-3:-1]] == ["of", "the"] and not group[-1].word.endswith("s")
        is_everyone |= any(token.word == "with" or token.is_a("have") for token in group[1:])  # Some other condition.
        if having(group, "else", "not") or (group[-1:] and group[-1].word == "others") or (own and not is_everyone):
            return [found or -sum(sides) for found in sides]
    if 0 in sides:
        statement = statements[sides.index(0)]
        raise Unclear(
            f"Is {statement.chance.text} a rate among cases that have the condition, among those that do not, or both?"
        )
    return sides


def _side(statement: Statement, side: Side, ledger: Ledger) -> int:
    group = statement.group
    if statement.name and statement.name.is_a("prior"):
        raise Unclear(f"Among which cases is {statement.chance.text} the base rate?")
    if having(group, *RESULT) or (group and group[-1].is_a("relative")):
        raise Unclear(
            f"{statement.chance.text} is given for {ledger.quote(group)}. I need it the other way round: how often is "
            "the result positive when the condition is present, and how often when it is not?"
        )
    if statement.name and statement.name.word.startswith(("sensitiv", "specific")) and group and group[0].word == "for":
        group = ()  # "98% specific for cancer" names the condition, and no group.
    found = side(group) if group else 0
    if statement.name is None:
        is_detection = not found and having(statement.claim, "detect") and not having(statement.claim, "wrong")
        verb = first_index(statement.claim, "detect")
        return max(side(statement.claim[verb + 1 :]), 0) if is_detection and not having(group, "if") else found
    meant = next(cause for name, (cause, _) in _MEANINGS.items() if statement.name.is_a(name))
    # "2% of results are false positives" is no false-positive rate.
    is_rate = statement.name.word.endswith("rate") or not statement.name.word.startswith(("false", "true"))
    is_rate |= any(token.word in ("rate", "rates") or token.is_a("chance") for token in statement.claim)
    is_share = bool(group) and not found and group[0].word == "of" and not is_rate
    is_of_all = statement.name.start > statement.chance.start and bool(group or having(statement.claim, "be"))
    is_share |= bool(having(statement.claim, *RESULT)) and not found and not statement.name.word.endswith(("y", "rate"))
    is_given_for = (
        bool(statement.claim) and statement.claim[-1].word in ("for", "on", "in") and not having(group, "test")
    )
    if not found and not is_rate and is_given_for:
        return 0  # "A false positive for 5% of ...": the other rate shows whether this is the other group.
    if found == -meant or is_share or (is_of_all and not is_rate and not found):
        raise Unclear(f"Among which cases is {statement.chance.text} the share of {ledger.quote([statement.name])}?")
    return meant


def _repeats(statement: Statement, first: Statement) -> bool:
    """Whether a rate's claim is the first one's again, perhaps in fewer words."""
    said, claimed = (stems(t for t in s.claim if not t.is_a("hold", "test")) for s in (statement, first))
    is_plain = not (statement.name or first.name or having(statement.claim + first.claim, "right", "wrong"))
    has_signal = bool(having(statement.claim, *SIGNAL)) == bool(having(first.claim, *SIGNAL))
    is_same = sign(statement.claim) == sign(first.claim) and has_signal
    return is_plain and is_same and bool(said) and said <= claimed and not any(t.word == "as" for t in first.claim)


def _result(statement: Statement, cause: int, group: Sequence[Statement], side: Side) -> int:
    claim, first = statement.claim, group[0]
    if statement is not first and _repeats(statement, first):
        return _result(first, side(first.group) or -cause, group, side)
    is_uniform = len(group) > 1 and all(other is first or _repeats(other, first) for other in group)
    unclear = Unclear(f"Is {statement.chance.text} the chance of a positive result, or of a negative one?")
    if statement.name:
        if having(claim, "not") or not any(statement.name.is_a(n) and s == cause for n, (s, _) in _MEANINGS.items()):
            raise unclear
        return next(result for name, (_, result) in _MEANINGS.items() if statement.name.is_a(name))
    negation = -1 if len(having(claim, "not")) % 2 else 1
    judged = cause * negation * (bool(having(claim, "right")) - bool(having(claim, "wrong")))
    stated = result_of(claim, side)
    # "The test fails" may be a miss, and "the part fails" a catch.
    fails = [token for token in claim if token.word.startswith("fail") and token.start < statement.chance.start]
    has_object = (
        any(token.end + 1 == statement.chance.start for token in fails) and _index_of("of", statement.group) == 0
    )
    test_fails = bool(fails) and not is_uniform and not (has_object and statement.group)
    if (stated and judged and stated != judged and not statement.is_continued) or (test_fails and not judged):
        raise unclear
    if stated or judged:
        return stated or judged
    if having(claim, "detect") and cause == 1:
        return negation
    if not having(claim, *SIGNAL) and not having(first.claim, *SIGNAL) and first.name is None:
        found = agrees_with(claim, first.claim, stems(statement.group))
        if found or statement is first or statement.is_continued:
            return sign(claim)
    raise unclear
