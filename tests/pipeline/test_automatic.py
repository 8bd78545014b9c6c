"""What the commands do to values when no flag says."""

import json
import re
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import sievelab
from sievelab.errors import SievelabError
from sievelab.pipeline.assay import recognise_assay
from sievelab.pipeline.cautions import cautions
from sievelab.pipeline.impossible import find_impossible
from sievelab.pipeline.preprocessing import Steps, fit_preprocessor, preprocess
from sievelab.pipeline.steps.sentinels import find_sentinels
from sievelab.pipeline.steps.undetected import find_undetected
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

AUTO = Steps().with_defaults()
CASE = np.arange(60) % 2 == 1
LABELS, CLASSES = np.where(CASE, "ill", "control"), Classes(CASE.astype(int), ("control", "ill"))

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def counts(rng, effect=1.0, features=200):
    means = np.exp(rng.normal(4, 1.5, features) + rng.normal(0, 0.2, (60, 1))) * effect
    return rng.poisson(means * rng.gamma(10, 0.1, means.shape)).astype(float)


def logs(rng, features=200):
    return rng.normal(20, 2, features) + rng.normal(0, 0.7, (60, features)) + rng.normal(0, 0.3, (60, 1))


def taxa(rng):
    return rng.multinomial(5000, rng.dirichlet(np.exp(rng.normal(-4, 1.5, 200)), 60)).astype(float)


def with_markers(X, factor):
    X[np.ix_(CASE, [0, 1, 2])] *= factor
    return X


def frame(X):
    return pd.DataFrame(X, [f"s{i}" for i in range(len(X))], [f"g{j}" for j in range(X.shape[1])])


def evaluate(X, y=LABELS, **options):
    return sievelab.evaluate(frame(X), y, splits=5, cores=1, progress=False, **options)


def scores(model, table):
    probabilities = model.predict_proba(table)
    return np.log(probabilities[:, 1] / probabilities[:, 0])


TABLES = {
    "counts": (counts, "counts", "scale_samples log"),
    "few counts": (lambda rng: counts(rng, features=20), "counts", "unscaled log"),
    "taxa": (taxa, "counts", "normalize"),
    "percentages": (lambda rng: taxa(rng) / 50, "shares", "normalize"),
    "intensities": (lambda rng: 2 ** logs(rng), "intensities", "scale_samples log"),
    "rounded intensities": (lambda rng: np.round(2 ** logs(rng)), "intensities", "scale_samples log"),
    "tiny units": (lambda rng: 2 ** (logs(rng) - 50), "intensities", "scale_samples log"),
    "less a background": (lambda rng: 2 ** logs(rng) - 2.0**18, "intensities", "scale_samples log"),
    "cytokines": (lambda rng: 2 ** logs(rng, 15), "intensities", "unscaled log"),
    "logs": (logs, "logs", "scale_samples no_logarithm"),
    "level logs": (lambda rng: rng.normal(rng.normal(9, 2, 200), 1, (60, 200)), "logs", "no_logarithm"),
    "logged counts": (lambda rng: np.log2(1 + counts(rng)), "logs", "scale_samples no_logarithm"),
    "methylation": (lambda rng: rng.beta(*rng.permuted([[2, 18]] * 200, axis=1).T, (60, 200)), "fractions", "logit"),
    "normal": (lambda rng: rng.normal(size=(60, 200)), "other", "no_logarithm"),
    "large normal": (lambda rng: rng.normal(1000, 50, (60, 200)), "other", "no_logarithm"),
    "heavy tails": (lambda rng: rng.standard_t(2, (60, 200)), "other", "no_logarithm"),
    "genotypes": (lambda rng: rng.integers(3, size=(60, 200)).astype(float), "other", "no_logarithm"),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_kind_of_values_decides_the_steps(rng, name):
    make, kind, steps = TABLES[name]
    X = make(rng)
    assert recognise_assay(X).kind == kind
    assert [part.step for part in fit_preprocessor(X, AUTO).preparation] == [*steps.split(), "limits"]
    assert not cautions(Task(X, CLASSES), AUTO)
    np.testing.assert_array_equal(preprocess(X, Steps(normalize="none").with_defaults())[1], X)


@pytest.mark.parametrize("make", [counts, lambda rng, effect: 2 ** logs(rng) * effect], ids=["depth", "loading"])
def test_a_level_that_follows_the_class_is_no_signal_and_is_named(rng, make):
    X = make(rng, np.where(CASE, 2, 1)[:, None])
    answer = evaluate(X).answer
    assert (answer["signal"] != "yes", answer["features_that_differ"]) == (True, 0)
    assert answer["preparation"][0]["step"] == "scale_samples"
    assert all(part["done"] and part["reason"] for part in answer["preparation"])
    (warning,) = (warning["message"] for warning in answer["warnings"] if warning["kind"] == "values")
    assert float(re.search(r"\d\.\d\d", warning)[0]) == pytest.approx(2, rel=0.15)
    assert evaluate(X, scale_samples=False).answer["signal"] == "yes"


def test_a_small_panel_keeps_a_rise_of_everything(rng):
    assert evaluate(2 ** (logs(rng, 15) + CASE[:, None])).answer["signal"] == "yes"


@pytest.mark.parametrize("normalize", ["auto", "logcpm"])
def test_a_few_abundant_genes_move_no_others(rng, normalize):
    X = counts(rng)
    X[:, :3] = rng.poisson(X.sum(axis=1, keepdims=True) * np.where(CASE, 0.4, 0.05)[:, None], (60, 3))
    values = preprocess(X, Steps(normalize=normalize).with_defaults())[1]
    assert abs(np.mean(values[CASE, 3:] - values[~CASE, 3:])) < 0.03
    by_total = preprocess(X, Steps(normalize="logcpm", scale_samples=False).with_defaults())[1]
    assert np.mean(by_total[CASE, 3:] - by_total[~CASE, 3:]) < -0.8


def test_effective_library_sizes_are_close_to_edgers(rng, tmp_path, run_r):
    X = with_markers(counts(rng, features=600), 100)
    np.savetxt(tmp_path / "counts", X.T)
    script = 'x <- as.matrix(read.table("counts")); cat(colSums(x) * edgeR::calcNormFactors(x))'
    theirs = np.array(run_r("edgeR", script, tmp_path).split(), float)
    np.testing.assert_allclose(fit_preprocessor(X, AUTO).depths(X), theirs, rtol=0.08)


@pytest.mark.parametrize("size", [None, 3])
def test_a_saved_model_scores_a_sample_alike_alone_and_at_any_loading(rng, tmp_path, size):
    table = frame(with_markers(2 ** logs(rng), 2))
    fitted = sievelab.fit(table, LABELS, size=size, out=tmp_path / "model.json")
    model = sievelab.load_model(tmp_path / "model.json")
    together = model.predict_proba(table)
    np.testing.assert_array_equal(together, fitted.predict_proba(table))
    np.testing.assert_array_equal(together[7], model.predict_proba(table.iloc[[7]])[0])
    np.testing.assert_allclose(model.predict_proba(table * 7), together, atol=1e-9)
    assert (len(model.feature_names), model.steps[-1].name) == ((23, "impute_mean") if size else (200, "quantiles"))


def test_a_panels_equation_gives_its_score_from_the_values_as_measured(rng):
    table, batches = frame(with_markers(counts(rng), 2)), np.array(["a", "a", "b", "b"] * 15)
    model = sievelab.fit(table, LABELS, batches=batches, size=3)
    text, sample, number = model.equation(), table.iloc[0].copy(), r"-?[\d.]+(?:e[-+]\d+)?"
    sample["g0"] *= 1e4
    ratios = sorted(np.log2(sample[name]) - float(x) for name, x in re.findall(rf"log2\((g\d+)\) - ({number})", text))
    x = np.log2(float(re.search(rf"log2\(({number}) \+ x\)", text)[1]) + sample / 2 ** np.mean(ratios[5:-5]))
    for low, name, high in re.findall(rf"({number}) <= (g\d+) <= ({number})", text):
        x[name] = np.clip(x[name], float(low), float(high))
    for name, formula in re.findall(r"(g\d+) = ([^;]+)", re.search("In batch 'a': (.*)", text)[1]):
        x[name] = eval(formula, {}, dict(x))
    score = eval(" ".join(text[len("score =") : text.index("probability")].split()), {}, dict(x))
    assert score == pytest.approx(np.log(np.divide(*model.predict_proba(sample, batches=["a"])[0, ::-1])), abs=1e-5)


@pytest.mark.parametrize("impute", ["auto", "detection_limit"])
def test_the_model_file_holds_no_samples_value(rng, tmp_path, impute):
    X = rng.uniform(1, 9, (60, 30)) + np.arange(30) / 3
    X[X < 4] = np.nan
    sievelab.fit(frame(X), LABELS, learner="ridge", impute=impute, out=tmp_path / "model.json")
    steps = json.loads((tmp_path / "model.json").read_text())["steps"]
    stored = [x for step in steps if step["kind"] != "impute_mean" for x in step.values() if isinstance(x, list)]
    assert len(stored) >= 5
    assert not (np.array(stored) * 256 % 1).any()


@pytest.mark.parametrize("make", [lambda rng: rng.normal(8, 1, (60, 200)), counts], ids=["normal", "counts"])
def test_new_samples_on_another_scale_are_noticed_behind_limits_and_quantiles(rng, make):
    table = frame(with_markers(make(rng), 2))
    model = sievelab.fit(table, LABELS)
    with warnings.catch_warnings(action="error"):
        model.predict(table)
    other = np.log2(1 + table) if make is counts else 2**table
    with pytest.raises(SievelabError, match="--adjust"):
        model.predict(other)
    with pytest.warns(UserWarning):
        model.predict(other, adjust=False)


def test_adjusting_a_cohort_undoes_a_shift_beyond_the_limits(rng):
    table = frame(with_markers(rng.normal(8, 1, (60, 50)), 1.3))
    model = sievelab.fit(table, LABELS)
    np.testing.assert_array_equal(model.predict(table + 100, adjust=True), model.predict(table))


def test_a_feature_that_training_hardly_saw_cannot_throw_a_prediction(rng):
    X = rng.normal(size=(60, 20))
    X[:, 1], y = 0.0002 * (np.arange(60) == X[:, 0].argmax()), X[:, 0] + 0.3 * rng.normal(size=60)
    model, new = sievelab.fit(X, y, outcome="continuous", learner="ridge"), X[:5].copy()
    new[0, 1] = 2
    with warnings.catch_warnings(action="ignore"):
        assert np.abs(model.predict(new, adjust=False)).max() < 2 * np.abs(y).max()


def test_a_small_batch_far_from_the_rest_is_adjusted_and_not_flattened(rng):
    X, far = rng.normal(size=(100, 50)), np.arange(100) < 4
    X[far] += 100
    values = preprocess(X, AUTO, np.where(far, "far", "near").tolist())[1]
    assert values[far].std(axis=0).mean() > 0.6


@pytest.mark.parametrize("size", [None, 1])
def test_a_wild_cell_is_named_and_does_not_hide_its_marker(rng, size):
    X = rng.normal(8, 1, (60, 100))
    X[:, 5] += 4 * CASE
    X[2, 5] *= 1000
    with pytest.warns(UserWarning, match="'g5'.*'s2'"):
        model = sievelab.fit(frame(X), LABELS, size=size)
    assert np.mean(model.predict(frame(X)) == LABELS) > 0.9
    assert model.panel_names[np.abs(model.panel_weights).argmax()] == "g5"


@pytest.mark.parametrize(
    ("table", "code", "is_code"),
    [
        *(("logs", code, True) for code in (-999, 9999, -99, -9, 0)),
        *(("genotypes", code, True) for code in (-9, 9)),
        *((table, code, True) for table in ("counts", "intensities") for code in (-1, -999)),
        *(("logs", floor, False) for floor in (1, -23.25, -10)),
        *((table, 0, False) for table in ("counts", "intensities", "less a background")),
        *(("less a background", value, False) for value in (-999, -99)),
        ("genotypes", -1, False),
        ("intensities", 100, False),
    ],
)
def test_a_sentinel_is_an_isolated_spike(rng, table, code, is_code):
    X = TABLES[table][0](rng)
    X[rng.random(X.shape) < 0.02] = code
    assert find_sentinels(X) == (code,) * is_code


def test_a_sentinel_is_missing_in_training_and_in_new_samples(rng):
    X = with_markers(rng.normal(8, 1, (60, 50)), 1.2)
    gaps = rng.random(X.shape) < 0.05
    coded, blank = frame(np.where(gaps, -999, X)), frame(np.where(gaps, np.nan, X))
    np.testing.assert_array_equal(*(sievelab.fit(table, LABELS).predict_proba(table) for table in (coded, blank)))


def on_off(rng):
    X = np.where(rng.random((60, 100)) < 0.05, np.nan, rng.normal(20, 1, (60, 100)))
    X[~CASE, :3] = np.nan
    return X


def test_absence_is_evidence_where_it_follows_the_outcome_within_batches(rng):
    X = on_off(rng)

    def undetected(outcome, batches=None):
        return np.flatnonzero(find_undetected(fit_preprocessor(X, AUTO, batches, outcome).steps, 100)).tolist()

    assert undetected(CLASSES) == undetected(CLASSES, ["a"] * 30 + ["b"] * 30) == [0, 1, 2]
    assert undetected(CLASSES.take(rng.permutation(60))) == []
    batch = CASE ^ (np.arange(60) < 6)
    X[:, :3] = np.where(batch[:, None], 20.0, np.nan)
    assert (undetected(CLASSES), undetected(CLASSES, list(map(str, batch)))) == ([0, 1, 2], [])


def test_gaps_among_the_low_features_are_filled_low(rng):
    X = logs(rng, 80)
    missing = X < 18
    fitted, values = preprocess(np.where(missing, np.nan, X), AUTO)
    assert (values[missing[:, fitted.features]] <= 18).all()


def test_a_gap_in_a_feature_far_above_the_limit_is_not_taken_as_undetected(rng):
    X = logs(rng)
    X[X < 18] = np.nan
    X[:, 0] = rng.normal(24, 0.7, 60)
    X[5, 0] = np.nan
    undetected = find_undetected(fit_preprocessor(X, AUTO, None, CLASSES).steps, 200)
    assert not undetected[0] and undetected[np.isin(np.isnan(X).sum(axis=0), range(10, 50))].all()


@pytest.mark.parametrize("shift", [0, 3])
def test_gaps_do_not_bring_back_a_loading_that_follows_the_classes(rng, shift):
    X = logs(rng, 300) - CASE[:, None]
    X[:, :3] = rng.normal(22, 0.7, (60, 3)) + (shift - 1) * CASE[:, None]
    X[X + rng.normal(0, 0.4, X.shape) < 17.3] = np.nan
    answer = evaluate(2**X).answer
    assert (answer["signal"] == "yes") == (answer["adaptive"]["auc"]["value"] > 0.7) == bool(shift)
    assert fit_preprocessor(2**X, AUTO, None, CLASSES).features.size < 250
    assert fit_preprocessor(2**X, AUTO, None, CLASSES.take(rng.permutation(60))).features.size > 270


def test_absence_is_still_evidence_beside_a_loading_that_follows_the_classes(rng):
    X = logs(rng, 300) - 0.3 * CASE[:, None]
    X[:, 0] = rng.normal(18, 0.5, 60) - 5 * ~CASE
    X[X < 17.3] = np.nan
    kept = fit_preprocessor(2**X, AUTO, None, CLASSES).features
    assert kept[0] == 0 and kept.size < 250


def test_a_failed_library_is_named_and_one_without_references_is_not_scored(rng):
    X = with_markers(counts(rng), 3)
    model, shallow = sievelab.fit(frame(X), LABELS, size=3), X.copy()
    shallow[7] = rng.binomial(X[7].astype(int), 0.03)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for new in (X, shallow):
            model.predict(frame(new))
    assert [str(own.message).startswith("'s7'") for own in caught if "deep" in str(own.message)] == [True]
    references = [name for name in model.feature_names if name not in model.panel_names]
    with pytest.raises(sievelab.SievelabError):
        model.predict(frame(X).assign(**dict.fromkeys(references[1:], np.nan)))


def test_a_column_that_a_file_lacks_is_not_taken_as_undetected(rng):
    X = on_off(rng)
    X[~CASE, :10] = np.nan
    table, new = frame(X), frame(X + rng.normal(0, 0.1, X.shape))
    model, ill = sievelab.fit(table, LABELS, learner="ridge"), new[CASE]
    measured, lacking, empty = (scores(model, x).mean() for x in (ill, ill.drop(columns="g0"), ill.assign(g0=np.nan)))
    assert measured > lacking > empty
    cohorts = (new.drop(columns="g0"), new.assign(g0=np.nan))
    lacking, empty = (evaluate(X, test=(cohort, LABELS)).predictions for cohort in cohorts)
    lacking, empty = (x[x["split"].isna()].query("learner == 'ridge' and method == 'none'") for x in (lacking, empty))
    assert lacking["decision"].mean() > empty["decision"].mean()


def test_an_impossible_outcome_is_left_out_and_named(rng):
    X = rng.normal(size=(60, 30))
    y = 25 + 2 * X[:, 0] + rng.normal(0, 0.5, 60)
    y[7] = 999
    answer = evaluate(X, y, outcome="continuous").answer
    assert answer["signal"] == "yes"
    assert any("'s7'" in warning["message"] for warning in answer["warnings"])
    assert sievelab.fit(X, y, outcome="continuous", impute="mean").provenance["samples"] == 60


@pytest.mark.parametrize("code", [-9, 999])
def test_a_code_in_a_covariate_or_an_outcome_is_missing(rng, code):
    X, age, y = frame(rng.normal(size=(60, 10))), rng.uniform(20, 80, 60), rng.normal(27, 4, 60)
    predicted = []
    for mark in (code, np.nan):
        age[:8], y[50:] = mark, mark
        model = sievelab.fit(X, y, outcome="continuous", covariates={"age": age})
        predicted.append(model.predict(X, covariates={"age": age}))
    np.testing.assert_array_equal(*predicted)


def test_a_skewed_outcome_is_possible(rng):
    draws = [np.exp(rng.normal(0, 1.5, 60)) for _ in range(200)] + [rng.normal(size=15) for _ in range(200)]
    assert sum(find_impossible(y).any() for y in draws) <= 3


def test_sparse_counts_are_prepared_like_dense_ones(rng):
    X = with_markers(counts(rng), 3)
    dense, kept = (sievelab.fit(values, LABELS, learner="svm") for values in (X, sparse.csr_matrix(X)))
    np.testing.assert_array_equal(dense.weights, kept.weights)
    np.testing.assert_array_equal(dense.predict(sparse.csr_matrix(X)), dense.predict(X))


def test_quantiles_keep_the_order_and_even_out_skew(rng):
    X = rng.exponential(size=(200, 3)) - 1
    values = preprocess(X, replace(Steps(), quantiles=True))[1]
    np.testing.assert_array_equal(values.argsort(axis=0), X.argsort(axis=0))
    assert np.abs(values - X.argsort(axis=0).argsort(axis=0) / 200).max() < 0.35
