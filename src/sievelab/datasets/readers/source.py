"""A file's contents: unpacked, and as lines of text."""

import bz2
import codecs
import gzip
import lzma
import os
import stat
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer

from sievelab.datasets.readers import limits
from sievelab.errors import SievelabError
from sievelab.names import find_name, listing
from sievelab.notation import Notation

PACKINGS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
PACKED_SUFFIXES = (".gz", ".bz2", ".xz")
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
CHUNK = 16 << 20
BIOM = "is a BIOM file. Make a table of it with: biom convert --to-tsv -i FILE -o table.tsv"


@dataclass
class Source:
    """An open file, and the notes taken while it is read."""

    path: Path
    contents: bytes
    encoding: str | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    ignored: set[str] = field(default_factory=set)
    """The names of `--ignore` that a reader has already left out."""
    notation: Notation = field(default_factory=Notation)
    """How its text writes numbers."""
    _lines: list[str] | None = None

    @classmethod
    def open(cls, path: str | os.PathLike[str], encoding: str | None = None) -> "Source":
        path = Path(path)
        try:
            with path.open("rb") as file:
                contents = _unpack(path, file)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or f"the compressed file is damaged or cut short ({error})"
            raise SievelabError(f"{path}: {cause}.") from None
        if not contents:
            raise SievelabError(f"{path}: the file is empty.")
        return cls(path, contents, encoding)

    @property
    def suffix(self) -> str:
        """In lower case, and without that of the compression."""
        name = Path(self.path.name.lower())
        return (name.with_suffix("") if name.suffix in PACKED_SUFFIXES else name).suffix

    @property
    def lines(self) -> list[str]:
        """The text, without line ends. The bytes are let go, as a large file should not be held twice."""
        if self._lines is None:
            text, self.contents = self._decode(), b""
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            self._lines = text.rstrip("\x1a").split("\n", limits.MAX_SIDE)
            if len(self._lines) > limits.MAX_SIDE:
                raise self.error(f"has more than {limits.MAX_SIDE:,} lines, which is the limit.")
        return self._lines

    def error(self, cause: str, line: int | None = None) -> SievelabError:
        return SievelabError(f"{self.path}{'' if line is None else f', line {line}'}: {cause}")

    def choose(self, kind: str, shapes: Mapping[str, tuple[int, ...]], wanted: str | None, usual: str = "") -> str:
        """Of a file's sheets or matrices: the one asked for, or the only one, or the one with the usual name."""
        name = next(iter(shapes)) if len(shapes) == 1 and not wanted else find_name(wanted or usual, shapes)
        sizes = listing((f"{name!r} ({' x '.join(map(str, shape))})" for name, shape in shapes.items()), quote=False)
        if name is None:
            lack = f"no {kind} {wanted!r}, but" if wanted else "several tables:"
            raise self.error(f"has {lack} {sizes}. Pick one with --sheet NAME." if shapes else f"has no {kind}.")
        if len(shapes) > 1:
            self.notes.append(f"Of {self.path.name}, {name!r} was read. --sheet picks among {sizes}.")
        return name

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Around another library's parser, which may raise anything at a damaged file."""
        try:
            yield
        except (SievelabError, MemoryError):
            raise
        except Exception as error:
            raise self.error(f"cannot be read as {kind} ({str(error)[:200] or type(error).__name__}).") from None

    def _decode(self) -> str:
        with self.parsing("text"):
            allowed = [codecs.lookup(self.encoding).name] if self.encoding else ENCODINGS
            # Too little is sampled to judge its language, by which valid UTF-8 with Greek names loses to cp1252.
            match = charset_normalizer.from_bytes(
                self.contents, steps=1, chunk_size=1, cp_isolation=allowed, threshold=1e9
            ).best()
        advice = "If it is text, name its encoding with --encoding."
        if match is None:
            raise self.error(f"is neither text nor in a known format. {advice}")
        if (place := (text := str(match)).find("\0")) >= 0:
            raise self.error(
                f"holds a NUL character, and is in no known format. {advice}", text.count("\n", 0, place) + 1
            )
        if match.encoding == "cp1252" and not self.encoding:
            self.notes.append(f"{self.path.name} was read as Windows-1252. If names look wrong, give --encoding.")
        return text.lstrip("\ufeff")


def _unpack(path: Path, file: Any) -> bytes:
    facts = os.fstat(file.fileno())
    limits.check_bytes(path, facts.st_size)
    start = file.peek(8)
    unpacker = next((opener for magic, opener in PACKINGS.items() if start.startswith(magic)), None)
    regular = stat.S_ISREG(facts.st_mode)
    if unpacker is None and regular:
        return path.read_bytes()
    stream: BinaryIO = unpacker(file) if unpacker else file
    chunks, size = [], 0
    while chunk := stream.read(CHUNK):
        chunks.append(chunk)
        size += len(chunk)
        limits.check_bytes(path, size, file.tell() if regular else None)
        if regular and size > limits.RATIO_FROM:  # The rate so far foretells the whole, without unpacking it.
            limits.check_bytes(path, size * facts.st_size / file.tell())
    return b"".join(chunks)
