"""The reply to an agent's event.

Most events bring nothing new. That is decided from the record and a few `stat` calls, before
anything that reads a hook is imported.
"""

from __future__ import annotations

import os

from memhooks_engine.agents.contracts import COMPACTION, HANDOVER, PROMPT, REQUEST, START, TOOL
from memhooks_engine.agents.conversation import follow
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.record import Record, chain_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks_engine.core.values import Fields


def answer(event: Event) -> tuple[Fields, list[str]]:
    """The reply, and what the person should be told where the reply has no place for it."""
    if not event.moment or any(field in event.payload for field in event.contract.alien_fields):
        return {}, []
    return _reply(event, *_text(event))


def answer_with_faults(event: Event) -> Fields:
    """For an agent whose text has no place for them. It takes the text of several commands."""
    from memhooks_engine.agents.prompt_delivery import faults_for

    return _reply(event, faults_for(event), [])[0]


def _reply(event: Event, text: str, notices: list[str]) -> tuple[Fields, list[str]]:
    *outer, key = event.contract.reply
    reply: Fields = {key: text} if text else {}
    if reply and outer:
        reply = {outer[0]: {"hookEventName": event.name, **reply}}
    if notices and event.contract.notice_field:
        reply[event.contract.notice_field] = "\n".join(notices)
    return reply, notices


def _text(event: Event) -> tuple[str, list[str]]:
    path, moment = follow(event), event.moment
    if not event.contract.compact:
        from memhooks_engine.agents import prompt_delivery

        if moment == PROMPT:
            return prompt_delivery.text_for(event, path)
        (prompt_delivery.hand_over if moment == HANDOVER else prompt_delivery.note_files)(event, path)
        return "", []
    repeats = _repeats(event)
    if moment in (COMPACTION, REQUEST) or not (path or repeats or event.opens):
        return "", []
    settled = Record.read(path).settled if path and not repeats else {}
    roles = repr(event.strings("active_roles"))
    due = {hook: stamp + roles for hook, stamp in _chains(event) if hook}
    if not (due := {hook: stamp for hook, stamp in due.items() if settled.get(hook) != stamp}):
        return "", []
    from memhooks_engine.agents.delivery import deliver

    return deliver(event, path, due, repeats)


def _repeats(event: Event) -> bool:
    """Whether the plan is due whatever has been sent."""
    if not event.names_its_agent:  # Such a set-up may not hear of compactions.
        return event.moment in (START, PROMPT)
    return event.contract.resume_drops_start and event.text("source") == "resume"


def _chains(event: Event) -> list[tuple[str, str]]:
    if event.moment == TOOL:
        paths = event.paths()
    else:
        cwd = os.path.realpath(event.cwd, strict=True)
        paths = [cwd, *(os.path.join(cwd, file) for file in event.strings("active_files"))]
    chains = []
    for folder in dict.fromkeys(p if os.path.isdir(p) else _holder(p) for p in paths):
        try:
            if os.path.isdir(folder):
                chains.append(chain_stamp(os.path.realpath(folder)))
        except OSError:  # A folder that cannot be entered must not cost the others.
            continue
    return chains


def _holder(file: str) -> str:
    is_link = os.path.islink(file) and os.path.basename(file) != "MEMHOOKS.md"
    return os.path.dirname(os.path.realpath(file) if is_link else file)
