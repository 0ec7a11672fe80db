"""A forked process that maps one function over the chunks that it is sent.

`ProcessPoolExecutor` takes 25 ms more to import, start and stop, an eighth of many a job.
"""

import contextlib
import os
import pickle
import signal
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import BinaryIO, Generic, TypeVar

from memhooks_engine.core.errors import EngineError

Input = TypeVar("Input")
Output = TypeVar("Output")

_LOST = "a worker process was killed, perhaps for want of memory"


class Worker(Generic[Input, Output]):
    def __init__(self, work: Callable[[Input], Output]) -> None:
        (chunks, self._chunks), (self._results, results) = _pipe(), _pipe()
        self._process = os.fork()
        if not self._process:
            try:
                self._chunks.close()
                _serve(work, chunks, results)
            finally:
                os._exit(1)  # The rest of the program is the parent's to run.
        chunks.close()
        results.close()

    def send(self, chunk: list[Input]) -> None:
        try:
            _send(self._chunks, pickle.dumps(chunk))
        except BrokenPipeError:
            raise EngineError(_LOST) from None

    def results(self) -> list[Output]:
        """Of the oldest chunk. Raises what the work raised."""
        try:
            answer: list[Output] | Exception = pickle.load(self._results)
        except (EOFError, pickle.UnpicklingError):
            raise EngineError(_LOST) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        with contextlib.suppress(OSError):  # The calling program may reap its children itself.
            os.kill(self._process, signal.SIGKILL)
            os.waitpid(self._process, 0)
        for pipe in (self._chunks, self._results):
            with contextlib.suppress(BrokenPipeError):
                pipe.close()


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    source, sink = os.pipe()
    return open(source, "rb"), open(sink, "wb")


def _send(pipe: BinaryIO, data: bytes) -> None:
    pipe.write(data)
    pipe.flush()


def _serve(work: Callable[[Input], Output], chunks: BinaryIO, results: BinaryIO) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    waiting: SimpleQueue[list[Input]] = SimpleQueue()

    def listen() -> None:
        """So the parent never waits to send, and a worker ends with it even after SIGKILL."""
        try:
            while True:
                waiting.put(pickle.load(chunks))
        finally:
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer = pickle.dumps(list(map(work, waiting.get())))
        except Exception as error:
            answer = _pickled(error)
        _send(results, answer)


def _pickled(error: Exception) -> bytes:
    import traceback

    trace = f"In a worker:\n{traceback.format_exc()}"
    error.add_note(trace)
    try:
        pickle.loads(data := pickle.dumps(error))
    except Exception:  # Not every library's errors can make the trip.
        return pickle.dumps(RuntimeError(trace))
    return data
