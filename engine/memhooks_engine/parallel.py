"""Spreading a large job over the machine's cores."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

Input = TypeVar("Input")
Output = TypeVar("Output")

_WORTH_A_PROCESS = 400
_MAX_WORKERS = 4
_CHUNK = 100
_work: Callable[[Any], Any]


def parallel_map(work: Callable[[Input], Output], inputs: Iterable[Input]) -> Iterator[Output]:
    """Like `map`. Workers are forked, so only inputs and results have to be picklable.

    They start before `inputs` has ended, and so overlap with a walk that produces them.
    """
    rest = iter(inputs)
    first = list(islice(rest, min(_usable_cores(), _MAX_WORKERS) * _WORTH_A_PROCESS))
    workers, rest = len(first) // _WORTH_A_PROCESS, chain(first, rest)
    if workers < 2:
        yield from map(work, rest)
        return
    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor

    global _work
    _work = work
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _follow_parent)
    try:
        # Only a few chunks are under way, so that a slow reader does not make results pile up.
        under_way: deque[Future[list[Output]]] = deque()
        while chunk := list(islice(rest, _CHUNK)):
            under_way.append(pool.submit(_run_chunk, chunk))
            if len(under_way) > 2 * workers:
                yield from under_way.popleft().result()
        while under_way:
            yield from under_way.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _usable_cores() -> int:
    """Forking is safe only on Linux and from a single thread; spawning costs more than it saves."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1


def _follow_parent() -> None:
    """Ctrl+C is the parent's to answer, and a worker ends with it even after SIGKILL."""
    import signal
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _run_chunk(chunk: list[Any]) -> list[Any]:
    return list(map(_work, chunk))
