"""The numbers that the atlas's figures and tables show. A gain is a fall in balanced error."""

from collections.abc import Sequence

import pandas as pd

from sievelab.stats.intervals import mean_interval
from sievelab.studies.atlas.arms import ALL, BOUND, CV, PAPER_SVM, PLANTED, REFERENCE, SIMULATED, STUDY
from sievelab.studies.atlas.questions import DEFAULT
from sievelab.studies.atlas.results import (
    CLASSES,
    Results,
    clip,
    list_size,
    named,
    on_all,
    rankings,
    selectors,
    with_pipelines,
)

SCOPES = {
    "all": CLASSES,
    "binary": ("binary",),
    "multiclass": ("multiclass",),
    "survival": ("survival",),
    "continuous": ("continuous",),
}
MEAN = "mean"
"""Stands for the data set in a row that averages over sets."""


def set_gains(results: Results) -> pd.DataFrame:
    """The gain on each classification set, and its mean over the sets of each kind, in three comparisons."""
    comparisons = {
        "paper": (on_all(PAPER_SVM), selectors(results, BOUND, PAPER_SVM), "risk"),
        "cv": (on_all(), rankings(results, CV), "loss"),
        DEFAULT: (on_all(), [on_all(DEFAULT)], "loss"),
    }
    rows = []
    for comparison, (before, after, column) in comparisons.items():
        for kind in CLASSES:
            gains, shared = results.gains(before, after, results.sets([kind]), column), (comparison, kind)
            rows += [
                (*shared, name, *vars(results.gain_on(name, before, after, column)).values()) for name in gains.index
            ]
            rows += [(*shared, MEAN, *vars(results.mean_gain(gains)).values())] * (not gains.empty)
    return pd.DataFrame(rows, columns=["comparison", "outcome", "dataset", "gain", "low", "high"])


def leaderboard(results: Results) -> pd.DataFrame:
    """In each scope, the pipelines that ran on all its tasks, best first. `sets` counts families."""
    rows = []
    for scope, outcomes in SCOPES.items():
        if not (sets := results.sets(outcomes)):
            continue
        losses = results.by_family(results.means(sets).dropna(axis=1)).filter(regex=f"/(?!{PAPER_SVM}$)[^/]+$")
        ranks, sizes, seconds = (
            losses.round(12).rank(axis=1),
            results.means(sets, "size"),
            results.means(sets, "seconds"),
        )
        for pipeline in losses.mean().sort_values(kind="stable").index:
            rows.append(
                {"scope": scope, "pipeline": pipeline, "sets": len(losses), "loss": losses[pipeline].mean()}
                | results.mean_gain(results.gains(on_all(), [pipeline], sets)).columns("gain")
                | {"rank": ranks[pipeline].mean(), "size": sizes[pipeline].median()}
                | {"stability": results.by_family(results.stability(sets, pipeline)).mean()}
                | {"seconds": seconds[pipeline].median(), "tasks": len(sets)}
            )
    columns = [
        "scope",
        "pipeline",
        "sets",
        "loss",
        "gain",
        "gain_low",
        "gain_high",
        "rank",
        "size",
        "stability",
        "seconds",
        "tasks",
    ]
    return pd.DataFrame(rows, columns=columns)


def by_size(board: pd.DataFrame) -> pd.DataFrame:
    """The leaderboard's rows of rankings at fixed sizes with ridge."""
    parts = board["pipeline"].str.extract(rf"^(?P<method>[^/]+)/(?P<top>\d+)/{REFERENCE}$")
    return board.join(parts).dropna(subset="top").astype({"top": int}).sort_values(["scope", "method", "top"])


def truth_found(results: Results) -> pd.DataFrame:
    """For each set of known truth and each list, its mean size and how many of its features are true."""
    rows = _lists(results, results.sets(["binary", "continuous"], ["truth", SIMULATED]))
    return rows.groupby(["pipeline", "dataset"], sort=False)[["size", "found", "true"]].mean().reset_index()


def planted_found(results: Results) -> pd.DataFrame:
    """Each list's `recall` and false discovery rate (`fdr`) over the replicates of each planted set, and of all."""
    lists = _lists(results, results.sets(["binary"], [PLANTED]))
    lists["fdr"] = (lists["size"] - lists["found"]) / lists["size"].clip(lower=1)
    groups = pd.concat([lists.assign(dataset=MEAN), lists]).groupby(["dataset", "pipeline"], sort=False)
    rows = [
        {"dataset": dataset, "pipeline": pipeline, "replicates": len(fits), "size": fits["size"].mean()}
        | clip(mean_interval(fits["recall"]), 0).columns("recall")
        | clip(mean_interval(fits["fdr"]), 0).columns("fdr")
        for (dataset, pipeline), fits in groups
    ]
    ends = [name + end for name in ("recall", "fdr") for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, columns=["dataset", "pipeline", "replicates", "size", *ends])


def _lists(results: Results, sets: Sequence[str]) -> pd.DataFrame:
    """The fits of the rankings at one size, and of the lists that set their own."""
    rows = results.fits[results.fits["dataset"].isin(sets) & (results.fits["learner"] == REFERENCE)]
    rows = rows[(rows["size_rule"] == str(list_size(results))) | ~rows["size_rule"].str.fullmatch(rf"\d+|{ALL}")]
    return rows.astype(dict.fromkeys(["size", "found", "true"], float))


def replication(results: Results) -> pd.DataFrame:
    """For each collection and ranking, Nogueira's index over the splits of a study and between its studies."""
    rows = results.tables.stability.dropna(subset="between_studies")
    rows = rows[rows["dataset"].isin(results.sets(["binary"]))].assign(family=rows["dataset"].map(results.families))
    return rows.groupby(["method", "family"], sort=False, as_index=False)[["stability", "between_studies"]].mean()


def cohort_losses(results: Results, learners: Sequence[str] = (DEFAULT, REFERENCE)) -> pd.DataFrame:
    """Over the splits and on the cohort. `agreement` is Spearman's correlation of the two over all pipelines."""
    rows = []
    cohorts = with_pipelines(results.tables.cohorts)
    for dataset, fits in cohorts[~cohorts["dataset"].isin(results.sets(roles=[STUDY]))].groupby("dataset", sort=False):
        outside, inside = fits.set_index("pipeline"), results.means([dataset]).iloc[0]
        agreement = pd.concat([outside["loss"], inside], axis=1).corr("spearman").iloc[0, 1]
        for pipeline in outside.index.intersection(list(map(on_all, learners))):
            rows.append(
                {"dataset": dataset, "pipeline": pipeline, **results.mean_on(dataset, pipeline).columns("splits")}
                | {
                    "cohort": outside["loss"][pipeline],
                    "samples": outside["test_size"][pipeline],
                    "agreement": agreement,
                }
                | {f"cohort_{end}": outside[f"balanced_error_{end}"][pipeline] for end in ("low", "high")}
            )
    return pd.DataFrame(rows)


def by_set(results: Results) -> pd.DataFrame:
    """Each real set with the mean losses of ridge and of the default learner."""
    sets = results.tables.sets[~results.tables.sets["role"].isin([SIMULATED, PLANTED])]
    means = results.means(sets["dataset"]).reindex(columns=[named("none", ALL, name) for name in (REFERENCE, DEFAULT)])
    return sets.join(means.set_axis([REFERENCE, DEFAULT], axis=1), on="dataset")


def skipped_tasks(results: Results, name: str) -> list[str]:
    sets = results.tables.sets
    return list(sets.loc[sets["skipped"].str.split(", ").map(lambda names: name in names), "dataset"])


def troubles(results: Results, name: str | None = None) -> pd.DataFrame:
    """How many fits of each method and learner, or of the one named, had each status other than ok."""
    tables = results.tables
    rows = pd.concat([tables.fits, tables.simulated, tables.cohorts])
    if name:
        rows = rows[(rows["method"] == name) | (rows["learner"] == name)]
    grouped = rows[rows["status"] != "ok"].groupby(["method", "learner", "status"])["dataset"]
    return grouped.agg(fits="size", sets=lambda names: ", ".join(names.unique())).reset_index()
