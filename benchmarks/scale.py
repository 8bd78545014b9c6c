"""The default `sievelab evaluate`, from a CSV file to its report, on tables of several shapes."""

import resource
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.usage import measure
from sievelab.pipeline.memory import working_memory

SHAPES = ("100x5000", "100x50000", "1000x5000", "1000x20000", "200x45000", "200x450000", "1000x200", "10000x200")
"""Among them are pairs with ten times the features, and with ten times the samples."""
CORES, MOST_SECONDS = 2, 1200


def write_table(folder: Path, samples: int, features: int) -> None:
    """Two equal classes, half a deviation apart in 20 features, and five factors that all features share."""
    rng, y = np.random.default_rng(0), np.arange(samples) % 2
    X = rng.standard_normal((samples, features))
    X += rng.standard_normal((samples, 5)) @ rng.normal(0, 0.3, (5, features))
    X[:, :20] += y[:, None] / 2
    ids = [f"sample{row}" for row in range(samples)]
    columns = [[f"cg{column:08}" for column in range(features)], *(8 + X).round(4)]
    pyarrow.csv.write_csv(pa.table(columns, ["probe", *ids]), folder / "values.csv")
    pd.DataFrame({"sample": ids, "class": np.array(["control", "case"])[y]}).to_csv(folder / "labels.csv", index=False)


def cap(allowed: int) -> None:
    """Each process may allocate what the guard allows it, and is ended if it computes for too long."""
    resource.setrlimit(resource.RLIMIT_DATA, (allowed, allowed))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def rows(shapes: Sequence[str] = SHAPES) -> Iterator[dict[str, Any]]:
    for shape in shapes:
        samples, features = map(int, shape.split("x"))
        allowed = int(working_memory(samples, features))
        with tempfile.TemporaryDirectory() as folder:
            write_table(Path(folder), samples, features)
            flags = ["values.csv", "--labels", "labels.csv", "--out", "out", "--cores", str(CORES)]
            command = [str(Path(sys.executable).with_name("sievelab")), "evaluate", *flags]
            usage = measure(command, Path(folder), prepare=partial(cap, allowed))
            splits = pd.read_parquet(Path(folder, "out/tables/predictions.parquet"))["split"].nunique()
        yield {
            "samples": samples,
            "features": features,
            "splits": splits,
            **usage._asdict(),
            "allowed_mb": allowed / 1e6,
        }
