"""The study of Nilsson et al."""

import pandas as pd

from docs.quoted._text import PAGE, README, Passages, Read, interval, listed, one, points, table
from sievelab.reporting.summaries import selectors, where
from sievelab.studies.paper.claims.catalogue import HIGH

SOURCES = ("simulation", "prostate")
CLAIMS = {
    "risk_follows_m_more_than_n": ("Risk rises with n, and falls faster with m", "risk per doubling"),
    "more_features_help": ("At a fixed share of relevant features, more are better", "risk per doubling"),
    "c_matters_at_low_n": ("C matters at low n", "range of risk"),
    "c_of_one_is_good": ("C = 1 is good at low n", "excess risk"),
    "c_is_irrelevant_at_high_n": ("C has no effect at high n (simulation: equal classes)", "range of risk"),
    "ranking_order": ("Rankings: RFE > WR > PC", "least gap in AUC"),
    "rankings_converge": ("Rankings differ less as n grows", "AUC gap per doubling"),
    "wr_matches_rfe_at_5000": ("WR ranks as well as RFE at n = 5,000", "gap in AUC"),
    "size_order": ("Size: PC > WR > RFE > LPSVM and AROM", "least gap in log₂ size"),
    "size_grows_with_n": ("Size grows with n", "log₂ size per doubling"),
    "size_falls_with_m": ("Size falls with m", "log₂ size per doubling"),
    "rankers_do_no_harm": ("Ranking methods do not raise the risk (prostate: PC and WR)", "worst rise"),
    "embedded_best_near_100": ("LPSVM and AROM do best near n = 100", "least lead in gain"),
    "embedded_harm_at_high_n": ("LPSVM and AROM raise the risk at high n", "smaller rise"),
    "no_gain_at_high_n": ("No selector lowers the risk at high n", "best fall"),
    "recall_order": ("Recall: PC > WR > RFE > LPSVM > AROM", "least gap"),
    "risk_minimisers_favour_optimal": (
        "PC favours redundant features; RFE, LPSVM and AROM optimal ones",
        "least gap in recall",
    ),
    "precision_is_low": ("Precision is low at high n", "best mean precision"),
    "arom_is_most_precise": ("AROM is the most precise", "least lead"),
    "many_relevant_are_lost": ("Many relevant features are lost at high n", "best recall"),
}
"""The table's short words for each claim and its test."""


def passages(read: Read) -> Passages:
    claims, fits = read("tables/claims.csv"), read("tables/simulation.parquet")
    yield from _verdicts(claims)
    yield from _gains(claims, fits)
    risk = read("tables/c_sweep_microarray.parquet").groupby(["n", "C"])["risk"].mean()[1000]
    yield PAGE, f"the error is {risk[1e-4]:.0%} at C = 0.0001 and {risk[0.1]:.0%} at C = 0.1"
    cells = selectors(fits[fits["n"] >= HIGH.low]).groupby(["m", "n", "method"])["precision_rel"].mean().unstack()
    best = cells[cells.mean().idxmax()]
    yield PAGE, f"The best selector's precision runs from {best.min():.2f} to {best.max():.2f}"


def _verdicts(claims: pd.DataFrame) -> Passages:
    def tally(source: str, place: str = "") -> str:
        verdicts = list(where(claims, source=source)["verdict"])
        hold, fail, unclear = map(verdicts.count, ("holds", "fails", "inconclusive"))
        return f"{hold} hold{place}, {fail} fail{'s' * (fail == 1)} and {unclear} are inconclusive"

    def cells(claim: str, source: str) -> list[str]:
        row, (label, test) = one(claims, claim=claim, source=source), CLAIMS[claim]
        test += f" {'>' if row.side == 'above' else '<'} {row.margin:g}"
        return [label, test, source, row.verdict, interval(row.estimate, row.low, row.high, ".3f", scale=1)]

    simulated = f"{claims['claim'].nunique()} empirical claims, {tally('simulation', ' in simulation')}"
    yield PAGE, f"{simulated}. Of the {len(where(claims, source='prostate'))} that can be tested on the prostate set,"
    yield PAGE, f"on the prostate set, {tally('prostate')}"
    yield README, simulated
    tested = [
        (claim, source) for claim in CLAIMS for source in SOURCES if len(where(claims, claim=claim, source=source))
    ]
    yield table("paper_claims", ["claim", "test", "source", "verdict", "estimate"], (cells(*pair) for pair in tested))
    both = listed(where(claims, claim="no_gain_at_high_n")["verdict"].unique())
    yield PAGE, f"the claim that it never does is {both} on both sources"


def _gains(claims: pd.DataFrame, fits: pd.DataFrame) -> Passages:
    risk = fits.groupby(["m", "n", "method"])["risk"].mean().unstack()
    gain = risk.drop(columns="none").rsub(risk["none"], axis=0)
    high = gain[gain.index.get_level_values("n") >= HIGH.low].stack()
    simulated, real = (one(claims, claim="no_gain_at_high_n", source=source) for source in SOURCES)
    yield PAGE, f"the best case gains {interval(simulated.estimate, simulated.low, simulated.high)} points"
    yield PAGE, f"reaches {points(-high.min(), '.0f')} points"
    yield PAGE, f"the best case gains {points(real.estimate)} points"
    yield PAGE, f"to rule out a gain of {points(real.high)}"
    yield PAGE, f"RFE raises the error by up to {points(-gain['rfe'].min())} points"
