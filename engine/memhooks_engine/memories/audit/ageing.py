"""Memories whose time has passed."""

from collections.abc import Iterator
from datetime import datetime

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted
from memhooks_engine.memories.audit import rules
from memhooks_engine.memories.audit.context import StoreContext
from memhooks_engine.memories.operations import steps
from memhooks_engine.memories.reading.model import Memory

FADED_BELOW = 0.1  # as in mnemonic's gc


def expired(context: StoreContext) -> Iterator[Finding]:
    for memory in context.live:
        if (end := memory.life.expires) and end < context.now:
            key = memory.life.expiry_key
            lifting = context.fix(
                f"Remove `{key}`", steps.set_value, memory, ("temporal", key), None
            )
            message = f"it expired on {end.date()}, by its `{key}`"
            fixes = context.archiving(memory), lifting
            yield context.finding(rules.EXPIRED, memory, key, memory.title, message, *fixes)


def faded(context: StoreContext) -> Iterator[Finding]:
    for memory in context.live:
        life = memory.life
        strength = memory.life.strength(context.now)
        if strength is None or strength >= FADED_BELOW or not life.used:
            continue
        age = counted((context.now - life.used).days, "day")
        since = "it was created" if life.used == life.created else "its last access"
        message = f"its strength is down to {strength:.2f}, {age} after {since}"
        fix = context.archiving(memory)
        yield context.finding(rules.FADED, memory, "decay", memory.title, message, fix)


def superseded(context: StoreContext) -> Iterator[Finding]:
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
            yield context.finding(
                rules.SUPERSEDED, old, "title", old.title, message, fix, other=new
            )
