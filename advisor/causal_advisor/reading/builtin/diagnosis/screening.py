"""One condition, one or more tests for it, and their results."""

from collections.abc import Sequence
from dataclasses import replace

from causal_advisor.reading.builtin.diagnosis.causes import Cause, priors_among, regrouped, telling, topic_of
from causal_advisor.reading.builtin.diagnosis.model import WATCHED, Chances, Diagnosis, Sign
from causal_advisor.reading.builtin.diagnosis.questions import Query, check_known, query_of
from causal_advisor.reading.builtin.diagnosis.rates import Test, chances_of, tests_of
from causal_advisor.reading.builtin.diagnosis.results import results_of
from causal_advisor.reading.builtin.diagnosis.statements import RESULT, SIGNAL, Statement, statements_in
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message, set_aside_counts
from causal_advisor.reading.builtin.grammar.phrases import Stems, sign, stems, trimmed
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having
from causal_tools.network.spec import REST
from causal_tools.spec.inputs import PROBABILITY

STATES = {1: "present", -1: "absent"}
RESULTS = {1: "positive", -1: "negative"}


def read_tests(message: Message, ledger: Ledger) -> Diagnosis:
    read = [statements_in(sentence, ledger) for sentence in message.statements]
    statements = regrouped([statement for found, _ in read for statement in found])
    loose = [clause for _, clauses in read for clause in clauses]
    priors = priors_among(statements)
    rates = [statement for statement in statements if statement not in priors]
    if not rates:
        raise Unclear("How often is the result positive when the condition is present, and how often when it is not?")
    cause = _cause(priors, loose, message)
    tests = tests_of(rates, cause.side, cause.population, ledger)
    own_words = _own_signs(tests, cause)

    def is_sign(token: Token) -> bool:
        is_report = token.is_a("detect") and (not token.is_a("ask") or token.word.endswith(("s", "ed")))
        return token.stem in own_words or (not own_words and (token.is_a(*RESULT) or is_report))

    query = _predictive(query_of(message, is_sign, ledger))
    known = stems(token for s in statements for token in s.group + s.claim + s.subject)
    known |= stems(token for token in message.stated if token.start < statements[0].chance.start)
    results = results_of(tests, loose, query.seen, cause, is_sign, known, ledger)
    known |= stems(token for clause in loose for token in clause)
    signs = _signs(tests, results, ledger)
    set_aside_counts(ledger.tokens, [len(signs)], stems(t for test in tests for t in test.name), ledger, "test")
    ledger.place((token for token in ledger.tokens if token.stem in stems(cause.topic)), "limit", *WATCHED)
    label = ledger.words(cause.topic) or "the condition"
    diagnosis = Diagnosis(label, _prior(priors, cause, ledger), signs)
    known |= frozenset() if cause.topic else _condition_named(query.target)
    if having(query.target, "first", "prior", "verdict", "change") and not stems(query.target) & stems(
        having(cause.topic, "verdict", "change")
    ):
        raise Unclear(
            f"You ask {ledger.quote(query.target)}. Do you want the chance of the condition after the result?"
        )
    if having(ledger.tokens, "male") and having(ledger.tokens, "female"):
        ledger.doubts.append("Both men and women are mentioned. Which base rate applies to the person tested?")
    check_known(query.target, known, ledger, "ill", "well", "afflict", "false_alarm", "right", *RESULT)
    ledger.place(query.target, "not")
    _check_topic(priors, cause, ledger)
    if not any(results):
        if any(
            having(words, "person") or (words[0].text.istitle() and having(words[1:2], "have", "be")) for words in loose
        ):
            raise Unclear("What was the result, and what do you want the chance of?")
        return replace(diagnosis, state=RESULTS[_asked_result(query.target, tests, cause)], asks_for_sign=True)
    if any(token.is_a(*RESULT) or token.stem in own_words for token in query.target):
        raise Unclear(f"Do you ask for the chance of the condition, or of a result, in {ledger.quote(query.target)}?")
    return replace(diagnosis, state=STATES[_asked_side(query.target, cause, tests, results, ledger)])


def _cause(priors: Sequence[Statement], loose: Sequence[Tokens], message: Message) -> Cause:
    topic = topic_of(priors[0]) if priors else ()
    if not priors:  # With no base rate, only the question names the condition.
        verbs = [index for index, token in enumerate(message.asked) if token.is_a("be", "have")]
        topic = telling(message.asked[verbs[-1] :]) if verbs else ()
        topic = () if having(topic, *RESULT) else topic
    everyone = stems(token for prior in priors for token in prior.group + prior.claim)
    population = everyone - stems(token for prior in priors for token in topic_of(prior))
    others = [topic_of(prior) for prior in priors[1:]] + [telling(words) for words in loose if having(words, "else")]
    return Cause(topic, population, stems(token for words in others for token in words) - stems(topic) - population)


def _check_topic(priors: Sequence[Statement], cause: Cause, ledger: Ledger) -> None:
    """The base rate must be of the condition itself, and not of being vaccinated against it or dying of it."""
    for prior in priors[:1]:
        elsewhere = stems(token for token in ledger.tokens if token not in prior.claim)
        ills = having(cause.topic, "ill", "well")
        is_named = prior.name or having(prior.claim, "have", "afflict", "chance", "hold")
        strays = [
            token
            for token in cause.topic
            if token.stem not in elsewhere and token not in ills and not prior.name
            if not any(0 < ill.start - token.end < 2 or ledger.text[ill.end : token.start] == " with " for ill in ills)
        ]
        is_linked = is_named or stems(cause.topic) & elsewhere
        if strays and not having(prior.claim, "afflict", "have") and (ills or not is_linked):
            raise Unclear(f"Is {prior.chance.text}, for {ledger.quote(prior.claim)}, the share who have the condition?")


def _condition_named(target: Tokens) -> Stems:
    """Where no base rate names the condition, the question may: "has gout", "a real leak"."""
    starts = [i for i, token in enumerate(target) if token.is_a("have") or token.word in ("real", "true", "actual")]
    words = telling(target[starts[-1] :]) if starts else ()
    return stems(words) if len(words) < 3 else frozenset()


def _own_signs(tests: Sequence[Test], cause: Cause) -> Stems:
    """The words of a sign that no word class knows, such as "goes red"."""
    if any(s.name or having(s.claim, *SIGNAL) for test in tests for s in test.rates.values()):
        return frozenset()
    groups = stems(token for test in tests for s in test.rates.values() for token in s.group)
    return stems(token for test in tests for token in telling(test.claim)) - groups - cause.population


def _predictive(query: Query) -> Query:
    """The positive predictive value is the chance of the condition after a positive result."""
    for term in having(query.target, "predictive"):
        word = "positive" if term.word.startswith("p") else "negative"
        return Query((term,), (*query.seen, (replace(term, word=word, classes=frozenset({word})),)))
    return query


def _prior(priors: Sequence[Statement], cause: Cause, ledger: Ledger) -> Chances:
    chances: dict[str, str] = {}
    for prior in priors:
        side = cause.side(having(prior.claim, "not") + topic_of(prior)) if topic_of(prior) else sign(prior.claim)
        if prior is not priors[0] and not side and (not prior.group or stems(prior.group) <= stems(priors[0].group)):
            side = 1 if STATES[-1] in chances else -1
        if not side or STATES[side] in chances:
            figures = " and ".join(prior.chance.text for prior in priors)
            raise Unclear(f"I read {figures} as base rates. Which applies here, and what are the others?")
        label = "base rate" if side == 1 else "share without the condition"
        chances[STATES[side]] = ledger.cite(prior.chance, label, PROBABILITY)
        ledger.place(prior.claim, "not")
    chances = chances or {STATES[1]: ledger.missing("base rate before the test", PROBABILITY)}
    return {state: chances.get(state, REST) for state in STATES.values()}


def _signs(tests: Sequence[Test], results: Sequence[Sequence[int]], ledger: Ledger) -> tuple[Sign, ...]:
    signs = []
    for test, seen in zip(tests, results, strict=True):
        name = ledger.words(trimmed(test.name)) if len(tests) > 1 else ""
        owner = f" of {name}" if name else ""
        chances = {state: chances_of(test, side, owner, ledger) for side, state in STATES.items()}
        for order, result in zip(("", "second ", "third "), seen or [0], strict=False):
            signs.append(Sign(f"{order}{name or 'test'} result", chances, RESULTS.get(result)))
    return tuple(signs)


def _asked_result(target: Tokens, tests: Sequence[Test], cause: Cause) -> int:
    results = having(target, *RESULT)
    is_joint = stems(target) & stems(cause.topic) or having(target, "ill", "well", "right", "wrong", "have")
    if len(tests) > 1 or len(results) != 1 or is_joint:
        raise Unclear("What was the result, and what do you want the chance of?")
    return (1 if results[0].is_a("positive") else -1) * (-1 if len(having(target, "not")) % 2 else 1)


def _asked_side(
    target: Tokens, cause: Cause, tests: Sequence[Test], results: Sequence[Sequence[int]], ledger: Ledger
) -> int:
    seen = [result for found in results for result in found]
    if terms := having(target, "predictive", "false_alarm", "right"):
        if len(seen) == 1 and len(terms) == 1 and not (terms[0].is_a("false_alarm") and seen[0] < 0):
            return sign(target) * (-1 if terms[0].is_a("false_alarm") else seen[0])
        raise Unclear(f"Which result does {ledger.quote(terms)} refer to?")
    words = target[first_index(target, "chance", "posterior") + 1 :]
    words = words[1:] if words[:1] and words[0].is_a("be") else words  # "How likely is it" claims nothing.
    groups = {
        side: stems(t for test in tests for (s, _), rate in test.rates.items() if s == side for t in rate.group)
        for side in STATES
    }
    absent = groups[-1] - groups[1] - cause.population - stems(cause.topic)
    names_absent = bool(stems(telling(words)) & absent) and not having(words, "ill")
    side = cause.side(words)
    if names_absent and not side and not any(t.is_negative for t in ledger.tokens if t.stem in absent):
        return -sign(words)
    if not cause.topic and not side and not having(words, "not") and _is_tested_for(words, ledger):
        return sign(words)
    if side and not (names_absent and side * sign(words) > 0):
        return side
    if having(target, "posterior") and not telling(words) and not having(words, "not"):
        return 1
    raise Unclear(f"In {ledger.quote(target)}, do you want the chance that the condition is present, or absent?")


def _is_tested_for(words: Tokens, ledger: Ledger) -> bool:
    """Whether the words name what the message calls "a scan for" or "a test for"."""
    tokens = ledger.tokens
    named = [
        after
        for noun, link, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if noun.is_a("test", "study", "positive") and link.word == "for"
    ]
    return bool(telling(words)) and stems(telling(words)) <= stems(named)
