"""Recording whether the solvers reached their optima, and naming a fit that failed."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from sievelab.errors import SievelabError

FAILED = "failed: "
"""Begins the status of a fit that gave no model."""


class Status:
    """`ok`, or the complaints of the solvers that fell short: ours, and any that warn as scikit-learn's do."""

    def __init__(self, caught: list[warnings.WarningMessage]) -> None:
        self._caught = caught

    def __str__(self) -> str:
        shortfalls = {str(item.message) for item in self._caught if item.category.__name__ == "ConvergenceWarning"}
        return "; ".join(sorted(shortfalls)) or "ok"

    @property
    def remarks(self) -> list[str]:
        """The other warnings that were meant for the user."""
        return list(dict.fromkeys(str(item.message) for item in self._caught if item.category is UserWarning))


@contextmanager
def watch_solvers(failure: str | None = None) -> Iterator[Status]:
    """With `failure`, an error becomes the user's to mend, and its message starts so.

    Lack of memory stays as it is: stored as the method's failure, it would outlast a run with more.
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield Status(caught)
        except Exception as error:
            if failure is None or isinstance(error, MemoryError):
                raise
            cause = error if isinstance(error, SievelabError) else f"{type(error).__name__}: {error}"
            raise SievelabError(f"{failure}: {cause}") from error
