"""What formats declare, tables as instruments write them, and advice that works."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

from sievelab import SievelabError, read_dataset
from sievelab.arrays import dense

X = np.random.default_rng(0).normal(8, 2, (12, 4)).round(2)
Y = ["control", "case"] * 6
SAMPLES, GENES = [f"S{n}" for n in range(12)], ["TP53", "MYC", "EGFR", "KRAS"]


@pytest.fixture
def file(tmp_path):
    def write(*rows):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.txt"
        path.write_text("".join((row if isinstance(row, str) else "\t".join(map(str, row))) + "\n" for row in rows))
        return path

    return write


def flipped(rows):
    return list(zip(*rows, strict=True))


def columns(names=GENES):
    return [[name, *values] for name, values in zip(names, X.T.tolist(), strict=True)]


def advised(message, flag):
    """The values of a flag, as a shell would take them from the message."""
    words = shlex.split(re.search(rf"{flag}.*?(?= to read| to leave|$)", message)[0])
    return [word.removeprefix(f"{flag}=") for word in words if word != flag]


def check(data, genes=GENES):
    np.testing.assert_array_equal(dense(data.X), X)
    assert (list(data.feature_names), data.y.tolist()) == (genes, Y)


@pytest.mark.parametrize("samples", [range(1, 13), ["RT", "GC", "SD", "End", "Total", "ID", *"abcdef"]])
def test_gct_declares_its_samples_and_features(file, samples):
    genes = ["TYPE", "Class", "Total", "Mean"]
    rows = [[name, "na", *values] for name, *values in columns(genes)]
    path = file("#1.2", [4, 12], ["Name", "Description", *samples], *rows)
    check(read_dataset(path, file(["id", "class"], *list(zip(samples, Y, strict=True))[::-1])), genes)
    assert read_dataset(path, unlabeled=True).X.shape == (12, 4)


def test_cls_codes_that_two_programs_read_differently(file):
    table, cls = file(["gene", *SAMPLES], *columns()), file("12 2 1", "# control case", "1 0 " * 6)
    data = read_dataset(table, cls)
    assert data.y.tolist() == Y[::-1] and "--cls-codes appearance" in data.warnings[0]
    check(read_dataset(table, cls, cls_codes="appearance"))
    assert not read_dataset(table, cls, cls_codes="number").warnings


@pytest.mark.parametrize(
    "row",
    [
        "{},{},{},{},{} % it's a remark, {{2}}",
        "{} {} {} {} '{}'",
        "{},\t'{}', {},{},\"{}\", {{1}}",
        "{{0 {},1 {},2 {},3 {},4 {}}}, {{1}} % remark",
    ],
)
def test_arff_declares_its_attributes(file, row):
    genes = ["type", "name", "class label", "batch"]
    top = ["@relation r", *(f"@attribute '{gene}' numeric % x" for gene in genes)]
    top += ["@attribute state {case, control} % {x}", "@data % rows"]
    check(read_dataset(file(*top, *(row.format(*x, c) for x, c in zip(X, Y, strict=True)))), genes)


def test_arff_s_text_attributes_and_weights(file):
    top = ["@relation r", "@attribute id integer", "@attribute note string", "@attribute bag relational"]
    top += ["@attribute inner real", "@end bag", '@attribute at date "yyyy HH"', "@attribute g real"]
    rows = ["7,'5% \\'a\\', b','1\\n2',\"2001 04\",1.5,x,{3}", "{0 3,1 b,4 2.5,5 y}"]
    top += ["@attribute c {x,y}", "@data"]
    data = read_dataset(file(*top, rows[0], "3,b,?,?,2.5,y"))
    assert (data.X.tolist(), data.sample_info["note"]) == ([[1.5], [2.5]], ("5% 'a', b", "b"))
    assert "weights" in data.warnings[0]
    assert dense(read_dataset(file(*top, *rows), id_column="id").X).tolist() == [[1.5], [2.5]]


@pytest.mark.parametrize("rows", [["{0 1.5,1 1}", "{0 2}"], ["1.5,1", "2,0"]])
def test_arff_s_class_is_no_feature_beside_a_label_file(file, rows):
    path = file("@relation r", "@attribute g real", "@attribute state {0,1}", "@data", *rows)
    assert read_dataset(path, file("class", "a", "b")).feature_names == ("g",)


@pytest.mark.parametrize(("labels", "classes"), [("+1 -1 0 0", {"-1": 1, "1": 1}), ("1 0 0 1", {"0": 2, "1": 2})])
def test_svmlight_s_zero_is_no_class_beside_both_signs(file, labels, classes):
    assert read_dataset(file(*(f"{label} 1:2" for label in labels.split()))).classes == classes


@pytest.mark.parametrize("cell", ["a\r", "a\nb", "a\r\n\r\nb", "a\tb", '5" and 6"', "a\n! b"])
def test_a_quoted_cell_of_geo_may_hold_any_character(file, cell):
    top = [["!Sample_geo_accession", *SAMPLES], ["!Sample_description", *[f'"{cell}"'] * 12]]
    top += [["!Sample_characteristics_ch1", *(f'"state: {label}"' for label in Y)], "!series_matrix_table_begin"]
    check(read_dataset(file(*top, ["ID_REF", *SAMPLES], *columns(), "!series_matrix_table_end")))


@pytest.mark.parametrize(("name", "label"), [("dx", None), ("class", "class"), ("dx", "dx"), ("dx", "first")])
@pytest.mark.parametrize("word", ["cancer", "tumor", "disease"])
def test_a_class_in_the_first_column_is_not_a_row_s_name(file, name, label, word):
    counts = np.random.default_rng(1).integers(0, 3, (12, 10))
    rows = [[c, *x] for c, x in zip(["normal", word] * 6, counts, strict=True)]
    data = read_dataset(file([name, *"ABCDEFGHIJ"], *rows), label=label)
    np.testing.assert_array_equal(data.X, counts)
    assert data.classes == {"normal": 6, word: 6}


@pytest.mark.parametrize("top", [[["x", *SAMPLES], ["class", *[1, 2] * 6]], [["class", *[1, 2] * 6]], [["class", *Y]]])
def test_counts_of_numbered_genes_keep_all_their_samples_and_gain_none(file, top):
    counts = (100 * X).astype(int)
    rows = [[gene, *x] for gene, x in zip([7157, 672, 4609, 1956], counts.T, strict=True)]
    if len(top) == 1:
        rows = [[f"ENSG0000{gene}", *x] for gene, *x in rows]
    np.testing.assert_array_equal(read_dataset(file(*top, *rows)).X, counts)


def protein_groups(file):
    header = ["Protein IDs", "Peptide counts (all)", "Score", "Intensity"]
    header += [f"{kind} {sample}" for kind in ("Peptides", "Intensity", "LFQ intensity") for sample in SAMPLES]
    rows = [[name, "4;3", 9.5, 1, *[2] * 12, *[7] * 12, *x, "", ""] for name, *x in columns()]
    rows[1][1] = 5
    extra = [["REV__a", 1, 1, 1, *[5] * 36, "+", ""], ["b", 1, 1, 1, *[5] * 36, "", "+"]]
    return file([*header, "Reverse", "Potential contaminant"], *rows, *extra, ["P9", 1, 1, 1, *[0] * 36, "", ""])


@pytest.mark.parametrize("prefix", ["", "LFQ intensity ", "LFQ.intensity."])
def test_maxquant(file, prefix):
    data = read_dataset(protein_groups(file), file(*((prefix + s, c) for s, c in zip(SAMPLES, Y, strict=True))))
    check(data)
    assert all(part in " ".join(data.notes) for part in ("1 decoy", "1 contaminant", "without values: 'P9'"))


def test_maxquant_s_quantity_follows_the_labels_and_the_training_set(file):
    labels = file(*((f"Intensity {s}", c) for s, c in zip(SAMPLES, Y, strict=True)))
    train = read_dataset(protein_groups(file), labels)
    assert train.X.tolist() == [[7] * 4] * 12
    assert read_dataset(protein_groups(file), unlabeled=True, like=train).X[0, 0] == 7


def test_columns_that_the_label_file_does_not_name_may_hold_anything(file):
    rows = [[*row, odd, "<5"] for row, odd in zip(columns(), [1, "2;3", 4, 5], strict=True)]
    check(read_dataset(file(["thing", *SAMPLES, "peptides", "q"], *rows), file(*zip(SAMPLES, Y, strict=True))))


@pytest.mark.parametrize("flip", [list, flipped])
def test_metadata_beside_a_taxonomic_profile(file, flip):
    taxa = ["UNCLASSIFIED", *(f"k__Bacteria|p__P{n}" for n in range(3))]
    about = [["sampleID", *SAMPLES], ["disease", *Y], ["pubmedid", *[11] * 12], ["reads", *[75, "44/75", "nd"] * 4]]
    data = read_dataset(file(*flip([*about, ["years", *range(30, 54, 2)], *columns(taxa)])), label="disease")
    check(data, taxa)
    assert data.sample_info["years"][0] == "30"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (["clade_name", "NCBI_tax_id"], "{0} 2|{1}"),
        (["Protein.Group", "Protein.Ids", "Genes", "N.Sequences"], "{0} Q{1} G{1} 3"),
        (["Protein.Group", "Protein.Ids", "Precursor.Charge", "Precursor.Id"], "P Q{1} 2 {0}"),
    ],
)
def test_metaphlan_and_dia_nn_name_their_features(file, header, cells):
    rows = [[*cells.format(name, n).split(), *x] for n, (name, *x) in enumerate(columns())]
    data = read_dataset(file("#version 4", [*header, *SAMPLES], *rows), unlabeled=True)
    assert (list(data.feature_names), list(data.sample_ids)) == (GENES, SAMPLES)


def test_mwtab(file):
    table = [["Samples", *SAMPLES], ["Factors", *Y], *columns()]
    top = ["#METABOLOMICS WORKBENCH STUDY_ID:ST1", "VERSION\t1", "MS_METABOLITE_DATA_START"]
    check(read_dataset(file(*top, *table, "MS_METABOLITE_DATA_END", "METABOLITES_START", ["TP53", 101, 5001])))
    with pytest.raises(SievelabError, match="cut short"):
        read_dataset(file(*top, *table))


@pytest.mark.parametrize("flip", [list, flipped])
def test_a_refusal_names_every_offender_and_its_flags_work(file, flip):
    spoilt = [["a b", *[1.5, "-Inf"] * 6], ["-c", 2.5, *["<LOD"] * 11], ["d's", *[3.5] * 11, "n.d."]]
    path = file(*flip([["id", *SAMPLES], ["class", *Y], *columns(), *spoilt]))
    with pytest.raises(SievelabError) as refusal:
        read_dataset(path)
    check(read_dataset(path, ignore=advised(str(refusal.value), "--ignore")))
    assert np.isnan(read_dataset(path, missing=advised(str(refusal.value), "--missing")).X).sum() == 18


@pytest.mark.parametrize("flip", [list, flipped])
def test_clinical_features_draw_a_warning_whose_flags_work(file, flip):
    names = ["AgeAtDx", "Gleason score", "os.time"]
    clinical = [[name, *X[:, 0]] for name in names] + [["KPS", *[70, 90, 80] * 4]]
    genes = ["BMI-1", "AGER", "Sex hormone-binding globulin", "death receptor 5"]
    path = file(*flip([["id", *SAMPLES], ["class", *Y], *clinical, *columns(genes)]))
    (warning,) = read_dataset(path).warnings
    assert advised(warning, "--ignore") == [*names, "KPS"]
    data = read_dataset(path, ignore=advised(warning, "--ignore"))
    check(data, genes)
    assert not data.warnings
    new = file(*flip([["id", *SAMPLES], *columns(genes)]))
    assert read_dataset(new, unlabeled=True, like=data, ignore=names).X.shape == (12, 4)


def test_any_format_s_feature_can_be_ignored(file):
    assert read_dataset(file("1 1:2 2:3", "-1 1:4"), ignore=["V1"]).feature_names == ("V2",)


def test_a_row_of_classes_without_a_name_keeps_its_first_sample(file):
    np.testing.assert_array_equal(read_dataset(file(SAMPLES, ["tumor", "normal"] * 6, *X.T)).X, X)


def sheet(ids=SAMPLES):
    return [["sample", "class"], *reversed(list(zip(ids, Y, strict=True)))]


NUMBERS = [5, 2, 9, 12, 1, 7, 4, 11, 3, 8, 10, 6]


@pytest.mark.parametrize("heading", ["No", "order"])
def test_a_sheets_running_number_does_not_name_numbered_samples(file, heading):
    labels = file([heading, "sample", "class"], *zip(range(1, 13), NUMBERS, Y, strict=True))
    data = read_dataset(file(["gene", *NUMBERS], *columns()), labels)
    check(data)
    assert repr(heading) in data.warnings[0]


@pytest.mark.parametrize("shift", [-1, 0, 1])
def test_a_sorted_frames_index_yields_to_its_ids(file, shift):
    rows = [[old + shift, new, *row] for old, new, row in zip(NUMBERS[::-1], NUMBERS, X.tolist(), strict=True)]
    check(read_dataset(file(["", "patient_id", *GENES], *rows), file(*sheet(NUMBERS))))


def test_decimal_commas_do_not_divide_a_table_of_much_text(file):
    rows = [
        f"{sample};{gene};a;b;c;d;e;1,2;{value}".replace(".", ",")
        for sample, row in zip(SAMPLES, X.tolist(), strict=True)
        for gene, value in zip(GENES, row, strict=True)
    ]
    check(read_dataset(file("SampleID;Assay;A;B;C;D;E;LOD;NPX", *rows), file(*sheet())))


def test_a_wide_nanostring_table_loses_its_controls(file):
    rows = [["Endogenous", *row] for row in columns()] + [["Positive", "POS_A(128)", *range(12)]]
    check(read_dataset(file(["Code Class", "Name", *SAMPLES], *rows), file(*sheet())))


def test_olinks_wide_layout(file):
    top = [["Panel", *["Olink CVD"] * 4], ["Assay", *GENES], ["OlinkID", *(f"OID{n}" for n in range(4))]]
    bottom = [["LOD", *[1.5] * 4], ["Missing Data freq.", *["3%"] * 4]]
    rows = [[sample, *row] for sample, row in zip(SAMPLES, X.tolist(), strict=True)]
    data = read_dataset(file(*top, *rows, *bottom), file(*sheet()))
    check(data)
    assert list(data.feature_names) == GENES


@pytest.mark.parametrize("heading", ["{}.AVG_Signal", "[1] {}.raw.PG.Quantity", "{}.mzML Peak area"])
def test_a_sample_is_found_in_the_heading_of_its_quantity(file, heading):
    check(read_dataset(file(["id", *map(heading.format, SAMPLES)], *columns()), file(*sheet())))


def test_the_labels_may_be_another_sheet_of_the_workbook(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "study.xlsx") as book:
        for name, rows in {"values": [["gene", *SAMPLES], *columns()], "samples": sheet()}.items():
            pd.DataFrame(rows).to_excel(book, sheet_name=name, header=False, index=False)
    with pytest.raises(SievelabError, match="--labels-sheet"):
        read_dataset(path, path, sheet="values")
    check(read_dataset(path, path, sheet="values", labels_sheet="samples"))


@pytest.mark.parametrize("cell", ["12%", "> ULOQ", "about {}"])
def test_a_refusal_is_short_and_does_not_advise_losing_measurements(file, cell):
    rows = [[f"gene{n}", *X[1:, 0], cell.format(n)] for n in range(300)]
    with pytest.raises(SievelabError) as refusal:
        read_dataset(file(*flipped([["id", *SAMPLES], ["class", *Y], *columns(), *rows])))
    assert len(str(refusal.value)) < 500 and "--missing" not in str(refusal.value)
