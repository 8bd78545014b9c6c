"""The settings that selection jobs are given for each method."""

from collections.abc import Sequence
from typing import Any

from sievelab.methods.registry import BUILT_IN
from sievelab.planning.definitions import loaded, resolve
from sievelab.planning.fingerprint import fingerprint
from sievelab.planning.schema import Settings


def learners(settings: Settings, names: Sequence[str], **changes: Any) -> dict[str, dict[str, Any]]:
    """For each method: its code, parameters and fingerprint, and its `Learner`'s fields, overridden by `changes`."""
    for name in settings.method_definitions:
        definition = resolve("method", name, settings.method_definitions, BUILT_IN)
        loaded(f"method_definitions.{name}", definition, supplied=("X", "y", "rng"))
    shared = {"C": settings.classifier.C, "size_rule": settings.size_rule, "solver": settings.solver} | changes
    jobs = {}
    for name in names:
        definition = resolve("method", name, settings.method_definitions, BUILT_IN)
        jobs[name] = {
            "use": definition.use,
            "params": dict(definition.params),
            "learner": {"name": name, **shared},
            "method_code": fingerprint(definition.use),
        }
    return jobs
