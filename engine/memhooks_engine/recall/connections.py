"""The user's own settings on recall: which backend each repository is connected to.

They are in `backends.toml`, outside every repository, with a table for each repository's path.
"""

import contextlib
import ipaddress
import os
import re
import tomllib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.roots import git_root
from memhooks_engine.core.git.layout import git_folder, settings_text, shared_folder
from memhooks_engine.core.settings import user_folder
from memhooks_engine.core.values import Value, is_number

SHARED_KEYS = ("memories_for_agents", "agent_timeout")  # Every backend has these.


class BackendKeys(NamedTuple):
    """The settings that one backend has."""

    required: tuple[str, ...]
    optional: tuple[str, ...]

    @property
    def known(self) -> tuple[str, ...]:
        """All that its table may hold, with those that every backend has."""
        return ("backend", *self.required, *self.optional, *SHARED_KEYS)


_REMOTE_KEYS = ("key_variable", "sensitivities", "timeout")
KEYS = {
    "local": BackendKeys((), ("folder",)),
    "hindsight": BackendKeys(("address", "bank"), ("tags", *_REMOTE_KEYS)),
    "mem0": BackendKeys(("config", "filters"), _REMOTE_KEYS),
}
_VARIABLE_NAME = re.compile(r"([A-Z_][A-Z0-9_]*)?")  # An empty one clears the setting.
MEM0_ID_FIELDS = ("user_id", "agent_id", "run_id")  # Mem0 needs a filter on one of them.
# In seconds. Agents are set up to wait ten for the whole of `memhooks context`.
LONGEST_TIMEOUTS = {"timeout": 600, "agent_timeout": 8}


@dataclass(frozen=True)
class Connection:
    """One repository's table in the settings."""

    backend: str = "local"
    memories_for_agents: bool = False  # whether `memhooks context` sends the memories themselves
    address: str = ""
    bank: str = ""
    tags: list[str] = field(default_factory=list)  # a memory must have them all
    config: str = ""  # the path of Mem0's own configuration
    filters: dict[str, str] = field(default_factory=dict)  # a memory must match them all
    key_variable: str = ""  # the environment variable that holds the key
    sensitivities: list[str] = field(default_factory=list)  # those whose cues may be sent
    timeout: float = 15  # seconds to wait for one answer
    agent_timeout: float = 2  # seconds that `memhooks context` may take, memories included
    folder: str = ""  # of the local store, if it is not the usual one

    @property
    def local_folder(self) -> str:
        """`folder`, with `~` expanded."""
        return os.path.expanduser(self.folder)

    @classmethod
    def of_table(cls, table: dict[str, Any]) -> "Connection":
        """Check a table of settings. Messages quote no value, which could be a misplaced key."""
        backend = table.get("backend", "local")
        if not isinstance(backend, str) or backend not in KEYS:
            raise EngineError(f"`backend` must be one of {', '.join(KEYS)}")
        known = KEYS[backend].known
        for key, value in table.items():
            if key not in known and "backend" not in table:
                raise EngineError(f"`backend` is missing, and the default, local, has no `{key}`")
            if key not in known:
                raise EngineError(f"`{key}` is no setting of {backend}; it has {', '.join(known)}")
            if expected := _expected_instead(key, value):
                raise EngineError(f"`{key}` must be {expected}")
        for key in KEYS[backend].required:
            if not table.get(key):
                raise EngineError(f"{backend} needs `{key}`")
        connection = cls(**table)
        if connection.address:
            require_safe_address(connection.address)
        if backend == "mem0" and not connection.filters.keys() & MEM0_ID_FIELDS:
            raise EngineError("Mem0 needs a filter on user_id, agent_id or run_id")
        return connection

    def as_table(self) -> dict[str, Any]:
        """The backend's name, and the settings that differ from their defaults."""
        defaults = asdict(Connection())
        differing = {key: value for key, value in asdict(self).items() if value != defaults[key]}
        return {"backend": self.backend, **differing}


def _expected_instead(key: str, value: Value) -> str:
    """What a setting must be, if `value` is not that."""
    match key:
        case "memories_for_agents":
            expected = "true or false"
            is_right = isinstance(value, bool)
        case "tags" | "sensitivities":
            expected = "a list of texts"
            is_right = isinstance(value, list) and all(map(_is_text, value))
        case "filters":
            expected = 'a table of exact texts, such as { user_id = "alice" }'
            is_right = isinstance(value, dict) and all(
                _is_text(each) and each != "*" for each in value.values()
            )
        case "timeout" | "agent_timeout":
            expected = f"a number of seconds above 0, and at most {LONGEST_TIMEOUTS[key]}"
            is_right = is_number(value) and 0 < value <= LONGEST_TIMEOUTS[key]
        case "key_variable":
            expected = "the name of an environment variable, in capitals, and not the key itself"
            is_right = isinstance(value, str) and bool(_VARIABLE_NAME.fullmatch(value))
        case "config" | "folder":
            expected = "an absolute path"
            is_right = isinstance(value, str) and os.path.isabs(os.path.expanduser(value))
        case _:
            expected = "a text that is not empty and has no invisible characters"
            is_right = _is_text(value)
    return "" if is_right else expected


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and value.isprintable()


def require_safe_address(address: str) -> None:
    """Raise unless an address is HTTPS, or plain HTTP to this machine, and holds no secret."""
    try:
        parts = urlsplit(address)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or " " in address:
        raise EngineError("the address must be like https://HOST or http://127.0.0.1:PORT")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise EngineError("the address must hold no password, `?` or `#`; a key goes in a variable")
    if parts.scheme == "http" and not _is_loopback(parts.hostname or ""):
        raise EngineError(f"plain http is only for this machine; use https for {parts.hostname}")


def _is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def settings_file() -> Path:
    """Where the user's `backends.toml` is, or would be."""
    return user_folder("config") / "backends.toml"


def settings_as_text() -> str:
    """The text of the settings; empty if there are none."""
    try:
        return settings_file().read_bytes().decode("utf-8-sig")
    except (FileNotFoundError, NotADirectoryError, EngineError):  # The last: no home folder.
        return ""
    except OSError as error:
        raise EngineError(f"{settings_file()}: {reason(error)}") from None
    except UnicodeError:
        raise EngineError(f"{settings_file()}: it is not UTF-8") from None


def read_table(root: str) -> tuple[str, dict[str, Any]]:
    """The name of a repository's table and its unchecked settings, which are empty without one."""
    try:
        tables = tomllib.loads(settings_as_text())
    except tomllib.TOMLDecodeError as error:
        raise EngineError(f"{settings_file()}: {error}") from None
    path = _in_main_checkout(os.path.realpath(root))
    matching = []
    for name, table in tables.items():
        folder = os.path.expanduser(name)
        if not isinstance(table, dict) or not os.path.isabs(folder):
            example = '["/home/me/shop"]'
            problem = f"`{name}` must be under a repository's absolute path, such as {example}"
            raise EngineError(f"{settings_file()}: {problem}")
        if _in_main_checkout(os.path.realpath(folder)) == path:
            matching.append(name)
    if len(matching) > 1:
        problem = f"`{matching[0]}` and `{matching[1]}` are the same repository; keep one table"
        raise EngineError(f"{settings_file()}: {problem}")
    name = matching[0] if matching else path
    return name, tables.get(name, {})


def read_connection(root: str) -> Connection:
    """The connection of the repository at `root`. Without a table, it is the local store."""
    name, table = read_table(root)
    try:
        return Connection.of_table(table)
    except EngineError as error:
        raise EngineError(f"{settings_file()}, under {name}: {error}") from None


def _in_main_checkout(root: str) -> str:
    """The same folder in the main checkout, if `root` is in a linked worktree of one."""
    if not (checkout := git_root(root)):
        return root
    with contextlib.suppress(OSError, ValueError):
        own = Path(git_folder(checkout)).resolve()
        shared = Path(shared_folder(checkout)).resolve()
        # A `.git` file can claim any repository, so that repository must list this checkout too.
        listed = own / settings_text(str(own / "gitdir")).strip()
        is_listed = own.parent == shared / "worktrees" and listed.parent.samefile(checkout)
        if is_listed and shared.name == ".git":
            return str(shared.parent / Path(root).relative_to(checkout))
    return root
