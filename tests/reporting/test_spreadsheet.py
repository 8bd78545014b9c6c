import csv

import numpy as np
import pandas as pd
import pytest

from sievelab.reporting.spreadsheet import write_csv

FORMULAS = ["=A1", "+x", "-x", "@x", " =A1", '=HYPERLINK("a","b")', "-1+1", "＝A1"]
CONVERTED = ["NA", "null", "1-Mar", "SEPT2", "MARCH1", "Oct-4", "007", "2310009E13", "1.10", "1/2", "TRUE", "#N/A"]
ORDINARY = ["TP53", "1000_at", "HLA-A", "MARCKS", "NAT1", "none", "<b>", "a, b", 'a "b"', "a\nb", "a\rb", "β-actin"]


def cells(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


@pytest.mark.parametrize("name", [*CONVERTED, "'quoted", "123456789012345678", "-1", "+1", "-0.5", "+", "-"])
def test_other_text_is_written_as_it_was_read(tmp_path, name):
    write_csv(pd.DataFrame({name: [name]}), tmp_path / "t.csv")
    assert cells(tmp_path / "t.csv") == [[name], [name]]


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_is_marked_in_cells_and_headers(tmp_path, name):
    write_csv(pd.DataFrame({name: [name]}), tmp_path / "t.csv")
    assert cells(tmp_path / "t.csv") == [[f"'{name}"], [f"'{name}"]]
    assert pd.read_csv(tmp_path / "t.csv").iloc[0, 0] == f"'{name}"


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_every_kind_of_text_column_is_marked(tmp_path, dtype):
    write_csv(pd.DataFrame({"gene": pd.Series(["=A1", None], dtype=dtype), "rank": [1, 2]}), tmp_path / "t.csv")
    assert cells(tmp_path / "t.csv")[1:] == [["'=A1", "1"], ["", "2"]]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_formula_appears_under_another_list_separator(tmp_path, delimiter):
    write_csv(pd.DataFrame({"rank": 1, "gene": ["a;=A1;", "a\t=A1", "\t=A1", "a\n=A1", 'a;"=A1']}), tmp_path / "t.csv")
    found = [cell for row in cells(tmp_path / "t.csv", delimiter) for cell in row if "=A1" in cell]
    assert len(found) == 5
    assert not any(cell.lstrip().startswith("=") for cell in found)


def test_ordinary_names_and_numbers_come_back_unchanged(tmp_path):
    weights = np.random.default_rng(0).normal(size=len(ORDINARY))
    weights[:3] = -1e-12, np.nan, -np.inf
    frame = pd.DataFrame({"gene": ORDINARY, "weight": weights, "label": -1, "kept": weights > 0})
    write_csv(frame, tmp_path / "t.csv")
    back = pd.read_csv(tmp_path / "t.csv")
    pd.testing.assert_frame_equal(back, frame, rtol=1e-14, atol=0)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    write_csv(pd.DataFrame({"gene": ["old"]}), tmp_path / "t.csv")
    with pytest.raises(UnicodeError):
        write_csv(pd.DataFrame({"gene": pd.Series(["\ud800"], dtype=object)}), tmp_path / "t.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]
    assert cells(tmp_path / "t.csv") == [["gene"], ["old"]]
