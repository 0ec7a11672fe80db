"""Opens the backend that a repository is connected to."""

import os

from memhooks_engine.recall.connections import Connection
from memhooks_engine.recall.hindsight import HindsightBackend
from memhooks_engine.recall.interface import Backend
from memhooks_engine.recall.local import StoreFolder
from memhooks_engine.recall.mem0 import Mem0Backend


def open_backend(connection: Connection, root: str, memories: str = "") -> Backend:
    """The backend of a connection. Naming a folder of `memories` chooses the local store."""
    match "local" if memories else connection.backend:
        case "hindsight":
            return HindsightBackend(connection)
        case "mem0":
            return Mem0Backend(connection, root)
        case _:
            return StoreFolder(root, memories or os.path.expanduser(connection.folder))
