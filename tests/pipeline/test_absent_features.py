"""Features that a file of new samples lacks."""

import numpy as np
import pandas as pd
import pytest

from sievelab import SievelabError
from sievelab.cli.main import main
from sievelab.pipeline.model_file import load_model

NAMES = [f"OTU{n}" for n in range(30)]


@pytest.fixture(scope="module")
def counts():
    """The first two taxa follow the class, and the last ten are often zero."""
    rng = np.random.default_rng(0)
    X = rng.poisson(30, (40, 30)) + 1.0
    X[:20, :2] *= 8
    X[:, 20:] *= rng.random((40, 10)) < 0.6
    return pd.DataFrame(X, [f"S{n}" for n in range(40)], NAMES)


@pytest.fixture(scope="module")
def model(counts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    counts.assign(group=["case"] * 20 + ["control"] * 20).to_csv(folder / "train.csv")
    flags = ["--normalize", "clr", "--method", "pc", "--size", "2", "--learner", "ridge"]
    main(["fit", str(folder / "train.csv"), *flags, "--out", str(folder / "model.json")])
    return load_model(folder / "model.json")


@pytest.mark.filterwarnings("ignore:.*unlike")
def test_what_was_often_zero_is_zero(model, counts):
    zeros = counts.assign(OTU25=0.0, OTU28=0.0)
    np.testing.assert_array_equal(
        model.predict_proba(counts.drop(columns=["OTU25", "OTU28"])), model.predict_proba(zeros)
    )


def test_any_other_is_missing_and_named(model, counts):
    with pytest.warns(UserWarning, match="'OTU7'"):
        found = model.predict_proba(counts.drop(columns="OTU7"))
    np.testing.assert_array_equal(found, model.predict_proba(counts.assign(OTU7=np.nan)))


@pytest.mark.parametrize("absent", [NAMES[:1], NAMES[2:12]])
def test_more_than_a_small_share_is_refused(model, counts, absent):
    with pytest.raises(SievelabError, match=f"'{absent[0]}'"):
        model.predict(counts.drop(columns=absent))
