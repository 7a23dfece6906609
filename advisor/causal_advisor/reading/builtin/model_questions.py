"""Turn a question about a model into a query. docs/chat.md shows the grammar.

A question is cut into phrases at its joining words. The phrase with the cue ("chance", "should", "worth") holds what is
asked about, and the others are conditions. Any word that is neither the grammar's nor the model's stops the reading.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.later.facts import KNOWS, SEES, SETS, Fact, Phrase, fact_in, has, in_words, names_in
from causal_advisor.reading.builtin.later.mentions import Piece, Sense, pieces_of, yes_and_no
from causal_advisor.reading.builtin.later.roles import JOINS, Roles, roles_of
from causal_advisor.reading.builtin.later.words import NEGATIONS, SMALL, lowered, vocabulary
from causal_tools import Problem
from causal_tools.language.arguments import call_parts, split, terms, unquoted
from causal_tools.language.binding import as_assignment
from causal_tools.language.formula import name_in_formula
from causal_tools.network.spec import Chance
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure
from causal_tools.registry import TOOLS
from causal_tools.wording import listed, quoted

_CHANCE = vocabulary("chance~ probability probabilities likely likelihood probable risk odds posterior")
_WORTH = vocabulary("worth value pay evpi")
_CONTROL = vocabulary("control~ controlling")
_LEARN = vocabulary("know~ learn~ information info find~ observe~ perfect perfectly clairvoyance evpi")
# The first kind whose cue is there is the one asked. Beside each cue are the other words that its phrase may hold.
_KINDS = {
    "likeliest": (vocabulary("likeliest distribution"), _CHANCE | vocabulary("state value outcome")),
    "chance": (_CHANCE, vocabulary("both marginal overall")),
    "control": (_CONTROL, _WORTH | vocabulary("much most should willing for over able expected perfect could")),
    "worth": (
        _WORTH,
        _LEARN | vocabulary("much most should willing for about out whether advance first expected certain sure"),
    ),
    "expected": (
        vocabulary("expected expect average mean"),
        vocabulary("value payoff utility total much can best optimal plan strategy policy"),
    ),
    "best": (
        vocabulary("should best optimal recommend~ advise advice"),
        vocabulary("decision~ option choice action plan policy strategy course thing choose pick take go or still"),
    ),
}
_PLAIN = SMALL | JOINS | NEGATIONS | SETS | SEES
_PLAIN |= vocabulary("tell give compute calculate also too instead back get~ got turn~ out so ok okay about happen~")
_KEYWORDS = _PLAIN.union(*(cues | more for cues, more in _KINDS.values()))
_OF_EFFECTS = vocabulary("effect~ affect~ cause~ influence~ impact because raise~ increase~ reduce~")
_LOSS = vocabulary("loss lose losing money")
# `best` gives this too.
_AND_ITS_VALUE = re.compile(
    r",? and (?:what(?: is|['’]s) )?(?:it worth|(?:its|the) (?:expected )?(?:value|payoff|profit|utility))(?=\W*$)",
    re.IGNORECASE,
)
_EXAMPLES = "You can ask what to do, the chance of something given what you know, or what knowing something is worth."


@dataclass(frozen=True)
class Asked:
    query: str
    guesses: tuple[str, ...] = ()  # How words were taken, where the user must confirm it.


def is_a_query(text: str) -> bool:
    names = "|".join(tool.name for tool in TOOLS)
    return bool(re.match(rf"\s*(?:{names})\s*\(", text, re.IGNORECASE))


def is_counterfactual(text: str) -> bool:
    said = " ".join(lowered(text))
    undoes = rf"\bhad (?:\w+ )?(?:not|never|been|{'|'.join(SETS)})\b"
    would_have = r"\b(?:would|could|might)\b.*\bhave (?:been|had|\w+ed|got|gotten)\b|\bwould (?:not |still )?have\b"
    return bool(re.search(rf"{undoes}|{would_have}|\bwould\b.*\bhad\b|\bhad\b.*\bwould\b", said))


def read_question(text: str, problem: Problem, *, keeps_evidence: bool = False) -> Asked:
    """Raises Unclear. `keeps_evidence` is for a story, whose observations hold for later questions too."""
    if is_a_query(text):
        return Asked(text.strip().rstrip("?. "))
    model = structure(problem)
    text = re.sub(r"\bmost (?:likely|probable)\b", "likeliest", text, flags=re.IGNORECASE)
    text = _AND_ITS_VALUE.sub("", text) if _KINDS["best"][0].intersection(lowered(text)) else text
    pieces = pieces_of(re.sub(r"\bor not\b", "", text), model, _KEYWORDS)
    kind = _kind_of(pieces)
    cues, more = _KINDS.get(kind, (frozenset(), frozenset()))
    if kind == "chance" and model.knows and [objective.goal for objective in model.objectives] == ["maximise"]:
        more |= _LOSS
    pieces, guesses = _without_strays(pieces, _PLAIN | cues | more, model)
    roles = roles_of(
        pieces, model, cues, (cues | more) - (_PLAIN - {"for"}), is_of_chance=kind in ("chance", "likeliest")
    )
    if not kind and not roles.conditions:
        raise Unclear(f"What would you like to know? {_EXAMPLES}")
    earlier = problem.questions[0] if problem.questions else "best"
    kept = _parts(earlier)[2] if keeps_evidence or not kind else []
    roles.conditions[:0] = _decisions_behind(roles.conditions, {_variable_of(term) for term in kept}, model)
    tool, subjects, conditions = _subject(kind, roles, model) if kind else (*_parts(earlier)[:2], roles.conditions)
    named = {fact.variable for fact in conditions}
    if has(pieces, ("also", "too")) and named.intersection(map(_variable_of, kept)):
        raise Unclear("The model has room for one such result. Shall it replace the first? If so, say “instead”.")
    asked_about = {_variable_of(subject) for subject in _terms(subjects)}
    _require_one_meaning(conditions, asked_about, model)
    given = [*(term for term in kept if _variable_of(term) not in named | asked_about), *(c.term for c in conditions)]
    arguments = " | ".join(filter(None, [", ".join(_terms(subjects)), ", ".join(dict.fromkeys(given))]))
    guessed = [guess for fact in (*subjects, *conditions) if isinstance(fact, Fact) for guess in fact.guesses]
    return Asked(f"{tool}({arguments})" if arguments else tool, tuple(dict.fromkeys([*guesses, *guessed])))


def _kind_of(pieces: Phrase) -> str:
    kinds = [kind for kind, (cues, _) in _KINDS.items() if has(pieces, cues)]
    if kinds[:2] == ["worth", "expected"] and not has(pieces, _LEARN | {"worth", "pay"}):  # "The expected value".
        return "expected"
    return kinds[0] if kinds else ""


def _without_strays(pieces: list[Piece], allowed: frozenset[str], model: Structure) -> tuple[list[Piece], list[str]]:
    """One unknown word after a yes-or-no variable may finish its name, as in "lung cancer". That is only a guess."""
    kept, guesses, strays = list[Piece](), [], []
    for before, piece in zip([Piece(""), *pieces], pieces, strict=False):
        names = [sense.variable for sense in before.senses if sense == Sense(sense.variable)]
        if piece.senses or piece.word in allowed:
            kept.append(piece)
        elif len(names) == 1 and yes_and_no(model, names[0]) and _may_be_a_noun(piece.word):
            guesses.append(f"{in_words([before, piece])} to mean {quoted(model.variables[names[0]].words)}")
        else:
            strays.append(piece)
    if has(strays, _OF_EFFECTS):
        raise Unclear(
            "Which effect? Ask like this: “what is the effect of A on B?”, or “the chance of B if we force A”."
        )
    if strays:
        words = listed(dict.fromkeys(quoted(piece.text) for piece in strays), most=4)
        raise Unclear(f"I could not place {words}. {_nearest(strays, kept, model)} Can you put it in those words?")
    return kept, guesses


def _may_be_a_noun(word: str) -> bool:
    return word.isalpha() and len(word) > 3 and word not in _KEYWORDS | _OF_EFFECTS | {"free", "less", "unless"}


def _nearest(strays: Phrase, others: Phrase, model: Structure) -> str:
    by_word = {word: name for name in model.states for word in lowered(f"{name} {model.variables[name].words}")}
    near = [by_word[word] for piece in strays for word in get_close_matches(piece.word, by_word, 2, 0.7)]
    near += [sense.variable for piece in others for sense in piece.senses if sense.state is None]
    names = [name for name in dict.fromkeys([*near, *model.states]) if name in model.states]
    shown = (f"{model.variables[name].words} ({listed(model.states[name], 'or', most=6)})" for name in names)
    return f"The model has {listed(shown, most=9)}."


def _subject(kind: str, roles: Roles, model: Structure) -> tuple[str, Sequence[Fact | str], Sequence[Fact]]:
    """The tool, what it is asked about, and the conditions."""
    phrases, conditions = roles.subjects, roles.conditions
    chances = [name for name, variable in model.variables.items() if isinstance(variable, Chance)]
    if kind == "chance" and any(has(phrase, KNOWS) for phrase in phrases):
        raise Unclear("What is known, and what is asked about? Ask like this: “the chance of A, given B”.")
    if any(has(phrase, SETS) for phrase in phrases) and kind != "best":
        raise Unclear("What is set, and what is asked about? Ask like this: “the chance of B if we force A”.")
    if kind in ("best", "worth", "control") and not model.knows:
        raise Unclear("This model has no decision or payoff, so it can only give chances. Which would you like?")
    if kind == "best":
        _require_the_next_decision(phrases, conditions, model)
        return "best", (), conditions
    if kind == "expected":
        return "expected", *_averaged(phrases, conditions, model)
    if kind == "chance" and has(roles.cue, _LOSS):
        if phrases or not has(roles.cue, _LOSS - {"money"}):
            raise Unclear("The chance of a loss in which case? Ask like this: “the chance of a loss if we do A”.")
        return "P", [f"{name_in_formula(model.objectives[0].name)} < 0"], conditions
    hidden = [name for name in chances if not any(name in seen for seen in model.knows.values())]
    if not phrases and kind == "worth" and len(hidden) == 1 and has(roles.cue, _LEARN):
        return "value_of", [name_in_formula(hidden[0])], conditions
    if not phrases:
        raise Unclear(f"Which variable are you asking about? {_nearest([], [], model)}")
    facts = [fact_in(phrase, model, model.states if kind in ("chance", "likeliest") else chances) for phrase in phrases]
    if kind == "chance" and (len(facts) == 1 or all(fact.state for fact in facts)):
        return "P", facts, conditions
    is_whole = all(fact.is_implied or len(names_in(p)) == 1 for fact, p in zip(facts, phrases, strict=True))
    is_named = all(any(s.state is None for piece in names_in(p) for s in piece.senses) for p in phrases)
    is_either = kind == "worth" and all(len(model.states[fact.variable]) == 2 for fact in facts)
    if not (is_either or (is_whole and is_named)) or any(has(phrase, NEGATIONS) for phrase in phrases):
        raise Unclear(f"I can answer that for a variable as a whole. Do you mean {quoted(facts[0].variable)}?")
    if len(facts) > 1 and kind != "worth":
        raise Unclear("Which of those shall I take first? Ask about one variable at a time.")
    tool = {"likeliest": "P", "worth": "value_of", "control": "control_of"}[kind]
    return tool, [Fact(fact.variable, None, guesses=fact.guesses) for fact in facts], conditions


def _require_the_next_decision(phrases: Sequence[Phrase], conditions: Sequence[Fact], model: Structure) -> None:
    """`best` names the option for the first decision that is still open, which must be the one asked about."""
    fixed = {fact.variable for fact in conditions}
    following = next((decision for decision in model.knows if decision not in fixed), None)
    for piece in (piece for phrase in phrases for piece in names_in(phrase)):
        meant = {sense.variable for sense in piece.senses}
        if following in meant or meant & {objective.name for objective in model.objectives}:
            continue
        if following and meant & model.knows.keys():
            first = f"{quoted(model.variables[following].words)} ({listed(model.states[following], 'or')})"
            raise Unclear(f"{first} is decided first. Say how it went, or ask “what should I do?” for the whole plan.")
        raise Unclear(f"{quoted(piece.text)} is not a choice that is open here. Is it something that you know?")


def _decisions_behind(conditions: Sequence[Fact], fixed: set[str], model: Structure) -> list[Fact]:
    """A test's result shows that the test was bought. That is certain if `only_if` says so, and otherwise a guess."""
    taken, fixed = [], fixed | {fact.variable for fact in conditions}
    for fact in (fact for fact in conditions if not fact.is_set and not fact.is_denied):
        only_if = getattr(model.variables[fact.variable], "only_if", None)
        needed = (as_assignment(model.formulas[only_if]) if only_if else None) or {}
        for decision in (d for d in model.knows if d in model.parents[fact.variable] and d not in fixed):
            is_a_result = any(fact.variable in seen for seen in model.knows.values())
            if decision in needed:
                taken.append(Fact(decision, model.states[decision][needed[decision]]))
            elif is_a_result and fact.variable not in model.knows and (pair := yes_and_no(model, decision)):
                guess = f"it that {quoted(model.variables[decision].words)} is {pair[0]}"
                taken.append(Fact(decision, pair[0], guesses=(guess,)))
    return taken


def _averaged(phrases: Sequence[Phrase], given: Sequence[Fact], model: Structure) -> tuple[list[str], list[Fact]]:
    """In "the expected profit of drilling", the option is a condition."""
    subjects, conditions = [], list(given)
    for phrase in phrases:
        numeric = [
            p for p in names_in(phrase) if any(s.variable not in model.states and not s.is_loose for s in p.senses)
        ]
        subjects += [next(s.variable for s in p.senses if s.variable not in model.states) for p in numeric]
        if names_in(rest := [piece for piece in phrase if piece not in numeric]):
            conditions.append(fact_in(rest, model, model.knows))
        elif has(rest, NEGATIONS):
            raise Unclear(f"What does the negation in {in_words(phrase)} mean?")
    subjects = subjects or [objective.name for objective in model.objectives]
    if len(subjects) != 1 or any(fact.state is None or fact.is_denied for fact in conditions[len(given) :]):
        raise Unclear("Which quantity shall I average, and under which option?")
    return [name_in_formula(subjects[0])], conditions


def _require_one_meaning(conditions: Sequence[Fact], asked_about: set[str], model: Structure) -> None:
    for fact in conditions:
        words = quoted(model.variables[fact.variable].words)
        if fact.variable in asked_about:
            raise Unclear(f"{words} is both asked about and given. Which is it?")
        for cause in conditions if not fact.is_set else ():
            if cause.is_set and cause.variable in model.ancestors([fact.variable]):
                raise Unclear(
                    f"Was {words} seen before the change, or after it? Before makes it a counterfactual. Type the "
                    f"query: for after, P(... | {cause.term}, {fact.term}); for before, P(b[a=no]=yes | {fact.term})."
                )


def _terms(subjects: Sequence[Fact | str]) -> list[str]:
    return [subject if isinstance(subject, str) else subject.term for subject in subjects]


def _parts(query: str) -> tuple[str, Sequence[str], Sequence[str]]:
    """A query's tool, subjects and conditions, with each intervention on its own."""
    tool, arguments, _ = call_parts(query)
    subjects, given = ("", arguments) if tool.casefold() == "best" else (*split(arguments, "|"), "")[:2]
    each = [(re.fullmatch(r"do\s*\((.*)\)", term), term) for term in terms(given)]
    return (
        tool,
        terms(subjects),
        [t for do, term in each for t in ([f"do({p})" for p in terms(do[1])] if do else [term])],
    )


def _variable_of(term: str) -> str:
    return unquoted(re.split(r"[=!<>]", term.removeprefix("do("))[0].strip())
