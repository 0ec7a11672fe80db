"""Reading files that cannot be trusted to be small, regular or UTF-8."""

import os
import stat

from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files import folders

MAX_FILE_BYTES = 4 * 1024 * 1024
TOO_LARGE = "the file is larger than the limit of 4 MiB"

_READ_FLAGS = os.O_RDONLY | sum(
    getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY")
)


class Unreadable(EngineError):
    """A file exists, but cannot be read as text. `cause` says why, without the path."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


class NotRegular(Unreadable):
    """A path is a link, a folder or a special file, where a regular file is needed."""


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 survive as surrogates: the parser names them, undo restores them."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    """Text as UTF-8. Bytes that were not valid when it was decoded come back as they were."""
    return text.encode("utf-8", "surrogateescape")


def regular_status(path: str) -> os.stat_result | None:
    """The status of a regular file, or None if nothing is there. Raises for anything else."""
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Unreadable(path, f"the file cannot be read: {reason(error)}") from None
    if not stat.S_ISREG(status.st_mode):
        kind = {stat.S_IFLNK: "a symbolic link", stat.S_IFDIR: "a folder"}
        found = kind.get(stat.S_IFMT(status.st_mode), "a special file")
        raise NotRegular(path, f"this is {found}, where a regular file is required")
    return status


def read_text(path: str) -> str | None:
    """The file's text, or None if there is no file."""
    status = regular_status(path)
    if status is None:
        return None
    if status.st_size > MAX_FILE_BYTES:
        raise Unreadable(path, TOO_LARGE)
    try:
        with open(os.open(path, _READ_FLAGS), "rb", buffering=0) as file:
            return decode(file.readall())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Unreadable(path, f"the file cannot be read: {reason(error)}") from None


def is_file_inside(root: str, name: str, real_folder: str = folders.ROOT) -> bool:
    """Whether `name` leads to a regular file inside `root`. Raises if that cannot be told.

    `real_folder` is known to be reached without links, which spares resolving its files.
    """
    path = os.path.join(root, name)
    try:
        if folders.is_directly_in(real_folder, name) and stat.S_ISREG(os.lstat(path).st_mode):
            return True
        if not stat.S_ISREG(os.stat(path).st_mode):
            return False
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return False
    except OSError as error:
        raise Unreadable(path, reason(error)) from None
    return folders.relative(root, os.path.realpath(path)) is not None
