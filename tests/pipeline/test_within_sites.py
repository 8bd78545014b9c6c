import numpy as np
import pytest

from sievelab.task.outcomes import Classes
from sievelab.task.sites import align_sites, centre_within, restore_class_mix, scatter_shifts, tuning_units


def test_centring_gives_the_weights_of_a_regression_with_an_intercept_for_each_site():
    rng = np.random.default_rng(0)
    sites = np.arange(60) % 3
    X, y = rng.normal(size=(60, 4)) + rng.normal(size=(3, 4))[sites], rng.normal(size=60) + sites
    expected = np.linalg.lstsq(np.column_stack([X, np.eye(3)[sites]]), y)[0][:4]
    np.testing.assert_allclose(np.linalg.lstsq(centre_within(X, sites) - X.mean(axis=0), y)[0], expected)


@pytest.mark.parametrize(
    ("sites", "codes", "groups", "by_site"),
    [
        ("00001111", "01010101", None, True),
        ("00000000", "01010101", None, False),
        ("00000011", "01010101", None, False),
        ("00001111", "01010000", None, False),
        ("00011122", "01010100", None, True),
        ("00001111", "01010101", "01233456", False),
    ],
)
def test_folds_hold_out_sites_where_the_others_can_stand_in(sites, codes, groups, by_site):
    sites, codes, groups = (text and np.array(list(text), int) for text in (sites, codes, groups))
    assert tuning_units(Classes(codes, ("a", "b")), sites, groups) is (sites if by_site else groups)


def test_scattered_shifts_add_variance_where_sites_differ_and_leave_the_effects():
    rng, sites = np.random.default_rng(0), np.repeat([0, 1], 100)
    codes = (np.arange(200) % 100 < 20 + 60 * sites).astype(int)
    X = rng.normal(size=(200, 3)) + np.column_stack([2 * codes, 2 * sites, 0 * sites])
    aligned, factor = align_sites(X := X - X.mean(axis=0), sites)
    scattered = scatter_shifts(aligned, factor * X, Classes(codes, ("a", "b")), sites)
    np.testing.assert_allclose(codes @ scattered, codes @ aligned, atol=1e-9)
    np.testing.assert_allclose(scattered.var(axis=0) / aligned.var(axis=0), [1, 2, 1], atol=0.3)


def test_restoring_the_mix_undoes_what_centring_does_to_the_classes():
    sites, codes = np.repeat([0, 1, 2], 10), np.r_[np.arange(10) < 2, np.arange(10) < 7, np.ones(10)].astype(int)
    restored = restore_class_mix(3.0 * codes + 5 * sites, Classes(codes, ("a", "b")), sites)
    np.testing.assert_allclose(restored - restored.min(), 3.0 * codes, atol=1e-12)
