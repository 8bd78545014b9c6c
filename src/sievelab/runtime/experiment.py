"""An experiment: pipelines crossed with trials, which are cut into chunks of one job each."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from sievelab.errors import SievelabError
from sievelab.pipeline.spec import PipelineSpec

Cells: TypeAlias = Sequence[Mapping[str, Any]]
Pipelines: TypeAlias = Mapping[str, PipelineSpec]

CELLS, SPLITS = "m{m}_n{n}_r{replicate}", "n{n}_s{split}"
"""The stems of the files of simulated and of real data. All but n may be a range, as in m8-32_n80_r0-99."""

RESAMPLINGS = {
    "replicates": ("sievelab.resampling.replicates", "sievelab.resampling.truth_scoring"),
    "splits": ("sievelab.resampling.splits", "sievelab.resampling.holdout_scoring"),
    "stratified_splits": ("sievelab.resampling.splits", "sievelab.resampling.task_scoring"),
}
"""The modules that draw and that score the trials of each; see `sievelab.resampling`."""


def as_json(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


def span(values: Sequence[int]) -> str:
    """A wildcard's value: one number, or the first and last of a range."""
    return str(values[0]) if len(values) == 1 else f"{values[0]}-{values[-1]}"


def spanned(text: str) -> range:
    return range(int(text.partition("-")[0]), int(text.rpartition("-")[2]) + 1)


def chunked(values: Sequence[int], size: int | None) -> list[Sequence[int]]:
    size = size or max(len(values), 1)
    return [values[start : start + size] for start in range(0, len(values), size)]


@dataclass(frozen=True)
class Experiment:
    name: str
    resampling: Literal["replicates", "splits", "stratified_splits"]
    seed: int
    chunks: Mapping[str, Cells]
    """The cells of each chunk, by the stem of its files, in the order of the table."""
    pipelines: Pipelines
    data: str | None = None
    """The name of the stored task that the trials need."""
    keep_going: bool = False
    """Whether a fit that fails leaves a row with its cause, rather than stopping the job."""

    @property
    def resampler(self) -> str:
        return RESAMPLINGS[self.resampling][0]

    @property
    def scorer(self) -> str:
        return RESAMPLINGS[self.resampling][1]

    def files(self, stage: str, chunks: Sequence[str] | None = None) -> list[str]:
        """The outputs of a stage (`trials`, `sweep`, `selected` or `scores`), below the folder of job files."""
        folders = [f"{stage}/{method}" for method in self.pipelines] if stage in ("selected", "scores") else [stage]
        stems = self.chunks if chunks is None else chunks
        return [f"{self.name}/{folder}/{stem}.parquet" for folder in folders for stem in stems]

    def pipeline(self, name: str) -> PipelineSpec:
        if name not in self.pipelines:
            raise SievelabError(f"{self.name} has no method {name!r}. Its methods are {', '.join(self.pipelines)}.")
        return self.pipelines[name]

    def numbers(self, stem: str) -> range:
        """The replicates or splits of a chunk."""
        return spanned(stem.rpartition("_")[2][1:])

    def cells(self, stem: str) -> Cells:
        """The cells of a chunk. A stem that was not planned, such as one replicate's, has those of its m and n."""
        if stem in self.chunks:
            return self.chunks[stem]
        asked, found = dict(re.findall(r"([mn])([\d-]+)_", stem)), []
        for cell in (cell for cells in self.chunks.values() for cell in cells):
            sizes = {"n": 0} | {key: cell[key] for key in "mn" if key in cell}
            if sizes.keys() == asked.keys() and all(sizes[key] in spanned(asked[key]) for key in sizes):
                found += [] if cell in found else [cell]
        if not (found and self.numbers(stem)):
            raise SievelabError(
                f"{self.name} has no trials {stem}. Its files are named like {next(iter(self.chunks))}."
            )
        return found
