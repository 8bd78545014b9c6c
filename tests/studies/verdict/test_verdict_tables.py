import numpy as np
import pytest
from pydantic import ValidationError
from scipy import stats

import sievelab
from sievelab.resampling.seeds import derive_seed, generator
from sievelab.studies.verdict.populations import SHARED, draw_from_set, simulate
from sievelab.studies.verdict.settings import Cell
from sievelab.studies.verdict.trials import as_frame, judged_tables


def judge(**settings):
    (row,) = judged_tables("cell", Cell(**{"samples": 60, "features": 60, "splits": 4} | settings), [0], 1, {})
    return row


def test_replicates_share_their_class_and_much_of_their_noise():
    table = simulate(Cell(replicates=2), np.random.default_rng(0)).table
    assert table.sample_info["donor"][::2] == table.sample_info["donor"][1::2]
    assert (table.y[::2] == table.y[1::2]).all()
    assert np.corrcoef(table.X[::2].ravel(), table.X[1::2].ravel())[0, 1] == pytest.approx(SHARED, abs=0.02)


def test_a_real_sets_fresh_samples_are_the_rest():
    whole = simulate(Cell(samples=300, features=2), np.random.default_rng(0)).table
    draw = draw_from_set(whole, 100, np.random.default_rng(0))
    assert draw.table.units_by_class == [50, 50]
    assert sorted(draw.table.sample_ids + draw.fresh.sample_ids) == sorted(whole.sample_ids)


def test_a_table_gets_the_answer_of_evaluate_and_the_truth_of_its_model():
    cell, seed = Cell(m=2, delta=0.9, samples=40, features=30, splits=3), derive_seed(7, "verdict", "cell", 4)
    (row,) = judged_tables("cell", cell, [4], 7, {})
    draw = simulate(cell, generator(seed, "table"))
    frame, flags = as_frame(draw.table)
    result = sievelab.evaluate(frame, flags.pop("label"), progress=False, cores=1, splits=3, seed=seed, **flags)
    assert (row["signal"], row["selection"]) == (result.answer["signal"], result.answer["selection"])
    quoted = result.answer["model"]["performance"]
    assert [row["error"], row["auc_low"]] == pytest.approx([quoted["risk"]["value"], quoted["auc"]["low"]])
    fresh = as_frame(draw.fresh)[0]
    assert row["error_exact"] == pytest.approx(np.mean(result.model.predict(fresh) != fresh["outcome"]))


def test_the_truth_of_a_single_marker_is_its_closed_form():
    row = judge(m=1, delta=1.5, panels=[1])
    assert row["size"] == 1 and row["auc_exact"] == pytest.approx(stats.norm.cdf(3 / 2**0.5), abs=0.01)


@pytest.mark.parametrize(
    "settings", [{}, {"shares": [0.4, 0.3, 0.3]}, {"outcome": "continuous"}, {"outcome": "survival"}], ids=str
)
def test_strong_sparse_signal_is_a_true_gain_for_every_outcome(settings):
    row = judge(m=1, delta=1.5, features=100, splits=2, panels=[1], **settings)
    assert row["gain_exact"] > 0.05 and row["skill_exact"] > 0.1


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({"flaw": "depth", "assay": "counts", "features": 300}, {"normalize": "none"}),
        ({"flaw": "batch"}, {"batch": "none"}),
        ({"flaw": "nested_batch"}, {"batch": "none"}),
        ({"flaw": "copy"}, {"keep": ["G60"]}),
        ({"replicates": 4, "shown_by": "ids", "samples": 100}, {"group": "none"}),
    ],
    ids=str,
)
def test_a_flaw_misleads_only_where_its_default_is_turned_off(settings, flags):
    cell = Cell(**{"samples": 60, "features": 60, "splits": 8, "panels": [1]} | settings)
    default, misled = (next(judged_tables("cell", cell, [0], 1, options)) for options in ({}, flags))
    assert default["signal"] != "yes" and misled["signal"] == "yes"


@pytest.mark.parametrize(
    "settings", [{"shares": [0.5, 0.4]}, {"replicates": 3}, {"features": 4}, {"flaw": "bad"}, {"set": "none"}]
)
def test_an_impossible_cell_is_refused(settings):
    with pytest.raises(ValidationError):
        Cell(m=5, **settings)


def test_a_model_that_fell_back_on_the_larger_class_is_within_its_intervals():
    cell = Cell(replicates=4, shown_by="ids", features=200, splits=10)
    (row,) = judged_tables("replicates_by_ids", cell, [0], 2006, {})
    assert row["sensitivity"] > 0.2 and row["sensitivity_exact"] == row["sensitivity_low"] == 0
