"""What an outcome's parser is given, and the check that leaving samples out does not bias it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import comb
from typing import Protocol

from sievelab.arrays import Indices, Labels
from sievelab.columns import Column
from sievelab.names import find_name
from sievelab.options import option


@dataclass(frozen=True)
class LabelOption:
    label: str | None = option(None, "the column, row or characteristic that holds the outcome", "NAME")


class Labelled(Protocol):
    """The part of a `Dataset` that describes its samples."""

    @property
    def sample_info(self) -> Mapping[str, Sequence[str]]: ...

    @property
    def classes(self) -> Mapping[str, int]: ...

    def column(self, name: str | None = None, *, with_dropped: bool = False) -> Column: ...

    def class_named(self, wanted: str) -> str: ...

    def two_classes(
        self, classes: Sequence[str] | None, positive: str | None
    ) -> tuple[Indices, Labels, tuple[str, str]]: ...


def label_column(data: Labelled, wanted: str | None, with_dropped: bool = False) -> Column:
    """The column of this name or, where reading has taken it as the label, that."""
    return data.column(wanted and find_name(wanted, data.sample_info), with_dropped=with_dropped)


def heading_words(heading: str) -> list[str]:
    """
    >>> heading_words("vitalStatus (1=alive)")
    ['vital', 'status', '1', 'alive']
    """
    return re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def thinned(kept: Sequence[str], lost: Sequence[str]) -> str | None:
    """The class or status, if any, that loses a far larger share of its samples than the others do.

    That is all of them; or three or more, and a third more than the others; or a tenth more, if Fisher's exact test
    puts that beyond chance at 1%.

    >>> thinned(["dead"] * 25 + ["alive"] * 17, ["dead"] * 18), thinned(["dead"] * 25 + ["alive"] * 17, ["dead"] * 2)
    ('dead', None)
    """
    sizes, total = Counter([*kept, *lost]), len(kept) + len(lost)
    for name, count in Counter(lost).most_common():
        size, others = sizes[name], total - sizes[name]
        gap = count / size - (len(lost) - count) / others if others else 0
        if gap >= 0.1:
            tail = sum(comb(size, k) * comb(others, len(lost) - k) for k in range(count, len(lost) + 1))
            if count == size or (count >= 3 and gap >= 1 / 3) or 100 * tail < comb(total, len(lost)):
                return name
    return None
