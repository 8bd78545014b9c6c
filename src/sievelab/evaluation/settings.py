"""Flags, keywords and config, brought together as the settings of users' own data sets and their evaluation."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import TypeAdapter, ValidationError, ValidationInfo, model_validator

from sievelab.blocks import split_flag
from sievelab.datasets.read_options import ReadOptions
from sievelab.errors import SievelabError
from sievelab.evaluation.options import Annotation, Cohort, Configuration, Design, LabelFile, Planning, Protocol, Sizing
from sievelab.locations import packaged
from sievelab.names import listing
from sievelab.options import NONE, options_of
from sievelab.pipeline.operating_point import OperatingPoint
from sievelab.pipeline.outcomes import OutcomeOptions
from sievelab.pipeline.preprocessing import Steps
from sievelab.runtime.config import explain, load_settings, overlay, read_mapping, suggestion
from sievelab.runtime.definitions import anchored
from sievelab.runtime.sections import Name, Section, checked_type, section_of
from sievelab.runtime.settings import Datasets, Settings

Declaration = TypeVar("Declaration")

TABLE = (LabelFile, OutcomeOptions, Design, Steps, ReadOptions)
"""The options that describe a table, in every command that fits on one."""

SOURCE, EVALUATION = (*TABLE, Annotation, Cohort), (Sizing, Protocol, OperatingPoint, Planning)
"""The options that config holds under `datasets.sources.NAME`, and under `evaluation`."""

if TYPE_CHECKING:

    class _Source(Section, LabelFile, Design, Annotation, Cohort): ...  # type: ignore[misc]

    class Evaluation(Section, Sizing, Protocol, OperatingPoint, Planning): ...  # type: ignore[misc]

else:
    _Source, Evaluation = section_of(*SOURCE), section_of(*EVALUATION)


class DataSource(_Source):  # type: ignore[misc]
    path: Path | dict[str, Path]
    """Or several assays' files, by their names."""

    @property
    def target(self) -> OutcomeOptions:
        return part_of(dict(self), OutcomeOptions)

    @property
    def steps(self) -> dict[str, Any]:
        """The fields of `Steps`, with the commands' defaults."""
        return asdict(part_of(dict(self), Steps).with_defaults())

    @property
    def design_columns(self) -> dict[str, str]:
        """The columns that were named as `group`, `batch` and `site`."""
        return {flag: name for flag in ("group", "batch", "site") if (name := getattr(self, flag)) and name != NONE}

    @property
    def read_options(self) -> dict[str, Any]:
        """The keywords of `read_dataset`."""
        columns = self.target.reading(*self.design_columns.values(), *self.covariates or ())
        return columns | self.model_dump(include=names_of(ReadOptions), exclude_defaults=True)

    @property
    def files(self) -> list[tuple[str, Path]]:
        """Each with its option, the data's first."""
        given = {"path": self.path} | dict(self)
        each = (
            (key, path) for key, own in given.items() for path in (own.values() if isinstance(own, dict) else [own])
        )
        return [(key, path) for key, path in each if isinstance(path, Path)]

    @model_validator(mode="before")
    @classmethod
    def _read_null(cls, given: Any) -> Any:
        return given  # A class or a column may well be called "None".

    @model_validator(mode="after")
    def _possible(self) -> Self:
        for declaration in SOURCE:
            part_of(dict(self), declaration)
        _check_blocks(self.path, dict(self))
        if self.test_labels and not self.test:
            raise ValueError("there are labels for a test cohort, but no cohort")
        return self


class DatasetsWithSources(Datasets):
    sources: dict[Name, DataSource]


class EvaluateSettings(Settings):
    datasets: DatasetsWithSources
    evaluation: Evaluation

    @model_validator(mode="before")
    @classmethod
    def _methods_of_the_config(cls, given: Any, info: ValidationInfo) -> Any:
        """The `methods` that a user lists are evaluated too. Those of the default config are the paper's alone."""
        if "methods" in (info.context or {}) and isinstance(own := given.get("evaluation"), dict):
            return given | {"evaluation": {"methods": given["methods"]} | own}
        return given


def names_of(*declarations: type) -> set[str]:
    return {option.name for declaration in declarations for option in options_of(declaration)}


def part_of(options: Mapping[str, Any], declaration: type[Declaration]) -> Declaration:
    return declaration(**_only(options, names_of(declaration)))


def check_options(options: Mapping[str, Any], declarations: Sequence[type]) -> dict[str, Any]:
    """The options that are given, each as its declared type."""
    declared = {option.name: option for declaration in declarations for option in options_of(declaration)}
    checked = {}
    for name, value in options.items():
        if name not in declared:
            raise SievelabError(f"there is no option {name!r}; {suggestion(name, declared)}")
        try:
            if value is not None:
                adapter = TypeAdapter(checked_type(declared[name]), config={"coerce_numbers_to_str": True})
                checked[name] = adapter.validate_python(value)
        except ValidationError as error:
            raise SievelabError(f"--{name.replace('_', '-')}: {explain(error.errors()[-1])}.") from None
    return checked


def _check_blocks(path: Any, options: Mapping[str, Any]) -> None:
    blocks = list(path) if isinstance(path, Mapping) else []
    if odd := [name for name in blocks if not re.fullmatch(r"[^:,]+", name)]:
        raise SievelabError(f"{listing(odd)} cannot name a block, as it is empty or has a colon or a comma.")
    for entry in options.get("block", ()):
        block, name, value = split_flag(entry)
        if block not in blocks:
            raise SievelabError(
                f"--block {entry}: takes NAME:FLAG=VALUE, and the blocks are {listing(blocks) or 'none'}."
            )
        if name in ("quantiles", "block"):
            raise SievelabError(f"--block {entry}: --{name} applies to all blocks alike.")
        check_options({name: value}, (Steps, ReadOptions))
        part_of(options, Steps).of_block(block)


def configure(
    name: str,
    path: str | os.PathLike[str] | Mapping[str, Any],
    options: Mapping[str, Any],
    config: Mapping[str, Any] | None,
) -> EvaluateSettings:
    """The settings of this one data set: `options` laid over `config`, and that over the option `configfile`."""
    source, base = _only(options, names_of(*SOURCE)), {}
    for declaration in SOURCE:
        part_of(source, declaration)  # Its own complaint names the flags, where that of the config would name keys.
    _check_blocks(path, source)
    if file := part_of(options, Configuration).configfile:
        base = anchored(read_mapping(packaged(file)), Path.cwd(), packaged(file).resolve().parent)
    changes = {**_only(options, {"seed"}), "evaluation": _only(options, names_of(*EVALUATION))}
    config = overlay(overlay(base, config or {}), changes | {"datasets": {"sources": None}})
    return load_settings(overlay(config, {"datasets": {"sources": {name: {"path": path, **source}}}}), EvaluateSettings)


def _only(options: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: options[name] for name in names if name in options}
