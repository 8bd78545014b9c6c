"""What is no measurement is no feature or sample. The layouts follow their makers' descriptions."""

import json

import h5py
import numpy as np
import openpyxl
import pytest

from sievelab import SievelabError, read_dataset
from tests.datasets.writers import lines, put

X = np.random.default_rng(0).normal(8, 2, (8, 5)).round(2)
SAMPLES, GENES, Y = [f"S{n}" for n in range(8)], ["TP53", "MYC", "EGFR", "KRAS", "IL6"], ["Control", "Case"] * 4
BY_SAMPLE, BY_GENE = list(zip(SAMPLES, X.tolist(), strict=True)), list(zip(GENES, X.T.tolist(), strict=True))


@pytest.fixture(params=["tsv", "xlsx"])
def file(request, tmp_path):
    def write(*rows):
        width, path = max(map(len, rows)), tmp_path / f"export.{request.param}"
        if request.param == "tsv":
            return put(path, lines([*row, *[""] * (width - len(row))] for row in rows))
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        book.save(path)
        return path

    return write


@pytest.fixture(params=[True, False], ids=["with labels", "alone"])
def check(request, tmp_path):
    def check(path, **options):
        sheet = put(
            tmp_path / "labels.csv", lines([["sample", "class"], *zip(SAMPLES[::-1], Y[::-1], strict=True)], ",")
        )
        data = read_dataset(path, sheet if request.param else None, unlabeled=True, **options)
        np.testing.assert_array_equal(data.X, X)
        assert not data.warnings and (not request.param or data.y.tolist() == Y)
        return data

    return check


def test_nanostrings_workbook(file, check):
    data = check(
        file(
            ["File Attributes"],
            ["File name", "", "", *(f"run_{sample}_01" for sample in SAMPLES)],
            ["Sample ID", "", "", *SAMPLES],
            ["Comments"],
            [],
            ["Lane Attributes"],
            ["Stage Position", "", "", *range(8)],
            ["Binding Density", "", "", *X[:, 0] / 10],
            ["Reporter Counts"],
            ["Code Class", "Name", "Accession", *range(14000, 14008)],
            ["Positive", "POS_A(128)", "ERCC_1", *range(8)],
            ["Negative", "NEG_A(0)", "ERCC_2", *range(8)],
            *(["Housekeeping" if gene == "IL6" else "Endogenous", gene, f"NM_{gene}", *x] for gene, x in BY_GENE),
        )
    )
    assert list(data.feature_names) == GENES and data.sample_info["Stage Position"][1] == "1"


@pytest.mark.parametrize("controls", [[], ["Inc Ctrl 1", "Inc Ctrl 2", "Det Ctrl", "Ext Ctrl"]])
def test_olinks_wide_export(file, check, controls):
    extra, more = ["Plate ID", "QC Warning", *["QC Deviation from median"] * 2], len(controls)
    rows = [
        [name, *x, *[9.5] * more, "plate 1", "Pass" if n else "Warning", n / 9, -n / 7]
        for n, (name, x) in enumerate(BY_SAMPLE)
    ]
    data = check(
        file(
            ["Study", "Olink NPX Signature 1.7"],
            ["NPX data"],
            ["Panel", *["Olink CVD"] * 3, *["Olink Inflammation"] * (6 + more)],
            ["Assay", *GENES, *controls, *extra],
            ["Uniprot ID", *(f"P{n}" for n in range(5)), *[""] * (2 + more), "Inc Ctrl", "Det Ctrl"],
            ["OlinkID", *(f"OID{n}" for n in range(5))],
            [],
            *rows,
            ["CONTROL_SAMPLE_AS-1", *rows[0][1:]],
            [],
            ["LOD", *[1.5] * 5],
            ["Max LOD", *[1.7] * 5],
            ["Missing Data freq.", *[0.03] * 5],
            ["Normalization", *["Intensity"] * 5],
        )
    )
    assert (list(data.feature_names), list(data.sample_ids)) == (GENES, SAMPLES)
    assert data.feature_info["OlinkID"][0] == "OID0"


@pytest.mark.parametrize("last", [("Measurement Time", "2024.01.05 10:15"), ("Sample Volume", 10)])
def test_a_metabolomics_kit(file, check, last):
    def row(number, kind, name, values):
        return [1036372116, 1036370000 + 7 * number, kind, name, 30, number + 13, last[1], *values]

    heads = ["Plate Bar Code", "Sample Bar Code", "Sample Type", "Sample Identification", "Material", "Well Position"]
    data = check(
        file(
            ["Concentration [µM]"],
            [*heads, last[0], *GENES],
            [*[""] * 6, "Class", *["Acylcarnitines"] * 2, *["Aminoacids"] * 3],
            [*[""] * 6, "LOD (calc.) 1036372116-1 [µM]", *[0.5] * 5],
            [*[""] * 6, "Normal range", *[9] * 5],
            *(
                row(20 + n, kind, "PBS", [1] * 5)
                for n, kind in enumerate(["Blank", "Zero Sample", "Standard L1", "QC Level 2"])
            ),
            *(row(n, "Sample", name, x) for n, (name, x) in enumerate(BY_SAMPLE)),
        )
    )
    assert (list(data.feature_names), list(data.sample_ids)) == (GENES, SAMPLES)


def test_bar_codes_and_volumes_in_a_plain_table(file, check):
    rows = [[name, 10363 + n * n, 10, 30, n % 3 + 1, *x] for n, (name, x) in enumerate(BY_SAMPLE)]
    path = file(["Sample ID", "Sample Bar Code", "Volume (µl)", "Material", "Injection Number", *GENES], *rows)
    check(path)
    assert read_dataset(path, unlabeled=True, numeric="Volume (µl)").feature_names[0] == "Volume (µl)"


def test_rows_about_samples_above_a_table_of_peaks(file, check):
    top = [
        ["Class", *Y, "pool"],
        ["File type", *["Sample"] * 8, "QC"],
        ["Injection order", *range(9)],
        ["Batch ID", *[1] * 9],
    ]
    rows = [[n, 1.5 + n, 100.25 + n, gene, "1:5", *x, 3] for n, (gene, x) in enumerate(BY_GENE)]
    heads = ["Alignment ID", "Average Rt(min)", "Average Mz", "Metabolite name", "MS/MS spectrum", *SAMPLES, "QC1"]
    assert list(check(file(*([*[""] * 4, *row] for row in top), heads, *rows)).sample_ids) == SAMPLES


@pytest.mark.parametrize("padded", [True, False])
def test_somascan(tmp_path, check, padded):
    heads = ["PlateId", "SlideId", "Subarray", "Barcode2d", "SampleType", "PercentDilution", "SampleId", "NormScale_20"]
    rows = [
        ["P1", 2584958000, n, 900 + n * n, "Sample", 20, name, 1.1, "", *x, 5, 6]
        for n, (name, x) in enumerate(BY_SAMPLE)
    ]
    rows += [
        ["P1", 2584958001, 1, "", kind, 20, 170261, 0.9, "", *[3] * 7] for kind in ("Calibrator", "QC", "Buffer") * 3
    ]
    ids = [f"{10000 + n}-28" for n in range(7)]
    top = [
        ["SeqId", *ids],
        ["Type", *["Protein"] * 5, "Hybridization Control Elution", "Spuriomer"],
        ["Dilution", *[20] * 7],
    ]
    text = [["^HEADER"], *([f"!Key{n}", n] for n in range(40)), ["^TABLE_BEGIN"], *([*[""] * 8, *row] for row in top)]
    data = check(put(tmp_path / "a.adat", lines([*text, heads + [""] * 8 * padded, *rows])))
    assert (list(data.feature_names), list(data.sample_ids)) == (ids[:5], SAMPLES)


@pytest.mark.parametrize(
    "headings",
    [
        ["{}.AVG_Beta", "{}.Intensity", "{}.Signal_A", "{}.Detection Pval"],
        ["{}.AVG_Signal", "{}.Avg_NBEADS", "{}.BEAD_STDERR", "{}.NARRAYS"],
        ["{}", "Detection Pval"],
        ["{}", "Detection.Pval.{}"],
        ["{}", "{}_Detection_P_Value"],
        ["{}", "confidence"],
        ["{} MaxLFQ Intensity", "{} Spectral Count", "{} Intensity"],
        ["{}_count", "{}_fpkm"],
    ],
)
def test_companion_columns(file, check, headings):
    header = [heading.format(sample) for sample in SAMPLES for heading in headings]
    rows = [[gene, *(cell for value in x for cell in [value, *[0.25] * (len(headings) - 1)])] for gene, x in BY_GENE]
    assert not check(file(["ID_REF", *header], *rows)).feature_info


def test_a_features_count_of_beads(file, check):
    genes = [*GENES[:4], "natriuretic peptides"]
    check(
        file(
            ["sample", *genes, *(f"{gene} Bead Count" for gene in GENES[:4])],
            *([s, *x, *[50] * 4] for s, x in BY_SAMPLE),
        )
    )


@pytest.mark.parametrize("name", ["{}_pre", "Patient {}", "{}.detected", "Signal {}"])
def test_samples_whose_names_share_a_word_are_all_kept(file, name):
    header = [name.format(n // 2) if n % 2 else str(n // 2) + "a" for n in range(8)]
    np.testing.assert_array_equal(
        read_dataset(file(["gene", *header], *([g, *x] for g, x in BY_GENE)), unlabeled=True).X, X
    )


def test_a_flag_picks_among_quantities(file):
    path = file(
        ["gene", *(f"{s}_{unit}" for unit in ("count", "tpm") for s in SAMPLES)],
        *([g, *[7] * 8, *x] for g, x in BY_GENE),
    )
    np.testing.assert_array_equal(read_dataset(path, unlabeled=True, value_column="TPM").X, X)


def test_maxquant_loses_what_only_a_site_identified(file, check):
    header = ["Protein IDs", "Score", "iBAQ", *(f"LFQ intensity {s}" for s in SAMPLES), "Only identified by site", "id"]
    rows = [[gene, 9.5, 3, *x, "", n] for n, (gene, x) in enumerate(BY_GENE)]
    assert list(check(file(header, *rows, ["P9", 1, 1, *[4] * 8, "+", 5])).feature_names) == GENES


def test_features_without_annotation_are_not_a_header(file, check):
    rows = [[gene, *(["", ""] if n < 2 else [gene, "miRNA"]), *x] for n, (gene, x) in enumerate(BY_GENE)]
    check(file(["gene_id", "symbol", "biotype", *SAMPLES], *rows))


@pytest.mark.parametrize("label", [None, "Sample_Type"])
@pytest.mark.parametrize(("kinds", "kept"), [(Y, 8), (["CONTROL", *["SAMPLE"] * 7], 7)])
def test_a_users_own_controls_are_samples(file, label, kinds, kept):
    rows = [
        [s, kind, f"OID{g}", g, v]
        for (s, x), kind in zip(BY_SAMPLE, kinds, strict=True)
        for g, v in zip(GENES, x, strict=True)
    ]
    rows += [["PC", "PLATE_CONTROL", f"OID{gene}", gene, 1] for gene in GENES]
    data = read_dataset(
        file(["SampleID", "Sample_Type", "OlinkID", "Assay", "NPX"], *rows), label=label, unlabeled=True
    )
    np.testing.assert_array_equal(data.X, X if label else X[-kept:])


def test_biom_is_named_with_the_command_that_makes_a_table_of_it(tmp_path, check):
    with h5py.File(tmp_path / "b.biom", "w") as file:
        file["observation/ids"], file["sample/ids"] = GENES, SAMPLES
    table = {"format": "Biological Observation Matrix 1.0.0", "matrix_type": "dense", "data": X.T.tolist()}
    for path in (tmp_path / "b.biom", *(put(tmp_path / f"{n}.biom", json.dumps(table, indent=n)) for n in (None, 1))):
        with pytest.raises(SievelabError, match="biom convert --to-tsv"):
            read_dataset(path)
    rows = [
        ["# Constructed from biom file"],
        ["#OTU ID", *SAMPLES, "taxonomy"],
        *([g, *x, "k__A; p__B"] for g, x in BY_GENE),
    ]
    check(put(tmp_path / "table.tsv", lines(rows)))


@pytest.mark.parametrize("labelled", [True, False])
def test_controls_with_a_label_are_people(file, labelled):
    types, classes = ["Control"] + ["Sample"] * 7, ["healthy" * labelled, *Y[1:]]
    rows = ([name, kind, label, *values] for (name, values), kind, label in zip(BY_SAMPLE, types, classes, strict=True))
    data = read_dataset(file(["id", "Sample Type", "state", *GENES], *rows), label="state", unlabeled=True)
    assert list(data.sample_ids) == SAMPLES[not labelled :]


def test_fragpipe_s_zeros_are_missing_and_its_contaminants_and_decoys_go(file):
    names = [f"sp|P1000{j}|{gene}_HUMAN" for j, gene in enumerate(GENES)]
    junk = ["contam_sp|P00761|TRYP_PIG", "rev_sp|P10001|MYC_HUMAN", "Cont_P02769"]
    rows = ([name, 0, *X[1:, j % 5].tolist()] for j, name in enumerate([*names, *junk]))
    data = read_dataset(file(["Protein", *(f"{name} MaxLFQ Intensity" for name in SAMPLES)], *rows), unlabeled=True)
    assert (list(data.feature_names), data.sample_ids[0]) == (names, "S1 MaxLFQ Intensity")
    np.testing.assert_array_equal(data.X, X[1:])


def test_merged_cells_count_in_each_cell_and_the_spread_of_wells_is_no_feature(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["", "", *(cell for gene in GENES for cell in (gene, None))])
    book.active.append(["sample", "class", *["Mean", "SD"] * 5])
    for place, (name, values) in enumerate(BY_SAMPLE):
        book.active.append([name, {0: "ill", 4: "well"}.get(place), *(x for own in values for x in (own, own / 9))])
    for cells in ("B3:B6", "B7:B10", "C1:D1", "E1:F1", "G1:H1", "I1:J1", "K1:L1"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "plate.xlsx")
    data = read_dataset(tmp_path / "plate.xlsx")
    assert (data.classes, list(data.feature_names)) == ({"ill": 4, "well": 4}, [f"{gene} Mean" for gene in GENES])
    np.testing.assert_array_equal(data.X, X)


def test_summaries_under_each_group_are_no_samples(file):
    rows = [[name, label, *values] for (name, values), label in zip(BY_SAMPLE, Y, strict=True)]
    summaries = [[name, "Case", *X.mean(axis=0).tolist()] for name in ("Mean", "SD", "%CV", "n")]
    rows[1][0] = "SD"
    data = read_dataset(file(["id", "class", *GENES], *rows[:4], *summaries, *rows[4:], *summaries))
    np.testing.assert_array_equal(data.X, X)


@pytest.mark.parametrize("grades", [("Good", "Average", "Poor"), ("Good", "Poor", "Average"), ("Min", "Median", "Max")])
def test_a_class_with_the_name_of_a_summary_keeps_its_samples(file, grades):
    values = np.random.default_rng(0).normal(8, 2, (12, len(GENES))).round(2)
    rows = [[grade, *own] for grade, own in zip(grades * 4, values.tolist(), strict=True)]
    data = read_dataset(file(["class", *GENES], *rows))
    assert data.classes == dict.fromkeys(grades, 4)
    np.testing.assert_array_equal(data.X, values)


def test_the_mean_under_each_class_is_no_class(file):
    rows = [[label, *values] for (_, values), label in zip(BY_SAMPLE, Y, strict=True)]
    mean = ["Mean", *X.mean(axis=0).tolist()]
    np.testing.assert_array_equal(read_dataset(file(["class", *GENES], *rows[:4], mean, *rows[4:], mean)).X, X)
