import numpy as np
import polars as pl
import pytest

import causal_tools
from causal_tools.allocation.region import Terms, best_in, region_of, support_of
from causal_tools.errors import ProblemError

ADVERTISING = "allocate(youtube, facebook, newspaper -> sales, {})"


@pytest.fixture
def marketing(networks):
    return networks.parent / "tables" / "marketing.csv"


def markets(response, size=200):
    """Both channels are bought more in the high season, when sales are high anyway."""
    rng = np.random.default_rng(0)
    season = rng.normal(size=size)
    tv, radio = rng.uniform(10, 100, (2, size)) + np.outer([10, 2], np.tanh(season))
    sales = response(tv, radio) + 5 * season + rng.normal(0, 0.2, size)
    return pl.DataFrame({"tv": tv, "radio": radio, "season": season, "sales": sales})


def amounts(finding):
    return [score.value for score in finding.scores]


def test_the_advertising_budget(marketing):
    query = ADVERTISING.format("budget=400, prices=[youtube: 1, facebook: 5]")
    finding = causal_tools.solve(None, query, marketing, explain=True)
    learners, shifts = ({row[0]: row[1:] for row in table.rows} for table in finding.tables[1:3])

    assert learners["Linear with interactions"][:4] == pytest.approx((236.8, 32.6, 0, 20.56), abs=0.05)
    assert amounts(finding) == pytest.approx([236.8, 32.6, 0], rel=0.2)
    assert finding.interval[0] < 20.56 < finding.interval[1]
    assert "newspaper does little or nothing" in " ".join(finding.headline)
    assert shifts["Price of facebook a quarter higher"][1] < shifts["As given"][1]


def test_the_split_stays_inside_the_data_and_says_so(marketing):
    finding = causal_tools.solve(None, ADVERTISING.format("budget=200"), marketing, explain=True)

    assert 55 < amounts(finding)[1] <= 59.52
    assert "no row has facebook above 59.5" in " ".join(finding.headline)


def test_the_arrows_choose_the_adjustment_or_refuse(tmp_path):
    table, query = (
        markets(lambda tv, radio: 2 * np.sqrt(tv) + 2 * np.sqrt(radio)),
        "allocate(tv, radio -> sales, budget=120, prices=[radio: 2])",
    )

    def under(arrows):
        (tmp_path / "model.dagitty").write_text(f"dag {{ tv -> sales; radio -> sales; {arrows} }}")
        return causal_tools.solve(causal_tools.load(tmp_path / "model.dagitty"), query, table)

    adjusted = under("season -> tv; season -> radio; season -> sales")

    assert adjusted.adjust == ("season",)
    assert amounts(adjusted) == pytest.approx([80, 20], rel=0.15)  # Where the gains for the last coin are equal.
    assert not under("tv <-> sales").is_knowable


def test_money_is_left_over_past_the_peak_and_limits_hold():
    table = markets(lambda tv, radio: 0.1 * radio - (tv - 50) ** 2 / 100)
    query = "allocate(tv, radio -> sales, budget=150, adjust=[season], limits=[radio <= 40])"

    assert amounts(causal_tools.solve(None, query, table)) == pytest.approx([50, 40], abs=1.5)


def test_a_budget_below_every_row_cannot_be_answered():
    assert not causal_tools.solve(None, "allocate(tv, radio -> sales, budget=5)", markets(np.add, 60)).is_knowable


def test_the_search_finds_the_known_optimum_in_five_channels():
    cube = np.stack(np.meshgrid(*[[0.0, 1.0]] * 5), axis=-1).reshape(-1, 5)
    shares, prices = np.arange(1, 6) / 15, np.array([1, 2, 1, 2, 1.0])
    region = region_of(support_of(cube), Terms(prices, 2.0, np.zeros(5), np.full(5, np.inf)))

    assert best_in(region, lambda at: np.log(at + 1e-3) @ shares) == pytest.approx(2 * shares / prices, abs=0.01)


def test_channels_that_never_ran_together_are_not_mixed():
    alone = np.column_stack([np.linspace(0, 100, 60), np.zeros(60)])
    region = region_of(
        support_of(np.vstack([alone, alone[:, ::-1]])), Terms(np.ones(2), 100, np.zeros(2), np.full(2, np.inf))
    )

    assert best_in(region, lambda at: at.prod(axis=1)).min() < 25


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("adjust=[season]", "Add budget="),
        ("budget=9, prices=[season: 2]", "no channel 'season'"),
        ("budget=9, prices=[tv: 0]", "above zero"),
        ("budget=9, limits=[tv >= 10]", "no split meets"),
    ],
)
def test_bad_options_say_how_to_mend_them(options, message):
    with pytest.raises(ProblemError, match=message):
        causal_tools.solve(None, f"allocate(tv, radio -> sales, {options})", markets(np.add))


def test_dependence_is_the_causal_curve_and_names_its_peak():
    table = markets(lambda tv, radio: -((tv - 50) ** 2) / 200)
    finding = causal_tools.solve(None, "dependence(tv -> sales, adjust=[season])", table, explain=True)
    average, local, *single = finding.charts[0].series
    truth = 5 * table["season"].mean() - (np.array(average.x) - 50) ** 2 / 200

    assert average.y == pytest.approx(truth, abs=0.25)
    assert local.y == pytest.approx(truth, abs=0.25)
    assert all(np.std(curve.y - truth) < 0.25 for curve in single)
    assert np.std([curve.y[0] for curve in single]) > 3
    assert "is highest with tv near" in finding.headline[1]
