"""A plan as `memhooks/plan-v1` data."""

import math
from collections.abc import Iterable, Sequence

from memhooks_engine.core.values import (
    Fields,
    Value,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
    text_or_empty,
    union,
)
from memhooks_engine.hooks.plans.resolver import Placed, Plan, merge_backends
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, Field, Shape

PLAN_VERSION = "memhooks/plan-v1"


def query_text(cue: Placed) -> str:
    """The query as it was written, not trimmed."""
    value = cue.item.value
    return value if isinstance(value, str) else text_or_empty(value.get("query"))


def effective_queries(plan: Plan) -> list[Fields]:
    """Each cue with every field filled in, and with all that the plan's hooks add to it."""
    defaults = {field.name: _default(plan, field) for field in CUE_FIELDS}
    queries = []
    for cue in plan.queries.values():
        query = {"source": cue.hook.path, "query": query_text(cue), **defaults}
        own = cue.item.fields
        for field in CUE_FIELDS:
            if field.key in own and (value := field.value_in(own)) is not None:
                query[field.name] = _joined(field, query[field.name], value)
        queries.append(query)
    return queries


def _default(plan: Plan, field: Field) -> Value:
    """What a cue that lacks this field has in `plan`."""
    if field.shape is Shape.SETTINGS:
        return plan.backends
    if field.adds_to_hook:
        return _values(plan, field.key)
    return [] if field.is_list else None


def _joined(field: Field, default: Value, own: Value) -> Value:
    if field.shape is Shape.SETTINGS:
        return merge_backends(mapping_or_empty(default), mapping_or_empty(own))
    if field.adds_to_hook:
        return union(list_or_empty(default), list_or_empty(own))
    return own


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
        return {key: finite(value) for key, value in data.items()}
    return data


def _values(plan: Plan, key: str) -> list[Value]:
    return [placed.item.value for placed in plan.unions[key].values()]


def _sourced(entries: Iterable[Placed]) -> list[Fields]:
    return [{"source": hook.path, "value": item.value} for hook, item in entries]


def finite(value: Value) -> Value:
    """JSON has no infinity and no NaN; the protocol prints them as null."""
    if is_mapping(value):
        return {key: finite(item) for key, item in value.items()}
    if is_list(value):
        return [finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
