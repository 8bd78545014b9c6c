"""The paper's empirical claims as stated tests on the result tables.

Margins follow the paper's wording: 0 for a direction or an order, 0.02 for "about the same" (under one error in 36
arrays), and 0.01 for "no gain". They were not tuned to the results, but were set knowing some mean risks and sizes. Low
n is at most 100, and high n at least 1,000.

In simulation, methods are paired by replicate, and the t intervals of independent cells add in squares. On the prostate
set each n takes Nadeau and Bengio's correction, and half-widths add up, which is conservative. A claim on the best or
worst of several takes Bonferroni's correction. There is no correction across claims.
"""

from sievelab.studies.paper.claims.verdicts import judge

__all__ = ["judge"]
