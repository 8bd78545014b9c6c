"""Does a threshold that was set for a sensitivity, or a specificity, give it on fresh samples?

    python -m benchmarks.operating_point [TABLES] > docs/tables/operating_point.csv

Each table has 500 normal features in correlated blocks of ten, and 10 of them differ between the classes.
"""

import sys
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

import sievelab

FEATURES, FRESH, TARGET = 500, 2000, 0.9
SETTINGS = [(100, 0.5, 0.5), (100, 0.5, 1.0), (200, 0.25, 0.8)]
"""The samples, the share of cases, and the difference in standard deviations."""


def draw(cases: np.ndarray, difference: float, rng: np.random.Generator) -> np.ndarray:
    shared = rng.normal(size=(cases.size, FEATURES // 10)).repeat(10, axis=1)
    X = 0.5 * shared + np.sqrt(0.75) * rng.normal(size=shared.shape)
    X[cases, :100:10] += difference
    return X


def measure_rates(tables: int) -> Iterator[dict[str, object]]:
    for number, (samples, share, difference) in enumerate(SETTINGS):
        for table in range(tables):
            rng, cases = np.random.default_rng([number, table]), np.arange(samples) < share * samples
            X, y = draw(cases, difference, rng), np.where(cases, "case", "control")
            for rate, label in (("sensitivity", "case"), ("specificity", "control")):
                fresh = draw(np.full(FRESH, label == "case"), difference, rng)
                for size in (None, 5):
                    model = sievelab.fit(X, y, size=size, seed=table, groups="none", batches="none", **{rate: TARGET})
                    setting = {"samples": samples, "cases": share, "difference": difference, "panel": size or "all"}
                    yield setting | {"rate": rate, "achieved": np.mean(model.predict(fresh) == label)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    rates = pd.DataFrame(measure_rates(int(sys.argv[1]) if sys.argv[1:] else 50))
    summary = rates.groupby(list(rates.columns[:-1]), sort=False)["achieved"].agg(["mean", "sem", "std", "count"])
    summary.round(3).to_csv(sys.stdout)
