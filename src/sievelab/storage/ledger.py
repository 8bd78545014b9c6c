"""A results folder's own record of its files: the checksum of each, and a hash of what it was made from."""

import fcntl
import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sievelab.errors import SievelabError
from sievelab.storage.atomic import write_text

NAME = "ledger.jsonl"
VERSION = 2
"""Of a line. One without a version is of the first, which names code by import path."""


@dataclass(frozen=True)
class Entry:
    file: str
    """The path below the results folder."""
    sha256: str
    recipe: str
    studies: Sequence[dict[str, Any]] = field(default_factory=list)
    """For a table of experiments' rows, all that is needed to compute them again."""
    version: int = VERSION


class Ledger:
    """One JSON line is appended for each file that is made, so a run that dies loses one line at most."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self.entries: dict[str, Entry] = {}
        lines = self.path.read_bytes().splitlines() if self.path.is_file() else []
        for line in lines:
            try:
                fields = {"version": 1} | json.loads(line)
                if (version := int(fields["version"])) <= VERSION:
                    self.entries[fields["file"]] = Entry(**fields)
            except (ValueError, TypeError, KeyError):
                continue  # Its file counts as unknown, and is made again.
            if version > VERSION:
                raise SievelabError(
                    f"{self.path}: version {version} is from a later sievelab; this one reads {VERSION}"
                )
        self._lines = len(lines)

    def record(self, entry: Entry) -> None:
        append(self.path.parent, [entry])
        self.entries[entry.file] = entry
        self._lines += 1

    def compact(self) -> None:
        """Drop the lines that later ones have replaced."""
        if self._lines > len(self.entries):
            write_text(self.path, "".join(_line(self.entries[file]) for file in sorted(self.entries)))
            self._lines = len(self.entries)


def append(folder: Path, entries: Sequence[Entry]) -> None:
    """Add lines to a folder's ledger without reading it. Jobs on several hosts may do so at once."""
    with (folder / NAME).open("a+b") as stream:
        with suppress(OSError):  # The file system has no locks.
            fcntl.flock(stream, fcntl.LOCK_EX)
        stream.seek(max(stream.seek(0, os.SEEK_END) - 1, 0))
        cut_short = stream.read(1) not in (b"", b"\n")
        stream.write(("\n" * cut_short + "".join(map(_line, entries))).encode())


def _line(entry: Entry) -> str:
    return json.dumps({name: value for name, value in vars(entry).items() if value}) + "\n"


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
