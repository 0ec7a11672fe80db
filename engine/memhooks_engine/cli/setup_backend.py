"""`memhooks setup hindsight`, `mem0` and `local`: choose this repository's memory backend."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from memhooks_engine.cli.runtime import UsageError, complain, say
from memhooks_engine.core.errors import EngineError
from memhooks_engine.memories.reading.locations import NoStore, find_store
from memhooks_engine.recall.connecting import (
    TRIAL,
    create_folder,
    parse_filters,
    save_connection,
    table_text,
    table_with,
    time_for_agents,
    try_connection,
)
from memhooks_engine.recall.connections import (
    KEYS,
    Connection,
    read_connection,
    read_table,
    settings_file,
)
from memhooks_engine.recall.runner import RecallRunner, open_backend

BACKENDS = tuple(KEYS)
_OPTIONS = {  # by the key that each sets
    "folder": "--folder",
    "address": "--address",
    "bank": "--bank",
    "tags": "--tag",
    "config": "--config",
    "filters": "--filter",
    "key_variable": "--key-variable",
    "sensitivities": "--sensitivity",
    "timeout": "--timeout",
    "memories_for_agents": "--memories-for-agents",
    "agent_timeout": "--agent-timeout",
}


def add_arguments(parser: ArgumentParser) -> None:
    """Add the backends' options to those of `memhooks setup`."""
    group = parser.add_argument_group("for a memory backend")

    def add(key: str, **details: Any) -> None:
        group.add_argument(_OPTIONS[key], dest=key, **details)

    add("folder", metavar="DIR", help="local: a folder of memories other than the usual one")
    add("address", metavar="URL", help="hindsight: where its API is")
    add("bank", metavar="NAME", help="hindsight: the one bank to search")
    add("tags", action="append", metavar="TAG", help="hindsight: only memories with this tag")
    add("config", metavar="FILE", help="mem0: its configuration, as JSON")
    add("filters", action="append", metavar="FIELD=VALUE", help="mem0: such as user_id=alice")
    add("key_variable", metavar="NAME", help="the environment variable that holds the key")
    add("sensitivities", action="append", metavar="LABEL", help="send cues of this sensitivity")
    add("timeout", type=float, metavar="SECONDS", help="how long to wait for an answer")
    add(
        "memories_for_agents",
        action=BooleanOptionalAction,
        help="let `memhooks context` give agents the memories themselves",
    )
    add("agent_timeout", type=float, metavar="SECONDS", help="how long an agent may wait for them")


def given_settings(arguments: Namespace) -> dict[str, Any]:
    """The settings that the options give. Raises UsageError for one that the target lacks."""
    given = {key: value for key in _OPTIONS if (value := getattr(arguments, key)) is not None}
    known = KEYS[arguments.target].known if arguments.target in KEYS else ()
    for key in given:
        if key not in known:
            target = arguments.target or "this list"
            raise UsageError(f"{_OPTIONS[key]} does not apply to {target}")
    if "config" in given:
        given["config"] = os.path.abspath(os.path.expanduser(given["config"]))
    if "folder" in given:  # An empty value goes back to the usual folder.
        folder = given["folder"]
        given["folder"] = os.path.abspath(os.path.expanduser(folder)) if folder else None
    if "filters" in given:
        try:
            given["filters"] = parse_filters(given["filters"])
        except EngineError as error:
            raise UsageError(str(error)) from None
    for key in ("tags", "sensitivities"):
        if key in given:  # An empty value clears the list.
            given[key] = [text.strip() for text in given[key] if text.strip()]
    return given


def connect(name: str, given: dict[str, Any], root: str, apply: bool) -> None:
    """Try the backend `name` with the `given` settings over the saved ones; save if `apply`."""
    _, saved = read_table(root)
    table = table_with(root, name, given)
    if missing := [_OPTIONS[key] for key in KEYS[name].required if key not in table]:
        raise UsageError(f"`memhooks setup {name}` needs {' and '.join(missing)}")
    try:
        connection = Connection.of_table(table)
    except EngineError as error:
        raise UsageError(str(error)) from None
    timing = ""
    if connection.memories_for_agents and name != "local":
        seconds = time_for_agents(connection, root)
        timing = f" An agent waits about {seconds:.1f} s for a new folder's memories."
    warnings = try_connection(connection, root)
    source = open_backend(connection, root).source
    complain("This repository's part of your settings:")
    say(*table_text(root, connection).splitlines())
    folder = connection.local_folder
    if folder and not os.path.isdir(folder):
        outcome = "it is created, empty" if apply else "`--apply` creates it"
        warnings.append(f"the folder {folder} does not exist; {outcome}")
    if name == "local" and not folder:
        try:
            find_store(root, option="--folder DIR")
        except NoStore as missing:
            warnings.append(str(missing))
    if name != "local":
        complain(f"{source} answers.{timing}")
    if folder and apply:
        create_folder(folder)
    if connection.as_table() == (saved or Connection().as_table()):
        complain(f"This repository recalls from {source} already.")
    elif apply:
        save_connection(root, connection)
        complain(f"This repository now recalls from {source}; that is saved in {settings_file()}.")
    else:
        complain(f"Nothing was written; `--apply` saves this in {settings_file()}.")
    complain(*(f"warning: {text}" for text in warnings))


def show_status(root: str) -> bool:
    """Print where the repository recalls from, and return whether that works.

    A connected backend gets one trial search.
    """
    try:
        connection = read_connection(root)
        backend = open_backend(connection, root)
        if connection.backend != "local":
            RecallRunner(backend).ask(TRIAL)
    except EngineError as error:
        say(f"✖ Memories cannot be recalled: {error}")
        return False
    for_agents = ", and agents are given them" if connection.memories_for_agents else ""
    changing = f"`setup {'|'.join(BACKENDS)}` changes that"
    say(f"Memories come from {backend.source}{for_agents}; {changing}.")
    if not for_agents:
        option = f"`setup {connection.backend} --memories-for-agents`"
        say(f"Agents get only the cues; {option} adds the memories.")
    return True
