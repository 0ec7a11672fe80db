"""The fields of one cue that is made of two: by a merge, or by a note on an existing cue."""

from collections.abc import Iterable
from typing import NamedTuple

from memhooks_engine.core.display import listed, quoted
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.values import (
    Fields,
    Value,
    identity,
    is_list,
    is_mapping,
    mapping_or_empty,
    overlay,
    same,
    trim,
    union,
)
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.cue_fields import (
    as_fields,
    conditions,
    in_order,
    list_in,
    with_float_salience,
)
from memhooks_engine.hooks.reading.model import QUERIES, Item, roles_of
from memhooks_engine.hooks.reading.schema import (
    CUE_FIELDS,
    ENTRY_FIELDS,
    Field,
    Shape,
)


class MergedCue(NamedTuple):
    """The fields of a merged cue, and where its parts differed."""

    fields: Fields
    differences: list[str]  # each completes a sentence that starts with the surviving cue


def merge_items(survivor: Item, others: Iterable[Item]) -> MergedCue:
    """Merge each of `others` into `survivor` in turn."""
    fields = as_fields(QUERIES, survivor.value)
    differences = []
    for other in others:
        fields, found = merge_cues(fields, as_fields(QUERIES, other.value))
        differences += found
    return MergedCue(fields, list(dict.fromkeys(differences)))


def merge_cues(survivor: Fields, other: Fields) -> MergedCue:
    """Merge `other` into `survivor`, and say how the two differed.

    The survivor keeps its text and every value that it has, and takes what only the other has.
    The result is for every role that either was for, so no agent loses the cue.
    """
    differences: list[str] = []
    lists = [field for field in CUE_FIELDS if field.is_list]
    handled = {"query", *(field.key for field in lists)}
    single_values = {key: value for key, value in other.items() if key not in handled}
    merged = _fill(survivor, single_values, "", differences)
    for field in lists:
        value: Value
        if field.shape is Shape.ROLES:
            value = _merge_conditions(survivor, other, differences)
        else:
            value = _merge_lists(field, survivor, other, differences)
        if value:
            merged[field.key] = value
        else:
            merged.pop(field.key, None)
    return MergedCue(in_order(merged), differences)


def _fill(own: Fields, other: Fields, prefix: str, differences: list[str]) -> Fields:
    """`own`, with the values that only `other` has, at any depth. `prefix` leads up to a key."""
    filled = dict(own)
    for key, theirs in other.items():
        name = prefix + key
        ours = own.get(key)
        if is_mapping(theirs) and theirs and (is_mapping(ours) or key not in own):
            filled[key] = _fill(mapping_or_empty(ours), theirs, f"{name}.", differences)
        elif key not in own:
            filled[key] = theirs
            differences.append(f"gains {name} {inline_text(theirs)}")
        elif not same(ours, theirs):
            differences.append(f"keeps {name} {inline_text(ours)}, not {inline_text(theirs)}")
    return filled


def _merge_conditions(survivor: Fields, other: Fields, differences: list[str]) -> Fields:
    ours, theirs = (
        {key: value for key, value in conditions(cue).items() if key != "roles"}
        for cue in (survivor, other)
    )
    when = _fill(ours, theirs, "when.", differences)
    own_roles = roles_of(survivor)
    other_roles = roles_of(other)
    if own_roles and other_roles:
        if gained := [role for role in other_roles if role not in own_roles]:
            differences.append(f"is now also for {listed(gained)}")
        return {"roles": union(own_roles, other_roles)} | when
    if own_roles:
        differences.append(f"is now for every role, not only {listed(own_roles)}")
    elif other_roles:
        differences.append(f"stays for every role, not only {listed(other_roles)}")
    return when


def _merge_lists(
    field: Field, survivor: Fields, other: Fields, differences: list[str]
) -> list[Value]:
    """The survivor's items, then the other's new ones. An entry that both have is merged."""
    items = list(list_in(survivor, field.key))
    known = {identity(item) for item in items}
    positions = {_item_name(item): number for number, item in enumerate(items)}
    gained = []
    for item in union(list_in(other, field.key)):
        if identity(item) in known:
            continue
        name = _item_name(item)
        position = positions.get(name)
        if position is None or not _is_same_entry(field, items[position], item):
            items.append(item)
            gained.append(wording.named(item))
            continue
        ours = as_fields(field.key, items[position])
        theirs = as_fields(field.key, item) | {"name": ours["name"]}
        filled = _fill(ours, theirs, f"the {field.singular} {quoted(name)} with ", differences)
        if filled != ours:
            items[position] = in_order(filled, field.key)
    if gained:
        differences.append(f"gains {field.name} {listed(gained)}")
    return items


def _item_name(item: Value) -> str:
    return trim(str(item.get("name") if is_mapping(item) else item))


def _is_same_entry(field: Field, one: Value, other: Value) -> bool:
    """Two entries of one name are one thing, unless they give different types or kinds."""
    if field.shape is not Shape.ENTRIES:
        return False
    _, category, *_ = ENTRY_FIELDS[field.key]
    categories = {as_fields(field.key, entry).get(category.key) for entry in (one, other)}
    return len(categories - {None}) <= 1


def enriched(current: Fields, added: Fields) -> Fields:
    """A cue after a note: the priority is replaced, lists grow and `backends` merges."""
    fields = dict(current)
    for key, value in added.items():
        if key == "when":
            when = conditions(current)
            roles = _grown(list_in(when, "roles"), list_in(conditions(added), "roles"))
            fields[key] = when | {"roles": roles}
        elif is_list(value):
            fields[key] = _grown(list_in(current, key), value)
        elif key != "query":
            fields[key] = overlay(fields.get(key), value)
    return in_order(fields)


def _grown(items: list[Value], more: list[Value]) -> list[Value]:
    known = {identity(with_float_salience(item)) for item in items}
    added = {identity(with_float_salience(item)): item for item in more}
    return items + [item for mark, item in added.items() if mark not in known]
