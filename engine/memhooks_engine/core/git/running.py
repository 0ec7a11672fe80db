"""Run Git, in a way that no setting of the repository or the caller can redirect."""

import contextlib
import io
import os
import subprocess
import tempfile
from collections.abc import Iterator
from typing import IO

from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.reading import decode
from memhooks_engine.core.git.layout import index_being_committed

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
    """Git could not be started, or it failed."""


class NotFetched(GitError):
    """The answer needs objects that a partial clone has left on its remote."""

    def __str__(self) -> str:
        return "this partial clone has not fetched that part of its history"


def cannot_ask(error: GitError) -> str:
    """Word a failure of Git for a warning."""
    return f"Git cannot be asked ({str(error).removeprefix('git: ')})"


def run(folder: str, *arguments: str, stdin: bytes = b"", highest_status: int = 0) -> bytes:
    """Run Git in the repository that holds `folder`, and return its output."""
    with _start(folder, arguments, subprocess.PIPE, subprocess.PIPE) as process:
        output, errors = process.communicate(stdin)
    if not 0 <= process.returncode <= highest_status:
        raise _failure(decode(errors))
    return output


def records(folder: str, *arguments: str, stdin: bytes = b"") -> list[str]:
    """Run a command that was given `-z`, and split its output."""
    return decode(run(folder, *arguments, stdin=stdin)).split("\0")[:-1]


@contextlib.contextmanager
def streamed(folder: str, *arguments: str, stdin: bytes) -> Iterator[IO[bytes]]:
    """Run Git, and give its output as a file, which must be read to its end."""
    # With pipes, Git could be stuck writing while we are stuck feeding it.
    try:
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
            given.write(stdin)
            given.seek(0)
            with _start(folder, arguments, given, errors) as process:
                assert process.stdout
                yield process.stdout
            if process.returncode:
                errors.seek(0)
                raise _failure(decode(errors.read()))
    except OSError as error:
        raise GitError(f"cannot run git: {reason(error)}") from None


def blocks(folder: str, *arguments: str, stdin: bytes) -> Iterator[bytes]:
    """Run Git, and give an output that is too large to hold as runs of whole lines."""
    with streamed(folder, *arguments, stdin=stdin) as output:
        while block := output.read(io.DEFAULT_BUFFER_SIZE):
            yield block + output.readline()


def _start(
    folder: str, arguments: tuple[str, ...], stdin: int | IO[bytes], stderr: int | IO[bytes]
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [*_GIT, *arguments],
            cwd=folder,
            env=_environment(folder),
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
        )
    except OSError as error:
        raise GitError(f"cannot run git: {reason(error)}") from None


def _environment(folder: str) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_INHERITED)
    }
    index = index_being_committed(folder)
    return inherited | _VARIABLES | ({"GIT_INDEX_FILE": index} if index else {})


def _failure(said: str) -> GitError:
    if "lazy fetching disabled" in said or "promisor remote" in said:
        return NotFetched()
    lines = said.strip().split("\n")
    message = next((line for line in lines if line.startswith("fatal: ")), lines[0])
    return GitError(f"git: {message.removeprefix('fatal: ') or 'failed'}")
