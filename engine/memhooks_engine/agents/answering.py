"""Answering an agent's event: following its conversation, and deciding whether anything is due.

Most events bring nothing new. That is decided from the record and a few `stat` calls, before
anything that reads a hook is imported.
"""

from __future__ import annotations

import os

from memhooks_engine.agents import state_files
from memhooks_engine.agents.contracts import COMPACTION, HANDOVER, PROMPT, REQUEST, START, TOOL
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.record import ConversationRecord, folder_of, nearest_hook, record_path

TYPE_CHECKING = False  # This runs at every tool call, where importing `typing` would show.
if TYPE_CHECKING:
    from memhooks_engine.core.values import Fields

_MAX_ACTIVE_FOLDERS = 8  # The reference resolves no more for one prompt.
# In place of the summary of a compaction that has cleared the record, until a request shows it.
_AWAITED = "awaited"


def answer(event: Event) -> tuple[Fields, list[str]]:
    """The reply for the agent, and notices for the person."""
    contract = event.contract
    if not event.moment or any(field in event.payload for field in contract.foreign_fields):
        return {}, []
    record_file = _follow_conversation(event)
    if contract.compact:
        text, notices = _new_lines(event, record_file)
    else:
        text, notices = _whole_plans(event, record_file)
    reply: Fields = {contract.text_field: text} if text else {}
    if reply and contract.reply_wrapper:
        reply = {contract.reply_wrapper: {"hookEventName": event.name, **reply}}
    if notices and contract.notice_field:
        reply[contract.notice_field] = "\n".join(notices)
    return reply, notices


def _new_lines(event: Event, record_file: str) -> tuple[str, list[str]]:
    """The text for an agent that is sent each line once."""
    resend = _must_resend(event)
    if event.moment in (COMPACTION, REQUEST) or not (record_file or resend or event.is_opening):
        return "", []
    record = ConversationRecord() if resend else ConversationRecord.read(record_file)
    roles = repr(event.strings("active_roles"))
    due = {}  # the folders whose plan is new or has changed, each with its stamp
    for folder in _touched_folders(event):
        hook, stamp = nearest_hook(folder)
        if hook and record.delivered.get(hook) != stamp + roles:
            due[hook] = stamp + roles
    if not due and not record.changed_hooks():
        return "", []

    from memhooks_engine.agents.delivery import deliver

    return deliver(event, record_file, due, resend)


def _must_resend(event: Event) -> bool:
    """Whether the whole plan is due, whatever has been sent."""
    if not event.names_its_agent:  # Such a set-up may not hear of compactions.
        return event.moment in (START, PROMPT)
    return event.replaces_start


def _touched_folders(event: Event) -> list[str]:
    """The folders that a tool call touched, or that a start or a prompt is about."""
    paths = event.touched_paths()
    # Copilot runs its first prompt's hook beside the start's. The folder's plan must go with the
    # start, since a resume sends it again and replaces only that text.
    left_to_start = event.moment == PROMPT and event.contract.resume_drops_start
    if event.moment != TOOL and not left_to_start:
        cwd = os.path.realpath(event.cwd, strict=True)
        paths += [cwd, *(os.path.join(cwd, file) for file in event.strings("active_files"))]
    return [folder for folder in dict.fromkeys(map(folder_of, paths)) if folder]


def _whole_plans(event: Event, record_file: str) -> tuple[str, list[str]]:
    """The text for an agent that takes it only with a prompt. Its other events just note files."""
    if event.moment == HANDOVER:
        # A subagent has a single prompt, so it starts with the files that its parent touched.
        child = event.extra("child_session_id")
        if isinstance(child, str):
            parents_files = ConversationRecord.read(record_file).files
            _add_active_files(record_path(event.contract.name, child), parents_files)
        return "", []
    note_touched_files(event)
    if event.moment != PROMPT:
        return "", []

    from memhooks_engine.agents.prompt_delivery import deliver_with_prompt

    return deliver_with_prompt(event, record_file)


def note_touched_files(event: Event) -> None:
    """Remember the event's files, so that the next prompt brings their folders' plans."""
    files = []
    for path in filter(os.path.exists, event.touched_paths()):
        hook, _ = nearest_hook(folder_of(path))
        if hook and os.path.isdir(path):  # Only files can be active, so the hook stands in.
            files.append(os.path.join(hook, "MEMHOOKS.md"))
        elif hook:
            files.append(os.path.realpath(path))
    _add_active_files(event.record_path(), files)


def _add_active_files(record_file: str, files: list[str]) -> None:
    known = ConversationRecord.read(record_file).files
    if record_file and files and _one_for_each_folder(known + files) != known:
        try:
            with state_files.locked():
                record = ConversationRecord.read(record_file)
                record.files = _one_for_each_folder(record.files + files)
                record.write(record_file)
        except OSError:  # Its prompts still get the plan of its own folder.
            return


def _one_for_each_folder(files: list[str]) -> list[str]:
    """One existing file for each of the deepest folders; the oldest make room."""
    by_folder: dict[str, str] = {}
    for file in filter(os.path.isfile, files):
        by_folder.setdefault(os.path.join(os.path.dirname(file), ""), file)
    deepest = [
        file
        for folder, file in by_folder.items()
        if not any(other != folder and other.startswith(folder) for other in by_folder)
    ]
    return deepest[-_MAX_ACTIVE_FOLDERS:]


def _follow_conversation(event: Event) -> str:
    """Clear the record after a compaction. Returns its file; empty if none can be kept."""
    record_file = event.record_path()
    contract = event.contract
    if not record_file:
        return ""
    try:
        if event.moment == START and event.text("source") in ("compact", "clear"):
            _clear_record(record_file, "")
        elif event.moment == COMPACTION:
            if not (contract.summary_mark and event.text("trigger") == "auto"):
                _clear_record(record_file, _AWAITED)
        elif event.moment == REQUEST:
            _follow_request(event, record_file)
        elif event.moment == TOOL and contract.main_mark:
            return event.record_path(ConversationRecord.read(record_file).subagent)
    except OSError:
        return ""
    return record_file


def _follow_request(event: Event, record_file: str) -> None:
    """Notice compactions and subagents, which Gemini shows only in how its requests begin."""
    from zlib import crc32

    request = event.payload.get("llm_request")
    messages = request.get("messages") if isinstance(request, dict) else None
    if not (messages and isinstance(messages, list)):
        return
    opening = [ascii(message) for message in messages[:3]]
    record = ConversationRecord.read(record_file)

    summary = ""
    if summary_text := _between_tags(opening, event.contract.summary_mark):
        summary = str(crc32(summary_text.encode()))
        if summary != record.summary:
            _clear_record(record_file, summary)

    is_main = summary or event.contract.main_mark in opening[0]
    subagent = "" if is_main else str(crc32(opening[0].encode()))
    if subagent != record.subagent:
        if not record.subagent:  # An earlier subagent may have had the same task.
            _clear_record(event.record_path(subagent), "")
        with state_files.locked():
            record = ConversationRecord.read(record_file)
            record.subagent = subagent
            record.write(record_file)


def _between_tags(texts: list[str], opening_tag: str) -> str:
    """What follows the tag in the first text that has it, up to and with its closing tag."""
    for text in texts:
        if opening_tag in text:
            rest = text.partition(opening_tag)[2]
            inside, closing_tag, _ = rest.partition(opening_tag.replace("<", "</"))
            return inside + closing_tag
    return ""


def _clear_record(record_file: str, summary: str) -> None:
    """Forget what was sent, unless this summary belongs to a compaction that already did that."""
    if os.path.exists(record_file):
        with state_files.locked():
            old = ConversationRecord.read(record_file)
            is_dealt_with = old.summary in (_AWAITED, summary) and summary not in ("", _AWAITED)
            record = old if is_dealt_with else ConversationRecord()
            record.summary = summary
            record.start_root = old.start_root
            record.write(record_file)
