"""Learners: each fits a model on standardised features. The one called NAME is the class `Learner` of NAME.py.

Probabilities are Platt's scaling of held-out scores, with one slope that is never negative, so on noise they stay near
the training prevalence. `class_weight` weights the tuning loss and moves the threshold: the class with the largest
weight times probability is predicted. A prediction interval has one width for all samples. Two training samples or
groups of each class are enough to run. `svm` with `calibrates: false` keeps its own offset, as in the paper.
"""
