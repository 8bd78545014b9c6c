"""Keeping the features of largest variance."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sievelab.names import counted
from sievelab.options import option
from sievelab.pipeline.step import Description, Progress, Step


@dataclass(frozen=True)
class MostVariable(Step):
    name = "most_variable"
    order = 60
    count: int

    @dataclass(frozen=True)
    class Options:
        most_variable: int | None = option(None, "keep the N features of largest variance", "N", ge=1)

    @classmethod
    def fit(cls, training: Progress) -> Self:
        kept, squares, count = training.kept, training.moments.squares, training.options.most_variable
        largest = kept[np.argsort(-squares[kept], kind="stable")[:count]]
        training.leave_out("low variance", np.isin(np.arange(squares.size), largest))
        return cls(count)

    def describe(self) -> Description:
        return Description(f"We kept the {counted(self.count, 'feature')} of largest variance.")
