"""When the jobs that fetch data sets run, and what the user is told about them."""

from contextlib import suppress
from pathlib import Path

from sievelab.datasets.catalogue import load_catalogue, offline
from sievelab.datasets.status import Status, read_status, verified_copy
from sievelab.errors import SievelabError
from sievelab.runtime.settings import Datasets


class Fetching:
    def __init__(self, settings: Datasets, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._attempts: dict[str, int] = {}
        self.catalogue = load_catalogue(settings.catalogue)

    def attempt(self, name: str) -> int:
        """A number that rises only when looking again could change the outcome; fixed for the length of a run."""
        if name not in self._attempts:
            status = self._status(name)
            self._attempts[name] = status.attempt + self._is_worth_repeating(status) if status else 0
        return self._attempts[name]

    def missing(self) -> list[str]:
        """Why each set that this run needed is missing, and where to put it."""
        return [status.message for name in self._attempts if (status := self._status(name)) and status.message]

    def _status(self, name: str) -> Status | None:
        with suppress(SievelabError):  # Absent or damaged, and made again in either case.
            return read_status(self._folder / f"{name}.status.json")
        return None

    def _is_worth_repeating(self, status: Status) -> bool:
        """An optional file whose download has failed is no reason: every run would redo all of the set's jobs."""
        entry = self.catalogue[status.name]
        if entry.digest != status.entry_digest or (self._settings.required and not status.available):
            return True
        if status.missing and not offline() and (status.offline or not status.available):
            return True
        try:
            for file in status.files:
                verified_copy(status, file)
        except SievelabError:
            return True
        places = [*self._settings.search_paths, str(status.download_dir)]
        return bool(status.missing and entry.find(status.name, places)[0].keys() - status.files.keys())
