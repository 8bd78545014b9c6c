"""From the names of methods and learners in config to pipelines."""

import inspect
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import sievelab
from sievelab.errors import SievelabError
from sievelab.loading import load, split_target
from sievelab.locations import PACKAGE, WORKFLOW_ROOT
from sievelab.methods.registry import BUILT_IN, ORACLES, Definition
from sievelab.pipeline.spec import PipelineSpec
from sievelab.plugins.building import build, declared
from sievelab.runtime.definitions import anchored, loaded, nested, resolve
from sievelab.runtime.fingerprint import fingerprint
from sievelab.runtime.settings import Settings, UserDefinition
from sievelab.task.declarations import takes_of

ADAPTER = "sievelab.plugins.selectors"
LEARNER_ADAPTER = "sievelab.plugins.learners:Learner"
PAPER_SELECTORS = ("pc", "wr", "rfe", "lpsvm", "arom")
SUPPLIED = ("X", "y", "rng")
LEARNERS = {
    module.name: Definition(f"sievelab.learners.{module.name}:Learner")
    for module in pkgutil.iter_modules([str(PACKAGE / "learners")])
    if not module.ispkg
}


def pipelines(settings: Settings, names: Sequence[str], **changes: Any) -> dict[str, PipelineSpec]:
    """Each method followed by the SVM, with the config's choices overridden by `changes`.

    A plug-in is imported only if it is among `names`, so one that is slow or broken troubles no other run.
    """
    given = settings.method_definitions
    for name in given:
        if name not in names and not _is_plugin(resolve("method", name, given, BUILT_IN)):
            runnable(name, given)
    svm = _coded(replace(LEARNERS["svm"], params={"C": settings.classifier.C}))
    changes = {"C": settings.classifier.C, "size_rule": settings.size_rule, "solver": settings.solver} | changes
    return {name: PipelineSpec(name, _method(runnable(name, given)), svm, **changes) for name in names}


def learner(settings: Settings, name: str) -> dict[str, Any]:
    """A learner for `PipelineSpec`. The SVM has the config's C, and calibrates unless its definition says otherwise."""
    svm = replace(LEARNERS["svm"], params={"C": settings.classifier.C, "calibrates": True})
    definition = resolve("learner", name, settings.learner_definitions, LEARNERS | {"svm": svm})
    place = f"learner_definitions.{name}"
    if any(definition.use == built_in.use for built_in in LEARNERS.values()):
        if name in settings.learner_definitions:
            loaded(place, definition, ())
            _made(place, definition.use, definition.params)
        return _coded(definition)
    plugin = _checked_plugin(place, definition)
    estimator = _made(place, plugin["use"], plugin["params"])
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise SievelabError(f"{place}: {plugin['use']} must have the methods `fit` and `predict`")
    return _coded(Definition(LEARNER_ADAPTER, plugin))


def oracle_pipeline(settings: Settings, name: str, truth: str, **params: Any) -> dict[str, PipelineSpec]:
    """One of `ORACLES`, which is told a truth of each trial, as an entry to add to those of `pipelines`."""
    none = pipelines(settings, ["none"], oracle_inputs=[truth])["none"]
    return {name: replace(none, name=name, method=_coded(replace(ORACLES[name], params=params)))}


def _method(definition: Definition) -> dict[str, Any]:
    """The adapter stands between a plug-in and the pipeline, so what the plug-in declares is passed on beside it."""
    takes = declared(definition.params["use"]) if definition.use.startswith(ADAPTER) else None
    return _coded(definition) | ({"takes": asdict(takes)} if takes else {})


def _coded(definition: Definition) -> dict[str, Any]:
    """The definition with a hash of its code, so that an edit reruns the jobs that use it."""
    uses = [definition.use, *(inner.use for _, inner in nested("", definition.params))]
    return {"use": definition.use, "params": dict(definition.params), "code": fingerprint(*map(_source, uses))}


def runnable(name: str, given: Mapping[str, UserDefinition]) -> Definition:
    """A function that keeps the methods' contract, and its checked parameters. For a plug-in, that is the adapter."""
    definition, place = resolve("method", name, given, BUILT_IN), f"method_definitions.{name}"
    if not _is_plugin(definition):
        if name in given:
            loaded(place, definition, SUPPLIED)
        return definition
    plugin = _checked_plugin(place, definition)
    _check_shape(place, plugin["use"], plugin["params"])
    return Definition(f"{ADAPTER}:run_plugin", plugin)


def _checked_plugin(place: str, definition: Definition) -> dict[str, Any]:
    # The second folder holds the shipped examples.
    plugin = anchored({"use": definition.use, "params": definition.params}, Path(), WORKFLOW_ROOT)
    for inner_place, inner in nested(place, plugin):
        loaded(inner_place, inner, SUPPLIED)
    return plugin


def _made(place: str, use: str, params: Mapping[str, Any]) -> Any:
    try:
        return build(use, params)
    except Exception as error:
        raise SievelabError(f"{place}: cannot make {use}: {type(error).__name__}: {error}") from None


def _is_plugin(definition: Definition) -> bool:
    return all(definition.use != built_in.use for built_in in BUILT_IN.values())


def _check_shape(place: str, use: str, params: Mapping[str, Any]) -> None:
    """Refuse now what would fail in every job."""
    plugin = _made(place, use, params)
    if hasattr(plugin, "fit"):
        for name in ("score_func", "estimator"):
            if isinstance(params.get(name), str):
                raise SievelabError(f'{place}.params.{name}: name code as {{use: "package.module:name"}}, not as text')
        return
    try:
        signature = inspect.signature(plugin)
        seeds = [name for name in ("rng", "random_state") if name in signature.parameters]
        signature.bind(None, None, **dict.fromkeys([*seeds, *takes_of(load(use)).keywords]))
    except (TypeError, ValueError) as error:
        raise SievelabError(f"{place}: {use} must have a `fit` method or be a function of (X, y): {error}") from None


def _source(use: str) -> str:
    place, name = split_target(use)
    return sievelab.HOMES.get(name, place) if place == "sievelab" else f"{place}:{name}"
