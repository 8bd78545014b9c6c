import numpy as np
import pandas as pd
import pytest

from sievelab.datasets.probe_names import names_from_copy
from sievelab.errors import SievelabError
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task


@pytest.mark.parametrize(
    ("order", "complaint"), [([0, 1, 2], None), ([1, 0, 2], "copy.csv.*sample 1"), ([0, 1], "copy.csv.* 2 .* 3")]
)
def test_names_are_taken_only_from_a_true_copy(sample, tmp_path, order, complaint):
    X, y = sample(8, 3)
    data = Task(X, Classes.of_signs(y), "set")
    copy = pd.DataFrame(X[:, order]).add_suffix("_at").assign(label=np.where(y > 0, "yes", "no"))
    copy.iloc[:0:-1].to_csv(tmp_path / "copy.csv", index=False)
    if complaint is None:
        assert names_from_copy(data, tmp_path / "copy.csv") == ("0_at", "1_at", "2_at")
    else:
        with pytest.raises(SievelabError, match=complaint):
            names_from_copy(data, tmp_path / "copy.csv")
