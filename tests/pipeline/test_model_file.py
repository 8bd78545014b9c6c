import json
import re
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from scipy.special import expit
from scipy.stats import rankdata

from sievelab import SievelabError, load_model
from sievelab.learners import ridge, svm
from sievelab.learners.parts.model import Model
from sievelab.loading import load
from sievelab.methods.none import keep_everything
from sievelab.methods.registry import BUILT_IN
from sievelab.pipeline import model_format
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.model_format import _checksum
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps
from sievelab.task.outcomes import Classes, Continuous, Survival
from sievelab.task.outcomes.continuous import Identity
from sievelab.task.outcomes.survival import Breslow
from sievelab.task.task import Task

NAMES = tuple(f"g{j}" for j in range(12))
STEPS = [
    Steps(),
    Steps(log=True, most_variable=8, impute="detection_limit"),
    *(Steps(normalize=kind) for kind in ("logcpm", "clr", "rank")),
    Steps(normalize="rank", impute="detection_limit"),
]


def study(seed=0, classes=2, gaps=False, batches=False, size=48):
    rng = np.random.default_rng(seed)
    codes, site = np.arange(size) % classes, np.arange(size) // 6 % 2
    X = 100 * np.exp(0.2 * (rng.normal(size=(size, 12)) + 2 * np.eye(12)[codes] + batches * site[:, None]))
    X[:, 2:][rng.random((size, 10)) < 0.05 * gaps] = np.nan
    return Task(
        X,
        Classes(codes, ("no", "yes", "maybe")[:classes]),
        "/home/someone/study.csv",
        NAMES,
        batches=tuple(np.array(["a", "b"])[site].tolist()) if batches else None,
        covariates={"age": rng.normal(60 + 3 * codes, 8), "sex": rng.choice(["f", "m"], size)},
    )


def locked(task, steps=STEPS[0], learner=None, predictors="features", size=4, **more):
    weight = (1.0, 2.0) if len(task.classes) == 2 else "balanced"
    learner = learner or ridge.Learner(class_weight=weight)
    pipeline = Pipeline(
        "pc", load(BUILT_IN["pc"].use), {}, learner, size, 1, weight, steps=steps, predictors=predictors
    )
    fitted = pipeline.fit(task, np.random.default_rng(0))
    return LockedModel.of(task, pipeline, fitted, **more), fitted


def frame(task):
    return pd.DataFrame(task.X, columns=NAMES).assign(**task.covariates)


def reloaded(model, folder):
    model.save(folder / "model.json")
    return load_model(folder / "model.json")


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 99),
    classes=st.sampled_from([2, 3]),
    steps=st.sampled_from(STEPS),
    batches=st.booleans(),
    predictors=st.sampled_from(["features", "both", "covariates"]),
)
def test_a_saved_model_predicts_as_its_pipeline_alone_or_in_a_crowd(
    tmp_path_factory, seed, classes, steps, batches, predictors
):
    new = study(seed + 100, classes, True, batches, size=12)
    model, fitted = locked(study(seed, classes, True, batches), steps, predictors=predictors)
    model, expected = reloaded(model, tmp_path_factory.mktemp("model")), fitted.predict(new)
    table = frame(new)[[*model.covariate_names, *model.feature_names[::-1]]]
    probabilities = model.predict_proba(table, batches=new.batches)
    np.testing.assert_allclose(probabilities, expected.probabilities, atol=1e-9)
    assert model.predict(table, batches=new.batches).tolist() == [new.classes[code] for code in expected.codes]
    alone = model.predict_proba(table.iloc[7], batches=new.batches and new.batches[7:8])
    np.testing.assert_array_equal(alone[0], probabilities[7])


def test_the_file_alone_gives_the_probabilities(tmp_path):
    model = reloaded(locked(study(batches=True), Steps(normalize="rank"), predictors="both")[0], tmp_path)
    file, new = json.loads((tmp_path / "model.json").read_text()), frame(study(1))
    steps = {step["kind"]: step for step in file["steps"]}
    assert list(steps) == ["normalize", "keep", "batches", "impute_mean"]
    ranks = new[file["feature_names"]].transform(lambda x: (rankdata(x, "min") - 1) / x.size, axis=1)
    batches, b = steps["batches"], steps["batches"]["names"].index("b")
    values = (ranks.iloc[:, steps["keep"]["columns"]] - batches["centres"][b]) * batches["factors"][b] + batches["mean"]
    for term in file["coding"]["terms"]:
        column = new[term["covariate"]]
        values[term["covariate"]] = (column if term["level"] is None else column == term["level"]) - term["mean"]
    scores = file["offset"] + values @ file["weights"]
    np.testing.assert_allclose(model.predict_proba(new, batches=["b"] * 48)[:, 1], expit(scores))
    np.testing.assert_array_equal(
        model.predict(new, batches=["b"] * 48) == "yes", scores > file["link"]["thresholds"][0]
    )
    assert expit(file["link"]["thresholds"][0]) == pytest.approx(1 / 3)


def by_equation(text, sample, batch):
    """The score of one sample, by doing what the text says."""
    text = re.sub(r"\['sex' is '.'\]", "sex", text).replace("['age']", "age")
    score, _, preparation = text.partition("probability")
    values = {name: float(sample[name]) for name in (*NAMES, "age")}
    values["sex"] = float(sample["sex"] == "m")
    for line in map(str.strip, preparation.splitlines()):
        when, _, assignments = line.partition(": ")
        if "log2(1 + x)" in line:
            values |= {name: np.log2(1 + values[name]) for name in NAMES}
        elif when in (f"In batch {batch!r}", "Where missing"):
            for name, _, formula in (part.partition(" = ") for part in assignments.split("; ")):
                if when != "Where missing" or np.isnan(values[name]):
                    values[name] = eval(formula, {}, values)
    return eval(score.removeprefix("score = ").replace("\n", ""), {}, values)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("steps", [Steps(), Steps(log=True, impute="detection_limit")])
@pytest.mark.parametrize("batches", [False, True])
def test_the_equation_gives_the_scores(steps, batches):
    task, new = (study(seed, gaps=True, batches=batches) for seed in (0, 1))
    task.covariates["sex"][:] = np.where(np.arange(48) % 3, "f", "m")
    new.covariates["age"][0] = np.nan
    model, table = locked(task, steps, predictors="both", size=8)[0], frame(new)
    assert table[list(model.panel_names)].isna().any(axis=None)
    scores = [by_equation(model.equation(), row, batches and new.batches[i]) for i, row in table.iterrows()]
    np.testing.assert_allclose(expit(scores), model.predict_proba(table, batches=new.batches)[:, 1], atol=1e-7)
    assert "6 smaller terms" in model.equation(2)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_adjust_undoes_a_cohorts_shift_and_scale():
    model, table = locked(study())[0], frame(study(1))[list(NAMES)]
    moved = 3 * table + 40
    np.testing.assert_allclose(model.predict_proba(moved, adjust=True), model.predict_proba(table, adjust=True))
    assert np.mean(model.predict(moved, adjust=True) == model.predict(table)) > 0.9
    assert np.abs(model.predict_proba(moved, adjust=False) - model.predict_proba(table)).max() > 0.5


def numbers(content):
    if isinstance(content, dict | list):
        return [x for part in (content.values() if isinstance(content, dict) else content) for x in numbers(part)]
    return [content] * isinstance(content, float)


@pytest.mark.parametrize("size", [1, 2])
def test_the_file_gives_away_no_sample(tmp_path, size):
    task = study(size=49, batches=True)
    batches = np.array(["tiny"] * size + list(task.batches[size:]))
    task.X[np.flatnonzero(batches == "b")[1:], 11] = np.nan
    task = replace(task, batches=tuple(batches.tolist()), X=task.X)
    reloaded(locked(task, predictors="both", size=12)[0], tmp_path)
    file = json.loads((tmp_path / "model.json").read_text())
    stored, values = np.array(numbers(file)), np.append(task.X, task.covariates["age"])
    assert np.nanmin(np.abs(stored[:, None] - values)) > 1e-6
    step = file["steps"][0]
    assert step["names"] == ["a", "b"]
    # The common mean, less the batches that are in the file, would be the batch that is not.
    counts = np.array([np.count_nonzero(batches == name) for name in step["names"]])
    rest = (49 * np.array(step["mean"]) - counts @ step["centres"]) / size
    assert np.abs(rest - task.X[:size].mean(axis=0)[: rest.size]).min() > 1e-3


def test_the_extremes_are_rounded_outwards_and_a_class_of_two_has_no_mean():
    task = study(classes=3)
    task = task.take(np.flatnonzero((task.outcome.codes < 2) | (np.arange(48) < 6)))
    reference = locked(task, size=12)[0].reference
    for margin in (task.X.min(axis=0) - reference.minimum, reference.maximum - task.X.max(axis=0)):
        assert ((margin > 0) & (margin < task.X.std(axis=0) / 2)).all()
    means = np.array([task.X[task.outcome.codes == code].mean(axis=0) for code in (0, 1)])
    errors = np.abs(reference.stratum_means - means) / reference.sd
    assert ((errors > 0) & (errors < 1 / 16)).all()


def test_names_stay_text_in_the_equation():
    task = replace(study(), feature_names=("HLA-A", "x\n + 1 * y", *NAMES[2:]))
    lines = locked(task, size=2)[0].equation().splitlines()
    assert {line.partition(" * ")[2] for line in lines[1:3]} == {"['HLA-A']", r"['x\n + 1 * y']"}


def test_features_without_weight_are_not_needed():
    task = study()
    task.X[:, 5] = 1
    assert locked(task, size=12)[0].feature_names == NAMES[:5] + NAMES[6:]
    assert len(locked(task, Steps(log=True))[0].feature_names) == 4
    assert locked(task, Steps(normalize="clr"))[0].feature_names == NAMES


def test_arrays_go_by_place_and_frames_by_name():
    task = study()
    model, _ = locked(task)
    X = frame(task)[list(model.feature_names)]
    for given_as in (X.to_numpy(), csr_matrix(X.to_numpy()), frame(task).iloc[:, ::-1], X.convert_dtypes()):
        np.testing.assert_allclose(model.predict_proba(given_as), model.predict_proba(X))
    for wrong, cause in [
        (task.X, "its 4 features"),
        (X.drop(columns="g0"), "lacks 1 .*'g0'"),
        (X.assign(g0="high"), "must be numbers"),
        (X.assign(g0=np.inf), "'g0' is inf"),
        (X.drop(index=3).reindex(range(5)), "No prediction is possible for '3'"),
    ]:
        with pytest.raises(SievelabError, match=cause):
            model.predict(wrong)


def test_covariates_are_checked():
    model, table = locked(study(), predictors="both")[0], frame(study(1))
    np.testing.assert_array_equal(
        model.predict_proba(table.assign(sex=table.sex.str.upper())), model.predict_proba(table)
    )
    for changed, cause in [
        ({"sex": "x"}, "training had only"),
        ({"age": np.r_[700, table.age[1:]]}, "far outside"),
        ({"age": None}, "missing"),
    ]:
        with pytest.warns(UserWarning, match=cause):
            model.predict(table.assign(**changed))
    with pytest.raises(SievelabError, match=r"'age'.*'old'"):
        model.predict(table.assign(age="old"))
    with pytest.raises(SievelabError, match="lacks the covariate 'sex'"):
        model.predict(table.drop(columns="sex"))
    with pytest.raises(SievelabError, match="index differs"):
        model.predict(table, covariates=table[::-1])


def test_a_model_of_a_quantity_or_of_survival_keeps_its_link(tmp_path):
    task, (_, fitted) = study(), locked(study())
    time, pipeline = task.X[:, 0], Pipeline("none", keep_everything)

    def with_link(outcome, link):
        fit = replace(fitted, model=replace(fitted.model, link=link))
        return reloaded(LockedModel.of(replace(task, outcome=outcome), pipeline, fit), tmp_path)

    model = with_link(Continuous(time), Identity(2.0))
    scores = model.predict(frame(task))
    np.testing.assert_allclose(model.predict_interval(frame(task)), scores[:, None] + [-2, 2])
    model = with_link(Survival(time > 0, time), Breslow(np.array([1.0, 500]), np.array([0.2, 0.7])))
    assert model.horizon == np.median(time)
    np.testing.assert_allclose(model.predict_survival(frame(task)), np.exp(-0.2 * np.exp(scores)))
    np.testing.assert_allclose(model.predict_survival(frame(task), 600), np.exp(-0.7 * np.exp(scores)))
    with pytest.raises(SievelabError, match="no probabilities"):
        model.predict_proba(frame(task))


def test_the_margin_svm_has_labels_but_no_probabilities(tmp_path):
    model, fitted = locked(task := study(), learner=svm.Learner())
    model = reloaded(model, tmp_path)
    np.testing.assert_array_equal(model.predict(frame(task)) == "yes", fitted.predict(task).decisions > 0)
    with pytest.raises(SievelabError, match="no probabilities"):
        model.predict_proba(frame(task))


def test_a_model_that_is_not_linear_predicts_but_is_not_written(tmp_path):
    class Curved:
        def fit(self, X, y, **_):
            return Model(np.ones(X.shape[1]), 0.0, basis=np.tanh)

    model, fitted = locked(task := study(), learner=Curved(), size=12)
    np.testing.assert_array_equal(model.predict(task.X) == "yes", fitted.predict(task).decisions > 0)
    with pytest.raises(SievelabError, match="cannot be written"):
        model.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_the_file_keeps_performance_and_holds_no_paths(tmp_path):
    more = {"performance": {"auc": np.float64(0.9), "brier": np.nan}, "provenance": {"use": "/home/someone/my.py:f"}}
    model = reloaded(locked(study(), **more)[0], tmp_path)
    assert model.performance == {"auc": 0.9, "brier": None}
    assert (model.provenance["data"], model.provenance["learner"]) == ("study.csv", "ridge")
    assert "someone" not in (tmp_path / "model.json").read_text()


def test_a_model_that_was_not_shown_to_predict_says_so(tmp_path, recwarn):
    for signal, count in {"yes": 0, "no": 1}.items():
        reloaded(locked(study(), provenance={"signal": signal})[0], tmp_path).predict(frame(study()))
        assert ["guessing" in str(warning.message) for warning in recwarn] == [True] * count


def signed(text, change):
    content = {
        key: value for key, value in json.loads(text).items() if key not in ("format", "version", "bytes", "sha256")
    }
    change(content)
    return json.dumps({"format": "sievelab-model", "version": 2, "sha256": _checksum(content), **content})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:900], "damaged or cut short"),
        (lambda text: text.replace('"no", "yes"', '"yes", "no"'), "does not match its checksum"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3.*Upgrade"),
        (lambda text: "", "not a sievelab model"),
        (lambda text: '{"weights": [1]}', "not a sievelab model"),
        (lambda text: "{\\rtf1", "not a sievelab model"),
        (lambda text: signed(text, lambda file: file["steps"][0]["fill"].pop()), "a number for each feature"),
        (lambda text: signed(text, lambda file: file["weights"].pop()), "a weight for each feature"),
        (lambda text: signed(text, lambda file: file["steps"][0].update(kind="other")), "steps.0.*'other'"),
        (lambda text: signed(text, dict.clear).replace('"version": 2', '"version": 1'), "lacks 'features'"),
        (lambda text: signed(text, lambda file: file["weights"].insert(0, np.nan)), "weights.*finite"),
        (lambda text: signed(text, lambda file: file.update(kind="survival")), "suit the outcome"),
    ],
)
def test_a_damaged_later_or_foreign_file_is_refused_by_name(tmp_path, change, cause):
    locked(study())[0].save(path := tmp_path / "model.json")
    path.write_text(change(path.read_text()))
    with pytest.raises(SievelabError, match=f"model.json: .*{cause}"):
        load_model(path)


def test_another_layout_of_the_same_json_is_no_damage(tmp_path):
    model, path = reloaded(locked(study())[0], tmp_path), tmp_path / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()), indent=4, sort_keys=True), "utf-8-sig", newline="\r\n")
    assert load_model(path).equation() == model.equation()


@pytest.mark.parametrize("start", ["junk", "[", '{"a": [', '{"format": "sievelab-model", "a": [', "1", "2"])
def test_a_huge_file_is_refused_unread(tmp_path, start):
    if start.isdigit():
        start = (Path(__file__).parents[1] / "compat/models" / start / "binary.json").read_text()
    with (path := tmp_path / "model.json").open("w") as file:
        file.write(start)
        file.truncate(180_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(SievelabError, match=r"model\.json"):
            load_model(path)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_a_large_file_that_accounts_for_its_size_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(model_format, "SMALL_FILE", 0)
    assert reloaded(locked(study())[0], tmp_path).panel.size == 4
    assert load_model(Path(__file__).parents[1] / "compat/models/1/survival.json").panel.size == 8
