"""Running fits in other processes: on several cores, or apart, so that one which hangs costs no other its result."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from sievelab.errors import SievelabError

Case = TypeVar("Case")
Result = TypeVar("Result")

ROUNDS_TO_WARM_UP = 4
"""With this many cases for each worker, the first is done before they start, so that kernels are loaded only once."""

_work: Callable[[Any], Any]


def in_parallel(work: Callable[[Case], Result], cases: Sequence[Case], n_jobs: int) -> Iterator[Result]:
    """The results in the order of the cases. On Linux the workers are forked, and so share the data and the imports."""
    if min(n_jobs, len(cases)) < 2 or multiprocessing.current_process().daemon:
        yield from map(work, cases)
        return
    from joblib.externals import loky

    if len(cases) >= ROUNDS_TO_WARM_UP * n_jobs:
        yield work(cases[0])
        cases = cases[1:]
    context = multiprocessing.get_context("fork") if sys.platform == "linux" else None
    pool = loky.ProcessPoolExecutor(min(n_jobs, len(cases)), context=context, initializer=_start, initargs=(work,))
    try:
        # Not `map`, whose cancelled futures make the pool hang after Ctrl-C.
        pending = deque(pool.submit(_call, case) for case in cases)
        while pending:
            yield pending.popleft().result()
    except loky.BrokenProcessPool:
        raise SievelabError(
            "a worker was killed, most likely for lack of memory or by a plug-in that crashed. Give fewer --cores."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _start(work: Callable[[Any], Any]) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=end_with_parent, args=(os.getppid(),), daemon=True).start()


def _call(case: Any) -> Any:
    return _work(case)


@dataclass(frozen=True)
class Lost:
    reason: str


def isolated(
    work: Callable[[Case], Result], cases: Sequence[Case], *, timeout: float, kind: Callable[[Case], Hashable]
) -> Iterator[Result | Lost]:
    """Each case's result. One worker takes them in turn, and once one is lost, its `kind` is not tried again."""
    waiting, context, lost = list(cases), multiprocessing.get_context("fork"), dict[Hashable, Lost]()
    while waiting:
        receiver, sender = context.Pipe(duplex=False)
        worker = context.Process(
            target=_serve, args=(work, [case for case in waiting if kind(case) not in lost], sender)
        )
        worker.start()
        sender.close()
        try:
            while waiting and (kind(waiting[0]) in lost or receiver.poll(timeout)):
                result = lost.get(kind(waiting[0])) or receiver.recv()
                waiting.pop(0)
                yield result
            reason = f"timed out after {timeout:g} s"
        except EOFError:
            worker.join(1)
            reason = f"its process ended with the code {worker.exitcode}"
        finally:
            worker.kill()
            worker.join()
            receiver.close()
        if waiting:
            lost[kind(waiting[0])] = Lost(reason)


def _serve(work: Callable[[Case], Result], cases: Sequence[Case], sender: Connection) -> None:
    for case in cases:
        try:
            sender.send(work(case))
        except MemoryError:
            sender.send(Lost("out of memory"))
