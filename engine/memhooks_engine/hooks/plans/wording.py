"""How a plan's parts are put into words, the same in the commands and in the interface."""

from collections.abc import Callable

from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.values import Value, is_mapping, leaves
from memhooks_engine.hooks.plans.resolver import Omitted
from memhooks_engine.hooks.reading.model import CUE_LISTS, GENERATED_QUESTION, Hook, Item, name_of


def place(hook: Hook, offset: int) -> str:
    return f"{folders.hook_name(hook.folder)}:{hook.lines.number(offset)}"


def brief(text: str) -> str:
    """A cue's text, without the long question that all generated cues share."""
    return text.replace(GENERATED_QUESTION, "(generated)")


def priority(item: Item) -> str:
    return "-" if item.priority is None else str(item.priority)


def named(value: Value) -> str:
    """An entity, resource, tag or exclusion."""
    if not is_mapping(value):
        return str(value)
    extras = [
        str(item) if key in ("type", "kind") else f"{key} {inline_text(item)}"
        for key, item in value.items()
        if key != "name"
    ]
    return name_of(value) + (f" ({', '.join(extras)})" if extras else "")


def details(item: Item) -> list[str]:
    """What a cue says besides its text and priority."""
    parts = [f"roles: {', '.join(item.roles)}"] if item.roles else []
    for key in CUE_LISTS:
        if values := item.listed(key):
            parts.append(f"{key}: {', '.join(map(named, values))}")
    return parts + [setting(*leaf) for leaf in leaves(item.backends)]


def setting(path: tuple[str, ...], value: Value) -> str:
    return f"{'.'.join(path)}: {inline_text(value)}"


def why_omitted(omission: Omitted, place: Callable[[Hook, int], str] = place) -> str:
    if omission.by is None:
        return f"only for {', '.join(omission.cue.item.roles)}"
    if omission.replacement is None:
        return f"cut by {place(omission.by, omission.by.spans['inherits'][0])}"
    return f"overridden by {place(omission.by, omission.replacement.start)}"
