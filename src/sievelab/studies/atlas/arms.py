"""The names under which the atlas's tables list its arms."""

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
