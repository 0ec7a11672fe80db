"""How a plan's parts are put into words, the same in the commands and in the interface."""

from collections.abc import Callable

from memhooks_engine.frontmatter.fragments import inline_text
from memhooks_engine.hooks.model import GENERATED_QUESTION, Hook, Item
from memhooks_engine.plans.resolver import Omitted
from memhooks_engine.storage import folders
from memhooks_engine.values import Value, leaves


def place(hook: Hook, offset: int) -> str:
    return f"{folders.hook_name(hook.folder)}:{hook.lines.number(offset)}"


def brief(text: str) -> str:
    """A cue's text, without the long question that all generated cues share."""
    return text.replace(GENERATED_QUESTION, "(generated)")


def priority(item: Item) -> str:
    value = item.field("priority")
    return "-" if value is None else str(value)


def named(value: Value) -> str:
    """An entity, resource, tag or exclusion."""
    if not isinstance(value, dict):
        return str(value)
    extras = [
        item if key in ("type", "kind") else f"{key} {inline_text(item)}"
        for key, item in value.items()
        if key != "name"
    ]
    return value.get("name", "") + (f" ({', '.join(extras)})" if extras else "")  # type: ignore[no-any-return]


def details(item: Item) -> list[str]:
    """What a cue says besides its text and priority."""
    parts = [f"roles: {', '.join(item.roles)}"] if item.roles else []
    for key in ("entities", "resources", "tags"):
        if values := item.field(key):
            parts.append(f"{key}: {', '.join(map(named, values))}")
    return parts + [setting(*leaf) for leaf in leaves(item.field("backends", {}))]


def setting(path: tuple[str, ...], value: Value) -> str:
    return f"{'.'.join(path)}: {inline_text(value)}"


def why_omitted(omission: Omitted, place: Callable[[Hook, int], str] = place) -> str:
    if omission.by is None:
        return f"only for {', '.join(omission.cue.item.roles)}"
    if omission.replacement is None:
        return f"cut by {place(omission.by, omission.by.spans['inherits'][0])}"
    return f"overridden by {place(omission.by, omission.replacement.start)}"
