from collections import Counter

import numpy as np
import pytest

from scripts import prostate
from sievelab.datasets.acquire import acquire
from sievelab.datasets.catalogue import load_catalogue
from sievelab.datasets.prostate import load_prostate
from sievelab.datasets.status import write_status
from sievelab.errors import SievelabError
from sievelab.locations import WORKFLOW_ROOT
from sievelab.task.stored import read_task


def look_in(search_paths, download_dir):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIEVELAB_OFFLINE", "1")
        return acquire("prostate", load_catalogue()["prostate"], search_paths, download_dir, timeout=1, retries=0)


def prepare(status, folder, *, standardize_arrays=False):
    write_status(folder / "status.json", status)
    prostate.run(folder / "status.json", 5000, standardize_arrays, folder / "prostate.parquet")
    return read_task(folder / "prostate.parquet")


@pytest.fixture(scope="module")
def status():
    status = look_in([WORKFLOW_ROOT.parent / "shared/data"], WORKFLOW_ROOT / "data/raw")
    if not status.available:
        pytest.skip("the prostate files are in neither data/raw nor ../shared/data")
    return status


@pytest.fixture(scope="module")
def whole(status):
    return load_prostate(status)


def test_the_set_is_the_published_one(whole):
    assert whole.X.shape == (136, 12_600)
    assert Counter(whole.classes[int(label > 0)] for label in whole.y) == {"tumour": 77, "normal": 59}
    assert Counter(whole.batches) == {"laboratory 1": 102, "laboratory 2": 34}
    assert len(set(whole.sample_ids)) == 136
    assert (round(whole.X[:102].mean()), round(whole.X[102:].mean())) == (26, 308)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_genes_of_largest_variance_are_stored(status, whole, tmp_path, monkeypatch, standardize):
    monkeypatch.setattr(prostate, "load_prostate", lambda status: whole)  # Parsing takes seconds.
    data = prepare(status, tmp_path, standardize_arrays=standardize)
    X = ((whole.X.T - whole.X.mean(axis=1)) / whole.X.std(axis=1)).T if standardize else whole.X
    columns = [int(name.removeprefix("V")) - 1 for name in data.feature_names]
    assert len(columns) == 5000
    assert columns == sorted(columns)
    np.testing.assert_allclose(data.X, X[:, columns])
    assert data.X.var(axis=0).min() >= np.delete(X, columns, axis=1).var(axis=0).max()


def test_a_file_that_changed_after_it_was_found_is_refused(status, tmp_path):
    for name, file in status.files.items():
        (tmp_path / name).write_bytes(file.path.read_bytes())
    copied = look_in([], tmp_path)
    (tmp_path / "prostate.train.rda").write_bytes(b"other data")
    with pytest.raises(SievelabError, match=r"prostate\.train\.rda.*checksum"):
        prepare(copied, tmp_path)


def test_a_missing_set_is_stored_without_samples(tmp_path):
    data = prepare(look_in([], tmp_path), tmp_path)
    assert (data.name, data.X.shape, data.available) == ("prostate", (0, 0), False)
