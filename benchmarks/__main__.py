"""Run the benchmarks, and write a table for each."""

import argparse
import sys
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from benchmarks import (
    accuracy,
    blocks,
    filters,
    growth,
    learners,
    lists,
    nested,
    panels,
    plot,
    preparation,
    release,
    scale,
    sites,
    speed,
    tsvm,
    workflow,
)
from sievelab.reporting.spreadsheet import write_csv

PARTS: dict[str, Callable[..., Iterable[dict[str, Any]]]] = {
    "speed": speed.rows,
    "learners": learners.rows,
    "accuracy": accuracy.rows,
    "blocks_simulated": blocks.simulated_rows,
    "blocks_real": blocks.real_rows,
    "sites_real": sites.real_rows,
    "sites_simulated": sites.simulated_rows,
    "false_stops": sites.stop_rows,
    "lists_simulated": lists.simulated_rows,
    "lists_atlas": lists.atlas_rows,
    "lists_counts": lists.count_rows,
    "panels": panels.rows,
    "preparation": preparation.rows,
    "filters": filters.rows,
    "nested": nested.rows,
    "scale": scale.rows,
    "release": release.rows,
    "growth": growth.rows,
    "gisette": tsvm.gisette_rows,
    "workflow": workflow.rows,
    "replicates": workflow.replicate_rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["speed", "learners", "filters", "nested"])
    parser.add_argument("--peer-python", default=sys.executable, help="an interpreter that has adelie and skglm")
    parser.add_argument("--shapes", nargs="+", default=scale.SHAPES, help="for the part scale, such as 100x5000")
    parser.add_argument("--release", default=release.RELEASE, help="for the part release: the commit to compare with")
    parser.add_argument("--cases", nargs="+", choices=[*release.TABLES, *release.TARGETS], default=[*release.TABLES])
    parser.add_argument("--keep", type=Path, help="a new folder, in which the part release leaves its clones")
    parser.add_argument("--out", type=Path, default=Path("results/benchmark"))
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn")
    for part in arguments.parts:
        print(f"Timing {part}; this takes minutes.", flush=True)
        options = {"learners": [arguments.peer_python], "scale": [arguments.shapes]}
        options["release"] = [arguments.release, arguments.cases, arguments.keep]
        table = pd.DataFrame(PARTS[part](*options.get(part, [])))
        if table.empty:
            continue
        write_csv(table, arguments.out / f"{part}.csv")
        print(table.drop(columns="measure", errors="ignore").to_string(index=False, float_format="{:.4g}".format))
        if part == "speed":
            plot.draw(table, arguments.out / part)
        if "agrees" in table and not table.agrees.all():
            sys.exit(f"Error: the answers disagree in: {', '.join(table.task[~table.agrees].unique())}")


if __name__ == "__main__":
    main()
