"""Asking memory backends in a process of their own, which is killed at a deadline.

A thread would not do. Importing a client or loading the sentence model cannot be interrupted,
and a library's own threads keep Python from exiting.
"""

import multiprocessing
import os
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memhooks_engine.core.errors import EngineError
from memhooks_engine.recall.connections import Connection
from memhooks_engine.recall.interface import Answer, BackendError, RecallRequest


class Search(NamedTuple):
    """A request, and the repository whose backend is to answer it."""

    root: str
    connection: Connection
    request: RecallRequest


class Found(NamedTuple):
    source: str  # the backend, in words
    answer: Answer


def search_until(deadline: float, searches: Sequence[Search]) -> list[Found]:
    """Answer all searches by `deadline`, a `time.monotonic()`. Raises BackendError otherwise."""
    seconds = deadline - time.monotonic()
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(
        target=_search_and_send, args=(searches, seconds, sender.send), daemon=True
    )
    with receiver:
        with sender:
            process.start()
        try:
            if not receiver.poll(max(deadline - time.monotonic(), 0)):
                raise BackendError("the memory backend did not answer in time")
            outcome: list[Found] | str = receiver.recv()
        except EOFError:
            raise BackendError("the search failed; `memhooks recall` may say why") from None
        finally:
            process.kill()
            process.join()
    if isinstance(outcome, str):
        raise BackendError(outcome)
    return outcome


def _search_and_send(
    searches: Sequence[Search], seconds: float, send: Callable[[list[Found] | str], None]
) -> None:
    """The process's work: it sends the answers, or the message of a failure."""
    # What a library prints would spoil the agent's reply, or put a key into the agent's log.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for standard_stream in (1, 2):
        os.dup2(nowhere, standard_stream)
    # Only those who have turned memories on pay for these imports.
    from memhooks_engine.recall.registry import open_backend
    from memhooks_engine.recall.runner import RecallRunner

    found: dict[tuple[str, RecallRequest], Found] = {}
    try:
        for root, connection in {each.root: each.connection for each in searches}.items():
            backend = open_backend(connection, root)
            requests = [each.request for each in searches if each.root == root]
            # The limit ends this process too, should the one that would kill it be gone.
            answers = RecallRunner(backend).ask_all(requests, seconds=seconds)
            for request, answer in zip(requests, answers, strict=True):
                found[root, request] = Found(backend.source, answer)
    except EngineError as error:
        send(str(error))
    else:
        send([found[each.root, each.request] for each in searches])
