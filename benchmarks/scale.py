"""The default `sievelab evaluate`, from a CSV file to its report, on tables of several shapes."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import yaml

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
    """Each process may allocate what the guard allows it, and the command is ended if it takes too long."""
    resource.setrlimit(resource.RLIMIT_DATA, (allowed, allowed))
    signal.alarm(MOST_SECONDS)


def rows(shapes: Sequence[str] = SHAPES) -> Iterator[dict[str, Any]]:
    """`peak_mb` is the resident memory of the largest process."""
    for shape in shapes:
        samples, features = map(int, shape.split("x"))
        allowed = int(working_memory(samples, features))
        with tempfile.TemporaryDirectory() as folder:
            write_table(Path(folder), samples, features)
            flags = ["values.csv", "--labels", "labels.csv", "--out", "out", "--cores", str(CORES)]
            command, start = [str(Path(sys.executable).with_name("sievelab")), "evaluate", *flags], time.perf_counter()
            run = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, preexec_fn=partial(cap, allowed))
            _, failed, usage = os.wait4(run.pid, 0)
            seconds = time.perf_counter() - start
            if failed:
                sys.exit(f"Error: evaluate failed at {shape}, within {allowed / 1e6:,.0f} MB and {MOST_SECONDS} s.")
            config = yaml.safe_load(Path(folder, "out/resolved_config.yaml").read_bytes())
        yield {
            "samples": samples,
            "features": features,
            "splits": config["evaluation"]["splits"],
            "seconds": seconds,
            "cpu_seconds": usage.ru_utime + usage.ru_stime,
            "peak_mb": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
            "allowed_mb": allowed / 1e6,
        }
