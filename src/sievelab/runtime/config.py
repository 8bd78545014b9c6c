"""The defaults, overlaid with the user's config and checked."""

import difflib
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import ValidationError

from sievelab.errors import SievelabError
from sievelab.locations import PACKAGE, WORKFLOW_ROOT
from sievelab.runtime.settings import Settings

Schema = TypeVar("Schema", bound=Settings)


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings merge and everything else is replaced, as in Snakemake."""
    merged = dict(base)
    for key, value in changes.items():
        both = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = overlay(base[key], value) if both else value
    return merged


def suggestion(word: str, known: Iterable[str]) -> str:
    known = sorted(known)
    close = difflib.get_close_matches(word, known, n=1)
    return f"did you mean {close[0]!r}?" if close else f"known: {', '.join(known) or 'none'}"


def read_mapping(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            config = yaml.safe_load(file) or {}
    except yaml.YAMLError as error:
        raise SievelabError(f"{path}: {error}") from None
    if not isinstance(config, dict):
        raise SievelabError(f"{path}: should be a mapping of keys to values.")
    return config


@cache
def _defaults() -> dict[str, Any]:
    """config/config.yaml, and config/NAME.yaml for each folder of studies/ that has one.

    They are read here, not by `configfile:`, which Snakemake skips when a module is given a config.
    """
    names = ["config", *sorted(folder.name for folder in (PACKAGE / "studies").iterdir())]
    paths = [WORKFLOW_ROOT / "config" / f"{name}.yaml" for name in names]
    return reduce(overlay, map(read_mapping, filter(Path.is_file, paths)), {})


def with_defaults(config: Mapping[str, Any]) -> dict[str, Any]:
    return overlay(_defaults(), config)


def load_settings(config: Mapping[str, Any], schema: type[Schema] = Settings) -> Schema:  # type: ignore[assignment]
    """Check the keys of one schema. Those of other studies are passed over, and those of none are refused."""
    try:
        return schema.model_validate(_own(with_defaults(config), _defaults(), schema), context=config)
    except ValidationError as error:
        problems = (_place(problem, schema) for problem in error.errors())
        raise SievelabError("the config is not valid:\n" + "\n".join(f"  {line}" for line in problems)) from None


def _own(given: Any, defaults: Any, schema: Any) -> Any:
    """Leave out each key that has a default but no place in the schema, as it is another study's."""
    fields = getattr(schema, "model_fields", None)
    if not (fields and isinstance(given, dict) and isinstance(defaults, dict)):
        return given
    return {
        key: _own(value, defaults.get(key), fields[key].annotation) if key in fields else value
        for key, value in given.items()
        if key in fields or key not in defaults
    }


def explain(problem: Mapping[str, Any]) -> str:
    """One of pydantic's errors, without its place."""
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    if problem["type"] == "missing":
        return "missing"
    message = "should be a mapping of keys to values" if problem["type"] == "model_type" else problem["msg"]
    return f"{message.removeprefix('Input ')}, not {problem['input']!r}"


def _place(problem: Mapping[str, Any], schema: Any) -> str:
    place = problem["loc"]
    name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place if part != "[key]")[1:]
    if problem["type"] != "extra_forbidden":
        return f"{name}: {explain(problem)}".removeprefix(": ")
    defaults: Any = _defaults()
    for part in place[:-1]:
        defaults = defaults.get(part, {}) if isinstance(defaults, dict) else {}
        field = getattr(schema, "model_fields", {}).get(part)
        schema = field.annotation if field else (get_args(schema) or [None])[-1]
    known = {*(defaults or ()), *getattr(schema, "model_fields", ())}
    return f"{name}: unknown key" + (f"; {suggestion(str(place[-1]), known)}" if known else "")
