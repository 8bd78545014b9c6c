"""Checking a file against the catalogue."""

import hashlib
from pathlib import Path

from sievelab.datasets.catalogue import RemoteFile
from sievelab.datasets.status import VerifiedFile


class Mismatch(Exception):
    """A file is not the one that the catalogue describes."""


def verify(path: Path, expected: RemoteFile) -> VerifiedFile:
    size = path.stat().st_size
    if expected.bytes is not None and size != expected.bytes:
        raise Mismatch(f"wrong size: {size:,} bytes instead of {expected.bytes:,}")
    sha256 = hashlib.sha256()
    git_blob = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            sha256.update(block)
            git_blob.update(block)
    for kind, found, wanted in (("SHA-256", sha256, expected.sha256), ("git blob id", git_blob, expected.git_blob)):
        if wanted is not None and found.hexdigest() != wanted:
            raise Mismatch(f"wrong checksum: {kind} {found.hexdigest()[:12]}... instead of {wanted[:12]}...")
    return VerifiedFile(path, sha256.hexdigest(), size)
