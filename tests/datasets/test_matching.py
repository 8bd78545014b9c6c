"""One id, spelled two ways."""

import pytest

from sievelab.datasets.matching import id_key, match_ids, matching_notes


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("HLA-A", "HLA.A"),
        ("HLA-A", "hla_a"),
        ("7SK", "X7SK"),
        ("1007_s_at", "X1007_s_at"),
        ("PC(34:1)", "PC.34.1."),
        ("PC(34:1)", "pc_34_1"),
        ("Trp53", "TRP53"),
        ("007", "7.0"),
        ("S01", "S-1"),
        ("ENSG00000141510.16", "ENSG00000141510"),
        ("ENSG00000141510.16", "ENSG00000141510.18"),
        ("sp|P04637|P53_HUMAN", "P04637"),
        ("TP53|7157", "TP53"),
        ("cg00000029_TC21", "cg00000029"),
        ("ENSG00000141510_at", "ENSG00000141510"),
        ("10000-28_3", "seq.10000.28"),
        ("SEPT2", "2-Sep"),
        ("out/a-1.sorted.bam", "a.1"),
        ("D:\\runs\\a1.raw", "a1"),
        ("GSM12_liver.CEL.gz", "GSM12"),
        ("LFQ intensity a1", "a1"),
        ("555.000001000", "555.000001"),
        ("TCGA-AB-1234-01A-11R-A000-07", "TCGA-AB-1234"),
        ("GTEX-1A2BF-0226-SM-5GZZ7", "GTEX-1A2BF"),
        ("TCGA.AB.1234.01A", "tcga-ab-1234-01"),
    ],
)
def test_two_spellings_of_one_id_match(one, other):
    assert match_ids([one, "z"], ["y", other]) == {one: other}
    assert match_ids([other], [one]) == {other: one}
    assert id_key(one) == id_key(other)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["1-1"], ["11"]),
        (["1.10"], ["1.1"]),
        (["1.01"], ["1.1"]),
        (["-1"], ["1"]),
        (["CD4+"], ["CD4-"]),
        (["P04637-2"], ["P04637"]),
        (["cg00000029"], ["cg00000029_TC21", "cg00000029_BC11"]),
        (["1007_at"], ["1007_s_at"]),
        (["S1_2"], ["S1"]),
        (["TCGA-AB-1234-01A"], ["TCGA-AB-1234-11A"]),
        (["TCGA-AB-1234"], ["TCGA-AB-1234-01", "TCGA-AB-1234-11"]),
        (["a.1"], ["a-1", "a_1"]),
        (["a-1", "a_1"], ["a.1"]),
        (["1-Mar"], ["MARCH1", "MARC1"]),
        ([""], [""]),
    ],
)
def test_different_or_ambiguous_ids_do_not(ours, theirs):
    assert match_ids(ours, theirs) == {}


def test_an_exact_match_prevails_and_only_the_others_are_noted():
    matches = match_ids(["a-1", "a.1", "B"], ["a.1", "b"])
    assert matches == {"a.1": "a.1", "B": "b"}
    assert "1 sample by another spelling: 'B' as 'b'" in matching_notes(matches, "sample")[0]
    assert matching_notes({"a": "a"}, "sample") == []
