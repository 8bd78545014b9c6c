from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from sievelab import SievelabError, load_atlas_set
from sievelab.datasets.atlas import Declaration, declarations
from sievelab.datasets.atlas.assembly import assemble
from sievelab.locations import WORKFLOW_ROOT

SHARED = WORKFLOW_ROOT.parent / "shared"
TABLES = {
    "genes": pd.DataFrame([[1, 2, 3, 4], [10, 20, 30, 40]], ["a", "a"], ["N1", "T1", "T2", "X2"]),
    "people": pd.DataFrame({"age": [70.0, np.nan, 50.0]}, ["X2", "T1", "N1"]),
}
TOY = Declaration(
    "toy",
    "classification",
    "binary",
    "array",
    "toy",
    "genes",
    shape=(2, 2),
    total=33,
    samples_in_columns=True,
    id_parts=r"(?P<tissue>\w)(?P<patient>\d)",
    joined=["people"],
    label="tissue",
    classes={"T": "tumour", "N": "normal"},
    group="patient",
    covariates=["age"],
)


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("SIEVELAB_OFFLINE", "1")


def test_samples_are_joined_by_id_and_kept_by_class():
    task = assemble(TOY, TABLES)
    assert (task.sample_ids, task.feature_names, task.groups) == (("N1", "T1"), ("a", "a (2)"), ("1", "1"))
    assert [task.classes[code] for code in task.outcome.codes] == ["normal", "tumour"]
    np.testing.assert_array_equal(task.covariates["age"], [50, np.nan])
    assert "tissue" not in task.sample_info


@pytest.mark.parametrize(("change", "message"), [({"shape": (3, 2)}, "shape"), ({"total": 33.01}, "33,.*33.01")])
def test_a_wrong_shape_or_sum_is_refused(change, message):
    with pytest.raises(SievelabError, match=message):
        assemble(replace(TOY, **change), TABLES)


def test_an_unknown_or_absent_set_is_named(tmp_path):
    with pytest.raises(SievelabError, match=r"'golub'.*golub_leukemia"):
        load_atlas_set("golub")
    with pytest.raises(SievelabError, match=r"(?s)alon_colon.*alon\.RData"):
        load_atlas_set("alon_colon", search_paths=[], download_dir=tmp_path)


@pytest.mark.skipif(not (SHARED / "atlas").is_dir(), reason="the atlas's files are not in ../shared")
@pytest.mark.parametrize("declared", declarations().values(), ids=lambda declared: declared.name)
def test_each_real_set_is_as_declared(declared, tmp_path):
    found = load_atlas_set(declared.name, search_paths=[SHARED / "atlas/files", SHARED / "data"], download_dir=tmp_path)
    own, cohort = found.task.own(), found.task.cohort()
    assert (list(own.X.shape), own.outcome.kind) == (declared.shape, declared.outcome)
    assert (cohort is not None, found.truth is not None) == (bool(declared.cohort), declared.role == "truth")
    if cohort and cohort.groups:
        assert not set(own.groups) & set(cohort.groups)
