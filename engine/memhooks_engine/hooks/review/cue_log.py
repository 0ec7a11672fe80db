"""List the cues that each commit adds, changes and removes, with a handful of Git processes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import MAX_FILE_BYTES, decode
from memhooks_engine.hooks.reading.model import QUERIES, Item
from memhooks_engine.hooks.reading.reader import read_hook

_BLOCK_LIST = re.compile(rf"\n{QUERIES}:?[ \t\r]*(?:#.*)?(?:\n[ \t\r]*(?:#.*)?)*?(\n[ \t]*- )")
_NEXT_KEY = re.compile(r"\n(?:---|[^-\s#<=>|])")  # The markers of a conflict are no key.
_ITEM_LINE = re.compile(r"\n[ \t]*(- .*)")


class HookCommit(NamedTuple):
    """A commit that changed a hook, as the history of a cue shows it."""

    commit: str
    author: str
    date: datetime  # the author's
    subject: str


class HookChange(NamedTuple):
    """The cues that one commit changes in one hook, by text. Others may be on both sides."""

    folder: str
    before: dict[str, Item]
    after: dict[str, Item]
    gap: str  # `shallow` or `partial`, if the clone lacks what came before


class LogEntry(NamedTuple):
    """One commit, with what it does to the cues of each hook."""

    commit: HookCommit
    is_merge: bool
    changes: list[HookChange]


class _File(NamedTuple):
    folder: str
    blobs: list[str]  # in each parent, then in the commit; empty where there is no file


class _Version:
    """One version of a hook, with its list of cues cut into entries but not parsed.

    A hook grows by a cue at a time, so parsing every version whole would take quadratic time.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._dash = ""  # what opens each entry; empty unless the cues are a block list
        self._entries: list[str] = []
        if found := _BLOCK_LIST.search(text):
            end = _NEXT_KEY.search(text, found.end())
            self._dash = found[1]
            self._entries = text[found.end() : end.start() if end else None].split(self._dash)
        self._known = set(self._entries)

    def cues_beyond(self, other: "_Version") -> dict[str, Item] | None:
        """The cues whose entry `other` lacks. None if they can't be read alone, as with aliases."""
        if not self._dash:
            return None if QUERIES in self.text else {}
        if not (entries := self._known - other._known):
            return {}
        return _read_list("".join(self._dash + each for each in self._entries if each in entries))

    def cues(self) -> dict[str, Item]:
        """All its cues. If its YAML is broken, those of the entries that can be read alone."""
        hook = read_hook("", "", self.text)
        if hook.parsed or hook.queries:
            return {cue.text: cue for cue in hook.queries}
        found: dict[str, Item] = {}
        for entry in self._entries:
            written = self._dash + entry
            if cues := _read_list(written):
                found |= cues
                continue
            for line in _ITEM_LINE.findall(written):  # The fault may lie in an indent.
                found |= _read_list(f"\n{line}") or {}
        return found


def _read_list(entries: str) -> dict[str, Item] | None:
    """The cues in a part of a block list, by text. None if it does not parse."""
    part = read_hook("", "", f"---\n{QUERIES}:{entries}\n---\n")
    return {cue.text: cue for cue in part.queries} if part.parsed else None


_NO_FILE = _Version("")


def _differing(old: _Version, new: _Version) -> tuple[dict[str, Item], dict[str, Item]]:
    before = old.cues_beyond(new)
    after = new.cues_beyond(old)
    if before is None or after is None:
        return old.cues(), new.cues()
    return before, after


def _commits(root: str, tip: str) -> list[tuple[HookCommit, int, list[_File]]]:
    """The commits that touch a hook, oldest first, each with its count of parents and its hooks."""
    order = "--date-order", "--reverse", "--format=%H%x00%P%x00%aN%x00%aI%x00%s"
    listing = "--raw", "-c", "--root", "--no-abbrev", "--no-renames", "--no-follow", "--relative"
    fields = iter(git.records(root, "log", "-z", *order, *listing, tip, "--", git.EVERY_HOOK))
    commits: list[tuple[HookCommit, int, list[_File]]] = []
    for field in filter(None, map(str.strip, fields)):
        if field.startswith(":"):
            *parts, _status = field.split()  # the file's modes, then as many blobs
            blobs = [blob if blob.strip("0") else "" for blob in parts[len(parts) // 2 :]]
            commits[-1][2].append(_File(folders.parent(next(fields)), blobs))
        else:
            parents, author, date, subject = (next(fields) for _ in range(4))
            commit = HookCommit(
                field, author, datetime.fromisoformat(date or "1970-01-01T00Z"), subject
            )
            commits.append((commit, len(parents.split()), []))
    return commits


class _VersionReader:
    """Reads the versions of hooks from one Git process, which gives them in a fixed order.

    Call `read` for each of `files` in turn. A hook's latest version is not fetched twice.
    """

    def __init__(self, root: str, files: list[_File]) -> None:
        self._present = git.fetched(root, {blob for file in files for blob in file.blobs if blob})
        wanted: list[str] = []
        last: dict[str, str] = {}
        for folder, blobs in files:
            wanted += [blob for blob in blobs if blob in self._present and blob != last.get(folder)]
            last[folder] = blobs[-1]
        self._contents = git.each_blob(root, wanted, MAX_FILE_BYTES)
        self._changes_to_come = Counter(file.folder for file in files)
        self._latest: dict[str, dict[str, _Version]] = {}  # by folder, then by blob

    def read(self, file: _File) -> list[_Version]:
        """The hook as each parent has it, and then as the commit does."""
        latest = self._latest.pop(file.folder, {})
        versions = []
        for blob in file.blobs:
            if blob not in self._present:
                versions.append(_NO_FILE)
            else:
                versions.append(latest.get(blob) or _Version(decode(next(self._contents))))
        self._changes_to_come[file.folder] -= 1
        if self._changes_to_come[file.folder]:
            self._latest[file.folder] = {file.blobs[-1]: versions[-1]}
        return versions

    def lacks(self, blob: str) -> bool:
        """Whether there is a file whose content this partial clone has not fetched."""
        return bool(blob) and blob not in self._present


def cue_log(root: str, tip: str, yield_to_ui: Callable[[], None]) -> Iterator[LogEntry]:
    """The commits up to `tip` that touch a hook, oldest first."""
    try:
        commits = _commits(root, tip)
    except git.NotFetched:
        raise git.GitError("this partial clone lacks the folders of earlier commits") from None
    is_shallow = git.is_shallow(root)
    reader = _VersionReader(root, [file for _, _, files in commits for file in files])
    for commit, parents, files in commits:
        changes = []
        for file in files:
            yield_to_ui()
            *olds, new = reader.read(file)
            if reader.lacks(file.blobs[-1]):
                continue
            before, after = _changed_by_commit(olds, new)
            gap = ""
            if is_shallow and not parents:
                gap = "shallow"
            elif any(map(reader.lacks, file.blobs)):
                gap = "partial"
            if before or after or gap:
                changes.append(HookChange(file.folder, before, after, gap))
        yield LogEntry(commit, parents > 1, changes)


def _changed_by_commit(
    olds: list[_Version], new: _Version
) -> tuple[dict[str, Item], dict[str, Item]]:
    """The cues that differ, before and after. A merge adds only what none of its parents has."""
    before, after = _differing(olds[0], new)
    for old in olds[1:]:
        theirs, beyond = _differing(old, new)
        after = {text: cue for text, cue in after.items() if text in beyond}
        before = theirs | before
    return before, after
