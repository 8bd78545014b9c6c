"""`sievelab select` and `sievelab predict`, from files to tables."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.datasets import dump_svmlight_file
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from sievelab import RFESelector, TransductiveSVC
from sievelab.cli.main import main
from sievelab.learners.svm import Learner
from sievelab.methods.registry import BUILT_IN
from sievelab.methods.rfe import rank_by_elimination
from sievelab.pipeline.pipeline import Pipeline
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        (tmp_path / "out.csv").unlink(missing_ok=True)
        main([*command.split(), *([] if "--out" in command else ["--out", "out.csv"])])
        return pd.read_csv("out.csv")

    return run


def save(name, X, y=None):
    table = X if y is None else X.assign(status=np.where(y > 0, "ill", "healthy"))
    table.rename_axis("sample").to_csv(name)


@pytest.fixture
def files(run, sample):
    """Training values and labels, and new values, saved as train.csv and (columns reversed) new.csv."""
    (X, y), U = sample(40, 30, shift=1.2), sample(20, 30, seed=1, shift=1.2)[0]
    X, U = (pd.DataFrame(3 * part + 20).add_prefix("g").add_prefix("s", axis=0) for part in (X, U))
    save("train.csv", X, y)
    save("new.csv", U.iloc[:, ::-1])
    return X, y, U


SELECT, PREDICT = "select train.csv --label status", "predict train.csv --label status --unlabeled new.csv"


def test_a_ranking_lists_every_feature(run, files):
    X, y, _ = files
    table = run(f"{SELECT} --method ttest --size 3")
    t = pd.Series(stats.ttest_ind(X[y > 0], X[y < 0], equal_var=False).statistic, X.columns)
    t = t.sort_values(key=abs, ascending=False)
    assert list(table) == ["feature", "rank", "selected", "score", "weight", "higher_in"]
    assert list(table["feature"]) == list(t.index)
    assert list(table["rank"]) == list(range(1, 31))
    assert list(table["selected"]) == list(table["weight"].notna()) == [True] * 3 + [False] * 27
    assert list(table["higher_in"]) == list(np.where(t > 0, "ill", "healthy"))
    np.testing.assert_allclose(table["score"], t.abs())


def test_a_set_comes_with_its_evidence_and_symbols(run, files, tmp_path):
    X, y, _ = files
    (tmp_path / "genes.csv").write_text("probe,symbol\ng0,=A1\ng1,SEPT2\n")
    table = run(f"{SELECT} --method bh --param fdr=1e-3 --annotation genes.csv")
    assert dict(zip(table["feature"], table["symbol"], strict=True)) == {"g0": "'=A1", "g1": "SEPT2"}
    np.testing.assert_allclose(table["p_value"], sorted(stats.ttest_ind(X[y > 0], X[y < 0]).pvalue[:2]))


@pytest.mark.parametrize("rare", [True, False])
def test_rare_features_in_a_small_class_are_not_listed_by_chance(run, rare):
    rng, y = np.random.default_rng(0), np.arange(100) < 10
    X = (rng.random((100, 1000)) < 0.04).astype(float) if rare else rng.normal(size=(100, 1000))
    X[:, 0] += 3 * y
    save("train.csv", pd.DataFrame(X).add_prefix("g").add_prefix("s", axis=0), y)
    listed = run(f"{SELECT} --method moderated").query("selected")["feature"]
    assert listed[0] == "g0"
    assert len(listed) <= 2
    assert (len(run(f"{SELECT} --method moderated --param robust=false").query("selected")) > 2) == rare


@pytest.mark.parametrize("flag", ["", "--transductive"])
def test_the_empty_set_is_explained_and_predicts_the_majority(run, files, capsys, flag):
    save("train.csv", files[0], np.where(np.arange(40) % 4, 1, -1))
    table = run(f"{SELECT} --method fdr --param fdr=0.001")
    assert table.empty and "p_value" in table
    assert "valid result" in capsys.readouterr().err
    assert set(run(f"{PREDICT} --method fdr --param fdr=0.001 {flag}")["label"]) == {"ill"}


def test_predictions_are_a_pipelines(run, files):
    X, y, U = files
    weights = {1: 3}
    selector = RFESelector(0.5, 4, class_weight=weights)
    pipeline = make_pipeline(StandardScaler(), selector, SVC(kernel="linear", tol=1e-9, class_weight=weights)).fit(X, y)
    save("new.csv", U[selector.get_feature_names_out(X.columns)[::-1]])  # The other features are not needed.
    table = run(f"{PREDICT} --method rfe --param step=0.5 --size 4 --class-weight 3 --threshold margin")
    assert list(table["sample"]) == list(U.index)
    assert list(table["label"]) == list(np.where(pipeline.predict(U) > 0, "ill", "healthy"))
    np.testing.assert_allclose(table["decision"], pipeline.decision_function(U), atol=1e-4)


def test_transduction_is_the_estimators(run, files):
    X, y, U = files
    Z, V = (StandardScaler().fit(X).transform(part) for part in (X, U))
    expected = TransductiveSVC(positive_fraction=0.3).fit(Z, y, X_unlabeled=V).decision_function(V)
    np.testing.assert_allclose(
        run(f"{PREDICT} --transductive --positive-fraction 0.3")["decision"], expected, atol=0.01
    )
    assert np.abs(run(PREDICT)["decision"] - expected).max() > 0.5


def test_labels_in_the_new_file_change_nothing(run, files):
    expected = run(f"{PREDICT} --transductive")
    save("new.csv", files[2], np.tile([1, -1], 10))
    pd.testing.assert_frame_equal(run(f"{PREDICT} --transductive"), expected)


def test_a_missing_value_is_the_training_mean(run, files):
    X, _, U = files
    save("new.csv", U.assign(g1=X["g1"].mean()))
    expected = run(f"{PREDICT} --method pc --size 5")
    save("new.csv", U.assign(g1=np.nan))
    pd.testing.assert_frame_equal(run(f"{PREDICT} --method pc --size 5"), expected)


@pytest.mark.parametrize(("flag", "warned"), [("", True), ("--normalize logcpm", False)])
def test_another_scale_is_warned_of_or_normalised(run, files, capsys, flag, warned):
    expected = run(f"{PREDICT} {flag}")
    save("new.csv", 10 * files[2])
    same = np.allclose(run(f"{PREDICT} {flag} --no-adjust")["decision"], expected["decision"])
    assert ("another scale" in capsys.readouterr().err) == warned != same


def test_a_new_batch_is_adjusted_by_its_own_samples(run, files, capsys):
    X, y, U = files
    save("train.csv", X.assign(lab=np.tile(["a", "b"], 20)), y)
    expected = run(f"{PREDICT} --batch lab --method pc --size 5")
    save("new.csv", U + 50)
    pd.testing.assert_frame_equal(run(f"{PREDICT} --batch lab --method pc --size 5"), expected)
    assert "adjusted by themselves" in capsys.readouterr().err


def test_the_batches_of_new_samples_are_found_in_the_label_file(run, files, capsys):
    X, y, U = files
    U = U[:10].add_prefix("new_", axis=0)
    labs = pd.Series(np.tile(["a", "b"], 25), [*X.index, *U.index])
    save("train.csv", X.assign(lab=labs), y)
    save("new.csv", U.assign(lab=labs))
    expected = run(f"{PREDICT} --batch lab")
    save("labels.csv", labs.to_frame("lab"), np.append(y, np.ones(10)))
    save("train.csv", X)
    save("new.csv", U)
    pd.testing.assert_frame_equal(run(f"{PREDICT} --batch lab --labels labels.csv"), expected)
    assert "adjusted by themselves" not in capsys.readouterr().err


def test_repeats_of_a_patient_are_no_further_evidence(run, files):
    X, y, _ = files
    expected = run(f"{SELECT} --method bh --threshold margin")
    twice = pd.concat([X - 1, (X + 1).add_prefix("again_", axis=0)])
    save("train.csv", twice.assign(patient=[*X.index, *X.index]), np.tile(y, 2))
    assert len(expected) > 0
    pd.testing.assert_frame_equal(run(f"{SELECT} --method bh --threshold margin --group patient"), expected)


def test_a_numeric_copy_of_the_label_is_left_out_and_named(run, files, capsys):
    X, y, _ = files
    run(f"{SELECT} --method pc")
    assert "--keep" not in capsys.readouterr().err
    save("train.csv", X.assign(dx_code=(y > 0) + 1), y)
    run(f"{SELECT} --method pc")
    assert "--keep dx_code" in capsys.readouterr().err
    assert "dx_code" not in pd.read_csv("out.csv")["feature"].tolist()


# One takes no classes. The draws of the others depend on the number of columns, and a sparse file lacks the empty one.
UNLIKE_WHEN_SPARSE = ("cox_score", "random", "forest_importance")


@pytest.mark.parametrize(
    "method", [*(name for name in BUILT_IN if name not in UNLIKE_WHEN_SPARSE), "none --transductive --log"]
)
def test_a_sparse_file_gives_what_a_dense_one_does(run, files, method):
    X, y, U = files
    X, U = ((part - 21).clip(0).round(2).set_axis([f"V{j + 1}" for j in range(30)], axis=1) for part in (X, U))
    X["V9"] = 0.0
    save("train.csv", X, y)
    save("new.csv", U)
    dump_svmlight_file(X, y, "train.svm", zero_based=False)
    dump_svmlight_file(U, np.zeros(20), "new.svm", zero_based=False)
    rankers = ("pc", "forward", "wr", "rfe", "mrmr", "relieff", "stability_lasso", "variance")
    size = "--size 6" if method in rankers or "scores" in BUILT_IN[method.split()[0]].use else ""
    size += " --learner svm"
    dense = run(f"{PREDICT} --method {method} {size}")
    held_sparse = run(f"predict train.svm --unlabeled new.svm --method {method} {size}")
    np.testing.assert_allclose(held_sparse["decision"], dense["decision"], atol=0.01 if "--" in method else 1e-6)


def test_a_sparse_file_stays_sparse(run):
    X = sparse.random_array((600, 20_000), density=0.003, rng=0).tocsr()
    dump_svmlight_file(X[:300], np.arange(300) % 2, "train.svm", zero_based=False)
    dump_svmlight_file(X[300:], np.zeros(300), "new.svm", zero_based=False)
    command = "predict train.svm --unlabeled new.svm --n-features 20000 --method bns --size 9000 --transductive"
    run(command)  # Loading the compiled code takes memory too.
    tracemalloc.start()
    rows = len(run(command))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (rows, peak < 8 * 300 * 9000) == (300, True)


@pytest.mark.parametrize("stored", [np.asarray, sparse.csc_array])
def test_the_final_fit_matches_scikit_learn(sample, stored):
    (X, y), learner = sample(30, 50), Pipeline("rfe", rank_by_elimination, learner=Learner(C=0.1), size_rule=12)
    X = np.maximum(X, 0) * np.arange(1, 51)
    fit = learner.fit(Task(stored(X), Classes.of_signs(y)), np.random.default_rng(0))
    kept = X[:, fit.selection.features]
    peer = make_pipeline(StandardScaler(), SVC(kernel="linear", C=0.1, tol=1e-9)).fit(kept, y)
    np.testing.assert_allclose(fit.predict_values(stored(kept), {}).decisions, peer.decision_function(kept), atol=1e-5)
    np.testing.assert_allclose(fit.model.weights, peer[-1].coef_[0], atol=1e-5)


def test_a_plugin_beside_its_config(run, files, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/mine.py").write_text("def first(X, y, k): return range(k)")
    (tmp_path / "lab/mine.yaml").write_text("method_definitions: {first: {use: 'mine.py:first', params: {k: 1}}}")
    assert set(run(f"{SELECT} --configfile lab/mine.yaml --method first --param k=2")["feature"]) == {"g0", "g1"}
    with pytest.raises(SystemExit, match=r"method 'first' failed on train.csv: TypeError.*mine.py, line 1"):
        run(f"{SELECT} --configfile lab/mine.yaml --method first --param k=two")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (f"{SELECT} --method rfee --param step=1", "unknown method 'rfee'; did you mean 'rfe'"),
        (f"{SELECT} --method rfe --param stepp=1", "stepp: unknown parameter; did you mean 'step'"),
        (f"{SELECT} --method rfe --param C=-1", "C must be a positive number"),
        (f"{SELECT} --method lpsvm --size 3", "leave out --size"),
        (f"{SELECT} --method pc --out train.csv", "is one of the inputs"),
        (f"{SELECT} --method pc --out .", "is a folder"),
        (f"{PREDICT} --positive-fraction 0.5", "needs --transductive"),
        (PREDICT, "new.csv: .*'g0'"),
        (f"{SELECT} --method pc --size 99999", "--size 99,999"),
        (f"{SELECT} --method rfe --param step", "--param"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(run, files, tmp_path, command, complaint):
    save("new.csv", files[2].iloc[:, 7:])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SystemExit, match=complaint):
        run(command)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
