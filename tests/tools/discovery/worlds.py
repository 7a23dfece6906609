"""Simulated tables whose causes are known."""

import re

import numpy as np
import polars as pl

from causal_tools import solve
from causal_tools.discovery.constraints import Constraints
from causal_tools.problem import Problem


def ask(query, columns, arrows=(), seed=0):
    table = pl.DataFrame(columns) if isinstance(columns, dict) else columns
    return solve(Problem.model_validate({"model": {"arrows": list(arrows)}}), query, table, explain=True, seed=seed)


def links(finding):
    """The arrows, and the pairs that are linked in no known direction."""
    rows = finding.tables[-1].rows if finding.tables else ()
    kept = [row[0].split() for row in rows if row[1] != "Left out"]
    return {(a, b) for a, sign, b in kept if sign == "→"}, {frozenset((a, b)) for a, sign, b in kept if sign == "—"}


def scores(finding, truth):
    """Links found, right and true; arrows found and right."""
    arrows, undirected = links(finding)
    found = undirected | set(map(frozenset, arrows))
    return np.array([len(found), len(found & set(map(frozenset, truth))), len(truth), len(arrows), len(arrows & truth)])


def sachs_arrows(folder):
    return set(re.findall(r"(\w+) --> (\w+)", (folder / "sachs_graph.txt").read_text()))


def random_world(seed, count=8, size=1000, noise="normal", degree=2.5):
    """Columns, and the weight of each arrow as [source, target]. Neither names nor variances give the order away."""
    rng = np.random.default_rng(seed)
    weights = rng.uniform(0.4, 0.9, (count, count)) * rng.choice([-1, 1], (count, count))
    weights *= np.triu(rng.random((count, count)) < degree / (count - 1), 1)
    values = getattr(rng, noise)(size=(size, count))
    values -= values.mean(axis=0)
    values /= values.std(axis=0)
    for node in range(count):
        values[:, node] += values @ weights[:, node]
        spread = values[:, node].std()
        values[:, node] /= spread
        weights[:, node] /= spread
    order = rng.permutation(count)
    return {f"v{at:02}": values[:, node] for at, node in enumerate(order)}, weights[np.ix_(order, order)]


def arrows_of(columns, weights):
    names = list(columns)
    return {(names[a], names[b]) for a, b in np.argwhere(weights)}


def no_knowledge(count):
    return Constraints().over([str(at) for at in range(count)])


def series(rng, kind, size=200):
    """Two series, of which `a` does not help to predict `b`."""
    if kind == "panel of walks":  # Its shops share their shocks.
        a, b = (rng.normal(size=(2, 8, 40)) + rng.normal(size=(2, 1, 40))).cumsum(axis=2).reshape(2, -1)
        return {"shop": np.arange(320) // 40, "week": np.arange(320) % 40, "a": a, "b": b}
    shocks = rng.normal(size=(2, size))
    if kind == "uneven spread":
        shocks *= np.linspace(0.3, 3, size)
    a, b = shocks.copy()
    memory = {"walks": 1, "drifting walks": 1, "near walks": 0.95}.get(kind, 0.6)
    for now in range(1, size):
        b[now] += memory * b[now - 1]
        a[now] += b[now - 1] if kind == "echo" else memory * a[now - 1]
    trend = np.arange(size) * {"trends": 0.05, "drifting walks": 0.3}.get(kind, 0)
    return {"week": np.arange(size), "a": a + trend, "b": b + trend}


SERIES = ("steady", "walks", "drifting walks", "near walks", "trends", "echo", "uneven spread", "panel of walks")


def unlinked(rng, kind, size=1000):
    """Columns in which `a` and `b` are independent given `z`."""
    z, a, b = rng.normal(size=(3, size))
    if kind == "curved":
        return {"z": z, "a": np.sin(2 * z) + z**2 + a, "b": np.abs(z) + np.sin(2 * z) + b}
    if kind == "mixed":
        return {"z": z, "a": np.array([*"pqrs"])[np.digitize(z + a, [-1, 0, 1])], "b": z + b > 1}
    if kind == "skewed":
        return {"z": np.exp(z), "a": np.exp(z + a), "b": np.exp(z + b)}
    if kind == "rare":
        return {"z": z, "a": a > 2.2, "b": b > 2.2}
    if kind == "clustered":
        unit = np.arange(size) // 20
        return {"customer_id": unit, "z": z, "a": z + a[unit], "b": z + b[unit] + rng.normal(size=size)}
    return {"z": z, "a": z + a, "b": z + b}


UNLINKED = ("straight", "curved", "mixed", "skewed", "rare", "clustered")
