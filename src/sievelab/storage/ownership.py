"""The one rule against losing files: only an empty file, or sievelab's own result of the same kind, is replaced."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from sievelab.errors import SievelabError
from sievelab.storage.ledger import Ledger, checksum


def check_replaceable(
    paths: Iterable[Path], is_own: Callable[[Path], bool], cause: str, *, force: bool, inputs: Iterable[Path] = ()
) -> None:
    """Refuse, naming them, the paths that may not be written. `cause` says what a file is that `is_own` rejects.

    `force` overrides `is_own`, but does not give up one of the `inputs`, a folder or a device.
    """
    paths, inputs = list(paths), [path for path in inputs if path.exists()]
    for path in paths:
        if obstacles := [above for above in path.parents if os.path.lexists(above) and not above.is_dir()]:
            raise SievelabError(f"{obstacles[0]}: is not a folder, so {path.name} cannot be written in it.")
        if path.exists() and not path.is_file():
            raise SievelabError(
                f"{path}: is {'a folder' if path.is_dir() else 'not a regular file'}, and is not replaced."
            )
        if path.exists() and any(map(path.samefile, inputs)):
            raise SievelabError(f"{path}: is one of the inputs, and is not replaced.")
    if force:
        return
    taken = [
        path for path in paths if path.is_symlink() or (path.exists() and path.stat().st_size and not is_own(path))
    ]
    if taken:
        names = ", ".join(map(str, taken[:8])) + f" and {len(taken) - 8} more" * (len(taken) > 8)
        raise SievelabError(f"{names}: {cause}, so nothing was written. Write elsewhere, or give --force to replace.")


def is_unedited(ledger: Ledger, path: Path) -> bool:
    """Whether a file of a results folder is as sievelab wrote it."""
    entry = ledger.entries.get(path.relative_to(ledger.path.parent).as_posix())
    return entry is not None and path.is_file() and entry.sha256 == checksum(path)
