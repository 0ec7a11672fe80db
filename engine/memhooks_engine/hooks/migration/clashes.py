"""Settle cues that have one text: v1 kept them all, and v2 keeps only the last."""

from collections.abc import Container, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from memhooks_engine.core.frontmatter.editing.operations import Operation, Remove, Set
from memhooks_engine.core.values import (
    Fields,
    Value,
    is_mapping,
    is_number,
    mapping_or_empty,
    overlay_fields,
    union,
)
from memhooks_engine.hooks.migration import v1
from memhooks_engine.hooks.migration.decisions import Decisions
from memhooks_engine.hooks.plans.resolver import Plan
from memhooks_engine.hooks.reading.cue_fields import (
    as_fields,
    conditions,
    cue_identity,
    in_order,
    list_in,
    restyled,
)
from memhooks_engine.hooks.reading.model import QUERIES, Hook, Item, roles_of
from memhooks_engine.hooks.reading.schema import Shape, keys_of_shape


class SameTextCues(NamedTuple):
    """The copies of one text that a hook has, and the one that it inherits."""

    text: str
    inherited: Item | None
    own: Sequence[Item]


def find_clashes(
    hook: Hook, inherited: Plan, overrides: Container[str], noted: Container[str]
) -> list[SameTextCues]:
    """The texts of which v2 would lose a copy.

    Those in `overrides` replace an inherited cue on purpose; those in `noted` are new.
    """
    clashes = []
    for text, own in hook.by_text().items():
        if not text:
            continue
        above = None if text in overrides else inherited.queries.get(text)
        differs = above and cue_identity(above.item.value) != cue_identity(own[0].value)
        if differs or (len(own) > 1 and (text not in overrides or text in noted)):
            clashes.append(SameTextCues(text, above.item if above else None, own))
    return clashes


def settle(
    clash: SameTextCues, written: list[Value], scope: Fields, decisions: Decisions
) -> Iterator[Operation]:
    """The edits that leave one cue of a clash, as `decisions` say.

    `written` holds the hook's cues as its file has them, `scope` its resolved backends.
    """
    first, *later = clash.own
    cues = [_fields(cue) for cue in (clash.inherited, *clash.own) if cue]
    if decisions.clashes == "earlier" and clash.inherited:
        later = list(clash.own)
    elif decisions.clashes != "earlier":
        kept = cues[-1] if decisions.clashes == "later" else _merged(cues, scope)
        yield Set(
            (QUERIES, first.position), restyled(written[first.position], kept), keep_comments=True
        )
    for cue in later:
        yield Remove((QUERIES, cue.position), keep_comments=True)


def _fields(cue: Item) -> Fields:
    return as_fields(QUERIES, cue.value)


def pooled(cues: list[Fields]) -> Fields:
    """One cue that does what all of these did in v1, where each of them was sent.

    None of them is a survivor whose values should win. The cue gets the highest priority, every
    role and item, and of other values the latest.
    """
    fields = reduce(overlay_fields, cues) | {"query": cues[0]["query"]}
    if priorities := [priority for cue in cues if is_number(priority := cue.get("priority"))]:
        fields["priority"] = max(priorities)
    for key in fields.keys() & (keys_of_shape(Shape.WORDS) | keys_of_shape(Shape.ENTRIES)):
        fields[key] = union(*(list_in(cue, key) for cue in cues))
    when = {key: value for key, value in conditions(fields).items() if key != "roles"}
    if all(roles_of(cue) for cue in cues):
        when = {"roles": union(*map(roles_of, cues))} | when
    fields.pop("when", None)
    if when:
        fields["when"] = when
    return in_order(fields)


def _merged(cues: list[Fields], scope: Fields) -> Fields:
    """Pool the cues, and widen their backends' type lists. `scope` holds the hook's backends."""
    merged = pooled(cues)
    resolved = [overlay_fields(scope, mapping_or_empty(cue.get("backends"))) for cue in cues]
    backends: Fields = {}
    for provider, settings in mapping_or_empty(merged.get("backends")).items():
        if is_mapping(settings):
            settings = _widened(
                settings, [mapping_or_empty(each.get(provider)) for each in resolved]
            )
        if settings:
            backends[provider] = settings
    return {key: value for key, value in (merged | {"backends": backends}).items() if value != {}}


def _widened(settings: Fields, of_each_cue: list[Fields]) -> Fields:
    """Widen type lists so that the merged cue recalls all that its parts did. None means all."""
    widened = dict(settings)
    for key in settings.keys() & v1.TYPE_KEYS:
        lists = [v1.as_list(each.get(key)) for each in of_each_cue]
        if all(lists):
            widened[key] = union(*lists)
        else:
            del widened[key]
    return widened
