"""Turn a reading into a network, with a label for each input and a reason for each number left out."""

from causal_advisor.reading.builtin.diagnosis.causes import Causes
from causal_advisor.reading.builtin.diagnosis.model import Chances, Diagnosis, Sign, problem_of
from causal_advisor.reading.builtin.diagnosis.query import Query
from causal_advisor.reading.builtin.diagnosis.reports import FEW, Scene
from causal_advisor.reading.builtin.diagnosis.signs import Test
from causal_advisor.reading.builtin.diagnosis.statements import Share
from causal_advisor.reading.builtin.diagnosis.words import Words, content, having, stems, tokens_of
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.tokens import Token
from causal_advisor.reading.own_words import JUDGES
from causal_advisor.reading.replies import Draft
from causal_tools.network.spec import REST
from causal_tools.spec.inputs import PROBABILITY

_RATE_NAMES = {(1, 1): "hit rate", (1, -1): "miss rate", (-1, 1): "false positive rate", (-1, -1): "specificity"}
_LONGEST_LABEL = 5


def draft_of(scene: Scene, query: Query, words: Words, threshold: Token | None) -> Draft:
    causes, ledger = scene.causes, scene.ledger
    states = _states(scene)
    condition = _phrase(causes.names[causes.present or 0] or causes.names[0]) if causes.priors else ""
    prior = _prior(causes, states, condition, ledger)
    seen = [*query.seen, *((index, 0) for index in range(len(scene.tests)) if index not in dict(query.seen))]
    signs = tuple(_sign(scene.tests[index], result, states, scene) for index, result in seen)
    state = states[query.cause] if query.cause is not None else None
    state = _results(scene.tests[0])[query.result] if query.result else state
    label = "cause" if len(causes.priors) > 1 else condition or "the condition"
    _set_aside(words, {len(causes.priors), len(signs)}, ledger)
    _check_population(scene, words)
    diagnosis = Diagnosis(label, prior, signs, state, bool(query.result), query.is_denied)
    limit = ledger.cite(threshold, "threshold for acting", PROBABILITY) if threshold else None
    return ledger.draft(problem_of(diagnosis, ledger.inputs, limit), ())


def _phrase(words: Words) -> str:
    """The user's words, without a capital that only starts a sentence."""
    return " ".join(word.token.text if word.is_a("name") else word.text for word in words[:_LONGEST_LABEL])


def _states(scene: Scene) -> list[str]:
    causes = scene.causes
    if len(causes.priors) < 2:
        return ["present", "absent"] if not causes.present else ["absent", "present"]
    states = []
    for index, name in enumerate(causes.names):
        groups = [rate.group for test in scene.tests for (cause, _), rate in test.rates.items() if cause == index]
        own = tuple(word for word in name if word.stem in stems(sum(groups, ()))) or name
        own = tuple({word.stem: word for word in reversed(own)}.values())[::-1]
        own = having(own, "name") or own
        text = " ".join(token.text for token in tokens_of(own[:_LONGEST_LABEL]))
        states.append(f"not {text}" if own and own[0].is_denied else text or "other")
    if len({state.lower() for state in states}) < len(states):
        raise Unclear("What is each of the possible causes called?")
    return states


def _prior(causes: Causes, states: list[str], condition: str, ledger: Ledger) -> Chances:
    if not causes.priors:
        return {"present": ledger.missing("base rate before the test", PROBABILITY), "absent": REST}
    if len(causes.priors) > 1:
        pairs = zip(states, causes.priors, strict=True)
        return {state: _formula(prior.share, f"share of {state}", ledger) for state, prior in pairs}
    label = (
        "share without the condition" if causes.present else f"base rate of {condition}" if condition else "base rate"
    )
    return {states[0]: _formula(causes.priors[0].share, label, ledger), states[1]: REST}


def _results(test: Test) -> dict[int, str]:
    is_test = any(wording.result for wording, _ in test.wordings)
    return {1: "positive", -1: "negative"} if is_test else {1: "yes", -1: "no"}


def _sign(test: Test, seen: int, states: list[str], scene: Scene) -> Sign:
    ledger, results = scene.ledger, _results(test)
    first = test.wordings[0][0].words
    name = _phrase(content(first, stems(having(first, "positive", "negative", "detect", "right", "wrong"))))
    is_test = results[1] == "positive"
    label = (f"the {name}" if len(scene.tests) > 1 and name else "the test") if is_test else _phrase(first)
    label = "the evidence" if JUDGES.search(label) else label
    label = f"not {label}" if not is_test and first[-1].is_denied else label
    chances = {}
    for cause, state in enumerate(states):
        side = 1 if cause == scene.causes.present else -1
        stated = {}
        for result, reading in results.items():
            is_named = is_test and len(scene.causes.priors) < 2
            what = (
                f"{_RATE_NAMES[side, result]} of {label}"
                if is_named
                else f"chance of “{reading if is_test else label}”"
            )
            what += "" if is_named else f"{'' if result > 0 or is_test else ' failing to hold'} if {state}"
            if rate := test.rates.get((cause, result)):
                stated[reading] = _formula(rate.statement.share, what, ledger)
            elif rate := test.rates.get((None, result)):  # Any two chances in this ratio give the same answer.
                ratio = ledger.cite(rate.statement.share.top[0], f"likelihood ratio of {label}", None)
                stated[reading] = f"{ratio if side > 0 else 1} / (1 + {ratio})"
                if seen != result:
                    raise Unclear("What is the likelihood ratio of the result that was seen?")
            elif result > 0 and not {(cause, -1), (None, -1)} & test.rates.keys():
                stated[reading] = ledger.missing(what, PROBABILITY)
        chances[state] = {reading: stated.get(reading, REST) for reading in results.values()}
    return Sign(label, chances, results.get(seen))


def _formula(share: Share, label: str, ledger: Ledger) -> str:
    if not share.bottom:
        return ledger.cite(share.top[0], label, PROBABILITY) if share.top else REST
    top, bottom, less = (
        " + ".join(ledger.cite(token, f"count {role} {label}", "cases") for token in part)
        for role, part in (("for the", share.top), ("behind the", share.bottom), ("behind the", share.less))
    )
    return f"({top}) / ({bottom}{f' - {less}' if less else ''})"


def _set_aside(words: Words, listed: set[int], ledger: Ledger) -> None:
    """The reading has placed every other word. What numbers it has not used must be unable to matter."""
    ledger.place(token for token in ledger.tokens if not token.quantity)
    for word, following in zip(words, (*words[1:], words[-1]), strict=True):
        is_scenery = bool(following.stem) and sum(other.stem == following.stem for other in words) == 1
        if word.is_a("aside"):
            ledger.set_aside(word.token, "It is part of a name." if word.is_a("name") else "No chance depends on it.")
        elif word.is_a("count") and word.token.value in listed:
            ledger.set_aside(word.token, "It counts things that the model lists.")
        elif word.is_a("count") and (word.token.value >= FEW or is_scenery):
            ledger.set_aside(word.token, "No chance depends on this count.")


def _check_population(scene: Scene, words: Words) -> None:
    sexes = stems(words) & {"man", "woman"} - stems(sum(scene.causes.names, ()))
    if len(sexes) > 1:
        raise Unclear("Do the figures hold for both men and women?")
