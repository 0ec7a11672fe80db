"""Locate the user's state and cache folders.

Every tool call of an agent asks for them, so this module imports next to nothing.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


def state_path() -> str:
    return os.environ.get("MEMHOOKS_STATE_DIR") or _place("state", "~/.local/state")


def cache_path() -> str:
    return _place("cache", "~/.cache")


def _place(kind: Literal["state", "cache"], usual: str) -> str:
    base = os.environ.get(f"XDG_{kind.upper()}_HOME") or os.path.expanduser(usual)
    if sys.platform == "linux" and os.path.isabs(base):  # as platformdirs would say, slowly
        return os.path.join(base, "memhooks-tui")
    from memhooks_engine.core.settings import user_folder

    return str(user_folder(kind))
