"""The one parser of values, outcomes and covariates."""

import numpy as np
import pytest

from sievelab import SievelabError, read_dataset
from sievelab.columns import Column
from sievelab.notation import Notation
from sievelab.pipeline.outcomes import OutcomeOptions
from sievelab.pipeline.preprocessing import Steps
from sievelab.pipeline.tasks import load_task
from tests.datasets.writers import lines, put

NAN = np.nan
IDS = [f"P{n}" for n in range(24)]
Y = np.random.default_rng(0).normal(30, 5, 24).round(1).tolist()


@pytest.mark.parametrize(
    ("cells", "marks", "numbers"),
    [
        (["27,5", "1.200", "3,25"], (), [27.5, 1200, 3.25]),
        (["27.5", "1,200", "1 300", "−2.5"], (), [27.5, 1200, 1300, -2.5]),
        (["<0.5", "> 89", "≤-2", ">=3"], (), [0.25, 89, -2, 3]),
        (["<0.5", "1"], ("<0.5",), [NAN, 1]),
        (["-9", "-9.0", "n.d.", "'--", "Not Reported", "9"], ("-9", "N.D."), [NAN] * 5 + [9]),
        (["0", "1", "2", "3"], ("0",), [0, 1, 2, 3]),
        (["0", "21", "25", "32"], ("0",), [NAN, 21, 25, 32]),
    ],
)
def test_numbers(cells, marks, numbers):
    np.testing.assert_array_equal(Column("x", tuple(cells), notation=Notation(marks=marks)).numbers(), numbers)


@pytest.mark.parametrize("cell", ["1_1", "inf", "1-2", "12%", "٣"])
def test_text_is_refused_with_its_file_and_sample(cell):
    with pytest.raises(SievelabError, match=rf"sheet\.csv: 'x' .*'{cell}' for b"):
        Column("x", ("1", cell), ("a", "b"), "sheet.csv").numbers()


@pytest.fixture
def task(tmp_path):
    values = np.random.default_rng(1).normal(size=(3, 24)).round(2).tolist()
    data = put(tmp_path / "data.csv", lines([["gene", *IDS], *([f"g{n}", *x] for n, x in enumerate(values))], ","))

    def task(columns, mark=",", copies=1, **options):
        columns = {"sample": IDS * copies, "y": Y * copies} | columns
        sheet = put(tmp_path / "sheet.csv", lines([list(columns), *zip(*columns.values(), strict=True)], mark))
        target, covariates = OutcomeOptions(label="y", outcome="continuous"), [*columns][2:3]
        dataset = read_dataset(data, sheet, **target.reading(*covariates), **options)
        return load_task(dataset, Steps(), target, covariates=covariates)

    return task


def test_each_file_has_its_own_decimal_mark(task):
    cells = [f"{value:.3f}".replace(".", ",") for value in [27.0, *Y[1:]]]
    assert task({"y": cells}, ";", decimal="point").outcome.target.tolist() == [27.0, *Y[1:]]


def test_thousands_or_decimals_need_the_label_files_flag(task):
    cells = ['"1,216"', *map(str, range(23))]
    with pytest.raises(SievelabError, match=r"sheet\.csv.*--labels-decimal"):
        task({"y": cells})
    assert [task({"y": cells}, labels_decimal=mark).outcome.target[0] for mark in ("point", "comma")] == [1216, 1.216]


def test_a_code_for_missing_holds_for_outcomes_and_covariates(task):
    found = task({"y": [-9, *Y[1:]], "age": [50, -9, ">89", *range(40, 61)]}, missing=["-9"])
    assert list(found.sample_ids) == IDS[1:]
    np.testing.assert_array_equal(found.covariates["age"][:3], [NAN, 89, 40])


@pytest.mark.parametrize(
    ("name", "levels", "options", "kind", "doubts"),
    [
        ("site", [1, 2, 3], {}, "U", 0),
        ("HospitalID", [101, 205, 310], {}, "U", 0),
        ("q", ["01", "02", "03"], {}, "U", 0),
        ("q", ["1_1", "11_1", "1_11"], {}, "U", 0),
        ("age", ["<50", ">=50"], {}, "U", 0),
        ("grade", [1, 2, 3], {}, "f", 0),
        ("n_sites", [1, 2, 3], {}, "f", 0),
        ("q", [1, 2, 3], {}, "f", 1),
        ("q", [1, 2, 3], {"categorical": "q"}, "U", 0),
        ("site", [1, 2, 3], {"numeric": "Site"}, "f", 0),
    ],
)
def test_codes_are_categories_and_counts_are_numbers(task, name, levels, options, kind, doubts):
    found = task({name: levels * (24 // len(levels))}, **options)
    column = found.covariates[name]
    assert (column.dtype.kind, len(set(column)), len(found.warnings)) == (kind, len(levels), doubts)


def test_repeated_rows_need_agree_only_where_they_are_used(task):
    found = task({"age": [*range(24), *["'--"] * 24], "drug": ["a"] * 24 + ["b"] * 24}, copies=2)
    assert found.outcome.target.tolist() == Y and found.covariates["age"].tolist() == list(range(24))
    with pytest.raises(SievelabError, match=r"sheet\.csv: 'P0'.*'drug'"):
        task({"drug": ["a"] * 24 + ["b"] * 24}, copies=2)


@pytest.mark.parametrize("flip", [list, lambda rows: zip(*rows, strict=True)])
def test_values_beyond_a_limit_are_counted_and_ranges_are_no_feature(tmp_path, flip):
    rows = [["id", "class", "ages", "Ala", "Arg"], ["a", "u", "<50", "<0.40", 2.5], ["b", "v", ">=50", "<0.40", 1]]
    rows += [["c", "u", "<50", "<0.40", 3], ["d", "v", "<50", 0.5, ">8"]]
    data = read_dataset(put(tmp_path / "a.csv", lines(flip(rows), ",")))
    assert data.X.tolist() == [[0.2, 2.5], [0.2, 1], [0.2, 3], [0.5, 8]]
    assert any("4 values" in note for note in data.notes)


def test_a_few_decimal_commas_among_points_are_not_thousands():
    with pytest.raises(SievelabError, match="8,008"):
        Column("y", (*["6.77", "9.1", "12.25"] * 4, "8,008")).numbers()
    assert Column("y", (*["6.77", "910.1", "12.25"] * 4, "1,208")).numbers()[-1] == 1208


def test_a_sex_is_one_level_however_it_is_spelled():
    assert Column("sex", ("F", "Male", "female", "m")).labels(["F", "M"]) == ["F", "M", "F", "M"]
