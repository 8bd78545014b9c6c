"""How the full model's performance grows with the number of training samples.

To stay cheap, two in five of the splits are fitted again, on a quarter and on half of their training samples. Each such
fit is set against the split's own, on the same test samples.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sievelab.evaluation.judging import Comparison, Judge, Scores, gather_scores
from sievelab.resampling.arms import Arm
from sievelab.resampling.measures import MEASURES, measured, measures_of
from sievelab.resampling.resample import resample
from sievelab.resampling.seeds import generator
from sievelab.resampling.splits import Trial
from sievelab.stats.intervals import Estimate
from sievelab.task.splitting import holdout

SHARES, OF_SPLITS = (0.25, 0.5), 0.4
FEWEST = 4
"""The independent units of each class, or with an event, that a point needs."""


@dataclass(frozen=True)
class Point:
    samples: float
    """Trained on, on average."""
    scores: Scores
    """In the first splits."""


@dataclass(frozen=True)
class LearningCurve:
    judge: Judge
    smaller: Sequence[Point]
    whole: Point

    @property
    def doubling(self) -> Comparison:
        """Of the whole against the largest of the smaller points."""
        return self.judge.compare(self._paired(self.smaller[-1]), self.smaller[-1].scores)

    def table(self) -> pd.DataFrame:
        """The measure of signal. A smaller point is the whole's less their paired difference, with its interval."""
        name, rows = self.judge.yardstick.signal, []
        level = float(np.nanmean(self.whole.scores[name]))
        for point in self.smaller:
            gain = self.judge.test(name, self._paired(point), point.scores)
            own = Estimate(
                *np.clip(level - np.array([gain.value, gain.high, gain.low]), *MEASURES[name].range).tolist()
            )
            rows.append({"samples": point.samples} | own.columns(name))
        return pd.DataFrame([*rows, {"samples": self.whole.samples, name: level}])

    def _paired(self, point: Point) -> Scores:
        return {name: self.whole.scores[name][: values.size] for name, values in point.scores.items()}


def fit_learning_curve(splits: Sequence[Trial], arm: Arm, units: Sequence[int], cores: int) -> list[Point]:
    """By rising size. A point at which a fit fails is left out."""
    splits, points = splits[: max(math.ceil(OF_SPLITS * len(splits)), 2)], []
    trained = splits[0].record["train"].size / splits[0].task.own_rows.size
    for share in (share for share in SHARES if share * trained * min(units) >= FEWEST):
        trials = [_thin(trial, share) for trial in splits]
        fits = [(trial, by_arm[0][0].predictions) for trial, by_arm in resample(trials, [arm], n_jobs=cores)]
        rows = [measured(trial.task.outcome.take(trial.record["test"]), own) for trial, own in fits if own]
        if len(rows) == len(trials):
            scores = gather_scores(rows, measures_of(splits[0].task.outcome))
            points.append(Point(float(np.mean([trial.record["train"].size for trial in trials])), scores))
    return points


def _thin(trial: Trial, share: float) -> Trial:
    rows, task = trial.record["train"], trial.task
    kept = holdout(task.with_values(task.X[:, :0]).take(rows), share, generator(trial.record["seed"], "split"))
    return Trial({**trial.record, "train": rows[kept]}, task)
