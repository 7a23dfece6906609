"""Which result each test gave."""

from collections.abc import Callable, Sequence

from causal_advisor.reading.builtin.diagnosis.causes import Cause
from causal_advisor.reading.builtin.diagnosis.questions import HARMLESS, check_known, check_negations
from causal_advisor.reading.builtin.diagnosis.rates import Test, agrees_with, result_of
from causal_advisor.reading.builtin.diagnosis.statements import RESULT, SIGNAL
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import unknown_words
from causal_advisor.reading.builtin.grammar.phrases import Stems, mentioned, sign, stems
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having


def results_of(
    tests: Sequence[Test],
    loose: Sequence[Tokens],
    given: Sequence[Tokens],
    cause: Cause,
    is_sign: Callable[[Token], bool],
    known: Stems,
    ledger: Ledger,
) -> list[list[int]]:
    """For each test, its results in order. `loose` clauses hold no figure, and `given` ones are in the question."""
    results: list[list[int]] = [[] for _ in tests]
    first_figure = having(ledger.tokens, "share")[0].start
    last, was_scene = 0, False
    for words in (*loose, *given):
        is_scene = words[0].start < first_figure and words not in given
        is_denial = bool(last) and words[-1].is_a("not") and bool(mentioned(words, [test.name for test in tests]))
        if is_denial or (any(map(is_sign, words)) and (not is_scene or _is_report(words))):
            last = -abs(last) if is_denial and last > 0 else _result(words, tests, cause, is_sign, known, ledger)
            _check_report(words, is_sign, known | cause.opposite, ledger)
            for index in _tests_meant(words, tests, ledger):
                if results[index] and words not in given and not having(words, "again") and not was_scene:
                    raise Unclear(f"Is {ledger.quote(words)} a second result, and is it independent of the first?")
                _record(results[index], last, words, ledger)
            was_scene = is_scene
            ledger.place(words, "not", "single" if len(tests) == 1 and is_scene else "not")
        elif having(words, "independent") and not having(words, "not"):
            ledger.place(words, "if", "again", "dependence")
        elif not is_scene and not (words[0].word == "under" and len(words) < 5):  # "Under these conditions".
            with ledger.noting_doubts():
                _check_idle(words, cause, known, ledger)
    if sum(map(len, results)) > 1 and not having(ledger.tokens, "independent"):
        ledger.doubts.append(
            "Are the results independent of each other, once it is known whether the condition is there?"
        )
    if any(results) and not all(results):
        raise Unclear(f"What was the result of {ledger.quote(tests[results.index([])].name)}?")
    return results


def _is_report(words: Tokens) -> bool:
    """Before any figure, "the alarm went off" reports a result, while "an alarm guards the shop" sets the scene."""
    signals = having(words, *SIGNAL)
    return not signals or any(t.word.startswith((*RESULT, "went", "gone")) or t.word.endswith("ed") for t in signals)


def _check_report(words: Tokens, is_sign: Callable[[Token], bool], known: Stems, ledger: Ledger) -> None:
    """A report may name anyone as its subject, but may add nothing else that is new."""
    check_negations(words, is_sign, ledger)
    verbs = [i for i, t in enumerate(words) if is_sign(t) or t.is_a("be", "have", "hold", "test", "person", "take")]
    verbs = [index for index in verbs if words[index].word != "'s"]
    rest = words[verbs[0] :] if verbs else ()
    rest = rest[:-1] if len(rest) > 2 and rest[-3].word in ("on", "for", "at", "in") else rest  # "On this purchase".
    new = unknown_words(rest, known, *HARMLESS, *SIGNAL, "again", "both", "ill", "take", "study", "receive", "period")
    if [token for token in new if not is_sign(token) and not token.text[0].isupper()]:
        raise Unclear(f"How does {ledger.quote(new[:1])} in {ledger.quote(words)} bear on the result?")


def _result(
    words: Tokens, tests: Sequence[Test], cause: Cause, is_sign: Callable[[Token], bool], known: Stems, ledger: Ledger
) -> int:
    unclear = Unclear(f"Does {ledger.quote(words)} mean a positive result or a negative one?")
    signs = tuple(filter(is_sign, words))
    if having(words, "wrong", "right") or any(token.word in ("may", "might", "could") for token in words):
        raise unclear
    if not having(signs, *SIGNAL):
        start = words.index(signs[0]) if signs else 0
        end = max((index for index, token in enumerate(words) if is_sign(token)), default=0) + 1
        has_place = bool(words[end : end + 1]) and words[end].word in ("at", "for", "last")  # "At our well".
        said = having(words[:start], "not") + words[start : end if has_place else None]
        found = {agrees_with(said, test.claim, known - stems(test.claim)) for test in tests} - {0}
        if len(found) != 1:
            raise unclear
        return found.pop() * (-1 if any(having(test.claim, "not") for test in tests) else 1)
    # "A patient with the disease tests positive" states the cause as well.
    subject = words[: first_index(words, *SIGNAL)]
    if having(subject, "relative", "have") or any(token.word in ("with", "without") for token in subject):
        cut = next(i for i, t in enumerate(subject) if t.is_a("relative", "have") or t.word.startswith("with"))
        if stems(subject[cut:]) & stems(cause.topic) or having(subject[cut:], "ill", "well"):
            raise unclear
    if having(subject, "well") or (
        subject[1:2] and subject[1].word.endswith(("ed", "ive")) and cause.side(subject[1:2])
    ):
        raise unclear
    if echoed := _echoed(words, tests):
        return echoed
    # Passing is a negative result for a fault, and a positive one for a merit.
    uses = [token.stem for test in tests for rate in test.rates.values() for token in having(rate.claim, *RESULT)]
    is_relative = all(token.word.startswith(("pass", "accept", "fail", "reject", "clear")) for token in signs)
    if (is_relative and not uses and not having(cause.topic, "ill")) or not (
        found_result := result_of(words, cause.side)
    ):
        raise unclear
    return found_result


def _echoed(words: Tokens, tests: Sequence[Test]) -> int:
    """The result, if the report repeats a rate's own words: "indicates decay"."""
    for (_, result), rate in tests[0].rates.items() if len(tests) == 1 else ():
        claim = rate.claim[first_index(rate.claim, "detect") :]
        is_plain = not having(words + rate.claim, "right", "wrong", *RESULT) and sign(claim) > 0
        if is_plain and len(stems(claim)) > 1 and stems(claim) <= stems(words):
            return result * sign(token for token in words if token.is_a("not") or token.stem in stems(claim))
    return 0


def _tests_meant(words: Tokens, tests: Sequence[Test], ledger: Ledger) -> list[int]:
    if len(tests) == 1 and not having(words, "both"):
        return [0]
    if len(tests) == 1:
        raise Unclear(f"How many results does {ledger.quote(words)} stand for, and are they independent?")
    if having(words, "both") and not having(words, "not") and all(token.word != "either" for token in words):
        return list(range(len(tests)))
    if found := mentioned(words, [test.name for test in tests]):
        return found
    # A result in the very sentence or row that gives a test's rates is that test's.
    for index, test in enumerate(tests):
        end = max(rate.chance.end for rate in test.rates.values())
        between = ledger.text[end : words[-1].start]
        if end <= words[-1].start and not any(mark in between for mark in (". ", "\n", "%", ";")):
            return [index]
    raise Unclear(f"Which test does {ledger.quote(words)} refer to?")


def _record(results: list[int], result: int, words: Tokens, ledger: Ledger) -> None:
    repeats = [token for token in having(words, "again") if token.word in ("twice", "again")]
    if repeats and not having(words, "not") and len(results) == (repeats[0].word == "again"):
        results += [result] * (2 - len(results))
        ledger.place(repeats)
    elif not results:
        results.append(result)
    elif results != [result] * len(results):
        raise Unclear(f"{ledger.quote(words)} differs from the result given before. What was each test's result?")


def _check_idle(words: Tokens, cause: Cause, known: Stems, ledger: Ledger) -> None:
    """A clause with no figure and no result may add nothing, not even that the condition is known to be there."""
    check_known(words, known | cause.opposite, ledger, "take", "single")
    is_about_test = having(words, "test") or words[0].word == "let"
    is_about_cause = stems(words) & stems(cause.topic) or having(words, "ill", "well")
    if is_about_cause and not is_about_test and not having(words, "else"):
        raise Unclear(f"How does {ledger.quote(words)} bear on the answer?")
    if having(words, "else") and len(stems(words)) == 1:  # "The rest are silver."
        ledger.place(words, "else")
