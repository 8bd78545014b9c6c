"""Judge the stored rankings against the relevant features."""

from operator import itemgetter
from pathlib import Path

import pyarrow as pa

from sievelab.runtime.script import command
from sievelab.resampling.replicates import KEYS
from sievelab.resampling.roc import FIELDS, score_ranking
from sievelab.storage.tables import read_rows, write_rows


def run(m: int, trials: list[Path], selected: list[Path], out: Path) -> None:
    """Write a row for each ranking of a replicate with m relevant features."""
    names = [field.name for field in KEYS]
    key = itemgetter(*names)
    relevant = {key(record): record["relevant"] for path in trials for record in read_rows(path) if record["m"] == m}
    schema = pa.schema([*KEYS, ("method", pa.string()), *FIELDS])
    rows = []
    for path in selected:
        for row in read_rows(path, [*names, "method", "ranking"]):
            if (ranking := row.pop("ranking")) is not None and row["m"] == m:
                rows.append(row | score_ranking(ranking, relevant[key(row)]))
    write_rows(out, schema, rows)


if __name__ == "__main__":
    command(run)
