"""Which public data sets there are, and where their files are published. The Snakefile imports this: keep it light."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError, model_validator

from sievelab.datasets.status import VerifiedFile, copies_of
from sievelab.errors import SievelabError
from sievelab.locations import WORKFLOW_ROOT

DEFAULT_CATALOGUE = WORKFLOW_ROOT / "data" / "catalogue.yaml"

PlainName = Annotated[str, Field(pattern=r"^\w[\w.+-]*$")]
"""Becomes the name of a folder or a file."""
Text = Annotated[str, BeforeValidator(str)]


class Mismatch(Exception):
    """A file is not the one that the catalogue describes."""


class RemoteFile(BaseModel, extra="forbid", frozen=True, strict=True):
    url: str = Field(pattern=r"^https?://[\w.:@-]+/\S*$")
    sha256: str | None = Field(None, pattern=r"^[0-9a-f]{64}$")
    git_blob: str | None = Field(None, pattern=r"^[0-9a-f]{40}$")
    bytes: int | None = Field(None, ge=0)
    optional: bool = False

    @model_validator(mode="after")
    def _has_checksum(self) -> Self:
        if not (self.sha256 or self.git_blob):
            raise ValueError("needs sha256 or git_blob")
        return self

    def verify(self, path: Path) -> VerifiedFile:
        size = path.stat().st_size
        if self.bytes is not None and size != self.bytes:
            raise Mismatch(f"wrong size: {size:,} bytes instead of {self.bytes:,}")
        contents = path.read_bytes()
        sha256 = hashlib.sha256(contents).hexdigest()
        git_blob = self.git_blob and hashlib.sha1(b"blob %d\0" % size + contents, usedforsecurity=False).hexdigest()
        for kind, found, wanted in (("SHA-256", sha256, self.sha256), ("git blob id", git_blob, self.git_blob)):
            if wanted and found != wanted:
                raise Mismatch(f"wrong checksum: {kind} {found:.12}... instead of {wanted:.12}...")
        return VerifiedFile(path, sha256, size)


class Entry(BaseModel, extra="forbid", frozen=True):
    credit: Text
    source: Text = ""
    licence: Text = ""
    files: dict[PlainName, RemoteFile] = Field(min_length=1)
    sets: dict[PlainName, dict[str, Any]] = {}
    """The sets of the atlas that these files hold, each with the fields of its `Declaration`."""

    @property
    def digest(self) -> str:
        """Changes whenever the files or their credit do."""
        return hashlib.sha256(self.model_dump_json(exclude={"sets"}).encode()).hexdigest()

    def find(self, name: str, search_paths: Sequence[str | Path]) -> tuple[dict[str, VerifiedFile], list[str]]:
        """The first good copy of each file that has one, and a note on each copy that was skipped."""
        found, notes = {}, []
        for file, remote in self.files.items():
            for path in copies_of(name, file, search_paths):
                try:
                    found[file] = remote.verify(path)
                    break
                except (Mismatch, OSError) as error:
                    notes.append(f"Skipped {path} ({getattr(error, 'strerror', error)}).")
        return found, notes


def load_catalogue(path: str | Path | None = None) -> dict[str, Entry]:
    """Read and check a catalogue, by default the one that comes with sievelab."""
    path = Path(path or DEFAULT_CATALOGUE).expanduser()
    # The slow loader places a mistake in a user's file more exactly.
    loader = yaml.CSafeLoader if path == DEFAULT_CATALOGUE and yaml.__with_libyaml__ else yaml.SafeLoader
    try:
        return TypeAdapter(dict[PlainName, Entry]).validate_python(yaml.load(path.read_bytes(), loader))
    except OSError as error:
        raise SievelabError(f"{path}: cannot read the catalogue ({error.strerror})") from None
    except yaml.YAMLError as error:
        place = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise SievelabError(f"{path}{place}: not valid YAML ({getattr(error, 'problem', 'not text')})") from None
    except ValidationError as error:
        problem = error.errors()[0]
        raise SievelabError(": ".join(map(str, [path, *problem["loc"], problem["msg"]]))) from None


def offline() -> bool:
    """Whether SIEVELAB_OFFLINE forbids downloads."""
    return os.environ.get("SIEVELAB_OFFLINE", "") not in ("", "0")
