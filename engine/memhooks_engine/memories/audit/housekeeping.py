"""Memories that belong elsewhere: in the archive, or in the folder of another namespace."""

from collections.abc import Iterator
from datetime import datetime

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.memories.audit.context import StoreContext, StoreRule
from memhooks_engine.memories.operations import steps
from memhooks_engine.memories.reading import places
from memhooks_engine.memories.reading.model import Memory

FADED_BELOW = 0.1  # as in mnemonic's gc


def expired(context: StoreContext) -> Iterator[Finding]:
    """Report memories whose expiry date has passed."""
    for memory in context.live:
        if (end := memory.life.expires) and end < context.now:
            key = memory.life.expiry_key
            lifting = context.fix(
                f"Remove `{key}`", steps.set_value, memory, ("temporal", key), None
            )
            message = f"it expired on {end.date()}, by its `{key}`"
            fixes = context.archiving(memory), lifting
            yield context.finding(EXPIRED, memory, key, memory.title, message, *fixes)


def faded(context: StoreContext) -> Iterator[Finding]:
    """Report memories whose strength has decayed since they were last used."""
    for memory in context.live:
        life = memory.life
        strength = life.strength(context.now)
        if strength is None or strength >= FADED_BELOW or not life.used:
            continue
        age = counted((context.now - life.used).days, "day")
        since = "it was created" if life.used == life.created else "its last access"
        message = f"its strength is down to {strength:.2f}, {age} after {since}"
        fix = context.archiving(memory)
        yield context.finding(FADED, memory, "decay", memory.title, message, fix)


def superseded(context: StoreContext) -> Iterator[Finding]:
    """Report live memories that another one supersedes."""
    successors = context.store.successors

    def age(memory: Memory) -> tuple[datetime, str]:
        return memory.life.created or context.now, memory.path

    for old in context.live:
        for new in successors.get(old.path, ()):
            # Of two that supersede each other, archiving both would leave no answer.
            if old in successors.get(new.path, ()) and age(new) < age(old):
                continue
            message = f"it is superseded by {context.named(new)}"
            fix = context.archiving(old)
            yield context.finding(SUPERSEDED, old, "title", old.title, message, fix, other=new)


def misfiled(context: StoreContext) -> Iterator[Finding]:
    """Report memories whose folder does not match their namespace."""
    store = context.store
    for memory in context.live:
        namespace = memory.namespace
        parts = folders.parent(folders.below(store.top, store.name_of(memory))).split("/")
        folder = "/".join(parts[len(store.project_of(memory)) :])
        # A flat store is no fault, nor a folder that lacks the `_` or a level.
        if not (places.is_namespace(namespace) and places.begins_namespace(folder)):
            continue
        in_folder = folder.removeprefix("_").split("/")
        in_namespace = namespace.removeprefix("_").split("/")
        shared = min(len(in_folder), len(in_namespace))
        is_legacy = not (places.type_of(folder) and places.type_of(namespace))
        is_legacy_twin = is_legacy and not set(in_folder).isdisjoint(in_namespace)
        if in_folder[:shared] == in_namespace[:shared] or is_legacy_twin:
            continue
        fixes = [context.fix(f"Move it to {namespace}/", steps.move, memory, namespace)]
        if places.is_namespace(folder):
            title = f"Make its namespace {folder}"
            fixes.append(context.fix(title, steps.set_namespace, memory, folder))
        message = f"its namespace is {namespace}, but it lies in {folder}/"
        yield context.finding(MISFILED, memory, "namespace", namespace, message, *fixes)


EXPIRED = StoreRule(
    "MM201",
    "Expired memory",
    grade="review",
    why=(
        "`temporal.validUntil` has passed, or `temporal.ttl` has run out since `created`. "
        "A date without a time lasts to the end of that day, in UTC. Archive it or lift the limit."
    ),
    find=expired,
)

FADED = StoreRule(
    "MM202",
    "Faded memory",
    grade="hint",
    why=(
        "By its own decay model its strength is under 0.1, counted from `lastAccessed` or else "
        "`created`. The strength is never written back. Few tools note an access, so this mostly "
        "measures age."
    ),
    find=faded,
)

SUPERSEDED = StoreRule(
    "MM203",
    "Superseded but still live",
    grade="review",
    why="A live memory supersedes this one, so a search returns both the old answer and the new.",
    find=superseded,
)

MISFILED = StoreRule(
    "MM209",
    "Folder and namespace disagree",
    grade="review",
    why=(
        "The file lies in the folder of another namespace, so a search by folder misses it. "
        "Move the file, or take the namespace from the folder."
    ),
    find=misfiled,
)
