"""The atlas of real data sets."""

import pandas as pd

from docs.quoted._text import PAGE, Passages, Read, interval, one, points, table
from sievelab.datasets.atlas import declarations
from sievelab.datasets.catalogue import load_catalogue
from sievelab.evaluation.placing import SUMMARY
from sievelab.reporting.page import number
from sievelab.reporting.summaries import where

CLAIMS = {
    "no_gain_at_high_n": "1. No selector helps the paper's SVM",
    "no_gain_at_high_n_widest": "1. Nor on the tasks of 1,000 features or more",
    "no_gain_by_cv_paper_svm": "2. Nor with the size by cross-validation",
    "no_gain_by_cv_svm": "2. Nor with that and a weighted SVM",
    "no_gain_by_cv_ridge": "2. Nor with that and ridge",
    "cv_raises_gain": "2. Cross-validation gains more than the bound",
    "ridge_raises_gain": "2. Ridge gains more than the SVM",
    "more_gain_with_many_classes": "3. Many classes gain more than two",
    **{f"top_{size}_costs_little": f"4. The top {size} cost little" for size in (10, 30, 100)},
    "foretells_singh_prostate": "6. The splits predict singh_prostate's cohort",
    "foretells_qin_t2d": "6. The splits predict qin_t2d's cohort",
    "adaptive_is_as_good": "7. No pipeline beats adaptive",
    "adaptive_is_as_good_unseen": "7. Nor on the sets that it was not developed on",
    "travel_raises_gain_loss": "8. Selection gains more in another study",
    "travel_raises_gain_auc": "8. The same in AUC",
    "rule_beats_never": "9. The rule beats never selecting",
    "rule_beats_always": "9. The rule beats always selecting",
}
LEADERS = 4


def passages(read: Read) -> Passages:
    claims, board, sets = (
        read(f"tables/{name}.csv") for name in ("claims_atlas", "atlas_leaderboard", "atlas_summary")
    )
    if not sets.equals(pd.read_csv(SUMMARY)):
        yield PAGE, f"({SUMMARY.name} in the package is no longer a copy of tables/atlas_summary.csv)"

    def found(claim: str) -> str:
        row = one(claims, claim=claim)
        return interval(row.estimate, row.low, row.high)

    def needed(claim: str) -> str:
        return "" if pd.isna(count := one(claims, claim=claim).sets_needed) else f"{count:.0f}"

    def answer(claim: str) -> list[object]:
        row = one(claims, claim=claim)
        margin = f"{row.side} {points(row.margin, 'g')}"
        return [CLAIMS[claim], row.tasks, row.sets, found(claim), margin, row.verdict, needed(claim)]

    def gain(scope: str, pipeline: str = "none/all/adaptive") -> str:
        row = one(board, scope=scope, pipeline=pipeline)
        return interval(row.gain, row.gain_low, row.gain_high)

    main, own = one(claims, claim="no_gain_at_high_n"), sets[sets["classes"].notna() & (sets["role"] != "truth")]
    gains = (own["ridge"] - own["adaptive"]).groupby(own["family"]).mean()
    yield PAGE, f"{main.tasks} tasks of two classes, in {main.sets} families"
    yield PAGE, f"the best of the paper's selectors gains {found(main.claim)} points"
    yield PAGE, f"is {main.verdict}, and about {needed(main.claim)} families would settle it"
    yield PAGE, f"gains a median of {points(gains.median())} points on ridge, and a mean of {gain('all')}"
    yield PAGE, f"the elastic net, gains {gain('all', 'none/all/enet')}"
    for size in (10, 30, 100):
        yield PAGE, f"top {size} cost {found(f'top_{size}_costs_little')}"
    for claim in ("travel_raises_gain_loss", "travel_raises_gain_auc", "rule_beats_never", "rule_beats_always"):
        yield PAGE, f"{found(claim)} points"
    header = ["claim", "tasks", "families", "points", "must be", "verdict", "families that would settle it"]
    yield table("atlas_claims", header, map(answer, CLAIMS))
    yield describe_sets()
    yield from _lists(read)

    ranked = where(board, scope="all").reset_index(drop=True)
    shown = ranked[(ranked.index < LEADERS) | ranked["pipeline"].str.startswith("none/")]
    rows = ([row.Index + 1, row.pipeline, points(row.loss), gain("all", row.pipeline)] for row in shown.itertuples())
    yield table("atlas_leaders", [f"place of {len(ranked)}", "pipeline", "balanced error", "gain on ridge"], rows)
    yield PAGE, f"gains {gain('continuous')} points of R²"
    yield PAGE, f"gains {gain('survival')} points of concordance"

    stable = claims[claims["claim"].str.startswith("stable_")].set_index("claim")["estimate"]
    finds = claims[claims["claim"].str.startswith("finds_")]
    shares = finds.join(finds["claim"].str.extract("finds_(?P<method>.+)_in_(?P<set>.+)")).pivot(
        index="method", columns="set", values="estimate"
    )
    rows = (
        [name, f"{abs(index):.2f}", *("" if pd.isna(share) else f"{share:.0%}" for share in shares.loc[name])]
        for name, index in stable.rename(lambda claim: claim.removeprefix("stable_")).items()
    )
    yield table("atlas_stability", ["top 30 of", "stability", *(f"found in {name}" for name in shares.columns)], rows)


def _lists(read: Read) -> Passages:
    ranks = read("figures/atlas_ranks.csv")
    yield PAGE, f"mean rank of {len(ranks)} pipelines, at {ranks['rank'][0]:.1f}"
    yield PAGE, f"within {ranks['critical_difference'][0]:.1f} places"
    by_family = read("tables/atlas_foresight.csv").groupby("family")[["prominence", "always"]].mean()
    yield PAGE, f"rank correlation of {by_family.corr('spearman').iloc[0, 1]:.2f}"

    stable = read("tables/atlas_replication.csv").groupby("method", sort=False)[["stability", "between_studies"]].mean()
    yield PAGE, "is {:.2f} between the splits of a study, but {:.2f} between studies".format(*stable.loc["moderated"])
    rows = ([name, *(number(index, ".2f") for index in row)] for name, row in stable.iterrows())
    yield table("atlas_replication", ["top 30 of", "between splits", "between studies"], rows)

    planted = read("tables/atlas_planted.csv")
    shares = {
        (row.dataset, row.pipeline): [
            interval(row[name], row[f"{name}_low"], row[f"{name}_high"], ".0f") for name in ("recall", "fdr")
        ]
        for _, row in planted.iterrows()
    }
    yield PAGE, "finds {}% of them, at a false discovery rate of {}%".format(*shares["mean", "moderated/own/ridge"])
    rows = ([*key, *cells] for key, cells in shares.items())
    yield table("atlas_planted", ["table", "list", "recall, %", "false discovery rate, %"], rows)


def describe_sets() -> tuple[str, str]:
    """From the catalogue alone."""
    header = ["set", "role", "assay", "outcome", "samples", "features", "transform", "groups", "batches", "cohort"]
    rows, catalogue = [], load_catalogue()
    for name, each in declarations().items():
        steps = ", ".join(key if value is True else value for key, value in each.steps.items())
        design = (value or "" for value in (each.group, each.batch, each.cohort))
        rows.append(
            [
                name,
                each.role,
                each.assay,
                each.outcome,
                *each.shape,
                steps,
                *design,
                each.family or name,
                catalogue[each.entry].credit,
            ]
        )
    return table("atlas_sets", [*header, "family", "credit"], rows)
