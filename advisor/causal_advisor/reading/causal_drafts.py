"""What an LLM's draft must pass if it speaks of causes: its claims, its rules, its facts, and what it dropped."""

import re
from collections.abc import Iterator

from causal_advisor.reading.premises import (
    BY_CHANCE,
    Premises,
    affirms,
    has_open_structure,
    meaning_of,
    mentions,
    rules_of,
    sourced,
)
from causal_advisor.reading.quotations import UserText
from causal_tools import Problem, ProblemError
from causal_tools.language.formula import Number, parse
from causal_tools.network.completion import with_model
from causal_tools.network.facts import COMPLETE, MECHANISMS, assumptions_of, statement_in_words, statements_of
from causal_tools.network.potentials import is_counterfactual
from causal_tools.network.spec import Fact
from causal_tools.network.tabulation import structure
from causal_tools.wording import listed

ASKS_OF_RULES = "Do the rules that I wrote down hold in every single case, with no exceptions?"

_DO = re.compile(r"\bdo\s*\(([^()]*)\)")
_SETS = re.compile(
    rf"{BY_CHANCE.pattern}|\b(?:trials?|interven\w+|forc(?:e[sd]?|ing)|sets?|setting|assign\w*|manipulat\w+"
    r"|mandat\w+|impos\w+|deliberately|(?:made|make) (?:every|all)\w*|do(?=\s*\())\b",
    re.I,
)
_ALL_OR_NONE = re.compile(
    r"\b(?:never|no|none|nobody|nothing|zero|cannot|only|always|all|every\w*|certain\w*|impossible|must|one|once)\b"
    r"|n['’]t\b",
    re.I,
)


def speaks_of_causes(problem: Problem) -> bool:
    has_a_rule = any(getattr(variable, "holds_if", None) for variable in problem.model.variables)
    return has_open_structure(problem) or has_a_rule or bool(problem.model.assumptions)


def with_facts_labelled(problem: Problem) -> Problem:
    """An input that is the whole value of a fact needs no label from its author."""
    bare = {given.name: given for given in problem.inputs if not given.label}
    labelled = [
        bare.pop(said.value).model_copy(update={"label": statement_in_words(structure(problem), said)[:400]})
        for said in statements_of(problem)
        if isinstance(said.value, str) and said.value in bare
    ]
    return problem.with_inputs(*labelled) if labelled else problem


def checked(problem: Problem, text: UserText, earlier: Problem | None, *, rules_are_in_doubt: bool) -> Premises:
    """`rules_are_in_doubt` says that the user has yet to confirm the rules of the earlier problem."""
    premises = sourced(problem, text, earlier)
    settled = rules_of(earlier) if earlier and not rules_are_in_doubt else {}
    if not (rules_of(problem).items() <= settled.items() or _claims(premises.problem, MECHANISMS)):
        premises.doubts.append(ASKS_OF_RULES)
        if not _claims(problem, MECHANISMS):
            premises.faults.append(
                f"the model has rules or equations. Add the assumption {MECHANISMS!r}, with the user's words for "
                "them, or with the source 'assumed' if the rules are yours."
            )
    known = set(earlier.model.facts) if earlier else set()
    facts = tuple(fact if fact in known else _borne_out(fact, text, premises) for fact in problem.model.facts)
    premises.problem = with_model(premises.problem, facts=facts)
    return premises


def _claims(problem: Problem, kind: str) -> bool:
    return any(said.kind == kind for said in assumptions_of(problem))


def _borne_out(fact: Fact, text: UserText, premises: Premises) -> Fact:
    value = parse(fact.value)
    if isinstance(value, Number) and not (text.has(value.value) or _ALL_OR_NONE.search(text.text)):
        raise ProblemError(f"the fact {fact.of!r} has the value {fact.value}, which the user never gave. Remove it.")
    if not (_DO.search(fact.of) or is_counterfactual(fact.of)) or affirms(_SETS, text.text):
        return fact
    fault = f"the fact {fact.of!r} sets a variable, but the text speaks of no experiment. Give it as observed."
    if is_counterfactual(fact.of):
        raise ProblemError(fault)
    premises.faults.append(fault)
    doubt = "I took these figures as merely observed. Did any come from an experiment, and if so what was set?"
    premises.doubts += [doubt] * (doubt not in premises.doubts)
    return fact.model_copy(update={"of": _DO.sub(r"\1", fact.of)})


def dropped(earlier: Problem, problem: Problem, message: str) -> tuple[list[str], list[str]]:
    """Notes on all that a redraft no longer says of causes, and a doubt if the message gave no reason for some."""
    lost = [
        (words, names)
        for words, names in _no_longer_said(earlier, problem)
        if not structure(problem).variables.keys().isdisjoint(names)  # Otherwise it is another problem.
    ]
    unasked = [words for words, names in lost if not mentions(message, earlier, names)]
    doubts = [f"My new model no longer says that {listed(unasked, 'or that', most=5)}. Is that what you meant?"]
    return [f"The model no longer says that {words}" for words, _ in lost], doubts * bool(unasked)


def _no_longer_said(earlier: Problem, problem: Problem) -> Iterator[tuple[str, tuple[str, ...]]]:
    old, new = structure(earlier), structure(problem)
    for link, claim in old.links.items():
        is_kept = link in new.links or (not link.is_hidden_cause and link.source in new.parents.get(link.target, ()))
        if not (is_kept or claim.is_a_guess):
            one, other = old.variables[link.source].words, old.variables[link.target].words
            words = (
                f"{one} and {other} have a hidden common cause" if link.is_hidden_cause else f"{one} affects {other}"
            )
            yield words, (link.source, link.target)
    for name, variable in old.variables.items():
        if getattr(variable, "hidden", False) and not getattr(new.variables.get(name), "hidden", name not in new.ids):
            yield f"{variable.words} is not measured", (name,)
    for name in sorted(rules_of(earlier).keys() - rules_of(problem).keys()):
        yield f"{old.variables[name].words} follows a fixed rule", (name,)
    kept = set(map(meaning_of, assumptions_of(problem)))
    for said in assumptions_of(earlier):
        if said.kind not in (COMPLETE, MECHANISMS) and meaning_of(said) not in kept:
            yield said.words, said.variables
