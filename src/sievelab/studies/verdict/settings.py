"""What the `verdict` section of config may say. config/verdict.yaml explains each key."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sievelab.datasets.atlas import declarations
from sievelab.evaluation.settings import EvaluateSettings
from sievelab.runtime.experiment import chunked, span
from sievelab.runtime.sections import Count, Distinct, Fraction, Name, Positive, Section, Whole
from sievelab.simulation.chains import Chains
from sievelab.simulation.independent import Independent
from sievelab.simulation.scenario import GaussianScenario
from sievelab.studies.verdict.flaws import ASSAYS, FLAWS, MISLEADING, WITH_SIGNAL

Splits = Annotated[Count, Field(ge=2)]

ALL = "all"
"""In place of a cell's name: the tables of every cell together."""


class Cell(Section):
    m: Whole = 0
    delta: Positive = 1.0
    scenario: Literal["independent", "chains"] = "independent"
    outcome: Literal["classes", "continuous", "survival"] = "classes"
    shares: Annotated[tuple[Fraction, ...], Field(min_length=2)] = (0.5, 0.5)
    samples: Annotated[Count, Field(ge=20)] = 100
    features: Count = 500
    replicates: Count = 1
    shown_by: Literal["column", "ids", "values"] = "column"
    assay: str = "logs"
    flaw: str | None = None
    set: Name | None = None
    panels: Distinct[Count] | None = None
    splits: Splits | None = None

    @property
    def entries(self) -> list[str]:
        """What it needs of the catalogue."""
        return [declarations()[self.set].entry] if self.set else []

    @property
    def has_signal(self) -> bool:
        return bool(self.m or self.set or self.flaw in WITH_SIGNAL)

    @property
    def is_clean(self) -> bool:
        """Whether it would be wrong to withhold the answer."""
        return self.flaw not in MISLEADING and self.shown_by != "values"

    def distribution(self) -> GaussianScenario:
        return (Chains if self.scenario == "chains" else Independent)(self.m, self.features, delta=self.delta)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        self.distribution()
        if abs(sum(self.shares) - 1) > 1e-6:
            raise ValueError("shares must add up to 1")
        if self.samples % self.replicates:
            raise ValueError("replicates must divide samples")
        sets = list(declarations()) if self.set else []
        for key, known in {"assay": list(ASSAYS), "flaw": list(FLAWS), "set": sets}.items():
            if (name := getattr(self, key)) and name not in known:
                raise ValueError(f"there is no {key} {name!r}; known: {', '.join(known)}")
        return self


class VerdictStudy(Section):
    tables: Annotated[Count, Field(ge=2)]
    tables_per_job: Count | None
    splits: Splits | None
    only: Distinct[Name] | None
    cells: dict[Name, Cell]

    @property
    def described(self) -> dict[str, dict[str, Any]]:
        return {name: cell.model_dump() for name, cell in self.chosen.items()}

    @property
    def spans(self) -> list[str]:
        """The tables of each job."""
        return [span(tables) for tables in chunked(range(self.tables), self.tables_per_job)]

    @property
    def chosen(self) -> dict[str, Cell]:
        """The cells that are run, each with its number of splits."""
        cells = {name: self.cells[name] for name in self.only or self.cells}
        return {name: cell.model_copy(update={"splits": cell.splits or self.splits}) for name, cell in cells.items()}

    @model_validator(mode="after")
    def _known(self) -> Self:
        if ALL in self.cells:
            raise ValueError(f"no cell may be named {ALL!r}, which stands for them together")
        if unknown := set(self.only or ()) - self.cells.keys():
            raise ValueError(f"there is no cell {min(unknown)!r}; known: {', '.join(self.cells)}")
        return self


class VerdictSettings(EvaluateSettings):
    verdict: VerdictStudy
