"""The backends that there are, and opening the one that a repository is connected to."""

from memhooks_engine.recall.connections import Connection
from memhooks_engine.recall.interface import Backend
from memhooks_engine.recall.local import StoreFolder


def open_backend(connection: Connection, root: str, memories: str = "") -> Backend:
    """The backend of a connection. Naming a folder of `memories` chooses the local store."""
    return StoreFolder(root, memories)
