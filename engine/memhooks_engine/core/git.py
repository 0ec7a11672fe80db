"""The one place that runs Git, and finding the files that it keeps."""

import contextlib
import functools
import io
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.reading import MAX_FILE_BYTES, TOO_LARGE, Unreadable, decode
from memhooks_engine.core.names import Names

EVERY_HOOK = f":(glob)**/{folders.HOOK}"

# The other variables choose a repository, or change what arguments and output mean.
# These say how Git is installed and whom it trusts.
_INHERITED = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_DISCOVERY_", "GIT_TEST_")
_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # stops the fetches of a Git that is too old for the one above
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
_SETTINGS = (
    "core.fsmonitor=false",  # This and the next could name programs.
    f"core.hooksPath={os.devnull}",
    "color.ui=false",
    "diff.renameLimit=1000",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
)
_GIT = ("git", *(part for setting in _SETTINGS for part in ("-c", setting)))


class GitError(EngineError):
    pass


class NotFetched(GitError):
    """The answer needs objects that a partial clone has left on its remote."""

    def __str__(self) -> str:
        return "this partial clone has not fetched that part of its history"


class TreeEntry(NamedTuple):
    mode: str
    blob: str


def cannot_ask(error: GitError) -> str:
    return f"Git cannot be asked ({str(error).removeprefix('git: ')})"


def run(folder: str, *arguments: str, stdin: bytes = b"", highest_status: int = 0) -> bytes:
    """Run Git in the repository that holds `folder`, whichever one the caller's variables name."""
    import subprocess  # Most small commands never run Git.

    try:
        done = subprocess.run(
            [*_GIT, *arguments],
            cwd=folder,
            env=_environment(folder),
            input=stdin,
            capture_output=True,
        )
    except OSError as error:
        raise GitError(f"cannot run git: {reason(error)}") from None
    if not 0 <= done.returncode <= highest_status:
        raise _failure(decode(done.stderr))
    return done.stdout


def listing(folder: str, *arguments: str) -> bytes:
    """Like `run`, which needs twice the output's room, for one that may name every file."""
    from subprocess import DEVNULL, PIPE, Popen

    command, variables = [*_GIT, *arguments], _environment(folder)
    with (
        contextlib.suppress(OSError),
        Popen(
            command, cwd=folder, env=variables, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL
        ) as process,
    ):
        assert process.stdout
        output = process.stdout.read()
        if not process.wait():
            return output
    return run(folder, *arguments)  # It says what is wrong.


def blocks(folder: str, *arguments: str, stdin: bytes) -> Iterator[bytes]:
    """Like `run`, for an output too large to hold: it comes as runs of whole lines."""
    import subprocess
    import tempfile

    command, variables, pipe = [*_GIT, *arguments], _environment(folder), subprocess.PIPE
    try:
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as said:
            given.write(stdin)
            given.seek(0)
            with subprocess.Popen(
                command, cwd=folder, env=variables, stdin=given, stdout=pipe, stderr=said
            ) as process:
                assert process.stdout
                while block := process.stdout.read(io.DEFAULT_BUFFER_SIZE):
                    yield block + process.stdout.readline()
            if process.returncode:
                said.seek(0)
                raise _failure(decode(said.read()))
    except OSError as error:
        raise GitError(f"cannot run git: {reason(error)}") from None


def _failure(said: str) -> GitError:
    if "lazy fetching disabled" in said or "promisor remote" in said:
        return NotFetched()
    lines = said.strip().split("\n")
    message = next((line for line in lines if line.startswith("fatal: ")), lines[0])
    return GitError(f"git: {message.removeprefix('fatal: ') or 'failed'}")


def _environment(folder: str) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_INHERITED)
    }
    index = _index_being_committed(folder)
    return inherited | _VARIABLES | ({"GIT_INDEX_FILE": index} if index else {})


def _index_being_committed(folder: str) -> str | None:
    """The index that `git commit` names to its hooks, if it is that of `folder`'s repository."""
    named = os.environ.get("GIT_INDEX_FILE")
    if not named or not (repository := roots.git_root(os.path.realpath(folder))):
        return None
    caller = roots.git_root(os.getcwd()) or os.getcwd()
    owner = os.path.dirname(index := os.path.join(caller, named))
    if not os.path.exists(os.path.join(owner, "HEAD")):  # A script may keep an index anywhere.
        owner = os.environ.get("GIT_DIR") or git_folder(caller)
    return index if os.path.realpath(owner) == os.path.realpath(git_folder(repository)) else None


def records(folder: str, *arguments: str, stdin: bytes = b"") -> list[str]:
    """The output of a command that was given `-z`."""
    return decode(run(folder, *arguments, stdin=stdin)).split("\0")[:-1]


def names(folder: str, *arguments: str) -> Names:
    """As `records`, where they may be all the files of a repository."""
    return Names(decode(listing(folder, *arguments)))


def top_level(folder: str) -> str:
    return os.path.realpath(decode(run(folder, "rev-parse", "--show-toplevel")).removesuffix("\n"))


def in_repository(folder: str) -> bool:
    repository = roots.git_root(folder)
    return bool(repository and is_repository(repository))


def trouble_with(folder: str) -> str:
    """Why Git cannot be asked about the repository that holds `folder`, if that is so."""
    try:
        if in_repository(folder):
            top_level(folder)
    except GitError as error:
        return cannot_ask(error)
    return ""


class ChangedFile(NamedTuple):
    path: str
    on_disk: bool
    staged: str | Unreadable | None  # what a commit would hold, if that is not what is on disk


def changes(folder: str, pathspec: str, untracked: bool = True) -> list[ChangedFile]:
    """The files below `folder` that are modified, staged or new, and on disk or in the index."""
    top, listing = top_level(folder), f"--untracked-files={'all' if untracked else 'no'}"
    options = ["--porcelain=v2", "-z", "--no-renames", "--ignore-submodules", listing]
    on_disk, staged = dict[str, bool](), dict[str, str]()
    for record in records(folder, "status", *options, "--", pathspec):
        if fields_before_name := {"1": 8, "u": 10, "?": 1}.get(record[0]):
            kind, *fields, name = record.split(" ", fields_before_name)
            path = os.path.normpath(os.path.join(top, name))
            on_disk[path] = os.path.lexists(path)
            if kind == "1":
                in_index, in_tree, blob = fields[0][0], fields[0][1], fields[-1]
                if in_index not in ".D" and (in_tree != "." or not on_disk[path]):
                    staged[path] = blob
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


def fetched(folder: str, names: Iterable[str]) -> set[str]:
    """Those of the named blobs that are here; a partial clone lacks some."""
    options = ["--objects", "--missing=print", "--ignore-missing", "--stdin"]
    listing = run(folder, "rev-list", *options, stdin="".join(f"{n}\n" for n in names).encode())
    return {name for name in decode(listing).split() if not name.startswith("?")}


def blobs(folder: str, names: list[str], limit: int) -> dict[str, bytes]:
    """The contents of the named objects, but for those larger than `limit`."""
    checked = decode(run(folder, "cat-file", "--batch-check", stdin="\n".join(names).encode()))
    sizes: dict[str, int] = {}
    for name, *details in map(str.split, checked.splitlines()):
        if details == ["missing"]:
            raise GitError(f"this clone lacks the object {name}; fetch it first")
        sizes |= {name: int(details[1])} if int(details[1]) <= limit else {}
    output = io.BytesIO(run(folder, "cat-file", "--batch", stdin="\n".join(sizes).encode()))
    contents = {}
    for name, size in sizes.items():
        output.readline()
        contents[name] = output.read(size + 1)[:-1]
    return contents


def each_blob(folder: str, names: Iterable[str], limit: int) -> Iterator[bytes]:
    """As `blobs`, for more than fit in memory. One that is larger than `limit` is empty."""
    import subprocess

    with subprocess.Popen(
        [*_GIT, "cat-file", "--batch"],
        cwd=folder,
        env=_environment(folder),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdin and process.stdout
        for name in names:
            os.write(process.stdin.fileno(), f"{name}\n".encode())
            if len(header := process.stdout.readline().split()) != 3:
                raise GitError(f"git: cannot read the object {name}")
            size = int(header[2])
            for start in range(0, size + 1, limit + 1):
                data = process.stdout.read(min(limit + 1, size + 1 - start))
            yield data[:-1] if size <= limit else b""


def is_shallow(folder: str) -> bool:
    return run(folder, "rev-parse", "--is-shallow-repository").strip() == b"true"


def is_blob_of(name: str, data: bytes) -> bool:
    """Whether Git names `data` so. The name's length tells the repository's hash function."""
    import hashlib

    digest = hashlib.sha1 if len(name) == 40 else hashlib.sha256
    return digest(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest() == name


class _History(NamedTuple):
    present: dict[str, str]  # the present name of each file that was renamed
    doubtful: set[str]  # files that may have been, going by contents that are not here
    trouble: str = ""  # why nothing is known


def last_commits(folder: str) -> bytes:
    """Those in which renames are looked for, newest first, one a line."""
    return run(folder, "rev-list", "--ignore-missing", "--max-count=1000", "HEAD", "--")


def _history(folder: str) -> _History:
    """The renames that the last commits, or the index, show."""
    if not in_repository(folder):
        return _History({}, set())
    try:
        last = last_commits(folder)
        if not last:
            return _History({}, set())
        try:
            return _renames_in(folder, last, "-M", "--diff-filter=R")
        except NotFetched:  # A rename without an edit shows in the names of the blobs alone.
            return _renames_in(folder, last, "-M100%", "--diff-filter=ADR")
    except GitError as error:
        return _History({}, set(), cannot_ask(error))


def _renames_in(folder: str, commits: bytes, *options: str) -> _History:
    options += "-r", "-z", "--name-status", "--relative"
    found = records(folder, "diff-index", "--cached", *options, "HEAD", "--")
    found += records(folder, "diff-tree", "--stdin", *options, stdin=commits)
    history, fields = _History({}, set()), iter([*found, "end"])
    by_status = dict[str, list[str]]()
    for field in fields:  # newest first
        if field.startswith("R"):
            old, new = next(fields), next(fields)
            history.present.setdefault(old, history.present.get(new, new))
        elif field in ("A", "D"):
            by_status.setdefault(field, []).append(next(fields))
        else:  # The next commit starts.
            history.doubtful.update(by_status.get("D", ()) if "A" in by_status else ())
            by_status = {}
    return history


class Renames:
    """Asks Git once for each repository, and only when a name is wanted."""

    def __init__(self) -> None:
        self._of = functools.cache(_history)

    def present_name(self, repository: str, name: str) -> str | None:
        """None if the file was not renamed. Raises GitError if that cannot be told."""
        history = self._of(repository)
        if history.trouble:
            raise GitError(history.trouble)
        present = history.present.get(name)
        if (present or name) in history.doubtful:
            raise GitError(cannot_ask(NotFetched()))
        return present


def is_repository(folder: str) -> bool:
    """A `.git` folder without a HEAD marks a root, but holds nothing to ask about."""
    entry = os.path.join(folder, ".git")
    return os.path.exists(entry) and (os.path.isfile(entry) or os.path.lexists(f"{entry}/HEAD"))


def git_folder(repository: str) -> str:
    """`.git`, which a submodule and a linked worktree keep elsewhere."""
    return _place_named_in(repository, ".git") or os.path.join(repository, ".git")


def index_file(repository: str) -> str:
    return _index_being_committed(repository) or os.path.join(git_folder(repository), "index")


def shared_folder(repository: str) -> str:
    """The part of `.git` that linked worktrees share."""
    return _place_named_in(folder := git_folder(repository), "commondir") or folder


def _place_named_in(folder: str, file: str) -> str | None:
    if not os.path.isfile(path := os.path.join(folder, file)):
        return None
    return os.path.join(folder, settings_text(path).removeprefix("gitdir:").strip())


def settings_text(path: str) -> str:
    """Of one of Git's own files, which may be a link."""
    with open(path, "rb") as file:
        return decode(file.read())


def exclude_file(repository: str) -> str:
    return os.path.join(shared_folder(repository), "info", "exclude")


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
