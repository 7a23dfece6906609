"""Turn a reading into a network, with a label for each input and a reason for each number left out."""

from causal_advisor.reading.builtin.diagnosis.model import Chances, Diagnosis, Sign, problem_of
from causal_advisor.reading.builtin.diagnosis.query import Query
from causal_advisor.reading.builtin.diagnosis.reports import FEW, Scene
from causal_advisor.reading.builtin.diagnosis.signs import Test
from causal_advisor.reading.builtin.diagnosis.statements import Share
from causal_advisor.reading.builtin.diagnosis.words import JUDGED, RESULT, Words, content, having, stems
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.tokens import Token, within
from causal_advisor.reading.own_words import JUDGES
from causal_advisor.reading.replies import Draft
from causal_tools.network.spec import REST
from causal_tools.spec.inputs import PROBABILITY

_RATE_NAMES = {(1, 1): "hit rate", (1, -1): "miss rate", (-1, 1): "false positive rate", (-1, -1): "specificity"}
_LONGEST_LABEL = 7


def draft_of(scene: Scene, query: Query, words: Words, threshold: Token | None) -> Draft:
    causes, ledger = scene.causes, scene.ledger
    if len(stems(words) & {"man", "woman"} - causes.own) > 1:
        raise Unclear("Do the figures hold for both men and women?")
    states = _states(scene)
    condition = _phrase(causes.names[0], ledger) if len(causes.priors) == 1 else ""
    shares = _prior(scene, states, condition)
    seen = [*query.seen, *((index, 0) for index in range(len(scene.tests)) if index not in dict(query.seen))]
    signs = tuple(_sign(scene.tests[index], result, states, scene) for index, result in seen)
    prior = {state: _formula(share, label, ledger) for state, (share, label) in shares.items()}
    state = states[query.cause] if query.cause is not None else _readings(scene.tests[0]).get(query.result)
    label = "cause" if len(causes.priors) > 1 else "the condition" if causes.present or not condition else condition
    limit = ledger.cite(threshold, "threshold for acting", PROBABILITY) if threshold else None
    if not causes.priors:
        prior[states[0]] = ledger.missing("base rate before the test", PROBABILITY)
    _set_aside(words, {len(causes.priors), len(signs)}, ledger)
    diagnosis = Diagnosis(label, prior, signs, state, bool(query.result), query.is_denied)
    return ledger.draft(problem_of(diagnosis, ledger.inputs, limit), ())


def _phrase(words: Words, ledger: Ledger) -> str:
    """The user's words from the first of these to the last, or these alone if they lie far apart."""
    if not words:
        return ""
    span = within(ledger.tokens, words[0].token.start, words[-1].token.end)
    is_tidy = 0 < len(span) <= _LONGEST_LABEL and not any(token.is_a("number", "mark") for token in span)
    text = ledger.words(span) if is_tidy else " ".join(word.token.text for word in words[:_LONGEST_LABEL])
    return f"no {text}" if words[0].is_denied else text


def _states(scene: Scene) -> list[str]:
    causes = scene.causes
    if len(causes.priors) < 2:
        return ["absent", "present"] if causes.present else ["present", "absent"]
    names = [tuple({word.stem: word for word in reversed(name)}.values())[::-1] for name in causes.names]
    proper = [tuple(word for word in name if word.is_a("name") or word.token.text.istitle()) for name in names]
    longest = max(map(len, names[1:]))  # The first of a list may have words that are understood of the others.
    names[0] = proper[0] if all(proper) and len(names[0]) > longest else names[0]
    states = [_phrase(name, scene.ledger) or "other" for name in names]
    if len({state.lower() for state in states}) < len(states):
        raise Unclear("What is each of the possible causes called?")
    return states


def _prior(scene: Scene, states: list[str], condition: str) -> dict[str, tuple[Share, str]]:
    """Each state's share, with its label."""
    priors = scene.causes.priors
    if len(priors) > 1:
        shares = {state: (prior.share, f"share of {state}") for state, prior in zip(states, priors, strict=True)}
    else:
        is_noun = all(not word.text.endswith(("ed", "ing")) for word in scene.causes.names[0]) and " " not in condition
        label = f"base rate of {condition if is_noun else f'“{condition}”'}" if condition else "base rate"
        shares = {states[0]: (priors[0].share if priors else Share(), label), states[1]: (Share(), "")}
    for share, label in shares.values():  # Before any other share takes this count into its total.
        if len(share.top) == 1:
            _top(share, label, scene.ledger)
    return shares


def _readings(test: Test) -> dict[int, str]:
    is_test = any(wording.result for wording, _ in test.wordings)
    return {1: "positive", -1: "negative"} if is_test else {1: "yes", -1: "no"}


def _sign(test: Test, seen: int, states: list[str], scene: Scene) -> Sign:
    ledger, readings, first = scene.ledger, _readings(test), test.wordings[0][0].words
    is_test = readings[1] == "positive"
    name = _phrase(content(first, stems(having(first, *RESULT, *JUDGED, "detect"))) if is_test else first, ledger)
    label = (f"the {name} test" if name and len(scene.tests) > 1 else "the test") if is_test else name
    label = "the evidence" if JUDGES.search(label) else label
    chances: dict[str, Chances] = {}
    for cause, state in enumerate(states):
        side = 1 if cause == scene.causes.present else -1
        stated = dict.fromkeys(readings.values(), REST)
        for result, reading in readings.items():
            event = f"a {reading} from {label}" if is_test else f"“{label}”" if result > 0 else f"no “{label}”"
            what = f"chance of {event} if {state if len(scene.causes.priors) > 1 else f'the condition is {state}'}"
            what = f"{_RATE_NAMES[side, result]} of {label}" if is_test and len(scene.causes.priors) < 2 else what
            if rate := test.rates.get((cause, result)):
                stated[reading] = _formula(rate.statement.share, what, ledger)
            elif rate := test.rates.get((None, result)):  # Any two chances in this ratio give the same answer.
                if seen != result:
                    raise Unclear("What is the likelihood ratio of the result that was seen?")
                ratio = ledger.cite(rate.statement.share.top[0], f"likelihood ratio of {label}", None)
                stated[reading] = f"{ratio if side > 0 else 1} / (1 + {ratio})"
            elif result > 0 and test.chance(cause, 1) is None and test.chance(None, 1) is None:
                stated[reading] = ledger.missing(what, PROBABILITY)
        chances[state] = stated
    return Sign(label, chances, readings.get(seen))


def _top(share: Share, label: str, ledger: Ledger) -> str:
    label, unit = (f"count behind the {label}", "cases") if share.bottom else (label, PROBABILITY)
    return " + ".join(ledger.cite(token, label, unit) for token in share.top)


def _formula(share: Share, label: str, ledger: Ledger) -> str:
    top = _top(share, label, ledger) or share.fixed or REST
    bottom = " + ".join(ledger.cite(token, "number of cases", "cases") for token in share.bottom)
    less = "".join(f" - {ledger.cite(token, 'number of cases', 'cases')}" for token in share.less)
    return f"({top}) / ({bottom}{less})" if bottom else top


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
