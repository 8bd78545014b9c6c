import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sievelab.reporting.style import save
from sievelab.stats.intervals import Estimate
from sievelab.studies.atlas import summaries
from sievelab.studies.atlas.answers import Answer
from sievelab.studies.atlas.figures import rivals_plot
from sievelab.studies.atlas.foresight import rule_gains
from sievelab.studies.atlas.questions import DEVELOPED_ON, answer
from sievelab.studies.atlas.ranks import Ranks
from sievelab.studies.atlas.results import Results
from sievelab.studies.atlas.rivals import against_rivals
from sievelab.studies.atlas.section import newcomer_section
from sievelab.studies.atlas.tables import AtlasTables
from sievelab.studies.paper.claims.contrasts import Finding

RANKERS = ("pc", "wr", "rfe")
PIPELINES = [
    *(f"none/all/{learner}" for learner in ("paper_svm", "svm", "ridge", "adaptive")),
    *(f"{method}/bound/paper_svm" for method in RANKERS),
    *(f"{method}/cv/{learner}" for method in RANKERS for learner in ("paper_svm", "svm", "ridge")),
    *(f"{method}/30/ridge" for method in ("pc", "random", "mine")),
]
BINARY, MANY = [*DEVELOPED_ON[:3], *(f"two{k}" for k in range(5))], [f"many{k}" for k in range(6)]


def results(change=lambda dataset, pipeline: 0.0, cohort=0.3, stability=0.5, found=5, binary=BINARY, drop=None, **more):
    """Every pipeline has an error of 0.3 and a little noise, plus its `change`."""
    rng = np.random.default_rng(0)

    def rows(names, splits, change=change):
        return pd.DataFrame(
            dict(zip(("method", "size_rule", "learner"), pipeline.split("/"), strict=True))
            | {"dataset": name, "split": split, "balanced_error": error, "risk": error, "size": 30, "seconds": 1.0}
            | {"status": "ok", "train_size": 80, "test_size": 20, "true": 10, "found": found + split % 2}
            | {"auc": 1 - error, "prominence": more.get("prominence", {}).get(name, 1.0)}
            for name in names
            for pipeline in PIPELINES
            for split in range(splits)
            if (name, pipeline, split) != drop
            for error in [0.3 + change(name, pipeline) + rng.normal(0, 0.002)]
        )

    kinds = dict.fromkeys([*binary, "drawn"], "binary") | dict.fromkeys(MANY, "multiclass")
    sets = pd.DataFrame({"dataset": list(kinds), "outcome": list(kinds.values()), "available": True, "features": 2000})
    sets["skipped"], sets["family"] = "", sets["dataset"].replace(more.get("families", {}))
    sets["role"] = np.where(sets["dataset"] == "drawn", "simulated", "classification")
    cohorts = rows(["two0"], 1).assign(balanced_error=cohort)
    cohorts = cohorts.assign(balanced_error_low=cohort - 0.02, balanced_error_high=cohort + 0.02)
    if "away" in more:
        cohorts = rows(binary, 1, more["away"]).assign(balanced_error_low=np.nan)
    stable = pd.DataFrame({"dataset": MANY, "method": "pc", "size_rule": "30", "stability": stability})
    return Results(AtlasTables(rows([*binary, *MANY], 4), cohorts, rows(["drawn"], 8), stable, sets, pd.DataFrame()))


def verdicts(new=(), **changes):
    return answer(results(**changes), new).set_index("claim")["verdict"]


def shift(amount, part, sets=None):
    return {"change": lambda name, pipeline: amount * (part in pipeline and name in (sets or [name]))}


HELPS_AT_HOME = shift(-0.05, "/cv/") | {"away": shift(-0.02, "/cv/")["change"]}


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
        *(
            (f"travel_raises_gain_{measure}", {"away": shift(-0.05, "/cv/")["change"]}, HELPS_AT_HOME)
            for measure in ("loss", "auc")
        ),
    ],
)
def test_each_claim_can_hold_and_can_fail(claim, yes, no):
    assert (verdicts(**yes)[claim], verdicts(**no)[claim]) == ("holds", "fails")


def test_the_set_is_the_unit_so_a_sure_gain_on_one_decides_nothing():
    assert verdicts(**shift(-0.2, "rfe/bound", ["two0"]))["no_gain_at_high_n"] == "inconclusive"


def test_the_tasks_of_a_family_count_once():
    gain = shift(-0.1, "rfe/bound", BINARY[:6])
    apart, as_one = (
        answer(results(**gain, families=families)).set_index("claim").loc["no_gain_at_high_n"]
        for families in ({}, dict.fromkeys(BINARY[:4], "one"))
    )
    assert (apart["sets"], as_one["sets"], as_one["tasks"]) == (8, 5, 8)
    assert [apart["estimate"], as_one["estimate"]] == pytest.approx([0.6 / 8, 0.3 / 5], abs=0.002)


def test_a_rule_counts_only_on_families_that_it_was_not_made_from():
    names = [f"two{k}" for k in range(16)]

    def change(name, pipeline):
        return ("/cv/" in pipeline) * (-0.1 if name in names[:8] else 0.1)

    telling, mixed = (dict(zip(names, order, strict=True)) for order in ([9] * 8 + [1] * 8, np.arange(16) * 2 % 15 + 1))
    claims = ["rule_beats_never", "rule_beats_always"]
    assert set(verdicts(change=change, binary=names, prominence=telling)[claims]) == {"holds"}
    assert "holds" not in set(verdicts(change=change, binary=names, prominence=mixed)[claims])
    alone = results(**shift(-0.2, "/cv/", ["two0"]), prominence={"two0": 9})
    others_lose = replace(
        alone.tables, fits=alone.tables.fits.eval("balanced_error = balanced_error + 0.05 * (size_rule == 'cv')")
    )
    assert rule_gains(Results(others_lose))["rule"]["two0"] == 0


@pytest.mark.parametrize(
    ("interval", "needed"), [((0.0, -0.02, 0.02), 40), ((0.02, 0.0, 0.03), 40), ((0, -1, 0), None)]
)
def test_an_open_claim_says_how_many_sets_would_settle_it(interval, needed):
    assert Answer(1, "", "", "", "below", 0.01, Finding(Estimate(*interval)), 10).sets_needed == needed


def test_no_interval_leaves_its_range():
    tables = results(lambda name, pipeline: 0.6 * ("mine" in pipeline and name == "two0")).tables
    found = Results(replace(tables, fits=tables.fits[tables.fits["dataset"].isin(["two0", "two1"])]))
    rows = against_rivals(found, "mine").query("source == 'all'")
    assert set(rows["low_corrected"]) == {-1} and set(rows["high_corrected"]) == {1}


def test_mean_ranks_and_the_critical_difference():
    ranks = Ranks.of(results(lambda _, pipeline: {"mine/30/ridge": -0.1, "random/30/ridge": 0.1}.get(pipeline, 0.0)))
    ends = ranks.table.iloc[[0, -1]]
    assert list(zip(ends["pipeline"], ends["rank"], strict=True)) == [("mine/30/ridge", 1), ("random/30/ridge", 6)]
    statistic = 12 * 8 / (6 * 7) * ((ranks.table["rank"] ** 2).sum() - 6 * 7**2 / 4)
    assert ranks.p_value == pytest.approx(stats.chi2.sf(statistic, 5))
    # Demšar (2006), table 5, has 2.850 for six methods.
    assert ranks.critical_difference == pytest.approx(2.850 * np.sqrt(6 * 7 / (6 * 8)), abs=1e-3)
    assert ranks.cliques and (1, 6) not in ranks.cliques
    assert len(Ranks.of(results()).cliques) == 1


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
