"""Long tables are pivoted or refused, and wide tables that resemble them are left alone."""

import numpy as np
import pandas as pd
import pytest

from sievelab import SievelabError, read_dataset
from tests.datasets.writers import lines, put

X = np.random.default_rng(0).normal(size=(6, 4)).round(4)
SAMPLES, GENES, Y = [f"S{number}" for number in range(6)], ["IL6", "TNF", "MYC", "NA"], ["ill", "well"] * 3
ROWS = [[SAMPLES[i], GENES[j], X[i, j].item(), Y[i]] for i in range(6) for j in range(4)]


@pytest.fixture
def file(tmp_path):
    return lambda header, rows=ROWS: put(tmp_path / "t.csv", header + "\n" + lines(rows, ","))


def check(data, genes=GENES):
    np.testing.assert_array_equal(data.X, X)
    assert (list(data.sample_ids), list(data.feature_names), data.y.tolist()) == (SAMPLES, genes, Y)


@pytest.mark.parametrize(
    "header",
    [
        "Details,,,Values\nsample,gene,value,class",
        "Details,,Values,\nsample,gene,value,class",
        "sample,gene,value,class",
        "Run,name,Count,state",
        "patient,kind,pg/ml,state",
        "who,Analyte,x,state",
    ],
)
def test_names_settle_the_columns(file, header):
    check(read_dataset(file(header)))


@pytest.mark.parametrize("suffix", ["parquet", "xlsx"])
def test_any_table_may_be_long(tmp_path, suffix):
    frame = pd.DataFrame(ROWS, columns=["sample", "gene", "value", "class"])
    getattr(frame, "to_excel" if suffix == "xlsx" else "to_parquet")(tmp_path / f"t.{suffix}")
    check(read_dataset(tmp_path / f"t.{suffix}"))


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("who,what,x,class", ROWS),
        ("", ROWS),
        ("sample,site,x,class", ROWS),
        ("who,what,x,class,sd", [[*row, row[2] ** 2] for row in ROWS]),
        ("a,b,x,class", [[SAMPLES.index(row[0]), GENES.index(row[1]), *row[2:]] for row in ROWS]),
    ],
)
def test_other_names_need_the_flags(file, header, rows):
    path = file(header, rows)
    with pytest.raises(SievelabError, match=r"long table.*--sample-column, --feature-column and --value-column"):
        read_dataset(path)
    data = read_dataset(path, sample_column="1", feature_column="2", value_column="3")
    np.testing.assert_array_equal(data.X, X)
    assert data.y.tolist() == Y


def test_several_values_need_a_flag(file):
    path = file("sample,gene,tpm,class,count", [[*row, row[2] * 9] for row in ROWS])
    with pytest.raises(SievelabError, match=r"--value-column.*'tpm', 'count'"):
        read_dataset(path)
    check(read_dataset(path, value_column="TPM"))


def test_olink_loses_its_controls_and_keeps_an_assay_of_two_panels_apart(file):
    def row(sample, gene, value, state, kind="SAMPLE", role="assay"):
        return [sample, kind, f"OID{gene}", gene.replace("TNF", "IL6"), role, value**2, value, "PASS", state]

    rows = [row(*cells) for cells in ROWS]
    rows += [row("PC", gene, 1.5, "", "PLATE_CONTROL") for gene in GENES * 2]
    rows += [row(sample, "Ext", 0.5, "", role="ext_ctrl") for sample in SAMPLES]
    data = read_dataset(file("SampleID,SampleType,OlinkID,Assay,AssayType,Count,NPX,SampleQC,state", rows))
    check(data, [f"OID{gene}" for gene in GENES])
    assert data.feature_info["Assay"] == ("IL6", "IL6", "MYC", "NA")


def test_a_quality_flag_is_not_the_label(file):
    assert read_dataset(file("SampleID,Assay,NPX,QC_Warning"), unlabeled=True).y is None


def test_nanostring_loses_its_controls(file):
    rows = [[*row, "Endogenous"] for row in ROWS] + [[name, "POS_A", 9, "", "Positive"] for name in SAMPLES]
    check(read_dataset(file("SampleID,Name,Count,class,CodeClass", rows)))


def test_an_absent_row_is_a_missing_value(file):
    data = read_dataset(file("sample,gene,value,class", ROWS[:5] + ROWS[6:]))
    assert np.argwhere(np.isnan(data.X)).tolist() == [[1, 1]]


def test_a_table_that_would_be_all_gaps_is_refused(file):
    path = file("a,b,x", [[f"s{row}", f"g{row}", 0.5] for row in range(1001)])
    with pytest.raises(SievelabError, match="nearly every value"):
        read_dataset(path, sample_column="a", feature_column="b")


def test_one_sample_is_one_row(file):
    data = read_dataset(file("SampleID,Assay,NPX,LOD", [[*row[:3], 0.25] for row in ROWS[:4]]), unlabeled=True)
    np.testing.assert_array_equal(data.X, X[:1])


def test_repeats_are_told_apart_by_further_columns(file):
    path = file("patient,gene,value,class,visit", [[*row, visit] for visit in "ab" for row in ROWS])
    with pytest.raises(SievelabError, match=r"line 26: .*'S0' and 'IL6', after line 2 .*'visit'"):
        read_dataset(path)
    data = read_dataset(path, sample_column=["patient", "visit"], info_columns=["patient"])
    assert data.sample_ids[5:7] == ("S5_a", "S0_b") and data.sample_info["patient"] == tuple(SAMPLES * 2)
    np.testing.assert_array_equal(data.X, np.vstack([X, X]))


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (["S5", "NA", "<LOD", "well"], "line 25: '<LOD'"),
        (["", "NA", 1, "well"], "line 25: 'sample' is empty"),
        (["S5", "NA", 1, "ill"], "line 25: sample 'S5' has both 'well' and 'ill'"),
    ],
)
def test_a_bad_row_is_named(file, last, message):
    with pytest.raises(SievelabError, match=message):
        read_dataset(file("sample,gene,value,class", [*ROWS[:-1], last]))


@pytest.mark.parametrize(
    ("second", "n_features", "options"),
    [
        ("visit", 3, {}),
        ("compound", 12, {}),
        ("phase", 12, {}),
        ("phase", 3, {"info_columns": ["phase"]}),
        ("phase", 3, {"orientation": "samples-in-rows"}),
    ],
)
def test_repeated_measures_are_wide(file, second, n_features, options):
    values = np.random.default_rng(1).normal(size=(24, n_features))
    header = f"patient,{second},class," + ",".join(f"g{number}" for number in range(n_features))
    rows = [[*row[:2], row[3], *cells] for row, cells in zip(ROWS, values.tolist(), strict=True)]
    np.testing.assert_array_equal(read_dataset(file(header, rows), **options).X, values)


def test_numbered_rows_without_their_zeros_are_not_wide(file):
    kept = np.argwhere(np.random.default_rng(0).random((20, 30)) < 0.3)
    with pytest.raises(SievelabError, match="long table"):
        read_dataset(file("i,j,x,class", [[i, j, (i + 1) * j % 17 + 0.5, "ab"[i % 2]] for i, j in kept]))


def test_the_label_file_shows_which_column_has_the_samples(file, tmp_path):
    sheet = put(tmp_path / "s.csv", lines([["id", "class"], *zip(SAMPLES, Y, strict=True)], ","))
    check(read_dataset(file("what,who,x", [[row[1], row[0], row[2]] for row in ROWS]), sheet))


def test_a_measurement_or_a_class_named_like_features_leaves_a_table_wide(file):
    rows = [[f"P{row // 2}", row % 2, 60 + row % 5, row * row + 0.5] for row in range(12)]
    data = read_dataset(file("patient,target,protein,count", rows))
    assert data.label == "target" and data.X[:, -1].tolist() == [row[-1] for row in rows]


@pytest.mark.parametrize("who", ["M{}", "10{}"])
@pytest.mark.parametrize("absent", [0.4, 0.55, 0.7])
def test_a_long_table_with_many_gaps_never_passes_in_silence(file, who, absent):
    rng = np.random.default_rng(0)
    kept = np.argwhere(rng.random((8, 9)) > absent)
    rows = [[who.format(i), f"PC{j}", "ab"[i % 2], *rng.normal(size=5).round(2).tolist()] for i, j in kept]
    path = file("who,what,class,area,a,b,c,d", rows)
    try:
        said = " ".join(read_dataset(path).warnings)
    except SievelabError as error:
        said = str(error)
    assert "--sample-column" in said
    assert "long" not in " ".join(read_dataset(path, orientation="samples-in-rows").warnings)
    assert read_dataset(path, sample_column="who", feature_column="what", value_column="area").X.shape[0] <= 8


def test_rows_that_repeat_a_named_features_value_are_one(file):
    rows = [[*row, charge] for row in ROWS for charge in "ab"]
    check(read_dataset(file("Run,protein,value,class,precursor", rows), feature_column="protein"))
    rows[0][2] += 1
    with pytest.raises(SievelabError, match="second value"):
        read_dataset(file("Run,protein,value,class,precursor", rows), feature_column="protein")


def test_columns_of_calls_are_not_searched_for_values(file, monkeypatch):
    monkeypatch.setattr("sievelab.datasets.readers.long_roles._varying", None)
    rng = np.random.default_rng(0)
    rows = [[f"{n}_at", *(cell for _ in SAMPLES for cell in (n * n, "APM"[rng.integers(3)]))] for n in range(60)]
    header = "probe," + ",".join(f"{sample},call" for sample in SAMPLES)
    assert read_dataset(file(header, rows), unlabeled=True).X.shape == (6, 60)


@pytest.mark.parametrize("header", ["cell type,gene,count", "celltype,symbol,n", "a,b,c"])
@pytest.mark.parametrize("options", [{}, {"label": "1"}])
def test_a_long_table_without_samples_is_refused(file, header, options):
    rng = np.random.default_rng(0)
    rows = [[kind, f"G{gene}", rng.poisson(20)] for kind in "TB" * 5 for gene in range(12)]
    with pytest.raises(SievelabError, match="long table"):
        read_dataset(file(header, rows), **options)


def test_a_value_that_a_protein_s_precursors_share_is_the_protein_s(file):
    rows = [[run, gene, f"{gene}{z}", value, value + z, label] for run, gene, value, label in ROWS for z in (2, 3)]
    path = file("Run,Protein.Group,Precursor.Id,PG.MaxLFQ,Precursor.Quantity,class", rows)
    check(read_dataset(path, value_column="PG.MaxLFQ"))
    assert read_dataset(path, value_column="Precursor.Quantity").X.shape == (6, 8)
