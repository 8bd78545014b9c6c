import json

import numpy as np
import pytest

from sievelab import load_atlas_set
from sievelab.cli.main import main
from sievelab.datasets.atlas import declarations
from sievelab.evaluation.api import OPTIONS
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.sources import read_task_and_cohort
from sievelab.locations import WORKFLOW_ROOT

SHARED = WORKFLOW_ROOT.parent / "shared"
needs_files = pytest.mark.skipif(not (SHARED / "atlas").is_dir(), reason="the atlas's files are not in ../shared")


@pytest.fixture(autouse=True)
def beside_shared(tmp_path, monkeypatch):
    (tmp_path / "shared").symlink_to(SHARED)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("SIEVELAB_OFFLINE", "1")


def inputs_for(name, **options):
    return Inputs.of(f"atlas:{name}", {}, options, OPTIONS)


@needs_files
@pytest.mark.parametrize("name", ["alon_colon", "alizadeh_lymphoma", "witten_cervical", "bader_alzheimer", "qin_t2d"])
def test_evaluate_reads_the_task_that_the_atlas_fits(name):
    inputs, expected = inputs_for(name), load_atlas_set(name).task
    task, source = read_task_and_cohort(inputs)[0], inputs.plan.source
    np.testing.assert_array_equal(task.X, expected.X[:, ~np.isnan(expected.X).all(axis=0)])
    np.testing.assert_array_equal(task.y, expected.y)
    np.testing.assert_array_equal(task.own_rows, expected.own_rows)
    assert (task.groups, task.batches, [*task.covariates]) == (
        expected.groups,
        expected.batches,
        [*expected.covariates],
    )
    assert declarations()[name].steps.items() <= source.steps.items()


@needs_files
def test_a_flag_prevails_over_the_declaration():
    source = inputs_for("alon_colon", normalize="rank", positive="normal").plan.source
    assert (source.normalize, source.log, source.positive) == ("rank", False, "normal")


@needs_files
@pytest.mark.parametrize(("name", "samples"), [("alon_colon", 62), ("beer_lung", 86), ("yatsunenko_age", 49)])
def test_inspect_takes_a_name(name, samples, capsys):
    main(["inspect", f"atlas:{name}", "--json"])
    assert json.loads(capsys.readouterr().out)["samples"] == samples


def test_an_unknown_name_lists_the_sets():
    with pytest.raises(SystemExit, match=r"no set 'colon'.*alon_colon"):
        main(["evaluate", "atlas:colon", "--out", "out"])
