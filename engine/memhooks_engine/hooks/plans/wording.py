"""How a plan's parts are put into words, the same in the commands and in the interface."""

from collections.abc import Callable

from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.values import (
    Fields,
    Value,
    is_mapping,
    leaves,
    list_or_empty,
    mapping_or_empty,
)
from memhooks_engine.hooks.plans.resolver import Omitted
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, Hook, Item, name_of
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, PRIORITY, Field, Shape


def place(hook: Hook, offset: int) -> str:
    """The file and line of an offset, as `api/MEMHOOKS.md:7`."""
    return f"{folders.hook_name(hook.folder)}:{hook.lines.number(offset)}"


def brief(text: str, label: str = "(automatic cue)") -> str:
    """A cue's text, without the long question that all automatic cues share."""
    return text.replace(GENERATED_QUESTION, label)


def priority(item: Item) -> str:
    """A cue's priority as text, or a dash if it has none."""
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


def field_values(field: Field, cue: Fields) -> list[str]:
    """One field of a cue in words: its value, each of its items, or each of its settings."""
    value = field.value_in(cue)
    if value is None:
        return []
    if field.shape is Shape.SETTINGS:
        return [setting(*leaf) for leaf in leaves(mapping_or_empty(value))]
    if field.is_list:
        return [named(item) for item in list_or_empty(value)]
    return [str(value)]


def details(item: Item) -> list[str]:
    """What a cue says besides its text and priority."""
    parts = []
    cue = item.fields
    for field in CUE_FIELDS:
        if field is PRIORITY or field.key not in cue:
            continue
        values = field_values(field, cue)
        if field.shape is Shape.SETTINGS:
            parts += values
        elif values:
            parts.append(f"{field.name}: {', '.join(values)}")
    return parts


def setting(path: tuple[str, ...], value: Value) -> str:
    """A backend setting on one line, as in `hindsight.bank: shop`."""
    return f"{'.'.join(path)}: {inline_text(value)}"


def why_omitted(omission: Omitted, place: Callable[[Hook, int], str] = place) -> str:
    """Say why a cue is not in a plan."""
    if omission.by is None:
        return f"only for {', '.join(omission.cue.item.roles)}"
    if omission.replacement is None:
        return f"cut by {place(omission.by, omission.by.spans['inherits'][0])}"
    return f"overridden by {place(omission.by, omission.replacement.start)}"
