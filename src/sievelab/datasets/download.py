"""Downloading one file: bounded in time and size, retried, and verified before it gets its name."""

import queue
import threading
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import requests
import urllib3

from sievelab.datasets.catalogue import RemoteFile, offline
from sievelab.datasets.checksums import Mismatch, verify
from sievelab.datasets.status import VerifiedFile
from sievelab.storage.atomic import atomic

BLOCK = 16 * 1024
"""Each block of this many bytes must arrive within the time-out, which ends a stall and an endless drip alike."""

SIZE_BOUND = 256 * 1024**2
"""For files whose size the catalogue does not give."""

FIRST_PAUSE, LONGEST_PAUSE = 1.0, 30.0


class DownloadError(Exception):
    """A download failed."""


class Permanent(DownloadError):
    """Trying again would fail in the same way."""


class Unreachable(DownloadError):
    """The server did not answer at all."""


def download(file: RemoteFile, target: Path, *, timeout: float, retries: int) -> VerifiedFile:
    """Download to `target` in up to 1 + `retries` tries. A failure leaves `target` as it was."""
    if offline():
        raise Permanent("SIEVELAB_OFFLINE forbids downloads")
    pause = FIRST_PAUSE
    for _ in range(retries):
        try:
            return _try_once(file, target, timeout)
        except Permanent:
            raise
        except DownloadError:
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)
    return _try_once(file, target, timeout)


def _try_once(file: RemoteFile, target: Path, timeout: float) -> VerifiedFile:
    bound = SIZE_BOUND if file.bytes is None else file.bytes
    try:
        with atomic(target) as partial:
            with partial.open("wb") as stream, closing(_blocks(file.url, timeout)) as blocks:
                for block in blocks:
                    if stream.tell() + len(block) > bound:
                        raise DownloadError(f"the server sent more than {bound:,} bytes")
                    stream.write(block)
            return replace(verify(partial, file), path=target)
    except Mismatch as error:
        raise DownloadError(str(error)) from None
    except OSError as error:
        raise Permanent(f"cannot write to {target.parent}: {error.strerror}") from None


def _blocks(url: str, timeout: float) -> Generator[bytes, None, None]:
    """Yield the body at `url`. A thread receives it, because a socket's own time-out restarts at every byte."""
    inbox: queue.SimpleQueue[bytes | DownloadError] = queue.SimpleQueue()
    answered, abandoned = threading.Event(), threading.Event()

    def receive() -> None:
        try:
            # The checksum is of the bytes as stored, so a .gz file must not be unpacked on the way.
            with requests.get(url, headers={"Accept-Encoding": "identity"}, stream=True, timeout=2 * timeout) as reply:
                answered.set()
                _check_status(reply.status_code)
                while not abandoned.is_set() and (block := reply.raw.read(BLOCK, decode_content=False)):
                    inbox.put(block)
            inbox.put(b"")
        except DownloadError as error:
            inbox.put(error)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            broken = DownloadError("the connection broke before the end of the file")
            inbox.put(broken if answered.is_set() else Unreachable(f"no connection: {_root_cause(error)}"))

    threading.Thread(target=receive, daemon=True).start()
    try:
        while item := inbox.get(timeout=timeout):
            if isinstance(item, DownloadError):
                raise item
            yield item
    except queue.Empty:
        if answered.is_set():
            raise DownloadError(f"timed out: less than {BLOCK // 1024} KiB in {timeout:g} s") from None
        raise Unreachable(f"timed out: no answer in {timeout:g} s") from None
    finally:
        abandoned.set()


def _check_status(code: int) -> None:
    if code != 200:
        transient = code >= 500 or code in (408, 429)
        raise (DownloadError if transient else Permanent)(f"HTTP {code}")


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error)
