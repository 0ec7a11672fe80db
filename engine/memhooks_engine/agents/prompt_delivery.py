"""For Hermes, which takes text only with a prompt: whole plans, for the files touched before it."""

from __future__ import annotations

import json
import os

from memhooks_engine.agents import shelf
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.record import Record, chain_stamp, record_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks_engine.core.values import Value

_MAX_FOLDERS = 8  # The reference resolves no more.


def note_files(event: Event, path: str) -> None:
    if path:
        _add_files(path, list(filter(None, map(_standing_for, event.paths()))))


def hand_over(event: Event, path: str) -> None:
    """A subagent has a single prompt, so it starts with the files that its parent touched."""
    child = _extra(event, "child_session_id")
    if path and child and isinstance(child, str):
        _add_files(record_path(event.contract.name, child, ""), Record.read(path).files)


def _add_files(path: str, files: list[str]) -> None:
    if _with(known := Record.read(path).files, files) != known:
        try:
            with shelf.locked():
                record = Record.read(path)
                record.files = _with(record.files, files)
                record.write(path)
        except OSError:  # Its prompts still get the plan of its own folder.
            return


def _standing_for(path: str) -> str:
    """Only files can be active, so a folder is stood for by its nearest hook."""
    is_folder = os.path.isdir(path)
    if not (is_folder or os.path.isfile(path)):
        return ""
    path = os.path.realpath(path)
    nearest, _ = chain_stamp(path if is_folder else os.path.dirname(path))
    return nearest and (os.path.join(nearest, "MEMHOOKS.md") if is_folder else path)


def _with(known: list[str], files: list[str]) -> list[str]:
    """One file for each of the deepest folders; the oldest make room."""
    holders: dict[str, str] = {}
    for file in (*filter(os.path.isfile, known), *files):
        holders.setdefault(os.path.join(os.path.dirname(file), ""), file)
    return [
        file
        for folder, file in holders.items()
        if not any(other != folder and other.startswith(folder) for other in holders)
    ][-_MAX_FOLDERS:]


def _extra(event: Event, field: str) -> Value:
    extra = event.payload.get("extra")
    return extra.get(field) if isinstance(extra, dict) else None


def _earlier_texts(event: Event) -> str:
    """What was added to the prompts that Hermes still has. A compaction takes it away."""
    history = _extra(event, "conversation_history")
    messages = history if isinstance(history, list) else []
    return "".join(str(each.get("api_content")) for each in messages if isinstance(each, dict))


def _as_source(folder: str) -> str:
    return json.dumps(os.path.join(folder, "MEMHOOKS.md"), ensure_ascii=False)


def text_for(event: Event, path: str) -> tuple[str, list[str]]:
    from contextlib import suppress

    from memhooks_engine.agents.counts import add_counts
    from memhooks_engine.core.settings import MAX_CHARS
    from memhooks_engine.hooks.plans.context import Bundle
    from memhooks_engine.hooks.reading.diagnostics import InvalidHooks

    record, kept = Record.read(path) if path else Record(), _earlier_texts(event)
    chains = {file: chain_stamp(os.path.dirname(file)) for file in record.files}
    due = {
        file: (hook, stamp)
        for file, (hook, stamp) in chains.items()
        if record.settled.get(hook) != stamp or _as_source(hook) not in kept
    }
    files = [*event.strings("active_files"), *due]
    cap = MAX_CHARS.read(event.contract.cap)
    try:
        bundle = Bundle(event.cwd, files, event.strings("active_roles"))
    except InvalidHooks as fault:  # The reference sends nothing then.
        text, faults = "", [fault]
    else:
        text, faults = bundle.text(cap), bundle.faults
    broken = {f"{each.errors[0].path}:{each.errors[0].line or 1}": each for each in faults}
    if path and (text or list(broken) != record.broken):
        with suppress(OSError), shelf.locked():
            if text:
                add_counts(bundle.root, bundle.fates(text))
            if due or list(broken) != record.broken:
                latest = Record.read(path)
                latest.broken = list(broken)
                latest.settled |= due.values() if text else ()
                latest.write(path)
    return text, [f"MemHooks: broken: {f}" for at, f in broken.items() if at not in record.broken]


def faults_for(event: Event) -> str:
    """The hooks that `text_for` has just found broken, unless the history still names them."""
    if not (places := Record.read(event.record_path()).broken):
        return ""
    from memhooks_engine.hooks.plans.compact_lines import inert
    from memhooks_engine.hooks.plans.compact_text import CLOSING, LABEL

    kept, advice = _earlier_texts(event), "its cues are not sent; see `memhooks validate --all`"
    lines = (f"broken: {inert(place)}: {advice}\n" for place in places)
    news = "".join(line for line in lines if line not in kept)
    return news and LABEL + news + CLOSING
