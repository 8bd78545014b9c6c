"""Model files of every version still load, and predict what they did."""

from pathlib import Path

import pandas as pd
import pytest

from sievelab import load_model
from sievelab.cli.main import main
from sievelab.pipeline.model_format import VERSION

MODELS = Path(__file__).parent / "models"


@pytest.mark.parametrize("path", sorted(MODELS.glob("*/*.json")), ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_model_file_gives_its_predictions(path, tmp_path):
    """So does the file that today's `save` makes of it."""
    load_model(path).save(again := tmp_path / "again.json")
    pinned = pd.read_csv(path.with_suffix(".csv"))
    for model in (path, again):
        out = tmp_path / f"{model.stem}.csv"
        main(["predict", f"--model={model}", f"--unlabeled={path.parent / 'new.csv'}", f"--out={out}"])
        pd.testing.assert_frame_equal(pd.read_csv(out)[pinned.columns], pinned, rtol=1e-9, atol=1e-12)


def test_every_version_has_its_files():
    assert {path.parent.name for path in MODELS.glob("*/*.json")} == {str(n) for n in range(1, VERSION + 1)}
