"""Telling an agent that a limit or backend setting which it was sent no longer holds.

A record keeps a slot for each such line. When a hook no longer fills a slot, or is gone, the
agent gets a line that withdraws it.
"""

from collections.abc import Iterable

from memhooks_engine.agents.checkouts import Checkout
from memhooks_engine.agents.counts import digest
from memhooks_engine.agents.record import Record, hook_stamp
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.compact_lines import Line, LineRenderer, inert, make_line

BROKEN = "broken"  # the key of the line that reports a broken hook

# By the key of a line, what withdraws it. An exclusion is not named, as no record holds its text.
_WORDING = {
    "inherits": "inherits: true (the folders above hold here again)",
    "scope": "scope: no longer set here",
    "sensitivity": "sensitivity: no longer set here",
    "exclude": "exclude: those sent earlier for this folder no longer hold, unless repeated below",
    "backends": "backend: {name}: no longer set here",
    BROKEN: "repaired: this folder's hook is no longer broken",
}


def slot_of(line: Line) -> str:
    """What identifies a line within its hook, whatever its present value."""
    names = line.mark if isinstance(line.mark, tuple) else [line.name]
    return digest(line.key, *names)


def watch(
    record: Record, checkout: Checkout, folder: str, lines: Iterable[Line], stamp: str
) -> None:
    """Note the limits among the `lines` that were sent from a hook, read when it had `stamp`."""
    hook_id = checkout.hook_id(folder)
    limits = record.watched.pop(hook_id)["limits"] if hook_id in record.watched else {}
    for line in lines:
        if line.key in _WORDING:
            limits[slot_of(line)] = [line.key, line.name if line.key == "backends" else ""]
    if limits:
        record.watched[hook_id] = {
            "root": checkout.root,
            "folder": folder,
            "stamp": stamp,
            "limits": limits,
        }


def folders_to_review(record: Record, checkout: Checkout) -> dict[str, str]:
    """The watched folders of this repository whose hook is not as it was read, with its stamp."""
    stale = {}
    for hook_id, watched in record.watched.items():
        folder = watched["folder"]
        if hook_id == checkout.hook_id(folder):
            stamp = hook_stamp(folders.absolute(checkout.root, folder))
            if stamp != watched["stamp"] or checkout.root != watched["root"]:
                stale[folder] = stamp
    return stale


def withdraw(record: Record, checkout: Checkout, folder: str, renderer: LineRenderer) -> list[Line]:
    """Forget the limits that a folder's hook no longer has, and return the lines that say so."""
    hook_id = checkout.hook_id(folder)
    hook = checkout.hooks.hook(folder)
    if hook_id not in record.watched or (hook and hook.errors):
        return []  # What a broken hook means to say is not known.
    limits = record.watched[hook_id]["limits"]
    present = {slot_of(line) for line in renderer.of_hook(hook)} if hook else set()
    gone = {slot: limit for slot, limit in limits.items() if slot not in present}
    if any(key == "exclude" for key, _ in gone.values()):
        # They are withdrawn together, and those that remain are sent again.
        gone |= {slot: limit for slot, limit in limits.items() if limit[0] == "exclude"}
    for slot in gone:
        del limits[slot]
        record.sent.get(hook_id, {}).pop(slot, None)
    texts = dict.fromkeys(_WORDING[key].format(name=inert(name)) for key, name in gone.values())
    return [make_line("withdrawal", text, text) for text in texts]
