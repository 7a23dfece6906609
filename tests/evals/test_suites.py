import pytest
from scipy.stats import binomtest

import causal_tools
from advisor_evals.reports.shares import share
from advisor_evals.suites.catalogue import suites_named
from advisor_evals.suites.generator.cases import generate
from advisor_evals.suites.public import data_folder
from advisor_evals.suites.selection import select


def test_the_solver_agrees_with_the_generators_own_arithmetic():
    assert generate(1) == generate(1)
    for case in generate(1):
        finding = causal_tools.solve(causal_tools.check(case.true_model))
        if case.kind == "must_ask":
            assert finding.needs
        else:
            assert finding.value == pytest.approx(case.expect.value, abs=1e-5)
            assert case.expect.choice in (None, finding.choice)


def test_the_halves_are_balanced_within_each_kind():
    suites = suites_named([])
    for kind in {case.kind for case in suites[0].cases}:
        assert len(select(suites, [kind], "tune")) - len(select(suites, [kind], "report")) in (0, 1)


@pytest.mark.parametrize(
    ("name", "rows", "flagged"),
    [("cladder", 987, 107), ("counterbench", 500, 30), ("qrdata", 32, 0), ("causcibench", 110, 0)],
)
def test_public_benchmarks_load(name, rows, flagged):
    if not (data_folder() / name).is_dir():
        pytest.skip("the public test data is absent; set ADVISOR_TEST_DATA to its folder")
    cases = suites_named([name])[0].cases
    assert (len({case.id for case in cases}), sum(bool(case.flags) for case in cases)) == (rows, flagged)
    assert all(case.data.is_file() for case in cases if case.data)


@pytest.mark.parametrize("count", [0, 7, 20])
def test_wilson_intervals_match_scipy(count):
    ours = share(count, 20)
    assert (ours.low, ours.high) == pytest.approx(binomtest(count, 20).proportion_ci(method="wilson"))
