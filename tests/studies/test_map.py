"""The map's statistics, figures and words, on tables whose answers are known."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sievelab.errors import SievelabError
from sievelab.reporting.page import PNG_SIGNATURE
from sievelab.runtime.config import load_settings
from sievelab.studies.map.figures import write_figures
from sievelab.studies.map.gain_maps import border
from sievelab.studies.map.gains import best_gains, gains, oracle_share, risks, size_rule_gains, tuned_gains
from sievelab.studies.map.plan import map_experiments
from sievelab.studies.map.robustness import judge_by_signal
from sievelab.studies.map.section import map_section
from sievelab.studies.map.settings import MapSettings

FIGURES = ["map", "map_gain", "map_tuned", "map_risk", "map_size_rule"]
BOUND = "radius_margin"
FALLS = {("none", BOUND): 0, ("<b>$", BOUND): 0.1, ("pc", BOUND): -0.05, ("pc", "cv"): 0.02, ("oracle", BOUND): 0.2}


def fits(falls=FALLS, ms=(4, 16), seed=0, noise=0.002):
    """Methods lower the risk by their `falls` at delta = 1, and by nothing at 0.5. Replicates vary far more."""
    rng = np.random.default_rng(seed)
    rows = [
        (delta, m, replicate, method, rule, base - fall * (delta == 1) + rng.normal(0, noise))
        for delta, m, replicate in product((0.5, 1), ms, range(8))
        for base in [rng.uniform(0.2, 0.5)]
        for (method, rule), fall in falls.items()
    ]
    table = pd.DataFrame(rows, columns=["delta", "m", "replicate", "method", "size_rule", "risk"])
    return table.assign(scenario="toy", l=50, n=100, bayes_risk=0.01, size=3, status="ok").sample(
        frac=1, random_state=0
    )


WITHOUT_RISKS = [fits().assign(risk=np.nan, bayes_risk=np.nan), fits()[:0]]


def learner_fits(table):
    """A learner that is always 0.05 worse than the oracle."""
    return table.query("method == 'oracle'").assign(method="adaptive", risk=lambda rows: rows["risk"] + 0.05)


def test_gains_are_paired_t_tests():
    table = fits()
    cell = table.query("delta == 0.5 and m == 4 and size_rule != 'cv'").pivot(index="replicate", columns="method")[
        "risk"
    ]
    peer = stats.ttest_rel(cell["none"], cell["pc"])
    row = gains(table).query("delta == 0.5 and m == 4 and method == 'pc'").iloc[0]
    assert (row["p"], row["low"], row["high"]) == pytest.approx((peer.pvalue, *peer.confidence_interval()))


def test_outcomes_follow_the_planted_differences():
    outcomes = gains(fits()).groupby(["delta", "method"])["outcome"].agg(set)
    assert outcomes[1].to_dict() == {"<b>$": {"lower"}, "pc": {"higher"}, "oracle": {"lower"}}
    assert set().union(*outcomes[0.5]) == {"unclear"}
    assert list(best_gains(gains(fits())).query("delta == 1")["method"]) == ["<b>$"] * 2
    assert list(size_rule_gains(fits()).query("delta == 1")["value"]) == pytest.approx([0.07] * 2, abs=0.003)
    assert list(risks(fits()).query("method == 'bayes'")["value"]) == pytest.approx([0.01] * 4)


def test_tuned_pipelines_are_set_against_the_plain_svm_and_the_oracle():
    tuned = tuned_gains(fits(), learner_fits(fits()))
    means = tuned.groupby(["method", "delta"])["value"].mean()
    assert means["PC with CV"].tolist() == pytest.approx([0, 0.02], abs=0.003)
    assert means["adaptive"].tolist() == pytest.approx([-0.05, 0.15], abs=0.003)
    adaptive = tuned.query("learner")
    assert adaptive["outcome"].tolist() == ["higher", "higher", "lower", "lower"]
    assert oracle_share(adaptive, gains(fits())) == pytest.approx(0.75, abs=0.01)


def test_the_border_allows_for_the_many_cells():
    gained = gains(fits({("none", BOUND): 0, ("pc", BOUND): 0}, ms=range(100), noise=0.05))
    assert (gained["p"] < 0.05).sum() > 3
    assert set(gained["outcome"]) == {"unclear"}


def test_a_steady_but_minute_gain_is_no_finding():
    gained = gains(fits({("none", BOUND): 0, ("pc", BOUND): 1e-5}, noise=1e-8)).query("delta == 1")
    assert gained["p_adjusted"].max() < 1e-6
    assert set(gained["outcome"]) == {"unclear"}


def test_the_border_runs_round_the_cell():
    points = border(np.array([[False, False, True], [False, False, False]]))
    assert {tuple(point) for point in points if point[0] == point[0]} == {(2, 0), (3, 0), (2, 1), (3, 1)}


def opening(table, folder):
    """The class of the section's first paragraph, its text, and the whole numbers and percentages in it."""
    figures = [folder / f"{name}.png" for name in FIGURES]
    for figure in figures:
        figure.write_bytes(PNG_SIGNATURE)
    section = map_section(table, learner_fits(table), judge_by_signal(*[table[:0]] * 3), figures)
    kind, words = re.search(r'<p class="(\w+)">(.*?)</p>', section, re.DOTALL).groups()
    return kind, words, re.findall(r"(\d+%?)(?:\.\d+)?", words)


def test_the_section_opens_with_the_counts_and_shares_of_the_table(tmp_path):
    kind, words, numbers = opening(fits(), tmp_path)
    assert (kind, numbers[:3], numbers[-3], numbers[-1]) == ("lead", ["2", "4", "10"], "50%", "75%")
    assert "&lt;b&gt;$" in words


def test_a_share_from_some_sample_sizes_names_them(tmp_path):
    numbers = opening(pd.concat([fits(), fits().query("size_rule != 'cv'").assign(l=80)]), tmp_path)[2]
    assert numbers[-2:] == ["50", "75%"]


@pytest.mark.parametrize("table", WITHOUT_RISKS)
def test_without_risks_the_section_opens_with_a_notice(tmp_path, table):
    assert opening(table, tmp_path)[0] == "notice"


@pytest.mark.parametrize("table", [pd.concat([fits(), fits().query("size_rule != 'cv'").assign(l=80)]), *WITHOUT_RISKS])
def test_every_figure_is_written_with_its_table(tmp_path, table, thumbnails):
    write_figures(table, learner_fits(table), tmp_path)
    written = {path.name for path in tmp_path.iterdir()}
    assert written == {f"{name}.{suffix}" for name in FIGURES for suffix in ("pdf", "png", "csv")}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"beyond": {"map": {"m": [6]}}}, "m = 6"),
        ({"beyond": {"map": {"n": 100}}}, "m = 256.*n = 100"),
        ({"beyond": {"map": {"cv_methods": ["rfee"]}}}, "'rfe'"),
        (
            {"beyond": {"map": {"samples": [{"l": 9, "replicates": 2}, {"l": 9, "replicates": 3}]}}},
            "beyond.map.*samples",
        ),
        ({"beyond": {"map": {"learners": ["adaptiv"]}}}, "'adaptive'"),
        ({"methods": ["oracle"]}, "'oracle'"),
    ],
)
def test_an_impossible_map_is_refused(config, message):
    with pytest.raises(SievelabError, match=message):
        map_experiments(load_settings(config, MapSettings))
