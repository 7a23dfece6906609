import numpy as np
import polars as pl
import pytest

from causal_tools.errors import ProblemError
from tests.tools.discovery.worlds import ask, series

TOOLS = ("granger", "transfer_entropy")


def led(size=300, delay=1, link=lambda a: a):
    a, noise = np.random.default_rng(0).normal(size=(2, size))
    return {"week": np.arange(size), "a": a, "b": link(np.roll(a, delay)) + noise}


def figure(finding, label):
    return next(figure.value for figure in finding.figures if figure.label == label)


def test_the_statistic_is_statsmodels():
    from statsmodels.tsa.stattools import grangercausalitytests

    columns = led(link=lambda a: 0.2 * a)
    statistic, p_value, *_ = grangercausalitytests(np.c_[columns["b"], columns["a"]], [2])[2][0]["ssr_ftest"]
    finding = ask("granger(a -> b, time=week, lags=2)", columns)
    assert figure(finding, "F") == pytest.approx(statistic)
    assert p_value - 1e-12 <= figure(finding, "p") < 0.05


def test_the_share_of_error_removed_and_a_delay_that_was_not_named():
    finding = ask("granger(a -> b, time=week)", led(3000, delay=3))
    assert finding.value == pytest.approx(0.5, abs=0.03) and figure(finding, "Lags") == 3


def test_a_noisy_copy_of_a_coin_carries_the_channels_capacity():
    rng = np.random.default_rng(0)
    a, flips = rng.random(5000) < 0.5, rng.random(5000) < 0.1
    finding = ask("transfer_entropy(a -> b, time=week)", {"week": np.arange(5000), "a": a, "b": np.roll(a, 1) ^ flips})
    assert finding.value == pytest.approx(1 + 0.1 * np.log2(0.1) + 0.9 * np.log2(0.9), abs=0.03)


def test_transfer_entropy_finds_a_curved_link():
    assert ask("transfer_entropy(a -> b, time=week)", led(link=np.square)).verdict


@pytest.mark.parametrize("tool", TOOLS)
def test_one_way_only_in_any_order_of_rows_and_called_predictive(tool):
    table = pl.DataFrame(led())
    finding = ask(f"{tool}(a -> b, time=week)", table)
    assert finding.verdict and "predictive only" in finding.headline[-1]
    assert finding == ask(f"{tool}(a -> b, time=week)", table.sample(fraction=1, shuffle=True, seed=0))
    assert ask(f"{tool}(b -> a, time=week)", table).verdict is False


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("kind", ["drifting walks", "echo"])
def test_unlinked_series_are_seldom_called_linked(tool, kind):
    tables = (series(np.random.default_rng(seed), kind, 100) for seed in range(30))
    assert sum(ask(f"{tool}(a -> b, time=week)", table).verdict for table in tables) <= 4


@pytest.mark.parametrize("tool", TOOLS)
def test_linked_walks_are_found(tool):
    columns = {name: values if name == "week" else values.cumsum() for name, values in led().items()}
    assert ask(f"{tool}(a -> b, time=week)", columns).verdict


def test_a_common_driver_can_be_allowed_for():
    z, a, b = np.random.default_rng(1).normal(size=(3, 500))
    columns = {"week": np.arange(500), "z": z, "a": z + a, "b": np.roll(z, 1) + b}
    assert ask("granger(a -> b, time=week)", columns).verdict
    assert not ask("granger(a -> b, time=week, adjust=[z])", columns).verdict


def test_no_lag_crosses_a_gap_or_a_unit():
    table = pl.DataFrame(led()).with_columns(shop=pl.col("week") // 100, week=pl.col("week") % 100)
    finding = ask("granger(a -> b, time=week, unit=shop, lags=1)", table.filter(pl.col("week") != 50))
    roots = any("Yamamoto" in note for note in finding.notes)
    assert finding.verdict and figure(finding, "Periods used") == 297 - 6 * (1 + roots)
    with pytest.raises(ProblemError, match="same week"):
        ask("granger(a -> b, time=week, unit=none)", table)


def test_months_and_working_days_are_even_and_random_times_are_not():
    months = np.arange("2000-01", "2025-01", dtype="datetime64[M]").astype("datetime64[D]")
    for days in (months, np.busday_offset("2024-01-01", np.arange(300))):
        assert figure(ask("granger(a -> b, time=week, lags=1)", led() | {"week": days}), "Periods used") == 299
    assert not ask("granger(a -> b, time=week)", led() | {"week": np.random.default_rng(0).random(300)}).is_knowable


@pytest.mark.parametrize(
    ("options", "words"), [("", "time=week"), (", time=week, lags=0", "whole number"), (", time=a", "twice")]
)
def test_bad_queries_are_named(options, words):
    with pytest.raises(ProblemError, match=words):
        ask(f"granger(a -> b{options})", led())
