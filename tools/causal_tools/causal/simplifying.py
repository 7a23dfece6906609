"""Put a question in its simplest form, so that it needs the numbers of as few variables as can be."""

from causal_tools.causal.knowledge.setup import Setup, draws_behind
from causal_tools.causal.worlds import Worlds
from causal_tools.errors import ProblemError
from causal_tools.language.binding import Bound, Call, InState
from causal_tools.network.facts import statements_of
from causal_tools.network.potentials import Average, Potential, negative, potentials_in, with_leaves
from causal_tools.network.spec import Case
from causal_tools.network.tabulation import structure, unquantified
from causal_tools.problem import Problem


def spelt_out(problem: Problem, average: Average) -> Average:
    """Put its formula in the place of each quantity that rests on a bare one, so that stated averages can serve."""
    model, untabled = structure(problem), unquantified(problem)
    if not (untabled and any(said.kind == "average" for said in statements_of(problem))):
        return average

    def spelt(leaf: str) -> Bound:
        if not (
            isinstance(leaf, Potential) and leaf.variable in untabled and leaf.settings.keys() <= model.states.keys()
        ):
            return leaf
        cases: tuple[Case, ...] = getattr(model.variables[leaf.variable], "cases", ())
        if len(cases) != 1 or cases[0].when or draws_behind(problem)[leaf.variable]:
            return leaf
        formula = model.formulas[cases[0].value]
        return with_leaves(formula, lambda n: spelt(Potential(n, leaf.settings)) if n in model.variables else n)

    return Average(tuple(with_leaves(summand, spelt) for summand in average.summands), average.given)


def simplified(setup: Setup, average: Average) -> Average:
    """Each world's part of a sum is identified apart, so sums are split."""
    worlds = Worlds(setup, setup.graph)
    for name in {name for potential in average.potentials for name in potential.settings}:
        if (allowed := setup.tables.allowed.get(setup.model.ids[name])) and not allowed.table.all():
            raise ProblemError(
                f"{name} has an 'only_if', so it cannot be set in every case. Use P or expected with do()."
            )

    def plain(leaf: str) -> str:
        return _plain(worlds, leaf) if isinstance(leaf, Potential) and leaf.settings else leaf

    summands = [with_leaves(part, plain) for summand in average.summands for part in _summands(summand)]
    given = tuple(with_leaves(test, plain) for test in average.given)
    for formula in (*summands, *given):
        _require_only_averages(setup, formula, is_linear=formula not in given)
    _require_untangled(setup, average)
    return Average(tuple(summands), given)


def _require_untangled(setup: Setup, average: Average) -> None:
    """A random quantity cannot be set beside a variable that depends on it in some unstated way."""
    draws, model = draws_behind(setup.problem), setup.model
    for name in [p.variable for p in average.potentials if p.variable not in setup.index and draws[p.variable]]:
        parts = [part for potential in average.potentials for part in setup.discrete_parts(potential)]
        for other in setup.graph.named(setup.graph.ancestors(setup.graph.mask(part.variable for part in parts))):
            if draws[other] & draws[name] and not model.has_a_mechanism(other):
                raise ProblemError(
                    f"the answer needs to know how {other} depends on {min(draws[other] & draws[name])}, which is "
                    f"drawn at random. Give {other} a table or formula, or give that quantity states."
                )


def _summands(formula: Bound) -> list[Bound]:
    match formula:
        case Call("+", (left, right)):
            return [*_summands(left), *_summands(right)]
        case Call("-", (left, right)):
            return [*_summands(left), *map(negative, _summands(right))]
        case Call("negative", (inner,)):
            return list(map(negative, _summands(inner)))
        case Call("*", (factor, inner)) if not potentials_in([factor]):
            return [Call("*", (factor, part)) for part in _summands(inner)]
    return [formula]


def _plain(worlds: Worlds, potential: Potential) -> Potential:
    """With a mediator on every path, y[x=no, m[x=yes]] is just y[x=yes]."""

    def nodes(candidate: Potential) -> list[int]:
        return [worlds.node(part) for part in worlds.setup.discrete_parts(candidate)]

    name, own = potential.variable, nodes(potential)
    nested = [setting for setting in potential.settings.values() if isinstance(setting, Potential)]
    for inner in nested:
        if nodes(flat := Potential(name, inner.settings)) == own:
            return _plain(worlds, flat)
    for dropped in potential.settings:
        if nodes(fewer := Potential(name, {n: to for n, to in potential.settings.items() if n != dropped})) == own:
            return _plain(worlds, fewer)
    return potential


def _require_only_averages(setup: Setup, formula: Bound, *, is_linear: bool) -> None:
    """Of a quantity with no formula nothing but averages can be known."""
    if isinstance(formula, Potential) and formula.variable in setup.graph.named(setup.bare):
        if not is_linear:
            raise ProblemError(f"only averages of {formula.variable} can be known, as it has no states or formula.")
    elif isinstance(formula, Call):
        varying = [at for at, operand in enumerate(formula.operands) if potentials_in([operand])]
        stays_linear = formula.operator in ("+", "-", "negative") or (
            (formula.operator, varying) in (("*", [0]), ("*", [1]), ("/", [0]))
        )
        for operand in formula.operands:
            if not isinstance(operand, InState):
                _require_only_averages(setup, operand, is_linear=is_linear and stays_linear)
