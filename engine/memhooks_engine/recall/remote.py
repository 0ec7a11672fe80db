"""The base of Hindsight and Mem0: what may be sent, the user's key, and hooks' settings."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.extras import install_command
from memhooks_engine.core.values import Value, is_mapping, mapping_or_empty
from memhooks_engine.recall.connections import Connection
from memhooks_engine.recall.interface import (
    BackendError,
    NotAllowed,
    Ranking,
    RecalledMemory,
    RecallRequest,
)

MAX_REPLY_BYTES = 1024 * 1024
_KEY_MARK = "[your key]"

Search = TypeVar("Search")


class HookSettings:
    """The settings that hooks give one backend, with a note of each that cannot be honoured."""

    def __init__(self, request: RecallRequest, backend: str) -> None:
        self._backend = backend
        self._notes: list[str] = []
        given = request.settings.get(backend)
        if given is not None and not is_mapping(given):
            self._notes.append(f"`backends.{backend}` is ignored: it is no mapping")
        self._unread = dict(mapping_or_empty(given))

    def take(self, key: str) -> Value:
        """A setting's value, or None. The caller honours it, or refuses the request."""
        return self._unread.pop(key, None)

    def take_if(self, key: str, is_usable: Callable[[Value], object], otherwise: str) -> Value:
        """A setting's value if it is usable. If not, it is noted with the reason `otherwise`."""
        value = self.take(key)
        if value is None or is_usable(value):
            return value
        self._notes.append(self._ignored(key, otherwise))
        return None

    def unhonoured(self) -> tuple[str, ...]:
        """The notes so far, and one for each setting that nobody took."""
        why = "this backend's search has no such option"
        return (*self._notes, *(self._ignored(key, why) for key in self._unread))

    def _ignored(self, key: str, why: str) -> str:
        name = quoted(f"{self._backend}.{key}")
        return f"{name} is ignored: {why}"


class RemoteBackend(ABC, Generic[Search]):
    """A backend that cues may leave this machine for. `Search` is what it needs for one search."""

    name: str
    concurrency = 8

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.timeout: float | None = connection.timeout

    @property
    @abstractmethod
    def source(self) -> str:
        """Where its memories come from, for people."""

    @abstractmethod
    def translate(self, query: str, settings: HookSettings) -> Search:
        """Narrow the user's own search by a hook's settings. Raises NotAllowed if they widen it."""

    @abstractmethod
    def send(self, search: Search) -> Ranking:
        """Make one search. Raises BackendError, which never quotes a reply: that may hold a key."""

    def prepare(self, request: RecallRequest) -> tuple[Search, tuple[str, ...]]:
        """The search for a request and the settings that it ignores, without sending anything."""
        if request.plan_has_errors:  # The part that could not be read may be its sensitivity.
            raise NotAllowed("its plan has errors")
        for label in request.sensitivities:
            if label not in self.connection.sensitivities:
                raise NotAllowed(
                    f"you have not allowed the sensitivity {quoted(label)}; "
                    f"`memhooks setup {self.name} --sensitivity LABEL` does"
                )
        settings = HookSettings(request, self.name)
        search = self.translate(request.query, settings)
        return search, settings.unhonoured()

    def search(self, request: RecallRequest) -> Ranking:
        search, unhonoured = self.prepare(request)
        try:
            ranking = self.send(search)
            memories = [self._fit_to_show(memory) for memory in ranking.memories]
        except EngineError:
            raise
        except Exception as error:  # A client's own words may quote the key or a memory.
            raise BackendError(f"{self.source} failed ({type(error).__name__})") from None
        return ranking._replace(memories=memories, unhonoured=(*unhonoured, *ranking.unhonoured))

    def _fit_to_show(self, memory: RecalledMemory) -> RecalledMemory:
        """A memory without the user's key in it, and with a score that JSON can hold."""
        if key := self.key():
            memory = memory._replace(
                id=memory.id.replace(key, _KEY_MARK), text=memory.text.replace(key, _KEY_MARK)
            )
        if memory.score is not None and not math.isfinite(memory.score):
            memory = memory._replace(score=None)
        return memory

    def key(self) -> str | None:
        """The key in the variable that the user named; None if they named none."""
        variable = self.connection.key_variable
        if not variable:
            return None
        key = os.environ.get(variable, "").strip()
        if not key:
            raise BackendError(f"{variable} is not set; it must hold the key for {self.source}")
        if not (key.isascii() and key.isprintable()):
            raise BackendError(f"{variable} holds a character that no key has")
        return key

    def not_installed(self) -> BackendError:
        """The failure for a client that cannot be imported."""
        advice = f"run `{install_command(self.name)}`"
        return BackendError(f"{self.source} needs memhooks-tui's extra `{self.name}`; {advice}")


def http_failure(connection: Connection, server: str, status: int) -> BackendError:
    """The failure for an HTTP status other than 200."""
    if status in (401, 403) and connection.key_variable:
        problem = f"refused the key in {connection.key_variable}"
    elif status in (401, 403):
        command = f"`memhooks setup {connection.backend} --key-variable NAME`"
        problem = f"refused the request; if it needs a key, {command} names its variable"
    elif 300 <= status < 400:
        problem = "answered with a redirect, which is never followed; connect its real address"
    elif status in (429, 503):
        problem = "is busy; try again later"
    else:
        problem = "failed"
    return BackendError(f"{server} {problem} (HTTP {status})")
