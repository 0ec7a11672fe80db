"""Rows that show the diff of changed files."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from memhooks_engine.core.diffing import reveal_invisible_changes
from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.core.lines import BOM
from memhooks_engine.memories.reading import mif
from memhooks_tui.widgets.rows import Row, heading, paragraph

_ID_LINE = re.compile(r"(?m)^id: .+")
# By the sign of a diff's line: the style of its text, and its background.
LINE_LOOKS = {"+": ("success", "added"), "-": ("error", "removed"), "@": ("muted", "")}


def diff_rows(files: Iterable[FileChange]) -> Iterator[Row]:
    """For each file in tree order, a heading and then its unified diff."""
    in_order = sorted(files, key=lambda file: folders.tree_order(folders.parent(file.name)))
    records = [file for file in in_order if folders.parent(file.name) == folders.KEPT]
    for file, state in _with_states([file for file in in_order if file not in records]):
        yield heading(file.name, state)._replace(lines=4)
        lines = islice(file.diff(), 2, None)  # past the two names
        yield from map(_line_row, reveal_invisible_changes(lines))
    for file, state in _with_states(records):  # Their hashes would tell a reader nothing.
        yield heading(file.name, state)
        yield paragraph("A record of kept cues, to commit with the hooks", "muted")


def deletion_note(files: Iterable[FileChange]) -> str:
    """Name the files that a change deletes, but for this program's own. Empty without any."""
    names = [
        file.name
        for file, state in _with_states(list(files))
        if state == "deleted" and not folders.is_our_own(file.name)
    ]
    return f"{counted(len(names), 'file')} deleted: {listed(names, limit=3)}" if names else ""


def _line_row(line: str) -> Row:
    style, band = LINE_LOOKS.get(line[0], ("", ""))
    text = line.removesuffix("\n").removesuffix("\r")
    sign = " "
    if line[0] in " +-":  # Otherwise it is a hunk's header, or a remark on the last line.
        sign = text[0]
        text = text[1:].removeprefix(BOM)
    return Row([(text, style)], [(f"{sign} ", style)], lines=12, band=band)


def _with_states(files: list[FileChange]) -> list[tuple[FileChange, str]]:
    """Each file with a note such as `new file`. A memory that is moved shows as one file."""
    deleted = {_memory_id(file.name, file.before): file for file in files if file.after is None}
    shown = []
    moved = set()
    for file in files:
        if file.before is not None:
            shown.append((file, "deleted" if file.after is None else ""))
        elif (key := _memory_id(file.name, file.after)) and key in deleted:
            old = deleted.pop(key)
            moved.add(old.name)
            shown.append((file._replace(before=old.before), f"moved from {old.name}"))
        else:
            shown.append((file, "new file"))
    return [(file, state) for file, state in shown if file.name not in moved]


def _memory_id(name: str, text: str | None) -> str:
    """A memory's `id` line; empty for any other file."""
    found = _ID_LINE.search(text or "") if name.endswith(mif.SUFFIX) else None
    return found[0] if found else ""
