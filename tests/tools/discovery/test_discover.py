import numpy as np
import polars as pl
import pytest

from causal_tools.errors import Contradiction, ProblemError, TooLarge
from tests.tools.discovery.worlds import ask, links, random_world, sachs_arrows, scores


def chain(noise="normal", size=1500):
    age, spend, churn = getattr(np.random.default_rng(1), noise)(size=(3, size))
    return {"age": age, "spend": age + spend, "churn": age + spend + churn}


def triangle():
    z, x, y = np.random.default_rng(2).normal(size=(3, 1500))
    return {"z": z, "x": z + x, "y": 0.5 * (z + x) + 0.6 * z + y}


def test_galtons_heights(networks):
    arrows, _ = links(finding := ask("discover(sinks=[Height])", networks.parent / "tables" / "galton.csv"))
    assert {a for a, b in arrows if b == "Height"} == {"Father", "Mother", "Gender"}
    assert "Family (an id)" in finding.notes[0]
    assert finding.facts.basis.startswith("Learned") and finding.facts.method.startswith("Estimate")


def test_most_of_sachs_links_are_found(networks):
    folder = networks.parent / "tables"
    found, right, true, *_ = scores(ask("discover", folder / "sachs.tsv"), sachs_arrows(folder))
    assert true == 20 and right / true >= 0.7 and right / found > 20 / 55


def test_no_direction_is_invented():
    finding = ask("discover", chain())
    assert links(finding) == (set(), {frozenset(("age", "spend")), frozenset(("spend", "churn"))})
    assert all(arrow.is_a_guess for arrow in finding.charts[0].arrows)


@pytest.mark.parametrize(
    "told", ["tiers=[[age], [spend]]", "sources=[Age]", "require=[age -> spend]", "forbid=[spend -> age]"]
)
def test_what_is_told_gives_the_directions_that_follow(told):
    assert links(ask(f"discover({told})", chain())) == ({("age", "spend"), ("spend", "churn")}, set())


def test_the_models_arrows_are_required():
    columns = chain() | {"luck": np.random.default_rng(5).normal(size=1500)}
    assert ("luck", "churn") in links(ask("discover", columns, ["luck -> churn"]))[0]


def test_noise_that_is_not_gaussian_gives_directions():
    assert links(ask("discover", chain("uniform"))) == ({("age", "spend"), ("spend", "churn")}, set())


def test_lingam_is_not_believed_where_a_hidden_cause_breaks_its_model():
    hidden, a, b = np.random.default_rng(0).exponential(size=(3, 2000))
    assert links(ask("discover", {"a": hidden + a, "b": hidden + b})) == (set(), {frozenset("ab")})


@pytest.mark.parametrize("query", ["discover", "discover(hidden=true)"])
def test_the_order_of_rows_and_columns_plays_no_part_and_nothing_is_printed(query, capfd):
    table = pl.DataFrame(random_world(3, 6, 300)[0])
    assert ask(query, table) == ask(query, table.sample(fraction=1, shuffle=True, seed=1).select(table.columns[::-1]))
    assert capfd.readouterr() == ("", "")


def test_unusable_columns_are_left_out_and_named():
    columns = chain(size=200)
    columns |= {"id": np.arange(200), "note": [f"said {at}" for at in range(200)], "one": np.full(200, 7)}
    finding = ask("discover", columns | {"twice": 2 * columns["age"]})
    assert [node.name for node in finding.charts[0].nodes] == ["age", "churn", "spend"]
    assert all(f"{name} (" in finding.notes[0] for name in ("id", "note", "one", "twice"))
    assert len(ask("discover(age, spend)", columns).charts[0].nodes) == 2


def test_repeated_rows_of_a_unit_make_no_links():
    rng, unit = np.random.default_rng(0), np.arange(2000) // 40
    columns = {name: rng.normal(size=50)[unit] + 0.2 * rng.normal(size=2000) for name in "abc"}
    assert links(ask("discover", columns | {"customer_id": unit})) == (set(), set())
    assert links(ask("discover(unit=none)", columns | {"customer_id": unit})) != (set(), set())


def test_a_hidden_common_cause_is_found():
    a, d, hidden, b, c = np.random.default_rng(0).normal(size=(5, 3000))
    finding = ask("discover(hidden=true)", {"a": a, "b": a + hidden + b, "c": d + hidden + c, "d": d})
    assert "Best explained by a hidden common cause: b ↔ c." in finding.headline
    assert "May be a hidden common cause: a → b and d → c." in finding.headline


def test_forbidding_one_arrow_does_not_prove_the_other():
    finding = ask("discover(age, spend, hidden=true, forbid=[spend -> age])", chain())
    assert finding.tables[0].rows[0][1] == "age causes spend or a hidden cause drives both"


def test_graphs_that_disagree_give_bounds():
    finding = ask("discover(x -> y) > 0", triangle())
    assert (finding.value, finding.verdict, finding.guarantee.is_sharp) == (None, None, False)
    # With y first, with z a confounder, and with z a mediator.
    assert sorted(row[2] for row in finding.tables[0].rows) == pytest.approx([0, 0.5, 0.8], abs=0.1)
    assert finding.bounds == pytest.approx((0, 0.8), abs=0.15)


def test_a_sign_that_holds_in_every_graph_gives_a_verdict():
    finding = ask("discover(x -> y, sinks=[y]) > 0", triangle())
    assert finding.verdict is True and finding.value is None and 0.3 < finding.bounds[0] < 0.5


def test_graphs_that_agree_give_one_value():
    finding = ask("discover(x -> y, tiers=[[z], [x], [y]])", triangle())
    assert finding.interval[0] < 0.5 < finding.interval[1] and finding.guarantee.is_sharp is None


def test_no_effect_is_given_past_a_stated_hidden_cause():
    assert not ask("discover(x -> y)", triangle(), ["x -> y", "x <-> y"]).is_knowable


@pytest.mark.parametrize(
    ("query", "error", "words"),
    [
        ("discover(require=[age -> spend], sinks=[age])", Contradiction, "age is a sink"),
        ("discover(require=[age -> spend], forbid=[age -> spend])", Contradiction, "forbidden too"),
        ("discover(require=[spend -> age], tiers=[[age], [spend]])", Contradiction, "earlier tier"),
        ("discover(require=[spend -> churn -> age], tiers=[[age], [spend]])", Contradiction, "loop"),
        ("discover(tiers=[[age], [age]])", Contradiction, "2 tiers"),
        ("discover(sink=[age])", ProblemError, "Did you mean 'sinks'"),
        ("discover(sinks=[agee])", ProblemError, "Did you mean 'age'"),
        ("discover(age -> spend, hidden=true)", ProblemError, "no effect"),
    ],
)
def test_bad_queries_are_named(query, error, words):
    with pytest.raises(error, match=words):
        ask(query, chain(size=50))


def test_limits():
    assert not ask("discover", chain(size=10)).is_knowable
    with pytest.raises(TooLarge, match="limit is 30"):
        ask("discover", random_world(0, 31, 100)[0])
