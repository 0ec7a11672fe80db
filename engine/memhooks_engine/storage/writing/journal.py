"""The undo journal: one private folder per root, one file per change.

A file is named `<nanoseconds>-<process>.<actor>.<state>` and holds two lines of JSON: a header
with the format version, then the files with their text before and after. A third line, if
there is one, has the extended attributes of the deleted files, in hexadecimal.
"""

import contextlib
import hashlib
import json
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple, get_args

from memhooks_engine.errors import EngineError
from memhooks_engine.settings import user_folder
from memhooks_engine.storage.changes import Access, Change, FileChange
from memhooks_engine.storage.files import Unreadable, encode, regular_status
from memhooks_engine.storage.writing import atomic
from memhooks_engine.storage.writing.access import ensure_folder

FORMAT = 1
MAX_ENTRIES = 200
MAX_BYTES = 64 * 1024 * 1024

Actor = Literal["person", "agent"]
State = Literal["pending", "done", "interrupted", "undone"]

_ENTRY_NAME = re.compile(r"[0-9]{1,20}-[0-9]+\.\w+\.\w+")
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


def state_folder() -> Path:
    configured = os.environ.get("MEMHOOKS_STATE_DIR")
    return Path(configured) if configured else user_folder("state")


class DamagedEntry(EngineError):
    pass


class JournalEntry(NamedTuple):
    path: Path

    @property
    def actor(self) -> str:
        return self.path.name.split(".")[1]

    @property
    def state(self) -> str:
        return self.path.suffix[1:]

    @property
    def nanoseconds(self) -> int:
        return int(self.path.name.partition("-")[0])

    def summary(self) -> tuple[str, int]:
        """The title and the number of files."""
        try:
            with self._opened() as (title, count, _):
                return title, count
        except DamagedEntry:
            return "(a damaged entry)", 0

    def change(self, root: str) -> Change:
        with self._opened() as (title, _, file):
            rows, attributes = json.loads(file.readline()), json.loads(file.readline() or "{}")
            return Change(root, title, tuple(_file_change(row, attributes) for row in rows))

    @contextlib.contextmanager
    def _opened(self) -> Iterator[tuple[str, int, BinaryIO]]:
        """The header's title and count, and the rest of the file."""
        try:
            regular_status(str(self.path))
            with self.path.open("rb") as file:
                match json.loads(file.readline()):
                    case {"format": int(version)} if version > FORMAT:
                        raise EngineError(
                            f"{self.path} was written by a newer memhooks; upgrade to use it"
                        )
                    case {"format": int(), "title": str(title), "files": int(count)}:
                        yield title, count, file
                    case _:
                        raise ValueError("its header is incomplete")
        except (OSError, Unreadable, *_MALFORMED) as error:
            raise DamagedEntry(f"the journal entry {self.path} cannot be read: {error}") from None

    def mark(self, state: str) -> None:
        for current in self._possible_paths():
            with contextlib.suppress(FileNotFoundError):
                current.replace(self.path.with_suffix(f".{state}"))
                return

    def forget(self) -> None:
        for current in self._possible_paths():
            current.unlink(missing_ok=True)

    def _possible_paths(self) -> list[Path]:
        """It may have been marked since it was listed, here or by a rival."""
        return [self.path, *(self.path.with_suffix(f".{state}") for state in get_args(State))]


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
        digest = hashlib.sha256(os.fsencode(root)).hexdigest()[:32]
        self._folder = state_folder() / "journal" / digest

    def entries(self) -> list[JournalEntry]:
        """Newest first."""
        found = (JournalEntry(p) for p in self._folder.glob("*") if _ENTRY_NAME.fullmatch(p.name))
        return sorted(found, key=lambda entry: (entry.nanoseconds, entry.path.name), reverse=True)

    def record(self, change: Change, actor: Actor) -> JournalEntry:
        """Store `change` as pending. Raises OSError."""
        for folder in (self._folder.parent, self._folder):
            ensure_folder(folder, 0o700)
        # The order of entries must survive a clock that is set back.
        moment = max([time.time_ns(), *(entry.nanoseconds + 1 for entry in self.entries()[:1])])
        path = self._folder / f"{moment:020d}-{os.getpid()}.{actor}.pending"
        header = {
            "format": FORMAT,
            "root": self._root,
            "title": change.title,
            "files": len(change.files),
        }
        files = [
            (file.name, file.before, file.after, file.access and file.access[:3], file.takes_from)
            for file in change.files
        ]
        attributes = {
            file.name: {name: value.hex() for name, value in file.access.attributes}
            for file in change.files
            if file.after is None and file.access and file.access.attributes
        }
        lines = [header, files, attributes] if attributes else [header, files]
        data = "".join(json.dumps(line) + "\n" for line in lines).encode()
        try:
            atomic.stage(str(path), data, Access(0o600, -1, -1))
            atomic.publish(str(path))
        finally:
            atomic.discard(str(path))
        atomic.sync_folder(str(self._folder))
        return JournalEntry(path)

    def trim(self, actor: Actor) -> None:
        """Each actor has its own allowance, so busy agents cannot push out a person's changes."""
        size = 0
        for number, entry in enumerate(e for e in self.entries() if e.actor == actor):
            with contextlib.suppress(FileNotFoundError):
                size += entry.path.stat().st_size
            if number and (number >= MAX_ENTRIES or size > MAX_BYTES):
                entry.forget()
        for stray in self._folder.glob(".*.tmp"):
            with contextlib.suppress(FileNotFoundError):
                if time.time() - stray.stat().st_mtime > 60:
                    stray.unlink()
