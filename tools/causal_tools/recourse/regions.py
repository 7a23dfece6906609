"""The least-cost moves where the equations are linear, or linear in pieces: branch on each test, bound by LP."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from causal_tools.equations.abduction import Abduced
from causal_tools.equations.circuit import UNKNOWN, Node
from causal_tools.equations.forms import COMPARISONS, Form, Valuation, fixed, special
from causal_tools.equations.prediction import settled, threshold_in
from causal_tools.errors import TooLarge
from causal_tools.factors.work import SECOND, spend
from causal_tools.language.distributions import Array
from causal_tools.language.evaluation import OPERATIONS
from causal_tools.recourse.actions import CLOSE, Action, action_of, dial
from causal_tools.recourse.question import Feature, Task

MAX_PROGRAMS = 2000
_TILT = 1e-5  # A discount on one feature, which tips a tie its way.
_PAST_THE_EDGE = 1e-6


class NotLinear(Exception):
    pass


@dataclass(frozen=True)
class Side:
    """slopes · moves + offset is at least zero, or above it."""

    slopes: Array
    offset: float
    is_strict: bool


Branch = tuple[Form, list[tuple[Form, bool]]]  # A term's value, where each of these is at least (or above) zero.


@dataclass
class Programs:
    task: Task
    solved: int = 0

    def cheapest(self, costs: Array, sides: Sequence[Side], margin: float = 0) -> Array | None:
        if not sides:
            return np.zeros(len(costs))
        self.solved += 1
        if self.solved > MAX_PROGRAMS:
            raise TooLarge(f"the search needs over {MAX_PROGRAMS:,} linear programs. List fewer features in change.")
        spend(SECOND / 400)
        # In units of cost, with rows of like size, so that the solver's tolerances suit any model's units.
        slopes = np.array([side.slopes for side in sides]) / costs
        sizes = np.abs(slopes).max(axis=1)
        slopes, offsets = slopes / sizes[:, np.newaxis], np.array([side.offset for side in sides]) / sizes
        unit = np.abs(offsets[offsets < 0]).max(initial=0) or costs.min()
        room = offsets / unit - margin * np.array([side.is_strict for side in sides])
        result = import_module("scipy.optimize").linprog(
            np.ones(2 * len(costs)),
            A_ub=np.hstack([-slopes, slopes]),
            b_ub=room,
            options={"primal_feasibility_tolerance": 1e-10},
        )
        if result.status not in (0, 2):
            raise NotLinear
        return None if result.status else np.asarray(np.subtract(*np.split(result.x, 2)) * unit / costs)


def least_actions(
    programs: Programs, found: Abduced, states: Mapping[Feature, float], numbers: Sequence[Feature], most: float
) -> list[Action]:
    """The cheapest actions with these states, if they cost at most `most`. The dials must be open in `found`."""
    task, belief = programs.task, found.belief
    sources = [found.circuit.node(UNKNOWN, name=dial(feature)) for feature in numbers]
    costs = np.array([feature.cost for feature in numbers])

    def action(moves: Array, past: Array | None = None) -> Action:
        tidy = [{**states, **dict(zip(numbers, _rounded(m), strict=True))} for m in (moves, past) if m is not None]
        return action_of(task, *tidy)

    def one(array: Array) -> float:
        if (value := settled(belief, fixed(array))) is None:
            raise NotLinear
        return value

    def side(form: Form, is_strict: bool) -> Side:
        if not form.terms.keys() <= set(sources):
            raise NotLinear
        slopes = np.array([one(form.terms.get(source, np.zeros(()))) for source in sources])
        if not slopes.any():
            raise NotLinear
        return Side(slopes, one(form.constant), is_strict)

    def regions(value: Valuation, sides: list[Side]) -> Iterator[tuple[list[Side], Array]]:
        goal = belief.alive(value(found.target))
        if not goal.terms and one(goal.constant) != 1:
            return
        if (moves := programs.cheapest(costs, sides)) is None or action(moves).cost > most * (1 + CLOSE):
            return
        if not goal.terms:
            yield sides, moves
            return
        term, branches = _next_split(task, found, value, goal, set(sources))
        for outcome, holding in branches:
            yield from regions(value.supposing({term: outcome}), [*sides, *(side(*test) for test in holding)])

    chosen = {found.circuit.node(UNKNOWN, name=dial(feature)): fixed(state) for feature, state in states.items()}
    actions = []
    for sides, moves in regions(belief.value.supposing(chosen), []):
        for discounts in (1, *(1 - _TILT * np.eye(len(costs)) if len(costs) > 1 else ())):
            if (best := moves if np.all(discounts == 1) else programs.cheapest(costs * discounts, sides)) is None:
                continue
            if not any(s.is_strict and s.slopes @ best + s.offset <= CLOSE * abs(s.offset) for s in sides):
                actions.append(action(best))
            elif (past := programs.cheapest(costs * discounts, sides, _PAST_THE_EDGE)) is not None:
                actions.append(action(best, past))
        most = min([most, *(found_action.cost for found_action in actions)])
    return actions


def _rounded(moves: Array) -> list[float]:
    return [float(f"{move:.15g}") + 0.0 for move in moves]


def _next_split(
    task: Task, found: Abduced, value: Valuation, goal: Form, moves: set[Node]
) -> tuple[Node, list[Branch]]:
    for term in [node for node in found.circuit.nodes.values() if node in goal.support]:
        operands = [value(operand) for operand in term.operands]
        if term.operator in COMPARISONS and (gap := operands[0] - operands[1]).terms.keys() <= moves:
            return term, _by_sign(term.operator, gap)
        if term.operator in ("min", "max", "abs") and all(form.terms.keys() <= moves for form in operands):
            rivals = [*operands, operands[0] * -1.0] if term.operator == "abs" else operands
            return term, _by_extreme(rivals, -1.0 if term.operator == "min" else 1.0)
    # With normal noise in one test, the chance is enough just where the test is met with a margin.
    noisy = threshold_in(found.belief, value, found.target) if task.at_least < 1 else None
    if noisy is None or noisy.above.size > 1 or noisy.below.size > 1 or not noisy.gap.terms:
        raise NotLinear
    if noisy.above == noisy.below:
        return found.target, [(fixed(noisy.above), [])]
    margin = fixed(special().ndtri(task.at_least) * noisy.sd)
    return found.target, [(fixed(1), [(noisy.gap * float((noisy.above - noisy.below).item()) - margin, False)])]


def _by_sign(operator: str, gap: Form) -> list[Branch]:
    below, level, above = (fixed(OPERATIONS[operator](sign, 0.0)) for sign in (-1.0, 0.0, 1.0))
    if operator in ("==", "!="):
        return [(level, [(gap, False), (gap * -1.0, False)]), (above, [(gap, True)]), (below, [(gap * -1.0, True)])]
    return [(above, [(gap, operator in (">", "<="))]), (below, [(gap * -1.0, operator in ("<", ">="))])]


def _by_extreme(rivals: list[Form], sign: float) -> list[Branch]:
    leads = [[(winner - other) * sign for other in rivals] for winner in rivals]
    return [
        (winner, [(lead, False) for lead in theirs if lead.terms])
        for winner, theirs in zip(rivals, leads, strict=True)
        if all(lead.terms or (lead.constant >= 0).all() for lead in theirs)
    ]
