"""A plan as `memhooks/plan-v1` data."""

import functools
import math
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from memhooks_engine.core.values import (
    Fields,
    Value,
    identity,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
    text_or_empty,
)
from memhooks_engine.hooks.plans.resolver import Placed, Plan, merge_backends
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, Field, Shape

PLAN_VERSION = "memhooks/plan-v1"


def query_text(cue: Placed) -> str:
    """The query as it was written, not trimmed."""
    value = cue.item.value
    return value if isinstance(value, str) else text_or_empty(value.get("query"))


class _OwnFields(NamedTuple):
    """What a cue says itself, sorted by how a plan combines that with what its hooks say."""

    values: Fields  # taken as they are
    lists: dict[str, dict[Hashable, Value]]  # added to the plan's; each item by its identity
    settings: dict[str, Fields]  # laid over the plan's


@functools.lru_cache(maxsize=256)  # The plans below a hook come in a row, and share its cues.
def _own_fields(hook: Hook, position: int) -> _OwnFields:
    cue = hook.queries[position]
    own = _OwnFields({"source": hook.path, "query": query_text(Placed(hook, cue))}, {}, {})
    for field in CUE_FIELDS if is_mapping(cue.value) else ():  # Most cues are only a text.
        value = field.value_in(cue.fields)
        if value is None:
            continue
        if not field.adds_to_hook:
            own.values[field.name] = value
        elif field.shape is Shape.SETTINGS:
            own.settings[field.name] = mapping_or_empty(value)
        else:
            own.lists[field.name] = {identity(item): item for item in list_or_empty(value)}
    return own


def effective_queries(plan: Plan) -> list[Fields]:
    """Each cue with every field filled in, and with all that the plan's hooks add to it."""
    defaults: Fields = {"source": "", "query": ""}
    defaults |= {field.name: _default(plan, field) for field in CUE_FIELDS}
    queries = []
    for hook, cue in plan.queries.values():
        own = _own_fields(hook, cue.position)
        query = defaults | own.values
        for name, items in own.lists.items():
            added = [item for mark, item in items.items() if mark not in plan.unions[name]]
            query[name] = list_or_empty(defaults[name]) + added
        for name, settings in own.settings.items():
            query[name] = merge_backends(plan.backends, settings)
        queries.append(query)
    return queries


def _default(plan: Plan, field: Field) -> Value:
    """What a cue that lacks this field has in `plan`."""
    if field.shape is Shape.SETTINGS:
        return plan.backends
    if field.adds_to_hook:
        return _values(plan, field.key)
    return [] if field.is_list else None


def plan_json(plan: Plan, root: str, target: str, roles: Sequence[str] = ()) -> Fields:
    """The plan as `memhooks explain --format json` prints it."""
    declared = plan.queries
    plan = plan.for_roles(roles)
    data: Fields = {
        "plan_version": PLAN_VERSION,
        "omitted_queries": [
            {"source": cue.hook.path, "query": query_text(cue), "reason": reason}
            for cue, reason, *_ in plan.omitted
        ],
        "root": root,
        "target": target,
        "sources": [hook.path for hook in plan.hooks],
        "scope": plan.scope,
        "sensitivity": plan.sensitivity,
        "recall_queries": _sourced(declared.values()),
        "entities": _sourced(plan.unions["entities"].values()),
        "resources": _sourced(plan.unions["resources"].values()),
        "tags": _values(plan, "tags"),
        "exclude": _values(plan, "exclude"),
        "backends": plan.backends,
        "guidance": [{"source": h.path, "value": h.guidance} for h in plan.hooks if h.guidance],
        "active_roles": list(roles),
        "effective_queries": effective_queries(plan),
    }
    if any(hook.may_hold_non_finite for hook in plan.hooks):
        return {key: json_safe(value) for key, value in data.items()}
    return data


def _values(plan: Plan, key: str) -> list[Value]:
    return [placed.item.value for placed in plan.unions[key].values()]


def _sourced(entries: Iterable[Placed]) -> list[Fields]:
    return [{"source": hook.path, "value": item.value} for hook, item in entries]


def json_safe(value: Value) -> Value:
    """`value` with null for infinity and NaN, which JSON lacks."""
    if is_mapping(value):
        return {key: json_safe(item) for key, item in value.items()}
    if is_list(value):
        return [json_safe(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
