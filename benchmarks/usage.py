"""The time and memory of a command with all the processes that it starts, on Linux.

A small process of its own does the measuring: a child's peak memory starts at that of its parent.
"""

import ctypes
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

PR_SET_CHILD_SUBREAPER = 36
SECONDS_BETWEEN_SAMPLES = 0.05


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    total_mb: float
    """The peak of all processes together, with each page that they share counted once."""
    largest_mb: float
    """The peak resident memory of the largest process."""


def measure(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str] = os.environ,
    prepare: Callable[[], None] | None = None,
) -> Usage:
    """It runs with as many threads as a user's would, and not with the one of the other benchmarks."""
    environment = {name: value for name, value in environment.items() if not name.endswith("_NUM_THREADS")}
    run = subprocess.run(
        [sys.executable, "-P", __file__, *command],
        cwd=folder,
        env=environment,
        preexec_fn=prepare,
        capture_output=True,
        text=True,
    )
    if run.returncode:
        sys.exit(f"{run.stderr[-5000:]}\nError: `{' '.join(command)}` failed in {folder}.")
    return Usage(*json.loads(run.stdout))


def _watch(command: Sequence[str]) -> Usage:
    # Helpers that outlive the command become this process's children, so that their time is counted too.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    start, total, run = time.perf_counter(), 0, subprocess.Popen(command, stdout=sys.stderr)
    while run.poll() is None:
        total = max(total, sum(map(_proportional_size, psutil.Process().children(recursive=True))))
        time.sleep(SECONDS_BETWEEN_SAMPLES)
    if run.returncode:
        sys.exit(1)
    seconds = time.perf_counter() - start
    psutil.wait_procs(psutil.Process().children(), timeout=10)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Usage(seconds, used.ru_utime + used.ru_stime, total / 1e6, used.ru_maxrss * 1024 / 1e6)


def _proportional_size(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return 0


if __name__ == "__main__":
    print(json.dumps(_watch(sys.argv[1:])))
