"""A new method or learner, paired with each of its rivals."""

from collections.abc import Iterator, Sequence

import pandas as pd

from sievelab.stats.verdict import direction
from sievelab.studies.atlas.answers import FEWEST_SETS
from sievelab.studies.atlas.arms import ALL, REFERENCE
from sievelab.studies.atlas.results import CONTROLS, Results, is_entrant, list_size
from sievelab.studies.atlas.summaries import SCOPES

REAL = ("all", "survival", "continuous")
OUTCOMES = {"above": "better", "below": "worse", "unclear": "unclear"}
COLUMNS = [
    *("source", "measure", "pipeline", "rival", "control", "units", "lead", "low", "high"),
    *("low_corrected", "high_corrected", "outcome", "seconds", "rival_seconds"),
]


def against_rivals(results: Results, name: str) -> pd.DataFrame:
    """A lead above 0 is in the newcomer's favour. `units` counts families of tasks, or a simulated set's replicates.

    Each interval is of 95%. The `outcome` follows the one with Bonferroni's correction for its source and measure.
    """
    pairs = list(_pairs(results, name))
    # A list's recall is the same whichever learner follows it.
    equal = [pair for pair in pairs if all(each.endswith(f"/{_rule(pair[0])}/{REFERENCE}") for each in pair)]
    equal = [pair for pair in equal if _rule(pair[0]).isdigit()]
    rows = [row for scope in REAL for row in _family(results, scope, "loss", results.sets(SCOPES[scope]), pairs)]
    for dataset in results.sets(["binary"], ["simulated"]):
        rows += _family(results, dataset, "loss", [dataset], pairs)
        rows += _family(results, dataset, "recall", [dataset], equal)
    return pd.DataFrame(rows, columns=COLUMNS)


def _family(
    results: Results, source: str, measure: str, sets: Sequence[str], pairs: Sequence[tuple[str, str]]
) -> Iterator[tuple[object, ...]]:
    """The rows of those pairs that both have a result on some of the sets."""
    leads = {(own, rival): gains for own, rival in pairs if not (gains := results.gains(rival, [own], sets)).empty}
    seconds = results.means(sets, "seconds")
    for (own, rival), gains in leads.items():
        levels = 0.95, 1 - 0.05 / len(leads)
        if source in REAL:
            units, intervals = len(results.by_family(gains)), [results.mean_gain(gains, level) for level in levels]
        else:
            more, less = (own, rival) if measure == "recall" else (rival, own)
            units = results.tables.simulated["split"].nunique()
            intervals = [results.gain_on(source, more, [less], measure, level) for level in levels]
        plain, corrected = intervals
        outcome = "unclear" if source in REAL and units < FEWEST_SETS else OUTCOMES[direction(corrected)]
        yield (
            *(source, measure, own, rival, _is_control(rival), units, *vars(plain).values()),
            *(corrected.low, corrected.high, outcome, *seconds.loc[gains.index, [own, rival]].median()),
        )


def _rule(pipeline: str) -> str:
    return pipeline.split("/")[1]


def _is_control(pipeline: str) -> bool:
    return pipeline.split("/")[0] in CONTROLS


def _pairs(results: Results, name: str) -> Iterator[tuple[str, str]]:
    """Each meets the learners on all features, the selectors that set their own size, and the rankings at one size."""
    entrants = [pipeline for pipeline in results.pipelines if is_entrant(pipeline)]
    entrants.sort(key=lambda pipeline: (_rule(pipeline) != ALL, _rule(pipeline).isdigit(), _is_control(pipeline)))
    own = [pipeline for pipeline in entrants if name in pipeline.split("/")[::2]]
    for mine in own:
        size = _rule(mine) if _rule(mine).isdigit() else str(list_size(results))
        for rival in entrants:
            if rival not in own and (_rule(rival) == size or not _rule(rival).isdigit()):
                yield mine, rival
