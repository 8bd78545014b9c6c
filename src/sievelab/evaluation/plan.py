"""What is fitted on one of the user's data sets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from sievelab.datasets.dataset import find_negative
from sievelab.errors import SievelabError
from sievelab.evaluation.settings import DataSource, EvaluateSettings, Evaluation, part_of
from sievelab.names import flags
from sievelab.pipeline.operating_point import OperatingPoint
from sievelab.pipeline.spec import PipelineSpec
from sievelab.pipeline.steps.scale import PANEL_REFERENCES
from sievelab.resampling.arms import Arm
from sievelab.resampling.site_trials import draw_site_trials
from sievelab.resampling.splits import Trial, draw_trials
from sievelab.runtime.experiment import SPLITS, Experiment, span
from sievelab.runtime.pipelines import PAPER_SELECTORS, pipelines
from sievelab.runtime.pipelines import learner as planned_learner
from sievelab.task.declarations import mismatch
from sievelab.task.outcomes import Outcome
from sievelab.task.task import Task

PREFIX = "evaluate-"
"""Keeps a user's names for data sets apart from those of the other experiments."""

PANEL_SIZES = (1, 2, 3, 5, 10, 20, 50, 100)

MOST_SPLITS = 50
"""Twice as many would narrow an interval by 3%, and half as many widen it by 6%."""
FEWER_SPLITS = ((3000, 15_000_000, 10), (400, 2_000_000, 25))
"""From this many samples, or values, the number of splits."""


class Key(NamedTuple):
    """A row of the report."""

    method: str
    learner: str
    role: str = "model"
    """Or `panel`, or `selector`. Or `block`: a full model of some assays. Only a selector's `method` is the user's."""

    @classmethod
    def of_panel(cls, size: int) -> "Key":
        return cls(f"panel_{size}", "ridge", "panel")

    @property
    def size(self) -> int | None:
        """Of a panel."""
        return int(self.method.split()[0].partition("_")[2]) if self.role == "panel" else None

    def of_blocks(self, blocks: Sequence[str]) -> "Key":
        """The same model on these assays alone, if any are named."""
        role = "block" if self.role == "model" else self.role
        return Key(f"{self.method} of {', '.join(blocks)}", self.learner, role) if blocks else self

    @property
    def blocks(self) -> list[str]:
        return list(filter(None, self.method.partition(" of ")[2].split(", ")))


GUESS, RIDGE, ADAPTIVE = Key("guess", "ridge"), Key("none", "ridge"), Key("none", "adaptive")
CLINICAL, COMBINED = Key("clinical", "ridge"), Key("combined", "adaptive")
PANELS = Key("panel", "ridge", "panel")
"""Of the arm that fits every size."""


@dataclass(frozen=True)
class Plan:
    name: str
    settings: EvaluateSettings
    task: Task | None = None
    """Once it is read, it settles the splits, the panels' sizes, and which of the paper's selectors apply."""

    @property
    def source(self) -> DataSource:
        return self.settings.datasets.sources[self.name]

    @property
    def options(self) -> Evaluation:
        return self.settings.evaluation

    @property
    def operating_point(self) -> OperatingPoint:
        return part_of(dict(self.options), OperatingPoint)

    @property
    def seed(self) -> int:
        return self.settings.seed

    @property
    def steps(self) -> dict[str, Any]:
        return self.source.steps

    @property
    def reference(self) -> str:
        """The learner that follows the selectors."""
        return self.source.target.reference_learner

    @property
    def splits(self) -> int:
        samples, features = (self.task.own_rows.size, self.task.X.shape[1]) if self.task else (0, 0)
        fewer = (count for most, values, count in FEWER_SPLITS if samples >= most or samples * features >= values)
        return self.options.splits or next(fewer, MOST_SPLITS)

    @property
    def _wants_paper(self) -> bool:
        return "paper" in (self.options.methods or ()) and "paper" not in self.settings.method_definitions

    @cached_property
    def skipped(self) -> dict[str, str]:
        """The paper's selectors that do not take the outcome, and were not named one by one, each with the reason."""
        named = self.options.methods or ()
        reasons = {name: self._mismatch(name) for name in PAPER_SELECTORS if self._wants_paper and name not in named}
        return {name: reason for name, reason in reasons.items() if reason}

    @cached_property
    def selectors(self) -> list[Key]:
        """Those that are compared, after their baseline. By default there are none, and no baseline."""
        meaning = {"paper": PAPER_SELECTORS} if self._wants_paper else {}
        named = [own for name in self.options.methods or () for own in meaning.get(name, [name])]
        names = [name for name in dict.fromkeys(["none"] * bool(named) + named) if name not in self.skipped]
        return [Key(name, self.reference, "model" if name == "none" else "selector") for name in names]

    @cached_property
    def arms(self) -> dict[Key, Arm]:
        def arm(key: Key, predictors: str = "features") -> Arm:
            spec = replace(self.pipeline("none", key.learner, "cv", predictors), name=key.method)
            return Arm(spec, {key.learner: spec.learner})

        further = [Key("none", name) for name in self.options.learners or ()]
        arms = {key: arm(key) for key in (ADAPTIVE, RIDGE, *further)} | {GUESS: arm(GUESS, "nothing")}
        most = self.task.X.shape[1] if self.task else None
        sizes = sorted({min(size, most or size) for size in (*PANEL_SIZES, self.options.size or 1)})
        panel = replace(self.pipeline("forward", "ridge", 1, self.predictors), name=PANELS.method)
        arms[PANELS] = Arm(panel, {"ridge": panel.learner}, sizes)
        if self.source.covariates:
            arms |= {CLINICAL: arm(CLINICAL, "covariates"), COMBINED: arm(COMBINED, "both")}
        for blocks, width in self.subsets.items():
            for key in (PANELS, COMBINED if self.source.covariates else ADAPTIVE, *[ADAPTIVE] * (len(blocks) == 1)):
                own, spec = key.of_blocks(blocks), only_blocks(arms[key].spec, blocks)
                cuts = [size for size in arms[key].sizes if size <= width]
                arms[own] = replace(arms[key], spec=replace(spec, name=own.method), sizes=cuts)
        for key in self.selectors:
            spec = self.pipeline(key.method)
            arms[key] = Arm(spec, {key.learner: spec.learner}, curve=True)
        return arms

    @property
    def subsets(self) -> dict[tuple[str, ...], int]:
        """Of several assays, each alone and all but each, with the number of their features."""
        blocks = self.task.blocks if self.task else {}
        subsets = [*((name,) for name in blocks), *(tuple(x for x in blocks if x != name) for name in blocks)]
        return {own: sum(blocks[name].size for name in own) for own in subsets}

    @property
    def parts(self) -> dict[str, dict[Key, Arm]]:
        """The arms of each kind of job in the workflow: what the answer needs, and then each selector."""
        selectors = {f"method-{key.method}": {key: self.arms[key]} for key in self.selectors if key != RIDGE}
        return {
            "answer": {key: arm for key, arm in self.arms.items() if key == RIDGE or key not in self.selectors}
        } | selectors

    @property
    def learners(self) -> list[Key]:
        """Those that are fitted on all the features."""
        return [key for key in self.arms if key == Key("none", key.learner)]

    @property
    def figures(self) -> Sequence[str]:
        """In the report's order."""
        of_selectors = ["methods"] * any(key.role == "selector" for key in self.selectors)
        outcome, tested = (
            self.source.target.outcome_type,
            self.source.test or (self.task and self.task.held_out is not None),
        )
        of_cohort = cohort_figures(outcome) if tested else []
        harder = [*of_cohort, *["sites"] * ("site" in self.source.design_columns)]
        return ["samples", *harder, *outcome.figures, "learning", "sizes", "volcano", "panel", *of_selectors]

    @property
    def predictors(self) -> str:
        """Of a model that is handed over."""
        return "both" if self.source.covariates else "features"

    def pipeline(
        self, method: str, learner: str | None = None, size: int | str | None = None, predictors: str = "features"
    ) -> PipelineSpec:
        """What `evaluate`, `select`, `predict` and `fit` all fit."""
        weight, options = self.source.target.class_weight, self.options
        spec = pipelines(
            self.settings,
            [method],
            size_rule=size or options.size or options.size_rule,
            class_weight=weight if weight in (None, "balanced") else (1.0, weight),
            steps=self._steps_for(method, learner or self.reference, size or options.size),
            predictors=predictors,
            operating_point=self.operating_point.given,
        )[method]
        if (learner := learner or self.reference) != "svm":
            return replace(spec, learner=planned_learner(self.settings, learner))
        params = {**spec.learner["params"], "calibrates": options.threshold == "cv"}
        return replace(spec, learner={**spec.learner, "params": params})

    def _steps_for(self, method: str, learner: str, size: int | str | None) -> dict[str, Any]:
        """A panel needs few reference features, and keeps plain values. So do selectors, and their baseline."""
        steps, whole = self.steps, method == "none"
        if steps["quantiles"] is None and steps["normalize"] == "auto" and whole and learner != self.reference:
            steps["quantiles"] = self.source.target.outcome_type.takes_quantiles or None
        steps["travels"] = whole and learner != "svm" and "site" in self.source.design_columns
        if isinstance(size, int) and not whole:
            steps["reference_features"] = steps["reference_features"] or PANEL_REFERENCES
        return steps

    def on(self, task: Task) -> Self:
        self.check_size(task.X.shape[1], self.name)
        self.check_operating_point(task.own().outcome, 1 - self.options.test_fraction)
        return replace(self, task=task)

    def check_operating_point(self, y: Outcome, share: float = 1.0) -> None:
        """It is of the positive class, which the alphabet may choose only among codes such as 0 and 1, or A and B."""
        self.operating_point.check_kind(y)
        target, stems = self.source.target, {name.rstrip("0123456789-+.")[:-1] for name in y.names}
        known = len(stems) < 2 or target.positive or target.classes
        if self.operating_point.given and not (known or find_negative(y.names)):
            raise SievelabError(
                f"--{next(iter(self.operating_point.given))} depends on which class is the positive one. Name that of"
                f" the cases: {' or '.join(flags('--positive', [name]) for name in y.names)}"
            )
        self.operating_point.check_attainable(y, share)

    def check_size(self, features: int, name: str) -> None:
        if (size := self.options.size) and size > features:
            raise SievelabError(f"--size {size:,} is more than the {features:,} features of {name}.")

    def check_outcome(self) -> None:
        """Refuse a method or learner that was named, and that does not take the task's outcome."""
        for key in self.arms:
            name = key.method if key.role == "selector" else key.learner
            if reason := self._mismatch(name if key.role == "selector" else "none", key.learner):
                raise SievelabError(f"{name!r} cannot be run on {self.name}: {reason}.")

    def trials(self) -> list[Trial]:
        """The splits, and then the cohort and the held-out sites, if there are any."""
        assert self.task
        trials = draw_trials(self.task, range(self.splits), self.seed, self.options.test_fraction, cohort=True)
        return trials + draw_site_trials(self.task, self.seed, inner=not self.options.size)

    def experiment(self, keys: dict[str, Key]) -> Experiment:
        """As the ledger keeps it, so that `verify` can compute the rows of these arms again."""
        chunks = {SPLITS.format(n=0, split=span(range(self.splits))): [{"test_fraction": self.options.test_fraction}]}
        specs, name = {name: self.arms[key].spec for name, key in keys.items()}, PREFIX + self.name
        return Experiment(name, "stratified_splits", self.seed, chunks, specs, name, keep_going=True)

    def _mismatch(self, method: str, learner: str | None = None) -> str:
        if not self.task:
            return ""
        pipeline = self.pipeline(method, learner).build()
        return mismatch(self.task.outcome.kind, method=pipeline.method, learner=pipeline.learner)


def only_blocks(spec: PipelineSpec, blocks: Sequence[str]) -> PipelineSpec:
    return replace(spec, steps={**(spec.steps or {}), "only_blocks": tuple(blocks)})


def cohort_figures(outcome: type[Outcome]) -> list[str]:
    """A quantity has no risks to calibrate or to act on."""
    return ["cohort"] + ["cohort_calibration", "cohort_decision"] * (not outcome.ordered)


def source_plans(settings: EvaluateSettings) -> dict[str, Plan]:
    """By the name of the stored task."""
    return {PREFIX + name: Plan(name, settings) for name in settings.datasets.sources}


def title(names: Sequence[str]) -> str:
    return f"Evaluation of {', '.join(names)}"
