"""The last line of the log of every job that succeeds: where its CPU time went, and its peak memory."""

import json
import resource
import sys
import time
from contextlib import AbstractContextManager, nullcontext
from typing import Any

PREFIX = "usage: "


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


class Usage:
    """Make one when the imports are done. All the time until then counts as loading, and so does loading kernels."""

    def __init__(self, job: str) -> None:
        self.job, self.loading = job, time.process_time()

    def timing_kernels(self) -> AbstractContextManager[Any]:
        if "numba" not in sys.modules:
            return nullcontext()
        from numba.core import event

        usage = self

        class Timer(event.Listener):
            depth = 0

            def on_start(self, _: Any) -> None:
                usage.loading -= 0 if self.depth else time.process_time()
                self.depth += 1

            def on_end(self, _: Any) -> None:
                self.depth -= 1
                usage.loading += 0 if self.depth else time.process_time()

        return event.install_listener("numba:compiler_lock", Timer())

    def __str__(self) -> str:
        seconds = {"loading": round(self.loading, 3), "computing": round(time.process_time() - self.loading, 3)}
        return PREFIX + json.dumps({"job": self.job, **seconds, "peak_mb": round(peak_megabytes())})
