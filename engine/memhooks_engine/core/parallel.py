"""Spread a large job over the machine's cores."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from memhooks_engine.core.errors import EngineError

Input = TypeVar("Input")
Output = TypeVar("Output")

_WORTH_A_POOL = 400  # inputs; fewer are done by the time that a pool has started
_MAX_WORKERS = 4
_CHUNK_SIZE = 100
_CHUNKS_AHEAD = 3  # for each worker; few, so that a slow reader does not make results pile up

_work: Callable[[Any], Any]  # set in each worker


def parallel_map(work: Callable[[Input], Output], inputs: Iterable[Input]) -> Iterator[Output]:
    """Like `map`, in a pool of processes if there are many inputs.

    The workers are forked, so inputs and results must be picklable, but `work` need not be.
    """
    remaining = iter(inputs)
    first = list(islice(remaining, _WORTH_A_POOL))
    workers = min(_usable_cores(), _MAX_WORKERS)
    if len(first) < _WORTH_A_POOL or workers < 2:
        yield from map(work, chain(first, remaining))
    else:
        yield from _map_in_pool(work, chain(first, remaining), workers)


def _usable_cores() -> int:
    """Forking is safe only on Linux and from a single thread; spawning costs more than it saves."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1


def _map_in_pool(
    work: Callable[[Input], Output], inputs: Iterator[Input], workers: int
) -> Iterator[Output]:
    # Most runs need no pool, and importing it takes as long as checking a hundred hooks.
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    other_children = set(multiprocessing.active_children())
    try:
        fork = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(workers, fork, initializer=_start_worker, initargs=(work,))
        pending: deque[Future[list[Output]]] = deque([pool.submit(_run_chunk, [])])  # It forks.
    except (OSError, RuntimeError, AssertionError):
        # The system allows no more processes or semaphores, or the caller is a daemon process.
        for child in set(multiprocessing.active_children()) - other_children:
            child.kill()
        yield from map(work, inputs)
        return
    try:
        while chunk := list(islice(inputs, _CHUNK_SIZE)):
            pending.append(pool.submit(_run_chunk, chunk))
            if len(pending) > _CHUNKS_AHEAD * workers:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor:
        raise EngineError("a worker process was killed, perhaps for want of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """End this worker when its parent ends. A pool's workers would outlive a killed parent."""
    import multiprocessing

    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)  # `sys.exit` would end only this thread.


def _run_chunk(chunk: list[Any]) -> list[Any]:
    return [_work(item) for item in chunk]
