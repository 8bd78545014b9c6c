"""What a command or a Python function was given, as settings and as data sets: from files or from memory alike."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.reading_blocks import name_file, name_files, read_tables
from sievelab.datasets.sample_files import sample_files
from sievelab.errors import SievelabError
from sievelab.evaluation.arrays import BY_SAMPLE, as_cohort, as_dataset, name_columns
from sievelab.evaluation.atlas_sets import with_atlas_set
from sievelab.evaluation.plan import Plan
from sievelab.evaluation.settings import check_options, configure, names_of
from sievelab.pipeline.preprocessing import Steps
from sievelab.storage.ledger import checksum

COMPANIONS = {".cls", ".labels", ".param"}
"""The suffixes of files that a reader may take from beside the one that it is given."""


@dataclass(frozen=True)
class Inputs:
    plan: Plan
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those that were given, checked."""
    dataset: Dataset | None = None
    """Of values in memory. Otherwise the plan's source names the files."""
    cohort: Dataset | None = None

    @classmethod
    def of(
        cls,
        X: Any,
        columns: Mapping[str, Any],
        options: Mapping[str, Any],
        declarations: Sequence[type],
        name: str | None = None,
        config: Mapping[str, Any] | None = None,
    ) -> Self:
        """`X` is a path or holds the values, or maps blocks to such. `columns` are the options that may hold values."""
        options = {key: value for part in (options, columns) for key, value in part.items() if value is not None}
        X, options = _one_or_several(X), _with_block_flags(options)
        if "test" in options:
            options["test"] = _one_or_several(options["test"])
        if is_names(X):
            if held := [key for key in (*BY_SAMPLE, "test") if not is_names(options.get(key, ""))]:
                raise SievelabError(f"{X}: is a file, so {held[0]} takes a name and not values.")
            options = with_atlas_set(
                {"path": X if isinstance(X, dict) else Path(X), **options}, names_of(*declarations)
            )
            path, options = options.pop("path"), check_options(options, declarations)
            name = name or name_file(Path("+".join(path)) if isinstance(path, dict) else path)
            return cls(Plan(name, configure(name, path, options, config)), options)
        name, test = name or "data", options.pop("test", None)
        names, values = name_columns(options)
        options = check_options({key: options[key] for key in options.keys() - BY_SAMPLE} | names, declarations)
        plan = Plan(name, configure(name, dict.fromkeys(X, name) if isinstance(X, dict) else name, options, config))
        if unused := sorted(dict(plan.source.files).keys() - {"path", "annotation"}):
            raise SievelabError(f"{name}: is in memory, so {unused[0]} cannot be a file. Pass its values.")
        dataset, cohort = as_dataset(X, values, plan.source, name), None
        if test is not None:
            cohort = as_cohort(test, values, plan.source)
        return cls(plan, options, dataset, cohort)

    def read(self) -> Dataset:
        source = self.plan.source
        return self.dataset or read_tables(
            source.path, source.labels, block=source.steps["block"], **source.read_options
        )

    def read_cohort(self, training: Dataset) -> Dataset | None:
        source = self.plan.source
        if not source.test:
            return self.cohort
        labels, block = source.test_labels or source.labels, source.steps["block"]
        return read_tables(source.test, labels, block=block, like=training, **source.read_options)

    @property
    def paths(self) -> list[Path]:
        """The files that are read: those named, their companions, and a folder's samples."""
        named = [path for key, path in self.plan.source.files if key != "path" or not self.dataset]
        return [file for path in named for file in (self._samples(path) if path.is_dir() else _with_companions(path))]

    def describe_files(self) -> list[dict[str, Any]]:
        """Each file's name, checksum and size. A folder's covers its files' names too, as they name the samples."""
        described = {}
        for key, path in self.plan.source.files:
            if path.is_dir() and not self.dataset:
                files = self._samples(path)
                sums = b"".join(
                    f"{checksum(file)}  ".encode() + bytes(file.relative_to(path)) + b"\n" for file in files
                )
                described[path] = f"{path.name}/", hashlib.sha256(sums).hexdigest(), sum(map(os.path.getsize, files))
            elif key != "path" or not self.dataset:
                described |= {file: (file.name, checksum(file), file.stat().st_size) for file in _with_companions(path)}
        return [dict(zip(("name", "sha256", "bytes"), facts, strict=True)) for facts in described.values()]

    def _samples(self, folder: Path) -> list[Path]:
        source = self.plan.source
        apart = [path for path in (source.labels, source.test_labels) if path]
        return list(filter(Path.is_file, sample_files(folder, source.read_options.get("pattern"), apart)[0]))


def _with_companions(path: Path) -> list[Path]:
    beside = [
        other
        for other in sorted(path.parent.glob("*"))
        if COMPANIONS & set(other.suffixes) and path.name.startswith(other.name.partition(".")[0])
    ]
    return list(filter(Path.is_file, dict.fromkeys([path, *beside])))


def _one_or_several(given: Any) -> Any:
    """Several files or tables as a dict by their blocks' names, and one as itself."""
    if not isinstance(given, Mapping):
        return _one_or_several(name_files(given)) if isinstance(given, list | tuple) and is_names(given) else given
    if len(set(map(is_names, given.values()))) != 1:
        raise SievelabError("Give the blocks all as files, or all as tables in memory.")
    blocks = {str(name): table for name, table in given.items()}
    return blocks if len(blocks) > 1 else next(iter(blocks.values()))


def _with_block_flags(options: Mapping[str, Any]) -> dict[str, Any]:
    """With `normalize={"stool": "clr"}` as `block=["stool:normalize=clr"]`."""
    own = {key: options[key] for key in names_of(Steps, ReadOptions) if isinstance(options.get(key), Mapping)}
    entries = [f"{block}:{key}={value}" for key, values in own.items() for block, value in values.items()]
    rest = {key: value for key, value in options.items() if key not in own}
    return rest | {"block": [*np.atleast_1d(rest.get("block", ())).tolist(), *entries]} if entries else rest


def is_names(given: Any) -> bool:
    given = list(given.values()) if isinstance(given, dict) else given
    return all(isinstance(name, str | os.PathLike) for name in (given if isinstance(given, list | tuple) else [given]))
