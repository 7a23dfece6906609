"""Every world of a question as one graph of operations. What two worlds compute alike is one node."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import count
from math import nan

from causal_tools.errors import ProblemError
from causal_tools.language.binding import Bound, Call, InState
from causal_tools.language.distributions import FAMILIES
from causal_tools.network.potentials import Amount, Potential, Setting
from causal_tools.network.spec import REST, Chance, Decision, Row
from causal_tools.network.structure import Structure, listed_states, state_values
from causal_tools.spec.inputs import Input

NUMBER = "number"
VARIED = "varied"  # An input that has a value for each member of the batch.
UNKNOWN = "unknown"  # A number with neither a value nor a distribution.
NOISE = "noise"  # A standard normal number, behind a continuous draw.
LOT = "lot"  # The same, behind the draw of a state.
PICK = "pick"  # A state drawn from a table. Its operands are the chances, if there are any, and then its lot.
COPY = "copy"  # As `if`: where a variable has the parents that it has in another world, it has the same value.
SOURCES = (UNKNOWN, NOISE, LOT)

World = Mapping[str, Setting]


@dataclass(frozen=True, eq=False)
class Node:
    operator: str
    operands: tuple["Node", ...] = ()
    name: str = ""  # Of the variable or input that a source or a pick belongs to.
    number: float = 0  # A number's value, or which of its variable's sources this is.


@dataclass
class Circuit:
    """A variable with states has the position of its state as its value."""

    model: Structure
    inputs: Mapping[str, Input]
    varied: frozenset[str]
    nodes: dict[object, Node] = field(default_factory=dict)  # Operands before what uses them.
    values: dict[Potential, Node] = field(default_factory=dict)
    # For each variable that no equation fixes: its parents in each world so far, and its value there.
    instances: dict[str, dict[tuple[Node, ...], Node]] = field(default_factory=dict)

    def node(self, operator: str, *operands: Node, name: str = "", number: float = 0) -> Node:
        return self.nodes.setdefault((operator, operands, name, number), Node(operator, operands, name, number))

    def number(self, value: float) -> Node:
        return self.node(NUMBER, number=value)

    def of(self, formula: Bound, world: World | None = None, owner: str | None = None) -> Node:
        """A formula of a query, or of the variable `owner` in a world. Only a variable's formula may draw."""
        draws = count()

        def potential(name: str) -> Potential:
            return name if isinstance(name, Potential) else Potential(name, world)

        def built(part: Bound) -> Node:
            match part:
                case InState(variable, state):
                    return self.node("==", self.value(potential(variable)), self.number(state))
                case Call(operator, operands) if operator in FAMILIES:
                    if owner is None:
                        raise ProblemError("a random draw cannot stand here. Make it a quantity, and use its name.")
                    return self._drawn(operator, [*map(built, operands)], owner, next(draws))
                case Call(operator, operands):
                    return self.node(operator, *map(built, operands))
                case str() if isinstance(part, Potential) or part in self.model.variables:
                    return self._amount(potential(part))
                case str():
                    return self._input(part)
            return self.number(part)

        return built(formula)

    def value(self, potential: Potential) -> Node:
        if potential not in self.values:
            self.values[potential] = self._value(potential.variable, potential.settings)
        return self.values[potential]

    def _text(self, text: str, world: World, owner: str | None = None) -> Node:
        return self.of(self.model.bound(text, owner or "the model"), world, owner)

    def _input(self, name: str) -> Node:
        given = self.inputs.get(name)
        if name in self.varied:
            return self.node(VARIED, name=name)
        if given and (spread := given.distribution):
            return self._drawn(spread.family, [*map(self.number, spread.parameters)], name, 0)
        return self.node(UNKNOWN, name=name) if given is None or given.central is None else self.number(given.central)

    def _drawn(self, family: str, parameters: Sequence[Node], owner: str, position: int) -> Node:
        noise = self.node(NOISE, name=owner, number=position)
        if family != "normal":
            return self.node(family, *parameters, noise)
        mean, sd = parameters
        proper = self.node("if", self.node(">=", sd, self.number(0)), sd, self.number(nan))
        return self.node("+", mean, self.node("*", proper, noise))

    def _amount(self, potential: Potential) -> Node:
        variable, value = self.model.variables[potential.variable], self.value(potential)
        if not isinstance(variable, Chance | Decision):
            return value
        *others, last = (self._text(text, {}) for text in state_values(variable) or ())
        for state, amount in enumerate(others):
            last = self.node("if", self.node("==", value, self.number(state)), amount, last)
        return last

    def _value(self, name: str, world: World) -> Node:
        variable, setting = self.model.variables[name], world.get(name)
        if isinstance(setting, Potential):
            return self.value(setting)
        to = (
            self.of(setting.formula)
            if isinstance(setting, Amount)
            else None
            if setting is None
            else self.number(setting)
        )
        if not isinstance(variable, Chance | Decision):
            if to:
                return to
            if not variable.cases:
                return self._unfixed(name, world, lambda at: self.node(UNKNOWN, name=name, number=at))
            return self._first([(case.when, self._text(case.value, world, name)) for case in variable.cases], world)
        states = listed_states(variable)
        state = to or self._state(variable, world)
        for at, option in enumerate(states):
            if to and (is_open := getattr(option, "only_if", None)):  # An option is set only where it is open.
                taken = self._first([(is_open, to), (None, self._state(variable, world))], world)
                state = self.node("if", self.node("==", to, self.number(at)), taken, state)
        return self._first([(variable.only_if, state), (None, self.number(len(states)))], world)

    def _first(self, cases: Sequence[tuple[str | None, Node]], world: World) -> Node:
        """The value of the first case whose condition holds."""
        result = self.number(nan)
        for when, value in reversed(cases):
            result = self.node("if", self._text(when, world), value, result) if when else value
        return result

    def _state(self, variable: Chance | Decision, world: World) -> Node:
        name, chances = variable.name, []
        if isinstance(variable, Chance) and variable.holds_if:
            return self.node("not", self._text(variable.holds_if, world))
        if isinstance(variable, Chance) and variable.rows:
            if (certain := _certain_states(self.model, variable)) is not None:
                return self._first([(row.when, self.number(state)) for row, state in certain], world)
            chances = [
                self._first([(row.when, self._chance(row, state.name, world)) for row in variable.rows], world)
                for state in variable.states
            ]
        return self._unfixed(
            name, world, lambda at: self.node(PICK, *chances, self.node(LOT, name=name, number=at), name=name)
        )

    def _chance(self, row: Row, state: str, world: World) -> Node:
        stated = {entry.state: self._text(entry.p, world) for entry in row.chances if entry.p != REST}
        if any(entry.state == state and entry.p == REST for entry in row.chances):
            return reduce(lambda left, other: self.node("-", left, other), stated.values(), self.number(1))
        return stated.get(state, self.number(0))

    def _unfixed(self, name: str, world: World, fresh: Callable[[int], Node]) -> Node:
        parents = tuple(self.value(Potential(parent, world)) for parent in sorted(self.model.parents[name]))
        earlier = self.instances.setdefault(name, {})
        if parents not in earlier:
            value = fresh(len(earlier))
            for theirs, other in earlier.items():
                alike = [self.node("==", a, b) for a, b in zip(parents, theirs, strict=True) if a is not b]
                value = self.node(COPY, self.node("and", *alike), other, value)
            earlier[parents] = value
        return earlier[parents]


def _certain_states(model: Structure, variable: Chance) -> list[tuple[Row, int]] | None:
    """The one state that each row gives, if the table leaves nothing to chance."""
    found = []
    for row in variable.rows:
        written = {entry.state: model.formulas.get(entry.p, REST) for entry in row.chances}
        possible = [state for state, p in written.items() if p == 1] or [s for s, p in written.items() if p != 0]
        if len(possible) != 1:
            return None
        found.append((row, model.states[variable.name].index(possible[0])))
    return found


def beneath(nodes: Iterable[Node], *, through_copies: bool = True) -> set[Node]:
    found: set[Node] = set()
    waiting = list(nodes)
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting += node.operands if through_copies or node.operator != COPY else node.operands[-1:]
    return found
