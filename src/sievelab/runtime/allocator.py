"""How sievelab's own processes take memory. The library leaves that to the program that imports it."""

import os


def use_system_allocator() -> None:
    """Before Arrow is imported. Its own is no faster here, and reserves a gigabyte that a `ulimit` counts as used."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
