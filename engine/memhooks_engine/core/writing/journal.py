"""The undo journal: one private folder per root, one file per change.

A file is named `<nanoseconds>-<process>.<actor>.<state>`. It holds up to three lines of JSON:

1. A header: `format`, `root`, `title` and the number of `files`. It may also have
   - `made_folders`: how many folders were made for each new file;
   - `preconditions`: what the change relied on. Releases up to 0.2.0 did not record that;
   - `deletions`: what someone asked it to delete. Releases up to 0.2.0 show that in the title;
   - `duplicates`: what its undo brought back although another file had it too.
2. The files, each as its name, its text before and after, its access, and the files it took from.
3. The extended attributes of the deleted files, in hexadecimal, if they had any.
"""

import contextlib
import hashlib
import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple, get_args

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import (
    Access,
    Change,
    Deletions,
    ExpectedContent,
    FileChange,
    FileCheck,
    Precondition,
)
from memhooks_engine.core.files.reading import (
    Unreadable,
    encode,
    is_file_inside,
    read_text,
    regular_status,
)
from memhooks_engine.core.files.state import state_path
from memhooks_engine.core.writing import atomic
from memhooks_engine.core.writing.access import ensure_folder

FORMAT = 1
MAX_ENTRIES = 200
KEPT_SECONDS = 3600  # Entries this young stay, however many they are.
MAX_BYTES = 64 * 1024 * 1024
_STRAY_SECONDS = 60  # A temporary file this old was left by a writer that was killed.

Actor = Literal["person", "agent", "event"]  # The last anchors the files of tool calls.
State = Literal["pending", "done", "interrupted", "undone"]

# A command cannot tell whether a person or an agent typed it, so the history does not claim to.
_ACTOR_LABELS = {"agent": "command", "event": "automatic"}

_ENTRY_NAME = re.compile(r"[0-9]{1,20}-[0-9]+\.\w+\.\w+")
_OLD_TITLES_OF_DELETIONS = ("Delete ", "Remove ", "Edit ", "Rename ")
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


def actor_label(actor: str) -> str:
    """What the history shows people for an actor."""
    return _ACTOR_LABELS.get(actor, actor)


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()


def _content_digest(text: str | None) -> str | None:
    return None if text is None else hashlib.sha256(encode(text)).hexdigest()


def _moment(name: str) -> int:
    """When the entry of this name was made, in nanoseconds."""
    return int(name.partition("-")[0])


class DamagedEntry(EngineError):
    """An entry's file cannot be read, or does not hold what the format says."""


class NamedItem(NamedTuple):
    """Something that a file holds, such as a cue, by its kind and its text."""

    noun: str
    text: str


class RecordedContent(NamedTuple):
    """A file that a change relied on. Only a digest is kept, and None if the file was absent."""

    name: str
    digest: str | None

    def if_it_holds(self, root: str) -> Precondition | None:
        """The precondition, if the file is still so."""
        try:
            text = read_text(folders.absolute(root, self.name))
        except Unreadable:
            return None
        return ExpectedContent(self.name, text) if _content_digest(text) == self.digest else None


class RecordedCheck(NamedTuple):
    """A file whose presence or absence a change relied on."""

    check: FileCheck

    @property
    def name(self) -> str:
        return self.check.file

    def if_it_holds(self, root: str) -> Precondition | None:
        """The precondition, if the file is still so."""
        exists = is_file_inside(folders.absolute(root, self.check.base), self.check.name)
        return self.check if exists == self.check.exists else None


class JournalEntry(NamedTuple):
    """One recorded change. Its file is read only when its contents are asked for."""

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
        """When it was undone, in nanoseconds."""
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

    def preconditions(self) -> list[RecordedContent | RecordedCheck] | None:
        """What the change relied on; None if that was not recorded."""
        with self._opened() as (header, _):
            rows = header.get("preconditions")
            return None if rows is None else list(map(_recorded_precondition, rows))

    def duplicates(self) -> list[NamedItem]:
        """What its undo brought back although another file had it too."""
        with self._opened() as (header, _):
            return [NamedItem(str(noun), str(text)) for noun, text in header.get("duplicates", ())]

    def change(self, root: str) -> Change:
        """Read the change back, without its preconditions. Raises DamagedEntry."""
        with self._opened() as (header, file):
            rows = json.loads(file.readline())
            attributes = json.loads(file.readline() or "{}")
            files = (_file_change(row, attributes) for row in rows)
            depths = header.get("made_folders", {})
            changed = tuple(_with_folders(each, depths) for each in files)
            return Change(root, header["title"], changed, deletions=_deletions(header))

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
        """Give the entry a new state, by renaming its file."""
        marked = self._path_when(state)
        for current in self._possible_paths():
            with contextlib.suppress(FileNotFoundError):
                atomic.replace(current, marked)
                if state == "undone":  # Redo takes the one that was undone last.
                    with contextlib.suppress(OSError):
                        now = time.time_ns()
                        os.utime(marked, ns=(now, now))
                return

    def mark_undone(self, duplicates: Sequence[NamedItem]) -> None:
        """Mark a pending entry as undone, and record the `duplicates` for its redo."""
        if duplicates:
            path = self._path_when("pending")
            with contextlib.suppress(FileNotFoundError):  # The history has just been cleared.
                header, _, rest = Path(path).read_bytes().partition(b"\n")
                fields = json.loads(header) | {"duplicates": duplicates}
                _write_privately(path, f"{json.dumps(fields)}\n".encode() + rest)
        self.mark("undone")

    def forget(self) -> None:
        for current in self._possible_paths():
            with contextlib.suppress(FileNotFoundError):
                os.unlink(current)

    def _possible_paths(self) -> list[str]:
        """The entry's path in each state, since a rival may have changed that after the listing."""
        return [self.path, *map(self._path_when, get_args(State))]

    def _path_when(self, state: str) -> str:
        return f"{self.path.rpartition('.')[0]}.{state}"


def _write_privately(path: str, data: bytes | bytearray) -> None:
    try:
        atomic.stage(path, data, Access(0o600, -1, -1))
        atomic.publish(path)
    finally:
        atomic.discard(path)


def _precondition_row(precondition: Precondition) -> tuple[object, ...]:
    if isinstance(precondition, ExpectedContent):
        return precondition.name, _content_digest(precondition.text)
    return precondition.base, precondition.name, precondition.exists


def _recorded_precondition(row: Any) -> RecordedContent | RecordedCheck:
    match row:
        case [str(name), str() | None as digest] if "\0" not in name:
            return RecordedContent(name, digest)
        case [str(base), str(name), bool(exists)]:
            return RecordedCheck(FileCheck(base, name, exists))
    raise ValueError("a precondition is incomplete")


def _deletions(header: dict[str, Any]) -> Deletions:
    if "deletions" not in header:
        return Deletions(everything=header["title"].startswith(_OLD_TITLES_OF_DELETIONS))
    recorded = header["deletions"]
    return Deletions(bool(recorded["everything"]), tuple(map(str, recorded["texts"])))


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
    above = list(reversed(folders.lineage(folders.parent(file.name))[1:]))  # less the root
    return file._replace(made_folders=tuple(above[: depths.get(file.name, 0)]))


def _access(numbers: list[Any], attributes: dict[str, str] | None) -> Access:
    if not all(isinstance(number, int) and -1 <= number < 2**32 for number in numbers[:3]):
        raise ValueError("a file's mode or owner is no number")
    access = Access(numbers[0] & 0o7777, numbers[1], numbers[2])
    if attributes is None:
        return access
    return access._replace(attributes=tuple((k, bytes.fromhex(v)) for k, v in attributes.items()))


class Journal:
    """The recorded changes of one root."""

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

    def record(self, change: Change, actor: Actor, is_part: bool = False) -> JournalEntry:
        """Store `change` as pending. Raises OSError.

        With `is_part` it is cut out of a larger change, so what it relies on is not known.
        """
        for folder in (os.path.dirname(self._folder), self._folder):
            ensure_folder(folder, 0o700)
        # The order of entries must survive a clock that is set back.
        moment = max([time.time_ns(), *(_moment(name) + 1 for name in self._names()[:1])])
        entry = JournalEntry(self._folder, f"{moment:020d}-{os.getpid()}.{actor}.pending")
        header: dict[str, object] = {
            "format": FORMAT,
            "root": self._root,
            "title": change.title,
            "files": len(change.files),
            "deletions": change.deletions._asdict(),
        }
        if not is_part:
            relied_on = dict.fromkeys(each for file in change.files for each in file.relies_on)
            header["preconditions"] = list(map(_precondition_row, relied_on))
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
        _write_privately(entry.path, data)
        atomic.sync_folder(self._folder)
        return entry

    def clear(self) -> int:
        """Delete every entry, and return how many there were. Raises OSError."""
        count = len(self.entries())
        for path in Path(self._folder).glob("*"):  # Also what a killed writer has left.
            path.unlink(missing_ok=True)
        return count

    def trim(self, actor: Actor) -> None:
        """Forget an actor's oldest entries, once they are too many or too large.

        Each actor has its own allowance, so busy agents cannot push out a person's changes.
        """
        size = 0
        recent = time.time_ns() - KEPT_SECONDS * 10**9
        for number, name in enumerate(self._names(f".{actor}.")):
            size += self._size(name)
            surplus = number >= MAX_ENTRIES and _moment(name) < recent
            if number and (surplus or size > MAX_BYTES):
                JournalEntry(self._folder, name).forget()
        for stray in Path(self._folder).glob(".*.tmp"):
            with contextlib.suppress(FileNotFoundError):
                if time.time() - stray.stat().st_mtime > _STRAY_SECONDS:
                    stray.unlink()

    def _size(self, name: str) -> int:
        with contextlib.suppress(FileNotFoundError):
            return os.stat(f"{self._folder}/{name}").st_size
        return 0
