"""The names under which the atlas's tables list its arms."""

from collections.abc import Iterable

from sievelab.resampling.arms import Arm

REFERENCE = "ridge"
"""The learner that differences are taken with."""

PAPER_SVM = "paper_svm"
"""The SVM as the paper fits it: no class weights, and its own offset."""

ALL, OWN, BOUND, CV = "all", "own", "bound", "cv"
"""The values of `size_rule` other than a number: no selection, the method's own subset, and the two rules."""

SKIPPED = "skipped"
SIMULATED = "simulated"
"""The role of a set that is drawn afresh in each replicate."""
PLANTED = "planted"
"""The role of a real table that gets random labels and known effects in each replicate."""
PAIR, STUDY = "pair", "study"
"""The roles of the two largest classes of a set with more, and of one study of a collection."""

LIST_SIZE = 30
"""Rankings are compared for stability, likeness and truth at the size nearest to this."""


def nearest_size(size_rules: Iterable[str]) -> int:
    sizes = sorted(int(rule) for rule in set(size_rules) if rule.isdigit())
    return min(sizes, key=lambda size: abs(size - LIST_SIZE), default=LIST_SIZE)


def arm_name(arm: Arm) -> str:
    return f"{arm.spec.name}/{'+'.join(sorted(arm.learners))}"
