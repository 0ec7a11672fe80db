"""The memory backend of a running app: the user's connected one, or else the local store."""

import contextlib
import threading
from collections.abc import Sequence

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.roots import git_root
from memhooks_engine.live.failures import record
from memhooks_engine.live.pacing import Pace
from memhooks_engine.live.store import LiveStore
from memhooks_engine.memories.reading.locations import NoStore, default_store, find_store
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.recall.connections import Connection, read_connection, settings_as_text
from memhooks_engine.recall.interface import Answer, BackendError, RecallRequest
from memhooks_engine.recall.local import LocalBackend, none_recallable
from memhooks_engine.recall.runner import RecallRunner, open_backend
from memhooks_engine.similarity.model import Progress, unreported


class LiveRecall:
    """Asks one backend for all screens, so that they share its answers and its failure.

    After a failure nothing is asked until `try_again`, so a backend that is down fails once.
    Only `prepare` and `ask_all` wait; the rest is for the interface's thread.
    """

    def __init__(self, root: str, named_store: str, pace: Pace) -> None:
        self.store: LiveStore | None = None  # opened on first use
        self._root = root
        self._named_store = named_store
        self._pace = pace
        self.connection = Connection()
        self._settings: str | None = None  # their text, when the backend was chosen
        # A screen may still show a store that was left, so all are followed until the end.
        self._stores: dict[tuple[str, bool], LiveStore] = {}
        self._remote: RecallRunner | None = None
        self._failure: EngineError | None = None
        self._failed_store: Store | None = None  # the local store as it was at the failure
        self._preparing = threading.Lock()
        self._stopped = False

    @property
    def is_remote(self) -> bool:
        return self._remote is not None

    @property
    def source(self) -> str:
        """Where the memories come from, for people."""
        return self._remote.backend.source if self._remote else LocalBackend.source

    @property
    def failure(self) -> EngineError | None:
        """Why nothing can be asked. A local store's failure ends when its files change."""
        if self._failed_store and self.store and self.store.latest is not self._failed_store:
            return None
        return self._failure

    def open_store(self) -> LiveStore:
        """The local store, which is read in the background from now on. Raises NoStore."""
        self.connect()
        if not self.store:
            named = self._named_store or self.connection.local_folder
            path = find_store(self._root, named)
            was_named = bool(named) or path != default_store()
            if (path, was_named) not in self._stores:
                store = LiveStore(path, git_root(self._root), self._pace, was_named)
                store.scan()
                self._stores[path, was_named] = store
            self.store = self._stores[path, was_named]
            if isinstance(self._failure, NoStore):
                self._failure = None
        return self.store

    def connect(self) -> None:
        """Choose the backend from the user's settings, if they are new. This contacts nothing."""
        settings = ""
        with contextlib.suppress(EngineError):  # `read_connection` reports it.
            settings = settings_as_text()
        if settings == self._settings:
            return
        self._settings = settings
        self._failure = None
        self._failed_store = None
        try:
            connection = Connection() if self._named_store else read_connection(self._root)
            if connection != self.connection:
                self.connection = connection
                self._remote = None
                self.store = None
            if connection.backend == "local":
                self.open_store()
            elif not self._remote:
                self._remote = RecallRunner(open_backend(connection, self._root))
        except EngineError as error:
            self._failure = error

    def try_again(self) -> None:
        """Forget the failure, and read the settings again."""
        if self.store and self.store.failures:
            self.store.scan()
        self._settings = None
        self.connect()

    def reconnect(self) -> None:
        """Leave the present store, even a named one, for the one that the user's settings name."""
        self.store = None
        self._named_store = ""
        self.try_again()

    def forget(self) -> None:
        """Drop a remote backend's answers too, since its memories may have changed."""
        if self._remote:
            self._remote.forget()
        self.try_again()

    def stop(self) -> None:
        """End all background work, since the app is ending."""
        self._stopped = True
        for store in self._stores.values():
            store.stop()

    def known(self, request: RecallRequest) -> Answer | None:
        """The answer, if it was given already and still holds."""
        if self._remote:
            return self._remote.cached(request)
        return self.store.cached(request) if self.store else None

    def prepare(self) -> None:
        """Let the local store search by meaning, if it can. The first time, this is slow."""
        store = self.store
        if store and not self._remote and not self.failure:
            with self._preparing:
                try:
                    store.use_model(self._yield_to_ui)
                except Exception as error:
                    raise self._keep_failure(error) from None

    def ask_all(
        self, requests: Sequence[RecallRequest], progress: Progress = unreported
    ) -> list[Answer]:
        """Answer all requests, or raise `failure`."""

        def report(done: int, total: int) -> None:
            self._yield_to_ui()
            progress(done, total)

        if failure := self.failure:
            raise failure
        connection = self.connection
        try:
            return (self._remote or self._local_runner()).ask_all(requests, report)
        except Exception as error:
            if connection != self.connection:  # That failure says nothing of the new backend.
                raise EngineError("the memory store was changed meanwhile") from None
            raise self._keep_failure(error) from None

    def _local_runner(self) -> RecallRunner:
        assert self.store, "`connect` opens it, or fails"
        if not self.store.has_recallable():
            raise NoStore(none_recallable(self.store.path))
        return self.store.runner()

    def _yield_to_ui(self) -> None:
        if self._stopped:
            raise EngineError("the app has ended")
        self._pace.yield_to_ui()

    def _keep_failure(self, error: Exception) -> EngineError:
        """Turn an error into the failure that all screens show."""
        if isinstance(error, EngineError):
            failure = error
        elif self._stopped:  # Work that the app's end cuts short is not worth a log entry.
            failure = BackendError(f"{self.source} failed ({type(error).__name__})")
        else:
            failure = BackendError(record(error))
        self._failed_store = self.store.latest if self.store and not self._remote else None
        self._failure = failure
        return failure
