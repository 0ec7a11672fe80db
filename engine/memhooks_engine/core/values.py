"""Plain data as YAML and JSON hold it, with the protocol's rules for comparing and merging."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias, TypeGuard, TypeVar

# Always lists and dicts. The read-only types are there so that a `list[str]` is a value too.
Value: TypeAlias = "str | int | float | bool | Sequence[Value] | Mapping[str, Value] | None"
Fields: TypeAlias = dict[str, Value]
V = TypeVar("V", bound=Value)

# Unicode's White_Space. `str.strip()` would also take U+001C to U+001F, which the protocol keeps.
WHITESPACE = (
    " \t\n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)


def trim(text: str) -> str:
    """Strip the whitespace that the protocol ignores around a text."""
    return text.strip(WHITESPACE)


def identity(value: Value) -> Hashable:
    """A hashable key for `value`. Key order is ignored, and `1`, `1.0` and `true` all differ."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return frozenset([(key, identity(item)) for key, item in value.items()])
    if isinstance(value, list):
        return ("list", *map(identity, value))
    return (type(value).__name__, value if value == value else "nan")


def same(left: Value, right: Value) -> bool:
    """Whether two values are equal as `identity` sees them."""
    return left is right or (left == right and identity(left) == identity(right))


def union(*lists: Iterable[V]) -> list[V]:
    """Every distinct item, in the order first seen."""
    seen: dict[Hashable, V] = {}
    for items in lists:
        for item in items:
            seen.setdefault(identity(item), item)
    return list(seen.values())


def overlay(base: Value, local: Value) -> Value:
    """Put `local` over `base`: mappings merge recursively, and anything else replaces."""
    if not (is_mapping(base) and is_mapping(local)):
        return local
    return overlay_fields(base, local)


def overlay_fields(base: Fields, local: Fields) -> Fields:
    """Lay `local` over `base`, merging nested mappings key by key."""
    return base | {key: overlay(base.get(key), item) for key, item in local.items()}


def is_number(value: Value) -> TypeGuard[float]:
    return type(value) in (int, float)


def is_mapping(value: Value) -> TypeGuard[Fields]:
    """Whether a value is a mapping. Unlike `isinstance`, it keeps the contents' types for mypy."""
    return isinstance(value, dict)


def is_list(value: Value) -> TypeGuard[list[Value]]:
    return isinstance(value, list)


def mapping_or_empty(value: Value) -> Fields:
    return value if isinstance(value, dict) else {}


def list_or_empty(value: Value) -> list[Value]:
    return value if isinstance(value, list) else []


def text_or_empty(value: Value) -> str:
    return value if isinstance(value, str) else ""


def leaves(fields: Fields, prefix: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Value]]:
    """Each value in nested mappings, with its path."""
    for key, value in fields.items():
        if is_mapping(value) and value:
            yield from leaves(value, (*prefix, key))
        else:
            yield (*prefix, key), value
