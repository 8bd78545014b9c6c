"""The default list: its error rate where the plain test loses it, and its power where the plain test is right."""

import numpy as np
import pytest
from scipy import sparse, stats

from benchmarks.null_tables import PLANTED, TABLES, gaussian
from sievelab.methods.cox_score import martingale_residuals
from sievelab.methods.linear_models import LinearModel, Shapes
from sievelab.methods.moderated import moderated_tests, robust_tests, select_by_moderated_test
from sievelab.methods.read_counts import log_reads
from sievelab.methods.strata import Design

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

FEATURES = 6000
TRUE = int(PLANTED * FEATURES)


@pytest.mark.parametrize("name", [name for name in TABLES if "6 of 12" not in name])
def test_the_false_share_is_at_most_the_rate(name):
    table = TABLES[name](np.random.default_rng(0), FEATURES).plant(z=12)
    found = np.flatnonzero(robust_tests(table.values, table.design).q_value <= 0.1)
    assert np.sum(found < TRUE) > TRUE / 3
    assert np.mean(found >= TRUE) < 0.14


@pytest.mark.parametrize("name", [name for name in TABLES if name.startswith("Gaussian")])
def test_gaussian_tables_give_nearly_the_plain_list(name):
    table = TABLES[name](np.random.default_rng(0), FEATURES).plant()
    ours = robust_tests(table.values, table.design).q_value <= 0.1
    plain = moderated_tests(table.values, table.design.y).q_value <= 0.1
    assert np.sum(ours & plain) > 0.93 * np.sum(ours | plain)


def test_the_variance_ratio_is_welchs_over_students():
    values, y = gaussian(np.random.default_rng(0), (30, 50)), np.arange(30) < 8
    fits = LinearModel(np.empty((30, 0)), 1.0 * y[:, None], np.zeros(30, np.intp)).fit(values, shapes=True)
    student, welch = (stats.ttest_ind(values[y], values[~y], equal_var=equal).statistic for equal in (True, False))
    shapes = Shapes(*fits.shapes.T)
    np.testing.assert_allclose(shapes.variance_ratio, (student / welch) ** 2)
    np.testing.assert_allclose(shapes.contrast_df, (1 / 8 + 1 / 22) ** 2 / (1 / 8**2 / 7 + 1 / 22**2 / 21))
    np.testing.assert_allclose(shapes.null_skew, stats.skew(values))


def test_precisions_give_weighted_least_squares():
    rng = np.random.default_rng(0)
    values, x, precisions = gaussian(rng, (20, 5)), rng.normal(size=20), rng.uniform(0.2, 3, (20, 5))
    slopes = Design(x).test(values, precisions=precisions).coefficients[:, 0]
    expected = [np.polyfit(x, own, 1, w=np.sqrt(w))[0] for own, w in zip(values.T, precisions.T, strict=True)]
    np.testing.assert_allclose(slopes, expected)


@pytest.mark.parametrize("rate", [0.3, 4.0, 9000.0])
def test_the_mean_of_log_reads_is_the_same_at_every_depth(rate):
    depths, reads = np.array([1.0, 1.7, 2, 9]), np.arange(90_000.0)
    logs = log_reads(np.tile(reads, (4, 1)), depths)
    means = (stats.poisson.pmf(reads, rate * depths[:, None]) * logs).sum(axis=1)
    np.testing.assert_allclose(means, means[0], rtol=1e-4)
    assert (np.diff(logs) >= 0).all()


def test_depth_is_no_difference_but_a_silenced_gene_is():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [200, 40])
    depths = rng.lognormal(0, 0.2, y.size) / 5**y
    rates = rng.lognormal(1.5, 1, 1500) * rng.gamma(4, 0.25, (y.size, 1500))
    rates[:, 0] = 30 * (1 - y)
    reads = 1.0 * rng.poisson(depths[:, None] * rates)
    logs = np.log2((reads + 0.5) / depths[:, None])
    assert select_by_moderated_test(logs, y, fdr=0.05, reads=reads, depths=depths).features.tolist() == [0]
    assert select_by_moderated_test(logs, y, counts=True, robust=False).features.size > 100


def test_a_wild_value_hides_no_marker():
    values, y = np.random.default_rng(0).normal(8, 1, (60, 300)), np.repeat([0, 1], 30)
    values[:, 0] += 2 * y
    values[3, 0] *= 1000
    tests = robust_tests(values, Design(y))
    assert tests.q_value[0] < 0.01 < moderated_tests(values, y).q_value[0]
    assert tests.difference[0] > 1


def test_a_wild_outcome_hides_no_marker():
    values = np.random.default_rng(0).normal(size=(80, 300))
    y = np.append(999, values[1:, 0] + values[1:, 1])
    assert (robust_tests(values, Design(y)).q_value[:2] < 0.1).all()


@pytest.mark.parametrize("cause", ["class", "batches", "depths"])
def test_absence_counts_unless_the_batch_or_the_load_explains_it(cause):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 50)
    values, batch, load = rng.normal(20, 1, (100, 300)), np.where(np.arange(100) % 8, y, 1 - y), rng.normal(y, 0.7)
    present = {"class": y[:, None] > 0, "batches": batch[:, None] > 0, "depths": rng.normal(load, 1, (10, 100)).T > 0.5}
    values[:, :10] = np.where(present[cause] & (rng.random((100, 10)) < 0.9), values[:, :10], np.nan)
    given = {"class": {}, "batches": {"batches": batch}, "depths": {"depths": np.exp(load)}}[cause]
    found = select_by_moderated_test(values, y, fdr=0.001, **given)
    assert found.features.tolist() == list(range(10 * (cause == "class")))
    if cause == "class":
        assert (found.statistics["statistic"][:10] > 0).all()
        assert (found.statistics["detection_difference"][:10] > 0.7).all()
    else:
        assert select_by_moderated_test(values, y).features.size


def test_a_sparse_table_gives_the_dense_ones_tests():
    table = TABLES["0 or 1, 6 and 6"](np.random.default_rng(0), 300)
    found, expected = (robust_tests(form(table.values), table.design) for form in (sparse.csc_array, np.array))
    rare = table.values.mean(axis=0) <= 2 / 3
    np.testing.assert_allclose(found.p_value[rare], expected.p_value[rare], rtol=1e-6)


def test_martingale_residuals_match_rs(tmp_path, run_r):
    design = TABLES["survival, a covariate"](np.random.default_rng(0), 1).design
    design.y["time"] = np.ceil(10 * design.y["time"])
    np.savetxt(tmp_path / "in", np.column_stack([design.y["time"], design.y["event"], design.covariates]))
    model = 'survival::coxph(survival::Surv(V1, V2) ~ V3, read.table("in"), ties = "breslow")'
    run_r("survival", f'write(residuals({model}), "out", 1)', tmp_path)
    np.testing.assert_allclose(
        martingale_residuals(design.y, design.covariates), np.loadtxt(tmp_path / "out"), atol=5e-3
    )
