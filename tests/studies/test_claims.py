"""Verdicts on made-up tables: one world in which every claim is true, and for each claim one in which it is false."""

from dataclasses import replace
from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from scripts import claims as claims_job
from sievelab.errors import SievelabError
from sievelab.studies.paper.claims import judge, verdicts
from sievelab.studies.paper.claims.catalogue import CLAIMS
from sievelab.studies.paper.claims.contrasts import Contrast, Term, largest, smallest
from sievelab.studies.paper.tables import PaperTables

METHODS = ["none", "pc", "wr", "rfe", "lpsvm", "arom"]
CELLS = [(8, 20), (8, 80), (64, 80), (8, 5000), (500, 5000)]
NOISE = 0.001


def trials(arm, values, cells=CELLS, replicates=6):
    rows = [(m, n, value, r) for (m, n), value, r in product(cells, values, range(replicates))]
    return pd.DataFrame(rows, columns=["m", "n", arm, "replicate"]).assign(l=100, status="ok")


def as_splits(frame):
    kept = frame[(frame["m"] == 500) | ((frame["m"] == 8) & (frame["n"] < 100))]
    return kept.drop(columns="m").rename(columns={"replicate": "split"}).assign(test_size=36)


@pytest.fixture(scope="module")
def world():
    rng = np.random.default_rng(0)
    frame = trials("method", METHODS)
    place = frame["method"].map(METHODS.index)
    m, n = np.log2(frame["m"]), np.log2(frame["n"])
    embedded = (place >= 4) * frame["n"].map({20: 0.0, 80: -0.03, 5000: 0.05})
    frame = frame.assign(
        risk=0.5 + 0.01 * n - 0.05 * m + embedded,
        size=2 ** (8 + 0.5 * n - 0.25 * m - place),
        recall_rel=0.7 - 0.1 * place,
        recall_opt=0.7 - 0.1 * place + np.where(place == 1, -0.05, 0.05),
        precision_rel=0.1 + 0.05 * place,
        precision_opt=0.05 * place,
    )
    measured = ["risk", "recall_rel", "recall_opt", "precision_rel", "precision_opt"]
    frame[measured] += rng.normal(0, NOISE, (len(frame), len(measured)))
    sweep = trials("C", [0.01, 1.0, 100.0])
    sweep["risk"] = 0.2 + 0.1 * ((sweep["n"] < 100) & (sweep["C"] < 1)) + rng.normal(0, NOISE, len(sweep))
    roc = trials("method", METHODS[1:4], [cell for cell in CELLS if cell[0] == 8]).drop(columns="status")
    roc["auc"] = 0.6 + 0.05 * roc["method"].map(METHODS.index) * (roc["n"] < 5000) + rng.normal(0, NOISE, len(roc))
    return PaperTables(frame, as_splits(frame), roc, sweep, as_splits(sweep))


def shifted(world, table, column, where, amount):
    frame = getattr(world, table)
    return replace(world, **{table: frame.assign(**{column: frame[column] + amount * frame.eval(where)})})


def row(tables, claim, source="simulation"):
    """Judges only the one claim, which is twenty times quicker."""
    with patch.object(verdicts, "CLAIMS", [each for each in CLAIMS if each.name == claim]):
        return judge(tables).set_index("source").loc[source]


def test_every_claim_holds_in_the_papers_world(world):
    judged = judge(world)
    assert judged.loc[judged["verdict"] != "holds", ["claim", "source"]].to_numpy().tolist() == []
    assert set(judged["source"]) == {"simulation", "prostate"}


# claim: study, column, the rows to change, and what to add to them
REFUTATIONS = {
    "risk_follows_m_more_than_n": ("selection", "risk", "n == 5000", 0.5),
    "more_features_help": ("selection", "risk", "n == 5000", 0.5),
    "c_matters_at_low_n": ("sweep", "risk", "n < 100 and C < 1", -0.1),
    "c_of_one_is_good": ("sweep", "risk", "C == 100", -0.05),
    "c_is_irrelevant_at_high_n": ("sweep", "risk", "n == 5000 and C == 100", -0.05),
    "ranking_order": ("roc", "auc", "method == 'pc'", 0.05),
    "rankings_converge": ("roc", "auc", "method == 'rfe' and n == 5000", 0.2),
    "wr_matches_rfe_at_5000": ("roc", "auc", "method == 'rfe' and n == 5000", 0.03),
    "size_order": ("selection", "size", "method == 'arom'", 1e4),
    "size_grows_with_n": ("selection", "size", "n < 100", 1e4),
    "size_falls_with_m": ("selection", "size", "m > 8", 1e4),
    "rankers_do_no_harm": ("selection", "risk", "method == 'wr' and n == 80", 0.03),
    "embedded_best_near_100": ("selection", "risk", "method == 'arom' and n == 20", -0.05),
    "embedded_harm_at_high_n": ("selection", "risk", "method == 'lpsvm'", -0.06),
    "no_gain_at_high_n": ("selection", "risk", "method == 'rfe' and n == 5000", -0.02),
    "recall_order": ("selection", "recall_rel", "method == 'lpsvm'", 0.15),
    "risk_minimisers_favour_optimal": ("selection", "recall_opt", "method == 'pc'", 0.1),
    "precision_is_low": ("selection", "precision_rel", "method == 'wr' and n == 5000", 0.4),
    "arom_is_most_precise": ("selection", "precision_opt", "method == 'pc'", 0.3),
    "many_relevant_are_lost": ("selection", "recall_rel", "method == 'pc' and n == 5000", 0.2),
}
TABLES = {
    "simulation": {"selection": "simulation", "sweep": "c_sweep_simulation", "roc": "roc"},
    "prostate": {"selection": "microarray", "sweep": "c_sweep_microarray"},
}


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_every_claim_can_fail(world, claim):
    study, *change = REFUTATIONS[claim.name]
    for source in claim.sources:
        world = shifted(world, TABLES[source][study], *change)
    assert {row(world, claim.name, source)["verdict"] for source in claim.sources} == {"fails"}


def test_one_cell_refutes_a_universal_claim_and_is_named(world):
    tables = shifted(world, "simulation", "risk", "method == 'pc' and m == 8 and n == 5000", -0.04)
    found = row(tables, "no_gain_at_high_n")
    assert found["estimate"] == pytest.approx(0.04, abs=0.002)
    assert found["verdict"] == "fails" and "PC at m = 8, n = 5000" in found["note"]
    assert row(tables, "no_gain_at_high_n", "prostate")["verdict"] == "holds"


def test_slopes_are_per_doubling_with_the_other_count_fixed(world):
    estimates = judge(world).query("source == 'simulation'").set_index("claim")["estimate"]
    assert estimates["size_grows_with_n"] == pytest.approx(0.5)
    assert estimates["size_falls_with_m"] == pytest.approx(-0.25)


def test_methods_are_paired_by_replicate_whatever_the_order_of_rows(world):
    hard_replicates = shifted(world, "simulation", "risk", "replicate > 2", 0.3)
    shuffled = replace(world, simulation=hard_replicates.simulation.sample(frac=1, random_state=0))
    assert row(shuffled, "no_gain_at_high_n")["high"] == pytest.approx(row(world, "no_gain_at_high_n")["high"])


def test_many_overlapping_splits_do_not_settle_what_as_many_replicates_do(world):
    frame = trials("method", METHODS, [(500, 5000)], replicates=300)
    frame["risk"] = 0.1 + 0.02 * (frame["method"] != "none") + np.random.default_rng(0).normal(0, 0.03, len(frame))
    frame = frame.reindex(columns=world.simulation.columns)
    tables = replace(world, simulation=frame, microarray=as_splits(frame))
    assert row(tables, "embedded_harm_at_high_n")["verdict"] == "holds"
    assert row(tables, "embedded_harm_at_high_n", "prostate")["verdict"] == "inconclusive"


@pytest.mark.parametrize(("overlap", "factor"), [(0.0, 0.5), (0.36, 1.0)])
def test_averaging_four_cells_narrows_the_interval_only_if_they_are_independent(overlap, factor):
    values = np.array([-1.0, 0.0, 1.0])
    one, four = Contrast([Term(1, values, overlap)]), Contrast([Term(0.25, values, overlap)] * 4)
    assert four.interval().high == pytest.approx(factor * one.interval().high)


@pytest.mark.parametrize("extreme", [largest, smallest])
@pytest.mark.parametrize("spacing", [0.0, 5.0], ids=["tied", "far apart"])
def test_the_interval_of_an_extreme_covers_it(extreme, spacing):
    means = spacing * np.arange(10)
    truth = means.max() if extreme is largest else means.min()
    covered = []
    for samples in np.random.default_rng(0).normal(means[:, None], 1, (300, 10, 8)):
        found = extreme({str(i): Contrast([Term(1, values)]) for i, values in enumerate(samples)}).estimate
        covered.append(found.low <= truth <= found.high)
    assert 0.94 <= np.mean(covered) < 1


@pytest.mark.parametrize(
    ("table", "kept", "claim", "reason"),
    [
        ("simulation", "n < 1000", "no_gain_at_high_n", "n >= 1000"),
        ("simulation", "replicate == 0", "recall_order", "replicates"),
        ("simulation", "method != 'arom'", "no_gain_at_high_n", "arom"),
        ("simulation", "not (method == 'wr' and m == 500)", "no_gain_at_high_n", "at m = 500, n = 5000"),
        ("simulation", "m == 8", "size_falls_with_m", " m "),
        ("simulation", "m == 64", "more_features_help", "diagonal"),
        ("c_sweep_simulation", "C != 1", "c_of_one_is_good", "C 1"),
        ("c_sweep_simulation", "C == 1", "c_matters_at_low_n", " C"),
        ("roc", "n < 0", "ranking_order", "ROC"),
    ],
)
def test_a_claim_without_its_data_is_inconclusive_and_says_why(world, table, kept, claim, reason):
    found = row(replace(world, **{table: getattr(world, table).query(kept)}), claim)
    assert found["verdict"] == "inconclusive"
    assert found[["estimate", "low", "high"]].isna().all()
    assert reason in found["note"]


def test_other_methods_change_nothing(world):
    plug_in = world.simulation.query("method == 'pc'").assign(method="oracle", risk=0.0, precision_rel=1.0)
    pd.testing.assert_frame_equal(
        judge(replace(world, simulation=pd.concat([world.simulation, plug_in]))), judge(world)
    )


def test_fits_that_did_not_converge_still_count(world):
    failed = "method == 'pc' and replicate == 0"
    frame = shifted(world, "simulation", "risk", failed, -0.6).simulation
    frame["status"] = frame["status"].mask(frame.eval(failed), "not converged")
    assert row(replace(world, simulation=frame), "no_gain_at_high_n")["estimate"] == pytest.approx(0.1, abs=0.002)


def test_two_scenarios_in_one_table_are_refused(world):
    with pytest.raises(SievelabError, match="scenario"):
        judge(replace(world, simulation=pd.concat([world.simulation] * 2)))


def test_the_job_judges_the_simulation_when_the_prostate_set_is_missing(world, write_tables, tmp_path):
    tables = replace(world, microarray=world.microarray[:0], c_sweep_microarray=world.c_sweep_microarray[:0])
    claims_job.run(write_tables(tables), tmp_path / "claims.csv")
    by_source = dict(list(pd.read_csv(tmp_path / "claims.csv").groupby("source")))
    assert set(by_source["simulation"]["verdict"]) == {"holds"}
    assert set(by_source["prostate"]["verdict"]) == {"inconclusive"}
    assert by_source["prostate"]["note"].str.contains("prostate").all()
