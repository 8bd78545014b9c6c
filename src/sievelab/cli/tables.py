"""Writing the one table that `select` and `predict` make, which may replace only another of its kind."""

import argparse
import csv
from collections.abc import Callable, Sequence
from pathlib import Path

from sievelab.storage.ownership import check_replaceable


def check_table(arguments: argparse.Namespace, inputs: Sequence[Path], is_own: Callable[[list[str]], bool]) -> None:
    """`is_own` judges the header of the table that `--out` names, if there is one."""

    def by_header(path: Path) -> bool:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            return is_own(next(csv.reader([file.readline(2**16)])) or [""])

    check_replaceable(
        [arguments.out], by_header, "not a table that this command wrote", force=bool(arguments.force), inputs=inputs
    )
