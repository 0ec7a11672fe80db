"""Files that are thrown away afterwards, outside any repository."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from memhooks_engine.core.files.reading import encode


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
