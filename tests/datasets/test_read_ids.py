"""Labels that have ids meet their samples by them, or the read is refused."""

import numpy as np
import pandas as pd
import pytest

from sievelab import SievelabError, read_dataset

X = np.random.default_rng(0).normal(8, 2, (8, 3)).round(2)
Y = list("aaaabbbb")
ORDER = [5, 0, 7, 2, 4, 1, 6, 3]
GENES = ["TP53", "MYC", "EGFR"]
DECIMALS = [f"555.0000010{n}0" for n in range(8)]
NUMBERS = [907, 12, 55, 3, 81, 400, 17, 2]
PATIENTS = [f"TCGA-ZZ-900{n}" for n in range(8)]


@pytest.fixture
def labels(tmp_path):
    def write(ids, top="who,class\n", order=ORDER, classes=Y):
        (tmp_path / "labels.csv").write_text(top + "".join(f"{ids[n]},{classes[n]}\n" for n in order))
        return tmp_path / "labels.csv"

    return write


@pytest.fixture
def table(tmp_path):
    def write(frame, **options):
        frame.to_csv(tmp_path / "data.csv", **options)
        return tmp_path / "data.csv"

    return write


def frame(ids=None):
    return pd.DataFrame(X, index=ids, columns=GENES)


def check(data):
    np.testing.assert_array_equal(data.X, X)
    assert data.y.tolist() == Y


@pytest.mark.parametrize("ids", [DECIMALS, NUMBERS, [f"{n}.5" for n in NUMBERS], [f"{n}E10" for n in NUMBERS]])
@pytest.mark.parametrize("layout", ["first", "last", "across"])
def test_ids_that_are_numbers_are_joined(table, labels, ids, layout):
    if layout == "across":
        path = table(frame(ids).T.rename_axis("thing"))
    else:
        path = table(frame().assign(q=ids)[["q", *GENES] if layout == "first" else [*GENES, "q"]], index=False)
    data = read_dataset(path, labels(ids))
    check(data)
    assert data.sample_ids == tuple(map(str, ids))


def test_decimal_ids_are_no_feature_without_a_label_file_either(table):
    check(read_dataset(table(frame(DECIMALS).rename_axis("#SampleID").assign(state=Y))))


@pytest.mark.parametrize(
    "index",
    [pd.RangeIndex(101, 109), pd.RangeIndex(16, 0, -2), pd.RangeIndex(8, name="p"), pd.Index(NUMBERS, name="q")],
)
def test_a_parquet_index_gives_the_ids(tmp_path, labels, index):
    frame(index).to_parquet(tmp_path / "a.parquet")
    check(read_dataset(tmp_path / "a.parquet", labels(index)))
    alone = read_dataset(tmp_path / "a.parquet", unlabeled=True, orientation="samples-in-rows")
    assert alone.sample_ids == tuple(map(str, index))


@pytest.mark.parametrize("ids", [[f"S{n}" for n in range(8)], range(101, 109), NUMBERS, DECIMALS])
def test_labels_with_ids_are_refused_for_samples_without(table, labels, ids):
    with pytest.raises(SievelabError, match="none of its ids"):
        read_dataset(table(frame(), index=False), labels(ids))


@pytest.mark.parametrize("first", [0, 1])
def test_row_numbers_join_samples_without_ids(table, labels, first):
    path, ids = table(frame(), index=False), range(first, first + 8)
    for order, warnings in ((range(8), 0), (ORDER, 1)):
        data = read_dataset(path, labels(ids, order=order))
        check(data)
        assert len(data.warnings) == warnings


@pytest.mark.parametrize("top", ["group,dx\n", "label,dx\n", "Target,dx\n"])
def test_ids_under_a_heading_like_that_of_classes(table, labels, top):
    check(read_dataset(table(frame(PATIENTS)), labels(PATIENTS, top)))


def test_ids_and_labels_in_two_rows_without_headings(table, labels):
    top = "".join(",".join(cells[n] for n in ORDER) + "\n" for cells in (PATIENTS, Y))
    check(read_dataset(table(frame(PATIENTS)), labels([], top, [])))


def test_ages_are_not_joined_to_numbered_samples_and_order_is_then_in_doubt(table, labels):
    data = read_dataset(table(frame(range(1, 9)).rename_axis("id")), labels(Y, "class,age\n", range(8), NUMBERS))
    check(data)
    assert "in the order of the samples" in data.warnings[0]


def test_a_label_file_s_cells_may_hold_lines_and_commas(table, labels):
    classes = [f'{label},"a, b\nc, d, e\r\nf"' for label in Y]
    check(read_dataset(table(frame(PATIENTS)), labels(PATIENTS, "id,class,note\n", classes=classes)))


def test_ids_that_are_off_by_one_are_refused(table, labels):
    with pytest.raises(SievelabError, match="from 1, and the data from 0"):
        read_dataset(table(frame()), labels(range(1, 9)))


def test_a_join_that_misses_most_samples_draws_a_warning(table, labels):
    data = read_dataset(table(frame(range(11, 19)).rename_axis("id")), labels(range(16, 24)), "class")
    assert "Only 3 of 8" in data.warnings[0]


@pytest.mark.parametrize("spell", ["{}-01A-11R-A000-07", "{}-01", "{}.06A"])
def test_a_barcode_joins_its_patient(table, labels, spell):
    data = read_dataset(table(frame(list(map(spell.format, PATIENTS))).T), labels(PATIENTS))
    check(data)
    assert not data.warnings and any("another spelling" in note for note in data.notes)


def test_normal_tissue_does_not_take_its_patient_s_label_quietly(table, labels):
    ids = [*(f"{patient}-01A" for patient in PATIENTS[:7]), f"{PATIENTS[0]}-11A"]
    assert ids[-1] in read_dataset(table(frame(ids).T), labels(PATIENTS)).warnings[0]


@pytest.mark.parametrize(
    "top",
    [
        "#Sample Identifier,Kind\n#Which piece,What it is\n#STRING,STRING\n#1,1\nSAMPLE_ID,state\n",
        "#a,b\n#c,d\n#e,f\nwho,state\n",
        "# exported today, version 2\nsample,state\n",
        "#SampleID,state\n",
        "#SampleID,state\n#q2:types,categorical\n",
    ],
)
def test_comments_as_wide_as_the_header_do_not_hide_it(table, labels, top):
    ids = [f"S{n}" for n in range(8)]
    check(read_dataset(table(frame(ids)), labels(ids, top), "state"))


@pytest.mark.parametrize("top", ["id,class\n", "class\n", "a,b,c,d,e,f,g,h\n"])
def test_a_header_alone_holds_no_labels(table, labels, top):
    with pytest.raises(SievelabError, match="no rows of labels"):
        read_dataset(table(frame()), labels([], top, []))


@pytest.mark.parametrize("word", ["[Not Available]", "Unknown", "not reported", "[Discrepancy]", "-666"])
def test_an_unknown_class_is_no_class_beside_two_others(table, word):
    data = read_dataset(table(frame().assign(state=[word, *Y[1:]]), index=False))
    assert (data.classes, data.sample_ids[0]) == ({"a": 3, "b": 4}, "2")
    assert read_dataset(table(frame().assign(state=[word, "b"] * 4)), label="state").classes == {word: 4, "b": 4}


def test_a_mark_for_missing_values_spares_labels_and_ids(table):
    data = read_dataset(
        table(frame().assign(state=["0", "nd"] * 4, g=[0.5, 0] * 4)), label="state", missing=["0", "nd"]
    )
    assert (data.classes, data.sample_ids[0], np.isnan(data.X).sum()) == ({"0": 4, "nd": 4}, "0", 4)


def test_a_second_set_s_label_under_another_name(table, labels):
    ids = [f"S{n}" for n in range(8)]
    train = read_dataset(table(frame(ids).assign(state=Y)), label="state")
    path = table(frame(ids).assign(dx=Y))
    with pytest.raises(SievelabError, match="--test-labels"):
        read_dataset(path, label="state", like=train)
    check(read_dataset(path, labels(ids, "id,dx\n"), "state", like=train))


R_FILES = """
X <- matrix(c(%s), 8, dimnames = list(paste0("s", 1:8), c("TP53", "MYC", "EGFR")))
y <- setNames(rep(c("a", "b"), each = 4), rownames(X))[c(6, 1, 8, 3, 5, 2, 7, 4)]
f <- function(x) x + 1; e <- new.env()
save(X, y, f, e, file = "workspace.rda")
saveRDS(list(x = t(X), y = factor(y)), "factor.rds")
saveRDS(list(x = as.data.frame(X), y = c(y, s9 = "a")), "frame.rds")
saveRDS(list(x = X, y = setNames(y, letters[1:8])), "strangers.rds")
d <- data.frame(X, state = y[rownames(X)])
repeated <- d; names(repeated)[2] <- "TP53"; saveRDS(repeated, "repeated.rds")
scaled <- d; scaled$MYC <- scale(d$MYC, FALSE, FALSE); saveRDS(scaled, "scaled.rds")
saveRDS(data.frame(state = d$state, x = I(X)), "nested.rds")
numbered <- d[1:3]; rownames(numbered) <- 101:108; saveRDS(numbered, "numbered.rds")
bits <- function(...) structure(readBin(as.raw(rbind(...)), "double", 8, endian = "little"), class = "integer64")
long <- d; long$sample <- bits(1:8, 0, 0, 0, 0, 0, 0, 16)
long$n <- bits(c(0, 9, 2:7), 1 * (1:8 > 1), 0, 0, 0, 0, 0, 128 * (1:8 == 1))
rownames(long) <- NULL; saveRDS(long, "integer64.rds")
saveRDS(cbind(d, drawn = as.Date("2020-01-01") + 1:8, at = as.POSIXct("2020-01-01", "UTC") + 1:8), "dates.rds")
saveRDS(cbind(numbered, who = rownames(X), state = d$state), "subset.rds")
"""


def test_what_r_writes(tmp_path, labels, run_r):
    run_r("base", R_FILES % ", ".join(map(str, X.T.ravel())), tmp_path)
    for name in ("workspace.rda", "factor.rds", "frame.rds", "repeated.rds", "scaled.rds", "nested.rds", "subset.rds"):
        data = read_dataset(tmp_path / name)
        check(data)
        assert data.sample_ids[0] == "s1", name
    check(dated := read_dataset(tmp_path / "dates.rds"))
    assert (dated.sample_info["drawn"][0], dated.sample_info["at"][0]) == ("2020-01-02", "2020-01-01T00:00:01")
    check(read_dataset(tmp_path / "numbered.rds", labels(range(101, 109))))
    data = read_dataset(tmp_path / "integer64.rds")
    assert data.sample_ids[0] == str(2**60 + 1)
    np.testing.assert_array_equal(data.X[:3, 3], [np.nan, 265, 258])
    with pytest.raises(SievelabError, match="names of 'y'"):
        read_dataset(tmp_path / "strangers.rds")
