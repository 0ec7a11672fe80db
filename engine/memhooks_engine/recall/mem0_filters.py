"""Joins a hook's Mem0 filters to the user's, so that the result can only be narrower.

Mem0 flattens an `AND` into one mapping, in which the last value of a field wins. Passing a hook's
filters on as they are would therefore let them replace the user's `user_id`.
"""

from collections.abc import Iterator, Mapping
from datetime import datetime

from memhooks_engine.core.display import quoted
from memhooks_engine.core.values import Fields, Value, is_list, is_mapping, is_number
from memhooks_engine.recall.interface import NotAllowed

_ID_FIELDS = ("user_id", "agent_id", "run_id")
_LOGICAL = ("AND", "OR", "NOT")
_RANGES = {"gt", "gte", "lt", "lte"}


def has_id(filters: Mapping[str, str]) -> bool:
    """Whether filters say whose memories to search, as Mem0 requires."""
    return any(name in filters for name in _ID_FIELDS)


def narrowed(allowed: Mapping[str, str], wanted: Value) -> Fields:
    """The user's `allowed` filters, with all that a hook has `wanted` besides.

    Raises NotAllowed if the hook asks for other memories, or for what Mem0 cannot apply.
    """
    joined: Fields = dict(allowed)
    for name, condition in _all_required({} if wanted is None else wanted):
        if name in allowed:
            if condition not in (allowed[name], {"eq": allowed[name]}):
                raise NotAllowed(f"its hook asks for another {quoted(name)} than you connected")
            continue
        if joined.get(name, condition) != condition:
            raise _unusable(f"they give {quoted(name)} twice")
        if name in _LOGICAL:
            _check_alternatives(name, condition)
        else:
            _check_condition(name, condition)
        if name in _ID_FIELDS and not (
            isinstance(condition, str) and condition.split() == [condition]
        ):
            raise _unusable(f"{quoted(name)} must be one word")
        joined[name] = condition
    return joined


def _all_required(filters: Value) -> Iterator[tuple[str, Value]]:
    """The entries of a mapping of filters, with those inside each `AND` in its place."""
    if not is_mapping(filters):
        raise _unusable("they must be a mapping")
    for name, condition in filters.items():
        if name != "AND":
            yield name, condition
        elif is_list(condition):
            for part in condition:
                yield from _all_required(part)
        else:
            raise _unusable("`AND` must be a list")


def _check_alternatives(operator: str, parts: Value) -> None:
    """Check an `OR` or a `NOT`. Mem0 applies each on top of all other filters."""
    if not (is_list(parts) and parts):
        raise _unusable(f"`{operator}` must be a list")
    for part in parts:
        if not (is_mapping(part) and part):
            raise _unusable(f"`{operator}` must list mappings")
        for name, condition in part.items():
            _check_condition(name, condition)


def _check_condition(name: str, condition: Value) -> None:
    # `$or` and its like are Mem0's inner spellings of the logical operators.
    is_field = all(part.replace("-", "_").isidentifier() for part in name.split("."))
    if name in _LOGICAL or not is_field:
        raise _unusable(f"{quoted(name)} cannot stand there")
    tests = condition if is_mapping(condition) else {"eq": condition}
    can_combine = len(tests) == 1 or (tests and tests.keys() <= _RANGES)
    if not (can_combine and all(_is_operand(*test) for test in tests.items())):
        raise _unusable(f"the condition on {quoted(name)} is not one of Mem0's")


def _is_operand(operator: str, value: Value) -> bool:
    if operator in ("eq", "ne"):
        return isinstance(value, str | int)
    if operator in ("in", "nin"):
        return is_list(value) and {type(each) for each in value} in ({str}, {int})
    if operator in ("contains", "icontains"):
        return isinstance(value, str)
    return operator in _RANGES and (is_number(value) or _is_date(value))


def _is_date(value: Value) -> bool:
    try:
        return isinstance(value, str) and bool(datetime.fromisoformat(value))
    except ValueError:
        return False


def _unusable(why: str) -> NotAllowed:
    return NotAllowed(f"its hook's `mem0.filters` cannot be applied: {why}")
