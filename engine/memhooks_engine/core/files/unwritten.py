"""Edits that could not be written, kept in the state folder for their author to fetch."""

import tempfile
from pathlib import Path

from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.state import state_path


def keep(name: str, content: bytes) -> str:
    """Store an edit of the file `name`, and say where it is."""
    try:
        folder = Path(state_path(), "unwritten")
        folder.mkdir(parents=True, exist_ok=True)
        path = Path(tempfile.mkdtemp(prefix="edit-", dir=folder), name)
        path.write_bytes(content)
    except OSError as error:
        return f"your edit of {name} could not be kept: {reason(error)}"
    except EngineError as error:
        return f"your edit of {name} could not be kept: {error}"
    return f"your edit is kept in {path}"
