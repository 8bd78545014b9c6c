"""All methods side by side on the two-class tasks: mean ranks with Friedman's test, times, and likeness."""

import math
from dataclasses import dataclass
from typing import Self

import pandas as pd
from scipy import stats

from sievelab.studies.atlas.answers import FEWEST_SETS
from sievelab.studies.atlas.arms import ALL, OWN
from sievelab.studies.atlas.results import Results, is_entrant, list_size, named


@dataclass(frozen=True)
class Ranks:
    table: pd.DataFrame
    """Each `pipeline`, best first, with its mean `rank` and `loss` over families, and its median `seconds`."""
    families: int
    tasks: int
    p_value: float
    """Of Friedman's test that all do equally well. NaN with too few families."""
    critical_difference: float
    """Nemenyi's, at 5%: two mean ranks that are further apart differ."""

    @classmethod
    def of(cls, results: Results) -> Self:
        """On the tasks where all have a result. A pipeline that has none on most tasks is left out instead."""
        losses = results.means(results.sets(["binary"]))[_entrants(results)]
        losses = losses.loc[:, losses.notna().mean() >= 0.5].dropna()
        pooled = results.by_family(losses).round(12)
        seconds = results.means(list(losses.index), "seconds")[losses.columns].median()
        table = pd.DataFrame({"rank": pooled.rank(axis=1).mean(), "loss": pooled.mean(), "seconds": seconds})
        (families, k), p_value, difference = pooled.shape, math.nan, math.nan
        if families >= FEWEST_SETS and k > 2:
            p_value = stats.friedmanchisquare(*pooled.to_numpy().T).pvalue
            difference = stats.studentized_range.ppf(0.95, k, math.inf) * math.sqrt(k * (k + 1) / (12 * families))
        table = table.dropna().sort_values("rank", kind="stable").rename_axis("pipeline").reset_index()
        return cls(table, families, len(losses), p_value, difference)

    @property
    def cliques(self) -> list[tuple[float, float]]:
        """The ranks at the ends of each longest run of pipelines that the test cannot tell apart."""
        ranks, runs = self.table["rank"], dict[float, float]()
        for first in ranks if self.p_value == self.p_value else ():
            reach = first + self.critical_difference if self.p_value < 0.05 else math.inf
            runs.setdefault(ranks[ranks <= reach].max(), first)
        return [(first, last) for last, first in runs.items() if first < last]


def _entrants(results: Results) -> list[str]:
    """Each learner on all features, and each selector once with ridge and with any learner that it is paired with."""
    entrants = []
    for pipeline in results.pipelines:
        method, rule, learner = pipeline.split("/")
        wanted = OWN if named(method, OWN, learner) in results.pipelines else str(list_size(results))
        if is_entrant(pipeline) and rule in (ALL, wanted):
            entrants.append(pipeline)
    return entrants


def likeness(results: Results) -> pd.DataFrame:
    """Rankings × rankings: the share of their short lists that two have in common, as a mean over families."""
    rows = results.tables.likeness[results.tables.likeness["dataset"].isin(results.sets(["binary"]))]
    both = pd.concat([rows, rows.rename(columns={"method": "other", "other": "method"})])
    if both.empty:
        return pd.DataFrame()
    square = results.by_family(both.pivot(index="dataset", columns=["method", "other"], values="overlap")).mean()
    square = square.unstack()
    order = square.mean().sort_values(ascending=False, kind="stable").index
    return square.loc[order, order]
