"""The text for Hermes, which takes it only with a prompt: whole plans in the reference's JSON.

That JSON has no place for a broken hook or a withdrawn restriction, so such notices follow it.
"""

import contextlib
import json
import os

from memhooks_engine.agents import state_files
from memhooks_engine.agents.checkouts import Checkout, spelled_as_on_disk
from memhooks_engine.agents.counts import add_counts
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.memory_delivery import SentCue, with_memories
from memhooks_engine.agents.record import ConversationRecord, hook_stamp, nearest_hook
from memhooks_engine.agents.withdrawals import changed_folders, watch, withdraw
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.settings import MAX_CHARS, MAX_GUIDANCE_CHARS
from memhooks_engine.hooks.plans.compact_lines import Line, LineRenderer, inert
from memhooks_engine.hooks.plans.compact_text import CLOSING, LABEL
from memhooks_engine.hooks.plans.context import Bundle
from memhooks_engine.hooks.plans.resolver import Plan
from memhooks_engine.hooks.reading.diagnostics import InvalidHooks

_MAX_WITHDRAWALS = 20  # folders for one prompt, since the plans need the room


def deliver_with_prompt(event: Event, record_file: str) -> tuple[str, list[str]]:
    """The text for the agent and notices for the person. The record is updated."""
    record = ConversationRecord.read(record_file)
    history = event.earlier_texts()
    due = _files_without_plan(record, history)
    cwd = spelled_as_on_disk(os.path.realpath(event.cwd))
    files = [*event.strings("active_files"), *map(spelled_as_on_disk, due)]
    checkout = Checkout(locate(cwd).root, event.session)
    bundle = None
    try:
        bundle = Bundle(cwd, files, event.strings("active_roles"), checkout.hooks)
        faults = bundle.faults
    except InvalidHooks as fault:  # The reference sends no plan then.
        faults = [fault]

    broken = {f"{each.errors[0].path}:{each.errors[0].line or 1}": each for each in faults}
    notices = [f"MemHooks: broken: {broken[at]}" for at in broken if at not in record.broken]
    lines = _withdrawals(record, checkout, bundle.plans if bundle else [])
    lines += [line for line in map(_broken_line, broken) if line not in history]
    postscript = ""
    if lines and event.names_its_agent:  # Without `--agent`, the text is the reference's alone.
        postscript = "\n" + LABEL + "".join(lines) + CLOSING

    room = MAX_CHARS.read(event.contract.cap) - len(postscript)
    plans = bundle.text(room) if bundle else ""
    if record_file:
        with contextlib.suppress(OSError), state_files.locked():
            latest = ConversationRecord.read(record_file)
            latest.broken = list(broken)
            latest.watched = record.watched
            if bundle and plans:
                latest.delivered.update(due.values())
                add_counts(bundle.root, bundle.fates(plans))
            latest.write(record_file)
    if room < 0:
        return "", notices
    cues = _cues_in(bundle, plans) if bundle and plans else []
    text, memory_notices = with_memories(event, record_file, plans + postscript, cues)
    return text, [*notices, *memory_notices]


def _broken_line(place: str) -> str:
    return f"broken: {inert(place)}: its cues are not sent; see `memhooks validate --all`\n"


def _cues_in(bundle: Bundle, text: str) -> list[SentCue]:
    """The cues of a bundle that its `text` had room for, each with the first plan that has it."""
    sent = {(folder, cue) for folder, cue, is_sent in bundle.fates(text) if is_sent}
    cues: dict[tuple[str, str], SentCue] = {}
    for plan in bundle.plans:
        for hook, item in plan.queries.values():
            cue = SentCue(bundle.root, hook.folder, item, plan)
            cues.setdefault((hook.folder, item.text), cue)
    return [cue for name, cue in cues.items() if name in sent]


def _files_without_plan(record: ConversationRecord, history: str) -> dict[str, tuple[str, str]]:
    """The touched files whose plan has changed or left the history, with their hook and stamp."""
    due = {}
    for file in record.files:
        folder, stamp = nearest_hook(os.path.dirname(file))
        as_source = json.dumps(os.path.join(folder, folders.HOOK), ensure_ascii=False)
        if record.delivered.get(folder) != stamp or as_source not in history:
            due[file] = (folder, stamp)
    return due


def _withdrawals(record: ConversationRecord, checkout: Checkout, plans: list[Plan]) -> list[str]:
    """A text for each folder that has lost a restriction.

    The restrictions in `plans`, which are being sent, are watched from now on.
    """
    renderer = LineRenderer(MAX_GUIDANCE_CHARS.read())
    changed = changed_folders(record, checkout)
    texts: list[str] = []
    postponed = set()  # These stay changed in the record, and so come with the next prompt.
    for folder in changed:
        if len(texts) == _MAX_WITHDRAWALS:
            postponed.add(folder)
        elif lines := withdraw(record, checkout, folder, renderer):
            lines += [line for line in _lines(checkout, folder, renderer) if line.key == "exclude"]
            texts.append(f"# {inert(folder)}/\n" + "".join(line.text for line in lines))

    in_plans = [hook.folder for plan in plans for hook in plan.hooks]
    for folder in dict.fromkeys([*changed, *in_plans]):
        if folder not in postponed:
            stamp = hook_stamp(folders.absolute(checkout.root, folder))
            watch(record, checkout, folder, _lines(checkout, folder, renderer), stamp)
    return texts


def _lines(checkout: Checkout, folder: str, renderer: LineRenderer) -> list[Line]:
    hook = checkout.hooks.hook(folder)
    return renderer.of_hook(hook) if hook else []
