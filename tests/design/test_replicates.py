from dataclasses import replace

import numpy as np
import pytest

from sievelab.design.replicates import find_replicates


def correlated(rng, samples, loadings):
    return rng.normal(size=(samples, loadings.shape[1])) + rng.normal(size=(samples, len(loadings))) @ loadings


def replicated(rng, subjects, repeats, share=0.7, factors=0):
    """Noise, of whose variance the subjects hold a share."""
    subject = np.repeat(np.arange(subjects), repeats)
    loadings = rng.normal(size=(factors, 400)) / np.arange(1, factors + 1)[:, None]
    between, within = correlated(rng, subjects, loadings)[subject], correlated(rng, subject.size, loadings)
    return np.sqrt(share) * between + np.sqrt(1 - share) * within, subject


@pytest.mark.parametrize(("subjects", "repeats", "factors"), [(30, 2, 0), (20, 3, 8), (12, 8, 0), (6, 3, 0)])
def test_replicates_are_found_by_their_values_until_they_are_grouped(rng, warned, subjects, repeats, factors):
    X, subject = replicated(rng, subjects, repeats, factors=factors)
    (warning,) = warned(X, subject % 2)
    assert (warning.kind, warning.invalidates) == ("replicates", True)
    assert "s0 ~ s1" in warning.message
    assert not warned(X, subject % 2, groups=subject)


def test_replicates_are_found_among_more_samples_than_are_searched(rng, warned):
    subject = np.repeat(np.arange(1000), 2)
    X = rng.normal(size=(1000, 40))[subject] + 0.3 * rng.normal(size=(2000, 40))
    assert [warning.invalidates for warning in warned(X, subject % 2)] == [True]


def test_the_column_that_matches_the_values_is_named(rng, warned):
    X, subject = replicated(rng, 20, 3)
    columns = {"age": 40 + subject // 2, "repeat": np.arange(60) % 3, "tube rack": subject}
    assert "--group 'tube rack'" in warned(X, subject % 2, columns)[0].message


@pytest.mark.parametrize("name", ["patient", "Subject_ID", "donorID", "case id"])
def test_a_subject_column_that_repeats_needs_no_likeness_of_values(rng, warned, name):
    X, subject = rng.normal(size=(60, 50)), np.repeat(np.arange(6), 10)
    assert [(warning.kind, warning.invalidates) for warning in warned(X, subject % 2, {name: subject})] == [
        ("replicates", True)
    ]
    assert not warned(X, subject % 2, {name: subject}, groups=subject)
    assert not warned(X, subject % 2, {name: np.arange(60)})


def test_groups_that_divide_a_subject_do_not_silence_it(rng, warned):
    X, subject = replicated(rng, 20, 4)
    (warning,) = warned(X, subject % 2, {"patient": subject}, groups=np.arange(80) // 2)
    assert warning.invalidates
    assert "--group patient" in warning.message


@pytest.mark.parametrize("named", [True, False])
def test_pairs_across_the_classes_do_not_invalidate(rng, warned, named):
    X, subject = replicated(rng, 20, 2)
    (warning,) = warned(X, np.arange(40) % 2, {"patient": subject} if named else {})
    assert (warning.kind, warning.invalidates) == ("replicates", False)
    assert "--group" in warning.message


@pytest.mark.parametrize("noise", [0, 0.2])
def test_one_copy_is_named_but_does_not_invalidate(rng, warned, noise):
    X = rng.normal(size=(60, 300))
    X[7] = X[0] + noise * rng.normal(size=300)
    (warning,) = warned(X, np.arange(60) % 2)
    assert "s0 ~ s7" in warning.message
    assert not warning.invalidates


def test_classes_subtypes_and_ages_are_no_replicates(rng, warned):
    subtype, age = np.repeat(np.arange(6), [20, 20, 15, 15, 26, 4]), rng.integers(30, 70, 100)
    X = rng.normal(size=(100, 400)) + 3 * rng.normal(size=(6, 400))[subtype] + np.outer(age / 10, rng.normal(size=400))
    assert not warned(X, np.array([0, 0, 1, 1, 1, 2])[subtype], {"kind": subtype, "patient age": age})


@pytest.mark.parametrize(("size", "grouped"), [(18, False), (3, True)])
def test_a_stem_that_one_study_shares_is_no_subject(rng, task_of, size, grouped):
    sets = np.append(np.arange(18) // size, 18 + np.arange(82))
    X = rng.normal(size=(100, 200)) + 0.4 * rng.normal(size=(100, 200))[sets]
    task = replace(
        task_of(X, np.arange(100) % 2), sample_ids=tuple(f"M{row}-{500 + own}" for row, own in enumerate(sets))
    )
    assert any(own.candidate for own in find_replicates(task, X, [])) == grouped
