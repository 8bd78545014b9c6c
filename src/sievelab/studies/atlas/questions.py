"""The atlas's questions, each with its test and margin. Changing one to move a verdict would void the verdict.

The family is the unit: a pipeline's mean over the splits of a task, and then over the tasks that share people or a
source, is one observation. Intervals are Student's.
"""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from sievelab.stats.intervals import Estimate
from sievelab.studies.atlas.answers import FEWEST_SETS, UNTESTED, Answer, largest_mean
from sievelab.studies.atlas.arms import BOUND, CV, PAPER_SVM, REFERENCE
from sievelab.studies.atlas.foresight import answer_foresight
from sievelab.studies.atlas.results import (
    CONTROLS,
    Results,
    label,
    list_size,
    named,
    on_all,
    rankings,
    selectors,
    with_pipelines,
)
from sievelab.studies.atlas.travel import answer_travel
from sievelab.studies.paper.claims.catalogue import HIGH, NEGLIGIBLE, NO_GAIN, no_gain_at_high_n
from sievelab.studies.paper.claims.contrasts import Contrast, Finding, Term

QUESTIONS = {
    1: "Does the paper's main claim hold over real sets, under its own protocol?",
    2: "Does the answer change with the size by cross-validation, or with another learner?",
    3: "Does selection help more with many classes?",
    4: "What do a few features cost against all?",
    5: "Which selectors are stable, and which find the known truth?",
    6: "Does the cross-validated error foretell an independent cohort's?",
    7: "Is adaptive as good as the best of the others?",
    8: "Does selection help more when the model must travel to another study?",
    9: "Can one tell from a table beforehand that selection will help?",
}

STABLE = 0.4
"""Nogueira, Sechidis and Brown (2018) call a lower index poor."""
FINDS = 0.5
"""A selector finds the truth if it has more than half of the true features that its list has room for."""
FORETOLD = 0.05

DEFAULT = "adaptive"
DEVELOPED_ON = (
    *("alon_colon", "gravier_breast", "singh_prostate", "khan_srbct"),
    *("nutt_glioma", "best_platelets", "sinha_crc", "zeller_crc"),
)


def answer(results: Results, new: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each claim, with the columns of the paper's. A `new` method or learner moves no other's verdict."""
    answers = [
        *_main_claim(results),
        *_other_protocols(results),
        *_many_classes(results),
        *_cost_of_few(results, new),
        *_stable_and_true(results),
        *_cohorts(results),
        *_default(results, new),
        *answer_travel(results),
        *answer_foresight(results),
    ]
    return pd.DataFrame(each.row() for each in answers)


def _best_gain(results: Results, sets: Sequence[str], rule: str, learner: str, column: str) -> tuple[Finding, int, int]:
    pipelines = selectors(results, rule, learner)
    return largest_mean(
        results, {label(each): results.gains(on_all(learner), [each], sets, column) for each in pipelines}
    )


def _main_claim(results: Results) -> Iterator[Answer]:
    binary, features = results.sets(["binary"]), results.tables.sets.set_index("dataset")["features"]
    for suffix, scope, sets in (
        ("", "two-class sets", binary),
        (
            "_widest",
            f"two-class sets of at least {HIGH.low:,} features",
            [s for s in binary if features[s] >= HIGH.low],
        ),
    ):
        yield Answer(
            1,
            no_gain_at_high_n.__name__ + suffix,
            f"No selector makes the SVM more accurate, on average over the {scope}.",
            "Fall in error from the SVM on all features, for the best of the paper's selectors",
            "below",
            NO_GAIN,
            *_best_gain(results, sets, BOUND, PAPER_SVM, "risk"),
        )


def _other_protocols(results: Results) -> Iterator[Answer]:
    binary = results.sets(["binary"])
    for learner in (PAPER_SVM, "svm", REFERENCE):
        yield Answer(
            2,
            f"no_gain_by_cv_{learner}",
            f"With the size by cross-validation, no selector makes {label(on_all(learner))} more accurate.",
            "Fall in balanced error on the two-class sets, for the best of the paper's selectors",
            "below",
            NO_GAIN,
            *_best_gain(results, binary, CV, learner, "loss"),
        )
    bound, cv, ridge = (
        results.gains(on_all(learner), rankings(results, rule, learner), binary)
        for rule, learner in ((BOUND, PAPER_SVM), (CV, PAPER_SVM), (CV, REFERENCE))
    )
    for claim, change, values in (
        ("cv_raises_gain", "the size by cross-validation than by the bound", cv - bound),
        ("ridge_raises_gain", "ridge than with the paper's SVM", ridge - cv),
    ):
        test = "Change in the mean gain of PC, WR and RFE, in balanced error"
        yield Answer(
            2,
            claim,
            f"Selection gains more with {change}.",
            test,
            "above",
            0,
            *largest_mean(results, {"": values.dropna()}),
        )


def _many_classes(results: Results) -> Iterator[Answer]:
    many, two = (
        results.gains(on_all(), rankings(results, CV), results.sets([kind])) for kind in ("multiclass", "binary")
    )
    # A family that has a task of many classes stands on that side alone, which keeps the two sides independent.
    two = two[~two.index.map(results.families).isin(many.index.map(results.families))]
    tasks, many, two = len(many) + len(two), results.by_family(many), results.by_family(two)
    finding = Finding(UNTESTED, f"It takes results on at least {FEWEST_SETS} sets of each kind.")
    if min(len(many), len(two)) >= FEWEST_SETS:
        finding = Finding(Contrast([Term(1.0, many.to_numpy(float)), Term(-1.0, two.to_numpy(float))]).interval())
    yield Answer(
        3,
        "more_gain_with_many_classes",
        "Selection gains more with many classes than with two.",
        "The mean gain of PC, WR and RFE, with ridge and the size by cross-validation: many classes less two",
        "above",
        0,
        finding,
        len(many) + len(two),
        tasks,
    )


def _cost_of_few(results: Results, new: Sequence[str]) -> Iterator[Answer]:
    sets = results.sets()
    for size in results.sizes:
        rankers = [named(method, size) for method in results.rankers(size) if method not in (*CONTROLS, *new)]
        everywhere = results.means(sets)[rankers].dropna(axis=1).columns
        yield Answer(
            4,
            f"top_{size}_costs_little",
            f"The top {size} features are about as good as all.",
            "Rise in ridge's balanced error, averaged over the rankings, but for the controls, that ran on every set",
            "below",
            NEGLIGIBLE,
            *largest_mean(results, {"": -results.gains(on_all(), list(everywhere), sets)}),
        )


def _stable_and_true(results: Results) -> Iterator[Answer]:
    size = list_size(results)
    for method in results.rankers(size):
        yield Answer(
            5,
            f"stable_{method}",
            f"The top {size} of {method} are stable.",
            "Nogueira's index over the splits",
            "above",
            STABLE,
            *largest_mean(results, {"": results.stability(results.sets(), named(method, size))}),
        )
    for dataset in results.sets(["binary", "continuous"], ["truth", "simulated"]):
        rows = results.fits[(results.fits["dataset"] == dataset) & (results.fits["size_rule"] == str(size))]
        for method, room in rows.groupby("method", sort=False)["true"].max().clip(upper=size).items():
            found = results.mean_on(dataset, named(method, size), "found")
            yield Answer(
                5,
                f"finds_{method}_in_{dataset}",
                f"The top {size} of {method} find the truth in {dataset}.",
                "True features found, as a share of the most that the list could hold",
                "above",
                FINDS,
                Finding(Estimate(found.value / room, max(found.low / room, 0), min(found.high / room, 1))),
            )


def _cohorts(results: Results) -> Iterator[Answer]:
    """There are too few cohorts to speak of cohorts in general, so each has a verdict of its own."""
    cohorts = with_pipelines(results.tables.cohorts).dropna(subset="balanced_error_low")
    for row in cohorts[cohorts["pipeline"] == on_all(DEFAULT)].itertuples():
        inside = results.mean_on(row.dataset, row.pipeline)
        rise, width = row.loss - inside.value, inside.high - inside.value
        low = rise - math.hypot(row.loss - row.balanced_error_low, width)
        high = rise + math.hypot(row.balanced_error_high - row.loss, width)
        yield Answer(
            6,
            f"foretells_{row.dataset}",
            f"The error over the splits of {row.dataset} foretells that on its cohort.",
            f"Distance between the two balanced errors of {DEFAULT}",
            "below",
            FORETOLD,
            Finding(
                Estimate(abs(rise), max(low, -high, 0), max(high, -low)),
                f"{inside.value:.1%} over the splits, and {row.loss:.1%} on the cohort.",
            ),
        )


def _default(results: Results, new: Sequence[str]) -> Iterator[Answer]:
    every, seen = results.sets(), {results.families.get(name) for name in DEVELOPED_ON}
    for suffix, scope, sets in (
        ("", "all sets", every),
        (
            "_unseen",
            "the sets that it was not developed on",
            [name for name in every if results.families[name] not in seen],
        ),
    ):
        complete = results.means(sets).dropna(axis=1).columns
        rivals = [name for name in complete if name != on_all(DEFAULT) and not {*name.split("/")} & {*CONTROLS, *new}]
        yield Answer(
            7,
            f"{DEFAULT}_is_as_good{suffix}",
            f"No other pipeline is more accurate than {DEFAULT}, on {scope}.",
            f"Fall in balanced error from {DEFAULT}, for the best pipeline that ran on every set",
            "below",
            NO_GAIN,
            *largest_mean(results, {label(rival): results.gains(on_all(DEFAULT), [rival], sets) for rival in rivals}),
        )
