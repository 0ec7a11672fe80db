"""Asks a backend in a process of its own, which is killed at a deadline.

A thread would not do. Importing a client or loading the sentence model cannot be interrupted,
and a library's own threads keep Python from exiting.
"""

import multiprocessing
import os
from collections.abc import Callable, Sequence

from memhooks_engine.core.errors import EngineError
from memhooks_engine.recall.connections import Connection
from memhooks_engine.recall.interface import Answer, BackendError, RecallRequest
from memhooks_engine.recall.runner import RecallRunner, open_backend


def ask_in_process(
    connection: Connection, root: str, requests: Sequence[RecallRequest], seconds: float
) -> list[Answer]:
    """Answer all requests within `seconds`. Raises TimeoutError, or BackendError."""
    # Where Python starts a child afresh, as on macOS, the child would import modules from the
    # working folder. That is the repository, whose code must never run.
    os.environ["PYTHONSAFEPATH"] = "1"
    receiver, sender = multiprocessing.Pipe(duplex=False)
    arguments = (connection, root, requests, seconds, sender.send)
    child = multiprocessing.Process(target=_ask_and_send, args=arguments, daemon=True)
    with receiver:
        with sender:
            child.start()
        try:
            if not receiver.poll(max(seconds, 0)):
                raise TimeoutError
            outcome: list[Answer] | str = receiver.recv()
        except EOFError:
            raise BackendError("the search failed; `memhooks recall` may say why") from None
        finally:
            child.kill()
            child.join()
    if isinstance(outcome, str):
        raise BackendError(outcome)
    return outcome


def _ask_and_send(
    connection: Connection,
    root: str,
    requests: Sequence[RecallRequest],
    seconds: float,
    send: Callable[[list[Answer] | str], None],
) -> None:
    """The child's work: it sends the answers, or the message of a failure."""
    # What a library prints would spoil an agent's reply, or put a key into the agent's log.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for standard_stream in (1, 2):
        os.dup2(nowhere, standard_stream)
    runner = RecallRunner(open_backend(connection, root))
    try:
        # The parent ends this process at the deadline. This later limit is for an orphan.
        send(runner.ask_all(requests, seconds=seconds + 1))
    except EngineError as error:
        send(str(error))
