"""`event`: anchoring the files of a tool call, unless that is known to change nothing."""

from __future__ import annotations

import os

from memhooks_engine.agents import shelf
from memhooks_engine.agents.event import Event, start_of_relative_paths
from memhooks_engine.agents.paths import LONGEST_PATH, joined
from memhooks_engine.agents.record import Record, chain_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from memhooks_engine.core.values import Value

_EVENT_NAMES = ("post_tool_call", "PostToolUse")
_PATH_KEYS = frozenset(
    {"path", "paths", "file", "files", "filename", "file_path", "filepath", "notebook_path"}
    | {"target", "source", "destination", "dest", "output", "output_path", "workdir", "cwd"}
)


def texts_under_path_keys(payload: Mapping[str, Value]) -> Iterator[str]:
    """What may name a file, in a finished call of any tool."""
    if (
        payload.get("hook_event_name") not in _EVENT_NAMES
        or payload.get("permission_mode") == "plan"
    ):
        return
    pending = [payload.get("tool_input")]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            for item in (item for key, item in value.items() if key.lower() in _PATH_KEYS):
                for text in item if isinstance(item, list) else [item]:
                    # Under `source` may stand a whole file, and resolving that would take minutes.
                    if isinstance(text, str) and len(text) <= LONGEST_PATH:
                        yield text


def files_to_anchor(event: Event) -> dict[str, str]:
    """The call's files, each with a stamp of its folder; none if all are as they were left."""
    if not event.names_its_agent:
        start = start_of_relative_paths(event.payload)
        files = [joined(start, text.strip()) for text in texts_under_path_keys(event.payload)]
    elif event.name == event.contract.edit_event and event.text("permission_mode") != "plan":
        files = event.paths(edits_only=True)
    else:
        return {}
    stamps = stamps_of(files)
    settled = Record.read(event.record_path()).settled if stamps else {}
    return {} if stamps.items() <= settled.items() else stamps


def stamps_of(files: Iterable[str]) -> dict[str, str]:
    return {file: _stamp(file) for file in files if not os.path.isdir(file)}


def note_as_anchored(event: Event, stamps: dict[str, str]) -> None:
    if path := event.record_path():
        try:
            with shelf.locked():
                record = Record.read(path)
                record.settled |= stamps
                record.write(path)
        except OSError:  # The next call only takes longer.
            return


def _stamp(file: str) -> str:
    """Not the folder's own time: agents save through a temporary file, which changes that."""
    from zlib import crc32

    try:
        folder = os.path.dirname(os.path.realpath(file))
        names = crc32(b"/".join(sorted(os.listdir(os.fsencode(folder)))))
        return f"{chain_stamp(folder)[1]}{names} {[*_ignore_times(folder)]}"
    except (OSError, ValueError):
        return ""


def _ignore_times(folder: str) -> Iterator[int]:
    parts = folder.split(os.sep)
    for depth in range(len(parts)):
        if os.path.exists(path := os.sep.join([*parts[: depth + 1], ".gitignore"])):
            yield os.stat(path).st_ctime_ns
