"""The model file: a `SavedModel` as JSON, after a header. Its schema follows from the fields' annotations."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import MISSING, Field, fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
from pydantic import AfterValidator, ConfigDict, Discriminator, TypeAdapter, ValidationError, create_model
from pydantic_core import to_json

from sievelab.arrays import Indices, Vector
from sievelab.errors import SievelabError
from sievelab.pipeline.migration import from_version_1
from sievelab.pipeline.saved_model import SavedModel
from sievelab.pipeline.step import Keep, Step
from sievelab.pipeline.steps import step_kinds
from sievelab.storage.atomic import write_text
from sievelab.storage.ledger import Ledger
from sievelab.storage.ownership import check_replaceable
from sievelab.storage.paths import without_folders
from sievelab.task.outcomes import SAVED_LINKS
from sievelab.task.outcomes.outcome import SavedLink

FORMAT, VERSION = "sievelab-model", 2

SMALL_FILE = 8_000_000
"""In bytes. A larger file is parsed only if its beginning accounts for its size."""

Saved = TypeVar("Saved", bound=SavedModel)


def write_model(model: SavedModel, path: Path) -> None:
    parts = {part.name: getattr(model, part.name) for part in _saved_fields(SavedModel)}
    parts["steps"] = list(map(_tagged, model.steps))
    content = json.loads(to_json(parts, fallback=_plain, inf_nan_mode="null"))
    content["provenance"] = without_folders(content["provenance"])
    try:
        _restore(SavedModel, content)
    except ValueError as error:
        raise SievelabError(f"{path}: the model cannot be written ({_fault(error)}).") from None
    header = {"format": FORMAT, "version": VERSION, "bytes": len(_canonical(content)), "sha256": _checksum(content)}
    write_text(path, _text(header | content) + "\n")


def _tagged(step: Step) -> dict[str, Any]:
    return {"kind": step.name} | {key: _tagged(x) if isinstance(x, Step) else x for key, x in vars(step).items()}


def read_model(path: Path, kind: type[Saved]) -> Saved:
    content = _parse(path)
    version, _ = content.pop("version", None), content.pop("bytes", None)
    if content.pop("sha256", None) != _checksum(content) or version not in (1, VERSION):
        raise SievelabError(f"{path}: the model file is damaged or was edited: it does not match its checksum.")
    try:
        return _restore(kind, from_version_1(content) if version == 1 else content)
    except (ValueError, LookupError, TypeError) as error:
        raise SievelabError(f"{path}: the model file is damaged ({_fault(error)}).") from None


def check_model_path(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """The model of an evaluation belongs with its answer."""
    alone = path.name not in Ledger(path.parent).entries
    cause = "not a model file" if alone else "a result of `evaluate`"
    check_replaceable([path], lambda own: alone and is_model_file(own), cause, force=force, inputs=inputs)


def is_model_file(path: Path) -> bool:
    """Whether it begins as one, whatever its version or state."""
    return _beginning(path).startswith(f'{{"format":"{FORMAT}"'.encode())


def _parse(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise SievelabError(f"{path}: {'is not a regular file' if path.exists() else 'no such file'}.")
    beginning, size = _beginning(path), path.stat().st_size
    foreign = SievelabError(f"{path}: is not a sievelab model file. `sievelab fit` writes one.")
    if is_model_file(path) and (stated := re.search(rb'"version":(\d{1,9})', beginning)) and int(stated[1]) > VERSION:
        raise SievelabError(
            f"{path}: is a model file of version {int(stated[1])}, and this sievelab reads up to {VERSION}."
            " Upgrade sievelab."
        )
    try:
        if size > _largest_size(beginning):
            raise ValueError(f"it has {size:,} bytes, far more than the model that it describes")
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        damaged = SievelabError(f"{path}: the model file is damaged or cut short ({error}).")
        raise (damaged if is_model_file(path) else foreign) from None
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise foreign
    return content


def _largest_size(beginning: bytes) -> int:
    """With room for indentation. Version 1 states only its features, and 4,000 bytes hold one in ninety batches."""
    if stated := re.search(rb'"version":\d+,"bytes":(\d{1,12}),', beginning):
        return SMALL_FILE + 4 * int(stated[1])
    stated = re.search(rb'"version":1,"sha256":.*?"features":(\d{1,9}),', beginning)
    return SMALL_FILE + (4000 * int(stated[1]) if stated else 0)


def _beginning(path: Path) -> bytes:
    """Without white space."""
    with path.open("rb") as file:
        return b"".join(file.read(20_000).removeprefix(b"\xef\xbb\xbf").split())


def _restore(kind: type[Saved], content: dict[str, Any]) -> Saved:
    model: Saved = TypeAdapter(_schema(kind)).validate_python(content)
    width, reference, coding, layout = len(model.feature_names), model.reference, model.coding, model.layout
    for step in model.steps:
        if isinstance(step, Keep):
            width = np.intersect1d(step.columns, np.arange(width)).size
        if any(x.size and x.shape[-1:] != (width,) for x in vars(step).values() if isinstance(x, np.ndarray)):
            raise ValueError(f"the step {step.name} lacks a number for each feature")
    summaries = [reference.minimum, reference.maximum, reference.mean, reference.sd, *reference.stratum_means]
    scores = model.outcome.score_shape
    checks = {
        "the link does not suit the outcome": model.outcome.kind == model.kind,
        "a feature is listed twice": len(set(model.feature_names)) == len(model.feature_names),
        "the reference lacks a number for each feature": all(row.shape == (width,) for row in summaries),
        "there is not a weight for each feature and score": model.offset.shape == scores
        and model.weights.size == (width + len(coding.terms)) * model.offset.size,
        "a covariate lacks its levels or range": all(
            term.covariate in (model.covariate_ranges if term.level is None else coding.levels) for term in coding.terms
        ),
        "the annotation lacks a feature": all(len(x) == len(layout.annotated) for x in layout.annotation.values()),
    }
    if faults := [fault for fault, passed in checks.items() if not passed]:
        raise ValueError(faults[0])
    return model


def _schema(hint: Any, within: type | None = None) -> Any:
    """The type by which pydantic makes such a value from JSON."""
    if hint in (Step, SavedLink):
        kinds = (
            SAVED_LINKS
            if hint is SavedLink
            else dict.fromkeys([Keep, *(kind for kind in step_kinds() if kind.name and kind is not within)])
        )
        return Annotated[Union[tuple(map(_schema, kinds))], Discriminator("kind")]  # noqa: UP007
    if hint in (np.ndarray, Vector, Indices):
        numbers = list[int] if hint == Indices else list[float] | list[list[float]] | float
        return Annotated[numbers, AfterValidator(lambda x: np.array(x, np.intp if hint == Indices else float))]
    if isinstance(hint, type) and is_dataclass(hint):
        return _record(hint)
    origin = Union if get_origin(hint) is UnionType else get_origin(hint)
    return hint if origin in (None, Literal) else origin[tuple(map(_schema, get_args(hint)))]


def _record(kind: type) -> Any:
    """A field with a default may be absent, as it is from files that were written before it existed."""
    hints, parts = get_type_hints(kind), _saved_fields(kind)
    keys: dict[str, Any] = {
        part.name: (_schema(hints[part.name], kind), ... if part.default is part.default_factory is MISSING else None)
        for part in parts
    }
    tag: dict[str, Any] = {"kind": (Literal[kind.name], ...)} if issubclass(kind, Step) else {}
    record = create_model(kind.__name__, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **tag, **keys)
    build = AfterValidator(lambda read: kind(**{key: getattr(read, key) for key in read.model_fields_set - {*tag}}))
    return Annotated[record, build]


def _saved_fields(kind: type) -> list[Field[Any]]:
    return [part for part in fields(kind) if part.metadata.get("saved", True)]


def _plain(value: Any) -> Any:
    """Of any other object, such as a plug-in's estimator, the kind alone: its text may hold an address or a path."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else type(value).__name__


def _canonical(content: dict[str, Any]) -> bytes:
    return json.dumps(content, sort_keys=True, separators=(",", ":")).encode()


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(_canonical(content)).hexdigest()


def _text(value: Any, indent: str = "") -> str:
    """JSON with a line for each key, and each list of numbers or names on one line."""
    inner = indent + "  "
    if value and isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {_text(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if value and isinstance(value, list) and isinstance(value[0], dict):
        return "[" + ", ".join(_text(item, indent) for item in value) + "]"
    return json.dumps(value)


def _fault(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return f"it lacks {error}" if isinstance(error, KeyError) else str(error)
    first = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")]))
