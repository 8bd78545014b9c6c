"""The keys of config that all studies share. config/config.yaml explains each key."""

from importlib.util import find_spec
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sievelab.runtime.sections import Distinct, Name, Params, Positive, Section, Whole


class UserDefinition(Section):
    use: str | None = None
    params: Params = Field(default_factory=dict)


class Classifier(Section):
    C: Positive


class Arrays(Section):
    """How the prostate set is prepared, for whichever study uses it."""

    genes: Annotated[int, Field(ge=1, le=12_600)]
    standardize_arrays: bool


class Sweep(Section):
    values: Distinct[Positive]


class Datasets(Section):
    search_paths: list[str]
    download_dir: str
    required: bool
    catalogue: str | None
    timeout: Positive
    retries: Whole


def _plain_folder(path: str) -> str:
    if set(path) & set("{}\n"):
        raise ValueError(
            f"the folder {path!r} may hold no braces or line breaks, as Snakemake takes them for wildcards"
        )
    return path


def _installed_solver(name: str) -> str:
    if name == "cvxpy" and not find_spec("cvxpy"):
        raise ValueError("the reference solver is not installed. Add it with: pip install cvxpy")
    return name


class Settings(Section):
    """A study adds its own sections in a subclass."""

    seed: Whole
    results_dir: Annotated[str, Field(min_length=1), AfterValidator(_plain_folder)]
    methods: Distinct[Name]
    method_definitions: dict[Name, UserDefinition]
    learner_definitions: dict[Name, UserDefinition] = Field(default_factory=dict)
    scenario_definitions: dict[Name, UserDefinition]
    classifier: Classifier
    size_rule: Literal["radius_margin", "cv", "auto"]
    solver: Annotated[Literal["fast", "cvxpy"], AfterValidator(_installed_solver)]
    microarray: Arrays
    c_sweep: Sweep
    datasets: Datasets
