"""The memory that a process may have, and an upper bound on what fitting a user's table takes."""

import resource
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from sievelab.arrays import Data
from sievelab.pipeline.preprocessing import Steps

INTERPRETER = 5.5e8
"""With its libraries, the blocks that are copied at a time, and the report's figures."""
COPIES, COPIES_IF_CHANGED = 7, 12
PER_FEATURE, PER_SAMPLE = 1500, 40_000
"""Names, tables and rankings; held-out predictions."""
GRAM_MATRICES = 8

MEMBERSHIPS, CONTROL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def is_changed(X: Data, steps: Steps, batched: bool) -> bool:
    """Whether preprocessing makes copies of its own."""
    return (
        batched
        or steps.kinds(batched) != Steps().kinds(batched)
        or bool(np.isnan(X if isinstance(X, np.ndarray) else X.data).any())
    )


def working_memory(samples: int, features: int, changed: bool = False) -> float:
    """In bytes, of one process. A tall table's Gram matrices are those of its features."""
    side = samples if 0.64 * samples <= max(400, 4 * features) else features
    values = (COPIES_IF_CHANGED if changed else COPIES) * samples * features + GRAM_MATRICES * side**2
    return INTERPRETER + 8 * values + PER_FEATURE * features + PER_SAMPLE * samples


def memory_limit() -> float:
    """In bytes, the least of what the machine has and of what a container, a scheduler and `ulimit` allow."""
    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(
        psutil.virtual_memory().total, *(limit for limit in limits if limit > 0), *_control_group_limits(), np.inf
    )


def affordable_workers(X: Data, steps: Steps, batched: bool) -> int:
    """As many as there are cores for this process, and as its memory leaves room for."""
    from joblib import cpu_count

    room = min(memory_limit(), psutil.virtual_memory().available)
    return max(min(cpu_count(), int(room / working_memory(X.shape[0], X.shape[1], is_changed(X, steps, batched)))), 1)


def _control_group_limits() -> list[int]:
    """Of the process's groups and those above them, in either version of Linux's interface."""
    limits = []
    for line in MEMBERSHIPS.read_text().splitlines() if MEMBERSHIPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # Another controller, or no limit.
                name = "memory.limit_in_bytes" if controllers else "memory.max"
                limits.append(int((CONTROL_GROUPS / controllers / folder / name).read_text()))
    return limits
