"""What a later turn says first: what changed, why not another option, or the advice in other words."""

import re

from causal_advisor.advice.assembly import flips_in_words
from causal_advisor.advice.model import Advice
from causal_advisor.advice.understanding import understanding_of
from causal_advisor.reading.checking import editable
from causal_advisor.text.words import closest, stems
from causal_tools import Problem
from causal_tools.wording import amount, capitalised, input_value, listed, quoted

_PLACEHOLDER = re.compile(r"\{(\w*)\}")
# All that an LLM may say around the findings. A list of forbidden words could never be complete.
_CONNECTING = stems(
    "a about after again also an analysis and answer any are as at be been below bottom brief briefly by can "
    "cheers could colleague comes d dear decision detail do everyone few find finding follow for found friendly from "
    "happy have hello here hi how i idea if in is it just keep know land let like line ll look love m main matter me "
    "might mind more morning my note now number of on other our out over plain put question quick ran re regards "
    "result s say see share short simple simply so some stand sum summary take talk team term thank thanks that the "
    "there these they thing think thinking this those thought through to trust update us ve want wanted we what "
    "when where which with word work worked would you your alternative compare change far hear"
)


def changes_between(before: Problem, earlier: Advice | None, after: Advice) -> tuple[str, ...]:
    """`earlier` is the advice that was given on the problem as it was, if any was."""
    if after.problem is None:
        return ()
    lines = _changed_inputs(before, after.problem)
    if not lines and before.model != after.problem.model and after.problem.model != editable(before).model:
        said = understanding_of(before, ()).sentences
        lines = [f"New in the model: {sentence}" for sentence in after.understood.sentences if sentence not in said][:3]
    if not lines or earlier is None or before.questions != after.problem.questions:
        return tuple(lines)
    was, now = earlier.answer, after.answer
    if was.choice and now.choice:
        moves = f"changes from {quoted(was.choice)} to" if now.choice != was.choice else "stays"
        lines.append(f"The choice {moves} {quoted(now.choice)}.")
    if was.value is not None and now.value not in (None, was.value):
        lines.append(f"The value was {amount(was.value, was.unit)}.")
    return tuple(lines)


def _changed_inputs(before: Problem, after: Problem) -> list[str]:
    old = {given.name: given for given in editable(before).inputs}
    lines = []
    for given in after.inputs:
        was = old.get(given.name)
        if was and not given.is_missing and (was.value != given.value or was.is_missing):
            previously = "" if was.is_missing else f", and was {input_value(was)}"
            lines.append(f"{capitalised(given.words)} is now {input_value(given)}{previously}.")
        elif was and given.is_missing and not was.is_missing:
            lines.append(f"{capitalised(given.words)} is now unknown, and was {input_value(was)}.")
    return lines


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
        "would_change": " ".join(["What would change it:"] * bool(advice.would_change) + [*advice.would_change[:3]]),
        "worth_learning": " ".join(advice.worth_learning[:1]),
        "trust": advice.trust,
    }


def reworded(advice: Advice, template: str) -> tuple[str, ...]:
    """The LLM's text with the findings filled in. If it says anything of its own, only the findings are kept."""
    findings = placeholders(advice)
    named = [name for name in _PLACEHOLDER.findall(template) if name in findings]
    own = _PLACEHOLDER.sub(lambda name: " " if name[1] in findings else " ? ", template)
    if "answer" in named and re.fullmatch(r"[^\d?]*", own) and stems(own) <= _CONNECTING:
        return (_PLACEHOLDER.sub(lambda name: findings[name[1]], template).strip(),)
    return (" ".join(filter(None, (findings[name] for name in dict.fromkeys(["answer", *named])))),)
