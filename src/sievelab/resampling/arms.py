"""An arm: one selection in each trial, and the learners that are fitted on its cuts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from sievelab.pipeline.spec import PipelineSpec

if TYPE_CHECKING:
    from sievelab.pipeline.pipeline import Pipeline


@dataclass(frozen=True)
class Arm:
    spec: PipelineSpec
    learners: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By name, each as a `PipelineSpec` holds it. Without any, the spec's own is fitted."""
    sizes: Sequence[int] = ()
    """Where the ranking is cut. The pipeline's own set is fitted too, unless a fixed size gave it."""
    nested: bool = True
    """Whether the selection is repeated in inner folds, so that a learner's calibration is not flattered."""
    uncut: Sequence[str] = ()
    """The learners that are fitted on the pipeline's own set alone."""
    curve: bool = False
    """Whether the one learner is also fitted on the best 1, 2, 5, 10, ... features, without inner selections."""

    @property
    def learner_names(self) -> list[str]:
        return list(self.learners) or [""]

    def build(self) -> dict[str, "Pipeline"]:
        """A pipeline for each learner."""
        learners = self.learners or {"": self.spec.learner}
        return {name: replace(self.spec, learner=learner).build() for name, learner in learners.items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "spec": PipelineSpec(**stored["spec"])})
