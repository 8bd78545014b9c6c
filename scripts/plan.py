"""Record each trial of a chunk: its parameters and seed, and its true sets or its split."""

from pathlib import Path
from typing import Any

from sievelab.runtime.script import command
from sievelab.resampling.chunks import Chunk
from sievelab.runtime.experiment import spanned
from sievelab.storage.tables import write_rows


def run(resampling: str, cells: Any, numbers: str, seed: int, out: Path, data: Path | None = None) -> None:
    chunk = Chunk(resampling, data)
    write_rows(out, chunk.resampling.RECORD, chunk.plan(cells, spanned(numbers), seed))


if __name__ == "__main__":
    command(run)
