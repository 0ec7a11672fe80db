"""Keep a file's owner, mode and attributes when it is replaced, and set those of a new one."""

import contextlib
import errno
import os
import stat
import sys

from memhooks_engine.core.files.changes import Access

StrPath = str | os.PathLike[str]

_ACL = "system.posix_acl_access"
_CONTENT_HASHES = ("security.ima", "security.evm")


def access_of(path: str, with_times: bool = False) -> Access:
    """Read a file's mode, owner and extended attributes."""
    status = os.stat(path)
    times = (status.st_atime_ns, status.st_mtime_ns) if with_times else None
    attributes = tuple(_attributes(path).items())
    return Access(stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid, times, attributes)


def grant(descriptor: int, access: Access) -> None:
    """Give `access` to a file that this process has just created."""
    if sys.platform == "win32":
        return
    # Only root can give a file away; a member of its group can still keep the group.
    for owner, group in ((-1, access.group), (access.owner, -1)):
        with contextlib.suppress(OSError):
            os.fchown(descriptor, owner, group)
    if sys.platform == "linux" and access.attributes is not None:
        wanted = dict(access.attributes)
        inherited = _attributes(descriptor)
        if _ACL in inherited and _ACL not in wanted:
            os.removexattr(descriptor, _ACL)
        # The ACL goes last: it may take away the right to set the others.
        for name in sorted(wanted, key=lambda name: name == _ACL):
            try:
                if inherited.get(name) != wanted[name]:
                    os.setxattr(descriptor, name, wanted[name])
            except OSError:
                if not name.startswith("security."):  # Those are for the system's policy to give.
                    raise
    os.fchmod(descriptor, access.mode)


def _attributes(file: str | int) -> dict[str, bytes]:
    if sys.platform != "linux":
        return {}
    try:
        names = os.listxattr(file)
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}
    return {name: os.getxattr(file, name) for name in names if name not in _CONTENT_HASHES}


def create(path: StrPath, mode: int = 0o666) -> int:
    """Open a new file for writing."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    descriptor = os.open(path, flags, mode)
    _hand_over(path, descriptor)
    return descriptor


def ensure_file(path: StrPath) -> None:
    """Create an empty file, unless it exists."""
    with contextlib.suppress(FileExistsError):
        os.close(create(path))


def ensure_folder(path: StrPath, mode: int = 0o777) -> None:
    """Create a folder and those above it, unless they exist. `mode` is for the last alone."""
    if not os.path.exists(above := _above(path)) and above != _above(above):
        ensure_folder(above)
    with contextlib.suppress(FileExistsError):
        os.mkdir(path, mode)
        _hand_over(path)


def _above(path: StrPath) -> str:
    return os.path.dirname(os.fspath(path).rstrip(os.sep)) or os.curdir


def _hand_over(path: StrPath, descriptor: int | None = None) -> None:
    """Give what root creates, through sudo or a container, to the owner of its folder."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with contextlib.suppress(OSError):  # A network share may deny it even to root.
            folder = os.stat(_above(path))
            if descriptor is None:
                os.lchown(path, folder.st_uid, folder.st_gid)
            else:
                os.fchown(descriptor, folder.st_uid, folder.st_gid)
