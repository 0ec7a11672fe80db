"""Watch folders for changed files, through a process of its own.

The watching is done in another process, because setting up 10,000 watches holds the interpreter
lock for half a second. Both sides speak lines of JSON.
"""

import contextlib
import json
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple


class Notice(NamedTuple):
    """One report from the watching process."""

    changed: list[str]  # root-relative names of files and folders
    polling: str = ""  # if notifications cannot be relied on, why


class FolderWatcher:
    """Starts the watching process, tells it which folders to watch, and reads its reports."""

    def __init__(self, root: str, *suffixes: str) -> None:
        """Names that come or go are reported, and edits to files that end in a suffix."""
        # -P keeps the working folder, which may be anyone's repository, off the import path.
        command = [
            sys.executable,
            "-P",
            "-m",
            "memhooks_engine.live.watch_process",
            root,
            *suffixes,
        ]
        pipe = subprocess.PIPE
        # It ends when its input does. In a session of its own, Ctrl+C in an editor misses it.
        self._process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._closed = False

    def add(self, folders: list[str], since: float) -> None:
        """Watch these folders, and report what has changed in them `since` they were listed."""
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):  # It has been closed.
            self._process.stdin.write(json.dumps([folders, since]).encode() + b"\n")
            self._process.stdin.flush()

    def notices(self) -> Iterator[Notice]:
        """Yield reports until it is closed. Raises ChildProcessError if the process ends first."""
        assert self._process.stdout
        last_words: deque[bytes] = deque(maxlen=100)
        with self._process.stdout as lines:
            for line in lines:
                if line.startswith(b"[[") and line.endswith(b"\n"):
                    yield Notice(*json.loads(line))
                else:
                    last_words.append(line)
        if not self._closed:
            error = ChildProcessError(f"the watcher ended with status {self._process.wait()}")
            error.add_note(b"".join(last_words).decode(errors="replace"))
            raise error

    def close(self) -> None:
        self._closed = True
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
