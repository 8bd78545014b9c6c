import numpy as np
import pytest

from sievelab.methods.agreement import heterogeneity, site_effects
from sievelab.methods.moderated import select_by_moderated_test
from sievelab.task.outcomes import Classes


def table(rng, count, size=60, width=300, ordered=False):
    """Sites differ in values and prevalence. Features 0 to 9 differ at all, 10 to 19 at one, and 20 to 29 reverse."""
    sites = np.repeat(np.arange(count), size)
    codes = (np.tile(np.arange(size), count) < size * np.linspace(0.25, 0.75, count)[sites]).astype(int)
    codes = rng.normal(sites / count, 0.6) if ordered else codes
    X = rng.normal(size=(sites.size, width)) + rng.normal(size=(count, width))[sites]
    X[:, :10] += 1.5 * codes[:, None]
    X[:, 10:20] += 4 * (codes * (sites == 0))[:, None]
    X[:, 20:30] += (codes * np.where(sites == 0, -1.5, 4))[:, None]
    return X, codes, sites


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("kind", ["binary", "continuous", "survival"])
def test_only_what_the_sites_share_is_listed(count, kind):
    rng = np.random.default_rng(0)
    X, codes, sites = table(rng, count, ordered=kind != "binary")
    times = np.array([(rng.random() < 0.8, np.exp(-risk)) for risk in codes], [("event", bool), ("time", float)])
    y = {"binary": 2.0 * codes - 1, "continuous": codes, "survival": times}[kind]
    found = select_by_moderated_test(X, y, sites=sites).features
    assert (found < 10).sum() >= 8
    assert (found >= 10).sum() <= 2
    assert (select_by_moderated_test(X, y).features >= 10).sum() > 20


def test_effects_are_cohens_d_and_their_heterogeneity_has_its_level():
    rng = np.random.default_rng(0)
    X, codes, sites = table(rng, 4, width=2000)
    X[:, 30:] += codes[:, None]
    effects, precisions = site_effects(X, Classes(codes, ("a", "b")), sites, None)
    first, second = (X[(sites == 0) & (codes == code), 0] for code in (0, 1))
    d = (second.mean() - first.mean()) / np.sqrt((first.var() * first.size + second.var() * second.size) / 58)
    assert effects[0, 0] * np.sqrt(precisions[0, 0]) == pytest.approx(d / np.sqrt(1 / 45 + 1 / 15 + d**2 / 120))
    columns = heterogeneity(effects, precisions)
    assert 0.03 < np.mean(columns["heterogeneity_p_value"][30:] < 0.05) < 0.07
    assert (columns["heterogeneity"][10:30] > 0.75).all()
    assert (columns["sites_agreeing"][20:30] == 3).all()
