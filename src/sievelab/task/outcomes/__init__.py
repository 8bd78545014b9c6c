"""What is to be predicted. Each module here holds the `Outcome` whose `family` is its name, and is found by itself."""

import numpy as np

from sievelab.loading import modules_of
from sievelab.task.outcomes.classes import Classes
from sievelab.task.outcomes.continuous import Continuous
from sievelab.task.outcomes.outcome import Kind, Outcome, joined
from sievelab.task.outcomes.survival import Survival

__all__ = ["KINDS", "OUTCOMES", "SAVED_LINKS", "Classes", "Continuous", "Kind", "Outcome", "Survival", "joined"]

OUTCOMES: dict[str, type[Outcome]] = {
    name: own
    for name, module in modules_of(__name__).items()
    for own in vars(module).values()
    if getattr(own, "family", None) == name
}
KINDS = {kind: words for outcome in OUTCOMES.values() for kind, words in outcome.kinds.items()}
SAVED_LINKS = tuple(outcome.Saved for outcome in OUTCOMES.values())


def outcome_of(target: np.ndarray) -> Outcome:
    """The outcome that a selector's `y` stands for. The names of its classes are their codes."""
    if target.dtype.names:
        return Survival(target["event"], target["time"])
    if target.dtype.kind == "i" and target.min() >= 0:
        return Classes(target, tuple(map(str, range(max(target.max() + 1, 2)))))
    return Classes.of_signs(target) if (np.abs(target) == 1).all() else Continuous(target)
