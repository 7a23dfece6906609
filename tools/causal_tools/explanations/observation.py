"""What is to be explained, and by which variables. Both kinds of explanation start here."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.factors.algebra import BATCH, Factor, per_batch, restrict
from causal_tools.factors.elimination import ancestors
from causal_tools.factors.maximising import logarithms
from causal_tools.language.arguments import subject_and_given
from causal_tools.language.binding import names_in
from causal_tools.language.distributions import Array
from causal_tools.network.completion import is_partial, with_every_table
from causal_tools.network.conditions import Given, bound_term, given_by, impossible, named
from causal_tools.network.inference import can_hold, with_plan
from causal_tools.network.spec import Chance
from causal_tools.network.structure import Structure
from causal_tools.network.tables import Tables
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.wording import listed

TIE = 1e-9  # Between logarithms, so a share of the values that are compared.
SHOWN = 5

Assignment = Mapping[int, int]


class Puzzle(Spec):
    targets: tuple[str, ...] = ()  # The variables to explain with. None leaves them to the tool.
    given: tuple[str, ...]


@dataclass(frozen=True)
class Observation:
    tables: Tables
    puzzle: Puzzle
    given: Given
    targets: tuple[int, ...]  # Rising.
    chances: Mapping[int, Factor]  # After any interventions.
    notes: tuple[str, ...]

    def before(self) -> list[Factor]:
        """The tables that the targets rest on, with nothing observed."""
        return [self.chances[at] for at in sorted(ancestors(self.chances, self.targets) - {BATCH})]

    def after(self) -> list[Factor]:
        """Logarithms of the tables whose product is the chance of the targets together with what was observed."""
        needed = ancestors(self.chances, [*self.targets, *_seen(self.given)]) - {BATCH}
        known = {at: state for at, state in self.given.forced.items() if at not in self.tables.allowed}
        known.update(self.given.observed)
        factors = [*(self.chances[at] for at in sorted(needed)), *self.given.events]
        return logarithms([restrict(factor, known) for factor in factors])

    def require_possible(self, log_chance: Array) -> None:
        self.tables.forbid(
            per_batch(log_chance == -np.inf),
            lambda _: impossible(self.puzzle.given, lambda some: can_hold(self.tables, some)),
        )


def parse_puzzle(arguments: str) -> Puzzle:
    first, second = subject_and_given(arguments)
    return Puzzle(targets=first, given=second) if second else Puzzle(given=first)


def with_tables(problem: Problem, _: Puzzle) -> Problem:
    if is_partial(problem):
        raise ProblemError(
            "an explanation needs a table for every variable, and this model has only arrows, separate facts or "
            "hidden common causes for some. Write the tables, or ask about one cause with P(cause=yes | what=seen)."
        )
    return with_every_table(problem)


def observation_of(tables: Tables, puzzle: Puzzle, *, causes_only: bool) -> Observation:
    """With no targets listed, they are the chance variables that are not given, or only the causes among those."""
    model, given = tables.structure, given_by(tables, puzzle.given)
    fixed = {*given.observed, *given.forced}
    targets = {_target(model, text, fixed) for text in puzzle.targets}
    uncertain = {model.ids[name] for name, variable in model.variables.items() if isinstance(variable, Chance)} - fixed
    if causes_only and not (given.observed or given.events):
        raise ProblemError("nothing was observed, so there is nothing to explain. Add what was seen, as in xray=yes.")
    chances, notes = with_plan(tables, given, sorted(targets or (() if causes_only else uncertain)))
    if not targets:
        causes = ancestors(chances, _seen(given)) - _mentioned(model, puzzle.given)
        targets = uncertain & causes if causes_only else uncertain
    if not targets:
        what = "what was seen has no unobserved cause in the model" if causes_only else "every variable is given"
        raise ProblemError(f"{what}, so nothing is left to explain it with. Give less, or ask for its chance with P().")
    return Observation(tables, puzzle, given, tuple(sorted(targets)), chances, (*tables.notes, *notes))


def _target(model: Structure, text: str, fixed: set[int]) -> int:
    name = named(model, text)
    if not isinstance(model.variables.get(name), Chance):
        raise ProblemError(f"{name} is not a chance variable with states, so it cannot be an explanation. Remove it.")
    if model.ids[name] in fixed:
        raise ProblemError(f"{name} is both asked about and given. Keep it on one side of the |.")
    return model.ids[name]


def _seen(given: Given) -> list[int]:
    return [*given.observed, *(at for event in given.events for at in event.scope)]


def _mentioned(model: Structure, conditions: Sequence[str]) -> set[int]:
    """`xray != clear` leaves the X-ray open, yet it is no cause of itself."""
    seen = [bound_term(model, term) for term in conditions if not re.match(r"do\s*\(", term)]
    return {model.ids[name] for term in seen for name in names_in(term) if name in model.ids}


def clauses(model: Structure, states: Assignment) -> list[str]:
    """Different assignments never read alike: variables that share a label go by their names."""
    uses = Counter(variable.words for variable in model.variables.values())
    pairs = [(model.variables[model.names[at]], state) for at, state in sorted(states.items())]
    return [f"{v.words if uses[v.words] == 1 else v.name} is {model.states[v.name][state]}" for v, state in pairs]


def in_full(parts: Sequence[str]) -> str:
    return listed(parts, most=len(parts))
