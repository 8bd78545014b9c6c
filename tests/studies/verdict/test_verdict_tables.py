import numpy as np
import pytest
from pydantic import ValidationError

import sievelab
from sievelab.learners.parts.model import Model
from sievelab.resampling.measures import measured
from sievelab.resampling.seeds import derive_seed, generator
from sievelab.studies.verdict.populations import SHARED, Population
from sievelab.studies.verdict.settings import Cell
from sievelab.studies.verdict.trials import judged_tables
from sievelab.task.outcomes.classes import Logistic
from sievelab.task.outcomes.continuous import Identity


@pytest.mark.parametrize(
    "settings",
    [{}, {"scenario": "chains"}, {"shares": [0.8, 0.2]}, {"replicates": 2}, {"outcome": "continuous"}],
    ids=str,
)
def test_closed_forms_match_a_large_sample(settings):
    population = Population(Cell(m=3, delta=0.5, features=6, samples=100_000, **settings))
    rng = np.random.default_rng(0)
    link = Identity(1.0) if "outcome" in settings else Logistic()
    model, table = Model(population.scenario.mean + 0.3 * rng.standard_normal(6), -0.4, link), population.table(rng)
    exact = population.exact(model, population.fresh(rng))
    assert len(exact) == 3
    assert exact == pytest.approx(measured(table.outcome, model.predict(table.X), list(exact)), rel=0.01, abs=0.005)


def test_replicates_share_their_class_and_much_of_their_noise():
    table = Population(Cell(m=0, replicates=2)).table(np.random.default_rng(0))
    assert table.groups[::2] == table.groups[1::2] and table.units_by_class == [25, 25]
    assert np.corrcoef(table.X[::2].ravel(), table.X[1::2].ravel())[0, 1] == pytest.approx(SHARED, abs=0.02)


def test_a_table_gets_the_answer_of_evaluate():
    cell, seed = Cell(m=2, delta=0.9, samples=40, features=30, splits=3), derive_seed(7, "verdict", "cell", 4)
    (row,) = judged_tables("cell", cell, [4], {"seed": 7})
    table = Population(cell).table(generator(seed, "table"))
    labels = np.array(table.classes)[table.outcome.codes]
    options = {"positive": "c1", "methods": ["none"], "normalize": "none", "splits": 3, "seed": seed}
    result = sievelab.evaluate(table.X, labels, progress=False, **options)
    adaptive = result.performance.set_index("learner").loc["adaptive"]
    assert (row["signal"], row["selection"]) == (result.answer["signal"], result.answer["selection"])
    assert [row["error"], row["auc_low"], row["brier_high"]] == pytest.approx(
        adaptive[["risk", "auc_low", "brier_high"]].tolist()
    )


@pytest.mark.parametrize(
    "settings", [{}, {"shares": [0.4, 0.3, 0.3]}, {"outcome": "continuous"}, {"outcome": "survival"}], ids=str
)
def test_strong_sparse_signal_is_a_true_gain_for_every_outcome(settings):
    (row,) = judged_tables("cell", Cell(m=1, delta=1.5, samples=60, features=100, splits=2, **settings), [0], {})
    assert row["gain_exact"] > 0.05 and row["skill_exact"] > 0.1 and row["auc_exact"] > 0.7


def test_a_panel_is_measured_on_its_own_features():
    cell = Cell(scenario="chains", m=1, delta=1.5, samples=60, features=40, splits=3, panels=[1])
    (row,) = judged_tables("cell", cell, [0], {})
    assert row["candidates_exact"][0] == pytest.approx(0.067, abs=0.02)  # Φ(-1.5)


@pytest.mark.parametrize(
    "settings", [{"shares": [0.5, 0.4]}, {"replicates": 3}, {"features": 4}, {"replicates": 2, "outcome": "survival"}]
)
def test_an_impossible_cell_is_refused(settings):
    with pytest.raises(ValidationError):
        Cell(m=5, **settings)
