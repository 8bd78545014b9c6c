"""The options of `evaluate`, `select`, `fit` and `predict`, beside those of reading, the outcome and the steps."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sievelab.options import option


@dataclass(frozen=True)
class LabelFile:
    title = "outcome"
    labels: Path | None = option(None, "a second file that describes the samples", "FILE")


@dataclass(frozen=True)
class Annotation:
    title = "design"
    annotation: Path | None = option(None, "a table from feature names to gene symbols", "FILE")


@dataclass(frozen=True)
class Design:
    title = "design"
    group: str | None = option(
        None, "a column, such as the patient, whose samples are never parted, or `none`; by default as found", "NAME"
    )
    batch: str | None = option(None, "the column of batches to adjust for, or `none`; by default as found", "NAME")
    site: str | None = option(
        None, "the column of hospitals or studies: learn what they share, and test on each in turn", "COLUMN"
    )
    keep: tuple[str, ...] = option(
        (), "a feature that stays, though it looks clinical or like the outcome (repeatable)", "NAME"
    )
    covariates: list[str] | None = option(None, "columns of clinical data, numbers or text", "A,B")


@dataclass(frozen=True)
class Cohort:
    title = "design"
    test: Path | dict[str, Path] | None = option(None, "an independent cohort, with a file for each assay", "FILE")
    test_labels: Path | None = option(None, "the cohort's outcomes, if they are not in --labels", "FILE")


@dataclass(frozen=True)
class Sizing:
    title = "models"
    size: int | None = option(None, "a panel of N features, and where any ranking is cut", "N", ge=1)
    size_rule: Literal["radius_margin", "cv", "auto"] = option("cv", "how a ranking is cut without --size")
    threshold: Literal["cv", "margin"] = option("cv", "the SVM's threshold: from inner folds, or its own offset")


@dataclass(frozen=True)
class Protocol:
    title = "models"
    methods: list[str] | None = option(
        None, "selectors or plug-ins to compare as well; `paper` stands for pc,wr,rfe,lpsvm,arom", "A,B"
    )
    learners: list[str] | None = option(None, "svm, enet, forest or plug-ins to fit beside adaptive and ridge", "A,B")
    splits: int | None = option(
        None, "the number of splits; by default 50, or fewer for a large table", "N", ge=2, le=10_000
    )
    test_fraction: float = option(0.2, "the share of each class that a split holds out", "SHARE", gt=0, le=0.5)
    margin: float = option(0.03, "the least difference in error that is worth having", "SHARE", gt=0, lt=1)
    splits_per_job: int | None = option(25, "the splits in one job of a cluster", "N", ge=1)


@dataclass(frozen=True)
class Planning:
    title = "operating point"
    precision: float = option(
        0.05, "to size a validation study: the half-width wanted of the AUC, R² or concordance", "WIDTH", gt=0, lt=0.5
    )


@dataclass(frozen=True)
class Selector:
    title = "models"
    method: str | None = option(None, "the selector: built in, such as pc or moderated, or from --configfile", "NAME")
    param: tuple[str, ...] = option((), "a parameter of the method, such as fdr=0.05 (repeatable)", "NAME=VALUE")


@dataclass(frozen=True)
class Learning:
    title = "models"
    learner: str | None = option(
        None, "adaptive, ridge, svm, enet, forest or a plug-in; by default adaptive, or ridge with --size alone", "NAME"
    )


@dataclass(frozen=True)
class Configuration:
    title = "running"
    seed: int | None = option(None, "the seed of every random draw; by default 2006", "N", ge=0)
    configfile: Path | None = option(None, "plug-ins and other settings; flags prevail", "FILE")


@dataclass(frozen=True)
class Running:
    title = "running"
    cores: int | None = option(None, "the cores to use; by default all, as far as memory allows", "N", ge=1)
    profile: str | None = option(None, "a Snakemake profile, such as slurm, to fit the splits on a cluster", "NAME")


@dataclass(frozen=True)
class Replacing:
    title = "running"
    force: bool = option(False, "replace files that were edited, are of other data, or are not sievelab's")
