"""The preparation steps. A subclass of `Step` in any module here is in every command, config and model file."""

from functools import cache

from sievelab.loading import modules_of
from sievelab.pipeline.step import Step


@cache
def step_kinds() -> list[type[Step]]:
    """In the order in which they run."""
    members = (member for module in modules_of(__name__).values() for member in vars(module).values())
    kinds = dict.fromkeys(member for member in members if isinstance(member, type) and issubclass(member, Step))
    return sorted(kinds, key=lambda kind: kind.order)
