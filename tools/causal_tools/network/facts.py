"""What is known of a network besides its tables: stated chances, averages and counts, and assumptions."""

from dataclasses import dataclass
from typing import Literal

from causal_tools.errors import ProblemError, TooLarge, unknown
from causal_tools.language.arguments import call_parts, split, subject_and_given, terms
from causal_tools.language.arrows import arrow_question
from causal_tools.language.binding import Bound, Call, InState, names_in
from causal_tools.memo import remembered
from causal_tools.network.conditions import named
from causal_tools.network.potentials import (
    Average,
    Potential,
    Setting,
    across_worlds_in_words,
    all_of,
    bound_across_worlds,
    condition_in,
    conditions_in,
    settings_in_words,
    under,
    with_leaves,
)
from causal_tools.network.spec import Claim, Fact
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed

MAX_FACTS = 5000
_KINDS: dict[str, Literal["chance", "average", "count"]] = {"p": "chance", "expected": "average", "count": "count"}
COMPLETE, MECHANISMS, RANDOMISED, MONOTONE = ASSUMPTIONS = ("complete", "mechanisms", "randomised", "monotone")


@dataclass(frozen=True)
class Statement:
    """A fact, bound. Its subject and conditions are as seen within its own study, which made the settings."""

    kind: Literal["chance", "average", "count"]
    subject: Bound
    given: tuple[Bound, ...]
    settings: tuple[tuple[str, Setting], ...]
    value: Bound

    @property
    def average(self) -> Average:
        settings = dict(self.settings)
        return Average((under(self.subject, settings),), tuple(under(test, settings) for test in self.given))


@dataclass(frozen=True)
class Assumption:
    kind: str
    claim: Claim
    variables: tuple[str, ...] = ()
    never: Bound | None = None  # For a monotone link: the case that it rules out.
    words: str = ""


@remembered
def statements_of(problem: Problem) -> list[Statement]:
    if len(problem.model.facts) > MAX_FACTS:
        raise TooLarge(f"the model has {len(problem.model.facts):,} facts; the limit is {MAX_FACTS:,}.")
    return [statement_of(structure(problem), fact) for fact in problem.model.facts]


def statement_of(model: Structure, fact: Fact) -> Statement:
    try:
        name, arguments, comparison = call_parts(fact.of)
        if comparison or (kind := _KINDS.get(name.casefold())) is None:
            raise ProblemError("write P(a=yes | b=no), expected(a | b=no) or count(a=yes, b=no), and its value apart.")
        if kind == "count":
            settings, tests = conditions_in(
                model, terms(", ".join(filter(None, split(arguments, "|")))), decisions_are_set=False
            )
            subject, given = all_of([_in_its_study(test, settings) for test in tests]), tuple[Bound, ...]()
        else:
            subjects, conditions = subject_and_given(arguments)
            read = condition_in if kind == "chance" else bound_across_worlds
            if kind == "average" and len(subjects) != 1:
                raise ProblemError("an average is of one quantity.")
            settings, tests = conditions_in(model, conditions, decisions_are_set=False)
            subject = all_of([read(model, term) for term in subjects])
            given = tuple(_in_its_study(test, settings) for test in tests)
        if not all(isinstance(setting, int) for setting in settings.values()):
            raise ProblemError("do() takes states here, as in do(a=yes).")
        value = model.bound(fact.value, "its value")
        for variable in names_in(value) & model.variables.keys():
            raise ProblemError(f"its value names the variable {variable}. Use only inputs there.")
    except ProblemError as error:
        raise type(error)(f"the fact {fact.of!r:.200}: {error}") from None
    return Statement(kind, subject, given, tuple(sorted(settings.items())), value)


def _in_its_study(test: Bound, settings: dict[str, Setting]) -> Bound:
    return with_leaves(
        test,
        lambda leaf: Potential(leaf.variable) if isinstance(leaf, Potential) and leaf.settings == settings else leaf,
    )


def statement_in_words(model: Structure, statement: Statement) -> str:
    """A noun phrase, such as "chance that recovery is yes when size is small"."""
    subject = across_worlds_in_words(model, statement.subject)
    among = [across_worlds_in_words(model, test) for test in statement.given]
    among += [settings_in_words(model, dict(statement.settings)).replace(" were ", " is set to ")] * bool(
        statement.settings
    )
    head = {
        "chance": f"chance that {subject}",
        "average": f"average of {subject}",
        "count": "number of cases in all" if statement.subject == 1 else f"number of cases where {subject}",
    }[statement.kind]
    return f"{head} when {listed(among)}" if among else head


@remembered
def assumptions_of(problem: Problem) -> list[Assumption]:
    model = structure(problem)
    return [_assumption(model, claim) for claim in problem.model.assumptions]


def _assumption(model: Structure, claim: Claim) -> Assumption:
    try:
        name, arguments, _ = call_parts(claim.says)
        if (kind := name.casefold().replace("randomized", RANDOMISED)) not in ASSUMPTIONS:
            raise ProblemError(unknown("assumption", name, ASSUMPTIONS))
        if kind == MONOTONE:
            return _monotone(model, claim, arguments)
        variables = tuple(named(model, term) for term in terms(arguments))
        if (kind == RANDOMISED) != bool(variables) or not set(variables) <= model.variables.keys():
            raise ProblemError(f"write {RANDOMISED}(a variable), {COMPLETE} or {MECHANISMS}.")
    except ProblemError as error:
        raise ProblemError(f"the assumption {claim.says!r:.200}: {error}") from None
    words = {
        COMPLETE: "there are no other links or hidden common causes",
        MECHANISMS: "each rule holds in every single case",
        RANDOMISED: f"{listed(model.variables[variable].words for variable in variables)} was assigned at random",
    }
    return Assumption(kind, claim, variables, words=words[kind])


def _monotone(model: Structure, claim: Claim, arguments: str) -> Assumption:
    question = arrow_question(arguments)
    if len(question.causes) != 1 or len(question.outcomes) != 1 or question.given:
        raise ProblemError("write one cause and one effect, as in monotone(drug=yes -> rash=yes).")
    cause, effect = (
        condition_in(model, term if "=" in term else f"{term}=yes") for term in (*question.causes, *question.outcomes)
    )
    if not (isinstance(cause, InState) and isinstance(effect, InState)):
        raise ProblemError("give a state on each side, as in monotone(drug=yes -> rash=yes).")
    name, outcome = str(cause.variable), str(effect.variable)
    otherwise = [under(effect, {name: state}) for state in range(len(model.states[name])) if state != cause.state]
    never = Call("and", (Call("or", (0.0, *otherwise)), Call("not", (under(effect, {name: cause.state}),))))
    being = [across_worlds_in_words(model, test).replace(" is ", " being ") for test in (cause, effect)]
    return Assumption(MONOTONE, claim, (name, outcome), never, f"{being[0]} never prevents {being[1]}")
