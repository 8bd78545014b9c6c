"""The record of one attempt to get a data set: what was found, what was not, and why."""

import hashlib
import json
import os
from collections.abc import Iterable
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
    search_paths: tuple[str, ...] = ()
    """As they were given, so that relative ones still hold when the working folder has been moved."""
    attempt: int = 0


def copies_of(dataset: str, file: str, search_paths: Iterable[str | Path]) -> list[Path]:
    """The existing copies of a set's file, unverified, in the order of the search paths."""
    roots = (Path(path).expanduser().resolve() for path in search_paths)
    places = dict.fromkeys(folder / file for root in roots for folder in (root / dataset, root))
    # Path.is_file raises in a folder that we may not enter.
    return [place for place in places if os.path.isfile(place)]  # noqa: PTH113


def write_status(path: Path, status: Status) -> None:
    write_text(path, json.dumps(asdict(status), indent=2, default=str) + "\n")


def read_status(path: Path) -> Status:
    try:
        record = json.loads(path.read_bytes())
        record["files"] = {
            name: VerifiedFile(Path(file["path"]), file["sha256"], file["bytes"])
            for name, file in record["files"].items()
        }
        record |= {key: tuple(record[key]) for key in ("missing", "notes", "search_paths") if key in record}
        record["download_dir"] = Path(record["download_dir"])
        return Status(**{key: value for key, value in record.items() if key in Status.__annotations__})
    except FileNotFoundError:
        raise SievelabError(f"{path}: no such file") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise SievelabError(f"{path}: damaged (not the status of a data set). Delete it and run again.") from None


def verified_copy(status: Status, name: str) -> tuple[Path, bytes]:
    """The place and contents of any copy of one of the set's files that is the same as when it was found."""
    if name not in status.files:
        raise SievelabError(f"{status.name}: {name} is not among the files that were found")
    file, problems = status.files[name], []
    for copy in dict.fromkeys([file.path, *copies_of(status.name, name, status.search_paths)]):
        try:
            contents = copy.read_bytes()
        except OSError as error:
            problems.append(f"{copy}: can no longer be read ({error.strerror})")
            continue
        if hashlib.sha256(contents).hexdigest() == file.sha256:
            return copy, contents
        problems.append(f"{copy}: its checksum no longer matches. Restore or delete the file and run again.")
    raise SievelabError(problems[0])
