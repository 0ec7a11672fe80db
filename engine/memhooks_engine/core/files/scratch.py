"""Files outside any repository: scratch copies, and edits that could not be written."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.reading import encode
from memhooks_engine.core.files.state import state_path


@contextlib.contextmanager
def scratch_folder(
    files: Mapping[str, str], in_use: Callable[[], bool] = lambda: False
) -> Iterator[Path]:
    """A private folder that holds `files`. It is left if it is still `in_use` at the end."""
    folder = Path(tempfile.mkdtemp(prefix="memhooks-")).resolve()
    try:
        for file, text in files.items():
            path = (folder / file).resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(encode(text))
        yield folder
    finally:
        if not in_use():
            shutil.rmtree(folder, ignore_errors=True)


def keep_unwritten(name: str, content: bytes) -> str:
    """Store an edit that could not be written in the state folder, and say where it is."""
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
