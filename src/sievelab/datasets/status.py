"""The record of one attempt to get a data set: what was found, what was not, and why."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from sievelab.errors import SievelabError
from sievelab.storage.atomic import write_text


@dataclass(frozen=True)
class VerifiedFile:
    path: Path
    sha256: str
    bytes: int


@dataclass(frozen=True)
class Status:
    name: str
    available: bool
    """Whether every file that is not optional was found."""
    attempt: int
    message: str
    """Why the set is missing and where to put which files; empty when it is available."""
    credit: str
    files: dict[str, VerifiedFile]
    missing: tuple[str, ...]
    """The files that were not found, optional ones included."""
    notes: tuple[str, ...]
    """Copies that were skipped and downloads that failed, whether or not the set is available."""
    offline: bool
    download_dir: Path
    entry_digest: str
    stamps: dict[str, str]
    """The size and modification time of every copy that was seen, by path."""


def write_status(path: Path, status: Status) -> None:
    write_text(path, json.dumps(asdict(status), indent=2, default=str) + "\n")


def read_status(path: Path) -> Status:
    try:
        record = json.loads(path.read_bytes())
        record["files"] = {
            name: VerifiedFile(Path(file["path"]), file["sha256"], file["bytes"])
            for name, file in record["files"].items()
        }
        record |= {key: tuple(record[key]) for key in ("missing", "notes")}
        record["download_dir"] = Path(record["download_dir"])
        return Status(**record)
    except FileNotFoundError:
        raise SievelabError(f"{path}: no such file") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise SievelabError(f"{path}: damaged (not the status of a data set). Delete it and run again.") from None


def read_verified(status: Status, name: str) -> bytes:
    """Return the contents of one of the set's files, refusing it if it has changed since it was found."""
    if name not in status.files:
        raise SievelabError(f"{status.name}: {name} is not among the files that were found")
    file = status.files[name]
    try:
        contents = file.path.read_bytes()
    except OSError as error:
        raise SievelabError(f"{file.path}: can no longer be read ({error.strerror})") from None
    if hashlib.sha256(contents).hexdigest() != file.sha256:
        raise SievelabError(f"{file.path}: its checksum no longer matches. Restore or delete the file and run again.")
    return contents
