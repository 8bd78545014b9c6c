"""The section that says what a report was computed from: data, settings and software."""

import json
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, Self

import yaml

from sievelab.errors import SievelabError
from sievelab.reporting.page import render

PACKAGES = (
    *("sievelab", "snakemake", "numpy", "scipy", "numba", "highspy", "cvxpy", "clarabel"),
    *("scikit-learn", "pandas", "pyarrow", "matplotlib"),
)


@dataclass(frozen=True)
class DataFile:
    name: str
    sha256: str
    bytes: int


@dataclass(frozen=True)
class DataStatus:
    """Whether a data set could be had, and from which files. Their paths stay out, as reports are passed on."""

    name: str
    available: bool
    message: str = ""
    credit: str = ""
    files: Sequence[DataFile] = ()

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            status = json.loads(path.read_text(encoding="utf-8"))
            files = [DataFile(name, file["sha256"], file["bytes"]) for name, file in status["files"].items()]
            return cls(status["name"], status["available"], status["message"] or "", status["credit"] or "", files)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SievelabError(f"{path}: not a data set's status ({error!r}). Delete it and run again.") from None


def provenance_section(settings: Mapping[str, Any], statuses: Sequence[DataStatus]) -> str:
    """`settings` is the resolved configuration, with its `seed`."""
    if "seed" not in settings:
        raise SievelabError("The settings of a report must include the seed.")
    return render(
        "provenance.html",
        seed=settings["seed"],
        config=yaml.safe_dump(_without_folders(settings), sort_keys=False, default_flow_style=None, allow_unicode=True),
        statuses=statuses,
        versions={"Python": platform.python_version()} | {name: _version(name) for name in PACKAGES},
        system=f"{platform.system()} {platform.machine()}",
    )


def _without_folders(value: Any) -> Any:
    """Reports are passed on, so of an absolute path only the last part stays. resolved_config.yaml has them whole."""
    if isinstance(value, Mapping):
        return {key: _without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_folders(item) for item in value]
    return f".../{Path(value).name}" if isinstance(value, str) and Path(value).is_absolute() else value


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"
