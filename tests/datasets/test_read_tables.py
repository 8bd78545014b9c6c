"""Text tables as people save them, against the values that were written."""

import bz2
import gzip
import lzma

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sievelab import SievelabError, read_dataset

X = (np.random.default_rng(0).lognormal(6, 1.5, (8, 5)) * [1, -1, 1, 1, 1]).round(2)
Y = ["tumor", "normal"] * 4
SAMPLES = [f"S{number}" for number in range(1, 9)]
GENES = ["TP53", "BRCA1", "MYC", "EGFR", "KRAS"]
ROWS = [["name", "class", *GENES], *([s, c, *map(str, x)] for s, c, x in zip(SAMPLES, Y, X.tolist(), strict=True))]


def flipped(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def text(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(map(str, row)) + end for row in rows)


def numbers_as(rows, spell):
    return [[spell(float(cell)) if cell.lstrip("-")[:1].isdigit() else cell for cell in row] for row in rows]


@pytest.fixture
def read(tmp_path):
    def read(contents, labels=None, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        if labels is not None:
            (tmp_path / "labels.csv").write_text(labels)
        return read_dataset(path, None if labels is None else tmp_path / "labels.csv", **options)

    return read


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


SAVED = {
    "plain": text,
    "tabs": lambda rows: text(rows, "\t"),
    "bars": lambda rows: text(rows, "|"),
    "aligned": lambda rows: text([[f"{cell:>10}" for cell in row] for row in rows], " "),
    "spaces after commas": lambda rows: text(rows, ", "),
    "decimal commas": lambda rows: text(rows, ";").replace(".", ","),
    "decimal commas and spaces": lambda rows: text(rows, " ").replace(".", ","),
    "quoted decimal commas": lambda rows: text([[f'"{cell}"' for cell in row] for row in rows]).replace(".", ","),
    "thousands points": lambda rows: text(numbers_as(rows, german), ";"),
    "thousands commas": lambda rows: text(numbers_as(rows, "{:,}".format), "\t"),
    "exponents": lambda rows: text(numbers_as(rows, "{:+.10E}".format)),
    "true minus": lambda rows: text(rows).replace("-", "−"),
    "sep line": lambda rows: "sep=;\n" + text(rows, ";"),
    "bom and crlf": lambda rows: text(rows, end="\r\n").encode("utf-8-sig"),
    "cr": lambda rows: text(rows, end="\r"),
    "utf-16": lambda rows: text(rows, "\t", "\r\n").encode("utf-16"),
    "windows-1252": lambda rows: ("Größe in µg\n" + text(rows)).encode("cp1252"),
    "titles": lambda rows: "Study 4, second batch\nExported:,2024\n\n" + text(rows),
    "padded title": lambda rows: text([["Study"] + [""] * (len(rows[0]) - 1), *rows]),
    "comments": lambda rows: "# made by a tool, version 2\n" + text(rows[:3]) + "# pause\n" + text(rows[3:]),
    "commented header": lambda rows: "# " + text(rows),
    "empty rows": lambda rows: text([*rows[:3], [], [""] * len(rows[0]), *rows[3:], [" "]]),
    "empty columns": lambda rows: text([["", *row, "", ""] for row in rows]),
    "trailing delimiter in the body": lambda rows: text([rows[0], *([*row, ""] for row in rows[1:])]),
    "footer": lambda rows: text([*rows, ["Total", *["1.5"] * (len(rows[0]) - 1)], [], ["Source: the laboratory"]]),
    "repeated header": lambda rows: text([*rows[:4], rows[0], *rows[4:]]),
    "no corner, as R writes": lambda rows: text([rows[0][1:], *rows[1:]], "\t"),
    "empty corner": lambda rows: text([["", *rows[0][1:]], *rows[1:]]),
    "label spelling": lambda rows: text(rows).replace("tumor", " TUMOR ", 1).replace("normal", "Normal.", 1),
    "gzip": lambda rows: gzip.compress(text(rows).encode()),
    "bzip2": lambda rows: bz2.compress(text(rows).encode()),
    "xz": lambda rows: lzma.compress(text(rows).encode()),
}


@pytest.mark.parametrize("rows", [ROWS, flipped(ROWS)], ids=["samples in rows", "features in rows"])
@pytest.mark.parametrize("how", SAVED)
def test_a_saved_form_reads_as_the_clean_one(read, rows, how):
    data = read(SAVED[how](rows))
    np.testing.assert_array_equal(data.X, X)
    assert data.X.flags.c_contiguous and data.X.flags.writeable
    assert (data.y.tolist(), list(data.sample_ids), list(data.feature_names)) == (Y, SAMPLES, GENES)


@pytest.mark.parametrize("flip", [list, flipped])
def test_awkward_names_stay_literal_and_repeats_are_told_apart(read, flip):
    names = ["NA", "nan", "1-Mar", "007", "=A1", "<b>", "TP53", "TP53"]
    values = np.random.default_rng(1).normal(size=(8, 8))
    data = read(
        text(flip([["id", "class", *names], *([s, c, *x] for s, c, x in zip(SAMPLES, Y, values, strict=True))]))
    )
    assert data.feature_names == (*names[:-1], "TP53 (2)")
    np.testing.assert_array_equal(data.X, values)
    assert any("share a name" in note and "TP53" in note for note in data.notes)


@pytest.mark.parametrize("flip", [list, flipped])
@pytest.mark.parametrize("word", ["", "NA", "n/a", "NaN", "?", "null", "#N/A", "-999", "n.d."])
def test_missing_values(read, flip, word):
    rows = [row.copy() for row in ROWS]
    rows[2][3] = word
    expected = X.copy()
    expected[1, 1] = np.nan
    np.testing.assert_array_equal(read(text(flip(rows)), missing=["-999", "n.d."]).X, expected)


def test_features_and_samples_without_values_are_dropped_and_named(read):
    data = read(text([["id", "class", "g1", "g2", "g3"], "aA1 2", "bB3 4", ["c", "A", "", "", ""], "dB5 6"]))
    assert (data.feature_names, data.sample_ids) == (("g1", "g3"), ("a", "b", "d"))
    assert sum("without values" in note for note in data.notes) == 2


def test_annotation_columns_are_not_samples(read):
    extra = [["entrez id", "", 7157, 672, 4609, 1956, 3845], ["about", "", '"a, b"', '"two\nlines"', "c", '5" d', ""]]
    data = read(text(flipped([ROWS[0], *extra, *ROWS[1:]])))
    np.testing.assert_array_equal(data.X, X)
    assert data.feature_info["about"] == ("a, b", "two lines", "c", '5" d', "")
    assert "7157" in (data.feature_names[0], data.feature_info.get("entrez id", [""])[0])


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("patient_id", [907, 12, 55, 3, 81, 400, 17, 2]),
        ("PatientID", [907, 12, 55, 3, 81, 400, 17, 2]),
        ("", range(8)),
        ("Unnamed: 0", range(8)),
        ("anything", range(101, 109)),
        ("anything", ["007", "012", "003", "120", "044", "051", "019", "260"]),
    ],
)
def test_numeric_ids_are_not_features(read, name, ids):
    data = read(text([[first, *row[1:]] for first, row in zip([name, *ids], ROWS, strict=True)]))
    assert (data.sample_ids, list(data.feature_names)) == (tuple(map(str, ids)), GENES)


def test_a_column_that_could_be_ids_or_values_needs_a_flag(read):
    table = text([[first, *row[1:]] for first, row in zip(["q", 907, 12, 55, 3, 81, 400, 17, 2], ROWS, strict=True)])
    with pytest.raises(SievelabError, match="--id-column 1 or --id-column none"):
        read(table)
    assert read(table, id_column="1").X.shape == (8, 5)
    assert read(table, id_column="none").X.shape == (8, 6)


@pytest.mark.parametrize("flip", [list, flipped])
def test_features_or_samples_may_be_named_by_numbers(read, flip):
    rows = [["id", "class", 7157, 672, 4609, 1956, 3845], *([n, *row[1:]] for n, row in enumerate(ROWS[1:], 31))]
    data = read(text(flip(rows)))
    np.testing.assert_array_equal(data.X, X)
    assert (data.feature_names[0], data.sample_ids[0], data.y.tolist()) == ("7157", "31", Y)


@pytest.mark.parametrize(
    "rows",
    [
        [row[1:] for row in ROWS[1:]],
        ROWS[1:],
        [[*row[2:], row[1]] for row in ROWS[1:]],
        flipped([row[1:] for row in ROWS[1:]]),
        flipped([row[1:] for row in ROWS]),
    ],
    ids=["label first", "id and label", "label last", "classes as header", "classes as header, with names"],
)
def test_no_header(read, rows):
    data = read(text(rows))
    np.testing.assert_array_equal(data.X, X)
    assert data.y.tolist() == Y


@pytest.mark.parametrize("header", [[], [[*GENES, "relapse"]], [range(6)]])
def test_a_last_column_of_two_codes_is_the_label(read, header):
    data = read(text([*header, *([*x, code] for x, code in zip(X, ["+1", "-1.0"] * 4, strict=True))]))
    np.testing.assert_array_equal(data.X, X)
    assert data.y.dtype == np.int64 and data.y.tolist() == [1, -1] * 4


def test_a_label_may_be_named_by_its_place(read):
    table = text([x[0], code, *x[1:]] for x, code in zip(X, [3, 4, 5, 3, 4, 5, 3, 4], strict=True))
    np.testing.assert_array_equal(read(table, label="2").X, X)


def test_pandas_writes_what_is_read(read):
    frame = pd.DataFrame(X, index=SAMPLES, columns=GENES).assign(y=[0, 1] * 4)
    for table in (frame, frame.T, frame.reset_index(), frame.reset_index(drop=True)):
        data = read(table.to_csv())
        np.testing.assert_array_equal(data.X, X)
        assert data.y.tolist() == [0, 1] * 4


def test_orientation_is_never_guessed(read):
    table = text([row[:1] + row[2:] for row in ROWS])
    with pytest.raises(SievelabError, match="--orientation samples-in-rows"):
        read(table, unlabeled=True)
    np.testing.assert_array_equal(read(table, unlabeled=True, orientation="features-in-rows").X, X.T)


def test_a_gene_table_with_a_column_of_types_is_not_taken_for_samples(read):
    table = text([["gene", "type", *GENES], *ROWS[1:]])
    with pytest.raises(SievelabError, match="--orientation"):
        read(table)


def test_a_first_row_that_could_be_names_or_data_needs_a_flag(read):
    table = text([[400, 410, 425, 500, 610], *X])
    options = {"unlabeled": True, "orientation": "samples-in-rows"}
    with pytest.raises(SievelabError, match=r"line 1.*--header or --no-header"):
        read(table, **options)
    assert read(table, header=True, **options).feature_names[0] == "400"
    assert read(table, header=False, **options).X.shape == (9, 5)


@pytest.mark.parametrize("delimiter", [";", "\t"])
@pytest.mark.parametrize(("cell", "point", "comma"), [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)])
def test_three_decimals_or_thousands_needs_a_flag(read, delimiter, cell, point, comma):
    table = text([["id", "class", "g1", "g2"], ["a", "A", cell, 5], ["b", "B", 870, 6], ["c", "A", 12, 6]], delimiter)
    with pytest.raises(SievelabError, match=r"line 2.*--decimal"):
        read(table)
    assert (read(table, decimal="point").X[0, 0], read(table, decimal="comma").X[0, 0]) == (point, comma)


def test_thousands_points_among_small_counts_in_other_columns_need_a_flag(read):
    with pytest.raises(SievelabError, match="--decimal"):
        read("id;class;g1;g2;g3\na;A;2.346;5;7\nb;B;2.292;6;7\nc;A;2.212;6;9\n")


def test_a_header_of_class_codes_is_not_a_feature(read):
    data = read(text([["gene", *[0, 1] * 4], *flipped(ROWS)[2:]]))
    assert (list(data.feature_names), data.y.tolist()) == (GENES, [0, 1] * 4)


@pytest.mark.parametrize("flip", [list, flipped])
@pytest.mark.parametrize("cell", ["#DIV/0!", "about 5", "-Inf", "1.2.3"])
def test_a_bad_cell_is_named(read, flip, cell):
    rows = [row.copy() for row in ROWS]
    rows[3][3] = cell
    with pytest.raises(SievelabError, match=f"line 4: '{cell}' in column 4"):
        read(text(flip(rows)))


@pytest.mark.parametrize("flip", [list, flipped])
@pytest.mark.parametrize("spoil", [lambda n, cell: f"{cell}%", lambda n, cell: cell if n < 2 else "<LOD"])
def test_a_feature_that_is_mostly_text_does_not_drop_out(read, flip, spoil):
    rows = [ROWS[0], *([*row[:4], spoil(n, row[4]), *row[5:]] for n, row in enumerate(ROWS[1:]))]
    with pytest.raises(SievelabError, match="not a finite number"):
        read(text(flip(rows)))
    np.testing.assert_array_equal(read(text(flip(rows)), ignore=["MYC"]).X, np.delete(X, 2, axis=1))


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("", "empty"),
        ("\n \n", "no table"),
        (text(ROWS[:1]), "no rows of data"),
        (text(ROWS)[:-20], "line 9: has 5 cells"),
        (text([*ROWS[:3], [*ROWS[3], 1], *ROWS[4:]]), "line 4: has 8 cells"),
        (text(ROWS).replace("S2", '"S2'), "line 3: a quotation mark"),
        (text(ROWS).replace("S2", '"S2').replace("S4", 'S4"'), "line 3: a quotation mark"),
        (gzip.compress(text(ROWS).encode())[:-20], "cut short"),
        (bytes(range(256)), "known format"),
    ],
)
def test_a_damaged_file_is_refused(read, contents, cause):
    with pytest.raises(SievelabError, match=cause):
        read(contents)


@pytest.mark.parametrize("shape", [(6, 9000), (40, 3500), (3000, 12)])
@pytest.mark.parametrize("flip", [list, flipped])
@pytest.mark.parametrize("comma", [False, True])
def test_large_tables_are_exact_by_either_parser(read, shape, flip, comma):
    values = np.random.default_rng(2).normal(size=shape)
    values[3::7, 5::11] = np.nan
    rows = [[f'"s{n}"', "AB"[n % 2], *x] for n, x in enumerate(values.tolist())]
    table = text(flip([["id", "class", *(f"g{n}" for n in range(shape[1]))], *rows]), ";")
    np.testing.assert_array_equal(read(table.replace(".", ",") if comma else table).X, values)


def test_a_bad_cell_deep_in_a_long_table_is_found(read):
    rows = [[f"g{n}", n + 0.5, 2, 3, 4] for n in range(9000)]
    rows[6000][2] = "0x10"
    with pytest.raises(SievelabError, match="line 6003: '0x10'"):
        read(text([["gene", *"abcd"], ["class", *"ABAB"], *rows]))


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch") / "data.csv"


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=12, max_size=12), st.booleans())
def test_any_finite_number_survives(scratch, numbers, flip):
    values = np.reshape(numbers, (4, 3))
    rows = [["id", "class", *GENES[:3]], *([s, c, *x] for s, c, x in zip(SAMPLES, Y, values.tolist(), strict=False))]
    scratch.write_text(text(flipped(rows) if flip else rows))
    np.testing.assert_array_equal(read_dataset(scratch).X, values)


@given(st.text('ab1-.,;\t\n" #:', max_size=60))
def test_any_text_is_read_or_refused(scratch, contents):
    scratch.write_text(contents)
    try:
        data = read_dataset(scratch, unlabeled=True)
    except SievelabError as error:
        assert str(scratch) in str(error)
    else:
        assert data.X.shape == (len(data.sample_ids), len(data.feature_names))
