"""`sievelab evaluate` in one process, under a profile, and as a target of the workflow."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sievelab.cli.main import main

SOURCE = {"path": "data.csv", "label": "label"}
CONFIG = {
    "method_definitions": {"broken": {"use": "mine.py:broken"}},
    "evaluation": {"splits": 4, "splits_per_job": 3, "methods": ["broken"]},
}


def workflow(*words):
    command = [sys.executable, "-m", "sievelab", "run", "evaluate", "--cores", "1", "--configfile", "mine.yaml", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_three_ways_give_the_same_files_and_a_failing_method_stops_none(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = sample(40, 50, informative=4, shift=0.8)
    plate = np.arange(40) // 2 % 2
    X += 2 * plate[:, None]  # The plate and the patients are found unasked, and the age is left out.
    frame = pd.DataFrame(X).add_prefix("g").add_prefix("s", axis=0).assign(label=np.where(y > 0, "case", "control"))
    frame = frame.assign(plate=plate, patient=np.arange(40) // 2, age=np.arange(40) * 7 % 40 + 30)
    frame.to_csv("data.csv", index_label="id")
    Path("mine.py").write_text("def broken(X, y):\n    return 1 / 0\n")
    Path("mine.yaml").write_text(json.dumps(CONFIG | {"datasets": {"sources": {"data": SOURCE}}}))
    Path("profile").mkdir()
    Path("profile/config.yaml").write_text("cores: 1")
    command = ["evaluate", "data.csv", "--label", "label", "--configfile", "mine.yaml"]
    main([*command, "--out", "alone"])
    with monkeypatch.context() as patch:
        patch.setattr("sievelab.evaluation.run.resample", lambda *_, **__: pytest.fail("the jobs have fitted all"))
        main([*command, "--out", "spread", "--profile", "profile"])
    assert (done := workflow()).returncode == 0, done.stderr

    answer, comparison = json.loads(Path("alone/answer.json").read_text()), pd.read_csv("alone/tables/comparison.csv")
    assert [warning["kind"] for warning in answer["warnings"]] == ["failure", "splits"]
    assert [decision["kind"] for decision in answer["design"]] == ["left_out", "group", "batch"]
    assert comparison["status"].str.contains("ZeroDivisionError").tolist() == [False, True]
    for file in [*Path("alone/tables").rglob("*.*"), *Path("alone").glob("*.json")]:
        for folder in ("spread", "results"):
            assert Path(folder, *file.parts[1:]).read_bytes() == file.read_bytes(), file
    for folder in ("alone", "results"):
        main(["verify", folder, "--plugins", "--rows", "4"])

    frame[::-1].assign(g0=X[:, 0]).to_csv("data.csv", index_label="id")
    assert (done := workflow()).returncode and "answer.json" in done.stderr
    assert json.loads(Path("results/answer.json").read_text()) == answer
