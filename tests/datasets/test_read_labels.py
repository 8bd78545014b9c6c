"""Labels: choosing their column, joining their file, and reading a second set like the first."""

import numpy as np
import pytest

from sievelab import SievelabError, read_dataset
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.reading import align_features, read_annotation

GENES = "gene,S2,S1,S4,S3\ng1,2.5,1.5,4.5,3.5\ng2,20,10,40,30\ng3,7,8,7,9\n"
SAMPLES = "id,class,g1,g2\na,ill,1.5,2\nb,well,2.5,3\nc,ill,3.5,3\nd,well,4.5,2\n"


@pytest.fixture
def file(tmp_path):
    def write(contents):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        path.write_text(contents)
        return path

    return write


@pytest.mark.parametrize(
    "labels",
    [
        "id,state\nS1,A\nS2,B\nS3,A\nS4,B\n",
        "state;id\nA;S1\nB;S2\nA;S3\nB;S4\nB;S5\n",
        "S1\tA\nS2\tB\nS3\tA\nS4\tB\n",
        "Cohort 2\n\nid,state\n s1 ,A\nS2,B\nS3,A\nS4,B\nS4,B\n",
        '"","sample","state"\n"1","S1","A"\n"2","S2","B"\n"3","S3","A"\n"4","S4","B"\n',
        '"state"\n"S1" "A"\n"S2" "B"\n"S3" "A"\n"S4" "B"\n',
        ",state\nS1,A\nS2,B\nS3,A\nS4,B\n",
        "id,S1,S2,S3,S4\nstate,A,B,A,B\n",
        "B\nA\nB\nA\n",
        "state\nB\nA\nB\nA\n",
        "B A B A\n",
        "Cohort 2\n\ngroup\nB\nA\nB\nA\n",
        "Who,What\nid,class\nS1,A\nS2,B\nS3,A\nS4,B\n",
        ",state\n0,B\n1,A\n2,B\n3,A\n",
        "id,class,a,b,c,d,e\nS1,A,u,u,u,u,u\nS2,B,u,u,u,u,u\nS3,A,u,u,u,u,u\nS4,B,,,,,\n",
    ],
)
def test_labels_follow_their_samples(file, labels):
    data = read_dataset(file(GENES), file(labels))
    assert (data.sample_ids, data.y.tolist()) == (("S2", "S1", "S4", "S3"), list("BABA"))
    assert data.X[:, 0].tolist() == [2.5, 1.5, 4.5, 3.5]


def test_a_list_of_labels_may_hold_spaces(file):
    data = read_dataset(file(GENES), file("type B\ntype A\ntype B\ntype A\n"))
    assert data.classes == {"type A": 2, "type B": 2}


def test_a_class_of_one_is_not_a_heading(file):
    assert read_dataset(file(GENES), file("A\nB\nB\nB\n")).y.tolist() == list("ABBB")


def test_a_pandas_index_is_not_joined_to_ids_that_count_from_one(file):
    data = read_dataset(file("id,g\n1,.5\n2,.1\n3,.4\n4,.3\n"), file(",class\n0,A\n1,B\n2,A\n3,B\n"))
    assert data.y.tolist() == list("ABAB")


def test_two_samples_are_joined_by_id(file):
    data = read_dataset(file("x,S2,S1\na,2,1\nb,4,3\n"), file("id,class\nS1,A\nS2,B\n"))
    assert (data.y.tolist(), data.X.tolist()) == (["B", "A"], [[2, 4], [1, 3]])


def test_samples_without_a_label_are_named(file):
    data = read_dataset(file(GENES), file("id,class\nS1,A\nS2,B\nS3,NA\n"))
    assert data.sample_ids == ("S2", "S1")
    assert "without a label: 'S4', 'S3'" in " ".join(data.notes)


def test_row_numbers_do_not_outvote_ids(file):
    table = ",id,g1,g2\n0,c,1.5,2\n1,a,2.5,3\n2,b,3.5,1\n3,d,4.5,7\n4,e,5.5,2\n"
    data = read_dataset(file(table), file(",id,class\n0,a,A\n1,b,A\n2,c,B\n3,x,B\n4,y,B\n"))
    assert dict(zip(data.sample_ids, data.y, strict=True)) == {"c": "B", "a": "A", "b": "A"}


def test_ids_survive_r_and_aligners(file):
    table = "gene,X1.a,out/2-b.sorted.bam,X3.c\ng1,1,2,3\ng2,5,5,6\n"
    assert read_dataset(file(table), file("id,class\n3-c,B\n2-b,A\n1-a,A\n")).y.tolist() == list("AAB")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("id,class\nP1,A\nP2,B\nP3,A\nP4,B\n", "none of its ids"),
        ("class,who\nA,P1\nB,P2\nA,P3\nB,P4\n", "none of its ids"),
        ("A\nB\nA\nB\nA\n", "5 labels, but .* 4 samples"),
        ("id,class\nS1,A\nS2,B\nS3,A\nS4,B\nS1,B\n", "'S1' is in several rows"),
        ("id,dex,sex\nS1,A,f\nS2,B,f\nS3,A,m\nS4,B,m\n", r"--label NAME: 'dex' \(A 2, B 2\), 'sex'"),
        ("S1\nS2\nS3\nS4\nS5\n", "cannot tell|labels, but"),
    ],
)
def test_doubtful_labels_are_refused(file, labels, cause):
    with pytest.raises(SievelabError, match=cause):
        read_dataset(file(GENES), file(labels))


def test_info_columns_are_neither_features_nor_labels(file):
    table = "id,relapse,Patient,lab,g1\na,yes,1,7,.5\nb,no,1,7,.6\nc,yes,2,8,.7\nd,no,2,8,.8\n"
    data = read_dataset(file(table), info_columns=["patient", "lab"])
    assert (data.label, data.feature_names, data.sample_ids) == ("relapse", ("g1",), tuple("abcd"))
    assert data.sample_info == {"patient": tuple("1122"), "lab": tuple("7788")}
    with pytest.raises(SievelabError, match="no column, row or characteristic 'site'"):
        read_dataset(file(table), info_columns=["site"])


def test_info_rows_are_not_features(file):
    data = read_dataset(file(GENES + "lab,1,1,2,2\nrelapse,0,1,0,1\n"), label="Relapse", info_columns=["lab"])
    assert (data.feature_names, data.y.tolist()) == (("g1", "g2", "g3"), [0, 1, 0, 1])
    assert data.sample_info == {"lab": tuple("1122")}


def test_sex_is_not_the_label_unless_asked_for(file):
    path = file(SAMPLES.replace("class", "Sex"))
    with pytest.raises(SievelabError, match="--label"):
        read_dataset(path)
    assert read_dataset(path, label="sex").classes == {"ill": 2, "well": 2}


def test_an_unknown_label_lists_the_candidates(file):
    with pytest.raises(SievelabError, match=r"'klass'.*'class' \(ill 2, well 2\)"):
        read_dataset(file(SAMPLES), label="klass")


def test_signs_are_classes(file):
    assert read_dataset(file(SAMPLES.replace("ill", "+").replace("well", "-"))).classes == {"+": 2, "-": 2}


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        ("id,g2,g1\nx,5,6\n", None),
        ("id,class,g2,extra,g1\nx,?,5,0,6\n", None),
        ("id,class,g2,g1\nx,ILL,5,6\n", ["ill"]),
        ("id,x\ng2,5\ng1,6\n", None),
    ],
)
def test_a_second_file_is_read_like_the_first(file, table, labels):
    train = read_dataset(file(SAMPLES))
    data = align_features(read_dataset(file(table), unlabeled=True, like=train), train.feature_names)
    assert (data.X.tolist(), data.sample_ids) == ([[6, 5]], ("x",))
    assert labels == (None if data.y is None else data.y.tolist())


@pytest.mark.parametrize("table", ["7.5,8.5\n1.5,2.5\n", "0,7.5,8.5\n1,1.5,2.5\n"])
def test_a_second_file_without_a_header_may_lack_the_label(file, table):
    train = read_dataset(file("0,1.5,2.5\n1,2.5,3.5\n0,3.5,1.5\n1,4.5,2.5\n"))
    data = read_dataset(file(table), unlabeled=True, like=train)
    assert (data.X.tolist(), data.feature_names) == ([[7.5, 8.5], [1.5, 2.5]], train.feature_names)


def test_unnamed_features_must_be_as_many_as_in_training(file):
    train = read_dataset(file("0,1.5,2.5\n1,2.5,3.5\n0,3.5,1.5\n1,4.5,2.5\n"))
    with pytest.raises(SievelabError, match="has no names to align"):
        read_dataset(file("0,7.5,8.5,1.5,3.1\n1,1.5,2.5,1.5,2.2\n"), unlabeled=True, like=train)


def test_absent_features_are_named(file):
    with pytest.raises(SievelabError, match="lacks 1 of the 2 features needed: 'g9'"):
        align_features(read_dataset(file(SAMPLES)), ["g1", "g9"])


@pytest.mark.parametrize(
    "table",
    [
        "1_at,TP53\n2_at,---\n3_at,1-Mar\n",
        "probe\tgene\n1_at\tTP53\n2_at\t\n3_at\t1-Mar\n",
        "symbol,probe_id\nTP53,1_at\n,2_at\n1-Mar,3_at\n",
        '"","PROBEID","SYMBOL"\n"1","1_at","TP53"\n"2","2_at",NA\n"3","3_at","1-Mar"\n',
        "^PLATFORM = GPL1\n#ID = probe\n!platform_table_begin\nID\tGB_ACC\tGene Title\tGene Symbol\tGO\n"
        '1_at\tU1\t"tumor, p53"\tTP53\tx\n2_at\tU2\t\t\t\n3_at\tU3\tring\t1-Mar\n!platform_table_end\n',
    ],
)
def test_annotation(file, table):
    assert read_annotation(file(table)) == {"1_at": "TP53", "3_at": "1-Mar"}


def labelled(labels):
    return Dataset(np.zeros((len(labels), 1)), np.array(labels), ("g",), tuple(map(str, range(len(labels)))))


@pytest.mark.parametrize(
    ("labels", "asked", "rows", "signs", "names"),
    [
        ([10, 2, 2], {}, [0, 1, 2], [1, -1, -1], ("2", "10")),
        ([-1, 1], {"positive": "-1"}, [0, 1], [1, -1], ("1", "-1")),
        (["cancer", "normal"], {}, [0, 1], [1, -1], ("normal", "cancer")),
        (list("abc"), {"classes": ["C", "a"]}, [0, 2], [1, -1], ("c", "a")),
        (list("abc"), {"positive": "b"}, [0, 1, 2], [-1, 1, -1], ("not b", "b")),
    ],
)
def test_two_classes(labels, asked, rows, signs, names):
    found = labelled(labels).two_classes(**asked)
    assert (found[0].tolist(), found[1].tolist(), found[2]) == (rows, signs, names)


@pytest.mark.parametrize(
    ("labels", "asked", "cause"),
    [
        ("abc", {}, "--classes A,B"),
        ("aa", {}, "two classes are needed"),
        ("abc", {"classes": ["a", "z"]}, "no class 'z'"),
        ("abc", {"classes": ["a", "A"]}, "two different"),
        ("abc", {"classes": ["a", "b"], "positive": "c"}, "not one of --classes"),
    ],
)
def test_two_classes_refuses(labels, asked, cause):
    with pytest.raises(SievelabError, match=cause):
        labelled(list(labels)).two_classes(**asked)


def genes(file, *rows, like=None):
    table = "gene,n,probe,a,b,c,d\n" + "".join(
        f"{gene},r{n},{probe},{x},1,2,3\n" for n, (gene, probe, x) in enumerate(rows)
    )
    return read_dataset(file(table), unlabeled=True, like=like, id_column="gene")


@pytest.mark.parametrize("needed", [["A", "B", "A (2)"], ["A (2)"], ["A"]])
def test_features_that_share_a_name_are_told_apart_by_annotation(file, needed):
    rows = [("A", "p1", 1), ("B", "p2", 2), ("A", "p3", 3), ("C", "p4", 4)]
    train = genes(file, *rows)
    new = align_features(genes(file, *rows[::-1], like=train), needed, train)
    assert new.X[0].tolist() == [{"A": 1, "B": 2, "A (2)": 3}[name] for name in needed]
    assert not new.warnings


def test_without_annotation_they_draw_a_warning_if_needed(file):
    rows = [("A", "p", 1), ("B", "p", 2), ("A", "p", 3), ("C", "p", 4)]
    train = genes(file, *rows)
    new = genes(file, *rows[::-1], like=train)
    assert "'A'" in align_features(new, ["A", "B"], train).warnings[0]
    assert not align_features(new, ["B"], train).warnings


def test_features_are_matched_as_r_spells_them(file):
    new = read_dataset(file("id,X7SK,HLA.A\nx,1,2\n"), unlabeled=True, orientation="samples-in-rows")
    aligned = align_features(new, ["HLA-A", "7SK"])
    assert (aligned.X.tolist(), aligned.feature_names) == ([[2, 1]], ("HLA-A", "7SK"))
    assert "'HLA.A' as 'HLA-A'" in aligned.notes[-1]
