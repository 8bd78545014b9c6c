"""Find or download one public data set."""

import sys
from dataclasses import replace
from pathlib import Path

from sievelab.runtime.script import command
from sievelab.datasets.acquire import acquire
from sievelab.datasets.catalogue import DEFAULT_CATALOGUE, load_catalogue
from sievelab.datasets.status import write_status
from sievelab.errors import SievelabError


def run(
    name: str,
    catalogue: str | None,
    search_paths: list[str],
    download_dir: str,
    attempt: int,
    timeout: float,
    retries: int,
    required: bool,
    status: Path,
) -> None:
    """Get a data set and record how it went. A missing set is an error only where it is required."""
    entries = load_catalogue(path := catalogue or DEFAULT_CATALOGUE)
    if name not in entries:
        raise SievelabError(f"{path}: no data set {name!r} (known: {', '.join(entries)})")
    outcome = acquire(name, entries[name], search_paths, Path(download_dir), timeout=timeout, retries=retries)
    if required and not outcome.available:
        raise SievelabError(outcome.message)
    if remarks := outcome.message or "\n".join(outcome.notes):
        print(remarks, file=sys.stderr)
    write_status(status, replace(outcome, attempt=attempt))


if __name__ == "__main__":
    command(run)
