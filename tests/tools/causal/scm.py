"""Random structural causal models, solved by listing every unit. Nothing here comes from the engine."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

STATES = ("a", "b", "c")


@dataclass
class SCM:
    sizes: dict  # In causal order.
    parents: dict
    pairs: list  # Each has a hidden cause of its own.
    sources: dict  # For each variable, the hidden variables that it reads. Its own noise is the last.
    functions: dict  # Its state, indexed by its parents and then its sources.
    priors: dict

    def __post_init__(self):
        grid = np.indices([len(prior) for prior in self.priors.values()], dtype=np.int8).reshape(len(self.priors), -1)
        self.units = dict(zip(self.priors, grid, strict=True))
        self.weights = np.prod([self.priors[name][states] for name, states in self.units.items()], axis=0)
        self.actual = self.world({})

    def world(self, settings):
        """Each variable's state in each unit. A setting is one state, or one for each unit."""
        values = {}
        for name in self.sizes:
            causes = (*(values[p] for p in self.parents[name]), *(self.units[u] for u in self.sources[name]))
            own = settings[name] if name in settings else self.functions[name][causes]
            values[name] = np.broadcast_to(own, self.weights.shape)
        return values

    def mean(self, values, among=True):
        weights = self.weights * among
        return float(weights @ values / weights.sum()) if weights.any() else None

    def joint(self, settings=None):
        world, shape = self.world(settings or {}), tuple(self.sizes.values())
        cells = np.ravel_multi_index(list(world.values()), shape)
        return np.bincount(cells, self.weights, np.prod(shape)).reshape(shape)

    def cases(self, names):
        return [dict(zip(names, case, strict=True)) for case in product(*(range(self.sizes[n]) for n in names))]

    def chance(self, event, given=None, settings=None):
        world = self.world(settings) if settings else self.actual
        return self.mean(matches(world, event), matches(world, given or {}))

    def descendants(self, name):
        found = {name}
        for other in self.sizes:
            found |= {other} if found & set(self.parents[other]) else set()
        return found - {name}


def matches(world, states):
    return np.all([np.ones(len(next(iter(world.values()))), bool), *(world[n] == s for n, s in states.items())], axis=0)


def random_scm(rng, *, confounded=True, monotone=False, most=6, shape=None):
    """`shape` fixes the sizes, parents and hidden causes."""
    names = [f"v{at}" for at in range(rng.choice([n for n in (2, 3, 3, 3, 4, 4, 4, 5, 6) if n <= most]))]
    sizes = {name: 3 if not monotone and rng.random() < 0.6 / len(names) else 2 for name in names}
    parents = {name: [p for p in names[:at] if rng.random() < 0.6][-3:] for at, name in enumerate(names)}
    every = list(combinations(names, 2))
    pairs = [every[at] for at in rng.permutation(len(every))[: rng.integers(1, 4) * confounded]]
    sizes, parents, pairs = shape or (sizes, parents, pairs)
    priors = {"_".join(pair): rng.dirichlet([2, 2]) for pair in pairs}
    has_zeros, sources, functions = rng.random() < 0.35, {}, {}
    for name, size in sizes.items():
        is_sparse = has_zeros and rng.random() < 0.5
        noise = int(rng.integers(1, 3)) if is_sparse else size + (2 if len(sizes) < 5 else 1)
        sources[name] = [*("_".join(pair) for pair in pairs if name in pair), f"u_{name}"]
        priors[f"u_{name}"] = rng.dirichlet([1.5] * noise)
        table = rng.integers(size, size=[*(sizes[p] for p in parents[name]), *(len(priors[u]) for u in sources[name])])
        if not is_sparse:  # Some noise gives each state whatever the causes, so every case has some chance.
            table[..., :size] = np.arange(size)
        for axis in range(len(parents[name]) * monotone):
            table = np.sort(table, axis=axis)
        functions[name] = table
    return SCM(sizes, parents, pairs, sources, functions, priors)


def spelt(states):
    return ", ".join(f"{name}={STATES[state]}" for name, state in states.items())


def fact(event, given=None, settings=None):
    among = ", ".join(filter(None, [spelt(given or {}), f"do({spelt(settings)})" if settings else ""]))
    return f"P({spelt(event)}{f' | {among}' if among else ''})"


def graph_of(scm, **more):
    variables = {name: {"kind": "chance", "states": STATES[:size]} for name, size in scm.sizes.items()}
    arrows = [f"{p} -> {name}" for name in scm.sizes for p in scm.parents[name]] + [" <-> ".join(p) for p in scm.pairs]
    return {"variables": variables, "arrows": arrows, **more}


def counts(scm, table, settings=None):
    trial = f" | do({spelt(settings)})" if settings else ""
    return {
        f"count({spelt({n: s for n, s in case.items() if n not in (settings or {})})}{trial})": float(
            table[tuple(case.values())]
        )
        for case in scm.cases(scm.sizes)
        if (settings or {}).items() <= case.items()
    }


def rates(scm):
    """The whole distribution, as each variable's chances given all the earlier ones."""
    names = list(scm.sizes)
    found = {
        fact({name: state}, given): scm.chance({name: state}, given)
        for at, name in enumerate(names)
        for given in scm.cases(names[:at])
        for state in range(scm.sizes[name] - 1)
    }
    return {text: min(value, 1.0) for text, value in found.items() if value is not None}


def some_states(scm, rng, names, most):
    chosen = rng.permutation(names)[: rng.integers(most + 1)].tolist()
    return {name: int(rng.integers(scm.sizes[name])) for name in chosen}


def some_rates(scm, rng, *, in_trials=False):
    found = {}
    for _ in range(rng.integers(1, 9)):
        name, *others = rng.permutation(list(scm.sizes)).tolist()
        event = {name: int(rng.integers(scm.sizes[name]))}
        settings = {others.pop(): int(rng.integers(2))} if in_trials else {}
        given = some_states(scm, rng, others, 2 - in_trials)
        if (value := scm.chance(event, given, settings)) is not None:
            found[fact(event, given, settings)] = min(value, 1.0)
    return found


def _rows(cases, chances):
    return [
        {"when": {n: STATES[s] for n, s in case.items()}, "chances": dict(zip(STATES, chances(case), strict=False))}
        for case in cases
    ]


def with_tables(scm, names):
    """For variables that share no hidden cause."""
    model = graph_of(scm)
    for name in names:
        model["variables"][name]["table"] = _rows(
            scm.cases(scm.parents[name]),
            lambda case, name=name: [min(scm.chance({name: s}, {}, case), 1.0) for s in range(scm.sizes[name])],
        )
    return model


def with_mechanisms(scm):
    variables = {
        name: {"kind": "chance", "hidden": True, "table": {f"s{at}": float(p) for at, p in enumerate(prior)}}
        for name, prior in scm.priors.items()
    }
    for name, size in scm.sizes.items():
        causes, rows = [*scm.parents[name], *scm.sources[name]], []
        for case, state in np.ndenumerate(scm.functions[name]):
            when = {c: STATES[s] if c in scm.sizes else f"s{s}" for c, s in zip(causes, case, strict=True)}
            rows.append({"when": when, "chances": {STATES[state]: 1}})
        variables[name] = {"kind": "chance", "states": STATES[:size], "table": rows}
    return {"variables": variables}


@dataclass
class Asked:
    query: str
    value: float | None  # None if what is given has no chance.
    is_fair: bool | None = None
    worths: dict | None = None
    identify: str | None = None  # The same question, put to the graph alone.


def questions(scm, rng):
    """One of each kind, with its true answer."""
    names = list(scm.sizes)
    x, y = sorted(rng.choice(names, 2, replace=False).tolist(), reverse=bool(rng.random() < 0.05))
    others = [name for name in names if name not in (x, y)]
    one, zero = rng.permutation(scm.sizes[x])[:2].tolist()
    goal = int(rng.integers(scm.sizes[y]))
    cause, outcome = f"{x}={STATES[one]} vs {STATES[zero]}", spelt({y: goal})
    arrow, treated, control = f"{cause} -> {outcome}", scm.world({x: one}), scm.world({x: zero})

    def hit(settings):
        return 1.0 * (scm.world(settings)[y] == goal)

    def bar(states):
        return f" | {spelt(states)}" if states else ""

    y1, y0, real = hit({x: one}), hit({x: zero}), scm.actual
    group, seen = some_states(scm, rng, others, 1), some_states(scm, rng, names, 3)
    among = matches(real, group)
    steps = [name for name in scm.parents[y] if name in scm.descendants(x)]
    asked = [
        Asked(f"effect({arrow})", scm.mean(y1 - y0), identify=f"identify({x} -> {y})"),
        Asked(f"effect({arrow}{bar(group)})", scm.mean(y1 - y0, among)),
        Asked(f"effect({arrow}{bar({x: one})})", scm.mean(y1 - y0, real[x] == one)),
        Asked(
            fact({y: goal}, group, {x: one}),
            scm.chance({y: goal}, group, {x: one}),
            identify=f"identify({x} -> {y}{''.join(f' | {name}' for name in group)})",
        ),
        Asked(fact({y: goal}, {x: one, **group}), scm.chance({y: goal}, {x: one, **group})),
        Asked(f"P({y}[{spelt({x: one})}]={STATES[goal]}{bar(seen)})", scm.mean(y1, matches(real, seen))),
        Asked(f"direct({arrow})", scm.mean(hit({x: one, **{m: control[m] for m in steps}}) - y0)),
        Asked(f"indirect({arrow})", scm.mean(hit({x: zero, **{m: treated[m] for m in steps}}) - y0)),
        Asked(f"necessity({arrow})", scm.mean(1 - y0, (real[x] == one) & (real[y] == goal))),
        Asked(f"sufficiency({arrow})", scm.mean(y1, (real[x] == zero) & (real[y] != goal))),
        Asked(f"harm({arrow}{bar(group)})", scm.mean(y0 > y1, among)),
        Asked(f"benefit({arrow})", scm.mean(y1 > y0)),
        Asked(f"fair({arrow})", scm.mean(y1 - y0), is_fair=bool((y1 == y0).all())),
    ]
    worths = {STATES[state]: scm.mean(hit({x: state}), among) for state in range(scm.sizes[x])}
    asked.append(Asked(f"choose({x} -> {outcome}{bar(group)})", worths["a"], worths=worths))
    for m in rng.permutation(others)[:1].tolist():
        crossed = hit({x: one, m: control[m]})
        asked += [
            Asked(
                f"effect({cause}, {m}=a vs b -> {outcome})",
                scm.mean(hit({x: one, m: 0}) - hit({x: zero, m: 1})),
                identify=f"identify({x}, {m} -> {y})",
            ),
            Asked(f"P({y}[{spelt({x: one})}, {m}[{spelt({x: zero})}]]={STATES[goal]})", scm.mean(crossed)),
            Asked(f"direct({arrow}, hold=[{m}=b])", scm.mean(hit({x: one, m: 1}) - hit({x: zero, m: 1}))),
            Asked(f"indirect({arrow}, through=[{m}])", scm.mean(hit({x: zero, m: treated[m]}) - y0)),
            Asked(f"fair({arrow}, allowed=[{m}])", scm.mean(crossed - y0), is_fair=bool((crossed == y0).all())),
            Asked(
                f"P({y}[{spelt({x: one})}]={STATES[goal]} | {m}[{spelt({x: zero})}]=a or {y}=b)",
                scm.mean(y1, (control[m] == 0) | (real[y] == 1)),
            ),
        ]
        if x in scm.parents[m] and m in scm.parents[y]:
            moved = scm.world({**{p: control[p] for p in scm.parents[m]}, x: one})[m]
            along = hit({**{p: control[p] for p in scm.parents[y]}, m: moved})
            asked.append(Asked(f"indirect({cause} -> {m} -> {outcome})", scm.mean(along - y0)))
    return [question for question in asked if question.value is not None]
