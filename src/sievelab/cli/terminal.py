"""What a command says: the library's notes and warnings go to standard error, and no text can steer the terminal."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from sievelab.errors import printable


class Printable:
    """A stream that spells out control characters, and any that its encoding lacks."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        encoding, start = self._stream.encoding or "utf-8", int(text.startswith("\r"))  # So a progress bar redraws.
        return self._stream.write(
            (text[:start] + printable(text[start:])).encode(encoding, "backslashreplace").decode(encoding)
        )

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def speaking() -> Iterator[None]:
    with redirect_stdout(Printable(sys.stdout)), redirect_stderr(Printable(sys.stderr)), warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
        log, handler = logging.getLogger("sievelab"), logging.StreamHandler()
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            yield
        except SystemExit as stop:
            raise SystemExit(printable(stop.code) if isinstance(stop.code, str) else stop.code) from None
        finally:
            log.removeHandler(handler)
