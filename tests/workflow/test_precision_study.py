import pandas as pd

CELLS = [
    {"scenario": "decoys", "m": 16, "n": 40, "delta": 0.6, "least_recall": 0.5},
    {"scenario": "planted", "m": 4, "n": 40},
]
SMALL = {
    "methods": ["bh"],
    "precision": {
        "studies": {"few": None, "wide": None, "typical": {"replicates": 6, "cells": CELLS}},
        "plane": {"methods": ["bh"], "replicates": 2, "cells": [{"scenario": "blocks", "m": 8, "n": 40}]},
    },
}


def test_the_study_finishes_without_the_prostate_set(new_project):
    project = new_project()
    project.run("--", "results/jobs/sections/precision.html", config=SMALL)
    results = project.folder / "results"
    verdicts = pd.read_csv(results / "tables/precision_targets.csv").set_index(["scenario", "target"])["verdict"]
    assert verdicts["decoys", "recall"] == "holds"
    assert set(verdicts["planted"]) == {"inconclusive"}
    assert len(project.table("precision")) == 3 * 6
    assert "nothing here was measured on real genes" in (results / "jobs/sections/precision.html").read_text()
