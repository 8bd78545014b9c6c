"""Judge feature selection on wide two-class data.

Public names load at first use, so that workflow jobs do not pay for importing scikit-learn.
"""

import importlib
from typing import Any

HOMES = {
    "Ranking": "sievelab.methods.results",
    "Scores": "sievelab.methods.results",
    "SievelabError": "sievelab.errors",
    "Subset": "sievelab.methods.results",
}

__all__ = sorted(HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("sievelab")
    if name not in HOMES:
        raise AttributeError(f"module 'sievelab' has no attribute {name!r}")
    return getattr(importlib.import_module(HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
