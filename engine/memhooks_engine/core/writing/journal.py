"""The undo journal: one private folder per root, one file per change.

A file is named `<nanoseconds>-<process>.<actor>.<state>` and holds two lines of JSON: a header
with the format version, then the files with their text before and after. A third line, if
there is one, has the extended attributes of the deleted files, in hexadecimal. The header's
`made_folders`, if it is there, says how many folders were made for each new file.
"""

import contextlib
import json
import os
import re
import sys
import time
from collections.abc import Iterator
from importlib import import_module
from typing import Any, BinaryIO, Literal, NamedTuple, get_args

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Access, Change, FileChange
from memhooks_engine.core.files.reading import Unreadable, encode, regular_status
from memhooks_engine.core.files.state import state_path
from memhooks_engine.core.writing import atomic
from memhooks_engine.core.writing.access import ensure_folder

FORMAT = 1
MAX_ENTRIES = 200
KEPT_SECONDS = 3600  # Entries this young stay, however many they are.
MAX_BYTES = 64 * 1024 * 1024

Actor = Literal["person", "agent", "event"]  # The last anchors the files of tool calls.
State = Literal["pending", "done", "interrupted", "undone"]

_ENTRY_NAME = re.compile(r"[0-9]{1,20}-[0-9]+\.\w+\.\w+")
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


def _digest(text: str) -> str:
    try:  # As `random` does: hashlib loads OpenSSL, which is a fifteenth of an agent's write.
        hashes = import_module("_sha2" if sys.version_info >= (3, 12) else "_sha256")
    except ImportError:
        hashes = import_module("hashlib")
    return str(hashes.sha256(os.fsencode(text)).hexdigest())


def _moment(name: str) -> int:
    return int(name.partition("-")[0])


class DamagedEntry(EngineError):
    pass


class JournalEntry(NamedTuple):
    folder: str
    name: str

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.name)

    @property
    def actor(self) -> str:
        return self.name.split(".")[1]

    @property
    def state(self) -> str:
        return self.name.split(".")[2]

    @property
    def nanoseconds(self) -> int:
        return _moment(self.name)

    @property
    def id(self) -> str:
        """Short, and the same in every state."""
        return _digest(self.name.partition(".")[0])[:8]

    def marked_at(self) -> int:
        with contextlib.suppress(OSError):
            return os.stat(self.path).st_mtime_ns
        return 0

    def summary(self) -> tuple[str, int]:
        """The title and the number of files."""
        try:
            with self._opened() as (header, _):
                return header["title"], header["files"]
        except DamagedEntry:
            return "(a damaged entry)", 0

    def change(self, root: str) -> Change:
        with self._opened() as (header, file):
            rows, attributes = json.loads(file.readline()), json.loads(file.readline() or "{}")
            files = (_file_change(row, attributes) for row in rows)
            depths = header.get("made_folders", {})
            return Change(root, header["title"], tuple(_with_folders(f, depths) for f in files))

    @contextlib.contextmanager
    def _opened(self) -> Iterator[tuple[dict[str, Any], BinaryIO]]:
        """The header, and the rest of the file."""
        try:
            regular_status(self.path)
            with open(self.path, "rb") as file:
                match json.loads(file.readline()):
                    case {"format": int(version)} if version > FORMAT:
                        raise EngineError(
                            f"{self.path} was written by a newer memhooks; upgrade to use it"
                        )
                    case {"format": int(), "title": str(), "files": int()} as header:
                        yield header, file
                    case _:
                        raise ValueError("its header is incomplete")
        except (OSError, Unreadable, *_MALFORMED) as error:
            raise DamagedEntry(f"the journal entry {self.path} cannot be read: {error}") from None

    def mark(self, state: str) -> None:
        for current in self._possible_paths():
            with contextlib.suppress(FileNotFoundError):
                os.replace(current, marked := self._path_when(state))
                if state == "undone":  # Redo takes the one that was undone last.
                    with contextlib.suppress(OSError):
                        os.utime(marked, ns=(time.time_ns(),) * 2)
                return

    def forget(self) -> None:
        for current in self._possible_paths():
            with contextlib.suppress(FileNotFoundError):
                os.unlink(current)

    def _possible_paths(self) -> list[str]:
        """It may have been marked since it was listed, here or by a rival."""
        return [self.path, *map(self._path_when, get_args(State))]

    def _path_when(self, state: str) -> str:
        return f"{self.path.rpartition('.')[0]}.{state}"


def _file_change(row: Any, attributes: dict[str, dict[str, str]]) -> FileChange:
    match row:
        case [str(name), str() | None as before, str() | None as after, kept, [*givers]] if (
            "\0" not in name and all(isinstance(giver, str) for giver in givers)
        ):
            for text in (name, before, after):
                encode(text or "")  # Raises for surrogates that stand for no byte.
            access = kept and _access(kept, attributes.get(name))
            return FileChange(name, before, after, access=access or None, takes_from=tuple(givers))
    raise ValueError("a file's record is incomplete")


def _with_folders(file: FileChange, depths: dict[str, int]) -> FileChange:
    above = folders.lineage(folders.parent(file.name))[:0:-1]
    return file._replace(made_folders=tuple(above[: depths.get(file.name, 0)]))


def _access(numbers: list[Any], attributes: dict[str, str] | None) -> Access:
    if not all(isinstance(number, int) and -1 <= number < 2**32 for number in numbers[:3]):
        raise ValueError("a file's mode or owner is no number")
    access = Access(numbers[0] & 0o7777, numbers[1], numbers[2])
    if attributes is None:
        return access
    return access._replace(attributes=tuple((k, bytes.fromhex(v)) for k, v in attributes.items()))


class Journal:
    def __init__(self, root: str) -> None:
        self._root = root
        digest = _digest(root)[:32]
        self._folder = os.path.join(state_path(), "journal", digest)

    def entries(self) -> list[JournalEntry]:
        """Newest first."""
        return [JournalEntry(self._folder, name) for name in self._names()]

    def unfinished(self) -> list[JournalEntry]:
        return [JournalEntry(self._folder, name) for name in self._names(".pending")]

    def find(self, wanted: str) -> JournalEntry:
        if entry := next((entry for entry in self.entries() if entry.id == wanted), None):
            return entry
        raise EngineError(f"the history has no change {wanted}")

    def _names(self, part: str = "") -> list[str]:
        with contextlib.suppress(OSError):
            names = filter(
                _ENTRY_NAME.fullmatch, (n for n in os.listdir(self._folder) if part in n)
            )
            return sorted(names, key=lambda name: (_moment(name), name), reverse=True)
        return []

    def record(self, change: Change, actor: Actor) -> JournalEntry:
        """Store `change` as pending. Raises OSError."""
        for folder in (os.path.dirname(self._folder), self._folder):
            ensure_folder(folder, 0o700)
        # The order of entries must survive a clock that is set back.
        moment = max([time.time_ns(), *(_moment(name) + 1 for name in self._names()[:1])])
        entry = JournalEntry(self._folder, f"{moment:020d}-{os.getpid()}.{actor}.pending")
        header = {
            "format": FORMAT,
            "root": self._root,
            "title": change.title,
            "files": len(change.files),
        }
        if depths := {f.name: len(f.made_folders) for f in change.files if f.made_folders}:
            header["made_folders"] = depths
        data = bytearray(f"{json.dumps(header)}\n[".encode())
        for number, file in enumerate(change.files):  # All at once would take thrice the memory.
            access = file.access and file.access[:3]
            row = json.dumps((file.name, file.before, file.after, access, file.takes_from))
            data += (f", {row}" if number else row).encode()
        attributes = {
            file.name: {name: value.hex() for name, value in file.access.attributes}
            for file in change.files
            if file.after is None and file.access and file.access.attributes
        }
        data += (f"]\n{json.dumps(attributes)}\n" if attributes else "]\n").encode()
        try:
            atomic.stage(entry.path, data, Access(0o600, -1, -1))
            atomic.publish(entry.path)
        finally:
            atomic.discard(entry.path)
        atomic.sync_folder(self._folder)
        return entry

    def trim(self, actor: Actor) -> None:
        """Each actor has its own allowance, so busy agents cannot push out a person's changes."""
        names, size = self._names(f".{actor}."), 0
        recent = time.time_ns() - KEPT_SECONDS * 10**9
        # Weighing them all would show in every write. A few small ones add little.
        is_light = names and self._size(names[0]) * len(names) < MAX_BYTES // 16
        for number, name in enumerate(names):
            size += 0 if is_light else self._size(name)
            surplus = number >= MAX_ENTRIES and _moment(name) < recent
            if number and (surplus or size > MAX_BYTES):
                JournalEntry(self._folder, name).forget()
        for name in os.listdir(self._folder):
            if name.startswith(".") and name.endswith(".tmp"):
                with contextlib.suppress(FileNotFoundError):
                    if time.time() - os.path.getmtime(stray := f"{self._folder}/{name}") > 60:
                        os.unlink(stray)

    def _size(self, name: str) -> int:
        with contextlib.suppress(FileNotFoundError):
            return os.stat(f"{self._folder}/{name}").st_size
        return 0
