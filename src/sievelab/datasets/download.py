"""Downloading one file with pooch: bounded in time and size, retried, and verified before it gets its name."""

import signal
import time
from dataclasses import replace
from io import BufferedWriter
from pathlib import Path
from typing import Any

import pooch
import requests

from sievelab.datasets.catalogue import Mismatch, RemoteFile
from sievelab.datasets.status import VerifiedFile
from sievelab.storage.atomic import atomic

BLOCK = 16 * 1024
"""Each block of this many bytes must arrive within the time-out, which ends a stall and an endless drip alike."""

SIZE_BOUND = 256 * 1024**2
"""For files whose size the catalogue does not give."""

LONGEST_PAUSE = 30


class DownloadError(Exception):
    """A download failed."""


def download(file: RemoteFile, target: Path, *, timeout: float, retries: int) -> VerifiedFile:
    """Download to `target` in up to 1 + `retries` tries. A failure leaves `target` as it was."""
    for tried in range(1 + retries):
        if tried:
            time.sleep(min(2 ** (tried - 1), LONGEST_PAUSE))
        try:
            with atomic(target) as partial:
                _transfer(file.url, partial, file.bytes or SIZE_BOUND, timeout)
                return replace(file.verify(partial), path=target)
        except requests.HTTPError as error:
            cause = f"HTTP {(code := error.response.status_code)}"
            if code < 500 and code not in (408, 429):
                break
        except (requests.RequestException, ValueError) as error:
            cause = f"the connection failed: {_root_cause(error)}"
        except (DownloadError, Mismatch) as error:
            cause = str(error)
        except OSError as error:
            raise DownloadError(f"cannot write to {target.parent}: {error.strerror}") from None
    raise DownloadError(cause)


def _transfer(url: str, path: Path, bound: int, timeout: float) -> None:
    """Needs the main thread for its alarm. A socket's own time-out would not do, as it restarts at every byte."""

    class Bounded(BufferedWriter):
        def write(self, block: Any) -> int:
            if (size := self.tell() + len(block)) > bound:
                raise DownloadError(f"the server sent more than {bound:,} bytes")
            if size % BLOCK < len(block):
                signal.setitimer(signal.ITIMER_REAL, timeout)
            return super().write(block)

    def give_up(*_: object) -> None:
        raise DownloadError(f"timed out: less than {BLOCK // 1024} KiB in {timeout:g} s")

    # The checksum is of the bytes as stored, so a .gz file must not be unpacked on the way.
    hooks = {"response": lambda reply, **_: reply.raw.headers.discard("Content-Encoding")}
    fetch = pooch.HTTPDownloader(chunk_size=BLOCK, timeout=None, headers={"Accept-Encoding": "identity"}, hooks=hooks)
    handler = signal.signal(signal.SIGALRM, give_up)
    try:
        signal.setitimer(signal.ITIMER_REAL, timeout)
        with Bounded(path.open("wb", buffering=0)) as stream:
            fetch(url, stream, None)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error)
