import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from sievelab import FDRSelector
from sievelab.methods.fdr import select_by_fdr
from sievelab.simulation.decoys import Decoys


@pytest.mark.filterwarnings("ignore:No features were selected")
def test_estimator_checks():
    results = check_estimator(FDRSelector(), on_fail=None, on_skip=None)
    assert not {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    check_dataframe_column_names_consistency("FDRSelector", FDRSelector())


def test_evidence_lines_up_with_the_names():
    y = np.repeat([1.0, -1.0], 50)
    X = Decoys(16, 80, delta=0.4).draw(y, np.random.default_rng(0))
    frame = pd.DataFrame(X).add_prefix("gene")
    selector = FDRSelector(0.2, max_group_size=2).fit(frame, np.where(y > 0, "ill", "well"))
    why = pd.DataFrame(selector.evidence_, index=selector.get_feature_names_out())
    expected = select_by_fdr(X, y, fdr=0.2, max_group_size=2)
    assert list(why.index) == [f"gene{feature}" for feature in expected.features]
    assert why["group_size"].max() == 2
    np.testing.assert_allclose(why["own_p_value"], expected.evidence["own_p_value"])
