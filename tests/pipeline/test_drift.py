from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from sievelab.pipeline.drift import Reference


def draw(rng, codes, features, correlation=0.0):
    """The classes differ by two standard deviations in every feature, in alternating directions."""
    noise = rng.normal(size=(codes.size, features)) * np.sqrt(1 - correlation)
    noise += rng.normal(size=(codes.size, 1)) * np.sqrt(correlation)
    return 8 + 0.5 * (noise + 2 * codes[:, None] * (-1) ** np.arange(features))


def compare(seed, features, codes, change=np.asarray, correlation=0.0, stored=np.asarray):
    rng, strata, weights = np.random.default_rng(seed), np.arange(60) % 2, (-1.0) ** np.arange(features)
    reference = Reference.of(stored(draw(rng, strata, features, correlation)), strata, weights)
    new = stored(change(draw(rng, codes, features, correlation)))
    return reference.compare(new, weights, [f"s{i}" for i in range(codes.size)], [f"g{j}" for j in range(features)])


@pytest.mark.parametrize(
    "codes", [np.arange(30) % 2, np.ones(30), np.zeros(4), np.ones(1)], ids=["mixed", "cases", "few", "one"]
)
@pytest.mark.parametrize(("features", "correlation"), [(1, 0), (10, 0), (10, 0.7), (200, 0.3)])
def test_a_like_cohort_is_quiet_whatever_its_mix_of_classes(codes, features, correlation):
    drifts = [compare(seed, features, codes, correlation=correlation) for seed in range(50)]
    assert sum(bool(drift.warning) for drift in drifts) <= 1
    assert not any(drift.plain for drift in drifts)


def typo(X):
    X[2, 3] *= 10
    return X


@pytest.mark.parametrize("stored", [np.asarray, csr_matrix])
@pytest.mark.parametrize(
    ("samples", "change", "said", "plain"),
    [
        (30, lambda X: 12 * X, "another scale", True),
        (1, lambda X: 2**X, "another scale", True),
        (1, lambda X: X / 12, "another scale", True),
        (30, lambda X: X - 1, "shifted", True),
        (1, lambda X: X - 2.5, "outside the training range", True),
        (30, typo, "1 sample: 's2'. After preprocessing, 'g3'", False),
    ],
)
def test_an_unlike_cohort_draws_one_warning(samples, change, said, plain, stored):
    drift = compare(0, 10, np.arange(samples) % 2, change, stored=stored)
    assert said in drift.warning
    assert drift.plain == plain


@pytest.mark.parametrize(("shift", "warns"), [(0, False), (1, True)])
def test_a_shift_that_passes_for_cases_shows_in_the_other_features(shift, warns):
    rng, strata, signal = np.random.default_rng(0), np.arange(60) % 2, np.arange(100) < 4
    training, new = (rng.normal(size=(60, 100)) + 2 * np.outer(strata, signal) for _ in range(2))
    weights = np.where(signal, 1, 0.01)
    said = Reference.of(training, strata, weights).compare(new + shift, weights, ["s"] * 60, ["g"] * 100)
    assert ("shifted" in said.warning) == warns


@pytest.mark.parametrize(("shift", "sites", "plain"), [(0.75, False, False), (1.6, False, True), (1.6, True, False)])
def test_a_shift_is_plain_unless_it_is_slight_or_like_that_of_the_training_sites(shift, sites, plain):
    rng, weights = np.random.default_rng(0), (-1.0) ** np.arange(20)
    reference = Reference.of(rng.normal(size=(200, 20)), np.arange(200) % 2, weights)
    reference = replace(reference, sd_within_sites=0.7 * reference.sd if sites else None)
    drift = reference.compare(rng.normal(shift, 1, (100, 20)), weights, ["s"] * 100, ["g"] * 20)
    assert (bool(drift.warning), drift.plain) == (True, plain)
