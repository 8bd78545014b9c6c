"""Several assays in one task: reading, joining, preparing, testing and learning."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from sievelab.blocks import UNMEASURED, name_features
from sievelab.datasets.reading_blocks import read_tables
from sievelab.errors import SievelabError
from sievelab.learners import adaptive, ridge
from sievelab.methods.moderated import select_by_moderated_test
from sievelab.methods.none import keep_everything
from sievelab.pipeline.lacking_blocks import settle_lacking
from sievelab.pipeline.model_file import LockedModel, load_model
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps, preprocess
from sievelab.pipeline.step import run_steps
from sievelab.task.outcomes import Classes
from sievelab.task.stored import read_task, write_task
from sievelab.task.task import Task

STEPS = Steps().with_defaults()


def joined(y, **blocks):
    names = [name for block, X in blocks.items() for name in name_features(block, (f"f{j}" for j in range(X.shape[1])))]
    ids = tuple(f"s{row}" for row in range(y.size))
    return Task(np.hstack(list(blocks.values())), Classes.of_signs(y), "t", tuple(names), ids, blocked=True)


@pytest.fixture(scope="module")
def assays():
    rng, y = np.random.default_rng(0), np.tile([-1.0, 1.0], 30)
    rates = rng.lognormal(4, 1.5, 120) * rng.lognormal(0, 0.5, (60, 1)) * rng.gamma(10, 0.1, (60, 120))
    rates[:, :6] *= 2 ** y[:, None]
    proteins = rng.lognormal(np.linspace(5, 9, 40), 0.7, (60, 40))
    proteins[proteins < 150] = np.nan
    proteins[:10] = UNMEASURED
    return joined(y, rna=rng.poisson(rates).astype(float), protein=proteins, score=rng.normal(size=(60, 8)))


def test_each_block_is_prepared_as_it_would_be_alone(assays):
    fitted, values = preprocess(assays.X, STEPS, None, assays.outcome, assays.blocks)
    for name, columns in assays.blocks.items():
        alone = assays.block(name)
        expected = preprocess(alone.X, STEPS, None, alone.outcome)[1]
        assert values[np.ix_(assays.has_block(name), np.isin(fitted.features, columns))] == pytest.approx(expected)
    assert fitted.apply_to_all(assays.X) == pytest.approx(values)
    assert [part.of_counts for part in fitted.blocks.values()] == [True, False, False]


def test_a_flag_reaches_one_block(assays):
    fitted = preprocess(assays.X, replace(STEPS, block=["rna:normalize=none"]), None, None, assays.blocks)[0]
    steps = {name: [step.name for step in part.steps] for name, part in fitted.blocks.items()}
    assert "log" not in steps["rna"] and "log" in steps["protein"]


def test_who_lacks_a_block_does_not_show_in_the_values(assays):
    fitted, values = preprocess(assays.X, replace(STEPS, quantiles=True), None, assays.outcome, assays.blocks)
    own = values[:, np.isin(fitted.features, assays.blocks["protein"])]
    assert own[:10] == pytest.approx(np.tile(own[10:].mean(axis=0), (10, 1)))
    assert fitted.apply_to_all(assays.X) == pytest.approx(values)
    # In one column alone, too, a value below the limit is not a block that is lacking.
    gappy = assays.blocks["protein"][2:3]
    one = fitted.apply(assays.X[:, fitted.inputs(gappy)], None, gappy)[:, 0]
    undetected = np.isnan(assays.X[:, gappy[0]]) & assays.has_block("protein")
    assert one[undetected].max() < one[0] == pytest.approx(one[10:].mean())


def test_a_model_of_blocks_survives_its_file(assays, tmp_path):
    pipeline = Pipeline("none", keep_everything, learner=ridge.Learner(), steps=replace(STEPS, quantiles=True))
    fitted = pipeline.fit(assays, np.random.default_rng(0))
    LockedModel.of(assays, pipeline, fitted).save(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    X = assays.X[:, np.isin(assays.feature_names, model.feature_names)]
    predicted = model.predict_values(run_steps(model.steps, X, None), {})
    assert predicted.decisions == pytest.approx(fitted.predict(assays).decisions)


def test_a_stored_task_knows_who_lacks_a_block(assays, tmp_path):
    write_task(tmp_path / "task.parquet", assays)
    assert read_task(tmp_path / "task.parquet").has_block("protein").tolist() == [False] * 10 + [True] * 50


def test_each_block_is_tested_as_it_would_be_alone(assays):
    def p_values(task):
        pipeline = Pipeline("moderated", select_by_moderated_test, steps=STEPS, nested=False)
        return pipeline.select(pipeline.prepare(task), np.random.default_rng(0)).statistics["p_value"]

    assert p_values(assays) == pytest.approx(np.concatenate([p_values(assays.block(name)) for name in assays.blocks]))


def test_a_large_useless_block_drowns_no_small_good_one():
    rng, y = np.random.default_rng(1), np.tile([-1.0, 1.0], 200)
    good = rng.normal(size=(400, 30)) + 0.2 * y[:, None]
    task = joined(y, good=good, noise=rng.normal(size=(400, 3000)))
    pipeline = Pipeline("none", keep_everything, learner=adaptive.Learner(), steps=Steps())

    def auc(task):
        fitted = pipeline.fit(task.take(np.arange(80)), rng)
        return roc_auc_score(y[80:], fitted.predict(task.take(np.arange(80, 400))).decisions)

    assert auc(task) > auc(task.block("good")) - 0.03 > auc(replace(task, blocked=False)) + 0.1


@pytest.mark.parametrize(
    ("lacking", "kept"), [(slice(0, 18), 60), (slice(0, 40), 20), (slice(0, 36, 2), 42), (slice(0, 60, 2), None)]
)
def test_samples_that_lack_a_block_stay_unless_most_do_or_it_follows_the_outcome(lacking, kept):
    X = np.ones((60, 2))
    X[lacking] = UNMEASURED
    task = joined(np.tile([-1.0, 1.0], 30), a=np.ones((60, 2)), b=X)
    if kept:
        assert settle_lacking(task).y.size == kept
    else:
        with pytest.raises(SievelabError, match="30 samples lack 'b'"):
            settle_lacking(task)


@pytest.fixture
def table():
    values = np.random.default_rng(0).normal(size=(12, 3)).round(3)
    return pd.DataFrame(values, pd.Index([f"P-{row}" for row in range(12)], name="id"), ["TP53", "MYC", "EGFR"])


def test_files_are_joined_by_id_whatever_their_order_and_layout(table, tmp_path):
    table.assign(state=["ill", "well"] * 6).to_csv(tmp_path / "rna.csv")
    (2 * table).iloc[:1:-1].rename(lambda name: name.replace("-", ".")).T.to_csv(tmp_path / "protein.tsv", sep="\t")
    data = read_tables([tmp_path / "rna.csv", tmp_path / "protein.tsv"], label="state")
    found = pd.DataFrame(data.X, data.sample_ids, data.feature_names)
    assert data.classes == {"ill": 6, "well": 6}
    assert found["protein:MYC"][:10].tolist() == (2 * found["rna:MYC"][:10]).tolist()
    assert found["protein:MYC"].isna().tolist() == [False] * 10 + [True] * 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda own: own.rename(lambda name: f"Q{name[1:]}"), "same features of different samples"),
        (lambda own: own.rename(lambda name: f"Q{name[1:]}").set_axis([*"abc", "state"], axis=1), "share no sample"),
        (lambda own: own.assign(state=["well", "ill"] * 6), "disagree in 'state' for 12"),
    ],
)
def test_files_that_are_not_of_the_same_samples_are_refused(table, tmp_path, change, cause):
    table = table.assign(state=["ill", "well"] * 6)
    table.to_csv(tmp_path / "one.csv")
    change(table).to_csv(tmp_path / "other.csv")
    with pytest.raises(SievelabError, match=cause):
        read_tables([tmp_path / "one.csv", tmp_path / "other.csv"])


def test_a_column_to_ignore_must_be_in_some_file(table, tmp_path):
    files = [tmp_path / "rna.csv", tmp_path / "protein.csv"]
    for file in files:
        table.assign(state=["ill", "well"] * 6).to_csv(file)
    assert read_tables(files, ignore=["MYC", "rna:EGFR"]).feature_names == ("protein:TP53", "protein:EGFR", "rna:TP53")
    with pytest.raises(SievelabError, match="'MIC'"):
        read_tables(files, ignore=["MIC"])
