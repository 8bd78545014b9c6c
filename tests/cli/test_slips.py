"""Slips that would give a wrong result with no error: each on a table where it must be caught, and one where not."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sievelab
from sievelab import SievelabError
from sievelab.cli.main import main
from tests.datasets.writers import write_h5ad


@pytest.fixture
def table(tmp_path, monkeypatch, sample):
    monkeypatch.chdir(tmp_path)
    X, y = sample(60, 12, shift=1.5)
    return pd.DataFrame(X).add_prefix("g").add_prefix("s", axis=0).assign(state=np.where(y > 0, "ill", "healthy"))


def inspect(capsys, *flags):
    main(["inspect", "data.csv", "--json", *flags])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(("features", "prefix"), [(12, "new"), (2, "")])
def test_a_narrow_cohort_may_not_hold_training_samples(table, features, prefix):
    table = table.iloc[:, [*range(features), -1]]
    options = {"splits": 2, "cores": 1, "progress": False}
    assert sievelab.evaluate(table[::2], "state", test=table[1::2], **options).answer["cohort"]
    with pytest.raises(SievelabError, match="s58"):
        sievelab.evaluate(table[::2], "state", test=table[57:].add_prefix(prefix, axis=0), **options)


def test_a_model_remembers_which_quantity_it_was_fitted_on(table):
    long = (
        table.drop(columns="state")
        .rename_axis("SampleID")
        .melt(var_name="Assay", value_name="ExtNPX", ignore_index=False)
    )
    long.assign(NPX=-long["ExtNPX"]).to_csv("long.csv")
    table[["state"]].to_csv("labels.csv", index_label="SampleID")
    table.to_csv("wide.csv", index_label="id")
    main(["fit", "long.csv", "--labels", "labels.csv", "--value-column", "ExtNPX", "--out", "model.json"])
    for new in ("long.csv", "wide.csv"):
        main(["predict", "--model", "model.json", "--unlabeled", new, "--out", "out.csv"])
        assert (pd.read_csv("out.csv", index_col=0)["label"][table.index] == table["state"]).mean() > 0.9


def test_new_samples_are_read_from_the_layer_that_the_model_was_trained_on(table):
    values = table.drop(columns="state")
    parts = table[["state"]], pd.DataFrame(index=values.columns)
    write_h5ad(Path("layers.h5ad"), -values.to_numpy(), *parts, layers={"clean": values.to_numpy()})
    write_h5ad(Path("plain.h5ad"), values.to_numpy(), *parts)
    main(["fit", "layers.h5ad", "--label", "state", "--sheet", "clean", "--out", "model.json"])
    for new in ("layers.h5ad", "plain.h5ad"):
        main(["predict", "--model", "model.json", "--unlabeled", new, "--out", "out.csv"])
        assert (pd.read_csv("out.csv", index_col=0)["label"][table.index] == table["state"]).mean() > 0.9


def test_saving_a_model_replaces_only_another(table):
    model = sievelab.fit(table, "state", out="model.json")
    model.save("model.json")
    table.to_csv("data.csv")
    with pytest.raises(SievelabError, match=r"data\.csv"):
        model.save("data.csv")
    assert pd.read_csv("data.csv").shape == (60, 14)
    Path("ledger.jsonl").write_text('{"file": "model.json", "sha256": "", "recipe": ""}\n')
    with pytest.raises(SievelabError, match="evaluate"):
        model.save("model.json")
    model.save("model.json", force=True)


@pytest.mark.parametrize("names", [("+", "-"), ("ER+", "ER-")])
def test_the_class_with_a_plus_is_positive(table, names):
    assert sievelab.fit(table.assign(state=np.repeat(names, 30)), "state").classes == names[::-1]


def test_numbers_with_a_unit_are_no_categories(table):
    table = table.assign(age=[f"{40 + row % 12} y" for row in range(60)], stage=["1a", "1b", "2a"] * 20)
    assert sievelab.fit(table, "state", covariates=["stage"], ignore="age").covariate_names == ("stage",)
    with pytest.raises(SievelabError, match=r"'age' .* 'y'"):
        sievelab.fit(table, "state", covariates=["age"])


@pytest.mark.parametrize("flags", ["--event-value a --event-value b", "--event-value a,b"])
def test_several_values_can_mark_the_event(table, capsys, flags):
    table.assign(end=["a", "b", "c"] * 20, time=np.arange(60) + 1).to_csv("data.csv", index_label="id")
    assert inspect(capsys, "--time", "time", "--event", "end", *flags.split())["outcome"].startswith("40 events")


@pytest.mark.parametrize("later", [0, 100])
def test_a_last_follow_up_before_the_death_is_not_its_time(table, capsys, later):
    dead, seen = np.arange(60) % 3 > 0, np.arange(60) + 10.0
    clinical = {"vital_status": np.where(dead, "Dead", "Alive"), "days_to_last_follow_up": seen}
    table.drop(columns="state").to_csv("data.csv", index_label="id")
    table[[]].assign(**clinical, days_to_death=np.where(dead, seen + later, np.nan)).to_csv("l.csv", index_label="id")
    flags = ["--labels", "l.csv", "--time", "days_to_last_follow_up", "--event", "vital_status"]
    if later:
        with pytest.raises(SystemExit, match="--time days_to_death,days_to_last_follow_up"):
            inspect(capsys, *flags)
    else:
        assert inspect(capsys, *flags)["outcome"].startswith("40 events")


def test_ctrl_c_ends_the_workers():
    code = "import signal, time; from sievelab.resampling.processes import in_parallel\n"
    code += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # A background shell has it ignored.
    code += "for _ in in_parallel(time.sleep, [0, 0, *[600] * 20], 2): print(flush=True)"
    run = subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
    )
    try:
        run.stdout.readline(), run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        assert b"KeyboardInterrupt" in run.communicate(timeout=120)[1]  # Workers hold the pipes too.
    finally:
        run.kill()
