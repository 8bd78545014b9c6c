"""When the jobs that fetch data sets run, and what the user is told about them."""

from pathlib import Path

from sievelab.datasets.catalogue import load_catalogue, next_attempt
from sievelab.datasets.status import read_status
from sievelab.planning.schema import Datasets
from sievelab.planning.study import as_json


class Fetching:
    def __init__(self, settings: Datasets, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._attempts: dict[str, int] = {}
        self.catalogue = load_catalogue(settings.catalogue)

    def attempt(self, name: str) -> int:
        """A number that rises only when looking again could change the outcome; fixed for the length of a run."""
        if name not in self._attempts:
            path, settings = self._folder / f"{name}.status.json", self._settings
            number = next_attempt(path, self.catalogue[name], settings.search_paths)
            if settings.required and path.exists() and not (status := read_status(path)).available:
                number = status.attempt + 1
            self._attempts[name] = number
        return self._attempts[name]

    def job(self, name: str) -> str:
        return as_json(self._settings.model_dump() | {"name": name, "attempt": self.attempt(name)})

    def missing(self) -> list[str]:
        """Why each set that this run needed is missing, and where to put it."""
        paths = (self._folder / f"{name}.status.json" for name in self._attempts)
        return [status.message for path in paths if path.exists() and not (status := read_status(path)).available]
