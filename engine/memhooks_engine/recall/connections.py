"""The user's own settings on recall: which backend each repository is connected to."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path

from memhooks_engine.core.settings import user_folder


@dataclass(frozen=True)
class Connection:
    """One repository's entry in the settings."""

    backend: str = "local"
    memories_for_agents: bool = False  # whether `memhooks context` sends the memories themselves


def settings_file() -> Path:
    return user_folder("config") / "backends.toml"


def read_connection(root: str) -> Connection:
    """The connection of the repository at `root`. Without an entry, it is the local store."""
    if not settings_file().exists():
        return Connection()
    entries = tomllib.loads(settings_file().read_text("utf-8-sig"))
    return Connection(**entries.get(os.path.realpath(root), {}))
