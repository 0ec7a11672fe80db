"""Rules for links that are dead, or that derive a memory from a later one."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.memories.audit.context import StoreContext, StoreRule
from memhooks_engine.memories.audit.moved_memories import MovedMemories
from memhooks_engine.memories.operations import steps
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading import rules as reading_rules
from memhooks_engine.memories.reading.references import dead_links


def dead(context: StoreContext) -> Iterator[Finding]:
    """Links that lead nowhere. Only one whose target provably moved has a safe fix."""
    store = context.store
    links = [(each, link) for each in context.live for link in dead_links(store, each).values()]
    moves = MovedMemories(store, links)
    for memory, link in links:
        written = mif.written_target(link.target)
        if other := moves.proven(memory, link):
            name = store.name_of(other)
            rule = MOVED_LINK
            message = f"{quoted(written)} is now {name}"
            fixes = [context.fix("Point the link at it", steps.repoint, memory, link.target, name)]
        else:
            rule = DEAD_LINK
            message = f"the link to {quoted(written)} leads to no memory"
            fixes = [context.fix("Remove the link", steps.repoint, memory, link.target, None)]
            if other := moves.namesake(memory, link):
                message += f"; {context.named(other)} has that file name, but may be unrelated"
                title = f"Point the link at {quoted(other.title or other.slug)}"
                name = store.name_of(other)
                fixes.append(context.fix(title, steps.repoint, memory, link.target, name))
        yield context.finding(rule, memory, link.line, written, message, *fixes, other=other)


def derived_from_later(context: StoreContext) -> Iterator[Finding]:
    """Memories that claim to derive from one that was created after them."""
    for child, origin, source, link in context.related("derived-from"):
        earlier = child.life.created
        later = origin.life.created
        if not (earlier and later and earlier < later) or context.store.is_archived(source):
            continue
        is_same_day = earlier.date() == later.date()
        # A date without a time stands for midnight, so the order within a day proves nothing.
        if is_same_day and not (earlier.hour or earlier.minute):
            continue
        form = "%Y-%m-%d %H:%M" if is_same_day else "%Y-%m-%d"
        message = (
            f"{quoted(child.title)} ({earlier:{form}}) is said to derive from "
            f"{quoted(origin.title)} ({later:{form}})"
        )
        kinds = {
            "Make it `relates-to`": "relates-to",
            "Turn the link round": mif.INVERSES[link.type],
        }
        fixes = [
            context.fix(title, steps.retype_link, source, link.type, link.target, kind)
            for title, kind in kinds.items()
        ]
        other = origin if source is child else child
        subject = mif.written_target(link.target)
        yield context.finding(
            DERIVED_FROM_LATER, source, link.line, subject, message, *fixes, other=other
        )


MOVED_LINK = StoreRule(
    "MM101",
    "Link to a moved memory",
    grade="safe",
    why=(
        "A link leads nowhere, but the memory that it was made for is still there: Git shows which "
        "id the missing file had, or the file's name begins with an id. The fix points the link "
        "at that memory."
    ),
    find=dead,
)

DEAD_LINK = StoreRule(
    reading_rules.DEAD_LINK,
    "Dead link",
    grade="review",
    why=(
        "A relationship, a `[[link]]`, or a Markdown link to an id or a `.memory.md` file means no "
        "memory. The fix removes the relationship, and leaves the words of a link in prose. "
        "If another memory has the link's file name, you may choose to point the link at that."
    ),
    find=dead,
)

DERIVED_FROM_LATER = StoreRule(
    "MM210",
    "Derived from a later memory",
    grade="review",
    why=(
        "It was created before the memory that it claims to come from. The link may be the wrong "
        "way round, or one of the dates is wrong."
    ),
    find=derived_from_later,
)
