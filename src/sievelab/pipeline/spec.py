"""A pipeline by the names of its parts: what planning decides, a rule passes on, and the ledger keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from sievelab.loading import load
from sievelab.task.declarations import Takes

if TYPE_CHECKING:
    from sievelab.pipeline.pipeline import Pipeline


@dataclass(frozen=True)
class PipelineSpec:
    """The fields are those of `Pipeline`, as JSON holds them. Code is named as `{"use": ..., "params": ...}`."""

    name: str
    method: Mapping[str, Any]
    learner: Mapping[str, Any] = field(default_factory=lambda: {"use": "sievelab.learners.svm:Learner", "params": {}})
    size_rule: Any = "radius_margin"
    C: float = 1.0
    class_weight: Any = None
    solver: str = "fast"
    steps: Mapping[str, Any] | None = None
    oracle_inputs: Sequence[str] = ()
    predictors: str = "features"
    operating_point: Mapping[str, float] = field(default_factory=dict)

    def build(self) -> "Pipeline":
        from sievelab.pipeline.operating_point import OperatingPoint
        from sievelab.pipeline.pipeline import Pipeline  # Planning does without the solvers, which are slow to load.
        from sievelab.pipeline.preprocessing import Steps

        method, takes = load(self.method["use"]), self.method.get("takes")
        loaded = {
            "method": Takes(**takes)(partial(method)) if takes else method,
            "params": self.method["params"],
            "learner": load(self.learner["use"])(**{"class_weight": self.class_weight, **self.learner["params"]}),
            "steps": None if self.steps is None else Steps(**self.steps),
            "operating_point": OperatingPoint(**self.operating_point),
        }
        return Pipeline(**vars(self) | loaded)
