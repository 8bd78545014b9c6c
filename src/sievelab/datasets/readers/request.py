"""What the caller knows before a file is read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.matching import id_key
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers import vocabulary
from sievelab.names import find_name


@dataclass(frozen=True)
class Request:
    options: ReadOptions = field(default_factory=ReadOptions)
    label: str | None = None
    info_columns: tuple[str, ...] = ()
    like: Dataset | None = None
    label_names: frozenset[str] = frozenset()
    """The ids in the label file, as they are written."""
    label_count: int | None = None
    """The number of samples in the label file, if there is one."""
    label_path: Path | None = None
    one_of_several: bool = False
    """Whether another block's file may have the columns that are named."""

    @cached_property
    def label_ids(self) -> frozenset[str]:
        return frozenset(map(id_key, self.label_names))

    def is_labelled(self, name: str) -> bool:
        """Whether the label file names this sample."""
        return bool(self.label_names and name) and id_key(name) in self.label_ids

    @property
    def sample_fields(self) -> list[str]:
        """The names of columns or rows that describe samples, whatever they hold."""
        label = self.label or (self.like.label if self.like else None)
        return [*([label] if label else []), *self.info_columns]

    @property
    def n_features(self) -> int | None:
        """The width of a sparse file."""
        return self.options.n_features or (self.like.X.shape[1] if self.like else None)

    def means_groups(self, name: str, cells: Sequence[str]) -> bool:
        """Whether a column or row with a name like 'status' describes the samples, rather than measures them."""
        if self.like and name in self.like.feature_names:
            return False
        return name.casefold() in vocabulary.CLASS_NAMES - {"y"} or vocabulary.repeats(cells) or not any(cells)

    def asks_for(self, name: str) -> bool:
        return find_name(name, self.sample_fields) is not None

    def sheet(self, names: Iterable[str]) -> str | None:
        """The matrix that was asked for, or else the one of these that the training set was read from."""
        return self.options.sheet or (find_name(self.like.sheet, names) if self.like and self.like.sheet else None)

    def knows_as_values(self, name: str) -> bool:
        """Whether it is a sample of the label file, a feature of the training set, or said to be numeric."""
        known = self.like.feature_names if self.like else ()
        return self.is_labelled(name) or name in known or find_name(name, self.options.numeric) is not None

    def is_logbook(self, name: str) -> bool:
        return bool(vocabulary.LOGBOOK.fullmatch(vocabulary.word(name))) and not self.knows_as_values(name)
