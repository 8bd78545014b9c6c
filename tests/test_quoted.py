"""The check of the figures that the docs quote."""

import pandas as pd
import pytest

from docs.quoted.__main__ import holds, main


@pytest.mark.parametrize(
    ("page", "passage", "expected"),
    [
        ("Of them, 5\n  hold.", "5 hold", True),
        ("Of them, 15 hold.", "5 hold", False),
        ("Of them, 1,005 hold.", "005 hold", False),
        ("by −1.7 points", "1.7 points", False),
        ("The gain is 1.75.", "gain is 1.7", False),
        ("The gain is 1.7.", "gain is 1", False),
        ("It [gains 1.2](tables/a.csv) [0.7, 1.4] points", "gains 1.2 [0.7, 1.4] points", True),
    ],
)
def test_a_passage_is_matched_whole(page, passage, expected):
    assert holds(page, passage) is expected


def write_challenge(folder, ber=0.2, datasets=("arcene", "dexter", "dorothea", "madelon")):
    row = {"protocol": "validation", "ber": 0.2, "ber_low": 0.1, "ber_high": 0.3, "size": 10, "slides_ber": None}
    row |= {"change": 0.0, "change_low": -0.1, "change_high": 0.1, "precision_rel": 1, "recall_rel": 0.5}
    parts = {
        "": [{"variant": "svm", "ber": ber}, {"variant": "inductive"}, {"variant": "transductive"}],
        "_controls": [{"variant": name, "against": "svm"} for name in ("svm_at_prevalence", "unsupervised_steps")],
        "_scores": [{"score": "odds"}],
    }
    (folder / "tables").mkdir(exist_ok=True)
    for part, kinds in parts.items():
        rows = [row | kind | {"dataset": dataset} for dataset in datasets for kind in kinds]
        pd.DataFrame(rows).to_csv(folder / f"tables/challenge{part}.csv", index=False)


def test_pasted_passages_and_written_tables_pass_until_a_result_changes(tmp_path, capsys):
    write_challenge(tmp_path)
    assert main([str(tmp_path), "--show", "challenge"]) == 0
    (tmp_path / "docs/tables").mkdir(parents=True)
    (tmp_path / "docs/evidence.md").write_text(capsys.readouterr().out, encoding="utf-8")
    assert main([str(tmp_path)], root=tmp_path) == 1
    assert main([str(tmp_path), "--write"], root=tmp_path) == 0
    assert "paper: unchecked" in capsys.readouterr().out
    assert pd.read_csv(tmp_path / "docs/tables/challenge.csv").iloc[1, :4].tolist() == ["Dexter", 20, 10, 30]

    write_challenge(tmp_path, ber=0.201)
    assert main([str(tmp_path)], root=tmp_path) == 1
    assert "docs/tables/challenge.csv lacks: Dexter,20.1,10.0,30.0," in capsys.readouterr().out


def test_tables_that_lack_quoted_rows_fail(tmp_path, capsys):
    write_challenge(tmp_path, datasets=["madelon"])
    assert main([str(tmp_path)]) == 1
    assert "not those of a whole run" in capsys.readouterr().out


def test_a_folder_without_a_study_fails(tmp_path, capsys):
    assert main([str(tmp_path)]) == 1
    assert "nothing was checked" in capsys.readouterr().out
