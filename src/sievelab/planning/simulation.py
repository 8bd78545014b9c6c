"""Studies on simulated data."""

import inspect
from collections.abc import Mapping
from typing import Any

from sievelab.errors import SievelabError
from sievelab.planning.definitions import loaded, resolve
from sievelab.planning.fingerprint import fingerprint
from sievelab.planning.schema import Settings, Simulation
from sievelab.planning.study import Study, chunks, span
from sievelab.simulation.registry import BUILT_IN
from sievelab.simulation.scenario import Scenario

STEM = "m{m}_n{n}_r{replicate}"


def simulation_study(
    name: str, settings: Settings, grid: Simulation, learners: Mapping[str, Mapping[str, Any]]
) -> Study:
    """The cells of a grid with m ≤ n, batched as it says."""
    shared = {"scenario": _scenario(settings, grid), "seed": settings.seed, "l": grid.l}
    shared["positive_fraction"] = grid.positive_fraction
    batches = {
        STEM.format(m=span(ms), n=n, replicate=span(replicates)): shared
        | {"m": list(ms), "n": n, "replicates": [replicates[0], replicates[-1] + 1]}
        for n in sorted(grid.n)
        for replicates in chunks(range(grid.replicates), grid.replicates_per_job)
        for ms in chunks([m for m in sorted(grid.m) if m <= n], grid.m_per_job)
    }
    return Study(name, "sievelab.evaluation.replicates", "sievelab.evaluation.truth_scoring", batches, learners)


def _scenario(settings: Settings, grid: Simulation) -> dict[str, Any]:
    definition = resolve("scenario", grid.scenario, settings.scenario_definitions, BUILT_IN)
    scenario = loaded(f"scenario_definitions.{grid.scenario}", definition, supplied=("m", "n"))
    if not (inspect.isclass(scenario) and issubclass(scenario, Scenario)):
        raise SievelabError(f"scenario {grid.scenario!r}: {definition.use} is not a subclass of Scenario")
    params = ({"delta": grid.delta} if "delta" in inspect.signature(scenario).parameters else {}) | dict(
        definition.params
    )
    for m, n in ((m, n) for m in grid.m for n in grid.n if m <= n):
        try:
            scenario(m, n, **params)
        except (ValueError, TypeError) as error:
            raise SievelabError(
                f"simulation: scenario {grid.scenario!r} has no cell m = {m}, n = {n}: {error}"
            ) from None
    return {"name": grid.scenario, "use": definition.use, "params": params, "code": fingerprint(definition.use)}
