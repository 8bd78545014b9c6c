import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sievelab.reporting.style import save
from sievelab.studies.atlas import summaries
from sievelab.studies.atlas.figures import rivals_plot
from sievelab.studies.atlas.questions import DEVELOPED_ON, answer
from sievelab.studies.atlas.results import Results
from sievelab.studies.atlas.rivals import against_rivals
from sievelab.studies.atlas.section import newcomer_section
from sievelab.studies.atlas.tables import AtlasTables

RANKERS = ("pc", "wr", "rfe")
PIPELINES = [
    *(f"none/all/{learner}" for learner in ("paper_svm", "svm", "ridge", "adaptive")),
    *(f"{method}/bound/paper_svm" for method in RANKERS),
    *(f"{method}/cv/{learner}" for method in RANKERS for learner in ("paper_svm", "svm", "ridge")),
    *(f"{method}/30/ridge" for method in ("pc", "random", "mine")),
]
BINARY, MANY = [*DEVELOPED_ON[:3], *(f"two{k}" for k in range(5))], [f"many{k}" for k in range(6)]


def results(change=lambda dataset, pipeline: 0.0, cohort=0.3, stability=0.5, found=5, binary=BINARY, drop=None):
    """Every pipeline has an error of 0.3 and a little noise, plus its `change`."""
    rng = np.random.default_rng(0)

    def rows(names, splits):
        return pd.DataFrame(
            dict(zip(("method", "size_rule", "learner"), pipeline.split("/"), strict=True))
            | {"dataset": name, "split": split, "balanced_error": error, "risk": error, "size": 30, "seconds": 1.0}
            | {"status": "ok", "train_size": 80, "test_size": 20, "true": 10, "found": found + split % 2}
            for name in names
            for pipeline in PIPELINES
            for split in range(splits)
            if (name, pipeline, split) != drop
            for error in [0.3 + change(name, pipeline) + rng.normal(0, 0.002)]
        )

    kinds = dict.fromkeys([*binary, "drawn"], "binary") | dict.fromkeys(MANY, "multiclass")
    sets = pd.DataFrame({"dataset": list(kinds), "outcome": list(kinds.values()), "available": True, "features": 2000})
    sets["skipped"] = ""
    sets["role"] = np.where(sets["dataset"] == "drawn", "simulated", "classification")
    cohorts = rows(["two0"], 1).assign(balanced_error=cohort)
    cohorts = cohorts.assign(balanced_error_low=cohort - 0.02, balanced_error_high=cohort + 0.02)
    stable = pd.DataFrame({"dataset": MANY, "method": "pc", "size_rule": "30", "stability": stability})
    return Results(AtlasTables(rows([*binary, *MANY], 4), cohorts, rows(["drawn"], 8), stable, sets))


def verdicts(new=(), **changes):
    return answer(results(**changes), new).set_index("claim")["verdict"]


def shift(amount, part, sets=None):
    return {"change": lambda name, pipeline: amount * (part in pipeline and name in (sets or [name]))}


@pytest.mark.parametrize(
    ("claim", "yes", "no"),
    [
        ("no_gain_at_high_n", shift(-0.05, "rfe/cv"), shift(-0.05, "rfe/bound")),
        ("no_gain_by_cv_ridge", shift(-0.05, "wr/cv/svm"), shift(-0.05, "wr/cv/ridge")),
        ("cv_raises_gain", shift(-0.05, "/cv/"), shift(-0.05, "/bound/")),
        ("ridge_raises_gain", shift(-0.05, "/cv/ridge"), shift(-0.05, "/all/ridge")),
        ("more_gain_with_many_classes", shift(-0.05, "/cv/", MANY), shift(-0.05, "/cv/", BINARY)),
        ("top_30_costs_little", shift(0.2, "random"), shift(0.1, "pc/30")),
        ("stable_pc", {"stability": 0.8}, {"stability": 0.1}),
        ("finds_pc_in_drawn", {"found": 8}, {"found": 1}),
        ("foretells_two0", {"cohort": 0.31}, {"cohort": 0.15}),
        ("adaptive_is_as_good", shift(-0.05, "adaptive"), shift(-0.05, "all/svm")),
        ("adaptive_is_as_good_unseen", shift(0.2, "adaptive", DEVELOPED_ON), shift(0.05, "adaptive")),
    ],
)
def test_each_claim_can_hold_and_can_fail(claim, yes, no):
    assert (verdicts(**yes)[claim], verdicts(**no)[claim]) == ("holds", "fails")


def test_the_set_is_the_unit_so_a_sure_gain_on_one_decides_nothing():
    assert verdicts(**shift(-0.2, "rfe/bound", ["two0"]))["no_gain_at_high_n"] == "inconclusive"


def test_a_few_sets_give_no_verdict():
    assert verdicts(binary=BINARY[-4:])["no_gain_at_high_n"] == "inconclusive"


def test_a_newcomer_moves_no_verdict_of_the_others():
    better = shift(-0.1, "mine")
    assert (verdicts(**better)["adaptive_is_as_good"], verdicts(["mine"], **better)["adaptive_is_as_good"]) == (
        "fails",
        "holds",
    )


def test_a_pipeline_that_failed_in_one_split_is_not_ranked_where_it_failed():
    board = summaries.leaderboard(results(**shift(-0.1, "mine"), drop=("two0", "mine/30/ridge", 2)))
    assert list(board.loc[board["pipeline"] == "mine/30/ridge", ["scope", "rank"]].itertuples(False)) == [
        ("multiclass", 1.0)
    ]


@pytest.mark.parametrize(("amount", "outcome"), [(-0.05, "better"), (0.0, "unclear"), (0.05, "worse")])
def test_a_newcomer_is_paired_with_each_rival(amount, outcome):
    rows = against_rivals(results(**shift(amount, "mine")), "mine").query("measure == 'loss'")
    assert set(rows["outcome"]) == {outcome} and set(rows["source"]) == {"all", "drawn"}
    assert set(rows["rival"]) == {"pc/30/ridge", "random/30/ridge", *PIPELINES[1:4], *PIPELINES[9:16:3]}
    np.testing.assert_allclose(rows["lead"], -amount, atol=0.004)


def test_a_newcomers_intervals_are_corrected_for_the_rows_of_their_table():
    found = results(**shift(0.01, "mine"))
    rows = against_rivals(found, "mine").query("source == 'all'").set_index("rival")
    losses = found.means(found.sets())
    paired = stats.ttest_rel(losses["pc/cv/ridge"], losses["mine/30/ridge"])
    expected = paired.confidence_interval(1 - 0.05 / len(rows))
    assert rows.loc["pc/cv/ridge", ["low_corrected", "high_corrected"]].tolist() == pytest.approx(list(expected))


def test_beating_a_control_is_no_win_and_the_strongest_rival_is_named(tmp_path):
    found = results(lambda _, pipeline: {"random/30/ridge": 0.1, "wr/cv/ridge": -0.1}.get(pipeline, 0.0))
    rivals = against_rivals(found, "mine")
    save(rivals_plot(rivals), tmp_path / "mine")
    page = " ".join(newcomer_section(found, "mine", rivals, tmp_path / "mine.png").split())
    assert re.findall(r"\d+", page.partition('class="lead"')[2].partition("</p>")[0]) == ["0", "7", "1", "1", "1"]
    assert "WR, size by CV + ridge" in page.partition("</table>")[0]


@pytest.mark.parametrize(("sets", "counted"), [(4, False), (5, True)])
def test_wins_are_counted_only_on_enough_real_sets(tmp_path, sets, counted):
    tables = results().tables
    kept = tables.fits[tables.fits["dataset"].isin(BINARY[:sets])]
    found = Results(replace(tables, fits=kept))
    save(rivals_plot(rivals := against_rivals(found, "mine")), tmp_path / "mine")
    assert ('class="lead"' in newcomer_section(found, "mine", rivals, tmp_path / "mine.png")) == counted
