"""What every outcome provides, so that no code above it need ask which kind it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, Self, TypeAlias

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix, Vector, mid_ranks
from sievelab.errors import SievelabError
from sievelab.task.labels import Labelled
from sievelab.task.predictions import Link, Predictions

if TYPE_CHECKING:
    from sievelab.solvers.losses import Loss
    from sievelab.solvers.ridge import Regression

Kind: TypeAlias = str
"""A key of `KINDS`, such as "binary", "multiclass", "continuous" or "survival"."""

ClassWeight: TypeAlias = Literal["balanced"] | tuple[float, ...] | None
"""Equal weights, equal totals for the classes, or a weight for each class in order, the negative one first."""

Calibration: TypeAlias = tuple[float, np.ndarray | float, Link]
"""A slope, an intercept and a link."""


@dataclass(frozen=True)
class Words:
    """How messages and the report speak of an outcome."""

    noun: str = "outcome"
    plural: str = "outcomes"
    claim: str = "the outcome can be predicted"
    evidence: str = ""
    """What `Outcome.informative` counts, if not samples."""
    model: str = "ridge"
    test: str = "a moderated t-test (Smyth 2004)"
    """Of each feature alone."""
    calibration: str = "calibration"
    setting: str = ""
    """A sentence for the methods paragraph on what else was fixed."""
    output: str = "a predicted value, with a range in which the true one is likely to lie"
    """What a model gives for a sample."""
    ratio: str = ""
    """What the exponential of a weight is, if anything."""


class SavedLink(Protocol):
    """A link as a model file holds it: a dataclass of plain values, with a literal `kind`."""

    def restore(self, classes: Sequence[str]) -> tuple["Outcome", Link | None]:
        """The outcome, without samples, and the link. Raises ValueError if the classes do not suit it."""
        ...


class Outcome(ABC):
    """A frozen dataclass whose arrays have an entry for each sample. A model keeps one without samples."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    family: ClassVar[str]
    """The value of `--outcome`, and the name of its modules here, among the measures and among the figures."""
    kinds: ClassVar[Mapping[Kind, str]]
    """What `Takes` can name, each with its words."""
    Options: ClassVar[type]
    """A dataclass of the options that it takes."""
    Saved: ClassVar[type]
    """Its `SavedLink`."""
    figures: ClassVar[tuple[str, ...]] = ()
    """Its own, as its module among the figures names them."""
    ordered: ClassVar[bool] = False
    """Whether its target is a number by which the samples can be ranked."""
    implied_by: ClassVar[tuple[str, ...]] = ()
    """The options that spare giving `--outcome`."""
    reference_learner: ClassVar[str] = "ridge"
    """What follows a selector, unless another learner is named."""
    takes_quantiles: ClassVar[bool] = False
    """Whether its models on all the features get their quantiles by default. A linear truth would lose by them."""

    if TYPE_CHECKING:

        @property
        def target(self) -> np.ndarray:
            """What a selector is given as `y`."""

    names: tuple[str, ...] = ()
    """Of the classes, if it has any."""
    horizon: Any = None
    """When it is predicted and judged, if it is a time."""

    @classmethod
    def wanted_columns(cls, options: Any) -> tuple[str | None, list[str]]:
        """The column that is read as the label, and the others that hold the outcome."""
        return options.label, []

    @classmethod
    @abstractmethod
    def read(cls, data: Labelled, options: Any, like: Any = None) -> "Reading":
        """The one parser. `like` is the training outcome, where these samples are to test a model."""

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        parts = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}

    def take(self, rows: Indices) -> Self:
        return replace(self, **{name: array[rows] for name, array in self.arrays.items()})

    def store(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """The columns of a stored task, and further facts that JSON can hold."""
        return self.arrays, {}

    @classmethod
    def restore(cls, columns: Mapping[str, Any], facts: Mapping[str, Any]) -> "Outcome":
        """From what `store` gave, among other entries."""
        known = {**facts, **{name: np.array(column) for name, column in columns.items()}}
        return cls(**{name: known[name] for name in cls.__dataclass_fields__ if name in known})

    @abstractmethod
    def as_table(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """Columns for a label file, and the options that read them back."""

    @property
    def kind(self) -> Kind:
        return self.family

    @property
    def words(self) -> Words:
        return Words()

    @abstractmethod
    def describe(self) -> str: ...

    @property
    @abstractmethod
    def strata(self) -> Indices:
        """What a splitter deals out evenly."""

    @property
    @abstractmethod
    def bands(self) -> tuple[Indices, tuple[str, ...]]:
        """The few named groups by which figures colour the samples: each sample's, and their names."""

    @property
    def informative(self) -> list[np.ndarray]:
        """Masks of the samples whose number limits what can be learned: each class, the events, or all."""
        return [np.ones(len(self.target), bool)]

    @property
    def quantities(self) -> list[np.ndarray]:
        """What no other column equals by chance. A class is not among them, as a perfect marker may be real."""
        return []

    @property
    def score_shape(self) -> tuple[int, ...]:
        """Of a model's scores for one sample."""
        return ()

    @property
    def responses(self) -> Matrix:
        """What a linear model explains, with a column for each score."""
        return self.target[:, None].astype(float)

    @property
    def rank_scores(self) -> Matrix:
        """Columns by which a test without a model judges whether something follows the outcome."""
        if self.ordered:
            return mid_ranks(self.target)[:, None]
        return (self.strata[:, None] == np.arange(self.strata.max() + 1)).astype(float)

    def weights(self, class_weight: ClassWeight) -> Vector:
        """Of each sample in a loss."""
        return np.ones(len(self.target))

    def check_learnable(self, units: Indices, word: str) -> None:
        """Refuse training samples that say nothing. `units` numbers the independent ones, which `word` names."""
        if not np.ptp(units):
            raise SievelabError(f"too few training {word} for inner folds")

    def regression(self, U: Matrix, training: Mask) -> "Regression":
        """On the unpenalised columns U, for each row of `training`: what ridge models are added to."""
        from sievelab.solvers.ridge import Regression

        return Regression(U, training, self.responses.T.copy())

    @abstractmethod
    def loss(self) -> "Loss":
        """Imports the compiled kernels only when it is called."""

    @abstractmethod
    def calibrate(self, scores: np.ndarray, class_weight: ClassWeight, steepest: float) -> Calibration:
        """Regress the outcome on standardised held-out scores, with a slope from 0 to `steepest`."""

    @abstractmethod
    def save_link(self, link: Any) -> SavedLink: ...

    def score_titles(self) -> list[str]:
        return ["score"]

    @abstractmethod
    def explain(self, link: Any) -> list[str]:
        """What the scores of an equation mean."""

    def complete(self, predictions: Predictions) -> Predictions:
        """With all that measures need in arrays, so that they can be stored."""
        return predictions

    def predicted(self, predictions: Predictions) -> np.ndarray:
        """Each sample's class, value or risk score."""
        return predictions.decisions

    @abstractmethod
    def prediction_columns(self, predictions: Predictions) -> dict[str, np.ndarray]:
        """Of the table that `predict` writes."""

    @abstractmethod
    def held_out_columns(self, predictions: Predictions) -> dict[str, np.ndarray]:
        """The outcome beside the predictions of it."""


@dataclass(frozen=True)
class Reading:
    rows: Indices
    """The samples that have an outcome."""
    outcome: Outcome
    notes: Sequence[str] = ()
    doubt: str = ""
    """Why the samples that were left out may have been meant to count."""


def joined(first: Outcome, second: Outcome) -> Outcome:
    """The samples of one outcome, then those of another of its kind."""
    arrays = {name: np.concatenate([array, second.arrays[name]]) for name, array in first.arrays.items()}
    return replace(first, **arrays)
