"""The Mem0 backend: a Qdrant folder on this machine, searched by Mem0's own `Memory`."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.settings import user_folder
from memhooks_engine.core.values import Fields, is_number, mapping_or_empty, text_or_empty
from memhooks_engine.recall import mem0_filters
from memhooks_engine.recall.connections import Connection, require_safe_address
from memhooks_engine.recall.interface import LIMIT, BackendError, Ranking, RecalledMemory
from memhooks_engine.recall.remote import (
    MAX_REPLY_BYTES,
    HookSettings,
    RemoteBackend,
    finite_or_none,
)

_MAX_RESULTS = 20  # Mem0's own default
_DEFAULT_THRESHOLD = 0.1  # likewise


class Mem0Search(NamedTuple):
    """One search, in Mem0's terms."""

    query: str
    filters: Fields
    top_k: int
    threshold: float
    rerank: bool


class Mem0Backend(RemoteBackend[Mem0Search]):
    """Searches the store that a Mem0 configuration names. Its embedder may be a remote service."""

    name = "mem0"

    def __init__(self, connection: Connection, root: str) -> None:
        super().__init__(connection)
        self._root = root
        self._lock = threading.Lock()
        self._memory: Any = None
        self._searches = 0

    @property
    def source(self) -> str:
        filters = ", ".join(f"{name}={value}" for name, value in self.connection.filters.items())
        return f"Mem0 ({filters})"

    def translate(self, query: str, settings: HookSettings) -> Mem0Search:
        filters = mem0_filters.narrowed(self.connection.filters, settings.take("filters"))
        top_k = settings.take_if(
            "top_k",
            lambda value: type(value) is int and 0 < value <= _MAX_RESULTS,
            f"a hook may choose 1 to {_MAX_RESULTS}",
        )
        threshold = settings.take_if(
            "threshold", lambda value: is_number(value) and 0 <= value <= 1, "it must be 0 to 1"
        )
        rerank = settings.take_if(
            "rerank", lambda value: isinstance(value, bool), "it must be true or false"
        )
        settings.take_if("enable_graph", lambda value: value is False, "a local Mem0 has no graph")
        return Mem0Search(
            query,
            filters,
            top_k if isinstance(top_k, int) else LIMIT,
            threshold if is_number(threshold) else _DEFAULT_THRESHOLD,
            bool(rerank),
        )

    def send(self, search: Mem0Search) -> Ranking:
        with self._opened() as memory:
            try:
                results = memory.search(
                    search.query,
                    filters=search.filters,
                    top_k=_MAX_RESULTS,  # more than are kept, since exclusions may take some
                    threshold=search.threshold,
                    rerank=search.rerank,
                )["results"]
            except Exception as error:  # Mem0 passes on whatever its embedder and store raise.
                raise self._search_failure(error) from None
            unhonoured: tuple[str, ...] = ()
            if search.rerank and not memory.reranker:
                unhonoured = ("`mem0.rerank` is ignored: your Mem0 has no reranker",)
        memories = [
            RecalledMemory(result["id"], result["memory"], finite_or_none(result.get("score")))
            for result in results
        ]
        return Ranking(memories, "Mem0", unhonoured, search.top_k)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[Any]:
        """Mem0's `Memory`, open only while searches run: it locks other programs out."""
        with self._lock:
            if not self._searches:
                self._memory = self._open()
            self._searches += 1
        try:
            yield self._memory
        finally:
            with self._lock:
                self._searches -= 1
                if not self._searches:
                    _close(self._memory)

    def _open(self) -> Any:
        config = self._read_config()
        store = mapping_or_empty(mapping_or_empty(config["vector_store"])["config"])
        folder = text_or_empty(store["path"])
        _quieten_mem0()
        try:
            # They take seconds to import, so only a search pays for them.
            from mem0 import Memory
            from qdrant_client import QdrantClient
        except ImportError:
            raise self.not_installed() from None
        try:
            # Mem0 would create a missing collection, and then find nothing in it.
            collection = str(store.get("collection_name", "mem0"))
            with contextlib.closing(QdrantClient(path=folder)) as client:
                if not client.collection_exists(collection):
                    raise BackendError(f"{folder} has no collection {quoted(collection)}")
            memory = Memory.from_config(config)
        except BackendError:
            raise
        except Exception as error:
            raise self._start_failure(error, folder) from None
        try:
            self._restrict_embedder(memory.embedding_model)
        except EngineError as error:
            _close(memory)
            raise BackendError(f"Mem0's embedder: {error}") from None
        return memory

    def _read_config(self) -> Fields:
        """The user's configuration, without the parts that only writing needs."""
        path = Path(self.connection.config).expanduser()
        if not mem0_filters.has_id(self.connection.filters):
            raise BackendError("Mem0 needs a filter on user_id, agent_id or run_id")
        if any(place.is_relative_to(self._root) for place in (path, path.resolve())):
            raise BackendError(f"{path} is in the repository, which must not choose where cues go")
        try:
            given = mapping_or_empty(json.loads(path.read_bytes()))
        except OSError as error:
            raise BackendError(f"{path}: {reason(error)}") from None
        except ValueError as error:
            raise BackendError(f"{path} is not JSON: {error}") from None
        vector_store = mapping_or_empty(given.get("vector_store"))
        store = mapping_or_empty(vector_store.get("config"))
        folder = Path(text_or_empty(store.get("path")))
        is_server = any(store.get(key) for key in ("host", "url", "api_key"))
        if vector_store.get("provider", "qdrant") != "qdrant" or is_server:
            raise BackendError(f"{path}: the only `vector_store` that works is a Qdrant folder")
        if not folder.is_absolute():
            raise BackendError(f"{path}: `vector_store.config.path` must be an absolute path")
        if not (folder / "meta.json").is_file():  # Qdrant would start a new store there.
            raise BackendError(f"there is no Mem0 store at {folder}")
        embedder = mapping_or_empty(given.get("embedder"))
        if key := self.key():
            with_key = {**mapping_or_empty(embedder.get("config")), "api_key": key}
            embedder = {**embedder, "config": with_key}
        return {
            "vector_store": vector_store,
            "embedder": embedder,
            "reranker": given.get("reranker"),
            "history_db_path": ":memory:",
            # Mem0 does not start without a language model, but a search never calls it.
            "llm": {"provider": "openai", "config": {"api_key": "unused"}},
        }

    def _restrict_embedder(self, embedder: Any) -> None:
        """Give an embedder that speaks OpenAI's API no redirects, proxies or retries."""
        import openai

        client = getattr(embedder, "client", None)
        if isinstance(client, openai.OpenAI):
            require_safe_address(str(client.base_url))
            transport = openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=False, event_hooks={"response": [_refuse_huge]}
            )
            embedder.client = client.with_options(
                max_retries=0, timeout=self.connection.timeout, http_client=transport
            )

    def _start_failure(self, error: Exception, folder: str) -> BackendError:
        """Name the kind of a failure. Its own words may quote the configuration, keys included."""
        import openai

        if "already accessed" in str(error):
            return BackendError(f"another program has the Mem0 store at {folder} open")
        if isinstance(error, openai.OpenAIError):
            advice = "`memhooks setup mem0 --key-variable NAME` names its variable"
            return BackendError(f"Mem0's embedder needs a key; {advice}")
        if isinstance(error, ImportError):
            return BackendError(f"a package that {self.connection.config} needs is not installed")
        kind = type(error).__name__
        return BackendError(f"Mem0 does not start with {self.connection.config} ({kind})")

    def _search_failure(self, error: Exception) -> BackendError:
        import openai

        for cause in (error, error.__cause__):
            if isinstance(cause, BackendError):
                return cause
        if isinstance(error, openai.APIStatusError):
            return self.status_failure("Mem0's embedder", error.status_code)
        if isinstance(error, openai.APITimeoutError):
            return BackendError.too_slow(self.source, self.connection.timeout)
        if isinstance(error, openai.APIConnectionError):
            return BackendError(f"Mem0's embedder cannot be reached at {error.request.url}")
        return BackendError(
            f"Mem0's search failed ({type(error).__name__}); "
            "its embedder must answer with vectors like those in the store"
        )


def _quieten_mem0() -> None:
    """Before Mem0 is imported: no telemetry, no `.env` files, no `~/.mem0` and no log lines."""
    os.environ.update(
        MEM0_TELEMETRY="False",
        PYTHON_DOTENV_DISABLED="1",
        MEM0_DIR=str(user_folder("cache") / "mem0"),
    )
    logging.getLogger("mem0").setLevel(logging.CRITICAL)


def _refuse_huge(response: Any) -> None:
    if int(response.headers.get("content-length", 0)) > MAX_REPLY_BYTES:
        raise BackendError("Mem0's embedder gave an answer of more than 1 MiB")


def _close(memory: Any) -> None:
    memory.vector_store.client.close()
    memory.close()
