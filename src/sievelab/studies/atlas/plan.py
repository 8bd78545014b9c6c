"""The atlas's sets, and the arms of each of its jobs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from sievelab.datasets.atlas.declarations import declarations
from sievelab.errors import SievelabError
from sievelab.methods.registry import BUILT_IN
from sievelab.resampling.arms import Arm
from sievelab.runtime.config import suggestion, with_defaults
from sievelab.runtime.pipelines import LEARNERS, PAPER_SELECTORS, learner, pipelines
from sievelab.studies.atlas.arms import CV, PAPER_SVM, PLANTED, REFERENCE, SIMULATED
from sievelab.studies.atlas.sets import SetPlan
from sievelab.studies.atlas.settings import AtlasSettings
from sievelab.studies.simulated import Cell, cell_experiment

STANDARD = "standard"
"""The job that fits all the atlas's own methods and learners on a set. Any other has a job of its own name."""


@dataclass(frozen=True)
class AtlasPlan:
    """Plug-ins are loaded, and code is hashed, only once a job of the atlas is needed."""

    settings: AtlasSettings
    sources: Mapping[str, Any]
    """The plans of the user's data sets, by the name of the stored task."""

    @cached_property
    def sets(self) -> dict[str, SetPlan]:
        atlas, own = self.settings.atlas, {plan.name: (data, plan.steps) for data, plan in self.sources.items()}
        known = {name: declared for name, declared in declarations().items() if declared.role != "external"}
        for key, choices in (("datasets", known), ("sources", own), ("planted", {**known, **own})):
            names = getattr(atlas, key) or []
            if unknown := [name for name in names if name not in choices]:
                raise SievelabError(f"atlas.{key}: unknown set {unknown[0]!r}; {suggestion(unknown[0], choices)}")
        plans = [
            SetPlan(each.name, each.role, each.assay, each.entry, f"atlas-{each.name}", each.steps, each.family)
            for each in map(known.__getitem__, known if atlas.datasets is None else atlas.datasets)
        ]
        plans += [SetPlan(name, "own", data=own[name][0], steps=own[name][1]) for name in atlas.sources]
        plans += [
            replace(host, name=f"{host.name}_{PLANTED}", role=PLANTED, entry=None)
            for host in plans
            if host.name in atlas.planted
        ]
        plans += [SetPlan(name, SIMULATED, steps=None) for name, cell in (atlas.simulated or {}).items() if cell]
        names = [plan.name for plan in plans]
        if not names or len(set(names)) < len(names):
            raise SievelabError("atlas: datasets, sources and simulated must name at least one set, and none twice")
        return dict(zip(names, plans, strict=True))

    @property
    def entries(self) -> list[str]:
        return list(dict.fromkeys(plan.entry for plan in self.sets.values() if plan.entry))

    @cached_property
    def new_methods(self) -> list[str]:
        return self._new("methods", self.settings.method_definitions, BUILT_IN)

    @cached_property
    def new_learners(self) -> list[str]:
        new = self._new("baselines", self.settings.learner_definitions, LEARNERS)
        return [name for name in new if name not in self.settings.atlas.learners]

    @property
    def new(self) -> list[str]:
        names = [*self.new_methods, *self.new_learners]
        if clashes := [name for name in names if [*names, STANDARD, PAPER_SVM, "none"].count(name) > 1]:
            raise SievelabError(f"atlas: the name {clashes[0]!r} is taken; give the method or learner another")
        return names

    def stored(self, datasets: Iterable[str]) -> list[str]:
        """The names of the stored tasks of those sets that are real."""
        return [data for name in datasets if (data := self.sets[name].data)]

    def arms(self, dataset: str, part: str) -> list[dict[str, Any]]:
        steps = None if self.sets[dataset].role == PLANTED else self.sets[dataset].steps
        return [asdict(replace(arm, spec=replace(arm.spec, steps=steps))) for arm in self._arms[part]]

    def describe(self, dataset: str) -> dict[str, Any]:
        return vars(replace(self.sets[dataset], cell=self._cell(dataset)))

    def _cell(self, dataset: str) -> Mapping[str, Any] | None:
        if self.sets[dataset].role != SIMULATED:
            return None
        given = (self.settings.atlas.simulated or {})[dataset]
        assert given
        experiment = cell_experiment(f"atlas.simulated.{dataset}", self.settings, [Cell(**given.model_dump())], {}, 2)
        if experiment.data:
            raise SievelabError(f"atlas.simulated.{dataset}: its scenario must not need a data set")
        return next(iter(experiment.chunks.values()))[0]

    def _new(self, key: str, defined: Mapping[str, Any], built_in: Mapping[str, Any]) -> list[str]:
        named = [*getattr(self.settings.atlas, key), *(name for name in defined if name not in built_in)]
        return [name for name in dict.fromkeys(named) if name not in [*with_defaults({})["atlas"][key], "none"]]

    @cached_property
    def _arms(self) -> dict[str, list[Arm]]:
        atlas = self.settings.atlas
        if REFERENCE not in atlas.learners:
            raise SievelabError(f"atlas.learners: must include {REFERENCE}, as differences are taken with it")
        methods = [name for name in atlas.methods if name not in [*self.new, "none"]]
        paper = pipelines(
            self.settings, ["none", *filter(PAPER_SELECTORS.__contains__, methods)], size_rule="radius_margin"
        )
        standard = [
            *(Arm(spec, {PAPER_SVM: spec.learner}, nested=False) for spec in paper.values()),
            *(
                self._on_all(name)
                for name in dict.fromkeys([*atlas.learners, *atlas.baselines])
                if name not in self.new
            ),
            *map(self._selecting, methods),
        ]
        return {
            STANDARD: standard,
            **{name: [self._selecting(name)] for name in self.new_methods},
            **{name: [self._on_all(name)] for name in self.new_learners},
        }

    def _on_all(self, name: str) -> Arm:
        return self._arm("none", 1, [name])

    def _selecting(self, name: str) -> Arm:
        atlas = self.settings.atlas
        if name not in atlas.cv_methods:
            return self._arm(name, max(atlas.sizes), atlas.learners, atlas.sizes)
        arm = self._arm(name, CV, atlas.learners, atlas.sizes)
        unweighted = {**arm.spec.learner, "params": {**arm.spec.learner["params"], "class_weight": None}}
        return replace(arm, learners={PAPER_SVM: unweighted, **arm.learners}, uncut=[PAPER_SVM])

    def _arm(self, method: str, size_rule: int | str, learners: Sequence[str], sizes: Sequence[int] = ()) -> Arm:
        spec = pipelines(self.settings, [method], size_rule=size_rule, class_weight="balanced")[method]
        return Arm(spec, {name: learner(self.settings, name) for name in learners}, sorted(sizes), nested=False)
