"""Measures of predicted classes. A decision of exactly 0 predicts the negative class."""

from collections.abc import Callable, Sequence

import numpy as np

from sievelab.arrays import Data, Labels, Vector, constant_columns, squared_norms
from sievelab.resampling.measures.measure import COUNTED, RANKED, Measure, PrimaryMeasures
from sievelab.task.outcomes import Classes
from sievelab.task.predictions import Predictions


def error_rate(decisions: Vector, y: Labels) -> float:
    return np.count_nonzero((decisions > 0) != (y > 0)) / y.size


def balanced_error(decisions: Vector, y: Labels) -> float | None:
    return _balanced_error(Classes.of_signs(y), Predictions(decisions))


def area_under_roc(decisions: Vector, y: Labels) -> float | None:
    """The chance that a positive outscores a negative, ties counting half; None if a class is absent."""
    if y.min() == y.max():
        return None
    negatives, positives = np.sort(decisions[y < 0]), decisions[y > 0]
    wins = negatives.searchsorted(positives, "left").sum() + negatives.searchsorted(positives, "right").sum()
    return float(wins / (2 * negatives.size * positives.size))


def _class_error(y: Classes, predictions: Predictions, code: int) -> float | None:
    guesses = predictions.codes[y.codes == code]
    return np.count_nonzero(guesses != code) / guesses.size if guesses.size else None


def _recall(code: int) -> Callable[[Classes, Predictions], float | None]:
    return lambda y, predictions: None if (error := _class_error(y, predictions, code)) is None else 1 - error


def _balanced_error(y: Classes, predictions: Predictions) -> float | None:
    """The mean of the error rates of the classes that are present, if those are two or more."""
    errors = [error for code in range(len(y.names)) if (error := _class_error(y, predictions, code)) is not None]
    return sum(errors) / len(errors) if len(errors) > 1 else None


def _auc(y: Classes, predictions: Predictions) -> float | None:
    """Of more than two classes, the mean over each against the rest."""
    if y.kind == "binary":
        return area_under_roc(predictions.decisions, y.target)
    scores, present = (
        predictions.decisions if predictions.probabilities is None else predictions.probabilities,
        np.unique(y.codes),
    )
    areas = [area_under_roc(scores[:, code], np.where(y.codes == code, 1.0, -1.0)) or 0.0 for code in present]
    return float(np.mean(areas)) if present.size > 1 else None


def _brier(y: Classes, predictions: Predictions) -> float | None:
    """Half the squared distance from the true class, which for two classes is the usual (p − y)²."""
    if predictions.probabilities is None:
        return None
    return float(((predictions.probabilities - np.eye(len(y.names))[y.codes]) ** 2).sum(axis=1).mean() / 2)


def _balanced_count(counts: Sequence[int]) -> float:
    present = [count for count in counts if count]
    return len(present) ** 2 / sum(1 / count for count in present)


MEASURES = {
    "risk": Measure(
        "Error",
        lambda y, p: np.count_nonzero(p.codes != y.codes) / y.codes.size,
        trials=sum,
        percent=True,
        reach=COUNTED,
        meaning="The share of samples that are classified wrongly.",
    ),
    "balanced_error": Measure(
        "Balanced error",
        _balanced_error,
        trials=_balanced_count,
        percent=True,
        reach=COUNTED,
        meaning="The error if the classes were equally common.",
    ),
    "sensitivity": Measure(
        "Sensitivity",
        _recall(1),
        "above",
        trials=lambda n: n[1],
        percent=True,
        reach=COUNTED,
        only="binary",
        meaning="The share of {1} samples that are recognised.",
    ),
    "specificity": Measure(
        "Specificity",
        _recall(0),
        "above",
        trials=lambda n: n[0],
        percent=True,
        reach=COUNTED,
        only="binary",
        meaning="The share of {0} samples that are recognised.",
    ),
    "auc": Measure(
        "AUC",
        _auc,
        "above",
        chance=0.5,
        reach=RANKED,
        trials=_balanced_count,
        meaning="How well the scores separate the classes: 0.5 is a guess, and 1 perfect.",
    ),
    "brier": Measure("Brier score", _brier),
}


def primary_measures(weighted: bool) -> PrimaryMeasures:
    """Who weights the classes does not want the plain error rate low."""
    return PrimaryMeasures("balanced_error" if weighted else "risk", "brier", "auc")


def describe_effect(y: Classes) -> str:
    difference = "the mean of the positive class less that of the other"
    return f"{'the highest class mean less the lowest' if y.score_shape else difference}, in standard deviations"


def effects(X: Data, y: Classes) -> dict[str, np.ndarray]:
    """The class with the highest mean, each class's mean, and Cohen's d, with pooled deviations."""
    parts, two = (X[y.codes == code] for code in range(len(y.names))), y.kind == "binary"
    means, squares = np.zeros((len(y.names), X.shape[1])), 0.0
    for mean, part in zip(means, parts, strict=True):
        count, mean[:] = part.shape[0], np.asarray(part.mean(axis=0)).ravel()
        full = isinstance(part, np.ndarray)
        squares += count * part.var(axis=0) if full else np.abs(squared_norms(part) - count * mean**2)
    with np.errstate(divide="ignore", invalid="ignore"):
        d = (means[1] - means[0] if two else np.ptp(means, axis=0)) / np.sqrt(squares / (y.codes.size - len(y.names)))
    d = np.where(constant_columns(X), 0.0, d)
    names = [f"mean_{name}" for name in (("negative", "positive") if two else y.names)]
    higher = np.where(np.abs(d) > 0, np.array(y.names)[means.argmax(axis=0)], "")
    return {"higher_in": higher, "effect_size": d, **dict(zip(names, means, strict=True))}
