"""Several assays, from the commands and the Python functions."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import sievelab
from sievelab.cli.main import main
from sievelab.errors import SievelabError

QUICK = {"splits": 10, "cores": 1, "progress": False, "groups": "none", "batches": "none"}


def draw(samples, seed, **effects):
    """Every block names its features alike. Each effect is in its first two."""
    rng, ids = np.random.default_rng(seed), pd.Index([f"s{seed}_{row}" for row in range(samples)], name="sample")
    signs, tables = np.tile([-1.0, 1.0], samples // 2), {}
    for name, effect in effects.items():
        tables[name] = pd.DataFrame(rng.normal(size=(samples, 12)), ids).add_prefix("f")
        tables[name].iloc[:, :2] += effect * signs[:, None]
    return tables, pd.Series(np.where(signs > 0, "ill", "control"), ids, name="state")


def write(folder, tables, suffix=""):
    for name, table in tables.items():
        table.to_csv(folder / f"{name}{suffix}.csv")
    return [str(folder / f"{name}{suffix}.csv") for name in tables]


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    folder, (tables, y) = tmp_path_factory.mktemp("blocks"), draw(160, 0, noise=0, good=1.2)
    files = write(folder, {"noise": tables["noise"].iloc[:19:-1], "good": tables["good"].join(y)})
    main(["evaluate", *files, "--splits", "10", "--cores", "1", "--out", str(folder / "out")])
    return folder / "out"


def test_a_good_block_adds_and_noise_does_not(evaluated):
    blocks = json.loads((evaluated / "answer.json").read_text())["blocks"]
    found = {name: (own["adds"] == "yes", own["samples"], own["in_model"]) for name, own in blocks.items()}
    assert found == {"noise": (False, 140, False), "good": (True, 160, True)}
    assert blocks["noise"]["alone"]["auc"]["low"] < 0.5 < 0.85 < blocks["good"]["alone"]["auc"]["low"]


def test_lists_name_the_block(evaluated):
    differences = pd.read_csv(evaluated / "tables/differences.csv").head(2)
    assert set(differences["feature"]) == {"good:f0", "good:f1"} and set(differences["block"]) == {"good"}


@pytest.mark.parametrize("outcome", ["continuous", "survival"])
def test_two_blocks_that_are_both_needed_add_to_each_other_and_to_a_covariate(outcome):
    (tables, y), rng = draw(200, 1, a=0, b=0), np.random.default_rng(2)
    age = pd.Series(rng.normal(size=200), y.index, name="age")
    score = 1.5 * (tables["a"]["f0"] + tables["b"]["f1"]) + age
    given = {"y": score + rng.normal(size=200), "outcome": outcome}
    if outcome == "survival":
        given = {"time": np.exp(-score) * rng.exponential(size=200), "event": rng.random(200) < 0.9}
    result = sievelab.evaluate(tables, covariates=age, **given, **QUICK)
    assert [(own["adds"], own["adds_to_covariates"]) for own in result.answer["blocks"].values()] == [
        ("yes", "yes")
    ] * 2
    assert {"a:f0", "b:f1"} <= set(result.model.panel_names)


def test_a_panel_takes_one_of_two_assays_that_say_the_same():
    tables, y = draw(80, 3, one=1, other=0)
    tables["other"] = tables["one"] + 0.1 * tables["other"]
    assert len(sievelab.fit(tables, y, size=2).blocks) == 1
    assert sievelab.fit(tables, y).blocks == ("one", "other")
    assert sievelab.fit(*draw(200, 3, one=0.6, other=0.6), size=4).blocks == ("one", "other")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"normalize": {"c": "none"}}, "the blocks are 'a', 'b'"),
        ({"block": "a:normalise=none"}, "no option 'normalise'"),
        ({"normalize": {"b": "clr"}}, "'b:f.*never negative"),
    ],
)
def test_a_wrong_flag_for_a_block_is_refused(options, cause):
    with pytest.raises(SievelabError, match=cause):
        sievelab.fit(*draw(20, 0, a=0, b=0), **options)


def test_a_model_asks_only_for_its_block_and_tells_namesakes_apart(evaluated, tmp_path):
    (tables, y), model = draw(30, 5, noise=0, good=1.2), sievelab.load_model(evaluated / "model.json")
    noise, good = write(tmp_path, tables, "_2027")
    expected = model.predict_proba(tables)[:, 1]
    assert model.blocks == ("good",) and np.mean(model.predict(tables["good"]) == y) > 0.85
    command = ["predict", "--model", str(evaluated / "model.json"), "--out", str(tmp_path / "out.csv"), "--unlabeled"]
    for files in ([good], [noise, good]):
        main([*command, *files])
        assert pd.read_csv(tmp_path / "out.csv").filter(like="probability").iloc[:, -1].tolist() == pytest.approx(
            expected, abs=1e-4
        )
    with pytest.raises(SystemExit, match="good=FILE"):
        main([*command, noise])


def test_a_new_sample_that_lacks_a_block_is_average_in_it_and_marked(tmp_path):
    tables, y = draw(60, 6, a=1, b=1)
    model = sievelab.fit(tables, y, impute={"b": "detection_limit"}, normalize="none")
    with pytest.warns(UserWarning, match="'b' for 2 of 60 samples"):
        lacking = model.predict_proba({"a": tables["a"], "b": tables["b"].iloc[:1:-1]})
    model.save(file := tmp_path / "model.json")
    files = write(tmp_path, {"a": tables["a"], "b": tables["b"].iloc[2:]})
    main(["predict", "--model", str(file), "--unlabeled", *files, "--out", str(tmp_path / "out.csv")])
    assert pd.read_csv(tmp_path / "out.csv")["lacks"].fillna("").tolist() == ["b"] * 2 + [""] * 58
    cases_lack = sievelab.validate(model, {"a": tables["a"], "b": tables["b"][y == "control"]}, y).answer
    assert any("control: 0, ill: 30" in own["message"] for own in cases_lack["warnings"])
    tables["b"].iloc[:2] = tables["b"].mean()
    assert lacking == pytest.approx(model.predict_proba(tables))


def test_a_cohort_is_validated_alike_from_files_and_from_memory(evaluated, tmp_path):
    (tables, y), model = draw(30, 7, noise=0, good=1.2), sievelab.load_model(evaluated / "model.json")
    files = write(tmp_path, tables | {"noise": tables["noise"].join(y)})
    cohorts = [(files,), (tables, y), ({"good": tables["good"]}, y)]
    expected = roc_auc_score(y == "ill", model.predict_proba(tables)[:, 1])
    assert [sievelab.validate(model, *own).answer["auc"]["value"] for own in cohorts] == pytest.approx([expected] * 3)
    with pytest.raises(SievelabError, match="needs 'good'"):
        sievelab.validate(model, {"noise": tables["noise"]}, y)
