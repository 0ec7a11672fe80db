"""A plan as `memhooks/plan-v1` data."""

import functools
import math
from collections.abc import Hashable, Iterable, Sequence

from memhooks_engine.core.values import Fields, Value, identity, is_list, is_mapping, text_or_empty
from memhooks_engine.hooks.plans.resolver import Placed, Plan, merge_backends
from memhooks_engine.hooks.reading.model import CUE_LISTS, Hook

PLAN_VERSION = "memhooks/plan-v1"


def query_text(cue: Placed) -> str:
    """The query as it was written, not trimmed."""
    value = cue.item.value
    return value if isinstance(value, str) else text_or_empty(value.get("query"))


def effective_queries(plan: Plan) -> list[Fields]:
    """Each cue with all that the scope adds to it."""
    lists = {key: _values(plan, key) for key in CUE_LISTS}
    scope: Fields = {**lists, "backends": plan.backends}
    queries = []
    for hook, item in plan.queries.values():
        own: Fields = {"query": item.value} if isinstance(item.value, str) else item.value
        query: Fields = {
            "source": hook.path,
            "query": own.get("query", ""),
            "priority": own.get("priority"),
            "roles": item.roles if "when" in own else [],
            **scope,
        }
        for key in own.keys() & CUE_LISTS:
            added, shared = _by_identity(hook, item.position, key), plan.unions[key]
            query[key] = lists[key] + [added[mark] for mark in added if mark not in shared]
        if "backends" in own:
            query["backends"] = merge_backends(plan.backends, item.backends)
        queries.append(query)
    return queries


@functools.lru_cache(maxsize=256)  # The plans below a hook come in a row, and share its cues.
def _by_identity(hook: Hook, position: int, key: str) -> dict[Hashable, Value]:
    return {identity(value): value for value in hook.queries[position].listed(key)}


def plan_json(plan: Plan, root: str, target: str, roles: Sequence[str] = ()) -> Fields:
    declared, plan = plan.queries, plan.for_roles(roles)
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
