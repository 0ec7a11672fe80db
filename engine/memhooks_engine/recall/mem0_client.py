"""Opens Mem0's official `Memory` from the user's configuration, for searching only.

No message here quotes a library's error, which may repeat the configuration and its keys.
"""

import contextlib
import json
import math
import threading
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openai
import pydantic
from mem0 import Memory
from mem0.configs.base import MemoryConfig

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.values import Fields, is_mapping, mapping_or_empty
from memhooks_engine.recall.connections import Connection, require_safe_address
from memhooks_engine.recall.interface import BackendError
from memhooks_engine.recall.remote import MAX_REPLY_BYTES, http_failure

_SUPPORTED_STORES = "the `vector_store` must be pgvector or a Qdrant folder"

# By the path of its configuration, each open `Memory` and the number of searches that use it.
_open_memories: dict[str, Memory] = {}
_searches: Counter[str] = Counter()
_lock = threading.Lock()


@contextlib.contextmanager
def shared_memory(connection: Connection, root: str, key: str | None) -> Iterator[Memory]:
    """A `Memory` that stays open only while searches run: a Qdrant folder admits one user."""
    path = connection.config
    with _lock:
        if not _searches[path]:
            _open_memories[path] = _open(connection, root, key)
        _searches[path] += 1
    try:
        yield _open_memories[path]
    finally:
        with _lock:
            _searches[path] -= 1
            if not _searches[path]:
                _close(_open_memories.pop(path))


def _open(connection: Connection, root: str, key: str | None) -> Memory:
    path = Path(connection.config).expanduser()
    settings = _read_settings(path, root, key)
    try:
        config = MemoryConfig(**settings)
        # Mem0 would create a missing store or collection, and then find nothing in it.
        if config.vector_store.provider == "pgvector":
            _require_table(config.vector_store.config, connection.timeout)
        else:
            _require_folder(config.vector_store.config, path)
        memory = Memory(config)
    except BackendError:
        raise
    except Exception as error:
        raise _start_failure(error, path) from None
    try:
        _restrict_embedder(memory.embedding_model, connection.timeout)
    except EngineError as error:
        _close(memory)
        raise BackendError(f"Mem0's embedder: {error}") from None
    return memory


def _close(memory: Memory) -> None:
    if memory.config.vector_store.provider == "pgvector":
        memory.vector_store.connection_pool.close()
    else:
        memory.vector_store.client.close()
    memory.close()


def _read_settings(path: Path, root: str, key: str | None) -> Fields:
    """The user's configuration, without the parts that only writing needs."""
    if path.is_relative_to(root) or path.resolve().is_relative_to(root):
        raise BackendError(f"{path} is in the repository, which must not choose where cues go")
    try:
        given = json.loads(path.read_bytes())
    except OSError as error:
        raise BackendError(f"{path}: {reason(error)}") from None
    except ValueError as error:
        raise BackendError(f"{path} is not JSON: {error}") from None
    if not is_mapping(given):
        raise BackendError(f"{path} must hold a JSON object")
    vector_store = mapping_or_empty(given.get("vector_store"))
    if vector_store.get("provider", "qdrant") not in ("qdrant", "pgvector"):
        raise BackendError(f"{path}: {_SUPPORTED_STORES}")
    embedder = mapping_or_empty(given.get("embedder"))
    if key:
        embedder["config"] = {**mapping_or_empty(embedder.get("config")), "api_key": key}
    return {
        "vector_store": vector_store,
        "embedder": embedder,
        "reranker": given.get("reranker"),
        "history_db_path": ":memory:",
        # Mem0 does not start without a language model, but a search never calls it.
        "llm": {"provider": "openai", "config": {"api_key": "unused"}},
    }


def _require_folder(store: Any, config_path: Path) -> None:
    """Raise unless Qdrant's settings name a folder that has their collection."""
    if store.host or store.url or store.api_key:
        raise BackendError(f"{config_path}: {_SUPPORTED_STORES}, not a Qdrant server")
    folder = Path(store.path)
    if not folder.is_absolute():
        raise BackendError(f"{config_path}: `vector_store.config.path` must be an absolute path")
    if not (folder / "meta.json").is_file():
        raise BackendError(f"there is no Mem0 store at {folder}")
    if not (folder / "collection" / store.collection_name).is_dir():
        raise BackendError(f"{folder} has no collection {quoted(store.collection_name)}")


def _require_table(store: Any, timeout: float) -> None:
    """Raise unless pgvector's settings name a database that answers and has their collection.

    Mem0 itself would try to connect for 30 seconds, and then give no cause.
    """
    try:
        import psycopg  # Only those who use pgvector have it.
        import psycopg_pool  # noqa: F401  (Mem0 needs both.)
    except ImportError:
        raise BackendError("Mem0 with pgvector needs `psycopg[binary,pool]` installed") from None
    fields = {"sslmode"}
    if not store.connection_string:
        fields |= {"host", "port", "dbname", "user", "password"}
    login = store.model_dump(include=fields, exclude_none=True)
    login["connect_timeout"] = math.ceil(timeout)
    query = "SELECT FROM pg_tables WHERE schemaname = 'public' AND tablename = %s"
    try:
        with psycopg.connect(store.connection_string or "", **login) as database:
            has_table = database.execute(query, [store.collection_name]).rowcount > 0
    except psycopg.OperationalError as error:
        if "FATAL" in str(error):  # The server's own word for a login that it refuses.
            raise BackendError("Mem0's database refused the user, password or `dbname`") from None
        raise BackendError("Mem0's database cannot be reached") from None
    if not has_table:
        raise BackendError(f"Mem0's database has no collection {quoted(store.collection_name)}")


def _restrict_embedder(embedder: Any, timeout: float) -> None:
    """Give an embedder that speaks OpenAI's API no redirects, proxies or retries."""
    client = getattr(embedder, "client", None)
    if isinstance(client, openai.OpenAI):
        require_safe_address(str(client.base_url))
        transport = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=False, event_hooks={"response": [_refuse_huge]}
        )
        embedder.client = client.with_options(max_retries=0, timeout=timeout, http_client=transport)


def _refuse_huge(response: Any) -> None:
    if int(response.headers.get("content-length", 0)) > MAX_REPLY_BYTES:
        raise BackendError("Mem0's embedder gave an answer of more than 1 MiB")


def _start_failure(error: Exception, config_path: Path) -> BackendError:
    if "already accessed" in str(error):
        return BackendError("another program has the Mem0 store open; a Qdrant folder admits one")
    if isinstance(error, openai.OpenAIError):
        advice = "`memhooks setup mem0 --key-variable NAME` names its variable"
        return BackendError(f"Mem0's embedder needs a key; {advice}")
    if isinstance(error, ImportError):
        # Mem0 raises its own ImportError while it handles the one that names the module.
        module = error.name or getattr(error.__context__, "name", None)
        package = quoted(module) if module else "a package"
        return BackendError(f"{config_path} needs {package}, which is not installed")
    if isinstance(error, pydantic.ValidationError):
        place = ".".join(map(str, error.errors()[0]["loc"]))
        return BackendError(f"{config_path}: Mem0 does not accept its {quoted(place)}")
    return BackendError(f"Mem0 does not start with {config_path} ({type(error).__name__})")


def search_failure(connection: Connection, error: Exception) -> BackendError:
    """Our message for an error that `Memory.search` raised."""
    embedder = "Mem0's embedder"
    for cause in (error, error.__cause__):
        if isinstance(cause, BackendError):
            return cause
    if isinstance(error, openai.APIStatusError):
        return http_failure(connection, embedder, error.status_code)
    if isinstance(error, openai.APITimeoutError):
        return BackendError.too_slow(embedder, connection.timeout)
    if isinstance(error, openai.APIConnectionError):
        return BackendError(f"{embedder} cannot be reached at {error.request.url}")
    return BackendError(
        f"Mem0's search failed ({type(error).__name__}); its embedder must answer with vectors "
        "like those in the store, and the store must be running and support the hook's filters"
    )
