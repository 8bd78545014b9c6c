"""AnnData and MATLAB 7.3."""

import gzip

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from sievelab import SievelabError, read_dataset
from tests.datasets.writers import put, write_h5ad, write_mat73

X = np.arange(24.0).reshape(6, 4) % 5
Y = ["ill", "well"] * 3
OBS = pd.DataFrame({"state": pd.Categorical(Y), "stage": [1, 1, 2, 2, 1, np.nan]}, index=list("abcdef"))
VAR = pd.DataFrame({"symbol": ["TP53", None, "MYC", "NA"]}, index=["g1", "g2", "g3", "g4"])


@pytest.mark.parametrize("layout", [np.asarray, scipy.sparse.csr_matrix, scipy.sparse.csc_matrix])
@pytest.mark.parametrize("stored", [True, False])
def test_obs_describes_the_samples_and_var_the_features(tmp_path, layout, stored):
    values = layout(X.astype(np.float32))
    given = write_h5ad(tmp_path / "a.h5ad", values, OBS, VAR) if stored else anndata.AnnData(values, OBS, VAR)
    data = read_dataset(given, label="stage")
    assert (data.sample_ids, data.y.tolist()) == (tuple("abcde"), [1, 1, 2, 2, 1])
    assert data.sample_info == {"state": tuple(Y[:5])} and data.feature_info == {"symbol": ("TP53", "", "MYC", "NA")}
    assert data.X.dtype == np.float64 and isinstance(data.X, np.ndarray) == (layout is np.asarray)
    np.testing.assert_array_equal(scipy.sparse.csr_array(data.X).toarray(), X[:5])


@pytest.mark.parametrize("layout", [np.array, scipy.sparse.csr_matrix])
def test_an_object_is_left_alone(layout):
    given = anndata.AnnData(layout(X), OBS, VAR)
    data = read_dataset(given[1:], label="state", missing=["4"], ignore=["g2"])
    assert data.feature_names == ("g1", "g3", "g4") and np.isnan(scipy.sparse.csr_array(data.X).data).sum() == 3
    np.testing.assert_array_equal(scipy.sparse.csr_array(given.X).toarray(), X)


def test_a_backed_object(tmp_path):
    given = anndata.read_h5ad(write_h5ad(tmp_path / "a.h5ad", scipy.sparse.csr_matrix(X), OBS, VAR), backed="r")
    np.testing.assert_array_equal(read_dataset(given, label="state").X.toarray(), X)


def test_layers_and_raw_are_picked_by_name(tmp_path):
    given = anndata.AnnData(X, OBS, VAR, layers={"counts": X + 1})
    given.raw = given
    given = given[:, :2].copy()
    assert read_dataset(given, label="state", sheet="raw").feature_names == tuple(VAR.index)
    path = write_h5ad(tmp_path / "a.h5ad", None, OBS, VAR, layers={"counts": X + 1})
    np.testing.assert_array_equal(read_dataset(path, label="state", sheet="counts").X, X + 1)
    with pytest.raises(SievelabError, match=r"'X'.*'counts'.*--sheet"):
        read_dataset(path)


def test_numbers_from_zero_do_not_join_ids_from_one(tmp_path):
    given = anndata.AnnData(X, pd.DataFrame({"patient_id": [6, 5, 4, 3, 2, 1]}, index=list("012345")))
    sheet = put(tmp_path / "s.csv", "patient_id,class\n1,a\n2,a\n3,a\n4,b\n5,b\n6,b\n")
    assert read_dataset(given, sheet).y.tolist() == list("bbbaaa")


def test_bad_anndata_is_refused(tmp_path):
    path = write_h5ad(tmp_path / "a.h5ad", X[:5], OBS, VAR)
    with pytest.raises(SievelabError, match="6 rows of obs"):
        read_dataset(path)
    with h5py.File(write_h5ad(path, scipy.sparse.csc_matrix(X), OBS, VAR), "r+") as file:
        file["X/indices"][0] = 10**6
    with pytest.raises(SievelabError, match="cannot be read as AnnData"):
        read_dataset(path)
    with h5py.File(write_h5ad(path, None, OBS, VAR), "r+") as file:
        file.create_dataset("X", (10**6, 10**6), "f8", chunks=True)
    with pytest.raises(SievelabError, match="The limits are"):
        read_dataset(path)
    with h5py.File(path, "w") as file:
        file["matrix"] = X
    with pytest.raises(SievelabError, match="HDF5 but not AnnData"):
        read_dataset(path)
    with pytest.raises(SievelabError, match="not a ndarray"):
        read_dataset(X)


@pytest.mark.parametrize("layout", [np.asarray, scipy.sparse.csc_array])
def test_matlab_73(tmp_path, layout):
    path = write_mat73(tmp_path / "a.mat", study={"X": layout(X.T), "Y": Y, "genes": list(VAR.index)})
    (tmp_path / "a.mat.gz").write_bytes(gzip.compress(path.read_bytes()))
    data = read_dataset(tmp_path / "a.mat.gz")
    assert data.y.tolist() == Y and data.feature_names == tuple(VAR.index)
    np.testing.assert_array_equal(scipy.sparse.csr_array(data.X).toarray(), X)


def test_a_matlab_object_is_not_taken_for_six_labels(tmp_path):
    path = write_mat73(tmp_path / "a.mat", X=X, Y=np.array([3707764736, 2, 1, 1, 1, 1]))
    with h5py.File(path, "r+") as file:
        file["Y"].attrs.update(MATLAB_class=np.bytes_("categorical"), MATLAB_object_decode=3)
    data = read_dataset(path, orientation="samples-in-rows", unlabeled=True)
    assert data.y is None and "'Y'" in data.notes[0]


@pytest.mark.parametrize("labels", [list("ABABAB"), "ABABAB"], ids=["cells", "characters"])
@pytest.mark.parametrize("as_row", [True, False])
def test_one_letter_labels_in_matlab_73(tmp_path, labels, as_row):
    with h5py.File(path := write_mat73(tmp_path / "a.mat", X=X, Z=labels), "r+") as file:
        file["Y"] = file["Z"][()] if as_row else file["Z"][()].T
        file["Y"].attrs.update(file.pop("Z").attrs)
    assert read_dataset(path).y.tolist() == list("ABABAB")
