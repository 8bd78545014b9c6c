import shutil

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import pytest

from sievelab.cli.main import main
from sievelab.runtime.config import overlay
from sievelab.storage.tables import read_table, write_table

SMALL = {
    "atlas": {
        "datasets": ["alon_colon"],
        "sources": ["own"],
        "simulated": {"sparse": {"m": 5, "n": 60, "delta": 1.5, "l": 40}, "correlated": None},
        "splits": 3,
        "methods": ["pc", "arom", "random"],
        "sizes": [5],
        "cv_methods": ["pc"],
        "baselines": ["adaptive"],
    },
    "datasets": {"sources": {"own": {"path": "own.csv", "label": "class"}}},
}
RANKER = {"use": "examples/ranker.py:quantile_gap"}
MINE = overlay(SMALL, {"method_definitions": {"mine": RANKER, "broken": RANKER | {"params": {"quantiles": [2]}}}})


@pytest.fixture(scope="module")
def project(new_project):
    project, codes = new_project(), np.arange(45) % 3
    X = np.random.default_rng(0).standard_normal((45, 40))
    X[:, :3] += 5 * np.eye(3)[codes]
    table = pd.DataFrame(X).add_prefix("g").assign(**{"class": np.array(list("abc"))[codes]})
    table.to_csv(project.folder / "own.csv", index=False)
    printed = project.run("--", "atlas", config=MINE)
    assert "alon_colon data set is missing" in printed
    assert "mine skipped 1 task" in printed
    assert "fits of broken" in printed and "fits of mine" not in printed
    return project


def test_the_sets_at_hand_finish(project):
    fits, drawn = project.table("atlas"), project.table("atlas_simulated")
    assert set(fits["dataset"]) == {"own"} and set(fits["status"]) == {"ok"} and set(fits["split"]) == {0, 1, 2}
    errors = fits.groupby("method")["balanced_error"].mean()
    assert errors["pc"] < 0.1 < errors["random"]
    found = drawn.query("size_rule == '5'").groupby("method")["found"].mean()
    assert found["mine"] == 5 and found["random"] < 2
    sets = project.table("atlas_sets").set_index("dataset")
    assert sets["available"].to_dict() == {"alon_colon": False, "own": True, "sparse": True}
    assert sets["skipped"]["own"] == "arom, broken, mine"


def test_the_page_leads_with_the_newcomer_and_names_the_missing_set(project):
    page = (project.folder / "results/atlas.html").read_text()
    assert page.index('<h2 id="new-mine"') < page.index('<h2 id="atlas"') < page.index("alon_colon")
    rivals = pd.read_csv(project.folder / "results/figures/atlas_new/mine.csv").set_index(["measure", "rival"])
    assert rivals["lead"]["recall", "random/5/ridge"] > 0.5


def test_predictions_and_features_are_stored_by_name(project):
    predictions, features = (project.table(f"atlas_{name}") for name in ("predictions", "features"))
    fit = "method == 'pc' and size_rule == '5' and learner == 'ridge' and split == 1"
    (held_out,), (chosen,) = predictions.query(fit).itertuples(), features.query(fit)["features"]
    assert {"g0", "g1", "g2"} < set(chosen) and len(chosen) == 5
    predicted = np.array(list("abc"))[held_out.decisions.reshape(9, 3).argmax(axis=1)]
    error = project.table("atlas").query(fit)["balanced_error"].item()
    assert np.mean(predicted != held_out.observed) == pytest.approx(error)
    assert len(set(held_out.samples)) == 9


def test_the_folder_passes_the_audit_until_a_row_is_changed(project, tmp_path, capsys):
    folder = shutil.copytree(project.folder / "results", tmp_path / "results")
    main(["verify", str(folder), "--rows", "4", "--seed", "1"])
    assert "4 of 4 recomputed" in capsys.readouterr().out
    table = read_table(path := folder / "tables/atlas.parquet")
    write_table(path, table.drop_columns("size").append_column("size", pc.add(table["size"], 1)))
    with pytest.raises(SystemExit):
        main(["verify", str(folder), "--rows", "4", "--seed", "1"])
    assert "2 of 4 recomputed" in capsys.readouterr().out


def test_another_method_fits_only_itself(project):
    more = overlay(MINE, {"method_definitions": {"second": {"use": "snr"}}})
    fits = {file.rpartition("/")[2] for file in project.pending("atlas", config=more) if file.startswith("jobs/atlas/")}
    assert fits == {"second.parquet"}


def test_a_file_of_the_atlas_needs_none_of_the_paper(new_project):
    planned = new_project().pending("results/atlas.html", config={"atlas": {"datasets": []}})
    assert "tables/atlas.parquet" in planned and "tables/simulation.parquet" not in planned
