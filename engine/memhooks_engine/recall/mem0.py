"""The Mem0 backend: turns a hook's settings into a search that is no wider than the user's."""

import logging
import os
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from memhooks_engine.core.display import quoted
from memhooks_engine.core.settings import user_folder
from memhooks_engine.core.values import Fields, Value, is_list, is_mapping, is_number
from memhooks_engine.recall.connections import MEM0_ID_FIELDS, Connection
from memhooks_engine.recall.interface import LIMIT, NotAllowed, Ranking, RecalledMemory
from memhooks_engine.recall.remote import HookSettings, RemoteBackend

_MAX_RESULTS = 20  # Mem0's own default
_DEFAULT_THRESHOLD = 0.1  # likewise
_LOGICAL = ("AND", "OR", "NOT")
_RANGES = {"gt", "gte", "lt", "lte"}


class Mem0Search(NamedTuple):
    """One search, in Mem0's terms."""

    query: str
    filters: Fields
    top_k: int
    threshold: float
    rerank: bool


class Mem0Backend(RemoteBackend[Mem0Search]):
    """Searches the store that a Mem0 configuration names. Its embedder may be a remote service."""

    name = "mem0"

    def __init__(self, connection: Connection, root: str) -> None:
        super().__init__(connection)
        self._root = root

    @property
    def source(self) -> str:
        filters = ", ".join(f"{name}={value}" for name, value in self.connection.filters.items())
        return f"Mem0 ({filters})"

    def translate(self, query: str, settings: HookSettings) -> Mem0Search:
        filters = narrow_filters(self.connection.filters, settings.take("filters"))
        top_k = settings.take_if(
            "top_k",
            lambda value: type(value) is int and 0 < value <= _MAX_RESULTS,
            f"a hook may choose 1 to {_MAX_RESULTS}",
        )
        threshold = settings.take_if(
            "threshold", lambda value: is_number(value) and 0 <= value <= 1, "it must be 0 to 1"
        )
        rerank = settings.take_if(
            "rerank", lambda value: isinstance(value, bool), "it must be true or false"
        )
        settings.take_if("enable_graph", lambda value: value is False, "a local Mem0 has no graph")
        return Mem0Search(
            query,
            filters,
            top_k if isinstance(top_k, int) else LIMIT,
            threshold if is_number(threshold) else _DEFAULT_THRESHOLD,
            bool(rerank),
        )

    def send(self, search: Mem0Search) -> Ranking:
        key = self.key()
        _silence_mem0()
        try:
            # The client is optional and takes over a second to import, so only a search pays.
            from memhooks_engine.recall import mem0_client as client
        except ImportError:
            raise self.not_installed() from None
        with client.shared_memory(self.connection, self._root, key) as memory:
            try:
                reply = memory.search(
                    search.query,
                    filters=search.filters,
                    top_k=_MAX_RESULTS,  # more than are kept, since exclusions may take some
                    threshold=search.threshold,
                    rerank=search.rerank,
                )
            except Exception as error:  # Mem0 passes on whatever its embedder and store raise.
                raise client.search_failure(self.connection, error) from None
        unhonoured: tuple[str, ...] = ()
        if search.rerank and not memory.reranker:
            unhonoured = ("`mem0.rerank` is ignored: your Mem0 has no reranker",)
        memories = [
            RecalledMemory(result["id"], result["memory"], result.get("score"))
            for result in reply["results"]
        ]
        return Ranking(memories, "Mem0", unhonoured, search.top_k)


def _silence_mem0() -> None:
    """Before Mem0 is imported: no telemetry, no `.env` files, no `~/.mem0` and no log lines."""
    os.environ.update(
        MEM0_TELEMETRY="False",
        PYTHON_DOTENV_DISABLED="1",
        MEM0_DIR=str(user_folder("cache") / "mem0"),
    )
    for library in ("mem0", "psycopg"):
        logging.getLogger(library).setLevel(logging.CRITICAL)


def narrow_filters(allowed: Mapping[str, str], wanted: Value) -> Fields:
    """Add the filters that a hook has `wanted` to those that the user has `allowed`.

    Joining them with `AND` would not do: Mem0 flattens that into one mapping, in which the last
    value of a field wins, so a hook could replace the user's `user_id`.

    Raises NotAllowed if the hook asks for other memories, or for what Mem0 cannot apply.
    """
    joined: Fields = dict(allowed)
    for name, condition in _flattened({} if wanted is None else wanted):
        if name in allowed:
            if condition not in (allowed[name], {"eq": allowed[name]}):
                raise NotAllowed(f"its hook asks for another {quoted(name)} than you connected")
            continue
        if name in joined and joined[name] != condition:
            raise _unusable(f"they give {quoted(name)} twice")
        if name in _LOGICAL:
            _check_alternatives(name, condition)
        else:
            _check_condition(name, condition)
        is_one_word = isinstance(condition, str) and condition.split() == [condition]
        if name in MEM0_ID_FIELDS and not is_one_word:
            raise _unusable(f"{quoted(name)} must be one word")
        joined[name] = condition
    return joined


def _flattened(filters: Value) -> Iterator[tuple[str, Value]]:
    """The entries of a mapping of filters, with those inside each `AND` in its place."""
    if not is_mapping(filters):
        raise _unusable("they must be a mapping")
    for name, condition in filters.items():
        if name != "AND":
            yield name, condition
        elif is_list(condition):
            for part in condition:
                yield from _flattened(part)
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
