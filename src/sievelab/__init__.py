"""Judge feature selection on wide data.

Public names load at first use, so that workflow jobs do not pay for importing scikit-learn.
"""

import importlib
from typing import Any

HOMES = {
    "AROMSelector": "sievelab.estimators.embedded",
    "AdaptiveClassifier": "sievelab.estimators.adaptive",
    "AdaptiveCox": "sievelab.estimators.adaptive",
    "AdaptiveRegressor": "sievelab.estimators.adaptive",
    "ElasticNetClassifier": "sievelab.estimators.enet",
    "FDRSelector": "sievelab.estimators.fdr",
    "LPSVMSelector": "sievelab.estimators.embedded",
    "LinearSVM": "sievelab.estimators.svm",
    "MethodSelector": "sievelab.estimators.named",
    "PearsonSelector": "sievelab.estimators.rankers",
    "RFESelector": "sievelab.estimators.rankers",
    "Ranking": "sievelab.methods.results",
    "RowColumnNormalizer": "sievelab.estimators.scaling",
    "Scenario": "sievelab.simulation.scenario",
    "ScoreScaler": "sievelab.estimators.scaling",
    "ScoreSelector": "sievelab.estimators.rankers",
    "Scores": "sievelab.methods.results",
    "SievelabError": "sievelab.errors",
    "Subset": "sievelab.methods.results",
    "Takes": "sievelab.task.declarations",
    "TransductiveRFESelector": "sievelab.estimators.transductive_rfe",
    "TransductiveSVC": "sievelab.estimators.transductive",
    "WeightSelector": "sievelab.estimators.rankers",
    "load_atlas_set": "sievelab.datasets.atlas",
    "load_model": "sievelab.pipeline.model_file",
    "evaluate": "sievelab.evaluation.api",
    "fit": "sievelab.evaluation.fitting",
    "read_dataset": "sievelab.datasets.reading",
    "validate": "sievelab.evaluation.validation.api",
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
