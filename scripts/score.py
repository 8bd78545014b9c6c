"""Write a row of measures for each stored fit of a chunk, without fitting anything."""

from importlib import import_module
from pathlib import Path

from sievelab.runtime.script import command
from sievelab.resampling.chunks import FIT_FIELDS, Chunk


def run(resampling: str, scorer: str, trials: Path, selected: Path, out: Path, data: Path | None = None) -> None:
    chunk, scoring = Chunk(resampling, data, trials), import_module(scorer)
    rows = (fit | scoring.score(trial, fit) for trial, fit in chunk.with_fits(selected))
    chunk.write(out, [*FIT_FIELDS, *scoring.FIELDS], rows)


if __name__ == "__main__":
    command(run)
