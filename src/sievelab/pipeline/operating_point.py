"""How a model is to be used: where its threshold lies, and in which population.

Of survival times, the positives are the samples that have the event by the horizon.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from sievelab.arrays import Vector
from sievelab.errors import SievelabError
from sievelab.learners.parts.model import Model
from sievelab.options import option
from sievelab.stats.survival import kaplan_meier
from sievelab.task.outcomes import Outcome
from sievelab.task.outcomes.classes import Logistic
from sievelab.task.outcomes.survival import Breslow, Survival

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
        if refused := [name for name in self.given if y.kind not in ("binary", *["survival"] * (name != "prevalence"))]:
            advice = " Set one against the rest with --positive A." * bool(y.names)
            raise SievelabError(f"--{refused[0]} is for two classes, and is not offered for {y.kinds[y.kind]}.{advice}")

    def check_attainable(self, y: Outcome, share: float = 1.0) -> None:
        """Of n samples the most extreme gives a rate of n / (n + 1) in new ones. `share` of these are trained on."""
        self.check_kind(y)
        if self.rate:
            name, rate = self.rate
            needed = math.ceil(round(rate / (1 - rate) / share, 6))
            if (count := np.count_nonzero(weigh_sides(y)[name])) < needed:
                code, most = int(name == "sensitivity"), math.floor(100 - 100 / (count * share + 1)) / 100
                whom = (
                    f"of class {y.names[code]!r}" if y.names else f"with{'out' * (not code)} the event by the horizon"
                )
                raise SievelabError(
                    f"--{name} {rate:g} takes at least {needed:,} samples {whom} to place the threshold, and there are"
                    f" {count:,}. Ask for at most {most:g}."
                )

    def set_threshold(self, model: Model) -> Model:
        """From the model's held-out scores. The k-th of n has a share of k / (n + 1) of new scores below it.

        A risk score means nothing but by its differences, so its zero is moved to the threshold.
        """
        if not self.rate:
            return model
        if model.held_out is None:
            raise SievelabError(f"--{self.rate[0]} needs scores from inner folds, so leave out --threshold margin.")
        (scores, y), (name, rate) = model.held_out, self.rate
        order = np.argsort(scores)
        if not (rows := order[(weights := weigh_sides(y)[name])[order] > 0]).size:
            raise SievelabError(f"no training sample can place the threshold for --{name}")
        below, side = np.cumsum(weights[rows]) / (weights.sum() + weights[rows].mean()), -1 if self.sensitivity else 1
        threshold = float(np.interp(1 - rate if self.sensitivity else rate, below, scores[rows])) + side * TIES
        if isinstance(link := model.link, Breslow):
            moved = replace(link, cumulative_hazard=link.cumulative_hazard * np.exp(threshold))
            return replace(model, offset=model.offset - threshold, link=moved)
        return replace(model, link=Logistic(-threshold))


def weigh_sides(y: Outcome) -> dict[str, Vector]:
    """Each sample's weight in the sensitivity and in the specificity. An event stands for those censored before it."""
    if not isinstance(y, Survival):
        return {"sensitivity": 1.0 * (y.strata == 1), "specificity": 1.0 * (y.strata == 0)}
    followed = kaplan_meier(y.time, y.event, y.time, censoring=True, before=True)
    return {"sensitivity": (y.event & (y.time <= y.horizon)) / followed, "specificity": 1.0 * (y.time > y.horizon)}
