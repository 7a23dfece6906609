import numpy as np
import pytest
import statsmodels.api as sm

from causal_tools.estimation import least_squares

RNG = np.random.default_rng(0)
MATRIX = np.column_stack([np.ones(200), RNG.random(200) < 0.2, RNG.normal(2000, 1, 200)])
OUTCOME = MATRIX @ [1, 2, 3] + RNG.normal(size=200) * (1 + MATRIX[:, 1])
CLUSTERS = np.arange(200) // 10


def test_it_agrees_with_statsmodels_and_drops_what_is_collinear():
    weights = np.linspace(0.1, 2, 200)
    fit = least_squares.fit(np.column_stack([MATRIX, 2 * MATRIX[:, 2] + 1]), OUTCOME, weights=weights)
    peer = sm.WLS(OUTCOME, MATRIX, weights).fit(cov_type="HC2")
    assert fit.kept.tolist() == [True, True, True, False]
    assert fit.coefficients == pytest.approx([*peer.params, 0])
    assert fit.errors[:3] == pytest.approx(peer.bse)
    assert fit.adjusted_r_squared == pytest.approx(peer.rsquared_adj)


def test_clustered_errors_follow_the_definition_of_bell_and_mccaffrey():
    matrix = MATRIX - [0, 0, 2000]
    fit, bread = least_squares.fit(matrix, OUTCOME, clusters=CLUSTERS), np.linalg.inv(matrix.T @ matrix)
    annihilator, pulls = np.eye(200) - matrix @ bread @ matrix.T, []
    for cluster in range(20):
        rows = cluster == CLUSTERS
        values, vectors = np.linalg.eigh(annihilator[np.ix_(rows, rows)])
        pulls.append(annihilator[:, rows] @ (vectors / np.sqrt(values)) @ vectors.T @ matrix[rows] @ bread[1])
    pulls = np.array(pulls)
    spectrum = np.linalg.eigvalsh(pulls @ pulls.T)
    assert fit.errors[1] == pytest.approx(np.linalg.norm(pulls @ OUTCOME))
    assert fit.freedoms[1] == pytest.approx(spectrum.sum() ** 2 / (spectrum**2).sum())


@pytest.mark.parametrize("clusters", [None, CLUSTERS])
def test_a_long_table_is_read_in_chunks(monkeypatch, clusters):
    monkeypatch.setattr(least_squares, "CHUNK", 32)
    monkeypatch.setattr(least_squares, "_CORRECTED_CELLS", 0)
    kind = {"cov_type": "HC1"} if clusters is None else {"cov_type": "cluster", "cov_kwds": {"groups": clusters}}
    errors = least_squares.fit(MATRIX, OUTCOME, clusters=clusters).errors
    assert errors == pytest.approx(sm.OLS(OUTCOME, MATRIX).fit(**kind).bse, rel=1e-5)
