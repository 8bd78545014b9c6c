"""The moderated test: against limma where the model is limma's, and by Monte Carlo in every design."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from sievelab.errors import SievelabError
from sievelab.methods.moderated import moderated_tests, select_by_moderated_test
from sievelab.methods.selection import select
from sievelab.methods.standardize import standardize
from sievelab.pipeline.pipeline import Pipeline
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LIMMA = """
for (file in list.files(pattern = "values$")) {
  read <- function(part) as.matrix(read.table(sub("values$", part, file)))
  tested <- read("tested")
  design <- cbind(read("nuisance"), tested)
  fit <- limma::eBayes(limma::lmFit(t(read("values")), design), trend = startsWith(file, "trend"))
  top <- limma::topTable(fit, coef = tail(seq_len(ncol(design)), ncol(tested)), number = Inf, sort.by = "none")
  found <- cbind(if (ncol(tested) > 1) top$F else top$t, top$P.Value, top$adj.P.Val, top[seq_len(ncol(tested))])
  write.table(found, sub("values$", "limma", file), row.names = FALSE, col.names = FALSE, na = "nan")
}
"""


def noise(rng, rows, n=300):
    """Features whose variances differ as genes' do."""
    return rng.standard_normal((rows, n)) * np.sqrt(4 / rng.chisquare(4, n))


def dummies(labels):
    return pd.get_dummies(labels).to_numpy(float)


def limma_cases():
    """By name: our arguments, and limma's values, tested terms and other terms."""
    rng, row = np.random.default_rng(0), np.arange(24)
    y, three, quantity, ones = row % 2, row % 3, rng.normal(50, 9, 24), np.ones((24, 1))
    batch, known = row // 5, rng.normal(size=(24, 2)) + y[:, None]
    X = noise(rng, 24) + rng.uniform(2, 12, 300) + np.outer(y, np.arange(300) < 30)
    gaps = np.where(rng.random(X.shape) < np.linspace(-0.2, 0.45, 300), np.nan, X)
    gaps[y == 1, 5], gaps[2:, 6] = np.nan, np.nan
    counts = np.log2(1 + rng.poisson(np.exp(rng.uniform(1, 7, 300)) * rng.gamma(10, 0.1, X.shape)))
    alike = stats.zscore(rng.standard_normal(X.shape))
    adjusted, both = {"batches": batch, "covariates": known}, np.hstack([dummies(batch), known])
    return {
        "plain": (X, y, {}, X, y, ones),
        "two a class": (X[:4], y[:4], {}, X[:4], y[:4], ones[:4]),
        "equal variances": (alike, y, {}, alike, y, ones),
        "three classes": (X, three, adjusted, X, dummies(three)[:, 1:], both),
        "continuous": (X, quantity, adjusted, X, quantity, both),
        "pairs": (X, y, {"groups": row // 2, "covariates": known}, X, y, np.hstack([dummies(row // 2), known])),
        "triples": (X, three, {"groups": row // 3}, X, dummies(three)[:, 1:], dummies(row // 3)),
        "replicates": (X, y, {"groups": row % 12}, (X[:12] + X[12:]) / 2, y[:12], ones[:12]),
        "missing": (gaps, y, adjusted, gaps, y, both),
        "missing in pairs": (gaps[:, 7:150], y, {"groups": row // 2}, gaps[:, 7:150], y, dummies(row // 2)),
        "trend": (counts, y, {"counts": True}, counts, y, ones),
        "trend of few": (counts[:, :20], y, {"counts": True}, counts[:, :20], y, ones),
    }


CASES = limma_cases()


@pytest.fixture(scope="module")
def limma(tmp_path_factory, run_r):
    folder = tmp_path_factory.mktemp("limma")
    for name, (*_, values, tested, nuisance) in CASES.items():
        for part, array in {"values": values, "tested": tested, "nuisance": nuisance}.items():
            np.savetxt(folder / f"{name}.{part}", array)
    run_r("limma", LIMMA, folder)
    return {name: np.loadtxt(folder / f"{name}.limma") for name in CASES}


@pytest.mark.parametrize("name", CASES)
def test_matches_limma(limma, name):
    values, y, design = CASES[name][:3]
    tests = moderated_tests(values, y, **design)
    ours = np.column_stack([tests.statistic, tests.p_value, tests.q_value, tests.coefficients])
    np.testing.assert_allclose(ours, limma[name], rtol=1e-6, atol=1e-300)


def layout(*kinds):
    """Groups and classes, from (how many groups, the classes of one group's samples)."""
    members = [classes for count, classes in kinds for _ in range(count)]
    return np.repeat(np.arange(len(members)), [len(classes) for classes in members]), np.concatenate(members)


DESIGNS = {
    "two a class": layout((2, [0]), (2, [1])),
    "three pairs": layout((3, [0, 1])),
    "replicates": layout((3, [0, 0, 0]), (3, [1, 1, 1])),
    "replicates in the larger class": layout((12, [0] * 5), (3, [1])),
    "replicates in the smaller class": layout((12, [0]), (3, [1] * 5)),
    "pairs of replicates": layout((3, [0, 0, 1, 1]), (2, [0, 1, 1, 1])),
    "pairs and singles": layout((3, [0, 1]), (3, [0]), (3, [1])),
    "one pair": layout((1, [0, 1]), (5, [0]), (5, [1])),
    "a few matched controls": layout((4, [0, 1]), (20, [1])),
    "everything": layout((4, [0, 0, 1]), (3, [0, 0, 0]), (4, [1]), (2, [1, 1])),
    "three classes": layout((3, [0, 1]), (3, [2, 2]), (2, [0])),
}


def simulate(rng, groups, y, n, shift=0.0):
    """Noise of groups, cells and samples in shares that differ by feature. A tenth of the features are shifted."""
    cells = np.unique(groups * y.size + np.unique(y, return_inverse=True)[1], return_inverse=True)[1]
    shares, levels = rng.dirichlet([1, 1, 1], n).T, (groups, cells, np.arange(y.size))
    values = sum(
        np.sqrt(share) * rng.standard_normal((y.size, n))[rows] for share, rows in zip(shares, levels, strict=True)
    )
    return (values + shift * np.outer(y, np.arange(n) < n // 10)) * np.sqrt(4 / rng.chisquare(4, n))


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("name", DESIGNS)
def test_false_discovery_rate(name, missing):
    rng, (groups, y), n = np.random.default_rng(0), DESIGNS[name], 10_000
    values = simulate(rng, groups, y, n, shift=6.0)
    values[rng.random(values.shape) < missing] = np.nan
    tests = moderated_tests(values, y, groups=groups)
    found = np.flatnonzero(tests.q_value <= 0.1)
    assert np.mean(found >= n // 10) < 0.13
    assert np.sum(found < n // 10) > 0.5 * n // 10
    assert 0.025 < np.mean(tests.p_value[n // 10 :] < 0.05) < 0.065


def false_shares(loading, tables=400):
    """Of each list at a rate of 10%, on 100 x 2,000 with 20 features a deviation apart, and five shared factors."""
    rng, y, shares = np.random.default_rng(0), np.tile([-1.0, 1.0], 50), []
    for _ in range(tables):
        values = rng.standard_normal((100, 2000)) + rng.standard_normal((100, 5)) @ rng.normal(0, loading, (5, 2000))
        values[:, :20] += y[:, None] / 2
        found = select_by_moderated_test(values, y).features
        shares.append(np.sum(found >= 20) / max(found.size, 1))
    return np.array(shares)


def test_shared_factors_keep_the_mean_false_share_but_spoil_some_lists():
    apart, together = false_shares(0.0), false_shares(0.5)
    assert max(apart.mean(), together.mean()) < 0.12
    assert np.mean(apart > 0.5) < 0.01 < np.mean(together > 0.5)


@pytest.mark.parametrize("name", ["replicates in the smaller class", "pairs and singles"])
def test_small_p_values_are_rare_where_weights_are_estimated(name):
    groups, y = DESIGNS[name]
    p = moderated_tests(simulate(np.random.default_rng(2), groups, y, 60_000), y, groups=groups).p_value
    assert np.mean(p < 0.001) < 0.0013


def test_noise_in_replicates_gives_discoveries_only_without_the_groups():
    groups, y = DESIGNS["replicates"]
    values = simulate(np.random.default_rng(1), groups, y, 2000)
    assert not select_by_moderated_test(values, y, groups=groups).features.size
    assert select_by_moderated_test(values, y).features.size > 100


def test_unpaired_samples_add_to_the_pairs():
    groups, y = layout((3, [0, 1]), (15, [0]), (15, [1]))
    values = simulate(np.random.default_rng(0), groups, y, 2000, shift=1.5)
    assert select_by_moderated_test(values, y, groups=groups).features.size > 170
    assert select_by_moderated_test(values[:6], y[:6], groups=groups[:6]).features.size < 50


def test_a_quantity_that_hardly_varies_within_groups_is_tested_between_them():
    rng, groups = np.random.default_rng(0), np.arange(60) // 2
    y = rng.normal(size=30)[groups] + rng.normal(scale=0.01, size=60)
    tests = moderated_tests(simulate(rng, groups, y, 2000, shift=1.0), y, groups=groups)
    assert np.mean(tests.q_value[:200] <= 0.1) > 0.9
    assert np.mean(tests.p_value[200:] < 0.05) < 0.065


@pytest.mark.parametrize("keyword", ["batches", "covariates"])
@pytest.mark.parametrize("groups", [None, np.arange(40) // 2])
def test_adjusting_removes_what_a_confounder_explains(keyword, groups):
    rng, y, site = np.random.default_rng(0), np.repeat([0, 1], 20), np.repeat([0, 1, 0, 1], [16, 4, 4, 16])
    values = noise(rng, 40) + np.outer(site, rng.normal(scale=4, size=300))
    values[:, :5] += 10 * y[:, None]
    assert select_by_moderated_test(values, y, groups=groups).features.size > 100
    adjusted = select_by_moderated_test(values, y, groups=groups, fdr=0.01, **{keyword: site})
    assert adjusted.features.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("y", "design", "complaint"),
    [
        ([0, 0, 0, 1, 1, 1], {"batches": [0, 0, 0, 1, 1, 2]}, "batches determine"),
        ([0, 1, 0, 1, 2, 2], {"batches": [0, 0, 0, 0, 1, 1]}, "batches determine"),
        ([0, 1, 0, 1, 0, 1], {"covariates": [3.0, 7, 3, 7, 3, 7]}, "covariates determine"),
        (
            [0, 1, 0, 1, 0, 1],
            {"covariates": [3.0, 7, 3, 7, 3, 7], "groups": [0, 0, 1, 1, 2, 2]},
            "covariates determine",
        ),
        ([0, 0, 0, 1, 1, 1], {"groups": [0, 0, 0, 1, 1, 1]}, "too few independent groups"),
        ([0, 0, 0, 1, 1, 1], {"covariates": np.vander(np.arange(6.0), 6)[:, :5]}, "too few independent samples"),
        ([0, 0, 0, 1, 1, 1], {"covariates": [1, 2, np.nan, 4, 5, 6]}, "missing"),
    ],
)
def test_a_design_that_cannot_be_tested_is_refused(y, design, complaint):
    with pytest.raises(SievelabError, match=complaint):
        moderated_tests(noise(np.random.default_rng(0), 6), np.array(y), **design)


@pytest.mark.parametrize("name", ["two a class", "everything"])
def test_features_without_information_are_not_tested_and_change_nothing(name):
    groups, y = DESIGNS[name]
    values = simulate(np.random.default_rng(0), groups, y, 200, shift=3.0)
    empty = np.column_stack([np.full(y.size, 0.1), np.full(y.size, np.nan), np.where(y, np.nan, 5.0)])
    tests = moderated_tests(np.hstack([empty, values]), y, groups=groups)
    assert np.isnan([column[:3] for column in tests.columns().values()]).all()
    np.testing.assert_allclose(tests.q_value[3:], moderated_tests(values, y, groups=groups).q_value, rtol=1e-9)


def test_order_units_and_storage_do_not_matter():
    rng, (groups, y) = np.random.default_rng(0), DESIGNS["everything"]
    values, rows = simulate(rng, groups, y, 200, shift=2.0), rng.permutation(y.size)
    expected = moderated_tests(values, y, groups=groups)
    found = moderated_tests(
        sparse.csc_array(1e4 * values[rows] + 1e9), 1.0 - 2 * y[rows], groups=groups[rows].astype(str)
    )
    np.testing.assert_allclose(found.statistic, -expected.statistic, rtol=1e-6)
    np.testing.assert_allclose(found.difference, -1e4 * expected.difference, rtol=1e-6)


def test_a_fixed_size_cuts_the_ranking_in_every_fold(sample):
    values, y = sample(40, 100, informative=8, shift=1.0)
    run = partial(
        select, select_by_moderated_test, standardize(values)[0], y, by_sample={"values": values}, nested=True
    )
    own, cut = (run(rng=np.random.default_rng(0), size=size) for size in ("cv", 30))
    np.testing.assert_array_equal(own.features, np.flatnonzero(own.statistics["q_value"] <= 0.1))
    np.testing.assert_array_equal(cut.features, np.sort(np.argsort(cut.statistics["p_value"])[:30]))
    assert (own.size_by, cut.size_by, {fold.features.size for fold in cut.folds}) == ("method", "fixed", {30})
    assert max(fold.features.size for fold in own.folds) < 20


def test_the_pipeline_finds_the_shifted_features_of_matched_pairs(shared):
    table = pd.read_csv(shared / "hard-inputs/design/paired.csv", index_col=0)
    outcome = Classes((table.pop("label") == "tumour").to_numpy(np.intp), ("normal", "tumour"))
    groups = tuple(table.pop("patient"))
    fitted = Pipeline("", select_by_moderated_test).fit(
        Task(table.to_numpy(), outcome, groups=groups), np.random.default_rng(0)
    )
    assert set(fitted.ranking[:20]) == set(range(20)) <= set(fitted.features)
    assert fitted.features.size <= 25
