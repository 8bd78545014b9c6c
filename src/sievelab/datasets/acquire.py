"""Getting a whole data set: from the search paths where it is there, and else by download."""

from collections.abc import Sequence
from pathlib import Path

from sievelab.datasets.catalogue import Entry, offline
from sievelab.datasets.status import Status


def acquire(
    name: str, entry: Entry, search_paths: Sequence[str | Path], download_dir: Path, *, timeout: float, retries: int
) -> Status:
    """Find or download each file of a set, and report how it went. A set that cannot be had is not an error."""
    searched = [*search_paths, download_dir]
    folder = download_dir.expanduser().resolve() / name
    found, notes = entry.find(name, searched)
    absent = [file for file in entry.files if file not in found]
    for file in [] if offline() else sorted(absent, key=lambda file: entry.files[file].optional):
        from sievelab.datasets.download import DownloadError, download  # Slow to import, and seldom needed.

        try:
            found[file] = download(entry.files[file], folder / file, timeout=timeout, retries=retries)
        except DownloadError as error:
            notes.append(f"Could not download {file} ({error}).")
            if not entry.files[file].optional:
                break  # The set cannot be complete, and a silent server would cost its time-outs for every file.

    missing = tuple(file for file in absent if file not in found)
    needed = [file for file in missing if not entry.files[file].optional]
    places = ", ".join(dict.fromkeys(str(Path(path).expanduser().resolve()) for path in searched))
    explanation = [
        f"The {name} data set is missing: there is no complete copy in {places}.",
        *notes,
        *(["SIEVELAB_OFFLINE forbids downloads."] if offline() else []),
        f"Put these files in {folder} and run again:",
        *(f"  {file} from {entry.files[file].url}" for file in needed),
    ]
    return Status(
        name=name,
        available=not needed,
        message="\n".join(explanation) if needed else "",
        credit=entry.credit,
        files=found,
        missing=missing,
        notes=tuple(notes),
        offline=offline(),
        download_dir=folder.parent,
        entry_digest=entry.digest,
        search_paths=tuple(map(str, searched)),
    )
