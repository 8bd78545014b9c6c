"""What the `atlas` section of config may say. config/atlas.yaml explains each key."""

from typing import Annotated, Any

from pydantic import Field

from sievelab.runtime.sections import Count, Distinct, Name, Positive, Section
from sievelab.runtime.settings import Settings


class Simulated(Section):
    scenario: Name
    m: Count
    n: Count
    delta: Positive
    l: Annotated[int, Field(ge=10)]


class Atlas(Section):
    datasets: list[Name] | None
    sources: list[Name]
    planted: list[Name]
    simulated: dict[Name, Simulated | None] | None
    splits: Annotated[Count, Field(ge=2)]
    test_fraction: Annotated[float, Field(gt=0, le=0.5)]
    methods: list[Name]
    sizes: Distinct[Count]
    cv_methods: list[Name]
    learners: Distinct[Name]
    baselines: list[Name]
    pairs: dict[Name, Distinct[Name]]
    grids: dict[Name, dict[str, Annotated[list[Any], Field(min_length=1)]]]
    refit: bool
    timeout: Positive


class AtlasSettings(Settings):
    atlas: Atlas
