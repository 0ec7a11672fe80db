"""Ask Git about a repository: its settings, its changed files and the contents of its objects."""

import hashlib
import io
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import MAX_FILE_BYTES, TOO_LARGE, Unreadable, decode
from memhooks_engine.core.git.layout import in_repository
from memhooks_engine.core.git.running import GitError, cannot_ask, records, run, streamed

EVERY_HOOK = f":(glob)**/{folders.HOOK}"  # a pathspec

# For each kind of record in `git status --porcelain=v2`: changed, unmerged and untracked.
_FIELDS_BEFORE_NAME = {"1": 8, "u": 10, "?": 1}


class TreeEntry(NamedTuple):
    """A file as a commit or the index records it."""

    mode: str
    blob: str


class ChangedFile(NamedTuple):
    """A file that Git reports as changed."""

    path: str
    on_disk: bool
    staged: str | Unreadable | None  # what a commit would hold, if that is not what is on disk


class BlobChange(NamedTuple):
    """A file that differs between two trees. A blob's name is empty where there is no file."""

    commit: str  # empty unless Git printed one above it
    name: str
    old_blob: str
    new_blob: str


def top_level(folder: str) -> str:
    """The top folder of the working tree that holds `folder`."""
    return os.path.realpath(decode(run(folder, "rev-parse", "--show-toplevel")).removesuffix("\n"))


def trouble_with(folder: str) -> str:
    """Why Git cannot be asked about the repository that holds `folder`, if that is so."""
    try:
        if in_repository(folder):
            top_level(folder)
    except GitError as error:
        return cannot_ask(error)
    return ""


def is_shallow(folder: str) -> bool:
    return run(folder, "rev-parse", "--is-shallow-repository").strip() == b"true"


def ignore_settings(repository: str) -> tuple[str, bool]:
    """The global ignore file, and whether patterns match in any letter case."""
    names = r"^core\.(excludesfile|ignorecase)$"
    try:
        found = records(repository, "config", "-z", "--get-regexp", names)
    except GitError:  # Neither is set, or there is no Git to ask.
        found = []
    settings = dict(record.partition("\n")[::2] for record in found)
    home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    file = settings.get("core.excludesfile", os.path.join(home, "git", "ignore"))
    any_case = settings.get("core.ignorecase", "false").lower() in ("true", "yes", "on", "1", "")
    return os.path.join(repository, os.path.expanduser(file)), any_case


def changes(folder: str, pathspec: str, untracked: bool = True) -> list[ChangedFile]:
    """The files below `folder` that are modified, staged or new, and on disk or in the index."""
    top = top_level(folder)
    listing = f"--untracked-files={'all' if untracked else 'no'}"
    options = ["--porcelain=v2", "-z", "--no-renames", "--ignore-submodules", listing]
    on_disk: dict[str, bool] = {}
    staged: dict[str, str] = {}  # the blob of each path
    for record in records(folder, "status", *options, "--", pathspec):
        if fields_before_name := _FIELDS_BEFORE_NAME.get(record[0]):
            kind, *fields, name = record.split(" ", fields_before_name)
            path = os.path.normpath(os.path.join(top, name))
            on_disk[path] = os.path.lexists(path)
            if kind == "1":
                in_index = fields[0][0]
                in_tree = fields[0][1]
                if in_index not in ".D" and (in_tree != "." or not on_disk[path]):
                    staged[path] = fields[-1]
    contents = blobs(top, list(staged.values()), MAX_FILE_BYTES) if staged else {}
    texts: dict[str, str | Unreadable] = {
        path: decode(contents[blob]) if blob in contents else Unreadable(path, TOO_LARGE)
        for path, blob in staged.items()
    }
    return [
        ChangedFile(path, there, texts.get(path))
        for path, there in sorted(on_disk.items())
        if there or path in texts
    ]


def blob_changes(
    folder: str, command: str, *arguments: str, stdin: bytes = b""
) -> list[BlobChange]:
    """The files that a command such as `diff-tree` lists, without looking for renames."""
    options = "--raw", "-r", "-z", "--no-abbrev", "--no-renames"
    fields = iter(records(folder, command, *options, *arguments, stdin=stdin))
    found = []
    commit = ""
    for field in fields:
        if field.startswith(":"):
            _old_mode, _new_mode, old, new, _status = field.split()
            old = old if old.strip("0") else ""
            new = new if new.strip("0") else ""
            found.append(BlobChange(commit, next(fields), old, new))
        else:
            commit = field
    return found


def fetched(folder: str, names: Iterable[str]) -> set[str]:
    """Select the blobs that are in the repository; a partial clone lacks some."""
    options = ["--objects", "--missing=print", "--ignore-missing", "--stdin"]
    listing = run(folder, "rev-list", *options, stdin="".join(f"{n}\n" for n in names).encode())
    return {name for name in decode(listing).split() if not name.startswith("?")}


def blobs(folder: str, names: list[str], limit: int) -> dict[str, bytes]:
    """The contents of the named objects, except those larger than `limit`."""
    checked = decode(run(folder, "cat-file", "--batch-check", stdin="\n".join(names).encode()))
    sizes: dict[str, int] = {}
    for name, *details in map(str.split, checked.splitlines()):
        if details == ["missing"]:
            raise GitError(f"this clone lacks the object {name}; fetch it first")
        size = int(details[1])
        if size <= limit:
            sizes[name] = size
    output = io.BytesIO(run(folder, "cat-file", "--batch", stdin="\n".join(sizes).encode()))
    contents = {}
    for name, size in sizes.items():
        output.readline()
        contents[name] = output.read(size + 1)[:-1]
    return contents


def each_blob(folder: str, names: Iterable[str], limit: int) -> Iterator[bytes]:
    """The contents of the named objects, one at a time. One larger than `limit` is empty."""
    wanted = list(names)
    with streamed(folder, "cat-file", "--batch", stdin="\n".join(wanted).encode()) as output:
        for name in wanted:
            header = output.readline().split()
            if len(header) != 3:
                raise GitError(f"git: cannot read the object {name}")
            size = int(header[2])
            if size <= limit:
                yield output.read(size)
            else:
                for start in range(0, size, io.DEFAULT_BUFFER_SIZE):
                    output.read(min(io.DEFAULT_BUFFER_SIZE, size - start))
                yield b""
            output.readline()


def is_blob_of(name: str, data: bytes) -> bool:
    """Whether Git names `data` so. The name's length tells the repository's hash function."""
    digest = hashlib.sha1 if len(name) == 40 else hashlib.sha256
    return digest(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest() == name
