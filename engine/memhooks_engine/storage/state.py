"""Where the state folder is. Every tool call of an agent asks, so this imports next to nothing."""

import os
import sys


def state_path() -> str:
    if configured := os.environ.get("MEMHOOKS_STATE_DIR"):
        return configured
    base = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    if sys.platform == "linux" and os.path.isabs(base):  # as platformdirs would say, slowly
        return os.path.join(base, "memhooks-tui")
    from memhooks_engine.settings import user_folder

    return str(user_folder("state"))
