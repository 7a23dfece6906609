"""What a later turn says first: what changed, why not another option, or the advice in other words."""

import re

from causal_advisor.advice.assembly import flips_in_words
from causal_advisor.advice.model import Advice
from causal_advisor.reading.checking import editable
from causal_advisor.reading.own_words import ADVISES
from causal_advisor.text.quantities import find_quantities
from causal_advisor.text.words import closest, stems
from causal_tools.wording import amount, capitalised, input_value, listed, quoted

_PLACEHOLDER = re.compile(r"\{(\w*)\}")
# Around a true finding, these could turn it into its opposite, or into a claim that no tool made.
_TWISTS = re.compile(
    r"n['’]t\b|\b(?:not|no|never|avoid|ignore|instead|opposite|wrong|false|safe|certain\w*|guarantee\w*|choose|pick)\b",
    re.I,
)


def changes_between(before: Advice, after: Advice) -> tuple[str, ...]:
    if before.problem is None or after.problem is None:
        return ()
    old = {given.name: given for given in editable(before.problem).inputs}
    lines = []
    for given in after.problem.inputs:
        was = old.get(given.name)
        if was and not given.is_missing and (was.value != given.value or was.is_missing):
            previously = "" if was.is_missing else f", and was {input_value(was)}"
            lines.append(f"{capitalised(given.words)} is now {input_value(given)}{previously}.")
        elif was and given.value is None and not was.is_missing:
            lines.append(f"{capitalised(given.words)} is now unknown, and was {input_value(was)}.")
    if not lines and before.understood.sentences != after.understood.sentences:
        lines = [f"New in the model: {s}" for s in after.understood.sentences if s not in before.understood.sentences][
            :3
        ]
    was_chosen, chosen = before.answer.choice, after.answer.choice
    if lines and before.problem.questions == after.problem.questions:
        if was_chosen and chosen:
            lines.append(
                f"The choice stays {quoted(chosen)}."
                if chosen == was_chosen
                else f"The choice changes from {quoted(was_chosen)} to {quoted(chosen)}."
            )
        if before.answer.value is not None and after.answer.value not in (None, before.answer.value):
            lines.append(f"The value was {amount(before.answer.value, before.answer.unit)}.")
    return tuple(lines)


def why_not(advice: Advice, option: str | None) -> tuple[str, ...]:
    main = advice.findings[0] if advice.findings else None
    if main is None or main.value is None:
        return ()
    scores = {score.label: score for score in main.scores}
    label = closest(option, list(scores)) if option else None
    if label is None or label == main.choice:
        missing = [f"No option matches that. The options are {listed(map(quoted, scores))}."] * bool(
            option and scores and not label
        )
        return (*missing, advice.disclosure.comparison if scores else advice.disclosure.causal_model)
    score, gap = scores[label], amount(abs(main.value - scores[label].value), main.unit)
    if label in main.ties:
        return (f"{capitalised(quoted(label))} is just as good, at {amount(score.value, score.unit)}.",)
    flips = [flip for finding in advice.findings for flip in finding.flips if flip.choice == label]
    conditions = flips_in_words(flips)[:4]
    worth = amount(score.value, score.unit)
    return (
        f"{capitalised(quoted(label))} comes to {worth}, which is {gap} worse than {quoted(main.choice or '')}.",
        *(
            ("Any one of these would make it the best:", *conditions)
            if conditions
            else ("No change in one input was found that makes it the best.",)
        ),
    )


def placeholders(advice: Advice) -> dict[str, str]:
    """Whole sentences, so that no figure can be moved away from what it measures."""
    return {
        "answer": " ".join(advice.headline),
        "alternatives": advice.disclosure.comparison,
        "would_change": " ".join(advice.would_change[:3]),
        "worth_learning": " ".join(advice.worth_learning[:1]),
        "trust": advice.trust,
    }


def reworded(advice: Advice, template: str) -> tuple[str, ...]:
    """The LLM's text with the findings filled in. It is dropped whole if it says anything of its own."""
    findings, own = placeholders(advice), _PLACEHOLDER.sub(" ", template)
    options = [score.label for finding in advice.findings for score in finding.scores]
    is_faithful = (
        "{answer}" in template
        and set(_PLACEHOLDER.findall(template)) <= findings.keys()
        and not re.search(r"\d", own)
        and all(quantity.is_incidental and quantity.value == 1 for quantity in find_quantities(own))
        and not (ADVISES.search(own) or _TWISTS.search(own) or stems(own) & stems(" ".join(options)))
    )
    if not is_faithful:
        return ("I could not reword it without adding to it, so here it is as computed.",)
    return (_PLACEHOLDER.sub(lambda name: findings[name[1]], template),)
