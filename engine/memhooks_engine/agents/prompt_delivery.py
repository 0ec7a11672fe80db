"""The text for Hermes, which takes it only with a prompt: whole plans in the reference's JSON.

That JSON has no place for a broken hook or a withdrawn limit, so such notices follow it.
"""

import contextlib
import json
import os

from memhooks_engine.agents import state_files
from memhooks_engine.agents.checkouts import Checkout, spelled_as_on_disk
from memhooks_engine.agents.counts import add_counts
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.memory_delivery import SentCue, with_memories
from memhooks_engine.agents.record import Record, hook_stamp, nearest_hook
from memhooks_engine.agents.withdrawals import folders_to_review, watch, withdraw
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.settings import MAX_CHARS, MAX_GUIDANCE_CHARS
from memhooks_engine.hooks.plans.compact_lines import LineRenderer, inert
from memhooks_engine.hooks.plans.compact_text import CLOSING, LABEL
from memhooks_engine.hooks.plans.context import Bundle
from memhooks_engine.hooks.reading.diagnostics import InvalidHooks

_MAX_NOTICES = 20  # The plans need the room.


def deliver_with_prompt(event: Event, path: str) -> tuple[str, list[str]]:
    """The text for the agent and notices for the person; the record at `path` is updated."""
    record = Record.read(path)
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
    lines = _withdrawals(record, checkout, [cwd, *map(os.path.dirname, files)])
    advice = "its cues are not sent; see `memhooks validate --all`"
    lines += [line for at in broken if (line := f"broken: {inert(at)}: {advice}\n") not in history]
    postscript = ""
    if lines and event.names_its_agent:  # Without `--agent`, the text is the reference's alone.
        postscript = "\n" + LABEL + "".join(lines[:_MAX_NOTICES]) + CLOSING

    room = MAX_CHARS.read(event.contract.cap) - len(postscript)
    plans = bundle.text(room) if bundle else ""
    if path:
        with contextlib.suppress(OSError), state_files.locked():
            latest = Record.read(path)
            latest.broken = list(broken)
            latest.watched = record.watched
            if bundle and plans:
                latest.settled |= due.values()
                add_counts(bundle.root, bundle.fates(plans))
            latest.write(path)
    if room < 0:
        return "", notices
    cues = _cues_in(bundle, plans) if bundle and plans else []
    text, memory_notices = with_memories(event, path, plans + postscript, cues)
    return text, [*notices, *memory_notices]


def _cues_in(bundle: Bundle, text: str) -> list[SentCue]:
    """The cues of a bundle that its `text` had room for, each with the first plan that has it."""
    sent = {(folder, cue) for folder, cue, is_sent in bundle.fates(text) if is_sent}
    cues: dict[tuple[str, str], SentCue] = {}
    for plan in bundle.plans:
        for hook, item in plan.queries.values():
            cue = SentCue(bundle.root, hook.folder, item, plan)
            cues.setdefault((hook.folder, item.text), cue)
    return [cue for name, cue in cues.items() if name in sent]


def _files_without_plan(record: Record, history: str) -> dict[str, tuple[str, str]]:
    """The touched files whose plan has changed or left the history, with their hook and stamp."""
    due = {}
    for file in record.files:
        folder, stamp = nearest_hook(os.path.dirname(file))
        as_source = json.dumps(os.path.join(folder, folders.HOOK), ensure_ascii=False)
        if record.settled.get(folder) != stamp or as_source not in history:
            due[file] = (folder, stamp)
    return due


def _withdrawals(record: Record, checkout: Checkout, paths: list[str]) -> list[str]:
    """Lines for the limits that no longer hold. Those that hold in `paths` are watched from now."""
    renderer = LineRenderer(MAX_GUIDANCE_CHARS.read())
    stale = folders_to_review(record, checkout)
    texts = []
    for folder in stale:
        if lines := withdraw(record, checkout, folder, renderer):
            hook = checkout.hooks.hook(folder)
            lines += (
                [each for each in renderer.of_hook(hook) if each.key == "exclude"] if hook else []
            )
            texts.append(f"# {inert(folder)}/\n" + "".join(line.text for line in lines))
    names = filter(None, (folders.relative(checkout.root, path) for path in paths))
    for folder in dict.fromkeys([*stale, *(n for name in names for n in folders.lineage(name))]):
        stamp = hook_stamp(folders.absolute(checkout.root, folder))
        hook = checkout.hooks.hook(folder)
        watch(record, checkout, folder, renderer.of_hook(hook) if hook else [], stamp)
    return texts
