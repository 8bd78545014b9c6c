"""Running fits in a process apart, so that one which hangs or crashes costs no other its result."""

import multiprocessing
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TypeVar

Case = TypeVar("Case")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Lost:
    reason: str


def isolated(
    work: Callable[[Case], Result], cases: Sequence[Case], *, timeout: float, kind: Callable[[Case], Hashable]
) -> Iterator[tuple[Case, Result | Lost]]:
    """Each case with its result. One worker takes them in turn, and once one is lost, its `kind` is not tried again."""
    waiting, context = list(cases), multiprocessing.get_context("fork")
    while waiting:
        receiver, sender = context.Pipe(duplex=False)
        worker = context.Process(target=_serve, args=(work, waiting, sender))
        worker.start()
        sender.close()
        try:
            while waiting and receiver.poll(timeout):
                result = receiver.recv()
                yield waiting.pop(0), result
            lost = Lost(f"timed out after {timeout:g} s")
        except EOFError:
            worker.join(1)
            lost = Lost(f"its process ended with the code {worker.exitcode}")
        finally:
            worker.kill()
            worker.join()
            receiver.close()
        if waiting:
            culprit = kind(waiting[0])
            yield from ((case, lost) for case in waiting if kind(case) == culprit)
            waiting = [case for case in waiting if kind(case) != culprit]


def _serve(work: Callable[[Case], Result], cases: Sequence[Case], sender: Connection) -> None:
    for case in cases:
        try:
            sender.send(work(case))
        except MemoryError:
            sender.send(Lost("out of memory"))
