"""What a command or a Python function was given, as settings and as data sets: from files or from memory alike."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.reading import read_dataset
from sievelab.datasets.sample_files import sample_files
from sievelab.errors import SievelabError
from sievelab.evaluation.arrays import BY_SAMPLE, as_cohort, as_dataset, name_columns
from sievelab.evaluation.atlas_sets import with_atlas_set
from sievelab.evaluation.plan import Plan
from sievelab.evaluation.settings import check_options, configure, names_of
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
        """`X` is a path or holds the values. `columns` are the options that may then hold values, not names."""
        options = {key: value for part in (options, columns) for key, value in part.items() if value is not None}
        if isinstance(X, str | os.PathLike):
            if held := [key for key in (*BY_SAMPLE, "test") if not _is_names(options.get(key, ""))]:
                raise SievelabError(f"{X}: is a file, so {held[0]} takes a name and not values.")
            options = with_atlas_set({"path": Path(X), **options}, names_of(*declarations))
            path, options = options.pop("path"), check_options(options, declarations)
            name = name or re.sub(r"[^A-Za-z0-9_+-]+", "_", path.name.partition(".")[0]).strip("_+-")[:80] or "data"
            return cls(Plan(name, configure(name, path, options, config)), options)
        name, test = name or "data", options.pop("test", None)
        names, values = name_columns(options)
        options = check_options({key: options[key] for key in options.keys() - BY_SAMPLE} | names, declarations)
        plan = Plan(name, configure(name, name, options, config))
        if unused := sorted(plan.source.files.keys() - {"path", "annotation"}):
            raise SievelabError(f"{name}: is in memory, so {unused[0]} cannot be a file. Pass its values.")
        dataset, cohort = as_dataset(X, values, plan.source, name), None
        if test is not None:
            cohort = as_cohort(test, values, plan.source)
        return cls(plan, options, dataset, cohort)

    def read(self) -> Dataset:
        source = self.plan.source
        return self.dataset or read_dataset(source.path, source.labels, **source.read_options)

    def read_cohort(self, training: Dataset) -> Dataset | None:
        source = self.plan.source
        if not source.test:
            return self.cohort
        return read_dataset(source.test, source.test_labels or source.labels, like=training, **source.read_options)

    @property
    def paths(self) -> list[Path]:
        """The files that are read: those named, their companions, and a folder's samples."""
        named = [path for key, path in self.plan.source.files.items() if key != "path" or not self.dataset]
        return [file for path in named for file in (self._samples(path) if path.is_dir() else _with_companions(path))]

    def describe_files(self) -> list[dict[str, Any]]:
        """Each file's name, checksum and size. A folder's covers its files' names too, as they name the samples."""
        described = {}
        for key, path in self.plan.source.files.items():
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


def _is_names(given: Any) -> bool:
    return all(isinstance(name, str | os.PathLike) for name in (given if isinstance(given, list | tuple) else [given]))
