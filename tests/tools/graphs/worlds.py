"""Random causal models, and answers by brute force. The oracles share no code with the product."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations

import networkx as nx
import numpy as np

from causal_tools import Problem
from causal_tools.graphs.mixed import graph_from


def subsets(items):
    items = sorted(items)
    return [frozenset(s) for s in chain.from_iterable(combinations(items, k) for k in range(len(items) + 1))]


def problem_of(arrows, hidden=(), names=()):
    names = dict.fromkeys([*names, *re.findall(r"[\w.]+", arrows)])
    variables = {name: {"kind": "chance", "hidden": name in hidden} for name in names}
    return Problem.model_validate({"model": {"variables": variables, "arrows": [arrows] if arrows else []}})


@dataclass(frozen=True)
class World:
    names: list
    arrows: list
    arcs: list
    hidden: frozenset = frozenset()

    @property
    def measured(self):
        return [name for name in self.names if name not in self.hidden]

    @cached_property
    def dag(self):
        """With a node for each hidden cause."""
        dag = nx.DiGraph()
        dag.add_nodes_from(self.names)
        dag.add_edges_from([*self.arrows, *((f"u_{a}{b}", end) for a, b in self.arcs for end in (a, b))])
        return dag

    @cached_property
    def graph(self):
        return graph_from(self.names, self.arrows, self.arcs)

    @cached_property
    def problem(self):
        links = [f"{a} -> {b}" for a, b in self.arrows] + [f"{a} <-> {b}" for a, b in self.arcs]
        return problem_of("; ".join(links), self.hidden, self.names[::-1])

    def tables(self, rng):
        """For each binary node: its parents, and its chances, far from flat so that a wrong formula shows."""
        parents = {node: list(self.dag.predecessors(node)) for node in self.dag}
        ones = {node: 0.02 + 0.96 * rng.beta(0.5, 0.5, [2] * len(parents[node])) for node in self.dag}
        return {node: (parents[node], np.stack([1 - ones[node], ones[node]], axis=-1)) for node in self.dag}

    def joint(self, tables, fixed=()):
        """An axis for each measured variable. Along those that are fixed, a distribution for each setting."""
        axis = {node: at for at, node in enumerate(self.dag)}
        whole = np.ones([2] * len(axis))
        for node, (parents, table) in tables.items():
            if node not in fixed:
                own = [axis[name] for name in [*parents, node]]
                whole *= table.transpose(np.argsort(own)).reshape([2 if at in own else 1 for at in axis.values()])
        return whole.sum(axis=tuple(at for node, at in axis.items() if node not in self.measured))


def random_world(rng, size, arrows=0.45, arcs=0.2, hidden=0):
    names = list("abcdefghijkl"[:size])
    pairs = list(combinations(names, 2))
    return World(
        names,
        [pair for pair in pairs if rng.random() < arrows],
        [pairs[at] for at in rng.permutation(len(pairs)) if rng.random() < arcs][:6],
        frozenset(rng.permutation(names[:-1])[:hidden].tolist()),
    )


def random_question(rng, world, most=2, given=0):
    """Outcomes come late in the order, so that most effects are not nil."""
    names = world.measured
    count = int(rng.integers(1, most + 1))
    outcomes = [names[-1], *rng.permutation(names[:-1]).tolist()][: 1 + (most > 1 and rng.random() < 0.2)]
    rest = [name for name in rng.permutation(names).tolist() if name not in outcomes]
    return rest[:count], outcomes, rest[count : count + given]


class Reader:
    """Evaluates a formula from its text, as a person would. A value is an array with an axis for each symbol."""

    def __init__(self, world, distribution):
        self.names, self.distribution, self.pieces = world.measured, distribution, {}

    def sides(self, text):
        (left, right), *definitions = (line.split(" = ") for line in text.split("; "))
        for head, body in definitions:
            name, *symbols = re.findall(r"[\w']+", head)
            self.pieces[name] = symbols, body
        left, right = self.value(left), self.value(right)
        assert set(right[0]) <= set(left[0]), "the formula has a free variable that the question lacks"
        return left[1], np.broadcast_to(self.aligned(right, left[0]), left[1].shape)

    def value(self, text):
        tokens = re.findall(r"Σ_\{[^}]*\}|P\*?\((?:do\([^)]*\)|[^)])*\)|F\d+\([^)]*\)|\S", text)[::-1]
        found = self.product(tokens)
        assert not tokens
        return found

    @staticmethod
    def aligned(value, symbols):
        own, array = value
        array = array.transpose(sorted(range(len(own)), key=lambda at: symbols.index(own[at])))
        return array.reshape([2 if symbol in own else 1 for symbol in symbols])

    def product(self, tokens):
        symbols, array = [], np.ones(())
        while tokens and tokens[-1] != "]":
            operation = np.divide if tokens[-1] == "/" and tokens.pop() else np.multiply
            factor = self.factor(tokens)
            both = list(dict.fromkeys([*symbols, *factor[0]]))
            symbols, array = both, operation(self.aligned((symbols, array), both), self.aligned(factor, both))
        return symbols, array

    def factor(self, tokens):
        token = tokens.pop()
        if token == "[":
            inner = self.product(tokens)
            assert tokens.pop() == "]"
            return inner
        words = re.findall(r"[\w']+", token)[1:]
        if token[0] == "Σ":
            symbols, array = self.product(tokens)
            return [s for s in symbols if s not in words], array.sum(axis=tuple(map(symbols.index, words)))
        if token[0] == "F":
            formal, body = self.pieces[token.partition("(")[0]]
            symbols, array = self.value(body)
            return [words[formal.index(symbol)] for symbol in symbols], array
        symbols = {word.rstrip("'"): word for word in words if word != "do"}
        subject = re.findall(r"\w+", token.partition("|")[0])[1:]
        fixed = tuple(re.findall(r"\w+", "".join(re.findall(r"do\(([^)]*)\)", token))))
        kept = [name for name in self.names if name in symbols]
        array = self.distribution(token[1] == "*", fixed)
        array = array.sum(axis=tuple(at for at, name in enumerate(self.names) if name not in symbols))
        return [symbols[name] for name in kept], array / array.sum(tuple(map(kept.index, subject)), keepdims=True)
