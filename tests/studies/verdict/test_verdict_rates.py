import numpy as np
import pandas as pd
import pytest

from sievelab.studies.verdict.rates import rate_table
from sievelab.studies.verdict.settings import Cell
from sievelab.studies.verdict.trials import INTERVALS

SWING = np.resize([0.01, -0.01], 100)
ANSWERS = {"helps": 0.1, "hurts": 0.2, "no_gain": 0.3, "cannot_tell": 0.4}


def rates(cell, **columns):
    tables = {f"{name}{part}": 0.0 for name in INTERVALS for part in ("", "_low", "_high", "_exact")}
    answers = {"signal": ["yes"] * 7 + ["no"] * 93, "selection": np.repeat(list(ANSWERS), [10, 20, 30, 40])}
    others = dict.fromkeys(["skill_exact", "error", "error_exact", "naive", "false_features"], 0.0)
    frame = pd.DataFrame(tables | answers | others | {"cell": "c"} | columns)
    return rate_table(frame, {"c": cell}, 0.03).query("cell == 'c'").set_index("quantity")


@pytest.mark.parametrize(
    ("gain", "false"),
    [
        (-0.02, {"helps"}),
        (0.001, {"helps", "hurts"}),
        (0.02, {"hurts"}),
        (0.029, {"hurts", "no_gain"}),
        (0.1, {"hurts", "no_gain"}),
    ],
)
def test_an_answer_is_false_unless_the_truth_is_clearly_on_its_side(gain, false):
    found = rates(Cell(m=5), gain_exact=gain + SWING).filter(like="false_", axis="index")
    assert found["value"].to_dict() == {f"false_{answer}": ANSWERS[answer] for answer in false}


def test_signal_is_false_on_noise_and_its_denial_where_there_is_skill():
    assert rates(Cell(m=0)).loc["false_signal", ["value", "verdict"]].tolist() == [0.07, "inconclusive"]
    assert rates(Cell(m=5), skill_exact=0.2).loc["false_no_signal", ["value", "verdict"]].tolist() == [0.93, "fails"]


def test_power_is_a_claim_only_at_ten_points():
    assert rates(Cell(m=5), gain_exact=0.1).loc["helps", "verdict"] == "fails"
    assert pd.isna(rates(Cell(m=5), gain_exact=0.05).loc["helps", "verdict"])


def test_coverage_is_of_each_tables_own_model():
    own = 0.3 + np.resize([0.1, -0.1, 0, 0], 100)
    found = rates(Cell(m=5), risk=0.3, risk_exact=own, risk_low=0.25, risk_high=0.35)["value"]
    assert found[["coverage_risk", "width_risk", "excess_risk"]].tolist() == pytest.approx([0.5, 0.1, 0.5])


def test_withholding_is_a_fault_only_on_clean_tables():
    signal = np.where(np.arange(100) < 30, "withheld", "yes")
    assert rates(Cell(m=5), signal=signal).loc["withheld", ["value", "verdict"]].tolist() == [0.3, "fails"]
    assert pd.isna(rates(Cell(flaw="nested_batch"), signal=signal).loc["withheld", "verdict"])
