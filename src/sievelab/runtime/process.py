"""How sievelab's own processes are set up. The library leaves that to the program that imports it."""

import atexit
import gc
import os
from functools import cache


@cache
def tune_process() -> None:
    """Call this before NumPy and Arrow are imported."""
    # Arrow's own allocator is no faster here, and reserves a gigabyte that a `ulimit` counts as used.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Fits take one thread each, and idle threads would spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Libraries create hundreds of thousands of lasting objects as they load, and full collections would visit them.
    gc.set_threshold(20_000, 10, 1000)
    atexit.register(gc.freeze)
    # Once glibc has freed a block this large, it recycles smaller ones, which spares page faults in each trial.
    bytes(30 << 20)
