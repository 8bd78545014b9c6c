"""The atlas's sets, and the arms of each of its jobs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from sievelab.datasets.atlas.declarations import declarations
from sievelab.errors import SievelabError
from sievelab.loading import load
from sievelab.methods.registry import BUILT_IN
from sievelab.resampling.arms import Arm
from sievelab.runtime.config import suggestion, with_defaults
from sievelab.runtime.fingerprint import fingerprint
from sievelab.runtime.pipelines import LEARNERS, PAPER_SELECTORS, learner, pipelines
from sievelab.runtime.settings import UserDefinition
from sievelab.studies.atlas.arms import CV, PAPER_SVM, PLANTED, REFERENCE, SIMULATED, arm_name
from sievelab.studies.atlas.sets import SetPlan, read_facts
from sievelab.studies.atlas.settings import AtlasSettings
from sievelab.studies.simulated import Cell, cell_experiment
from sievelab.task.declarations import takes_of

TUNED = "sievelab.studies.atlas.tuning:run_tuned"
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

    def design(self, datasets: Iterable[str], arms: Iterable[Arm]) -> dict[str, Any]:
        """The fields of a `Design`, as JSON holds them."""
        return {
            "sets": [vars(replace(self.sets[name], cell=self._cell(name))) for name in datasets],
            "arms": list(map(asdict, arms)),
            **{key: self.shared_settings[key] for key in ("splits", "test_fraction", "seed")},
        }

    @cached_property
    def shared_settings(self) -> dict[str, Any]:
        """Those that every fit depends on."""
        given, atlas = self.settings, self.settings.atlas
        splitting = {"splits": atlas.splits, "test_fraction": atlas.test_fraction, "seed": given.seed}
        return splitting | {"sizes": sorted(atlas.sizes), "C": given.classifier.C, "solver": given.solver}

    @cached_property
    def shipped_sets(self) -> list[str]:
        """Those whose shipped results may stand in for fits."""
        if self.settings.atlas.refit or (facts := read_facts())["settings"] != self.shared_settings:
            return []
        return [name for name, plan in self.sets.items() if name in facts["sets"] and plan.role != "own"]

    @property
    def shipped_arms(self) -> list[Arm]:
        """Those that were shipped, unless config gives one of their names another meaning."""
        defined, shipped = {*self.settings.method_definitions, *self.settings.learner_definitions}, read_facts()
        arms = (arm for arm in self.arms[STANDARD] if arm_name(arm) in shipped["fingerprints"])
        return [arm for arm in arms if not defined & {arm.spec.name, *arm.learners}]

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
    def arms(self) -> dict[str, list[Arm]]:
        """By the name of their job."""
        atlas = self.settings.atlas
        for key, known in (("pairs", [*atlas.methods, *self.new_methods]), ("grids", self.new_methods)):
            if unknown := [name for name in getattr(atlas, key) if name not in known]:
                kind = "method" if key == "pairs" else "method of your own"
                raise SievelabError(f"atlas.{key}: {unknown[0]!r} is no {kind}; {suggestion(unknown[0], known)}")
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
        jobs = {
            STANDARD: standard,
            **{name: [self._selecting(name, atlas.pairs.get(name, ()))] for name in self.new_methods},
            **{name: [self._on_all(name)] for name in self.new_learners},
        }
        for method in methods:
            for name in (name for name in atlas.pairs.get(method, ()) if name not in atlas.learners):
                jobs.get(name, standard).append(self._arm(method, max(atlas.sizes), [name], atlas.sizes))
        return jobs

    def _on_all(self, name: str) -> Arm:
        return self._arm("none", 1, [name])

    def _selecting(self, name: str, paired: Sequence[str] = ()) -> Arm:
        atlas = self.settings.atlas
        learners = [*atlas.learners, *paired]
        if name not in atlas.cv_methods:
            return self._arm(name, max(atlas.sizes), learners, atlas.sizes)
        arm = self._arm(name, CV, learners, atlas.sizes)
        unweighted = {**arm.spec.learner, "params": {**arm.spec.learner["params"], "class_weight": None}}
        return replace(arm, learners={PAPER_SVM: unweighted, **arm.learners}, uncut=[PAPER_SVM])

    def _arm(self, method: str, size_rule: int | str, learners: Sequence[str], sizes: Sequence[int] = ()) -> Arm:
        spec = pipelines(self.settings, [method], size_rule=size_rule, class_weight="balanced")[method]
        if method in self.settings.atlas.grids:
            spec = replace(spec, method=self._tuned(method))
        return Arm(spec, {name: learner(self.settings, name) for name in learners}, sorted(sizes), nested=False)

    def _tuned(self, name: str) -> dict[str, Any]:
        """A method with a candidate for each point of its grid. It asks for the groups, to keep them in one fold."""
        atlas, given = self.settings.atlas, self.settings.method_definitions.get(name, UserDefinition())
        candidates = []
        for point in product(*atlas.grids[name].values()):
            params = given.params | dict(zip(atlas.grids[name], point, strict=True))
            defined = {"method_definitions": {name: given.model_copy(update={"params": params})}}
            candidates.append(pipelines(self.settings.model_copy(update=defined), [name])[name].method)
        takes = candidates[0].get("takes") or asdict(takes_of(load(candidates[0]["use"])))
        params = {"candidates": candidates, "sizes": atlas.sizes, "takes_groups": "groups" in takes["keywords"]}
        takes = takes | {"keywords": sorted({*takes["keywords"], "groups"})}
        return {"use": TUNED, "params": params, "takes": takes, "code": fingerprint(TUNED)}
