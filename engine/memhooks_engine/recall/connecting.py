"""Connects a repository to a backend: tries the connection, and writes it to the settings."""

import contextlib
import math
import os
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import tomlkit

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.settings import LOCK_TIMEOUT
from memhooks_engine.core.writing import atomic
from memhooks_engine.core.writing.access import access_of, ensure_folder
from memhooks_engine.core.writing.locks import holding
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.memories.reading.locations import NoStore, default_store, find_store
from memhooks_engine.recall.connections import (
    LONGEST_TIMEOUTS,
    SHARED_KEYS,
    Connection,
    read_table,
    settings_as_text,
    settings_file,
)
from memhooks_engine.recall.interface import BackendError, NotAllowed, RecallRequest
from memhooks_engine.recall.process import ask_in_process
from memhooks_engine.recall.remote import RemoteBackend
from memhooks_engine.recall.runner import RecallRunner, open_backend

# A trial sends nothing from the repository.
TRIAL = RecallRequest("What was decided about this project?", settings={"mem0": {"threshold": 0}})
_OTHER_WORK_SECONDS = 0.4  # what `memhooks context` needs besides: to start, read hooks and end


def table_with(root: str, backend: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The `given` settings over those that are saved. None clears a setting.

    Another backend's own settings are not taken over: its key must not go to this one.
    """
    _, saved = read_table(root)
    if saved.get("backend", "local") != backend:
        saved = {key: saved[key] for key in SHARED_KEYS if key in saved}
    table = {**saved, **given, "backend": backend}
    return {key: value for key, value in table.items() if value is not None}


def _settings_lost(root: str, backend: str) -> list[str]:
    """A warning that names the saved settings which a change of backend removes, if any."""
    _, saved = read_table(root)
    lost = [key for key in saved if key not in ("backend", *SHARED_KEYS)]
    if saved.get("backend", "local") == backend or not lost:
        return []
    with contextlib.suppress(EngineError):  # A faulty table may hold a key: no value is shown.
        Connection.of_table(saved)
        lost = [f"{key} = {saved[key]!r}" for key in lost]
    return [f"changing the store removes these settings: {', '.join(lost)}"]


def parse_filters(pairs: Iterable[str]) -> dict[str, str]:
    """Read Mem0's filters from texts such as `user_id=alice`."""
    filters = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name.strip() and equals):
            raise EngineError("a filter needs FIELD=VALUE, such as user_id=alice")
        if name.strip() in filters:
            raise EngineError(f"there are two filters on {quoted(name)}; a field has one value")
        filters[name.strip()] = value.strip()
    return filters


def usual_folder(root: str) -> str:
    """Where the local store is, or would be, while the settings name no folder."""
    try:
        return find_store(root)
    except NoStore:
        return default_store()


def create_folder(folder: str) -> None:
    """Create the folder of a local store, unless it is there."""
    try:
        ensure_folder(os.path.expanduser(folder))
    except OSError as error:
        raise EngineError(f"{folder} cannot be created: {reason(error)}") from None


def try_connection(connection: Connection, root: str) -> list[str]:
    """Make one search, and return warnings. Raises BackendError if the search fails."""
    folder = connection.local_folder
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise EngineError(f"{folder} is not a folder")
    backend = open_backend(connection, root)
    warnings = _settings_lost(root, connection.backend)
    if not isinstance(backend, RemoteBackend):
        return warnings
    warnings += _unhonoured_in_repository(backend, root)
    answer = RecallRunner(backend).ask(TRIAL)
    # A wrong bank or collection fails, but a wrong tag or filter only finds nothing.
    if not answer.memories and (connection.tags or connection.filters):
        narrowing = "tags" if connection.tags else "filters"
        warnings.append(f"a trial found no memory; if cues find none, check your {narrowing}")
    return warnings


def time_for_agents(connection: Connection, root: str) -> float:
    """Measure how many seconds `memhooks context` would take, with a client that is not yet loaded.

    Raises EngineError if agents would wait in each folder, only to get no memories.
    """
    source = open_backend(connection, root).source
    for _ in range(2):  # The first search after an installation also compiles the client.
        started = time.monotonic()
        try:
            ask_in_process(connection, root, [TRIAL], connection.timeout)
        except TimeoutError:
            raise BackendError.too_slow(source, connection.timeout) from None
        seconds = time.monotonic() - started + _OTHER_WORK_SECONDS
        if seconds <= connection.agent_timeout:
            return seconds
    remedy = "`--no-memories-for-agents` leaves them to run `memhooks recall`"
    enough = math.ceil(seconds) + 1
    if enough <= LONGEST_TIMEOUTS["agent_timeout"]:
        remedy = f"`--agent-timeout {enough}` lets them wait longer; {remedy}"
    raise EngineError(
        f"{source} answers, but is too slow for agents: they would need {seconds:.1f} s, and "
        f"wait {connection.agent_timeout:g} s. Nothing was written. {remedy}."
    )


def _unhonoured_in_repository(backend: RemoteBackend[Any], root: str) -> list[str]:
    """Which of the repository's cues would not be sent, and which settings would be ignored."""
    tree = WorkingTree(locate(root))
    tree.discover()
    resolver = Resolver(tree)
    refusals: Counter[str] = Counter()
    ignored: dict[str, None] = {}
    for folder in tree.hook_folders():
        plan = resolver.plan(folder)
        own_cues = (cue for hook, cue in plan.queries.values() if hook.folder == folder)
        for cue in own_cues:
            try:
                _, notes = backend.prepare(RecallRequest.of_cue(plan, cue))
                ignored.update(dict.fromkeys(notes))
            except NotAllowed as refusal:
                refusals[str(refusal)] += 1
    warnings = []
    for why, count in refusals.items():
        warnings.append(f"{counted(count, 'cue')} will not be asked: {why}")
    return [*warnings, *ignored]


def table_text(root: str, connection: Connection) -> str:
    """The repository's table, as it would be written."""
    return _with_connection("", read_table(root)[0], connection)


def save_connection(root: str, connection: Connection) -> None:
    """Write the repository's table, and leave the rest of the settings as they are."""
    path = settings_file().resolve()  # It may be a link into a folder of dotfiles.
    ensure_folder(path.parent)
    with holding(str(settings_file().with_suffix(".lock")), LOCK_TIMEOUT.read()):
        text = _with_connection(settings_as_text(), read_table(root)[0], connection)
        atomic.stage(str(path), text.encode(), access_of(str(path)) if path.exists() else None)
        atomic.publish(str(path))


def _with_connection(text: str, name: str, connection: Connection) -> str:
    """The settings `text`, with the connection as its table `name`."""
    document = tomlkit.parse(text)
    table = document.setdefault(name, tomlkit.table())
    wanted = connection.as_table()
    for key in table.keys() - wanted.keys():
        del table[key]
    for key, value in wanted.items():
        if table.get(key) != value:  # An unchanged line keeps its comment.
            table[key] = _inline(value) if isinstance(value, dict) else value
    return tomlkit.dumps(document)


def _inline(values: dict[str, str]) -> object:
    table = tomlkit.inline_table()
    table.update(values)
    return table
