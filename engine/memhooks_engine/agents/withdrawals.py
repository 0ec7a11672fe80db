"""Telling an agent that a restriction or backend setting which it was sent no longer holds.

A record keeps the id of each such line. When a hook no longer has that line, or is gone, the agent
gets a line that withdraws it.
"""

from collections.abc import Iterable

from memhooks_engine.agents.checkouts import Checkout
from memhooks_engine.agents.record import ConversationRecord, hook_stamp
from memhooks_engine.agents.state_files import digest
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


def line_id(line: Line) -> str:
    """What identifies a line within its hook, whatever its present value."""
    names = line.mark if isinstance(line.mark, tuple) else [line.name]
    return digest(line.key, *names)


def watch(
    record: ConversationRecord, checkout: Checkout, folder: str, lines: Iterable[Line], stamp: str
) -> None:
    """Note the restrictions among the `lines` that were sent from a hook, which had `stamp`."""
    hook_id = checkout.hook_id(folder)
    earlier = record.watched.pop(hook_id, None)
    restrictions = earlier["restrictions"] if earlier else {}
    for line in lines:
        if line.key in _WORDING:
            restrictions[line_id(line)] = [line.key, line.name if line.key == "backends" else ""]
    if restrictions:
        record.watched[hook_id] = {
            "root": checkout.root,
            "folder": folder,
            "stamp": stamp,
            "restrictions": restrictions,
        }


def changed_folders(record: ConversationRecord, checkout: Checkout) -> list[str]:
    """The watched folders of this repository whose hook is not as it was when it was read."""
    changed = []
    for hook_id, watched in record.watched.items():
        folder = watched["folder"]
        if hook_id == checkout.hook_id(folder):
            stamp = hook_stamp(folders.absolute(checkout.root, folder))
            if stamp != watched["stamp"] or checkout.root != watched["root"]:
                changed.append(folder)
    return changed


def withdraw(
    record: ConversationRecord, checkout: Checkout, folder: str, renderer: LineRenderer
) -> list[Line]:
    """Forget the restrictions that a folder's hook has lost, and return the lines that say so."""
    hook_id = checkout.hook_id(folder)
    hook = checkout.hooks.hook(folder)
    if hook_id not in record.watched or (hook and hook.errors):
        return []  # What a broken hook means to say is not known.
    restrictions = record.watched[hook_id]["restrictions"]
    present = {line_id(line) for line in renderer.of_hook(hook)} if hook else set()
    gone = [each for each in restrictions if each not in present]
    exclusions = [each for each, (key, _) in restrictions.items() if key == "exclude"]
    if not present.issuperset(exclusions):
        # They are withdrawn together, and those that remain are sent again.
        gone += [each for each in exclusions if each in present]
    texts = []
    for each in gone:
        key, name = restrictions.pop(each)
        record.sent.get(hook_id, {}).pop(each, None)
        texts.append(_WORDING[key].format(name=inert(name)))
    return [make_line("withdrawal", text, text) for text in dict.fromkeys(texts)]
