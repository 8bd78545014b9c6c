"""The options that say what is to be predicted, gathered from the outcomes that declare them."""

from dataclasses import dataclass, fields, make_dataclass
from typing import Any, Literal, Self

from sievelab.arrays import Indices
from sievelab.datasets.dataset import Dataset
from sievelab.errors import SievelabError
from sievelab.options import option
from sievelab.task.outcomes import OUTCOMES, Outcome

_DECLARED = list(dict.fromkeys(outcome.Options for outcome in OUTCOMES.values()))
_Gathered: Any = make_dataclass(
    "_Gathered",
    [("outcome", Literal[*OUTCOMES] | None, option(None, "continuous: --label names a quantity"))],
    bases=tuple(own for own in _DECLARED[::-1] if not any(own in other.__mro__[1:] for other in _DECLARED)),
    frozen=True,
)


@dataclass(frozen=True)
class OutcomeOptions(_Gathered):
    """Each outcome's `Options`, and `outcome`, which chooses among them."""

    def __post_init__(self) -> None:
        own = {"outcome", *(field.name for field in fields(self.outcome_type.Options))}
        for name in (field.name for field in fields(_Gathered)):
            if name not in own and getattr(self, name) is not None:
                raise SievelabError(f"--{name.replace('_', '-')} does not apply where the outcome is {self.family}.")
        self.outcome_type.wanted_columns(self)

    @classmethod
    def of(cls, flags: object) -> Self:
        return cls(**{field.name: getattr(flags, field.name, None) for field in fields(cls)})

    @property
    def family(self) -> str:
        implied = (name for name, own in OUTCOMES.items() if any(getattr(self, flag) for flag in own.implied_by))
        return self.outcome or next(implied, "classes")

    @property
    def outcome_type(self) -> type[Outcome]:
        return OUTCOMES[self.family]

    @property
    def reference_learner(self) -> str:
        return self.outcome_type.reference_learner

    def reading(self, *described: str | None) -> dict[str, Any]:
        """The keywords of `read_dataset` that find the outcome and these further columns, none of them a feature."""
        label, others = self.outcome_type.wanted_columns(self)
        return {"label": label, "info_columns": [name for name in (*others, *described) if name]}

    def read(self, dataset: Dataset, like: Outcome | None = None) -> tuple[Indices, Outcome, list[str]]:
        """The rows that have an outcome, that outcome, and notes. For a cohort, `like` is the training outcome."""
        found = self.outcome_type.read(dataset, self, like)
        if found.doubt:
            raise SievelabError(
                f"{found.doubt} Spell them alike{', or keep some with --classes A,B' * bool(found.rows.size)}."
            )
        return found.rows, found.outcome, list(found.notes)
