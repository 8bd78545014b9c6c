"""The section that says what a report was computed from: data, settings and software."""

import platform
from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any

import yaml

from sievelab.datasets.status import Status
from sievelab.reporting.page import render
from sievelab.storage.paths import without_folders

PACKAGES = (
    *("sievelab", "snakemake", "numpy", "scipy", "numba", "cvxpy", "clarabel"),
    *("scikit-learn", "pandas", "pyarrow", "matplotlib"),
)


def provenance_section(settings: Mapping[str, Any], statuses: Sequence[Status]) -> str:
    """`settings` is the resolved configuration, with its `seed`."""
    return render(
        "provenance.html",
        seed=settings["seed"],
        config=yaml.safe_dump(without_folders(settings), sort_keys=False, default_flow_style=None, allow_unicode=True),
        statuses=statuses,
        versions={"Python": platform.python_version()} | {name: _version(name) for name in PACKAGES},
        system=f"{platform.system()} {platform.machine()}",
    )


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"
