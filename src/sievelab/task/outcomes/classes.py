"""Two or more classes."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.errors import SievelabError
from sievelab.names import class_key, counted, listing
from sievelab.options import option
from sievelab.task.labels import Labelled, LabelOption, label_column, thinned
from sievelab.task.outcomes.outcome import Calibration, ClassWeight, Kind, Outcome, Reading, Words
from sievelab.task.predictions import Predictions

if TYPE_CHECKING:
    from sievelab.solvers.losses import Loss


@dataclass(frozen=True)
class ClassOptions(LabelOption):
    classes: list[str] | None = option(None, "keep these classes alone", "A,B")
    positive: str | None = option(None, "the positive class; without --classes, against all others", "A")
    class_weight: Literal["balanced"] | float | None = option(
        None, "'balanced', or the cost of an error on the positive class, that on the negative being 1", "WEIGHT", gt=0
    )


@dataclass(frozen=True)
class Logistic:
    """The scores are the log-odds of the positive class or, of more classes, their logits."""

    shift: Any = 0.0
    """Added to the scores before a class is chosen: the logarithms of the class weights. Of two, their difference."""

    def predict(self, scores: np.ndarray) -> Predictions:
        return Predictions(scores + self.shift, probabilities_of(scores))


@dataclass(frozen=True)
class SavedThresholds:
    kind: Literal["logistic", "margin"]
    thresholds: list[float]

    def restore(self, classes: Sequence[str]) -> tuple["Classes", Logistic | None]:
        y, shift = Classes(np.empty(0, np.intp), tuple(classes)), -np.array(self.thresholds)
        if len(set(classes)) < max(len(classes), 2) or shift.size != len(y.score_titles()):
            raise ValueError("the classes do not suit the link")
        return y, None if self.kind == "margin" else Logistic(shift.reshape(y.score_shape)[()])


@dataclass(frozen=True, eq=False)
class Classes(Outcome):
    codes: Indices
    """For each sample, the place of its class in `names`."""
    names: tuple[str, ...]
    """Of two classes, the second is the positive one."""
    pooled: tuple[str, ...] = ()
    """The labels that make up the negative class, where one class was set against the rest and they are known."""

    family = "classes"
    kinds: ClassVar = {"binary": "two classes", "multiclass": "more than two classes"}
    Options, Saved = ClassOptions, SavedThresholds
    figures = ("misclassified", "roc", "calibration", "confusion")
    reference_learner = "svm"
    takes_quantiles = True

    @classmethod
    def of_signs(cls, y: Labels, names: tuple[str, ...] = ("negative", "positive")) -> Self:
        return cls((np.asarray(y) > 0).astype(np.intp), names)

    @classmethod
    def read(cls, data: Labelled, options: ClassOptions, like: Self | None = None) -> Reading:
        """All the classes, or those named. `positive` names one of two, or sets one against the rest."""
        column, known = label_column(data, options.label), like or cls._choose(data, options)
        labels, whole = column.labels(known.names), label_column(data, options.label, with_dropped=True)
        codes, every = known._encode(labels), known._encode(whole.labels(known.names))
        lost = every[~np.isin(whole.samples, column.samples) & (every >= 0)]
        if name := thinned(*([known.names[code] for code in part] for part in (codes[codes >= 0], lost))):
            code = known.names.index(name)
            raise whole.error(
                f"is {name!r} in {np.sum(every == code):,} samples, of which {np.sum(lost == code):,} have no values."
                " Leaving them out would bias the comparison. If that is meant, remove them from the file."
            )
        others, rows = [label for label, code in zip(labels, codes, strict=True) if label and code < 0], codes >= 0
        doubt = column.error(
            f"is {listing(dict.fromkeys(others), 4)} in {counted(len(others), 'sample')}, but the model's classes are"
            f" {listing(known.names)}."
        )
        return Reading(
            np.flatnonzero(rows),
            replace(known, codes=codes[rows]),
            [f"Left out {counted(len(others), 'sample')} of other classes."] * bool(others),
            str(doubt) * bool(others and not (options.classes and rows.any())),
        )

    @classmethod
    def _choose(cls, data: Labelled, options: ClassOptions) -> Self:
        named, none = options.classes, np.empty(0, np.intp)
        if options.positive is not None or len(named or data.classes) <= 2:
            pair = data.two_classes(named, options.positive)[2]
            return cls(none, pair, () if pair[0] in data.classes else tuple(sorted(set(data.classes) - {pair[1]})))
        if not named and looks_continuous(data):
            raise data.column().error(
                f"has {len(data.classes):,} different numbers. To predict it as a quantity, add --outcome continuous;"
                " to take some as classes, name them with --classes."
            )
        names = tuple(map(data.class_named, named) if named else data.classes)
        if len(set(names)) < len(names):
            raise SievelabError(f"--classes lists a class twice: {listing(names)}.")
        return cls(none, names)

    def _encode(self, labels: Sequence[str]) -> Indices:
        """-1 for no class. If it is not known what was pooled against a class that occurs here, all others count."""
        keys, places = list(map(class_key, labels)), {class_key(name): code for code, name in enumerate(self.names)}
        against_rest = self.names[0] == f"not {self.names[1]}" and class_key(self.names[1]) in keys
        rest = map(class_key, self.pooled) if self.pooled or not against_rest else filter(None, keys)
        places = dict.fromkeys(rest, 0) | places
        return np.array([places.get(key, -1) for key in keys], np.intp)

    def store(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        return {"label": self.target.astype(np.int32 if self.score_shape else np.int8)}, {"classes": self.names}

    @classmethod
    def restore(cls, columns: Mapping[str, Any], facts: Mapping[str, Any]) -> Self:
        return cls(np.array(columns["label"], np.intp).clip(0), tuple(facts["classes"]))

    def as_table(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        order = {"classes": list(self.names)} if self.score_shape else {"positive": self.names[1]}
        return {"outcome": np.array(self.names)[self.codes]}, {"label": "outcome", **order}

    @property
    def kind(self) -> Kind:
        return "binary" if len(self.names) == 2 else "multiclass"

    @property
    def words(self) -> Words:
        test = f"a moderated {'F' if self.score_shape else 't'}-test (Smyth 2004)"
        which = "each class" if self.score_shape else repr(self.names[1])
        return Words(
            "class",
            "classes",
            "the classes can be told apart",
            test=test,
            calibration="calibration (Platt 1999)",
            setting=f"The positive class is {self.names[1]}." * (not self.score_shape),
            output=f"the probability of {which}, and a predicted class",
            ratio="Odds ratio",
        )

    def describe(self) -> str:
        return ", ".join(f"{name}: {count:,}" for name, count in zip(self.names, self.counts, strict=True))

    @cached_property
    def target(self) -> np.ndarray:
        """Read-only: ±1 for two classes, and otherwise the codes."""
        target = 2.0 * self.codes - 1 if self.kind == "binary" else self.codes.copy()
        target.flags.writeable = False
        return target

    @property
    def strata(self) -> Indices:
        return self.codes

    @property
    def counts(self) -> list[int]:
        return np.bincount(self.codes, minlength=len(self.names)).tolist()

    @property
    def bands(self) -> tuple[Indices, tuple[str, ...]]:
        return self.codes, self.names

    @property
    def informative(self) -> list[np.ndarray]:
        return [self.codes == code for code in range(len(self.names))]

    @property
    def score_shape(self) -> tuple[int, ...]:
        return () if len(self.names) == 2 else (len(self.names),)

    @property
    def responses(self) -> Matrix:
        return np.eye(len(self.names))[self.codes] if self.score_shape else super().responses

    def weights(self, class_weight: ClassWeight) -> Vector:
        return sample_weights(self.codes, len(self.names), class_weight)

    def check_learnable(self, units: Indices, word: str) -> None:
        """Also warns of a class that cannot be both trained on and tested."""
        if 0 in self.counts:
            raise SievelabError(f"class {self.names[self.counts.index(0)]!r} has no training samples")
        if lone := [name for code, name in enumerate(self.names) if not np.ptp(units[self.codes == code])]:
            warnings.warn(
                f"class {lone[0]!r} has too few training {word} for inner folds, so its probabilities and threshold"
                " are rough",
                stacklevel=2,
            )

    def loss(self) -> "Loss":
        from sievelab.solvers.losses import logistic

        return logistic(self.codes, len(self.names))

    def calibrate(self, scores: np.ndarray, class_weight: ClassWeight, steepest: float) -> Calibration:
        """By Platt's (1999) scaling."""
        from sievelab.solvers.slope import fit_platt

        n_classes, counts = len(self.names), np.maximum(self.counts, 0.5)
        theta = fit_platt(scores, self.codes, counts, steepest if scores.any() else 0)
        weights = counts.sum() / n_classes / counts if class_weight == "balanced" else None
        shift = np.log(sample_weights(np.arange(n_classes), n_classes, class_weight) if weights is None else weights)
        if scores.ndim == 1:
            return theta[0], theta[1], Logistic(float(shift[1] - shift[0]))
        return theta[0], np.append(0, theta[1:]), Logistic(shift)

    def save_link(self, link: Logistic | None) -> SavedThresholds:
        thresholds = np.zeros(len(self.score_titles())) - (link.shift if link else 0)
        return SavedThresholds("logistic" if link else "margin", thresholds.tolist())

    def score_titles(self) -> list[str]:
        return [f"score[{name!r}]" for name in self.names] if self.score_shape else ["score"]

    def explain(self, link: Logistic | None) -> list[str]:
        thresholds = self.save_link(link).thresholds
        figures = ", ".join(f"{value:.7g}" for value in thresholds)
        if self.score_shape:
            chance = "probability of a class = exp(its score) / the sum of exp(score)"
            rule = f"The label is the class with the largest score{f', less {figures} in turn' * any(thresholds)}."
        else:
            chance = f"probability of {self.names[1]!r} = 1 / (1 + exp(-score))"
            rule = f"The label is {self.names[1]!r} where the score exceeds {figures}, and else {self.names[0]!r}."
        return [chance, rule] if link else [rule]

    def predicted(self, predictions: Predictions) -> np.ndarray:
        return np.array(self.names)[predictions.codes]

    def prediction_columns(self, predictions: Predictions) -> dict[str, np.ndarray]:
        """Of more than two classes, the decision is the lead over the next best."""
        decisions = predictions.decisions
        lead = np.diff(np.sort(decisions)[:, -2:])[:, 0] if self.score_shape else decisions
        shares = () if predictions.probabilities is None else zip(self.names, predictions.probabilities.T, strict=True)
        columns = {"label": self.predicted(predictions).astype(object), "decision": lead}
        return columns | {f"probability_{name}": column for name, column in shares}

    def held_out_columns(self, predictions: Predictions) -> dict[str, np.ndarray]:
        """Of more than two classes, the decision is the winner's."""
        best = {"decision": predictions.decisions.max(axis=1)} if self.score_shape else {}
        return {"truth": np.array(self.names, object)[self.codes]} | self.prediction_columns(predictions) | best


def looks_continuous(data: Labelled) -> bool:
    """Whether the labels are numbers, and too many or too thinly spread to be classes."""
    count = len(data.classes)
    many = count > 20 or (count > 5 and count > sum(data.classes.values()) / 4)
    return many and bool(data.column().is_text.mean() < 0.1)


def sample_weights(codes: Indices, n_classes: int, class_weight: ClassWeight) -> Vector:
    """The weight of each sample's class, with the classes numbered from 0.

    >>> sample_weights(np.array([0, 1, 1, 2, 2, 2]), 3, "balanced").round(2).tolist()
    [2.0, 1.0, 1.0, 0.67, 0.67, 0.67]
    """
    if class_weight == "balanced":
        return codes.size / n_classes / np.bincount(codes)[codes]
    if class_weight is not None and len(class_weight) != n_classes:
        raise SievelabError(f"class_weight needs a weight for each of {n_classes} classes, not {class_weight!r}")
    return np.ones(codes.size) if class_weight is None else np.array(class_weight, float)[codes]


def probabilities_of(scores: np.ndarray) -> Matrix:
    logits = np.column_stack([np.zeros_like(scores), scores]) if scores.ndim == 1 else scores
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
