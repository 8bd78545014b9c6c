"""The switch between the fast solvers and their cvxpy references."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import ModuleType

SOLVERS = ("fast", "cvxpy")
_solver = ContextVar("solver", default="fast")


@contextmanager
def use_solver(name: str) -> Iterator[None]:
    """Solve every problem inside the block with the named solver."""
    if name not in SOLVERS:
        raise ValueError(f"solver must be one of {SOLVERS}, not {name!r}")
    token = _solver.set(name)
    try:
        yield
    finally:
        _solver.reset(token)


def chosen_reference() -> ModuleType | None:
    """The module of cvxpy references if it is the chosen solver. Importing it takes a second, so it waits till then."""
    if _solver.get() != "cvxpy":
        return None
    from sievelab.solvers import reference

    return reference
