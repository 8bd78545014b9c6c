import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sievelab.errors import SievelabError
from sievelab.runtime.config import load_settings
from sievelab.studies.fdr import plan as precision
from sievelab.studies.fdr.cells import judged_cells
from sievelab.studies.fdr.settings import FdrSettings
from sievelab.studies.fdr.targets import judge, p_above

CELL = {"scenario": "blocks", "l": 100, "positives": 50, "delta": 0.25, "m": 8, "n": 20}
FACTS = {"least_recall": 0.5, "stress": False, "by_shift": False, "real": False}


def replicates(cell, rate, recalls):
    """Replicates with these exact means; `recalls` is for fdr, bh and the oracle."""
    wobble = np.tile([-0.1, 0.1], 50)
    return pd.concat(
        pd.DataFrame(
            cell
            | {"method": method, "replicate": range(100), "fdp": rate + wobble}
            | {"recall_rel": recall + wobble, "recall_shifted": 0.2}
        )
        for method, recall in zip(["fdr", "bh", "true_groups"], recalls, strict=True)
    )


def verdicts(table, specs):
    return judge(judged_cells(table, specs), 0.1, 0.05)


@pytest.mark.parametrize(
    ("rate", "recalls", "expected"),
    [
        (0.11, (0.6, 0.1, 0.64), ["holds", "holds", "holds", "holds"]),
        (0.13, (0.4, 0.46, 0.46), ["fails", "fails", "fails", "fails"]),
        (0.1, (0.51, 0.1, 0.9), ["holds", "inconclusive", "fails", "holds"]),
    ],
)
def test_each_target_can_hold_and_fail(rate, recalls, expected):
    judged = verdicts(replicates(CELL, rate, recalls), [CELL | FACTS])
    assert list(judged["target"]) == ["fdr", "recall", "recall_minus_true_groups", "recall_minus_bh"]
    assert list(judged["verdict"]) == expected


@pytest.mark.parametrize(("stress", "verdict"), [(False, "holds"), (True, "fails")])
def test_holms_correction_counts_other_cells_but_not_stress_cells(stress, verdict):
    other = CELL | {"n": 40}
    table = pd.concat([replicates(CELL, 0.118, (0.6,) * 3), replicates(other, 0.1, (0.6,) * 3)])
    assert verdicts(table, [CELL | FACTS, other | FACTS | {"stress": stress}])["verdict"][0] == verdict


def test_real_genes_are_scored_by_shift_and_have_no_oracle():
    judged = verdicts(replicates(CELL, 0.1, (0.9,) * 3), [CELL | FACTS | {"by_shift": True, "real": True}])
    assert list(judged["target"]) == ["fdr", "recall", "recall_minus_bh"]
    assert judged["estimate"][1] == pytest.approx(0.2)


def test_a_cell_without_replicates_is_inconclusive():
    judged = verdicts(replicates(CELL, 0.1, (0.6,) * 3), [CELL | FACTS | {"scenario": "planted"}])
    assert set(judged["verdict"]) == {"inconclusive"}


def test_the_test_of_the_rate_is_students():
    values = pd.Series(np.random.default_rng(0).random(9))
    assert p_above(values, 0.4) == pytest.approx(stats.ttest_1samp(values, 0.4, alternative="greater").pvalue)
    assert (p_above(values * 0, 0.1), p_above(values * 0 + 1, 0.1)) == (1, 0)


def test_the_rate_reaches_every_method_that_has_one():
    definitions = {"strict": {"use": "fdr", "params": {"fdr": 0.01}}}
    settings = load_settings(
        {"precision": {"fdr": 0.2}, "methods": ["strict"], "method_definitions": definitions}, FdrSettings
    )
    methods = {
        **precision.plane_experiment(settings).pipelines,
        **precision.judged_experiments(settings)["precision_few"].pipelines,
    }
    rates = {
        name: method.method["params"]["fdr"] for name, method in methods.items() if "fdr" in method.method["params"]
    }
    assert rates == {"strict": 0.01, "fdr": 0.2, "bh": 0.2, "rit": 0.2, "true_groups": 0.2}
    assert json.loads(precision.fdr_params(settings)) == {"fdr": 0.2}


@pytest.mark.parametrize(
    ("studies", "complaint"),
    [
        ({"few": None, "typical": None, "wide": None}, "precision.*null"),
        (
            {"again": {"replicates": 2, "cells": [{"scenario": "blocks", "m": 32, "n": 1257}]}},
            "blocks.*m = 32, n = 1257",
        ),
        ({"odd": {"replicates": 2, "cells": [{"scenario": "blocks", "m": 3, "n": 9}]}}, "blocks.*m = 3, n = 9"),
    ],
)
def test_bad_studies_are_refused(studies, complaint):
    with pytest.raises(SievelabError, match=complaint):
        precision.judged_experiments(load_settings({"precision": {"studies": studies}}, FdrSettings))
