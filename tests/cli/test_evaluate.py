"""`sievelab evaluate`. tests/workflow/test_evaluate.py runs it under Snakemake."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import roc_auc_score

import sievelab
from sievelab import load_model
from sievelab.cli.main import main
from sievelab.evaluation.inputs import Inputs
from sievelab.locations import WORKFLOW_ROOT

EXAMPLES = WORKFLOW_ROOT / "examples"
EXAMPLE = [EXAMPLES / "expression.csv", "--labels", EXAMPLES / "samples.csv", "--label", "diagnosis"]


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    """Without a folder, as the figures would take most of the time. test_outputs.py is about that."""
    found = []

    def in_memory(path, out, **options):
        found.append(sievelab.evaluate(path, **options))
        return found[-1]

    def run(*words):
        main(["evaluate", "--splits", "10", "--cores", "1", "--out", "out", *map(str, words)])
        kinds = [warning["kind"] for warning in found[-1].answer["warnings"]]
        return SimpleNamespace(answer=found[-1].answer, warnings=kinds, model=found[-1].model, **found[-1].tables)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sievelab.cli.evaluate.evaluate", in_memory)
    return run


def write(path, X, y, names=None, **info):
    frame = pd.DataFrame(X, columns=names or [f"g{column}" for column in range(X.shape[1])])
    labels = y if isinstance(y, list) else np.where(y > 0, "case", "control")
    frame.assign(label=labels, **info).rename(index=lambda row: f"s{row}").to_csv(path, index_label="id")
    return [path, "--label", "label"]


def test_a_few_strong_features_are_found_and_selection_helps(evaluate, sample, capsys):
    X, y = sample(80, 1000, shift=1.5)
    X[:, 1] *= -1
    X[0, 5] = np.nan
    found = evaluate(*write("data.csv", X, y), "--methods", "pc")
    assert (found.answer["signal"], found.answer["selection"]) == ("yes", "helps")
    said = capsys.readouterr().out
    assert len(said.splitlines()) <= 24 and all(name in said for name in found.answer["model"]["features"])
    top = found.features.head(2).set_index("feature")
    assert top["higher_in"].to_dict() == {"g0": "case", "g1": "control"}
    assert top["frequency_pc"].tolist() == [1, 1]
    assert set(found.discoveries["feature"][:2]) == set(found.differences["feature"][:2]) == {"g0", "g1"}
    assert found.comparison["risk"].tolist() == pytest.approx(
        found.evaluation.groupby("method")["risk"].mean().tolist()
    )


def test_shuffled_labels_show_no_signal(evaluate, shared):
    folder = shared / "formats/golub_kaggle"
    labels = pd.read_csv(folder / "actual.csv")
    labels.assign(cancer=np.random.default_rng(0).permutation(labels["cancer"])).to_csv("shuffled.csv", index=False)
    found = evaluate(folder / "data_set_ALL_AML_train.csv", "--labels", "shuffled.csv")
    assert found.answer["signal"] != "yes"
    assert found.answer["selection"] != "helps"


def test_eight_samples_of_counts_are_too_few(evaluate, shared):
    folder = shared / "formats/airway_counts"
    airway = [folder / "airway_scaledcounts.csv", "--labels", folder / "airway_metadata.csv", "--label", "dex"]
    found = evaluate(*airway, "--group", "celltype", "--normalize", "logcpm", "--splits", 4)
    assert (found.answer["signal"], found.answer["selection"]) == ("cannot_tell", "cannot_tell")
    assert found.warnings == ["splits"]
    assert set(found.learners["test_size"]) == {2}
    assert len(found.differences) > 500


def test_raw_counts_are_scaled_and_the_answer_says_so(evaluate, capsys):
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.lognormal(3, 2.5, 300), (20, 300))
    found = evaluate(*write("counts.csv", counts, np.tile([1, -1], 10)), "--splits", 2)
    assert found.answer["preparation"][1]["done"].removesuffix(".") in " ".join(capsys.readouterr().out.split())
    assert [part["step"] for part in found.answer["preparation"][:2]] == ["scale_samples", "log"]
    assert found.warnings == ["splits"]


@pytest.mark.parametrize(
    ("flags", "size_by", "calibrated"),
    [("", "cv", True), ("--size-rule auto --threshold margin", "radius_margin", False)],
)
def test_the_papers_size_rule_and_threshold_stay_by_flag(evaluate, sample, flags, size_by, calibrated):
    found = evaluate(*write("data.csv", *sample(30, 100)), "--methods", "pc", "--splits", 2, *flags.split())
    assert set(found.evaluation["size_by"]) == {"method", size_by}
    assert set(found.evaluation["brier"].notna()) == {calibrated}


def test_a_batch_that_passes_for_the_class(evaluate, sample):
    X, y = sample(80, 100, informative=0)
    batch = np.r_[np.arange(40) < 34, np.arange(40) < 6]
    data = write("data.csv", X + 2 * batch[:, None], y, lab=np.where(batch, "north", "south"))
    unadjusted = evaluate(*data, "--batch", "none")
    assert len(unadjusted.differences) > 90
    assert {"batch", "confounding"} & set(unadjusted.warnings)
    adjusted = evaluate(*data)
    assert adjusted.differences.empty
    assert adjusted.answer["signal"] != "yes"
    entirely = evaluate(*write("data.csv", X + y[:, None], y, lab=y), "--batch", "lab", "--splits", 2)
    assert (entirely.answer["signal"], entirely.warnings[0]) == ("cannot_tell", "batch")


@pytest.mark.parametrize(("flags", "classes"), [(["--positive", "a"], {"A", "not A"}), ([], {"A", "B", "C"})])
def test_a_cohort_is_aligned_by_name(evaluate, sample, flags, classes):
    X, y = sample(90, 60, shift=3)
    labels = ["A" if label > 0 else "BC"[row % 2] for row, label in enumerate(y)]
    X[:, 2:4] += 8 * (np.array(labels) == "C")[:, None]
    write("cohort.csv", X[60:20:-1, ::-1], labels[60:20:-1], [f"g{column}" for column in range(59, -1, -1)])
    kept = np.r_[:21, 61:90]
    found = evaluate(
        *write("data.csv", X[kept], [labels[row] for row in kept]), "--test", "cohort.csv", "--splits", 2, *flags
    )
    assert found.answer["cohort"]["risk"]["value"] == 0
    assert set(found.predictions.query("split.isna()")["truth"]) == classes


def test_plugins_and_scores_are_methods(evaluate):
    found = evaluate(*EXAMPLE, "--configfile", "examples/plugins.yaml", "--methods", "quantile_gap,snr", "--splits", 2)
    assert found.comparison["method"].tolist() == ["none", "quantile_gap", "snr"]
    assert found.comparison["stability_top_10"][1:].notna().all()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--methods", "rfee"], "unknown method 'rfee'; did you mean 'rfe'"),
        (["--size", "99999"], "99,999 .* 400"),
        (["--group", "patent"], "patent"),
        (["--group", "batch"], "too few groups to split: 2"),
        (["--positive", "ill"], "no class 'ill'"),
        (["--test", "absent.csv"], "absent.csv"),
        (["--test", EXAMPLE[0], "--test-labels", EXAMPLE[2]], "is not independent"),
        (["--test", EXAMPLE[0]], "gives it the training samples' labels"),
        (["--test-labels", EXAMPLE[2]], "no cohort"),
        (["--annotation", "other.csv"], "other.csv: names none of the features"),
        (["--configfile", "other.csv"], "should be a mapping"),
        (["--out", "other.csv"], "other.csv: is not a folder"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    Path("other.csv").write_text("probe,symbol\nx1,A\nx2,B\n")
    with pytest.raises(SystemExit, match=message):
        main(["evaluate", "--out", "out", *map(str, [*EXAMPLE, *words])])
    assert not Path("out").exists()


@pytest.mark.parametrize("words", ["--splits 1000000000", "--splits 1", "--size 0", "--class-weight -1", "--seed x"])
def test_impossible_numbers_are_refused_before_any_file_is_read(words, capsys):
    with pytest.raises(SystemExit):
        main(["evaluate", "absent.csv", "--out", "out", *words.split()])
    assert f"argument {words.split()[0]}" in capsys.readouterr().err


def test_the_papers_selectors_run_only_when_named(evaluate, sample):
    data = write("data.csv", *sample(30, 40))
    default, paper = evaluate(*data, "--splits", 2), evaluate(*data, "--splits", 2, "--methods", "paper")
    assert default.comparison.empty and set(default.learners["learner"]) == {"adaptive", "ridge"}
    assert paper.comparison["method"].tolist() == ["none", "pc", "wr", "rfe", "lpsvm", "arom"]
    assert default.answer == paper.answer


@pytest.mark.parametrize("outcome", ["classes", "continuous"])
def test_a_plugin_may_have_the_name_of_a_row_of_the_report(evaluate, sample, outcome):
    X, y = sample(40, 20, shift=1.5)
    names = ["clinical", "guess", "combined", "panel_2"]
    Path("my.yaml").write_text(yaml.safe_dump({"method_definitions": {name: {"use": "pc"} for name in names}}))
    data = write("data.csv", X, list(y + (outcome == "continuous") * X[:, 9]), age=np.arange(40) % 7 + 0.5)
    flags = [*data, "--outcome", outcome, "--covariates", "age", "--splits", 2]
    found = evaluate(*flags, "--configfile", "my.yaml", "--methods", ",".join(names))
    assert set(found.comparison["method"]) == {"none", *names}
    assert found.answer == evaluate(*flags).answer


def test_no_name_steers_the_terminal(evaluate, sample, capsys):
    X, y = sample(40, 5, shift=2)
    data = write("data.csv", X, y, [f"g{column}\x1b[2J\x9b\x07" for column in range(5)])
    evaluate(*data, "--splits", 2, "--size", 2)
    main(["fit", *data, "--size", "2", "--out", "model.json"])
    with pytest.raises(SystemExit) as stop:
        main(["fit", "\x1b[2J.csv", "--out", "model.json"])
    said = "".join([*capsys.readouterr(), str(stop.value)])
    assert "g0\\x1b[2J" in said and not {"\x1b", "\x9b", "\x07"} & set(said)


def test_negative_values_are_not_counts(evaluate, sample):
    with pytest.raises(SystemExit, match=r"sample 's0', feature 'g\d+' is -.*never negative"):
        evaluate(*write("data.csv", *sample(20, 30)), "--normalize", "logcpm")


def test_a_sparse_file_too_wide_for_memory_is_refused(evaluate, monkeypatch):
    rows = [f"{row % 2} " + " ".join(f"{100 * row + column}:1" for column in range(1, 101)) for row in range(500)]
    Path("wide.svm").write_text("\n".join(rows))
    monkeypatch.setattr("resource.getrlimit", lambda _: (10**9, 10**9))
    with pytest.raises(SystemExit, match=r"500 samples x 50,000 features takes about \d\.\d GB"):
        evaluate("wide.svm")


def test_a_file_is_read_again_when_its_content_changes_and_only_then(tmp_path):
    def recipe(text):
        (tmp_path / "a.cls").write_text(text)
        return Inputs.of(tmp_path / "a.gct", {}, {}, ()).describe_files()

    assert recipe("0 1") == recipe("0 1") != recipe("1 0")


@pytest.mark.parametrize("flags", ["--method rfe --class-weight 3 --size-rule cv", "--method bh --group patient --log"])
def test_evaluate_select_and_predict_fit_the_same(evaluate, sample, flags):
    (X, y), (U, v) = sample(48, 60, informative=6, shift=0.8), sample(200, 60, seed=1, informative=6, shift=0.3)
    data = write("data.csv", X, y, patient=[f"p{row // 2}" for row in range(48)])
    write("new.csv", U, v, patient=[f"q{row}" for row in range(200)])
    found = evaluate(*data, "--test", "new.csv", "--splits", 2, *flags.replace("--method", "--methods").split())
    main(["select", *data, *flags.split(), "--out", "features.csv"])
    main(["predict", *data, *flags.split(), "--learner", "svm", "--unlabeled", "new.csv", "--out", "labels.csv"])
    on_cohort = found.comparison.iloc[-1]
    assert on_cohort["size"] == pd.read_csv("features.csv")["selected"].sum() > 0
    assert on_cohort["auc"] == pytest.approx(roc_auc_score(v, pd.read_csv("labels.csv")["decision"]))


def test_the_recommended_panel_is_what_fit_writes(evaluate, sample):
    data = write("data.csv", *sample(40, 30, informative=3, shift=1))
    found = evaluate(*data, "--size", 3, "--splits", 2)
    main(["fit", *data, "--size", "3", "--out", "model.json"])
    assert load_model("model.json").equation() == found.model.equation()


def test_the_stored_predictions_give_the_errors(evaluate, sample):
    found = evaluate(*write("data.csv", *sample(40, 30)), "--splits", 3, "--methods", "pc")
    assert not found.predictions.duplicated(["sample", "split", "method", "learner"]).any()
    svm = found.predictions.query("learner == 'svm'")
    errors = (svm["label"] != svm["truth"]).groupby([svm["method"], svm["split"]]).mean()
    assert errors.tolist() == pytest.approx(found.evaluation["risk"].tolist())
