"""Spreading a large job over the machine's cores."""

import contextlib
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, cycle, islice
from typing import TypeVar

Input = TypeVar("Input")
Output = TypeVar("Output")

_WORTH_A_PROCESS = 100
_MAX_WORKERS = 4
_CHUNK = 50
_UNDER_WAY = 3  # chunks for each worker; few, so that a slow reader does not make results pile up


def parallel_map(work: Callable[[Input], Output], inputs: Iterable[Input]) -> Iterator[Output]:
    """Like `map`. Workers are forked, so only inputs and results have to be picklable.

    They start before `inputs` has ended, and so overlap with a walk that produces them.
    """
    rest = iter(inputs)
    first = list(islice(rest, _MAX_WORKERS * _WORTH_A_PROCESS))
    count, rest = len(first) // _WORTH_A_PROCESS, chain(first, rest)
    if count < 2 or (count := min(count, _usable_cores())) < 2:
        yield from map(work, rest)
        return
    from memhooks_engine.core.worker import Worker

    with contextlib.ExitStack() as stack:
        workers = []
        with contextlib.suppress(OSError):  # A limit on processes or memory only costs time.
            for _ in range(count):
                workers.append(stack.enter_context(contextlib.closing(Worker(work))))
        if not workers:
            yield from map(work, rest)
        under_way: deque[Worker[Input, Output]] = deque()
        for worker in cycle(workers):
            if not (chunk := list(islice(rest, _CHUNK))):
                break
            worker.send(chunk)
            under_way.append(worker)
            if len(under_way) >= _UNDER_WAY * count:
                yield from under_way.popleft().results()
        for worker in under_way:
            yield from worker.results()


def _usable_cores() -> int:
    """Forking is safe only on Linux and from a single thread; spawning costs more than it saves."""
    import threading

    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1
