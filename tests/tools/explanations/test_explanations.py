from collections import defaultdict
from itertools import combinations
from math import inf, log
from random import Random

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import coo_array

from causal_tools import Contradiction, Problem, ProblemError, check, load, parse_query, solve
from causal_tools.errors import TooLarge
from causal_tools.language.distributions import Draws
from causal_tools.network.tabulation import structure, tables_for
from tests.tools import oracle
from tests.tools.models import as_data, as_problem, conditions, random_network, seeds, stressed, written

NETWORKS = ["alarm", "andes", "asia", "child", "hailfinder", "hepar2", "insurance", "pigs", "sachs", "win95pts"]


def yes_or_no(name, *rows):
    table = ", ".join(f"{{when: {when}, chances: {{yes: {p}, no: rest}}}}" for when, p in rows)
    return f"{name}: {{kind: chance, states: [yes, no], table: [{table}]}}"


def two_causes(inputs="{p: 0.1, q: 0.2}", leak=0.01, more=()):
    alarm = yes_or_no("alarm", ("a == yes or b == yes", 0.9), ("a == no and b == no", leak))
    return written("\n".join([yes_or_no("a", ("null", "p")), yes_or_no("b", ("null", "q")), alarm, *more]), inputs)


def random_case(seed):
    model, rng = random_network(seed), Random(seed)
    forced = {n.name: rng.choice(n.states) for n in rng.sample(model.nodes, rng.randint(0, 1)) if not n.gate}
    observed = {n.name: rng.choice(n.every_state) for n in rng.sample(model.nodes[3:], rng.randint(1, 2))}
    others = [node.name for node in model.nodes if node.name not in {*observed, *forced}]
    return model, observed, forced, others, sorted(rng.sample(others, rng.randint(1, 4)))


def joint(model, names, observed, forced):
    sums, worlds = defaultdict(float), oracle.worlds(model, observed, forced)
    for world, weight in worlds:
        sums[frozenset((name, world[name]) for name in names)] += weight / sum(w for _, w in worlds)
    return sums


def read(label):
    parts = label.removesuffix(", with the rest as usual").replace(" and ", ", ").split(", ")
    return frozenset(tuple(part.split(" is ")) for part in parts if part != "everything else is as usual")


def in_full(finding):
    return {name.casefold(): state for name, state, _ in finding.tables[1].rows}


@pytest.mark.parametrize("seed", seeds(60))
def test_the_likeliest_explanations_equal_enumeration(seed):
    model, observed, forced, others, some = random_case(seed)
    problem, given = as_problem(model), conditions(observed, forced)
    for names, query in [(others, f"explain({given})"), (some, f"explain({', '.join(some)} | {given})")]:
        if not (truth := joint(model, names, observed, forced)):
            with pytest.raises(Contradiction, match="no chance"):
                solve(problem, query)
            continue
        finding, priors = solve(problem, query, explain=True), [joint(model, [name], {}, forced) for name in names]
        usual = {name: state for prior in priors for name, state in max(prior, key=prior.get)}

        assert [score.value for score in finding.scores] == approx(sorted(truth.values(), reverse=True)[:5])
        assert len({score.label for score in finding.scores}) == len(finding.scores)
        for score in finding.scores:
            assert truth[frozenset((usual | dict(read(score.label))).items())] == approx(score.value)


def bayes_factors(model, names, observed, forced):
    """Straight from the definition: P(e | x) / P(e | not x)."""
    worlds, factors = oracle.worlds(model, {}, forced), {}
    weights = np.array([weight for _, weight in worlds])
    is_seen = np.array([observed.items() <= world.items() for world, _ in worlds])
    for chosen in (chosen for size in range(len(names)) for chosen in combinations(names, size + 1)):
        for states in joint(model, chosen, {}, forced):
            holds = np.array([states <= world.items() for world, _ in worlds])
            if not holds.all():
                so, otherwise = (weights[side & is_seen].sum() / weights[side].sum() for side in (holds, ~holds))
                factors[states] = so / otherwise if otherwise else inf
    return factors


@pytest.mark.parametrize("seed", seeds(60))
def test_the_most_relevant_explanations_equal_enumeration(seed):
    model, observed, forced, _, some = random_case(seed)
    problem, query = as_problem(model), f"most_relevant({', '.join(some)} | {conditions(observed, forced)})"
    if not oracle.worlds(model, observed, forced):
        with pytest.raises(Contradiction, match="no chance"):
            solve(problem, query)
        return
    factors, finding = bayes_factors(model, some, observed, forced), solve(problem, query, explain=True)
    concise = [x for x, f in factors.items() if f > (1 + 1e-9) * max([1, *(factors[y] for y in factors if y < x)])]
    best = sorted((factors[x] for x in concise if not any(x < y for y in concise)), reverse=True)[:5]
    rows = finding.tables[0].rows if best else ()

    assert (finding.choice == "none of these") == (not best)
    assert [inf if row[1] == "infinite" else row[1] for row in rows] == approx(best)
    assert [factors[read(row[0].lower())] for row in rows] == approx(best)
    if best:
        assert factors[read(finding.choice)] == approx(max(factors.values()))
        assert finding.value == approx(
            oracle.chance(model, lambda w: read(finding.choice) <= w.items(), observed, forced)
        )


@pytest.mark.parametrize("seed", seeds(15))
@pytest.mark.parametrize("form", ["explain({given})", "explain({some} | {given})", "most_relevant({some} | {given})"])
def test_a_batch_answers_as_each_of_its_members_does_alone(seed, form):
    model, observed, forced, _, some = random_case(seed)
    if not oracle.worlds(model, observed, forced):
        name = min({node.name for node in model.nodes} - {*some, *forced})
        observed = {name: oracle.worlds(model, {}, forced)[0][0][name]}
    query = parse_query(form.format(given=conditions(observed, forced), some=", ".join(some)))

    def problem(share):
        data = as_data(model, lambda node, when, value: f"{value} * share")
        return check(Problem.model_validate({**data, "inputs": {"share": share}}))

    shares = [0.95, 0.5, 0.05]
    response = query.tool.respond(problem(0.95), query.question, {"share": np.array(shares)}, Draws())

    assert response.regrets[solve(problem(0.95), query).choice][0] == 0
    for at, share in enumerate(shares):
        alone = solve(problem(share), query)
        assert alone.ties or response.value[at] == approx(alone.value or 0)
        assert "usual" in alone.choice or "{some}" not in form or response.regrets[alone.choice][at] == 0


@pytest.mark.parametrize("query", ["explain(alarm=yes)", "explain(a, b | alarm=yes)", "most_relevant(alarm=yes)"])
def test_the_answer_flips_where_one_cause_becomes_as_common_as_the_other(query):
    flips = stressed(two_causes(), query).sensitivity.flips
    nearest = min((flip for flip in flips if flip.input == "p"), key=lambda flip: flip.distance)

    assert (nearest.side, nearest.at) == ("above", approx(0.2, abs=1e-6))
    assert "a is yes" in nearest.choice


def test_a_lasting_tie_is_no_flip():
    noise = [yes_or_no(f"n{at}", ("null", 0.5)) for at in range(6)]
    problem = two_causes(more=noise)
    finding = solve(problem, "explain(alarm=yes)")
    flips = stressed(problem, "explain(alarm=yes)").sensitivity.flips

    assert len(finding.ties) == 4
    assert "More explanations tie for first place than are listed." in finding.notes
    assert min(flip.at for flip in flips if flip.input == "p") == approx(0.2, abs=1e-6)


@pytest.mark.parametrize("tool", ["explain", "most_relevant"])
def test_ties_are_reported(tool):
    finding = solve(two_causes("{p: 0.1, q: 0.1}"), f"{tool}(alarm=yes)", explain=True)

    assert {("a", "yes"), ("b", "yes")} <= read(finding.choice) | read(*finding.ties)
    assert finding.headline[-1].startswith("It is a tie")


def test_an_infinite_factor_is_put_in_words():
    finding = solve(two_causes(leak=0), "most_relevant(alarm=yes, b=no)", explain=True)

    assert (finding.choice, finding.value, finding.figures) == ("a is yes", 1, ())
    assert "could not have happened otherwise" in finding.headline[1]
    assert finding.tables[0].rows[0][1] == "infinite"


def test_evidence_too_rare_for_a_float_is_neither_impossible_nor_proof():
    signs = [yes_or_no(f"s{at}", ("a == yes", 0.01), ("a == no", 0.0001)) for at in range(200)]
    problem, seen = two_causes(more=signs), ", ".join(f"s{at}=yes" for at in range(200))

    assert solve(problem, f"explain({seen})").value == approx(0.8 * 0.9)
    assert solve(problem, f"most_relevant({seen})", explain=True).tables[0].rows[0][1] == "too large to write"


@pytest.mark.parametrize("tool", ["explain", "most_relevant"])
def test_uncertain_inputs_are_averaged_over_and_the_error_is_given(tool):
    finding = solve(two_causes("{p: 'beta(1, 9)', q: 0.2}"), f"{tool}(alarm=yes)")
    exact = solve(two_causes(), f"{tool}(alarm=yes)")

    assert (finding.choice, finding.guarantee.method) == (exact.choice, "sampling")
    assert finding.value == approx(exact.value, abs=3 * finding.guarantee.error + 1e-4)


@pytest.mark.parametrize("tool", ["explain", "most_relevant"])
def test_a_missing_number_is_asked_for_if_it_matters(tool):
    finding = solve(two_causes("{p: null, q: 0.2}"), f"{tool}(alarm=yes)")

    assert [need.input for need in finding.needs] == ["p"]


def test_the_default_targets_are_the_causes_of_what_was_seen(networks):
    asia = load(networks / "asia.bif")

    def compared(given):
        return solve(asia, f"most_relevant({given})", explain=True).facts.comparison.partition("more of ")[2]

    assert compared("xray=yes") == compared("xray != no") == "asia, tub, smoke, lung and either."
    assert compared("xray=yes, do(lung=no)") == "asia, tub and either."


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("(alarn=yes)", "Did you mean 'alarm'"),
        ("(alarn | a=yes)", "Did you mean 'alarm'"),
        ("(alarm=maybe)", "no state of alarm"),
        ("(a, b)", "not a condition"),
        ("(a | a=yes)", "both asked about and given"),
        ("(p | alarm=yes)", "not a chance variable"),
        ("(a=yes, b=yes, alarm=yes)", "nothing is left"),
        ("(alarm=yes) > 0.5", "comparison"),
        ("()", "cannot read"),
    ],
)
@pytest.mark.parametrize("tool", ["explain", "most_relevant"])
def test_bad_queries_say_what_to_mend(tool, query, message):
    with pytest.raises(ProblemError, match=message):
        solve(two_causes(), tool + query)


@pytest.mark.parametrize("tool", ["explain", "most_relevant"])
def test_a_graph_without_tables_is_refused(tool):
    with pytest.raises(ProblemError, match="needs a table for every variable"):
        solve(Problem.model_validate({"model": {"arrows": ["x -> y"]}}), f"{tool}(y=yes)")


@pytest.mark.parametrize("tool", ["explain", "most_relevant"])
def test_oversized_work_is_refused(networks, tool):
    pigs = load(networks / "pigs.bif")
    model = structure(pigs)
    roots = [name for name in model.variables if not model.parents[name]]
    leaves = sorted(model.variables.keys() - {parent for parents in model.parents.values() for parent in parents})

    with pytest.raises(TooLarge):
        solve(pigs, f"{tool}({', '.join(roots)} | {conditions(dict.fromkeys(leaves, '1'), {})})")


def last_variable_seen(problem):
    model = structure(problem)
    name = list(model.variables)[-1]
    return {name: min(solve(problem, f"P({name})").scores, key=lambda score: score.value or 1).label}


def best_by_integer_programming(factors, seen):
    """Pick one possible cell of each table, agreeing with each variable's own table, for the largest product."""
    costs, entries, rows = [], [], {("one", own): at for at, own in enumerate(factors)}
    children = {at: [child for child, f in factors.items() if at in f.scope and child != at] for at in factors}
    for own, (scope, table) in factors.items():
        for cell in np.argwhere(table > 0).tolist():
            states = dict(zip(scope, cell, strict=True))
            if states[own] == seen.get(own, states[own]):
                terms = [(("one", own), 1), *(((child, own, states[own]), -1) for child in children[own])]
                terms += [((own, at, state), 1) for at, state in states.items() if at != own]
                entries += [(rows.setdefault(key, len(rows)), len(costs), sign) for key, sign in terms]
                costs.append(-log(table[tuple(cell)]))
    row, column, sign = np.array(entries, dtype=np.int32).T
    totals = (np.arange(len(rows)) < len(factors)).astype(float)
    agreement = LinearConstraint(coo_array((sign, (row, column))), totals, totals)
    return -milp(costs, constraints=agreement, integrality=1, options={"mip_rel_gap": 0}).fun


@pytest.mark.parametrize("name", NETWORKS)
def test_public_networks_get_the_best_explanation_with_the_chance_that_it_claims(networks, name):
    problem = load(networks / f"{name}.bif")
    seen = last_variable_seen(problem)
    finding, model = solve(problem, f"explain({conditions(seen, {})})", explain=True), structure(problem)
    states = {n: seen.get(n) or in_full(finding)[v.words.casefold()] for n, v in model.variables.items()}
    world = {model.ids[n]: model.states[n].index(state) for n, state in states.items()}
    factors = tables_for(problem, Draws()).chances
    log_chance = sum(log(table[tuple(world[at] for at in scope)]) for scope, table in factors.values())

    assert log_chance == approx(log(finding.value * solve(problem, f"P({conditions(seen, {})})").value))
    assert log_chance == approx(best_by_integer_programming(factors, {model.ids[n]: world[model.ids[n]] for n in seen}))


@pytest.mark.parametrize("name", ["asia", "sachs"])  # On the larger ones its MPE stops with "Empty tensor".
def test_public_networks_are_explained_as_in_pyagrum(networks, name):
    agrum, problem = pytest.importorskip("pyagrum"), load(networks / f"{name}.bif")
    seen, network = last_variable_seen(problem), agrum.loadBN(str(networks / f"{name}.bif"))
    inference = agrum.LazyPropagation(network)
    inference.setEvidence(seen)

    ours = solve(problem, f"explain({conditions(seen, {})})").value
    assert np.log2(ours) == approx(inference.mpeLog2Posterior()[1], abs=1e-3)


def test_an_open_decision_follows_the_best_plan_and_a_fixed_one_is_kept():
    variables = [
        "treat: {kind: decision, options: [yes, no]}",
        yes_or_no("cured", ("treat == yes", 0.9), ("treat == no", 0.2)),
        yes_or_no("smiles", ("cured == yes", 0.6), ("cured == no", 0.4)),
        "health: {kind: utility, value: cured}",
    ]
    problem = written("\n".join(variables))
    planned, fixed = solve(problem, "explain(smiles=yes)"), solve(problem, "explain(smiles=yes, treat=no)")

    assert (planned.choice, planned.value) == ("cured is yes", approx(0.54 / 0.58))
    assert "the best plan is followed" in planned.notes[0]
    assert (fixed.choice, fixed.value) == ("cured is no", approx(0.32 / 0.44))
