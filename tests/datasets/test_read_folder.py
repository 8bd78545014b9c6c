"""A folder with one file for each sample."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sievelab import SievelabError, read_dataset
from sievelab.cli.main import main
from sievelab.evaluation.inputs import Inputs
from tests.datasets.writers import htseq, lines, put, salmon, star

IDS, Y = ["S1", "S2", "S3", "S4", "S10", "S11"], ["ill"] * 3 + ["well"] * 3
FRAME = pd.DataFrame(np.arange(18).reshape(6, 3) + 10, IDS, ["TP53", "MYC", "EGFR"])


@pytest.fixture
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return put(tmp_path / "sheet.csv", lines([["sample", "class"], *list(zip(IDS, Y, strict=True))[::-1]], ","))


@pytest.fixture
def counts(tmp_path):
    return htseq(tmp_path, FRAME, Y).path


def check(data):
    np.testing.assert_array_equal(data.X, FRAME)
    assert data.y.tolist() == Y and data.feature_names == tuple(FRAME.columns)


@pytest.mark.parametrize(
    "name",
    ["{}.txt", "{}_L001_R1.htseq.counts.gz", "GSM{n}_{}_rep.tsv", "liver_{}.txt", "{}/counts.txt", "{}_S{n}.txt", "{}"],
)
def test_the_sheet_finds_its_samples_in_the_files_names(tmp_path, sheet, name):
    for number, (sample, values) in enumerate(FRAME.iterrows()):
        put(tmp_path / "in" / name.format(sample, n=number), lines(values.items()))
    data = read_dataset(tmp_path / "in", sheet)
    check(data)
    assert list(data.sample_ids) == IDS


def test_a_gdc_download_joins_its_sample_sheet(tmp_path):
    header = ["gene_id", "gene_name", "gene_type", "unstranded", "stranded_first", "stranded_second", "tpm_unstranded"]
    rows = []
    for number, (sample, values) in enumerate(FRAME.iterrows()):
        folder, name = f"{number}f-aa", f"{9 - number}c-bb.rna_seq.augmented_star_gene_counts.tsv"
        body = [[gene, gene.lower(), "coding", count, 1, 2, count / 16] for gene, count in values.items()]
        top = [["# gene-model: GENCODE v36"], header, ["N_unmapped", "", "", 5, 5, 5, ""]]
        put(tmp_path / folder / name, lines(top + body))
        put(tmp_path / folder / "annotations.txt", "id\tnotes\n")
        rows.insert(0, [folder, name, "TCGA-LUAD", sample, Y[number]])
    put(tmp_path / "MANIFEST.txt", "id\tfilename\n")
    columns = ["File ID", "File Name", "Project ID", "Sample ID", "Tissue Type"]
    sheet = put(tmp_path / "gdc_sample_sheet.tsv", lines([columns, *rows]))
    data = read_dataset(tmp_path, sheet)
    check(data)
    assert data.feature_info["gene_name"] == ("tp53", "myc", "egfr") and data.sample_info["Sample ID"] == tuple(IDS)
    data = read_dataset(tmp_path, sheet, value_column="tpm_unstranded", feature_column="gene_name")
    assert data.X[0, 0] == 10 / 16 and data.feature_names[0] == "tp53"


def test_a_flag_picks_the_strand_or_the_unit(tmp_path, sheet):
    assert (read_dataset(star(tmp_path, FRAME, Y).path, sheet, value_column="stranded_second").X == 2).all()
    assert (read_dataset(salmon(tmp_path, FRAME, Y).path, sheet, value_column="TPM").X == 1.5).all()


def test_one_new_file_is_one_sample(tmp_path, sheet):
    training = read_dataset(salmon(tmp_path, FRAME, Y).path, sheet)
    new = read_dataset("salmon/S2/quant.sf", like=training, unlabeled=True)
    assert (new.sample_ids, new.X.tolist()) == (("S2",), [[13, 14, 15]])


def test_featurecounts_heads_each_file_with_its_sample(tmp_path, sheet):
    for sample, values in FRAME.iterrows():
        top = [["# Program:featureCounts"], ["Geneid", "Chr", "Start", "End", "Strand", "Length", f"{sample}.bam"]]
        put(tmp_path / f"in/{sample}.txt", lines(top + [[gene, 1, 5, 9, "+", 4, n] for gene, n in values.items()]))
        put(tmp_path / f"in/{sample}.txt.summary", "Status\tx\nAssigned\t9\n")
    check(read_dataset(tmp_path / "in", sheet))


@pytest.mark.parametrize("corner", ["gene", "locus", ""])
def test_a_header_is_decided_for_all_files_though_some_samples_are_numbers(tmp_path, corner):
    ids = ["1", "2", "3", "4", "S10", "S11"]
    for sample, (_, values) in zip(ids, FRAME.iterrows(), strict=True):
        put(tmp_path / f"in/{sample}.txt", lines([[corner, sample], *values.items()]))
    check(read_dataset(tmp_path / "in", put(tmp_path / "y.csv", lines(zip(ids, Y, strict=True), ","))))


@pytest.mark.parametrize("sample", ["S1", "S3"])
def test_a_first_line_without_a_value_is_no_title(counts, sheet, sample):
    put(counts / f"{sample}.counts.txt", "TP53\tNA\nMYC\t2\nEGFR\t3\n")
    data = read_dataset(counts, sheet)
    assert np.argwhere(np.isnan(data.X)).tolist() == [[IDS.index(sample), 0]] and data.X.shape == (6, 3)


def test_a_first_feature_is_no_header_whatever_its_name_and_annotation(tmp_path, sheet):
    for sample, values in FRAME.rename(columns={"TP53": "NO"}).iterrows():
        put(tmp_path / f"in/{sample}.txt", lines([name, "about it", value] for name, value in values.items()))
    np.testing.assert_array_equal(read_dataset(tmp_path / "in", sheet).X, FRAME)


def test_features_are_aligned_by_name_and_the_sheet_may_lie_among_the_files(counts, sheet):
    put(counts / "S2.counts.txt", lines(FRAME.loc["S2"][::-1].items()))
    put(counts / "._S2.counts.txt", "\0")
    check(read_dataset(counts, sheet.rename(counts / "design.txt")))


def test_subfolders_are_classes_on_request(tmp_path):
    for (sample, values), name in zip(FRAME.iterrows(), Y, strict=True):
        put(tmp_path / name / f"{sample}.txt", lines(values.items()))
    assert read_dataset(tmp_path, unlabeled=True).y is None
    check(read_dataset(tmp_path, label="folder"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("TP53\t1\nMYC\t2\n", "lacks 'EGFR'"),
        ("TP53\t1\nMYC\t2\nEGFR\t3\nKRAS\t4\n", "adds 'KRAS'"),
        ("TP53\t1\nMYC\t2\nEGFR\t3\nMYC\t4\n", "names are repeated"),
        ("TP53\t1\nMYC\tlow\nEGFR\t3\n", "line 2: 'low'"),
        ("TP53\t1\t2\nMYC\t2\t3\nEGFR\t3\t4\n", "3 columns"),
        ("gene\ttpm\nTP53\t1\nMYC\t2\nEGFR\t3\n", "headed 'tpm'|'tpm' in"),
        ("", "empty"),
    ],
)
def test_an_odd_file_is_named_and_can_be_left_out(counts, sheet, text, message):
    put(counts / "odd.txt", text)
    with pytest.raises(SievelabError, match=message) as caught:
        read_dataset(counts, sheet)
    assert "odd.txt" in str(caught.value)
    check(read_dataset(counts, sheet, pattern="*.counts.txt"))


@pytest.mark.parametrize("text", ["\n".join(Y), "sample,class\n" + lines(zip("uvwxyz", Y, strict=True), ",")])
def test_labels_never_go_by_the_order_of_files(tmp_path, counts, text):
    with pytest.raises(SievelabError, match="ids"):
        read_dataset(counts, put(tmp_path / "y.csv", text))


def test_commands_take_folders_and_spare_their_files(tmp_path, counts, sheet):
    new = htseq(tmp_path / "new", FRAME.iloc[[0, 5]].set_axis(["A", "B"]), None).path
    main(["predict", str(counts), "--labels", str(sheet), "--unlabeled", str(new), "--learner=ridge", "--out=out.csv"])
    assert pd.read_csv("out.csv")[["sample", "label"]].to_numpy().tolist() == [["A", "ill"], ["B", "well"]]
    with pytest.raises(SystemExit, match="one of the inputs"):
        main(["select", str(counts), "--method=pc", "--labels", str(sheet), "--out", str(counts / "S1.counts.txt")])


def test_a_folders_checksum_follows_the_names_and_contents_of_its_samples(counts):
    def checksum():
        return Inputs.of(counts, {}, {}, ()).describe_files()[0]["sha256"]

    first = checksum()
    put(counts / "notes.md", "unrelated")
    assert checksum() == first
    Path.rename(counts / "S11.counts.txt", counts / "S12.counts.txt")
    second = checksum()
    put(counts / "S12.counts.txt", "TP53\t1\n")
    assert len({first, second, checksum()}) == 3
