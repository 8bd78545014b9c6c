"""What the user should probably act on before trusting a fit."""

import hashlib

import numpy as np

from sievelab.arrays import Matrix
from sievelab.errors import SievelabError
from sievelab.names import listing, numbered
from sievelab.pipeline.assay import column_quantiles, some_columns
from sievelab.pipeline.association import follow_outcome
from sievelab.pipeline.preprocessing import Preprocessor, Steps, fit_preprocessor
from sievelab.pipeline.steps.limits import Limits
from sievelab.pipeline.steps.normalize import METHODS, Normalize, ranks
from sievelab.pipeline.steps.scale import ScaleSamples
from sievelab.task.task import Task

DISTINCTIVE = 8
"""Two samples with this many different values do not agree in all of them by chance."""

LEVEL, LEAST_RATIO = 0.005, 1.05
"""The p-value at which the samples' overall level is said to follow the outcome, and the least ratio worth saying."""

WILD = 0.5
"""How far beyond its limit a cell is named, in widths between the limits. Under 100 samples, it must be further."""

WILD_CELLS = "Far beyond all other values of the feature"

UNEVEN = 5
"""Within one study of raw arrays, the wider tenth of the samples spread up to about 4 times as far as the narrower."""


def cautions(task: Task, steps: Steps) -> list[str]:
    if not isinstance(task.X, np.ndarray):
        return []
    if task.blocked:
        return [f"{name}: {text}" for name in task.blocks for text in cautions(task.block(name), steps.of_block(name))]
    own = task.own()
    return [*_about_flags(own.X, steps), *_about_values(own, steps)]


def identical_samples(X: Matrix) -> list[tuple[int, int]]:
    """Each row that repeats an earlier one, after that one. With few features or values that happens by chance."""
    wide = X.shape[1] >= max(len(X), 50)
    first: dict[bytes, int] = {}
    pairs = [(first.setdefault(hashlib.sha256(x.tobytes()).digest(), row), row) for row, x in enumerate(X) if x.any()]
    return [
        (earlier, row) for earlier, row in pairs if earlier < row and (wide or np.unique(X[row]).size >= DISTINCTIVE)
    ]


def _about_flags(X: Matrix, steps: Steps) -> list[str]:
    if steps.log and (X < 0).any():
        return ["Some values are negative, so their logarithm keeps the sign: x becomes ±log2(1 + |x|)."]
    if steps.normalize == "logcpm" and np.nanmax(X) <= 30:
        return ["No value exceeds 30: are these logarithms already, not counts?"]
    if (
        steps.impute == "detection_limit"
        and steps.normalize not in METHODS
        and not np.isnan(X).any()
        and (X == 0).any()
    ):
        return ["No value is missing, so --impute does nothing. If 0 means undetected, add --missing 0."]
    return []


def _about_values(task: Task, steps: Steps) -> list[str]:
    try:
        fitted = fit_preprocessor(task.X, steps, task.batches)
    except SievelabError:  # The fit itself says why.
        return []
    return [*_about_level(task, fitted), *_about_wild_cells(task, fitted), *_about_spread(task, fitted)]


def _about_level(task: Task, fitted: Preprocessor) -> list[str]:
    """The values alone cannot tell loading from a true rise of everything."""
    if (depths := fitted.depths(task.X)) is None:
        return []
    if follow_outcome(ranks(depths[None]).T, task.outcome, task.batches or task.sites)[0] > LEVEL:
        return []
    codes, names = task.outcome.bands
    typical = {names[code]: np.median(depths[codes == code]) for code in np.unique(codes)}
    low, *_, high = sorted(typical, key=typical.__getitem__)
    if typical[high] < LEAST_RATIO * typical[low]:
        return []
    what = "sequencing depth" if fitted.of_counts else "overall level of a sample"
    return [
        f"The {what} follows the {task.outcome.words.noun}: it is {typical[high] / typical[low]:.2f} times as high in"
        f" {high!r} as in {low!r}. That was taken as technical and scaled away, but the samples may differ in their"
        " handling too." + " If everything truly rises, --no-scale-samples keeps that." * (not fitted.of_counts)
    ]


def _about_wild_cells(task: Task, fitted: Preprocessor) -> list[str]:
    """Cells beyond their limits, and much further so than the table's own tails reach."""
    if not (limits := next((step for step in fitted.steps if isinstance(step, Limits)), None)):
        return []
    if any(isinstance(step, Normalize) for step in fitted.steps):  # A rare microbe may well bloom in one sample.
        return []
    values = fitted.values_before(limits, task.X)
    excess = np.abs(values - limits.transform(values, task.batches)) / (limits.highest - limits.lowest)
    rows, features = np.nonzero((excess > 0) & np.isin(np.arange(fitted.width), fitted.features))
    order = np.argsort(-(excess := excess[rows, features]), kind="stable")
    tails = excess[order[10 + values.size // 1000 :]].max(initial=0)
    if not (wild := order[excess[order] > max(WILD * max(100 / len(values), 1) ** 0.5, 10 * tails)]).size:
        return []
    samples, names = (
        task.sample_ids or numbered("sample ", len(values)),
        task.feature_names or numbered("V", fitted.width),
    )
    cells = [
        f"{names[j]!r} is {task.X[i, j]:g} in {samples[i]!r}" for i, j in zip(rows[wild], features[wild], strict=True)
    ]
    return [
        f"{WILD_CELLS}: {listing(cells, 5, quote=False)}. Such a value is held at a"
        " limit, so that it cannot sway the results. Check it for a typing error."
    ]


def _about_spread(task: Task, fitted: Preprocessor) -> list[str]:
    """Where no step has brought the samples to one scale."""
    scaled = any(isinstance(step, ScaleSamples | Normalize) for step in fitted.steps)
    if task.batches or task.sites or fitted.width < 100 or scaled:
        return []
    part = some_columns(task.X)
    part = part[~np.isnan(part).all(axis=1)]
    narrow, wide = np.quantile(np.ptp(column_quantiles(part.T, np.array([0.25, 0.75])), axis=0), [0.1, 0.9])
    if np.mean(part == 0) > 0.25 or not wide > UNEVEN * narrow > 0:
        return []
    return [
        f"The samples are on different scales: the values of some spread {wide / narrow:,.0f} times as widely as those"
        " of others. Give --normalize rank, or name the cause with --batch."
    ]
