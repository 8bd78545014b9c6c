"""The atlas of real data sets."""

import pandas as pd

from docs.quoted._text import PAGE, Passages, Read, interval, one, points, table
from sievelab.datasets.atlas import declarations
from sievelab.datasets.catalogue import load_catalogue
from sievelab.evaluation.placing import SUMMARY
from sievelab.reporting.summaries import where

CLAIMS = {
    "no_gain_at_high_n": "1. No selector helps the paper's SVM",
    "no_gain_by_cv_paper_svm": "2. Nor with the size by cross-validation",
    "no_gain_by_cv_ridge": "2. Nor with that and ridge",
    "cv_raises_gain": "2. Cross-validation gains more than the bound",
    "ridge_raises_gain": "2. Ridge gains more than the SVM",
    "more_gain_with_many_classes": "3. Many classes gain more than two",
    **{f"top_{size}_costs_little": f"4. The top {size} cost little" for size in (10, 30, 100)},
    "foretells_singh_prostate": "6. The splits predict singh_prostate's cohort",
    "foretells_qin_t2d": "6. The splits predict qin_t2d's cohort",
    "adaptive_is_as_good": "7. No pipeline beats adaptive",
    "adaptive_is_as_good_unseen": "7. Nor on the sets that it was not developed on",
}
LEADERS = 4


def passages(read: Read) -> Passages:
    claims, board, sets = (
        read(f"tables/{name}.csv") for name in ("claims_atlas", "atlas_leaderboard", "atlas_summary")
    )
    if not sets.equals(pd.read_csv(SUMMARY)):
        yield PAGE, f"({SUMMARY.name} in the package is no longer a copy of tables/atlas_summary.csv)"

    def answer(claim: str) -> list[object]:
        row = one(claims, claim=claim)
        return [CLAIMS[claim], row.sets, interval(row.estimate, row.low, row.high), row.verdict]

    def gain(scope: str, pipeline: str = "none/all/adaptive") -> str:
        row = one(board, scope=scope, pipeline=pipeline)
        return interval(row.gain, row.gain_low, row.gain_high)

    _, count, best, _ = answer("no_gain_at_high_n")
    own = where(sets, role="classification")
    gains = (own["ridge"] - own["adaptive"]).set_axis(own["dataset"])
    yield PAGE, f"Over {count} real sets of two classes, the best of the paper's selectors gains {best} points"
    yield PAGE, f"gains a median of {points(gains.median())} points on ridge, and a mean of {gain('all')}"
    yield table("atlas_claims", ["claim", "sets", "points", "verdict"], map(answer, CLAIMS))
    yield describe_sets()

    ranked = where(board, scope="all").reset_index(drop=True)
    shown = ranked[(ranked.index < LEADERS) | ranked["pipeline"].str.startswith("none/")]
    rows = ([row.Index + 1, row.pipeline, points(row.loss), gain("all", row.pipeline)] for row in shown.itertuples())
    yield table("atlas_leaders", [f"place of {len(ranked)}", "pipeline", "balanced error", "gain on ridge"], rows)
    yield PAGE, f"gains {gain('continuous')} points of R²"
    yield PAGE, f"gains {gain('survival')} points of concordance"

    stable = claims[claims["claim"].str.startswith("stable_")].set_index("claim")["estimate"]
    finds = claims[claims["claim"].str.startswith("finds_")]
    found = finds.join(finds["claim"].str.extract("finds_(?P<method>.+)_in_(?P<set>.+)")).pivot(
        index="method", columns="set", values="estimate"
    )
    rows = (
        [name, f"{abs(index):.2f}", *("" if pd.isna(share) else f"{share:.0%}" for share in found.loc[name])]
        for name, index in stable.rename(lambda claim: claim.removeprefix("stable_")).items()
    )
    yield table("atlas_stability", ["top 30 of", "stability", *(f"found in {name}" for name in found.columns)], rows)


def describe_sets() -> tuple[str, str]:
    """From the catalogue alone."""
    header = ["set", "role", "assay", "outcome", "samples", "features", "transform", "groups", "batches", "cohort"]
    rows, catalogue = [], load_catalogue()
    for name, each in declarations().items():
        steps = ", ".join(key if value is True else value for key, value in each.steps.items())
        design = (value or "" for value in (each.group, each.batch, each.cohort))
        rows.append(
            [name, each.role, each.assay, each.outcome, *each.shape, steps, *design, catalogue[each.entry].credit]
        )
    return table("atlas_sets", [*header, "credit"], rows)
