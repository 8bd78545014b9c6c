"""Every task against its peers, with a check that the answers agree."""

from collections.abc import Iterator
from typing import Any

from benchmarks.samples import prostate_sample, simulated
from benchmarks.tasks import OURS, Task, tasks
from benchmarks.timing import interleave
from benchmarks.tsvm import dexter_task

MOST_ERROR = 1e-6


def measure(task: Task, data: str) -> Iterator[dict[str, Any]]:
    task.contenders[OURS]()  # Loads the kernels.
    seconds, answers = interleave(task.contenders)
    error = task.error() if task.error else None
    for peer in list(task.contenders)[1:]:
        disagreement = None if peer in task.incomparable else task.disagreement(answers[OURS], answers[peer])
        yield {
            "task": task.name,
            "data": data,
            "peer": peer,
            "our_seconds": seconds[OURS],
            "peer_seconds": seconds[peer],
            "ratio": seconds[peer] / seconds[OURS],
            "measure": task.measure,
            "disagreement": disagreement,
            "error": error,
            "agrees": (disagreement or 0) <= task.allowed and (error or 0) <= MOST_ERROR,
        }


def rows() -> Iterator[dict[str, Any]]:
    for data, sample in {"simulated": simulated(100, 5000), "prostate": prostate_sample()}.items():
        for task in tasks(*sample) if sample else ():
            yield from measure(task, data)
    if transduction := dexter_task():
        yield from measure(transduction, "Dexter")
