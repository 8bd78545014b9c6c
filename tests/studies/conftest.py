"""Made-up result tables with the workflow's columns, for any grid and list of methods."""

from dataclasses import fields

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from sievelab.reporting.style import SETTINGS
from sievelab.storage.tables import write_table
from sievelab.studies.paper.tables import PaperTables

METHODS = ("none", "pc", "wr", "rfe", "lpsvm", "arom")
NOT_RANKINGS = ("none", "lpsvm", "arom")
GRID_M = (8, 16, 32, 64, 124, 252, 500)
GRID_N = (20, 40, 80, 159, 316, 631, 1257, 2507, 5000)
SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
C_VALUES = tuple(10.0**exponent for exponent in range(-4, 5))


def crossed(**levels):
    return pd.MultiIndex.from_product(list(levels.values()), names=list(levels)).to_frame(index=False)


def synthetic_tables(methods=METHODS, m=GRID_M, n=GRID_N, replicates=3, sizes=SIZES, prostate=True):
    rng = np.random.default_rng(0)

    def simulated(**levels):
        rows = crossed(m=m, n=n, replicate=range(replicates), **levels).query("m <= n").reset_index(drop=True)
        risk = 0.5 / (1 + rows["m"] / np.sqrt(rows["n"]) / 2) + rng.uniform(0, 0.03, len(rows))
        return rows.assign(scenario="blocks", l=100, delta=0.25, status="ok", risk=risk)

    def measured(**levels):
        rows = crossed(n=sizes, split=range(replicates), **levels)
        risk = rng.binomial(36, 0.08 + 0.8 / np.sqrt(rows["n"])) / 36
        return rows.assign(dataset="prostate", l=100, test_size=36, status="ok", risk=risk)

    def selected(rows):
        share = 1 / (1 + rows["method"].map(methods.index)) ** 2 * rng.uniform(0.8, 1, len(rows))
        size = np.ceil(rows["n"] * share.where(rows["method"] != "none", 1)).astype(int)
        return rows.assign(C=1.0, size_rule="radius_margin", size=size)

    simulation = selected(simulated(method=methods))
    for truth, count in (("opt", simulation["m"] / 2), ("rel", simulation["m"])):
        found = np.minimum(count, simulation["size"]) * rng.uniform(0.5, 1, len(simulation))
        simulation[f"precision_{truth}"], simulation[f"recall_{truth}"] = found / simulation["size"], found / count
    simulation = simulation.assign(bayes_risk=2 / simulation["m"], fdp=1 - simulation["precision_rel"])

    microarray = selected(measured(method=methods))
    microarray = microarray.assign(balanced_error=microarray["risk"], auc=1 - microarray["risk"])

    roc = simulation.loc[(simulation["m"] == min(m)) & ~simulation["method"].isin(NOT_RANKINGS)]
    roc = roc[["m", "n", "method", "replicate"]].reset_index(drop=True)
    ranks = [np.sort(rng.choice(max(min(m), total * 3 // 4), min(m), replace=False)) for total in roc["n"]]
    mistakes = np.array([np.mean(positions - np.arange(min(m))) for positions in ranks])
    roc = roc.assign(relevant_ranks=pd.Series(ranks, dtype=object), auc=1 - mistakes / (roc["n"] - roc["m"]))

    kept = slice(None if prostate else 0)
    return PaperTables(simulation, microarray[kept], roc, simulated(C=C_VALUES), measured(C=C_VALUES)[kept])


@pytest.fixture(scope="session")
def make_tables():
    """A function that makes `PaperTables`; by default on the paper's grid, with its methods and three replicates."""
    return synthetic_tables


@pytest.fixture
def thumbnails(monkeypatch):
    """Figures are saved with few pixels, for tests that do not look at them."""
    monkeypatch.setitem(SETTINGS, "savefig.dpi", 40)


@pytest.fixture
def write_tables(tmp_path):
    """A function that stores `PaperTables` as the workflow does, and returns their files."""

    def write(tables):
        for field in fields(tables):
            table = pa.Table.from_pandas(getattr(tables, field.name), preserve_index=False)
            write_table(tmp_path / "tables" / f"{field.name}.parquet", table.replace_schema_metadata())
        return list((tmp_path / "tables").iterdir())

    return write
