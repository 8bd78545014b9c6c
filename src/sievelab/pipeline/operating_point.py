"""How a model of two classes is to be used: where its threshold lies, and in which population."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sievelab.errors import SievelabError
from sievelab.learners.parts.model import Model
from sievelab.options import option
from sievelab.task.outcomes import Outcome
from sievelab.task.outcomes.classes import Logistic

TIES = 1e-9
"""Scores that equal the threshold fall on the side of the rate that was asked for."""


@dataclass(frozen=True)
class Population:
    title = "operating point"
    prevalence: float | None = option(
        None,
        "the share of positives in the population that probabilities and predictive values are for",
        "SHARE",
        gt=0,
        lt=1,
    )


@dataclass(frozen=True)
class OperatingPoint(Population):
    sensitivity: float | None = option(None, "set the threshold to find this share of positives", "SHARE", gt=0, lt=1)
    specificity: float | None = option(None, "or, to clear this share of negatives", "SHARE", gt=0, lt=1)

    def __post_init__(self) -> None:
        if self.sensitivity and self.specificity:
            raise SievelabError("one threshold cannot fix both --sensitivity and --specificity. Give one of them.")

    @property
    def given(self) -> dict[str, float]:
        return {name: share for name, share in vars(self).items() if share}

    @property
    def rate(self) -> tuple[str, float] | None:
        """The measure that fixes the threshold, and its value."""
        return next((pair for pair in self.given.items() if pair[0] != "prevalence"), None)

    def describe(self) -> list[str]:
        sentences = {
            "prevalence": "The probabilities are for a population with a prevalence of {share:g}%.",
            "rate": "The threshold was set on out-of-fold scores, for a {name} of {share:g}%.",
        }
        return [
            sentences.get(name, sentences["rate"]).format(name=name, share=100 * share)
            for name, share in self.given.items()
        ]

    def check_kind(self, y: Outcome) -> None:
        if self.given and y.kind != "binary":
            advice = " Set one against the rest with --positive A." * bool(y.names)
            raise SievelabError(
                f"--{next(iter(self.given))} is for two classes, and is not offered for {y.kinds[y.kind]}.{advice}"
            )

    def check_attainable(self, y: Outcome, share: float = 1.0) -> None:
        """Of n samples the most extreme gives a rate of n / (n + 1) in new ones. `share` of these are trained on."""
        self.check_kind(y)
        if self.rate:
            name, rate = self.rate
            code, needed = int(name == "sensitivity"), math.ceil(round(rate / (1 - rate) / share, 6))
            if (count := np.count_nonzero(y.strata == code)) < needed:
                most = math.floor(100 - 100 / (count * share + 1)) / 100
                raise SievelabError(
                    f"--{name} {rate:g} takes at least {needed:,} samples of class {y.names[code]!r} to place the"
                    f" threshold, and there are {count:,}. Ask for at most {most:g}."
                )

    def set_threshold(self, model: Model) -> Model:
        """From the model's held-out scores. The k-th of n has a share of k / (n + 1) of new scores below it."""
        if not self.rate:
            return model
        if model.held_out is None:
            raise SievelabError(f"--{self.rate[0]} needs scores from inner folds, so leave out --threshold margin.")
        (scores, y), rate = model.held_out, self.rate[1]
        if self.sensitivity:
            threshold = np.quantile(scores[y.strata == 1], 1 - rate, method="weibull") - TIES
        else:
            threshold = np.quantile(scores[y.strata == 0], rate, method="weibull") + TIES
        return replace(model, link=Logistic(-float(threshold)))
