"""The decorator that compiles kernels, and the place where they are cached."""

import fcntl
import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from numba.core import event
from numba.cpython.unsafe import numbers

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise. Infinities keep their meaning: bounds and steps use them.
FAST_MATH = {"reassoc", "contract", "nsz", "nnan", "arcp"}

_config: Any = numba.config

unsigned = numba.uintp
"""Loops over `range(unsigned(a), unsigned(b))` need no check for negative indices, which lets them vectorise."""

signed: Any = numba.intp
"""Wraps a constant that is passed to a kernel, which Numba would otherwise compile once more for that value."""

trailing_zeros: Any = numbers.trailing_zeros


@cache
def cache_folder() -> Path | None:
    """The first writable place for compiled code, or None where there is none.

    Numba notices an edit only in a kernel's own file, not in the kernels that it calls, so the folder's name covers the
    source of them all. It covers the CPU too: unlike nodes on a shared file system never load each other's code.
    """
    here = Path(__file__).parent
    sources = [source for path in sorted(here.glob("*.py")) if b"@kernel" in (source := path.read_bytes())]
    machine = [_config.CPU_NAME or llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()]
    digest = hashlib.sha256(repr([sources, numba.__version__, machine]).encode()).hexdigest()
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
    for parent in (os.environ.get("NUMBA_CACHE_DIR"), here / "__pycache__", Path(user_cache, "sievelab")):
        if parent and _writable(folder := Path(parent, f"kernels-{digest[:16]}")):
            return folder
    return None


def _writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


class _SavingInTurn(event.Listener):
    """Locks the cache from the end of a kernel's compilation until Numba has saved it and leaves its compiler.

    Numba numbers a kernel's compiled forms as they come, so two processes that saved different forms at once could
    leave one's code under the other's name.
    """

    def __init__(self) -> None:
        self._held = ExitStack()

    def on_start(self, event: Any) -> None:
        pass

    def on_end(self, event: Any) -> None:
        if event.kind == "numba:compiler_lock":
            self._held.close()
        elif event.data["dispatcher"] in _kernels and (folder := cache_folder()):
            with suppress(OSError):  # The file system has no locks.
                fcntl.flock(self._held.enter_context((folder / "lock").open("a")), fcntl.LOCK_EX)


_kernels: set[object] = set()
_saving = _SavingInTurn()
event.register("numba:compile", _saving)
event.register("numba:compiler_lock", _saving)


def kernel(function: Function, fastmath: Any = FAST_MATH, forceinline: bool = False) -> Function:
    """Compile `function` at its first call. Mark every kernel with `@kernel`, in this folder."""
    folder, before = cache_folder(), _config.CACHE_DIR
    _config.CACHE_DIR = str(folder or "")
    try:
        options = {"fastmath": fastmath, "forceinline": forceinline, "error_model": "numpy", "nogil": True}
        compiled = numba.njit(cache=folder is not None, **options)(function)
    finally:
        _config.CACHE_DIR = before
    _kernels.add(compiled)
    return cast(Function, compiled)


def kernel_part(function: Function) -> Function:
    """A kernel that is copied into those that call it.

    A call would reach its own code in the process that compiles, but from the cache a copy that was optimised again
    with the caller. The two may round differently, so that a first run would differ from later ones in the last bit.
    """
    return kernel(function, forceinline=True)


def kernel_in_order(function: Function) -> Function:
    """A `kernel_part` whose arithmetic is done as written.

    For loops over tiny arrays: how near those lie in memory decides between a vectorised form and a plain one.
    """
    return kernel(function, fastmath=False, forceinline=True)
