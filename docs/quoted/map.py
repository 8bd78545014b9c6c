"""The map of when selection helps, and the claims at each strength of signal."""

import pandas as pd

from docs.quoted._text import PAGE, Passages, Read, interval, points, table
from docs.quoted.paper import CLAIMS
from sievelab.reporting.page import number
from sievelab.reporting.style import method_label, method_order
from sievelab.reporting.summaries import where
from sievelab.stats.intervals import mean_interval
from sievelab.studies.map import gains

REVERSES, UNSETTLED = "depends on the signal", "unsettled"


def passages(read: Read) -> Passages:
    fits, learners = read("tables/map.parquet"), read("tables/map_learners.parquet")
    gained = gains.gains(fits)
    best = gains.best_gains(gained)
    yield from _selectors(gained, best)
    yield from _tuned(gained, best, gains.tuned_gains(fits, learners))
    yield from _size_rules(fits)
    yield from _claims(read("tables/claims_signal.csv"))


def _selectors(gained: pd.DataFrame, best: pd.DataFrame) -> Passages:
    def row(method: str) -> list[object]:
        cells = where(gained, method=method)
        name = "oracle SVM, given S_OPT" if method == gains.ORACLE else method_label(method)
        return [name, *_counts(cells), *map(points, cells["value"].agg(["max", "min"]))]

    yield PAGE, f"in {len(where(best, outcome='lower'))} of the {len(best)} settings"
    header = ["method", "settings where it helps", "where it hurts", "best gain", "worst"]
    yield table("map_methods", header, map(row, method_order(gained["method"])))
    yield (
        PAGE,
        f"the best selector gains {gains.oracle_share(best, gained):.0%} of what knowing the true features would",
    )


def _tuned(gained: pd.DataFrame, best: pd.DataFrame, tuned: pd.DataFrame) -> Passages:
    def share(cells: pd.DataFrame, l: int) -> str:
        cells = where(cells, l=l)
        return number(gains.oracle_share(cells, gained), ".0%") if len(cells) else ""

    def row(name: str, cells: pd.DataFrame) -> list[object]:
        spread = map(points, cells["value"].agg(["median", "max", "min"]))
        return [name, len(cells), *_counts(cells), *spread, *(share(cells, l) for l in sizes)]

    sizes, cut, adaptive = sorted({*best["l"]}), where(tuned, method="PC with CV"), where(tuned, method="adaptive")
    pipelines = {"PC, by the bound": where(gained, method="pc"), "Best of five selectors, by the bound": best}
    pipelines |= {"PC with CV": cut, "adaptive": adaptive}
    header = ["pipeline", "settings", "helps", "hurts", "median gain", "best", "worst"]
    header += [f"share of the oracle's gain at {l} samples" for l in sizes]
    yield table("map_pipelines", header, (row(*each) for each in pipelines.items()))
    ahead = adaptive.merge(best, on=gains.CELL).eval("value_x > value_y")
    yield PAGE, f"ahead of the best selector in {ahead.sum()} of the {len(ahead)} settings"


def _size_rules(fits: pd.DataFrame) -> Passages:
    def lead(l: int, method: str) -> str:
        # Cells share random numbers, so the independent unit is one replicate of them all.
        return interval(
            **vars(mean_interval(where(pairs, l=l, method=method).groupby("replicate")["difference"].mean()))
        )

    pairs, tested = gains.size_rule_pairs(fits), gains.size_rule_gains(fits)
    lower, higher = _counts(tested)
    yield PAGE, f"does better in {lower} of {len(tested)} comparisons, and worse in {higher}"
    methods = method_order(pairs["method"])
    rows = ([l, *(lead(l, method) for method in methods)] for l in sorted({*pairs["l"]}))
    yield table("map_size_rule", ["samples", *(f"lead of CV for {method_label(name)}" for name in methods)], rows)


def _claims(claims: pd.DataFrame) -> Passages:
    def having(pattern: str) -> list[str]:
        return list(where(claims, pattern=pattern)["claim"].unique())

    def row(claim: str) -> list[str]:
        label = CLAIMS[claim][0].partition(" (")[0]
        verdicts = where(claims, claim=claim).sort_values("delta")["verdict"]
        return [label, *verdicts]

    yield PAGE, f"{len(having('always holds'))} hold at every strength of signal, and {len(having(REVERSES))} reverse"
    header = ["claim", *(f"delta {delta}" for delta in sorted({*claims["delta"]}))]
    yield table("map_claims", header, map(row, having(REVERSES) + having(UNSETTLED)))


def _counts(cells: pd.DataFrame) -> list[int]:
    return [len(where(cells, outcome=outcome)) for outcome in ("lower", "higher")]
