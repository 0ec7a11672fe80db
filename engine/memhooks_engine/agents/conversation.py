"""Following a conversation: whose record an event belongs to, and when that must be cleared."""

from __future__ import annotations

import os

from memhooks_engine.agents import shelf
from memhooks_engine.agents.contracts import COMPACTION, REQUEST, START, TOOL
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.record import Record

_AWAITED = "awaited"  # the summary of a compaction that has been dealt with


def follow(event: Event) -> str:
    """The path of the record that the event belongs to; empty if none can be kept."""
    path, contract = event.record_path(), event.contract
    if not path:
        return ""
    try:
        if event.moment == START and event.text("source") in ("compact", "clear"):
            _clear(path, "")
        elif event.moment == COMPACTION:
            if not (contract.summary_mark and event.text("trigger") == "auto"):
                _clear(path, _AWAITED)
        elif event.moment == REQUEST:
            _follow_request(event, path)
        elif event.moment == TOOL and contract.main_mark:
            return event.record_path(Record.read(path).speaker)
    except OSError:
        return ""
    return path


def _follow_request(event: Event, path: str) -> None:
    """Gemini shows compactions and subagents only in how its model requests begin."""
    from zlib import crc32

    request, contract = event.payload.get("llm_request"), event.contract
    messages = request.get("messages") if isinstance(request, dict) else None
    if not (messages and isinstance(messages, list)):
        return
    opening = [ascii(message) for message in messages[:3]]
    record, mark = Record.read(path), contract.summary_mark
    text = next((text for text in opening if mark in text), "").partition(mark)[2]
    summary = text and str(crc32(text.partition(mark.replace("<", "</"))[0].encode()))
    if summary and summary != record.summary:
        _clear(path, summary)
    is_main = summary or contract.main_mark in opening[0]
    speaker = "" if is_main else str(crc32(opening[0].encode()))
    if speaker != record.speaker:
        if not record.speaker:  # An earlier subagent may have had the same task.
            _clear(event.record_path(speaker), "")
        with shelf.locked():
            record = Record.read(path)
            record.speaker = speaker
            record.write(path)


def _clear(path: str, summary: str) -> None:
    if os.path.exists(path):
        with shelf.locked():
            old = Record.read(path)
            is_dealt_with = old.summary in (_AWAITED, summary) and summary not in ("", _AWAITED)
            record = old if is_dealt_with else Record()
            record.summary, record.home = summary, old.home
            record.write(path)
