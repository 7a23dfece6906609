"""Answers by brute force, in plain Python: every joint state, and every policy. Shares no code with the solvers."""

from dataclasses import dataclass, field, replace
from itertools import product
from math import exp, inf, log, prod, sqrt

ABSENT = "n/a"


@dataclass(frozen=True)
class Node:
    name: str
    kind: str
    states: tuple = ()
    parents: tuple = ()  # What the table is keyed by; for a decision, what it sees.
    table: dict = field(default_factory=dict)  # Parents' states -> a chance for each state, or a payoff.
    gate: tuple | None = None  # It arises only if this variable has this state.
    limits: dict = field(default_factory=dict)  # Option -> the variable and state that open it.
    forgets: bool = False
    weight: float = 1  # A utility's sign and weight in the total gain.

    @property
    def every_state(self):
        return (*self.states, ABSENT) if self.gate else self.states

    @property
    def causes(self):
        return {*self.parents, *(variable for variable, _ in filter(None, [self.gate, *self.limits.values()]))}


@dataclass(frozen=True)
class Model:
    nodes: tuple  # Causes first.
    risk: tuple = ("neutral", None)

    def of_kind(self, kind):
        return [node for node in self.nodes if node.kind == kind]

    def node(self, name):
        return next(node for node in self.nodes if node.name == name)

    def changed(self, name, **fields):
        return replace(self, nodes=tuple(replace(n, **fields) if n.name == name else n for n in self.nodes))

    def ancestors(self, name):
        return {found for cause in self.node(name).causes for found in (cause, *self.ancestors(cause))}

    @property
    def knowledge(self):
        knows, history = {}, set()
        for decision in self.of_kind("decision"):
            knows[decision.name] = decision.causes | (set() if decision.forgets else history)
            history |= decision.causes | {decision.name}
        return knows


def _branches(node, world, forced):
    if node.gate and world[node.gate[0]] != node.gate[1]:
        return [(ABSENT, 1)]
    if node.kind == "decision":
        is_open = [o for o in node.states if o not in node.limits or world[node.limits[o][0]] == node.limits[o][1]]
        return [(option, 1) for option in ([forced[node.name]] if forced.get(node.name) in is_open else is_open)]
    if node.name in forced:
        return [(forced[node.name], 1)]
    return list(zip(node.states, node.table[tuple(world[parent] for parent in node.parents)], strict=True))


def worlds(model, observed=None, forced=None):
    """Each joint state that can occur and agrees with what was observed, and its chance if its options are taken."""
    found = [({}, 1.0)]
    for node in model.nodes:
        if node.kind != "utility":
            found = [
                ({**world, node.name: state}, weight * chance)
                for world, weight in found
                for state, chance in _branches(node, world, forced or {})
                if chance > 0 and (observed or {}).get(node.name, state) == state
            ]
    return found


def chance(model, holds, observed=None, forced=None):
    """The average of a function of the world. None if what was observed is impossible."""
    found = worlds(model, observed, forced)
    return sum(weight * holds(world) for world, weight in found) / sum(w for _, w in found) if found else None


def gain(model, world):
    return sum(node.weight * node.table[tuple(world[p] for p in node.parents)] for node in model.of_kind("utility"))


def _situations(model, found, knows):
    knows = {decision: sorted(known) for decision, known in (knows or model.knowledge).items()}
    paths = [[((d, *(world[name] for name in known)), world[d]) for d, known in knows.items()] for world, _ in found]
    options = {}
    for path in paths:
        for situation, option in path:
            options.setdefault(situation, {})[option] = None
    return paths, options


def policy_count(model, knows=None):
    return prod(map(len, _situations(model, worlds(model), knows)[1].values()))


def lotteries(model, observed=None, forced=None, knows=None):
    """For every policy, its (gain, chance) pairs."""
    found = worlds(model, observed, forced)
    paths, options = _situations(model, found, knows)
    outcomes = [(frozenset(path), gain(model, world), w) for path, (world, w) in zip(paths, found, strict=True)]
    for picks in product(*options.values()):
        policy = set(zip(options, picks, strict=True))
        yield normalised([(payoff, weight) for path, payoff, weight in outcomes if path <= policy])


def normalised(pairs):
    mass = sum(weight for _, weight in pairs)
    return [(payoff, weight / mass) for payoff, weight in pairs]


def worth(model, lottery, fee=0):
    kind, parameter = model.risk
    lottery = [(payoff - fee, chance) for payoff, chance in lottery]
    if kind == "exponential":
        return -parameter * log(sum(chance * exp(-payoff / parameter) for payoff, chance in lottery))
    if kind == "root":  # Of the payoff plus this much wealth.
        if min(payoff for payoff, _ in lottery) < -parameter:
            return -inf
        return sum(chance * sqrt(parameter + payoff) for payoff, chance in lottery) ** 2 - parameter
    left = tail = parameter if kind == "cvar" else 1
    total = 0
    for payoff, chance in sorted(lottery):
        total += payoff * min(chance, left)
        left -= min(chance, left)
    return total / tail


def best(model, observed=None, forced=None, knows=None):
    return max(worth(model, lottery) for lottery in lotteries(model, observed, forced, knows))


def price(model, better, baseline):
    """The fee at which the best of these lotteries is worth no more than the baseline."""
    from scipy.optimize import brentq

    def fee(lottery):
        return brentq(lambda x: max(worth(model, lottery, x), -1e9) - baseline, 0, 1000, xtol=1e-11)

    distinct = {tuple(lottery) for lottery in better}
    return max((fee(lottery) for lottery in distinct if worth(model, lottery) > baseline), default=0)
