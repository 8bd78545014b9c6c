"""When selection helps: the map of gains, and the verdicts at several strengths of signal.

A gain is the exact risk of the SVM on all features, less that after selection, on the same training sample. It counts
if it is at least 0.1 points, and its t-test passes Benjamini and Yekutieli's correction at 5% over all pairs of cell
and selector. That correction suits any dependence, which is needed because cells that differ only in δ share their
random numbers. Elsewhere a gain is unproven, not excluded. The best selector of a cell is picked with hindsight.
"""
