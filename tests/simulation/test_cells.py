"""Studies of listed cells, through the jobs that the workflow runs."""

import numpy as np
import pytest

from scripts import fit as select
from scripts import plan, score
from sievelab.errors import SievelabError
from sievelab.methods.results import Subset
from sievelab.pipeline.pipeline import Pipeline
from sievelab.resampling import replicates, truth_scoring
from sievelab.runtime.config import load_settings
from sievelab.runtime.pipelines import oracle_pipeline
from sievelab.storage.tables import read_rows
from sievelab.studies.simulated import Cell, cell_experiment
from sievelab.task.outcomes import Classes
from sievelab.task.stored import write_task
from sievelab.task.task import Task
from tests.resampling.fitting import fit_trial

SETTINGS = load_settings({"seed": 1})
ORACLE = oracle_pipeline(SETTINGS, "oracle", "optimal")


def study_of(*cells):
    return cell_experiment("toy", SETTINGS, cells, ORACLE, replicates=2)


def scores(study, folder, data):
    (cells,), trials, fits, task = study.chunks.values(), folder / "trials", folder / "selected", folder / "data"
    write_task(task, data)
    plan.run(study.resampler, cells, "0-1", study.seed, trials, task)
    select.run(
        study.resampler,
        **{k: v for k, v in vars(study.pipeline("oracle")).items() if k not in ("predictors", "operating_point")},
        trials=trials,
        out=fits,
        data=task,
    )
    score.run(study.resampler, study.scorer, trials, fits, folder / "scores", task)
    return read_rows(folder / "scores")


def trial_of(cell):
    ((planned,),) = study_of(cell).chunks.values()
    return replicates.Trial(next(replicates.plan(planned, [0], 1, None)), None)


def test_cells_that_need_a_missing_set_are_left_out(tmp_path):
    study = study_of(Cell("planted", 4, 20, 1), Cell("decoys", 8, 30, 0.5, l=40, positive_fraction=0.25))
    rows = scores(study, tmp_path, Task.missing("prostate"))
    assert study.data == "prostate"
    keys = ("scenario", "method", "l", "positives", "size", "precision_opt", "recall_opt")
    assert [tuple(row[key] for key in keys) for row in rows] == [("decoys", "oracle", 40, 10, 4, 1, 1)] * 2


def test_risk_of_planted_effects_is_measured_on_unseen_samples(tmp_path, sample):
    names = tuple(map(str, range(1000)))
    X, y = sample(1000, 20)
    data = Task(X, Classes.of_signs(y), "prostate", names[:20], names)
    rows = scores(study_of(Cell("planted", 1, 10, 1), Cell("planted", 0, 10, 1)), tmp_path, data)
    assert [row["risk"] for row in rows] == pytest.approx([0.159, 0.159, 0.5, 0.5], abs=0.025)


def test_an_impossible_cell_is_named():
    with pytest.raises(SievelabError, match=r"toy.*'decoys'.*m = 6, n = 30"):
        study_of(Cell("decoys", 6, 30, 1))


def test_told_groups_follow_the_columns_and_hide_the_truth():
    trial = trial_of(Cell("decoys", 4, 40, 0.1, l=2000))
    np.testing.assert_array_equal(
        np.abs(np.corrcoef(trial.training().X.T)) > 0.2, trial.groups[:, None] == trial.groups
    )
    assert list(dict.fromkeys(trial.groups)) == list(range(10))


def test_false_discoveries_in_chains_are_scored_against_the_shift():
    trial = trial_of(Cell("chains", 2, 100, 1))
    assert list(trial.scenario.shifted) == [25, 75]

    def found(evidence):
        features = trial.shuffle.argsort()[[75, 76, 24, 25, 26, 30, 31, 50]]
        model = fit_trial(Pipeline("fixed", lambda X, y, rng: Subset(features, evidence)), trial)
        row = truth_scoring.score(trial, model)
        return row["fdp"], row["fdp_own"], row["fdp_groups"], row["precision_rel"], row["recall_shifted"]

    assert found({"group": np.array([-1, -1, 0, 0, 0, 1, 1, 2])}) == (4 / 8, 1 / 2, 2 / 3, 7 / 8, 1)
    assert found({}) == (6 / 8, 6 / 8, 0, 7 / 8, 1)


def test_in_blocks_a_true_group_does_not_excuse_an_irrelevant_member():
    trial = trial_of(Cell("blocks", 4, 20, 1))
    subset = Subset(trial.shuffle.argsort()[[0, 1, 2, 10]], {"group": np.zeros(4, int)})
    row = truth_scoring.score(trial, fit_trial(Pipeline("fixed", lambda X, y, rng: subset), trial))
    assert (row["fdp"], row["fdp_own"], row["fdp_groups"]) == (1 / 4, 0, 0)


def test_one_replicate_of_a_chunk_can_be_asked_for():
    study = study_of(Cell("blocks", 4, 20, 1), Cell("blocks", 8, 20, 1), Cell("blocks", 8, 40, 1))
    assert [(cell["m"], cell["n"]) for cell in study.cells("m8_n20_r1")] == [(8, 20)]
    assert list(study.numbers("m8_n20_r1")) == [1]
    for stem in ("m12_n20_r1", "n20_s1", "m8_n20_r3-1"):
        with pytest.raises(SievelabError, match=f"toy.*{stem}.*m4-8_n40_r0-1"):
            study.cells(stem)
