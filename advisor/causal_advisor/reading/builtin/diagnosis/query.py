"""Which chance is asked for."""

from dataclasses import dataclass

from causal_advisor.reading.builtin.diagnosis.causes import health
from causal_advisor.reading.builtin.diagnosis.lists import clauses_of
from causal_advisor.reading.builtin.diagnosis.phrases import at_verb, cut, negated
from causal_advisor.reading.builtin.diagnosis.rates import NAMED_RATES
from causal_advisor.reading.builtin.diagnosis.reports import Scene, Seen, check_all_seen, seen_in
from causal_advisor.reading.builtin.diagnosis.words import (
    AUXILIARY,
    DENIAL,
    JUDGED,
    RESULT,
    Words,
    content,
    has,
    having,
    index_of,
    says,
    stems,
)
from causal_advisor.reading.builtin.grammar.ledger import Unclear

_WHAT = "Which chance do you want: that of which cause, after which result?"
_OTHER_QUESTIONS = "least less many much before prior change rise increase difference"


@dataclass(frozen=True)
class Query:
    seen: Seen
    cause: int | None = None  # None asks which is likeliest,
    result: int = 0  # unless it is the chance of this result that is wanted.
    is_denied: bool = False  # Any cause but this one.


def query_of(scene: Scene) -> Query:
    causes = scene.causes
    asked = [words[words[0].is_a("ask") :] for words in scene.story.questions if has(words, "chance", "predictive")]
    asked = [words for words in asked if content(words) or has(words, "most", "predictive", *NAMED_RATES)] or asked[:1]
    if len(asked) != 1 or says(asked[0], _OTHER_QUESTIONS):
        raise Unclear(_WHAT)
    target, given = _parted(asked[0], scene)
    if len(values := having(target, "predictive")) == len(scene.tests) == 1 and causes.present is not None:
        result = 1 if values[0].text.startswith("p") else -1
        return Query([(0, result)], causes.side(result))
    seen = seen_in(scene, target, given)
    if not seen and not given and (result := _result_asked(target, scene)):
        return Query([], result=result)
    check_all_seen(seen, scene)
    named = [name for name in causes.names if stems(name) & stems(target)]
    if has(target, "most") and len(causes.priors) > 1 and len(named) in (0, len(causes.names)):
        if has(target, "not", "again", "count"):
            raise Unclear(_WHAT)
        return Query(seen)
    is_denied = len(causes.priors) > 2 and len(having(target, "not")) == 1
    target = tuple(word for word in target if not word.is_a("mark") and not (is_denied and word.is_a("not")))
    cause = _cause_in(negated(target[index_of(target, "chance") :]), seen, scene)
    if cause is None:
        raise Unclear(_WHAT)
    return Query(seen, cause, is_denied=is_denied)


def _parted(question: Words, scene: Scene) -> tuple[Words, list[Words]]:
    """The words for what is asked about, and the clauses on what is given."""
    topic, end = index_of(question, "chance"), index_of(question, "if")
    if says(question[topic + 1 : topic + 2], "of for") or has(question, "most"):  # "... of flu in a man with a fever".
        starts = [i for i in range(topic + 2, end) if says([question[i]], "for in among with")]
        end = next((i for i in starts if scene.results_in(question[i:end])), end)
    target, condition = cut(question, end)
    given = [clause.words for clause in clauses_of(condition[1:])]
    is_placed = any(has(words, "independent") or scene.results_in(words) for words in given)
    if not is_placed and (content(condition) or has(condition, "not", *AUXILIARY, "verb")):
        raise Unclear(f"What result does {scene.quote(condition)} report?")
    starts = [
        i for i in range(topic + 1, end) if not target[i].is_a("chance", "be") and not says([target[i]], "that it of")
    ]
    lead, words = cut(target, starts[0] if starts else end)
    verbs = [i for i in range(1, len(words)) if words[i].is_a(*AUXILIARY) and not words[i].text.endswith("ing")]
    verbs = [i for i in verbs if not words[i - 1].is_a("relative", "not", *AUXILIARY)]
    for index in (*reversed(verbs), len(at_verb(words)[0]), *range(1, len(words))):
        subject, claim = cut(words, index)
        if _holds_evidence(subject, claim, scene) and (index in verbs or _is_a_claim(subject, claim, scene)):
            return lead + claim, [*(clause.words for clause in clauses_of(subject)), *given]
    return target, given


def _holds_evidence(subject: Words, claim: Words, scene: Scene) -> bool:
    """As in "a flagged part is faulty". Not so in "a part is flagged and is faulty", which asks about both."""
    if len(subject) < 2 or not claim or has(subject[-1:], "joiner", "preposition") or has(claim[:1], "joiner", "mark"):
        return False
    is_phrase = index_of(subject, "relative") <= index_of(subject, "be", "helper")
    is_phrase &= not has(subject, "joiner") or (has(subject, "relative", "preposition") and claim[0].is_a(*AUXILIARY))
    has_verb = not claim[0].is_a("preposition") or has(claim[1:2], *AUXILIARY)
    is_evidence = all(scene.results_in(clause.words) for clause in clauses_of(subject))
    return is_phrase and has_verb and is_evidence and not has(claim, *RESULT)


def _is_a_claim(subject: Words, claim: Words, scene: Scene) -> bool:
    """As in "a flagged part | leaks". Not so in "the test flags | sick people", which asks for a stated rate."""
    is_described = has(subject, "relative", "preposition") or any(word.text.endswith("ing") for word in subject)
    is_whole = (is_described or bool(scene.results_in(subject[:-1]))) and not subject[-1].is_a("article")
    return is_whole and scene.causes.meant(subject) is None and scene.causes.meant(claim) is not None


def _result_asked(target: Words, scene: Scene) -> int:
    """The result whose chance is wanted, for a case of which nothing is known."""
    words, causes = target[index_of(target, "chance") :], scene.causes
    is_known = any(causes.meant(other) is not None and has(other, *AUXILIARY, "verb") for other in scene.story.remarks)
    is_qualified = has(
        words[2:], "relative", "joiner", "conjunct", "again", "count", "every", "ill", "well", *NAMED_RATES
    )
    if is_known or is_qualified or stems(target) & causes.own or len(scene.tests) > 1:
        return 0
    return dict(scene.results_in(words)).get(0, 0)


def _cause_in(target: Words, seen: Seen, scene: Scene) -> int | None:
    causes = scene.causes
    is_compound = has(target[:-1], "joiner") or has(target, "conjunct", "most", "again", "count")
    has_result = has(content(target, causes.own), *RESULT)
    if not all(rate.statement.jargon for test in scene.tests for rate in test.rates.values()):
        # With only named rates a test's words are just its title, which the cause may share: "a liver test".
        has_result |= bool(scene.results_in(content(target, stems(having(target, "detect", *JUDGED)))))
    if is_compound or has_result:
        return None
    cause = causes.meant(target)
    for word in having(target, *NAMED_RATES):  # "That it is a false alarm".
        side, result = NAMED_RATES[min(word.kinds & NAMED_RATES.keys())]
        return causes.side(side * word.sign) if seen == [(0, result)] else None
    for word in having(target, *JUDGED) if cause is None else ():
        return causes.side(word.sign * seen[0][1]) if len(seen) == 1 and scene.tests[0].wordings[0][0].result else None
    return _condition_in(target, cause, scene) if len(causes.priors) < 2 else cause


def _condition_in(target: Words, cause: int | None, scene: Scene) -> int | None:
    """One condition, present or absent. A word that the story has not used may ask about something else."""
    causes = scene.causes
    claim = target[index_of(target, *AUXILIARY, "verb", start=index_of(target, "article", "pronoun", "name")) :]
    if causes.meant(claim) != cause and content(claim, causes.population):
        return None  # Only the subject is the story's: "the blade is sharp".
    claim = claim if causes.meant(claim) == cause and (content(claim) or has(claim, "pronoun")) else target
    new = [
        word for word in scene.new_in(claim) if not word.is_a("ill", "well", "unit") and not says([word], "real true")
    ]
    if cause is None:
        is_unnamed = not causes.names[0] and (not new or has(claim, "have") or says(claim, "real true"))
        is_denied = has(target, *DENIAL) or any(word.is_opposite for word in claim)
        return causes.side(-1 if is_denied else 1) if is_unnamed or not content(claim) else None
    is_object = says(claim[-2:-1], "the") and causes.named(claim[-3:-2]) is not None  # "Used the drug", of "users".
    if new and not (is_object and new == [claim[-1]]):
        raise Unclear(f"How does {scene.quote((new[0],))} in the question bear on the answer?")
    _check_tested_for(target, scene)
    return cause


def _check_tested_for(target: Words, scene: Scene) -> None:
    """With only named rates, the question must show that the prior is of what the test looks for."""
    causes = scene.causes
    for prior in causes.priors:
        if not prior.jargon and all(rate.statement.jargon for test in scene.tests for rate in test.rates.values()):
            name = causes.names[0]
            is_condition = has(prior.claim, "have") or (
                health(name) and not content(name, stems(target, having(name, "detect")))
            )
            is_named = stems(name) & stems(target) - stems(having(target, "ill"))
            if not is_condition and not is_named:
                raise Unclear("How common is the condition that the test looks for, before any test?")
