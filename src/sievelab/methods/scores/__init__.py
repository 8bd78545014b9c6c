"""Scores of one feature at a time (Wu and Li 2003). Each takes dense or sparse data; a constant column scores 0.

With the classes' means μ± and variances s±², and the rates tpr and fpr at which a feature is on in each:

    fisher  (μ₊ − μ₋)² / (s₊² + s₋²)           odds  exp(tpr − fpr), which is one-sided
    fscore  ((μ₊ − μ)² + (μ₋ − μ)²) / (s₊² + s₋²)  bns   |Φ⁻¹(tpr) − Φ⁻¹(fpr)|
    snr     |μ₊ − μ₋| / (s₊ + s₋)               mi    the mutual information, in nats
    ttest   Welch's absolute t                  ber   1 − the feature's own balanced error

`fscore` is Chen and Lin's form, since the slides do not define theirs, and ranks as `fisher` does. A feature is on
above its training median or, in a mostly zero column, where it is not zero. Dense, sparse and standardised copies score
alike, except under `odds` in a mostly zero column with no positive value.
"""
