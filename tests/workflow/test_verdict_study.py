import pandas as pd

from sievelab.runtime.config import overlay

SMALL = {
    "verdict": {
        "tables": 3,
        "splits": 4,
        "only": ["easy", "qin_t2d"],
        "cells": {"easy": {"m": 1, "delta": 2, "samples": 40, "features": 100, "panels": [1]}},
    }
}


def test_a_small_study_reaches_the_report_without_a_set_that_cannot_be_had(new_project):
    project = new_project()
    project.run("--", "verdict", config=SMALL)
    tables = project.table("verdict")
    assert tables["table"].tolist() == [0, 1, 2] and set(tables["signal"]) == {"yes"} and tables["error"].max() < 0.2
    rates = (
        pd.read_csv(project.folder / "results/tables/verdict_rates.csv").query("cell == 'easy'").set_index("quantity")
    )
    assert rates["value"]["true_gain"] > 0.05 and abs(rates["value"]["bias_quoted"]) < 0.1
    assert 'id="verdict-panels"' in (project.folder / "results/report.html").read_text()


def test_an_unknown_cell_is_refused_before_any_job(new_project):
    config = overlay(SMALL, {"verdict": {"only": ["esay"]}})
    assert "no cell 'esay'" in new_project().run("--dry-run", "--", "verdict", config=config, fails=True)
