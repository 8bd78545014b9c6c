"""What the `verdict` section of config may say. config/verdict.yaml explains each key."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sievelab.evaluation.settings import EvaluateSettings
from sievelab.runtime.experiment import chunked, span
from sievelab.runtime.sections import Count, Distinct, Fraction, Name, Positive, Section, Whole
from sievelab.simulation.chains import Chains
from sievelab.simulation.independent import Independent
from sievelab.simulation.scenario import GaussianScenario

Splits = Annotated[Count, Field(ge=2)]


class Cell(Section):
    m: Whole
    delta: Positive = 1.0
    scenario: Literal["independent", "chains"] = "independent"
    outcome: Literal["classes", "continuous", "survival"] = "classes"
    shares: Annotated[tuple[Fraction, ...], Field(min_length=2)] = (0.5, 0.5)
    samples: Annotated[Count, Field(ge=20)] = 100
    features: Count = 500
    replicates: Count = 1
    panels: Distinct[Count] | None = None
    splits: Splits | None = None

    def distribution(self) -> GaussianScenario:
        return (Chains if self.scenario == "chains" else Independent)(self.m, self.features, delta=self.delta)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        self.distribution()
        if abs(sum(self.shares) - 1) > 1e-6:
            raise ValueError("shares must add up to 1")
        if self.samples % self.replicates or (self.replicates > 1 and self.outcome != "classes"):
            raise ValueError("replicates must divide samples, and the outcome must then be classes")
        return self


class VerdictStudy(Section):
    tables: Annotated[Count, Field(ge=2)]
    tables_per_job: Count | None
    splits: Splits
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
        if unknown := set(self.only or ()) - self.cells.keys():
            raise ValueError(f"there is no cell {min(unknown)!r}; known: {', '.join(self.cells)}")
        return self


class VerdictSettings(EvaluateSettings):
    verdict: VerdictStudy
